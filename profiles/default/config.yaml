cores: all
scheduler: greedy
# Every output's path holds a digest of what decides it, so the other triggers add nothing.
rerun-triggers: mtime
rerun-incomplete: true

# One Slurm job for each job here. The rules work out their own memory and time: see docs/config.md.
executor: slurm
jobs: 200
retries: 2
latency-wait: 60

scheduler: greedy
# A rule's params hold its code's fingerprint and its list of inputs, so no other trigger is needed.
rerun-triggers: [mtime, params]
# Every file is written whole or not at all, and our own lock ends with a run that is killed.
ignore-incomplete: true
keep-incomplete: true
nolock: true
show-failed-logs: true

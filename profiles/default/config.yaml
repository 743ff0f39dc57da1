# A container may allow fewer cores, and less memory, than its machine has.
__use_yte__: true
__definitions__:
  - from joblib import cpu_count
  - from klondike._study.runner import usable_memory_mb
cores: ?cpu_count()
resources:
  - ?f"mem_mb={usable_memory_mb()}"

scheduler: greedy
# A rule's params hold its code's fingerprint and its list of inputs, so no other trigger is needed.
rerun-triggers: [mtime, params]
# Every file is written whole or not at all, and our own lock ends with a run that is killed.
ignore-incomplete: true
keep-incomplete: true
nolock: true
show-failed-logs: true

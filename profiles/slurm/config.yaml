# One Slurm job for each shard. docs/cluster.md explains it. Memory is in MB, and time in minutes.
executor: slurm
jobs: 200
latency-wait: 60
scheduler: greedy
rerun-triggers: mtime
rerun-incomplete: true

default-resources: {mem_mb: 1000, runtime: 30}
set-resources:
  compile: {mem_mb: 2000, runtime: 15}
  openings_shard: {mem_mb: 1000, runtime: 15}
  games_shard: {mem_mb: 1000, runtime: 120}
  solves_shard: {mem_mb: 2000, runtime: 240}
  checks: {mem_mb: 2000, runtime: 120}
  tables: {mem_mb: 1000, runtime: 120}
  figures: {mem_mb: 1000, runtime: 10}
  report: {mem_mb: 1000, runtime: 10}
  train: {mem_mb: 1000, runtime: 120}

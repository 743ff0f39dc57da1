#!/usr/bin/env bash
# Runs a small study on a real one-node Slurm, and checks that its tables equal a local run's.
#
# Needs root, Debian's slurm-wlm, munge and iproute2, and `klondike` on the PATH with the slurm
# extra. Slurm runs in its own network namespace, which has only loopback, and in its own process
# namespace, so nothing outlives the script. No file outside a temporary folder is changed.
set -euo pipefail

if [ "${1:-}" != --inside ]; then
    exec unshare --net --uts --pid --fork --kill-child --mount-proc "$0" --inside
fi
hostname localhost
ip link set lo up
ip address add 127.0.0.2/8 dev lo  # with only 127.0.0.1, getaddrinfo takes IPv4 to be off

config=$(realpath "$(dirname "$0")/../workflow/configs/tiny.yaml")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod 755 "$work"
cd "$work"
mkdir state spool bin

mungekey --create --keyfile="$work/munge.key"
munged --force --key-file="$work/munge.key" --socket="$work/munge.socket" \
    --pid-file="$work/munge.pid" --log-file="$work/munge.log" --seed-file="$work/munge.seed"

cat > slurm.conf << END
ClusterName=trial
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthInfo=socket=$work/munge.socket
SlurmUser=root
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
SlurmctldLogFile=$work/slurmctld.log
SlurmdLogFile=$work/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
SlurmdParameters=config_overrides
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=4000
PartitionName=trial Nodes=localhost Default=YES
END

# The plugin drops SLURM_CONF from its jobs, and srun would then search DNS for a controller.
for tool in sacct sacctmgr sbatch scancel scontrol sinfo slurmctld slurmd squeue srun; do
    printf '#!/bin/sh\nSLURM_CONF=%q exec %q "$@"\n' "$work/slurm.conf" "$(command -v $tool)" > bin/$tool
    chmod +x bin/$tool
done
export PATH="$work/bin:$PATH"
slurmctld
slurmd
timeout 60 sh -c 'until sinfo --noheader --format %t | grep -qx idle; do sleep 1; done'

klondike study --config "$config" --out local > /dev/null
# With accounting off, only squeue knows how a job ended.
klondike study --config "$config" --out cluster --slurm -- \
    --default-resources slurm_partition=trial --slurm-status-command squeue --slurm-no-account \
    --slurm-init-seconds-before-status-checks 2 --seconds-between-status-checks 2 --latency-wait 5

diff --recursive local/tables cluster/tables
echo "Slurm completed $(grep -c '_job_complete: .* done' slurmctld.log) jobs, and the tables are equal."

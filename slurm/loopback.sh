#!/usr/bin/env bash
# Runs a command beside a private one-node Slurm cluster on 127.0.0.1, and then takes the cluster down.
#
#   slurm/loopback.sh sinfo
#
# MAX_ARRAY_SIZE sets its MaxArraySize. Needs Debian's slurmctld, slurmd, slurm-client and munge.
set -euo pipefail
PATH=$PATH:/usr/sbin

for tool in munged slurmctld slurmd sbatch; do
  command -v "$tool" >/dev/null || { echo "$0: $tool is not installed" >&2; exit 2; }
done

# munge insists on a socket that everyone can reach.
home=$(mktemp -d /tmp/cluesat-slurm.XXXXXX)
chmod 755 "$home"
mkdir "$home/state" "$home/spool"
daemons=()
finish() {
  kill "${daemons[@]}" 2>/dev/null || true
  wait
  rm -rf "$home"
}
trap finish EXIT

# A port below the ephemeral range that, like the one after it, no socket uses.
is_used() { grep -qsi ":$(printf %04X "$1") " /proc/net/tcp /proc/net/tcp6; }
port=$((20000 + RANDOM % 10000))
while is_used "$port" || is_used $((port + 1)); do port=$((port + 2)); done

export SLURM_CONF=$home/slurm.conf
cat >"$SLURM_CONF" <<EOF
ClusterName=loopback
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=$port
SlurmdPort=$((port + 1))
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$home/munge.socket
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
MaxArraySize=${MAX_ARRAY_SIZE:-1001}
SlurmdParameters=config_overrides
NodeName=node NodeAddr=127.0.0.1 NodeHostname=localhost CPUs=2
PartitionName=all Nodes=node Default=YES
EOF
echo CgroupPlugin=cgroup/v1 >"$home/cgroup.conf"

start() {
  "$@" >"$home/$1.log" 2>&1 &
  daemons+=($!)
}
await() {
  for _ in $(seq 300); do
    "$@" && return
    sleep 0.2
  done
  echo "$0: the cluster did not start" >&2
  tail -n 20 "$home"/*.log >&2
  exit 2
}
is_idle() { [ "$(sinfo --noheader --format=%t 2>/dev/null)" = idle ]; }

(umask 077 && head -c 128 /dev/urandom >"$home/munge.key")
start munged --foreground --key-file="$home/munge.key" --socket="$home/munge.socket" \
  --pid-file="$home/munge.pid" --seed-file="$home/munge.seed"
await test -S "$home/munge.socket"
start slurmctld -D
start slurmd -D -N node
await is_idle

"$@"

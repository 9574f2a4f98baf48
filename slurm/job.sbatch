#!/usr/bin/env bash
#SBATCH --requeue
#SBATCH --open-mode=append
# One shard, or the merge. submit.sh starts both.
# `exec` lets the SIGTERM of a time limit reach cluesat, which then saves its checkpoint.
set -euo pipefail

# The role is `merge`, or the number of the first shard of this array.
role=$1 program=$2 shards=$3 folder=$4
shift 4
exec </dev/null >/dev/null

if [ "$role" != merge ]; then
  index=$((role + SLURM_ARRAY_TASK_ID))
  [ "$1" = experiment ] || set -- "$@" --max-formulas 0
  exec "$program" "$@" --shard "$index/$shards" --threads "${SLURM_CPUS_PER_TASK:-1}" \
    --out "$folder/shard-$index"
fi

folders=()
for ((index = 0; index < shards; index++)); do
  folders+=("$folder/shard-$index")
done
if [ "$1" = experiment ]; then
  exec "$program" "$@" --out "$folder/merged" --merge "${folders[@]}"
fi
exec "$program" search merge --out "$folder/merged" -- "${folders[@]}"

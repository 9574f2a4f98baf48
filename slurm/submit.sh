#!/usr/bin/env bash
# Runs a search or an experiment as Slurm job arrays, and then merges the shards.
#
#   slurm/submit.sh SHARDS FOLDER search census --size 8 --max-clues 13
#
# The result is FOLDER/merged. Submitting the same command again resumes every shard.
# CLUESAT names the program. SBATCH_ARGS holds options for the arrays, such as "-c 8 -t 2-0".
# MAX_RUNNING limits how many shards run at once. Prints the ids of the arrays and of the merge.
set -euo pipefail

fail() {
  echo "$0: $*" >&2
  exit 2
}
is_count() { [[ $1 =~ ^[1-9][0-9]*$ ]]; }

if [ $# -lt 3 ] || ! is_count "$1"; then fail "usage: SHARDS FOLDER COMMAND..."; fi
shards=$1 folder=$2 running=${MAX_RUNNING:-}
shift 2
[ -z "$running" ] || is_count "$running" || fail "MAX_RUNNING must be a positive number"
program=$(command -v "${CLUESAT:-cluesat}") ||
  fail "${CLUESAT:-cluesat} is not a program. Set CLUESAT to its path"
read -ra options <<<"${SBATCH_ARGS:-}"
job=$(dirname "$0")/job.sbatch

# Slurm reads a log's whole path as a pattern, in which %% is a % and a backslash turns patterns off.
[[ $folder == /* ]] || folder=$PWD/$folder
[[ $folder != *\\* ]] || fail "Slurm cannot write logs under a path with a backslash: $folder"
logs=${folder//%/%%}/logs

# An array's indices stay below MaxArraySize, and max_array_tasks may limit their number further.
config=$(scontrol show config)
size=$(sed -n 's/^MaxArraySize *= *//p' <<<"$config")
tasks=$(sed -n 's/^SchedulerParameters.*max_array_tasks=\([0-9]*\).*/\1/p' <<<"$config")
is_count "$size" || fail "this cluster has no job arrays"
if is_count "$tasks" && ((tasks < size)); then size=$tasks; fi
mkdir -p "$folder/logs"

arrays=()
# If Slurm refuses a later job, as it does past MaxJobCount, the earlier ones are withdrawn.
trap '[ ${#arrays[@]} = 0 ] || scancel "${arrays[@]}"' EXIT
for ((first = 0; first < shards; first += size)); do
  count=$((shards - first < size ? shards - first : size))
  log=shard-%a.log after=()
  if ((first > 0)); then
    log=shard-$first+%a.log
    # The limit after % holds for one array, so under a limit the arrays take turns.
    [ -z "$running" ] || after=(--dependency="afterany:$id")
  fi
  id=$(sbatch --parsable --job-name=cluesat-shard --array="0-$((count - 1))${running:+%$running}" \
    --output="$logs/$log" "${options[@]}" "${after[@]}" \
    "$job" "$first" "$program" "$shards" "$folder" "$@")
  id=${id%%;*}
  arrays+=("$id")
done
# The merge runs however the shards end, so that its log names any that is unfinished.
merge=$(sbatch --parsable --job-name=cluesat-merge --output="$logs/merge.log" "${options[@]}" \
  --dependency="afterany$(printf ':%s' "${arrays[@]}")" --cpus-per-task=1 \
  "$job" merge "$program" "$shards" "$folder" "$@")
trap - EXIT
echo "${arrays[*]} ${merge%%;*}"

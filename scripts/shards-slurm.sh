#!/usr/bin/env bash
# Plays a match as a Slurm job array, waits for it, and merges the shards; or trains, with an
# array for each round. Run it again to resume, after a time limit for instance.
#
# Usage: scripts/shards-slurm.sh SHARDS DIR PLAYERS AND FLAGS OF `reversi match`, with --seed
#   e.g. SBATCH_FLAGS='--cpus-per-task 4 --time 60' scripts/shards-slurm.sh 50 results 6 8 \
#            --games 20000 --seed 1
#        scripts/shards-slurm.sh SHARDS DIR train FLAGS OF `reversi train`, with --seed
#
# DIR, the binary and any engines must be on a file system that the nodes share. A task plays one
# game at a time on each of its CPUs, and its output goes to DIR/SHARD.log.
# REVERSI names the binary; the default is `reversi` on the PATH.
set -euo pipefail

reversi=${REVERSI:-reversi}

# This script is also the job that it submits.
if [[ ${1:-} == --task ]]; then
    shards=$2 dir=$3 shard=$SLURM_ARRAY_TASK_ID
    shift 3
    if [[ $1 == train ]]; then
        exec "$reversi" "$@" --threads "${SLURM_CPUS_PER_TASK:-1}" --shard "$shard/$shards" --out "$dir"
    fi
    exec "$reversi" match "$@" --concurrency "${SLURM_CPUS_PER_TASK:-1}" \
        --shard "$shard/$shards" --out "$dir/$shard"
fi

if [[ $# -lt 3 || ! $1 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 SHARDS DIR PLAYER PLAYER --seed S [FLAGS]" >&2
    echo "       $0 SHARDS DIR train --seed S [FLAGS]" >&2
    exit 2
fi
shards=$1 dir=$2
read -ra flags <<<"${SBATCH_FLAGS:-}"
mkdir -p "$dir"

run_array() {
    if ! sbatch --wait --job-name reversi --array "1-$shards" --output "${dir//%/%%}/%a.log" \
        ${flags[@]+"${flags[@]}"} "$0" --task "$@" >&2; then
        echo "$0: not every shard finished; see $dir/*.log, and run this again to resume" >&2
        exit 1
    fi
}

if [[ $3 == train ]]; then
    until [[ -e $dir/weights.bin ]]; do
        run_array "$@"
    done
    exec "$reversi" "${@:3}" --out "$dir"
fi
run_array "$@"

folders=()
for ((shard = 1; shard <= shards; shard++)); do
    folders+=("$dir/$shard")
done
"$reversi" report --strict "${folders[@]}"

#!/usr/bin/env bash
# Plays a match in shards with GNU parallel and merges them, or trains in shards. Run it again to resume.
#
# Usage: scripts/shards-parallel.sh SHARDS DIR PLAYERS AND FLAGS OF `reversi match`, with --seed
#   e.g. scripts/shards-parallel.sh 8 results 6 8 --games 2000 --seed 1
#        scripts/shards-parallel.sh SHARDS DIR train FLAGS OF `reversi train`, with --seed
#
# Each shard plays one game at a time, and GNU parallel runs one shard on each core. Give it other
# options in PARALLEL: for machines that share this folder, PARALLEL='--sshlogin a,b --workdir .'.
# REVERSI names the binary; the default is `reversi` on the PATH.
set -euo pipefail

if [[ $# -lt 3 || ! $1 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 SHARDS DIR PLAYER PLAYER --seed S [FLAGS]" >&2
    echo "       $0 SHARDS DIR train --seed S [FLAGS]" >&2
    exit 2
fi
shards=$1 dir=$2 reversi=${REVERSI:-reversi}
shift 2

# Whole commands go in on stdin, so that GNU parallel takes nothing in them for a placeholder.
run_commands() {
    PARALLEL_SHELL=bash parallel --halt soon,fail=1
}

# Each time, the shards play and fit one round.
if [[ $1 == train ]]; then
    until [[ -e $dir/weights.bin ]]; do
        for ((shard = 1; shard <= shards; shard++)); do
            printf '%q ' "$reversi" "$@" --shard "$shard/$shards" --out "$dir"
            echo
        done | run_commands
    done
    exec "$reversi" "$@" --out "$dir"
fi

folders=()
for ((shard = 1; shard <= shards; shard++)); do
    folders+=("$dir/$shard")
done

for ((shard = 1; shard <= shards; shard++)); do
    printf '%q ' "$reversi" match "$@" --concurrency 1 --shard "$shard/$shards" --out "$dir/$shard"
    echo '>/dev/null'
done | run_commands

"$reversi" report --strict "${folders[@]}"

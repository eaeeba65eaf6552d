#!/usr/bin/env bash
# Plays a match in shards with GNU parallel, and then merges them. Run it again to resume.
#
# Usage: scripts/shards-parallel.sh SHARDS DIR PLAYERS AND FLAGS OF `reversi match`, with --seed
#   e.g. scripts/shards-parallel.sh 8 results 6 8 --games 2000 --seed 1
#
# Each shard plays one game at a time, and GNU parallel runs one shard on each core. Give it other
# options in PARALLEL: for machines that share this folder, PARALLEL='--sshlogin a,b --workdir .'.
# REVERSI names the binary; the default is `reversi` on the PATH.
set -euo pipefail

if [[ $# -lt 3 || ! $1 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 SHARDS DIR PLAYER PLAYER --seed S [FLAGS]" >&2
    exit 2
fi
shards=$1 dir=$2 reversi=${REVERSI:-reversi}
shift 2

folders=()
for ((shard = 1; shard <= shards; shard++)); do
    folders+=("$dir/$shard")
done

# Whole commands go in on stdin, so that GNU parallel takes nothing in them for a placeholder.
for ((shard = 1; shard <= shards; shard++)); do
    printf '%q ' "$reversi" match "$@" --concurrency 1 --shard "$shard/$shards" --out "$dir/$shard"
    echo '>/dev/null'
done | PARALLEL_SHELL=bash parallel --halt soon,fail=1

"$reversi" report --strict "${folders[@]}"

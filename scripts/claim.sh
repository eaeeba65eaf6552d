#!/bin/sh
# Plays Hard against Medium, and exits 0 only if the claim "Hard beats Medium by 40+" holds.
#
# Usage: scripts/claim.sh [FLAGS OF `reversi match`]
#
# It plays 400 games with a seed drawn afresh, unless --games or --seed says otherwise.
# REVERSI names the binary; without it, this checkout is built and used.
set -eu

games=--games=400
for argument; do
    case $argument in --games | --games=*) games= ;; esac
done
set -- match hard medium ${games:+"$games"} "$@"

if [ -n "${REVERSI:-}" ]; then
    summary=$("$REVERSI" "$@")
else
    summary=$(cargo run --release --quiet --manifest-path "$(dirname "$0")/../Cargo.toml" -- "$@")
fi
printf '%s\n' "$summary"
case $summary in
*'40+" holds.' | *'"claim":{"holds":true'*) exit 0 ;;
*) exit 1 ;;
esac

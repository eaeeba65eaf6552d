#!/bin/sh
# Builds the working tree and a git revision, and matches the one against the other.
#
# Usage: scripts/versus.sh REVISION [FLAGS OF `reversi match`]
#
# Both play as `max` on one thread with no book, or with the flags in ENGINE_FLAGS. A move gets
# 100 ms unless --movetime, --tc, --depth or --nodes says otherwise. The builds are kept in
# target/versus, so a revision is built only once.
#
#   scripts/versus.sh HEAD --sprt 0,10 --movetime 10
#   scripts/versus.sh v1.0.0 --games 400 --openings xot-large.txt --shuffle --out runs/release
set -eu

case ${1:--h} in
-*)
    sed -n '2,11s/^# \{0,1\}//p' "$0" >&2
    exit 2
    ;;
esac
root=$(cd "$(dirname "$0")/.." && pwd)
commit=$(git -C "$root" rev-parse --verify --quiet --short=12 "$1^{commit}") || {
    echo "versus.sh: $1 is not a revision of this repository" >&2
    exit 2
}
shift

builds=$root/target/versus
mkdir -p "$builds"
cargo build --release --quiet --manifest-path "$root/Cargo.toml" --target-dir "$root/target"
# A copy, so that building again does not change a match that is under way.
tree=tree-$(cksum <"$root/target/release/reversi" | cut -d' ' -f1)
[ -x "$builds/$tree" ] || cp "$root/target/release/reversi" "$builds/$tree"
if [ ! -x "$builds/$commit" ]; then
    rm -rf "$builds/source"
    mkdir "$builds/source"
    # With -m the files are new, so that Cargo does not take them for the last revision's.
    git -C "$root" archive "$commit" | tar -xm -C "$builds/source"
    cargo build --release --quiet --manifest-path "$builds/source/Cargo.toml" --target-dir "$builds/build"
    cp "$builds/build/release/reversi" "$builds/$commit"
fi

limit=--movetime=100
for argument; do
    case ${argument%%=*} in --movetime | --tc | --depth | --nodes) limit= ;; esac
done
flags=${ENGINE_FLAGS:---level max --threads 1 --no-book}
exec "$builds/$tree" match "native:./$tree $flags" "native:./$commit $flags" \
    --set 1:name=tree --set "2:name=$commit" --set "1:dir=$builds" --set "2:dir=$builds" \
    ${limit:+"$limit"} "$@"

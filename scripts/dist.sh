#!/usr/bin/env bash
# Builds an archive for each of Linux x86-64, Linux aarch64 and Windows x86-64, and their checksums.
#
#   scripts/dist.sh OUT
#
# It runs on x86-64 Linux, with the tools that docs/reference/systems.md lists.
set -euo pipefail

if [ $# != 1 ]; then
    echo "usage: $0 OUT" >&2
    exit 2
fi
mkdir -p "$1"
out=$(cd "$1" && pwd)
cd "$(dirname "$0")/.."
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target/cross} CARGO_PROFILE_RELEASE_STRIP=true
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

# Linked statically, a Linux binary does not depend on the age of a distribution's C library.
for system in linux arm; do
    RUSTFLAGS='-C target-feature=+crt-static' scripts/cross.sh "$system" build --release
done
scripts/cross.sh windows build --release

own=$CARGO_TARGET_DIR/x86_64-unknown-linux-gnu/release/reversi
version=$("$own" --version | cut -d ' ' -f 2)
mkdir -p "$stage/common/completions"
cp -R README.md CHANGELOG.md LICENSE protocol.md docs "$stage/common"
"$own" man --out "$stage/common/man"
for pair in bash:reversi.bash zsh:_reversi fish:reversi.fish elvish:reversi.elv powershell:_reversi.ps1; do
    "$own" completions "${pair%:*}" >"$stage/common/completions/${pair#*:}"
done

archives=()
# pack SYSTEM BINARY
pack() {
    local name=reversi-$version-$1
    cp -R "$stage/common" "$stage/$name"
    cp "$CARGO_TARGET_DIR/$2" "$stage/$name"
    if [[ $1 = windows-* ]]; then
        archives+=("$name.zip")
        (cd "$stage" && python3 -m zipfile --create "$out/$name.zip" "$name")
    else
        archives+=("$name.tar.gz")
        tar -C "$stage" --owner=0 --group=0 --sort=name -czf "$out/$name.tar.gz" "$name"
    fi
}
pack linux-x86_64 x86_64-unknown-linux-gnu/release/reversi
pack linux-aarch64 aarch64-unknown-linux-gnu/release/reversi
pack windows-x86_64 x86_64-pc-windows-gnu/release/reversi.exe

cd "$out"
sha256sum "${archives[@]}" | tee SHA256SUMS

#!/usr/bin/env bash
# Builds OUT/site, the web board as static files, and OUT/package, the npm package.
#
#   scripts/build-web.sh OUT
#
# It needs Rust's wasm32-unknown-unknown target, and no Node; see docs/reference/systems.md.
set -euo pipefail

if [ $# != 1 ]; then
    echo "usage: $0 OUT" >&2
    exit 2
fi
mkdir -p "$1"
out=$(cd "$1" && pwd)
cd "$(dirname "$0")/.."
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target/cross}

mkdir -p "$out/package" "$out/site/package"
for pair in worker:reversi worker-files:files; do
    RUSTFLAGS='-C target-feature=+simd128' scripts/cross.sh wasm rustc \
        --lib --crate-type cdylib --profile web --no-default-features --features "${pair%:*}"
    cp "$CARGO_TARGET_DIR/wasm32-unknown-unknown/web/reversi.wasm" "$out/package/${pair#*:}.wasm"
done
cp web/package/* src/eval/weights.bin src/book/book.txt LICENSE protocol.md "$out/package"
cp docs/reference/npm-package.md "$out/package/README.md"

cp -R web/index.html web/board web/drawing "$out/site"
rm "$out/site/board/back-end-gui.js"
cp web/package/{commands,index,worker}.js "$out"/package/*.wasm src/book/book.txt "$out/site/package"
# Few static servers compress a file of this kind by themselves.
gzip -9 --no-name <src/eval/weights.bin >"$out/site/package/weights.bin.gz"

cd "$out/site"
# Visitors need not download the comments. This deletes only those that have their lines to themselves.
for script in board/*.js board/*/*.js drawing/*.js package/*.js; do
    sed -E -e '\|^ *//|d' -e '\|^ */\*\* [^/]*\*/$|d' -e '\|^ */\*\*$|,\|\*/$|d' "$script" >"$script.new"
    mv "$script.new" "$script"
done
files=(index.html board/*.* board/*/* drawing/* package/*.js package/reversi.wasm)
version=$(cat "${files[@]}" package/book.txt package/files.wasm package/weights.bin.gz | cksum | cut -d ' ' -f 1)
sed -e "s|^const VERSION = .*|const VERSION = \"$version\";|" \
    -e "s|^const FILES = .*|const FILES = [\"./\"$(printf ', "%s"' "${files[@]}")];|" "$OLDPWD/web/offline.js" >offline.js
echo "$out/site"
echo "$out/package"

#!/usr/bin/env bash
# Builds OUT/site, the web board as static files, and OUT/package, the npm package.
#
#   scripts/build-web.sh OUT
#
# It needs Rust's wasm32-unknown-unknown target, and Node, with which it installs
# esbuild and Binaryen; see docs/reference/systems.md.
set -euo pipefail

if [ $# != 1 ]; then
    echo "usage: $0 OUT" >&2
    exit 2
fi
mkdir -p "$1"
out=$(cd "$1" && pwd)
cd "$(dirname "$0")/.."
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-$PWD/target/cross}

tools=$PWD/web/node_modules/.bin
[ -x "$tools/wasm-opt" ] || npm ci --silent --prefix web

mkdir -p "$out/package" "$out/site"
for pair in worker:reversi worker-files:files; do
    RUSTFLAGS='-C target-feature=+simd128' scripts/cross.sh wasm rustc \
        --lib --crate-type cdylib --profile web --no-default-features --features "${pair%:*}"
    cp "$CARGO_TARGET_DIR/wasm32-unknown-unknown/web/reversi.wasm" "$out/package/${pair#*:}.wasm"
done
# This takes 3% off the engine, which is most of what a first move downloads.
"$tools/wasm-opt" -O1 --enable-{simd,bulk-memory,nontrapping-float-to-int,sign-ext} \
    "$out/package/reversi.wasm" -o "$out/package/reversi.wasm"
cp web/package/* src/eval/weights.bin src/book/book.txt LICENSE protocol.md "$out/package"
cp docs/reference/npm-package.md "$out/package/README.md"

build=$(mktemp -d)
trap 'rm -rf "$build"' EXIT
bundle() { "$tools/esbuild" --bundle --minify --format=esm --log-level=warning "$@"; }
bundle web/board/main.js web/package/worker.js --splitting --entry-names='[name]' --chunk-names='[name]' --outdir="$build"
cat web/views/style.css web/board/app.css | "$tools/esbuild" --loader=css --minify >"$build/app.css"
cp web/board/icon.svg "$out"/package/*.wasm src/book/book.txt "$build"
# Few static servers compress a file of this kind by themselves.
gzip -9 --no-name <src/eval/weights.bin >"$build/weights.bin.gz"

# The folder is named after its contents, so that files of different builds are never mixed.
folder=build-$(cat web/index.html "$build"/* | cksum | cut -d ' ' -f 1)
rm -rf "$out"/site/build-[0-9]*
mkdir "$out/site/$folder"
cp "$build"/* "$out/site/$folder"
sed -e '\|"views/style.css"|d' -e '/"importmap"/d' -e "s|\"board/|\"$folder/|" web/index.html >"$out/site/index.html"
bundle web/offline.js --outdir="$out/site" --define:FOLDER="\"$folder\"" \
    --define:FILES='["main.js", "chunk.js", "worker.js", "app.css", "icon.svg", "reversi.wasm"]' \
    --define:LATER='["other-pages.js", "book.txt", "files.wasm", "weights.bin.gz"]'
echo "$out/site"
echo "$out/package"

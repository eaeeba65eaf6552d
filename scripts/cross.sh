#!/usr/bin/env bash
# Runs cargo for another system, with the linker and the emulator that it needs on Linux.
#
#   scripts/cross.sh linux|arm|windows|msvc|macos|wasm COMMAND [ARGUMENTS]
#   scripts/cross.sh windows run --release -- match hard medium
#
# docs/reference/systems.md lists the tools. RUST_ROOT names a toolchain other than the one on the path.
set -euo pipefail

usage() {
    echo "usage: $0 linux|arm|windows|msvc|macos|wasm COMMAND [ARGUMENTS]" >&2
    exit 2
}

# Wine 8 lacks a DLL that every Rust program loads, whose one function fills a buffer at random.
prepare_wine() {
    export WINEPREFIX=${WINEPREFIX:-$PWD/target/wine} WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='
    local dll=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
    [ -d "$WINEPREFIX" ] || { mkdir -p "$WINEPREFIX" && wineboot --init >/dev/null 2>&1; }
    [ -f "$dll" ] || x86_64-w64-mingw32-gcc -shared -x c - -o "$dll" -ladvapi32 <<'SOURCE'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *data, SIZE_T size) { return RtlGenRandom(data, size); }
SOURCE
}

[ $# -ge 2 ] || usage
system=$1 command=$2
shift 2
cd "$(dirname "$0")/.."
PATH=${RUST_ROOT:+$RUST_ROOT/bin:}$PATH

case $system in
windows)
    target=x86_64-pc-windows-gnu
    export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine
    case $command in run | test) prepare_wine ;; esac
    ;;
arm)
    target=aarch64-unknown-linux-gnu
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
    export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER='qemu-aarch64 -L /usr/aarch64-linux-gnu'
    ;;
linux) target=x86_64-unknown-linux-gnu ;;
msvc) target=x86_64-pc-windows-msvc ;;
macos) target=aarch64-apple-darwin ;;
wasm) target=wasm32-unknown-unknown ;;
*) usage ;;
esac

# Without the target's standard library, it is built from the `rust-src` component.
from_source=()
if [ ! -d "$(rustc --print target-libdir --target "$target")" ]; then
    export RUSTC_BOOTSTRAP=1
    from_source=(-Zbuild-std)
fi

# Another toolchain must not overwrite what the usual one has built.
export CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-target/cross}
cargo=(cargo "$command" --locked "${from_source[@]}" --target "$target" "$@")
if [ "$system $command" = 'windows test' ]; then
    # Python does not start under Wine 8 if it inherits a file as its output.
    "${cargo[@]}" 2>&1 | cat
else
    exec "${cargo[@]}"
fi

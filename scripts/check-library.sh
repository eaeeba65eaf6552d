#!/bin/sh
# Builds the examples in a new crate outside the checkout that depends on this one, and runs them:
# a player of its own finishes a match, and another answers in all three protocols.
#
# It shares the checkout's lock file, profile and target folder, so after `cargo build` only this
# library is compiled again. That is done unoptimised, as in a user's first `cargo run`.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
target=${CARGO_TARGET_DIR:-$root/target}
crate=$(mktemp -d)
trap 'rm -rf "$crate"' EXIT

mkdir -p "$crate/src/bin"
for example in board match serve; do
    cp "$root/examples/$example.rs" "$crate/src/bin/outside-$example.rs"
done
cp "$root/Cargo.lock" "$crate"
cat > "$crate/Cargo.toml" <<TOML
[package]
name = "outside"
version = "0.0.0"
edition = "2024"

[dependencies]
reversi = { path = '$root' }

[profile.dev.package.reversi]
opt-level = 0
incremental = false

TOML
sed -n '/^\[profile\.dev/,/^$/p' "$root/Cargo.toml" >> "$crate/Cargo.toml"
cargo build --quiet --manifest-path "$crate/Cargo.toml" --target-dir "$target"

# expect EXAMPLE INPUT PATTERN
expect() {
    output=$(printf '%b' "$2" | "$target/debug/outside-$1")
    if ! printf '%s\n' "$output" | grep -Eq "$3"; then
        printf '%s: nothing matches "%s" in:\n%s\n' "$1" "$3" "$output" >&2
        exit 1
    fi
}

expect board '' '^after three undos: f5$'
expect match '' '^20 games'
expect serve 'go\n' '^ok move=d3'
expect serve 'genmove black\n' '^= D3'
expect serve 'nboard 2\ngo\n' '^=== D3'
echo "An outside crate finished a match and answered in all three protocols."

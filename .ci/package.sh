#!/usr/bin/env bash
# Installs the committed project as a stranger would, from its package and from git, and uses it from
# an unrelated folder and from another crate. No C or C++ compiler is on offer but as the linker.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export CARGO_TARGET_DIR=$project/target/package-check CC=false CXX=false
# Unoptimised builds show as much, far sooner.
export CARGO_PROFILE_DEV_OPT_LEVEL=0
puzzle=1..........274.......5....4.3.......75............96...4...6..........71.....1.3.

cd "$project"
# A licence such as "MIT OR GPL-2.0" leaves us the choice.
licences=$(cargo tree --all-features --edges all --prefix none --format '{l} of {p}')
if grep GPL <<<"$licences" | grep -Ev '(MIT|Apache-2.0) OR'; then
  echo "a dependency is under the GPL" >&2
  exit 1
fi

cargo package --quiet
tar -xzf "$CARGO_TARGET_DIR"/package/cluesat-*.crate -C "$scratch"
cd "$scratch"
mv cluesat-* package
cargo install --quiet --debug --locked --root from-package --path package
cargo install --quiet --debug --locked --root from-git --git "file://$project" cluesat
for root in from-package from-git; do
  "$root/bin/cluesat" encode "$puzzle" -o "$root/puzzle.cnf"
  grep -q '^p cnf 729 ' "$root/puzzle.cnf"
  test "$("$root/bin/cluesat" check "$puzzle")" = "$puzzle unique"
  test "$("$root/bin/cluesat" search census --size 4 --out "$root/results" | wc -l)" = 36
done

cargo new --quiet --lib --vcs none user
cd user
cp -r ../package/examples ../package/Cargo.lock .
cargo add --quiet --path ../package --no-default-features
test "$(cargo run --quiet --example export | grep -c '^p cnf ')" = 1
test "$(cargo run --quiet --example check <<<"$puzzle")" = "$puzzle unique, with 0 redundant clues"
test "$(cargo run --quiet --example search | wc -l)" -gt 0
cargo run --quiet --example census >census.txt
grep -q '^cancelled at' census.txt
grep -q '^537 classes' census.txt

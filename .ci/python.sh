#!/usr/bin/env bash
# Installs the committed Python package as a stranger would, from a wheel and from git, each time in a
# new environment outside the checkout. Then lints and tests it. Needs Python 3.11 or later.
set -euo pipefail
project=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# Debug builds show as much, far sooner, and share the dependencies that the other checks have built.
export CARGO_TARGET_DIR=$project/target CLUESAT=$project/target/debug/cluesat
export MATURIN_PEP517_ARGS="--locked --profile dev --config profile.dev.package.cluesat.opt-level=0
  --config profile.dev.package.cluesat-python.opt-level=0"
export PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_QUIET=1

# Both environments have one path, so that PyO3 is built once.
tools=$scratch/environment/bin
new_environment() { python3 -m venv --clear "$scratch/environment"; }

cd "$scratch"
new_environment
"$tools/pip" wheel --no-deps --wheel-dir wheels "$project"
wheel=$(ls wheels/cluesat-*-abi3-*.whl)
"$tools/pip" install --no-compile "${wheel}[test]"
"$tools/python" -m mypy.stubtest cluesat._native

cd "$project"
"$tools/ruff" check python
"$tools/ruff" format --check python
"$tools/mypy" --cache-dir target/mypy-python python/cluesat
cargo fmt --check --package cluesat-python

cargo build --locked
cd "$scratch"
"$tools/pytest" -q -p no:cacheprovider "$project/python/tests"

new_environment
"$tools/pip" install --no-compile "git+file://$project"
"$tools/python" - <<'PYTHON'
import cluesat

puzzle = "..1.3.....32...."
assert cluesat.check(puzzle).verdict == cluesat.check_many([puzzle]).verdicts[0] == "unique"
assert len(cluesat.encode(puzzle, question="unique").clauses) == 389
assert len(list(cluesat.census(size=4))) == 36
PYTHON

cd "$project"
cargo clippy --locked --package cluesat-python -- -D warnings

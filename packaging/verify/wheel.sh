#!/usr/bin/env bash
# Installs the committed project from a wheel and from a git URL, each into a clean environment,
# and self-tests both away from the checkout. Usage: wheel.sh [WORK]
# shellcheck source=packaging/verify/common.sh
. "$(dirname "$0")/common.sh"

need xvfb-run xvfb
place=$(mktemp -d -p "$WORK")
trap 'rm -rf "$place"' EXIT
url=git+$(python3 -c 'import pathlib, sys; print(pathlib.Path(sys.argv[1]).as_uri())' "$PROJECT")
cd "$place"

check() {
    say "Installing $2"
    "$1/bin/pip" install --quiet --no-compile "$2"
    xvfb-run -a "$1/bin/nbfreq-desktop" --self-test "$1/results" || {
        cat "$1/results/self-test.txt" && exit 1
    }
    "$1/bin/nbfreq" analyze "$1/results/rows.csv" --column value
}

python3 -m venv from-wheel
from-wheel/bin/pip wheel --quiet --no-deps "$url"
check from-wheel ./nbfreq_desktop-*.whl
python3 -m venv from-git
check from-git "$url"

#!/usr/bin/env bash
# Builds the committed project for Windows under Wine, then installs, self-tests and uninstalls it.
# Needs micromamba. Usage: wine.sh [WORK [PYTEST ARGUMENTS...]]; with the latter it only runs tests.
# shellcheck source=packaging/verify/common.sh
. "$(dirname "$0")/common.sh"

# Later versions of Qt need an icuuc.dll that Wine lacks. Debian 12's Wine cannot start Qt at all.
QT=6.8.3
root=$WORK/wine-root
source=$root/project
make_root "$root" trixie wine wine64 xvfb xauth fonts-liberation fonts-wine
need makensis nsis

if [ ! -e "$root/python/python.exe" ]; then
    micromamba create -q -y -p "$root/python" --platform win-64 -c conda-forge python=3.11
    # micromamba puts pip where Linux would, in a folder that Windows confuses with Lib.
    rm -rf "$root/python/lib"
fi

mkdir -p "$source"
find "$source" -mindepth 1 -maxdepth 1 ! -name .venv -exec rm -rf {} +
git -C "$PROJECT" archive HEAD | tar -x -C "$source"
pins=$source/packaging/constraints.txt
sed -i -E "s/^(PySide6_Essentials|shiboken6)==.*/\1==$QT/" "$pins"

if ! cmp -s "$pins" "$root/wheels/pins"; then
    say "Fetching Windows wheels"
    fetch=(python3 -m pip download -qq -d "$root/wheels" --only-binary :all:
        --platform win_amd64 --python-version 3.11)
    python3 -m pip wheel -qq -w "$root/wheels" --no-deps -c "$pins" odfpy FlowIO
    "${fetch[@]}" --no-deps -r <(grep -Ev "^(odfpy|FlowIO)" "$pins")
    "${fetch[@]}" hatchling editables setuptools
    cp "$pins" "$root/wheels/pins"
fi
cp "$(dirname "$0")/in-wine.sh" "$root"
in_wine() { in_root "$root" xvfb-run -a -s "-screen 0 1440x900x24" bash /in-wine.sh "$@"; }

if [ $# -gt 1 ]; then
    in_wine test "${@:2}"
    exit
fi
in_wine build
# This Wine runs only 64-bit programs, so the installer is one too.
version=$(sed -n 's/^__version__ = "\(.*\)"/\1/p' "$source/nbfreq_desktop/__init__.py")
makensis -V2 -X"Target amd64-unicode" -DVERSION="$version" -DROOT="$source" \
    -DINSTALLER="$source/dist/nbfreq-desktop-$version-windows-amd64-setup.exe" \
    "$source/packaging/windows/installer.nsi"
in_wine install
say "Passed. The zip and the installer are in $source/dist"

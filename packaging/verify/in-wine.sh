#!/usr/bin/env bash
# The steps of wine.sh that run inside its root.
set -euo pipefail
export WINEPREFIX=/wine WINEDEBUG=-all WINEDLLOVERRIDES="ucrtbase=n,b;mscoree,mshtml="
export WINEPATH='Z:\python\Library\bin' PIP_NO_INDEX=1 PIP_FIND_LINKS='Z:\wheels'
# The kill fails where the server has already gone.
trap 'wineserver --kill || true; wineserver --wait' EXIT

if [ ! -e /wine/ready ]; then
    wineboot --init && wineserver --wait
    # Wine's own C library lacks functions that NumPy calls.
    cp --remove-destination /python/ucrtbase.dll /wine/drive_c/windows/system32/
    touch /wine/ready
fi
cd /project

# Through pipes, since Python under Wine cannot use a Linux file as its console.
run() { : | wine "$@" 2>&1 | cat; }
fail() { echo "$*" >&2 && exit 1; }
registered() { run reg query 'HKCU\Software\Classes\.nbfreq' >/dev/null; }

if [ "$1" != install ]; then
    run /python/python.exe packaging/run.py "$@"
    exit
fi

folder="/wine/drive_c/users/root/AppData/Local/Programs/NBFreq Desktop"
results="/wine/drive_c/Données d’été"
rm -rf "$results"
run dist/*-setup.exe /S
registered || fail "The installer did not register .nbfreq."
status=0
run "$folder/nbfreq-desktop.exe" --self-test "C:\\Données d’été" || status=$?
cat "$results/self-test.txt"
[ $status = 0 ] || fail "The installed app failed its self-test."

cp "$results/étude ζ.nbfreq" "$folder/kept.nbfreq"
run "$folder/uninstall.exe" /S
wineserver --wait
! registered || fail "The uninstaller left .nbfreq registered."
[ "$(ls -A "$folder")" = kept.nbfreq ] || fail "The uninstaller must remove all but a user's study."
rm -r "$folder"

#!/usr/bin/env bash
# Self-tests the archive in dist/ on a Debian that has only an X server, as an ordinary user,
# from a path with spaces and accents. Usage: minimal-root.sh [WORK]
# shellcheck source=packaging/verify/common.sh
. "$(dirname "$0")/common.sh"

root=$WORK/minimal-root
place="/home/Données d’été"
make_root "$root" bookworm xvfb xauth
if compgen -G "$root/usr/bin/python*" >/dev/null; then
    say "The root must have no Python" && exit 1
fi

rm -rf "${root:?}$place"
mkdir -p "$root$place/home"
archives=("$PROJECT"/dist/nbfreq-desktop-*-linux-*.tar.gz)
tar -xf "${archives[-1]}" -C "$root$place"
chown nobody "$root$place/home"

as_user() {
    in_root "$root" setpriv --reuid=nobody --regid=nogroup --clear-groups \
        env HOME="$place/home" "$@"
}
status=0
as_user xvfb-run -a -s "-screen 0 1440x900x24" \
    "$place/nbfreq-desktop/nbfreq-desktop" --self-test "$place/home/résultats ζ" || status=$?
cat "$root$place/home/résultats ζ/self-test.txt"
as_user "$place/nbfreq-desktop/nbfreq" analyze "$place/home/résultats ζ/étude ζ.nbfreq"
exit $status

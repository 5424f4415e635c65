# What the checks in this folder share. They need Debian and root, and keep their files in WORK.
# shellcheck shell=bash
set -euo pipefail

PROJECT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
WORK=$(realpath -m "${1:-$PROJECT/build/verify}")
mkdir -p "$WORK"

say() { echo "==> $*" >&2; }

# need PROGRAM PACKAGE
need() {
    command -v "$1" >/dev/null || { apt-get -qq update && apt-get -qq install "$2"; }
}

# in_root ROOT COMMAND...: with no network, and with mounts and processes that end with it.
in_root() {
    # shellcheck disable=SC2016
    unshare --mount --net --pid --fork --kill-child sh -c '
        root=$1; shift
        mount -t proc proc "$root/proc" && mount --rbind /dev "$root/dev" &&
        chroot "$root" env -i HOME=/root PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 "$@"' - "$@"
}

# make_root ROOT SUITE PACKAGE...: the smallest Debian, and these packages.
make_root() {
    local root=$1 suite=$2
    shift 2
    [ -e "$root/ready" ] && return
    need debootstrap debootstrap
    say "Making a Debian $suite root in $root"
    [ -x "$root/usr/bin/apt-get" ] || debootstrap --variant=minbase "$suite" "$root" >/dev/null
    DEBIAN_FRONTEND=noninteractive chroot "$root" \
        apt-get -qq install --no-install-recommends "$@" >/dev/null
    touch "$root/ready"
}

#!/bin/sh
# Puts the app in this user's menu and makes it open .nbfreq files. `--remove` undoes that.
set -eu
here=$(dirname "$(readlink -f "$0")")
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/nbfreq-desktop.desktop
type=$data/mime/packages/nbfreq-desktop.xml
icon=$data/icons/hicolor/scalable/apps/nbfreq-desktop.svg

case ${1:-} in
--remove)
    rm -f "$entry" "$type" "$icon"
    outcome="NBFreq Desktop is no longer in your menu."
    ;;
"")
    install -D -m 644 "$here/nbfreq-desktop.xml" "$type"
    install -D -m 644 "$here/nbfreq-desktop.svg" "$icon"
    mkdir -p "$data/applications"
    # Escaped once for the quotes and once more for the file, as desktop entries require.
    program=$(printf '%s\n' "$here/nbfreq-desktop" | sed 's/["`$\\]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
    {
        grep -v '^Exec=' "$here/nbfreq-desktop.desktop"
        # Through env, since desktops look for the program before they turn %% back into %.
        printf 'Exec=env "%s" %%f\n' "$program"
    } >"$entry"
    outcome="NBFreq Desktop is now in your menu. If you move its folder, run this again."
    ;;
*)
    echo "Run this with no argument, or with --remove." >&2
    exit 2
    ;;
esac

update-mime-database "$data/mime" 2>/dev/null || true
update-desktop-database "$data/applications" 2>/dev/null || true
echo "$outcome"

"""Additions to, and removals from, the files that PyInstaller collects by itself."""

import re
import sys
from importlib import metadata
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports, resolve_library_path

from nbfreq_desktop.licences import dependencies

#: PyInstaller's entries: place in the bundle, source, and kind.
Entries = list[tuple[str, str, str]]

_UNUSED_MODULES = (
    *("tkinter", "readline", "curses", "sqlite3", "pydoc_data"),
    *("PySide6.QtNetwork", "PySide6.QtQml", "PySide6.QtQuick", "PySide6.QtUiTools"),
    *("pyqtgraph.opengl", "pyqtgraph.examples", "PIL._avif"),
    *("lxml.objectify", "lxml.html", "lxml.isoschematron"),
)
# The app draws without OpenGL, uses no network and speaks English. The GTK theme would bring in
# the whole of GTK.
_UNUSED_FILES = re.compile(
    r"PySide6/(Qt/)?(translations|plugins/(egldevice|generic|tls|networkinf|xcbgl|wayland-graph))"
    r"|PySide6/.*(q(eglfs|linuxfb|minimal|vkkhr|vnc|gtk3|pdf|tvirtualkeyboard|direct2d)|opengl32sw)"
    r"|sklearn/datasets/|mpl-data/sample_data/|^nbfreq_desktop-.*\.dist-info/"
)
# Qt will not start without these, though it never calls them here. PyInstaller leaves them to the
# system, which may lack them. They only pass calls on, so they hold no graphics driver.
_GL_DISPATCHERS = ("libEGL.so.1", "libGL.so.1", "libGLX.so.0", "libGLdispatch.so.0")


def unwanted_modules() -> list[str]:
    """Installed modules that are not dependencies, but that libraries would import if present."""
    wanted = {each.name for each in dependencies()} | {"nbfreq-desktop", "pyinstaller"}
    owners = metadata.packages_distributions()
    unrelated = [
        name for name in owners if name.isidentifier() and not wanted.intersection(owners[name])
    ]
    return [*unrelated, *_UNUSED_MODULES]


def trimmed(binaries: Entries, datas: Entries) -> tuple[Entries, Entries]:
    binaries, datas = (
        [entry for entry in entries if not _UNUSED_FILES.search(Path(entry[0]).as_posix())]
        for entries in (binaries, datas)
    )
    if sys.platform == "linux":
        binaries += [(name, resolve_library_path(name), "BINARY") for name in _GL_DISPATCHERS]
        binaries = _still_linked(binaries)
        kept = {place for place, _, _ in binaries + datas}
        datas = [entry for entry in datas if entry[2] != "SYMLINK" or entry[1] in kept]
    return binaries, datas


def _still_linked(binaries: Entries) -> Entries:
    """Without the system's and Qt's libraries that only the dropped plug-ins asked for."""

    def is_optional(place: str) -> bool:
        return place.startswith(("lib", "PySide6/Qt/lib/")) and not place.startswith("libpython")

    # get_imports also lists indirect dependencies.
    needed = {
        name
        for place, source, _ in binaries
        if not is_optional(place)
        for name, _ in get_imports(source)
    }
    return [each for each in binaries if not is_optional(each[0]) or Path(each[0]).name in needed]

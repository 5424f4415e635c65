"""The `nbfreq-desktop` program. Qt is imported inside `main`, so child processes skip it."""

import argparse
import multiprocessing
import os
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from nbfreq_desktop import __version__
from nbfreq_desktop.assets import APP_NAME, ICON

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication


def start_application(profile: Path | None = None) -> "QApplication":
    """Creates the QApplication. With `profile`, settings and logs go to that folder instead."""
    from PySide6.QtCore import QSettings, Qt
    from PySide6.QtGui import QIcon
    from PySide6.QtWidgets import QApplication

    from nbfreq_desktop.ui.tasks import collect_garbage_on_this_thread, share_one_heap
    from nbfreq_desktop.ui.widgets import problems, theme

    share_one_heap()
    # So that widgets under the style sheet still inherit fonts and follow a change of theme.
    QApplication.setAttribute(Qt.ApplicationAttribute.AA_UseStyleSheetPropagationInWidgetStyles)
    # macOS also sends a file of the arguments as an event, which Qt drops only if it knows them.
    app = QApplication(sys.argv)
    app.setOrganizationName("NBFreq")
    app.setApplicationName(APP_NAME)
    app.setApplicationVersion(__version__)
    app.setDesktopFileName("nbfreq-desktop")
    app.setWindowIcon(QIcon(str(ICON)))
    _add_fallback_font()
    if profile is not None:
        QSettings.setDefaultFormat(QSettings.Format.IniFormat)
        QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(profile))
        app.setProperty("profile", str(profile))
    theme.install()
    problems.catch_unexpected_errors()
    collect_garbage_on_this_thread(app)
    # Qt calls into Python hundreds of times a frame, and each call waits this long for the GIL
    # while a worker is busy. Windows waits whole milliseconds, so with less a thread would spin.
    sys.setswitchinterval(0.001 if sys.platform == "win32" else 0.0002)
    if getattr(sys, "frozen", False):
        # A bundle would otherwise list the system's fonts anew at every launch.
        os.environ["MPLCONFIGDIR"] = str(problems.data_folder() / "fonts")
    return app


def _add_fallback_font() -> None:
    """Legends use symbols that a system's fonts may lack. matplotlib's font has them all."""
    from PySide6.QtGui import QFontDatabase

    # Found without importing matplotlib, which is slow.
    if (package := find_spec("matplotlib")) and package.origin:
        for name in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf"):
            font = Path(package.origin).parent / "mpl-data" / "fonts" / "ttf" / name
            QFontDatabase.addApplicationFont(str(font))


def main(arguments: Sequence[str] | None = None) -> int:
    multiprocessing.freeze_support()
    parser = argparse.ArgumentParser(prog="nbfreq-desktop", description=f"{APP_NAME}, the app.")
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help="a data file or study")
    parser.add_argument(
        "--self-test", type=Path, metavar="DIR", help="check the app, export to DIR and exit"
    )
    parser.add_argument("--version", action="version", version=__version__)
    options = parser.parse_args(arguments)

    if options.self_test is None:
        return _run(options.file)
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        return _run_self_test(options.self_test, Path(profile))


def _run(file: Path | None) -> int:
    app = start_application()
    from nbfreq_desktop.ui.shell.launch import open_first_window
    from nbfreq_desktop.ui.tasks import activity

    try:
        open_first_window(app, file)
        return app.exec()
    finally:
        activity().shut_down()


def _run_self_test(folder: Path, profile: Path) -> int:
    start_application(profile).setQuitOnLastWindowClosed(False)
    from PySide6.QtCore import QSettings

    from nbfreq_desktop.ui.self_test import self_test
    from nbfreq_desktop.ui.tasks import activity

    try:
        return self_test(folder)
    finally:
        activity().shut_down()
        # Now, or Qt would write them at exit, after their folder has gone.
        QSettings().sync()


if __name__ == "__main__":
    sys.exit(main())

"""Whole programs, start-up included: the command line, and the launch of the window."""

import compileall
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import nbfreq_desktop
from tests.benchmarks.measure import Row, race
from tests.benchmarks.samples import csv_of

OURS = "import sys; from nbfreq_desktop.cli.main import main; sys.exit(main())"
SCRIPT = """
import sys, pandas, KDEpy
x, y = KDEpy.FFTKDE(bw="ISJ").fit(pandas.read_csv(sys.argv[1])["value"].to_numpy()).evaluate(1024)
print(x[y.argmax()])
"""
# Each window ends its process as soon as it has been painted and has its event loop running.
PAINTED = """
from PySide6.QtCore import QEvent, QObject, QTimer
class Watcher(QObject):
    def eventFilter(self, watched, event):
        if event.type() == QEvent.Type.Paint:
            QTimer.singleShot(0, lambda: os._exit(0))
        return False
watcher = Watcher()
watched.installEventFilter(watcher)
app.exec()
"""
OUR_WINDOW = """
import os, pathlib, sys
from nbfreq_desktop.ui.app import start_application
app = start_application(pathlib.Path(sys.argv[1]))
from nbfreq_desktop.ui.shell.launch import open_first_window
watched = open_first_window(app, None).start.open
"""
BARE_WINDOW = """
import os
from PySide6.QtWidgets import QApplication
import pyqtgraph
app = QApplication([])
window = pyqtgraph.PlotWidget()
window.plot([1, 3, 2])
window.show()
watched = window.viewport()
"""


def _python(code: str, *arguments: object) -> partial:
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return partial(subprocess.run, command, check=True, capture_output=True)


def run() -> Iterator[Row]:
    # As pip does when it installs a package, and as it did for the peers.
    compileall.compile_dir(Path(nbfreq_desktop.__file__).parent, quiet=1)
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as scratch:
        ours, bare = _python(OUR_WINDOW + PAINTED, scratch), _python(BARE_WINDOW + PAINTED)
        rows = [race("Launch to a usable window", ours, "a bare pyqtgraph window", bare, 1.3)]
        for n, limit in ((100, 0.5), (10**6, 0.5), (10**7, 0.8)):
            path = csv_of(Path(scratch), n)
            ours, peer = _python(OURS, "analyze", path, "--json"), _python(SCRIPT, path)
            session = f"`nbfreq analyze --json`, {n:,} values"
            rows.append(race(session, ours, "a script of pandas and KDEpy", peer, limit))
        # The memory that this process traces is not that of its children.
        yield from (replace(row, peak_mb=None) for row in rows)

"""A real window to time, and a watch on its event loop."""

import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer

from nbfreq_desktop.ui.app import start_application
from nbfreq_desktop.ui.shell.preload import load_workspace
from nbfreq_desktop.ui.shell.window import MainWindow
from nbfreq_desktop.ui.tasks import activity

PATIENCE = 120


def run_until(done: Callable[[], object]) -> tuple[float, float]:
    """Runs the event loop, and gives the time taken and its longest stall, in seconds."""
    loop, timer = QEventLoop(), QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    start = last = time.perf_counter()
    longest = 0.0

    def tick() -> None:
        nonlocal last, longest
        now = time.perf_counter()
        longest, last = max(longest, now - last), now
        if done() or now - start > PATIENCE:
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    if last - start > PATIENCE:
        raise TimeoutError(done)
    return last - start, longest


def at_rest(quiet: float = 0.35) -> Callable[[], bool]:
    """True once no worker has run for a while; some work starts only after a pause."""
    busy = time.perf_counter()

    def rested() -> bool:
        nonlocal busy
        if activity().running:
            busy = time.perf_counter()
        return time.perf_counter() - busy > quiet

    return rested


def watch(
    act: Callable[[], object], done: Callable[[], object] | None = None
) -> tuple[float, float]:
    """The time until `done`, or else until rest, and the longest stall from `act` until rest."""
    QTimer.singleShot(0, act)
    taken, stall = run_until(done) if done else (0.0, 0.0)
    rest, later = run_until(at_rest())
    return taken or rest - 0.35, max(stall, later)


@contextmanager
def staged() -> Iterator[tuple[MainWindow, Path]]:
    """A shown window with a profile of its own, and a scratch folder."""
    if sys.platform == "linux" and not os.environ.get("DISPLAY"):
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        app = start_application(Path(scratch))
        faults: list[BaseException] = []
        sys.excepthook = lambda _, error, __: faults.append(error)
        window = MainWindow()
        window.saver.when_safe = lambda proceed: proceed()
        window.resize(1280, 720)
        window.show()
        load_workspace()
        try:
            yield window, Path(scratch)
        finally:
            sys.excepthook = sys.__excepthook__
            window.close()
            activity().shut_down()
            app.processEvents()
        if faults:
            raise faults[0]

"""Work on QThreads, with progress and cancel. A newer request supersedes an older one."""

import gc
import os
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

from PySide6.QtCore import QObject, QThread, QTimer, Signal

from nbfreq_desktop.progress import Progress

_WAIT_MS = 120


class _CancelledError(BaseException):
    """Not an Exception, so that no library's broad handler swallows it."""


def _give_way_to_the_window() -> None:
    if sys.platform == "linux":  # where Qt's priorities do nothing, and niceness is a thread's own
        os.nice(5)
    else:
        QThread.currentThread().setPriority(QThread.Priority.LowPriority)


def _error_message(error: Exception) -> str:
    """The sentence that the user sees when a task fails. A bug also goes to `sys.excepthook`."""
    from nbfreq_desktop.engine import AnalysisError
    from nbfreq_desktop.errors import UserError

    if isinstance(error, UserError | AnalysisError):
        return str(error)
    if isinstance(error, MemoryError):
        return "There is not enough memory for this; close other programs or use fewer rows."
    sys.excepthook(type(error), error, error.__traceback__)
    return "This could not be finished because of an unexpected error."


class Task(QThread):
    """One call on its own thread."""

    def __init__(
        self,
        title: str,
        compute: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[str], object],
    ) -> None:
        super().__init__()
        self.title, self.compute, self.done, self.failed = title, compute, done, failed
        self.fraction = 0.0
        self.cancelled = False
        self.outcome: Any = None
        self.error: Exception | None = None

    def run(self) -> None:
        _give_way_to_the_window()
        try:
            self.outcome = self.compute(self._report)
        except _CancelledError:
            pass
        except Exception as error:
            self.error = error

    def _report(self, fraction: float) -> None:
        if self.cancelled:
            raise _CancelledError
        self.fraction = fraction


class Activity(QObject):
    """Every running task of the process, so that exit can wait for them."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.running: dict[Task, TaskRunner] = {}

    def launch(self, task: Task, runner: "TaskRunner") -> None:
        self.running[task] = runner
        task.finished.connect(self._collect)
        task.start()
        self.changed.emit()

    def _collect(self) -> None:
        task = self.sender()
        if isinstance(task, Task) and task in self.running:
            task.wait()
            try:
                self.running.pop(task).land(task)
            finally:
                self.changed.emit()

    def runners(self, owner: QObject) -> list["TaskRunner"]:
        """The busy lanes that belong to `owner` or to anything inside it."""
        return [
            runner for runner in self.running.values() if runner.busy and runner.belongs_to(owner)
        ]

    def shut_down(self) -> None:
        """Cancel everything and wait, since exiting under a running QThread aborts."""
        for runner in list(self.running.values()):
            runner.discard()
        while self.running:
            self.running.popitem()[0].wait()


@cache
def activity() -> Activity:
    return Activity()


class TaskRunner(QObject):
    """Runs one task at a time for its parent, and only ever delivers the latest.

    `done` gets the outcome and `failed` a sentence for the user, both on the GUI thread.
    """

    cancelled = Signal()

    def __init__(self, parent: QObject, must_finish: bool = False) -> None:
        """With `must_finish`, the study is not closed or replaced while the lane is busy."""
        super().__init__(parent)
        self.must_finish = must_finish
        self.latest: Task | None = None
        self._running: Task | None = None
        parent.destroyed.connect(self.discard)

    @property
    def busy(self) -> bool:
        return self.latest is not None

    def belongs_to(self, owner: QObject) -> bool:
        ancestor: QObject | None = self
        while ancestor is not None and ancestor is not owner:
            ancestor = ancestor.parent()
        return ancestor is owner

    def run(
        self,
        title: str,
        compute: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[str], object],
        wait: bool = False,
    ) -> None:
        """An empty `title` keeps the task out of the progress bar.

        With `wait`, heavy work first lets the window paint, and a next request take its place.
        """

        def waited(progress: Progress) -> Any:
            for _ in range(_WAIT_MS // 10):
                QThread.msleep(10)
                progress(0.0)
            return compute(progress)

        self.discard()
        self.latest = Task(title, waited if wait else compute, done, failed)
        self._start_latest()

    def discard(self) -> None:
        """Stop the work at its next report, and drop its result."""
        if self.latest is not None:
            self.latest.cancelled = True
            self.latest = None

    def wait_out(self) -> None:
        """Discards the work, and returns once its thread has ended."""
        self.discard()
        if self._running is not None:
            self._running.wait()

    def cancel(self) -> None:
        """Discard at the user's wish, so that the owner can offer to start again."""
        if self.busy:
            self.discard()
            self.cancelled.emit()
            activity().changed.emit()

    def land(self, task: Task) -> None:
        self._running = None
        if task is not self.latest:
            self._start_latest()
            return
        self.latest = None
        if task.error is None:
            task.done(task.outcome)
        else:
            task.failed(_error_message(task.error))

    def _start_latest(self) -> None:
        if self._running is None and self.latest is not None:
            self._running = self.latest
            activity().launch(self.latest, self)


def collect_garbage_on_this_thread(parent: QObject) -> None:
    """A collection that began on a worker could destroy GUI objects there."""

    def collect() -> None:
        due = [count > limit for count, limit in zip(gc.get_count(), (700, 10, 10), strict=True)]
        if due[0]:
            gc.collect(2 if due[2] else 1 if due[1] else 0)

    gc.disable()
    timer = QTimer(parent)
    timer.timeout.connect(collect)
    timer.start(250)

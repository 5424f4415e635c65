"""Background tasks on QThreads, with progress and cancellation."""

import ctypes
import gc
import os
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

from PySide6.QtCore import QObject, QThread, QTimer, Signal

from nbfreq_desktop.progress import Progress

_DEBOUNCE_MS = 120
#: The option of glibc's `mallopt` that limits the number of heaps.
_M_ARENA_MAX = -8


class _CancelledError(BaseException):
    """Not an Exception, so that no library's broad handler swallows it."""


def _lower_thread_priority() -> None:
    if sys.platform == "linux":  # Qt's priorities do nothing there, but niceness is per thread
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
    """One function call on its own thread. `TaskRunner` creates it and delivers its result."""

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
        _lower_thread_priority()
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
    """The registry of all running tasks, for the progress bar and for waiting at exit."""

    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.running: dict[Task, TaskRunner] = {}

    def launch(self, task: Task, runner: "TaskRunner") -> None:
        self.running[task] = runner
        task.finished.connect(self._on_finished)
        task.start()
        self.changed.emit()

    def _on_finished(self) -> None:
        task = self.sender()
        if isinstance(task, Task) and task in self.running:
            task.wait()
            try:
                self.running.pop(task).deliver(task)
            finally:
                self.changed.emit()

    def runners(self, owner: QObject) -> list["TaskRunner"]:
        """The busy task runners that belong to `owner` or to one of its descendants."""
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
    """The process's one `Activity`."""
    return Activity()


class TaskRunner(QObject):
    """Runs one background task at a time. A new task cancels the previous one.

    Only the result of the latest task is ever delivered.

    Parameters
    ----------
    parent : QObject
        The owner. Destroying it cancels the task.
    must_finish : bool
        Whether closing or replacing the study has to wait for the task, as for a save.
    """

    cancelled = Signal()

    def __init__(self, parent: QObject, must_finish: bool = False) -> None:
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
        debounce: bool = False,
    ) -> None:
        """Starts a task in place of the current one.

        Parameters
        ----------
        title : str
            Shown beside the progress bar. A task with an empty title gets no bar.
        compute : callable
            Runs on the worker thread, and is passed a progress callback.
        done, failed : callable
            Called on the GUI thread, with the result or with an error message for the user.
        debounce : bool
            Delays the start briefly, so that the window can repaint and a newer request can replace
            this one.
        """

        def debounced(progress: Progress) -> Any:
            for _ in range(_DEBOUNCE_MS // 10):
                QThread.msleep(10)
                progress(0.0)
            return compute(progress)

        self.discard()
        self.latest = Task(title, debounced if debounce else compute, done, failed)
        self._start_latest()

    def discard(self) -> None:
        """Stops the task at its next progress report, and drops its result."""
        if self.latest is not None:
            self.latest.cancelled = True
            self.latest = None

    def discard_and_wait(self) -> None:
        """Discards the task, and blocks until its thread has ended."""
        self.discard()
        if self._running is not None:
            self._running.wait()

    def cancel(self) -> None:
        """Discards the task and emits `cancelled`, so that the owner can offer to start again."""
        if self.busy:
            self.discard()
            self.cancelled.emit()
            activity().changed.emit()

    def deliver(self, task: Task) -> None:
        """Passes on a finished task's result or, if it was replaced, starts its replacement."""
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


def share_one_heap() -> None:
    """Lets a task reuse the memory that earlier tasks have freed.

    glibc would spread their threads over eight heaps for each core, and each heap would keep
    about the most that it had ever held.
    """
    if sys.platform == "linux":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def collect_garbage_on_this_thread(parent: QObject) -> None:
    """Runs Python's garbage collector from a timer on the GUI thread, and nowhere else.

    A collection triggered on a worker thread could destroy Qt objects there, which crashes.
    """

    def collect() -> None:
        due = [count > limit for count, limit in zip(gc.get_count(), (700, 10, 10), strict=True)]
        if due[0]:
            gc.collect(2 if due[2] else 1 if due[1] else 0)

    gc.disable()
    timer = QTimer(parent)
    timer.timeout.connect(collect)
    timer.start(250)

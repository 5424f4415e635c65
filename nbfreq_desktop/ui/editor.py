"""A queue of slow edits to the data, applied on a worker thread in the order of their requests."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QObject

from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.data.following import side_effects
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.tasks import TaskRunner

Edit = Callable[[Study, Progress], Study]


class _Request(NamedTuple):
    name: str
    edit: Edit
    done: Callable[[], object] | None
    failed: Callable[[str], object]


class Editor(QObject):
    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self._queue: deque[_Request] = deque()
        self._runner = TaskRunner(self, must_finish=True)
        self._runner.cancelled.connect(self._queue.clear)

    def apply(
        self,
        name: str,
        edit: Edit,
        failed: Callable[[str], object],
        done: Callable[[], object] | None = None,
    ) -> None:
        """Queues an edit. `name` completes "Undo …", and `failed` gets an error message."""
        self._queue.append(_Request(name, edit, done, failed))
        self._start_next()

    def _start_next(self) -> None:
        if self._runner.busy or not self._queue:
            return
        request, before = self._queue[0], self.document.study

        def compute(progress: Progress) -> tuple[Study, list[str]]:
            study = request.edit(before, progress)
            return study, side_effects(before, study)

        def commit(outcome: tuple[Study, list[str]]) -> None:
            study, remarks = outcome
            if self.document.study is before:  # otherwise it is retried on the newer study
                self._queue.popleft()
                self.document.edit(request.name, study)
                if remarks:
                    self.document.refused.emit(" ".join([*remarks, "Undo takes the change back."]))
                if request.done is not None:
                    request.done()
            self._start_next()

        def fail(problem: str) -> None:
            self._queue.popleft()
            request.failed(problem)
            self._start_next()

        self._runner.run("Changing the data", compute, commit, fail)

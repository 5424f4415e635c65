"""Making edits of the data, which may take long, on a worker and in their order."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QObject

from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.tasks import TaskRunner

Edit = Callable[[Study, Progress], Study]
_FILTER_OFF = "A filter on that column no longer fits, and is off. Undo brings both back."


class _Request(NamedTuple):
    name: str
    edit: Edit
    done: Callable[[], object] | None
    failed: Callable[[str], object]


class Editor(QObject):
    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self._waiting: deque[_Request] = deque()
        self._runner = TaskRunner(self, must_finish=True)
        self._runner.cancelled.connect(self._waiting.clear)

    def apply(
        self,
        name: str,
        edit: Edit,
        failed: Callable[[str], object],
        done: Callable[[], object] | None = None,
    ) -> None:
        """`name` completes "Undo …"."""
        self._waiting.append(_Request(name, edit, done, failed))
        self._next()

    def _next(self) -> None:
        if self._runner.busy or not self._waiting:
            return
        request, before = self._waiting[0], self.document.study

        def land(study: Study) -> None:
            if self.document.study is before:  # or else it is made again, of the newer study
                self._waiting.popleft()
                self.document.edit(request.name, study)
                if len(study.setup.filters) < len(before.setup.filters):
                    self.document.refused.emit(_FILTER_OFF)
                if request.done is not None:
                    request.done()
            self._next()

        def fail(problem: str) -> None:
            self._waiting.popleft()
            request.failed(problem)
            self._next()

        self._runner.run("Changing the data", lambda p: request.edit(before, p), land, fail)

"""Holds a window's open document, so that opening and saving need not know the window's class."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QApplication, QDialog, QWidget

from nbfreq_desktop.ui.tasks import activity
from nbfreq_desktop.ui.widgets.problems import tell

if TYPE_CHECKING:
    from nbfreq_desktop.ui.document import Document


class DocumentManager(QObject):
    """Holds the open document. Each study gets its own, so no edit can reach another study."""

    #: `document` is about to be replaced or closed.
    leaving = Signal()
    #: `document` is now another one, or None.
    replaced = Signal()
    #: The document was replaced, edited or saved.
    changed = Signal()
    #: A sentence for the status bar.
    said = Signal(str)
    #: A file that was opened or saved.
    used = Signal(Path)

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.window = window
        self.document: Document | None = None
        self._deferred: Callable[[], object] | None = None
        self._poll_timer = QTimer(self, interval=50)
        self._poll_timer.timeout.connect(self._run_if_free)
        activity().changed.connect(self._run_if_free)

    def put(self, document: "Document | None") -> None:
        """Makes `document` the open one, without asking about unsaved changes. None closes it."""
        self.leaving.emit()
        self.document = document
        self.replaced.emit()
        if document is not None:
            document.edited.connect(self.changed)
            document.stored.connect(self.changed)
            document.refused.connect(partial(tell, self.window))
            document.refresh()
        self.changed.emit()

    @property
    def must_wait(self) -> bool:
        """Whether a save, an export or an edit is under way."""
        return any(runner.must_finish for runner in activity().runners(self.window))

    def when_free(self, proceed: Callable[[], object]) -> None:
        """Calls `proceed` once `must_wait` is false and no dialog or menu is open.

        A later call replaces one that is still waiting.
        """
        self._deferred = proceed
        self._poll_timer.start()
        self._run_if_free()

    def _run_if_free(self) -> None:
        if self._deferred is None or self.must_wait or QApplication.activePopupWidget():
            return
        if not any(d.isModal() and d.isVisible() for d in self.window.findChildren(QDialog)):
            proceed, self._deferred = self._deferred, None
            self._poll_timer.stop()
            proceed()

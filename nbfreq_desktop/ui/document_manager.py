"""What the parts of one window share, so that none of them needs to know the window."""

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

    #: `document` is about to give way to another, or to none.
    leaving = Signal()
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
        self._waiting: Callable[[], object] | None = None
        self._watch = QTimer(self, interval=50)
        self._watch.timeout.connect(self._go_on)
        activity().changed.connect(self._go_on)

    def put(self, document: "Document | None") -> None:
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
    def finishing(self) -> bool:
        """Whether a save, an export or an edit is under way."""
        return any(runner.must_finish for runner in activity().runners(self.window))

    def when_free(self, proceed: Callable[[], object]) -> None:
        """Goes on once that work is done and no dialog or menu is open. The latest wish wins."""
        self._waiting = proceed
        self._watch.start()
        self._go_on()

    def _go_on(self) -> None:
        if self._waiting is None or self.finishing or QApplication.activePopupWidget():
            return
        if not any(d.isModal() and d.isVisible() for d in self.window.findChildren(QDialog)):
            proceed, self._waiting = self._waiting, None
            self._watch.stop()
            proceed()

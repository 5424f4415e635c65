"""A dialog for ticking some of many names."""

from collections.abc import Callable, Collection, Sequence

from PySide6.QtWidgets import QDialogButtonBox, QWidget

from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets.controls import column, row
from nbfreq_desktop.ui.widgets.dialogs import Dialog
from nbfreq_desktop.ui.widgets.text import plain_label
from nbfreq_desktop.ui.widgets.ticklist import TickList


class TickDialog(Dialog):
    """`find` runs on a worker, and gives the names and those of them that are ticked."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        find: Callable[[], tuple[Sequence[str], Collection[str]]],
        chosen: Callable[[TickList], object],
    ) -> None:
        super().__init__(parent, title)
        self.list, self.hint, self.shortcuts = TickList(), plain_label(), row()
        standard = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
        self.buttons.button(standard.Ok).setEnabled(False)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.accepted.connect(lambda: chosen(self.list))
        self.setLayout(column(self.hint, self.list, self.shortcuts, self.buttons, margin=12))
        self.resize(420, 480)
        self._runner = TaskRunner(self)
        self._runner.run("Listing", lambda _: find(), self._offer, self.hint.setText)

    def _offer(self, found: tuple[Sequence[str], Collection[str]]) -> None:
        self.list.offer(*found)
        self.buttons.button(QDialogButtonBox.StandardButton.Ok).setEnabled(True)

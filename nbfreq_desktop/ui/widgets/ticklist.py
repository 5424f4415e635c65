"""A searchable list of names with check boxes, and a dialog around it."""

from collections.abc import Callable, Collection, Sequence
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialogButtonBox, QLineEdit, QWidget

from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets.controls import button, column, row
from nbfreq_desktop.ui.widgets.dialogs import Dialog
from nbfreq_desktop.ui.widgets.tables import Index, PagedModel, TableView
from nbfreq_desktop.ui.widgets.text import plain_label

CHECK = Qt.ItemDataRole.CheckStateRole


def check_state(ticked: bool) -> Qt.CheckState:
    return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked


class _NamesModel(PagedModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.headers = [("", "")]
        self.shown: Sequence[str] = ()
        self.ticked: set[str] = set()

    def value(self, line: int, column: int) -> object:
        return self.shown[line] or "(empty)"

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsUserCheckable

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == CHECK:
            return check_state(self.shown[index.row()] in self.ticked)
        return super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = CHECK) -> bool:
        self.ticked ^= {self.shown[index.row()]}
        self.dataChanged.emit(index, index)
        return True


class TickList(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.names: Sequence[str] = ()
        self.model = _NamesModel(self)
        self.model.dataChanged.connect(self.changed)
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        self.search.textChanged.connect(self._apply_search)
        self.view = TableView()
        self.search.setAccessibleName("Search the list")
        self.view.setAccessibleName("Names to tick")
        self.view.setShowGrid(False)
        self.view.setModel(self.model)
        self.view.horizontalHeader().hide()
        self.view.horizontalHeader().setStretchLastSection(True)
        self.all = button("All", lambda: self.tick(self.model.ticked | set(self.model.shown)))
        self.none = button("None", lambda: self.tick(self.model.ticked - set(self.model.shown)))
        self.setLayout(column(row(self.search, self.all, self.none), self.view))

    def offer(self, names: Sequence[str], ticked: Collection[str]) -> None:
        """Replaces the names, and ticks those in `ticked`."""
        self.names = names
        self.search.clear()
        self.tick(ticked)

    def tick(self, names: Collection[str]) -> None:
        self.model.ticked = set(names)
        self._apply_search()
        self.changed.emit()

    def names_where(self, ticked: bool) -> tuple[str, ...]:
        """The names that are ticked, or those that are not, in their listed order."""
        return tuple(name for name in self.names if (name in self.model.ticked) == ticked)

    def _apply_search(self) -> None:
        text = self.search.text().casefold()
        self.model.shown = [n for n in self.names if text in n.casefold()] if text else self.names
        self.model.restart(len(self.model.shown))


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

"""Putting the groups in the user's own order."""

from collections.abc import Mapping, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialogButtonBox, QListWidget, QWidget

from nbfreq_desktop.charts.wording import shorten
from nbfreq_desktop.study.data.query import EMPTY_GROUP
from nbfreq_desktop.study.setup.model import CompareOptions
from nbfreq_desktop.topics.compare.results.comparison import Comparison
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.widgets.controls import button, column, row
from nbfreq_desktop.ui.widgets.dialogs import Dialog
from nbfreq_desktop.ui.widgets.text import heading, plain_label

#: Nobody drags more groups than this.
_MOST_ORDERED = 200


def orderable_levels(comparison: Comparison) -> dict[str, list[str]]:
    """The levels of each factor by its name, except those that follow time or are too many."""
    timed = None if comparison.timeline is None else comparison.timeline.factor
    return {
        name: [level for level in levels if level != EMPTY_GROUP]
        for factor, name in enumerate(comparison.factors or ("Columns",))
        if factor != timed and 1 < len(levels := comparison.levels(factor)) <= _MOST_ORDERED
    }


class _DraggedList(QListWidget):
    def __init__(self, name: str, levels: Sequence[str]) -> None:
        super().__init__()
        self.addItems(levels)
        self.setAccessibleName(f"Order of {name}")
        self.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.setDefaultDropAction(Qt.DropAction.MoveAction)
        self.setCurrentRow(0)

    @property
    def names(self) -> list[str]:
        return [self.item(place).text() for place in range(self.count())]

    def move_current(self, step: int) -> None:
        if 0 <= (place := self.currentRow() + step) < self.count():
            self.insertItem(place, self.takeItem(self.currentRow()))
            self.setCurrentRow(place)


class OrderDialog(Dialog):
    """A list to drag for each factor."""

    def __init__(
        self, document: Document, parent: QWidget, levels: Mapping[str, Sequence[str]]
    ) -> None:
        super().__init__(parent, "Order of the groups")
        self.document = document
        self.lists = [_DraggedList(name, own) for name, own in levels.items()]
        sides = [
            column(
                heading(shorten(name)),
                names,
                row(
                    button("Up", partial(names.move_current, -1)),
                    button("Down", partial(names.move_current, 1)),
                    None,
                ),
            )
            for name, names in zip(levels, self.lists, strict=True)
        ]
        standard = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.accepted.connect(self._keep)
        hint = plain_label("Drag the groups into order, with the control first.")
        self.setLayout(column(hint, row(*sides), self.buttons, margin=12))

    def _keep(self) -> None:
        names = [name for each in self.lists for name in each.names]
        # The order of other columns' groups is kept, for when they are compared again.
        order = tuple(dict.fromkeys((*names, *self.document.setup.comparing.order)))
        study = self.document.study.changed_part(CompareOptions, order=order)
        self.document.edit("order of the groups", study)

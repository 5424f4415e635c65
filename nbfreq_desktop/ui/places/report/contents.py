"""The list of what is pinned, and the ways to rearrange it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QModelIndex, QRect, QSignalBlocker, QSize, Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QAbstractItemView,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QWidget,
)

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study import pinning
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.topics.report.titles import title_of
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.places.report.composer import Composer
from nbfreq_desktop.ui.widgets.controls import button, column, labelled, row, tool_button
from nbfreq_desktop.ui.widgets.icons import icon
from nbfreq_desktop.ui.widgets.problems import tell
from nbfreq_desktop.ui.widgets.text import plain_label, tooltip

#: The width of the list, as a multiple of the font's height.
WIDTH = 17


class ContentsList(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document = document
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setSpacing(2)
        self.list.setAccessibleName("Figures and tables of the report")
        self.list.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.list.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.list.itemSelectionChanged.connect(self._update_controls)
        self.list.model().rowsMoved.connect(self._dropped)
        self.title = QLineEdit()
        self.title.editingFinished.connect(self._retitle)
        self.up = tool_button("Up", "Move it up", partial(self._move_by, -1))
        self.down = tool_button("Down", "Move it down", partial(self._move_by, 1))
        self.remove = tool_button("Remove", "Take it out of the report (Delete)", self._remove)
        QShortcut(
            QKeySequence.StandardKey.Delete,
            self.list,
            self.remove.click,
            context=Qt.ShortcutContext.WidgetShortcut,
        )
        self.combine = button("Combine", self._combine, "Make one figure, with panels A, B, …")
        self.arrange = button(
            "Edit figure…",
            self._compose,
            "Set its panels and width, add lines and notes, or save it.",
        )
        self.list.itemDoubleClicked.connect(lambda: self.arrange.click())
        self.hint = plain_label("Select several figures (Ctrl+click) to combine them.", muted=True)
        layout = column()
        layout.addWidget(self.list, 1)
        layout.addLayout(row(self.up, self.down, None, self.remove))
        layout.addLayout(labelled("Its ti&tle", self.title))
        layout.addLayout(row(self.arrange, self.combine))
        layout.addWidget(self.hint)
        self.setLayout(layout)
        self._title_index: int | None = None

    @property
    def chosen(self) -> list[int]:
        """The indices of the selected items."""
        return sorted(index.row() for index in self.list.selectedIndexes())

    def follow(self) -> None:
        """Refill the list from the study, keeping the selection."""
        study, chosen, numbers = self.document.study, self.chosen, {True: 0, False: 0}
        with QSignalBlocker(self.list):
            self.list.clear()
            for index, item in enumerate(study.setup.report.items):
                numbers[item.is_figure] += 1
                label = f"{'Figure' if item.is_figure else 'Table'} {numbers[item.is_figure]}"
                text = f"{label}. {title_of(study, item)}"
                line = QListWidgetItem(
                    icon("shape" if item.is_figure else "table"), text, self.list
                )
                line.setSizeHint(self._size_for(text))
                line.setToolTip(tooltip(text))
                line.setSelected(index in chosen)
        self._update_controls()

    def _size_for(self, text: str) -> QSize:
        """The size of an entry. Qt's own omits the style sheet's padding and cuts off a line."""
        line = self.fontMetrics().height()
        room = QRect(0, 0, (WIDTH - 5) * line, 0)
        height = self.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, text).height()
        return QSize(0, height + line // 2)

    def _update_controls(self) -> None:
        study, chosen = self.document.study, self.chosen
        items = [study.setup.report.items[index] for index in chosen]
        one, figures = len(items) == 1, all(item.is_figure for item in items)
        self.up.setEnabled(one and chosen[0] > 0)
        self.down.setEnabled(one and chosen[0] < self.list.count() - 1)
        self.remove.setEnabled(bool(items))
        self.combine.setEnabled(len(items) > 1 and figures)
        self.arrange.setEnabled(one and figures)
        self.hint.setVisible(sum(item.is_figure for item in study.setup.report.items) > 1)
        self._title_index = chosen[0] if one else None
        self.title.setEnabled(one)
        self.title.setText(title_of(study, items[0]) if one else "")
        self.title.setCursorPosition(0)

    def _edit(self, name: str, change: Callable[[Study], Study], then: int | None = None) -> None:
        """Apply an undoable change called `name`, and select the item at `then`."""
        try:
            self.document.edit(name, change(self.document.study))
        except UserError as refusal:
            tell(self, str(refusal))
        self.list.clearSelection()
        if then is not None:
            self.list.setCurrentRow(then)

    def _move(self, index: int, to: int) -> None:
        self._edit("move in the report", lambda study: pinning.move_item(study, index, to), to)

    def _move_by(self, by: int) -> None:
        self._move(self.chosen[0], self.chosen[0] + by)

    def _dropped(self, _: QModelIndex, index: int, __: int, ___: QModelIndex, before: int) -> None:
        # Deferred until Qt has finished moving the row, since the edit refills the list.
        QTimer.singleShot(0, self, partial(self._move, index, before - (before > index)))

    def _remove(self) -> None:
        self._edit("removal from the report", partial(pinning.remove_items, indices=self.chosen))

    def _retitle(self) -> None:
        if (index := self._title_index) is not None and self.title.isModified():
            item = replace(
                self.document.setup.report.items[index], title=self.title.text().strip() or None
            )
            self.document.edit("new title", pinning.set_item(self.document.study, index, item))

    def _combine(self) -> None:
        chosen = self.chosen
        self._edit("combining of figures", partial(pinning.combine, indices=chosen), chosen[0])
        self._compose()

    def _compose(self) -> None:
        Composer(self.document, self.chosen[0], self).open()

"""The file's cells, in which the user drags across a table or clicks an outlined block."""

import math
from bisect import bisect_right
from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, QRect, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen

from nbfreq_desktop.tables.model.ranges import CellRange
from nbfreq_desktop.ui.files.importing.models import LEADING_COLUMNS, RawModel
from nbfreq_desktop.ui.widgets.tables import TableView

#: How strongly the chosen cells are tinted, out of 255.
_TINT = 45


class RawView(TableView):
    """Draws a dashed line around each block, and a solid one around the cells that are read."""

    #: The ranges that the user now chooses, as a tuple of texts.
    pointed = Signal(object)

    def __init__(self, model: RawModel) -> None:
        super().__init__()
        self._model = model
        self.setModel(model)
        self.setAccessibleName("The file as it is")
        self.setAlternatingRowColors(False)
        self.setSelectionBehavior(self.SelectionBehavior.SelectItems)
        self.setSelectionMode(self.SelectionMode.ContiguousSelection)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionsClickable(False)
            header.show()
        self.blocks: Sequence[CellRange] = ()
        self.chosen: Sequence[CellRange] = ()

    def show_ranges(self, blocks: Sequence[CellRange], chosen: Sequence[CellRange]) -> None:
        self.blocks, self.chosen = blocks, chosen
        self.viewport().update()

    def scroll_to(self, cells: CellRange) -> None:
        """Brings a range into view, its first cell above all."""
        for corner in reversed(self._corners(cells, self._lines())):
            self.scrollTo(corner)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        # Ctrl adds to the chosen ranges, but each drag starts a selection of its own.
        modifiers = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        places = event.position(), event.globalPosition()
        self.clearSelection()
        super().mousePressEvent(
            QMouseEvent(event.type(), *places, event.button(), event.buttons(), modifiers)
        )

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        if event.button() == Qt.MouseButton.LeftButton:
            self._point(event.modifiers())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self._point(event.modifiers())
        else:
            super().keyPressEvent(event)

    def _point(self, modifiers: Qt.KeyboardModifier) -> None:
        """Chooses the selected cells, or the block around a single one."""
        if (cells := self._selected()) is None:
            return
        is_click = cells.width == 1 and cells.top == cells.bottom
        adds = bool(modifiers & Qt.KeyboardModifier.ControlModifier)
        others = [each for each in self.chosen if adds and not each.overlaps(cells)]
        if is_click and adds and len(others) < len(self.chosen):
            chosen = others
        elif is_click and not (cells := next(filter(cells.overlaps, self.blocks), None)):
            return
        else:
            chosen = [*(each for each in others if not each.overlaps(cells)), cells]
        self.clearSelection()
        self.show_ranges(self.blocks, sorted(chosen))
        self.pointed.emit(tuple(map(str, sorted(chosen))))

    def _selected(self) -> CellRange | None:
        selection = self.selectionModel().selection()
        spans = [selection.at(at) for at in range(selection.count())]
        if not spans:
            return None
        lines = slice(min(s.top() for s in spans), max(s.bottom() for s in spans) + 1)
        numbers = list(filter(None, self._model.numbers[lines]))
        left = max(min(span.left() for span in spans) - LEADING_COLUMNS, 0)
        right = max(span.right() for span in spans) - LEADING_COLUMNS
        return CellRange(numbers[0], left, numbers[-1], right) if numbers and right >= 0 else None

    def _lines(self) -> dict[int, int]:
        """For each row of the file that is shown, by its number, its line in the view."""
        return {number: line for line, number in enumerate(self._model.numbers) if number}

    def _corners(self, cells: CellRange, lines: dict[int, int]) -> list[QModelIndex]:
        """The first and the last cell of a range that are shown; none if no cell is."""
        numbers, last_column = list(lines), self._model.columnCount() - 1
        top = bisect_right(numbers, cells.top - 1)
        bottom = bisect_right(numbers, cells.bottom or math.inf) - 1
        if top > bottom or cells.left + LEADING_COLUMNS > last_column:
            return []
        right = min(cells.right + LEADING_COLUMNS, last_column)
        first = self._model.index(lines[numbers[top]], cells.left + LEADING_COLUMNS)
        return [first, self._model.index(lines[numbers[bottom]], right)]

    def _rects(self, ranges: Sequence[CellRange]) -> list[QRect]:
        lines = self._lines()
        corners = filter(None, (self._corners(cells, lines) for cells in ranges))
        whole = (self.visualRect(first).united(self.visualRect(last)) for first, last in corners)
        return [rect.adjusted(1, 1, -1, -1) for rect in whole]

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        accent = self.palette().link().color()
        tint = QColor(accent.red(), accent.green(), accent.blue(), _TINT)
        with QPainter(self.viewport()) as painter:
            painter.setPen(QPen(accent, 1, Qt.PenStyle.DashLine))
            painter.drawRects(self._rects(self.blocks))
            painter.setPen(QPen(accent, 2))
            painter.setBrush(tint)
            painter.drawRects(self._rects(self.chosen))

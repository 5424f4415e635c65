"""The two sides of the preview: the file as it is, and the table as it is read."""

from bisect import bisect_left
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetrics, QGuiApplication, QPalette
from PySide6.QtWidgets import QWidget

from nbfreq_desktop.tables import Column, State, Table
from nbfreq_desktop.tables.model.column import number_text
from nbfreq_desktop.tables.model.ranges import CellRange, column_letters
from nbfreq_desktop.tables.preview import Raw
from nbfreq_desktop.ui.widgets.tables import Index, PagedModel

KIND_NAMES = {"number": "Numbers", "text": "Text", "date": "Dates"}
#: In pixels. The whole name is in its tooltip.
_WIDEST_NAME = 200
_Role = Qt.ItemDataRole
#: The columns of `RawModel` before the file's own: how the row is read.
LEADING_COLUMNS = 1
#: A leap in the row numbers up to this long is a cell of several lines, and no gap.
_LONGEST_CELL_LINES = 10
_USED = (State.VALUE, State.FLAGGED)
_SHORT_REASONS = {
    State.MARK: "missing",
    State.CODE: "missing",
    State.BELOW: "limit",
    State.ABOVE: "limit",
    State.UNDETECTED: "limit",
    State.UNREADABLE: "unreadable",
    State.INFINITE: "left out",
}


def _muted() -> Any:
    return QGuiApplication.palette().brush(QPalette.ColorRole.PlaceholderText)


class RawModel(PagedModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.headers = []
        #: The row number in the file of each line shown; 0 marks a gap in the preview.
        self.numbers: list[int] = []
        self._raw = Raw("text", {})
        self._row_roles: dict[int, str] = {}

    def show_rows(self, raw: Raw, table: Table | None) -> None:
        self._row_roles = _row_roles(raw, table) if table and not table.options.turn else {}
        if raw is self._raw:
            self.dataChanged.emit(
                self.index(0, 0), self.index(self.total - 1, len(self.headers) - 1)
            )
            return
        self._raw, self.numbers = raw, []
        for number in raw.rows:
            is_far = self.numbers and number - self.numbers[-1] > _LONGEST_CELL_LINES
            self.numbers += [0, number] if is_far else [number]
        names = map(column_letters, range(max(map(len, raw.rows.values()), default=1)))
        self.headers = [
            ("Read as", "Whether the row is header, data or skipped."),
            *((name, "") for name in names),
        ]
        self.restart(len(self.numbers), len(self.numbers))

    def value(self, line: int, column: int) -> object:
        number = self.numbers[line]
        if not number:
            return "…"
        cells = [self._row_roles.get(number, ""), *self._raw.rows[number]]
        return cells[column].replace("\t", " → ") if column < len(cells) else ""

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> Any:
        if orientation == Qt.Orientation.Vertical and role == _Role.DisplayRole:
            return str(self.numbers[section] or "…")
        return super().headerData(section, orientation, role)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags if index.column() >= LEADING_COLUMNS else flags & ~Qt.ItemFlag.ItemIsSelectable

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        row_role = self._row_roles.get(self.numbers[index.row()])
        if role == _Role.ForegroundRole and (row_role == "skipped" or index.column() == 0):
            return _muted()
        if role == _Role.FontRole and row_role == "header":
            font = QFont()
            font.setBold(True)
            return font
        return super().data(index, role)


def _row_roles(raw: Raw, table: Table) -> dict[int, str]:
    """Labels each raw row, by its number, as "header", "data" or "skipped"."""
    options, numbers = table.options, list(raw.rows)
    roles = dict.fromkeys(numbers, "skipped")
    tops = [CellRange.parse(cells).top for cells in options.ranges]
    for top in [options.first_row] if options.first_row else tops:
        header = numbers[bisect_left(numbers, top) :][: options.header_rows or 0]
        roles |= dict.fromkeys(header, "header")
    return roles | dict.fromkeys(np.intersect1d(numbers, table.source_rows).tolist(), "data")


def _shortened(name: str) -> str:
    metrics = QFontMetrics(QGuiApplication.font())
    return metrics.elidedText(name, Qt.TextElideMode.ElideRight, _WIDEST_NAME)


class ParsedModel(PagedModel):
    """The first column shown is the row's number in the file."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.headers = []
        self.table: Table | None = None

    def show_table(self, table: Table) -> None:
        self.table, place = table, "Column" if table.options.turn else "Row"
        self.headers = [(place, "Where the row stands in the file.")] + [
            (
                f"{_shortened(c.name)}\n{KIND_NAMES[c.kind]}",
                "\n".join(filter(None, (c.name, c.description))),
            )
            for c in table.columns
        ]
        self.restart(table.rows)

    def _column(self, shown: int) -> Column | None:
        return self.table.columns[shown - 1] if self.table and shown else None

    def value(self, line: int, column: int) -> object:
        assert self.table is not None
        cells = self._column(column)
        if cells is None:
            number = int(self.table.source_rows[line])
            return column_letters(number - 1) if self.table.options.turn else str(number)
        if cells.kind == "text":
            return cells.texts([line])[0]
        state = cells.cell_states[line]
        if state == State.EMPTY:
            return "empty"
        if state not in _USED:
            return f"{cells.texts([line])[0]} ({_SHORT_REASONS[State(state)]})"
        if cells.kind == "number" and cells.values is not None and not cells.clock:
            return number_text(float(cells.values[line]))
        return cells.texts([line])[0]

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        cells = self._column(index.column())
        if role == _Role.TextAlignmentRole and cells is not None and cells.kind == "number":
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == _Role.ForegroundRole:
            if cells is None:
                return _muted()
            used = cells.kind == "text" or cells.cell_states[index.row()] in _USED
            return None if used else _muted()
        return super().data(index, role)

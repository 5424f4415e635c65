"""The two sides of the preview: the file as it is, and the table as it is read."""

from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QFontMetrics, QGuiApplication, QPalette
from PySide6.QtWidgets import QWidget

from nbfreq_desktop.tables import Column, State, Table
from nbfreq_desktop.tables.model.column import number_text
from nbfreq_desktop.tables.preview import Raw
from nbfreq_desktop.ui.widgets.tables import Index, PagedModel

KIND_NAMES = {"number": "Numbers", "text": "Text", "date": "Dates"}
#: In pixels. The whole name is in its tooltip.
_WIDEST_NAME = 200
_Role = Qt.ItemDataRole
_MAX_RAW_COLUMNS = 200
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


def _column_letters(index: int) -> str:
    """A spreadsheet's name for a column: A, B, … AA."""
    return (_column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


class RawModel(PagedModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.headers = []
        #: The row number in the file of each line shown; 0 marks a gap in the preview.
        self.numbers: list[int] = []
        self._raw = Raw("text", {})
        self._row_roles: dict[int, str] = {}

    def show_rows(self, raw: Raw, table: Table | None) -> None:
        self._row_roles = _row_roles(raw, table) if table else {}
        if raw is self._raw:
            self.dataChanged.emit(
                self.index(0, 0), self.index(self.total - 1, len(self.headers) - 1)
            )
            return
        self._raw, self.numbers = raw, []
        for number in raw.rows:
            self.numbers += [number] if number - 1 in raw.rows or number == 1 else [0, number]
        width = min(max(map(len, raw.rows.values()), default=1), _MAX_RAW_COLUMNS)
        names = ["Text"] if raw.form == "text" else list(map(_column_letters, range(width)))
        self.headers = [
            ("Row", "The line of the file, or the row of the sheet."),
            ("Read as", "Whether the row is header, data or skipped."),
            *((name, "") for name in names),
        ]
        self.restart(len(self.numbers), len(self.numbers))

    def value(self, line: int, column: int) -> object:
        number = self.numbers[line]
        if not number:
            return "…"
        cells = [str(number), self._row_roles.get(number, ""), *self._raw.rows[number]]
        return cells[column].replace("\t", " → ") if column < len(cells) else ""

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
    first, headers = table.options.first_row or 1, table.options.header_rows or 0
    numbers = list(raw.rows)
    places = np.searchsorted(table.source_rows, numbers).clip(max=table.rows - 1)
    roles, row_role, in_quotes = {}, "skipped", False
    for number, is_data in zip(numbers, table.source_rows[places] == numbers, strict=True):
        # A line that continues a quoted cell is part of the row above.
        if is_data or number == first or not in_quotes:
            row_role = "data" if is_data else "header" if number >= first and headers else "skipped"
            headers -= row_role == "header"
            in_quotes = False
        roles[number] = row_role
        in_quotes ^= raw.form == "text" and raw.rows[number][0].count('"') % 2 == 1
    return roles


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
        self.table = table
        self.headers = [("Row", "Where the row stands in the file.")] + [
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
            return str(self.table.source_rows[line])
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

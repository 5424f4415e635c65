"""The table's cells for a Qt view. Only those in sight are ever turned into text."""

from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal
from PySide6.QtGui import QFont

from nbfreq_desktop.study.setup.steps import ColumnStep, Correction, Step
from nbfreq_desktop.tables import Column, State, Table
from nbfreq_desktop.topics.overview.columns import SUSPECT
from nbfreq_desktop.topics.overview.text import about_column, shown_cells
from nbfreq_desktop.ui.document import NO_ROWS
from nbfreq_desktop.ui.widgets import theme
from nbfreq_desktop.ui.widgets.tables import ROOT, Index
from nbfreq_desktop.ui.widgets.text import tooltip

Role = Qt.ItemDataRole
_BLOCK_LINES, _MOST_BLOCKS = 64, 2_000
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_FLAGS = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsEditable
# As plain numbers, since Qt asks for seven roles of every cell that it paints.
_DISPLAY, _EDIT, _TIP = (each.value for each in (Role.DisplayRole, Role.EditRole, Role.ToolTipRole))
_BACKGROUND, _FOREGROUND = Role.BackgroundRole.value, Role.ForegroundRole.value
_ALIGNMENT, _FONT = Role.TextAlignmentRole.value, Role.FontRole.value


class CellsModel(QAbstractTableModel):
    """The table's cells. A *line* is a row of the view, and a *row* one of the table."""

    #: A column's name, a row, and the text typed into their cell.
    typed = Signal(str, int, str)

    def __init__(self, table: Table, parent: QObject) -> None:
        super().__init__(parent)
        self.table = table
        #: The row of each line; None where they are the same.
        self.order: np.ndarray | None = None
        #: Which rows the filters keep; None is all.
        self.kept: np.ndarray | None = None
        #: The rows that are selected elsewhere, ascending.
        self.marked = NO_ROWS
        self._steps: tuple[Step, ...] = ()
        self._corrected: dict[tuple[str, int], str] = {}
        self._blocks: dict[tuple[int, int], list[str]] = {}
        self._bold = QFont()
        self._bold.setWeight(QFont.Weight.DemiBold)

    def show_table(self, table: Table, steps: tuple[Step, ...]) -> None:
        """Shows a new table. The order of the lines is kept, unless the data were read again."""
        new_rows = table.source_rows is not self.table.source_rows
        reshaped = new_rows or len(table.columns) != len(self.table.columns)
        if reshaped:
            self.beginResetModel()
        if new_rows:
            self.order, self.kept, self.marked = None, None, NO_ROWS
        self.table, self._steps, self._blocks = table, steps, {}
        self._corrected = {(s.column, s.row): s.was for s in steps[::-1] if type(s) is Correction}
        if reshaped:
            self.endResetModel()
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(table.columns) - 1)

    def arrange(self, order: np.ndarray | None) -> None:
        if order is not self.order:
            self.beginResetModel()
            self.order, self._blocks = order, {}
            self.endResetModel()

    def row_of(self, line: int) -> int:
        return line if self.order is None else int(self.order[line])

    def rows_of(self, lines: np.ndarray) -> np.ndarray:
        return lines if self.order is None else self.order[lines]

    def line_of(self, row: int) -> int | None:
        """The line that shows a table row, or None if it is not shown."""
        if self.order is None:
            return row
        return next(iter(np.flatnonzero(self.order == row).tolist()), None)

    def index_of_column(self, name: str | None) -> int:
        """The index of a column, or -1 if there is none of that name."""
        return next((n for n, each in enumerate(self.table.columns) if each.name == name), -1)

    def rowCount(self, parent: Index = ROOT) -> int:
        if parent.isValid():
            return 0
        return self.table.rows if self.order is None else len(self.order)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.table.columns)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return _FLAGS

    def text(self, line: int, column_index: int) -> str:
        """The displayed text of a cell. Texts are made and cached a block of lines at a time."""
        block, offset = divmod(line, _BLOCK_LINES)
        if (block, column_index) not in self._blocks:
            if len(self._blocks) > _MOST_BLOCKS:
                self._blocks.clear()
            lines = np.arange(
                block * _BLOCK_LINES, min((block + 1) * _BLOCK_LINES, self.rowCount())
            )
            self._blocks[block, column_index] = shown_cells(
                self.table.columns[column_index], self.rows_of(lines)
            )
        return self._blocks[block, column_index][offset]

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            return self.text(index.row(), index.column())
        column = self.table.columns[index.column()]
        if role == _ALIGNMENT:
            return _RIGHT if column.kind == "number" else _LEFT
        if role not in (_EDIT, _TIP, _BACKGROUND, _FOREGROUND, _FONT):
            return None
        row = self.row_of(index.row())
        if role == _FONT:
            return self._bold if (column.name, row) in self._corrected else None
        if role == _FOREGROUND:
            if self.kept is not None and not self.kept[row]:
                return theme.colour("disabled")
            return theme.colour("accent") if (column.name, row) in self._corrected else None
        if role == _BACKGROUND:
            if _state(column, row) in SUSPECT:
                return theme.colour("caution")
            offset = self.marked.searchsorted(row)
            return (
                theme.colour("tint")
                if offset < len(self.marked) and self.marked[offset] == row
                else None
            )
        return column.texts([row])[0] if role == _EDIT else tooltip(self._tooltip_text(column, row))

    def _tooltip_text(self, column: Column, row: int) -> str:
        lines = [column.texts([row])[0][:1000]]
        if (state := _state(column, row)) > State.EMPTY:
            lines.append(f"This cell is counted as {column.reason(state)}.")
        if (was := self._corrected.get((column.name, row))) is not None:
            lines.append(f"Corrected from “{was}”." if was else "Filled in; it was empty.")
        if self.kept is not None and not self.kept[row]:
            lines.append("The filters leave this row out.")
        return "\n".join(filter(None, lines))

    def setData(self, index: Index, value: Any, role: int = _EDIT) -> bool:
        name = self.table.columns[index.column()].name
        self.typed.emit(name, self.row_of(index.row()), str(value))
        return True

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation == Qt.Orientation.Vertical:
            if role == _DISPLAY and section < self.rowCount():
                return str(self.table.source_rows[self.row_of(section)])
            return {_ALIGNMENT: _RIGHT, _TIP: "Its row in the file"}.get(role)
        column = self.table.columns[section]
        if role == _DISPLAY:
            return f"ƒ {column.quantity}" if column.made else column.quantity
        if role == _TIP:
            made = (s for s in self._steps if isinstance(s, ColumnStep) and column.name in s.makes)
            lines = [about_column(column), *(step.describe(self.table) for step in made)]
            return tooltip("\n".join([*lines, "Click to sort; right-click for more."]))
        return (_RIGHT if column.kind == "number" else _LEFT) if role == _ALIGNMENT else None


def _state(column: Column, row: int) -> int:
    plain = column.states is None and not column.missing_codes
    return State.VALUE if plain else int(column.cell_states[row])

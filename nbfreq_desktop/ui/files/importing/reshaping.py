"""The import window's controls for which cells are read, and for turning and stacking them."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import Any

from PySide6.QtWidgets import QLineEdit, QMenu, QPushButton

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.tables import ImportOptions
from nbfreq_desktop.tables.model.ranges import CellRange
from nbfreq_desktop.tables.preview import Preview
from nbfreq_desktop.ui.widgets.controls import ComboBox, boxed, button, check_box, column, row
from nbfreq_desktop.ui.widgets.text import button_text, plain_label, tooltip

#: A menu of more entries than this is no quicker than dragging across the cells.
_MOST_ENTRIES = 200


class TickMenu(QPushButton):
    """A button whose menu has a tick for each name. Calls `changed` with the ticked names."""

    def __init__(self, text: str, tip: str, changed: Callable[[tuple[str, ...]], object]) -> None:
        super().__init__(text, autoDefault=False)
        self.setToolTip(tooltip(tip))
        self._changed = changed
        self._names: Sequence[str] = ()
        self._ticked: set[str] = set()
        self.setMenu(QMenu(self))
        self.menu().aboutToShow.connect(self._fill)

    def offer(self, names: Sequence[str], ticked: Collection[str]) -> None:
        self._names, self._ticked = names, set(ticked)

    def _fill(self) -> None:
        menu, everything = self.menu(), set(self._names)
        menu.clear()
        menu.addAction("All", lambda: self._tick(everything))
        menu.addSeparator()
        for name in self._names[:_MOST_ENTRIES]:
            entry = menu.addAction(button_text(name))
            entry.setCheckable(True)
            entry.setChecked(name in self._ticked)
            entry.triggered.connect(lambda _, name=name: self._tick(self._ticked ^ {name}))

    def _tick(self, ticked: set[str]) -> None:
        self._ticked = ticked
        self._changed(tuple(name for name in self._names if name in ticked))


class ReshapingControls:
    """Two rows of controls: `pointing` for the file's side, and `shaping` for the table's.

    They call `changed(field, value)` on an edit, or `refused(message)` for invalid text.
    """

    def __init__(
        self, changed: Callable[[str, Any], object], refused: Callable[[str], object]
    ) -> None:
        self._changed, self._refused = changed, refused
        self._blocks: Sequence[CellRange] = ()
        self._numeric: list[str] = []
        self.hint = plain_label(muted=True)
        self.cells = QLineEdit(placeholderText="Automatic")
        self.cells.setAccessibleName("Cells")
        self.cells.setToolTip(
            tooltip("As in B4:H20, or B4:H to the end. Part several with spaces.")
        )
        self.cells.textEdited.connect(self._on_cells_typed)
        self.all_blocks = button(
            "Stack all blocks", self._choose_all, "Read every block, with its title in a column."
        )
        self.sheets = TickMenu(
            "Stack sheets",
            "Read several sheets alike, with their names in a column.",
            lambda sheets: changed("sheets", sheets if len(sheets) > 1 else ()),
        )
        self.turn = ComboBox(
            {False: "Names above the values", True: "Names to the left"},
            lambda turn: changed("turn", turn),
            "With the names to the left, each row of the file becomes a column.",
        )
        self.turn.setAccessibleName("Where the names stand")
        self.stack = check_box(
            "Stack columns into groups",
            lambda ticked: changed("stack", ticked),
            "Control 1 to 3 and Treated 1 to 3 become two groups with three replicates.",
        )
        self.stacked = TickMenu("Columns", "Which columns are stacked.", self._on_columns_ticked)
        self._cells_row = boxed(row(plain_label("Cells", wrap=False), self.cells, self.all_blocks))
        self.pointing = column(self.hint, self._cells_row)
        self.shaping = row(self.turn, self.stack, self.stacked, None, self.sheets)

    def _on_cells_typed(self, text: str) -> None:
        try:
            ranges = [CellRange.parse(each) for each in re.findall(r"[^\s,;]+", text)]
        except UserError as error:
            self._refused(str(error))
        else:
            self._changed("ranges", tuple(map(str, ranges)))

    def _choose_all(self) -> None:
        self.point(tuple(map(str, self._blocks)))

    def point(self, ranges: tuple[str, ...]) -> None:
        """Chooses these cells, as if they had been typed."""
        self.cells.setText(" ".join(ranges))
        self._changed("ranges", ranges)

    def _on_columns_ticked(self, stacked: tuple[str, ...]) -> None:
        self._changed("keep", tuple(name for name in self._numeric if name not in stacked))

    def show_typed(self, options: ImportOptions) -> None:
        self.cells.setText(" ".join(options.ranges))

    def show_preview(
        self, preview: Preview, options: ImportOptions, blocks: Sequence[CellRange]
    ) -> None:
        raw, read = preview.raw, preview.table.options if preview.table else options
        self._blocks = blocks
        self.hint.setText(
            "Click a block, or drag across the cells of a table. Ctrl adds another."
            if len(blocks) > 1
            else "To read other cells, drag across them."
        )
        self.all_blocks.setVisible(len(blocks) > 1)
        self.sheets.setVisible(len(raw.sheets) > 1)
        self.sheets.offer(raw.sheets, options.sheets or [read.sheet or ""])
        self.turn.setVisible(bool(raw.rows))
        self.turn.set(options.turn)
        self.stack.setChecked(bool(read.stack))
        if preview.table:
            self._numeric = [name for name, kind in read.column_types if kind == "number"]
        self.stacked.setVisible(bool(read.stack and self._numeric))
        self.stacked.offer(self._numeric, set(self._numeric) - set(read.keep or ()))

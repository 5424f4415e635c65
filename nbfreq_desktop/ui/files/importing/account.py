"""What an import left out and why, down to the cell."""

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QTabWidget, QWidget

from nbfreq_desktop.tables import ImportOptions, Limits, State, Table, guess_label_column
from nbfreq_desktop.ui.files.importing.codes import format_codes, parse_codes
from nbfreq_desktop.ui.files.importing.notices import NoticeList
from nbfreq_desktop.ui.widgets.controls import ComboBox, boxed, button, column, row
from nbfreq_desktop.ui.widgets.placeholder import ContentOrPlaceholder
from nbfreq_desktop.ui.widgets.tables import PagedModel, TableView, fit_columns
from nbfreq_desktop.ui.widgets.text import heading, plain_label, tooltip


class SkippedCellsModel(PagedModel):
    """The cells of one column that are anything but a plain value."""

    def __init__(self, table: Table, limits: Limits, parent: QWidget) -> None:
        super().__init__(parent)
        label = guess_label_column(table)
        self._labels = None if label is None else table.column(label)
        self._numbers, self._limits = table.source_rows, limits
        self.headers = [
            ("Row", "Where the row stands in the file."),
            ("Label", "What the row is called."),
            ("Cell", "The cell as it is written."),
            ("What became of it", ""),
        ]

    def show_column(self, table: Table, name: str) -> None:
        self._column = table.column(name)
        self._rows, self._used = self._column.remarked_rows(), self._column.used(self._limits)
        # Cells that could not be read come first, since they may need mending.
        unreadable = self._column.cell_states[self._rows] == State.UNREADABLE
        self._rows = np.concatenate([self._rows[unreadable], self._rows[~unreadable]])
        self.restart(len(self._rows))

    def row_of(self, line: int) -> int:
        return int(self._rows[line])

    def value(self, line: int, column: int) -> object:
        at = self._rows[line]
        if column == 0:
            return str(self._numbers[at])
        if column < 3:
            cells = self._labels if column == 1 else self._column
            return "" if cells is None else cells.texts([at])[0]
        reason = self._column.reason(self._column.cell_states[at])
        return f"{'Used' if self._used[at] else 'Left out'}: {reason}"


class SkippedModel(PagedModel):
    def __init__(self, table: Table, parent: QWidget) -> None:
        super().__init__(parent)
        self.headers = [("Where", ""), ("Why", ""), ("Text", "")]
        self._lines = [(entry.where, entry.why, entry.text) for entry in table.skipped]
        self.restart(len(self._lines))

    def value(self, line: int, column: int) -> object:
        return self._lines[line][column]


def _view(model: PagedModel, name: str) -> TableView:
    view = TableView()
    view.setModel(model)
    view.setAccessibleName(name)
    view.horizontalHeader().setStretchLastSection(True)
    view.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
    fit_columns(view, 300)
    return view


class AccountDialog(QDialog):
    #: A column's name, and the tuple of numbers that now count as missing in it.
    codes_changed = Signal(str, object)
    #: The `ImportOptions` that take a notice back. The dialog has closed by then.
    reread = Signal(object)
    #: The name and row of a cell to show in the sheet. The dialog has closed by then.
    cell_requested = Signal(str, int)

    def __init__(
        self, table: Table, column_name: str, limits: Limits, parent: QWidget | None = None
    ) -> None:
        super().__init__(parent)
        self.table, self._limits = table, limits
        self.setWindowTitle(f"What was left out: {table.name}")
        self.column_choice = ComboBox({}, self._show_column)
        self.column_choice.setAccessibleName("Column")
        self.column_choice.offer({each.name: each.name for each in table.columns})
        self.account, self.notices = heading(wrap=True), NoticeList()
        self.notices.reread.connect(self._reread)
        self.cells_model = SkippedCellsModel(table, limits, self)
        self.skipped_model = SkippedModel(table, self)
        self._cells_view = _view(self.cells_model, "Cells left out")
        self._cells_view.doubleClicked.connect(self._show_cell)
        self.cells = ContentOrPlaceholder(self._cells_view)
        self.correct = button("Correct it in the sheet", self._show_cell)
        skipped = ContentOrPlaceholder(_view(self.skipped_model, "Skipped parts of the file"))
        if table.skipped:
            skipped.reveal()
        else:
            skipped.notify("Nothing in the file was skipped.")
        chooser = row(plain_label("Column", wrap=False), self.column_choice, self.correct)
        chooser.setStretch(1, 1)
        page = column(chooser, self.account, self.cells, self._codes_form(), margin=8)
        page.setStretchFactor(self.cells, 1)
        self.tabs = QTabWidget()
        self.tabs.addTab(boxed(page), "Cells")
        self.tabs.addTab(skipped, f"Skipped rows and columns ({len(table.skipped):,})")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        # Enter belongs to the field of codes.
        buttons.button(QDialogButtonBox.StandardButton.Close).setAutoDefault(False)
        self.setLayout(column(self.tabs, self.notices, buttons, margin=12))
        self.resize(760, 560)
        self._show_column(column_name)

    def _reread(self, options: ImportOptions) -> None:
        self.accept()
        self.reread.emit(options)

    def _show_cell(self) -> None:
        at = self.cells_model.row_of(max(self._cells_view.currentIndex().row(), 0))
        self.accept()
        self.cell_requested.emit(self.column_choice.value, at)

    def _codes_form(self) -> QWidget:
        self.codes = QLineEdit(placeholderText="None; type numbers such as -999; 99")
        self.codes.setAccessibleName("Missing-value codes")
        self.codes.setToolTip(tooltip("Numbers that mean “no value” in this column."))
        self.apply_button = button("Apply", self._apply, "Count exactly these numbers as missing.")
        self.apply_button.setDefault(True)
        self.codes.textEdited.connect(lambda: self.apply_button.setEnabled(True))
        self.problem = plain_label()
        line = row(plain_label("Missing-value codes", wrap=False), self.codes, self.apply_button)
        self._codes_box = boxed(column(line, self.problem))
        return self._codes_box

    def _show_column(self, name: str) -> None:
        cells = self.table.column(name)
        self.column_choice.set(name)
        self.account.setText(cells.account(self._limits))
        self.notices.show_notices(self.table.notices)
        self.cells_model.show_column(self.table, name)
        fit_columns(self._cells_view, 260)
        self.correct.setEnabled(bool(self.cells_model.total) and not cells.made)
        if self.cells_model.total:
            self.cells.reveal()
        else:
            self.cells.notify("Every cell of this column is used as it stands.")
        self._codes_box.setVisible(cells.kind == "number")
        self.codes.setText(format_codes(cells.missing_codes))
        self.apply_button.setEnabled(False)
        self.problem.hide()

    def _apply(self) -> None:
        name = self.column_choice.value
        try:
            codes = parse_codes(self.codes.text())
        except ValueError as error:
            self.problem.setText(str(error))
            self.problem.show()
            return
        changed = codes != self.table.column(name).missing_codes
        self.table = self.table.with_missing_codes(name, codes)
        self._show_column(name)
        if changed:
            self.codes_changed.emit(name, codes)

"""The import settings. Each shows its guess until the user sets it."""

from collections.abc import Callable, Mapping
from typing import Any

from PySide6.QtCore import QRegularExpression
from PySide6.QtGui import QRegularExpressionValidator
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from nbfreq_desktop.tables import ImportOptions
from nbfreq_desktop.tables.formats.encodings import CODE_PAGES
from nbfreq_desktop.tables.formats.separators import SEPARATORS
from nbfreq_desktop.tables.preview import Preview
from nbfreq_desktop.ui.files.importing.codes import format_codes, parse_codes
from nbfreq_desktop.ui.widgets.controls import ComboBox
from nbfreq_desktop.ui.widgets.text import plain_label, tooltip

_ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "utf_16_le": "UTF-16, unmarked",
    "utf_16_be": "UTF-16, unmarked, big-endian",
    **CODE_PAGES,
    "mac_roman": "Western, Mac",
    "cp850": "Western, DOS",
}
_CHOICES: dict[str, Mapping[Any, str]] = {
    "sheet": {},
    "table": {},
    "encoding": _ENCODINGS,
    "separator": SEPARATORS,
    "decimal": {".": "Point", ",": "Comma"},
    "day_first": {True: "Day first", False: "Month first"},
}
_LABELS = {
    "sheet": ("Sheet", "Which sheet, table or file in the archive to read."),
    "table": ("Table", "Which of the tables in the file or sheet to read."),
    "encoding": ("Text encoding", "Change this if letters such as é or µ look wrong."),
    "separator": ("Separator", "What stands between the cells of a line."),
    "decimal": ("Decimal mark", "Settles numbers such as 1,234, which can be read in two ways."),
    "day_first": ("Date order", "Settles dates such as 01/02/2024."),
    "first_row": ("First row", "Where the table starts, counting its header."),
    "header_rows": ("Header rows", "How many rows hold names and units; 0 if none does."),
    "last_row": ("Last row", "The last row of data. Everything below it is skipped."),
    "missing_codes": (
        "Missing-value codes",
        "Numbers that mean “no value” in every column, such as -999; 99. "
        "Type “none” to count every number.",
    ),
}
_GRID_COLUMNS = 4


class ImportSettingsForm(QWidget):
    """Calls `changed(field, value)` on an edit, or `refused(message)` for invalid text."""

    def __init__(
        self, changed: Callable[[str, Any], object], refused: Callable[[str], object]
    ) -> None:
        super().__init__()
        self._changed, self._refused = changed, refused
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self.choices = {field: self._combo_box(field) for field in _CHOICES}
        self.lines = {field: self._line_edit(field) for field in _LABELS if field not in _CHOICES}
        self._controls: dict[str, QWidget] = {**self.choices, **self.lines}
        self._labels = {field: plain_label(_LABELS[field][0], wrap=False) for field in _LABELS}
        for field, control in self._controls.items():
            self._labels[field].setBuddy(control)
            control.setAccessibleName(_LABELS[field][0])
            for widget in (control, self._labels[field]):
                widget.setToolTip(tooltip(_LABELS[field][1]))
                widget.setParent(self)
                widget.hide()
        self._shown: list[str] = []
        self._tables: Mapping[Any, str] = {}

    def _combo_box(self, field: str) -> ComboBox:
        return ComboBox({}, lambda value: self._changed(field, value))

    def _line_edit(self, field: str) -> QLineEdit:
        line = QLineEdit()
        if field != "missing_codes":
            digits = r"\d{0,3}" if field == "header_rows" else r"([1-9]\d{0,8})?"
            line.setValidator(QRegularExpressionValidator(QRegularExpression(digits), line))
        line.textEdited.connect(lambda text: self._on_text_edited(field, text))
        return line

    def _on_text_edited(self, field: str, text: str) -> None:
        parse = parse_codes if field == "missing_codes" else int
        try:
            value = parse(text) if text.strip() else None
        except ValueError as error:
            self._refused(str(error))
        else:
            self._changed(field, value)

    def show_typed(self, options: ImportOptions) -> None:
        """Sets the text fields. A new preview never does, so that it cannot disturb typing."""
        for field, line in self.lines.items():
            value = getattr(options, field)
            if isinstance(value, tuple):
                value = format_codes(value) or "none"
            line.setText("" if value is None else str(value))

    def show_preview(self, preview: Preview, options: ImportOptions, pasted: bool) -> None:
        table = preview.table
        guessed = table.options if table else ImportOptions()
        # Keep the previous list of tables if a first row is set, or if no table was read.
        if table and (table.offers or options.first_row is None):
            self._tables = {at: f"{at}. {offer}" for at, offer in enumerate(table.offers, 1)}
        found: dict[str, Mapping[Any, str]]
        found = {"sheet": {s: s for s in preview.raw.sheets}, "table": self._tables}
        for field, choice in self.choices.items():
            names = found.get(field, _CHOICES[field])
            value, guess = getattr(options, field), getattr(guessed, field)
            known = value is None and guess is not None
            offered = {None: _automatic(names.get(guess, guess) if known else ""), **names}
            choice.offer(offered if value in offered else {**offered, value: str(value)})
            choice.set(value)
        for field, line in self.lines.items():
            guess = getattr(guessed, field)
            if field == "missing_codes" and table:
                codes = sorted({code for column in table.columns for code in column.missing_codes})
                guess = format_codes(codes) or "none"
            line.setPlaceholderText(_automatic("" if guess is None else str(guess)))
        form = preview.raw.form
        applies = {
            "sheet": bool(preview.raw.sheets),
            "table": (bool(self._tables) and not options.ranges) or options.table is not None,
            "encoding": form not in ("workbook", "por", "fcs") and not pasted,
            "separator": form == "text",
            "day_first": guessed.day_first is not None or options.day_first is not None,
            "missing_codes": True,
        }
        for field in ("first_row", "last_row"):
            if (options.ranges or options.turn) and getattr(options, field) is None:
                applies[field] = False
        self._arrange(
            [f for f in _LABELS if applies.get(f, form in ("text", "workbook", "markup"))]
        )

    def _arrange(self, fields: list[str]) -> None:
        if fields == self._shown:
            return
        self._shown = fields
        for field, control in self._controls.items():
            for widget in (control, self._labels[field]):
                self._grid.removeWidget(widget)
                widget.setVisible(field in fields)
        widest = _GRID_COLUMNS
        for grid_row, group in ((0, set(self.choices)), (2, set(self.lines))):
            grid_column = 0
            for field in filter(group.__contains__, fields):
                span = 2 if field in ("sheet", "table") else 1
                self._grid.addWidget(self._labels[field], grid_row, grid_column, 1, span)
                self._grid.addWidget(self._controls[field], grid_row + 1, grid_column, 1, span)
                grid_column += span
            widest = max(widest, grid_column)
        for grid_column in range(self._grid.columnCount()):
            self._grid.setColumnStretch(grid_column, grid_column < widest)


def _automatic(guess: str) -> str:
    return f"Automatic: {guess}" if guess else "Automatic"

"""The import window: the settings, and the table they give beside the raw file."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import QModelIndex, QSize, QTimer
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QSplitter, QWidget

from nbfreq_desktop.isolation import call_in_subprocess
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.tables import PASTED, ImportOptions, Kind, Table, holds_interpreter
from nbfreq_desktop.tables.model.ranges import CellRange
from nbfreq_desktop.tables.preview import Preview, Raw, preview
from nbfreq_desktop.ui.files.importing.models import KIND_NAMES, ParsedModel, RawModel
from nbfreq_desktop.ui.files.importing.notices import NoticeList
from nbfreq_desktop.ui.files.importing.questions import Questions
from nbfreq_desktop.ui.files.importing.raw_view import RawView
from nbfreq_desktop.ui.files.importing.reshaping import ReshapingControls
from nbfreq_desktop.ui.files.importing.settings import ImportSettingsForm
from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets.controls import ComboBox, boxed, button, column, row
from nbfreq_desktop.ui.widgets.placeholder import ContentOrPlaceholder
from nbfreq_desktop.ui.widgets.tables import TableView, fit_columns
from nbfreq_desktop.ui.widgets.text import heading, plain_label
from nbfreq_desktop.wording import count

_DEBOUNCE_MS = 200
_WIDEST_RAW_COLUMN = 110
_GUESS = ImportOptions()
#: Row numbers and column names belong to the table that they were set for.
_OF_ONE_TABLE = ("first_row", "header_rows", "last_row", "column_types", "keep")
#: By the setting that changes, those that are guessed again.
_OUTDATED = {
    "sheet": ("table", "ranges", "sheets", *_OF_ONE_TABLE),
    "table": ("ranges", *_OF_ONE_TABLE),
    "ranges": ("table", *_OF_ONE_TABLE),
    "turn": ("table", *_OF_ONE_TABLE),
    "stack": ("keep",),
}


class ImportDialog(QDialog):
    """`source` is a file, or pasted text. Once accepted, `table` is the result."""

    def __init__(
        self, source: Path | str, options: ImportOptions, parent: QWidget | None = None
    ) -> None:
        super().__init__(parent)
        self.source, self.options = source, options
        self.table: Table | None = None
        self._raw: Raw | None = None
        self._runner = TaskRunner(self)
        self._debounce = QTimer(self, singleShot=True, interval=_DEBOUNCE_MS)
        self._debounce.timeout.connect(self._read)
        self.setWindowTitle(f"Import: {source.name if isinstance(source, Path) else PASTED}")

        self.settings = ImportSettingsForm(self._change, self._invalidate)
        self.reshaping = ReshapingControls(self._change, self._invalidate)
        self._blocks: Sequence[CellRange] = ()
        self._show_typed()
        self.questions = Questions(self._change)
        self.notices = NoticeList()
        self.notices.reread.connect(self._set_options)
        self.status = plain_label()
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.import_button = buttons.addButton("Import", QDialogButtonBox.ButtonRole.AcceptRole)
        buttons.button(QDialogButtonBox.StandardButton.Cancel).setAutoDefault(False)
        self.reset_button = button("Guess again", self._reset, "Make every setting automatic.")
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        sides = QSplitter(childrenCollapsible=False, handleWidth=12)
        sides.addWidget(self._raw_side())
        sides.addWidget(self._parsed_side())
        sides.setSizes([600, 570])
        foot = row(self.status, self.reset_button, buttons)
        foot.setStretch(0, 1)
        layout = column(self.settings, self.questions, sides, self.notices, foot, margin=12)
        layout.setStretchFactor(sides, 1)
        self.setLayout(layout)
        self.import_button.setDefault(True)
        self.resize(self.screen().availableSize().boundedTo(QSize(1200, 660)))
        self.parsed.notify("Reading…")
        self._read()

    def _raw_side(self) -> QWidget:
        self.raw_model = RawModel(self)
        self.raw_view = RawView(self.raw_model)
        self.raw_view.pointed.connect(self.reshaping.point)
        side = column(heading("As it is written"), self.reshaping.pointing, self.raw_view)
        self._raw_pane = boxed(side)
        return self._raw_pane

    def _parsed_side(self) -> QWidget:
        self.parsed_model, self.parsed_view = ParsedModel(self), TableView()
        self.parsed_view.setModel(self.parsed_model)
        self.parsed_view.setAccessibleName("The table as it is read")
        self.parsed_view.selectionModel().currentChanged.connect(self._on_current_cell)
        self.parsed_view.horizontalHeader().sectionClicked.connect(self._pick_column)
        self.column_choice = ComboBox({}, self._scroll_to_column, "The column whose type to set.")
        self.kind_choice = ComboBox({}, self._set_kind, "Text is for labels and groups.")
        self.column_choice.setAccessibleName("Column")
        self.kind_choice.setAccessibleName("Type of the column")
        self.account = plain_label(muted=True)
        words = [plain_label(text, wrap=False) for text in ("Column", "holds")]
        types = row(words[0], self.column_choice, words[1], self.kind_choice)
        types.setStretch(1, 1)
        types.setStretch(3, 1)
        self.parsed = ContentOrPlaceholder(boxed(column(self.parsed_view, types, self.account)))
        side = column(heading("As it will be read"), self.reshaping.shaping, self.parsed)
        side.setStretchFactor(self.parsed, 1)
        return boxed(side)

    def _change(self, field: str, value: Any) -> None:
        self.options = replace(self.options, **{field: value})
        if field in _OUTDATED:
            self.options = replace(
                self.options, **{f: getattr(_GUESS, f) for f in _OUTDATED[field]}
            )
            self.settings.show_typed(self.options)
        if field != "ranges":
            self.reshaping.show_typed(self.options)
        elif self._raw and self._raw.origin and len(self._raw.sheets) > 1:
            # The cells are those of the sheet that is shown.
            self.options = replace(self.options, sheet=self._raw.origin.sheet)
        self._invalidate("Reading…")
        self._debounce.start()

    def _invalidate(self, why: str) -> None:
        """Marks the preview as out of date, disables Import and shows the reason."""
        self._debounce.stop()
        self._runner.discard()
        self.table = None
        self.notices.setEnabled(False)
        self.import_button.setEnabled(False)
        self.status.setText(why)

    def _reset(self) -> None:
        self._set_options(ImportOptions())

    def _set_options(self, options: ImportOptions) -> None:
        self.options = options
        self._show_typed()
        self._read()

    def _show_typed(self) -> None:
        self.settings.show_typed(self.options)
        self.reshaping.show_typed(self.options)

    def _read(self) -> None:
        self._invalidate("Reading…")
        source, options, raw = self.source, self.options, self._raw

        def read_preview(progress: Progress) -> Preview:
            if isinstance(source, Path) and holds_interpreter(source):
                return call_in_subprocess(progress, preview, source, options, raw)
            return preview(source, options, raw, progress)

        self._runner.run("", read_preview, self._show, self._show_problem)

    def _show(self, result: Preview) -> None:
        table = self.table = result.table
        self.settings.show_preview(result, self.options, isinstance(self.source, str))
        self.reset_button.setEnabled(self.options != ImportOptions())
        self._show_raw(result.raw, table)
        self.reshaping.show_preview(result, self.options, self._blocks)
        self.questions.show_questions(table.ambiguities if table else (), self.options)
        if table is None:
            self._show_problem(result.problem)
            return
        self.notices.show_notices(table.notices)
        self.notices.setEnabled(True)
        scrolled = self.parsed_view.horizontalScrollBar().value()
        self.parsed_model.show_table(table)
        fit_columns(self.parsed_view, 240)
        self.parsed_view.horizontalScrollBar().setValue(scrolled)
        self.parsed.reveal()
        chosen, names = self.column_choice.value, [each.name for each in table.columns]
        numeric = (each.name for each in table.columns if each.kind == "number")
        self.column_choice.offer({name: name for name in names})
        self._show_column(chosen if chosen in names else next(numeric, names[0]))
        self.import_button.setEnabled(not table.ambiguities)
        size = f"{count(table.rows, 'row')} and {count(len(table.columns), 'column')}."
        self.status.setText("Answer the question above to go on." if table.ambiguities else size)

    def _show_raw(self, raw: Raw, table: Table | None) -> None:
        is_new = self._raw is None or self._raw.origin != raw.origin
        self._raw = raw if is_new or self._raw is None else self._raw
        self.raw_model.show_rows(self._raw, table)
        self._raw_pane.setVisible(bool(raw.rows))
        if is_new:
            self._blocks = raw.blocks
            fit_columns(self.raw_view, _WIDEST_RAW_COLUMN)
            em = self.raw_view.fontMetrics().horizontalAdvance("0")
            self.raw_view.setColumnWidth(0, em * 10)
        offered = [CellRange.parse(each.cells) for each in table.offers] if table else []
        if len(offered) > len(self._blocks) and not self.options.turn:
            self._blocks = offered  # Tables that no empty row sets apart.
        chosen = list(map(CellRange.parse, self.options.ranges))
        if table and offered and not self.options.turn:
            chosen = [offered[(table.options.table or 1) - 1]]
        is_moved = chosen != list(self.raw_view.chosen)
        self.raw_view.show_ranges(self._blocks, chosen)
        if chosen and is_moved:
            self.raw_view.scroll_to(chosen[0])

    def _show_problem(self, problem: str) -> None:
        self.parsed.notify(problem)
        self.notices.show_notices(())
        self.status.setText("")

    def _on_current_cell(self, current: QModelIndex) -> None:
        """Selects the current cell's column, and its row in the raw file."""
        table = self.parsed_model.table
        if table is not None and current.isValid():
            self._pick_column(current.column())
            number = table.source_rows[current.row()]
            if number in self.raw_model.numbers and not table.options.turn:
                self.raw_view.selectRow(self.raw_model.numbers.index(number))

    def _pick_column(self, shown: int) -> None:
        if shown and self.parsed_model.table is not None:
            self._show_column(self.parsed_model.table.columns[shown - 1].name)

    def _scroll_to_column(self, name: str) -> None:
        self._show_column(name)
        top = max(self.parsed_view.rowAt(0), 0)
        shown = self.column_choice.currentIndex() + 1
        self.parsed_view.scrollTo(self.parsed_model.index(top, shown))

    def _show_column(self, name: str) -> None:
        assert self.parsed_model.table is not None
        cells, kind = (
            self.parsed_model.table.column(name),
            dict(self.options.column_types).get(name),
        )
        automatic = "Automatic" if kind else f"Automatic: {KIND_NAMES[cells.kind]}"
        self.column_choice.set(name)
        self.kind_choice.offer({None: automatic, **KIND_NAMES})
        self.kind_choice.set(kind)
        # A column that stacking made has no cells of its own to read in another way.
        self.kind_choice.setEnabled(name in dict(self.parsed_model.table.options.column_types))
        self.account.setText(cells.account())

    def _set_kind(self, kind: Kind | None) -> None:
        types = {**dict(self.options.column_types), self.column_choice.value: kind}
        self._change("column_types", tuple((name, kind) for name, kind in types.items() if kind))

    def done(self, result: int) -> None:
        if result and not self.import_button.isEnabled():
            return
        self._debounce.stop()
        self._runner.discard()
        if not result:
            self.table = None
        super().done(result)

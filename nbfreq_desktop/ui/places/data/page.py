"""The Data place."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, QTimer
from PySide6.QtWidgets import QLineEdit, QMenu, QStackedWidget, QWidget

from nbfreq_desktop.charts.wording import count
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.data import editing
from nbfreq_desktop.study.data.opening import can_take_files
from nbfreq_desktop.study.setup.steps import ColumnStep, Correction, Formula, Step
from nbfreq_desktop.topics.overview.columns import SUSPECT
from nbfreq_desktop.topics.overview.text import about_summaries, about_table
from nbfreq_desktop.topics.overview.views import TABS
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.editor import Editor
from nbfreq_desktop.ui.places.data.asking import EditDialog
from nbfreq_desktop.ui.places.data.column_dialog import ColumnDialog
from nbfreq_desktop.ui.places.data.formula_dialog import FormulaDialog
from nbfreq_desktop.ui.places.data.merge_dialog import MergeDialog
from nbfreq_desktop.ui.places.data.overview import Overview
from nbfreq_desktop.ui.places.data.sheet import DataSheetView
from nbfreq_desktop.ui.places.data.steps import StepsPanel
from nbfreq_desktop.ui.widgets.answer import Answer, Banner
from nbfreq_desktop.ui.widgets.controls import button, check_box, column, page_margins, row
from nbfreq_desktop.ui.widgets.tabs import ViewTabs
from nbfreq_desktop.ui.widgets.text import button_text

_INSTRUCTIONS = (
    "Double-click a cell to correct it. Click a column's name to sort, or right-click for more."
)


class DataPage(QWidget):
    """The sheet of all cells and the overview of all columns, beside the list of steps."""

    def __init__(self, document: Document) -> None:
        super().__init__()
        self.document, self.editor = document, Editor(document, self)
        self.answer, self.problem = Answer(), Banner()
        self.tabs = ViewTabs(document, "data", TABS)
        self.sheet, self.overview = DataSheetView(document), Overview(document)
        self.steps = StepsPanel(document)
        self.search = QLineEdit(clearButtonEnabled=True)
        self.search.setAccessibleName("Search")
        self.search.setMaximumWidth(13 * self.fontMetrics().height())
        self.only_selected = check_box("", self.sheet.show_only_selected, "As chosen in a plot.")
        self.new_column = button(
            "New column", self.ask_for_formula, "Work one out by a formula.", icon="plus"
        )
        self.column_button = button("Column", lambda: None, "Rename it, give it a unit, and more.")
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.column_button.setMenu(self.menu)
        self.add_files = button(
            "Add files…", lambda: document.run("add_files"), "Stack more files under these rows."
        )
        self._right_clicked_column: str | None = None
        self._views = QStackedWidget()
        self._views.addWidget(self.sheet)
        self._views.addWidget(self.overview)
        tools = row(self.tabs, None, self.only_selected, self.search)
        for each in (self.new_column, self.column_button, self.add_files):
            tools.addWidget(each)
        layout = page_margins(column(tools, self.answer, self.problem))
        layout.addLayout(row(self._views, self.steps), 1)
        self.setLayout(layout)
        self._connect()
        self.steps.follow()
        self._choose_view()

    def _connect(self) -> None:
        self.tabs.chosen.connect(self._choose_view)
        self.search.textChanged.connect(lambda text: self._view.search(text))
        for view in (self.sheet, self.overview):
            view.menu_requested.connect(self._show_menu)
        self.sheet.cells.typed.connect(self._correct)
        self.sheet.formula_requested.connect(self._change_formula)
        self.sheet.failed.connect(self.problem.say)
        self.sheet.arranged.connect(self._update_answer)
        self.overview.opened.connect(self._open)
        self.overview.finished.connect(self.problem.say)
        self.overview.finished.connect(self._update_answer)
        self.steps.chosen.connect(self._show_step)
        self.steps.change_requested.connect(lambda step: self._change_formula(step.makes[0]))
        self.steps.removal_requested.connect(self._remove)
        self.document.edited.connect(self._refresh)
        self.document.selected.connect(self._update_only_selected)

    @property
    def _view(self) -> DataSheetView | Overview:
        return self.sheet if self.tabs.current == "sheet" else self.overview

    @property
    def current_column(self) -> str:
        study = self.document.study
        name = self._view.current_column or study.setup.column
        return (
            name
            if self.sheet.cells.index_of_column(name) >= 0 and name
            else study.table.columns[0].name
        )

    def _choose_view(self) -> None:
        if self.search.text():
            self.search.clear()
            self.sheet.search("")
            self.overview.search("")
        self._views.setCurrentWidget(self._view)
        self.search.setPlaceholderText("Search" if self._view is self.sheet else "Find a column")
        self._update_only_selected(None)
        self._refresh()

    def _refresh(self) -> None:
        self.problem.say("")
        self.add_files.setVisible(can_take_files(self.document.study))
        self._update_answer()

    def _update_answer(self) -> None:
        table = self.document.study.table
        if self._view is self.overview:
            words = about_summaries(self.overview.found)
        elif (shown := self.sheet.cells.rowCount()) < table.rows:
            words = f"Showing {shown:,} of them." if shown else "No row matches."
        else:
            words = _INSTRUCTIONS
        self.answer.say(about_table(table), words)

    def _update_only_selected(self, origin: object) -> None:
        """Shows "Only the selected rows" for a selection, but not for one cell of the sheet."""
        rows, box = len(self.document.selection), self.only_selected
        if box.isChecked() and not rows:
            box.click()
        box.setText(f"Only the {count(rows, 'selected row')}")
        fewest = 2 if origin is self.sheet else 1
        box.setVisible(self._view is self.sheet and rows >= fewest)

    # Columns

    def _show_menu(self, name: str, at: QPoint) -> None:
        self._right_clicked_column = name
        self.menu.popup(at)

    def _fill_menu(self) -> None:
        name, self._right_clicked_column = self._right_clicked_column or self.current_column, None
        study, menu = self.document.study, self.menu
        cells, column_step = study.table.column(name), editing.step_that_makes(study, name)
        menu.clear()
        menu.addAction(button_text(name[:60])).setEnabled(False)
        menu.addAction("&Name, unit and type…", partial(self.ask_about_column, name))
        if cells.kind == "text":
            menu.addAction("&Merge or rename categories…", partial(self.ask_to_merge, name))
        if isinstance(column_step, Formula):
            menu.addAction("Change the &formula…", partial(self._change_formula, name))
        if column_step is not None:
            menu.addAction("&Remove this column", partial(self._remove, column_step))
        menu.addSeparator()
        if cells.kind == "number":
            menu.addAction("Show its &shape", partial(self._open, name, False))
            menu.addAction("Add each row's &peak as a column", partial(self._add_peaks, name))
        if study.setup.column not in (None, name):
            menu.addAction("&Compare its groups", partial(self._compare_by, name))
        menu.addSeparator()
        menu.addAction(self._view.copy_action)

    def _open_dialog(self, dialog: EditDialog) -> None:
        dialog.made.connect(self._reveal)
        dialog.open()

    def ask_for_formula(self) -> None:
        self._open_dialog(FormulaDialog(self.editor, self))

    def ask_about_column(self, name: str | None = None) -> None:
        self._open_dialog(ColumnDialog(self.editor, self, name or self.current_column))

    def ask_to_merge(self, name: str) -> None:
        self._open_dialog(MergeDialog(self.editor, self, name))

    def _change_formula(self, name: str) -> None:
        if isinstance(step := editing.step_that_makes(self.document.study, name), Formula):
            self._open_dialog(FormulaDialog(self.editor, self, step))
        else:
            self.problem.say(f"“{name}” is worked out from other columns; correct those instead.")

    def _reveal(self, name: str) -> None:
        if self._view is self.sheet:  # once the list of steps has taken its room
            QTimer.singleShot(0, self, partial(self.sheet.show_cell, name))

    def _add_peaks(self, name: str) -> None:
        self.editor.apply(
            "new column",
            lambda study, p: editing.add_peak_column(edits.choose_column(study, name), p),
            self.problem.say,
            lambda: self._reveal(self.document.study.table.columns[-1].name),
        )

    def _compare_by(self, name: str) -> None:
        self.document.edit("choice of groups", edits.compare_by(self.document.study, name))
        self.document.go("compare")

    def _open(self, name: str, suspect: bool) -> None:
        """Opens a column that was clicked in the overview, or its suspect cells."""
        study = self.document.study
        cells = study.table.column(name)
        if suspect and cells.kind == "text":
            self.ask_to_merge(name)
        elif suspect:
            self.show_cell(name, int(np.isin(cells.cell_states, SUSPECT).argmax()))
        elif cells.kind == "number":
            self.document.edit("choice of column", edits.choose_column(study, name))
            self.document.go("shape")
        else:
            self.tabs.choose("sheet")
            self.sheet.show_cell(name)

    # Cells and steps

    def show_cell(self, name: str, row: int) -> None:
        self.tabs.choose("sheet")
        self.search.clear()
        if self.only_selected.isChecked():
            self.only_selected.click()
        self.sheet.show_cell(name, row)

    def correct_cell(self, name: str, row: int) -> None:
        """Shows a cell and opens its editor."""
        self.show_cell(name, row)
        index = self.sheet.currentIndex()
        if index.isValid() and self.sheet.cells.row_of(index.row()) == row:
            self.sheet.begin_editing()

    def _correct(self, name: str, row: int, text: str) -> None:
        self.editor.apply(
            "correction",
            lambda study, progress: editing.correct(study, name, row, text, progress),
            self.problem.say,
        )

    def _show_step(self, step: Step) -> None:
        if isinstance(step, Correction):
            self.show_cell(step.column, step.row)
        else:
            self._reveal(step.makes[0] if isinstance(step, ColumnStep) else step.column)

    def _remove(self, step: Step) -> None:
        self.editor.apply(
            "removal of a step",
            lambda study, progress: (
                editing.remove_step(study, study.setup.steps.index(step), progress)
                if step in study.setup.steps
                else study
            ),
            self.problem.say,
        )

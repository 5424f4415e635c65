"""A new column from a formula, with its columns and functions to pick and a live preview."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from nbfreq_desktop.charts.model import ResultTable
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.data import editing
from nbfreq_desktop.study.derivation.formulas.functions import FUNCTIONS
from nbfreq_desktop.study.derivation.formulas.parsing import MOST_CHARACTERS, spell_column
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.setup.steps import Formula
from nbfreq_desktop.topics.overview.text import PREVIEW_ROWS, about_column, formula_preview
from nbfreq_desktop.ui.editor import Editor
from nbfreq_desktop.ui.places.data.asking import EditDialog
from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets.controls import column, labelled, row
from nbfreq_desktop.ui.widgets.tables import ResultTableView
from nbfreq_desktop.ui.widgets.text import plain_label, tooltip

_HELP = 'Use + - * / ^ ( ) and < <= = <> >= >. Join conditions with and, or, not. Put text in "…".'
_INSERTED_TEXT = Qt.ItemDataRole.UserRole


class FormulaDialog(EditDialog):
    def __init__(self, editor: Editor, parent: QWidget, step: Formula | None = None) -> None:
        title, verb = ("Change the formula", "Apply") if step else ("New column", "Add the column")
        super().__init__(editor, parent, title, verb)
        self._old = step.makes[0] if step else None
        self.name = QLineEdit(placeholderText="Optional")
        if step and self._old != step.formula:
            self.name.setText(self._old)
        self.formula = QLineEdit(step.formula if step else "", placeholderText="mass / length^2")
        self.formula.setMaxLength(MOST_CHARACTERS + 1)
        self.formula.textChanged.connect(self._preview)
        self.columns, self.functions = QListWidget(), QListWidget()
        for each in self.study.table.columns:
            if each.name != self._old:
                _add_item(self.columns, each.name, about_column(each), spell_column(each.name))
        for name, function in FUNCTIONS.items():
            typed = f"{name}()" if function.most else name
            _add_item(self.functions, f"{function.example}   —   {function.meaning}", "", typed)
        for picker in (self.columns, self.functions):
            picker.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            picker.itemClicked.connect(self._insert)
            picker.installEventFilter(self)
        self.preview, self.account = ResultTableView(PREVIEW_ROWS), plain_label(muted=True)
        self.preview.setSortingEnabled(False)
        policy = self.preview.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.preview.setSizePolicy(policy)
        self.preview.show_table(ResultTable("preview", "Preview", {"": [""] * PREVIEW_ROWS}))
        top = row(labelled("&Name", self.name), labelled("&Formula", self.formula))
        pickers = row(
            labelled("Click a &column", self.columns), labelled("or a f&unction", self.functions)
        )
        for line, shares in ((top, (1, 3)), (pickers, (1, 2))):
            for place, share in enumerate(shares):
                line.setStretch(place, share)
        layout = column(top, plain_label(_HELP, muted=True), pickers, margin=12)
        layout.setStretch(2, 1)
        layout.addWidget(self.preview)
        layout.addWidget(self.account)
        self.finish_layout(layout)
        self.resize(46 * self.fontMetrics().height(), 31 * self.fontMetrics().height())
        self._preview_runner = TaskRunner(self)
        self.formula.setFocus()
        self._preview()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Enter in a picker inserts, and does not close the dialog."""
        if (
            isinstance(event, QKeyEvent)
            and event.type() == QEvent.Type.KeyPress
            and event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
            and isinstance(watched, QListWidget)
            and watched.currentItem()
        ):
            self._insert(watched.currentItem())
            return True
        return False

    def _insert(self, item: QListWidgetItem) -> None:
        """A function goes around what is selected."""
        text, chosen = item.data(_INSERTED_TEXT), self.formula.selectedText()
        call = item.listWidget() is self.functions and text.endswith("()")
        self.formula.insert(f"{text[:-1]}{chosen})" if call else text)
        if call and not chosen:
            self.formula.cursorBackward(False)
        self.formula.setFocus()

    def _preview(self) -> None:
        formula, study = self.formula.text(), self.study
        self.ok.setEnabled(bool(formula.strip()))
        if not formula.strip():
            self._preview_runner.discard()
            self._hide_preview("")
            self.account.setText("The result appears here as you type.")
            return
        self._preview_runner.run(
            "",
            lambda progress: formula_preview(study, formula, progress),
            self._show_preview,
            self._hide_preview,
            debounce=True,
        )

    def _show_preview(self, outcome: tuple[ResultTable, str]) -> None:
        self.problem.say("")
        self.preview.show_table(outcome[0])
        self.preview.show()
        self.account.setText(outcome[1])

    def _hide_preview(self, problem: str) -> None:
        self.preview.hide()
        self.account.setText("")
        self.problem.say(problem)

    def submit(self) -> None:
        formula, old = self.formula.text(), self._old
        name = " ".join(
            (self.name.text().strip() or formula.lstrip("= ")[: editing.MOST_NAME_LENGTH]).split()
        )

        def make(study: Study, progress: Progress) -> Study:
            study = editing.compute(study, name, formula, old, progress)
            has_values = study.setup.column is not None or name not in study.number_columns
            return study if has_values else edits.choose_column(study, name)

        self.apply("change of a formula" if old else "new column", make, name)


def _add_item(picker: QListWidget, text: str, tip: str, typed: str) -> None:
    item = QListWidgetItem(text, picker)
    item.setToolTip(tooltip(tip or text))
    item.setData(_INSERTED_TEXT, typed)

"""Asks for a new filter: a condition on a number, a date or text, or a choice of categories."""

from typing import get_args

from PySide6.QtWidgets import QDialogButtonBox, QLineEdit, QWidget

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.setup.filters import Categories, Condition, Contains, Filter, Relation
from nbfreq_desktop.tables import parse_date, parse_number
from nbfreq_desktop.tables.values.clocks import with_hours
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets.answer import Banner
from nbfreq_desktop.ui.widgets.controls import ComboBox, column, labelled, row
from nbfreq_desktop.ui.widgets.dialogs import Dialog
from nbfreq_desktop.ui.widgets.ticklist import TickList

_RELATIONS = dict(
    zip(
        get_args(Relation),
        ("is less than", "is at most", "equals", "differs from", "is at least", "is more than"),
        strict=True,
    )
)
_ONE_OF = {"one of": "is one of these"}
_TEXT_TESTS = {"contains": "contains", "lacks": "does not contain"}


class FilterDialog(Dialog):
    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent, "Filter rows")
        self.document, self._table = document, document.study.table
        self.columns = ComboBox({}, self._on_column_chosen)
        self.columns.offer({each.name: each.name for each in self._table.columns})
        self.columns.set(document.setup.column or self._table.columns[0].name)
        self.test, self.typed = ComboBox({}, self._on_test_chosen), QLineEdit()
        self.test.setAccessibleName("Test")
        self.typed.setAccessibleName("Value")
        self.test.setMinimumContentsLength(14)
        self.categories, self.problem = TickList(), Banner()
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
        buttons.button(standard.Ok).setText("Keep these rows")
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        where = labelled("Keep the rows where", self.columns)
        layout = column(where, row(self.test, self.typed), margin=12)
        layout.addWidget(self.categories, 1)
        layout.addLayout(column(None, self.problem, buttons))
        self.setLayout(layout)
        self.setMinimumWidth(420)
        self._runner = TaskRunner(self)
        self._on_column_chosen(self.columns.value)

    def _on_column_chosen(self, name: str) -> None:
        kind = self._table.column(name).kind
        self.test.offer(_ONE_OF | _TEXT_TESTS if kind == "text" else _RELATIONS | _ONE_OF)
        self.test.set("one of" if kind == "text" else "≥")
        example = {"date": "2020-12-31", "number": "a number"}.get(kind, "text")
        self.typed.setPlaceholderText("h:mm:ss" if self._table.column(name).clock else example)
        self._on_test_chosen(self.test.value)

    def _on_test_chosen(self, test: str) -> None:
        self.problem.say("")
        self.typed.setVisible(test != "one of")
        self.categories.setVisible(test == "one of")
        self.adjustSize()
        if test != "one of":
            self.typed.setFocus()
            return
        chosen = self._table.column(self.columns.value)

        def names(_: object) -> list[str]:
            codes, names = chosen.groups()
            return [*names, ""] if (codes < 0).any() else names

        self.categories.offer((), ())
        self._runner.run("Listing", names, lambda n: self.categories.offer(n, ()), self.problem.say)

    def _build_filter(self) -> Filter:
        name, test, text = self.columns.value, self.test.value, self.typed.text().strip()
        if test == "one of":
            kept, dropped = (
                self.categories.names_where(ticked=True),
                self.categories.names_where(ticked=False),
            )
            if not kept:
                raise UserError("Tick the entries whose rows you want to keep.")
            shorter = 0 < len(dropped) < len(kept)
            return Categories(name, dropped, False) if shorter else Categories(name, kept)
        if not text:
            raise UserError("Type what to compare with.")
        if test in _TEXT_TESTS:
            return Contains(name, text, test == "contains")
        if (column := self._table.column(name)).kind == "number":
            return Condition(name, test, parse_number(with_hours(text, column)))
        return Condition(name, test, parse_date(text), whole_day=":" not in text)

    def accept(self) -> None:
        try:
            self.document.edit(
                "filter", edits.add_filter(self.document.study, self._build_filter())
            )
        except ValueError as error:
            self.problem.say(str(error))
        else:
            super().accept()

"""A column's name, unit and type, and whether it goes round."""

from PySide6.QtWidgets import QLineEdit, QWidget

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.data import editing
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.tables import parse_number
from nbfreq_desktop.tables.model.column import number_text
from nbfreq_desktop.tables.model.notation import DAY
from nbfreq_desktop.tables.values.retyping import doubtful_date
from nbfreq_desktop.ui.editor import Editor
from nbfreq_desktop.ui.places.data.asking import EditDialog
from nbfreq_desktop.ui.widgets.controls import ComboBox, boxed, column, labelled, row

_TYPES = {
    "number": "Numbers",
    "text": "Text or categories",
    "date": "Dates",
    "classes": "Classes, such as 63-125",
}
_PERIODS = {360.0: "360 degrees", 24.0: "24 hours", 12.0: "12 months", 7.0: "7 days"}
_DATE_ORDERS = {None: "As the column shows", True: "Day first", False: "Month first"}
_OTHER = "other"


class ColumnDialog(EditDialog):
    def __init__(self, editor: Editor, parent: QWidget, name: str) -> None:
        super().__init__(editor, parent, "Name, unit and type", "Apply")
        self._column = cells = self.study.table.column(name)
        period = self.study.setup.periods.get(name)
        self.name = QLineEdit(name)
        self.unit = QLineEdit(cells.unit, placeholderText="Such as mg/L; axes will show it")
        self.type = ComboBox(_TYPES, self._show_relevant_fields, "How the cells are read.")
        self.type.set(cells.type)
        self.order = ComboBox(_DATE_ORDERS, self._show_relevant_fields, "What 01/02/2024 means.")
        periods = {float(DAY): "24 hours"} if cells.clock else _PERIODS
        self.circle = ComboBox(
            {None: "No"}
            | {each: f"Yes, in {label}" for each, label in periods.items()}
            | {_OTHER: "Yes, in…"},
            self._show_relevant_fields,
            "For bearings, times of day and months, whose last value is next to the first.",
        )
        self.circle.set(period if period in (None, *periods) else _OTHER)
        self.period = QLineEdit(number_text(period) if period else "")
        self.period.setPlaceholderText("The full circle")
        self.period.setAccessibleName("The full circle")
        self._dates = boxed(labelled("&Order of dates", self.order))
        self._numbers = boxed(
            column(
                labelled("&Unit", self.unit),
                labelled("&Goes round", self.circle),
                row(self.period),
            )
        )
        self.finish_layout(
            column(
                labelled("&Name", self.name),
                labelled("&Type", self.type),
                self._dates,
                self._numbers,
                None,
                margin=12,
            )
        )
        self.setMinimumWidth(22 * self.fontMetrics().height())
        self.name.selectAll()
        self._show_relevant_fields()

    def _show_relevant_fields(self, _: object = None) -> None:
        self._dates.setVisible(self.type.value == "date" != self._column.kind)
        self._numbers.setVisible(self.type.value in ("number", "classes"))
        self.period.setVisible(self.circle.value == _OTHER)

    def submit(self) -> None:
        old, name, unit, to = self._column.name, self.name.text(), self.unit.text(), self.type.value
        day_first, circle, typed = self.order.value, self.circle.value, self.period.text()

        def make(study: Study, progress: Progress) -> Study:
            cells = study.table.column(old)
            if to == "date" != cells.kind and day_first is None and (cell := doubtful_date(cells)):
                raise UserError(f"{cell} could be either of two days; choose the order of dates.")
            study = editing.retype(study, old, to, day_first, progress)
            if study.table.column(old).kind == "number":
                study = editing.set_unit(study, old, unit, progress)
                period = parse_number(typed) if circle == _OTHER else circle
                if period != study.setup.periods.get(old):
                    study = edits.set_period(study, old, period)
                if study.setup.column is None:
                    study = edits.choose_column(study, old)
            return editing.rename(study, old, name, progress)

        self.apply("change of a column", make, " ".join(name.split()))

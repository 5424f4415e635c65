"""The form for a figure's reference lines and notes."""

from collections.abc import Callable, Sequence

from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget

from nbfreq_desktop.charts.wording import number
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.setup.pins import Annotation
from nbfreq_desktop.tables import parse_number
from nbfreq_desktop.ui.widgets.answer import Banner
from nbfreq_desktop.ui.widgets.controls import ComboBox, button, column, labelled, row

_KINDS = {"vertical": "Vertical line", "horizontal": "Horizontal line", "note": "Note"}


def _described(each: Annotation, panels: dict[int | None, str]) -> str:
    """An annotation as the list shows it, such as "Panel B: Vertical line at 40"."""
    at = ", ".join(number(value, 8) for value in (each.x, each.y) if value is not None)
    if (each.x is None) == (each.y is None):
        text = _KINDS["note"]
    else:
        text = _KINDS["vertical" if each.y is None else "horizontal"]
    if at:
        text += f" at {at}"
    if each.text:
        text += f", “{each.text}”"
    return f"{panels.get(each.panel, '')}: {text}" if len(panels) > 1 else text


class AnnotationForm(QWidget):
    """Lists, adds and removes annotations, and calls `changed` with all of them."""

    def __init__(self, changed: Callable[[tuple[Annotation, ...]], object]) -> None:
        super().__init__()
        self._changed, self._annotations = changed, tuple[Annotation, ...]()
        self.kind = ComboBox(_KINDS, self._choose_kind)
        self.panel = ComboBox({}, lambda _: None)
        self.x_field, self.y_field, self.text = QLineEdit(), QLineEdit(), QLineEdit()
        self.add = button("Add", self._add, icon="plus")
        self.remove = button("Remove", self._remove)
        self.list, self.problem = QListWidget(), Banner()
        self.list.setAccessibleName("Lines and notes")
        self.list.currentRowChanged.connect(lambda line: self.remove.setEnabled(line >= 0))
        self.setLayout(
            column(
                row(labelled("What", self.kind), labelled("Where", self.panel)),
                row(labelled("Value across", self.x_field), labelled("Value up", self.y_field)),
                labelled("Text", self.text),
                self.problem,
                row(self.add, None, self.remove),
                self.list,
            )
        )
        self._choose_kind("vertical")

    def follow(self, annotations: Sequence[Annotation], letters: Sequence[str]) -> None:
        panels: dict[int | None, str] = {None: "Every panel"}
        panels |= {i: f"Panel {each}" for i, each in enumerate(letters)} if letters[1:] else {}
        self.panel.offer(panels)
        self.panel.setEnabled(len(panels) > 1)
        self._annotations = tuple(annotations)
        self.list.clear()
        self.list.addItems([_described(each, panels) for each in annotations])
        self.remove.setEnabled(False)

    def _choose_kind(self, kind: str) -> None:
        for field, used in (
            (self.x_field, kind != "horizontal"),
            (self.y_field, kind != "vertical"),
        ):
            field.setEnabled(used)
            field.setPlaceholderText("top left" if kind == "note" else "")

    def _typed(self) -> Annotation:
        """The annotation that the fields describe. Raises UserError if they are incomplete."""
        x, y = (
            parse_number(field.text()) if field.isEnabled() and field.text().strip() else None
            for field in (self.x_field, self.y_field)
        )
        text, is_note = self.text.text().strip(), self.kind.value == "note"
        if is_note and (not text or (x is None) != (y is None)):
            raise UserError("Type the note's text, and both values or neither.")
        if not is_note and x is None and y is None:
            raise UserError("Type the value at which the line stands.")
        return Annotation(self.panel.value, x, y, text)

    def _add(self) -> None:
        try:
            new = self._typed()
        except UserError as refusal:
            self.problem.say(str(refusal))
            return
        self.problem.say("")
        for field in (self.x_field, self.y_field, self.text):
            field.clear()
        self._changed((*self._annotations, new))

    def _remove(self) -> None:
        line = self.list.currentRow()
        self._changed(self._annotations[:line] + self._annotations[line + 1 :])

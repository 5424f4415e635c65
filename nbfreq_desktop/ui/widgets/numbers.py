"""Numbers that the user types."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QLineEdit

from nbfreq_desktop.charts.wording import amount
from nbfreq_desktop.tables import parse_number, parse_numbers
from nbfreq_desktop.tables.model.notation import PLAIN, Notation
from nbfreq_desktop.ui.widgets.problems import tell
from nbfreq_desktop.ui.widgets.text import tooltip


class NumberField(QLineEdit):
    """A field that passes its number, or None if empty, to `entered`.

    If that raises a ValueError, its message is shown and the previous text is restored.
    """

    def __init__(self, entered: Callable[[Any], object], tip: str = "") -> None:
        super().__init__()
        self._entered = entered
        self._shown = ""
        self.setToolTip(tooltip(tip))
        self.editingFinished.connect(self._finish)

    def set(self, value: float | None, digits: int = 12, notation: Notation = PLAIN) -> None:
        self._show("" if value is None else amount(value, notation, digits).replace(",", ""))

    def _show(self, shown: str) -> None:
        # A result that arrives while the user types must not wipe the typing.
        if not (self.hasFocus() and self.isModified()):
            self.setText(shown)
        self._shown = shown

    def _parse(self, typed: str) -> Any:
        return parse_number(typed) if typed.strip() else None

    def _finish(self) -> None:
        if self.text() == self._shown:
            return
        self.setModified(False)
        try:
            self._entered(self._parse(self.text()))
            self._shown = self.text()
        except ValueError as error:
            self.setText(self._shown)
            tell(self.window(), str(error))


class NumberListField(NumberField):
    """The same for several numbers, which it passes as a tuple."""

    def set_all(self, values: tuple[float, ...]) -> None:
        self._show("; ".join(f"{value:.12g}" for value in values))

    def _parse(self, typed: str) -> Any:
        return parse_numbers(typed)

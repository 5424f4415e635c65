"""The control for each kind of figure option, made from the option's declaration."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QCheckBox, QColorDialog, QLineEdit, QPushButton, QWidget

from nbfreq_desktop.charts.styling import Limits
from nbfreq_desktop.charts.wording import number
from nbfreq_desktop.study.setup.figure_options import OpenLimits, Option
from nbfreq_desktop.ui.widgets.controls import ComboBox, row
from nbfreq_desktop.ui.widgets.numbers import NumberField
from nbfreq_desktop.ui.widgets.text import tooltip

#: Called with the option's new value. Each control also has `set`, which shows a value.
Changed = Callable[[Any], object]


class SwitchControl(QCheckBox):
    def __init__(self, option: Option, changed: Changed) -> None:
        super().__init__(option.label)
        self.clicked.connect(lambda: changed(self.isChecked()))

    def set(self, value: bool | None) -> None:
        self.setChecked(bool(value))


class ChoiceControl(ComboBox):
    def __init__(self, option: Option, changed: Changed) -> None:
        super().__init__(option.choices, changed)


class NumberControl(NumberField):
    """Emptying it restores the default. It rounds where the default is an integer."""

    def __init__(self, option: Option, changed: Changed) -> None:
        convert: Callable[[float], float] = round if isinstance(option.default, int) else float
        super().__init__(lambda value: changed(option.default if value is None else convert(value)))


class TextControl(QLineEdit):
    def __init__(self, option: Option, changed: Changed) -> None:
        super().__init__()
        self.editingFinished.connect(lambda: changed(self.text() or None))

    def set(self, value: str | None) -> None:
        if not self.hasFocus():
            self.setText(value or "")


class LimitsControl(QWidget):
    """A field for each end of an axis."""

    def __init__(self, option: Option, changed: Changed) -> None:
        super().__init__()
        self._changed = changed
        self._limits: OpenLimits = option.default
        self.ends = [NumberField(partial(self._set_end, index)) for index in (0, 1)]
        direction = "Horizontal" if option.axis == "x" else "Vertical"
        for field, end in zip(self.ends, ("from", "to"), strict=True):
            field.setAccessibleName(f"{direction} axis {end}")
        self.setLayout(row(*self.ends))

    def _set_end(self, index: int, value: float | None) -> None:
        low, high = self._limits
        self._changed((value, high) if index == 0 else (low, value))

    def set(self, limits: OpenLimits) -> None:
        self._limits = limits
        for field, value in zip(self.ends, limits, strict=True):
            field.set(value, 10)

    def show_automatic(self, limits: Limits) -> None:
        """Show in the empty fields the limits that the figure chooses by itself."""
        for field, value in zip(self.ends, limits, strict=True):
            field.setPlaceholderText(number(value, 3, limits[1] - limits[0]).replace(",", ""))


class ColourControl(QPushButton):
    def __init__(self, option: Option, changed: Changed) -> None:
        super().__init__(option.label)
        self._changed, self._colour = changed, QColor()
        self.setAutoDefault(False)
        self.clicked.connect(self._choose)

    def _choose(self) -> None:
        colour = QColorDialog.getColor(self._colour, self)
        if colour.isValid():
            self._changed(colour.name())

    def set(self, colour: str | None) -> None:
        self._colour = QColor(colour or "black")


_CONTROLS: dict[str, Callable[[Option, Changed], QWidget]] = {
    "switch": SwitchControl,
    "choice": ChoiceControl,
    "number": NumberControl,
    "text": TextControl,
    "limits": LimitsControl,
    "colour": ColourControl,
}


def control_for(option: Option, changed: Changed) -> Any:
    """Make an option's control. A "size" has none here, since its presets need the figure."""
    control = _CONTROLS[option.control](option, changed)
    control.setToolTip(tooltip(option.tip))
    return control

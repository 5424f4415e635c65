"""The control for each kind of figure option, made from the option's declaration."""

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtGui import QColor, QIcon, QPainter, QPixmap
from PySide6.QtWidgets import QCheckBox, QColorDialog, QLineEdit, QMenu, QToolButton, QWidget

from nbfreq_desktop.charts.styling import Limits
from nbfreq_desktop.charts.wording import number
from nbfreq_desktop.errors import UserError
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
        super().__init__({}, changed)  # which lets it be narrower than its longest choice
        self.offer(option.choices)


class NumberControl(NumberField):
    """Takes a positive number. Emptying it restores the default, whose type it keeps."""

    def __init__(self, option: Option, changed: Changed) -> None:
        super().__init__(self._pass_on)
        self._option, self._changed = option, changed
        self.setPlaceholderText("automatic" if option.default is None else "")

    def _pass_on(self, value: float | None) -> None:
        default = self._option.default
        if value is None:
            self._changed(default)
        elif value > 0:
            self._changed(round(value) if isinstance(default, int) else value)
        else:
            raise UserError(f"“{self._option.label}” must be a number above zero.")


class TextControl(QLineEdit):
    def __init__(self, option: Option, changed: Changed) -> None:
        super().__init__()
        self._changed = changed
        self.editingFinished.connect(self._finish)

    def _finish(self) -> None:
        self.setModified(False)
        self._changed(self.text() or None)

    def set(self, value: str | None) -> None:
        # A figure that arrives while the user types must not wipe the typing.
        if not (self.hasFocus() and self.isModified()) and self.text() != (value or ""):
            self.setText(value or "")


class LimitsControl(QWidget):
    """A field for each end of an axis."""

    def __init__(self, option: Option, changed: Changed) -> None:
        super().__init__()
        self._changed = changed
        self._limits: OpenLimits = option.default
        self.ends = [NumberField(partial(self._set_end, index)) for index in (0, 1)]
        self.setLayout(row(*self.ends))
        self.setFocusProxy(self.ends[0])

    def _set_end(self, index: int, value: float | None) -> None:
        low, high = self._limits
        self._changed((value, high) if index == 0 else (low, value))

    def set(self, limits: OpenLimits) -> None:
        self._limits = limits
        for field, value in zip(self.ends, limits, strict=True):
            field.set(value, 10)

    def show_automatic(self, limits: Limits, direction: str) -> None:
        """Show in the empty fields the limits that the figure chooses by itself."""
        for field, value, end in zip(self.ends, limits, ("from", "to"), strict=True):
            field.setAccessibleName(f"{direction} axis {end}")
            field.setPlaceholderText(number(value, 3, limits[1] - limits[0]).replace(",", ""))


class Swatch(QToolButton):
    """Shows a colour. `changed` gets the one that the user picks, or None for the usual one."""

    def __init__(self, changed: Callable[[str | None], object]) -> None:
        super().__init__(autoRaise=True)
        self._changed, self._colour = changed, QColor()
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(True)  # so that the rows of a list stay evenly spaced
        self.setSizePolicy(policy)
        menu = QMenu(self)
        menu.addAction("Choose a colour…", self._choose)
        menu.addAction("Use the usual colour", lambda: changed(None))
        self.setMenu(menu)
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)

    def _choose(self) -> None:
        picker = QColorDialog(self._colour, self.window())
        picker.setWindowTitle(self.accessibleName())
        picker.colorSelected.connect(lambda chosen: self._changed(chosen.name()))
        picker.finished.connect(picker.deleteLater)
        picker.open()

    def set(self, colour: str | None) -> None:
        if colour and QColor(colour) != self._colour:
            self._colour, square = QColor(colour), QPixmap(14, 14)
            square.fill(self._colour)
            with QPainter(square) as painter:
                painter.setPen(QColor("grey"))  # so that black shows in the dark theme
                painter.drawRect(square.rect().adjusted(0, 0, -1, -1))
            self.setIcon(QIcon(square))


_CONTROLS: dict[str, Callable[[Option, Changed], QWidget]] = {
    "switch": SwitchControl,
    "choice": ChoiceControl,
    "number": NumberControl,
    "text": TextControl,
    "limits": LimitsControl,
    "colour": lambda _, changed: Swatch(changed),
}


def control_for(option: Option, changed: Changed) -> Any:
    """Make an option's control. "size" and "layers" have none here, since they need the figure."""
    control = _CONTROLS[option.control](option, changed)
    control.setToolTip(tooltip(option.tip))
    control.setAccessibleName(option.label)
    return control

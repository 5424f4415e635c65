"""The rail of places, down the left of the window."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QFrame, QSizePolicy, QToolButton

from nbfreq_desktop.ui.places.registry import PLACES
from nbfreq_desktop.ui.widgets.controls import column, styled, tool_button
from nbfreq_desktop.ui.widgets.icons import icon
from nbfreq_desktop.ui.widgets.text import SMALL, scale_font


class Rail(QFrame):
    def __init__(self, go: Callable[[str], object]) -> None:
        super().__init__()
        styled(self, "rail")
        self.buttons: dict[str, QToolButton] = {}
        for place in PLACES.values():
            made = tool_button(place.title, place.tip, partial(go, place.id), icon=place.icon)
            made.setIcon(icon(place.icon, None))
            made.setIconSize(QSize(22, 22))
            made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            made.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
            made.setCheckable(True)
            made.setAutoExclusive(True)
            scale_font(made, SMALL)
            self.buttons[place.id] = made
        layout = column(*self.buttons.values(), None, margin=6)
        layout.setSpacing(4)
        self.setLayout(layout)
        self.setFixedWidth(self.fontMetrics().horizontalAdvance("Compare") + 20)

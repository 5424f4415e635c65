"""The answer at the top of each place, and banners for warnings and notes."""

from collections.abc import Callable, Mapping
from typing import Literal

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from nbfreq_desktop.ui.widgets.controls import boxed, button, column, row, styled
from nbfreq_desktop.ui.widgets.flow import Flow
from nbfreq_desktop.ui.widgets.icons import icon
from nbfreq_desktop.ui.widgets.text import (
    BODY,
    HEADLINE,
    button_text,
    heading,
    plain_label,
    tooltip,
)

WAITING = "…"
#: A name and a tooltip for each value, by its key.
ValueLabels = Mapping[str, tuple[str, str]]


class ValueList(QWidget):
    """A few labelled numbers, in a row that wraps or, if `stacked`, one to a line."""

    def __init__(self, labels: ValueLabels, stacked: bool = False) -> None:
        super().__init__()
        self.values: dict[str, QLabel] = {}
        self.flow, stack = Flow(gap=18), column()
        stack.setSpacing(1)
        layout = stack if stacked else self.flow
        self.setLayout(layout)
        for key, (name, tip) in labels.items():
            self.values[key] = heading(WAITING)
            self.values[key].setAccessibleDescription(name)
            pair = row(plain_label(name, wrap=False, muted=True), self.values[key])
            pair.setSpacing(5)
            pair.setStretch(0, stacked)
            tile = boxed(pair)
            tile.setToolTip(tooltip(tip))
            layout.addWidget(tile)

    def fill(self, texts: Mapping[str, str]) -> None:
        for key, label in self.values.items():
            label.setText(texts.get(key, WAITING))


class Answer(QWidget):
    """One bold sentence, then a few values, then the rest in plain words."""

    def __init__(self, labels: ValueLabels | None = None, nested: bool = False) -> None:
        super().__init__()
        self.headline = heading(scale=BODY if nested else HEADLINE, wrap=True)
        self.words = plain_label(muted=True)
        self.value_list = ValueList(labels or {})
        self.fill = self.value_list.fill
        self.lines = column(self.headline, self.value_list, self.words)
        self.lines.setSpacing(2)
        self.setLayout(self.lines)
        self.value_list.setVisible(bool(labels))

    def say(self, headline: str, words: str = "") -> None:
        for label, text in ((self.headline, headline), (self.words, words)):
            label.setText(text)
            label.setVisible(bool(text))

    @property
    def text(self) -> str:
        return f"{self.headline.text()} {self.words.text()}".strip()


class Symbol(QWidget):
    """A fixed-size icon in one of the colours of the theme."""

    def __init__(self, name: str, ink: str, side: int = 16) -> None:
        super().__init__()
        self._icon = icon(name, ink)
        self.setFixedSize(side, side)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._icon.paint(painter, self.rect())


class Banner(QFrame):
    """A warning or note with an optional button, hidden while its text is empty.

    Further controls can be added to the layout `line`.
    """

    def __init__(self, kind: Literal["warning", "note"] = "warning") -> None:
        super().__init__()
        self.text = plain_label()
        self._act: Callable[[], object] | None = None
        self.button = button("", lambda: self._act and self._act())
        self._symbols = {"warning": Symbol("warning", "warning"), "note": Symbol("info", "accent")}
        self.line = row()
        for symbol in self._symbols.values():
            self.line.addWidget(symbol, 0, Qt.AlignmentFlag.AlignVCenter)
        self.line.addWidget(self.text, 1)
        self.line.addWidget(self.button)
        self.line.setContentsMargins(10, 4, 6, 4)
        self.line.setSpacing(8)
        self.setLayout(self.line)
        self.set_kind(kind)
        self.say("")

    def set_kind(self, kind: Literal["warning", "note"]) -> None:
        """Sets the colour and the symbol."""
        styled(self, kind)
        for name, symbol in self._symbols.items():
            symbol.setVisible(name == kind)
        self.style().polish(self)  # Qt does not restyle a widget when a property changes

    def say(self, text: str, step: str = "", act: Callable[[], object] | None = None) -> None:
        """Shows `text`, with a button labelled `step` if there is an `act` for it to call."""
        self._act = act
        self.text.setText(text)
        self.button.setText(button_text(step))
        self.button.setVisible(act is not None)
        self.setHidden(not text)

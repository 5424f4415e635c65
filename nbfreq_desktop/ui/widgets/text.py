"""Labels and tooltips that show users' text as typed, never as markup."""

import html

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont, QPalette
from PySide6.QtWidgets import QLabel, QWidget

from nbfreq_desktop.wording import isolated, unbroken, without_overrides

#: Font sizes, as multiples of the body text.
SMALL, BODY, TITLE, HEADLINE = 0.88, 1.0, 1.12, 1.38


def scale_font(widget: QWidget, scale: float, strong: bool = False) -> None:
    """Scales a widget's font, and makes it semibold if `strong`."""
    font = widget.font()
    font.setPointSizeF(font.pointSizeF() * scale)
    font.setWeight(QFont.Weight.DemiBold if strong else QFont.Weight.Normal)
    widget.setFont(font)


class _PlainLabel(QLabel):
    """Sets its text with marks that keep names and p-values whole, and gives it without them."""

    _given = ""

    def setText(self, text: str) -> None:
        self._given = without_overrides(text)
        super().setText(unbroken(isolated(text)))

    def text(self) -> str:
        return self._given

    def clear(self) -> None:
        self.setText("")


def plain_label(text: str = "", *, wrap: bool = True, muted: bool = False) -> QLabel:
    label = _PlainLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setText(text)
    label.setWordWrap(wrap)
    label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    if wrap:
        # One very long word must not widen the window.
        label.setMinimumWidth(1)
    if muted:
        label.setForegroundRole(QPalette.ColorRole.PlaceholderText)
    return label


def heading(text: str = "", scale: float = BODY, *, wrap: bool = False) -> QLabel:
    label = plain_label(text, wrap=wrap)
    scale_font(label, scale, strong=True)
    return label


def tooltip(text: str) -> str:
    """Escaped, and marked as rich text so that Qt wraps it."""
    return f"<qt>{html.escape(isolated(text))}</qt>".replace("\n", "<br>") if text else ""


def button_text(text: str) -> str:
    """Keeps an ampersand from turning into a keyboard mnemonic."""
    return isolated(text).replace("&", "&&")

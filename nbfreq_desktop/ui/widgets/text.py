"""Labels and tooltips that show users' text as typed, never as markup."""

import html

from PySide6.QtCore import Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QLabel


def plain_label(text: str = "", *, wrap: bool = True, muted: bool = False) -> QLabel:
    label = QLabel()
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


def heading(text: str = "", scale: float = 1.0, *, wrap: bool = False) -> QLabel:
    label = plain_label(text, wrap=wrap)
    font = label.font()
    font.setBold(True)
    font.setPointSizeF(font.pointSizeF() * scale)
    label.setFont(font)
    return label


def tooltip(text: str) -> str:
    """Escaped, and marked as rich text so that Qt wraps it."""
    return f"<qt>{html.escape(text)}</qt>".replace("\n", "<br>") if text else ""


def button_text(text: str) -> str:
    """Keeps an ampersand from turning into a keyboard mnemonic."""
    return text.replace("&", "&&")

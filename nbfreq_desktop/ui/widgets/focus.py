"""Keyboard focus: the tab order, and committing text that is still being typed."""

from collections.abc import Iterator
from functools import cmp_to_key
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractSpinBox, QLineEdit, QScrollArea, QTabWidget, QWidget


def _reading_order(first: QWidget, second: QWidget) -> int:
    """Down the page, and from left to right among those side by side."""
    a, b = first.geometry(), second.geometry()
    return a.top() - b.top() if a.bottom() < b.top() or b.bottom() < a.top() else a.x() - b.x()


def _tab_stops(parent: QWidget) -> Iterator[QWidget]:
    children = (each for each in parent.children() if isinstance(each, QWidget))
    shown = (each for each in children if each.isVisible() and not each.isWindow())
    for child in sorted(shown, key=cmp_to_key(_reading_order)):
        stop = child.focusPolicy() & Qt.FocusPolicy.TabFocus
        if stop and not isinstance(child, QTabWidget):
            yield child
        if not stop or isinstance(child, QScrollArea | QTabWidget):
            yield from _tab_stops(child)


def order_tab_stops(top: QWidget) -> None:
    """Sets the tab order of the visible widgets inside `top` to their reading order."""
    for first, second in pairwise(_tab_stops(top)):
        QWidget.setTabOrder(first, second)


def finish_typing(window: QWidget) -> None:
    """Commits the focused field's text, which a shortcut, a menu or closing would not do."""
    if isinstance(field := window.focusWidget(), QLineEdit | QAbstractSpinBox):
        field.clearFocus()
        if field.isVisible():
            field.setFocus()

"""Cut, Copy, Paste and Select All, for the Edit menu of macOS.

A native Save dialog there gets these keys only through menu items, which Qt recognises by exactly
these titles. The items then take the keys from our own widgets too, so they pass them on.
"""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication

Key = QKeySequence.StandardKey
#: By the name of the slot that Qt's editors have for each.
TEXT_COMMANDS = {
    "cut": ("Cut", Key.Cut),
    "copy": ("Copy", Key.Copy),
    "paste": ("Paste", Key.Paste),
    "selectAll": ("Select All", Key.SelectAll),
}


def text_handlers(paste_as_data: Callable[[], object]) -> dict[str, Callable[[], object]]:
    """By command id. Outside an editor, Paste opens the clipboard as new data."""
    return {
        f"text.{slot}": partial(_pass_on, slot, paste_as_data if slot == "paste" else lambda: None)
        for slot in TEXT_COMMANDS
    }


def _pass_on(slot: str, otherwise: Callable[[], object]) -> None:
    widget, keys = QApplication.focusWidget(), QKeySequence(TEXT_COMMANDS[slot][1])
    own = [action for action in widget.actions() if action.shortcut() == keys] if widget else []
    if own:
        own[0].trigger()
    else:
        getattr(widget, slot, otherwise)()

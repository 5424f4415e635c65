"""What the Map's controls share."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QComboBox, QWidget

from nbfreq_desktop.study.setup.map_choices import USUAL_TOKENS
from nbfreq_desktop.topics.map.results import inputs
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.widgets.controls import boxed, labelled

_LETTERS = 10


def revise(document: Document, name: str, gesture: object = None, **changes: Any) -> None:
    """An edit of the choices, which until now may have been only a guess."""
    if (choices := inputs.known_choices(document.session)) is not None:
        new = replace(choices, **changes)
        if new.channels != choices.channels or (
            new.kind == "long" and new.columns != choices.columns
        ):
            # A token spans the channels that it was picked from.
            new = replace(new, picked=(), learned=new.learned or USUAL_TOKENS)
        if new.columns != choices.columns:
            new = replace(new, groups=None)
        document.edit(name, document.study.changed(features=new), gesture)


def named(name: str, control: QWidget) -> QWidget:
    """A control with its name before it, as one piece of a line that wraps."""
    if isinstance(control, QComboBox):
        control.setMinimumContentsLength(_LETTERS)
    return boxed(labelled(name, control, beside=True))

"""Every field that could name something in the table says whether it does."""

from dataclasses import fields, is_dataclass
from typing import get_args, get_type_hints

import msgspec

from nbfreq_desktop.study.derivation.naming import declared_fields
from nbfreq_desktop.study.setup.basis import Basis
from nbfreq_desktop.study.setup.model import Setup

#: Texts that refer to nothing in the present table. Any other needs a type from `references`.
FREE_TEXTS = {
    *("Annotation.text", "Contains.text", "Contents.title", "Correction.text", "Correction.was"),
    *("FigureEdits.title", "FigureEdits.x_label", "FigureEdits.y_label", "Item.title", "Unit.unit"),
    *("FigureOptions.curve_colour", "FigureOptions.font", "LayerEdit.colour", "LayerEdit.part"),
    *(
        "CompareOptions.drawing",
        "FromFeatures.source",
        "MapChoices.language",
        "Pin.key",
        "Pin.name",
    ),
    *("Rename.in_file", "ShapeOptions.family"),
    "FigureOptions.edits",  # a key ends in a column's name, which `editing.rename` replaces
}
#: The settings that decide no column's numbers, or that a finding holds as its own options.
BESIDE_THE_BASIS = {
    *("column", "label", "group", "steps", "followed", "settings", "view", "comparing"),
    *("timing", "gallery", "features", "figures", "report"),
}


def types_in(hint):
    yield getattr(hint, "__origin__", None) if get_args(hint) else hint
    for argument in get_args(hint):
        yield from types_in(argument)


def test_no_text_of_a_setting_is_an_undeclared_reference():
    waiting, seen, undeclared = [Setup], set(), set()
    while waiting:
        seen.add(owner := waiting.pop())
        hints = get_type_hints(owner)
        for name, refers in declared_fields(owner).items():
            held = [each for each in types_in(hints[name]) if isinstance(each, type)]
            parts = (
                each for each in held if is_dataclass(each) or issubclass(each, msgspec.Struct)
            )
            waiting += [each for each in parts if each not in seen]
            if refers is None and (str in held or bytes in held):
                undeclared.add(f"{owner.__name__}.{name}")
    assert sorted(undeclared - FREE_TEXTS) == []


def test_a_finding_records_every_setting_that_could_change_its_numbers():
    assert {each.name for each in fields(Setup)} - BESIDE_THE_BASIS == {
        each.name for each in fields(Basis)
    }

"""Finding, and changing, the names of columns wherever a setting or a step holds them."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

import msgspec

from nbfreq_desktop.study.derivation.formulas.parsing import columns_in, with_names

T = TypeVar("T")
#: A field with one of these names holds a column name, a tuple of them, or a dict keyed by them.
NAMING_FIELDS = frozenset(
    {
        "column",
        "columns",
        "makes",
        "label",
        "by",
        "second",
        "series_by",
        "subject",
        "time",
        "outliers_of",
        "periods",
        "across",
        "up",
        "colour",
    }
)


def renamed(holder: T, old: str, new: str) -> T:
    """A copy of a setup, a step or any part of them, with one column name replaced."""
    return _with_each_name(holder, lambda name: new if name == old else name)


def names_in(holder: object) -> list[str]:
    """The column names that a setup, a step or any part of them refers to, each once."""
    found: dict[str, str] = {}
    _with_each_name(holder, lambda name: found.setdefault(name, name))
    return list(found)


def _with_each_name(holder: Any, change: Callable[[str], str], field: str = "") -> Any:
    """A copy with `change` applied to each column name. `field` names the field that holds it."""
    if isinstance(holder, tuple):
        return tuple(_with_each_name(each, change, field) for each in holder)
    if field == "formula":
        return with_names(holder, {name: change(name) for name in columns_in(holder)})
    if field in NAMING_FIELDS and isinstance(holder, str):
        return change(holder)
    if field in NAMING_FIELDS and isinstance(holder, dict):
        return {change(name): each for name, each in holder.items()}
    if isinstance(holder, msgspec.Struct):
        names, remake = list(holder.__struct_fields__), msgspec.structs.replace
    elif is_dataclass(holder):
        names, remake = [each.name for each in fields(holder)], replace  # type: ignore[assignment]
    else:
        return holder
    return remake(holder, **{n: _with_each_name(getattr(holder, n), change, n) for n in names})

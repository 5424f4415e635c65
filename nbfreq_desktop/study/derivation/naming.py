"""Finding, and changing, what the fields of a setup or a step refer to."""

from collections.abc import Callable
from dataclasses import is_dataclass, replace
from functools import cache
from operator import attrgetter
from typing import Any, NamedTuple, TypeVar, get_args, get_type_hints

import msgspec

from nbfreq_desktop.study.derivation.formulas.parsing import columns_in, with_names
from nbfreq_desktop.study.setup.references import Refers

T = TypeVar("T")


class Reference(NamedTuple):
    """One field that refers to the table."""

    refers: Refers
    #: All that the field holds: one name or row, a tuple of them, a dict keyed by them, or None.
    value: Any
    #: The object that has the field, and then those around it.
    holders: tuple[Any, ...]

    def nearest(self, path: str) -> Any:
        """The value of a field such as "choices.label" in the nearest holder that has it."""
        first = path.partition(".")[0]
        return attrgetter(path)(next(each for each in self.holders if hasattr(each, first)))

    @property
    def names(self) -> tuple[str, ...]:
        """Each name that the field holds."""
        found: list[str] = []
        self.mapped(found.append)
        return tuple(found)

    def mapped(self, change: Callable[[Any], Any]) -> Any:
        """The value, with `change` applied to each name in it."""
        return _mapped(self.value, change)


def _mapped(value: Any, change: Callable[[Any], Any]) -> Any:
    if isinstance(value, tuple):
        return tuple(_mapped(each, change) for each in value)
    if isinstance(value, dict):
        return {change(name): each for name, each in value.items()}
    # Beside a name, a field may hold None, or a number such as that of a component.
    return change(value) if isinstance(value, str) else value


def _marker_in(hint: object) -> Refers | None:
    if isinstance(hint, Refers):
        return hint
    return next(filter(None, map(_marker_in, get_args(hint))), None)


@cache
def declared_fields(owner: type) -> dict[str, Refers | None]:
    """The fields of a dataclass or a Struct, each with what it refers to."""
    hints = get_type_hints(owner, include_extras=True)
    names = getattr(owner, "__struct_fields__", None) or getattr(owner, "__dataclass_fields__", ())
    return {name: _marker_in(hints[name]) for name in names}


def rewritten(holder: T, change: Callable[[Reference], Any], around: tuple[Any, ...] = ()) -> T:
    """A copy of a setup, a step or any part of them, with each reference replaced by `change`.

    Parts in which nothing changes are shared, not copied.
    """
    new: Any
    if isinstance(holder, tuple):
        new = tuple(rewritten(each, change, around) for each in holder)
        return holder if all(a is b for a, b in zip(new, holder, strict=True)) else new
    if isinstance(holder, dict):
        new = {key: rewritten(each, change, around) for key, each in holder.items()}
        return holder if all(new[key] is each for key, each in holder.items()) else new
    if not isinstance(holder, msgspec.Struct) and not is_dataclass(holder):
        return holder
    holders, changes = (holder, *around), {}
    for name, refers in declared_fields(type(holder)).items():  # type: ignore[arg-type]
        old = getattr(holder, name)
        if refers is None:
            if (new := rewritten(old, change, holders)) is not old:
                changes[name] = new
        elif (new := change(Reference(refers, old, holders))) != old:
            changes[name] = new
    remake: Any = msgspec.structs.replace if isinstance(holder, msgspec.Struct) else replace
    return remake(holder, **changes) if changes else holder


def references_in(holder: object) -> list[Reference]:
    """Every field of a setup, a step or any part of them that refers to the table."""
    found = []

    def note(reference: Reference) -> Any:
        found.append(reference)
        return reference.value

    rewritten(holder, note)
    return found


def with_each_column(holder: T, change: Callable[[str], str]) -> T:
    """A copy of a setup, a step or any part of them, with `change` applied to each column name."""

    def changed(reference: Reference) -> Any:
        value = reference.value
        if reference.refers.to == "formula":
            return with_names(value, {name: change(name) for name in columns_in(value)})
        return reference.mapped(change) if reference.refers.to == "column" else value

    return rewritten(holder, changed)


def renamed(holder: T, old: str, new: str) -> T:
    """A copy of a setup, a step or any part of them, with one column name replaced."""

    def new_name(name: str) -> str:
        return new if name == old else name

    def as_series(reference: Reference) -> Any:
        is_column = reference.refers.to == "series" and not reference.nearest("comparing.factors")
        return reference.mapped(new_name) if is_column else reference.value

    return rewritten(with_each_column(holder, new_name), as_series)


def names_in(holder: object) -> list[str]:
    """The column names that a setup, a step or any part of them refers to, each once."""
    found: dict[str, str] = {}
    with_each_column(holder, lambda name: found.setdefault(name, name))
    return list(found)

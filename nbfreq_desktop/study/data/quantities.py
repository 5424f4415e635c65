"""What an axis calls a quantity whose column does not say what it is."""

import re
from collections.abc import Sequence
from pathlib import PurePath

from nbfreq_desktop.tables import Column, Table, period_of

#: Names that say nothing of what was measured.
_BLANK_NAME = re.compile(r"values?|x|y|v1|data|column \d+|[\d.\s]+", re.IGNORECASE)
#: Names that a program gives to a new sheet or file.
_BLANK_SOURCE = re.compile(r"(sheet|book|table|untitled|data|pasted data)?\s*\d*", re.IGNORECASE)
_FALLBACK = "Measured value"


def _words(name: str) -> list[str]:
    return [word for word in re.split(r"[\s_.]+", name) if word]


def _source_name(table: Table) -> str:
    """The name of the sheet or else of the file, without years, if either says anything."""
    for name in (table.options.sheet or "", PurePath(table.name).stem):
        words = " ".join(word for word in _words(name) if not word.isdecimal())
        if not _BLANK_SOURCE.fullmatch(words):
            return words
    return _FALLBACK


def _with_unit(name: str, column: Column) -> str:
    return f"{name} ({column.unit})" if column.unit and column.unit not in _words(name) else name


def _is_blank(name: str) -> bool:
    return len(name) > 1 and bool(_BLANK_NAME.fullmatch(name))


def title_of_column(table: Table, name: str) -> str:
    """A column's name, or its source's if it is the only one with a name such as "Value"."""
    blank = [column.name for column in table.columns if _is_blank(column.name)]
    return _source_name(table) if blank == [name] else name


def quantity_of_column(table: Table, column: Column) -> str:
    """A column's name and unit. One called "2012" or "Value" is named after its sheet or file."""
    if period_of(column.name) is not None:
        return _with_unit(f"{_source_name(table)}, {column.name}", column)
    if _is_blank(column.name):
        return _with_unit(_source_name(table), column)
    return column.quantity


def shared_quantity(table: Table, columns: Sequence[Column]) -> str:
    """What several columns all measure: the words that their names share, or else their source."""
    names = [_words(column.name.replace(f"({column.unit})", "")) for column in columns]
    shared = [
        word
        for word in names[0]
        if len(word) > 2 and not word.isdecimal() and all(word in name for name in names)
    ]
    return _with_unit(" ".join(shared) or _source_name(table), columns[0])

"""A table as named blocks of plain data, for study files. No part is ever executed.

`table.json` describes the table. `rows.i64` holds the source rows. Column number N (from 0) has,
as its entry in `table.json` says, `N.values.f64`, `N.states.u8`, and `N.words.json` (its
texts) with `N.words.i32` (each row's place among them). Arrays are raw and little-endian.
"""

from collections.abc import Mapping
from typing import Literal

import msgspec
import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.tables.model.column import Coded, Column, State, Texts, text_array
from nbfreq_desktop.tables.model.notation import Clock
from nbfreq_desktop.tables.model.options import (
    Ambiguity,
    ImportOptions,
    Kind,
    Notice,
    Offer,
    Skipped,
)
from nbfreq_desktop.tables.model.table import Stacked, Table


class _ColumnEntry(msgspec.Struct):
    name: str
    kind: Kind
    description: str
    missing_codes: tuple[float, ...]
    has_words: bool
    has_states: bool
    clock: Clock | None = None


class _TableEntry(msgspec.Struct):
    version: Literal[2]
    name: str
    rows: int
    columns: list[_ColumnEntry]
    requested: ImportOptions
    options: ImportOptions
    sheets: tuple[str, ...]
    skipped: tuple[Skipped, ...]
    remarks: tuple[Notice, ...]
    ambiguities: tuple[Ambiguity, ...]
    weight: str | None = None
    offers: tuple[Offer, ...] = ()
    files: tuple[Stacked, ...] = ()


Part = bytes | memoryview
_CHUNK = 32_768
_COPIED = [
    name for name in _TableEntry.__struct_fields__ if name not in ("version", "rows", "columns")
]


def _raw(array: np.ndarray, dtype: str) -> memoryview:
    """Without a copy, which would hold the GIL."""
    return np.ascontiguousarray(array, dtype).view(np.uint8).data


def _packed_words(words: Texts | Coded) -> tuple[bytes, memoryview]:
    """A chunk at a time, which frees the GIL, at the price of a text listed once for each chunk."""
    import pandas as pd

    lists, places, listed = [], np.empty(len(words), "<i4"), 0
    for start in range(0, len(words), _CHUNK):
        codes, distinct = pd.factorize(words[start : start + _CHUNK])
        places[start : start + _CHUNK] = codes + listed
        lists.append(msgspec.json.encode(distinct.tolist())[1:-1])
        listed += len(distinct)
    return b"[" + b",".join(lists) + b"]", _raw(places, "<i4")


def pack(table: Table) -> dict[str, Part]:
    parts: dict[str, Part] = {"rows.i64": _raw(table.source_rows, "<i8")}
    entries = []
    for place, column in enumerate(table.columns):
        if column.values is not None:
            parts[f"{place}.values.f64"] = _raw(column.values, "<f8")
        if column.states is not None:
            parts[f"{place}.states.u8"] = _raw(column.states, "u1")
        if column.words is not None:
            parts[f"{place}.words.json"], parts[f"{place}.words.i32"] = _packed_words(column.words)
        entries.append(
            _ColumnEntry(
                column.name,
                column.kind,
                column.description,
                column.missing_codes,
                has_words=column.words is not None,
                has_states=column.states is not None,
                clock=column.clock,
            )
        )
    copied = {field: getattr(table, field) for field in _COPIED}
    entry = _TableEntry(version=2, rows=table.rows, columns=entries, **copied)
    return {"table.json": msgspec.json.encode(entry), **parts}


def unpack(parts: Mapping[str, Part]) -> Table:
    """The table that `pack` was given. Raises ValueError where the parts are damaged."""
    try:
        entry = msgspec.json.decode(parts["table.json"], type=_TableEntry)
        source_rows = _array(parts["rows.i64"], "<i8", entry.rows)
        columns = tuple(
            _column(parts, place, column, entry.rows) for place, column in enumerate(entry.columns)
        )
        if not columns or len({column.name for column in columns}) < len(columns):
            raise ValueError("column names are missing or repeated")
        if entry.files and sum(each.rows for each in entry.files) != entry.rows:
            raise ValueError("the stacked files do not add up")
    except (KeyError, ValueError, RecursionError, msgspec.MsgspecError) as error:
        raise UserError("The saved table is damaged; open the original data file again.") from error
    copied = {field: getattr(entry, field) for field in _COPIED}
    return Table(columns=columns, source_rows=source_rows, **copied)


def _array(data: Part, dtype: str, rows: int, below: int | None = None) -> np.ndarray:
    array = np.frombuffer(data, dtype)
    if len(array) != rows:
        raise ValueError("an array has the wrong length")
    if below is not None and rows and not 0 <= array.min() <= array.max() < below:
        raise ValueError("an index is out of range")
    return array


def _column(parts: Mapping[str, Part], place: int, entry: _ColumnEntry, rows: int) -> Column:
    values = words = states = None
    if entry.kind != "text":
        values = _array(parts[f"{place}.values.f64"], "<f8", rows)
    if entry.has_words or entry.kind == "text":
        distinct = text_array(msgspec.json.decode(parts[f"{place}.words.json"], type=list[str]))
        words = Coded(_array(parts[f"{place}.words.i32"], "<i4", rows, len(distinct)), distinct)
    if entry.has_states:
        states = _array(parts[f"{place}.states.u8"], "u1", rows, len(State))
    return Column(
        entry.name,
        entry.kind,
        values,
        words,
        states,
        entry.description,
        entry.missing_codes,
        entry.clock,
    )

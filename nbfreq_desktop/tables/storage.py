"""A table as named blocks of plain data, for study files. No part is ever executed.

`table.json` describes the table. `rows.i64` holds the source rows. Column number N (from 0) has,
as its entry in `table.json` says, `N.values.f64`, `N.states.u8`, and `N.words.json` (its distinct
texts) with `N.words.i32` (each row's place among them). Arrays are raw and little-endian.
"""

from collections.abc import Mapping
from typing import Literal

import msgspec
import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.tables.column import Column, State, text_array
from nbfreq_desktop.tables.options import Ambiguity, ImportOptions, Kind, Skipped
from nbfreq_desktop.tables.table import Table


class _ColumnEntry(msgspec.Struct):
    name: str
    kind: Kind
    description: str
    missing_codes: tuple[float, ...]
    has_words: bool
    has_states: bool


class _TableEntry(msgspec.Struct):
    version: Literal[1]
    name: str
    rows: int
    columns: list[_ColumnEntry]
    requested: ImportOptions
    options: ImportOptions
    sheets: tuple[str, ...]
    skipped: tuple[Skipped, ...]
    remarks: tuple[str, ...]
    ambiguities: tuple[Ambiguity, ...]


_COPIED = ("name", "requested", "options", "sheets", "skipped", "remarks", "ambiguities")


def pack(table: Table) -> dict[str, bytes]:
    import pandas as pd

    parts = {"rows.i64": np.asarray(table.source_rows, "<i8").tobytes()}
    entries = []
    for place, column in enumerate(table.columns):
        if column.values is not None:
            parts[f"{place}.values.f64"] = np.asarray(column.values, "<f8").tobytes()
        if column.states is not None:
            parts[f"{place}.states.u8"] = column.states.tobytes()
        if column.words is not None:
            codes, distinct = pd.factorize(column.words)
            parts[f"{place}.words.json"] = msgspec.json.encode(distinct.tolist())
            parts[f"{place}.words.i32"] = codes.astype("<i4").tobytes()
        entries.append(
            _ColumnEntry(
                column.name,
                column.kind,
                column.description,
                column.missing_codes,
                has_words=column.words is not None,
                has_states=column.states is not None,
            )
        )
    copied = {field: getattr(table, field) for field in _COPIED}
    entry = _TableEntry(version=1, rows=table.rows, columns=entries, **copied)
    return {"table.json": msgspec.json.encode(entry), **parts}


def unpack(parts: Mapping[str, bytes]) -> Table:
    """The table that `pack` was given. Raises ValueError where the parts are damaged."""
    try:
        entry = msgspec.json.decode(parts["table.json"], type=_TableEntry)
        source_rows = _array(parts["rows.i64"], "<i8", entry.rows)
        columns = tuple(
            _column(parts, place, column, entry.rows) for place, column in enumerate(entry.columns)
        )
        if not columns or len({column.name for column in columns}) < len(columns):
            raise ValueError("column names are missing or repeated")
    except (KeyError, ValueError, RecursionError, msgspec.MsgspecError) as error:
        raise UserError("The saved table is damaged; open the original data file again.") from error
    copied = {field: getattr(entry, field) for field in _COPIED}
    return Table(columns=columns, source_rows=source_rows, **copied)


def _array(data: bytes, dtype: str, rows: int, below: int | None = None) -> np.ndarray:
    array = np.frombuffer(data, dtype)
    if len(array) != rows:
        raise ValueError("an array has the wrong length")
    if below is not None and rows and not 0 <= array.min() <= array.max() < below:
        raise ValueError("an index is out of range")
    return array


def _column(parts: Mapping[str, bytes], place: int, entry: _ColumnEntry, rows: int) -> Column:
    values = words = states = None
    if entry.kind != "text":
        values = _array(parts[f"{place}.values.f64"], "<f8", rows)
    if entry.has_words or entry.kind == "text":
        distinct = text_array(msgspec.json.decode(parts[f"{place}.words.json"], type=list[str]))
        words = distinct[_array(parts[f"{place}.words.i32"], "<i4", rows, len(distinct))]
    if entry.has_states:
        states = _array(parts[f"{place}.states.u8"], "u1", rows, len(State))
    return Column(
        entry.name, entry.kind, values, words, states, entry.description, entry.missing_codes
    )

"""What a file's author has set aside: hidden rows, and values that a footnote excludes."""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from typing import IO

import numpy as np

from nbfreq_desktop.tables.model.column import Column, State
from nbfreq_desktop.tables.model.grid import Grid
from nbfreq_desktop.tables.model.options import Notice, Skipped
from nbfreq_desktop.tables.model.table import Table
from nbfreq_desktop.tables.values.notices import about_flags
from nbfreq_desktop.wording import count

#: As in "* = excluded value". An agency's "* Alaska excluded" says nothing against its number.
_EXCLUDING = re.compile(
    r"(?i)(?:notes?: ?)?\(?([*†‡§]+)\W*(?:(?:values?|data|points?|outliers?|samples?|is|are|was|"
    r"were|an?|the|denotes|indicates|marks)\W+)*excluded\b"
)
#: A footnote is looked for in so many of the first rows, and of the last.
_SEARCHED_ROWS = 30
_HIDDEN_XLSX_ROW = re.compile(rb'<(?:\w+:)?row(?=[^<>]* hidden="(?:1|true)")[^<>]* r="(\d{1,9})"')
_ODS_SHEET_OR_ROW = re.compile(rb"<table:table(-row)?(?=[\s>])([^<>]*)")
_REPEATED_ROWS = re.compile(rb'rows-repeated="(\d{1,9})"')
#: A spreadsheet's last row. A hidden run of empty rows may claim to go further.
_LAST_ROW = 1 << 20


def _whole_tags(xml: IO[bytes]) -> Iterator[bytes]:
    """The XML in pieces of about a megabyte, none of which ends inside a tag."""
    rest = b""
    while more := xml.read(1 << 20):
        piece, mark, tail = more.rpartition(b"<")
        yield rest + piece
        rest = mark + tail if mark else b""
    yield rest


def hidden_in_xlsx(xml: IO[bytes]) -> set[int]:
    """The numbers of the rows that are hidden in the XML of one sheet."""
    pieces = (piece for piece in _whole_tags(xml) if b"hidden=" in piece)
    return {int(number) for piece in pieces for number in _HIDDEN_XLSX_ROW.findall(piece)}


def hidden_in_ods(xml: IO[bytes], sheet: int) -> set[int]:
    """The numbers of the rows that are hidden on the sheet of this index."""
    hidden, at, row = set[int](), -1, 1
    for piece in _whole_tags(xml):
        for is_row, attributes in _ODS_SHEET_OR_ROW.findall(piece):
            at += not is_row
            if is_row and at == sheet:
                repeats = int(found[1]) if (found := _REPEATED_ROWS.search(attributes)) else 1
                if re.search(b'visibility="(?:collapse|filter)"', attributes):
                    hidden.update(range(row, min(row + repeats, _LAST_ROW + 1)))
                row += repeats
    return hidden


def with_hidden_rows(table: Table, hidden: Collection[int]) -> Table:
    """The table with a notice of the rows whose numbers are `hidden`, or without those rows."""
    options, is_hidden = table.requested, np.isin(table.source_rows, list(hidden))
    if options.turn or not is_hidden.any():
        return table
    rows = count(int(is_hidden.sum()), "hidden row")
    undo = replace(options, visible_only=not options.visible_only)
    if not options.visible_only or is_hidden.all():
        text = f"The sheet has {rows}, read here like the others."
        action = None if is_hidden.all() else undo
        return table.noting(Notice("hidden-rows", text, action, "Leave them out"))
    skipped = (Skipped(f"row {row}", "", "hidden") for row in table.source_rows[is_hidden])
    return replace(
        table,
        columns=tuple(column.take(~is_hidden) for column in table.columns),
        source_rows=table.source_rows[~is_hidden],
        skipped=(*table.skipped, *skipped),
    ).noting(Notice("hidden-rows", f"Left out: the sheet's {rows}.", undo, "Read them"))


def without_excluded_values(table: Table, grid: Grid) -> Table:
    """The table without values such as 5400*, if a footnote in `grid` says they are excluded."""
    options = table.requested
    others = [notice for notice in table.remarks if notice.rule != "flags"]
    if len(others) == len(table.remarks) or "excluded" in options.rules_off:
        return table
    ends = (0, max(len(grid) - _SEARCHED_ROWS, 0))
    notes = (" ".join(filter(None, row)) for at in ends for row in grid.rows(at, _SEARCHED_ROWS))
    if not (note := next(filter(None, map(_EXCLUDING.match, notes)), None)):
        return table
    marked = {c: rows for c in table.columns if (rows := _rows_marked(c, note[1]))}
    if not marked:
        return table
    table = table.with_columns(_as_missing(column, rows) for column, rows in marked.items())
    text = (
        f"Values marked {note[1]} are left out ({count(sum(map(len, marked.values())), 'cell')}), "
        f"since the file says “{note.string[:60]}”."
    )
    names = tuple(column.name for column in marked)
    told = Notice("excluded", text, options.without("excluded"), "Keep them", names)
    return replace(table, remarks=(told, *others, *about_flags(table.columns, options)))


def _rows_marked(column: Column, mark: str) -> list[int]:
    rows = np.flatnonzero(column.cell_states == State.FLAGGED)
    cells = zip(rows.tolist(), column.texts(rows), strict=True)
    return [row for row, text in cells if text[len(text.rstrip("*†‡§")) :] == mark]


def _as_missing(column: Column, rows: Iterable[int]) -> Column:
    assert column.values is not None and column.states is not None
    values, states, rows = column.values.copy(), column.states.copy(), list(rows)
    values[rows], states[rows] = np.nan, State.MARK
    return replace(column, values=values, states=states)

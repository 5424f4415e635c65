"""A file of several sheets of cells, and which of them to read."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part
from nbfreq_desktop.tables.formats.pointing import read_grid
from nbfreq_desktop.tables.formats.sheet import SheetGrid
from nbfreq_desktop.tables.layout import rules
from nbfreq_desktop.tables.layout.assembly import assemble
from nbfreq_desktop.tables.model.column import Column, State
from nbfreq_desktop.tables.model.options import ImportOptions, Notice
from nbfreq_desktop.tables.model.table import Table
from nbfreq_desktop.tables.roles.columns import is_regular_sequence
from nbfreq_desktop.wording import quoted_names

COVER_SHEET_NAME = re.compile(
    r"(?i)(?<![a-z])(?:cover|contents?|index|notes?|read ?me|info\w*|about|metadata|legend|"
    r"codebook|instructions|licen[cs]e|inhalt\w*)(?![a-z])"
)


def check_sheet(name: str, sheet: str | None, sheets: Sequence[str]) -> None:
    if sheet is not None and sheet not in sheets:
        advice = (
            f"choose {quoted_names(list(sheets), 'or', 8)}" if sheets else "leave the sheet out"
        )
        raise UserError(f"{name} has no sheet “{sheet}”; {advice}.")


def from_sheet(table: Table, sheet: str, sheets: Sequence[str], noun: str) -> Table:
    """The table, with a notice of which sheet was read unless the user chose it."""
    if table.requested.sheet is None and not table.requested.sheets and len(sheets) > 1:
        table = table.noting(Notice("sheet", f"“{sheet}” was read, one of {len(sheets)} {noun}."))
    return with_sheet_fixed(table, sheet, sheets)


def with_sheet_fixed(table: Table, sheet: str, sheets: Sequence[str]) -> Table:
    """The table with its sheet recorded, so that undoing a notice reads the same sheet."""
    pin = sheet if len(sheets) > 1 and not table.requested.sheets else table.requested.sheet
    remarks = tuple(
        replace(
            notice,
            undo=notice.undo and replace(notice.undo, sheet=pin),
            choices=tuple((name, replace(each, sheet=pin)) for name, each in notice.choices),
        )
        for notice in table.remarks
    )
    resolved = replace(table.options, sheet=sheet)
    return replace(table, options=resolved, sheets=tuple(sheets), remarks=remarks)


@dataclass(frozen=True)
class Book:
    """A workbook, web page or Prism file. `grid` loads the sheet of a given name."""

    name: str
    sheets: tuple[str, ...]
    grid: Callable[[str], SheetGrid]
    #: Sheets to try last.
    hidden: Collection[str] = ()
    noun: str = "sheets"
    #: Whether the first row is known to hold the names, and all others data.
    headed: bool = False
    #: Adds what is to be told of a sheet that is read.
    add_notices: Callable[[Table, str], Table] = lambda table, _: table

    def read(self, chosen: str | None, options: ImportOptions, progress: Progress) -> Table:
        """The chosen sheet, or else the first that holds a real table of numbers."""
        check_sheet(self.name, chosen, self.sheets)
        likely = sorted(
            self.sheets, key=lambda s: (s in self.hidden, bool(COVER_SHEET_NAME.search(s)))
        )
        tables: dict[str, Table] = {}
        errors, refused = [], []
        for sheet in likely if chosen is None else [chosen]:
            progress(0.05)
            grid = None
            try:
                grid = self.grid(sheet)
                tables[sheet] = self._read_grid(grid, options, part(progress, 0.7, 1))
            except UserError as error:
                errors.append(error)
                refused += [] if grid is not None else [Notice("sheet", str(error))]
                continue
            if _sheet_score(tables[sheet])[0]:
                break
        if not tables:
            raise errors[0]
        sheet = max(tables, key=lambda name: _sheet_score(tables[name]))
        table = self.add_notices(tables[sheet], sheet)
        return from_sheet(table.noting(*refused), sheet, self.sheets, self.noun)

    def _read_grid(self, grid: SheetGrid, options: ImportOptions, progress: Progress) -> Table:
        is_pointed = options.ranges or options.turn or options.first_row
        if not self.headed or is_pointed or options.header_rows is not None:
            return read_grid(grid, options, progress)
        known = replace(options, first_row=1, header_rows=1).without(*rules.ONLY_DATA)
        return replace(assemble(grid, known, progress), requested=options)


def _sheet_score(table: Table) -> tuple[bool, int, int]:
    """Whether it is a real table of numbers, and not a cover or a numbered list; then its size."""
    numeric = [column for column in table.columns if column.kind == "number"]
    listing = any(_is_prose(column) for column in table.columns if column.kind == "text")
    most = 0
    for column in numeric:
        values = column.numbers("limit")
        values = values[~np.isnan(values)]
        most = max(most, len(values))
        texts = int(np.count_nonzero(column.cell_states == State.UNREADABLE))
        if len(values) >= max(3, 3 * texts) and not (listing and is_regular_sequence(values)):
            return True, most, table.rows
    return False, most, table.rows


def _is_prose(column: Column) -> bool:
    texts = column.texts(slice(20))
    return sum(len(text.split()) for text in texts) >= 2 * len(texts)

"""A table beside the raw cells it came from, which are there even when it cannot be read."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part, silent
from nbfreq_desktop.tables.formats import source
from nbfreq_desktop.tables.formats.outlines import outlines_of
from nbfreq_desktop.tables.formats.text import PASTED, text_grid
from nbfreq_desktop.tables.model.grid import Grid, Row
from nbfreq_desktop.tables.model.options import ImportOptions
from nbfreq_desktop.tables.model.ranges import CellRange
from nbfreq_desktop.tables.model.table import Table
from nbfreq_desktop.tables.reading import book_in, open_member, read_pasted, read_table

_HEAD, _TAIL = 1000, 100
_MOST_COLUMNS, _LONGEST_CELL = 200, 2000


@dataclass(frozen=True)
class Raw:
    """The first and last rows of a file, by their numbers."""

    form: source.Format
    rows: dict[int, Row]
    sheets: tuple[str, ...] = ()
    #: The options that cut the file into these cells.
    origin: ImportOptions | None = None
    #: The blocks that empty rows and columns set apart.
    blocks: tuple[CellRange, ...] = ()


@dataclass(frozen=True)
class Preview:
    raw: Raw
    table: Table | None
    #: Why there is no table.
    problem: str = ""


def preview(
    origin: Path | str, options: ImportOptions, known: Raw | None, progress: Progress = silent
) -> Preview:
    """Reads a file, or pasted text. `known` saves fetching the same raw rows again."""
    table, problem = None, ""
    try:
        read = part(progress, 0, 0.8)
        if isinstance(origin, Path):
            table = read_table(origin, options, read)
        else:
            table = read_pasted(origin, options, read)
    except UserError as error:
        problem = str(error)
    sheets = (options.sheet, *options.sheets, table.options.sheet if table else None)
    cutting = ImportOptions(
        sheet=next(filter(None, sheets), None),
        encoding=options.encoding,
        separator=options.separator,
        decimal=options.decimal,
    )
    if known is None or known.origin != cutting:
        known = _raw(origin, cutting, part(progress, 0.8, 1))
    return Preview(replace(known, sheets=table.sheets) if table else known, table, problem)


def _raw(origin: Path | str, options: ImportOptions, progress: Progress) -> Raw:
    raw = Raw("text", {}, origin=options)
    # Reading the table has already met, and worded, whatever goes wrong here.
    with suppress(UserError):
        if isinstance(origin, str):
            data = source.plain_lines(PASTED, origin.encode(errors="replace"), "utf_8").data
            return _with_cells(raw, text_grid(PASTED, data, options, progress)[0])
        member = open_member(origin, options.sheet, progress)
        raw = replace(raw, form=member.form, sheets=member.choices(()))
        if member.form == "text":
            data = source.plain_lines(member.name, member.data, options.encoding).data
            return _with_cells(raw, text_grid(member.name, data, options, silent)[0])
        if book := book_in(member, options):
            raw = replace(raw, sheets=member.choices(book.sheets))
            sheet = member.sheet if member.sheet in book.sheets else book.sheets[0]
            return _with_cells(raw, book.grid(sheet))
    return raw


def _with_cells(raw: Raw, grid: Grid) -> Raw:
    indices = (*range(min(len(grid), _HEAD)), *range(max(len(grid) - _TAIL, _HEAD), len(grid)))
    rows = {
        int(grid.numbers(at, 1)[0]): [cell[:_LONGEST_CELL] for cell in grid.row(at)[:_MOST_COLUMNS]]
        for at in indices
    }
    return replace(raw, rows=rows, blocks=tuple(each.cells for each in outlines_of(grid)))

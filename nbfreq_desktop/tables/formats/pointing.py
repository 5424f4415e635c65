"""Reads the cells of a grid that the user pointed at, or else its likeliest table."""

from dataclasses import replace
from itertools import permutations

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part, stages
from nbfreq_desktop.tables.formats.exclusions import without_excluded_values
from nbfreq_desktop.tables.formats.outlines import (
    Outline,
    has_values,
    is_lone_text,
    outlines_of,
    title_above,
    title_rows,
)
from nbfreq_desktop.tables.formats.views import RangeGrid, TurnedGrid
from nbfreq_desktop.tables.layout import rules
from nbfreq_desktop.tables.layout.account import describe_choice, title_of
from nbfreq_desktop.tables.layout.assembly import assemble, chosen_index
from nbfreq_desktop.tables.layout.profiles import MOST_HEADER_ROWS
from nbfreq_desktop.tables.model.grid import Grid
from nbfreq_desktop.tables.model.options import ImportOptions, Notice, Offer, Skipped
from nbfreq_desktop.tables.model.ranges import CellRange
from nbfreq_desktop.tables.model.table import Table
from nbfreq_desktop.tables.reshaping.blocks import join_blocks
from nbfreq_desktop.tables.reshaping.replicates import with_spanning_names


def read_grid(grid: Grid, options: ImportOptions, progress: Progress) -> Table:
    """The table in `options.ranges`, or else the one that is guessed; turned if that is asked."""
    if options.ranges:
        table = _read_ranges(grid, options, progress)
    elif options.turn:
        table = assemble(TurnedGrid(grid), options, progress)
    else:
        table = _read_likeliest(grid, options, progress)
    return without_excluded_values(table, grid)


def _read_cells(grid: Grid, cells: CellRange, options: ImportOptions, progress: Progress) -> Table:
    view = RangeGrid(grid, cells)
    table = assemble(TurnedGrid(view) if options.turn else view, options, progress)
    outside = Skipped(f"outside {cells}", "", "not among the cells that were read")
    return replace(with_spanning_names(table), skipped=(outside, *table.skipped))


def _read_ranges(grid: Grid, options: ImportOptions, progress: Progress) -> Table:
    ranges = list(map(CellRange.parse, options.ranges))
    for one, other in permutations(ranges, 2):
        if one.overlaps(other):
            raise UserError(f"{one} and {other} overlap; choose each cell only once.")
    if options.header_rows is None:
        ranges = [_without_title(grid, cells) for cells in ranges]
    tables = [_read_cells(grid, cells, options, share) for cells, share in stages(ranges, progress)]
    table = tables[0]
    if len(tables) > 1:
        table = join_blocks(tables, ranges, [title_above(grid, cells) for cells in ranges])
    table = replace(table, options=replace(table.options, ranges=tuple(map(str, ranges))))
    return table.noting(
        *filter(None, (_more_below(grid, ranges, at, options) for at in range(len(ranges))))
    )


def _without_title(grid: Grid, cells: CellRange) -> CellRange:
    view = RangeGrid(grid, cells)
    return cells._replace(top=int(view.numbers(title_rows(view.rows(0, MOST_HEADER_ROWS)), 1)[0]))


def _more_below(
    grid: Grid, ranges: list[CellRange], at: int, options: ImportOptions
) -> Notice | None:
    """Tells of values right under a range, as when the file has grown since it was chosen."""
    cells = ranges[at]
    if cells.bottom is None:
        return None
    below = cells._replace(top=cells.bottom + 1, bottom=cells.bottom + 1)
    row = grid.row(grid.index(below.top))[cells.left : cells.right + 1]
    if not has_values(row) or any(map(below.overlaps, ranges)):
        return None
    text = f"The {grid.noun} right below {cells} holds values too, and was not read."
    longer = replace(options, ranges=(str(cells._replace(bottom=None)),))
    return Notice("below-the-range", text, longer if len(ranges) == 1 else None, "Read to the end")


def _read_likeliest(grid: Grid, options: ImportOptions, progress: Progress) -> Table:
    """The guessed table; or one block alone, where that guess would run blocks together."""
    outlines = outlines_of(grid)
    if len(outlines) < 2:
        table = assemble(grid, options, progress)
        lacks_names = not table.options.header_rows and options.header_rows is None
        if options.stack and lacks_names and outlines and outlines[0].has_names:
            # Names that each span several columns were taken for a title.
            return _read_cells(grid, outlines[0].cells, options, progress)
        return table
    guess = replace(options, table=None, first_row=None, header_rows=None, last_row=None)
    try:
        guessed = assemble(grid, guess, part(progress, 0, 0.5))
    except UserError:
        return assemble(grid, options, progress)
    if not (rule := _rule_that_parts(outlines, guessed, options)):
        return guessed if guess == options else assemble(grid, options, part(progress, 0.5, 1))
    offers = tuple(_offer_of(grid, outline) for outline in outlines)
    fitness = [
        (outline.cells.has_row(options.first_row or 0), offer.rows * offer.columns)
        for outline, offer in zip(outlines, offers, strict=True)
    ]
    at = chosen_index(grid, len(offers), options, fitness.index(max(fitness)))
    chosen = replace(options, table=at + 1)
    table = _read_cells(grid, outlines[at].cells, chosen, part(progress, 0.5, 1))
    if options.table is None:
        every = replace(guess, ranges=tuple(offer.cells for offer in offers))
        choices = (("Stack them under their titles", every), ("Read as one", options.without(rule)))
        text = describe_choice(offers, at)
        table = table.noting(Notice(rule, text, action="Read all", choices=choices))
    return replace(table, requested=options, offers=offers)


def _rule_that_parts(outlines: list[Outline], guessed: Table, options: ImportOptions) -> str:
    """Why the `guessed` rows are not one table, as the key of a rule that is on; or ""."""
    rows = guessed.source_rows
    read = [each for each in outlines if each.cells.has_row(_first_from(rows, each.cells.top))]
    are_beside = any(_stands_beside(*pair) for pair in permutations(read, 2))
    if are_beside and rules.SIDE_BY_SIDE.key not in options.rules_off:
        return rules.SIDE_BY_SIDE.key
    are_rows_chosen = options.table is None and (options.first_row or options.last_row)
    if rules.OTHER_TABLES.key in options.rules_off or are_rows_chosen:
        return ""
    if guessed.options.header_rows:  # Under a header, a text alone only heads a section.
        read = [each for each in read if each.cells.width == 1 or not is_lone_text(each.first_row)]
    names_as_data = (each.has_names and each.cells.top in rows[1:] for each in read)
    return rules.OTHER_TABLES.key if any(names_as_data) else ""


def _first_from(rows: np.ndarray, number: int) -> int:
    """The first of the sorted `rows` that is at least `number`, or 0."""
    at = np.searchsorted(rows, number)
    return int(rows[at]) if at < len(rows) else 0


def _stands_beside(one: Outline, other: Outline) -> bool:
    """Whether `other` is a table of its own to the right: with its own end and labels."""
    a, b = one.cells, other.cells
    beside = a.right < b.left and a.shares_rows(b) and min(a.width, b.width) > 1
    has_labels = other.has_labels or other.first_row[0] == one.first_row[0]
    return beside and a.bottom != b.bottom and has_labels


def _offer_of(grid: Grid, outline: Outline) -> Offer:
    cells = outline.cells
    rows = len(RangeGrid(grid, cells)) - outline.has_names
    title = title_above(grid, cells) or title_of(outline.first_row)
    return Offer(title, rows, cells.width, str(cells), str(cells))

"""The blocks of a sheet: rectangles of filled cells, with empty rows or columns between them.

They are found by cutting along empty rows and columns in turn (the recursive X-Y cut of page
layout analysis).
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice, pairwise

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.tables.layout.profiles import (
    BLANK,
    DATE,
    MOST_HEADER_ROWS,
    TEXT,
    VALUE_KINDS,
    kind_of,
)
from nbfreq_desktop.tables.model.grid import Grid, Row
from nbfreq_desktop.tables.model.ranges import CellRange
from nbfreq_desktop.tables.vocabulary import is_heading

#: Blocks are looked for in the first rows, up to about so many of them and of their cells.
_MOST_ROWS, _MOST_CELLS = 1_000, 30_000
#: A title stands no more rows than this above its block, and names no more above their values.
_NEARBY_ROWS = 2


@dataclass(frozen=True)
class Outline:
    """A block of cells, without the title above it."""

    cells: CellRange
    first_row: Row
    #: Whether a row of names, or a title in its place, stands above its values.
    has_names: bool
    #: Whether its first column names its rows.
    has_labels: bool
    has_values: bool


def outlines_of(grid: Grid) -> list[Outline]:
    """The blocks that hold values, in reading order. Rows with no names join the block above."""
    rows = list(_first_rows(grid))
    filled = np.zeros((len(rows), max(map(len, rows), default=0)), bool)
    for at, row in enumerate(rows):
        filled[at, : len(row)] = list(map(bool, row))
    numbers = grid.numbers(0, len(rows)).tolist()
    found: list[Outline] = []
    pieces = (each for piece in _cut_at_gaps(filled, 0, 0) for each in _cut_at_names(rows, *piece))
    for down, across in sorted(pieces, key=lambda piece: (piece[0][0], piece[1][0])):
        cells = [padded(rows[at], across.start, len(across)) for at in down]
        is_open = down.stop == len(rows) < len(grid)
        while len(cells) > 1 and not is_open and _is_note(cells[-1], cells[-2]):
            cells.pop()
        start = title_rows(cells)
        bottom = None if is_open else numbers[down.start + len(cells) - 1]
        place = CellRange(numbers[down.start + start], across.start, bottom, across[-1])
        _add_piece(found, place, cells[start:])
    return [each for each in found if each.has_values and each.cells.top != each.cells.bottom]


def _first_rows(grid: Grid) -> Iterator[Row]:
    """They end inside a block if one is near, so that the last outline shows that more follows."""
    cells, step = 0, 10
    for start in range(0, len(grid), step):
        rows = grid.rows(start, step)
        yield from rows
        cells += sum(map(len, rows))
        used = max((start + step) / _MOST_ROWS, cells / _MOST_CELLS)
        if used >= 2 or (used >= 1 and all(map(has_values, rows[-2:]))):
            return


def padded(row: Row, left: int, width: int) -> Row:
    """`width` cells of a row from column `left` on, even if the row is shorter."""
    cells = row[left : left + width]
    return cells + [""] * (width - len(cells))


def _runs(mask: ArrayLike) -> list[list[int]]:
    return np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2).tolist()


def _cut_at_gaps(filled: np.ndarray, top: int, left: int) -> Iterator[tuple[range, range]]:
    """The rows and columns of each piece that no empty row or column crosses."""
    height, width = filled.shape
    bands, strips = _runs(filled.any(axis=1)), _runs(filled.any(axis=0))
    if bands != [[0, height]]:
        for start, stop in bands:
            yield from _cut_at_gaps(filled[start:stop], top + start, left)
    elif strips != [[0, width]]:
        for start, stop in strips:
            yield from _cut_at_gaps(filled[:, start:stop], top, left + start)
    else:
        yield range(top, top + height), range(left, left + width)


def _cut_at_names(rows: list[Row], down: range, across: range) -> list[tuple[range, range]]:
    """Cuts a piece where its names come again, whatever stands in their corner."""
    first = [padded(rows[at], across.start, len(across)) for at in down[:MOST_HEADER_ROWS]]
    start = title_rows(first)
    names, columns = first[start][1:], slice(across.start + 1, across.stop)
    if len(names) < 2 or not all(kind_of(name) == TEXT for name in names):
        return [(down, across)]
    again = [at for at in down[start + 1 :] if rows[at][columns] == names]
    return [(range(*span), across) for span in pairwise([down.start, *again, down.stop])]


def has_values(row: Row) -> bool:
    return any(kind_of(cell) in VALUE_KINDS for cell in row)


def is_lone_text(row: Row) -> bool:
    cells = list(filter(None, row))
    return len(cells) == 1 and kind_of(cells[0]) in (TEXT, DATE)


def _is_note(row: Row, above: Row) -> bool:
    """A text alone under a row of values, such as a footnote or the next block's title."""
    return len(row) > 1 and is_lone_text(row) and not has_values(row) and has_values(above)


def title_rows(rows: list[Row]) -> int:
    """How many of the first rows are titles: a text alone, above a row of names."""
    count = 0
    while count + 2 < len(rows) and is_lone_text(rows[count]) and not has_values(rows[count]):
        corner, label = rows[count + 1][0], rows[count + 2][0]
        if has_values(rows[count + 1]) and not (is_heading(corner) or (label and not corner)):
            break
        count += 1
    return count


def _add_piece(found: list[Outline], cells: CellRange, rows: list[Row]) -> None:
    """Adds a piece to the outlines, as one of its own or as more rows of the one above it."""
    first, below = rows[0], rows[1 : 1 + _NEARBY_ROWS]
    above = next((each for each in reversed(found) if each.cells.shares_columns(cells)), None)
    words = [at for at, cell in enumerate(first) if kind_of(cell) == TEXT]
    has_names = not has_values(first) and any(has_values([r[at] for at in words]) for r in below)
    # Names may be numbers, as days are. They show by coming again.
    if above and above.first_row[1:] == first[1:] and len(first) > 2 and has_values(first[1:]):
        has_names = has_names or len(set(first[1:])) == len(first) - 1
    # A title heads a block of its own, unless it is a heading within a table that has names.
    if is_lone_text(first) and not has_values(first) and len(rows) > 1:
        has_names = has_names or not above or is_lone_text(above.first_row)
    is_numeric = any(map(has_values, rows))
    if above and is_numeric and not has_names and _continues(above, cells):
        longer = above.cells._replace(bottom=cells.bottom)
        found[found.index(above)] = replace(above, cells=longer, has_values=True)
        return
    labels = {kind_of(row[0]) for row in islice(rows, 1, None)}
    has_labels = BLANK not in labels and (bool(labels & {TEXT, DATE}) or is_heading(first[0]))
    found.append(Outline(cells, first, has_names, has_labels, is_numeric))


def _continues(above: Outline, cells: CellRange) -> bool:
    """Whether cells with no names lie within the columns of a table, or of a header, above."""
    within = above.cells.left <= cells.left and cells.right <= above.cells.right
    return within and (above.has_values or above.cells.top == above.cells.bottom)


def title_above(grid: Grid, cells: CellRange) -> str:
    """The text that stands alone above some cells, or "". It may head several blocks."""
    top = grid.index(cells.top)
    for row in reversed(grid.rows(max(top - _NEARBY_ROWS, 0), min(top, _NEARBY_ROWS))):
        own = row[cells.left : cells.right + 1]
        for candidate in (own, row[: cells.right + 1]):
            if is_lone_text(candidate):
                return next(filter(None, candidate)).strip("[]#*:= ")
        if any(own):
            break
    return ""

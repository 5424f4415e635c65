"""Other views of a grid: some of its cells, or all of them turned on their side."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.tables.formats.outlines import padded
from nbfreq_desktop.tables.formats.sheet import SheetGrid
from nbfreq_desktop.tables.model import limits
from nbfreq_desktop.tables.model.grid import Body, Grid, ParsePlan, Row
from nbfreq_desktop.tables.model.ranges import CellRange

#: So many rows show how many columns a text file has.
_MEASURED_ROWS = 20


class RangeGrid(Grid):
    """The cells of a range, which are known to be one table. Its rows keep their numbers."""

    starts_table = True

    def __init__(self, grid: Grid, cells: CellRange) -> None:
        self.name, self.noun, self.separator = grid.name, grid.noun, grid.separator
        self._grid, self._first, self.left = grid, grid.index(cells.top), cells.left
        self.ends_table = cells.bottom is not None
        stop = len(grid) if cells.bottom is None else min(grid.index(cells.bottom + 1), len(grid))
        self._length = stop - self._first
        longest = max(map(len, grid.rows(self._first, _MEASURED_ROWS)), default=0)
        # A sheet's rows are equally long, but a text's may grow further down.
        right = cells.right + 1 if grid.separator is not None else min(cells.right + 1, longest)
        self._width, self._grid_width = right - cells.left, max(right, longest)
        if self._length <= 0 or self._width <= 0:
            raise UserError(f"{grid.name} has no cells in {cells}; choose other cells.")

    def __len__(self) -> int:
        return self._length

    def _span(self, start: int, count: int) -> tuple[int, int]:
        return self._first + start, max(min(count, self._length - start), 0)

    def rows(self, start: int, count: int) -> list[Row]:
        rows = self._grid.rows(*self._span(start, count))
        return [padded(row, self.left, self._width) for row in rows]

    def typed_rows(self, start: int, count: int) -> Sequence[Sequence[Any]]:
        rows = self._grid.typed_rows(*self._span(start, count))
        return [row[self.left : self.left + self._width] for row in rows]

    def numbers(self, start: int, count: int) -> NDArray[np.int64]:
        return self._grid.numbers(self._first + start, count)

    def index(self, number: int) -> int:
        return max(self._grid.index(number) - self._first, 0)

    def body(
        self, start: int, stop: int | None, width: int, plan: ParsePlan, progress: Progress
    ) -> Body:
        left = self.left
        plan = plan._replace(
            blanks={left + at: blank for at, blank in plan.blanks.items()},
            lengths={left + at: length for at, length in plan.lengths.items()},
            integers_only=frozenset(left + at for at in plan.integers_only),
            comments=plan.comments and not left,
        )
        stop = self._length if stop is None else min(stop, self._length)
        body = self._grid.body(
            self._first + start, self._first + stop, self._grid_width, plan, progress
        )
        return Body(body.columns[left : left + width], comments=body.comments)


class TurnedGrid(SheetGrid):
    """A grid's columns as rows, which keep the columns' numbers."""

    noun = "column"

    def __init__(self, grid: Grid) -> None:
        if len(grid) > limits.MAX_COLUMNS:
            raise UserError(
                f"{grid.name} has more than the {limits.MAX_COLUMNS:,} rows that can be turned "
                "into columns; choose fewer cells."
            )
        rows = grid.typed_rows(0, len(grid))
        limits.check_shape(grid.name, max(map(len, rows), default=0), len(rows))
        super().__init__(grid.name, list(map(list, zip_longest(*rows, fillvalue=""))), list)
        self.separator = grid.separator
        self.starts_table = self.ends_table = grid.starts_table
        self._left = grid.left if isinstance(grid, RangeGrid) else 0

    def numbers(self, start: int, count: int) -> NDArray[np.int64]:
        return super().numbers(self._left + start, count)

    def index(self, number: int) -> int:
        return super().index(number - self._left)

"""Tables that stand side by side, with an empty column between them."""

from itertools import islice

from nbfreq_desktop.progress import Progress
from nbfreq_desktop.tables.layout.profiles import LayoutRows
from nbfreq_desktop.tables.model.grid import Body, Grid, ParsePlan, Row
from nbfreq_desktop.tables.model.table import Table
from nbfreq_desktop.tables.vocabulary import is_heading

#: The empty columns are looked for in so many rows.
_SEARCHED_ROWS = 12
#: Each strip costs one reading of the file. With more strips than this, or all of them this
#: long, the empty columns are taken for the spacing of one exported table.
_MOST_STRIPS, _LONG_TABLE = 12, 2_000


class Strip(Grid):
    """The columns of a grid from `left` up to `right`, or to its last if that is None."""

    def __init__(self, grid: Grid, left: int, right: int | None, grid_width: int) -> None:
        self.name, self.noun, self.separator = grid.name, grid.noun, grid.separator
        self.numbers, self.index = grid.numbers, grid.index  # type: ignore[method-assign]
        self._grid, self.left, self._right, self._grid_width = grid, left, right, grid_width

    def rows(self, start: int, count: int) -> list[Row]:
        return [row[self.left : self._right] for row in self._grid.rows(start, count)]

    def body(
        self, start: int, stop: int | None, width: int, plan: ParsePlan, progress: Progress
    ) -> Body:
        left = self.left
        plan = plan._replace(
            blanks={left + column_index: blank for column_index, blank in plan.blanks.items()},
            lengths={left + column_index: length for column_index, length in plan.lengths.items()},
            integers_only=frozenset(left + column_index for column_index in plan.integers_only),
        )
        body = self._grid.body(
            start, stop, self._grid_width if self._right else left + width, plan, progress
        )
        overflow = {} if self._right else body.overflow
        return Body(body.columns[left : left + width], overflow, body.comments)


def strips_of(file_rows: LayoutRows) -> list[Strip]:
    """The runs of two or more filled columns between empty ones; none unless there are several."""
    rows = list(islice(file_rows.content_rows(0), _SEARCHED_ROWS))
    filled = set().union(*(row.filled_columns for row in rows))
    left_edges = [
        column_index
        for column_index in sorted(filled)
        if column_index - 1 not in filled and column_index + 1 in filled
    ]
    if not 1 < len(left_edges) <= _MOST_STRIPS or file_rows[_LONG_TABLE].filled_columns.issuperset(
        left_edges
    ):
        return []
    spans = zip([0, *left_edges[1:]], [*left_edges[1:], None], strict=True)
    return [Strip(file_rows.grid, *span, max(map(len, rows))) for span in spans]


def are_unrelated(tables: list[Table]) -> bool:
    """Whether strips are separate tables: their lengths differ, and each labels its own rows."""
    names = {column.name for column in tables[0].columns}
    firsts = [table.columns[0] for table in tables[1:]]
    have_row_labels = all(
        c.kind != "number" or c.name in names or is_heading(c.name) for c in firsts
    )
    whole = all(column.used().all() for column in firsts) and not any(t.offers for t in tables)
    return have_row_labels and whole and len({int(table.source_rows[-1]) for table in tables}) > 1

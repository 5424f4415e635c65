"""Tables that stand side by side, with an empty column between them."""

from itertools import islice

from nbfreq_desktop.progress import Progress
from nbfreq_desktop.tables.layout.lines import LayoutRows
from nbfreq_desktop.tables.model.grid import Body, Grid, Plan, Row
from nbfreq_desktop.tables.model.table import Table
from nbfreq_desktop.tables.vocabulary import is_heading

#: The empty columns are looked for in so many rows.
_SEARCHED_ROWS = 12
#: Each strip costs a reading of the file. More of them, or all this long, are a program's layout.
_MOST_STRIPS, _LONG = 12, 2_000


class Strip(Grid):
    """The columns of a grid from `left` up to `right`, or to its last if that is None."""

    def __init__(self, grid: Grid, left: int, right: int | None, whole: int) -> None:
        self.name, self.noun, self.separator = grid.name, grid.noun, grid.separator
        self.numbers, self.index = grid.numbers, grid.index  # type: ignore[method-assign]
        self._grid, self.left, self._right, self._whole = grid, left, right, whole

    def rows(self, start: int, count: int) -> list[Row]:
        return [row[self.left : self._right] for row in self._grid.rows(start, count)]

    def body(self, start: int, stop: int | None, width: int, plan: Plan, done: Progress) -> Body:
        left = self.left
        plan = plan._replace(
            blanks={left + place: blank for place, blank in plan.blanks.items()},
            lengths={left + place: length for place, length in plan.lengths.items()},
            whole_only=frozenset(left + place for place in plan.whole_only),
        )
        body = self._grid.body(
            start, stop, self._whole if self._right else left + width, plan, done
        )
        overflow = {} if self._right else body.overflow
        return Body(body.columns[left : left + width], overflow, body.comments)


def strips_of(lines: LayoutRows) -> list[Strip]:
    """Each has two columns or more. There are none unless there are several."""
    rows = list(islice(lines.live(0), _SEARCHED_ROWS))
    filled = set().union(*(line.places for line in rows))
    lefts = [place for place in sorted(filled) if place - 1 not in filled and place + 1 in filled]
    if not 1 < len(lefts) <= _MOST_STRIPS or lines[_LONG].places.issuperset(lefts):
        return []
    spans = zip([0, *lefts[1:]], [*lefts[1:], None], strict=True)
    return [Strip(lines.grid, *span, max(map(len, rows))) for span in spans]


def are_unrelated(tables: list[Table]) -> bool:
    """Whether their lengths differ and each names its own rows. If not, a gap is only spacing."""
    names = {column.name for column in tables[0].columns}
    firsts = [table.columns[0] for table in tables[1:]]
    keyed = all(c.kind != "number" or c.name in names or is_heading(c.name) for c in firsts)
    whole = all(column.used().all() for column in firsts) and not any(t.offers for t in tables)
    return keyed and whole and len({int(table.source_rows[-1]) for table in tables}) > 1

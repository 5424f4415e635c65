"""Rows as the layout sees them: what kind of thing each cell holds, and each column."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import islice, zip_longest

from nbfreq_desktop.tables.model.column import State
from nbfreq_desktop.tables.model.grid import Grid, Row, is_comment
from nbfreq_desktop.tables.values.cells import CURRENCY, read_cell
from nbfreq_desktop.tables.values.clocks import is_moment

#: What a cell holds. A measure is a number with a unit, and a mark is NA, <0.8 or the like.
BLANK, MARK, TEXT, NUMBER, MEASURE, DATE = " -tnmd"
VALUES = frozenset((NUMBER, MEASURE, DATE))
#: Columns past this many say nothing new about the layout.
_WIDEST = 80
#: Enough rows to show what their columns hold, and few enough to lie in one table.
_RUN = 16
#: A header has no more rows than this.
TALLEST_HEADER = 6
#: A column may have a stray word in this many values and still be one of values.
_VALUES_TO_A_WORD = 3
#: One name in more than this many may also be a value of its column, as "homeless" is.
_WORDS_TO_AN_ECHO = 4
_SETTING = re.compile(
    r"(?i).*[:=]|(?:title|operator|author|user|instrument|device|source|data source|project|"
    r"experiment|version|created|exported|generated|last updated|file|serial|parameter|setting|"
    r"key)(?: \w+)?"
)


@lru_cache(4096)
def kind_of(cell: str) -> str:
    read = read_cell(cell)
    if read.state in (State.VALUE, State.FLAGGED):
        # Accountants write the currency in the first row only.
        return MEASURE if read.unit and not re.fullmatch(CURRENCY, read.unit) else NUMBER
    if read.state == State.UNREADABLE:
        return DATE if is_moment(cell) else TEXT
    return MARK if cell else BLANK


class LayoutRow:
    """One row of the file. It is live unless it is empty or a comment."""

    def __init__(self, index: int, cells: Row, comments: bool = True) -> None:
        self.index, self.cells = index, cells
        self.places = {place for place, cell in enumerate(cells) if cell}
        self.filled, self.extent = len(self.places), max(self.places, default=-1) + 1
        self.lead = next(filter(None, cells), "")
        self.live = bool(self.lead) and not (comments and is_comment(cells))

    def __len__(self) -> int:
        return len(self.cells)

    def cell(self, place: int) -> str:
        return self.cells[place] if place < len(self.cells) else ""

    def kind(self, place: int) -> str:
        return kind_of(self.cell(place))

    @cached_property
    def kinds(self) -> str:
        return "".join(map(kind_of, self.cells[:_WIDEST]))

    @property
    def has_values(self) -> bool:
        return not VALUES.isdisjoint(self.kinds)

    @property
    def has_digit(self) -> bool:
        return any(map(str.isdigit, "".join(self.cells)))

    @property
    def is_pair(self) -> bool:
        """A word and at most one cell after it, as in "Gain, 2"."""
        return self.filled <= 2 and self.kind(0) == TEXT

    @property
    def is_rule(self) -> bool:
        """A line drawn with dashes, which is longer than any mark of a missing value."""
        drawn = len(self.lead) > 2 and not "".join(self.cells).strip("-=+:_")
        return drawn and self.cells != ["---"]

    @property
    def is_keyed(self) -> bool:
        return len(self.lead) > 1 and self.lead[-1] in ":="

    @property
    def is_setting(self) -> bool:
        return self.lead.endswith("=") or (self.filled <= 2 and bool(_SETTING.fullmatch(self.lead)))

    def has_names_for(self, row: "LayoutRow") -> bool:
        """Whether it has a name of its own for each cell of a row, but perhaps the first."""
        own = [self.cell(place) for place in row.places if place or self.cell(0)]
        return all(own) and len(set(own)) == len(own) > 0


class Shape:
    """What the columns of some rows hold."""

    def __init__(self, rows: list[LayoutRow]) -> None:
        self.rows = rows
        self.places: set[int] = set().union(*(row.places for row in rows))
        self.extent = max(self.places, default=-1) + 1
        #: How many cells a row fills, as a rule.
        self.fill = sorted(row.filled for row in rows)[len(rows) // 2] if rows else 0
        #: The columns of values, each with its kind; those with no word at all; those of words.
        self.values: dict[int, str] = {}
        self.pure: list[int] = []
        self.labels: list[int] = []
        for place, kinds in enumerate(zip_longest(*(row.kinds for row in rows))):
            words = kinds.count(TEXT)
            if sum(map(kinds.count, VALUES)) >= max(_VALUES_TO_A_WORD * words, 1):
                self.values[place] = max((NUMBER, MEASURE, DATE), key=kinds.count)
                self.pure += [] if words else [place]
            elif words:
                self.labels.append(place)

    def above(self, line: LayoutRow) -> "Shape":
        rows = [row for row in self.rows if row.index < line.index]
        return Shape(rows) if 0 < len(rows) < len(self.rows) else self

    def native(self, line: LayoutRow) -> int:
        """How many of a row's cells are values like those of their column."""
        found = ((line.kind(place), kind) for place, kind in self.values.items())
        return sum(own == kind or (own, kind) == (NUMBER, MEASURE) for own, kind in found)

    def foreign(self, line: LayoutRow) -> int:
        """How many stand in a column of values and are something else."""
        return sum(line.kind(p) not in (BLANK, MARK) for p in self.values) - self.native(line)

    def words(self, line: LayoutRow) -> set[str]:
        """A row's words in the columns that have none."""
        return {line.cell(place) for place in self.pure if line.kind(place) == TEXT}

    def has_words_of(self, line: LayoutRow) -> bool:
        """Whether a good part of a row's words recur in their columns, as names seldom do."""
        words = [place for place, kind in enumerate(line.kinds) if kind == TEXT]
        rows = [row for row in self.rows if row is not line and row.has_values]
        recurring = sum(any(row.cell(p) == line.cell(p) for row in rows) for p in words)
        return recurring > 0 and recurring * _WORDS_TO_AN_ECHO >= len(words)

    def label(self, line: LayoutRow) -> str | None:
        return line.cell(self.labels[0]) if self.labels else None

    def is_unlabelled(self, line: LayoutRow) -> bool:
        """Whether a row lacks the label, or the first cell, that the others have."""
        place = self.labels[0] if self.labels else min(self.places, default=0)
        return not line.cell(place) and all(row.cell(place) for row in self.rows if row is not line)

    def is_covered_by(self, line: LayoutRow) -> bool:
        """Whether a row has names for most columns. That of the row names may have none."""
        unnamed = not line.cell(0) and 0 in self.places
        return line.filled > 0 and (line.filled + unnamed) * 2 > self.fill

    def is_named_by(self, line: LayoutRow) -> bool:
        """Whether a row has a word over every column of values, but perhaps that of row numbers."""
        places = [p for p in self.values if self.rows[0].cell(p) or line.cell(p)]
        named = [line.cell(place) for place in places if place or line.cell(0)]
        return bool(named) and all(named) and self.foreign(line) * 2 > len(named)


class LayoutRows:
    """The rows of a grid before `stop`, fetched as they are needed."""

    def __init__(self, grid: Grid, stop: int | None = None, comments: bool = True) -> None:
        self.grid, self.stop, self.comments = grid, stop, comments
        self.known: dict[int, LayoutRow] = {}

    def get(self, index: int) -> LayoutRow | None:
        if index < 0 or (self.stop is not None and index >= self.stop):
            return None
        if index not in self.known:
            for cells in self.grid.rows(index, 1):
                self.known[index] = LayoutRow(index, cells, self.comments)
        return self.known.get(index)

    def __getitem__(self, index: int) -> LayoutRow:
        """An empty row where there is none."""
        line = self.get(index)
        return LayoutRow(index, []) if line is None else line

    def each(self, start: int, step: int = 1) -> Iterator[LayoutRow]:
        while (line := self.get(start)) is not None:
            yield line
            start += step

    def live(self, start: int, step: int = 1) -> Iterator[LayoutRow]:
        return (line for line in self.each(start, step) if line.live)

    def shape(self, start: int) -> Shape:
        """Of the rows from the next with a value on, until a gap or another shape ends them."""
        ahead = islice(self.live(start), TALLEST_HEADER + 1)
        if (first := next((line for line in ahead if line.has_values), None)) is None:
            return Shape([])
        rows, header = [first], [self[first.index - up].cells for up in range(1, TALLEST_HEADER)]
        for line in islice(self.live(first.index + 1), _RUN - 1):
            unlike = len(line) != len(first) and (not line.has_values or len(rows) > 2)
            again = line.filled > 1 and not line.has_values and line.cells in header
            if (
                unlike
                or again
                or line.is_rule
                or (self.is_apart(line) and len(rows) > line.has_values)
            ):
                break
            rows.append(line)
        while not rows[-1].has_values and rows[-1].filled == 1 < first.filled:
            rows.pop()
        return Shape(rows)

    def is_listed(self, line: LayoutRow) -> bool:
        """Whether it is a pair right below another, as settings are."""
        return all(row.is_pair and row.filled == 2 for row in (line, self[line.index - 1]))

    def is_apart(self, line: LayoutRow) -> bool:
        """Whether an empty row sets it off, which in a double-spaced file says nothing."""
        if line.index == 0 or self[line.index - 1].filled:
            return False
        before = next(self.live(line.index - 1, -1), line)
        spaced = before.has_values and before.index > 0 and not self[before.index - 1].filled
        return not (spaced and len(before) == len(line))

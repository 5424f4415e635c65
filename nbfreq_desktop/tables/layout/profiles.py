"""Classifies cells, rows and columns by what they hold, for the rules that find a table.

A "value" is a number or a date, and a "word" is any other text but a missing-value mark.
"""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import islice, zip_longest

from nbfreq_desktop.tables.model.column import State
from nbfreq_desktop.tables.model.grid import Grid, Row, is_comment
from nbfreq_desktop.tables.values.cells import CURRENCY, read_cell
from nbfreq_desktop.tables.values.clocks import is_moment

#: The kinds of cell, one letter each, so that a row's kinds make a string. MARK is NA, <0.8 or
#: the like.
BLANK, MARK, TEXT, NUMBER, NUMBER_WITH_UNIT, DATE = " -tnmd"
VALUE_KINDS = frozenset((NUMBER, NUMBER_WITH_UNIT, DATE))
#: Columns past this many say nothing new about the layout.
_MOST_PROFILED_COLUMNS = 80
#: Enough rows to show what their columns hold, and few enough to lie in one table.
_PROFILED_ROWS = 16
#: A header has no more rows than this.
MOST_HEADER_ROWS = 6
#: A column of values may have one stray word for every so many values.
_VALUES_PER_STRAY_WORD = 3
#: A header may have one name in more than this many that also occurs in its column.
_NAMES_PER_RECURRENCE = 4
_SETTING = re.compile(
    r"(?i).*[:=]|(?:title|operator|author|user|instrument|device|source|data source|project|"
    r"experiment|version|created|exported|generated|last updated|file|serial|parameter|setting|"
    r"key)(?: \w+)?"
)


@lru_cache(4096)
def kind_of(cell: str) -> str:
    """What a cell holds: BLANK, MARK, TEXT, NUMBER, NUMBER_WITH_UNIT or DATE."""
    read = read_cell(cell)
    if read.state in (State.VALUE, State.FLAGGED):
        # Accountants write the currency in the first row only.
        return NUMBER_WITH_UNIT if read.unit and not re.fullmatch(CURRENCY, read.unit) else NUMBER
    if read.state == State.UNREADABLE:
        return DATE if is_moment(cell) else TEXT
    return MARK if cell else BLANK


class LayoutRow:
    """One row of the file.

    Attributes
    ----------
    index : int
        Its position in the grid, from 0.
    filled_columns : set of int
        The columns in which it has a cell that is not empty; `filled_count` is their number.
    used_width : int
        Its length without trailing empty cells.
    first_text : str
        Its first cell that is not empty.
    has_content : bool
        False for an empty row or a comment.
    """

    def __init__(self, index: int, cells: Row, comments: bool = True) -> None:
        self.index, self.cells = index, cells
        self.filled_columns = {column_index for column_index, cell in enumerate(cells) if cell}
        self.filled_count = len(self.filled_columns)
        self.used_width = max(self.filled_columns, default=-1) + 1
        self.first_text = next(filter(None, cells), "")
        self.has_content = bool(self.first_text) and not (comments and is_comment(cells))

    def __len__(self) -> int:
        return len(self.cells)

    def cell(self, column_index: int) -> str:
        return self.cells[column_index] if column_index < len(self.cells) else ""

    def kind(self, column_index: int) -> str:
        return kind_of(self.cell(column_index))

    @cached_property
    def kinds(self) -> str:
        return "".join(map(kind_of, self.cells[:_MOST_PROFILED_COLUMNS]))

    @property
    def has_values(self) -> bool:
        return not VALUE_KINDS.isdisjoint(self.kinds)

    @property
    def has_digit(self) -> bool:
        return any(map(str.isdigit, "".join(self.cells)))

    @property
    def is_pair(self) -> bool:
        """A word and at most one cell after it, as in "Gain, 2"."""
        return self.filled_count <= 2 and self.kind(0) == TEXT

    @property
    def is_ruled_line(self) -> bool:
        """A line drawn with dashes, which is longer than any mark of a missing value."""
        only_dashes = len(self.first_text) > 2 and not "".join(self.cells).strip("-=+:_")
        return only_dashes and self.cells != ["---"]

    @property
    def starts_with_key(self) -> bool:
        return len(self.first_text) > 1 and self.first_text[-1] in ":="

    @property
    def is_setting(self) -> bool:
        return self.first_text.endswith("=") or (
            self.filled_count <= 2 and bool(_SETTING.fullmatch(self.first_text))
        )

    def has_names_for(self, row: "LayoutRow") -> bool:
        """Whether it has a distinct name over each filled cell of `row`; the first may lack one."""
        own = [
            self.cell(column_index)
            for column_index in row.filled_columns
            if column_index or self.cell(0)
        ]
        return all(own) and len(set(own)) == len(own) > 0


class ColumnProfile:
    """Which columns of some rows hold values and which hold words, to test other rows against."""

    def __init__(self, rows: list[LayoutRow]) -> None:
        self.rows = rows
        self.filled_columns: set[int] = set().union(*(row.filled_columns for row in rows))
        self.used_width = max(self.filled_columns, default=-1) + 1
        #: The median number of filled cells in a row.
        self.usual_filled_count = (
            sorted(row.filled_count for row in rows)[len(rows) // 2] if rows else 0
        )
        #: The columns that hold values, each with their usual kind.
        self.value_columns: dict[int, str] = {}
        #: Those of them that hold no word at all.
        self.wordless_columns: list[int] = []
        #: The columns that hold words.
        self.label_columns: list[int] = []
        for column_index, kinds in enumerate(zip_longest(*(row.kinds for row in rows))):
            words = kinds.count(TEXT)
            if sum(map(kinds.count, VALUE_KINDS)) >= max(_VALUES_PER_STRAY_WORD * words, 1):
                self.value_columns[column_index] = max(
                    (NUMBER, NUMBER_WITH_UNIT, DATE), key=kinds.count
                )
                self.wordless_columns += [] if words else [column_index]
            elif words:
                self.label_columns.append(column_index)

    def above(self, row: LayoutRow) -> "ColumnProfile":
        """The profile of only those of its rows that lie above `row`, if there are any."""
        rows = [other for other in self.rows if other.index < row.index]
        return ColumnProfile(rows) if 0 < len(rows) < len(self.rows) else self

    def count_fitting(self, row: LayoutRow) -> int:
        """How many of a row's cells are values of their column's kind."""
        found = (
            (row.kind(column_index), kind) for column_index, kind in self.value_columns.items()
        )
        return sum(own == kind or (own, kind) == (NUMBER, NUMBER_WITH_UNIT) for own, kind in found)

    def count_misfits(self, row: LayoutRow) -> int:
        """How many of a row's cells stand in a column of values but are of another kind."""
        return sum(
            row.kind(col) not in (BLANK, MARK) for col in self.value_columns
        ) - self.count_fitting(row)

    def stray_words(self, row: LayoutRow) -> set[str]:
        """A row's words in the columns that otherwise hold only values."""
        return {
            row.cell(column_index)
            for column_index in self.wordless_columns
            if row.kind(column_index) == TEXT
        }

    def shares_words_with(self, row: LayoutRow) -> bool:
        """Whether a good part of a row's words recur in their columns, as names seldom do."""
        words = [column_index for column_index, kind in enumerate(row.kinds) if kind == TEXT]
        rows = [other for other in self.rows if other is not row and other.has_values]
        recurring = sum(any(other.cell(col) == row.cell(col) for other in rows) for col in words)
        return recurring > 0 and recurring * _NAMES_PER_RECURRENCE >= len(words)

    def label(self, row: LayoutRow) -> str | None:
        """A row's cell in the first column of words; None if there is no such column."""
        return row.cell(self.label_columns[0]) if self.label_columns else None

    def is_unlabelled(self, row: LayoutRow) -> bool:
        """Whether a row lacks the label, or the first cell, that the others have."""
        column_index = (
            self.label_columns[0] if self.label_columns else min(self.filled_columns, default=0)
        )
        return not row.cell(column_index) and all(
            other.cell(column_index) for other in self.rows if other is not row
        )

    def is_mostly_filled_by(self, row: LayoutRow) -> bool:
        """Whether a row fills over half as many cells as usual, as a header must.

        An empty first cell counts as filled, since a column of row names often has no name.
        """
        unnamed = not row.cell(0) and 0 in self.filled_columns
        return row.filled_count > 0 and (row.filled_count + unnamed) * 2 > self.usual_filled_count

    def is_named_by(self, row: LayoutRow) -> bool:
        """Whether a row has a word over every column of values, but perhaps that of row numbers."""
        column_indices = [
            col for col in self.value_columns if self.rows[0].cell(col) or row.cell(col)
        ]
        named = [
            row.cell(column_index) for column_index in column_indices if column_index or row.cell(0)
        ]
        return bool(named) and all(named) and self.count_misfits(row) * 2 > len(named)


class LayoutRows:
    """The rows of a grid before `stop`, fetched as they are needed."""

    def __init__(self, grid: Grid, stop: int | None = None, comments: bool = True) -> None:
        self.grid, self.stop, self.comments = grid, stop, comments
        self.fetched: dict[int, LayoutRow] = {}

    def get(self, index: int) -> LayoutRow | None:
        if index < 0 or (self.stop is not None and index >= self.stop):
            return None
        if index not in self.fetched:
            for cells in self.grid.rows(index, 1):
                self.fetched[index] = LayoutRow(index, cells, self.comments)
        return self.fetched.get(index)

    def __getitem__(self, index: int) -> LayoutRow:
        """An empty row where there is none."""
        row = self.get(index)
        return LayoutRow(index, []) if row is None else row

    def all_rows(self, start: int, step: int = 1) -> Iterator[LayoutRow]:
        """The rows from `start` on; upwards if `step` is -1."""
        while (row := self.get(start)) is not None:
            yield row
            start += step

    def content_rows(self, start: int, step: int = 1) -> Iterator[LayoutRow]:
        """As `all_rows`, without empty rows and comments."""
        return (row for row in self.all_rows(start, step) if row.has_content)

    def profile_from(self, start: int) -> ColumnProfile:
        """The profile of the next run of rows with values, from `start` on.

        The run ends at a gap, a ruled line, a repeated header or a change of length.
        """
        ahead = islice(self.content_rows(start), MOST_HEADER_ROWS + 1)
        if (first := next((row for row in ahead if row.has_values), None)) is None:
            return ColumnProfile([])
        rows = [first]
        header = [self[first.index - distance].cells for distance in range(1, MOST_HEADER_ROWS)]
        for row in islice(self.content_rows(first.index + 1), _PROFILED_ROWS - 1):
            length_changes = len(row) != len(first) and (not row.has_values or len(rows) > 2)
            repeats_header = row.filled_count > 1 and not row.has_values and row.cells in header
            if (
                length_changes
                or repeats_header
                or row.is_ruled_line
                or (self.follows_gap(row) and len(rows) > row.has_values)
            ):
                break
            rows.append(row)
        while not rows[-1].has_values and rows[-1].filled_count == 1 < first.filled_count:
            rows.pop()
        return ColumnProfile(rows)

    def is_in_settings_list(self, row: LayoutRow) -> bool:
        """Whether this row and the one above are both a word and a value, as settings are."""
        return all(
            other.is_pair and other.filled_count == 2 for other in (row, self[row.index - 1])
        )

    def follows_gap(self, row: LayoutRow) -> bool:
        """Whether an empty row lies above it, unless the whole file is double-spaced."""
        if row.index == 0 or self[row.index - 1].filled_count:
            return False
        before = next(self.content_rows(row.index - 1, -1), row)
        double_spaced = (
            before.has_values and before.index > 0 and not self[before.index - 1].filled_count
        )
        return not (double_spaced and len(before) == len(row))

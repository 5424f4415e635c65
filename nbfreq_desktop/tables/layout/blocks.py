"""A file is a list of blocks: tables, and the settings and notes between them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, takewhile

from nbfreq_desktop.tables.layout import rules
from nbfreq_desktop.tables.layout.body import Loader
from nbfreq_desktop.tables.layout.ends import end_of_data, is_settings_list, starts_new_table
from nbfreq_desktop.tables.layout.header import TableStart
from nbfreq_desktop.tables.layout.profiles import MOST_HEADER_ROWS, LayoutRow, LayoutRows
from nbfreq_desktop.tables.layout.start import find_start

#: So many rows or cells are examined one by one. Beyond them, `Loader` finds the unusual rows.
_EXAMINED_ROWS, _EXAMINED_CELLS = 30, 1_000
#: Past this many tables, the rest of a file counts as notes.
_MOST_BLOCKS = 1_000
#: Pairs of a word and a value are settings up to this many; more are a table.
_MOST_SETTINGS = 100
#: What a column of words weighs beside one of values, which is what users come for.
_WORDS_WEIGHT = 0.25
#: A table that a later, wider one continues is preferred if it has this share of its rows.
_FAIR_SHARE = 1 / 3
_PAGE = re.compile(r"(?i)\b(?:page|seite|página) \d+|\bcontinued\b")


@dataclass(eq=False)
class Block:
    """The rows of one table, from its header to its last row of data."""

    start: TableStart
    #: The index after its last row.
    stop: int
    title: str
    #: The rows within it that repeat the header or lead up to that.
    repeats: list[int] = field(default_factory=list)

    @property
    def rows(self) -> int:
        return self.stop - self.start.body - len(self.repeats)


class TableFinder:
    """Divides a file into blocks, and says which of them is the main table."""

    def __init__(self, file_rows: LayoutRows, loader: Loader, rules_off: tuple[str, ...]) -> None:
        self.file_rows, self.loader, self.rules_off = file_rows, loader, rules_off
        self._end = 0

    def all_blocks(self) -> list[Block]:
        found: list[Block] = []
        top = 0
        while len(found) < _MOST_BLOCKS and (start := find_start(self.file_rows, top)):
            found += self._text_table_above(top, start.first)
            block, header_follows = self.block_from(start, top)
            if block.rows > 0:
                found.append(block)
            if not header_follows:
                break
            top = block.stop
        return found

    def _text_table_above(self, top: int, stop: int) -> list[Block]:
        """A table with no values, such as a list of variables, among the notes above another."""
        above = LayoutRows(self.file_rows.grid, stop, self.file_rows.comments)
        start = find_start(above, top) if stop - top > 2 else None
        if (
            start is None
            or start.names is None
            or start.profile.usual_filled_count < 3
            or start.profile.value_columns
        ):
            return []
        stop = end_of_data(above, start, stop, header_follows=True)
        return [Block(start, stop, self._title(start.first, top))]

    def block_from(
        self, start: TableStart, top: int, to_the_end: bool = False
    ) -> tuple[Block, bool]:
        """The table from `start` on, and whether another follows it.

        With `to_the_end`, every remaining row belongs to it. Its title is sought up to row `top`.
        """
        file_rows = self.file_rows
        block = Block(start, start.body, self._title(start.first, top))
        if not start.profile.rows:
            return block, False
        header = [file_rows[index].cells for index in range(start.first, start.body)]
        names = None if start.names is None else file_rows[start.names]
        may_end = not to_the_end and rules.OTHER_TABLES.key not in self.rules_off
        resume_at, in_settings = start.body, is_settings_list(file_rows, start)
        for count, row in enumerate(self._rows_to_examine(start, in_settings), 1):
            if count % _EXAMINED_CELLS == 0:
                self.loader.progress(1)
            if row.index < resume_at or not row.has_content:
                continue
            if _repeats_names(row, names) and rules.REPEATS.key not in self.rules_off:
                first = row.index
                while first > resume_at and file_rows[first - 1].cells in header:
                    first -= 1
                end = max(end_of_data(file_rows, start, first, header_follows=True), resume_at)
                title = self._title(first, end)
                # Pivot tables name their measure in a row above the names.
                upper = file_rows[first - 1]
                has_other_measure = (
                    first == row.index
                    and start.first < (start.names or 0)
                    and upper.index >= end
                    and upper.filled_count > 1
                )
                if may_end and (has_other_measure or _titles_differ(title, block.title)):
                    block.stop = end
                    return block, True
                resume_at = row.index + 1
                while resume_at - row.index < len(header) and file_rows[resume_at].cells in header:
                    resume_at += 1
                block.repeats += range(end, resume_at)
            elif may_end and starts_new_table(file_rows, row, start, in_settings):
                # It may yet be a title above the table's own header.
                ahead = takewhile(
                    lambda other: not other.has_values, file_rows.content_rows(row.index + 1)
                )
                if not any(_repeats_names(other, names) for other in ahead):
                    block.stop = max(
                        end_of_data(file_rows, start, row.index, header_follows=True), resume_at
                    )
                    return block, True
        block.stop = self._end
        if not to_the_end and rules.BELOW.key not in self.rules_off:
            block.stop = max(
                end_of_data(file_rows, start, block.stop, header_follows=False), resume_at
            )
        return block, False

    def _rows_to_examine(self, start: TableStart, in_settings: bool) -> Iterator[LayoutRow]:
        """The first rows, and later ones that may not be data. Leaves `_end` at the file's end."""
        examined = max(
            min(_EXAMINED_ROWS, _EXAMINED_CELLS // len(start.profile.rows[0])), MOST_HEADER_ROWS
        )
        if in_settings:
            examined += _MOST_SETTINGS
        self._end = start.body
        for row in islice(self.file_rows.all_rows(start.body), examined):
            self._end = row.index + 1
            yield row
        while self.file_rows.get(self._end) is not None:
            indices, self._end = self.loader.unusual_rows(start, self._end)
            yield from (self.file_rows[index] for index in indices)

    def _title(self, first: int, top: int) -> str:
        """The nearest row of one cell above a header."""
        for row in islice(
            self.file_rows.all_rows(first - 1, -1), min(first - top, MOST_HEADER_ROWS)
        ):
            if row.filled_count == 1 and not row.is_ruled_line:
                return row.first_text.strip("[]#*:= ")
        return ""

    def is_settings(self, block: Block) -> bool:
        """Whether a block is settings or a stray line, and so is not offered as a table."""
        start = block.start
        if block.rows == 1 and (start.names is None or start.profile.used_width == 1):
            return True
        return block.rows <= _MOST_SETTINGS and is_settings_list(self.file_rows, start)

    def main_block(self, blocks: list[Block]) -> int:
        """The index of the largest table, or of an earlier one that it continues and widens."""

        def size(block: Block) -> float:
            profile = block.start.profile
            return block.rows * (
                len(profile.value_columns) + _WORDS_WEIGHT * len(profile.label_columns)
            )

        def first_row(block: Block) -> dict[str, str]:
            start = block.start
            names = [] if start.names is None else self.file_rows[start.names].cells
            return {
                name: self.file_rows[start.body].cell(at) for at, name in enumerate(names) if name
            }

        largest = max(blocks, key=size)
        wide, at = first_row(largest), blocks.index(largest)
        continued_by_largest = (
            column_index
            for column_index, own in enumerate(map(first_row, blocks[:at]))
            if list(own)[:1] == list(wide)[:1]
            and own.keys() < wide.keys()
            and not own.items() < wide.items()
            and blocks[column_index].rows >= _FAIR_SHARE * largest.rows
        )
        return next(continued_by_largest, at)


def _repeats_names(row: LayoutRow, names: LayoutRow | None) -> bool:
    return names is not None and row.cells[: row.used_width] == names.cells[: names.used_width]


def _titles_differ(title: str, other: str) -> bool:
    """Tables under one header but different titles are different tables; pages are not."""
    return bool(title and other) and title != other and not _PAGE.search(title)

"""A file is a list of blocks: tables, and the settings and notes between them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice, takewhile

from nbfreq_desktop.tables.layout import rules
from nbfreq_desktop.tables.layout.body import Loader
from nbfreq_desktop.tables.layout.ends import foot_of, lists_settings, opens_table
from nbfreq_desktop.tables.layout.header import Start
from nbfreq_desktop.tables.layout.lines import TALLEST_HEADER, LayoutRow, LayoutRows
from nbfreq_desktop.tables.layout.start import find_start

#: So many rows or cells are looked at one by one. Beyond them the fast parser finds the odd rows.
_NEAR_ROWS, _NEAR_CELLS = 30, 1_000
#: Past this many tables, the rest of a file counts as notes.
_MOST_BLOCKS = 1_000
#: Pairs of a word and a value are settings up to this many; more are a table.
_MOST_SETTINGS = 100
#: What a column of words weighs beside one of values, which is what users come for.
_WORDS_WEIGHT = 0.25
#: A table that a wider one carries on is the main one if it has this share of the other's rows.
_FAIR_SHARE = 1 / 3
_PAGE = re.compile(r"(?i)\b(?:page|seite|página) \d+|\bcontinued\b")


@dataclass(eq=False)
class Block:
    start: Start
    #: The index after its last row.
    stop: int
    title: str
    #: The rows within it that repeat the header or lead up to that.
    repeats: list[int] = field(default_factory=list)

    @property
    def rows(self) -> int:
        return self.stop - self.start.body - len(self.repeats)


class Survey:
    def __init__(self, lines: LayoutRows, loader: Loader, rules_off: tuple[str, ...]) -> None:
        self.lines, self.loader, self.off = lines, loader, rules_off
        self._end = 0

    def blocks(self) -> list[Block]:
        found: list[Block] = []
        top = 0
        while len(found) < _MOST_BLOCKS and (start := find_start(self.lines, top)):
            found += self._words_above(top, start.first)
            block, followed = self.block(start, top)
            if block.rows > 0:
                found.append(block)
            if not followed:
                break
            top = block.stop
        return found

    def _words_above(self, top: int, stop: int) -> list[Block]:
        """A table with no values, such as a list of variables, among the notes above another."""
        above = LayoutRows(self.lines.grid, stop, self.lines.comments)
        start = find_start(above, top) if stop - top > 2 else None
        if start is None or start.names is None or start.shape.fill < 3 or start.shape.values:
            return []
        stop = foot_of(above, start, stop, followed=True)
        return [Block(start, stop, self._title(start.first, top))]

    def block(self, start: Start, top: int, whole: bool = False) -> tuple[Block, bool]:
        """The table from `start` on, and whether another follows. If `whole`, none can."""
        lines = self.lines
        block = Block(start, start.body, self._title(start.first, top))
        if not start.shape.rows:
            return block, False
        header = [lines[index].cells for index in range(start.first, start.body)]
        names = None if start.names is None else lines[start.names]
        may_end = not whole and rules.OTHER_TABLES.key not in self.off
        passed, listing = start.body, lists_settings(lines, start)
        for count, line in enumerate(self._suspects(start, listing), 1):
            if count % _NEAR_CELLS == 0:
                self.loader.progress(1)
            if line.index < passed or not line.live:
                continue
            if _repeats(line, names) and rules.REPEATS.key not in self.off:
                first = line.index
                while first > passed and lines[first - 1].cells in header:
                    first -= 1
                foot = max(foot_of(lines, start, first, followed=True), passed)
                title = self._title(first, foot)
                # Pivot tables name their measure in a row above the names.
                upper = lines[first - 1]
                renamed = (
                    first == line.index
                    and start.first < (start.names or 0)
                    and upper.index >= foot
                    and upper.filled > 1
                )
                if may_end and (renamed or _differ(title, block.title)):
                    block.stop = foot
                    return block, True
                passed = line.index + 1
                while passed - line.index < len(header) and lines[passed].cells in header:
                    passed += 1
                block.repeats += range(foot, passed)
            elif may_end and opens_table(lines, line, start, listing):
                # It may yet be a title above the table's own header.
                ahead = takewhile(lambda row: not row.has_values, lines.live(line.index + 1))
                if not any(_repeats(row, names) for row in ahead):
                    block.stop = max(foot_of(lines, start, line.index, followed=True), passed)
                    return block, True
        block.stop = self._end
        if not whole and rules.BELOW.key not in self.off:
            block.stop = max(foot_of(lines, start, block.stop, followed=False), passed)
        return block, False

    def _suspects(self, start: Start, listing: bool) -> Iterator[LayoutRow]:
        """The rows that may be no data. Once they are all given, `_end` is the end of the file."""
        near = max(min(_NEAR_ROWS, _NEAR_CELLS // len(start.shape.rows[0])), TALLEST_HEADER)
        near += _MOST_SETTINGS * listing
        self._end = start.body
        for line in islice(self.lines.each(start.body), near):
            self._end = line.index + 1
            yield line
        while self.lines.get(self._end) is not None:
            indices, self._end = self.loader.odd_rows(start, self._end)
            yield from (self.lines[index] for index in indices)

    def _title(self, first: int, top: int) -> str:
        """The nearest row of one cell above a header."""
        for line in islice(self.lines.each(first - 1, -1), min(first - top, TALLEST_HEADER)):
            if line.filled == 1 and not line.is_rule:
                return line.lead.strip("[]#*:= ")
        return ""

    def is_settings(self, block: Block) -> bool:
        start = block.start
        if block.rows == 1 and (start.names is None or start.shape.extent == 1):
            return True
        return block.rows <= _MOST_SETTINGS and lists_settings(self.lines, start)

    def main(self, blocks: list[Block]) -> int:
        """The largest table, unless it carries on an earlier one with new rows and columns."""

        def size(block: Block) -> float:
            shape = block.start.shape
            return block.rows * (len(shape.values) + _WORDS_WEIGHT * len(shape.labels))

        def first_row(block: Block) -> dict[str, str]:
            start = block.start
            names = [] if start.names is None else self.lines[start.names].cells
            return {name: self.lines[start.body].cell(at) for at, name in enumerate(names) if name}

        largest = max(blocks, key=size)
        wide, at = first_row(largest), blocks.index(largest)
        widened = (
            place
            for place, own in enumerate(map(first_row, blocks[:at]))
            if list(own)[:1] == list(wide)[:1]
            and own.keys() < wide.keys()
            and not own.items() < wide.items()
            and blocks[place].rows >= _FAIR_SHARE * largest.rows
        )
        return next(widened, at)


def _repeats(line: LayoutRow, names: LayoutRow | None) -> bool:
    return names is not None and line.cells[: line.extent] == names.cells[: names.extent]


def _differ(title: str, other: str) -> bool:
    """Tables under one header but different titles are different tables; pages are not."""
    return bool(title and other) and title != other and not _PAGE.search(title)

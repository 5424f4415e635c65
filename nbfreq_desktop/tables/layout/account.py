"""The account of an import: what was skipped, and what the user is told about it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from nbfreq_desktop.tables.layout import rules
from nbfreq_desktop.tables.layout.blocks import Block
from nbfreq_desktop.tables.layout.header import Start
from nbfreq_desktop.tables.layout.lines import LayoutRow, LayoutRows
from nbfreq_desktop.tables.layout.names import is_annotation
from nbfreq_desktop.tables.layout.rows import Rows, Sorter
from nbfreq_desktop.tables.layout.rules import Rule, Sure
from nbfreq_desktop.tables.model.grid import Row
from nbfreq_desktop.tables.model.options import Ambiguity, ImportOptions, Notice, Offer, Skipped
from nbfreq_desktop.tables.model.table import counted

#: Rows of one kind past this many are counted in one entry.
_MOST_LISTED = 500
#: The letters of a row that are kept in the list, and that a notice quotes.
_LISTED_LETTERS, _QUOTED_LETTERS = 500, 60
_MOST_NAMED = 3
Indices = Sequence[int] | Rows


def title_of(names: Iterable[str]) -> str:
    return (", ".join(islice(filter(None, names), _MOST_NAMED)) + "…")[:_QUOTED_LETTERS]


def _others(offers: tuple[Offer, ...], at: int) -> list[int]:
    return sorted(set(range(len(offers))) - {at}, key=lambda other: -offers[other].rows)


def choice(offers: tuple[Offer, ...], at: int) -> str:
    named = "; ".join(str(offers[other]) for other in _others(offers, at)[:_MOST_NAMED])
    more = f"; and {rest:,} more" if (rest := len(offers) - 1 - _MOST_NAMED) > 0 else ""
    return f"Of {len(offers):,} tables, {offers[at]} was read. Left out: {named}{more}."


class Account:
    def __init__(self, lines: LayoutRows, options: ImportOptions) -> None:
        self.lines, self.grid, self.options = lines, lines.grid, options
        #: By the index of the first row.
        self.skipped: dict[int, Skipped] = {}
        self.notices: list[Notice] = []
        self.questions: list[Ambiguity] = []

    def number(self, index: int) -> int:
        return int(self.grid.numbers(index, 1)[0])

    def where(self, indices: Indices) -> str:
        """As in "line 4" or "rows 7 to 9"."""
        first, last, noun = self.number(indices[0]), self.number(indices[-1]), self.grid.noun
        if len(indices) == 1:
            return f"{noun} {first}"
        if indices[-1] - indices[0] < len(indices):
            return f"{noun}s {first} to {last}"
        return f"{counted(len(indices), noun)} between {first} and {last}"

    def _text(self, cells: Row) -> str:
        separator = self.grid.separator
        gap = separator if separator and separator.strip() else "  "
        return gap.join(cells).strip(gap)[:_LISTED_LETTERS]

    def _list(self, indices: Indices, cells: Row, why: str) -> None:
        self.skipped[int(indices[0])] = Skipped(self.where(indices), self._text(cells), why)

    def _quoted(self, cells: Row) -> str:
        text = self._text(cells)
        return f"“{text[:_QUOTED_LETTERS]}{'…' * (len(text) > _QUOTED_LETTERS)}”"

    def _tell(
        self, key: str, indices: Indices, what: str, undo: ImportOptions | None, action: str
    ) -> None:
        """Quotes the first of the rows that holds a value, if any does."""
        rows = self._lines(indices)
        shown = next((row for row in rows if row.has_values), max(rows, key=lambda r: r.live))
        example = f"{', such as' if len(rows) > 1 else ':'} {self._quoted(shown.cells)}"
        verb = "was" if len(indices) == 1 else "were"
        text = f"{self.where(indices).capitalize()} {verb} {what}{example * bool(shown.filled)}."
        self.notices.append(Notice(key, text, undo, action))

    def left_out(self, rule: Rule, indices: Indices, undo: ImportOptions | None = None) -> None:
        """Lists rows, and tells of them if `undo` is given, unless they are only lines of prose."""
        listed, rest = self._lines(indices), indices[_MOST_LISTED:]
        for line in listed:
            self._list([line.index], line.cells, rule.one if line.filled else rules.EMPTY.one)
        if len(rest):
            self._list(rest, [], rule.one)
        told = [line.index for line in listed if line.filled or rule == rules.EMPTY]
        if len(rest) and (rule == rules.EMPTY or self.lines[int(rest[-1])].filled):
            told = list(indices)
        prose = not (
            len(rest) or any(row.has_digit or (row.live and row.filled > 1) for row in listed)
        )
        if undo and told and not (prose and rule in (rules.ABOVE, rules.COMMENTS)):
            what, action = (rule.many, "Keep them") if told[1:] else (rule.one, "Keep it")
            why = " as" if rule.sure == Sure.PROOF else ", taken for"
            self._tell(rule.key, told, f"left out{why} {what}", undo, action)

    def _lines(self, indices: Indices) -> list[LayoutRow]:
        return [self.lines[int(index)] for index in indices[:_MOST_LISTED]]

    def offer(self, block: Block) -> Offer:
        start = block.start
        names = self.lines[start.body if start.names is None else start.names]
        title = block.title[:_QUOTED_LETTERS] or title_of(names.cells)
        size = block.rows, len(names.places | start.shape.places)
        return Offer(title, *size, self.where(range(start.first, block.stop)))

    def other_tables(self, offers: tuple[Offer, ...], at: int) -> None:
        others, text = _others(offers, at), choice(offers, at)
        undo = replace(self.options, table=others[0] + 1, header_rows=None, column_types=())
        action = f"Read table {others[0] + 1}" if others[1:] else "Read the other"
        self.notices.append(Notice(rules.OTHER_TABLES.key, text, undo, action))

    def _from(self, start: Start) -> ImportOptions:
        """Options that hold on to a header, whatever rules are turned off."""
        first_row = self.number(start.first)
        return replace(self.options, first_row=first_row, header_rows=len(start.header))

    def outside(self, block: Block, others: list[Block]) -> None:
        """The rows above and below the table."""
        start, tables = block.start, [range(other.start.first, other.stop) for other in others]
        for rows in tables[:_MOST_LISTED]:
            self._list(rows, self.lines[rows.start].cells, rules.OTHER_TABLES.one)
        below = [line.index for line in islice(self.lines.each(block.stop), _MOST_LISTED * 2)]
        taken = np.concatenate([[], *(np.arange(rows.start, rows.stop) for rows in tables)])
        above, notes = (
            np.setdiff1d(each, taken).astype(int) for each in (range(start.first), below)
        )
        keeping = self._from(start).without(*rules.KEEP_ALL)
        if self.options.first_row is None:
            self.left_out(rules.ABOVE, above, keeping.without(rules.ABOVE.key))
        else:
            self.left_out(rules.CHOSEN, above)
        keeping = keeping.without(rules.BELOW.key, *[rules.REPEATS.key] * bool(others))
        titles = any(rows.start > start.first for rows in tables) and not any(
            line.has_digit for line in self._lines(notes)
        )
        self.left_out(rules.BELOW, notes, None if titles else keeping)

    def past_the_last_row(self, stop: int) -> None:
        for at, cells in enumerate(self.grid.rows(stop, _MOST_LISTED + 1)):
            where = self.where([stop + at]) + " and all below" * (at == _MOST_LISTED)
            if any(cells) or at == _MOST_LISTED:
                self.skipped[stop + at] = Skipped(where, self._text(cells), rules.CHOSEN.one)

    def header(self, start: Start) -> None:
        """Tells of rows that were taken as header and might be data, or asks."""
        if self.options.header_rows is not None:
            return
        as_data = replace(self.options, first_row=self.number(start.first), header_rows=0)
        if start.sure == Sure.OPEN:
            question = (
                f"Does {self.where([start.first])}, {self._quoted(self.lines[start.first].cells)}, "
                "hold data or the names of the columns?"
            )
            readings = (("It holds data", 0), ("It holds the names", 1))
            answers = tuple((text, replace(self.options, header_rows=n)) for text, n in readings)
            self.questions.append(Ambiguity(question, answers, ()))
        if start.names is None:
            return
        if start.sure == Sure.LIKELY:
            rule = rules.NUMBERS_AS_NAMES
            self._tell(rule.key, [start.names], f"read as {rule.one}", as_data, "Read it as data")
        upper = self._lines(range(start.first + 1, start.names))
        top = start.first if any(row.has_values for row in upper) else start.names
        below = range(top + 1, start.body)
        if any(row.has_digit or not is_annotation(row.cells) for row in self._lines(below)):
            rule, undo = rules.DESCRIPTIONS, replace(as_data, header_rows=below.start - start.first)
            self._tell(rule.key, below, f"read as {rule.one}", undo, "Read as data")

    def within(self, sorter: Sorter) -> None:
        first, loaded, options = sorter.first, sorter.loaded, self.options
        for rule, rows in sorter.skipped.items():
            # An empty line is spacing, but a row of empty cells may be an observation.
            spacing = rule == rules.EMPTY and len(sorter.line(rows[0])) < max(len(loaded.names), 2)
            undo = options.without(rule.key)
            if rule == rules.REPEATS:
                undo = self._from(loaded.start).without(rule.key, *rules.KEEP_ALL)
            self.left_out(rule, rows + first, None if spacing else undo)
        if doubt := sorter.kept_in_doubt():
            key, rows, why = doubt
            last = rows[-1] == sorter.size - 1 and rows[0] > 0
            cut = replace(options, last_row=self.number(first + rows[0] - 1)) if last else None
            self._tell(key, rows + first, f"kept, though {why}", cut, "Leave out")
        if beside := [row for row in loaded.body.overflow if sorter.kept[row]]:
            for row in beside[:_MOST_LISTED]:
                self._list([first + row], loaded.body.overflow[row], "past the last column")
            undo = options.without(rules.UNEVEN.key)
            what = "cut off after the last column"
            self._tell(rules.UNEVEN.key, [first + row for row in beside], what, undo, "Add columns")
        width = min(max(map(len, loaded.sample)), len(loaded.names))
        sample = [line for line in loaded.sample if line.index - first < sorter.size]
        short = [
            r for r in sample if sorter.kept[r.index - first] and 1 < r.filled <= len(r) < width
        ]
        if short:
            text = (
                f"Some rows, such as {self._quoted(short[0].cells)}, have fewer cells than there "
                "are columns; their last cells count as empty."
            )
            self.notices.append(Notice("short-rows", text))

"""The account of an import: what was skipped, and what the user is told about it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from nbfreq_desktop.tables.layout import rules
from nbfreq_desktop.tables.layout.blocks import Block
from nbfreq_desktop.tables.layout.filtering import RowFilter, Rows
from nbfreq_desktop.tables.layout.header import TableStart
from nbfreq_desktop.tables.layout.names import is_annotation
from nbfreq_desktop.tables.layout.profiles import LayoutRow, LayoutRows
from nbfreq_desktop.tables.layout.rules import Certainty, Rule
from nbfreq_desktop.tables.model.grid import Row
from nbfreq_desktop.tables.model.options import Ambiguity, ImportOptions, Notice, Offer, Skipped
from nbfreq_desktop.tables.model.ranges import CellRange
from nbfreq_desktop.wording import count

#: Rows of one kind past this many are counted in one entry.
_MOST_LISTED = 500
#: The letters of a row that are kept in the list, and that a notice quotes.
_LISTED_LETTERS, _QUOTED_LETTERS = 500, 60
_MOST_NAMED = 3
Indices = Sequence[int] | Rows


def title_of(names: Iterable[str]) -> str:
    """A title for a table that has none, made of its first column names."""
    return (", ".join(islice(filter(None, names), _MOST_NAMED)) + "…")[:_QUOTED_LETTERS]


def _others_by_size(offers: tuple[Offer, ...], at: int) -> list[int]:
    return sorted(set(range(len(offers))) - {at}, key=lambda other: -offers[other].rows)


def describe_choice(offers: tuple[Offer, ...], at: int) -> str:
    """The sentence that says which of several tables was read."""
    named = "; ".join(str(offers[other]) for other in _others_by_size(offers, at)[:_MOST_NAMED])
    more = f"; and {rest:,} more" if (rest := len(offers) - 1 - _MOST_NAMED) > 0 else ""
    return f"Of {len(offers):,} tables, {offers[at]} was read. Left out: {named}{more}."


class Account:
    """Collects the skipped rows, notices and questions of one import."""

    def __init__(self, file_rows: LayoutRows, options: ImportOptions) -> None:
        self.file_rows, self.grid, self.options = file_rows, file_rows.grid, options
        #: By the index of the first row.
        self.skipped: dict[int, Skipped] = {}
        self.notices: list[Notice] = []
        self.questions: list[Ambiguity] = []

    def row_number(self, index: int) -> int:
        """The number that the user sees for a row."""
        return int(self.grid.numbers(index, 1)[0])

    def where(self, indices: Indices) -> str:
        """As in "line 4" or "rows 7 to 9"."""
        first = self.row_number(indices[0])
        last = self.row_number(indices[-1])
        noun = self.grid.noun
        if len(indices) == 1:
            return f"{noun} {first}"
        if indices[-1] - indices[0] < len(indices):
            return f"{noun}s {first} to {last}"
        return f"{count(len(indices), noun)} between {first} and {last}"

    def _text(self, cells: Row) -> str:
        separator = self.grid.separator
        gap = separator if separator and separator.strip() else "  "
        return gap.join(cells).strip(gap)[:_LISTED_LETTERS]

    def _add_skipped(self, indices: Indices, cells: Row, why: str) -> None:
        self.skipped[int(indices[0])] = Skipped(self.where(indices), self._text(cells), why)

    def _quoted(self, cells: Row) -> str:
        text = self._text(cells)
        return f"“{text[:_QUOTED_LETTERS]}…”" if len(text) > _QUOTED_LETTERS else f"“{text}”"

    def _add_notice(
        self, key: str, indices: Indices, what: str, undo: ImportOptions | None, action: str
    ) -> None:
        """Adds a notice about rows, quoting the first that holds a value, if any does."""
        rows = self._rows_at(indices)
        shown = next(
            (row for row in rows if row.has_values), max(rows, key=lambda r: r.has_content)
        )
        example = f"{', such as' if len(rows) > 1 else ':'} {self._quoted(shown.cells)}"
        verb = "was" if len(indices) == 1 else "were"
        if not shown.filled_count:
            example = ""
        text = f"{self.where(indices).capitalize()} {verb} {what}{example}."
        self.notices.append(Notice(key, text, undo, action))

    def report_left_out(
        self, rule: Rule, indices: Indices, undo: ImportOptions | None = None
    ) -> None:
        """Lists rows as skipped. With `undo` it adds a notice, unless they are only prose."""
        listed, rest = self._rows_at(indices), indices[_MOST_LISTED:]
        for row in listed:
            self._add_skipped(
                [row.index], row.cells, rule.one if row.filled_count else rules.EMPTY.one
            )
        if len(rest):
            self._add_skipped(rest, [], rule.one)
        reported = [row.index for row in listed if row.filled_count or rule == rules.EMPTY]
        if len(rest) and (rule == rules.EMPTY or self.file_rows[int(rest[-1])].filled_count):
            reported = list(indices)
        only_prose = not (
            len(rest)
            or any(
                other.has_digit or (other.has_content and other.filled_count > 1)
                for other in listed
            )
        )
        if undo and reported and not (only_prose and rule in (rules.ABOVE, rules.COMMENTS)):
            what, action = (rule.many, "Keep them") if reported[1:] else (rule.one, "Keep it")
            why = " as" if rule.certainty == Certainty.CERTAIN else ", taken for"
            self._add_notice(rule.key, reported, f"left out{why} {what}", undo, action)

    def _rows_at(self, indices: Indices) -> list[LayoutRow]:
        return [self.file_rows[int(index)] for index in indices[:_MOST_LISTED]]

    def offer_of(self, block: Block) -> Offer:
        start = block.start
        names = self.file_rows[start.body if start.names is None else start.names]
        title = block.title[:_QUOTED_LETTERS] or title_of(names.cells)
        filled, rows = (
            names.filled_columns | start.profile.filled_columns,
            range(start.first, block.stop),
        )
        top, bottom = self.row_number(rows[0]), self.row_number(rows[-1])
        cells = CellRange(top, min(filled, default=0), bottom, max(filled, default=0))
        return Offer(title, block.rows, len(filled), self.where(rows), str(cells))

    def report_other_tables(self, offers: tuple[Offer, ...], at: int) -> None:
        others, text = _others_by_size(offers, at), describe_choice(offers, at)
        undo = replace(self.options, table=others[0] + 1, header_rows=None, column_types=())
        action = f"Read table {others[0] + 1}" if others[1:] else "Read the other"
        self.notices.append(Notice(rules.OTHER_TABLES.key, text, undo, action))

    def _options_fixing_header(self, start: TableStart) -> ImportOptions:
        """Options that keep this header, whatever rules are turned off."""
        first_row = self.row_number(start.first)
        return replace(self.options, first_row=first_row, header_rows=len(start.header))

    def report_surroundings(self, block: Block, others: list[Block]) -> None:
        """Reports the titles, notes and other tables above and below the table."""
        start, tables = block.start, [range(other.start.first, other.stop) for other in others]
        for rows in tables[:_MOST_LISTED]:
            self._add_skipped(rows, self.file_rows[rows.start].cells, rules.OTHER_TABLES.one)
        below = [row.index for row in islice(self.file_rows.all_rows(block.stop), _MOST_LISTED * 2)]
        taken = np.concatenate([[], *(np.arange(rows.start, rows.stop) for rows in tables)])
        above, notes = (
            np.setdiff1d(each, taken).astype(int) for each in (range(start.first), below)
        )
        keeping = self._options_fixing_header(start).without(*rules.KEEP_ALL)
        if self.options.first_row is None:
            self.report_left_out(rules.ABOVE, above, keeping.without(rules.ABOVE.key))
        else:
            self.report_left_out(rules.CHOSEN, above)
        keeping = keeping.without(rules.BELOW.key)
        if others:
            keeping = keeping.without(rules.REPEATS.key)
        titles = any(rows.start > start.first for rows in tables) and not any(
            row.has_digit for row in self._rows_at(notes)
        )
        self.report_left_out(rules.BELOW, notes, None if titles else keeping)

    def report_past_last_row(self, stop: int) -> None:
        for at, cells in enumerate(self.grid.rows(stop, _MOST_LISTED + 1)):
            where = self.where([stop + at])
            if at == _MOST_LISTED:
                where += " and all below"
            if any(cells) or at == _MOST_LISTED:
                self.skipped[stop + at] = Skipped(where, self._text(cells), rules.CHOSEN.one)

    def report_header(self, start: TableStart) -> None:
        """Adds a notice or a question about header rows that might be data."""
        if self.options.header_rows is not None:
            return
        as_data = replace(self.options, first_row=self.row_number(start.first), header_rows=0)
        if start.certainty == Certainty.UNDECIDED:
            quoted = self._quoted(self.file_rows[start.first].cells)
            question = (
                f"Does {self.where([start.first])}, {quoted}, "
                "hold data or the names of the columns?"
            )
            readings = (("It holds data", 0), ("It holds the names", 1))
            answers = tuple((text, replace(self.options, header_rows=n)) for text, n in readings)
            self.questions.append(Ambiguity(question, answers, ()))
        if start.names is None:
            return
        if start.certainty == Certainty.LIKELY:
            rule = rules.NUMBERS_AS_NAMES
            self._add_notice(
                rule.key, [start.names], f"read as {rule.one}", as_data, "Read it as data"
            )
        upper = self._rows_at(range(start.first + 1, start.names))
        top = start.first if any(row.has_values for row in upper) else start.names
        below = range(top + 1, start.body)
        if any(row.has_digit or not is_annotation(row.cells) for row in self._rows_at(below)):
            rule, undo = rules.DESCRIPTIONS, replace(as_data, header_rows=below.start - start.first)
            self._add_notice(rule.key, below, f"read as {rule.one}", undo, "Read as data")

    def report_filtered_rows(self, row_filter: RowFilter) -> None:
        """Reports the rows inside the table that were left out, cut off, short or doubtful."""
        first, loaded, options = row_filter.first, row_filter.loaded, self.options
        for rule, positions in row_filter.skipped.items():
            # An empty line is spacing, but a row of empty cells may be an observation.
            spacing = rule == rules.EMPTY and len(row_filter.row_at(positions[0])) < max(
                len(loaded.names), 2
            )
            undo = options.without(rule.key)
            if rule == rules.REPEATS:
                undo = self._options_fixing_header(loaded.start).without(rule.key, *rules.KEEP_ALL)
            self.report_left_out(rule, positions + first, None if spacing else undo)
        if doubt := row_filter.doubtful_kept_rows():
            key, positions, why = doubt
            last = positions[-1] == row_filter.size - 1 and positions[0] > 0
            cut = (
                replace(options, last_row=self.row_number(first + positions[0] - 1))
                if last
                else None
            )
            self._add_notice(key, positions + first, f"kept, though {why}", cut, "Leave out")
        if overlong := [position for position in loaded.body.overflow if row_filter.kept[position]]:
            for position in overlong[:_MOST_LISTED]:
                self._add_skipped(
                    [first + position], loaded.body.overflow[position], "past the last column"
                )
            undo = options.without(rules.UNEVEN.key)
            what = "cut off after the last column"
            self._add_notice(
                rules.UNEVEN.key,
                [first + position for position in overlong],
                what,
                undo,
                "Add columns",
            )
        width = min(max(map(len, loaded.sample)), len(loaded.names))
        sample = [row for row in loaded.sample if row.index - first < row_filter.size]
        short = [
            other
            for other in sample
            if row_filter.kept[other.index - first] and 1 < other.filled_count <= len(other) < width
        ]
        if short:
            text = (
                f"Some rows, such as {self._quoted(short[0].cells)}, have fewer cells than there "
                "are columns; their last cells count as empty."
            )
            self.notices.append(Notice("short-rows", text))

"""The cells below a header, loaded as whole columns."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from nbfreq_desktop.progress import Progress, part
from nbfreq_desktop.tables.layout import rules
from nbfreq_desktop.tables.layout.header import Start
from nbfreq_desktop.tables.layout.lines import TEXT, LayoutRow, LayoutRows
from nbfreq_desktop.tables.layout.names import name_columns, unique_names
from nbfreq_desktop.tables.model import limits
from nbfreq_desktop.tables.model.grid import Body, Plan
from nbfreq_desktop.tables.model.options import ImportOptions
from nbfreq_desktop.tables.values.decimals import Signs, plan_for, signs_of
from nbfreq_desktop.tables.values.parsing import Parsed
from nbfreq_desktop.tables.vocabulary import is_counter_name, is_heading

#: The rows that plan the fast parse: the fewest, the most, and the most cells.
_FEWEST_SAMPLED, _MOST_SAMPLED, _SAMPLED_CELLS = 4, 100, 1_000
#: The share of rows that must be equally long for that length to count.
_STEADY = 0.8
#: Gaps past this many are missing values, and no borders between tables.
_MOST_GAPS = 200
#: Only so many of the words in a column of numbers are looked at for a header.
_MOST_WORDS = 1_000
#: Past the first long table, each load is this much longer than the last.
_GROWTH = 4
#: A load that is up to this much longer than the table is cut down, and not repeated.
_SPARE = 1.05


@dataclass
class Loaded:
    start: Start
    names: list[str]
    #: Each column's name as the header gives it, and its description.
    titles: list[tuple[str, str]]
    #: Whether the header is one cell short because the first column holds row names.
    shifted: bool
    #: The length of the header's longest row.
    named: int
    sample: list[LayoutRow]
    plan: Plan
    seen: list[Signs]
    body: Body
    columns: list[Parsed]

    @property
    def size(self) -> int:
        return len(self.columns[0])

    @property
    def full_rows(self) -> list[LayoutRow]:
        return [line for line in self.sample if len(line) == len(self.names)]

    @property
    def outruns_header(self) -> bool:
        return self.named > 0 and any(line.extent > self.named for line in self.full_rows)

    @cached_property
    def numeric(self) -> list[int]:
        """The columns that hold more numbers than words."""
        return [place for place, column in enumerate(self.columns) if column.numeric]

    @cached_property
    def gaps(self) -> NDArray[np.intp]:
        """The rows with nothing after their first cell: empty ones, titles and comments."""
        first, *others = self.columns[1:] or self.columns
        rows = np.flatnonzero(first.blank())
        for column in others:
            rows = rows[column.blank(rows)] if len(rows) else rows
        return rows

    @cached_property
    def empty(self) -> NDArray[np.intp]:
        rows = self.gaps[self.columns[0].blank(self.gaps)]
        return np.setdiff1d(rows, [*self.body.comments, *self.body.overflow], assume_unique=True)


class Loader:
    """Keeps its last load, so that finding a long table's end and reading it take one pass."""

    def __init__(self, lines: LayoutRows, options: ImportOptions, progress: Progress) -> None:
        self.lines, self.options, self.progress = lines, options, progress
        self._last: Loaded | None = None

    def odd_rows(self, start: Start, since: int) -> tuple[list[int], int]:
        """The rows from `since` on that are unlike a table's data, and how far that was looked."""
        stop = None if self._last is None else since + _GROWTH * (since - start.body)
        loaded = self._load(start, stop, frozenset())
        names = self.lines[-1 if start.names is None else start.names]
        beyond = np.array([*loaded.body.overflow], np.intp)
        odd = [beyond[np.diff(beyond, prepend=-2) > 1][:_MOST_GAPS]]
        for gaps in (loaded.gaps, loaded.empty):
            if len(gaps) < _MOST_GAPS:
                odd += [gaps + 1, gaps + 2]
        for place, column in enumerate(loaded.columns):
            if not column.plain and (column.numeric or place == 0):
                # Words all over a column are its own, unless they are its name again.
                again = column.rows_of(column.words == names.cell(place))
                odd += [again if names.cell(place) else again[:_MOST_WORDS]]
                odd += [column.worded[:_MOST_WORDS]] if column.numeric else []
        end = max(start.body + loaded.size, since + 1)
        if stop is None and loaded.size - 1 in loaded.empty[-1:]:
            # Spreadsheets write empty rows by the million, which need no look one by one.
            filled = np.setdiff1d(np.arange(loaded.size), loaded.empty, assume_unique=True)
            self.lines.stop = end = max(start.body + int(filled.max(initial=0)) + 1, since)
        indices = np.unique(np.concatenate(odd)).astype(int) + start.body
        return indices[(indices >= since) & (indices < end)].tolist(), end

    def load(self, start: Start, stop: int, as_text: frozenset[int] = frozenset()) -> Loaded:
        """At least the rows up to `stop`, and perhaps the notes that follow them."""
        last, size = self._last, stop - start.body
        if not last or last.start is not start or as_text or not size <= last.size < size * _SPARE:
            last = self._load(start, stop, as_text)
        if last.body.overflow and rules.UNEVEN.key in self.options.rules_off:
            widest = max(self.lines[start.body + row].extent for row in last.body.overflow)
            return self._load(start, stop, as_text, widest)
        return last

    def _load(
        self, start: Start, stop: int | None, as_text: frozenset[int], least: int = 1
    ) -> Loaded:
        lines, options, grid = self.lines, self.options, self.lines.grid
        stop = min((end for end in (stop, lines.stop) if end is not None), default=None)
        count = _SAMPLED_CELLS // max(len(lines[start.body]), 1)
        rows = islice(lines.live(start.body), max(min(count, _MOST_SAMPLED), _FEWEST_SAMPLED))
        sample = [line for line in rows if stop is None or line.index < stop] or [lines[start.body]]
        header = [lines[index].cells for index in start.header]
        width = max(_width(sample, header), least)
        limits.check_shape(grid.name, 1, width)
        shifted = start.names is not None and self._has_row_names(lines[start.names], sample, width)
        header = [["", *row] for row in header] if shifted else header
        titles = name_columns(
            header, (start.names or start.header.start) - start.header.start, width
        )
        names, types = unique_names([name for name, _ in titles]), dict(options.column_types)
        samples = list(zip(*((line.cells + [""] * width)[:width] for line in sample), strict=True))
        plan, seen = plan_for(samples, grid.separator, options.decimal)
        as_text |= {p for p, name in enumerate(names) if types.get(name, "number") != "number"}
        blanks = {place: blank for place, blank in plan.blanks.items() if place not in as_text}
        plan = plan._replace(blanks=blanks, comments=lines.comments)
        seen = [signs if place in blanks else signs_of(()) for place, signs in enumerate(seen)]
        self._last = None
        body = grid.body(start.body, stop, width, plan, part(self.progress, 0, 0.8))
        columns = []
        for place, raw in enumerate(body.columns):
            share = part(self.progress, 0.8 + 0.2 * place / width, 0.8 + 0.2 * (place + 1) / width)
            columns.append(Parsed.read(raw, types.get(names[place]) == "number", share))
        named = max(map(len, header), default=0)
        self._last = Loaded(start, names, titles, shifted, named, sample, plan, seen, body, columns)
        return self._last

    def _has_row_names(self, names: LayoutRow, sample: list[LayoutRow], width: int) -> bool:
        """As R writes a table: the header lacks a cell for the first column."""
        full = [line for line in sample if len(line) == width]
        firsts = [line.cell(0) for line in full if line.cells[-1]]
        if len(names) != width - 1 or not firsts or rules.ROW_NAMES.key in self.options.rules_off:
            return False
        split = self.lines.grid.separator == "," and may_be_split(full)
        if [line.cell(0) for line in full] == [str(row + 1) for row in range(len(full))]:
            return not is_counter_name(names.lead) and not (split and is_heading(names.lead))
        labelled = all(line.kind(0) == TEXT for line in full) and not is_heading(names.lead)
        quoted = self.lines.grid.quoted(full[0].index)
        return (labelled or quoted) and not split and len(set(firsts)) == len(firsts)


def may_be_split(rows: list[LayoutRow]) -> bool:
    """Whether rows look like ones whose decimal commas were taken for separators."""
    pointed = any("." in cell for line in rows for cell in line.cells[1:])
    return not pointed and all(line.cells[-1].isdigit() for line in rows)


def _width(sample: list[LayoutRow], header: list[list[str]]) -> int:
    """A few rows that are longer than the header do not widen the table."""
    usual = Counter(len(line) for line in sample if line.filled > 1 or len(sample) == 1)
    width, count = usual.most_common(1)[0] if usual else (len(sample[0]), len(sample))
    steady = count >= _STEADY * usual.total()
    if any(map(any, header)):
        return max(*map(len, header), width if steady else 0)
    return max(width if steady else max(usual), 1)

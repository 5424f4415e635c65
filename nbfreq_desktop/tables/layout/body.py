"""The cells below a header, loaded as whole columns."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from nbfreq_desktop.progress import Progress, part
from nbfreq_desktop.tables.layout import rules
from nbfreq_desktop.tables.layout.header import TableStart
from nbfreq_desktop.tables.layout.names import name_columns, unique_names
from nbfreq_desktop.tables.layout.profiles import TEXT, LayoutRow, LayoutRows
from nbfreq_desktop.tables.model import limits
from nbfreq_desktop.tables.model.grid import Body, ParsePlan
from nbfreq_desktop.tables.model.options import ImportOptions
from nbfreq_desktop.tables.values.decimals import SpellingCounts, count_spellings, plan_for
from nbfreq_desktop.tables.values.parsing import ParsedColumn
from nbfreq_desktop.tables.vocabulary import is_counter_name, is_heading

#: The sample from which parsing is planned: its fewest rows, most rows and most cells.
_FEWEST_SAMPLED, _MOST_SAMPLED, _SAMPLED_CELLS = 4, 100, 1_000
#: The share of rows that must be equally long for that length to count.
_USUAL_LENGTH_SHARE = 0.8
#: If there are more gaps than this, they are missing values, not borders between tables.
_MOST_GAPS = 200
#: Only so many of the words in a column of numbers are looked at for a header.
_MOST_WORDS = 1_000
#: Past the first long table, each load is this much longer than the last.
_GROWTH = 4
#: A load that is up to this much longer than the table is cut down, and not repeated.
_REUSE_FACTOR = 1.05


@dataclass
class LoadedBody:
    """The rows below a header as parsed columns, before any row is filtered out."""

    start: TableStart
    names: list[str]
    #: Each column's name as the header gives it, and its description.
    titles: list[tuple[str, str]]
    #: Whether the header is one cell short because the first column holds row names.
    has_row_names: bool
    #: The length of the header's longest row.
    header_width: int
    #: The first rows of data.
    sample: list[LayoutRow]
    plan: ParsePlan
    #: For each column, how the numbers in the sample were spelled.
    sampled_spellings: list[SpellingCounts]
    body: Body
    columns: list[ParsedColumn]

    @property
    def size(self) -> int:
        return len(self.columns[0])

    @property
    def full_rows(self) -> list[LayoutRow]:
        return [row for row in self.sample if len(row) == len(self.names)]

    @property
    def is_wider_than_header(self) -> bool:
        return self.header_width > 0 and any(
            row.used_width > self.header_width for row in self.full_rows
        )

    @cached_property
    def numeric(self) -> list[int]:
        """The columns that hold more numbers than words."""
        return [column_index for column_index, column in enumerate(self.columns) if column.numeric]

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
    """Loads a table's rows. It keeps the last load, so finding the end and reading share a pass."""

    def __init__(self, file_rows: LayoutRows, options: ImportOptions, progress: Progress) -> None:
        self.file_rows, self.options, self.progress = file_rows, options, progress
        self._last: LoadedBody | None = None

    def unusual_rows(self, start: TableStart, since: int) -> tuple[list[int], int]:
        """The rows from `since` on that are unlike data, and where the search ended."""
        stop = None if self._last is None else since + _GROWTH * (since - start.body)
        loaded = self._load(start, stop, frozenset())
        names = self.file_rows[-1 if start.names is None else start.names]
        beyond = np.array([*loaded.body.overflow], np.intp)
        unusual = [beyond[np.diff(beyond, prepend=-2) > 1][:_MOST_GAPS]]
        for gaps in (loaded.gaps, loaded.empty):
            if len(gaps) < _MOST_GAPS:
                unusual += [gaps + 1, gaps + 2]
        for column_index, column in enumerate(loaded.columns):
            if not column.has_no_text and (column.numeric or column_index == 0):
                # Words throughout a column are data, unless they repeat the column's name.
                repeats_name = column.rows_of(column.words == names.cell(column_index))
                unusual += [
                    repeats_name if names.cell(column_index) else repeats_name[:_MOST_WORDS]
                ]
                unusual += [column.unreadable_rows[:_MOST_WORDS]] if column.numeric else []
        end = max(start.body + loaded.size, since + 1)
        if stop is None and loaded.size - 1 in loaded.empty[-1:]:
            # Spreadsheets write empty rows by the million, which need no look one by one.
            filled = np.setdiff1d(np.arange(loaded.size), loaded.empty, assume_unique=True)
            self.file_rows.stop = end = max(start.body + int(filled.max(initial=0)) + 1, since)
        indices = np.unique(np.concatenate(unusual)).astype(int) + start.body
        return indices[(indices >= since) & (indices < end)].tolist(), end

    def load(
        self, start: TableStart, stop: int, as_text: frozenset[int] = frozenset()
    ) -> LoadedBody:
        """At least the rows up to `stop`, and perhaps the notes that follow them."""
        last, size = self._last, stop - start.body
        if (
            not last
            or last.start is not start
            or as_text
            or not size <= last.size < size * _REUSE_FACTOR
        ):
            last = self._load(start, stop, as_text)
        if last.body.overflow and rules.UNEVEN.key in self.options.rules_off:
            widest = max(self.file_rows[start.body + row].used_width for row in last.body.overflow)
            return self._load(start, stop, as_text, widest)
        return last

    def _load(
        self, start: TableStart, stop: int | None, as_text: frozenset[int], least: int = 1
    ) -> LoadedBody:
        file_rows, options, grid = self.file_rows, self.options, self.file_rows.grid
        stop = min((end for end in (stop, file_rows.stop) if end is not None), default=None)
        count = _SAMPLED_CELLS // max(len(file_rows[start.body]), 1)
        rows = islice(
            file_rows.content_rows(start.body), max(min(count, _MOST_SAMPLED), _FEWEST_SAMPLED)
        )
        sample = [row for row in rows if stop is None or row.index < stop] or [
            file_rows[start.body]
        ]
        header = [file_rows[index].cells for index in start.header]
        width = max(_width(sample, header), least)
        limits.check_shape(grid.name, 1, width)
        has_row_names = start.names is not None and self._has_row_names(
            file_rows[start.names], sample, width
        )
        header = [["", *other] for other in header] if has_row_names else header
        titles = name_columns(
            header, (start.names or start.header.start) - start.header.start, width
        )
        names, types = unique_names([name for name, _ in titles]), dict(options.column_types)
        samples = list(zip(*((row.cells + [""] * width)[:width] for row in sample), strict=True))
        plan, sampled_spellings = plan_for(samples, grid.separator, options.decimal)
        as_text |= {col for col, name in enumerate(names) if types.get(name, "number") != "number"}
        blanks = {
            column_index: blank
            for column_index, blank in plan.blanks.items()
            if column_index not in as_text
        }
        plan = plan._replace(blanks=blanks, comments=file_rows.comments)
        sampled_spellings = [
            spellings if column_index in blanks else count_spellings(())
            for column_index, spellings in enumerate(sampled_spellings)
        ]
        self._last = None
        body = grid.body(start.body, stop, width, plan, part(self.progress, 0, 0.8))
        columns = []
        for column_index, raw in enumerate(body.columns):
            share = part(
                self.progress,
                0.8 + 0.2 * column_index / width,
                0.8 + 0.2 * (column_index + 1) / width,
            )
            columns.append(
                ParsedColumn.read(raw, types.get(names[column_index]) == "number", share)
            )
        header_width = max(map(len, header), default=0)
        self._last = LoadedBody(
            start,
            names,
            titles,
            has_row_names,
            header_width,
            sample,
            plan,
            sampled_spellings,
            body,
            columns,
        )
        return self._last

    def _has_row_names(self, names: LayoutRow, sample: list[LayoutRow], width: int) -> bool:
        """Whether the header lacks a cell for the first column, as when R writes a table."""
        full = [row for row in sample if len(row) == width]
        firsts = [row.cell(0) for row in full if row.cells[-1]]
        if len(names) != width - 1 or not firsts or rules.ROW_NAMES.key in self.options.rules_off:
            return False
        split = self.file_rows.grid.separator == "," and may_have_split_decimals(full)
        if [row.cell(0) for row in full] == [str(other + 1) for other in range(len(full))]:
            return not is_counter_name(names.first_text) and not (
                split and is_heading(names.first_text)
            )
        labelled = all(row.kind(0) == TEXT for row in full) and not is_heading(names.first_text)
        quoted = self.file_rows.grid.quoted(full[0].index)
        return (labelled or quoted) and not split and len(set(firsts)) == len(firsts)


def may_have_split_decimals(rows: list[LayoutRow]) -> bool:
    """Whether rows look like ones whose decimal commas were taken for separators."""
    pointed = any("." in cell for row in rows for cell in row.cells[1:])
    return not pointed and all(row.cells[-1].isdigit() for row in rows)


def _width(sample: list[LayoutRow], header: list[list[str]]) -> int:
    """The number of columns. A few rows that are longer than the header do not widen the table."""
    usual = Counter(len(row) for row in sample if row.filled_count > 1 or len(sample) == 1)
    width, count = usual.most_common(1)[0] if usual else (len(sample[0]), len(sample))
    steady = count >= _USUAL_LENGTH_SHARE * usual.total()
    if any(map(any, header)):
        return max(*map(len, header), width if steady else 0)
    return max(width if steady else max(usual), 1)

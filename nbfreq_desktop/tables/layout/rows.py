"""Which of the rows within a table are no data: empty, broken, or summaries of the others."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from nbfreq_desktop.tables.layout import rules
from nbfreq_desktop.tables.layout.blocks import Block
from nbfreq_desktop.tables.layout.body import Loaded
from nbfreq_desktop.tables.layout.lines import TEXT, VALUES, LayoutRow, LayoutRows, kind_of
from nbfreq_desktop.tables.layout.rules import Rule
from nbfreq_desktop.tables.layout.summaries import (
    PART_TOTAL,
    PLAIN_TOTAL,
    SUMS_UP,
    SummaryRow,
    are_summaries,
    is_whole,
    names_statistic,
)
from nbfreq_desktop.tables.model.column import Floats, Texts
from nbfreq_desktop.tables.model.options import ImportOptions
from nbfreq_desktop.tables.values.cells import Sign, read_cell
from nbfreq_desktop.tables.values.decimals import OTHER, doubts
from nbfreq_desktop.tables.values.parsing import doubtful_sign

Rows = NDArray[np.intp]
#: No foot of a table lists more statistics than this.
_MOST_SUMMARIES = 12
#: No list of the parts of a whole is longer than this, so longer tables are spared the sums.
_MOST_PARTS = 50_000
#: So many columns, and so many subtotals, are proof enough.
_CHECKED = 12
#: Labels of totals are looked for in the first rows of the first columns of words.
_SEARCHED_ROWS, _SEARCHED_COLUMNS = 1_000, 3
#: The share of the rows with a label that must work out; withheld values spoil the others.
_MOSTLY = 0.75


class Sorter:
    """Applies the rules in their order. Rows count from the first below the header."""

    def __init__(
        self, lines: LayoutRows, block: Block, loaded: Loaded, options: ImportOptions
    ) -> None:
        self.lines, self.loaded, self.first = lines, loaded, block.start.body
        self.size = min(block.stop - self.first, loaded.size)
        self.kept = np.zeros(loaded.size, bool)
        self.kept[: self.size] = True
        self.kept[list(block.start.within)] = False
        self.skipped: dict[Rule, Rows] = {}
        #: A row that is labelled as a total, but stays because it does not work out.
        self._unproven: int | None = None
        self._to_the_last = to_the_last = options.last_row is not None
        steps = (
            (rules.REPEATS, lambda: [index - self.first for index in block.repeats]),
            (rules.COMMENTS, lambda: loaded.body.comments),
            (rules.EMPTY, self._empty),
            (rules.UNEVEN, self._uneven),
            (rules.CUT_SHORT, lambda: [] if to_the_last else self._cut_short()),
            (rules.SUMMARIES, self._subtotals),
            (rules.SUMMARIES, lambda: [] if to_the_last else self._summaries()),
            (rules.SUMMARIES, self._whole),
        )
        for rule, find in steps:
            if rule.key not in options.rules_off:
                self._skip(rule, find())

    def _skip(self, rule: Rule, found: Iterable[int] | Rows) -> None:
        rows = np.asarray(found, np.intp)
        if len(rows := rows[self.kept[rows]]):
            self.kept[rows] = False
            self.skipped[rule] = np.union1d(self.skipped.get(rule, rows), rows)

    def line(self, row: int) -> LayoutRow:
        return self.lines[self.first + int(row)]

    def _empty(self) -> Rows:
        """Where any cell may be missing, all of a row's may be, and that is an observation."""
        empty, columns = self.loaded.empty, self.loaded.columns
        if len(empty) and len(line := self.line(empty[0])) == len(columns):
            if len(columns) == 1:
                observed = self.lines.grid.quoted(line.index)
            else:
                blanks = (np.count_nonzero(c.blank()[: self.size]) for c in columns)
                observed = all(count > len(empty) for count in blanks)
            if observed:
                return empty[:0]
        return empty

    def _uneven(self) -> list[int]:
        """The rows whose values may have slid into the wrong columns."""
        loaded, rows = self.loaded, []
        if loaded.body.overflow and loaded.numeric:
            garbled = {row for p in loaded.numeric for row in loaded.columns[p].worded.tolist()}
            rows = [
                row
                for row, extra in loaded.body.overflow.items()
                if row in garbled or not VALUES.isdisjoint(map(kind_of, extra))
            ]
        if self.lines.grid.separator == " ":
            # Between spaces, nothing shows which of a short row's cells is the absent one.
            suspects = np.flatnonzero(loaded.columns[-1].blank() & self.kept).tolist()
            rows += [row for row in suspects if len(self.line(row)) < len(loaded.columns)]
        return rows

    def _cut_short(self) -> list[int]:
        last, width = self.loaded.size - 1, len(self.loaded.columns)
        if not self.lines.grid.ends_abruptly or last < 2 or self.lines.get(self.first + last + 1):
            return []
        always_full = all(line.extent == width for line in self.loaded.sample[:-1])
        return [last] if always_full and len(self.line(last)) < width else []

    def _label(self, row: int) -> str | None:
        line, usual = self.line(row), self.loaded.start.shape
        words = [cell for cell, kind in zip(line.cells, line.kinds, strict=False) if kind == TEXT]
        above = self.line(row - 1)
        if not words and not above.has_values and names_statistic(above.lead):
            return above.lead
        if words:
            # Where it has as many words as any row, "Max" or "SD" is a label like the others.
            fewer = len(words) < max(len(usual.labels), 2)
            named = (w for w in words if names_statistic(w) and (fewer or SUMS_UP.fullmatch(w)))
            return next(named, None)
        return "" if usual.is_unlabelled(line) else None

    def _work_out(
        self,
        rows: list[int],
        pool: slice | Rows,
        apart: bool = False,
        test: Callable[..., bool] = are_summaries,
    ) -> bool:
        """Whether rows sum up those of `pool`, with either reading of numbers such as 1,234."""
        places, columns = self.loaded.numeric[:_CHECKED], self.loaded.columns
        cells = [[read_cell(self.line(row).cell(place)) for place in places] for row in rows]
        doubtful = any(not columns[p].plain and doubts(columns[p].signs()) for p in places)

        @cache
        def others(decimal: str, at: int) -> Floats:
            values = columns[places[at]].to_numbers("", decimal).numbers()[pool]
            values = values[self.kept[pool]] if self.skipped else values
            return values if np.isfinite(values.sum()) else values[np.isfinite(values)]

        def candidates(grouping: Sign) -> Iterator[SummaryRow]:
            for row, own in zip(rows, cells, strict=True):
                scaled = [round(c.value * 1000) if c.sign == grouping else c.value for c in own]
                yield SummaryRow(self._label(row), np.array(scaled, float), apart)

        with np.errstate(all="ignore"):
            return any(
                test(list(candidates(doubtful_sign(OTHER[mark]))), partial(others, mark))
                for mark in (".," if doubtful else self.loaded.plan.decimal)
            )

    def _summaries(self) -> list[int]:
        """The longest run of last rows that sums up all those above it, with its title."""
        tail = self._tail()[1:]
        for at, row in enumerate(tail if self.loaded.numeric else ()):
            label, apart = self._label(row), self.lines.is_apart(self.line(row))
            run = [each for each in tail[at:] if self.line(each).has_values]
            # With no sign at all, it takes the sums of several columns, or a mean to many digits.
            marked = apart or label == "" or names_statistic(label or "") or row == tail[-1]
            if (
                marked
                and run
                and not self._is_category(row, label)
                and self._work_out(run, slice(row), apart)
            ):
                return tail[at:]
        return []

    def _whole(self) -> list[int]:
        """A first or last row that is named like the others, as a country is among its regions."""
        if self.size > _MOST_PARTS or not self.loaded.start.shape.labels:
            return []
        rows = np.flatnonzero(self.kept)
        ends = rows[:1] if self._to_the_last else np.append(rows[:1], rows[-1:])
        for row in ends.tolist():
            if self._work_out([row], rows[rows != row], test=is_whole):
                return [row]
        return []

    def _tail(self) -> list[int]:
        reach = max(self.size - 4 * _MOST_SUMMARIES, 0)
        return (np.flatnonzero(self.kept[reach:]) + reach)[-_MOST_SUMMARIES - 1 :].tolist()

    def _is_category(self, row: int, label: str | None) -> bool:
        above = slice(min(row, _SEARCHED_ROWS))
        own = zip(self.loaded.columns, self.line(row).cells, strict=False)
        texts = (c[above] for c, cell in own if label and cell == label)
        return any(label in words[self.kept[above]] for words in texts)

    def _subtotals(self) -> list[int]:
        """Rows labelled as totals that sum up those since the last, up to the next, or all."""
        texts = [column for column in self.loaded.columns if not column.plain]
        found: list[int] = []
        for column in texts[:_SEARCHED_COLUMNS] if self.loaded.numeric else ():
            labels = [word for word in column.words[:_SEARCHED_ROWS] if SUMS_UP.fullmatch(word)]
            if not labels:
                continue
            words = column[:]
            marked = np.flatnonzero(np.isin(column.words, labels)[column.codes] & self.kept)
            marked = marked[marked < self.size - 1] if self._to_the_last else marked
            if not len(marked):
                continue
            # A lone mean near the foot opens the summaries there, and vouches for the others.
            at_foot = len(marked) == 1 and marked[0] >= max(self.size - _MOST_SUMMARIES, 1)
            at_foot = at_foot and not PART_TOTAL.fullmatch(labels[0])
            at_foot = at_foot and (not self._to_the_last or names_statistic(words[self.size - 1]))
            if not at_foot and (proven := self._proven(marked, labels, words)):
                found += proven
            elif plain := [row for row in marked[:_CHECKED] if PLAIN_TOTAL.fullmatch(words[row])]:
                self._unproven = plain[0]
        return found

    def _proven(self, marked: Rows, labels: list[str], words: Texts) -> list[int]:
        rows, runs = marked[:_CHECKED].tolist(), marked
        # Each mean may have the same statistics under it, such as its SD.
        for step in range(1, _MOST_SUMMARIES * (not any(map(PART_TOTAL.fullmatch, labels)))):
            under = set(words.take(marked + step, mode="clip"))
            if under & set(labels) or len(under) > 1 or marked[-1] + step >= self.size:
                break
            if not names_statistic(under.pop()):
                break
            runs = np.append(runs, marked + step)
        # One "All Saints" among the rows could match a few of them by chance.
        local = len(rows) > 1 or any(map(PLAIN_TOTAL.fullmatch, labels))
        everything = np.setdiff1d(np.arange(self.size), runs)
        spans = np.split(everything, np.searchsorted(everything, marked[: _CHECKED + 1]))
        for pools in (spans, spans[1:]):
            proven = [
                row
                for row, pool in zip(rows, pools, strict=False)
                if (local and self._work_out([row], pool))
                or (row in (0, marked[-1]) and self._work_out([row], everything))
            ]
            if proven and len(proven) >= _MOSTLY * len(rows):
                return runs.tolist()
        return []

    def kept_in_doubt(self) -> tuple[str, Rows, str] | None:
        """Rows that stay but may be no data, with the key of their notice and the reason."""
        if self._unproven is not None and self.kept[self._unproven]:
            why = "it is labelled as a total or mean, since its numbers do not work out as one"
            return "unproven-total", np.array([self._unproven]), why
        if self._to_the_last:
            return None
        tail, first, empty = self._tail(), self.loaded.columns[0], self.skipped.get(rules.EMPTY, ())
        worded = first.worded[self.kept[first.worded]].tolist() if first.numeric else []
        one_gap = np.count_nonzero(self.loaded.empty < self.size) == 1
        for at, row in enumerate(tail):
            apart = one_gap and row - 1 in empty
            odd = (apart or worded == tail[at:]) and (len(tail) - at) * 2 <= row
            if odd and any(self.line(each).has_values for each in tail[at:]):
                return "odd-last-rows", np.array(tail[at:]), "unlike the rows above"
        return None

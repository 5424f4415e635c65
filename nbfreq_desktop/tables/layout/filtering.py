"""Which of the rows within a table are not data: empty, broken, or summaries of the others."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from nbfreq_desktop.tables.layout import rules
from nbfreq_desktop.tables.layout.blocks import Block
from nbfreq_desktop.tables.layout.body import LoadedBody
from nbfreq_desktop.tables.layout.profiles import TEXT, VALUE_KINDS, LayoutRow, LayoutRows, kind_of
from nbfreq_desktop.tables.layout.rules import Rule
from nbfreq_desktop.tables.layout.summaries import (
    CLEAR_TOTAL_LABEL,
    SUBTOTAL_LABEL,
    SUMMARY_LABEL,
    SummaryRow,
    are_summaries,
    is_total_of_others,
    names_statistic,
)
from nbfreq_desktop.tables.model.column import Floats, Texts
from nbfreq_desktop.tables.model.options import ImportOptions
from nbfreq_desktop.tables.values.cells import Spelling, read_cell
from nbfreq_desktop.tables.values.decimals import OTHER_MARK, count_doubtful
from nbfreq_desktop.tables.values.parsing import doubtful_spelling

Rows = NDArray[np.intp]
#: No table ends in more rows of statistics than this.
_MOST_SUMMARIES = 12
#: An unlabelled total of all other rows is looked for only in tables up to this long.
_MOST_PARTS = 50_000
#: The arithmetic is checked in at most so many columns, and for so many subtotals.
_MOST_CHECKED = 12
#: Labels of totals are looked for in the first rows of the first columns of words.
_SEARCHED_ROWS, _SEARCHED_COLUMNS = 1_000, 3
#: The share of the labelled subtotals that must add up; withheld values spoil the others.
_VERIFIED_SHARE = 0.75


class RowFilter:
    """Applies the rules in order. Positions count from 0 at the first row below the header.

    Attributes
    ----------
    kept : array of bool
        For each loaded row, whether it is data.
    skipped : dict
        For each rule, the positions of the rows that it left out.
    """

    def __init__(
        self, file_rows: LayoutRows, block: Block, loaded: LoadedBody, options: ImportOptions
    ) -> None:
        self.file_rows, self.loaded, self.first = file_rows, loaded, block.start.body
        self.size = min(block.stop - self.first, loaded.size)
        self.kept = np.zeros(loaded.size, bool)
        self.kept[: self.size] = True
        self.kept[list(block.start.header_in_body)] = False
        self.skipped: dict[Rule, Rows] = {}
        #: A row that is labelled as a total, but stays because it does not work out.
        self._unverified_total: int | None = None
        self._last_row_chosen = last_row_chosen = options.last_row is not None
        steps = (
            (rules.REPEATS, lambda: [index - self.first for index in block.repeats]),
            (rules.COMMENTS, lambda: loaded.body.comments),
            (rules.EMPTY, self._empty),
            (rules.UNEVEN, self._uneven),
            (rules.CUT_SHORT, lambda: [] if last_row_chosen else self._cut_short()),
            (rules.SUMMARIES, self._subtotals),
            (rules.SUMMARIES, lambda: [] if last_row_chosen else self._final_summaries()),
            (rules.SUMMARIES, self._unlabelled_total),
        )
        for rule, find in steps:
            if rule.key not in options.rules_off:
                self._skip(rule, find())

    def _skip(self, rule: Rule, found: Iterable[int] | Rows) -> None:
        positions = np.asarray(found, np.intp)
        if len(positions := positions[self.kept[positions]]):
            self.kept[positions] = False
            self.skipped[rule] = np.union1d(self.skipped.get(rule, positions), positions)

    def row_at(self, position: int) -> LayoutRow:
        return self.file_rows[self.first + int(position)]

    def _empty(self) -> Rows:
        """The empty rows; none if they look like observations whose values are all missing."""
        empty, columns = self.loaded.empty, self.loaded.columns
        if len(empty) and len(row := self.row_at(empty[0])) == len(columns):
            if len(columns) == 1:
                observed = self.file_rows.grid.quoted(row.index)
            else:
                blanks = (np.count_nonzero(c.blank()[: self.size]) for c in columns)
                observed = all(count > len(empty) for count in blanks)
            if observed:
                return empty[:0]
        return empty

    def _uneven(self) -> list[int]:
        """The rows whose values may have slid into the wrong columns."""
        loaded, positions = self.loaded, []
        if loaded.body.overflow and loaded.numeric:
            garbled = {
                position
                for col in loaded.numeric
                for position in loaded.columns[col].unreadable_rows.tolist()
            }
            positions = [
                position
                for position, extra in loaded.body.overflow.items()
                if position in garbled or not VALUE_KINDS.isdisjoint(map(kind_of, extra))
            ]
        if self.file_rows.grid.separator == " ":
            # Between spaces, nothing shows which of a short row's cells is the absent one.
            suspects = np.flatnonzero(loaded.columns[-1].blank() & self.kept).tolist()
            positions += [
                position
                for position in suspects
                if len(self.row_at(position)) < len(loaded.columns)
            ]
        return positions

    def _cut_short(self) -> list[int]:
        """The last row, if the file ends in the middle of it."""
        last, width = self.loaded.size - 1, len(self.loaded.columns)
        if (
            not self.file_rows.grid.ends_abruptly
            or last < 2
            or self.file_rows.get(self.first + last + 1)
        ):
            return []
        always_full = all(row.used_width == width for row in self.loaded.sample[:-1])
        return [last] if always_full and len(self.row_at(last)) < width else []

    def _label(self, position: int) -> str | None:
        """The statistic that a row names; "" if it lacks the usual label; otherwise None."""
        row, profile = self.row_at(position), self.loaded.start.profile
        words = [cell for cell, kind in zip(row.cells, row.kinds, strict=False) if kind == TEXT]
        above = self.row_at(position - 1)
        if not words and not above.has_values and names_statistic(above.first_text):
            return above.first_text
        if words:
            # Where it has as many words as any row, "Max" or "SD" is a label like the others.
            fewer = len(words) < max(len(profile.label_columns), 2)
            named = (
                w for w in words if names_statistic(w) and (fewer or SUMMARY_LABEL.fullmatch(w))
            )
            return next(named, None)
        return "" if profile.is_unlabelled(row) else None

    def _add_up(
        self,
        positions: list[int],
        pool: slice | Rows,
        after_gap: bool = False,
        test: Callable[..., bool] = are_summaries,
    ) -> bool:
        """Whether these rows summarise those of `pool`, trying both readings of 1,234."""
        column_indices, columns = self.loaded.numeric[:_MOST_CHECKED], self.loaded.columns
        cells = [
            [read_cell(self.row_at(position).cell(column_index)) for column_index in column_indices]
            for position in positions
        ]
        at_foot = not self.kept[positions[-1] + 1 :].any()
        doubtful = any(
            not columns[col].has_no_text and count_doubtful(columns[col].spellings())
            for col in column_indices
        )

        @cache
        def others(decimal: str, at: int) -> Floats:
            values = columns[column_indices[at]].to_numbers("", decimal).numbers()[pool]
            values = values[self.kept[pool]] if self.skipped else values
            return values if np.isfinite(values.sum()) else values[np.isfinite(values)]

        def candidates(grouping: Spelling) -> Iterator[SummaryRow]:
            for position, own in zip(positions, cells, strict=True):
                scaled = [round(c.value * 1000) if c.spelling == grouping else c.value for c in own]
                yield SummaryRow(self._label(position), np.array(scaled, float), after_gap, at_foot)

        with np.errstate(all="ignore"):
            return any(
                test(list(candidates(doubtful_spelling(OTHER_MARK[mark]))), partial(others, mark))
                for mark in (".," if doubtful else self.loaded.plan.decimal)
            )

    def _final_summaries(self) -> list[int]:
        """The longest run of last rows that summarises all those above it, with its title."""
        tail = self._last_kept_rows()[1:]
        for at, position in enumerate(tail if self.loaded.numeric else ()):
            label = self._label(position)
            after_gap = self.file_rows.follows_gap(self.row_at(position))
            run = [each for each in tail[at:] if self.row_at(each).has_values]
            marked = after_gap or label == "" or names_statistic(label or "")
            if (
                marked
                and run
                and not self._is_category(position, label)
                and self._add_up(run, slice(position), after_gap)
            ):
                return tail[at:]
        return []

    def _unlabelled_total(self) -> list[int]:
        """A first or last row that totals the others, as a country does its regions."""
        if self.size > _MOST_PARTS:
            return []
        positions = np.flatnonzero(self.kept)
        first = positions[:1].tolist() if self.loaded.start.profile.label_columns else []
        for position in first if self._last_row_chosen else first + positions[-1:].tolist():
            if self._add_up([position], positions[positions != position], test=is_total_of_others):
                return [position]
        return []

    def _last_kept_rows(self) -> list[int]:
        search_from = max(self.size - 4 * _MOST_SUMMARIES, 0)
        return (np.flatnonzero(self.kept[search_from:]) + search_from)[
            -_MOST_SUMMARIES - 1 :
        ].tolist()

    def _is_category(self, position: int, label: str | None) -> bool:
        """Whether the label also stands in earlier rows of data, and so is an ordinary category."""
        above = slice(min(position, _SEARCHED_ROWS))
        own = zip(self.loaded.columns, self.row_at(position).cells, strict=False)
        texts = (c[above] for c, cell in own if label and cell == label)
        return any(label in words[self.kept[above]] for words in texts)

    def _subtotals(self) -> list[int]:
        """Rows labelled as totals that add up the section above or below them, or all rows."""
        texts = [column for column in self.loaded.columns if not column.has_no_text]
        found: list[int] = []
        for column in texts[:_SEARCHED_COLUMNS] if self.loaded.numeric else ():
            labels = [
                word for word in column.words[:_SEARCHED_ROWS] if SUMMARY_LABEL.fullmatch(word)
            ]
            if not labels:
                continue
            words = column[:]
            marked = np.flatnonzero(np.isin(column.words, labels)[column.codes] & self.kept)
            marked = marked[marked < self.size - 1] if self._last_row_chosen else marked
            if not len(marked):
                continue
            # A single mean near the end is left to `_final_summaries`, with the rows below it.
            at_end = len(marked) == 1 and marked[0] >= max(self.size - _MOST_SUMMARIES, 1)
            at_end = at_end and not SUBTOTAL_LABEL.fullmatch(labels[0])
            at_end = at_end and (not self._last_row_chosen or names_statistic(words[self.size - 1]))
            if not at_end and (verified := self._verified_subtotals(marked, labels, words)):
                found += verified
            # A mean's name that recurs, and does not work out, is a category such as Media.
            elif CLEAR_TOTAL_LABEL.fullmatch(last := words[marked[-1]]) and (
                len(marked) == 1 or SUBTOTAL_LABEL.fullmatch(last)
            ):
                self._unverified_total = marked[-1]
        return found

    def _verified_subtotals(self, marked: Rows, labels: list[str], words: Texts) -> list[int]:
        """The `marked` rows and the statistics under them, if most add up; otherwise none."""
        positions, summary_rows = marked[:_MOST_CHECKED].tolist(), marked
        # Each mean may have the same statistics under it, such as its SD.
        are_totals = any(map(SUBTOTAL_LABEL.fullmatch, labels))
        for step in () if are_totals else range(1, _MOST_SUMMARIES):
            under = set(words.take(marked + step, mode="clip"))
            if under & set(labels) or len(under) > 1 or marked[-1] + step >= self.size:
                break
            if not names_statistic(under.pop()):
                break
            summary_rows = np.append(summary_rows, marked + step)
        # One "All Saints" among the rows could match a few of them by chance.
        may_be_subtotals = len(positions) > 1 or any(map(CLEAR_TOTAL_LABEL.fullmatch, labels))
        everything = np.setdiff1d(np.arange(self.size), summary_rows)
        sections = np.split(everything, np.searchsorted(everything, marked[: _MOST_CHECKED + 1]))
        # A subtotal stands either below its section or above it.
        for pools in (sections, sections[1:]):
            verified = [
                position
                for position, pool in zip(positions, pools, strict=False)
                if (may_be_subtotals and self._add_up([position], pool))
                or (position in (0, marked[-1]) and self._add_up([position], everything))
            ]
            if verified and len(verified) >= _VERIFIED_SHARE * len(positions):
                return summary_rows.tolist()
        return []

    def doubtful_kept_rows(self) -> tuple[str, Rows, str] | None:
        """Rows that stay but may not be data, with the key of their notice and the reason."""
        if self._unverified_total is not None and self.kept[self._unverified_total]:
            why = "it is labelled as a total or mean, since its numbers do not work out as one"
            return "unproven-total", np.array([self._unverified_total]), why
        if self._last_row_chosen:
            return None
        tail = self._last_kept_rows()
        first = self.loaded.columns[0]
        empty = self.skipped.get(rules.EMPTY, ())
        starting_with_word = (
            first.unreadable_rows[self.kept[first.unreadable_rows]].tolist()
            if first.numeric
            else []
        )
        one_gap = np.count_nonzero(self.loaded.empty < self.size) == 1
        for at, position in enumerate(tail):
            after_gap = one_gap and position - 1 in empty
            stands_out = (after_gap or starting_with_word == tail[at:]) and (
                len(tail) - at
            ) * 2 <= position
            if stands_out and any(self.row_at(each).has_values for each in tail[at:]):
                return "odd-last-rows", np.array(tail[at:]), "unlike the rows above"
        return None

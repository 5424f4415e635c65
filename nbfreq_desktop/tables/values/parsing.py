"""A raw column becomes numbers, dates or text, as all of its cells together suggest."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from nbfreq_desktop.progress import Progress
from nbfreq_desktop.tables.model.column import Coded, Column, Floats, State
from nbfreq_desktop.tables.model.date_text import match_date
from nbfreq_desktop.tables.model.options import Kind
from nbfreq_desktop.tables.model.raw import SAMPLE, RawColumn
from nbfreq_desktop.tables.values.cells import MULTIPLIER, NUMERIC, Spelling, read_cell
from nbfreq_desktop.tables.vocabulary import are_yes_or_no, says_yes

_CELL = np.dtype(
    [("state", "u1"), ("value", "f8"), ("spelling", "u1"), ("unit", "O"), ("label", "O")]
)
_EMPTY, _UNREAD = (np.array([(*read_cell(text), "")], _CELL) for text in ("", "word"))
_STEP = 20_000
#: A code whose zeros matter, or one too long for a float to hold.
CODE = re.compile(r"0\d+|\d{16,}")
_LABELLED = re.compile(r"(-?\d\d?) ?(?:[-–=:.)] ?([^\W\d].+)|\(([^\W\d].+)\))")
_LETTERED = re.compile(r"\d*([A-Za-z])\d+[A-Za-z]?|\d+([A-Za-z])")


@dataclass(frozen=True, eq=False)
class ParsedColumn(RawColumn):
    """A raw column in which each distinct text has been read by `read_cell`.

    `cells` holds those readings, in the order of `words`. If a sample shows that the column is
    clearly not numbers, `is_text` is set and the texts are not read.
    """

    cells: np.ndarray
    is_text: bool = False

    @classmethod
    def read(cls, raw: RawColumn, forced: bool, progress: Progress) -> Self:
        """Reads each distinct text. With `forced`, the user has said that they are numbers."""
        values, codes, words = raw.values, raw.codes, raw.words
        if raw.has_no_text:
            return cls(codes, words, values, _EMPTY)
        if values is None and not forced and _is_clearly_text(raw.sample()):
            return cls(codes, words, values, np.broadcast_to(_UNREAD, len(words)), True)
        cells = np.empty(len(words), _CELL)
        for at in range(0, len(words), _STEP):
            cells[at : at + _STEP] = [(*read_cell(word), "") for word in words[at : at + _STEP]]
            progress(at / len(words))
        # Surveys label the ends of a scale, as in "5 - Very happy", and leave the rest bare.
        unreadable = np.flatnonzero(cells["state"] == State.UNREADABLE)[:SAMPLE]
        if found := {at: match for at in unreadable if (match := _LABELLED.fullmatch(words[at]))}:
            bare = np.append(cells["value"], [] if values is None else values)
            numbers = {float(match[1]) for match in found.values()}
            are_distinct = len(numbers) == len(found) and not np.isin(bare, list(numbers)).any()
            if forced or (are_distinct and np.isfinite(bare).any()):
                for at, match in found.items():
                    cells[at] = (
                        State.VALUE,
                        float(match[1]),
                        Spelling.NONE,
                        "",
                        match[2] or match[3],
                    )
        return cls(codes, words, values, cells)

    def take(self, kept: NDArray[np.bool_]) -> Self:
        """The column with only these rows, and only their words."""
        last = len(kept) - int(kept[::-1].argmax())
        rows = slice(last) if kept[:last].all() else kept
        values, codes = None if self.values is None else self.values[rows], self.codes[rows]
        used = np.arange(len(self.words)) == 0
        used[codes if len(used) > 1 else 0] = True
        codes = codes if used.all() else (used.cumsum() - 1).astype(codes.dtype)[codes]
        words, cells = self.words[used], self.cells[used]
        return replace(self, values=values, codes=codes, words=words, cells=cells)

    @cached_property
    def text_rows(self) -> NDArray[np.intp]:
        """The rows that hold a text."""
        return np.flatnonzero(self.codes != 0)

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        """How often each of `words` occurs, but for the empty one."""
        return np.bincount(self.codes.take(self.text_rows), minlength=len(self.words))

    @cached_property
    def native_numbers(self) -> int:
        """How many cells came as numbers."""
        return 0 if self.values is None else int(np.count_nonzero(~np.isnan(self.values)))

    def count(self, *states: State) -> int:
        return int(self.counts[np.isin(self.cells["state"], states)].sum())

    def rows_of(self, words: NDArray[np.bool_]) -> NDArray[np.intp]:
        """The rows whose text is among those that the mask `words` selects."""
        return np.flatnonzero(words.take(self.codes) if words.any() else [])

    @cached_property
    def unreadable_rows(self) -> NDArray[np.intp]:
        """The rows whose cell is no number, nor a mark."""
        return self.rows_of(self.cells["state"] == State.UNREADABLE)

    @property
    def numeric(self) -> bool:
        """Whether it holds more numbers than words."""
        if self.has_no_text or self.is_text:
            return self.values is not None
        return self.native_numbers + self.count(*NUMERIC) > self.count(State.UNREADABLE)

    def spellings(self) -> list[int]:
        """How many of its numbers have each `Spelling`."""
        spelled = (self.cells["spelling"] != Spelling.NONE) | (self.cells["state"] == State.VALUE)
        tally = np.bincount(self.cells["spelling"], self.counts * spelled, minlength=len(Spelling))
        return tally.astype(int).tolist()

    def main_unit(self) -> tuple[str, NDArray[np.bool_]]:
        """The column's unit, and which of `words` are in another one and so cannot be compared."""
        units, counts = self.cells["unit"], self.counts
        if not (has_unit := units != "").any():
            return "", has_unit
        tally: Counter[str] = Counter()
        for unit, count in zip(units[has_unit].tolist(), counts[has_unit].tolist(), strict=True):
            tally[unit] += count
        unit, count = tally.most_common(1)[0]
        bare = self.native_numbers + self.count(*NUMERIC) - tally.total()
        if MULTIPLIER.fullmatch(unit) or unit == "m":
            fits = count == tally.total() and (not bare or (unit == "m" and count > bare))
        elif unit == "%" and count < bare:
            # Beside fractions, 12% could mean 0.12.
            others = self.cells["value"][~has_unit]
            others = others if self.values is None else np.append(others, self.values)
            fits = bool((np.abs(others) > 1).any())
        else:
            fits = count >= bare or not unit[-1].isalpha()
        return (unit, has_unit & (units != unit)) if fits else ("", has_unit)

    def kind(self) -> Kind:
        """Whether the column is numbers, dates or text, by what most of its cells are."""
        if self.has_no_text:
            return "number"
        if self.is_text:
            return "date" if mostly(match_date, self.sample()) else "text"
        unit, in_other_unit = self.main_unit()
        states = np.where(in_other_unit, State.UNREADABLE, self.cells["state"])
        tally, filled = np.bincount(states, self.counts, len(State)), self.counts.sum()
        numbers = self.native_numbers + tally[State.VALUE] + tally[State.FLAGGED]
        texts = tally[State.UNREADABLE]
        if texts > numbers and mostly(match_date, self.sample()):
            return "date"
        if not numbers:
            # Nothing detected is still a measurement, but "<18" and ">65" are classes.
            return "text" if texts or tally[State.ABOVE] else "number"
        # "3 beds" beside "4+ beds" and "1-2 beds" is one of a few classes.
        classes = unit[-1:].isalpha() and len(self.words) - 1 <= min(25, filled / 2)
        if (classes and texts > filled / 20) or self._holds_codes(states):
            return "text"
        if texts <= numbers + tally[State.BELOW] + tally[State.ABOVE] + tally[State.UNDETECTED]:
            return "number"
        # Many a "pending" among measurements.
        varied = self.native_numbers + np.count_nonzero(states == State.VALUE) >= 5
        return "number" if np.count_nonzero(states == State.UNREADABLE) <= 3 and varied else "text"

    def _holds_codes(self, states: np.ndarray) -> bool:
        """Whether digits are codes: 01001 among others of its length, 1a and 1b, or 50- and 55-."""
        sample = self.sample()
        letters = Counter(m[1] or m[2] for m in map(_LETTERED.fullmatch, sample) if m)
        if len(letters) > 1 and letters.total() * 5 > len(sample):
            return True
        plain = self.words[states == State.VALUE]
        if not all(map(str.isdecimal, plain)):
            return not self.native_numbers and all(
                w[-1] == "-" and w[:-1].isdecimal() for w in plain
            )
        padded = [len(word) for word in plain if word[0] == "0" and len(word) > 2]
        return bool(padded) and (
            min(padded) > 3 or len(padded) > 1 or len(set(map(len, plain))) == 1
        )

    def to_numbers(self, name: str, decimal: str, flags: bool = True) -> Column:
        """The column of numbers. `decimal` is the decimal mark of cells such as 1,234.

        Unless `flags` is set, a number with a flag after it, as in 4.2*, is left out. A column of
        nothing but yes and no gives 1 and 0, with those words as labels.
        """
        values = np.full(len(self), np.nan) if self.values is None else self.values
        if self.has_no_text:
            return Column.of_numbers(name, values)
        unit, in_other_unit = self.main_unit()
        in_other_unit |= (self.cells["state"] == State.FLAGGED) & (not flags)
        read, kinds = self.cells["value"].copy(), self.cells["state"].copy()
        thousands = self.cells["spelling"] == doubtful_spelling("," if decimal == "." else ".")
        read[thousands] = np.round(read[thousands] * 1000)
        read[in_other_unit], kinds[in_other_unit] = np.nan, State.UNREADABLE
        labels, unread = self.cells["label"], kinds == State.UNREADABLE
        if np.isnan(read).all() and np.isnan(values).all() and are_yes_or_no(self.words[unread]):
            read[unread], kinds[unread] = list(map(says_yes, self.words[unread])), State.VALUE
            labels = self.words
        states = np.isnan(values).view(np.uint8)
        states[np.isinf(values)] = State.INFINITE
        rows, codes = self.text_rows, self.codes.take(self.text_rows)
        states[rows] = kinds.take(codes)
        if not np.isnan(read).all():
            values = np.where(self.codes, read.take(self.codes), values)
        shown = np.where(kinds == State.VALUE, labels, self.words)
        whole = np.flatnonzero((shown == "") & (self.cells["spelling"] == Spelling.NONE))
        shown[whole] = [word if CODE.fullmatch(word) else "" for word in self.words[whole]]
        if not any(shown) and states.max() <= State.EMPTY:
            return Column(name, "number", values, description=unit)
        return Column(name, "number", values, Coded(self.codes, shown), states, unit)


def _is_clearly_text(sample: list[str]) -> bool:
    states = Counter(read_cell(word).state for word in sample)
    padded = sum(len(word) > 3 and word[0] == "0" and word.isdecimal() for word in sample)
    coded = 5 < padded < len(sample) and all(map(str.isdecimal, sample))
    return coded or states[State.UNREADABLE] > max(0.95 * (len(sample) - states[State.MARK]), 20)


def doubtful_spelling(mark: str) -> Spelling:
    return Spelling.DOUBTFUL_POINT if mark == "." else Spelling.DOUBTFUL_COMMA


def mostly(fits: Callable[[str], object], sample: list[str]) -> bool:
    """Whether most of the sample passes `fits`, not counting marks of missing values."""
    texts = [word for word in sample if read_cell(word).state != State.MARK]
    return bool(texts) and sum(map(bool, map(fits, texts))) >= 0.7 * len(texts)


def time_column_of(name: str, kind: Kind, raw: RawColumn, seconds: Floats) -> Column:
    """A column of dates or times, from the `seconds` of each distinct text.

    A text whose seconds are NaN is kept as it was written.
    """
    unreadable, values = np.isnan(seconds), seconds.take(raw.codes)
    if not unreadable[1:].any():
        return Column(name, kind, values)
    states = np.zeros(len(unreadable), np.uint8)
    states[unreadable] = [read_cell(word).state for word in raw.words[unreadable]]
    states[unreadable & (states != State.EMPTY) & (states != State.MARK)] = State.UNREADABLE
    words = Coded(raw.codes, np.where(unreadable, raw.words, ""))
    return Column(name, kind, values, words, states.take(raw.codes))

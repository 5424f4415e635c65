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
from nbfreq_desktop.tables.values.cells import MULTIPLIER, NUMERIC, Sign, read_cell

_CELL = np.dtype([("state", "u1"), ("value", "f8"), ("sign", "u1"), ("unit", "O"), ("label", "O")])
_EMPTY, _UNREAD = (np.array([(*read_cell(text), "")], _CELL) for text in ("", "word"))
_STEP = 20_000
#: A code whose zeros matter, or one too long for a float to hold.
CODE = re.compile(r"0\d+|\d{16,}")
_LABELLED = re.compile(r"(-?\d\d?) ?(?:[-–=:.)] ?([^\W\d].+)|\(([^\W\d].+)\))")
_LETTERED = re.compile(r"\d*([A-Za-z])\d+[A-Za-z]?|\d+([A-Za-z])")


@dataclass(frozen=True, eq=False)
class Parsed(RawColumn):
    """A raw column with a reading of each of its words, unless it is plainly not numbers."""

    cells: np.ndarray
    wordy: bool = False

    @classmethod
    def read(cls, raw: RawColumn, forced: bool, progress: Progress) -> Self:
        values, codes, words = raw.values, raw.codes, raw.words
        if raw.plain:
            return cls(codes, words, values, _EMPTY)
        if values is None and not forced and _is_wordy(raw.sample()):
            return cls(codes, words, values, np.broadcast_to(_UNREAD, len(words)), True)
        cells = np.empty(len(words), _CELL)
        for at in range(0, len(words), _STEP):
            cells[at : at + _STEP] = [(*read_cell(word), "") for word in words[at : at + _STEP]]
            progress(at / len(words))
        # Surveys label the ends of a scale, as in "5 - Very happy", and leave the rest bare.
        odd = np.flatnonzero(cells["state"] == State.UNREADABLE)[:SAMPLE]
        if found := {at: match for at in odd if (match := _LABELLED.fullmatch(words[at]))}:
            bare = np.append(cells["value"], [] if values is None else values)
            numbers = {float(match[1]) for match in found.values()}
            apart = len(numbers) == len(found) and not np.isin(bare, list(numbers)).any()
            if forced or (apart and np.isfinite(bare).any()):
                for at, match in found.items():
                    cells[at] = (State.VALUE, float(match[1]), Sign.NONE, "", match[2] or match[3])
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
    def written(self) -> NDArray[np.intp]:
        """The rows that hold a text."""
        return np.flatnonzero(self.codes != 0)

    @cached_property
    def counts(self) -> NDArray[np.intp]:
        """How often each of `words` occurs, but for the empty one."""
        return np.bincount(self.codes.take(self.written), minlength=len(self.words))

    @cached_property
    def native(self) -> int:
        """How many cells came as numbers."""
        return 0 if self.values is None else int(np.count_nonzero(~np.isnan(self.values)))

    def count(self, *states: State) -> int:
        return int(self.counts[np.isin(self.cells["state"], states)].sum())

    def rows_of(self, words: NDArray[np.bool_]) -> NDArray[np.intp]:
        return np.flatnonzero(words.take(self.codes) if words.any() else [])

    @cached_property
    def worded(self) -> NDArray[np.intp]:
        """The rows whose cell is no number, nor a mark."""
        return self.rows_of(self.cells["state"] == State.UNREADABLE)

    @property
    def numeric(self) -> bool:
        """Whether it holds more numbers than words."""
        if self.plain or self.wordy:
            return self.values is not None
        return self.native + self.count(*NUMERIC) > self.count(State.UNREADABLE)

    def signs(self) -> list[int]:
        spelled = (self.cells["sign"] != Sign.NONE) | (self.cells["state"] == State.VALUE)
        tally = np.bincount(self.cells["sign"], self.counts * spelled, minlength=len(Sign))
        return tally.astype(int).tolist()

    def main_unit(self) -> tuple[str, NDArray[np.bool_]]:
        """The column's unit, and which of `words` are in another one and so cannot be compared."""
        units, counts = self.cells["unit"], self.counts
        if not (carried := units != "").any():
            return "", carried
        tally: Counter[str] = Counter()
        for unit, count in zip(units[carried].tolist(), counts[carried].tolist(), strict=True):
            tally[unit] += count
        unit, count = tally.most_common(1)[0]
        bare = self.native + self.count(*NUMERIC) - tally.total()
        if MULTIPLIER.fullmatch(unit) or unit == "m":
            fits = count == tally.total() and (not bare or (unit == "m" and count > bare))
        elif unit == "%" and count < bare:
            # Beside fractions, 12% could mean 0.12.
            others = self.cells["value"][~carried]
            others = others if self.values is None else np.append(others, self.values)
            fits = bool((np.abs(others) > 1).any())
        else:
            fits = count >= bare or not unit[-1].isalpha()
        return (unit, carried & (units != unit)) if fits else ("", carried)

    def kind(self) -> Kind:
        if self.plain:
            return "number"
        if self.wordy:
            return "date" if mostly(match_date, self.sample()) else "text"
        unit, alien = self.main_unit()
        states = np.where(alien, State.UNREADABLE, self.cells["state"])
        tally, filled = np.bincount(states, self.counts, len(State)), self.counts.sum()
        numbers = self.native + tally[State.VALUE] + tally[State.FLAGGED]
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
        varied = self.native + np.count_nonzero(states == State.VALUE) >= 5
        return "number" if np.count_nonzero(states == State.UNREADABLE) <= 3 and varied else "text"

    def _holds_codes(self, states: np.ndarray) -> bool:
        """01001 among others of its length; 1a, 1b, 2a; or the classes 50-, 55-."""
        sample = self.sample()
        letters = Counter(m[1] or m[2] for m in map(_LETTERED.fullmatch, sample) if m)
        if len(letters) > 1 and letters.total() * 5 > len(sample):
            return True
        plain = self.words[states == State.VALUE]
        if not all(map(str.isdecimal, plain)):
            return not self.native and all(w[-1] == "-" and w[:-1].isdecimal() for w in plain)
        padded = [len(word) for word in plain if word[0] == "0" and len(word) > 2]
        return bool(padded) and (
            min(padded) > 3 or len(padded) > 1 or len(set(map(len, plain))) == 1
        )

    def to_numbers(self, name: str, decimal: str, flags: bool = True) -> Column:
        """`decimal` settles the cells like 1,234. Without `flags`, flagged cells are left out."""
        values = np.full(len(self), np.nan) if self.values is None else self.values
        if self.plain:
            return Column.of_numbers(name, values)
        unit, alien = self.main_unit()
        alien |= (self.cells["state"] == State.FLAGGED) & (not flags)
        read, kinds = self.cells["value"].copy(), self.cells["state"].copy()
        thousands = self.cells["sign"] == doubtful_sign("," if decimal == "." else ".")
        read[thousands] = np.round(read[thousands] * 1000)
        read[alien], kinds[alien] = np.nan, State.UNREADABLE
        states = np.isnan(values).view(np.uint8)
        states[np.isinf(values)] = State.INFINITE
        rows, codes = self.written, self.codes.take(self.written)
        states[rows] = kinds.take(codes)
        if not np.isnan(read).all():
            values = np.where(self.codes, read.take(self.codes), values)
        shown = np.where(kinds == State.VALUE, self.cells["label"], self.words)
        whole = np.flatnonzero((shown == "") & (self.cells["sign"] == Sign.NONE))
        shown[whole] = [word if CODE.fullmatch(word) else "" for word in self.words[whole]]
        if not any(shown) and states.max() <= State.EMPTY:
            return Column(name, "number", values, description=unit)
        return Column(name, "number", values, Coded(self.codes, shown), states, unit)


def _is_wordy(sample: list[str]) -> bool:
    states = Counter(read_cell(word).state for word in sample)
    padded = sum(len(word) > 3 and word[0] == "0" and word.isdecimal() for word in sample)
    coded = 5 < padded < len(sample) and all(map(str.isdecimal, sample))
    return coded or states[State.UNREADABLE] > max(0.95 * (len(sample) - states[State.MARK]), 20)


def doubtful_sign(mark: str) -> Sign:
    return Sign.DOUBTFUL_POINT if mark == "." else Sign.DOUBTFUL_COMMA


def mostly(fits: Callable[[str], object], sample: list[str]) -> bool:
    texts = [word for word in sample if read_cell(word).state != State.MARK]
    return bool(texts) and sum(map(bool, map(fits, texts))) >= 0.7 * len(texts)


def column_of(name: str, kind: Kind, raw: RawColumn, seconds: Floats) -> Column:
    """Dates or times, given those of each word. A cell that is none stays as it was written."""
    odd, values = np.isnan(seconds), seconds.take(raw.codes)
    if not odd[1:].any():
        return Column(name, kind, values)
    states = np.zeros(len(odd), np.uint8)
    states[odd] = [read_cell(word).state for word in raw.words[odd]]
    states[odd & (states != State.EMPTY) & (states != State.MARK)] = State.UNREADABLE
    words = Coded(raw.codes, np.where(odd, raw.words, ""))
    return Column(name, kind, values, words, states.take(raw.codes))

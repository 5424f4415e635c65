"""One column of a table: its numbers, its texts, and what became of each cell."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from math import isfinite
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from nbfreq_desktop.tables.model.notation import DAY, Clock, Notation, clock_text
from nbfreq_desktop.tables.model.options import Kind, Limits
from nbfreq_desktop.tables.model.periods import natural_order
from nbfreq_desktop.tables.units import unit_in_description, unit_in_name
from nbfreq_desktop.wording import count

Floats = NDArray[np.float64]
Texts = NDArray[np.object_]
States = NDArray[np.uint8]


class State(IntEnum):
    """What a cell holds. Study files store these numbers, so they never change."""

    VALUE = 0
    EMPTY = 1
    MARK = 2
    BELOW = 3
    ABOVE = 4
    UNREADABLE = 5
    INFINITE = 6
    FLAGGED = 7
    CODE = 8
    UNDETECTED = 9
    UNDEFINED = 10
    FROM_CENSORED = 11


#: The cells that lie beyond a limit, or that were worked out from one that does.
LIMITED = (State.BELOW, State.ABOVE, State.UNDETECTED, State.FROM_CENSORED)
REASONS = {
    State.BELOW: "below a limit",
    State.ABOVE: "above a limit",
    State.UNDETECTED: "below a limit that is not stated",
    State.FROM_CENSORED: "not known, since it rests on a value beyond a limit",
    State.EMPTY: "empty",
    State.MARK: "marked as missing",
    State.CODE: "with a missing-value code",
    State.UNREADABLE: "not readable as a number",
    State.INFINITE: "infinite",
    State.FLAGGED: "with a flag after the number",
    State.UNDEFINED: "with no result, as from a division by zero",
}


def number_text(value: float) -> str:
    """The shortest text that reads back as `value`: 2012, not 2012.0."""
    return "" if value != value else repr(value).removesuffix(".0")


def text_array(texts: Iterable[str]) -> Texts:
    return np.fromiter(texts, dtype=object)


def blank_texts(count: int) -> Texts:
    """Several times faster than `np.full`, which converts the text anew for each cell."""
    return text_array([""]).repeat(count)


@dataclass(frozen=True, eq=False)
class Coded:
    """Texts stored as `codes` into the distinct `words`. Indexing gives an array of texts."""

    codes: np.ndarray
    words: Texts

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Any) -> Texts:
        return self.words.take(self.codes[rows])


@dataclass(frozen=True, eq=False)
class Column:
    """One column of a table. Its arrays are shared between tables, so never write to them.

    Parameters
    ----------
    name : str
        Unique within its table.
    kind : {"number", "text", "date"}
    values : array of float, optional
        Each cell's number or NaN: for `<0.8` the limit, and for a date its seconds since 1970.
        A text column has none.
    words : array of str or Coded, optional
        Each cell's text, or "" where the number says it all.
    states : array of State, optional
        What each cell holds. None if every cell is a plain value or empty.
    description : str
        What the header says besides the name, such as a unit or a survey question.
    missing_codes : tuple of float
        Numbers, such as -999, that count as missing.
    clock : {"duration", "time of day"}, optional
        Set where the numbers are seconds, to be written as h:mm:ss.
    made : bool
        Whether it is worked out from other columns.
    given_unit : str, optional
        The unit that the user typed, which overrides the file's.
    classes : pair of arrays, optional
        The lower and upper limit of each row's class, NaN where it is open.

    Notes
    -----
    `made`, `given_unit` and `classes` are set by a study's steps, and are not saved.
    """

    name: str
    kind: Kind
    values: Floats | None = None
    words: Texts | Coded | None = None
    states: States | None = None
    description: str = ""
    missing_codes: tuple[float, ...] = ()
    clock: Clock | None = None
    made: bool = False
    given_unit: str | None = None
    classes: tuple[Floats, Floats] | None = None

    @classmethod
    def of_numbers(cls, name: str, array: ArrayLike, description: str = "") -> Self:
        values = np.ascontiguousarray(array, dtype=np.float64)
        states = None
        if (infinite := np.isinf(values)).any():
            states = np.isnan(values).astype(np.uint8)
            states[infinite] = State.INFINITE
        return cls(name, "number", values, None, states, description)

    @classmethod
    def of_texts(cls, name: str, array: Iterable[Any], description: str = "") -> Self:
        words = text_array("" if cell is None or cell != cell else str(cell) for cell in array)
        return cls(name, "text", None, words, None, description)

    def __len__(self) -> int:
        cells = self.words if self.values is None else self.values
        return 0 if cells is None else len(cells)

    def take(self, rows: Any) -> Self:
        """The column with only these rows, given as a mask or as indices."""
        return replace(
            self,
            values=None if self.values is None else self.values[rows],
            words=None if self.words is None else self.words[rows],
            states=None if self.states is None else self.states[rows],
        )

    @property
    def type(self) -> Kind | Literal["classes"]:
        return self.kind if self.classes is None else "classes"

    @property
    def unit(self) -> str:
        """The unit that the user gave, or else the header's, or else the name's, or ""."""
        if self.given_unit is not None:
            return self.given_unit
        if unit := unit_in_description(self.description):
            return unit
        return unit_in_name(self.name) if self.kind == "number" else ""

    @property
    def quantity(self) -> str:
        """The title of an axis: the name, with the unit in brackets unless the name has it."""
        name, unit = self.name, self.unit
        already_said = unit.casefold() in (name.casefold(), unit_in_name(name).casefold())
        return name if not unit or already_said or f"({unit})" in name else f"{name} ({unit})"

    @cached_property
    def notation(self) -> Notation:
        """How its numbers are written: as times, or with labels such as 5 for "Very happy"."""
        if self.kind != "number" or self.words is None or self.values is None:
            return Notation(self.clock)
        rows = (self.cell_states == State.VALUE) & (self.words[:] != "")
        values, first = np.unique(self.values[rows], return_index=True)
        labels = zip(values.tolist(), self.words[rows][first], strict=True)
        return Notation(self.clock, {v: word for v, word in labels if not word.isdecimal()})

    def with_missing_codes(self, codes: Iterable[float]) -> Self:
        return replace(self, missing_codes=tuple(sorted({float(code) for code in codes})))

    @cached_property
    def cell_states(self) -> States:
        """The `State` of every cell, with the missing codes in force."""
        if self.values is None:
            return (self.texts() == "").astype(np.uint8)
        states = np.isnan(self.values) if self.states is None else self.states
        states = states.astype(np.uint8)
        if self.missing_codes:
            plain = (states == State.VALUE) | (states == State.FLAGGED)
            states[plain & np.isin(self.values, self.missing_codes)] = State.CODE
        return states

    def used(self, limits: Limits = "omit") -> NDArray[np.bool_]:
        """A mask of the cells whose numbers are analysed, given what to do with `<0.8`."""
        return _usable(limits).take(self.cell_states)

    def numbers(self, limits: Limits = "omit") -> Floats:
        """One number for each row, NaN where the cell is not used.

        Parameters
        ----------
        limits : {"censor", "omit", "limit", "half"}
            What becomes of cells such as `<0.8` and `>100`. Censored or left out, they have no
            number; see `censoring`. "limit" takes them as their limit, and "half" halves `<0.8`
            and takes `>100` as 100.
        """
        if self.values is None:
            return np.full(len(self), np.nan)
        plain = self.states is None or self.states.max(initial=0) <= State.MARK
        if plain and not self.missing_codes:
            return self.values
        numbers = np.where(self.used("omit" if limits == "censor" else limits), self.values, np.nan)
        if limits == "half":
            numbers[self.cell_states == State.BELOW] /= 2
        return numbers

    def censoring(self) -> tuple[Floats, NDArray[np.bool_], NDArray[np.bool_]]:
        """Each cell's number or limit, and masks of the cells below and above their limit.

        `ND` states no limit, so it gets the column's highest, or else its least measured value.
        """
        recorded, states = self.numbers("limit"), self.cell_states
        below, undetected = states == State.BELOW, states == State.UNDETECTED
        if undetected.any() and np.isfinite(recorded).any():
            limit = recorded[below].max() if below.any() else np.nanmin(recorded)
            recorded = np.where(undetected, limit, recorded)
        return recorded, below | undetected, states == State.ABOVE

    @cached_property
    def limited(self) -> int:
        """How many cells lie beyond a limit, as `<0.8`, `>100` and `ND` do."""
        return self.limited_left_out("omit")

    def limited_left_out(self, limits: Limits) -> int:
        """How many of those stay unused. `ND` names no limit, so it can only be censored."""
        if self.states is None:
            return 0
        counts = np.bincount(self.states, minlength=len(State)) * ~_usable(limits)
        return int(counts[list(LIMITED)].sum())

    def texts(self, rows: Any = None) -> Texts:
        """How cells read as labels. `rows` is a mask, a slice or indices."""
        rows = slice(None) if rows is None else rows
        if self.values is None:
            assert self.words is not None
            return self.words[rows]
        values = self.values[rows]
        distinct, where = np.unique(values, return_inverse=True)
        texts = self._format_values(distinct)[where]
        if self.words is None:
            return texts
        words = self.words[rows]
        return np.where(words == "", texts, words)

    def _format_values(self, values: Floats) -> Texts:
        if self.clock:
            return text_array(clock_text(v) if isfinite(v) else "" for v in values.tolist())
        if self.kind == "number":
            return text_array(map(number_text, values.tolist()))
        known = np.isfinite(values)
        stamps = np.round(np.where(known, values, 0) * 1e3).astype("datetime64[ms]")
        texts = np.datetime_as_string(stamps, unit=self._time_unit).tolist()
        return np.where(known, text_array(text.replace("T", " ") for text in texts), "")

    @cached_property
    def _time_unit(self) -> Any:
        assert self.values is not None
        known = self.values[np.isfinite(self.values)]
        return "ms" if (known % 1).any() else "s" if (known % DAY).any() else "D"

    def sort_key(self) -> Floats:
        """Numbers that sort the rows naturally; NaN, which sorts last, for cells with no value."""
        if self.values is not None:
            return self.numbers("limit")
        codes, _ = self.groups()
        return np.where(codes < 0, np.nan, codes)

    def groups(self) -> tuple[NDArray[np.intp], list[str]]:
        """Each row's group, or -1 for none, and the groups' names in their natural order."""
        codes, names = self._groups
        return codes, list(names)

    @cached_property
    def _groups(self) -> tuple[NDArray[np.intp], list[str]]:
        import pandas as pd

        if self.values is None:
            if isinstance(self.words, Coded):
                codes, used = pd.factorize(self.words.codes)
                merged, distinct = pd.factorize(self.words.words[used])
                codes = merged[codes]
            else:
                codes, distinct = pd.factorize(self.texts())
            filled = np.flatnonzero(distinct != "")
            order = filled[natural_order(distinct[filled].tolist())]
            ranks = np.full(len(distinct), -1)
            ranks[order] = np.arange(len(order))
            return ranks[codes], distinct[order].tolist()
        states = self.cell_states
        by_value = self.used()
        # "<5" or "control" among numbers is a group of its own, after the numbers.
        by_word = np.isin(states, (*LIMITED, State.UNREADABLE))
        codes = np.full(len(self), -1)
        _, first, where = np.unique(self.values[by_value], return_index=True, return_inverse=True)
        codes[by_value] = where
        examples = np.flatnonzero(by_value)[first]
        flagged = states[examples] == State.FLAGGED
        names = np.where(
            flagged, self._format_values(self.values[examples]), self.texts(examples)
        ).tolist()
        if by_word.any():
            more, words = Column(self.name, "text", words=self.texts(by_word)).groups()
            codes[by_word] = np.where(more < 0, -1, more + len(names))
            names += words
        return codes, names

    def reason(self, state: int) -> str:
        """Why a cell in this state is remarked on, in plain words."""
        if state == State.UNREADABLE and self.kind == "date":
            return "not readable as a date"
        return REASONS[State(state)]

    def remarked_rows(self) -> NDArray[np.intp]:
        """The rows whose cell is anything but a plain value."""
        return np.flatnonzero(self.cell_states)

    def account(
        self,
        limits: Limits = "omit",
        rows: NDArray[np.bool_] | None = None,
        others: str = "filtered out",
    ) -> str:
        """As in "76 rows: 49 used, 26 below a limit, 1 empty". `rows` masks the kept rows."""
        states = self.cell_states if rows is None else self.cell_states[rows]
        counts = np.bincount(states, minlength=len(State))
        usable = _usable(limits)
        used = f"{counts[usable].sum():,} used"
        taken = [
            f"{counts[state]:,} {REASONS[state]}{_taken_as(state, limits)}"
            for state in LIMITED
            if usable[state] and counts[state]
        ]
        parts = [f"{used} ({'; '.join(taken)})" if taken else used]
        parts += [f"{counts[s]:,} {self.reason(s)}" for s in REASONS if counts[s] and not usable[s]]
        if len(states) < len(self):
            parts.append(f"{len(self) - len(states):,} {others}")
        return f"{count(len(self), 'row')}: {', '.join(parts)}"


def _taken_as(state: State, limits: Limits) -> str:
    if limits == "censor":
        return ""
    halved = limits == "half" and state == State.BELOW
    return ", taken as half of it" if halved else ", taken as the limit"


def _usable(limits: Limits) -> NDArray[np.bool_]:
    usable = np.zeros(len(State), dtype=bool)
    usable[[State.VALUE, State.FLAGGED]] = True
    usable[[State.BELOW, State.ABOVE]] = limits != "omit"
    usable[State.UNDETECTED] = limits == "censor"
    return usable

"""The distinct entries of columns as numbers, and how those of two columns are related."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from nbfreq_desktop.tables.model.column import Coded, Column

#: A few rows may be doubled or mistyped without spoiling a pattern.
NEARLY_ALL = 0.95
#: A panel has at least this share of its possible rows.
_LEAST_PANEL_FILL = 0.5


@dataclass(frozen=True, eq=False)
class Entries:
    """Each row's entry as a number from 0, in the order of first appearance; -1 for a blank."""

    codes: np.ndarray

    @classmethod
    def of(cls, column: Column, rows: slice = slice(None)) -> "Entries":
        import pandas as pd

        if column.values is not None:
            return cls(pd.factorize(column.values[rows])[0])
        if isinstance(column.words, Coded):
            # Only the words of these rows are compared, since the column may have millions.
            codes, used = pd.factorize(column.words.codes[rows])
            words = column.words.words[used]
            return cls._renumbered(np.where(words == "", -1, pd.factorize(words)[0])[codes])
        texts = column.texts(rows)
        return cls._renumbered(np.where(texts == "", -1, pd.factorize(texts)[0]))

    @classmethod
    def _renumbered(cls, codes: np.ndarray) -> "Entries":
        import pandas as pd

        if (filled := codes >= 0).all():
            return cls(pd.factorize(codes)[0])
        numbers = np.full(len(codes), -1)
        numbers[filled] = pd.factorize(codes[filled])[0]
        return cls(numbers)

    @cached_property
    def count(self) -> int:
        return int(self.codes.max(initial=-1)) + 1

    @cached_property
    def filled(self) -> int:
        """The number of rows that are not blank."""
        return int(np.count_nonzero(self.codes >= 0))

    @cached_property
    def runs(self) -> int:
        """The number of stretches of equal entries. It is `count` where each stands together."""
        return 1 + int(np.count_nonzero(np.diff(self.codes)))

    @property
    def are_unique(self) -> bool:
        return self.count >= NEARLY_ALL * self.filled

    def crossed(self, other: "Entries") -> "Entries":
        """One entry for each combination that occurs. It is blank where either is."""
        blank = (self.codes < 0) | (other.codes < 0)
        return self._renumbered(np.where(blank, -1, self.codes * other.count + other.codes))

    def are_nested_in(self, other: "Entries") -> bool:
        """Whether each of these entries always goes with the same entry of `other`."""
        known = (self.codes >= 0) & (other.codes >= 0)
        own, others = self.codes[known], other.codes[known]
        one_each = np.empty(self.count, others.dtype)
        one_each[own] = others
        return bool(len(own)) and bool((one_each[own] == others).all())


def combined(entries: Sequence[Entries]) -> Entries:
    first, *rest = entries
    return first.crossed(combined(rest)) if rest else first


def is_panel(subjects: Entries, times: Entries) -> bool:
    """Whether the same things are listed once at each time, with not too many gaps."""
    cells = subjects.count * times.count
    if times.count < 2 or not _LEAST_PANEL_FILL * cells <= subjects.filled <= cells / NEARLY_ALL:
        return False
    return subjects.crossed(times).are_unique


def joint_codes(columns: Sequence[Column]) -> np.ndarray:
    """A number from 0 for each combination of entries. A row with a blank gets one of its own."""
    entries = combined([Entries.of(column) for column in columns])
    codes, blank = entries.codes, entries.codes < 0
    codes[blank] = entries.count + np.arange(np.count_nonzero(blank))
    return codes

"""The row filters. `keeps` gives the mask of the rows that pass, and `describe` a phrase."""

import operator
from typing import Literal

import numpy as np
from msgspec import Struct

from nbfreq_desktop.progress import Progress, silent, stages
from nbfreq_desktop.study.setup.references import Category, ColumnName, RowBits
from nbfreq_desktop.tables import Column, Limits, Table
from nbfreq_desktop.tables.model.column import number_text
from nbfreq_desktop.tables.model.notation import DAY, clock_text
from nbfreq_desktop.wording import count

Relation = Literal["<", "≤", "=", "≠", "≥", ">"]
RELATIONS = {
    "<": operator.lt,
    "≤": operator.le,
    "=": operator.eq,
    "≠": operator.ne,
    "≥": operator.ge,
    ">": operator.gt,
}
#: How many cells are searched between two reports of progress.
_CHUNK = 50_000


class Condition(Struct, frozen=True, tag="condition"):
    """Keeps rows whose number or date (in seconds since 1970) passes. Missing values fail."""

    column: ColumnName
    relation: Relation
    value: float
    #: Whether `value` is a midnight that stands for its whole day.
    whole_day: bool = False

    def keeps(self, table: Table, limits: Limits) -> np.ndarray:
        column = table.column(self.column)
        if limits != "censor" or not column.limited:
            return self._passes(column.numbers(limits))
        # A censored cell passes if all that it may stand for does. "<0.5" is taken to be positive.
        recorded, below, above = column.censoring()
        least = np.where(recorded > 0, np.nextafter(0, 1), -np.inf)
        far = np.select([below, above], [least, np.inf], recorded)
        return self._passes(np.nextafter(recorded, far)) & self._passes(far)

    def _passes(self, numbers: np.ndarray) -> np.ndarray:
        if self.whole_day:
            numbers = np.floor(numbers / DAY) * DAY
        return RELATIONS[self.relation](numbers, self.value) & ~np.isnan(numbers)

    def describe(self, table: Table) -> str:
        column = table.column(self.column)
        shown = clock_text(self.value) if column.clock else number_text(self.value)
        if label := column.notation.labels.get(self.value):
            shown += f" ({label})"
        if column.kind == "date":
            shown = Column(self.column, "date", np.array([self.value])).texts()[0]
            if not self.whole_day and self.value % DAY == 0:
                shown += " 00:00"
        return f"{self.column} {self.relation} {shown}"


class Contains(Struct, frozen=True, tag="contains"):
    """Keeps the rows whose cell contains the text, or with `wanted` False all the others."""

    column: ColumnName
    text: str
    wanted: bool = True

    def keeps(self, table: Table, limits: Limits) -> np.ndarray:
        return containing(table.column(self.column), self.text) == self.wanted

    def describe(self, table: Table) -> str:
        return f"{self.column} {'contains' if self.wanted else 'does not contain'} “{self.text}”"


class Categories(Struct, frozen=True, tag="categories"):
    """Keeps, or drops, the rows of the named categories. The name "" stands for empty cells."""

    column: ColumnName
    names: tuple[Category, ...]
    wanted: bool = True

    def keeps(self, table: Table, limits: Limits) -> np.ndarray:
        codes, names = table.column(self.column).groups()
        chosen = set(self.names)
        return np.array([name in chosen for name in (*names, "")])[codes] == self.wanted

    def describe(self, table: Table) -> str:
        names = [name or "empty" for name in self.names]
        shown = ", ".join(names[:4]) + (f" and {len(names) - 4:,} more" if names[4:] else "")
        return f"{self.column} {'is' if self.wanted else 'is not'} {shown}"


class LeftOut(Struct, frozen=True, tag="left out"):
    """Leaves out particular rows: those unticked by hand, or the outliers of a column."""

    #: One bit for each row of the table, set where the row is left out.
    bits: RowBits
    #: The column whose outliers these are. None where they were unticked by hand.
    outliers_of: ColumnName | None = None

    @classmethod
    def of(cls, rows: np.ndarray, outliers_of: str | None = None) -> "LeftOut":
        """The filter that leaves out the rows of a boolean mask."""
        return cls(np.packbits(rows).tobytes(), outliers_of)

    def rows(self, table: Table) -> np.ndarray:
        """The mask of the rows that are left out."""
        return np.unpackbits(np.frombuffer(self.bits, np.uint8), count=table.rows).view(bool)

    def keeps(self, table: Table, limits: Limits) -> np.ndarray:
        return ~self.rows(table)

    def describe(self, table: Table) -> str:
        rows = int.from_bytes(self.bits).bit_count()
        if self.outliers_of is None:
            return f"{count(rows, 'row')} unticked"
        return f"{count(rows, 'outlier')} of {self.outliers_of} excluded"


Filter = Condition | Contains | Categories | LeftOut


def unticked_rows(filters: tuple[Filter, ...], table: Table) -> np.ndarray:
    """The mask of the rows that are left out one by one: by hand, or as outliers."""
    rows = np.zeros(table.rows, bool)
    for each in filters:
        if isinstance(each, LeftOut) and each.bits:
            rows |= each.rows(table)
    return rows


def containing(column: Column, text: str, progress: Progress = silent) -> np.ndarray:
    """Which cells contain the text, whatever its case."""
    wanted = text.casefold()
    found = np.zeros(len(column), bool)
    for start, _ in stages(range(0, len(column), _CHUNK), progress):
        rows = slice(start, start + _CHUNK)
        found[rows] = [wanted in cell.casefold() for cell in column.texts(rows)]
    return found

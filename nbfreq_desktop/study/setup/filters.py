"""The ways of choosing rows. Each filter gives a mask of the rows it keeps, and says so."""

import operator
from typing import Literal

import numpy as np
from msgspec import Struct

from nbfreq_desktop.progress import Progress, silent, stages
from nbfreq_desktop.tables import Column, Limits, Table
from nbfreq_desktop.tables.model.column import number_text
from nbfreq_desktop.tables.model.notation import DAY, clock_text

Relation = Literal["<", "≤", "=", "≠", "≥", ">"]
RELATIONS = {
    "<": operator.lt,
    "≤": operator.le,
    "=": operator.eq,
    "≠": operator.ne,
    "≥": operator.ge,
    ">": operator.gt,
}
_CHUNK = 50_000


class Condition(Struct, frozen=True, tag="condition"):
    """Keeps rows whose number or date (seconds since 1970) passes. A row with none fails."""

    column: str
    relation: Relation
    value: float
    #: Whether `value` is a midnight that stands for its whole day.
    whole_day: bool = False

    def keeps(self, table: Table, limits: Limits) -> np.ndarray:
        numbers = table.column(self.column).numbers(limits)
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
    column: str
    text: str
    wanted: bool = True

    def keeps(self, table: Table, limits: Limits) -> np.ndarray:
        return containing(table.column(self.column), self.text) == self.wanted

    def describe(self, table: Table) -> str:
        return f"{self.column} {'contains' if self.wanted else 'does not contain'} “{self.text}”"


class Categories(Struct, frozen=True, tag="categories"):
    """Keeps, or drops, the rows of the named categories. The name "" stands for empty cells."""

    column: str
    names: tuple[str, ...]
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
    """Particular rows, one bit each. `outliers_of` names the column, if not unticked by hand."""

    bits: bytes
    outliers_of: str | None = None

    @classmethod
    def of(cls, rows: np.ndarray, outliers_of: str | None = None) -> "LeftOut":
        return cls(np.packbits(rows).tobytes(), outliers_of)

    def rows(self, table: Table) -> np.ndarray:
        return np.unpackbits(np.frombuffer(self.bits, np.uint8), count=table.rows).view(bool)

    def keeps(self, table: Table, limits: Limits) -> np.ndarray:
        return ~self.rows(table)

    def describe(self, table: Table) -> str:
        count = int.from_bytes(self.bits).bit_count()
        plural = "" if count == 1 else "s"
        if self.outliers_of is None:
            return f"{count:,} row{plural} unticked"
        return f"{count:,} outlier{plural} of {self.outliers_of} excluded"


Filter = Condition | Contains | Categories | LeftOut


def containing(column: Column, text: str, progress: Progress = silent) -> np.ndarray:
    """Which cells contain the text, whatever its case."""
    wanted = text.casefold()
    found = np.zeros(len(column), bool)
    for start, _ in stages(range(0, len(column), _CHUNK), progress):
        rows = slice(start, start + _CHUNK)
        found[rows] = [wanted in cell.casefold() for cell in column.texts(rows)]
    return found

"""A rectangle of cells, written as a spreadsheet writes it: B4:H20."""

import re
from typing import NamedTuple, Self

from nbfreq_desktop.errors import UserError

_RANGE = re.compile(r"([A-Z]{1,3})([1-9]\d{0,8})?:([A-Z]{1,3})([1-9]\d{0,8})?", re.ASCII)


def column_letters(index: int) -> str:
    """A spreadsheet's name for the column of this index: A, B, … AA."""
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def column_number(letters: str) -> int:
    """1 for A, and 27 for AA."""
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))


class CellRange(NamedTuple):
    """Rows count from 1 and columns from 0. The last of each is included."""

    top: int
    left: int
    #: None where the range runs down to the table's end, as B4:H does.
    bottom: int | None
    right: int

    @classmethod
    def parse(cls, text: str) -> Self:
        """Reads B4:H20, B4:H or B:H. Raises UserError for anything else."""
        if not (found := _RANGE.fullmatch(text.upper().replace("$", "").replace(" ", ""))):
            raise UserError(
                f"“{text[:40]}” is no range of cells; give its first and last cell, as in B4:H20."
            )
        left, right = sorted(column_number(letters) - 1 for letters in found.group(1, 3))
        top = int(found[2] or 1)
        if found[4] is None:
            return cls(top, left, None, right)
        return cls(min(top, int(found[4])), left, max(top, int(found[4])), right)

    def __str__(self) -> str:
        first = f"{column_letters(self.left)}{self.top}"
        return f"{first}:{column_letters(self.right)}{self.bottom or ''}"

    @property
    def width(self) -> int:
        return self.right - self.left + 1

    def has_row(self, number: int) -> bool:
        return self.top <= number and (self.bottom is None or number <= self.bottom)

    def shares_rows(self, other: "CellRange") -> bool:
        return self.has_row(other.top) or other.has_row(self.top)

    def shares_columns(self, other: "CellRange") -> bool:
        return self.left <= other.right and other.left <= self.right

    def overlaps(self, other: "CellRange") -> bool:
        return self.shares_rows(other) and self.shares_columns(other)

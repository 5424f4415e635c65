"""Rows and columns of raw cells: what a text file and a sheet have in common."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nbfreq_desktop.progress import Progress
from nbfreq_desktop.tables.model.raw import RawColumn

Row = list[str]
#: Not #N/A, #DIV/0! or the rank #1.
COMMENT = re.compile(r"\s*(?:#+(?![A-Z/0]{2,8}[!?]|N/A|NV\b|\d++(?!\. ))|//|%(?=[ %])|```)")
_HASHTAG = re.compile(r"#[^\s#]")


def is_comment(cells: Row) -> bool:
    """Whether a row is a comment. A label such as #fa0, or "#1 seed" beside cells, is not."""
    label = _HASHTAG.match(cells[0]) and (any(cells[1:]) or cells[0][1:].isalnum())
    return bool(COMMENT.match(cells[0])) and not label


class ParsePlan(NamedTuple):
    """Which columns a fast parser may read as plain numbers, and how."""

    decimal: str
    #: For each such column, the one text other than a number that it mostly holds.
    blanks: dict[int, str]
    #: Columns that keep any number with a decimal mark as text, since the mark is in doubt.
    integers_only: frozenset[int] = frozenset()
    #: Whether lines that open with # are set aside.
    comments: bool = True
    #: The length of the longest cell that was seen in each column.
    lengths: dict[int, int] = {}  # noqa: RUF012


@dataclass
class Body:
    """The rows below the header, which count from 0 here."""

    columns: list[RawColumn]
    #: The cells that rows have beyond the last column.
    overflow: dict[int, Row] = field(default_factory=dict)
    #: The rows that are comments. Their cells are blank.
    comments: list[int] = field(default_factory=list)


class Grid(ABC):
    """The cells of a text file or a sheet. Indices count from 0; `numbers` are the user's."""

    name: str
    #: What the user calls a row: "line" or "row".
    noun: str
    #: None for a sheet.
    separator: str | None = None
    #: Whether the last row stops without a line end.
    ends_abruptly = False
    #: Whether a table is known to start in its first row, and to end in its last.
    starts_table = ends_table = False

    @abstractmethod
    def __len__(self) -> int:
        """The number of rows."""

    @abstractmethod
    def rows(self, start: int, count: int) -> list[Row]:
        """Up to `count` rows as tidy texts."""

    @abstractmethod
    def body(
        self, start: int, stop: int | None, width: int, plan: ParsePlan, progress: Progress
    ) -> Body:
        """The rows from `start` to `stop` as `width` whole columns. A sheet ignores `plan`."""

    def typed_rows(self, start: int, count: int) -> Sequence[Sequence[Any]]:
        """As `rows`, but a sheet's numbers and dates stay what they are."""
        return self.rows(start, count)

    def numbers(self, start: int, count: int) -> NDArray[np.int64]:
        return np.arange(start + 1, start + count + 1)

    def index(self, number: int) -> int:
        """The first row whose number is at least `number`."""
        return max(number - 1, 0)

    def row(self, index: int) -> Row:
        return next(iter(self.rows(index, 1)), [])

    def quoted(self, index: int) -> bool:
        """Whether a row opens with a quote."""
        return False

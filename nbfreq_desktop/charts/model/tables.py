"""A table of results."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

Cells = Sequence[object] | np.ndarray


@dataclass(frozen=True, eq=False)
class ResultTable:
    """A table of results.

    Attributes
    ----------
    key
        Identifies it in file names and in pins.
    title
        Its name in the window and in a workbook.
    columns
        The cells under each heading: numbers, bools or text, with None or NaN for undefined.
    tips
        Tooltips, by heading.
    p_values
        The headings of the columns that a report prints as p-values.
    """

    key: str
    title: str
    columns: Mapping[str, Cells]
    tips: Mapping[str, str] = field(default_factory=dict)
    p_values: tuple[str, ...] = ()

    @property
    def length(self) -> int:
        """The number of rows."""
        return len(next(iter(self.columns.values()), ()))

    @classmethod
    def of_rows(
        cls, key: str, title: str, rows: Sequence[Mapping[str, object]], tips: Mapping[str, str]
    ) -> "ResultTable":
        return cls(key, title, {name: [row.get(name) for row in rows] for name in rows[0]}, tips)

    def noted(self, note: str) -> "ResultTable":
        """Add a "note" column with this text in every row, so it survives sorting and pasting."""
        if not note:
            return self
        return replace(self, columns={**self.columns, "note": np.full(self.length, note, object)})

    def take(self, rows: np.ndarray) -> "ResultTable":
        """A table of the rows at these indices."""
        columns = {
            name: cells[rows] if isinstance(cells, np.ndarray) else [cells[row] for row in rows]
            for name, cells in self.columns.items()
        }
        return replace(self, columns=columns)

    def order_by(self, column: int, descending: bool) -> np.ndarray:
        """The row indices that sort the table by one column, with undefined cells last."""
        cells = list(self.columns.values())[column]
        if isinstance(cells, np.ndarray) and cells.dtype.kind in "biuf":
            keys = cells.astype(float)
        elif any(isinstance(cell, str) for cell in cells):
            keys = np.unique([str(cell).casefold()[:60] for cell in cells], return_inverse=True)[1]
        else:
            keys = np.array(cells, float)
        return np.argsort(-keys if descending else keys, kind="stable")

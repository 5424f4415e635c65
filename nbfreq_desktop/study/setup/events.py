"""A column that says which times ended in an event, and which were only cut short."""

from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.study.setup.references import Category, ColumnName
from nbfreq_desktop.tables import Table


@dataclass(frozen=True)
class Events:
    """The event happened in the rows where `column` has one of the categories `happened`.

    Any other entry, such as 0 or "alive", means that the row's time is only a lower limit.
    """

    #: The column of times that this is about.
    times: ColumnName
    column: ColumnName
    happened: tuple[Category, ...]

    def outcomes(self, table: Table) -> tuple[np.ndarray, np.ndarray]:
        """Masks of the rows that are censored, and of those that have no entry."""
        codes, names = table.column(self.column).groups()
        happened = np.isin(codes, [k for k, name in enumerate(names) if name in self.happened])
        return ~happened & (codes >= 0), codes < 0

    def describe(self) -> str:
        return f"“{self.column}” is {' or '.join(self.happened)}"

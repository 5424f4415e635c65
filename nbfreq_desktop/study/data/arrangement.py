"""Which rows the sheet shows, and in what order."""

import re
from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.progress import Progress, stages
from nbfreq_desktop.study.setup.filters import containing
from nbfreq_desktop.tables import Column, Table

_NUMBER = re.compile(r"-?\d{1,15}(?:[.,](\d{0,15}))?")


@dataclass(frozen=True)
class Arrangement:
    """The text to search for, and the column to sort by."""

    search: str = ""
    column: str | None = None
    descending: bool = False


def arranged(
    table: Table, wanted: Arrangement, among: np.ndarray | None, progress: Progress
) -> np.ndarray | None:
    """The rows of `among` that match, sorted. For both, None means all rows in file order."""
    rows = among
    if wanted.search:
        found = np.zeros(table.rows, bool)
        for column, share in stages(table.columns, progress):
            found |= _matching(column, wanted.search, share)
        rows = np.flatnonzero(found) if rows is None else rows[found[rows]]
    if wanted.column is not None:
        key = table.column(wanted.column).sort_key()
        key = key if rows is None else key[rows]
        order = np.argsort(-key if wanted.descending else key, kind="stable")
        rows = order if rows is None else rows[order]
    return rows


def _matching(column: Column, text: str, progress: Progress) -> np.ndarray:
    """Which cells match. Text matches anywhere, and a number by its start: 12.4 finds 12.47."""
    if (column.kind == "date" or column.clock) and not text.strip("0123456789-: "):
        return containing(column, text, progress)
    found = np.zeros(len(column), bool)
    if column.words is not None:
        found = containing(Column("", "text", words=column.words), text, progress)
    if column.kind == "number" and column.values is not None and (match := _NUMBER.fullmatch(text)):
        low, decimals = abs(float(text.replace(",", "."))), len(match[1] or "")
        values = -column.values if text[0] == "-" else column.values
        found |= (values >= low) & (values < round(low + 10.0**-decimals, decimals))
    return found

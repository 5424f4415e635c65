"""The values of single rows or subjects across the compared series."""

from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.data.series import row_labels, rows_called
from nbfreq_desktop.study.setup.model import Setup
from nbfreq_desktop.topics.compare.results.comparison import Comparison

MOST_CELLS = 2_000_000


@dataclass(frozen=True, eq=False)
class Paths:
    """The values of individual rows or subjects, from series to series."""

    names: list[str]
    #: Rows × series, NaN where there is no value.
    values: np.ndarray
    #: How many cells are blank because one label is on several rows of a group.
    ambiguous: int


def naming_column(comparison: Comparison, setup: Setup) -> str | None:
    """The column that identifies the same subject in different groups, if there is one."""
    roles = comparison.roles
    is_paired = comparison.factors and roles.paired and len(roles.subject) == 1
    label = roles.subject[0] if is_paired else setup.label
    return None if label in comparison.factors else label


def paths_of(comparison: Comparison, setup: Setup, followed_only: bool) -> Paths:
    """The path of each row of a wide table, or of each label of a long one."""
    series = [compared.series for compared in comparison.all_series]
    table, label = series[0].table, naming_column(comparison, setup)
    if comparison.factors and label is None:
        raise UserError(
            "No column names the same rows in every group, so no row can be followed from one "
            "to the next."
        )
    chosen = np.zeros(table.rows, bool)
    for each in series:
        chosen[slice(None) if each.rows is None else each.rows] = True
    rows = np.flatnonzero(chosen)
    if followed_only:
        rows = np.intersect1d(rows, rows_called(table, label, setup.followed))
    path_of_row = np.full(table.rows, -1)
    if comparison.factors and label is not None:
        codes = table.column(label).groups()[0][rows]
        rows, codes = rows[codes >= 0], codes[codes >= 0]
        _, first, path_of_row[rows] = np.unique(codes, return_index=True, return_inverse=True)
        rows = rows[first]
    else:
        path_of_row[rows] = np.arange(len(rows))
    if len(rows) * len(series) > MOST_CELLS:
        raise UserError(
            f"At most {MOST_CELLS:,} positions are listed; follow some rows to see theirs."
        )
    values, ambiguous = np.full((len(rows), len(series)), np.nan), 0
    for index, each in enumerate(series):
        paths = path_of_row if each.rows is None else path_of_row[each.rows]
        known = (paths >= 0) & np.isfinite(each.values)
        values[paths[known], index] = each.values[known]
        repeated = np.bincount(paths[known], minlength=len(rows)) > 1
        values[repeated, index] = np.nan
        ambiguous += int(repeated.sum())
    return Paths(row_labels(table, label, rows), values, ambiguous)

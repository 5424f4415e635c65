"""Ordinary rows of a table, as a matrix of numbers and one-hot indicators of categories."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, stages
from nbfreq_desktop.study.setup.map_choices import MOST_FEATURES
from nbfreq_desktop.tables import Column, Limits, State
from nbfreq_desktop.tables.model.column import number_text
from nbfreq_desktop.tables.model.limits import check_map_size
from nbfreq_desktop.wording import count, quoted_names

# A column with no more levels than this, such as a 0 or 1 or the year, is a category in effect.
_FEW_LEVELS = 3


@dataclass(frozen=True, eq=False)
class Records:
    """The content of items that are rows of numbers and categories."""

    #: Rows by columns of numbers; NaN where a number is missing.
    numbers: np.ndarray
    number_names: list[str]
    #: Sparse, 0 or 1: a column for each category, and one for each column with missing values.
    indicators: Any
    indicator_names: list[str]
    #: A mask of the indicators that only say that a value is missing.
    marks_missing: np.ndarray
    #: The indices of the columns of `numbers` that are measurements: those with many levels.
    measured: np.ndarray
    #: Whether measurements make up at least two of the columns, and at least half.
    mostly_measured: bool


def number_matrix(
    columns: Sequence[Column], rows: np.ndarray, limits: Limits, progress: Progress
) -> np.ndarray:
    """These rows of these columns as a matrix of numbers, with NaN for missing values."""
    check_map_size(len(rows) * len(columns))
    grid = np.empty((len(columns), len(rows)))
    for index, _ in stages(range(len(columns)), progress):
        if columns[index].kind == "text":
            raise UserError(f"“{columns[index].name}” does not hold numbers; leave it out.")
        grid[index] = columns[index].numbers(limits)[rows]
    return np.ascontiguousarray(grid.T)


def reinterpretation_notes(
    columns: Sequence[Column], rows: np.ndarray, limits: Limits
) -> list[str]:
    """Sentences about cells that are not taken as written: missing-value codes, and limits."""
    notes = []
    coded = [c for c in columns if c.missing_codes and (c.cell_states[rows] == State.CODE).any()]
    if coded:
        codes = sorted({code for column in coded for code in column.missing_codes})
        names = quoted_names([column.name for column in coded])
        notes.append(f"In {names}, {' or '.join(map(number_text, codes))} is read as “missing”.")
    if limited := [column.name for column in columns if column.limited]:
        read = {"omit": "as missing", "limit": "as the limit", "half": "as half of the limit"}
        notes.append(f"In {quoted_names(limited)}, entries such as <0.8 count {read[limits]}.")
    return notes


def _is_measurement(values: np.ndarray) -> bool:
    values = values[~np.isnan(values)]
    return len(np.unique(values[:: len(values) // 5_000 + 1])) > _FEW_LEVELS


def _mostly_measurements(measurements: int, columns: int) -> bool:
    return measurements >= max(2, columns / 2)


def rows_with_data(columns: Sequence[Column], rows: np.ndarray, limits: Limits) -> np.ndarray:
    """A mask of the rows that have something to map.

    In a table that is mostly measurements, a row needs at least one of them: a site and a year
    alone are not enough.
    """
    numbers = (column.numbers(limits)[rows] for column in columns if column.kind != "text")
    known = [~np.isnan(values) for values in numbers if _is_measurement(values)]
    if not _mostly_measurements(len(known), len(columns)):
        known = [column.used(limits)[rows] for column in columns]
    return np.any(known, axis=0)


def fingerprints_of(numbers: np.ndarray) -> np.ndarray:
    """A number of 32 bits for each row of a matrix, the same for equal rows."""
    import pandas as pd

    found = np.zeros(len(numbers), np.uint64)
    for column in numbers.T:
        found = pd.util.hash_array(found ^ np.nan_to_num(column).view(np.uint64))
    return (found >> np.uint64(32)).astype(np.int64)


def ranks_by_content(codes: np.ndarray, fingerprints: np.ndarray) -> np.ndarray:
    """A rank for each code, which depends only on the fingerprints of the rows that have it."""
    totals = np.zeros(codes.max() + 1, np.int64)
    np.add.at(totals, codes, fingerprints + 1)
    return np.argsort(np.argsort(totals, kind="stable"))


def records_of(
    columns: Sequence[Column],
    rows: np.ndarray,
    limits: Limits,
    progress: Progress,
    by_content: bool = True,
) -> tuple[Records, list[str]]:
    """These rows as `Records`, with notes for the user on how their cells were read.

    `by_content` lists a column's categories by what their rows hold, and not by their names.
    """
    from scipy import sparse

    check_map_size(len(rows) * len(columns))
    numeric = [column for column in columns if column.kind != "text"]
    numbers = number_matrix(numeric, rows, limits, progress)
    missing = np.isnan(numbers)
    incomplete = np.flatnonzero(missing.any(axis=0))
    blocks = [sparse.csr_array(missing[:, incomplete], dtype=float)]
    names = [f"{numeric[index].name} is missing" for index in incomplete]
    missing_indicators, fingerprints = list(range(len(names))), fingerprints_of(numbers)
    for column, _ in stages([column for column in columns if column.kind == "text"], progress):
        codes, values = column.groups()
        present, codes = np.unique(codes[rows], return_inverse=True)
        if len(names) + len(present) > MOST_FEATURES:
            raise UserError(
                f"With “{column.name}” there are more than the {MOST_FEATURES:,} categories that "
                "the Map can hold; leave it out."
            )
        if by_content:
            ranks = ranks_by_content(codes, fingerprints)
            present, codes = present[np.argsort(ranks)], ranks[codes]
        missing_indicators += (len(names) + np.flatnonzero(present < 0)).tolist()
        names += [
            f"{column.name} = {values[code]}" if code >= 0 else f"{column.name} is missing"
            for code in present
        ]
        blocks.append(sparse.csr_array((np.ones(len(rows)), codes, np.arange(len(rows) + 1))))
    notes = reinterpretation_notes(numeric, rows, limits)
    if len(incomplete):
        notes.append(
            f"Missing numbers ({count(int(missing.sum()), 'cell')}) are estimated from the rest "
            "of the row for the map. For the classifier each takes its column’s mean, and one more "
            "feature records that it was missing."
        )
    indicators = sparse.hstack(blocks, format="csr")
    measured = np.flatnonzero([_is_measurement(values) for values in numbers.T])
    marks_missing = np.isin(np.arange(len(names)), missing_indicators)
    number_names = [c.name for c in numeric]
    mostly_measured = _mostly_measurements(len(measured), len(columns))
    return Records(
        numbers, number_names, indicators, names, marks_missing, measured, mostly_measured
    ), notes

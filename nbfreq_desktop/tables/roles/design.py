"""Which columns give the subject and the time of a table's rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.tables import vocabulary
from nbfreq_desktop.tables.model.column import Column
from nbfreq_desktop.tables.model.table import Table
from nbfreq_desktop.tables.roles.columns import is_time


@dataclass(frozen=True)
class DesignGuess:
    subject: tuple[str, ...] = ()
    time: tuple[str, ...] = ()


def joint_codes(columns: Sequence[Column]) -> np.ndarray:
    """A number from 0 for each combination of entries. A row with a blank gets one of its own."""
    import pandas as pd

    codes, blank = np.zeros(len(columns[0]), np.intp), np.zeros(len(columns[0]), bool)
    for column in columns:
        more, names = column.groups()
        codes, blank = pd.factorize(codes * (len(names) + 1) + more + 1)[0], blank | (more < 0)
    codes[blank] = len(codes) + np.arange(np.count_nonzero(blank))
    return pd.factorize(codes)[0] if blank.any() else codes


def joint_times(columns: Sequence[Column]) -> np.ndarray:
    """One column's numbers or dates, or else the rank of each row's entries, coarsest first."""
    if len(columns) == 1 and columns[0].values is not None:
        return np.where(columns[0].used(), columns[0].values, np.nan)
    times = np.zeros(len(columns[0]))
    for column in columns:
        codes, names = column.groups()
        times = times * len(names) + np.where(codes < 0, np.nan, codes)
    return times


def guess_design(table: Table, values: tuple[str, ...], factors: tuple[str, ...]) -> DesignGuess:
    others = [each for each in table.columns if each.name not in (*values, *factors)]
    subjects = [each.name for each in others if vocabulary.is_subject_name(each.name)]
    times = [each.name for each in others if is_time(each)]
    return DesignGuess(tuple(subjects[:1]), tuple(times[:1]))

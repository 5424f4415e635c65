"""A file as a pandas DataFrame, for scripts."""

import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from nbfreq_desktop.tables.model.column import Column
from nbfreq_desktop.tables.model.options import ImportOptions, Limits
from nbfreq_desktop.tables.reading import read_table


def read(path: Path | str, *, limits: Limits = "omit", **options: Any) -> pd.DataFrame:
    """Reads a data file into the table that the window would show.

    Parameters
    ----------
    path : Path or str
        A file of any supported format.
    limits : {"omit", "limit", "half"}
        What becomes of cells such as `<0.8`: missing, the limit, or half of it.
    **options
        Import settings, such as `sheet`, `separator` and `decimal`; see `ImportOptions`.

    Returns
    -------
    pandas.DataFrame
        A cell that does not count is missing, and durations are seconds.
        `attrs["notices"]` lists what was guessed or left out.

    Raises
    ------
    ValueError
        If the file cannot be read.

    Warns
    -----
    UserWarning
        For each question that the window would ask, such as what 1,234 means.
    """
    if limits not in ("omit", "limit", "half"):
        raise ValueError('limits must be "omit", "limit" or "half".')
    for name, value in options.items():
        if name in ("ranges", "sheets", "keep") and isinstance(value, str):
            options[name] = (value,)
        if isinstance(value, Mapping | list):
            options[name] = tuple(value.items() if isinstance(value, Mapping) else value)
    table = read_table(path, ImportOptions(**options))
    frame = pd.DataFrame({column.name: _cells(column, limits) for column in table.columns})
    questions = [
        f"{each.question} Taken here: {each.readings[0][0]}." for each in table.ambiguities
    ]
    for question in questions:
        warnings.warn(question, stacklevel=2)
    left_out = [f"“{c.name}” has {c.account(limits)}." for c in table.columns if c.limited]
    frame.attrs["notices"] = [*questions, *map(str, table.notices), *left_out]
    return frame


def _cells(column: Column, limits: Limits) -> Any:
    if column.kind == "text":
        return pd.array(np.where(column.texts() == "", np.nan, column.texts()), "str")
    numbers = column.numbers(limits)
    return np.round(numbers * 1e3).astype("datetime64[ms]") if column.kind == "date" else numbers

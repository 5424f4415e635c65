"""A list of ζ that the user has typed or keeps in a file."""

from pathlib import Path

import numpy as np

from nbfreq_desktop.engine import Settings
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.data.opening import read_aside
from nbfreq_desktop.tables import ImportOptions, guess_value_column, parse_numbers


def typed_zetas(text: str) -> tuple[float, ...] | None:
    return parse_numbers(text) or None


def read_zetas(path: Path, progress: Progress) -> tuple[float, ...] | None:
    """Reads a list of ζ from the column called zeta, or else from the likeliest column."""
    table = read_aside(path, ImportOptions(), progress)
    if table.rows == 1:
        values = np.concatenate([column.numbers() for column in table.columns])
    else:
        named = [c.name for c in table.columns if c.name.casefold() in ("zeta", "ζ", "zetas")]
        values = table.column(named[0] if named else guess_value_column(table)).numbers()
    return Settings(zetas=tuple(values[~np.isnan(values)].tolist())).zetas

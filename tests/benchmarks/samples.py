"""Simulated files and studies for the benchmarks of the product's interfaces."""

from pathlib import Path

import numpy as np
import pandas as pd

from nbfreq_desktop.study import edits
from nbfreq_desktop.study.model import Study
from tests.helpers import study_of


def lognormal(n: int, seed: int = 0) -> np.ndarray:
    return np.random.default_rng(seed).lognormal(3, 0.5, n)


def csv_of(folder: Path, n: int, labels: bool = False) -> Path:
    columns = {"name": [f"case {index}" for index in range(n)]} if labels else {}
    path = folder / f"{n}{'-labelled' * labels}.csv"
    pd.DataFrame(columns | {"value": lognormal(n).round(6)}).to_csv(path, index=False)
    return path


def groups(rows: int = 1_000_000, count: int = 1000) -> Study:
    group = np.random.default_rng(1).integers(0, count, rows)
    study = study_of(value=lognormal(rows), group=group).changed(column="value", label=None)
    return edits.compare_by(study, "group")


def years(count: int = 53, rows: int = 200) -> Study:
    """The shape of the paper's life expectancy table."""
    return study_of(**{str(1960 + year): lognormal(rows, year) for year in range(count)})

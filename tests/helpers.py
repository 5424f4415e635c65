"""Small studies that many tests start from."""

import numpy as np

from nbfreq_desktop.engine import Settings
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.tables import Table

NAMES = ["Ash", "Bay", "Elm", "Fir", "Oak", "Yew", "Gap"]
HEIGHTS = [1.0, 2.0, 2.5, 3.0, 4.0, 40.0, np.nan]
DEGREES = [1, 3, 2, 3, 1, 0]


def study_of(**columns):
    return Study.begin(Table.from_arrays("test", columns))


def trees():
    """At ζ = 1, Bay and Fir tie with three neighbours, so the mode is 2.5; Yew is an outlier."""
    kinds = ["broad", "broad", "broad", "needle", "broad", "needle", "needle"]
    study = study_of(name=NAMES, height=HEIGHTS, kind=kinds)
    return study.changed(column="height", label="name", settings=Settings(zeta=1.0))


def normal_session(n=300, seed=0, **changes):
    values = np.random.default_rng(seed).normal(50, 5, n)
    study = study_of(name=[f"case {index}" for index in range(n)], x=values)
    return Session(study.changed(**changes))


def write_csv(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def trees_csv(folder):
    rows = [f"{name},{'' if h != h else h}" for name, h in zip(NAMES, HEIGHTS, strict=True)]
    return write_csv(folder / "trees.csv", "\n".join(["name,height", *rows]) + "\n")

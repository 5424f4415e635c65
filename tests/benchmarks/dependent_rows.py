"""Simulated rows that are not independent. Their population is standard normal."""

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter


def in_subjects(rng: Generator, sizes: list[int], icc: float) -> dict[str, np.ndarray]:
    """Subjects with these numbers of rows, which account for `icc` of the variance."""
    subjects = np.repeat(np.arange(len(sizes)), sizes)
    own = rng.normal(0, np.sqrt(icc), len(sizes))[subjects]
    return {"values": own + rng.normal(0, np.sqrt(1 - icc), len(own)), "subjects": subjects}


def in_time(rng: Generator, n: int, correlation: float) -> dict[str, np.ndarray]:
    """A stationary AR(1) series."""
    shocks = rng.normal(size=n) * np.where(np.arange(n), np.sqrt(1 - correlation**2), 1)
    return {"values": lfilter([1], [1, -correlation], shocks), "times": np.arange(n)}


def in_two_halves(rows: dict[str, np.ndarray], gap: float) -> dict[str, np.ndarray]:
    """The same rows, with the later half raised by `gap`."""
    values = rows["values"]
    return rows | {"values": values + gap * (np.arange(len(values)) >= len(values) // 2)}

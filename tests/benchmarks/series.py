"""Simulated series whose truth is known, for the tests and the benchmark of `changes`."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter

Series = tuple[np.ndarray, np.ndarray]


def wandering(random: Generator, size: int, correlation: float) -> np.ndarray:
    """A stationary AR(1) series with an SD of 1."""
    shocks = random.normal(size=size)
    shocks[1:] *= np.sqrt(1 - correlation**2)
    return lfilter([1], [1, -correlation], shocks)


def numbered(values: np.ndarray) -> Series:
    return values, np.arange(len(values))


def _ar(size: int, correlation: float) -> Callable[[Generator], Series]:
    return lambda random: numbered(wandering(random, size, correlation))


def seasonal(random: Generator, size: int, period: float, unit: str | None) -> Series:
    """A wave of amplitude 2 on AR(1) 0.5 noise, at dates one `unit` apart or else at numbers."""
    steps = np.arange(size)
    values = 2 * np.sin(2 * np.pi * (steps / period + random.random()))
    times = steps if unit is None else np.datetime64("2001-01", unit) + steps
    return values + wandering(random, size, 0.5), times


def _with_errors(size: int, error: float) -> Callable[[Generator], Series]:
    return lambda random: numbered(wandering(random, size, 0.99) + random.normal(0, error, size))


def _rounded(size: int) -> Callable[[Generator], Series]:
    return lambda random: numbered((2 * wandering(random, size, 0.99)).round())


def _with_gaps(random: Generator) -> Series:
    values = wandering(random, 600, 0.8)
    for start in random.integers(0, 600, 4):
        values[start : start + 50] = np.nan
    return numbered(np.where(random.random(600) < 0.1, np.nan, values))


STEADY: dict[str, Callable[[Generator], Series]] = {
    **{
        f"AR {correlation}, n = {size:,}": _ar(size, correlation)
        for correlation in (0, 0.2, 0.5, 0.9, 0.99)
        for size in (12, 30, 100, 1000)
    },
    "AR 0.99, n = 10,000": _ar(10_000, 0.99),
    "Yearly cycle, 10 years of months": lambda random: seasonal(random, 120, 12, "M"),
    "Yearly cycle, 3 years of days": lambda random: seasonal(random, 1096, 365.25, "D"),
    "Daily cycle, 20 days of hours": lambda random: seasonal(random, 480, 24, "h"),
    "Undated cycle, 10 of 12": lambda random: seasonal(random, 120, 12, None),
    "Undated cycle, 3 of 365": lambda random: seasonal(random, 1096, 365.25, None),
    "Log-normal": lambda random: numbered(random.lognormal(0, 1.5, 200)),
    "Log-normal, AR 0.9": lambda random: numbered(np.exp(wandering(random, 300, 0.9))),
    "Log-normal, AR 0.9, n = 100": lambda random: numbered(np.exp(wandering(random, 100, 0.9))),
    "Cauchy": lambda random: numbered(random.standard_cauchy(200)),
    "Counts, mean 0.3": lambda random: numbered(random.poisson(0.3, 200)),
    "Rare events, 3%": lambda random: numbered(random.random(200) < 0.03),
    "Gaps, AR 0.8": _with_gaps,
    **{
        f"AR 0.99 with errors of {error} SD, n = {size:,}": _with_errors(size, error)
        for error in (0.3, 1)
        for size in (100, 1000)
    },
    **{f"AR 0.99 rounded to 0.5 SD, n = {size:,}": _rounded(size) for size in (100, 1000)},
}

_TIMES = np.arange(100)
#: The true levels of 100 readings, to which noise with an SD of 1 is added.
STEP = 1.0 * (_TIMES >= 50)
RISE_AND_RETURN = 3.0 * ((_TIMES >= 40) & (_TIMES < 60))
TREND = _TIMES / 50

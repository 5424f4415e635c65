"""Simulated groups with no true difference, as the arguments of `nb.compare`."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.signal import lfilter

import nbfreq_desktop as nb

Random = np.random.Generator
#: Gives `groups`, and any other arguments that hold something for each group, as lists.
Maker = Callable[[Random], dict[str, Sequence[np.ndarray]]]


def rows(draw: Callable[[Random, int], np.ndarray], *sizes: int) -> Maker:
    return lambda random: {"groups": [draw(random, n) for n in sizes]}


def normal(random: Random, n: int) -> np.ndarray:
    return random.normal(size=n)


def ratings(random: Random, n: int) -> np.ndarray:
    return 1 + random.binomial(4, 0.7, n)


def with_zeros(random: Random, n: int) -> np.ndarray:
    return random.lognormal(0, 2, n) * (random.random(n) > 0.4)


def mice(*counts: int, paired: bool = False) -> Maker:
    """From 10 to 60 cells in each mouse, of which a third of the variance is the mouse's."""

    def make(random: Random) -> dict[str, Sequence[np.ndarray]]:
        groups, subjects, own = [], [], random.normal(size=max(counts))
        for place, count in enumerate(counts):
            mouse = np.repeat(np.arange(count), random.integers(10, 60, count))
            means = random.normal(0, 0.7, count) + (own[:count] if paired else 0)
            groups.append(random.normal(means[mouse]))
            subjects.append(mouse + (0 if paired else 1000 * place))
        return {"groups": groups, "subjects": subjects}

    return make


def autoregressive(random: Random, correlation: float, n: int) -> np.ndarray:
    return lfilter([1], [1, -correlation], random.normal(size=n + 500))[500:]


def series(correlation: float, n: int, one_clock: bool = False) -> Maker:
    """Before and after in one series, or two series at the same times."""

    def make(random: Random) -> dict[str, Sequence[np.ndarray]]:
        times = np.arange(n)
        groups = np.split(autoregressive(random, correlation, 2 * n), 2)
        return {"groups": groups, "times": [times, times if one_clock else times + n]}

    return make


def weights_that_follow_the_values(random: Random) -> dict[str, Sequence[np.ndarray]]:
    groups = random.normal(size=(2, 200))
    return {"groups": list(groups), "weights": list(np.exp(groups))}


def non_detects(random: Random) -> dict[str, Sequence[np.ndarray]]:
    """The two groups have unlike limits."""
    values, limits = random.lognormal(size=(2, 30)), np.array([[0.4], [0.8]])
    return {"groups": list(np.maximum(values, limits)), "below": list(values < limits)}


def survival(random: Random) -> dict[str, Sequence[np.ndarray]]:
    """One group is followed for longer."""
    times, ends = random.exponential(size=(2, 30)), random.uniform(0, [[2], [5]], (2, 30))
    return {"groups": list(np.minimum(times, ends)), "above": list(times > ends)}


def false_findings(
    make: Maker, statistics: Sequence[str], samples: int, **options: Any
) -> dict[str, float]:
    """The share of the samples with p < 0.05, by statistic. "whole" is the distributions' test."""
    random, found = np.random.default_rng(17), []
    while len(found) < samples:
        arguments = {key: dict(enumerate(each)) for key, each in make(random).items()}
        try:
            result = nb.compare(**arguments, **options)
        except nb.AnalysisError:  # too few measured values
            continue
        found.append(
            [
                (result.p_same_distribution if name == "whole" else result[name].overall.p)
                for name in statistics
            ]
        )
    return dict(zip(statistics, (np.array(found, float) < 0.05).mean(axis=0).tolist(), strict=True))

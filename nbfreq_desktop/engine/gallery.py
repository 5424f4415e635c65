"""Twelve classic distributions whose density and mode are known, to check the method against."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.common import AnalysisError, Floats


@dataclass(frozen=True)
class Distribution:
    """`mode` is None for a flat density. `at_edge` means that the mode is on a boundary."""

    name: str
    parameters: str
    mode: float | None
    _draw: Callable[[np.random.Generator, int], Floats]
    _scipy: tuple[str, tuple[float, ...]]
    at_edge: bool = False

    def draw(self, n: int, seed: int = 0) -> Floats:
        if n < 1 or seed < 0:
            raise AnalysisError("A simulated sample needs a size above 0 and a seed of 0 or more.")
        return self._draw(np.random.default_rng(seed), n)

    def pdf(self, x: ArrayLike) -> Floats:
        from scipy import stats

        family, shapes = self._scipy
        return getattr(stats, family).pdf(x, *shapes)


DISTRIBUTIONS = (
    Distribution("Normal", "mean 10, σ 2", 10, lambda g, n: g.normal(10, 2, n), ("norm", (10, 2))),
    Distribution(
        "Lognormal",
        "μ 0, σ 0.5",
        math.exp(-0.25),
        lambda g, n: g.lognormal(0, 0.5, n),
        ("lognorm", (0.5,)),
    ),
    Distribution(
        "Logistic", "centre 10, scale 1", 10, lambda g, n: g.logistic(10, 1, n), ("logistic", (10,))
    ),
    Distribution(
        "Exponential", "mean 1", 0, lambda g, n: g.exponential(1, n), ("expon", ()), at_edge=True
    ),
    Distribution(
        "Power", "exponent 5", 1, lambda g, n: g.power(5, n), ("powerlaw", (5,)), at_edge=True
    ),
    Distribution("Gamma", "shape 3, scale 1", 2, lambda g, n: g.gamma(3, 1, n), ("gamma", (3,))),
    Distribution(
        "Weibull",
        "shape 2, scale 1",
        math.sqrt(0.5),
        lambda g, n: g.weibull(2, n),
        ("weibull_min", (2,)),
    ),
    Distribution(
        "Gumbel", "centre 5, scale 1", 5, lambda g, n: g.gumbel(5, 1, n), ("gumbel_r", (5,))
    ),
    Distribution(
        "Laplace", "centre 10, scale 1", 10, lambda g, n: g.laplace(10, 1, n), ("laplace", (10,))
    ),
    Distribution("Beta", "α 2, β 5", 0.2, lambda g, n: g.beta(2, 5, n), ("beta", (2, 5))),
    Distribution(
        "Triangular",
        "from 0 to 1, peak 0.3",
        0.3,
        lambda g, n: g.triangular(0, 0.3, 1, n),
        ("triang", (0.3,)),
    ),
    Distribution("Uniform", "from 0 to 1", None, lambda g, n: g.random(n), ("uniform", ())),
)

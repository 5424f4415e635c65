"""The families of distributions that are tried, all in terms of a place and a width."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from nbfreq_desktop.engine.classic.cells import Cells
from nbfreq_desktop.engine.common import Floats

Support = Literal["any", "from zero", "positive", "share"]
#: Beyond this shape the gamma and beta densities are lost in rounding error.
_SHARPEST = 1e7
_QUANTILE_GRID = 2001


def _logit(share: Floats) -> Floats:
    return np.log(share / (1 - share))


_AXES: dict[Support, Callable[[Floats], Floats]] = {
    "any": np.asarray,
    "from zero": np.asarray,
    "positive": np.log,
    "share": _logit,
}


@dataclass(frozen=True)
class Family:
    """A family, or a mixture of several `parts` of one.

    A point of it is a vector: each part's place on the family's axis, each part's log width,
    then any `extra` parameter, or the log odds of each later part against the first.
    """

    name: str
    scipy_name: str
    support: Support
    #: SciPy's shapes, location and scale, from a place, a width and any extra parameter.
    arguments: Callable[..., tuple[Any, ...]]
    #: The parameters as textbooks name them, from SciPy's.
    named: Callable[..., dict[str, Any]]
    extra: tuple[float, ...] = ()
    #: For a family that begins where the data do: its place, which is not fitted, and its width.
    anchored: Callable[[Cells], tuple[float, float]] | None = None
    width_is_fitted: bool = True
    parts: int = 1

    def suits(self, cells: Cells) -> bool:
        """A rounded 0 may stand for a small positive value, and a rounded 1 for a share."""
        from_zero = cells.values[0] >= 0
        positive = from_zero and cells.high[0] > 0
        share = positive and cells.values[-1] <= 1 and cells.low[-1] < 1
        return {"any": True, "from zero": from_zero, "positive": positive, "share": share}[
            self.support
        ]

    def on_axis(self, cells: Cells) -> Floats:
        """A point well inside each cell, on the axis of this family's places."""
        values = cells.values
        if self.support in ("positive", "share"):
            values = np.where(values > 0, values, cells.high / 2)
        if self.support == "share":
            values = np.where(values < 1, values, (1 + cells.low) / 2)
        return _AXES[self.support](values)

    def units(self, point: Floats) -> Floats:
        """How far each coordinate moves to matter about equally; 0 for one that is not fitted."""
        units = np.ones(len(point))
        units[: self.parts] = 0 if self.anchored else np.exp(point[self.parts : 2 * self.parts])
        return units * self.width_is_fitted

    def _parts(self, point: Floats) -> list[tuple[Any, tuple[Any, ...]]]:
        """Each part's share and SciPy's arguments. Coordinates may be arrays that broadcast."""
        places, widths = point[: self.parts], np.exp(point[self.parts : 2 * self.parts])
        rest = point[2 * self.parts :]
        if self.parts == 1:
            return [(1.0, self.arguments(places[0], widths[0], *rest))]
        odds = np.exp(np.concatenate((np.zeros_like(rest[:1]), rest)))
        return list(zip(odds / odds.sum(axis=0), map(self.arguments, places, widths), strict=True))

    def parameters(self, point: Floats) -> dict[str, float]:
        found: dict[str, float] = {}
        for number, (share, arguments) in enumerate(self._parts(point), 1):
            named = self.named(*arguments)
            if self.parts > 1:
                named = {f"{k} {number}": v for k, v in (named | {"share": share}).items()}
            found |= {name: float(value) for name, value in named.items()}
        return found

    @property
    def _scipy(self) -> Any:
        from scipy import stats

        return getattr(stats, self.scipy_name)

    def cdf(self, point: Floats, x: Floats) -> Floats:
        return np.sum([share * self._scipy.cdf(x, *each) for share, each in self._parts(point)], 0)

    def log_pdf(self, point: Floats, x: Floats) -> Floats:
        return np.logaddexp.reduce(
            [np.log(share) + self._scipy.logpdf(x, *each) for share, each in self._parts(point)]
        )

    def quantiles(self, point: Floats, shares: Floats) -> Floats:
        from scipy.special import expit

        parts = self._parts(point)
        if len(parts) == 1:
            return self._scipy.ppf(shares, *parts[0][1])
        levels = expit(np.linspace(-25, 25, _QUANTILE_GRID))
        grid = np.unique([self._scipy.ppf(levels, *each) for _, each in parts])
        return np.interp(shares, self.cdf(point, grid), grid)


def _plain(place: Any, width: Any) -> tuple[Any, ...]:
    return place, width


def _computable(shape: Any) -> Any:
    return np.where(shape < _SHARPEST, shape, np.nan)


def _gamma(place: Any, width: Any) -> tuple[Any, ...]:
    return _computable(width**-2), 0, np.exp(place) * width**2


def _beta(place: Any, width: Any) -> tuple[Any, ...]:
    shapes = (_computable((1 + np.exp(side * place)) / width**2) for side in (1, -1))
    return *shapes, 0, 1


def _placed(loc: float, scale: float) -> dict[str, float]:
    return {"location": loc, "scale": scale}


def _shaped(shape: float, _: float, scale: float) -> dict[str, float]:
    return {"shape": shape, "scale": scale}


def _end_to_end(cells: Cells) -> tuple[float, float]:
    """An end cell that is thinner than those inside is only partly covered."""
    low, high = cells.low[0], cells.high[-1]
    if len(cells.values) > 2:
        covered = cells.rows[[0, -1]] * (cells.low[-1] - cells.high[0]) / cells.rows[1:-1].sum()
        low, high = max(low, cells.high[0] - covered[0]), min(high, cells.low[-1] + covered[1])
    # A hair beyond, so that rounding error leaves neither end outside.
    hair = 4 * np.spacing(max(abs(low), abs(high)))
    return low, high - low + hair


def _from_lowest(cells: Cells) -> tuple[float, float]:
    lowest = np.log(cells.low[0] if cells.low[0] > 0 else cells.high[0] / 2)
    logs = np.log(np.maximum(cells.values, np.exp(lowest)))
    return lowest - 4 * np.spacing(abs(lowest) + 1), np.average(logs - lowest, weights=cells.rows)


_NORMAL = Family("Normal", "norm", "any", _plain, lambda loc, scale: {"mean": loc, "σ": scale})
_LOGNORMAL = Family(
    "Lognormal",
    "lognorm",
    "positive",
    lambda place, width: (width, 0, np.exp(place)),
    lambda sigma, _, scale: {"μ": np.log(scale), "σ": sigma},
)
FAMILIES = (
    _NORMAL,
    Family("Logistic", "logistic", "any", _plain, _placed),
    Family("Laplace", "laplace", "any", _plain, _placed),
    Family(
        "Student's t",
        "t",
        "any",
        lambda place, width, log_freedom: (np.exp(log_freedom), place, width),
        lambda freedom, *rest: {"ν": freedom} | _placed(*rest),
        extra=(2.0,),
    ),
    Family("Gumbel", "gumbel_r", "any", _plain, _placed),
    Family(
        "Uniform",
        "uniform",
        "any",
        _plain,
        lambda loc, scale: {"from": loc, "to": loc + scale},
        anchored=_end_to_end,
        width_is_fitted=False,
    ),
    Family(
        "Exponential",
        "expon",
        "from zero",
        _plain,
        lambda _, scale: {"mean": scale},
        anchored=lambda cells: (0.0, np.average(cells.values, weights=cells.rows)),
    ),
    _LOGNORMAL,
    Family("Gamma", "gamma", "positive", _gamma, _shaped),
    Family(
        "Weibull",
        "weibull_min",
        "positive",
        lambda place, width: (1 / width, 0, np.exp(place)),
        _shaped,
    ),
    Family(
        "Pareto",
        "pareto",
        "positive",
        lambda place, width: (1 / width, 0, np.exp(place)),
        _shaped,
        anchored=_from_lowest,
    ),
    Family("Beta", "beta", "share", _beta, lambda a, b, *_: {"α": a, "β": b}),
    *(
        replace(family, name=f"Mixture of {parts} {family.name.lower()}s", parts=parts)
        for parts in (2, 3)
        for family in (_NORMAL, _LOGNORMAL)
    ),
)

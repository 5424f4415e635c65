"""The families of distributions that are fitted, each in terms of a location and a width."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from nbfreq_desktop.engine.classic.cells import Cells
from nbfreq_desktop.engine.common import Floats

Support = Literal["any", "from zero", "positive", "share"]
#: Beyond this shape the gamma and beta densities are lost in rounding error.
_MAX_SHAPE = 1e7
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
    """A family of distributions, or a mixture of several `parts` (components) of one.

    The optimiser sees its parameters as one unconstrained vector, called a *point*: each part's
    location, then each part's log width, then any `extra` parameter, or in a mixture the log odds
    of each later part against the first. Locations are on the family's *axis*, which by its
    `support` is the values, their logarithms or their logits.
    """

    part_name: str
    scipy_name: str
    support: Support
    #: SciPy's shapes, loc and scale, from a location, a width and any extra parameter.
    arguments: Callable[..., tuple[Any, ...]]
    #: The parameters as textbooks name them, from SciPy's.
    named: Callable[..., dict[str, Any]]
    extra: tuple[float, ...] = ()
    #: For a family whose support begins where the data do: gives its location, which is not fitted,
    #: and its first width.
    anchored: Callable[[Cells], tuple[float, float]] | None = None
    width_is_fitted: bool = True
    parts: int = 1

    @property
    def name(self) -> str:
        if self.parts == 1:
            return self.part_name
        return f"Mixture of {self.parts} {self.part_name.lower()}s"

    def mixture(self, parts: int) -> "Family":
        return replace(self, parts=parts)

    def suits(self, cells: Cells) -> bool:
        """Whether the data lie in the support. A rounded 0 or 1 may stand for a value inside."""
        if self.anchored and self.support != "from zero" and cells.is_censored:
            return False
        from_zero = cells.values[0] >= 0 and bool((cells.below.limits > 0).all())
        positive = from_zero and cells.high[0] > 0
        share = positive and cells.values[-1] <= 1 and cells.low[-1] < 1
        share = share and bool((cells.above.limits < 1).all())
        return {"any": True, "from zero": from_zero, "positive": positive, "share": share}[
            self.support
        ]

    def on_axis(self, cells: Cells) -> Floats:
        """A value well inside each cell, transformed to the family's axis."""
        values = cells.values
        if self.support in ("positive", "share"):
            values = np.where(values > 0, values, cells.high / 2)
        if self.support == "share":
            values = np.where(values < 1, values, (1 + cells.low) / 2)
        return _AXES[self.support](values)

    def units(self, point: Floats) -> Floats:
        """The natural step of each coordinate, which scales the search; 0 if it is not fitted."""
        units = np.ones(len(point))
        units[: self.parts] = 0 if self.anchored else np.exp(point[self.parts : 2 * self.parts])
        return units * self.width_is_fitted

    def _parts(self, point: Floats) -> list[tuple[Any, tuple[Any, ...]]]:
        """Each part's share and SciPy's arguments. Coordinates may be arrays that broadcast."""
        locations, widths = point[: self.parts], np.exp(point[self.parts : 2 * self.parts])
        rest = point[2 * self.parts :]
        if self.parts == 1:
            return [(1.0, self.arguments(locations[0], widths[0], *rest))]
        odds = np.exp(np.concatenate((np.zeros_like(rest[:1]), rest)))
        return list(
            zip(odds / odds.sum(axis=0), map(self.arguments, locations, widths), strict=True)
        )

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

    def cdfs(self, point: Floats, x: Floats) -> Floats:
        """Each part's share of the whole that lies below `x`."""
        return np.array([share * self._scipy.cdf(x, *each) for share, each in self._parts(point)])

    def cdf(self, point: Floats, x: Floats) -> Floats:
        return self.cdfs(point, x).sum(axis=0)

    def _weighted_logs(self, logs_of: Callable[..., Floats], point: Floats, x: Floats) -> Floats:
        return np.array([np.log(share) + logs_of(x, *each) for share, each in self._parts(point)])

    def log_pdfs(self, point: Floats, x: Floats) -> Floats:
        """The log of each part's density times its share."""
        return self._weighted_logs(self._scipy.logpdf, point, x)

    def log_pdf(self, point: Floats, x: Floats) -> Floats:
        return np.logaddexp.reduce(self.log_pdfs(point, x))

    def log_tails(self, point: Floats, x: Floats, above: bool) -> Floats:
        """The log of each part's share of the whole that lies below `x`, or above it."""
        return self._weighted_logs(self._scipy.logsf if above else self._scipy.logcdf, point, x)

    def summaries(self, point: Floats) -> tuple[Floats, Floats, Floats]:
        """The parts' shares, medians and SDs."""
        parts, scipy = self._parts(point), self._scipy
        medians = np.array([scipy.median(*each) for _, each in parts])
        shares = np.array([np.broadcast_to(share, medians.shape[1:]) for share, _ in parts])
        return shares, medians, np.array([scipy.std(*each) for _, each in parts])

    def quantiles(self, point: Floats, shares: Floats) -> Floats:
        from scipy.special import expit

        parts = self._parts(point)
        if len(parts) == 1:
            return self._scipy.ppf(shares, *parts[0][1])
        levels = expit(np.linspace(-25, 25, _QUANTILE_GRID))
        grid = np.unique([self._scipy.ppf(levels, *each) for _, each in parts])
        return np.interp(shares, self.cdf(point, grid), grid)


def _location_scale(location: Any, width: Any) -> tuple[Any, ...]:
    return location, width


def _computable(shape: Any) -> Any:
    return np.where(shape < _MAX_SHAPE, shape, np.nan)


def _gamma(location: Any, width: Any) -> tuple[Any, ...]:
    return _computable(width**-2), 0, np.exp(location) * width**2


def _beta(location: Any, width: Any) -> tuple[Any, ...]:
    shapes = (_computable((1 + np.exp(side * location)) / width**2) for side in (1, -1))
    return *shapes, 0, 1


def _name_location_scale(loc: float, scale: float) -> dict[str, float]:
    return {"location": loc, "scale": scale}


def _name_shape_scale(shape: float, _: float, scale: float) -> dict[str, float]:
    return {"shape": shape, "scale": scale}


def _uniform_range(cells: Cells) -> tuple[float, float]:
    """The start and width of a uniform fit. An end cell with few rows is only partly covered."""
    low, high = cells.low[0], cells.high[-1]
    if len(cells.values) > 2:
        covered = cells.rows[[0, -1]] * (cells.low[-1] - cells.high[0]) / cells.rows[1:-1].sum()
        low, high = max(low, cells.high[0] - covered[0]), min(high, cells.low[-1] + covered[1])
    # Slightly wider, so that floating-point error leaves neither end outside.
    margin = 4 * np.spacing(max(abs(low), abs(high)))
    return low, high - low + margin


def _pareto_start(cells: Cells) -> tuple[float, float]:
    """The log of the lowest value, and the mean log distance above it."""
    lowest = np.log(cells.low[0] if cells.low[0] > 0 else cells.high[0] / 2)
    logs = np.log(np.maximum(cells.values, np.exp(lowest)))
    return lowest - 4 * np.spacing(abs(lowest) + 1), np.average(logs - lowest, weights=cells.rows)


NORMAL = Family(
    "Normal", "norm", "any", _location_scale, lambda loc, scale: {"mean": loc, "σ": scale}
)
LOGNORMAL = Family(
    "Lognormal",
    "lognorm",
    "positive",
    lambda location, width: (width, 0, np.exp(location)),
    lambda sigma, _, scale: {"μ": np.log(scale), "σ": sigma},
)
FAMILIES = (
    NORMAL,
    Family("Logistic", "logistic", "any", _location_scale, _name_location_scale),
    Family("Laplace", "laplace", "any", _location_scale, _name_location_scale),
    Family(
        "Student's t",
        "t",
        "any",
        lambda location, width, log_df: (np.exp(log_df), location, width),
        lambda df, *rest: {"ν": df} | _name_location_scale(*rest),
        extra=(2.0,),
    ),
    Family("Gumbel", "gumbel_r", "any", _location_scale, _name_location_scale),
    Family(
        "Uniform",
        "uniform",
        "any",
        _location_scale,
        lambda loc, scale: {"from": loc, "to": loc + scale},
        anchored=_uniform_range,
        width_is_fitted=False,
    ),
    Family(
        "Exponential",
        "expon",
        "from zero",
        _location_scale,
        lambda _, scale: {"mean": scale},
        anchored=lambda cells: (0.0, np.average(cells.values, weights=cells.rows)),
    ),
    LOGNORMAL,
    Family("Gamma", "gamma", "positive", _gamma, _name_shape_scale),
    Family(
        "Weibull",
        "weibull_min",
        "positive",
        lambda location, width: (1 / width, 0, np.exp(location)),
        _name_shape_scale,
    ),
    Family(
        "Pareto",
        "pareto",
        "positive",
        lambda location, width: (1 / width, 0, np.exp(location)),
        _name_shape_scale,
        anchored=_pareto_start,
    ),
    Family("Beta", "beta", "share", _beta, lambda a, b, *_: {"α": a, "β": b}),
)

"""The analysis of one sample at one ζ. Each figure is computed when it is first read."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.classic import alternatives
from nbfreq_desktop.engine.classic.dip import Dip, dip_test
from nbfreq_desktop.engine.classic.fits import Fit, fit_families
from nbfreq_desktop.engine.common import AnalysisError, Floats, Ints, Mask, Progress, lazy
from nbfreq_desktop.engine.network import graph, persistence
from nbfreq_desktop.engine.network.best_linked import Top, best_linked, leading_top
from nbfreq_desktop.engine.network.choice import ZetaChoice, choose
from nbfreq_desktop.engine.network.graph import Centralities
from nbfreq_desktop.engine.network.links import as_degrees, cluster_bounds, repeated, within_each
from nbfreq_desktop.engine.network.mode import homogeneity, most_frequent
from nbfreq_desktop.engine.network.paths import path_metrics
from nbfreq_desktop.engine.network.sweeps import Metrics, sweep_metrics
from nbfreq_desktop.engine.network.uncertainty import Uncertainty, estimate_uncertainty
from nbfreq_desktop.engine.outliers import Bodies, SeparateGroup, bodies_of, fenced_bodies
from nbfreq_desktop.engine.peak_rows import Modes, Peak, find_modes
from nbfreq_desktop.engine.peaks.curve import Fitted
from nbfreq_desktop.engine.peaks.finding import peaks_of
from nbfreq_desktop.engine.sample.sample import Sample
from nbfreq_desktop.engine.settings import OutlierRule, Preset, Settings, positive, zeta_list

if TYPE_CHECKING:
    import igraph

#: Counts that scatter this many times more than chance are worth a word to the user.
_NOTABLE_SCATTER = 2
#: In millions of rows any curve's own bends pass that, so it must also be this share of n.
_NOTABLE_SHARE = 1e-5


def _defined(value: float | Floats) -> float | None:
    return None if np.isnan(value) else float(value)


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """Read-only, and safe to read from several threads. A figure that is undefined is None."""

    sample: Sample
    settings: Settings
    _origin: "Result | None" = None

    def __repr__(self) -> str:
        return f"Result(n={self.n}, zeta={self.zeta:g}, mode={self.mode:g}, reason={self.reason!r})"

    @lazy
    def choice(self) -> ZetaChoice:
        """The sweep of pg and the ζs that the preset chooses, even where ζ is fixed."""
        return self._origin.choice if self._origin else choose(self.sample, self.settings)

    @property
    def zeta(self) -> float:
        return self.settings.zeta or self.choice.zeta

    @property
    def reason(self) -> str:
        """How ζ was chosen: "user", or one of the reasons of `ZetaChoice`."""
        return "user" if self.settings.zeta else self.choice.reason

    @property
    def n(self) -> int:
        return self.sample.n

    @property
    def log10(self) -> bool:
        """Whether rows are linked by ratio. ζ is then a difference of logarithms to base 10."""
        return self.sample.log10

    @property
    def missing(self) -> int:
        return self.sample.missing

    def at(self, zeta: float) -> "Result":
        """The same sample, scale, rules and peaks at a fixed ζ."""
        settings = replace(self.settings, zeta=positive(zeta))
        return Result(self.sample, settings, self._origin or self)

    def judged_by(self, rule: OutlierRule) -> "Result":
        """The same result with its outliers by another rule."""
        if rule == self.settings.outlier_rule:
            return self
        return Result(self.sample, replace(self.settings, outlier_rule=rule), self._origin or self)

    def sweep(self, progress: Progress | None = None) -> Metrics:
        """Every figure across `choice.zetas`, with the mode found as this result finds it."""
        return sweep_metrics(self.sample, self.choice.zetas, progress, self._most_frequent)

    @property
    def _automatic(self) -> bool:
        return self.settings.preset == "automatic"

    # The paper's mode

    @lazy
    def _highest(self) -> tuple[int, Floats]:
        return best_linked(self.sample.scaled, self.zeta, 0, len(self.sample.sorted))

    @lazy
    def _most_frequent(self) -> Top | None:
        return most_frequent(self.sample) if self._automatic else None

    @lazy
    def _top(self) -> Top:
        line = self.sample.scaled
        median = float(line.quantile(0.5))
        return self._most_frequent or leading_top(line, self._highest[1], self.zeta, median)

    @lazy
    def mode(self) -> float:
        return float(self.sample.to_data(self._top.position))

    @property
    def mode_is_commonest(self) -> bool:
        """Whether the mode is the most frequent value, in place of the best-linked one."""
        return self._most_frequent is not None

    @lazy
    def mode_rows(self) -> Ints:
        """The rows whose mean is the mode, in ascending order."""
        members = np.sort(self.sample.to_data(self._top.members))
        rows = self.sample.rows_between(members[0], members[-1])
        values = self.sample.values[rows]
        return rows[members[members.searchsorted(values)] == values]

    @property
    def max_degree(self) -> float:
        """A whole number of rows, or with weights a share of them."""
        return as_degrees(self.sample.scaled, np.array(self._highest[0])).item()

    @property
    def homogeneity(self) -> float | None:
        """H = ζ / mode, on the plain scale, with no negative value and a mode above zero."""
        return _defined(homogeneity(self.sample, self.zeta, self.mode))

    # The peaks of the fitted curve

    @lazy
    def _modes(self) -> Modes:
        return find_modes(self.sample, self.zeta, self._bodies, self._top, self._automatic)

    @property
    def modes(self) -> tuple[Peak, ...]:
        """Never empty. Clear peaks come first, led by the one that holds the mode."""
        return self._modes.modes

    @property
    def form(self) -> Literal["peaks", "flat", "constant"]:
        if self.sample.min == self.sample.max:
            return "constant"
        return "flat" if self.modes[0].kind == "flat" else "peaks"

    @property
    def discrete(self) -> bool:
        """Whether the values are ratings, small counts or a few levels."""
        return self.sample.rounding.discrete

    @property
    def overdispersion(self) -> float:
        """How many times more the counts vary than Poisson counts would; 1 at the least."""
        return peaks_of(self.sample).scatter

    @property
    def favoured(self) -> bool:
        """Whether favoured values or repeated rows were found, and allowed for."""
        least = max(_NOTABLE_SCATTER, _NOTABLE_SHARE * (self.sample.effective_n or 0))
        return self.sample.rounding.heaped or peaks_of(self.sample).scatter >= least

    @lazy
    def membership(self) -> Ints:
        """Each row's place in `modes`, from 1; 0 for a row in no peak."""
        lengths = np.diff(self._modes.starts, append=len(self.sample.sorted))
        return self.sample.in_row_order(repeated(self._modes.numbers, lengths))

    @property
    def fitted(self) -> Fitted:
        return Fitted(peaks_of(self.sample).curves, self.sample.scale)

    # Clusters and outliers

    @lazy
    def _bounds(self) -> Ints:
        return cluster_bounds(self.sample.scaled.x, self.zeta)

    @lazy
    def _cluster_amounts(self) -> Ints:
        return np.diff(self.sample.scaled.amount_below(self._bounds))

    @lazy
    def _bodies(self) -> Bodies:
        return bodies_of(self.sample, self.zeta, self._bounds, self._automatic)

    @lazy
    def _outlying(self) -> Ints:
        """The entries of the line that the chosen rule calls outliers."""
        rule = self.settings.outlier_rule
        bodies = self._bodies if rule == "network" else fenced_bodies(self.sample, rule)
        return bodies.outside(len(self.sample.sorted))

    @lazy
    def pg(self) -> float:
        """The share of the rows, or of the weight, that is in the largest cluster."""
        return int(self._cluster_amounts.max()) / self.sample.scaled.total

    @property
    def cluster_count(self) -> int:
        return len(self._bounds) - 1

    @lazy
    def clusters(self) -> Ints:
        """Each row's cluster, numbered by size from 1; 0 for a missing row."""
        sizes = self._cluster_amounts
        numbers = np.empty_like(sizes)
        numbers[np.argsort(-sizes, kind="stable")] = np.arange(1, len(sizes) + 1)
        return self.sample.in_row_order(repeated(numbers, np.diff(self._bounds)))

    @lazy
    def outliers(self) -> Mask:
        return self.sample.rows_at(self._outlying)

    @property
    def outlier_count(self) -> int:
        line, entries = self.sample.scaled, self._outlying
        return int((line.rows_below(entries + 1) - line.rows_below(entries)).sum())

    @lazy
    def outlier_values(self) -> Floats:
        """In ascending order, one for each row of the table, whatever its count."""
        return np.sort(self.sample.to_data(self.sample.scaled.x[self._outlying]))

    @lazy
    def inliers(self) -> Sample:
        """The sample without its outliers."""
        return self.sample.without(self.outliers) if len(self._outlying) else self.sample

    @lazy
    def groups(self) -> tuple[SeparateGroup, ...]:
        """The separate groups beside the largest cluster, in ascending order of value."""
        return self._bodies.groups(self.sample)

    # The network

    @lazy
    def degrees(self) -> np.ndarray:
        """Each row's number of links, or the share of the weight within ζ; 0 for a missing row."""
        line = self.sample.scaled
        return self.sample.in_row_order(as_degrees(line, within_each(line, self.zeta)))

    @lazy
    def _paths(self) -> dict[str, Floats]:
        return path_metrics(self.sample.scaled, np.array([self.zeta]))

    @property
    def diameter(self) -> int:
        """D, the longest shortest path inside any cluster."""
        return int(self._paths["diameter"][0])

    @property
    def avg_path_length(self) -> float | None:
        """Lavg, the mean shortest path over all connected pairs."""
        return _defined(self._paths["avg_path_length"][0])

    @property
    def links(self) -> int:
        return int(self._paths["links"][0])

    @property
    def density(self) -> float:
        """Links as a share of all pairs of rows."""
        return float(self._paths["density"][0])

    @property
    def giant_density(self) -> float | None:
        """The density of the largest cluster; of the lowest one where several are as large."""
        return _defined(self._paths["giant_density"][0])

    def graph(self) -> "igraph.Graph":
        """The network as an igraph graph, up to `graph.EXPORT_LIMIT`."""
        return graph.build(self.sample, self.zeta)

    def centralities(self) -> Centralities:
        """Each row's clustering coefficient, closeness and betweenness, for small networks."""
        return graph.centralities(self.sample, self.zeta)

    # Evidence and alternatives

    @lazy
    def dip(self) -> Dip | None:
        """Hartigan's test of a single peak; None for under four values or constant data."""
        return dip_test(self.sample)

    def uncertainty(self, seed: int = 0, progress: Progress | None = None) -> Uncertainty:
        """The leading peak's interval and a band for the degrees, the same for the same seed."""
        return estimate_uncertainty(self.sample, self.zeta, self.modes[0].interval, seed, progress)

    def heat_map(self) -> persistence.HeatMap:
        """Relative degree by value and ζ, over the bulk of the data and the span of the sweep."""
        peaks = np.array([mode.value for mode in self.modes])
        return persistence.heat_map(self.sample, self.choice.zetas, self.zeta, peaks)

    def histogram(self, rule: alternatives.Rule = "scott") -> alternatives.Histogram:
        return alternatives.histogram(self.sample, rule)

    def kde(self, grid: ArrayLike) -> Floats:
        return alternatives.kde(self.sample, grid)

    @lazy
    def fences(self) -> alternatives.Fences:
        """The outliers by the IQR and z-score rules."""
        return alternatives.fences(self.sample)

    def fits(self, outliers: bool = True, progress: Progress | None = None) -> tuple[Fit, ...]:
        """The usual families, best first, fitted with or without the outliers."""
        scatter = peaks_of(self.sample).scatter if self.favoured else 1.0
        return fit_families(self.sample if outliers else self.inliers, progress, scatter)


def clear_peaks(result: Result) -> list[Peak]:
    """The clear peaks of a result, in ascending order of their centres."""
    return sorted((peak for peak in result.modes if peak.clear), key=lambda peak: peak.centre)


def analyze_sample(sample: Sample, settings: Settings) -> Result:
    log10 = settings.log10
    if log10 is None:
        open_choice = settings.preset == "automatic" and not (settings.zeta or settings.zetas)
        log10 = sample.log10 or (open_choice and sample.wants_ratio_scale)
    result = Result(sample.on_scale(log10), settings)
    # Choose ζ now, so that settings which do not suit the data fail here and not on a later read.
    _ = result.zeta
    return result


def analyze(
    values: ArrayLike | Sample,
    *,
    zeta: float | None = None,
    preset: Preset = "automatic",
    step_percent: float | None = None,
    steps: int | None = None,
    window: int | None = None,
    min_pg: float | None = None,
    zetas: Iterable[float] | None = None,
    log10: bool | None = None,
    counts: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    period: float | None = None,
    outlier_rule: OutlierRule = "network",
) -> Result:
    """Network-based frequency analysis of one column of numbers; NaN and ±inf are missing.

    Rows are linked when their values differ by at most ζ, and the value with most links is the
    mode (Derrible and Ahmad 2015, PLoS ONE 10(11): e0142108). The peaks in `modes` are read from
    one smooth curve fitted to the counts, and assume that rows are independent.

    Give `zeta` to fix ζ, or let the preset choose it. `counts`, `weights` and `period` are those
    of `Sample`, and the other settings those of `Settings`.
    """
    listed = None if zetas is None else zeta_list(zetas)
    settings = Settings(
        preset, step_percent, steps, window, min_pg, listed, zeta, log10, outlier_rule
    )
    if not isinstance(values, Sample):
        values = Sample(values, counts=counts, weights=weights, period=period)
    elif not (counts is None and weights is None and period is None):
        raise AnalysisError("A Sample has its own counts, weights and period.")
    return analyze_sample(values, settings)

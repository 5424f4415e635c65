"""The analysis of one sample at one ζ. Each value is computed when it is first read."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.classic import alternatives
from nbfreq_desktop.engine.classic.dip import Dip, dip_test
from nbfreq_desktop.engine.classic.fits import Fit, fit_families
from nbfreq_desktop.engine.classic.percentiles import percentiles
from nbfreq_desktop.engine.common import AnalysisError, Floats, Ints, Mask, Progress, lazy
from nbfreq_desktop.engine.network import graph, persistence
from nbfreq_desktop.engine.network.best_linked import ModeCandidate, best_linked, leading_candidate
from nbfreq_desktop.engine.network.choice import ZetaChoice, choose_zeta
from nbfreq_desktop.engine.network.graph import Centralities
from nbfreq_desktop.engine.network.links import (
    amount_within_zeta_of_each,
    as_degrees,
    cluster_bounds,
    repeat_in_chunks,
)
from nbfreq_desktop.engine.network.mode import homogeneity, most_frequent
from nbfreq_desktop.engine.network.paths import path_metrics
from nbfreq_desktop.engine.network.sweeps import Metrics, sweep_metrics
from nbfreq_desktop.engine.network.uncertainty import Uncertainty, estimate_uncertainty
from nbfreq_desktop.engine.outliers import (
    InlierRuns,
    SeparateGroup,
    far_out,
    fence_inliers,
    network_inliers,
)
from nbfreq_desktop.engine.peak_rows import Hump, Peak, PeakRows, assign_rows, humps_of
from nbfreq_desktop.engine.peaks.curve import Fitted
from nbfreq_desktop.engine.peaks.dependence import supported_peaks
from nbfreq_desktop.engine.peaks.finding import peaks_of
from nbfreq_desktop.engine.populations import TOO_FEW_VALUES, Populations, find_populations
from nbfreq_desktop.engine.sample.sample import MIN_VALUES, Sample
from nbfreq_desktop.engine.settings import OutlierRule, Settings, positive

if TYPE_CHECKING:
    import igraph
    import pandas as pd

#: Overdispersion is worth telling the user of from this level.
_NOTABLE_OVERDISPERSION = 2
#: With millions of rows, the curvature of any density passes that, so the overdispersion must also
#: be this share of n.
_NOTABLE_SHARE = 1e-5


def _defined(value: float | Floats) -> float | None:
    return None if np.isnan(value) else float(value)


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """The analysis of one sample at one link range ζ, as `analyze` returns it.

    It is read-only, and safe to read from several threads. Each value is computed when it is first
    read, and one that is undefined is None. Arrays by row are in the order of the input.

    Attributes
    ----------
    sample : Sample
        The data, on the scale that was used.
    settings : Settings
        The options that were asked for.
    zeta : float
        Two rows are linked when their values differ by at most this.
    mode : float
        The paper's mode: the value with the most links. See also `mode_is_commonest`.
    modes : tuple of Peak
        The peaks of the fitted curve, each with its interval and probability.
    pg : float
        The share of the rows in the largest cluster.
    diameter, avg_path_length
        The paper's D and Lavg: the longest and the mean shortest path.
    degrees, clusters, membership : ndarray of shape (rows,)
        Each row's number of links, its cluster, and its peak.
    outliers : ndarray of bool, of shape (rows,)
        Which rows are outliers by the chosen rule.

    The other properties and methods have docstrings of their own.
    """

    sample: Sample
    settings: Settings
    _origin: "Result | None" = None

    def __repr__(self) -> str:
        return f"Result(n={self.n}, zeta={self.zeta:g}, mode={self.mode:g}, reason={self.reason!r})"

    @lazy
    def choice(self) -> ZetaChoice:
        """The sweep of pg and the ζs that the preset chooses, even where ζ is fixed."""
        self.sample.require_shape()
        return self._origin.choice if self._origin else choose_zeta(self.sample, self.settings)

    @property
    def zeta(self) -> float:
        return self.settings.zeta or self.choice.zeta

    @property
    def reason(self) -> str:
        """How ζ was chosen: "user", or one of the reasons of `ZetaChoice`."""
        return "user" if self.settings.zeta else self.choice.reason

    @property
    def n(self) -> int:
        """The number of observations, with those beyond a limit. The network has `sample.n`."""
        return self.sample.n + self.sample.censored

    @property
    def effective_n(self) -> float | None:
        """How many independent rows the data are worth; None for amounts by class."""
        measured = self.sample.effective_n if self.sample.has_shape else None
        return None if measured is None else measured * self.n / self.sample.n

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
        """Every metric across `choice.zetas`, with the mode found as this result finds it."""
        return sweep_metrics(self.sample, self.choice.zetas, progress, self._most_frequent)

    @property
    def _automatic(self) -> bool:
        return self.settings.preset == "automatic"

    # The paper's mode

    @lazy
    def _best_linked(self) -> tuple[int, Floats]:
        return best_linked(self.sample.scaled, self.zeta, 0, len(self.sample.sorted))

    @lazy
    def _most_frequent(self) -> ModeCandidate | None:
        return most_frequent(self.sample) if self._automatic else None

    @lazy
    def _mode_candidate(self) -> ModeCandidate:
        ordered = self.sample.scaled
        median = float(ordered.quantile(0.5))
        return self._most_frequent or leading_candidate(
            ordered, self._best_linked[1], self.zeta, median
        )

    @lazy
    def mode(self) -> float:
        return float(self.sample.to_data(self._mode_candidate.position))

    @property
    def mode_is_commonest(self) -> bool:
        """Whether the mode is the most frequent value, in place of the best-linked one."""
        return self._most_frequent is not None

    @lazy
    def mode_rows(self) -> Ints:
        """The rows whose mean is the mode, in ascending order."""
        members = np.sort(self.sample.to_data(self._mode_candidate.members))
        rows = self.sample.rows_between(members[0], members[-1])
        values = self.sample.values[rows]
        return rows[members[members.searchsorted(values)] == values]

    @property
    def max_degree(self) -> float:
        """A whole number of rows, or with weights a share of them."""
        return as_degrees(self.sample.scaled, np.array(self._best_linked[0])).item()

    @property
    def homogeneity(self) -> float | None:
        """H = ζ / mode, on the plain scale, with no negative value and a mode above zero."""
        return _defined(homogeneity(self.sample, self.zeta, self.mode))

    # The peaks of the fitted curve

    @lazy
    def _peak_rows(self) -> PeakRows:
        self.sample.require_shape()
        return assign_rows(
            self.sample, self.zeta, self._inlier_runs, self._mode_candidate, self._automatic
        )

    @property
    def modes(self) -> tuple[Peak, ...]:
        """The peaks; never empty. Clear ones come first, led by the one that holds the mode."""
        return self._peak_rows.peaks

    @lazy
    def humps(self) -> tuple[Hump, ...]:
        """The several peaks of these rows, where the rows are worth too few to be sure of them."""
        return humps_of(self.sample)

    @property
    def thin(self) -> bool:
        """Whether the rows are worth so few that `humps` says more of their shape than `modes`."""
        return supported_peaks(self.sample).thin

    @property
    def form(self) -> Literal["peaks", "flat", "constant"]:
        """Whether the data have peaks, are spread evenly, or are all equal."""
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
        return peaks_of(self.sample).overdispersion

    @property
    def favoured(self) -> bool:
        """Whether heaping on favoured values, or duplicated rows, were found and allowed for."""
        threshold = max(_NOTABLE_OVERDISPERSION, _NOTABLE_SHARE * (self.sample.weighted_n or 0))
        return self.sample.rounding.heaped or peaks_of(self.sample).overdispersion >= threshold

    @lazy
    def membership(self) -> Ints:
        """Each row's place in `modes`, from 1; 0 for a row in no peak."""
        lengths = np.diff(self._peak_rows.starts, append=len(self.sample.sorted))
        return self.sample.in_row_order(repeat_in_chunks(self._peak_rows.numbers, lengths))

    @property
    def fitted(self) -> Fitted:
        """The smooth density that the peaks were read from."""
        peaks = supported_peaks(self.sample)
        return Fitted(
            peaks.curves, self.sample.scale, peaks.cautious_curves, self.sample.measured_share
        )

    # Clusters and outliers

    @lazy
    def _cluster_bounds(self) -> Ints:
        return cluster_bounds(self.sample.scaled.x, self.zeta)

    @lazy
    def _cluster_amounts(self) -> Ints:
        return np.diff(self.sample.scaled.amount_below(self._cluster_bounds))

    @lazy
    def _inlier_runs(self) -> InlierRuns:
        return network_inliers(self.sample, self.zeta, self._cluster_bounds, self._automatic)

    @lazy
    def _outlier_entries(self) -> Ints:
        """The indices in `sample.scaled` of the outliers by the chosen rule."""
        rule = self.settings.outlier_rule
        inliers = self._inlier_runs if rule == "network" else fence_inliers(self.sample, rule)
        return inliers.outside(len(self.sample.sorted))

    @lazy
    def pg(self) -> float:
        """The share of the rows, or of the weight, that is in the largest cluster."""
        return int(self._cluster_amounts.max()) / self.sample.scaled.total

    @property
    def cluster_count(self) -> int:
        return len(self._cluster_bounds) - 1

    @lazy
    def clusters(self) -> Ints:
        """Each row's cluster, numbered by size from 1; 0 for a missing row."""
        sizes = self._cluster_amounts
        numbers = np.empty_like(sizes)
        numbers[np.argsort(-sizes, kind="stable")] = np.arange(1, len(sizes) + 1)
        return self.sample.in_row_order(repeat_in_chunks(numbers, np.diff(self._cluster_bounds)))

    @lazy
    def outliers(self) -> Mask:
        return self.sample.rows_at(self._outlier_entries)

    @property
    def outlier_count(self) -> int:
        ordered, entries = self.sample.scaled, self._outlier_entries
        return int((ordered.rows_below(entries + 1) - ordered.rows_below(entries)).sum())

    @lazy
    def outlier_values(self) -> Floats:
        """In ascending order, one for each row of the table, whatever its count."""
        return np.sort(self.sample.to_data(self.sample.scaled.x[self._outlier_entries]))

    @lazy
    def inliers(self) -> Sample:
        """The sample without its outliers."""
        return self.sample.without(self.outliers) if len(self._outlier_entries) else self.sample

    @lazy
    def groups(self) -> tuple[SeparateGroup, ...]:
        """The separate groups beside the largest cluster, in ascending order of value."""
        return self._inlier_runs.groups(self.sample)

    @lazy
    def far_groups(self) -> tuple[SeparateGroup, ...]:
        """The separate groups that lie far out, and are too small to be a clear peak or a hump."""
        centres = [peak.centre for peak in clear_peaks(self)]
        centres += [hump.centre for hump in self.humps if self.thin]
        return tuple(
            group
            for group in self.groups
            if far_out(self.sample, group)
            and not any(group.low <= c <= group.high for c in centres)
        )

    # The network

    @lazy
    def degrees(self) -> np.ndarray:
        """Each row's number of links, or the share of the weight within ζ; 0 for a missing row."""
        ordered = self.sample.scaled
        return self.sample.in_row_order(
            as_degrees(ordered, amount_within_zeta_of_each(ordered, self.zeta))
        )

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
        """The number of linked pairs of rows."""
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

    # Uncertainty, and the classic methods for comparison

    @lazy
    def dip(self) -> Dip | None:
        """Hartigan's test of a single peak; None for under four values or constant data."""
        return dip_test(self.sample)

    def uncertainty(self, seed: int = 0, progress: Progress | None = None) -> Uncertainty:
        """The leading peak's interval and a band for the degrees, the same for the same seed."""
        return estimate_uncertainty(self.sample, self.zeta, self.modes[0].interval, seed, progress)

    def heat_map(self) -> persistence.HeatMap:
        """Relative degree by value and ζ, over the bulk of the data and the span of the sweep."""
        peaks = np.array([peak.value for peak in self.modes])
        return persistence.heat_map(self.sample, self.choice.zetas, self.zeta, peaks)

    def histogram(self, rule: alternatives.Rule = "scott") -> alternatives.Histogram:
        """The ordinary histogram, with bins by the "scott", "fd" or "sturges" rule."""
        edges, density = alternatives.histogram(self.sample, rule)
        return alternatives.Histogram(edges, density * self.sample.measured_share)

    def kde(self, grid: ArrayLike) -> Floats:
        """A Gaussian kernel density estimate at the values of `grid`."""
        return alternatives.kde(self.sample, grid) * self.sample.measured_share

    @lazy
    def fences(self) -> alternatives.Fences:
        """The outliers by the IQR and z-score rules."""
        return alternatives.fences(self.sample)

    def fits(self, outliers: bool = True, progress: Progress | None = None) -> tuple[Fit, ...]:
        """The usual families, best first, fitted with or without the outliers."""
        sample = self.sample if outliers else self.inliers
        return fit_families(sample, progress, self._notable_overdispersion)

    @property
    def _notable_overdispersion(self) -> float:
        return self.overdispersion if self.favoured else 1.0

    # The numbers that describe the values, and the populations among them

    def percentiles(self, percents: ArrayLike = (25, 50, 75)) -> "pd.DataFrame":
        """Percentiles with 95% intervals that assume no shape, and honour the design.

        Parameters
        ----------
        percents : array_like
            Each from 0 to 100.

        Returns
        -------
        DataFrame
            `percent`, `value`, `low` and `high`. With censored rows they are Kaplan–Meier
            estimates, and NaN beyond a limit. An end that the rows are too few to bound is ±inf.

        Examples
        --------
        >>> from nbfreq_desktop.engine import analyze
        >>> analyze(range(1, 101)).percentiles([50]).values.tolist()
        [[50.0, 50.5, 40.0, 61.0]]
        """
        import pandas as pd

        table = pd.DataFrame(percentiles(self.sample, percents), columns=["value", "low", "high"])
        if self.sample.censored:
            sides = np.array([-np.inf, np.inf])[np.isfinite(self.sample.distribution.known_range)]
            table = table.mask(table.isin(sides))
        table.insert(0, "percent", np.atleast_1d(percents).astype(float))
        return table

    def populations(
        self, count: int | None = None, progress: Progress | None = None
    ) -> Populations:
        """The values as a mixture of normal or lognormal populations, with cut-offs between them.

        Spikes of equal values, and zeros on the ratio scale, belong to no population.

        Parameters
        ----------
        count : int, optional
            From 1 to 10. By default one for each clear peak, and more if BIC strongly asks.
        progress : callable, optional
            Is told what fraction of the work is done.
        """
        sample = self.sample
        apart = [peak.centre for peak in self.modes if peak.kind == "spike"]
        if sample.log10 and sample.min == 0:
            apart.append(0.0)
        if apart:
            rows = np.isin(sample.values, apart)
            if sample.n - sample.count_rows(rows) < MIN_VALUES:
                raise AnalysisError(TOO_FEW_VALUES)
            sample = sample.without(rows)
        seen = sum(peak.clear and peak.kind != "spike" for peak in self.modes)
        return find_populations(sample, count, seen, self._notable_overdispersion, progress)


def clear_peaks(result: Result) -> list[Peak]:
    """The clear peaks of a result, in ascending order of their centres."""
    return sorted((peak for peak in result.modes if peak.clear), key=lambda peak: peak.centre)

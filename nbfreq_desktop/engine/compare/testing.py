"""The tests between some analysed groups. Each is made when it is first read."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.common import AnalysisError, Floats, Mask, Progress, lazy, report
from nbfreq_desktop.engine.compare.contrasts import Contrasts, from_limits, welch
from nbfreq_desktop.engine.compare.distributions import Overall, overall_test
from nbfreq_desktop.engine.compare.estimates import (
    STATISTICS,
    Estimate,
    Mean,
    Statistic,
    evidence_of,
    main_peaks,
    mean_estimate,
    median_estimate,
    peak_estimate,
    wrapped,
)
from nbfreq_desktop.engine.compare.matching import Matching
from nbfreq_desktop.engine.peak_rows import Peak
from nbfreq_desktop.engine.result import Result, clear_peaks
from nbfreq_desktop.engine.sample.sample import Sample
from nbfreq_desktop.engine.settings import Settings

if TYPE_CHECKING:
    import pandas as pd

Pair = tuple[int, int]
#: Past about 140 groups nobody reads every pair, and their number grows as the square.
MOST_PAIRS = 10_000
#: The draws of one curve take most of a megabyte, and can be made again.
_MOST_KEPT_CURVES = 100
#: Part of a peak's interval is doubt about the form of the curve, which two fits largely share.
#: Taken as independent, 95% intervals for a difference missed the truth in about 1% of samples.
_SHARED_DOUBT = 0.35
#: A fitted peak has noise of its own, which no pairing takes away.
_MOST_CORRELATION = 0.75


def every_pair(groups: int, reference: int | None = None) -> list[Pair]:
    if reference is None:
        return list(combinations(range(groups), 2))
    return [(reference, other) for other in range(groups) if other != reference]


def find_every_peak(results: Sequence[Result], progress: Progress | None = None) -> None:
    """The slow part of a comparison. Of many series, the curves are let go once they are read."""
    for done, result in enumerate(results):
        report(progress, done / len(results))
        _ = result.modes, result.outlier_count
        if len(results) > _MOST_KEPT_CURVES:
            vars(result.sample).pop("peaks", None)


def wants_one_ratio_scale(samples: Sequence[Sample]) -> bool:
    """Whether all the rows together span powers of ten, or most of the groups do singly."""
    if any(sample.min < 0 or sample.period is not None for sample in samples):
        return False
    points = [sample.sketch(200) for sample in samples]
    stands_for = [sample.n / len(own) for sample, own in zip(samples, points, strict=True)]
    pooled = Sample(np.concatenate(points), weights=np.repeat(stands_for, list(map(len, points))))
    return pooled.wants_ratio_scale or 2 * sum(s.wants_ratio_scale for s in samples) > len(samples)


@dataclass(frozen=True, eq=False, repr=False)
class Differences:
    """A difference is the second group less the first, or on the ratio scale over it."""

    names: Sequence[Hashable]
    #: All on one scale.
    results: Sequence[Result]
    #: Which groups are set against each other, by their place.
    couples: Sequence[Pair]
    matching: Matching | None = None
    #: The peak of each group that is to be compared, where that is settled, as it is through time.
    tracked: Sequence[Peak | None] | None = None

    def __repr__(self) -> str:
        return f"Differences(groups={len(self.names)}, pairs={len(self.couples)})"

    @lazy
    def samples(self) -> list[Sample]:
        return [result.sample for result in self.results]

    @property
    def log10(self) -> bool:
        return self.samples[0].log10

    @property
    def period(self) -> float | None:
        return self.samples[0].period

    @lazy
    def geometric(self) -> bool:
        """Whether the means that are compared are geometric: on the ratio scale, with no zero."""
        return self.log10 and all(sample.min > 0 for sample in self.samples)

    @lazy
    def overall(self) -> Overall | None:
        return overall_test(self.samples, self.matching)

    @property
    def p_same_distribution(self) -> float | None:
        return None if self.overall is None else self.overall.p

    @lazy
    def paired(self) -> Mask:
        """For each pair, whether it is tested within subjects."""
        matching = self.matching
        return np.array([bool(matching and matching.are_paired(*each)) for each in self.couples])

    @lazy
    def means(self) -> list[Mean]:
        return [mean_estimate(sample, self.geometric) for sample in self.samples]

    @lazy
    def _medians(self) -> list[Estimate]:
        return [median_estimate(sample) for sample in self.samples]

    @lazy
    def compared_peaks(self) -> list[tuple[Peak, Peak] | None]:
        """The two peaks of each pair that are set against each other."""
        mains = [main_peaks(result) for result in self.results]
        if self.tracked is not None:
            mains = [[mode] if mode else [] for mode in self.tracked]
        return [self._counterparts(mains[a], mains[b]) for a, b in self.couples]

    def _counterparts(self, ones: list[Peak], others: list[Peak]) -> tuple[Peak, Peak] | None:
        """Where it is open which peak is the main one, a mere change of lead is no difference."""
        if len(ones) == len(others) and self.period is None:
            alike = zip(ones, others, strict=True)
            return max(alike, key=lambda two: two[0].share + two[1].share, default=None)

        def distance(two: tuple[Peak, Peak]) -> float:
            ends = self.samples[0].to_position([mode.centre for mode in two])
            return abs(wrapped(np.diff(ends), self.period)[0])

        return min(product(ones, others), key=distance, default=None)

    def _peak_contrasts(self) -> Contrasts:
        estimates: dict[tuple[int, Peak], Estimate] = {}
        pulls: dict[tuple[int, Peak], Floats] = {}
        sides, correlation = [], np.zeros(len(self.couples))
        for index, (couple, modes) in enumerate(
            zip(self.couples, self.compared_peaks, strict=True)
        ):
            if modes is None:
                sides.append([Estimate.without_limits()] * 2)
                continue
            keys = list(zip(couple, modes, strict=True))
            for key in set(keys) - estimates.keys():
                estimates[key] = peak_estimate(self.results[key[0]], key[1])
                if self.matching is not None:
                    pulls[key] = self.matching.pull(*key)
            sides.append([estimates[key] for key in keys])
            if all(mode.kind == "peak" and not self.results[i].discrete for i, mode in keys):
                by_subjects = pulls[keys[0]] @ pulls[keys[1]] if self.paired[index] else 0
                correlation[index] = np.clip(_SHARED_DOUBT + by_subjects, -1, _MOST_CORRELATION)
        firsts, seconds = zip(*sides, strict=True)
        return from_limits(firsts, seconds, correlation, self.period)

    def _sides(self, estimates: Sequence[Any]) -> tuple[list[Any], list[Any]]:
        return [estimates[a] for a, _ in self.couples], [estimates[b] for _, b in self.couples]

    def _least_p(self) -> Floats:
        """No ordering of so few rows is rarer than this, however far apart they lie."""
        from scipy.special import betaln

        a, b = map(np.array, self._sides([evidence_of(sample) for sample in self.samples]))
        apart = np.exp(betaln(a + 1, b + 1)) * (a + b + 1)
        return 2 * np.where(self.paired, 0.5 ** np.minimum(a, b), apart)

    def work_out(self, progress: Progress | None = None) -> dict[Statistic, Contrasts]:
        """The contrasts of every statistic, in the data's units."""
        if (known := self.__dict__.get("_contrasts")) is not None:
            return known
        paired = np.flatnonzero(self.paired).tolist()
        # A curve takes about as long as ten pairs.
        first = len(self.results) / (len(self.results) + len(paired) / 10)
        find_every_peak(self.results, lambda done: report(progress, first * done))
        unrelated, least = np.zeros(len(self.couples)), self._least_p()
        found: dict[Statistic, Contrasts] = {
            "peak": self._peak_contrasts().at_least(least),
            "median": from_limits(*self._sides(self._medians), unrelated, None).at_least(least),
            "mean": welch(*self._sides(self.means), self.period),
        }
        for done, index in enumerate(paired):
            assert self.matching is not None
            report(progress, first + (1 - first) * done / len(paired))
            changes = self.matching.changes(*self.couples[index], self.geometric)
            for own, change in zip((found["median"], found["mean"]), changes, strict=True):
                own.difference[index], own.low[index], own.high[index], own.p[index] = change
        in_units = {name: self._in_units(each) for name, each in found.items()}
        return self.__dict__.setdefault("_contrasts", in_units)

    def _in_units(self, found: Contrasts) -> Contrasts:
        to_data = self.samples[0].scale.to_data
        found = replace(found, first=to_data(found.first), second=to_data(found.second))
        if not self.log10:
            return found
        ratio, low, high = to_data([found.difference, found.low, found.high])
        # There is no ratio to zero.
        known = np.where((ratio > 0) & np.isfinite(ratio), 1.0, np.nan)
        ratio, low, high, p = known * [ratio, low, high, found.p]
        return replace(found, difference=ratio, low=low, high=high, p=p)

    def __getitem__(self, statistic: Statistic) -> Contrasts:
        return self.work_out()[statistic]

    @property
    def pairs(self) -> "pd.DataFrame":
        """A row for each pair and statistic. What cannot be tested is NaN."""
        import pandas as pd

        firsts, seconds = self._sides(self.names)
        figures = ("difference", "low", "high", "p", "p_adjusted")
        frames = [
            pd.DataFrame(
                {"first": firsts, "second": seconds, "statistic": statistic}
                | {name: getattr(self[statistic], name) for name in figures}
                | {"first_value": self[statistic].first, "second_value": self[statistic].second}
                | {"paired": self.paired}
            )
            for statistic in STATISTICS
        ]
        return pd.concat(frames).sort_index(kind="stable").reset_index(drop=True)

    @property
    def groups(self) -> "pd.DataFrame":
        """A row for each group. `peak` is the leading one of its clear `peaks`."""
        import pandas as pd

        rows = []
        for name, result in zip(self.names, self.results, strict=True):
            mode, sample = result.modes[0], result.sample
            flat = mode.kind == "flat"
            low, high = (not flat and mode.interval) or (np.nan, np.nan)
            rows.append(
                {"group": name, "n": result.n, "peaks": len(clear_peaks(result))}
                | {"peak": np.nan if flat else mode.centre, "peak_low": low, "peak_high": high}
                | {"median": sample.median, "mean": sample.mean, "std": sample.std}
            )
        return pd.DataFrame(rows)


def compare(
    groups: Mapping[Any, ArrayLike],
    *,
    reference: Hashable | None = None,
    paired: bool = False,
    log10: bool | None = None,
    counts: Mapping[Any, ArrayLike] | None = None,
    weights: Mapping[Any, ArrayLike] | None = None,
    period: float | None = None,
) -> Differences:
    """Test whether groups differ in peak, median, mean and distribution; NaN is missing.

    `groups` gives each name its values, as a dict or the columns of a DataFrame do, and so do
    `counts` or `weights`. Every pair is tested, or each group against the `reference`. With
    `paired`, the same place in every group is the same subject. Subjects are taken to be
    independent. All groups share one scale, which is chosen for them unless `log10` is given.
    """
    if not hasattr(groups, "keys") or len(names := list(groups.keys())) < 2:
        raise AnalysisError('Give two groups or more by name, as in {"a": x, "b": y}.')
    if reference is not None and reference not in names:
        raise AnalysisError(f"There is no group {reference!r} to be the reference.")
    if reference is None and len(names) * (len(names) - 1) > 2 * MOST_PAIRS:
        raise AnalysisError(f"At most {MOST_PAIRS:,} pairs are tested; name a reference group.")
    samples = []
    for name in names:
        offered = {"counts": counts, "weights": weights}
        if any(given is not None and name not in given for given in offered.values()):
            raise AnalysisError(f"The group {name!r} has no counts or weights.")
        beside = {kind: given[name] for kind, given in offered.items() if given is not None}
        try:
            samples.append(Sample(groups[name], period=period, **beside))  # type: ignore[arg-type]
        except AnalysisError as error:
            raise AnalysisError(f"Group {name!r}: {error}") from None
    settings = Settings(log10=wants_one_ratio_scale(samples) if log10 is None else log10)
    results = [Result(sample.on_scale(bool(settings.log10)), settings) for sample in samples]
    matching = None
    if paired:
        if len({sample.size for sample in samples}) > 1:
            raise AnalysisError(
                "Paired groups must be equally long; put NaN where one has no value."
            )
        subjects = [np.arange(samples[0].size)] * len(samples)
        matching = Matching.of([result.sample for result in results], subjects)
    chosen = None if reference is None else names.index(reference)
    return Differences(names, results, every_pair(len(names), chosen), matching)

"""`compare` and its result. Each test is run when it is first read."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.common import AnalysisError, Progress, lazy, report
from nbfreq_desktop.engine.compare.contrasts import Contrasts
from nbfreq_desktop.engine.compare.distributions import Overall, overall_test
from nbfreq_desktop.engine.compare.groups import ComparedGroups, Pair
from nbfreq_desktop.engine.compare.matching import Matching
from nbfreq_desktop.engine.compare.statistics import STATISTICS
from nbfreq_desktop.engine.result import Result, clear_peaks
from nbfreq_desktop.engine.sample.sample import Sample
from nbfreq_desktop.engine.settings import Settings

if TYPE_CHECKING:
    import pandas as pd

#: Past about 140 groups nobody reads every pair, and their number grows as the square.
MOST_PAIRS = 10_000
#: A fitted curve's random draws take most of a megabyte, so only this many groups keep theirs.
_MOST_KEPT_CURVES = 100


def every_pair(groups: int, reference: int | None = None) -> list[Pair]:
    """All pairs of `groups` groups, or each group paired with the `reference`."""
    if reference is None:
        return list(combinations(range(groups), 2))
    return [(reference, other) for other in range(groups) if other != reference]


def find_every_peak(results: Sequence[Result], progress: Progress | None = None) -> None:
    """Find the peaks of every result, which is the slow part of a comparison."""
    for done, result in enumerate(results):
        report(progress, done / len(results))
        _ = result.modes, result.outlier_count
        if len(results) > _MOST_KEPT_CURVES:
            vars(result.sample).pop("peaks", None)


def wants_one_ratio_scale(samples: Sequence[Sample]) -> bool:
    """Whether all the rows together span powers of ten, or most of the groups do singly."""
    if any(sample.min < 0 or sample.period is not None for sample in samples):
        return False
    sketches = [sample.sketch(200) for sample in samples]
    stands_for = [sample.n / len(sketch) for sample, sketch in zip(samples, sketches, strict=True)]
    pooled = Sample(
        np.concatenate(sketches), weights=np.repeat(stands_for, list(map(len, sketches)))
    )
    return pooled.wants_ratio_scale or 2 * sum(s.wants_ratio_scale for s in samples) > len(samples)


@dataclass(frozen=True, eq=False, repr=False)
class Differences(ComparedGroups):
    """The tests between groups: one of their distributions, and one per pair and statistic.

    A difference is the second group minus the first; on the ratio scale, the second divided by the
    first. `differences["mean"]` gives the `Contrasts` of one statistic. See `ComparedGroups` for
    the parameters.

    Attributes
    ----------
    pairs : DataFrame
        Each pair's difference in each statistic, with its 95% interval and p-values.
    groups : DataFrame
        Each group's size, leading peak, median, mean and standard deviation.
    p_same_distribution : float or None
        The p-value of the overall test; None for amounts, which have no sample size.
    """

    def __repr__(self) -> str:
        return f"Differences(groups={len(self.names)}, pairs={len(self.pair_indices)})"

    @lazy
    def overall(self) -> Overall | None:
        return overall_test(self.samples, self.matching)

    @property
    def p_same_distribution(self) -> float | None:
        return None if self.overall is None else self.overall.p

    def run_tests(self, progress: Progress | None = None) -> dict[str, Contrasts]:
        """Each statistic's contrasts by its name, in the data's units. They are computed once."""
        if (known := self.__dict__.get("_contrasts")) is not None:
            return known
        paired = np.flatnonzero(self.paired).tolist()
        # Fitting a curve takes about as long as testing ten pairs.
        fitting = len(self.results) / (len(self.results) + len(paired) / 10)
        find_every_peak(self.results, lambda done: report(progress, fitting * done))
        contrasts = {statistic: statistic.test(self) for statistic in STATISTICS}
        for done, index in enumerate(paired):
            assert self.matching is not None
            report(progress, fitting + (1 - fitting) * done / len(paired))
            for statistic, each in contrasts.items():
                if statistic.paired_test is not None:
                    change = statistic.paired_test(self, self.matching, self.pair_indices[index])
                    each.difference[index], each.low[index], each.high[index], each.p[index] = (
                        change
                    )
        in_units = {statistic.name: self._in_units(each) for statistic, each in contrasts.items()}
        return self.__dict__.setdefault("_contrasts", in_units)

    def _in_units(self, contrasts: Contrasts) -> Contrasts:
        to_data = self.samples[0].scale.to_data
        contrasts = replace(
            contrasts, first=to_data(contrasts.first), second=to_data(contrasts.second)
        )
        if not self.log10:
            return contrasts
        ratio, low, high = to_data([contrasts.difference, contrasts.low, contrasts.high])
        # There is no ratio to zero.
        known = np.where((ratio > 0) & np.isfinite(ratio), 1.0, np.nan)
        ratio, low, high, p = known * [ratio, low, high, contrasts.p]
        return replace(contrasts, difference=ratio, low=low, high=high, p=p)

    def __getitem__(self, statistic: str) -> Contrasts:
        return self.run_tests()[statistic]

    @property
    def pairs(self) -> "pd.DataFrame":
        """A row for each pair and statistic. What cannot be tested is NaN."""
        import pandas as pd

        firsts, seconds = self.by_pair(self.names)
        fields = ("difference", "low", "high", "p", "p_adjusted")
        frames = [
            pd.DataFrame(
                {"first": firsts, "second": seconds, "statistic": statistic}
                | {name: getattr(self[statistic], name) for name in fields}
                | {"first_value": self[statistic].first, "second_value": self[statistic].second}
                | {"paired": self.paired}
            )
            for statistic in self.run_tests()
        ]
        return pd.concat(frames).sort_index(kind="stable").reset_index(drop=True)

    @property
    def groups(self) -> "pd.DataFrame":
        """A row for each group. `peak` is the leading one of its clear `peaks`."""
        import pandas as pd

        rows = []
        for name, result in zip(self.names, self.results, strict=True):
            peak, sample = result.modes[0], result.sample
            flat = peak.kind == "flat"
            low, high = (not flat and peak.interval) or (np.nan, np.nan)
            rows.append(
                {"group": name, "n": result.n, "peaks": len(clear_peaks(result))}
                | {"peak": np.nan if flat else peak.centre, "peak_low": low, "peak_high": high}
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
    """Test whether groups differ in peak, median, mean and distribution.

    Parameters
    ----------
    groups : dict or DataFrame
        The values of each group, by its name. NaN is a missing value.
    reference : optional
        The name of the group to test each other one against. By default every pair is tested.
    paired : bool, default False
        Whether the same position in every group is the same subject.
    log10 : bool, optional
        Whether to compare on the ratio scale. By default this is chosen from all the values.
    counts, weights : dict, optional
        For each group, how many observations each value stands for, or its sampling weight.
    period : float, optional
        The length of the circle for circular values, as 360 for degrees.

    Returns
    -------
    Differences

    Raises
    ------
    AnalysisError
        If there are fewer than two groups, too many pairs, or a group that cannot be analysed.

    Notes
    -----
    Subjects are taken to be independent. Published methods: the k-sample Anderson–Darling statistic
    (Scholz and Stephens 1987); Welch's and the paired t-test for means; the sign test for paired
    medians; intervals combined from each group's own (Zou and Donner 2008) for peaks and unpaired
    medians; and Holm's (1979) adjustment over the pairs.

    Our own: the Anderson–Darling p-value under ties and pairing; a floor under the p of peaks and
    unpaired medians, at the smallest that a permutation test could give; and the corrections for
    peaks that `nbfreq_desktop.engine.compare.peaks` lists, which were tuned on simulated data.

    Examples
    --------
    >>> found = compare({"control": [4.1, 5.0, 4.6, 5.2], "treated": [6.3, 5.9, 7.1, 6.6]})
    >>> found.pairs["statistic"].tolist()
    ['peak', 'median', 'mean']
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
        amounts = {kind: given[name] for kind, given in offered.items() if given is not None}
        try:
            samples.append(Sample(groups[name], period=period, **amounts))  # type: ignore[arg-type]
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

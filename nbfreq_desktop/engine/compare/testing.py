"""`compare` and its result. Each test is run when it is first read."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.common import AnalysisError, Progress, lazy
from nbfreq_desktop.engine.compare.contrasts import Contrasts, PairResult
from nbfreq_desktop.engine.compare.distributions import Overall, overall_test
from nbfreq_desktop.engine.compare.groups import ComparedGroups, Pair
from nbfreq_desktop.engine.compare.means import MEAN
from nbfreq_desktop.engine.compare.shares import share_contrasts
from nbfreq_desktop.engine.compare.statistic import Statistic
from nbfreq_desktop.engine.compare.statistics import ALWAYS_LISTED, STATISTICS, first_choice
from nbfreq_desktop.engine.result import Result, clear_peaks
from nbfreq_desktop.engine.sample.design import subject_numbers
from nbfreq_desktop.engine.sample.sample import Sample
from nbfreq_desktop.engine.settings import Settings

if TYPE_CHECKING:
    import pandas as pd

#: Past about 140 groups nobody reads every pair, and their number grows as the square.
MOST_PAIRS = 10_000


def every_pair(groups: int, reference: int | None = None) -> list[Pair]:
    """All pairs of `groups` groups, or each group paired with the `reference`."""
    if reference is None:
        return list(combinations(range(groups), 2))
    return [(reference, other) for other in range(groups) if other != reference]


def wants_one_ratio_scale(samples: Sequence[Sample]) -> bool:
    """Whether all the rows together span powers of ten, or most of the groups do singly."""
    if any(sample.min < 0 or sample.period is not None for sample in samples):
        return False
    if not (samples := [sample for sample in samples if sample.has_shape]):
        return False
    sketches = [sample.sketch(200) for sample in samples]
    stands_for = [sample.n / len(sketch) for sample, sketch in zip(samples, sketches, strict=True)]
    pooled = Sample(
        np.concatenate(sketches), weights=np.repeat(stands_for, list(map(len, sketches)))
    )
    return pooled.wants_ratio_scale or 2 * sum(s.wants_ratio_scale for s in samples) > len(samples)


@dataclass(frozen=True, eq=False, repr=False)
class Differences(ComparedGroups):
    """The tests between groups: those of the chosen statistic, and one of their distributions.

    A difference is the second group minus the first; on the ratio scale, the second divided by the
    first. `differences["mean"]` gives the `Contrasts` of any statistic. See `ComparedGroups` for
    the other parameters.

    Parameters
    ----------
    wanted : str, optional
        The name of the statistic. If it does not suit the groups, the first choice is taken.

    Attributes
    ----------
    statistic, test : str
        What is compared, and the name of its test over all the groups.
    p : float or None
        The p-value of that test; None if there is none.
    pairs : DataFrame
        Each pair's difference in peak, median, mean and the statistic, with intervals and p-values.
    groups : DataFrame
        Each group's size, leading peak, median, mean and standard deviation.
    p_same_distribution : float or None
        The p-value of the test of the distributions; None if there is none.
    """

    wanted: str | None = field(default=None, kw_only=True)

    def __repr__(self) -> str:
        return f"Differences(groups={len(self.names)}, pairs={len(self.pair_indices)})"

    @lazy
    def chosen(self) -> Statistic:
        wanted = STATISTICS.get(self.wanted or "")
        return wanted if wanted and not wanted.refusal(self) else first_choice(self)

    @property
    def statistic(self) -> str:
        return self.chosen.name

    @property
    def test(self) -> str | None:
        return None if self.p is None else self[self.statistic].overall.name

    @property
    def p(self) -> float | None:
        p = self[self.statistic].overall.p
        return None if np.isnan(p) else p

    @lazy
    def overall(self) -> Overall | None:
        return overall_test(self)

    @property
    def p_same_distribution(self) -> float | None:
        return None if self.overall is None else self.overall.p

    @lazy
    def zeros(self) -> Contrasts | None:
        """The tests of the share of zeros, where a geometric mean leaves them out."""
        if not (self.has_zeros and self.chosen is MEAN):
            return None
        return share_contrasts(self, [(rows.values == 0).astype(float) for rows in self.rows])

    def contrasts(self, name: str, progress: Progress | None = None) -> Contrasts:
        """The tests of one statistic, which are run once. All is NaN if it does not suit."""
        known: dict[str, Contrasts] = self.__dict__.setdefault("_contrasts", {})
        if name not in known:
            statistic, untested = STATISTICS[name], [PairResult()] * len(self.pair_indices)
            suits = not statistic.refusal(self)
            known[name] = statistic.test(self, progress) if suits else Contrasts.of(untested, [])
        return known[name]

    def __getitem__(self, statistic: str) -> Contrasts:
        return self.contrasts(statistic)

    @property
    def pairs(self) -> "pd.DataFrame":
        """A row for each pair and statistic. What cannot be tested is NaN."""
        import pandas as pd

        tested = {each.name: self[each.name] for each in (*ALWAYS_LISTED, self.chosen)}
        if self.zeros is not None:
            tested["zeros"] = self.zeros
        lines = []
        for index, (first, second) in enumerate(self.pair_indices):
            for name, contrasts in tested.items():
                pair = contrasts.pairs[index]
                effect = pair.effect if contrasts.effect else pair.difference
                lines.append(
                    {"first": self.names[first], "second": self.names[second], "statistic": name}
                    | dict(zip(("difference", "low", "high"), pair.difference, strict=True))
                    | {"p": pair.test.p, "p_adjusted": pair.p_adjusted}
                    | {"first_value": pair.first, "second_value": pair.second}
                    | {"paired": bool(self.paired[index])}
                    | dict(zip(("effect", "effect_low", "effect_high"), effect, strict=True))
                    | {"first_n": pair.first_n, "second_n": pair.second_n}
                    | {"test": None if np.isnan(pair.test.p) else pair.test.name}
                )
        return pd.DataFrame(lines)

    @property
    def groups(self) -> "pd.DataFrame":
        """A row for each group. `peak` is the leading one of its clear `peaks`."""
        import pandas as pd

        rows = []
        for name, result, own in zip(self.names, self.results, self.rows, strict=True):
            sample, peaks, centre, (low, high) = result.sample, 0, np.nan, (np.nan, np.nan)
            if sample.has_shape:
                peaks = len(clear_peaks(result))
                if (peak := result.modes[0]).kind != "flat":
                    centre, (low, high) = peak.centre, peak.interval or (low, high)
            if sample.censored:
                median, mean, std = float(sample.distribution.quantile(0.5)), np.nan, np.nan
            else:
                median, mean, std = sample.median, sample.mean, sample.std
            rows.append(
                {"group": name, "n": result.n, "peaks": peaks}
                | {"peak": centre, "peak_low": low, "peak_high": high}
                | {"median": median if np.isfinite(median) else np.nan, "mean": mean, "std": std}
                | {"subjects": own.unit_count if self.unit == "subject" else None}
            )
        return pd.DataFrame(rows)


def _shared_subject_numbers(subjects: Sequence[ArrayLike]) -> list[np.ndarray]:
    """Each group's labels as numbers, with one number for a label in whichever group it is."""
    labels = [np.atleast_1d(np.asarray(own)) for own in subjects]
    if not all(own.dtype.kind in "iuf" for own in labels):
        labels = [np.atleast_1d(np.asarray(own, object)) for own in subjects]
    together = np.concatenate([own.ravel() for own in labels])
    numbers = subject_numbers(together, len(together))
    return np.split(numbers, np.cumsum([own.size for own in labels])[:-1])


def _is_by_name(given: object) -> bool:
    """Whether it gives a column for each name, as a dict or a DataFrame does."""
    return callable(getattr(given, "keys", None))


def _samples(
    groups: Mapping[Any, ArrayLike],
    period: float | None,
    **about_rows: Mapping[Any, ArrayLike] | None,
) -> list[Sample]:
    """The sample of each group. `about_rows` are arguments of `Sample`, by the group's name."""
    names = list(groups.keys())
    given = {kind: each for kind, each in about_rows.items() if each is not None}
    for kind, each in given.items():
        if not _is_by_name(each):
            raise AnalysisError(f"Give {kind} by the name of each group, as the values are.")
        # A group need have no censored rows.
        if kind not in ("below", "above") and (lacking := [n for n in names if n not in each]):
            raise AnalysisError(f"The group {lacking[0]!r} has no {kind}.")
    if "subjects" in given:
        numbers = _shared_subject_numbers([given["subjects"][name] for name in names])
        given["subjects"] = dict(zip(names, numbers, strict=True))
    samples = []
    for name in names:
        own = {kind: each[name] for kind, each in given.items() if name in each}
        try:
            samples.append(Sample(groups[name], period=period, **own))  # type: ignore[arg-type]
        except AnalysisError as error:
            raise AnalysisError(f"Group {name!r}: {error}") from None
    return samples


def compare(
    groups: Mapping[Any, ArrayLike],
    statistic: str | None = None,
    *,
    reference: Hashable | None = None,
    paired: bool = False,
    log10: bool | None = None,
    counts: Mapping[Any, ArrayLike] | None = None,
    weights: Mapping[Any, ArrayLike] | None = None,
    subjects: Mapping[Any, ArrayLike] | None = None,
    times: Mapping[Any, ArrayLike] | None = None,
    below: Mapping[Any, ArrayLike] | None = None,
    above: Mapping[Any, ArrayLike] | None = None,
    period: float | None = None,
    threshold: float | None = None,
    equal_spread: bool | None = None,
) -> Differences:
    """Test whether groups differ in one statistic, and in their distributions.

    Parameters
    ----------
    groups : dict or DataFrame
        The values of each group, by its name. NaN is a missing value.
    statistic : {"mean", "ranks", "share", "median", "peak", "spread"}, optional
        What to compare. By default this is chosen from the kind of data.
    reference : optional
        The name of the group to test each other one against. By default every pair is tested.
    paired : bool, default False
        Whether the same position in every group is the same subject.
    log10 : bool, optional
        Whether to compare on the ratio scale. By default this is chosen from all the values.
    counts, weights : dict, optional
        For each group, how many observations each value stands for, or its sampling weight.
    subjects : dict, optional
        For each group, the label of each value's sampled unit, such as an animal. The tests take
        one number from each subject. A label that stands in two groups makes a pair.
    times : dict, optional
        For each group, when each value was measured. Groups that share their times are paired by
        them. Subjects outrank times, unless each group is one subject.
    below, above : dict, optional
        For each group, a mask of the values that are only a limit. With `above` alone, and
        measured values beyond some of those, they are taken as times to an event.
    period : float, optional
        The length of the circle for circular values, as 360 for degrees.
    threshold : float, optional
        For shares, the value above which a row counts. By default the median of all the values.
    equal_spread : bool, optional
        True asks for Student's t, ANOVA with Tukey or Dunnett, and Mann–Whitney; False for Welch's
        tests and Games–Howell. By default only several small groups of like size are pooled.

    Returns
    -------
    Differences

    Raises
    ------
    AnalysisError
        If there are fewer than two groups, too many pairs, a group that cannot be analysed, or a
        statistic that does not suit the values.

    Notes
    -----
    The module of each statistic in `nbfreq_desktop.engine.compare` names its published tests, and
    says what is our own.

    Examples
    --------
    >>> found = compare({"control": [4.1, 5.0, 4.6, 5.2], "treated": [6.3, 5.9, 7.1, 6.6]})
    >>> found.statistic, found.test
    ('mean', "Welch's t-test")
    """
    if not _is_by_name(groups) or len(names := list(groups.keys())) < 2:
        raise AnalysisError('Give two groups or more by name, as in {"a": x, "b": y}.')
    if reference is not None and reference not in names:
        raise AnalysisError(f"There is no group {reference!r} to be the reference.")
    if reference is None and len(names) * (len(names) - 1) > 2 * MOST_PAIRS:
        raise AnalysisError(f"At most {MOST_PAIRS:,} pairs are tested; name a reference group.")
    if statistic not in (None, *STATISTICS):
        raise AnalysisError(f"The statistic must be one of {', '.join(STATISTICS)}.")
    if threshold is not None and not (isinstance(threshold, Real) and np.isfinite(threshold)):
        raise AnalysisError("The threshold must be a number.")
    samples = _samples(
        groups,
        period,
        counts=counts,
        weights=weights,
        subjects=subjects,
        times=times,
        below=below,
        above=above,
    )
    paired = paired and subjects is None
    if paired and len({sample.size for sample in samples}) > 1:
        raise AnalysisError("Paired groups must be equally long; put NaN where one has no value.")
    settings = Settings(log10=wants_one_ratio_scale(samples) if log10 is None else log10)
    results = [Result(sample.on_scale(bool(settings.log10)), settings) for sample in samples]
    found = Differences(
        names,
        results,
        every_pair(len(names), None if reference is None else names.index(reference)),
        paired_rows=paired,
        equal_spread=equal_spread,
        chosen_threshold=threshold,
        wanted=statistic,
    )
    if statistic is not None and (refusal := STATISTICS[statistic].refusal(found)):
        raise AnalysisError(refusal)
    return found

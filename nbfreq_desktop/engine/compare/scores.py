"""t-tests and analyses of variance on one score for each unit.

Means are tested so, and so is every other statistic where subjects, weights or time rule out its
classical test. Each variance comes from the units' design.
"""

from collections.abc import Sequence
from functools import partial

import numpy as np

from nbfreq_desktop.engine.common import Floats, Progress
from nbfreq_desktop.engine.compare.contrasts import Contrasts, Outcome, PairResult, Summary
from nbfreq_desktop.engine.compare.estimates import ROUNDING_ERROR
from nbfreq_desktop.engine.compare.factors import one_factor_test, two_factor_tests
from nbfreq_desktop.engine.compare.groups import ComparedGroups
from nbfreq_desktop.engine.compare.units import Mean, Units, changes
from nbfreq_desktop.engine.intervals import ALPHA, Estimate, t_critical
from nbfreq_desktop.engine.sample.scales import shorter_way_round

WELCH, STUDENT, PAIRED_T = "Welch's t-test", "Student's t-test", "paired t-test"
WELCH_ANOVA, ANOVA = "Welch's ANOVA", "one-way ANOVA"
TUKEY, GAMES_HOWELL, DUNNETT = "Tukey's test", "the Games–Howell test", "Dunnett's test"
#: In several groups smaller than this and of like size, the variance is pooled: each group's own
#: would cost a quarter of the power, and a balanced ANOVA bears unequal spread well.
_FEWEST_FOR_OWN_VARIANCE = 6
#: Welch's ANOVA finds too much unless each group has this many units for every group compared.
_WELCH_UNITS_PER_GROUP = 2
#: SciPy integrates numerically for each adjusted p, so more groups than this take Holm's method.
_MOST_INTEGRATED_GROUPS = 12
#: Beyond this t the noncentral distribution is slow to invert, and its limits just grow with t.
_LARGEST_INVERTED_T = 1e4
#: Values that vary by less than this share of their size are equal, but for rounding.
_FLOAT_NOISE = 1e-14


def t_test(name: str, difference: Mean, size: float = 0.0) -> tuple[Estimate, Outcome]:
    """The interval and test of a difference between values of about this `size`.

    There are none where the values do not vary at all.
    """
    from scipy.special import stdtr

    centre, error, freedom = map(float, difference)
    if not error > max(ROUNDING_ERROR * abs(centre), _FLOAT_NOISE * size):
        return Estimate(centre), Outcome(name)
    margin, t = float(t_critical(freedom)) * error, centre / error
    test = Outcome(name, float(2 * stdtr(freedom, -abs(t))), "t", t, (freedom,))
    return Estimate(centre, centre - margin, centre + margin), test


def welch_difference(first: Mean, second: Mean) -> Mean:
    """The second mean less the first, with Satterthwaite's degrees of freedom."""
    error, freedom = float(np.hypot(first.error, second.error)), np.nan
    if error > 0:
        freedom = 1 / sum((each.error / error) ** 4 / each.freedom for each in (first, second))
    return Mean(second.centre - first.centre, error, freedom)


def pooled_sd(units: Sequence[Units]) -> tuple[float, float]:
    """The SD within the groups, and its degrees of freedom."""
    sds, freedoms = np.array([(each.sd, each.n - 1) for each in units]).T
    if not sds.max() > 0:
        return float(sds.max()), float(freedoms.sum())
    variance = np.average((sds / sds.max()) ** 2, weights=freedoms)
    return float(sds.max() * np.sqrt(variance)), float(freedoms.sum())


def _hedges_g(first: Units, second: Units, difference: Mean) -> Estimate:
    """The difference in pooled SDs, less its bias.

    Its interval inverts the noncentral t distribution (Steiger and Fouladi 1997; for pairs, Algina
    and Keselman 2003), so it leaves out zero just where the t-test finds a difference.
    """
    from scipy.special import nctdtrinc

    sd, freedom = pooled_sd([first, second])
    if not sd > 0 or freedom < 2:
        return Estimate()
    g = float((1 - 3 / (4 * freedom - 1)) * difference.centre / sd)
    if np.isnan(t := t_test("", difference)[1].statistic):
        return Estimate(g)
    excess = max(abs(t) / _LARGEST_INVERTED_T, 1)
    limits = excess * nctdtrinc(difference.freedom, [1 - ALPHA / 2, ALPHA / 2], t / excess)
    return Estimate(g, *(limits * difference.error / sd).tolist())


def mean_difference(
    first: Units,
    second: Units,
    paired: bool,
    shared_sd: tuple[float, float] | None = None,
    period: float | None = None,
) -> PairResult:
    """The paired t-test, Student's if there is a `shared_sd` from `pooled_sd`, or else Welch's."""
    name, difference = WELCH, welch_difference(first.mean, second.mean)
    if paired:
        name, difference = PAIRED_T, changes(first, second).mean
    elif shared_sd is not None:
        error = shared_sd[0] * np.sqrt(1 / first.n + 1 / second.n)
        name, difference = STUDENT, Mean(difference.centre, error, shared_sd[1])
    difference = difference._replace(centre=shorter_way_round(difference.centre, period))  # type: ignore[arg-type]
    interval, test = t_test(name, difference, abs(first.mean.centre))
    effect = _hedges_g(first, second, difference)
    return PairResult(first.mean.centre, second.mean.centre, interval, test, effect)


def are_classical(groups: ComparedGroups, units: Sequence[Units]) -> bool:
    """Whether these are independent groups of independent units, as classical tests assume."""
    return groups.are_independent and all(each.is_plain and each.n > 1 for each in units)


def _pools_variance(groups: ComparedGroups, units: Sequence[Units]) -> bool:
    if groups.equal_spread is not None:
        return groups.equal_spread
    sizes = [each.n for each in units]
    are_small = np.median(sizes) < _FEWEST_FOR_OWN_VARIANCE
    return bool(len(units) > 2 and are_small and max(sizes) <= 2 * min(sizes))


def _varies(units: Units) -> bool:
    return units.sd > _FLOAT_NOISE * abs(units.mean.centre)


def _anova(units: Sequence[Units], pooled: bool) -> Outcome:
    from scipy.stats import f_oneway

    size = max(each.sd for each in units)
    f, p = f_oneway(*(each.values / size for each in units), equal_var=pooled)
    count, sizes = len(units), np.array([each.n for each in units])
    within = sizes.sum() - count
    if not pooled:
        weights = (size / np.array([each.mean.error for each in units])) ** 2
        within = (count**2 - 1) / (3 * np.sum((1 - weights / weights.sum()) ** 2 / (sizes - 1)))
    name = ANOVA if pooled else WELCH_ANOVA
    return Outcome(name, float(p), "F", float(f), (count - 1.0, float(within)))


def _overall(groups: ComparedGroups, units: Sequence[Units], pooled: bool) -> Outcome:
    """The test that all the groups have one mean."""
    if not groups.paired.any():
        units = [each for each in units if np.isfinite(each.mean.error)]
    if len(units) > 2 and are_classical(groups, units):
        varies = list(map(_varies, units))
        fewest = 2 if groups.equal_spread is False else _WELCH_UNITS_PER_GROUP * len(units)
        if any(varies) if pooled else all(varies) and min(each.n for each in units) >= fewest:
            return _anova(units, pooled)
    return one_factor_test(groups, units)


def _adjusted_together(
    contrasts: Contrasts, groups: ComparedGroups, units: Sequence[Units], pooled: bool
) -> Contrasts:
    """With the p-values of Tukey's, Dunnett's or the Games–Howell test, where one applies."""
    from scipy import stats

    tests = [pair.test for pair in contrasts.pairs]
    p: Floats = np.array([test.p for test in tests])
    if not 2 < len(units) <= _MOST_INTEGRATED_GROUPS or np.isnan(p).any():
        return contrasts
    if groups.has_every_pair:
        ranges, freedoms = np.array([(abs(t.statistic) * 2**0.5, *t.freedom) for t in tests]).T
        method = TUKEY if pooled else GAMES_HOWELL
        adjusted = stats.studentized_range.sf(ranges, len(units), freedoms)
    elif pooled and len(tests) == len(units) - 1 and all(map(_varies, units)):
        controls, others = groups.by_pair([each.values for each in units])
        method, adjusted = DUNNETT, stats.dunnett(*others, control=controls[0], rng=0).pvalue
    else:
        return contrasts
    # Far in the tail the integrals are less exact than these bounds.
    return contrasts.adjusted(method, np.clip(adjusted, p, np.minimum(p * len(p), 1)))


def score_contrasts(
    groups: ComparedGroups,
    units: Sequence[Units],
    progress: Progress | None = None,
    pooled: bool | None = None,
) -> Contrasts:
    """Test the groups' mean scores. `pooled` overrules the choice of one variance for all."""
    classical = are_classical(groups, units)
    pooled = classical and (_pools_variance(groups, units) if pooled is None else pooled)
    test = partial(
        mean_difference, shared_sd=pooled_sd(units) if pooled else None, period=groups.period
    )
    pairs, complete = groups.test_pairs(units, test, progress), groups.complete(units)
    contrasts = Contrasts.of(
        pairs,
        [Summary(each.n, each.mean.centre, each.sd) for each in complete],
        _overall(groups, complete, pooled) if len(pairs) > 1 else None,
        two_factor_tests(groups, complete),
    )
    return _adjusted_together(contrasts, groups, units, pooled) if classical else contrasts

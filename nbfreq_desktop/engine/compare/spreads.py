"""Spread: whether the values vary more in one group."""

from dataclasses import replace

import numpy as np

from nbfreq_desktop.engine.common import Floats, Progress
from nbfreq_desktop.engine.compare.contrasts import (
    Contrasts,
    Outcome,
    PairResult,
    Summary,
    as_ratios,
)
from nbfreq_desktop.engine.compare.groups import ComparedGroups
from nbfreq_desktop.engine.compare.scores import score_contrasts, t_test, welch_difference
from nbfreq_desktop.engine.compare.statistic import Statistic
from nbfreq_desktop.engine.compare.units import Mean, Rows, Units, changes
from nbfreq_desktop.engine.intervals import Estimate

BROWN_FORSYTHE = "Brown–Forsythe test"
#: Subjects get an SD of their own if most have this many rows.
_FEWEST_FOR_OWN_SD = 3
#: In groups of four, the two middle rows lie equally far from the median, and the test finds too
#: much.
_FEWEST_ROWS = 5


def _has_subject_sds(groups: ComparedGroups) -> bool:
    return groups.is_clustered and all(
        rows.usual_unit_size >= _FEWEST_FOR_OWN_SD for rows in groups.rows
    )


@np.errstate(all="ignore")
def _log_sds(rows: Rows, positions: Floats) -> Units:
    """The logarithm of each subject's SD. One whose rows do not vary has none."""
    places = rows.membership[1]
    sizes = np.bincount(places, np.isfinite(positions))
    variances = rows.means((positions - rows.means(positions)[places]) ** 2) * sizes / (sizes - 1)
    varies = variances > 1e-24 * rows.means(positions**2)
    return rows.units_of(np.where(varies, np.log10(variances) / 2, np.nan), repeated=True)


def _ratio_of_sds(first: Units, second: Units, paired: bool) -> PairResult:
    """From squared deviations by the delta method, but no narrower than for normal data."""
    if not min(first.mean.centre, second.mean.centre) > 0 or min(first.n, second.n) < 2:
        return PairResult()
    a, b = (float(np.sqrt(u.mean.centre * u.n / (u.n - 1))) for u in (first, second))
    one, other = (u.scored(u.values / (2 * u.mean.centre)) for u in (first, second))
    errors = [
        Mean(0, max(u.mean.error, (2 * u.mean.freedom) ** -0.5), u.mean.freedom)
        for u in (one, other)
    ]
    difference = changes(one, other).mean if paired else welch_difference(*errors)
    interval, _ = t_test("", difference._replace(centre=np.log(b / a)))
    return PairResult(a, b, Estimate(*np.exp(interval).tolist()))


def _named(test: Outcome) -> Outcome:
    """The t-test of two groups as the F-test that it equals, under the name of the whole method."""
    if test.symbol == "t":
        return Outcome(BROWN_FORSYTHE, test.p, "F", test.statistic**2, (1.0, *test.freedom))
    return test._replace(name=BROWN_FORSYTHE)


def _brown_forsythe(groups: ComparedGroups, progress: Progress | None) -> Contrasts:
    """The analysis of variance of each row's distance from its group's median."""
    distances, squares = [], []
    for rows, positions in zip(groups.rows, groups.positions, strict=True):
        own = Rows(rows.values, rows.design).units(positions, repeated=False)
        distances.append(np.abs(positions - own.quantile(0.5)))
        with np.errstate(over="ignore"):
            squares.append((positions - own.mean.centre) ** 2)
    found = score_contrasts(groups, groups.units(distances), progress, pooled=True)
    variances = groups.units(squares)
    pairs = [
        ratio._replace(test=_named(pair.test), p_adjusted=pair.p_adjusted)
        for pair, ratio in zip(
            found.pairs, groups.test_pairs(variances, _ratio_of_sds), strict=True
        )
    ]
    summaries = [
        Summary(each.n, float(np.sqrt(each.mean.centre * each.n / max(each.n - 1, 1))))
        for each in groups.complete(variances)
    ]
    overall = _named(found.overall)
    return replace(found, pairs=pairs, summaries=summaries, overall=overall, is_ratio=True)


def _spread_contrasts(groups: ComparedGroups, progress: Progress | None) -> Contrasts:
    if _has_subject_sds(groups):
        units = list(map(_log_sds, groups.rows, groups.positions))
        found = as_ratios(score_contrasts(groups, units, progress))
        found = replace(found, summaries=[Summary(each.n, each.centre) for each in found.summaries])
    else:
        found = _brown_forsythe(groups, progress)
    return replace(found, pairs=[pair._replace(effect=pair.difference) for pair in found.pairs])


def _refusal(groups: ComparedGroups) -> str:
    if groups.period is not None or groups.is_censored or groups.is_binary:
        return "Values that go round, lie beyond a limit or say yes or no have no SD to compare."
    if min(sample.n for sample in groups.samples) < _FEWEST_ROWS:
        return f"Spreads are compared only with {_FEWEST_ROWS} values or more in each group."
    return ""


SPREAD = Statistic(
    name="spread",
    tip="Do the values vary more in one group?",
    test=_spread_contrasts,
    refusal=_refusal,
    noun=lambda groups: "SD of log₁₀" if groups.log10 else "SD",
    measure=lambda _: "spreads",
    subject_number=lambda groups: "log SD" if _has_subject_sds(groups) else "mean deviation",
)

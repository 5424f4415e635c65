"""Shares: of the rows that say yes, or that lie above a threshold."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nbfreq_desktop.engine.common import Floats, Progress
from nbfreq_desktop.engine.compare.contrasts import Contrasts, Outcome, PairResult, Summary
from nbfreq_desktop.engine.compare.factors import one_factor_test, two_factor_tests
from nbfreq_desktop.engine.compare.groups import ComparedGroups
from nbfreq_desktop.engine.compare.ranks import are_complete_blocks, friedman
from nbfreq_desktop.engine.compare.scores import score_contrasts, t_test, welch_difference
from nbfreq_desktop.engine.compare.statistic import Statistic
from nbfreq_desktop.engine.compare.units import Units, changes
from nbfreq_desktop.engine.intervals import Z95, Estimate, wilson_interval

FISHER, CHI_SQUARED, MCNEMAR = "Fisher's exact test", "χ² test", "McNemar's exact test"
COCHRAN, PERMUTED_CHI_SQUARED = "Cochran's Q test", "χ² permutation test"
#: Two groups with more rows than this take the χ² test, which by then agrees with Fisher's.
_MOST_EXACT = 1000
#: Cochran's rule: the χ² distribution needs this many rows to be expected in each cell.
_FEWEST_EXPECTED = 5
#: Drawing tables needs the logarithm of every factorial up to the total.
_MOST_PERMUTED_ROWS = 5_000_000


def _tightest_limits(groups: ComparedGroups) -> tuple[float, float]:
    """The highest lower limit and the lowest upper one. Between them, every row's side is known."""
    low, high = -np.inf, np.inf
    for rows in groups.rows:
        if rows.design.below is not None:
            low = rows.values[rows.design.below].max(initial=low)
        if rows.design.above is not None:
            high = rows.values[rows.design.above].min(initial=high)
    return float(low), float(high)


def threshold_of(groups: ComparedGroups) -> float:
    """The chosen threshold; or a limit of detection; or else the median of all the values."""
    if groups.chosen_threshold is not None:
        return groups.chosen_threshold
    if groups.is_censored:
        low, high = _tightest_limits(groups)
        return low if np.isfinite(low) else high
    values = np.concatenate([rows.values for rows in groups.rows])
    median = np.quantile(values, 0.5, method="lower")
    return float(min(median, values[values < values.max()].max(initial=values.min())))


def _wilson_margins(share: float, n: int) -> tuple[float, float]:
    """The distances from a share down and up to Wilson's 95% limits."""
    _, low, high = wilson_interval(share, n)
    return share - low, high - share


def _counts(units: Sequence[Units]) -> np.ndarray:
    """Groups × (yes, no)."""
    yes = np.rint([each.mean.centre * each.n for each in units]).astype(np.int64)
    return np.column_stack([yes, [each.n for each in units] - yes])


def _independence(table: np.ndarray) -> Outcome:
    """Test that the rows of a table of counts have one share."""
    from scipy import stats

    total = int(table.sum())
    is_sparse = table.sum(axis=1).min() / total * table.sum(axis=0).min() < _FEWEST_EXPECTED
    if len(table) == 2 and (is_sparse or total <= _MOST_EXACT):
        return Outcome(FISHER, float(stats.fisher_exact(table).pvalue))
    if not table.sum(axis=0).all():
        return Outcome(CHI_SQUARED, 1.0)
    if is_sparse and total <= _MOST_PERMUTED_ROWS:
        method = stats.MonteCarloMethod(n_resamples=1999, rng=np.random.default_rng(0))
        found = stats.chi2_contingency(table, correction=False, method=method)
        return Outcome(PERMUTED_CHI_SQUARED, float(found.pvalue), "χ²", float(found.statistic))
    chi_squared, p, freedom, _ = stats.chi2_contingency(table, correction=False)
    return Outcome(CHI_SQUARED, float(p), "χ²", float(chi_squared), (float(freedom),))


def _counted_pair(first: Units, second: Units, paired: bool) -> PairResult:
    """The difference with Newcombe's (1998) interval, and the ratio with Katz's (1978)."""
    from scipy.special import bdtr

    a, b, table, covariance = first.mean.centre, second.mean.centre, _counts([first, second]), 0.0
    if paired:
        both = first.scored(first.values * second.values)
        covariance, changed = both.mean.centre - a * b, table[:, 0] - _counts([both])[0, 0]
        test = Outcome(MCNEMAR, min(1.0, float(2 * bdtr(changed.min(), changed.sum(), 0.5))))
    else:
        test = _independence(table)
    spread = np.sqrt(a * (1 - a) * b * (1 - b))
    correlation = covariance / spread if spread else 0.0
    (a_down, a_up), (b_down, b_up) = _wilson_margins(a, first.n), _wilson_margins(b, second.n)
    down, up = (
        float(np.sqrt(max(x**2 + y**2 - 2 * correlation * x * y, 0)))
        for x, y in ((b_down, a_up), (b_up, a_down))
    )
    ratio = Estimate()
    if a and b:
        variance = (1 - a - 2 * covariance / b) / (a * first.n) + (1 - b) / (b * second.n)
        factor = float(np.exp(Z95 * np.sqrt(max(variance, 0))))
        ratio = Estimate(b / a, b / a / factor, b / a * factor)
    return PairResult(a, b, Estimate(b - a, b - a - down, b - a + up), test, ratio)


def _ratio_of_means(first: Units, second: Units, paired: bool) -> PairResult:
    """The ratio of two mean shares as the effect, by the delta method."""
    a, b = first.mean.centre, second.mean.centre
    if not a * b:
        return PairResult()
    one, other = first.scored(first.values / a), second.scored(second.values / b)
    difference = changes(one, other).mean if paired else welch_difference(one.mean, other.mean)
    interval, _ = t_test("", difference._replace(centre=np.log(b / a)))
    return PairResult(effect=Estimate(*np.exp(interval).tolist()))


def are_counted(groups: ComparedGroups) -> bool:
    """Whether each unit says yes or no by itself, so that a share is one count over another."""
    weighting = groups.rows[0].design.weighting
    return weighting in (None, "counts") and groups.unit != "time" and not groups.are_repeated


def share_contrasts(
    groups: ComparedGroups, marks: Sequence[Floats], progress: Progress | None = None
) -> Contrasts:
    """Test the shares of the rows that are marked 1, and not 0."""
    units = groups.units(marks)
    if not are_counted(groups) or min(each.n for each in units) < 2:
        found = score_contrasts(groups, units, progress)
        ratios = groups.test_pairs(units, _ratio_of_means)
        pairs = [
            pair._replace(
                difference=Estimate(*np.clip(pair.difference, -1, 1).tolist()), effect=ratio.effect
            )
            for pair, ratio in zip(found.pairs, ratios, strict=True)
        ]
        return replace(found, pairs=pairs, effect="ratio")
    pairs, complete = groups.test_pairs(units, _counted_pair, progress), groups.complete(units)
    overall = None
    if are_complete_blocks(groups, complete):
        overall = friedman(complete)._replace(name=COCHRAN)
    elif len(pairs) > 1:
        paired = groups.paired.any()
        overall = one_factor_test(groups, complete) if paired else _independence(_counts(units))
    summaries = [Summary(each.n, each.mean.centre) for each in complete]
    found = Contrasts.of(pairs, summaries, overall, two_factor_tests(groups, complete))
    return replace(found, effect="ratio")


def _above_threshold(groups: ComparedGroups, progress: Progress | None) -> Contrasts:
    threshold = threshold_of(groups)
    marks = [(values > threshold).astype(float) for values in groups.tied_values]
    return share_contrasts(groups, marks, progress)


def _refusal(groups: ComparedGroups) -> str:
    if groups.period is not None:
        return "Values that go round lie neither above nor below a threshold."
    low, high = _tightest_limits(groups)
    if groups.is_censored and not low <= threshold_of(groups) <= high:
        return "Some values are known only to lie beyond a limit, on either side of this threshold."
    return ""


SHARE = Statistic(
    name="share",
    tip="Do more rows of one group say yes, or lie above a threshold?",
    test=_above_threshold,
    refusal=_refusal,
    noun=lambda _: "share",
    measure=lambda _: "shares",
    subject_number=lambda _: "share",
)

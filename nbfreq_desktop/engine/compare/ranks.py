"""Ranks: whether the values of one group tend to lie above those of another."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from nbfreq_desktop.engine.common import Floats, Progress, report
from nbfreq_desktop.engine.compare.contrasts import Contrasts, Outcome, PairResult, Summary
from nbfreq_desktop.engine.compare.distributions import WATSON, overall_test
from nbfreq_desktop.engine.compare.estimates import smallest_possible_p
from nbfreq_desktop.engine.compare.factors import MOST_GROUPS, one_factor_test, two_factor_tests
from nbfreq_desktop.engine.compare.groups import ComparedGroups
from nbfreq_desktop.engine.compare.medians import median_summaries
from nbfreq_desktop.engine.compare.scores import (
    are_classical,
    score_contrasts,
    t_test,
    welch_difference,
)
from nbfreq_desktop.engine.compare.statistic import Measure, Statistic
from nbfreq_desktop.engine.compare.survival import log_rank
from nbfreq_desktop.engine.compare.units import Units, changes, pooled
from nbfreq_desktop.engine.intervals import ALPHA, Z95, Estimate
from nbfreq_desktop.engine.sample.censoring import KaplanMeier
from nbfreq_desktop.engine.sample.design import Design

BRUNNER_MUNZEL, MANN_WHITNEY = "Brunner–Munzel test", "Mann–Whitney test"
WILCOXON, PAIRED_RANKS = "Wilcoxon signed-rank test", "paired t-test on ranks"
KRUSKAL_WALLIS, DUNN, FRIEDMAN = "Kruskal–Wallis test", "Dunn's test", "Friedman test"
PETO = "t-test on Peto's scores"
#: Brunner and Munzel's test needs this many units in each group, and half as many of them away
#: from the commonest value, to estimate that group's variance.
_FEWEST_FOR_OWN_VARIANCE = 10
#: SciPy would work out the exact test against a small group whatever the size of the other.
_MOST_EXACT = 200
#: The chances, that one value exceeds another, among which the ends of an interval are sought.
_CHANCES = np.linspace(0, 1, 2001)


def _score_interval(delta: float, first_size: float, second_size: float) -> Estimate:
    """Newcombe's (2006) interval for Cliff's δ, which holds where the groups do not overlap."""
    shape = (1 - _CHANCES) / (2 - _CHANCES) + _CHANCES / (1 + _CHANCES)
    variance = _CHANCES * (1 - _CHANCES) * (1 + ((first_size + second_size) / 2 - 1) * shape)
    margins = Z95 * np.sqrt(variance / (first_size * second_size))
    inside = 2 * _CHANCES[np.abs(_CHANCES - (1 + delta) / 2) <= margins] - 1
    return Estimate(delta, float(inside.min(initial=delta)), float(inside.max(initial=delta)))


def _have_own_variances(first: Units, second: Units) -> bool:
    fewest = min(first.n, second.n)
    both = pooled([first, second])
    # A value that holds over half of the units is their median.
    commonest = np.mean(both.values == np.median(both.values))
    return min(fewest, 2 * fewest * (1 - commonest)) >= _FEWEST_FOR_OWN_VARIANCE


def _mann_whitney(first: Units, second: Units) -> Outcome:
    from scipy.stats import mannwhitneyu

    method = "auto" if max(first.n, second.n) <= _MOST_EXACT else "asymptotic"
    u, p = mannwhitneyu(second.values, first.values, method=method)
    u = min(u, first.n * second.n - u)
    return Outcome(MANN_WHITNEY, float(np.nan_to_num(p, nan=1)), "U", float(u))


def _wilcoxon(change: Floats) -> Outcome:
    from scipy.stats import wilcoxon

    if np.count_nonzero(change) < 2:
        return Outcome(WILCOXON, 1.0)
    w, p = wilcoxon(change)
    return Outcome(WILCOXON, float(p), "W", float(w))


def _rank_pair(first: Units, second: Units, paired: bool, equal_spread: bool) -> PairResult:
    """Cliff's δ is the second group's mean placement among the first, less the reverse."""
    placed = (
        first.scored(second.placements(first.values)),
        second.scored(first.placements(second.values)),
    )
    difference = changes(*placed).mean if paired else welch_difference(*(u.mean for u in placed))
    if np.isnan(difference.error):
        return PairResult(difference=Estimate(difference.centre))
    interval, test = t_test(
        PAIRED_RANKS if paired else BRUNNER_MUNZEL,
        difference._replace(error=2 * difference.error),
        size=1,
    )
    interval = Estimate(*np.clip(interval, -1, 1).tolist())
    test = test._replace(symbol=test.symbol if paired else "W")
    is_thin = not paired and first.is_plain and not _have_own_variances(first, second)
    sizes = np.array([first.mean.freedom, second.mean.freedom]) + 1
    if is_thin or np.isnan(test.p):
        interval = _score_interval(difference.centre, *sizes)
    if paired and first.is_plain:
        test = _wilcoxon(changes(first, second).values)
    elif first.is_plain and (is_thin or equal_spread or np.isnan(test.p)):
        test = _mann_whitney(first, second)
    elif np.isnan(test.p):  # the groups do not overlap, or are all one tie
        test = Outcome(test.name, float(smallest_possible_p(sizes)) if difference.centre else 1.0)
    return PairResult(difference=interval, test=test)


def _dunn(groups: ComparedGroups, ranks: Sequence[Units]) -> list[Outcome]:
    """Dunn's (1964) test of each pair. The variance of the ranks allows for their ties."""
    from scipy.special import ndtr

    sd, outcomes = pooled(ranks).sd, []
    for first, second in zip(*groups.by_pair(ranks), strict=True):
        z = (second.mean.centre - first.mean.centre) / (sd * (1 / first.n + 1 / second.n) ** 0.5)
        outcomes.append(Outcome(DUNN, float(2 * ndtr(-abs(z))), "z", z))
    return outcomes


def are_complete_blocks(groups: ComparedGroups, units: Sequence[Units]) -> bool:
    """Whether every one of three groups or more has the same independent subjects."""
    return (
        groups.grid is None
        and len(units) > 2
        and bool(groups.paired.all())
        and all(each.is_plain and np.array_equal(each.keys, units[0].keys) for each in units)  # type: ignore[arg-type]
    )


def friedman(units: Sequence[Units]) -> Outcome:
    from scipy.stats import friedmanchisquare

    table = np.array([each.values for each in units])
    if not np.ptp(table, axis=0).any():
        return Outcome(FRIEDMAN, 1.0)
    chi_squared, p = friedmanchisquare(*table)
    return Outcome(FRIEDMAN, float(p), "χ²", float(chi_squared), (len(units) - 1.0,))


def _pooled_ranks(units: Sequence[Units]) -> list[Units]:
    together = pooled(units)
    return [each.scored(together.placements(each.values)) for each in units]


def _ranked_units(groups: ComparedGroups) -> list[Units]:
    """The numbers to rank. Subjects are averaged on the working scale, where all have a place."""
    if groups.is_censored and groups.are_repeated:
        together = Units(np.concatenate(groups.tied_values), Design())
        return groups.units([together.placements(own) for own in groups.tied_values])
    is_off_scale = groups.is_censored or groups.has_zeros
    return groups.units(groups.tied_values if is_off_scale else groups.positions)


def _rank_tests(groups: ComparedGroups, progress: Progress | None) -> Contrasts:
    from scipy.stats import kruskal

    units = _ranked_units(groups)
    test = partial(_rank_pair, equal_spread=bool(groups.equal_spread))
    pairs, complete = groups.test_pairs(units, test, progress), groups.complete(units)
    if len(pairs) == 1:
        return Contrasts.of(pairs, [])
    ranks = _pooled_ranks(complete)
    if are_classical(groups, units) and pooled(ranks).sd > 0:
        h, p = kruskal(*(each.values for each in units))
        overall = Outcome(KRUSKAL_WALLIS, float(p), "H", float(h), (len(units) - 1.0,))
        tests = _dunn(groups, ranks)
        pairs = [pair._replace(test=own) for pair, own in zip(pairs, tests, strict=True)]
    elif are_complete_blocks(groups, complete):
        overall = friedman(complete)
    else:
        overall = one_factor_test(groups, ranks)
    return Contrasts.of(pairs, [], overall, two_factor_tests(groups, ranks))


def _takes_log_rank(groups: ComparedGroups) -> bool:
    independent = not (groups.are_repeated or groups.paired.any() or groups.unit == "time")
    return groups.are_times_to_event and independent and groups.rows[0].design.amounts is None


def _log_rank_tests(groups: ComparedGroups, progress: Progress | None) -> Contrasts:
    pairs: list[PairResult] = []
    for first, second in zip(*groups.by_pair(groups.rows), strict=True):
        report(progress, len(pairs) / len(groups.pair_indices))
        test, ratio = log_rank([first, second])
        sizes = {"first_n": first.unit_count, "second_n": second.unit_count}
        pairs.append(PairResult(difference=ratio, test=test, **sizes))
    overall = log_rank(groups.rows)[0] if 2 < len(groups.rows) <= MOST_GROUPS else None
    return replace(Contrasts.of(pairs, [], overall), is_ratio=True)


def _peto_tests(groups: ComparedGroups, progress: Progress | None) -> Contrasts:
    """Times to an event in a design that the log-rank test cannot honour.

    A row's score is twice its expected rank, as a share, in the Kaplan–Meier curve of all rows
    (Peto and Peto 1972). Without censoring, the difference in mean score is Cliff's δ.
    """
    values = np.concatenate([rows.values for rows in groups.rows])
    above = np.concatenate(
        [
            np.zeros(len(rows.values), bool) if rows.design.above is None else rows.design.above
            for rows in groups.rows
        ]
    )
    curve = KaplanMeier(values, Design(above=above))
    reached = curve.cumulative[curve.values.searchsorted(values, "right") - 1]
    before = curve.cumulative[curve.values.searchsorted(values) - 1]
    scores = reached + np.where(above, 1, before)
    ends = np.cumsum([len(rows.values) for rows in groups.rows])[:-1]
    found = score_contrasts(groups, groups.units(np.split(scores, ends)), progress, pooled=False)
    pairs = [
        pair._replace(
            difference=Estimate(*np.clip(pair.difference, -1, 1).tolist()),
            test=pair.test._replace(name=PETO),
        )
        for pair in found.pairs
    ]
    return replace(found, pairs=pairs, overall=pairs[0].test if len(pairs) == 1 else found.overall)


def _watson_tests(groups: ComparedGroups, progress: Progress | None) -> Contrasts:
    def watson(compared: ComparedGroups) -> Outcome:
        found = overall_test(compared)
        return Outcome() if found is None else Outcome(WATSON, found.p, "U²", found.statistic)

    pairs: list[PairResult] = []
    for a, b in groups.pair_indices:
        report(progress, len(pairs) / len(groups.pair_indices))
        results = [groups.results[a], groups.results[b]]
        two = ComparedGroups((a, b), results, [(0, 1)], paired_rows=groups.paired_rows)
        first_n, second_n = (rows.unit_count for rows in two.rows)
        pairs.append(PairResult(test=watson(two), first_n=first_n, second_n=second_n))
    summaries = [Summary(rows.unit_count, np.nan) for rows in groups.rows]
    return Contrasts.of(pairs, summaries, watson(groups) if len(pairs) > 1 else None)


def _rank_contrasts(groups: ComparedGroups, progress: Progress | None) -> Contrasts:
    if groups.period is not None:
        return _watson_tests(groups, progress)
    tests = _peto_tests if groups.are_times_to_event else _rank_tests
    found = (_log_rank_tests if _takes_log_rank(groups) else tests)(groups, progress)
    summaries = median_summaries(groups)
    pairs = [
        pair._replace(first=first.centre, second=second.centre, effect=pair.difference)
        for pair, first, second in zip(found.pairs, *groups.by_pair(summaries), strict=True)
    ]
    return replace(found, pairs=pairs, summaries=summaries)


def can_reach_significance(groups: ComparedGroups) -> bool:
    """Whether the groups have enough units for a test of their ranks to give a clear p."""
    if not groups.pair_indices:
        return False
    sizes = np.array([rows.unit_count for rows in groups.rows], float)
    if groups.samples[0].weighting == "counts" and not groups.is_clustered:
        sizes = np.array([result.n for result in groups.results], float)
    pair_sizes = np.array(groups.by_pair(sizes.tolist()))
    within = 2 * 0.5 ** pair_sizes.min(axis=0)
    least = np.where(groups.paired, within, smallest_possible_p(pair_sizes))
    return bool(np.median(least) < ALPHA)


def _measure(groups: ComparedGroups) -> Measure:
    if groups.period is not None:
        return "none"
    return "hazards" if _takes_log_rank(groups) else "dominance"


RANKS = Statistic(
    name="ranks",
    tip="Do one group's values tend to be higher? For ratings, outliers, limits and survival.",
    test=_rank_contrasts,
    noun=lambda groups: {"none": "distribution", "hazards": "hazard"}.get(
        _measure(groups), "mean rank"
    ),
    measure=_measure,
    subject_number=lambda groups: "mean rank" if groups.is_censored else "mean",
    summary="median",
    has_equal_spread_tests=True,
)

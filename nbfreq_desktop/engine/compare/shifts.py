"""The shift function: how two groups differ at each decile (Doksum 1974)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nbfreq_desktop.engine.common import Progress, report
from nbfreq_desktop.engine.compare.contrasts import Contrasts, PairResult, as_ratios, holm
from nbfreq_desktop.engine.compare.estimates import ConfidenceCurve, combine_limits, student_scores
from nbfreq_desktop.engine.compare.groups import ComparedGroups
from nbfreq_desktop.engine.compare.medians import of_subject_quantiles
from nbfreq_desktop.engine.compare.units import Units, changes, complete_pairs
from nbfreq_desktop.engine.sample.censoring import KaplanMeier

DECILES = np.arange(1, 10) / 10
#: Subjects get deciles of their own if most have this many rows.
_FEWEST_FOR_OWN_DECILES = 10
#: A decile has noise of its own, which no pairing takes away.
_MOST_CORRELATION = 0.9


def has_subject_deciles(groups: ComparedGroups) -> bool:
    """Whether each subject's own deciles are tested, and not those of all the rows."""
    is_ample = groups.is_clustered and all(
        rows.usual_unit_size >= _FEWEST_FOR_OWN_DECILES for rows in groups.rows
    )
    return is_ample and not groups.is_censored


def _curve(groups: ComparedGroups, group: int) -> KaplanMeier:
    rows, shares = groups.rows[group], groups.row_shares(group)
    design = replace(rows.design, weighting="weights", amounts=shares)
    return KaplanMeier(np.where(shares > 0, rows.values, np.nan), design)


def _varying_level(curve: KaplanMeier, share: float) -> tuple[float, float]:
    """The value nearest that quantile which has rows on both sides, and the share up to it."""
    last = int(curve.cumulative.searchsorted(1 - 1e-9)) - 1
    place = max(min(int(curve.cumulative.searchsorted(share)), last, len(curve.values) - 2), 1)
    return float(curve.values[place]), float(curve.cumulative[place])


@np.errstate(all="ignore")
def _woodruff(
    groups: ComparedGroups, curve: KaplanMeier, share: float, influences: Units, reached: float
) -> ConfidenceCurve:
    """A quantile, whose limits are the quantiles at those of the share below it (Woodruff 1952)."""
    centre = float(groups.to_position(curve.quantile(share)))
    if not np.isfinite(centre):
        return ConfidenceCurve.without_limits()
    _, error, freedom = influences.mean
    # With ties, the share that is `reached` is not the one that was asked for.
    error *= np.sqrt(np.float64(share * (1 - share)) / (reached * (1 - reached)))
    if not 0 < error < np.inf:
        return ConfidenceCurve.without_limits(centre)
    shares = share + np.outer([-1, 1], student_scores(freedom) * error)
    distances = np.abs(groups.to_position(curve.quantile(shares.clip(0, 1))) - centre)
    below, above = np.where((shares > 0) & (shares < 1) & ~np.isnan(distances), distances, np.inf)
    return ConfidenceCurve(centre, below, above, influences.n)


@np.errstate(all="ignore")
def _correlation(first: Units, second: Units) -> float:
    """That of two paired means, from the variance of their difference."""
    first, second = complete_pairs(first, second)
    a, b, both = np.array([u.mean.error for u in (first, second, changes(first, second))])
    return float(
        np.clip(np.nan_to_num((a**2 + b**2 - both**2) / (2 * a * b)), -1, _MOST_CORRELATION)
    )


def _of_rows(groups: ComparedGroups, curves: Sequence[KaplanMeier], share: float) -> Contrasts:
    levels = [_varying_level(curve, share) for curve in curves]
    influences = groups.units([c.influence(x) for c, (x, _) in zip(curves, levels, strict=True)])
    estimates = [
        _woodruff(groups, curve, share, own, reached)
        for curve, own, (_, reached) in zip(curves, influences, levels, strict=True)
    ]
    correlations = [
        _correlation(first, second) if paired else 0.0
        for first, second, paired in zip(*groups.by_pair(influences), groups.paired, strict=True)
    ]
    pairs = combine_limits(*groups.by_pair(estimates), np.array(correlations), None)
    return as_ratios(Contrasts.of(pairs, [])) if groups.log10 else Contrasts.of(pairs, [])


def shift_function(
    groups: ComparedGroups, progress: Progress | None = None
) -> list[list[PairResult]]:
    """For each pair of groups, its difference at each of `DECILES`.

    Each interval is for its own decile. The p-values are adjusted by Holm's method over all the
    deciles and pairs.
    """
    by_subjects = has_subject_deciles(groups)
    curves = [] if by_subjects else [_curve(groups, group) for group in range(len(groups.names))]
    by_decile = []
    for share in DECILES.tolist():
        report(progress, share - DECILES[0])
        if by_subjects:
            by_decile.append(of_subject_quantiles(groups, None, share).pairs)
        else:
            by_decile.append(_of_rows(groups, curves, share).pairs)
    p = np.array([[pair.test.p for pair in pairs] for pairs in by_decile])
    adjusted = holm(p.ravel()).reshape(p.shape)
    return [
        [
            pairs[pair]._replace(p_adjusted=float(own[pair]))
            for pairs, own in zip(by_decile, adjusted, strict=True)
        ]
        for pair in range(len(groups.pair_indices))
    ]

"""One test of whether any of the distributions differ, in place, spread or shape.

The statistic is the k-sample Anderson–Darling one with midranks (Scholz and Stephens 1987). Its
published critical values assume that there are no ties, so the p-value is worked out for the ties
at hand.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from nbfreq_desktop.engine.common import Floats
from nbfreq_desktop.engine.compare.estimates import evidence_of
from nbfreq_desktop.engine.compare.matching import Matching
from nbfreq_desktop.engine.sample.sample import Sample

#: More different values than this are pooled into as many cells, so that the cost is not n's.
_CELLS = 128
#: A group with fewer rows off the commonest value is too thin for the limiting distribution.
_THIN = 20
_MOST_DRAWS, _FEWEST_DRAWS, _MOST_DRAWN_CELLS = 9999, 499, 4_000_000
#: Drawing tables needs the logarithm of every factorial up to the total.
_MOST_PERMUTED_ROWS = 5_000_000
#: How many subjects stand for all in the spread of a paired test's null distribution.
_SUBJECTS = 600


@dataclass(frozen=True)
class Overall:
    statistic: float
    p: float
    #: Where p comes from. "subjects" takes each subject, with all its values, as one unit.
    null: Literal["limit", "permutation", "subjects"]


def _edges(samples: Sequence[Sample]) -> Floats:
    """The top value of each cell. Cells are finest in the tails, where the test looks hardest."""
    points = [s.sorted if len(s.sorted) <= 4 * _CELLS else s.sketch(4 * _CELLS) for s in samples]
    values = np.unique(np.concatenate([*points, *([s.min, s.max] for s in samples)]))
    if len(values) > _CELLS:
        ranks = np.sin(np.linspace(0, np.pi / 2, _CELLS)) ** 2 * (len(values) - 1)
        values = values[np.unique(np.rint(ranks).astype(np.intp))]
    return values


def _midpoints(table: np.ndarray) -> Floats:
    return table.cumsum(axis=-1) - table / 2


def _tail(excess: float, squares: float, cubes: float) -> float:
    """P(Σ λ·(χ² − 1) ≥ excess), from the χ² with the same Σλ² and Σλ³."""
    from scipy.special import chdtrc, ndtr

    if squares <= 0:
        return 1.0
    if cubes <= 0:
        return float(ndtr(-excess / np.sqrt(2 * squares)))
    freedom = squares**3 / cubes**2
    return float(chdtrc(freedom, max(freedom + excess * squares / cubes, 0)))


def overall_test(samples: Sequence[Sample], matching: Matching | None = None) -> Overall | None:
    """None for amounts, which have no sample size."""
    sizes = np.array([evidence_of(sample) for sample in samples])
    if np.isnan(sizes).any():
        return None
    edges, total = _edges(samples), sizes.sum()
    shares = np.diff([sample.share_below(edges, "right") for sample in samples], prepend=0)
    pooled = sizes @ shares / total
    if np.count_nonzero(pooled) < 2:
        return Overall(0.0, 1.0, "limit")
    middle = _midpoints(pooled)
    spread = np.maximum(middle * (1 - middle) - pooled / 4, np.finfo(float).tiny)
    weights = pooled / spread

    def distance(shares: Floats) -> Floats:
        return (_midpoints(shares) - middle) ** 2 @ weights @ sizes * (total - 1) / total

    statistic = float(distance(shares))
    # What one row in each cell adds to its group's distance from the pooled distribution.
    scores = (_midpoints(np.eye(len(edges))) - middle) * np.sqrt(weights)
    if matching is not None:
        return Overall(statistic, _by_subjects(matching, edges, scores, sizes), "subjects")
    roots, freedom = np.linalg.eigvalsh(scores.T * pooled @ scores), len(samples) - 1
    p = _tail(statistic - freedom, freedom * (roots**2).sum(), freedom * (roots**3).sum())
    draws = min(_MOST_DRAWS, _MOST_DRAWN_CELLS // shares.size)
    whole = samples[0].weighting != "weights" and total <= _MOST_PERMUTED_ROWS
    if whole and draws >= _FEWEST_DRAWS and sizes.min() * (1 - pooled.max()) < _THIN:
        from scipy.stats import random_table

        margins = (np.rint(counts).astype(np.int64) for counts in (sizes, pooled * total))
        tables = random_table(*margins, seed=np.random.default_rng(0)).rvs(draws)
        as_far = np.count_nonzero(distance(tables / sizes[:, None]) >= statistic * (1 - 1e-9))
        # Beyond the reach of the draws, only the limit can say how far.
        if as_far or p > 1 / (draws + 1):
            return Overall(statistic, (as_far + 1) / (draws + 1), "permutation")
    return Overall(statistic, p, "limit")


def _by_subjects(matching: Matching, edges: Floats, scores: Floats, sizes: Floats) -> float:
    """The statistic is the squared sum of one vector for each subject, whose sign is then flipped.

    For two series that is the swapping of each subject's values. It assumes nothing of how the
    series are correlated.
    """
    cells = edges.searchsorted(matching.values).clip(max=len(edges) - 1)
    parts, copies = sizes / sizes.sum(), matching.copies
    steady = (np.ptp(cells, axis=0) == 0) & np.isclose(matching.shares, matching.shares[0]).all(0)
    moving = np.flatnonzero(~steady & (copies > 0))
    if not len(moving):
        return 1.0
    # The leading directions hold nearly all of the statistic, at a fraction of the cost.
    directions = np.linalg.svd(scores, full_matrices=False)[2][:32]
    scores = scores @ directions.T

    def vectors(subjects: np.ndarray) -> Floats:
        own = scores[cells[:, subjects].T] * matching.shares[:, subjects].T[..., None]
        own -= (parts @ own)[:, None]
        return (own * np.sqrt(parts)[:, None]).reshape(len(subjects), -1) * sizes.sum()

    summed, trace = np.zeros(len(sizes) * len(directions)), 0.0
    for chunk in np.array_split(moving, len(moving) * len(summed) // 2**20 + 1):
        own = vectors(chunk)
        summed += copies[chunk] @ own
        trace += copies[chunk] @ np.einsum("ij,ij->i", own, own)
    some, stands_for = moving, copies[moving]
    if len(moving) > _SUBJECTS:
        subjects = stands_for.sum()
        some = np.random.default_rng(0).choice(moving, _SUBJECTS, p=stands_for / subjects)
        stands_for = np.ones(_SUBJECTS)
    own = vectors(some)
    products = own @ own.T
    # Sums over different subjects only, though a column with a count stands for several.
    lengths, between = np.diag(products), products * np.sqrt(np.outer(stands_for, stands_for))
    beside = (products**2) @ stands_for
    squares = stands_for @ (beside - lengths**2)
    cubes = np.sum(between @ between * between) - stands_for @ (
        lengths * (3 * beside - 2 * lengths**2)
    )
    more = copies[moving].sum() / stands_for.sum()
    p = _tail(float(summed @ summed - trace), squares * more**2, cubes * more**3)
    return max(p, float(2 ** (1 - copies[moving].sum())))

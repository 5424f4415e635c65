"""One test of whether any of the distributions differ, in location, spread or shape.

The statistic is the k-sample Anderson–Darling one with midranks (Scholz and Stephens 1987). Its
published critical values assume that there are no ties, so the p-value is worked out for the ties
at hand. That, and the paired form of the test, are our own.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from nbfreq_desktop.engine.common import Floats
from nbfreq_desktop.engine.compare.estimates import effective_size
from nbfreq_desktop.engine.compare.matching import Matching
from nbfreq_desktop.engine.sample.sample import Sample

#: More different values than this are pooled into as many cells, so the cost does not grow with n.
_CELLS = 128
#: A group with fewer rows outside the commonest value is too small for the limiting distribution.
_FEWEST_FOR_LIMIT = 20
#: Permutations are fewer for large tables, and are given up where too few would be affordable.
_MOST_DRAWS, _FEWEST_DRAWS, _MOST_DRAWN_CELLS = 9999, 499, 4_000_000
#: Drawing tables needs the logarithm of every factorial up to the total.
_MOST_PERMUTED_ROWS = 5_000_000
#: The moments of a paired test's null distribution are estimated from this many subjects.
_MOST_SAMPLED_SUBJECTS = 600


@dataclass(frozen=True)
class Overall:
    """The result of the test that all groups have one distribution."""

    statistic: float
    p: float
    #: Where p comes from. "subjects" takes each subject, with all its values, as one unit.
    null: Literal["limit", "permutation", "subjects"]


def _edges(samples: Sequence[Sample]) -> Floats:
    """The top value of each cell. Cells are finest in the tails, which the test weights most."""
    points = [s.sorted if len(s.sorted) <= 4 * _CELLS else s.sketch(4 * _CELLS) for s in samples]
    values = np.unique(np.concatenate([*points, *([s.min, s.max] for s in samples)]))
    if len(values) > _CELLS:
        ranks = np.sin(np.linspace(0, np.pi / 2, _CELLS)) ** 2 * (len(values) - 1)
        values = values[np.unique(np.rint(ranks).astype(np.intp))]
    return values


def _midpoints(table: np.ndarray) -> Floats:
    """The cumulative sum up to the middle of each cell."""
    return table.cumsum(axis=-1) - table / 2


def _upper_tail(excess: float, squares: float, cubes: float) -> float:
    """P(Σ λ·(χ² − 1) ≥ excess), from the χ² with the same Σλ² and Σλ³."""
    from scipy.special import chdtrc, ndtr

    if squares <= 0:
        return 1.0
    if cubes <= 0:
        return float(ndtr(-excess / np.sqrt(2 * squares)))
    freedom = squares**3 / cubes**2
    return float(chdtrc(freedom, max(freedom + excess * squares / cubes, 0)))


def overall_test(samples: Sequence[Sample], matching: Matching | None = None) -> Overall | None:
    """Test that all samples have one distribution. None for amounts, which have no sample size."""
    sizes = np.array([effective_size(sample) for sample in samples])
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
        return Overall(statistic, _paired_p(matching, edges, scores, sizes), "subjects")
    eigenvalues, freedom = np.linalg.eigvalsh(scores.T * pooled @ scores), len(samples) - 1
    p = _upper_tail(
        statistic - freedom, freedom * (eigenvalues**2).sum(), freedom * (eigenvalues**3).sum()
    )
    draws = min(_MOST_DRAWS, _MOST_DRAWN_CELLS // shares.size)
    can_permute = samples[0].weighting != "weights" and total <= _MOST_PERMUTED_ROWS
    if (
        can_permute
        and draws >= _FEWEST_DRAWS
        and sizes.min() * (1 - pooled.max()) < _FEWEST_FOR_LIMIT
    ):
        from scipy.stats import random_table

        margins = (np.rint(counts).astype(np.int64) for counts in (sizes, pooled * total))
        tables = random_table(*margins, seed=np.random.default_rng(0)).rvs(draws)
        as_extreme = np.count_nonzero(distance(tables / sizes[:, None]) >= statistic * (1 - 1e-9))
        # If no permutation is as extreme, the limiting distribution gives the smaller p.
        if as_extreme or p > 1 / (draws + 1):
            return Overall(statistic, (as_extreme + 1) / (draws + 1), "permutation")
    return Overall(statistic, p, "limit")


def _paired_p(matching: Matching, edges: Floats, scores: Floats, sizes: Floats) -> float:
    """The p-value for paired series, from the approximate distribution under sign flips.

    The statistic is the squared length of a sum with one vector for each subject. Under the null
    hypothesis each vector could have either sign; for two series, a flip swaps the subject's two
    values. Nothing is assumed about how the series are correlated.
    """
    cells = edges.searchsorted(matching.values).clip(max=len(edges) - 1)
    size_shares, copies = sizes / sizes.sum(), matching.copies
    same_weight = np.isclose(matching.shares, matching.shares[0]).all(axis=0)
    unchanged = (np.ptp(cells, axis=0) == 0) & same_weight
    changed = np.flatnonzero(~unchanged & (copies > 0))
    if not len(changed):
        return 1.0
    # The leading singular vectors hold nearly all of the statistic, at a fraction of the cost.
    directions = np.linalg.svd(scores, full_matrices=False)[2][:32]
    scores = scores @ directions.T

    def vectors(subjects: np.ndarray) -> Floats:
        contributions = scores[cells[:, subjects].T] * matching.shares[:, subjects].T[..., None]
        contributions -= (size_shares @ contributions)[:, None]
        contributions *= np.sqrt(size_shares)[:, None]
        return contributions.reshape(len(subjects), -1) * sizes.sum()

    summed, trace = np.zeros(len(sizes) * len(directions)), 0.0
    for chunk in np.array_split(changed, len(changed) * len(summed) // 2**20 + 1):
        contributions = vectors(chunk)
        summed += copies[chunk] @ contributions
        trace += copies[chunk] @ np.einsum("ij,ij->i", contributions, contributions)
    sampled, stands_for = changed, copies[changed]
    if len(changed) > _MOST_SAMPLED_SUBJECTS:
        subjects = stands_for.sum()
        sampled = np.random.default_rng(0).choice(
            changed, _MOST_SAMPLED_SUBJECTS, p=stands_for / subjects
        )
        stands_for = np.ones(_MOST_SAMPLED_SUBJECTS)
    contributions = vectors(sampled)
    products = contributions @ contributions.T
    # Sums over different subjects only, though a column with a count stands for several.
    lengths, between = np.diag(products), products * np.sqrt(np.outer(stands_for, stands_for))
    squared_products = (products**2) @ stands_for
    squares = stands_for @ (squared_products - lengths**2)
    cubes = np.sum(between @ between * between) - stands_for @ (
        lengths * (3 * squared_products - 2 * lengths**2)
    )
    scale_up = copies[changed].sum() / stands_for.sum()
    p = _upper_tail(float(summed @ summed - trace), squares * scale_up**2, cubes * scale_up**3)
    return max(p, float(2 ** (1 - copies[changed].sum())))

"""One test of whether any of the distributions differ, in location, spread or shape.

The statistic is the k-sample Anderson–Darling one with midranks (Scholz and Stephens 1987), or on a
circle Watson's (1962) U², which does not depend on where the circle starts. Their published
critical values assume independent rows and no ties. The p-values under ties, and those with
subjects, weights or time, are our own.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from nbfreq_desktop.engine.common import Floats, Ints
from nbfreq_desktop.engine.compare.estimates import smallest_possible_p
from nbfreq_desktop.engine.compare.factors import without_shared_course
from nbfreq_desktop.engine.compare.groups import ComparedGroups

ANDERSON_DARLING, WATSON = "Anderson–Darling test", "Watson's U² test"
#: More different values than this are pooled into as many cells, so the cost does not grow with n.
_CELLS = 128
#: A group with fewer rows outside the commonest value is too small for the limiting distribution.
_FEWEST_FOR_LIMIT = 20
#: Permutations are fewer for large tables, and are given up where too few would be affordable.
_MOST_DRAWS, _FEWEST_DRAWS, _MOST_DRAWN_CELLS = 9999, 499, 4_000_000
#: Drawing tables needs the logarithm of every factorial up to the total.
_MOST_PERMUTED_ROWS = 5_000_000
#: More independent units than this are dealt into as many bundles, which are independent too.
_MOST_BUNDLES = 400
#: So many singular vectors hold nearly all of the statistic, at a fraction of the cost.
_DIRECTIONS = 32


@dataclass(frozen=True)
class Overall:
    """The result of the test that all groups have one distribution."""

    name: str
    statistic: float
    p: float
    #: Where p comes from. "signs" takes each subject, or stretch of time, as one unit.
    null: Literal["limit", "permutation", "signs"]


def _thinned(ascending: Floats) -> Floats:
    """Enough values to place the cells by, with the highest."""
    return np.append(ascending[:: len(ascending) // _CELLS**2 + 1], ascending[-1])


def _cells(groups: ComparedGroups) -> tuple[list[Ints], int]:
    """Each row's cell, and the number of cells."""
    candidates = groups.tied_values
    if not groups.is_censored and groups.period is None:
        candidates = [_thinned(sample.sorted) for sample in groups.samples]
    values = np.unique(np.concatenate(candidates))
    first, shares = 0, np.linspace(0, 1, _CELLS + 1)[1:]
    if groups.period is None:  # finest in the tails, which the test weights most
        shares = np.sin(np.linspace(0, np.pi / 2, _CELLS)) ** 2
    else:  # counted from the widest gap, so that turning the data changes nothing
        first = int(np.diff(values, prepend=values[-1] - groups.period).round(9).argmax())
    tops = np.arange(len(values))
    if len(values) > _CELLS:
        tops = np.unique(np.rint(shares * (len(values) - 1)).astype(np.intp))
    edges = np.sort(values[(tops + first) % len(values)])
    cells = [edges.searchsorted(own) for own in groups.tied_values]
    return [own % len(edges) for own in cells] if groups.period else cells, len(edges)


def _scores(pooled: Floats, is_circular: bool) -> Floats:
    """Cells × cells: what one row in each cell adds to its group's distance from all the rows."""
    below = np.triu(np.ones((len(pooled), len(pooled)))) - np.eye(len(pooled)) / 2
    middle = pooled @ below
    gaps = below - middle
    if is_circular:
        return (gaps - (gaps @ pooled)[:, None]) * np.sqrt(pooled)
    spread = np.maximum(middle * (1 - middle) - pooled / 4, np.finfo(float).tiny)
    return gaps * np.sqrt(pooled / spread)


def _upper_tail(excess: float, squares: float, cubes: float) -> float:
    """P(Σ λ·(χ² − 1) ≥ excess), from the χ² with the same Σλ² and Σλ³."""
    from scipy.special import chdtrc, ndtr

    if squares <= 0:
        return 1.0
    if cubes <= 0:
        return float(ndtr(-excess / np.sqrt(2 * squares)))
    freedom = squares**3 / cubes**2
    return float(chdtrc(freedom, max(freedom + excess * squares / cubes, 0)))


def overall_test(groups: ComparedGroups) -> Overall | None:
    """Test that all the groups have one distribution.

    None for amounts, for times to an event, and where a group is one subject.
    """
    sizes = np.array([units.n for units in groups.complete_units], float)
    weighting, name = groups.rows[0].design.weighting, WATSON if groups.period else ANDERSON_DARLING
    if not groups.has_sample_size or groups.are_times_to_event or sizes.min() < 2:
        return None
    cells, count = _cells(groups)
    row_shares = [groups.row_shares(group) for group in range(len(sizes))]
    shares = np.array(
        [np.bincount(*own, count) for own in zip(cells, row_shares, strict=True)], float
    )
    pooled = sizes @ shares / sizes.sum()
    if np.count_nonzero(pooled) < 2:
        return Overall(name, 0.0, 1.0, "limit")
    scores = _scores(pooled, groups.period is not None)
    correction = 1 if groups.period else 1 - 1 / sizes.sum()

    def distance(shares: Floats) -> Floats:
        return ((shares @ scores) ** 2).sum(axis=-1) @ sizes * correction

    statistic = float(distance(shares))
    is_dependent = groups.are_repeated or groups.paired.any() or groups.unit == "time"
    if is_dependent or weighting == "weights":
        directions = np.linalg.svd(scores * np.sqrt(pooled)[:, None])[2][:_DIRECTIONS]
        p = _p_by_signs(groups, cells, row_shares, scores @ directions.T, sizes)
        return Overall(name, statistic, p, "signs")
    eigenvalues, freedom = np.linalg.eigvalsh(scores.T * pooled @ scores), len(sizes) - 1
    moments = (freedom * float((eigenvalues**power).sum()) for power in (2, 3))
    p = _upper_tail(statistic - freedom * eigenvalues.sum(), *moments)
    permuted = _p_by_permutation(distance, statistic, sizes, pooled)
    # If no permutation is as extreme, the limiting distribution gives the smaller p.
    if permuted is None or (permuted[1] and p < permuted[0]):
        return Overall(name, statistic, p, "limit")
    return Overall(name, statistic, permuted[0], "permutation")


def _p_by_permutation(
    distance: Callable[[Floats], Floats], statistic: float, sizes: Floats, pooled: Floats
) -> tuple[float, bool] | None:
    """The p-value, and whether it is the least that the draws allow. None for ample groups."""
    from scipy.stats import random_table

    draws, total = min(_MOST_DRAWS, _MOST_DRAWN_CELLS // (len(sizes) * len(pooled))), sizes.sum()
    is_ample = sizes.min() * (1 - pooled.max()) >= _FEWEST_FOR_LIMIT
    if is_ample or draws < _FEWEST_DRAWS or total > _MOST_PERMUTED_ROWS:
        return None
    margins = (np.rint(counts).astype(np.int64) for counts in (sizes, pooled * total))
    tables = random_table(*margins, seed=np.random.default_rng(0)).rvs(draws)
    as_extreme = int(np.count_nonzero(distance(tables / sizes[:, None]) >= statistic * (1 - 1e-9)))
    return (as_extreme + 1) / (draws + 1), not as_extreme


def _stretches_of_time(groups: ComparedGroups, cells: Sequence[Ints]) -> list[Ints]:
    """The stretch that each time is in. Stretches are long enough to be nearly independent."""
    units = groups.complete(groups.units([own.astype(float) for own in cells]))
    stretches, used = [np.empty(0, np.intp)] * len(cells), 0
    for members in groups.paired_sets:
        own = [units[index] for index in members]
        residuals = without_shared_course(own) if len(own) > 1 else own
        count = max(int(min(each.mean.freedom for each in residuals) / 2), 1)
        clock = np.unique(np.concatenate([groups.rows[index].membership[0] for index in members]))
        for index in members:
            ticks = clock.searchsorted(groups.rows[index].membership[0])
            stretches[index] = used + ticks * count // len(clock)
        used += count
    return stretches


def _independent_units(groups: ComparedGroups, cells: Sequence[Ints]) -> list[Ints]:
    """A number for each unit of each group, which differs between any two that are independent."""
    if groups.unit == "time":
        return _stretches_of_time(groups, cells)
    if groups.unit == "subject":
        return [rows.membership[0] for rows in groups.rows]
    random, numbers, used = np.random.default_rng(0), [], 0
    for rows in groups.rows:
        # Shuffled from their sorted order, so that the order of the file plays no part.
        own = np.empty(len(rows.values), np.intp)
        own[np.lexsort((rows.weights, rows.values))] = used + random.permutation(len(own))
        numbers.append(own)
        used += len(own)
    return numbers


def _p_by_signs(
    groups: ComparedGroups,
    cells: Sequence[Ints],
    row_shares: Sequence[Floats],
    scores: Floats,
    sizes: Floats,
) -> float:
    """The p-value from the approximate distribution under sign flips.

    The statistic is the squared length of a sum with one vector for each independent unit. Under
    the null hypothesis each vector could have either sign; for two paired series, a flip swaps the
    subject's two values. Nothing is assumed about how a unit's rows are correlated.
    """
    numbers = _independent_units(groups, cells)
    distinct = np.unique(np.concatenate(numbers))
    count = min(len(distinct), _MOST_BUNDLES)
    products, common = np.zeros((count, count)), np.zeros((count, scores.shape[1]))
    for index, weight in enumerate(sizes / sizes.sum()):
        bundles = distinct.searchsorted(numbers[index]) % count
        places = (bundles * len(scores))[groups.rows[index].membership[1]] + cells[index]
        table = np.bincount(places, row_shares[index], count * len(scores)).reshape(count, -1)
        vectors = table @ scores
        products += weight * vectors @ vectors.T
        common += weight * vectors
    noise = 1e-12 * np.trace(products)
    products -= common @ common.T
    lengths = np.diag(products).copy()
    changed = int(np.count_nonzero(lengths > noise / count))
    if changed < 2:
        return 1.0
    least = 2.0 ** (1 - changed)
    if not groups.paired.any():
        # The vectors were centred on their own mean, and only so many arrangements are possible.
        lengths *= changed / (changed - 1)
        least = float(smallest_possible_p(np.array([len(np.unique(own)) for own in numbers])))
    excess = float(products.sum() - lengths.sum())
    np.fill_diagonal(products, 0)
    p = _upper_tail(
        excess, float(np.sum(products**2)), float(np.sum(products @ products * products))
    )
    return max(p, least)

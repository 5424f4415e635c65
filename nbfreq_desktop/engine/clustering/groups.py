"""Groups of rows in several dimensions: the network's peaks, and the valleys between them.

Each row is linked to its nearest neighbours and climbs to the nearest if that is denser, which
leaves many small basins. The best-linked basins are then joined, pair by pair, unless a valley
lies between them. docs/features.md has the rule and its limits.
"""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.clustering.joining import levels_of, supported_groups, voted
from nbfreq_desktop.engine.clustering.neighbours import SMALLEST, nearest, network_of, searched_rows
from nbfreq_desktop.engine.common import AnalysisError, Floats, Ints, Progress, lazy, report

#: Farther principal components hold mostly noise, which blurs who is near whom.
MOST_DIMENSIONS = 30
# A row is in no group if its neighbours are this many times as far as is usual at the group's rim.
_STRAY = 4.0


@dataclass(frozen=True, eq=False)
class Groups:
    """The groups of some rows: as many as the evidence supports, or another number by `at`."""

    #: The number of groups that the evidence supports.
    found: int
    #: The number that was asked for.
    wanted: int
    #: Line `n - 1` has the group of each searched row when there are `n`.
    _levels: Ints = field(repr=False)
    #: Of each row that has no missing number: its nearest searched rows, and the say of each.
    _neighbours: Ints = field(repr=False)
    _nearness: Floats = field(repr=False)
    #: How far each row's neighbours are; NaN where it has a missing number.
    _loneliness: Floats = field(repr=False)
    #: The searched rows' usual distance from their mean. No row is a stray at less than that.
    _spread: float = field(default=0.0, repr=False)

    @property
    def most(self) -> int:
        """The largest number of groups that `at` can give."""
        return len(self._levels)

    @lazy
    def labels(self) -> Ints:
        """Each row's group, from 1 and the largest first; 0 for a row in no group."""
        groups = voted(self._levels[self.wanted - 1][self._neighbours], self._nearness)
        whole = ~np.isnan(self._loneliness)
        labels, lonely = np.zeros(len(whole), np.intp), self._loneliness[whole]
        for group in np.unique(groups):
            own = groups == group
            far = max(_STRAY * np.quantile(lonely[own], 0.9), self._spread)
            groups[own & (lonely > far)] = -1
        order = np.argsort(-np.bincount(groups + 1)[1:], kind="stable")
        labels[whole] = np.r_[np.argsort(order) + 1, 0][groups]
        return labels

    @property
    def sizes(self) -> Ints:
        """The rows in each group."""
        return np.bincount(self.labels)[1:]

    @property
    def count(self) -> int:
        return int(self.labels.max())

    def at(self, count: int) -> "Groups":
        """The same rows in fewer or more groups, as near to `count` as there can be."""
        return replace(self, wanted=min(max(int(count), 1), self.most))


def _unrounded(points: Floats) -> Floats:
    """Each value spread over the step that it was rounded to, or every level would be a group."""
    gaps = np.diff(np.sort(points, axis=0), axis=0)
    steps = [np.quantile(own[own > 0], 0.25) if own.any() else 0.0 for own in gaps.T]
    return points + np.random.default_rng(0).uniform(-0.5, 0.5, points.shape) * steps


def _checked(vectors: ArrayLike) -> Floats:
    try:
        points = np.asarray(vectors.toarray() if hasattr(vectors, "toarray") else vectors, float)
    except (TypeError, ValueError) as error:
        raise AnalysisError("The vectors must be rows of numbers, all of one length.") from error
    points = points[:, None] if points.ndim == 1 else points
    if points.ndim != 2 or not np.isfinite(points).all(axis=1).any() or not points.size:
        raise AnalysisError("The vectors must be a table of numbers with at least one whole row.")
    return points


def find_groups(
    vectors: ArrayLike, *, standardise: bool = False, progress: Progress | None = None
) -> Groups:
    """The groups among rows of numbers. Their number is found, and may be one.

    `vectors` is rows by columns. Distances are Euclidean, so pass `standardise=True` where the
    columns have different units. A row with a missing or infinite number is in no group. Groups
    that overlap so far that no valley lies between them are found as one; `at` parts them.
    """
    from sklearn.utils.extmath import randomized_svd

    points = _checked(vectors)
    whole = np.isfinite(points).all(axis=1)
    points = points[whole]
    points -= np.median(points, axis=0)
    points /= np.maximum(abs(points).max(axis=0 if standardise else None), 1e-300)
    if standardise:
        points /= np.maximum(points.std(axis=0), 1e-300)
    loneliness = np.where(whole, 0.0, np.nan)
    sample = points[searched_rows(points)]
    if len(sample) < 2 * SMALLEST or not np.ptp(sample, axis=0).any():
        first = np.zeros((len(points), 1), np.intp)
        return Groups(1, 1, first[:1], first, np.ones(1), loneliness)
    spread = _unrounded(sample)
    if points.shape[1] > MOST_DIMENSIONS:
        axes = randomized_svd(sample - sample.mean(axis=0), MOST_DIMENSIONS, random_state=0)[2].T
        points, spread = points @ axes, spread @ axes
    report(progress, 0.1)
    network = network_of(spread)
    supported = supported_groups(network)
    report(progress, 0.4)
    found, levels = int(supported.max()) + 1, levels_of(network, supported)
    distances, neighbours = nearest(
        points, spread, network.links.shape[1], lambda done: report(progress, 0.5 + done / 2)
    )
    loneliness[whole] = distances[:, SMALLEST - 1]
    nearness = ((distances[:, :1] + 1e-12) / (distances + 1e-12)) ** 4
    radius = float(np.median(np.linalg.norm(spread - spread.mean(axis=0), axis=1)))
    return Groups(found, found, levels, neighbours, nearness, loneliness, radius)

"""Density-based clustering of rows in several dimensions.

Each row is linked to its nearest neighbours, and points to the nearest one if the data are denser
there. Rows that lead to the same local maximum of the density form a *basin*, and there are many
small ones. The best-linked basins are then joined, pair by pair, unless a *valley* of low density
lies between them. docs/features.md has the rule and its limits.
"""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.clustering.joining import (
    MOST_GROUPS,
    groupings_by_count,
    supported_groups,
    weighted_vote,
)
from nbfreq_desktop.engine.clustering.latent import latent_values
from nbfreq_desktop.engine.clustering.neighbours import (
    MIN_GROUP_SIZE,
    build_network,
    nearest,
    searched_rows,
)
from nbfreq_desktop.engine.clustering.summary import (
    MOST_COMPARED,
    MOST_PARTS,
    best_cut,
    best_level,
    k_means_centres,
)
from nbfreq_desktop.engine.common import AnalysisError, Floats, Ints, Progress, lazy, report

#: Farther principal components hold mostly noise, which blurs who is near whom.
MOST_DIMENSIONS = 30
# A row is in no group if its neighbours are this many times as far away as those of the rows at the
# group's edge (its 90th percentile).
_OUTLIER_DISTANCE_RATIO = 4.0


@dataclass(frozen=True, eq=False)
class Groups:
    """The result of `find_groups`. `at` gives the same rows in fewer or more groups.

    The search runs on a sample of the rows. Every row then takes the group that its nearest sampled
    rows vote for.
    """

    #: The number of groups that the evidence supports.
    found: int
    #: The number that was asked for with `at`; otherwise the same as `found`.
    wanted: int
    #: The number of groups that valleys part. It exceeds `found` where they are only those that
    #: yes-or-no columns make in one cloud.
    apparent: int
    #: The complete rows, as they were searched.
    _points: Floats = field(repr=False)
    #: Row `n - 1` holds the group of each sampled row when there are `n` groups.
    _groupings: Ints = field(repr=False)
    #: For each complete row, its nearest sampled rows, and the weight of each one's vote.
    _neighbours: Ints = field(repr=False)
    _vote_weights: Floats = field(repr=False)
    #: Each row's distance to its `MIN_GROUP_SIZE`-th neighbour; NaN where it has a missing number.
    _neighbour_distance: Floats = field(repr=False)
    #: The sampled rows' median distance from their mean. A row with neighbours nearer than this is
    #: never left out of a group.
    _radius: float = field(default=0.0, repr=False)
    #: The centres of the parts, if this is a cut by k-means.
    _centres: Floats | None = field(default=None, repr=False)

    @property
    def most(self) -> int:
        """The largest number of groups that `at` can give."""
        return len(self._groupings)

    @lazy
    def labels(self) -> Ints:
        """Each row's group, from 1 and the largest first; 0 for a row in no group."""
        groups = self._raw_labels(slice(None))
        complete = ~np.isnan(self._neighbour_distance)
        labels, distances = np.zeros(len(complete), np.intp), self._neighbour_distance[complete]
        for group in np.unique(groups):
            in_group = groups == group
            cutoff = max(
                _OUTLIER_DISTANCE_RATIO * np.quantile(distances[in_group], 0.9), self._radius
            )
            groups[in_group & (distances > cutoff)] = -1
        order = np.argsort(-np.bincount(groups + 1)[1:], kind="stable")
        labels[complete] = np.r_[np.argsort(order) + 1, 0][groups]
        return labels

    @property
    def sizes(self) -> Ints:
        """The number of rows in each group."""
        return np.bincount(self.labels)[1:]

    @property
    def count(self) -> int:
        """The number of groups in `labels`."""
        return int(self.labels.max())

    def at(self, count: int) -> "Groups":
        """The same rows in fewer or more groups, as near to `count` as there can be."""
        return replace(self, wanted=min(max(int(count), 1), self.most), _centres=None)

    @lazy
    def most_parts(self) -> int:
        """The largest number of parts that `cut` can give."""
        points = self._points[self._compared]
        return max(
            min(
                len(points) // MIN_GROUP_SIZE, len(np.unique(points.round(6), axis=0)), MOST_GROUPS
            ),
            1,
        )

    def cut(self, count: int) -> "Groups":
        """The same rows cut by k-means, gap or no gap, into as near to `count` parts as can be."""
        count = min(max(int(count), 1), self.most_parts)
        return replace(
            self, wanted=count, _centres=k_means_centres(self._points[self._compared], count)
        )

    @lazy
    def summary(self) -> "Groups":
        """The grouping that best sums the rows up.

        Where there are gaps, it is one of the levels from 2 to `found`. Otherwise it is a `cut`.
        """
        if self.found > 1:
            options, choose = [self.at(k) for k in range(2, self.found + 1)], best_level
        else:
            options = [self.cut(k) for k in range(2, min(MOST_PARTS, self.most_parts) + 1)]
            choose = best_cut
        if len(options) < 2:
            return options[0] if options else self.at(1)
        labels = [each._raw_labels(self._compared) for each in options]
        return options[choose(self._points[self._compared], labels)]

    @property
    def best(self) -> Ints:
        """The labels of the `summary`, which the window opens with."""
        return self.summary.labels

    @property
    def is_cut(self) -> bool:
        """Whether no gap parts the groups of `best`."""
        return self.found == 1

    @lazy
    def _compared(self) -> Ints:
        """A sample of the complete rows, without those that are far from all."""
        grouped = np.flatnonzero(self.at(self.found).labels[~np.isnan(self._neighbour_distance)])
        return grouped[searched_rows(self._points[grouped], MOST_COMPARED)]

    def _raw_labels(self, rows: Ints | slice) -> Ints:
        """The group of these complete rows, from 0 and in no order, however far out they lie."""
        if self._centres is not None:
            return nearest(self._points[rows], self._centres, 1)[1][:, 0]
        ballots = self._groupings[self.wanted - 1][self._neighbours[rows]]
        return weighted_vote(ballots, self._vote_weights[rows])


def _jittered(points: Floats) -> Floats:
    """Add uniform noise as wide as each column's rounding step.

    Without it, every level of a rounded column would be a dense line, and so a group.
    """
    gaps = np.diff(np.sort(points, axis=0), axis=0)
    steps = [np.quantile(column[column > 0], 0.25) if column.any() else 0.0 for column in gaps.T]
    return points + np.random.default_rng(0).uniform(-0.5, 0.5, points.shape) * steps


def _has_gap(points: Floats) -> bool:
    return bool(supported_groups(build_network(_jittered(points))).any())


def _as_matrix(vectors: ArrayLike) -> Floats:
    """The input as a 2-D array of floats, or an `AnalysisError` that says what is wrong."""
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
    """Find groups among rows of numbers. Their number is found too, and may be one.

    Dense regions of a nearest-neighbour network are joined unless a valley of low density lies
    between them. Groups that overlap so far that there is no valley are found as one; `Groups.best`
    cuts them. The result is the same on every run.

    Parameters
    ----------
    vectors : array-like of shape (n_rows, n_columns) or (n_rows,)
        An array, a DataFrame or a sparse matrix. A row with a missing or infinite number is put
        in no group. More than 30 columns are reduced to 30 principal components, and of more
        than 4,000 rows a sample of that many is searched.
    standardise : bool, default=False
        Scale each column to a standard deviation of 1 first. Distances are Euclidean, so use it
        where the columns have different units.
    progress : callable, default=None
        Called now and then with the share of the work that is done, from 0 to 1.

    Returns
    -------
    Groups
        Its `labels`, of shape (n_rows,), number the groups from 1, the largest first; 0 is a row
        in no group. `count` is the number of groups, and `sizes` has shape (count,). `best` has
        the labels that best sum the rows up, and `is_cut` says that no gap parts those.

    Raises
    ------
    AnalysisError
        If `vectors` is not a table of numbers with at least one complete row.

    Notes
    -----
    Climbing to density peaks along a neighbour graph follows [1]_, and weighting links by shared
    neighbours follows [2]_. The test for a valley, its thresholds and the order of joining are
    this package's own and were tuned; they are not a published method.

    References
    ----------
    .. [1] W. L. G. Koontz, P. M. Narendra and K. Fukunaga, "A graph-theoretic approach to
       nonparametric cluster analysis", IEEE Transactions on Computers C-25(9), 936-944, 1976.
    .. [2] R. A. Jarvis and E. A. Patrick, "Clustering using a similarity measure based on shared
       near neighbors", IEEE Transactions on Computers C-22(11), 1025-1034, 1973.

    Examples
    --------
    >>> import numpy as np
    >>> import nbfreq_desktop as nb
    >>> rows = np.random.default_rng(0).normal(size=(150, 2))
    >>> rows[100:] += 10
    >>> groups = nb.find_groups(rows)
    >>> groups.sizes.tolist()
    [100, 50]
    >>> groups.at(1).count
    1
    """
    from sklearn.utils.extmath import randomized_svd

    points = _as_matrix(vectors)
    complete = np.isfinite(points).all(axis=1)
    points = points[complete]
    # Centre and scale to at most 1, so that squares neither overflow nor vanish.
    points -= np.median(points, axis=0)
    points /= np.maximum(abs(points).max(axis=0 if standardise else None), 1e-300)
    if standardise:
        points /= np.maximum(points.std(axis=0), 1e-300)
    neighbour_distance = np.where(complete, 0.0, np.nan)
    sample = points[searched_rows(points)]
    if len(sample) < 2 * MIN_GROUP_SIZE or not np.ptp(sample, axis=0).any():
        # Too few rows, or all alike: one group.
        zeros = np.zeros((len(points), 1), np.intp)
        return Groups(1, 1, 1, points, zeros[:1], zeros, np.ones(zeros.shape), neighbour_distance)
    jittered, latent = _jittered(sample), latent_values(sample)
    if points.shape[1] > MOST_DIMENSIONS:
        axes = randomized_svd(sample - sample.mean(axis=0), MOST_DIMENSIONS, random_state=0)[2].T
        points, jittered = points @ axes, jittered @ axes
        latent = None if latent is None else latent @ axes
    report(progress, 0.1)
    network = build_network(jittered)
    supported = supported_groups(network)
    report(progress, 0.4)
    found = apparent = int(supported.max()) + 1
    if found > 1 and latent is not None and not _has_gap(latent):
        found = 1
    groupings = groupings_by_count(network, supported)
    distances, neighbours = nearest(
        points, jittered, network.links.shape[1], lambda done: report(progress, 0.5 + done / 2)
    )
    neighbour_distance[complete] = distances[:, MIN_GROUP_SIZE - 1]
    vote_weights = ((distances[:, :1] + 1e-12) / (distances + 1e-12)) ** 4
    radius = float(np.median(np.linalg.norm(jittered - jittered.mean(axis=0), axis=1)))
    return Groups(
        found,
        found,
        apparent,
        points,
        groupings,
        neighbours,
        vote_weights,
        neighbour_distance,
        radius,
    )

"""From basins to groups: join clusters with no valley between them, and split those with one.

The thresholds here are tuned, and not taken from a published method.
"""

import heapq
from collections import Counter
from collections.abc import Callable
from itertools import combinations

import numpy as np

from nbfreq_desktop.engine.clustering.neighbours import MIN_GROUP_SIZE, Network
from nbfreq_desktop.engine.clustering.valleys import best_valley_within, valley_statistic
from nbfreq_desktop.engine.common import Floats, Ints

MOST_GROUPS = 50
# A cluster with less than this share of the rows is a group only if nothing links it to another.
_MIN_GROUP_SHARE = 0.01
#: The value of `valley_statistic` that keeps two clusters apart. A single normal cloud reaches it
#: in 1 or 2 samples of 100.
MIN_VALLEY_STATISTIC = 2.0
# Searching a group for a valley tries several directions, so it needs a higher statistic, and
# higher still on whitened axes. The key is whether the axes are whitened.
_MIN_STATISTIC_TO_SPLIT = {False: 2.2, True: 3.5}
# Among more groups, more valleys arise by chance, so the threshold grows with their number to this
# power.
_MULTIPLICITY_EXPONENT = 0.2
# Two clusters are separate whatever their shapes (nested rings, say) if the links between them are
# fewer than this share of the links across the middle of either.
_MAX_BOTTLENECK = 0.27
# Rows lie on a line if their variance across it is under this share of that along it.
_COLLINEAR_VARIANCE_SHARE = 0.05
_VOTING_ROUNDS = 3


def weighted_vote(ballots: Ints, weights: Floats) -> Ints:
    """The label with the most weight in each row of `ballots`, which is rows by voters.

    If a label would keep fewer than half of the rows where it is the first voter's, those rows keep
    it, so that a small group is not voted out of existence.
    """
    groups, rows = ballots.max() + 1, np.arange(len(ballots))
    votes = np.zeros((len(ballots), groups), np.float32)
    for column, weight in zip(ballots.T, np.broadcast_to(weights, ballots.shape).T, strict=True):
        votes[rows, column] += weight
    winners = votes.argmax(axis=1)
    losing = np.bincount(winners, minlength=groups) < np.bincount(ballots[:, 0], None, groups) / 2
    return np.where(losing[ballots[:, 0]], ballots[:, 0], winners)


class _Clusters:
    """A partition of the network's rows, whose clusters are merged two at a time.

    A merged cluster gets a new id. `members` holds each present cluster's rows, `link_weights` the
    total weight of the links between two clusters, and `volumes` the weight of all of a cluster's
    links.
    """

    def __init__(self, network: Network, initial_labels: Ints) -> None:
        from scipy import sparse

        self.network, self.points = network, network.points
        labels = np.unique(initial_labels, return_inverse=True)[1]
        membership = sparse.csr_array((np.ones(len(labels)), (np.arange(len(labels)), labels)))
        between = (membership.T @ network.weights @ membership).tocoo()
        self.members = {k: np.flatnonzero(labels == k) for k in range(labels.max() + 1)}
        self.volumes = between.sum(axis=1).tolist()
        self.link_weights: dict[int, Counter[int]] = {k: Counter() for k in self.members}
        for first, second, weight in zip(*between.coords, between.data, strict=True):
            if first != second:
                self.link_weights[int(first)][int(second)] = weight
        #: Each row's cluster at each stage, by the number of clusters, from `MOST_GROUPS` down.
        self.labels_by_count: dict[int, Ints] = {}
        self._record_labels()

    def labels(self) -> Ints:
        labels = np.empty(len(self.points), np.intp)
        for label, rows in enumerate(self.members.values()):
            labels[rows] = label
        return labels

    def _record_labels(self) -> None:
        if len(self.members) <= MOST_GROUPS:
            self.labels_by_count[len(self.members)] = self.labels()

    def join(self, first: int, second: int) -> int:
        """Merge two clusters, and return the id of the new one."""
        new = len(self.volumes)
        self.members[new] = np.r_[self.members.pop(first), self.members.pop(second)]
        self.volumes.append(self.volumes[first] + self.volumes[second])
        merged = self.link_weights.pop(first) + self.link_weights.pop(second)
        del merged[first], merged[second]
        self.link_weights[new] = merged
        for other, weight in merged.items():
            del self.link_weights[other][first], self.link_weights[other][second]
            self.link_weights[other][new] = weight
        self._record_labels()
        return new

    def closeness(self, first: int, second: int) -> float:
        """The weight of the links between two clusters, relative to their volumes."""
        return self.link_weights[first][second] / (self.volumes[first] * self.volumes[second])

    def _halves(self, rows: Ints) -> list[Ints]:
        """These rows in two halves, cut at the median of their first principal axis."""
        centred = self.points[rows] - self.points[rows].mean(axis=0)
        axis = np.linalg.eigh(centred.T @ centred)[1][:, -1]
        return np.array_split(rows[np.argsort(centred @ axis)], 2)

    def _links_between(self, links: Ints, first: Ints, second: Ints) -> int:
        side = np.zeros(len(self.points), np.int8)
        side[first], side[second] = 1, -1
        return int((side[links[first]] < 0).sum() + (side[links[second]] > 0).sum())

    def separation(self, first: int, second: int) -> float:
        """How clearly two clusters are separate, on the scale of `valley_statistic`.

        The statistic is lowered where more links join the two than cross the middle of either, and
        raised where very few do.
        """
        pair, links = (self.members[first], self.members[second]), self.network.links
        smaller_size = min(map(len, pair))
        if smaller_size < MIN_GROUP_SIZE or (
            smaller_size < _MIN_GROUP_SHARE * len(self.points) and self._links_between(links, *pair)
        ):
            return 0.0
        links_within = min(self._links_between(links, *self._halves(rows)) for rows in pair)
        bottleneck = (self._links_between(links, *pair) + 2) / max(links_within, 1)
        statistic = valley_statistic(self.points[pair[0]], self.points[pair[1]])
        statistic /= max(bottleneck, 1)
        statistic = self.network.limit_by_path_distance(statistic, *pair)
        variances = np.linalg.eigvalsh(np.atleast_2d(np.cov(self.points[np.r_[pair]].T)))
        if variances[:-1].sum() < _COLLINEAR_VARIANCE_SHARE * variances[-1]:
            # Along a straight line chance leaves gaps that no link spans, so few prove nothing.
            return statistic
        return max(statistic, MIN_VALLEY_STATISTIC * _MAX_BOTTLENECK / bottleneck)


def _join_linked(clusters: _Clusters, may_join: Callable[[int, int], bool]) -> None:
    """Join linked clusters where `may_join` agrees, the best-linked pair first.

    A pair that is kept apart is tested again when either cluster grows.
    """
    pairs = [(a, b) for a, linked in clusters.link_weights.items() for b in linked if a < b]
    waiting = sorted((-clusters.closeness(*pair), *pair) for pair in pairs)
    while waiting:
        _, first, second = heapq.heappop(waiting)
        if clusters.members.keys() >= {first, second} and may_join(first, second):
            new = clusters.join(first, second)
            for other in clusters.link_weights[new]:
                heapq.heappush(waiting, (-clusters.closeness(other, new), other, new))


def _join_least_separated(clusters: _Clusters, stop_at: Callable[[float], bool]) -> None:
    """Join the least separated pair, again and again, until `stop_at` accepts a separation.

    Clusters with no link between them come last, the nearest centres first.
    """
    centres: dict[int, Floats] = {}

    def cost(first: int, second: int) -> tuple[float, float, int, int]:
        if second in clusters.link_weights[first]:
            return clusters.separation(first, second), 0.0, first, second
        for each in {first, second} - centres.keys():
            centres[each] = clusters.points[clusters.members[each]].mean(axis=0)
        return np.inf, float(np.linalg.norm(centres[first] - centres[second])), first, second

    waiting = sorted(cost(*pair) for pair in combinations(clusters.members, 2))
    while waiting:
        separation, _, first, second = heapq.heappop(waiting)
        if clusters.members.keys() >= {first, second}:
            if len(clusters.members) <= MOST_GROUPS and stop_at(separation):
                return
            new = clusters.join(first, second)
            for other in clusters.members.keys() - {new}:
                heapq.heappush(waiting, cost(other, new))


def supported_groups(network: Network) -> Ints:
    """The group of each of the network's rows, from 0, with as many groups as the data support."""
    clusters = _Clusters(network, network.basins)

    def has_no_valley(first: int, second: int) -> bool:
        return clusters.separation(first, second) < MIN_VALLEY_STATISTIC

    def is_clear_among_so_many(separation: float) -> bool:
        allowance = (len(clusters.members) - 1) ** _MULTIPLICITY_EXPONENT
        return bool(separation >= MIN_VALLEY_STATISTIC * allowance)

    _join_linked(clusters, has_no_valley)
    _join_least_separated(clusters, is_clear_among_so_many)
    labels = clusters.labels()
    # A basin may reach across a valley, so rows at a border take their neighbours' group.
    # A row's own vote comes first, and breaks ties.
    vote_weights = np.r_[1.5, np.ones(network.links.shape[1] - 1)]
    for _ in range(_VOTING_ROUNDS):
        labels = weighted_vote(labels[network.links], vote_weights)
    labels = np.unique(labels, return_inverse=True)[1]
    # Split any group that still has a valley inside it.
    waiting = [np.flatnonzero(labels == group) for group in range(labels.max() + 1)]
    while waiting and (count := labels.max() + 1) < MOST_GROUPS:
        rows = waiting.pop(0)
        for whitened, needed in _MIN_STATISTIC_TO_SPLIT.items():
            statistic, side = best_valley_within(network.points[rows], whitened)
            if not whitened:
                statistic = network.limit_by_path_distance(statistic, rows[side], rows[~side])
            if statistic >= needed * count**0.5:
                labels[rows[side]] = count
                waiting += [rows[side], rows[~side]]
                break
    return labels


def groupings_by_count(network: Network, supported: Ints) -> Ints:
    """Coarser and finer groupings: row `n - 1` has each row's group when there are `n` groups.

    They are nested, and `supported` is one of them.
    """
    # Start from the basins, cut wherever they cross the border of a supported group.
    clusters = _Clusters(network, network.basins * MOST_GROUPS + supported)

    def in_same_group(first: int, second: int) -> bool:
        return bool(supported[clusters.members[first][0]] == supported[clusters.members[second][0]])

    _join_linked(clusters, in_same_group)
    for group in range(supported.max() + 1):
        first, *unlinked = (
            k for k, rows in clusters.members.items() if supported[rows[0]] == group
        )
        for other in unlinked:
            first = clusters.join(first, other)
    _join_least_separated(clusters, lambda _: False)
    return np.array([clusters.labels_by_count[count] for count in sorted(clusters.labels_by_count)])

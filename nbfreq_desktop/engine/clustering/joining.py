"""From basins to groups: joined where no valley parts them, and cut where one does."""

import heapq
from collections import Counter
from collections.abc import Callable
from itertools import combinations

import numpy as np

from nbfreq_desktop.engine.clustering.neighbours import SMALLEST, Network
from nbfreq_desktop.engine.clustering.valleys import valley, valley_within
from nbfreq_desktop.engine.common import Floats, Ints

MOST_GROUPS = 50
#: The least share of the rows in a group that has links to others.
SMALLEST_SHARE = 0.01
#: The evidence that a valley needs. One normal cloud reaches it in 1 or 2 samples of 100.
CLEAR = 2.0
# One that is sought within a group needs more, and more still along all its axes, evened out.
_CLEAR_WITHIN = {False: 2.2, True: 3.5}
# Among more groups, more valleys are there by chance: the evidence needed grows as this power.
_STRICTER = 0.2
# Two sets are apart whatever their shapes, as rings are, where the links between them are fewer
# than this share of those across the middle of either.
_NECK = 0.27
# Rows lie on a line if their variance across it is under this share of that along it.
_STRAIGHT = 0.05
_VOTES = 3


def voted(ballots: Ints, weights: Floats) -> Ints:
    """The entry with most weight in each line. No group is voted out of existence."""
    groups, lines = ballots.max() + 1, np.arange(len(ballots))
    votes = np.zeros((len(ballots), groups), np.float32)
    for column, weight in zip(ballots.T, np.broadcast_to(weights, ballots.shape).T, strict=True):
        votes[lines, column] += weight
    winners = votes.argmax(axis=1)
    losing = np.bincount(winners, minlength=groups) < np.bincount(ballots[:, 0], None, groups) / 2
    return np.where(losing[ballots[:, 0]], ballots[:, 0], winners)


class _Sets:
    """The searched rows in sets, which are joined two at a time."""

    def __init__(self, network: Network, start: Ints) -> None:
        from scipy import sparse

        self.network, self.points = network, network.points
        start = np.unique(start, return_inverse=True)[1]
        inside = sparse.csr_array((np.ones(len(start)), (np.arange(len(start)), start)))
        between = (inside.T @ network.weights @ inside).tocoo()
        self.members = {k: np.flatnonzero(start == k) for k in range(start.max() + 1)}
        self.volumes = between.sum(axis=1).tolist()
        self.ties: dict[int, Counter[int]] = {k: Counter() for k in self.members}
        for first, second, weight in zip(*between.coords, between.data, strict=True):
            if first != second:
                self.ties[int(first)][int(second)] = weight
        #: Each row's set, by the number of sets that were left, once those are few enough.
        self.levels: dict[int, Ints] = {}
        self._record()

    def labels(self) -> Ints:
        labels = np.empty(len(self.points), np.intp)
        for label, rows in enumerate(self.members.values()):
            labels[rows] = label
        return labels

    def _record(self) -> None:
        if len(self.members) <= MOST_GROUPS:
            self.levels[len(self.members)] = self.labels()

    def join(self, first: int, second: int) -> int:
        new = len(self.volumes)
        self.members[new] = np.r_[self.members.pop(first), self.members.pop(second)]
        self.volumes.append(self.volumes[first] + self.volumes[second])
        ties = self.ties[new] = self.ties.pop(first) + self.ties.pop(second)
        del ties[first], ties[second]
        for other, weight in ties.items():
            del self.ties[other][first], self.ties[other][second]
            self.ties[other][new] = weight
        self._record()
        return new

    def closeness(self, first: int, second: int) -> float:
        return self.ties[first][second] / (self.volumes[first] * self.volumes[second])

    def _halves(self, rows: Ints) -> list[Ints]:
        """A set, cut across the middle of its longest axis."""
        own = self.points[rows] - self.points[rows].mean(axis=0)
        return np.array_split(rows[np.argsort(own @ np.linalg.eigh(own.T @ own)[1][:, -1])], 2)

    def _crossing(self, links: Ints, first: Ints, second: Ints) -> int:
        side = np.zeros(len(self.points), np.int8)
        side[first], side[second] = 1, -1
        return int((side[links[first]] < 0).sum() + (side[links[second]] > 0).sum())

    def apartness(self, first: int, second: int) -> float:
        """The evidence for a valley, less where more links cross it than cross either set."""
        pair, links = (self.members[first], self.members[second]), self.network.links
        fewest = min(map(len, pair))
        if fewest < SMALLEST or (
            fewest < SMALLEST_SHARE * len(self.points) and self._crossing(links, *pair)
        ):
            return 0.0
        waist = min(self._crossing(links, *self._halves(rows)) for rows in pair)
        neck = (self._crossing(links, *pair) + 2) / max(waist, 1)
        evidence = valley(self.points[pair[0]], self.points[pair[1]]) / max(neck, 1)
        evidence = self.network.unbent(evidence, *pair)
        lengths = np.linalg.eigvalsh(np.atleast_2d(np.cov(self.points[np.r_[pair]].T)))
        # On a straight line, chance leaves gaps that no link spans, and the valley says it all.
        straight = lengths[:-1].sum() < _STRAIGHT * lengths[-1]
        return evidence if straight else max(evidence, CLEAR * _NECK / neck)


def _join_linked(sets: _Sets, may_join: Callable[[int, int], bool]) -> None:
    """The best-linked pair first. A pair that is kept apart is judged again when either grows."""
    pairs = [(a, b) for a, ties in sets.ties.items() for b in ties if a < b]
    waiting = sorted((-sets.closeness(*pair), *pair) for pair in pairs)
    while waiting:
        _, first, second = heapq.heappop(waiting)
        if sets.members.keys() >= {first, second} and may_join(first, second):
            new = sets.join(first, second)
            for other in sets.ties[new]:
                heapq.heappush(waiting, (-sets.closeness(other, new), other, new))


def _join_least_apart(sets: _Sets, enough: Callable[[float], bool]) -> None:
    """Across the slightest valley first, then the nearest unlinked sets, until one is `enough`."""
    centres: dict[int, Floats] = {}

    def cost(first: int, second: int) -> tuple[float, float, int, int]:
        if second in sets.ties[first]:
            return sets.apartness(first, second), 0.0, first, second
        for each in {first, second} - centres.keys():
            centres[each] = sets.points[sets.members[each]].mean(axis=0)
        return np.inf, float(np.linalg.norm(centres[first] - centres[second])), first, second

    waiting = sorted(cost(*pair) for pair in combinations(sets.members, 2))
    while waiting:
        apartness, _, first, second = heapq.heappop(waiting)
        if sets.members.keys() >= {first, second}:
            if len(sets.members) <= MOST_GROUPS and enough(apartness):
                return
            new = sets.join(first, second)
            for other in sets.members.keys() - {new}:
                heapq.heappush(waiting, cost(other, new))


def supported_groups(network: Network) -> Ints:
    """Each searched row's group."""
    sets = _Sets(network, network.basins)
    _join_linked(sets, lambda first, second: sets.apartness(first, second) < CLEAR)
    _join_least_apart(sets, lambda found: found >= CLEAR * (len(sets.members) - 1) ** _STRICTER)
    labels = sets.labels()
    # A basin may reach across a valley, so the rows at each border go by their neighbours.
    for _ in range(_VOTES):
        labels = voted(labels[network.links], 1 + 0.5 * (np.arange(network.links.shape[1]) == 0))
    labels = np.unique(labels, return_inverse=True)[1]
    waiting = [np.flatnonzero(labels == group) for group in range(labels.max() + 1)]
    while waiting and (count := labels.max() + 1) < MOST_GROUPS:
        rows = waiting.pop(0)
        for evened, needed in _CLEAR_WITHIN.items():
            evidence, side = valley_within(network.points[rows], evened)
            if not evened:
                evidence = network.unbent(evidence, rows[side], rows[~side])
            if evidence >= needed * count**0.5:
                labels[rows[side]] = count
                waiting += [rows[side], rows[~side]]
                break
    return labels


def levels_of(network: Network, supported: Ints) -> Ints:
    """Line `n - 1` has each searched row's group when there are `n`. One line is `supported`."""
    sets = _Sets(network, network.basins * MOST_GROUPS + supported)

    def together(first: int, second: int) -> bool:
        return bool(supported[sets.members[first][0]] == supported[sets.members[second][0]])

    _join_linked(sets, together)
    for group in range(supported.max() + 1):
        first, *unlinked = (k for k, rows in sets.members.items() if supported[rows[0]] == group)
        for other in unlinked:
            first = sets.join(first, other)
    _join_least_apart(sets, lambda _: False)
    return np.array([sets.levels[count] for count in sorted(sets.levels)])

"""Each row's nearest rows, and the network that their links make."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from nbfreq_desktop.engine.clustering.valleys import valley
from nbfreq_desktop.engine.common import Floats, Ints, Progress, report

#: Rows that are searched. The others join the group of their nearest neighbours among them.
MOST_SEARCHED = 4_000
#: Fewer rows than this are odd rows, not a group.
SMALLEST = 5
LINKS = 12
# Sets that not even so many links join are apart beyond doubt.
_WIDE_LINKS = 24
# Beyond these, paths along links are too crooked to measure by. Even here they blur a valley.
_FEW_DIMENSIONS, _ALONG_LINKS = 3, 1.3
_ROWS_AT_A_TIME = 20_000


def nearest(
    points: Floats, among: Floats, count: int, progress: Progress | None = None
) -> tuple[Floats, Ints]:
    """The distances to the `count` nearest of `among`, and their places, nearest first."""
    from sklearn.neighbors import NearestNeighbors

    method = "kd_tree" if among.shape[1] <= 5 else "brute"
    search = NearestNeighbors(n_neighbors=count, algorithm=method).fit(among)
    distances, places = np.empty((len(points), count)), np.empty((len(points), count), np.intp)
    for start in range(0, len(points), _ROWS_AT_A_TIME):
        report(progress, start / len(points))
        some = slice(start, start + _ROWS_AT_A_TIME)
        distances[some], places[some] = search.kneighbors(points[some])
    return distances, places


def searched_rows(points: Floats, most: int = MOST_SEARCHED) -> Ints:
    """A sample that does not depend on the order of the rows, less mere copies of a row."""
    keys = points @ np.random.default_rng(0).normal(size=points.shape[1])
    rows = np.argsort(keys, kind="stable")
    rows = rows[np.sort(np.random.default_rng(0).permutation(len(rows))[:most])]
    distinct = rows[np.unique(points[rows], axis=0, return_index=True)[1]]
    # Rows of ratings agree by chance. Rows that one column nearly tells apart do not.
    finest = (np.diff(np.sort(points[distinct], axis=0), axis=0) > 0).sum(axis=0).max()
    copied = points.shape[1] > 1 and finest >= max(0.8 * len(distinct), 2 * SMALLEST)
    return distinct if copied else rows


@dataclass(frozen=True, eq=False)
class Network:
    points: Floats
    #: Each row's nearest rows, itself the first.
    links: Ints
    #: Sparse, rows by rows: how long each link is.
    lengths: Any
    #: Sparse, rows by rows. A link weighs as much as the neighbours that its two rows share.
    weights: Any
    basins: Ints

    def unbent(self, evidence: float, first: Ints, second: Ints) -> float:
        """The evidence that is left along the links. An arc, seen from the side, has two peaks."""
        from scipy.sparse.csgraph import dijkstra

        if evidence < 1 or self.points.shape[1] > _FEW_DIMENSIONS:
            return evidence
        rows = np.r_[first, second]
        graph = self.lengths[rows][:, rows]
        from_first = dijkstra(graph, directed=False, indices=range(len(first)), min_only=True)
        if np.isinf(from_first).any():
            return evidence
        from_end = dijkstra(graph, directed=False, indices=from_first.argmax())
        places = dijkstra(graph, directed=False, indices=from_end.argmax()) - from_end
        one, other = np.split(places[:, None], [len(first)])
        return min(evidence, _ALONG_LINKS * valley(one, other))


def network_of(points: Floats) -> Network:
    from scipy import sparse

    size = len(points)
    count = min(LINKS, max(size // 8, SMALLEST))
    distances, wide = nearest(points, points, min(_WIDE_LINKS, size // 2) + 1)
    distances, links = distances[:, : count + 1], wide[:, : count + 1]
    rank = np.argsort(np.argsort(-distances.sum(axis=1), kind="stable"))
    top = links[np.arange(size), rank[links[:, :2]].argmax(axis=1)]
    for _ in range(size.bit_length()):
        top = top[top]

    def matrix(to: Ints, values: Floats | float = 1.0) -> Any:
        ends = np.arange(0, to.size + 1, to.shape[1])
        return sparse.csr_array(
            ((np.ones(to.shape) * values).ravel(), to.flatten(), ends), (size, size)
        )

    linked, faint = matrix(links), matrix(wide) * 1e-6
    weights = (linked + linked.T) * (linked @ linked.T) + faint + faint.T
    return Network(points, links, matrix(links, distances + 1e-12), weights, top)

"""Each row's nearest rows, and the network that their links make."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from nbfreq_desktop.engine.clustering.valleys import valley_statistic
from nbfreq_desktop.engine.common import Floats, Ints, Progress, report

#: The size of the sample that is searched for groups. Any other row joins the group of its nearest
#: neighbours in the sample.
MOST_SEARCHED = 4_000
#: Fewer rows than this are odd rows, not a group.
MIN_GROUP_SIZE = 5
LINKS_PER_ROW = 12
# Each row also has links of almost no weight to this many neighbours. Clusters that not even these
# connect are separate beyond doubt.
_WEAK_LINKS_PER_ROW = 24
# In more dimensions, shortest paths through the network zigzag too much to serve as distances.
_MAX_PATH_DIMENSIONS = 3
# Even in few dimensions path lengths blur a valley, so its statistic is multiplied by this.
_PATH_ALLOWANCE = 1.3
_ROWS_AT_A_TIME = 20_000


def nearest(
    points: Floats, among: Floats, count: int, progress: Progress | None = None
) -> tuple[Floats, Ints]:
    """For each point, the distances to its `count` nearest rows of `among`, and their indices.

    Both arrays have the shape (len(points), count), with the nearest first.
    """
    from sklearn.neighbors import NearestNeighbors

    method = "kd_tree" if among.shape[1] <= 5 else "brute"
    search = NearestNeighbors(n_neighbors=count, algorithm=method).fit(among)
    distances, indices = np.empty((len(points), count)), np.empty((len(points), count), np.intp)
    for start in range(0, len(points), _ROWS_AT_A_TIME):
        report(progress, start / len(points))
        batch = slice(start, start + _ROWS_AT_A_TIME)
        distances[batch], indices[batch] = search.kneighbors(points[batch])
    return distances, indices


def searched_rows(points: Floats, most: int = MOST_SEARCHED) -> Ints:
    """The indices of a fixed random sample of up to `most` rows, whatever order the rows are in.

    Duplicates are dropped if they look like copies, and kept if they could be coincidences.
    """
    keys = points @ np.random.default_rng(0).normal(size=points.shape[1])
    rows = np.argsort(keys, kind="stable")
    rows = rows[np.sort(np.random.default_rng(0).permutation(len(rows))[:most])]
    distinct = rows[np.unique(points[rows], axis=0, return_index=True)[1]]
    # Rows of coarse values, such as ratings, are equal by chance. If one column alone tells nearly
    # all distinct rows apart, equal rows must be copies.
    most_levels = (np.diff(np.sort(points[distinct], axis=0), axis=0) > 0).sum(axis=0).max()
    are_copies = points.shape[1] > 1 and most_levels >= max(0.8 * len(distinct), 2 * MIN_GROUP_SIZE)
    return distinct if are_copies else rows


@dataclass(frozen=True, eq=False)
class Network:
    """The nearest-neighbour graph of the sampled rows."""

    points: Floats
    #: The indices of each row's nearest rows, starting with the row itself.
    links: Ints
    #: Sparse, rows by rows: how long each link is.
    lengths: Any
    #: Sparse, rows by rows. A link's weight is the number of neighbours that its two rows share.
    weights: Any
    #: For each row, the index of the local density peak that it climbs to.
    basins: Ints

    def limit_by_path_distance(self, statistic: float, first: Ints, second: Ints) -> float:
        """Lower a valley's statistic if the valley fades when distance is measured along links.

        One curved cluster, projected onto a straight line, shows two peaks. Along its own length it
        shows none. `first` and `second` are the rows on either side.
        """
        from scipy.sparse.csgraph import dijkstra

        if statistic < 1 or self.points.shape[1] > _MAX_PATH_DIMENSIONS:
            return statistic
        rows = np.r_[first, second]
        graph = self.lengths[rows][:, rows]
        from_first = dijkstra(graph, directed=False, indices=range(len(first)), min_only=True)
        if np.isinf(from_first).any():
            return statistic
        from_end = dijkstra(graph, directed=False, indices=from_first.argmax())
        positions = dijkstra(graph, directed=False, indices=from_end.argmax()) - from_end
        one, other = np.split(positions[:, None], [len(first)])
        return min(statistic, _PATH_ALLOWANCE * valley_statistic(one, other))


def build_network(points: Floats) -> Network:
    """Link each row to its nearest neighbours, and find the basin that it belongs to."""
    from scipy import sparse

    size = len(points)
    count = min(LINKS_PER_ROW, max(size // 8, MIN_GROUP_SIZE))
    distances, weak_links = nearest(points, points, min(_WEAK_LINKS_PER_ROW, size // 2) + 1)
    distances, links = distances[:, : count + 1], weak_links[:, : count + 1]
    density_rank = np.argsort(np.argsort(-distances.sum(axis=1), kind="stable"))
    # Each row points to the denser of itself and its nearest neighbour. Following the pointers, in
    # strides that double, leads to a local peak.
    peak = links[np.arange(size), density_rank[links[:, :2]].argmax(axis=1)]
    for _ in range(size.bit_length()):
        peak = peak[peak]

    def adjacency(targets: Ints, values: Floats | float = 1.0) -> Any:
        row_starts = np.arange(0, targets.size + 1, targets.shape[1])
        return sparse.csr_array(
            ((np.ones(targets.shape) * values).ravel(), targets.flatten(), row_starts), (size, size)
        )

    linked, weak = adjacency(links), adjacency(weak_links) * 1e-6
    weights = (linked + linked.T) * (linked @ linked.T) + weak + weak.T
    return Network(points, links, adjacency(links, distances + 1e-12), weights, peak)

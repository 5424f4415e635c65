"""Choosing the grouping that best sums rows up, by its silhouette (Rousseeuw 1987)."""

from collections.abc import Sequence

import numpy as np

from nbfreq_desktop.engine.common import Floats, Ints

#: The most parts that a cut has unless the user asks for more.
MOST_PARTS = 8
#: A silhouette takes every pair of rows, so it is taken on a sample of this many.
MOST_COMPARED = 1_500
# A finer level of groups is preferred unless its silhouette is below this share of the best, since
# its gaps are real too. Tuned: it keeps the three kinds of penguin, and joins a panel's crumbs.
_GOOD_ENOUGH = 0.8
# A cut whose largest part has this share of the rows only trims a tail.
_LARGEST_PART = 0.9


def _silhouettes(points: Floats, groupings: Sequence[Ints]) -> Floats:
    """The mean silhouette of each grouping of the points; -1 for one that divides nothing."""
    from sklearn.metrics import pairwise_distances, silhouette_score

    distances, scores = pairwise_distances(points), np.full(len(groupings), -1.0)
    for k, labels in enumerate(groupings):
        if 1 < len(np.unique(labels)) < len(labels):
            scores[k] = silhouette_score(distances, labels, metric="precomputed")
    return scores


def best_level(points: Floats, groupings: Sequence[Ints]) -> int:
    """The index of the finest of these nested groupings whose silhouette is near the best."""
    scores = _silhouettes(points, groupings)
    return int(np.flatnonzero(scores >= min(scores.max(), _GOOD_ENOUGH * scores.max()))[-1])


def best_cut(points: Floats, groupings: Sequence[Ints]) -> int:
    """The index of the cut with the best silhouette, if possible of those that divide the bulk."""
    trims_tail = [np.bincount(labels).max() >= _LARGEST_PART * len(labels) for labels in groupings]
    return int(np.lexsort((-_silhouettes(points, groupings), trims_tail))[0])


def k_means_centres(points: Floats, count: int) -> Floats:
    """The centres of a k-means cut. There must be at least `count` different points."""
    from sklearn.cluster import KMeans

    return KMeans(count, n_init=3, random_state=0).fit(points).cluster_centers_

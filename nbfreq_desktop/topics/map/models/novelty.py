"""Which items are unlike those that a classifier learned from.

A classifier must name one of its classes, and is surest far from all of them. So each item is held
against the training items of every class in turn. The rule is our own.
"""

import numpy as np

from nbfreq_desktop.topics.map.vectors.building import Vectors
from nbfreq_desktop.topics.map.vectors.items import Items
from nbfreq_desktop.topics.map.vectors.signals import Signals
from nbfreq_desktop.topics.map.vectors.words import BagOfWords

_MOST_COMPARED = 2_000
# An item is unlike a class if it lies beyond the class's range by this share of that range, and by
# more where few items gave the range. Tuned, so that about 1 in 100 ordinary items is flagged.
_MARGIN, _MARGIN_PER_FEW = 0.25, 10


def _beyond(values: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """1 for a value far above those that are usual, -1 for one far below, and else 0."""
    low, high = np.quantile(usual, [0.005, 0.995])
    margin = (_MARGIN + _MARGIN_PER_FEW / len(usual)) * (high - low) + 1e-9 * max(-low, high)
    return (values > high + margin).astype(int) - (values < low - margin)


def _textures(signals: Signals) -> np.ndarray:
    """Each signal's log SD and log roughness. A blank one is near all others, but not in these."""
    sizes = [(a.std(), abs(np.diff(a)).sum() / a.size) for a in signals.arrays]
    return np.log(np.array(sizes) + 1e-3 * np.median(sizes) + 1e-300).T


def unlike_training(items: Items, vectors: Vectors) -> np.ndarray:
    """A mask of the items without a label that are unlike every class of those with one."""
    from sklearn.neighbors import NearestNeighbors

    matrix, content = vectors.matrix, items.content
    textures = _textures(content) if isinstance(content, Signals) else ()
    unlike = items.labels < 0
    for label in np.unique(items.labels[items.labels >= 0]):
        known, new = np.flatnonzero(items.labels == label), np.flatnonzero(unlike)
        known = known[:: len(known) // _MOST_COMPARED + 1]
        if len(known) < 2 or not len(new):
            continue
        search = NearestNeighbors(n_neighbors=1).fit(matrix[known])
        distances = search.kneighbors(matrix[new])[0][:, 0]
        unlike[new] = _beyond(distances, search.kneighbors()[0][:, 0]) > 0
        for measure in textures:
            unlike[new] |= _beyond(measure[new], measure[known]) != 0
    if isinstance(content, BagOfWords):
        # A text with no known word is classed by the intercept alone.
        unlike |= (items.labels < 0) & (np.diff(matrix.indptr) == 0)
    return unlike

"""t-SNE: a layout that keeps neighbours together, and no longer distance."""

import numpy as np

from nbfreq_desktop.engine.clustering.neighbours import nearest, searched_rows
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.isolation import in_child
from nbfreq_desktop.progress import Progress

#: Rows that are laid out. Each of the others is put beside the nearest of them.
MOST_LAID_OUT = 2_500
PERPLEXITY = 30
_FEWEST = 10


def _lay_out(points: np.ndarray, seed: int) -> np.ndarray:
    from sklearn.manifold import TSNE

    perplexity = min(PERPLEXITY, (len(points) - 1) / 3)
    start = "pca" if points.shape[1] > 1 else "random"
    model = TSNE(perplexity=perplexity, init=start, max_iter=750, random_state=seed)
    return model.fit_transform(points).astype(float)


def tsne(points: np.ndarray, seed: int, progress: Progress) -> np.ndarray:
    sample = np.unique(points[searched_rows(points, MOST_LAID_OUT)], axis=0)
    if len(sample) < _FEWEST:
        raise UserError(f"t-SNE needs {_FEWEST} different rows; choose the other layout.")
    # It reports no progress, and only a child process can be cancelled within it.
    places = in_child(progress, _lay_out, sample, seed)
    distances, neighbours = nearest(points, sample, 2, progress)
    first, second = places[neighbours.T]
    # Towards the second nearest, but never so far as into the void between two clumps.
    step = (second - first) * (
        distances[:, :1] / np.maximum(distances.sum(axis=1), 1e-300)[:, None]
    )
    return first + step / np.maximum(np.linalg.norm(step, axis=1, keepdims=True), 1)

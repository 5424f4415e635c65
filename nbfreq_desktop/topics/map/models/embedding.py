"""t-SNE: a layout that keeps neighbours together, but does not preserve distances."""

import numpy as np

from nbfreq_desktop.engine.clustering.neighbours import nearest, searched_rows
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.isolation import call_in_subprocess
from nbfreq_desktop.progress import Progress

#: t-SNE runs on a sample of this many rows. Each other row is put beside the nearest of them.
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
    """Each point's position in two dimensions."""
    sample = np.unique(points[searched_rows(points, MOST_LAID_OUT)], axis=0)
    if len(sample) < _FEWEST:
        raise UserError(f"t-SNE needs {_FEWEST} different rows; choose the other layout.")
    # scikit-learn's t-SNE reports no progress, so it runs in a process that Cancel can end.
    positions = call_in_subprocess(progress, _lay_out, sample, seed)
    distances, neighbours = nearest(points, sample, 2, progress)
    first, second = positions[neighbours.T]
    # Move from the nearest sampled row towards the second nearest, by at most one unit, so that no
    # row lands in the empty space between two clumps.
    step = (second - first) * (
        distances[:, :1] / np.maximum(distances.sum(axis=1), 1e-300)[:, None]
    )
    return first + step / np.maximum(np.linalg.norm(step, axis=1, keepdims=True), 1)

"""Principal components, of dense and sparse vectors alike."""

from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.setup.map_choices import COMPONENTS
from nbfreq_desktop.topics.map.threads import one_thread

# With no more rows or features than this for each component, a full decomposition is the quicker.
_NARROW = 4


@dataclass(frozen=True, eq=False)
class Projection:
    #: Items by components.
    scores: np.ndarray
    #: Components by features. Each has length 1, and its largest weight is positive.
    weights: np.ndarray
    #: Each component's share of the variance.
    explained: np.ndarray


def project(matrix: Any, progress: Progress = silent, most: int = COMPONENTS) -> Projection:
    from sklearn.utils.sparsefuncs import mean_variance_axis

    narrow = min(matrix.shape) <= _NARROW * most
    if narrow and not isinstance(matrix, np.ndarray):
        matrix = matrix.toarray()
    if isinstance(matrix, np.ndarray):
        # Taking the first row away first leaves a constant feature exactly zero.
        matrix = matrix - matrix[0]
        matrix -= matrix.mean(axis=0)
        mean, total = np.zeros(matrix.shape[1]), np.einsum("ij,ij->", matrix, matrix)
    else:
        mean, variances = mean_variance_axis(matrix, axis=0)
        total = variances[variances > 1e-24 * mean**2].sum() * matrix.shape[0]
    if not total > 0:
        raise UserError(
            "All rows have the same vector, so there is no shape; choose other columns."
        )
    if narrow:
        _, lengths, weights = np.linalg.svd(matrix, full_matrices=False)
    else:
        lengths, weights = _leading(matrix, mean, np.sqrt(total), most, progress)
    order = np.argsort(-lengths)[:most]
    order = order[lengths[order] > 1e-7 * lengths.max()]
    weights = weights[order]
    weights *= np.sign(np.take_along_axis(weights, abs(weights).argmax(axis=1)[:, None], 1))
    return Projection(matrix @ weights.T - weights @ mean, weights, lengths[order] ** 2 / total)


def _leading(
    matrix: Any, mean: np.ndarray, size: float, most: int, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Centres inside each product, which keeps a matrix sparse and lets Cancel be heard."""
    from scipy.sparse.linalg import LinearOperator, svds

    calls = count()

    def times(vector: np.ndarray) -> np.ndarray:
        progress(1 - 0.97 ** next(calls))
        return (matrix @ vector.ravel() - mean @ vector.ravel()) / size

    def transposed_times(vector: np.ndarray) -> np.ndarray:
        return (vector.ravel() @ matrix - mean * vector.sum()) / size

    centred = LinearOperator(matrix.shape, times, transposed_times, dtype=float)
    start = np.random.default_rng(0).normal(size=min(matrix.shape))
    with one_thread():
        _, lengths, weights = svds(centred, most, tol=1e-5, v0=start)
    return lengths * size, weights

"""Principal components, of dense and sparse vectors alike.

scikit-learn's PCA is not used: it cannot be cancelled, and where two weights tie, as those of a
yes-or-no column do, it can flip a component that a saved study's filter depends on.
"""

from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.setup.map_choices import COMPONENTS
from nbfreq_desktop.topics.map.threads import one_thread

# With no more rows or features than this for each component, a full decomposition is the quicker.
_FULL_SVD_RATIO = 4
# A component whose singular value is below this share of the largest is only rounding error.
_NEGLIGIBLE = 1e-7


@dataclass(frozen=True, eq=False)
class Projection:
    """The result of a principal component analysis (PCA)."""

    #: Items by components.
    scores: np.ndarray
    #: Components by features. Each has length 1, and its largest weight is positive.
    weights: np.ndarray
    #: Each component's share of the variance.
    explained: np.ndarray


def project(matrix: Any, progress: Progress = silent, most: int = COMPONENTS) -> Projection:
    """The first `most` principal components of a matrix of items by features, dense or sparse."""
    from sklearn.utils.sparsefuncs import mean_variance_axis

    is_small = min(matrix.shape) <= _FULL_SVD_RATIO * most
    if is_small and not isinstance(matrix, np.ndarray):
        matrix = matrix.toarray()
    if isinstance(matrix, np.ndarray):
        # Subtracting the first row first leaves a constant feature exactly zero.
        matrix = matrix - matrix[0]
        matrix -= matrix.mean(axis=0)
        mean, sum_of_squares = np.zeros(matrix.shape[1]), np.einsum("ij,ij->", matrix, matrix)
    else:
        mean, variances = mean_variance_axis(matrix, axis=0)
        sum_of_squares = variances[variances > 1e-24 * mean**2].sum() * matrix.shape[0]
    if not sum_of_squares > 0:
        raise UserError(
            "All rows have the same vector, so there is no shape; choose other columns."
        )
    if is_small:
        _, singular_values, weights = np.linalg.svd(matrix, full_matrices=False)
    else:
        singular_values, weights = _leading_components(
            matrix, mean, np.sqrt(sum_of_squares), most, progress
        )
    kept = np.argsort(-singular_values)[:most]
    kept = kept[singular_values[kept] > _NEGLIGIBLE * singular_values.max()]
    weights, explained = weights[kept], singular_values[kept] ** 2 / sum_of_squares
    # Rounded, so that the first of two equal weights sets the sign on every processor.
    largest = np.take_along_axis(weights, abs(weights).round(9).argmax(axis=1)[:, None], axis=1)
    weights *= np.sign(largest)
    return Projection(matrix @ weights.T - weights @ mean, weights, explained)


def _leading_components(
    matrix: Any, mean: np.ndarray, norm: float, most: int, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """The largest singular values of the centred matrix, and their components, by ARPACK.

    Each matrix product reports progress, so that the user can cancel. It also does the centring, so
    that a sparse matrix stays sparse.
    """
    from scipy.sparse.linalg import LinearOperator, svds

    calls = count()

    def times(vector: np.ndarray) -> np.ndarray:
        progress(1 - 0.97 ** next(calls))
        return (matrix @ vector.ravel() - mean @ vector.ravel()) / norm

    def transposed_times(vector: np.ndarray) -> np.ndarray:
        return (vector.ravel() @ matrix - mean * vector.sum()) / norm

    centred = LinearOperator(matrix.shape, times, transposed_times, dtype=float)
    start = np.random.default_rng(0).normal(size=min(matrix.shape))
    with one_thread():
        _, singular_values, weights = svds(centred, most, tol=1e-5, v0=start)
    return singular_values * norm, weights

"""How well a column's categories tell which peak a row is in."""

from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine.common import Floats, Ints


@dataclass(frozen=True, eq=False)
class Explanation:
    """How categories predict peaks, scored leave-one-out so that tiny categories gain nothing."""

    #: From 0, no better than knowing nothing, to 1: Goodman and Kruskal's τ.
    score: float
    #: The share of the rows that are in the commonest peak of their category.
    right: float
    #: Categories × peaks: the rows, or their weight.
    table: Floats


def explain(
    peaks: Ints, categories: Ints, amounts: Floats | None = None, counted: bool = False
) -> Explanation:
    """Peaks and categories are numbered from 0. `amounts` are weights, or counts if `counted`."""
    amounts = np.ones(len(peaks)) if amounts is None else amounts
    shape = int(categories.max()) + 1, int(peaks.max()) + 1
    table = np.bincount(categories * shape[1] + peaks, amounts, shape[0] * shape[1]).reshape(shape)
    overall, truth = table.sum(axis=0) / table.sum(), np.eye(shape[1])[peaks]
    others = table[categories] - truth * (1 if counted else amounts[:, None])
    # One typical row's worth of the overall shares stands in where a category has no other row.
    others += overall * (1 if counted else amounts.mean())
    others /= others.sum(axis=1, keepdims=True)
    error = np.average(((others - truth) ** 2).sum(axis=1), weights=amounts)
    right = np.average(others.argmax(axis=1) == peaks, weights=amounts)
    return Explanation(
        max(0.0, float(1 - error / (1 - overall @ overall))), float(right), table.astype(float)
    )

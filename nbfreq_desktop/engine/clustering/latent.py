"""Continuous values that could lie behind columns of yes or no, or of very few levels.

Correlated answers pile up at "all no" and "all yes", even if they come from one smooth trait. So a
gap among them counts only if it remains in the trait.
"""

import numpy as np

from nbfreq_desktop.engine.common import Floats

# With more levels, as ratings from 1 to 5 have, one cloud does not pile up enough to show a gap.
_MOST_LEVELS = 4
# The correlations settle within this many rounds.
_ROUNDS = 20
# The work grows with the square of the columns, and so many are pixels or words, not answers.
_MOST_COLUMNS = 200


def latent_values(points: Floats) -> Floats | None:
    """The rows, with each column of two to four levels replaced by a draw of what it cuts.

    Such a column is taken for a normal variable that was cut at thresholds, as for polychoric
    correlations. Its values are drawn given the rest of the row by Gibbs sampling, and keep the
    column's spread. None if there is no such column.
    """
    from scipy.special import ndtr, ndtri

    rows, width = points.shape
    if width > _MOST_COLUMNS:
        return None
    limits = {}
    for column, values in enumerate(points.T):
        _, levels, counts = np.unique(values, return_inverse=True, return_counts=True)
        if 1 < len(counts) <= _MOST_LEVELS:
            thresholds = ndtri(np.r_[0, counts.cumsum()] / rows)
            limits[column] = thresholds[levels], thresholds[levels + 1]
    if not limits:
        return None
    random, spreads = np.random.default_rng(0), points.std(axis=0)
    # Scaled to a range of 1 first, since the squares of tiny numbers vanish.
    scores = (points - points.min(axis=0)) / np.maximum(np.ptp(points, axis=0), 1e-300)
    scores = (scores - scores.mean(axis=0)) / np.maximum(scores.std(axis=0), 1e-9)
    for _ in range(_ROUNDS):
        precision = np.linalg.inv(scores.T @ scores / rows + (0.01 + 1 / rows) * np.eye(width))
        for column, (low, high) in limits.items():
            sd = precision[column, column] ** -0.5
            mean = scores[:, column] - scores @ precision[column] * sd**2
            below, above = ndtr((low - mean) / sd), ndtr((high - mean) / sd)
            shares = np.clip(below + random.random(rows) * (above - below), 1e-9, 1 - 1e-9)
            drawn = np.clip(mean + sd * ndtri(shares), low, high)
            scores[:, column] = drawn / drawn.std()
    return scores * spreads

"""A test for a valley of low density between two sets of rows.

The rows are projected onto the line that best separates the sets (a ridge-regularised linear
discriminant). A mixture of two normal curves is then compared with the best single peak by their
likelihoods. The test and its constants are tuned, and not taken from a published method.
"""

import math

import numpy as np

from nbfreq_desktop.engine.common import Floats, Mask

# Shrinks the discriminant towards the line between the two means, which is steadier with few rows.
_RIDGE = 0.1
# Rows farther from the midpoint than this many times the distance between the sets are ignored.
_MAX_DISTANCE = 2.5
# For speed, the curves are fitted to at most this many evenly spaced quantiles.
_MOST_SCORES = 200
# Of expectation-maximisation, and of 2-means.
_ITERATIONS = 12
# The weight, in rows, of a prior that both peaks are equally wide. It stops either from collapsing
# onto a few rows.
_EQUAL_VARIANCE_PRIOR = 5
# The density in the valley may be at most this share of the lower peak's. On whitened axes it must
# be lower, since a group that was cut from its neighbour has a blunt edge that can pass for a peak.
_MAX_FLOOR, _MAX_FLOOR_WHITENED = 0.95, 0.6
_FEWEST_IN_A_PEAK = 4
# The principal axes that are searched, plain and whitened. With more axes, or fewer rows for each,
# some direction would show a valley by chance.
_MAIN_AXES, _MOST_AXES, _MIN_ROWS_PER_AXIS = 2, 8, 15
# The shapes that one peak may take: skewed either way, and from pointed to flat-topped.
_SKEWS = np.array([0.3, 0.6, 0.8, 0.93])
_POWERS = (1, 2, 4, 10)


def _discriminant_scores(first: Floats, second: Floats) -> Floats | None:
    """Each row's position on the discriminant, scaled so that the sets' medians are 0 and 1.

    None if no line separates the sets.
    """
    points = np.concatenate([first, second])
    points -= points.mean(axis=0)
    contrast = np.r_[np.full(len(first), -1 / len(first)), np.full(len(second), 1 / len(second))]
    scatter = points.T @ points
    ridge = (_RIDGE + len(scatter) / len(points)) * scatter.trace() / len(scatter)
    if not ridge > 0:
        return None
    solved = points @ np.linalg.inv(scatter + ridge * np.eye(len(scatter)))
    # Leave one out: each row is scored by the discriminant of the other rows. Otherwise overfitting
    # would open a gap between any two sets.
    leverage = np.einsum("ij,ij->i", points, solved) + 1 / len(points)
    scores = (solved @ (contrast @ points) - leverage * contrast) / (1 - leverage)
    low, high = np.median(scores[: len(first)]), np.median(scores[len(first) :])
    return (scores - low) / (high - low) if high > low else None


def _one_peak_log_likelihood(scores: Floats) -> float:
    """The mean log-likelihood of the best single peak.

    The candidates are generalised normal distributions of each of the `_POWERS`, on an axis that is
    warped logarithmically by each of the `_SKEWS`.
    """
    spread = scores.std()
    standardised = (scores - scores.mean()) / spread
    skews = np.r_[_SKEWS / -standardised.min(), 1e-6, -_SKEWS / standardised.max()][:, None]
    log_stretch = np.log1p(skews * standardised)
    warped = log_stretch / skews
    centres = np.stack([warped.mean(axis=1), (warped.min(axis=1) + warped.max(axis=1)) / 2])
    deviations, best = abs(warped - centres[..., None]), -math.inf
    for power in _POWERS:
        fits = -(np.log(power * (deviations**power).mean(axis=2)) + 1) / power - log_stretch.mean(
            axis=1
        )
        best = max(best, fits.max() + math.log(power / 2) - math.lgamma(1 / power))
    return best - math.log(spread)


def _two_peak_log_likelihood(
    scores: Floats, rows_per_score: float, max_floor: float
) -> float | None:
    """The mean log-likelihood of a mixture of two normal curves; None if it has no valley.

    It is fitted by expectation-maximisation. Each score stands for `rows_per_score` rows.
    """
    responsibilities = np.array([scores < 0.5, scores >= 0.5], float)
    prior = _EQUAL_VARIANCE_PRIOR / rows_per_score

    def densities(at: Floats) -> Floats:
        heights = counts / len(scores) / np.sqrt(2 * np.pi * variances)
        return heights * np.exp(-((at - means) ** 2) / variances / 2) + 1e-300

    for _ in range(_ITERATIONS):
        counts = responsibilities.sum(axis=1, keepdims=True) + 1e-9
        means = responsibilities @ scores[:, None] / counts
        squares = (responsibilities * (scores - means) ** 2).sum(axis=1, keepdims=True)
        variances = (squares + prior * squares.sum() / len(scores)) / (counts + prior) + 1e-6
        responsibilities = densities(scores)
        responsibilities /= responsibilities.sum(axis=0)
    curve = densities(np.linspace(means[0, 0], means[1, 0], 30)).sum(axis=0)
    lower_peak = np.minimum(np.maximum.accumulate(curve), np.maximum.accumulate(curve[::-1])[::-1])
    if (curve / lower_peak).min() > max_floor or counts.min() * rows_per_score < _FEWEST_IN_A_PEAK:
        return None
    return float(np.log(densities(scores).sum(axis=0)).mean())


def valley_statistic(first: Floats, second: Floats, max_floor: float = _MAX_FLOOR) -> float:
    """The square root of the likelihood-ratio statistic for two peaks against one.

    `first` and `second` are rows by columns. It is 0 where there is no valley between them.
    """
    if (scores := _discriminant_scores(first, second)) is None:
        return 0.0
    scores = np.sort(scores[abs(scores - 0.5) < _MAX_DISTANCE])
    if (rows := len(scores)) < 2 * _FEWEST_IN_A_PEAK:
        return 0.0
    kept = min(rows, _MOST_SCORES)
    scores = scores[((np.arange(kept) + 0.5) * rows / kept).astype(int)]
    if (two_peaks := _two_peak_log_likelihood(scores, rows / kept, max_floor)) is None:
        return 0.0
    return math.sqrt(max(2 * rows * (two_peaks - _one_peak_log_likelihood(scores)), 0))


def best_valley_within(points: Floats, whitened: bool) -> tuple[float, Mask]:
    """Search one cluster for a valley, by 2-means started from each of its main principal axes.

    Returns the highest `valley_statistic`, and a mask of the rows on one side of that valley.

    `whitened` scales the axes to equal variance. Where overall size dominates every measurement, as
    in animals, kinds differ along a short axis that hardly affects plain distances.
    """
    axes, singular_values, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    rank = int((singular_values > 1e-6 * singular_values[0]).sum())
    axis_count = min(
        _MOST_AXES if whitened else _MAIN_AXES, len(points) // _MIN_ROWS_PER_AXIS, rank
    )
    points, best = (
        axes[:, :axis_count] if whitened else axes * singular_values,
        (0.0, np.zeros(len(points), bool)),
    )
    for side in (points[:, :axis_count] > 0).T:
        for _ in range(_ITERATIONS):
            one, other = points[side].mean(axis=0), points[~side].mean(axis=0)
            side = (points - (one + other) / 2) @ (one - other) > 0
        if _FEWEST_IN_A_PEAK < side.sum() < len(side) - _FEWEST_IN_A_PEAK:
            statistic = valley_statistic(
                points[side], points[~side], _MAX_FLOOR_WHITENED if whitened else _MAX_FLOOR
            )
            best = (statistic, side) if statistic > best[0] else best
    return best

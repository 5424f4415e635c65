"""Whether a valley lies between two sets of rows, judged on the line that best tells them apart."""

import math

import numpy as np

from nbfreq_desktop.engine.common import Floats, Mask

# Shrinks the line towards that between the two means, which is steadier where rows are few.
_RIDGE = 0.1
# Rows farther from the middle than this many times the distance between the sets are strays.
_REACH = 2.5
_MOST_PLACES, _ROUNDS = 200, 12
# Rows' worth of belief that both peaks are equally wide, so that neither shrinks onto a few rows.
_ALIKE = 5
# The valley's floor may be at most this share of the lower peak. On evened axes it must be deeper,
# since a group that was cut from its neighbour has a blunt edge, which can pass for a peak.
_FLOOR, _EVENED_FLOOR = 0.95, 0.6
_FEWEST_IN_A_PEAK = 4
# With more axes, or fewer rows to each, some line would show a valley by chance.
_MAIN_AXES, _MOST_AXES, _ROWS_TO_AN_AXIS = 2, 8, 15
# The shapes that one peak may take: skewed either way, and from pointed to flat-topped.
_SKEWS = np.array([0.3, 0.6, 0.8, 0.93])
_POWERS = (1, 2, 4, 10)


def _places(first: Floats, second: Floats) -> Floats | None:
    """Each row's place on the line, with the sets' medians at 0 and 1."""
    points = np.concatenate([first, second])
    points -= points.mean(axis=0)
    side = np.r_[np.full(len(first), -1 / len(first)), np.full(len(second), 1 / len(second))]
    scatter = points.T @ points
    ridge = (_RIDGE + len(scatter) / len(points)) * scatter.trace() / len(scatter)
    if not ridge > 0:
        return None
    solved = points @ np.linalg.inv(scatter + ridge * np.eye(len(scatter)))
    # Each row is placed by the line of the other rows, or it would help to dig its own valley.
    own = np.einsum("ij,ij->i", points, solved) + 1 / len(points)
    places = (solved @ (side @ points) - own * side) / (1 - own)
    low, high = np.median(places[: len(first)]), np.median(places[len(first) :])
    return (places - low) / (high - low) if high > low else None


def _one_peak(places: Floats) -> float:
    """The mean log-likelihood of the best single peak: a generalised normal on a warped axis."""
    spread = places.std()
    unit = (places - places.mean()) / spread
    skews = np.r_[_SKEWS / -unit.min(), 1e-6, -_SKEWS / unit.max()][:, None]
    stretch = np.log1p(skews * unit)
    warped = stretch / skews
    centres = np.stack([warped.mean(axis=1), (warped.min(axis=1) + warped.max(axis=1)) / 2])
    away, best = abs(warped - centres[..., None]), -math.inf
    for power in _POWERS:
        fits = -(np.log(power * (away**power).mean(axis=2)) + 1) / power - stretch.mean(axis=1)
        best = max(best, fits.max() + math.log(power / 2) - math.lgamma(1 / power))
    return best - math.log(spread)


def _two_peaks(places: Floats, rows_each: float, floor: float) -> float | None:
    """The mean log-likelihood of two normal curves; None if they leave no valley."""
    belongs, prior = np.array([places < 0.5, places >= 0.5], float), _ALIKE / rows_each

    def curves(at: Floats) -> Floats:
        heights = counts / len(places) / np.sqrt(2 * np.pi * variances)
        return heights * np.exp(-((at - means) ** 2) / variances / 2) + 1e-300

    for _ in range(_ROUNDS):
        counts = belongs.sum(axis=1, keepdims=True) + 1e-9
        means = belongs @ places[:, None] / counts
        squares = (belongs * (places - means) ** 2).sum(axis=1, keepdims=True)
        variances = (squares + prior * squares.sum() / len(places)) / (counts + prior) + 1e-6
        belongs = curves(places)
        belongs /= belongs.sum(axis=0)
    curve = curves(np.linspace(means[0, 0], means[1, 0], 30)).sum(axis=0)
    rim = np.minimum(np.maximum.accumulate(curve), np.maximum.accumulate(curve[::-1])[::-1])
    if (curve / rim).min() > floor or counts.min() * rows_each < _FEWEST_IN_A_PEAK:
        return None
    return float(np.log(curves(places).sum(axis=0)).mean())


def valley(first: Floats, second: Floats, floor: float = _FLOOR) -> float:
    """The evidence for two peaks over one, as the root of the likelihood-ratio statistic."""
    if (places := _places(first, second)) is None:
        return 0.0
    places = np.sort(places[abs(places - 0.5) < _REACH])
    if (rows := len(places)) < 2 * _FEWEST_IN_A_PEAK:
        return 0.0
    kept = min(rows, _MOST_PLACES)
    places = places[((np.arange(kept) + 0.5) * rows / kept).astype(int)]
    if (two := _two_peaks(places, rows / kept, floor)) is None:
        return 0.0
    return math.sqrt(max(2 * rows * (two - _one_peak(places)), 0))


def valley_within(points: Floats, evened: bool) -> tuple[float, Mask]:
    """The best valley that 2-means finds from each main axis of one set, and the rows on one side.

    `evened` makes the axes equally long. Where size rules every measurement, as in animals, kinds
    differ along a short axis that distances hardly see.
    """
    axes, lengths, _ = np.linalg.svd(points - points.mean(axis=0), full_matrices=False)
    real = int((lengths > 1e-6 * lengths[0]).sum())
    most = min(_MOST_AXES if evened else _MAIN_AXES, len(points) // _ROWS_TO_AN_AXIS, real)
    points, best = axes[:, :most] if evened else axes * lengths, (0.0, np.zeros(len(points), bool))
    for side in (points[:, :most] > 0).T:
        for _ in range(_ROUNDS):
            one, other = points[side].mean(axis=0), points[~side].mean(axis=0)
            side = (points - (one + other) / 2) @ (one - other) > 0
        if _FEWEST_IN_A_PEAK < side.sum() < len(side) - _FEWEST_IN_A_PEAK:
            found = valley(points[side], points[~side], _EVENED_FLOOR if evened else _FLOOR)
            best = (found, side) if found > best[0] else best
    return best

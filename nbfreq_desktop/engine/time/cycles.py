"""Finding a cycle in a series, so that it can be taken out before changes are looked for.

A cycle is a few harmonics, fitted beside a line by Cochrane and Orcutt's regression for AR(1)
noise. The number of harmonics, which may be none, is chosen by Schwarz's criterion.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine.common import Floats
from nbfreq_desktop.engine.time.levels import block_starts, run_means, run_starts
from nbfreq_desktop.engine.time.segments import (
    MOST_STEPS,
    segmentations,
    shortest_stretch,
    stretch_means,
)

#: In seconds.
DAY, WEEK, YEAR = 86_400.0, 604_800.0, 31_556_952.0
#: A record of two whole years spans a little under two, from its first reading to its last.
FEWEST_REPEATS = 1.75
#: Enough for any pattern of the twelve months.
_MOST_HARMONICS = 6
#: Readings are averaged in this many parts of a period, and at most so many parts are fitted.
_PARTS, _MOST_PARTS = 48, 4096
#: The points at which a fitted cycle is tabulated: a multiple of 7, 12 and 48.
_PHASES = 2016
#: The periodogram is this many times finer than the Fourier frequencies.
_OVERSAMPLING = 16
_FEWEST_READINGS = 16


@dataclass(frozen=True, eq=False)
class Cycle:
    """A pattern that repeats.

    Attributes
    ----------
    period
        Its length, in the unit of the times.
    shape
        Its values at even steps through one period, from time 0.
    parameters
        How many were fitted.
    score
        Twice the log likelihood that it gains, less Schwarz's penalty.
    """

    period: float
    shape: Floats
    parameters: int
    score: float

    def at(self, times: Floats) -> Floats:
        phases = np.rint(times * (_PHASES / self.period)).astype(np.int64)
        return self.shape[phases % _PHASES]


def take_out_cycles(
    times: Floats, values: Floats, periods: Sequence[float]
) -> tuple[Floats, list[Cycle]]:
    """The values without their clear cycles, and those cycles.

    Each of `periods` is tried, and then the strongest period of what is left.
    """
    cycles = []
    for period in (*periods, None):
        cycle = fit_cycle(times, values, period) if period else _strongest_cycle(times, values)
        if cycle is not None:
            pattern = cycle.at(times)
            values = values - pattern + pattern.mean()
            cycles.append(cycle)
    return values, cycles


def fit_cycle(times: Floats, values: Floats, period: float, searched: bool = False) -> Cycle | None:
    """The cycle of this period in a series with ascending times; None unless it is clear.

    A period that was `searched` for counts as three more parameters.
    """
    if len(times) < _FEWEST_READINGS or times[-1] - times[0] < FEWEST_REPEATS * period:
        return None
    starts = run_starts(np.rint(times * (_PARTS / period)))
    end = starts[_MOST_PARTS] if len(starts) > _MOST_PARTS else len(times)
    turns, values = (run_means(each[:end], starts[:_MOST_PARTS]) for each in (times, values))
    turns, size = turns / period, len(turns)
    # A harmonic needs two readings in each of its waves; months are not all equally long.
    most = min(_MOST_HARMONICS, int(0.52 / np.median(np.diff(turns))), size // 6)
    if not most or not 0 < (unit := np.ptp(values)) < np.inf:
        return None
    line = np.column_stack([np.ones(size), np.interp(turns, turns[[0, -1]], [-1, 1])])
    terms = np.column_stack([line, _harmonics(turns, most), (values - values.mean()) / unit])
    products = [a.T @ b for a, b in ((terms[1:], terms[1:]), (terms[1:], terms[:-1]))]
    products.append(terms[:-1].T @ terms[:-1])
    fits = [_fit_with_ar1(products, 2 + 2 * harmonics) for harmonics in range(most + 1)]
    squares = np.array([each[1] for each in fits]) + 1e-12 * products[0][-1, -1]
    parameters = 2 * np.arange(most + 1)
    penalties = (parameters + 3 * searched) * np.log(size)
    scores = (size - 3 - parameters) * np.log(squares[0] / squares) - penalties
    if not scores[best := int(scores.argmax())] > 0:
        return None
    shape = _harmonics(np.arange(_PHASES) / _PHASES, best) @ fits[best][0][2:] * unit
    return Cycle(period, shape, 2 * best, float(scores[best]))


def _harmonics(turns: Floats, count: int) -> Floats:
    """The cosine and the sine of each harmonic, as columns."""
    return np.exp(2j * np.pi * np.outer(turns % 1, np.arange(1, count + 1))).view(np.float64)


def _fit_with_ar1(products: list[Floats], used: int) -> tuple[np.ndarray, float]:
    """Regress the last column on the first `used`: the coefficients, and the squares left.

    `products` are the columns' sums of products: now with now, now with before, before with before.
    """
    columns = np.ix_(*2 * [[*range(used), -1]])
    now, across, before = (each[columns] for each in products)
    correlation = 0.0
    for _ in range(3):
        whitened = now - correlation * (across + across.T) + correlation**2 * before
        # The cut-off drops the sine of a harmonic that is read only at its zeros.
        fit = np.linalg.lstsq(whitened[:-1, :-1], whitened[:-1, -1], rcond=1e-6)[0]
        residual = np.append(-fit, 1)
        correlation = residual @ across @ residual / (residual @ before @ residual or 1)
    return fit, max(float(residual @ whitened @ residual), 0.0)


def _strongest_cycle(times: Floats, values: Floats) -> Cycle | None:
    """The cycle at the highest peak of the whitened periodogram, if it is clear."""
    if len(times) < _FEWEST_READINGS:
        return None
    starts = block_starts(len(times), _MOST_PARTS)
    times, values = run_means(times, starts), run_means(values, starts)
    spacing = max(float(np.median(np.diff(times))), np.ptp(times) / (2 * _MOST_PARTS))
    places = np.rint((times - times[0]) / spacing).astype(np.intp)
    residuals = values - np.polynomial.Polynomial.fit(places, values, 1)(places)
    correlation = residuals[1:] @ residuals[:-1] / (residuals @ residuals or 1)
    whitened = np.bincount(places[1:], residuals[1:] - correlation * residuals[:-1])
    padded = _OVERSAMPLING << len(whitened).bit_length()
    lowest = int(np.ceil(FEWEST_REPEATS * padded / places[-1]))
    peak = lowest + int(np.abs(np.fft.rfft(whitened, padded))[lowest:].argmax())
    cycles = []
    # The highest peak may be the second or third harmonic.
    for readings in padded / peak * np.arange(1, 4):
        drift = abs(round(readings) / readings - 1) * len(whitened) / readings
        period = spacing * (round(readings) if drift < 0.1 else readings)
        cycles.append(fit_cycle(times, values, float(period), searched=True))
    best = max(filter(None, cycles), key=lambda cycle: cycle.score, default=None)
    return None if best is None or _is_a_run_of_steps(best, times, values) else best


def _is_a_run_of_steps(cycle: Cycle, times: Floats, values: Floats) -> bool:
    """Whether a few steps, up and down in turn, fit better than a cycle that seldom repeats."""
    if 2 * np.ptp(times) / cycle.period > MOST_STEPS + 2:
        return False
    size = len(values)

    def criterion(residuals: Floats, parameters: int) -> float:
        return float(size * np.log(residuals.var() or 1e-300) + parameters * np.log(size))

    rest = values - cycle.at(times)
    rest = rest - np.polynomial.Polynomial.fit(times, rest, 1)(times)
    return any(
        criterion(values - stretch_means(values, cuts), 2 * len(cuts))
        < criterion(rest, cycle.parameters + 2)
        for cuts in segmentations(values, shortest_stretch(values))
    )

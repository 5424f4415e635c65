"""The shape of a series through time: the NB curve and the peaks of a moving window."""

from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine.analysis import analyze_sample
from nbfreq_desktop.engine.common import Floats, Progress, report
from nbfreq_desktop.engine.network.curves import degrees_at
from nbfreq_desktop.engine.result import Result
from nbfreq_desktop.engine.sample.design import Design
from nbfreq_desktop.engine.sample.sample import Sample
from nbfreq_desktop.engine.settings import Settings
from nbfreq_desktop.engine.time.tracks import Track, track_peaks

#: A window has at least this many readings, and is thinned to at most so many.
FEWEST_READINGS, _MOST_READINGS = 40, 3000
#: Shares from 0 to 1 by the golden ratio. Even steps could fall in with a cycle.
_SCATTERED = np.arange(_MOST_READINGS) * (5**0.5 - 1) / 2 % 1
#: A window reaches this share of the time on show to either side.
_REACH = 0.025
#: Peaks are found in at most this many windows.
_TRACED_WINDOWS = 24
#: A wait this many times the longest of the usual nine in ten is a gap.
_GAP = 1.75


def longest_usual_wait(times: Floats) -> float:
    """A wait between ascending times that is any longer than this is a gap."""
    waits = np.diff(times)
    waits = waits[waits > 0]
    some = waits[:: len(waits) // 10_000 + 1]
    return _GAP * float(np.quantile(some, 0.9, method="lower")) if len(some) else np.inf


@dataclass(frozen=True, eq=False)
class MovingShape:
    """The peaks of a moving window, and the link range that suits its curves.

    Attributes
    ----------
    gap
        The longest wait between readings that is no gap.
    times
        The middle of each window in which peaks were found.
    tracks
        Each peak, followed through those windows.
    zeta
        The median of the windows' own link ranges, on the scale of `settings`.
    """

    values: Floats
    design: Design
    settings: Settings
    period: float | None
    gap: float
    times: Floats
    tracks: list[Track]
    zeta: float

    def curves(self, times: Floats, grid: Floats, zeta: float) -> Floats:
        """The NB curve at `grid` for a window at each of `times`, as columns with a top of 1.

        A time that lies in a gap has a column of zeros.
        """
        heights = np.zeros((len(grid), len(times)))
        known: dict[tuple[int, int], Floats] = {}
        for index, rows in enumerate(_windows(self.design, times, self.gap)):
            if rows is not None and rows not in known:
                sample = _sample(self.values, self.design, rows, self.period)
                degrees = degrees_at(sample.on_scale(bool(self.settings.log10)), zeta, grid)
                known[rows] = degrees / (degrees.max() or 1)
            if rows is not None:
                heights[:, index] = known[rows]
        return heights


def _windows(design: Design, centres: Floats, gap: float) -> list[tuple[int, int] | None]:
    """The start and the stop of the rows in the window at each centre; None inside a gap."""
    times = design.times
    assert times is not None
    after = times.searchsorted(centres).clip(1, len(times) - 1)
    nearest = np.where(centres - times[after - 1] < times[after] - centres, after - 1, after)
    reach = _REACH * (centres[-1] - centres[0])
    least = (nearest - FEWEST_READINGS // 2).clip(0, len(times) - FEWEST_READINGS)
    starts, stops = (
        times.searchsorted(np.minimum(centres - reach, times[nearest])),
        times.searchsorted(np.maximum(centres + reach, times[nearest]), "right"),
    )
    is_small = stops - starts < FEWEST_READINGS
    # Rows of one time are never parted.
    starts[is_small] = times.searchsorted(times[least[is_small]])
    stops[is_small] = times.searchsorted(times[least[is_small] + FEWEST_READINGS - 1], "right")
    is_near = np.abs(times[nearest] - centres) <= max(gap, centres[1] - centres[0]) / 2
    both = zip(starts.tolist(), stops.tolist(), strict=True)
    return [rows if near else None for rows, near in zip(both, is_near, strict=True)]


def _sample(values: Floats, design: Design, rows: tuple[int, int], period: float | None) -> Sample:
    """The rows of one window, or some of them where they are many."""
    start, stop = rows
    if stop - start <= _MOST_READINGS:
        chosen = np.arange(start, stop)
    else:
        chosen = start + (_SCATTERED * (stop - start)).astype(np.intp)
    return Sample(values[chosen], period=period, **design.take(chosen).weight_arguments)


def moving_shape(
    values: Floats,
    design: Design,
    log10: bool,
    period: float | None = None,
    progress: Progress | None = None,
) -> MovingShape | None:
    """Follow the peaks of rows in the order of time; None if there are too few for two windows."""
    times, settings = design.times, Settings(log10=log10)
    assert times is not None
    if len(values) < 2 * FEWEST_READINGS or times[0] == times[-1]:
        return None
    gap = longest_usual_wait(times)
    count = int(np.clip(2 * len(values) // FEWEST_READINGS, 2, _TRACED_WINDOWS))
    windows = _windows(design, np.linspace(times[0], times[-1], count), gap)
    distinct = list(dict.fromkeys(filter(None, windows)))
    results: list[Result] = []
    for rows in distinct:
        report(progress, len(results) / len(distinct))
        results.append(analyze_sample(_sample(values, design, rows, period), settings))
        _ = results[-1].modes  # found here, where it can be cancelled
    middles = np.array([times[(start + stop) // 2] for start, stop in distinct])
    zeta = float(np.median([result.zeta for result in results]))
    return MovingShape(values, design, settings, period, gap, middles, track_peaks(results), zeta)

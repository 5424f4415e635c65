"""Each peak followed from one period to the next, whichever of them is the highest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine.common import Floats
from nbfreq_desktop.engine.compare.estimates import wrapped
from nbfreq_desktop.engine.peak_rows import Peak
from nbfreq_desktop.engine.result import Result


@dataclass(frozen=True, eq=False)
class Track:
    """One peak, followed through the periods."""

    #: The peak in each period; None where it is not there.
    peaks: list[Peak | None]

    def values_of(self, name: str) -> Floats:
        """One attribute of the peak in each period; NaN where the peak is absent."""
        return np.array([peak and getattr(peak, name) for peak in self.peaks], float)

    @property
    def intervals(self) -> Floats:
        return np.array([(peak and peak.interval) or (None, None) for peak in self.peaks], float).T


def track_peaks(results: Sequence[Result | None]) -> list[Track]:
    """Link each period's peaks to the nearest earlier ones, and sort the tracks by value.

    A track is left out if its peak is never clear and never the leading one of its period.
    """
    from scipy.optimize import linear_sum_assignment

    tracks: list[Track] = []
    latest: list[float] = []
    notable: set[int] = set()
    for index, result in enumerate(results):
        peaks = [peak for peak in result.modes if peak.kind != "flat"] if result else []
        if result is None or not peaks:
            continue
        centres = result.sample.to_position([peak.centre for peak in peaks])
        gaps = wrapped(centres[:, None] - np.array(latest), result.sample.period)
        # With squared distances, the best assignment keeps the peaks in their order.
        costs = (gaps / (np.abs(gaps).max(initial=0) or 1)) ** 2
        track_of = dict(zip(*linear_sum_assignment(costs), strict=True))
        for rank, (peak, centre) in enumerate(zip(peaks, centres, strict=True)):
            if (track_index := track_of.get(rank, len(tracks))) == len(tracks):
                tracks.append(Track([None] * len(results)))
                latest.append(centre)
            tracks[track_index].peaks[index], latest[track_index] = peak, centre
            if peak.clear or rank == 0:
                notable.add(track_index)
    return sorted((tracks[k] for k in notable), key=lambda t: np.nanmedian(t.values_of("centre")))


def main_track(tracks: Sequence[Track]) -> Track | None:
    """The peak that holds most rows over all the periods."""
    return max(tracks, key=lambda track: np.nansum(track.values_of("share")), default=None)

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
    #: The peak in each period; None where it is not there.
    modes: list[Peak | None]

    def figures(self, name: str) -> Floats:
        return np.array([mode and getattr(mode, name) for mode in self.modes], float)

    @property
    def intervals(self) -> Floats:
        return np.array([(mode and mode.interval) or (None, None) for mode in self.modes], float).T


def track_peaks(results: Sequence[Result | None]) -> list[Track]:
    """In ascending order of value. A bump that is never clear, nor a series' first, is left out."""
    from scipy.optimize import linear_sum_assignment

    tracks: list[Track] = []
    latest: list[float] = []
    notable: set[int] = set()
    for index, result in enumerate(results):
        modes = [mode for mode in result.modes if mode.kind != "flat"] if result else []
        if result is None or not modes:
            continue
        places = result.sample.to_position([mode.centre for mode in modes])
        gaps = wrapped(places[:, None] - np.array(latest), result.sample.period)
        # Squares make it cheapest for peaks to keep their order.
        costs = (gaps / (np.abs(gaps).max(initial=0) or 1)) ** 2
        owners = dict(zip(*linear_sum_assignment(costs), strict=True))
        for rank, (mode, place) in enumerate(zip(modes, places, strict=True)):
            if (owner := owners.get(rank, len(tracks))) == len(tracks):
                tracks.append(Track([None] * len(results)))
                latest.append(place)
            tracks[owner].modes[index], latest[owner] = mode, place
            if mode.clear or rank == 0:
                notable.add(owner)
    return sorted((tracks[k] for k in notable), key=lambda t: np.nanmedian(t.figures("centre")))


def main_track(tracks: Sequence[Track]) -> Track | None:
    """The peak that holds most rows over all the periods."""
    return max(tracks, key=lambda track: np.nansum(track.figures("share")), default=None)

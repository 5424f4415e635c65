"""Each peak followed from one period to the next, whichever of them is the highest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine.common import Floats
from nbfreq_desktop.engine.peak_rows import Peak
from nbfreq_desktop.engine.result import Result
from nbfreq_desktop.engine.sample.scales import shorter_way_round

#: A peak has stayed in place if it has moved under this share of the way to any rival.
_IN_PLACE = 0.5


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


def _links(before: Floats, after: Floats, period: float | None) -> dict[int, int]:
    """For each peak that goes on, by its index in `after`, its index in `before`. Both ascend.

    Peaks that have plainly stayed in place are linked first. The others are linked within the
    spaces between those, by least squares, which keeps them in their order.
    """
    from scipy.optimize import linear_sum_assignment

    gaps = np.abs(shorter_way_round(after[:, None] - before, period))
    links = {}
    for new, old in enumerate(gaps.argmin(axis=1).tolist()):
        rivals = np.append(np.delete(gaps[new], old), np.delete(gaps[:, old], new))
        if gaps[new, old] < _IN_PLACE * rivals.min(initial=np.inf):
            links[new] = old
    new_spaces, old_spaces = (
        np.cumsum(np.isin(np.arange(len(peaks)), list(fixed)))
        for peaks, fixed in ((after, links), (before, links.values()))
    )
    fixed_new, fixed_old = list(links), list(links.values())
    for space in np.intersect1d(new_spaces, old_spaces):
        news = np.setdiff1d(np.flatnonzero(new_spaces == space), fixed_new)
        olds = np.setdiff1d(np.flatnonzero(old_spaces == space), fixed_old)
        rows, columns = linear_sum_assignment((gaps[np.ix_(news, olds)] / (gaps.max() or 1)) ** 2)
        links |= zip(news[rows].tolist(), olds[columns].tolist(), strict=True)
    return links


def track_peaks(results: Sequence[Result | None]) -> list[Track]:
    """Link each period's peaks to those of the period before.

    Tracks never cross, and one that has no peak in a period has ended. A period without a result
    or without any peak is passed over. Of two tracks that share a period, the lower comes first.
    A track is left out if its peak is never clear and never the leading one of its period.
    """
    tracks: list[Track] = []
    live: list[Track] = []
    before, notable = np.empty(0), set[Track]()
    for index, result in enumerate(results):
        peaks = [peak for peak in result.modes if peak.kind != "flat"] if result else []
        if result is None or not peaks:
            continue
        ascending = sorted(peaks, key=lambda peak: peak.centre)
        after = result.sample.to_position([peak.centre for peak in ascending])
        links = _links(before, after, result.sample.period) if live else {}
        current: list[Track] = []
        for rank, peak in enumerate(ascending):
            if rank in links:
                track = live[links[rank]]
            else:
                track = Track([None] * len(results))
                tracks.insert(tracks.index(current[-1]) + 1 if current else 0, track)
            track.peaks[index] = peak
            current.append(track)
            if peak.clear or peak is peaks[0]:
                notable.add(track)
        live, before = current, after
    return [track for track in tracks if track in notable]


def main_track(tracks: Sequence[Track]) -> Track | None:
    """The peak that holds most rows over all the periods."""
    return max(tracks, key=lambda track: np.nansum(track.values_of("share")), default=None)

"""Series that follow one another in time, with each peak followed along them."""

from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine import Peak
from nbfreq_desktop.engine.time.tracks import Track, main_track, track_peaks
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.topics.compare.results.comparison import ComparedSeries, Comparison


@dataclass(frozen=True, eq=False)
class SeriesSequence:
    """Series that follow one another: all of them, or those at one level of the other factor."""

    series: list[ComparedSeries]
    #: The time of each, or else its index in the comparison.
    times: np.ndarray
    tracks: list[Track]
    #: The track that holds most rows. On the ratio scale it is never that of the zeros.
    main: Track | None


def sequences_of(comparison: Comparison, progress: Progress = silent) -> list[SeriesSequence]:
    """The series in sequences, with their peaks tracked along each."""
    timeline = comparison.timeline
    by_level: dict[tuple[str, ...], list[tuple[float, ComparedSeries]]] = {}
    for index, compared in enumerate(comparison.all_series):
        others, time = list(compared.levels), float(index)
        if timeline is not None:
            time = timeline.places[others.pop(timeline.factor)]
        by_level.setdefault(tuple(others) if timeline else (), []).append((time, compared))
    comparison.find_peaks(progress)
    sequences = []
    for timed in by_level.values():
        times, series_list = zip(*sorted(timed, key=lambda each: each[0]), strict=True)
        results = [compared.analysis and compared.analysis.selected for compared in series_list]
        tracks = track_peaks(results)
        usable = [t for t in tracks if not (comparison.log10 and 0 in t.values_of("centre"))]
        sequences.append(
            SeriesSequence(list(series_list), np.array(times), tracks, main_track(usable))
        )
    return sequences


def tracked_peaks(comparison: Comparison, progress: Progress = silent) -> list[Peak | None] | None:
    """Each analysed series' peak on the main track; None unless several run through time."""
    sequences = sequences_of(comparison, progress) if comparison.timeline else []
    if all(len(sequence.tracks) < 2 for sequence in sequences):
        return None
    found: dict[ComparedSeries, Peak | None] = {}
    for sequence in sequences:
        found |= zip(sequence.series, sequence.main.peaks if sequence.main else (), strict=False)
    return [found.get(compared) for compared in comparison.analysed]

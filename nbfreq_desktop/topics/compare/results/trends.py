"""Peaks and the network's figures from one period to the next."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine import AnalysisError, Peak, Result, Sample, analyze_sample
from nbfreq_desktop.engine.compare.tracks import Track, main_track, track_peaks
from nbfreq_desktop.progress import Progress, silent, stages
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.topics.compare.results.comparison import ComparedSeries, Comparison

#: The figures that change with the number of values, even where the distribution does not.
SIZE_BOUND = ("zeta", "homogeneity", "pg", "diameter", "avg_path_length")
# Sizes this close change ζs by under 2%.
_LIKE_SIZE = 1.1
DRAWS = 5
_LEAST_COMMON_SIZE = 30
#: A table of counts with a larger total is thinned as a table, to very nearly the size.
_MOST_DRAWN_SINGLY = 1_000_000


@dataclass(frozen=True, eq=False)
class Strand:
    """The members that follow one another: all, or those at one level of the other factor."""

    members: list[ComparedSeries]
    #: Where each stands in time, or else in the list.
    times: np.ndarray
    tracks: list[Track]
    #: The track that holds most rows. On the ratio scale it is never that of the zeros.
    main: Track | None


def strands_of(comparison: Comparison, progress: Progress = silent) -> list[Strand]:
    timeline = comparison.timeline
    lines: dict[tuple[str, ...], list[tuple[float, ComparedSeries]]] = {}
    for index, member in enumerate(comparison.members):
        others, time = list(member.levels), float(index)
        if timeline is not None:
            time = timeline.places[others.pop(timeline.factor)]
        lines.setdefault(tuple(others) if timeline else (), []).append((time, member))
    comparison.find_peaks(progress)
    strands = []
    for line in lines.values():
        times, members = zip(*sorted(line, key=lambda each: each[0]), strict=True)
        results = [member.analysis and member.analysis.selected for member in members]
        tracks = track_peaks(results)
        usable = [t for t in tracks if not (comparison.log10 and 0 in t.values_of("centre"))]
        strands.append(Strand(list(members), np.array(times), tracks, main_track(usable)))
    return strands


def tracked_peaks(comparison: Comparison, progress: Progress = silent) -> list[Peak | None] | None:
    """Each analysed member's peak on the main track, if there are several tracks through time."""
    strands = strands_of(comparison, progress) if comparison.timeline else []
    if all(len(strand.tracks) < 2 for strand in strands):
        return None
    found: dict[ComparedSeries, Peak | None] = {}
    for strand in strands:
        found |= zip(strand.members, strand.main.modes if strand.main else (), strict=False)
    return [found.get(member) for member in comparison.analysed]


def is_automatic(comparison: Comparison) -> bool:
    return comparison.analyses[0].result.settings.preset == "automatic"


def one_zeta(comparison: Comparison) -> float | None:
    """Under `automatic`, ζ follows each series' spread, so it is no ruler unless it is shared."""
    return comparison.usual_zeta if is_automatic(comparison) else comparison.shared_zeta


def landmarks(comparison: Comparison, progress: Progress = silent) -> np.ndarray:
    """What each member's rows are measured from: its mode, or under `automatic` one tracked peak.

    In a period that lacks that peak it is interpolated, and with no peak at all it is the median.
    """
    if not is_automatic(comparison):
        return comparison.figures("mode")
    found = dict(zip(comparison.members, comparison.figures("median"), strict=True))
    for strand in strands_of(comparison, progress):
        if (track := strand.main) is not None:
            centres = track.values_of("centre")
            known = np.isfinite(centres)
            filled = np.interp(strand.times, strand.times[known], centres[known])
            found |= {m: at for m, at in zip(strand.members, filled, strict=True) if m.analysis}
    return np.array([found[member] for member in comparison.members])


@dataclass(frozen=True, eq=False)
class AtEqualSize:
    """Each member's `SIZE_BOUND` figures; NaN for one that is smaller than `size`."""

    size: int
    figures: dict[str, np.ndarray]
    #: How many series were thinned, and how many were too small.
    thinned: int
    too_small: int


def at_equal_size(comparison: Comparison, progress: Progress = silent) -> AtEqualSize:
    """A larger series is thinned at random a few times, with a fixed seed, for the median."""
    sizes = np.array([analysis.result.n for analysis in comparison.analyses])
    size = int(sizes[sizes >= min(_LEAST_COMMON_SIZE, np.median(sizes))].min())
    zeta = one_zeta(comparison)
    rows = [_at_size(m.analysis, size, zeta) for m, _ in stages(comparison.members, progress)]
    figures = dict(zip(SIZE_BOUND, np.array(rows).T, strict=True))
    if zeta is not None and is_automatic(comparison):
        # From the tracked peak, so that H does not leap when another peak takes the lead.
        figures["homogeneity"] = np.divide(
            zeta,
            peaks := landmarks(comparison),
            figures["homogeneity"],
            where=np.isfinite(figures["homogeneity"]) & (peaks > 0),
        )
    return AtEqualSize(size, figures, int(sum(sizes > _LIKE_SIZE * size)), int(sum(sizes < size)))


def _thinned(sample: Sample, size: int, random: np.random.Generator) -> Sample:
    line = sample.plain
    if sample.weighting == "counts" and sample.n > _MOST_DRAWN_SINGLY:
        kept = random.binomial(line.amounts, size / sample.n)
        return Sample(line.x, counts=kept, period=sample.period)
    ranks = random.choice(sample.n, size, replace=False)
    if line.weighted:
        return Sample(line.x[ranks], weights=line.amounts[ranks], period=sample.period)
    return Sample(line.at_rank(ranks), period=sample.period)


def _at_size(analysis: Analysis | None, size: int, zeta: float | None) -> np.ndarray:
    if analysis is None or analysis.result.n < size:
        return np.full(len(SIZE_BOUND), np.nan)

    def measure() -> np.ndarray:
        whole = analysis.selected if zeta is None else analysis.selected.at(zeta)
        results: list[Result] = [whole]
        if whole.n > _LIKE_SIZE * size:
            random, results = np.random.default_rng(0), []
            for _ in range(DRAWS):
                with suppress(AnalysisError):  # a draw's median may be 0 where the series' is not
                    results.append(
                        analyze_sample(_thinned(whole.sample, size, random), whole.settings)
                    )
        figures = [[getattr(result, name) for name in SIZE_BOUND] for result in results]
        known = np.ma.masked_invalid(np.array(figures or [[None] * len(SIZE_BOUND)], float))
        return np.ma.median(known, axis=0).filled(np.nan)

    return analysis.cache.get("thinned", (zeta, size), measure)

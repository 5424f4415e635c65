"""The network's measures from one period to the next."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine import AnalysisError, Result, Sample, analyze_sample
from nbfreq_desktop.progress import Progress, silent, stages
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.topics.compare.results.comparison import Comparison
from nbfreq_desktop.topics.compare.results.sequences import sequences_of

#: The measures that change with the number of values, even where the distribution does not.
SIZE_DEPENDENT = ("zeta", "homogeneity", "pg", "diameter", "avg_path_length")
#: Sizes within this ratio change ζs by under 2%.
_LIKE_SIZE = 1.1
#: How many random subsamples of a larger series are measured.
DRAWS = 5
#: A few series smaller than this do not set the common size.
_LEAST_COMMON_SIZE = 30
#: A table of counts with a larger total is thinned binomially, to very nearly the size.
_MOST_DRAWN_SINGLY = 1_000_000


def is_automatic(comparison: Comparison) -> bool:
    """Whether ζ is chosen by the `automatic` preset."""
    return comparison.analyses[0].result.settings.preset == "automatic"


def common_zeta(comparison: Comparison) -> float | None:
    """The ζ in which all series are measured; None if each uses its own.

    The automatic ζ follows each series' spread, so only a common one makes them comparable.
    """
    return comparison.usual_zeta if is_automatic(comparison) else comparison.shared_zeta


def origins(comparison: Comparison, progress: Progress = silent) -> np.ndarray:
    """The value that each series' rows are measured from.

    That is its mode, or under `automatic` the main tracked peak. In a period that lacks that peak
    it is interpolated, and with no peak at all it is the median.
    """
    if not is_automatic(comparison):
        return comparison.values_of("mode")
    found = dict(zip(comparison.all_series, comparison.values_of("median"), strict=True))
    for sequence in sequences_of(comparison, progress):
        if (track := sequence.main) is not None:
            centres = track.values_of("centre")
            known = np.isfinite(centres)
            filled = np.interp(sequence.times, sequence.times[known], centres[known])
            found |= {
                compared: at
                for compared, at in zip(sequence.series, filled, strict=True)
                if compared.analysis
            }
    return np.array([found[compared] for compared in comparison.all_series])


@dataclass(frozen=True, eq=False)
class AtEqualSize:
    """Each series' `SIZE_DEPENDENT` measures at one sample size; NaN if it is smaller."""

    size: int
    measures: dict[str, np.ndarray]
    #: How many series were thinned, and how many were too small.
    thinned: int
    too_small: int


def at_equal_size(comparison: Comparison, progress: Progress = silent) -> AtEqualSize:
    """Measure all series at one size, taking the median over seeded subsamples of larger ones."""
    sizes = np.array([analysis.result.n for analysis in comparison.analyses])
    size = int(sizes[sizes >= min(_LEAST_COMMON_SIZE, np.median(sizes))].min())
    zeta = common_zeta(comparison)
    rows = [
        _at_size(compared.analysis, size, zeta)
        for compared, _ in stages(comparison.all_series, progress)
    ]
    measures = dict(zip(SIZE_DEPENDENT, np.array(rows).T, strict=True))
    if zeta is not None and is_automatic(comparison):
        # From the tracked peak, so that H does not leap when another peak takes the lead.
        measures["homogeneity"] = np.divide(
            zeta,
            peaks := origins(comparison),
            measures["homogeneity"],
            where=np.isfinite(measures["homogeneity"]) & (peaks > 0),
        )
    return AtEqualSize(size, measures, int(sum(sizes > _LIKE_SIZE * size)), int(sum(sizes < size)))


def _thinned(sample: Sample, size: int, random: np.random.Generator) -> Sample:
    """A random subsample of about `size` observations."""
    values = sample.plain
    if sample.weighting == "counts" and sample.n > _MOST_DRAWN_SINGLY:
        kept = random.binomial(values.amounts, size / sample.n)
        return Sample(values.x, counts=kept, period=sample.period)
    ranks = random.choice(sample.n, size, replace=False)
    if values.weighted:
        return Sample(values.x[ranks], weights=values.amounts[ranks], period=sample.period)
    return Sample(values.at_rank(ranks), period=sample.period)


def _at_size(analysis: Analysis | None, size: int, zeta: float | None) -> np.ndarray:
    """One series' `SIZE_DEPENDENT` measures at `size` observations."""
    if analysis is None or analysis.result.n < size:
        return np.full(len(SIZE_DEPENDENT), np.nan)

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
        measures = [[getattr(result, name) for name in SIZE_DEPENDENT] for result in results]
        known = np.ma.masked_invalid(np.array(measures or [[None] * len(SIZE_DEPENDENT)], float))
        return np.ma.median(known, axis=0).filled(np.nan)

    return analysis.cache.get("thinned", (zeta, size), measure)

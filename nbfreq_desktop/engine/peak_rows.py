"""The peaks of a result: those of the fitted curve, each with its rows and best-linked value."""

from dataclasses import dataclass, field

import numpy as np

from nbfreq_desktop.engine.common import Floats, Ints, read_only
from nbfreq_desktop.engine.network.best_linked import ModeCandidate, best_linked, leading_candidate
from nbfreq_desktop.engine.network.links import amount_within_zeta, as_degrees
from nbfreq_desktop.engine.network.mode import candidate_at
from nbfreq_desktop.engine.outliers import InlierRuns
from nbfreq_desktop.engine.peaks.dependence import rows_of_humps, sources_of, supported_peaks
from nbfreq_desktop.engine.peaks.reading import CurvePeak, Kind, split_at
from nbfreq_desktop.engine.sample.sample import Sample
from nbfreq_desktop.engine.sample.sorted_values import SortedValues


@dataclass(frozen=True)
class Peak:
    """One peak of the data, in the data's units.

    On a circle, a range that crosses the end of the turn has its low end above its high end.

    Attributes
    ----------
    kind : {"peak", "edge", "spike", "flat"}
        A hill that falls on both sides; a pile-up at a boundary; one very frequent value; or
        uniform data, which have no real peak.
    centre : float
        The estimate of where the population's density is highest.
    interval : (float, float) or None
        A 95% interval for the centre, which allows for subjects and time. None for amounts, which
        have no sample size.
    probability : float
        The posterior probability that this is a peak of its own.
    clear : bool
        Whether that probability is at least 0.8.
    rows : int
        How many rows belong to the peak.
    share : float
        Their share of all the rows, or of the weight.
    low, high : float
        The lowest and highest value among those rows.
    value : float
        The best-linked value among them: this peak's mode, in the sense of the paper.
    degree : float
        The degree of that value.
    draws : ndarray
        Posterior draws of the centre.
    top : (float, float) or None
        The ends of a broad top, on which no one place stands out. None for any other peak.
    """

    kind: Kind
    centre: float
    interval: tuple[float, float] | None
    probability: float
    clear: bool
    rows: int
    share: float
    low: float
    high: float
    value: float
    degree: float
    draws: Floats = field(compare=False, repr=False)
    top: tuple[float, float] | None = None

    @property
    def at_edge(self) -> bool:
        """Whether the data pile up at a boundary, which is then the centre."""
        return self.kind == "edge"


@dataclass(frozen=True)
class Hump:
    """A peak of these rows that may not hold beyond them, since they are worth too few.

    Attributes
    ----------
    centre : float
        Where the rows are densest, in the data's units.
    share : float
        The share of the rows, or of the weight, from valley to valley.
    sources : ndarray
        One row of each of the fewest subjects that hold nine tenths of the hump, the largest first;
        or the first row of each of its spells in time. Empty for rows with neither.
    """

    centre: float
    share: float
    sources: Ints = field(compare=False, repr=False)


def humps_of(sample: Sample) -> tuple[Hump, ...]:
    """The humps of a sample, in ascending order of position."""
    humps, design = supported_peaks(sample).humps, sample.design
    if not humps:
        return ()
    amounts, rows = sample.in_row_order(sample.scaled.amounts), rows_of_humps(sample)
    shares = [float(amounts[own].sum() / sample.scaled.total) for own in rows]
    centres = sample.to_data(np.array([hump.centre for hump in humps]))
    return tuple(map(Hump, centres.tolist(), shares, sources_of(design, rows)))


@dataclass(frozen=True, eq=False)
class PeakRows:
    """The peaks of a result, and the rows that belong to each.

    The sorted entries fall into runs, which begin at `starts`. `numbers` gives each run's place in
    `peaks`, from 1, or 0 for a run in no peak.
    """

    peaks: tuple[Peak, ...]
    starts: Ints
    numbers: Ints


def _with_second_mode(sample: Sample, zeta: float, peak: CurvePeak) -> list[CurvePeak]:
    """Split a peak at the deepest valley of the NB histogram, if the fitted curve allows one.

    The paper reads second modes off the NB histogram, so its presets list them too.
    """
    for curve in supported_peaks(sample).cautious_curves:
        start, stop = curve.positions.searchsorted(peak.fitted_range).tolist()
        if (
            peak.kind in ("peak", "edge")
            and start < stop < len(curve.positions)
            and not curve.closed
        ):
            heights = amount_within_zeta(sample.scaled, zeta, curve.positions[start : stop + 1])
            # At each point, the lower of the highest degrees to its left and to its right.
            lower_summit = np.minimum(
                np.maximum.accumulate(heights), np.maximum.accumulate(heights[::-1])[::-1]
            )
            if (lower_summit > heights).any():
                valley = start + int((lower_summit - heights).argmax())
                return split_at(curve, sample.counter, peak, valley)
    return [peak]


def _runs_by_peak(
    ordered: SortedValues, peaks: tuple[CurvePeak, ...], inliers: InlierRuns
) -> tuple[Ints, Ints]:
    """Cut the entries into runs: their bounds, and the index of each run's peak, or −1 for none."""
    x = ordered.x
    turns = [0.0] if ordered.period is None else [-2 * ordered.period, -ordered.period, 0.0]
    basins = [
        (k, x.searchsorted(peak.low + turn), x.searchsorted(peak.high + turn, "right"))
        for k, peak in enumerate(peaks)
        for turn in turns
    ]
    ends = [end for _, *both in basins for end in both]
    bounds = np.unique(np.concatenate(([0, len(x)], ends, inliers.starts, inliers.stops)))
    starts, owners = bounds[:-1], np.full(len(bounds) - 1, -1)
    inlier_run = inliers.starts.searchsorted(starts, "right") - 1
    inside = (inlier_run >= 0) & (starts < inliers.stops[inlier_run])
    lows, highs = x[inliers.starts][inlier_run], x[inliers.stops - 1][inlier_run]
    for k, start, stop in basins:
        low, high = peaks[k].fitted_range
        # A small separate group outside the range of the curve belongs to no peak.
        touching = (highs >= low) & (lows <= high) | (ordered.period is not None)
        owners[(starts >= start) & (starts < stop) & inside & touching] = k
    return bounds, owners


def _entry_range(bounds: Ints, own: Ints, closed: bool) -> tuple[int, int]:
    """The first entry of the runs `own`, and one past their last.

    On a circle the range may continue into the next turn.
    """
    starts, stops, size = bounds[own], bounds[own + 1], bounds[-1]
    if closed and len(own) > 1:
        skipped = starts[1:] - stops[:-1]
        if skipped.max() > size - stops[-1] + starts[0]:
            return int(starts[skipped.argmax() + 1]), int(stops[skipped.argmax()] + size)
    return int(starts[0]), int(stops[-1])


def _interval_in_data_units(sample: Sample, peak: CurvePeak) -> tuple[float, float] | None:
    if sample.effective_n is None:
        return None
    if sample.period is not None and np.ptp(peak.interval) >= sample.period * (1 - 1e-9):
        return sample.min, sample.max
    low, high = sample.to_data(np.array(peak.interval)).clip(*sample.bounds).tolist()
    return low, high


@np.errstate(over="ignore", invalid="ignore")
def assign_rows(
    sample: Sample, zeta: float, inliers: InlierRuns, mode: ModeCandidate, automatic: bool
) -> PeakRows:
    """Give each peak of the fitted curve its rows and best-linked value, in the data's units.

    Outliers belong to no peak. Clear peaks come first, led by the one that holds the sample's
    `mode`; the rest follow by degree. `automatic` says whether that preset's rules apply.
    """
    ordered, peaks, size = sample.scaled, supported_peaks(sample).found, len(sample.sorted)
    if not automatic:
        peaks = tuple(each for peak in peaks for each in _with_second_mode(sample, zeta, peak))
    bounds, owners = _runs_by_peak(ordered, peaks, inliers)
    if (owners < 0).all():
        owners[bounds.searchsorted(inliers.starts[inliers.main])] = 0
    peak_of_mode = owners[bounds.searchsorted(ordered.x.searchsorted(mode.members[0]), "right") - 1]
    rows, amounts = np.diff(ordered.rows_below(bounds)), np.diff(ordered.amount_below(bounds))
    peaks_by_index = {}
    for k in np.unique(owners[owners >= 0]).tolist():
        peak, own = peaks[k], np.flatnonzero(owners == k)
        start, stop = _entry_range(bounds, own, ordered.period is not None)
        if k == peak_of_mode and (
            ordered.period is not None or mode.position <= ordered.x[stop - 1]
        ):
            best = mode
        elif automatic and (peak.kind == "spike" or sample.rounding.discrete):
            # The row nearest the centre, since a level can be a peak with no row of its own.
            centre = float(sample.to_position(sample.to_data(peak.centre)))
            after = int(ordered.x.searchsorted(centre))
            beside = ordered.x[max(after - 1, 0) : after + 1]
            best = candidate_at(sample, float(beside[np.abs(beside - centre).argmin()]))
        else:
            _, tied = best_linked(ordered, zeta, start, stop)
            best = leading_candidate(ordered, tied, zeta, peak.centre)
        centre, value, low, high = sample.to_data(
            np.array([peak.centre, best.position, ordered.x[start], ordered.x[(stop - 1) % size]])
        ).tolist()
        degrees = as_degrees(ordered, amount_within_zeta(ordered, zeta, best.members[:1]))
        peaks_by_index[k] = Peak(
            kind=peak.kind,
            centre=centre,
            interval=_interval_in_data_units(sample, peak),
            probability=peak.probability,
            clear=peak.clear,
            rows=int(rows[own].sum()),
            share=float(amounts[own].sum() / ordered.total),
            low=low,
            high=high,
            value=value,
            degree=degrees[0].item(),
            draws=read_only(sample.to_data(peak.draws)),
            top=peak.top and tuple(sample.to_data(np.array(peak.top)).tolist()),
        )
    ranked = sorted(
        peaks_by_index,
        key=lambda k: (not peaks_by_index[k].clear, k != peak_of_mode, -peaks_by_index[k].degree),
    )
    numbers = np.zeros(len(peaks) + 1, np.intp)
    numbers[ranked] = np.arange(1, len(ranked) + 1)
    return PeakRows(tuple(peaks_by_index[k] for k in ranked), bounds[:-1], numbers[owners])

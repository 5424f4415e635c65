"""The peaks of the fitted curve in the data's units, each with its rows and best-linked value."""

from dataclasses import dataclass, field

import numpy as np

from nbfreq_desktop.engine.common import Floats, Ints, read_only
from nbfreq_desktop.engine.network.best_linked import Top, best_linked, leading_top
from nbfreq_desktop.engine.network.links import as_degrees, within
from nbfreq_desktop.engine.network.mode import value_top
from nbfreq_desktop.engine.outliers import Bodies
from nbfreq_desktop.engine.peaks.finding import peaks_of
from nbfreq_desktop.engine.peaks.reading import CurvePeak, Kind, split_at
from nbfreq_desktop.engine.sample.sample import Sample
from nbfreq_desktop.engine.sample.sorted_values import SortedValues


@dataclass(frozen=True)
class Peak:
    """A peak, whose `rows` run from `low` to `high` and are a `share` of the data.

    `centre` is where the population peaks, within a 95% `interval`; `draws` are its likely
    values. A peak is `clear` from a `probability` of 0.8. `value` is its best-linked value, which
    has `degree`. On a circle, a low end is above its high end where it crosses the end of the turn.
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

    @property
    def at_edge(self) -> bool:
        """Whether the data pile up at a boundary, which is then the centre."""
        return self.kind == "edge"


@dataclass(frozen=True, eq=False)
class Modes:
    """Runs of the line's entries begin at `starts`, and each belongs to mode `numbers` or to 0."""

    modes: tuple[Peak, ...]
    starts: Ints
    numbers: Ints


def _with_second_mode(sample: Sample, zeta: float, peak: CurvePeak) -> list[CurvePeak]:
    """The paper reads second modes off the NB histogram: ask the curve about its deepest valley."""
    for curve in peaks_of(sample).curves:
        start, stop = curve.positions.searchsorted(peak.reach).tolist()
        if (
            peak.kind in ("peak", "edge")
            and start < stop < len(curve.positions)
            and not curve.closed
        ):
            heights = within(sample.scaled, zeta, curve.positions[start : stop + 1])
            rim = np.minimum(
                np.maximum.accumulate(heights), np.maximum.accumulate(heights[::-1])[::-1]
            )
            if (rim > heights).any():
                return split_at(curve, sample.counter, peak, start + int((rim - heights).argmax()))
    return [peak]


def _runs(line: SortedValues, peaks: tuple[CurvePeak, ...], bodies: Bodies) -> tuple[Ints, Ints]:
    """Bounds of runs of entries, and the peak that each run belongs to, or −1."""
    x = line.x
    turns = [0.0] if line.period is None else [-2 * line.period, -line.period, 0.0]
    basins = [
        (k, x.searchsorted(peak.low + turn), x.searchsorted(peak.high + turn, "right"))
        for k, peak in enumerate(peaks)
        for turn in turns
    ]
    ends = [end for _, *both in basins for end in both]
    bounds = np.unique(np.concatenate(([0, len(x)], ends, bodies.starts, bodies.stops)))
    starts, owners = bounds[:-1], np.full(len(bounds) - 1, -1)
    body = bodies.starts.searchsorted(starts, "right") - 1
    inside = (body >= 0) & (starts < bodies.stops[body])
    lows, highs = x[bodies.starts][body], x[bodies.stops - 1][body]
    for k, start, stop in basins:
        low, high = peaks[k].reach
        # A small group beyond the reach of the curve belongs to no peak.
        touching = (highs >= low) & (lows <= high) | (line.period is not None)
        owners[(starts >= start) & (starts < stop) & inside & touching] = k
    return bounds, owners


def _span(bounds: Ints, own: Ints, closed: bool) -> tuple[int, int]:
    """From the first of some runs to the last, which on a circle may be in the next turn."""
    starts, stops, size = bounds[own], bounds[own + 1], bounds[-1]
    if closed and len(own) > 1:
        skipped = starts[1:] - stops[:-1]
        if skipped.max() > size - stops[-1] + starts[0]:
            return int(starts[skipped.argmax() + 1]), int(stops[skipped.argmax()] + size)
    return int(starts[0]), int(stops[-1])


def _interval(sample: Sample, peak: CurvePeak) -> tuple[float, float] | None:
    if sample.effective_n is None:
        return None
    if sample.period is not None and np.ptp(peak.interval) >= sample.period * (1 - 1e-9):
        return sample.min, sample.max
    low, high = sample.to_data(np.array(peak.interval)).clip(*sample.bounds).tolist()
    return low, high


@np.errstate(over="ignore", invalid="ignore")
def find_modes(sample: Sample, zeta: float, bodies: Bodies, lead: Top, automatic: bool) -> Modes:
    """Clear peaks first, led by the one that holds the mode `lead`; then by degree."""
    line, peaks, size = sample.scaled, peaks_of(sample).found, len(sample.sorted)
    if not automatic:
        peaks = tuple(each for peak in peaks for each in _with_second_mode(sample, zeta, peak))
    bounds, owners = _runs(line, peaks, bodies)
    if (owners < 0).all():
        owners[bounds.searchsorted(bodies.starts[bodies.main])] = 0
    leader = owners[bounds.searchsorted(line.x.searchsorted(lead.members[0]), "right") - 1]
    rows, amounts = np.diff(line.rows_below(bounds)), np.diff(line.amount_below(bounds))
    modes = {}
    for k in np.unique(owners[owners >= 0]).tolist():
        peak, own = peaks[k], np.flatnonzero(owners == k)
        start, stop = _span(bounds, own, line.period is not None)
        if k == leader and (line.period is not None or lead.position <= line.x[stop - 1]):
            top = lead
        elif automatic and (peak.kind == "spike" or sample.rounding.discrete):
            # The row nearest the centre, since a level can be a peak with no row of its own.
            centre = float(sample.to_position(sample.to_data(peak.centre)))
            after = int(line.x.searchsorted(centre))
            beside = line.x[max(after - 1, 0) : after + 1]
            top = value_top(sample, float(beside[np.abs(beside - centre).argmin()]))
        else:
            top = leading_top(line, best_linked(line, zeta, start, stop)[1], zeta, peak.centre)
        centre, value, low, high = sample.to_data(
            np.array([peak.centre, top.position, line.x[start], line.x[(stop - 1) % size]])
        ).tolist()
        modes[k] = Peak(
            kind=peak.kind,
            centre=centre,
            interval=_interval(sample, peak),
            probability=peak.probability,
            clear=peak.clear,
            rows=int(rows[own].sum()),
            share=float(amounts[own].sum() / line.total),
            low=low,
            high=high,
            value=value,
            degree=as_degrees(line, within(line, zeta, top.members[:1]))[0].item(),
            draws=read_only(sample.to_data(peak.tops)),
        )
    ranked = sorted(modes, key=lambda k: (not modes[k].clear, k != leader, -modes[k].degree))
    numbers = np.zeros(len(peaks) + 1, np.intp)
    numbers[ranked] = np.arange(1, len(ranked) + 1)
    return Modes(tuple(modes[k] for k in ranked), bounds[:-1], numbers[owners])

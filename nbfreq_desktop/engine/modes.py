"""Every peak of the NB histogram that stands out from the noise of counting."""

from dataclasses import dataclass

import numpy as np

from .common import Floats, Ints
from .curves import spread_out
from .links import window_counts
from .mode import peak_of_value, spike_within
from .outliers import CLEAR_SCORE, Bodies
from .peak import Peak, highest_degree, tied_peaks
from .sample import Sample
from .shape import Shape

MAX_MODES = 50
_POINTS = 2000
_TENTATIVE_SCORE = 1.0
_TENTATIVE_DIP = 0.35
_TENTATIVE_HEIGHT = 0.25
_TENTATIVE_DEGREE = 4
_EDGE_REACH = 2.5
_EDGE_STRIP = 0.4
_EDGE_DENSITY = 0.85


@dataclass(frozen=True)
class Mode:
    """A peak. Its basin, from `low` to `high`, holds `rows` rows: a `share` of the data.

    `score` is its height above the saddle in standard errors; from 3.5 on it is `clear`.
    `at_edge` means that the data pile up at a boundary, so the true peak is probably at `edge`.
    """

    value: float
    degree: int
    clear: bool
    at_edge: bool
    rows: int
    share: float
    low: float
    high: float
    score: float
    edge: float | None


def _saddle(heights: Ints, k: int, rank: Ints) -> int:
    """The lowest height on the easiest way from point k to one that outranks it."""
    above = np.flatnonzero(rank < rank[k])
    split = above.searchsorted(k)
    ways = [heights[above[split - 1] : k]] if split else []
    if split < len(above):
        ways.append(heights[k : above[split]])
    return max((int(way.min()) for way in ways), default=0)


def _score(height: int, saddle: int) -> float:
    return (height - saddle) / max(1, height + saddle) ** 0.5


def _profile(
    x: Floats, zeta: float, bounds: Ints, values: Floats, counted: bool
) -> tuple[Floats, Ints]:
    """Heights at `values`, with a point of height 0 put in wherever a cluster ends."""
    firsts = x.searchsorted(values)
    if counted:
        heights = x.searchsorted(values, "right") - firsts
    else:
        heights = window_counts(x, zeta, values) - 1
    cuts = np.flatnonzero(np.diff(bounds.searchsorted(firsts, "right"))) + 1
    return np.insert(values, cuts, values[cuts - 1]), np.insert(heights, cuts, 0)


def _summits(heights: Ints, lead: int, body: Ints, whole: set[int]) -> dict[int, float]:
    """The points worth listing, with their scores. The bodies in `whole` each get their top."""
    order = np.lexsort((-heights, np.arange(len(heights)) != lead))
    rank = order.argsort()
    padded = np.concatenate(([len(rank)], rank, [len(rank)]))
    is_top = (rank < padded[:-2]) & (rank < padded[2:]) & (body >= 0)
    summits: dict[int, float] = {}
    seen = set()
    for k in order[is_top[order]].tolist():
        height, saddle = int(heights[k]), _saddle(heights, k, rank)
        score = _score(height, saddle)
        notable = (
            score >= _TENTATIVE_SCORE
            and height - saddle >= _TENTATIVE_DIP * height
            and height >= max(_TENTATIVE_DEGREE, _TENTATIVE_HEIGHT * heights[lead])
        )
        tops_body = body[k] in whole and body[k] not in seen
        if k == lead or score >= CLEAR_SCORE or notable or tops_body:
            summits[k] = score
            seen.add(body[k])
        if len(summits) == MAX_MODES:
            break
    return summits


def _edge(body: Floats, zeta: float, value: float, degree: int) -> float | None:
    """The end of the body near this peak, if the data are as dense there as at the peak."""
    strip = _EDGE_STRIP * zeta
    low, high = float(body[0]), float(body[-1])
    if high - low < 2 * zeta:
        return None
    if value - low <= high - value:
        edge, rows = low, body.searchsorted(low + strip)
    else:
        edge, rows = high, len(body) - body.searchsorted(high - strip, "right")
    if abs(value - edge) > _EDGE_REACH * zeta:
        return None
    return edge if rows - 1 >= max(2, _EDGE_DENSITY * degree * _EDGE_STRIP / 2) else None


@np.errstate(over="ignore")
def find_modes(
    sample: Sample,
    zeta: float,
    bounds: Ints,
    bodies: Bodies,
    lead: Peak,
    tied: Floats,
    shape: Shape | None,
) -> tuple[Mode, ...]:
    """The headline mode `lead`, then the other peaks, highest first.

    `tied` are the rows of highest degree. Stepped data are judged by their counts of equal values.
    """
    x = sample.sorted
    counted = shape is not None and shape.step is not None
    rivals = [] if shape is not None else tied_peaks(tied, zeta, sample.median, MAX_MODES)[1:]
    largest = np.argsort(bodies.starts - bodies.stops)[:MAX_MODES]
    marks = [
        spread_out(x[start:stop], max(32, _POINTS * (stop - start) // len(x)))
        for start, stop in zip(bodies.starts[largest], bodies.stops[largest], strict=True)
    ]
    marks += [spread_out(x, _POINTS), *(peak.members[:1] for peak in [lead, *rivals])]
    values, heights = _profile(x, zeta, bounds, np.unique(np.concatenate(marks)), counted)
    firsts = x.searchsorted(values)
    body = bodies.starts.searchsorted(firsts, "right") - 1
    body[firsts >= bodies.stops[body]] = -1

    top = int(values.searchsorted(lead.members[0]))
    known = {int(values.searchsorted(peak.members[0])): peak for peak in [lead, *rivals]}
    summits = dict.fromkeys(known, 0.0) | _summits(heights, top, body, set(largest.tolist()))
    summits[top] = _score(int(heights[top]), 0)

    # Neighbouring peaks part at the lowest point between them.
    places = sorted(summits)
    cuts = [0]
    for left, right in zip(places, places[1:], strict=False):
        between = heights[left:right]
        lowest = np.flatnonzero(between == between.min())
        cuts.append(int(x.searchsorted(values[left + lowest[len(lowest) // 2]], "right")))
    cuts.append(len(x))

    modes = {}
    for k, start, stop in zip(places, cuts, cuts[1:], strict=False):
        own = body[k]
        first, last = (bodies.starts[own], bodies.stops[own]) if own >= 0 else (start, stop)
        start, stop = max(start, first), min(stop, last)
        peak = known.get(k)
        if peak is None and counted:
            peak = peak_of_value(x, values[k])
        elif peak is None:
            peak = _refine(sample, zeta, heights, firsts, k, start, stop)
            peak = peak if shape is None else spike_within(x, zeta, peak)
        degree = int(window_counts(x, zeta, peak.members[:1])[0]) - 1
        is_spike = peak.members[0] == peak.members[-1] and len(peak.members) > degree / 2
        edge = None if counted or is_spike else _edge(x[first:last], zeta, peak.value, degree)
        modes[k] = Mode(
            value=peak.value,
            degree=degree,
            clear=summits[k] >= CLEAR_SCORE,
            at_edge=edge is not None,
            rows=int(stop - start),
            share=float((stop - start) / len(x)),
            low=float(x[start]),
            high=float(x[stop - 1]),
            score=summits[k],
            edge=edge,
        )
    ranked = sorted(
        summits, key=lambda k: (k != top, -(heights[k] if counted else modes[k].degree))
    )
    return tuple(modes[k] for k in ranked[:MAX_MODES])


def _refine(
    sample: Sample, zeta: float, heights: Ints, firsts: Ints, k: int, start: int, stop: int
) -> Peak:
    """The exact top of the hill at point k, short of any slope that rises to a higher hill."""
    higher = np.flatnonzero(heights > heights[k])
    for other in (*higher[higher < k][-1:], *higher[higher > k][:1]):
        low, high = sorted((other, k))
        saddle = firsts[low + heights[low:high].argmin()]
        if other < k:
            start = max(start, saddle)
        elif saddle > firsts[k]:
            stop = min(stop, saddle)
    return tied_peaks(highest_degree(sample.sorted, zeta, start, stop)[1], zeta, sample.median)[0]

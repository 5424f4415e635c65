"""The peaks that hold beyond these rows, where rows share subjects or follow each other in time.

The curve is fitted again, to counts that are divided by the design effect. That caution must not
hide what is plainly there, so the rows are first cut at each *plain valley*, and each part has a
design effect of its own. Clear peaks of the rows that do not hold are kept as *humps*. The rules
and their thresholds are our own, set by simulation.
"""

from dataclasses import dataclass, replace
from itertools import pairwise
from weakref import WeakKeyDictionary

import numpy as np

from nbfreq_desktop.engine.common import Floats, Ints
from nbfreq_desktop.engine.intervals import Z95, t_critical
from nbfreq_desktop.engine.peaks.circle import fills_circle
from nbfreq_desktop.engine.peaks.curve import Curve
from nbfreq_desktop.engine.peaks.finding import (
    FittedPeaks,
    find_peaks,
    fit_between,
    peaks_of,
    read_stretches,
)
from nbfreq_desktop.engine.peaks.reading import FEW_ROWS, CurvePeak, read_peaks
from nbfreq_desktop.engine.sample.design import Design
from nbfreq_desktop.engine.sample.sample import Sample
from nbfreq_desktop.engine.sample.sorted_values import SortedValues

#: A design effect below this is what independent rows give by chance, and changes no curve.
NOTABLE_DESIGN_EFFECT = 1.2
#: A plain valley is under this share of the lesser peak's height.
_PLAIN_VALLEY = 0.25
#: The two sides of it lie this many of their own σ apart. The halves of one normal lie 2.7 apart.
_PLAIN_SEPARATION = 5.0
#: Each side rests on this many subjects, since one or two often stand apart by chance.
_PLAIN_SUBJECTS = 3
#: Rows rest on the fewest subjects that hold this share of them.
_MOST_ROWS = 0.9
#: Fewer readings in a row than this are strays, and no spell.
_SPELL_ROWS = 3
#: The humps of a few heavy weights are read as if from this many equal rows. With more, each heavy
#: row would be a hump.
_ROWS_FOR_HUMPS = 60


@dataclass(frozen=True, eq=False)
class SupportedPeaks(FittedPeaks):
    """The peaks that the design supports, and the curves that their centres were read from.

    Attributes
    ----------
    cautious_curves
        The curves on what the rows are worth, which give the bands.
    humps
        The clear peaks of the rows as they stand, if there are several and not all of them hold.
        Where no peak is clear, the several hills of their curve.
    thin
        Whether the rows are worth so few that the humps are all there is to tell. `curves` are then
        those of the humps.
    """

    cautious_curves: tuple[Curve, ...]
    humps: tuple[CurvePeak, ...] = ()
    thin: bool = False


def _rows_between(sample: Sample, low: float, high: float) -> Ints:
    """The rows whose positions lie from `low` to `high`, in ascending order of position."""
    ordered = sample.scaled
    if ordered.period is not None and np.isfinite(high - low):
        # The range may lie in another turn, and run across the end of it.
        turns = (low - ordered.x[0]) // ordered.period * ordered.period
        ordered, low, high = ordered.two_turns, low - turns, high - turns
    entries = np.arange(ordered.x.searchsorted(low), ordered.x.searchsorted(high, "right"))
    return sample.scaled_order.take(entries[: len(sample.sorted)], mode="wrap")


def _main_subjects(design: Design, rows: Ints) -> Ints:
    """One row of each of the fewest subjects that hold most of `rows`, the largest first."""
    assert design.subjects is not None
    subjects = design.subjects[rows]
    totals = np.bincount(subjects, None if design.amounts is None else design.amounts[rows])
    row_of_subject = np.zeros(len(totals), np.intp)
    row_of_subject[subjects] = rows
    ranked = np.argsort(-totals, kind="stable")
    needed = totals[ranked].cumsum().searchsorted(_MOST_ROWS * totals.sum()) + 1
    return row_of_subject[ranked[:needed]]


def rows_of_humps(sample: Sample) -> list[Ints]:
    """The rows of each hump, from valley to valley."""
    return [_rows_between(sample, hump.low, hump.high) for hump in supported_peaks(sample).humps]


def sources_of(design: Design, humps: list[Ints]) -> list[Ints]:
    """For the rows of each hump, one of each subject or spell in time that it rests on."""
    if design.is_clustered:
        return [_main_subjects(design, rows) for rows in humps]
    if design.times is None:
        return [np.empty(0, np.intp) for _ in humps]
    # A spell ends when the series reaches the middle half of another hump, so that readings which
    # waver across a valley do not count as many.
    rows_by_hump = [rows[len(rows) // 4 : len(rows) - len(rows) // 4] for rows in humps]
    rows = np.concatenate(rows_by_hump)
    in_time = np.argsort(design.times[rows], kind="stable")
    owners = np.repeat(np.arange(len(humps)), list(map(len, rows_by_hump)))[in_time]
    runs = np.diff(owners, prepend=-1).astype(bool).cumsum()
    lasting = np.bincount(runs)[runs] >= _SPELL_ROWS
    rows, owners = rows[in_time][lasting], owners[lasting]
    starts = np.diff(owners, prepend=-1) != 0
    return [rows[starts & (owners == k)] for k in range(len(humps))]


def _deep_valleys(peaks: FittedPeaks) -> list[float]:
    """Where the curve of the rows falls far below the clear peaks on both sides."""

    def heights(positions: Floats) -> Floats:
        each = (np.interp(positions, c.positions, c.mean_heights, 0, 0) for c in peaks.curves)
        return sum(each, np.zeros(len(positions)))

    hills = sorted((p for p in peaks.found if p.clear and np.ptp(p.fitted_range)), key=_centre)
    valleys = []
    for lower, upper in pairwise(hills):
        between = np.linspace(lower.centre, upper.centre, 200)
        along = heights(between)
        if along.min() < _PLAIN_VALLEY * min(along[0], along[-1]):
            valleys.append(float(np.median(between[along == along.min()])))
    return valleys


def _centre(peak: CurvePeak) -> float:
    return peak.centre


def _centre_and_spread(ordered: SortedValues) -> tuple[float, float]:
    """The mean and σ of some rows, without the outermost, which may be gross errors."""
    points = ordered.quantile(np.linspace(0.01, 0.99, 50))
    extent = np.ptp(points) or 1  # so that no square overflows
    return float(points.mean()), float(((points - points[0]) / extent).std() * extent)


def _plain_valleys(sample: Sample, peaks: FittedPeaks) -> list[float]:
    """The deep valleys that part rows which lie well apart and, if any, rest on several subjects.

    The least plain is dropped first, since the part that this makes may then pass.
    """
    design, valleys = sample.design, _deep_valleys(peaks)

    def subjects_between(low: float, high: float) -> int:
        return len(_main_subjects(design, _rows_between(sample, low, high)))

    while valleys:
        ranges = list(pairwise([-np.inf, *valleys, np.inf]))
        centres, spreads = np.transpose(
            [_centre_and_spread(sample.scaled.between(*ends)) for ends in ranges]
        )
        # Ashman's D (Ashman, Bird and Zepf 1994).
        separations = np.diff(centres) / np.hypot(spreads[:-1], spreads[1:]) * np.sqrt(2)
        plain = separations >= _PLAIN_SEPARATION
        if design.is_clustered and plain.all():
            needed = min(_PLAIN_SUBJECTS, subjects_between(-np.inf, np.inf))
            enough = np.array([subjects_between(*ends) >= needed for ends in ranges])
            plain = enough[:-1] & enough[1:]
        if plain.all():
            break
        del valleys[int(np.where(plain, np.inf, separations).argmin())]
    return valleys


def _design_between(sample: Sample, low: float, high: float) -> tuple[Design, float]:
    """The design of the rows in a range, and their design effect among themselves."""
    if np.isinf(low) and np.isinf(high):
        return sample.design, sample.design_effect
    rows = _rows_between(sample, low, high)
    design, ranks = sample.design.take(rows), sample.rank_shares[rows]
    return design, design.design_effect(np.cos(np.pi * (ranks - ranks[0]) / np.ptp(ranks)))


def _unequal_subjects_allowance(design: Design) -> tuple[float, float]:
    """The degrees of freedom, and how many times too low the variance is, for unequal subjects.

    They count for fewer, by Kish's formula, and a large one draws the mean towards itself.
    """
    assert design.subjects is not None
    sizes = np.bincount(design.subjects, design.amounts)
    squares = (sizes / sizes.sum()) ** 2
    remaining = squares @ (1 - 2 * np.sqrt(squares) + squares.sum()) / squares.sum()
    return 1 / squares.sum() - 1, max((1 - 1 / design.subject_count) / remaining, 1.0)


def _widened(peak: CurvePeak, sample: Sample, design: Design, design_effect: float) -> CurvePeak:
    """Allow for a design effect that was itself estimated from a few subjects or spells.

    All the rows of a peak may be shifted together. The curve has that in its interval with a normal
    quantile, where Student's t is due.
    """
    ordered = sample.scaled.between(*peak.fitted_range)
    if peak.kind != "peak" or sample.rounding.discrete or not len(ordered.x):
        return peak
    rows = sample.counter.effective_size * ordered.total / sample.scaled.total / design_effect
    freedom, shortfall = (
        _unequal_subjects_allowance(design) if design.is_clustered else (rows / 2, 1.0)
    )
    spread = _centre_and_spread(ordered)[1]
    excess = shortfall * t_critical(max(freedom, 1)) ** 2 - Z95**2
    margin = spread * np.sqrt(excess / max(rows, 1))
    below, above = np.hypot(np.subtract(peak.interval, peak.centre), margin).tolist()
    return replace(peak, interval=(peak.centre - below, peak.centre + above))


def _placed_by_rows(peak: CurvePeak, of_rows: FittedPeaks, alone: bool) -> CurvePeak:
    """A cautious peak, with the centre that the rows give it.

    Caution makes a place less sure, and does not move it. Nor does it put a lone peak in doubt.
    """
    inside = [each for each in of_rows.found if peak.low <= each.centre <= peak.high]
    own = max(inside, key=lambda each: (each.kind != "spike", each.probability), default=None)
    if own is None or "spike" in (peak.kind, own.kind):
        return peak
    ends = (*peak.interval, *own.interval)
    return replace(
        peak,
        kind=own.kind,
        centre=own.centre,
        top=own.top,
        interval=(min(ends), max(ends)),
        probability=own.probability if alone else min(peak.probability, own.probability),
    )


def _spanning_its_humps(peak: CurvePeak, humps: tuple[CurvePeak, ...]) -> CurvePeak:
    """A peak that stands for several humps, and is not clear, may lie at any of them."""
    if peak.clear:
        return peak
    ends = [*peak.interval, *(h.centre for h in humps if peak.low <= h.centre <= peak.high)]
    return replace(peak, interval=(min(ends), max(ends)))


def _clear(peaks: FittedPeaks) -> tuple[CurvePeak, ...]:
    return tuple(sorted((peak for peak in peaks.found if peak.clear), key=_centre))


def _humps(of_rows: FittedPeaks, cautious: FittedPeaks) -> tuple[CurvePeak, ...]:
    clear = _clear(of_rows)
    return clear if len(clear) > max(len(_clear(cautious)), 1) else ()


def _allowing_for_dependence(sample: Sample, of_rows: FittedPeaks) -> SupportedPeaks:
    counter, cautious = sample.counter, of_rows
    notable = sample.design_effect >= NOTABLE_DESIGN_EFFECT
    can_be_cut = notable and not fills_circle(counter.ordered)
    valleys = _plain_valleys(sample, of_rows) if can_be_cut else []
    # Levels have one curve, which is kept as it is if all of its valleys are plain.
    if valleys and counter.rounding.discrete:
        notable, valleys = len(valleys) + 1 < len(_clear(of_rows)), []
    ranges = list(pairwise([-np.inf, *valleys, np.inf]))
    designs = [_design_between(sample, *ends) for ends in ranges]
    if notable:
        stretches = [
            fit_between(counter, *ends, design_effect)
            for ends, (_, design_effect) in zip(ranges, designs, strict=True)
        ]
        cautious = read_stretches(counter, stretches)
    humps, found = _humps(of_rows, cautious), cautious.found
    if humps:
        found = tuple(_spanning_its_humps(peak, humps) for peak in found)
    elif notable:
        alone = sum(peak.kind != "spike" for peak in found) == 1
        found = tuple(_placed_by_rows(peak, of_rows, alone) for peak in found)
    found = tuple(
        _widened(peak, sample, *designs[np.searchsorted(valleys, peak.centre)]) for peak in found
    )
    few = counter.effective_size / sample.design_effect < FEW_ROWS
    thin = bool(humps) and few and len(_clear(cautious)) < 2
    shown = cautious if humps and not thin else of_rows
    return SupportedPeaks(found, shown.curves, cautious.curves, humps, thin)


def _hills(sample: Sample, of_rows: FittedPeaks) -> tuple[CurvePeak, ...]:
    """The peaks that would be listed, were it known that the data are not flat."""
    if len(of_rows.curves) != 1 or of_rows.found[0].kind == "flat":
        return ()
    return tuple(read_peaks(replace(of_rows.curves[0], flat_probability=0.0), sample.counter))


@np.errstate(all="ignore")
def _supported_peaks(sample: Sample) -> SupportedPeaks:
    design, of_rows = sample.design, peaks_of(sample)
    peaks = SupportedPeaks(of_rows.found, of_rows.curves, of_rows.curves)
    dependent = design.is_series or 1 < design.subject_count < sample.n
    if dependent and of_rows.curves and of_rows.found[0].kind != "flat":
        peaks = _allowing_for_dependence(sample, of_rows)
    if (
        not peaks.humps
        and len(_clear(peaks)) < 2
        and sample.counter.effective_size < FEW_ROWS <= sample.n
    ):
        as_drawn = find_peaks(replace(sample.counter, effective_size=_ROWS_FOR_HUMPS))
        if humps := _humps(as_drawn, peaks):
            return replace(peaks, curves=as_drawn.curves, humps=humps, thin=True)
    if not peaks.humps and not _clear(peaks) and len(hills := _hills(sample, of_rows)) > 1:
        return replace(peaks, curves=of_rows.curves, humps=hills, thin=True)
    return peaks


_cache: WeakKeyDictionary[Sample, SupportedPeaks] = WeakKeyDictionary()


def supported_peaks(sample: Sample) -> SupportedPeaks:
    """The peaks that a sample's design supports. The network uses `peaks_of`, and never these."""
    return _cache.get(sample) or _cache.setdefault(sample, _supported_peaks(sample))

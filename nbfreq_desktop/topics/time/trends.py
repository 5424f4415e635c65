"""Every peak, and the network's measures, from series to series."""

from dataclasses import replace

import numpy as np

from nbfreq_desktop.charts.framing import caption
from nbfreq_desktop.charts.group_colours import INKS
from nbfreq_desktop.charts.model import DASHES, SYMBOLS, Axis, Chart, Layer, Line, Points, Section
from nbfreq_desktop.charts.palette import Ink
from nbfreq_desktop.charts.terms import TERMS, axis_of
from nbfreq_desktop.charts.wording import sentence_case, shorten, whole_percent, with_unit
from nbfreq_desktop.engine.time.tracks import Track
from nbfreq_desktop.progress import Progress, part
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.tables import period_of
from nbfreq_desktop.topics.compare import tables
from nbfreq_desktop.topics.compare.colours import coloured_factor, level_inks
from nbfreq_desktop.topics.compare.phrases import (
    caveat_of,
    name_of,
    notation_of,
    value_label,
    zeta_rule,
    zeta_words,
)
from nbfreq_desktop.topics.compare.results.comparison import ComparedSeries, Comparison, compare
from nbfreq_desktop.topics.compare.results.sequences import SeriesSequence, sequences_of
from nbfreq_desktop.topics.compare.scene import evenly_chosen, followed_marks, followed_values
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.topics.shape.headline import peak_estimate
from nbfreq_desktop.topics.time.results.panels import panel_session
from nbfreq_desktop.topics.time.results.trends import (
    DRAWS,
    SIZE_DEPENDENT,
    AtEqualSize,
    at_equal_size,
    common_zeta,
    is_automatic,
)

_MOST_SEQUENCES = 12
#: By whether a track has others below it, and above it.
_PLACES = {
    (False, False): "Peak",
    (False, True): "Lower peak",
    (True, True): "Middle peak",
    (True, False): "Upper peak",
}
_PASSING = "Passing peak"
#: A track is a passing one if it has under this share of the periods.
_BRIEF = 0.1
#: A headline tells of at most this many tracks.
_MOST_TOLD = 3
#: Years that span fewer than this would get ticks between them.
_ROUND_YEARS = 8


def axis_positions(comparison: Comparison) -> np.ndarray:
    """The time of each series, or else its index."""
    if (timeline := comparison.timeline) is None:
        return np.arange(len(comparison.all_series), dtype=float)
    return np.array(
        [timeline.places[compared.levels[timeline.factor]] for compared in comparison.all_series]
    )


def series_chart(
    comparison: Comparison, y: Axis, layers: list[Layer], note: str, explanation: str
) -> Chart:
    """A chart of `y` by series: time runs across, and unordered names run down the side."""
    if (timeline := comparison.timeline) is None:
        names = [shorten(name, 20) for name in comparison.names]
        ticks = tuple((float(-row), name) for row, name in enumerate(names))
        transposed: list[Layer] = [
            replace(each, x=each.y, y=-each.x) for each in layers if isinstance(each, Line | Points)
        ]
        rows = Axis(
            shorten(", ".join(comparison.factors)), limits=(0.5 - len(names), 0.5), ticks=ticks
        )
        return Chart(y, rows, transposed, caption=note, explanation=caption(explanation))
    label = comparison.factors[timeline.factor] if comparison.factors else "Year"
    x, times = Axis(label), np.array(list(timeline.places.values()))
    if np.ptp(times) < _ROUND_YEARS:
        margin = 0.5 * np.ptp(times) / (len(times) - 1)
        ticks = tuple((at, shorten(name, 12)) for name, at in timeline.places.items())
        limits = times.min() - margin, times.max() + margin
        x = Axis(label if comparison.factors else "", limits=limits, ticks=ticks)
    return Chart(x, y, layers, caption=note, explanation=caption(explanation))


def trace(
    comparison: Comparison, x: np.ndarray, y: np.ndarray, ink: Ink, name: str = "", style: int = 0
) -> list[Layer]:
    """A line through time. Series in no order get points only, since a line would claim one."""
    if comparison.timeline is None:
        return [Points(x, y, ink, name, SYMBOLS[style % 4], 1.2)]
    return [Line(x, y, ink, name, DASHES[style % 4], 0.8), Points(x, y, ink, weight=0.6)]


def _track_names(tracks: list[Track]) -> list[str]:
    """A name for each track, from the tracks that lie below and above it in any of its periods."""
    if not tracks:
        return []
    present = np.array([np.isfinite(track.values_of("centre")) for track in tracks], int)
    # A peak of a period or two would otherwise turn the upper peak of decades into a middle one.
    is_brief = present.sum(axis=1) < _BRIEF * present.any(axis=0).sum()
    meet = (present @ present.T > 0) & ~is_brief
    depths: list[int] = []
    for index in range(len(tracks)):
        depths.append(1 + max((depths[k] for k in np.flatnonzero(meet[index, :index])), default=0))
    if max(np.array(depths)[~is_brief], default=0) > len(_PLACES) - 1:
        names = [f"Peak {depth}" for depth in depths]
    else:
        names = [_PLACES[depth > 1, meet[k, k + 1 :].any()] for k, depth in enumerate(depths)]
    return [_PASSING if brief else name for name, brief in zip(names, is_brief, strict=True)]


def _sequences_to_draw(
    session: Session, comparison: Comparison, progress: Progress
) -> list[tuple[SeriesSequence, Ink | None, str]]:
    """The sequences to draw. If there are several, each has its group's colour and name."""
    sequences = sequences_of(comparison, progress)
    if len(sequences) == 1:
        return [(sequences[0], None, "")]
    inks, factor = level_inks(session.study, comparison), coloured_factor(comparison)
    levels = [sequence.series[0].levels[factor] for sequence in sequences]
    chosen = evenly_chosen(len(sequences), _MOST_SEQUENCES)
    return [(sequences[i], inks[levels[i]], shorten(levels[i])) for i in chosen]


def _peak_layers(
    comparison: Comparison, times: np.ndarray, track: Track, ink: Ink, name: str, style: int
) -> list[Layer]:
    """One tracked peak through time: its intervals, a line, and a symbol in each period."""
    centres, (low, high) = track.values_of("centre"), track.intervals
    clear = track.values_of("clear") == 1
    bars = np.column_stack([low, np.where(high < low, np.nan, high), np.full(len(times), np.nan)])
    layers: list[Layer] = [Line(np.repeat(times, 3), bars.ravel(), ink, weight=0.5)]
    if comparison.timeline is not None:
        layers.append(Line(times, centres, ink, name, DASHES[style % 4]))
        name = ""
    return [
        *layers,
        Points(times[clear], centres[clear], ink, name, "diamond", 1.6),
        Points(times[~clear], centres[~clear], ink, "", "cross", 1.6),
    ]


def _trends(session: Session, progress: Progress) -> list[Chart]:
    session = panel_session(session)
    comparison = compare(session, part(progress, 0, 0.2))
    comparison.require_same_unit()
    drawn_sequences, x = (
        _sequences_to_draw(session, comparison, part(progress, 0.2, 1)),
        axis_positions(comparison),
    )
    timed, peaks, shares = comparison.timeline is not None, list[Layer](), list[Layer]()
    for sequence, own_ink, own_name in drawn_sequences:
        main = sequence.main
        # Shares are drawn only where there are several peaks: a jump to 100% would mislead.
        split = (
            np.sum([np.isfinite(each.values_of("share")) for each in sequence.tracks], axis=0) > 1
        )
        names = _track_names(sequence.tracks)
        for index, track in enumerate(sequence.tracks):
            ink, name, style = own_ink, own_name if track is main else "", int(track is not main)
            if ink is None:
                ink, name = INKS[names.index(names[index]) % len(INKS)], names[index]
            if not timed:
                ink, name = "mode", "Peak"
            peaks += _peak_layers(
                comparison, sequence.times, track, ink, name if timed or not index else "", style
            )
            if timed and split.any():
                share = np.where(split, 100 * track.values_of("share"), np.nan)
                shares += trace(comparison, sequence.times, share, ink, "", style)
    if len(drawn_sequences) == 1:
        keys = ["median", "mean"] if is_automatic(comparison) else ["median", "mean", "mode"]
        for style, key in enumerate(keys, 1):
            ink = "mode" if key == "mode" else "muted"
            drawn = trace(comparison, x, comparison.values_of(key), ink, TERMS[key].name, style)
            peaks = drawn[:1] + peaks
    peaks += followed_marks(
        {name: (x, values) for name, values in followed_values(session, comparison).items()}
    )
    tentative = any(
        isinstance(each, Points) and each.symbol == "cross" and len(each.x) for each in peaks
    )
    bars = "bars are the peaks' 95% intervals"
    if tentative:
        bars += ", and a cross is a peak that is not clear"
    note = caption(
        caveat_of(comparison),
        f"at most {_MOST_SEQUENCES} groups are drawn"
        if len(drawn_sequences) == _MOST_SEQUENCES
        else "",
    )
    values = Axis(value_label(comparison), log=comparison.log10, notation=notation_of(comparison))
    panels = [series_chart(comparison, values, peaks, note, bars)]
    if shares:
        axis = Axis(
            "Share in each peak (%)",
            "How much of its series belongs to each peak.",
            limits=(0, 104),
        )
        panels.append(series_chart(comparison, axis, shares, note, bars))
    return panels


def _zeta_clause(comparison: Comparison) -> str:
    if (zeta := common_zeta(comparison)) is None:
        return zeta_rule(comparison)
    return f"one link range serves all series, {zeta_words(comparison, zeta)}"


def _thinning(equal: AtEqualSize, one: str, several: str) -> str:
    """A clause on the subsampling, with the verb for `one` series or for `several`."""
    verb = one if equal.thinned == 1 else several
    return f"{equal.thinned:,} larger series {verb} thinned at random to n = {equal.size:,}"


def _network(session: Session, progress: Progress) -> list[Chart]:
    session = panel_session(session)
    comparison = compare(session, part(progress, 0, 0.2))
    comparison.require_same_unit()
    drawn_sequences = _sequences_to_draw(session, comparison, part(progress, 0.2, 0.5))
    equal = at_equal_size(comparison, part(progress, 0.5, 1))
    note = caption(
        caveat_of(comparison),
        f"these depend on sample size, so {_thinning(equal, 'is', 'are')}" if equal.thinned else "",
        f"those under n = {equal.size:,} are left out" if equal.too_small else "",
    )
    places, panels = {compared: index for index, compared in enumerate(comparison.all_series)}, []
    for key in SIZE_DEPENDENT:
        if (key == "zeta" and common_zeta(comparison)) or np.isnan(equal.measures[key]).all():
            continue
        layers: list[Layer] = []
        for sequence, ink, name in drawn_sequences:
            values = equal.measures[key][[places[compared] for compared in sequence.series]]
            layers += trace(
                comparison, sequence.times, values, "data" if ink is None else ink, name
            )
        panels.append(
            series_chart(
                comparison,
                axis_of("selected_zeta" if key == "zeta" else key),
                layers,
                note,
                _zeta_clause(comparison),
            )
        )
    return panels


def _track_clause(
    comparison: Comparison, sequence: SeriesSequence, track: Track, subject: str
) -> str:
    """Where a peak is in the first and the last period in which it is clear."""
    clear, ends = np.flatnonzero(track.values_of("clear") == 1), []
    for index in dict.fromkeys(clear[[0, -1]].tolist()):
        compared, peak = sequence.series[index], track.peaks[index]
        assert compared.analysis is not None and peak is not None
        estimate = peak_estimate(compared.analysis.selected, peak, notation_of(comparison))
        others = sum(each.peaks[index] is not None for each in sequence.tracks) > 1
        share = f" ({whole_percent(peak.share)})" if others else ""
        word = "in" if period_of(compared.series.name) else "for"
        centre = with_unit(estimate.centre, comparison.column)
        ends.append(f"{centre}{share} {word} {name_of(comparison, compared)}")
    if len(ends) == 1:
        return f"{subject} is clear only at {ends[0]}"
    return f"{subject} goes from {ends[0]} to {ends[1]}"


def headline(comparison: Comparison, progress: Progress) -> str:
    """Where each peak starts and ends. Empty unless the series form one sequence in time."""
    sequences = sequences_of(comparison, progress)
    if comparison.timeline is None or len(sequences) > 1:
        return ""
    (sequence,) = sequences
    names = _track_names(sequence.tracks)
    periods = [int(np.nansum(track.values_of("clear"))) for track in sequence.tracks]
    lasting = [k for k, name in enumerate(names) if periods[k] and name != _PASSING]
    candidates = lasting or [k for k in range(len(names)) if periods[k]]
    told = sorted(sorted(candidates, key=periods.__getitem__)[-_MOST_TOLD:])
    starts = [np.isfinite(track.values_of("centre")).argmax() for track in sequence.tracks]
    parts = []
    for k in sorted(told, key=lambda k: (names.index(names[k]), starts[k])):
        is_later = any(names[j] == names[k] and starts[j] < starts[k] for j in told)
        article = "a later " if is_later else "" if names[k][-1].isdigit() else "the "
        parts.append(
            _track_clause(comparison, sequence, sequence.tracks[k], article + names[k].lower())
        )
    among = "among the measured values, " if comparison.values_of("censored").any() else ""
    return sentence_case(f"{among}{'; '.join(parts) or 'no period has a clear peak'}.")


def answer(comparison: Comparison, progress: Progress) -> str:
    """The headline, or for several sequences and for series in no order, what is drawn."""
    return (
        headline(comparison, progress)
        or f"The peaks of {len(comparison.analysed):,} series, side by side."
    )


def methods(comparison: Comparison, progress: Progress) -> list[str]:
    """The sentences of the methods that describe the trends."""
    equal = at_equal_size(comparison, progress)
    words = [
        "Each peak was linked to the nearest one of the period before, keeping their order.",
        f"For trends in the network's figures, {_zeta_clause(comparison)}.",
    ]
    if equal.thinned:
        thinning = _thinning(equal, "was", "were")
        words.append(f"For those alone, {thinning}, and the median of {DRAWS} draws taken.")
    return words


TRENDS = Recipe("compare-trends", "Trends", _trends, columns=1, of="comparison")
NETWORK = Recipe("compare-network", "Trends in the network", _network, of="comparison")


def section(session: Session, progress: Progress) -> Section:
    session = panel_session(session)
    comparison = compare(session, part(progress, 0, 0.1))
    comparison.require_same_unit()
    said = answer(comparison, part(progress, 0.1, 0.6))
    figures = [TRENDS.build(session), NETWORK.build(session, part(progress, 0.6, 0.9))]
    rest = part(progress, 0.9, 1)
    return Section(
        "Trends",
        headline=said,
        figures=figures,
        tables=[tables.peaks_table(comparison, rest), tables.series_table(comparison, rest)],
    )


def series_at(comparison: Comparison, x: float, y: float) -> ComparedSeries | None:
    """The series that a click on one of these figures points at."""
    gaps = abs(axis_positions(comparison) - (x if comparison.timeline else -y))
    return comparison.all_series[gaps.argmin()] if sum(gaps == gaps.min()) == 1 else None

"""Every peak, and the network's figures, from series to series."""

from dataclasses import replace

import numpy as np

from nbfreq_desktop.charts.framing import caption
from nbfreq_desktop.charts.group_colours import INKS
from nbfreq_desktop.charts.model import DASHES, SYMBOLS, Axis, Chart, Layer, Line, Points
from nbfreq_desktop.charts.palette import Ink
from nbfreq_desktop.charts.terms import TERMS, axis_of
from nbfreq_desktop.charts.wording import sentence_case, shorten, whole_percent, with_unit
from nbfreq_desktop.engine.compare.tracks import Track
from nbfreq_desktop.progress import Progress, part
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.tables import period_of
from nbfreq_desktop.topics.compare.colours import coloured_factor, level_inks
from nbfreq_desktop.topics.compare.phrases import (
    caveat_of,
    name_of,
    notation_of,
    value_label,
    zeta_rule,
    zeta_words,
)
from nbfreq_desktop.topics.compare.results.comparison import Comparison, compare
from nbfreq_desktop.topics.compare.results.trends import (
    DRAWS,
    SIZE_BOUND,
    AtEqualSize,
    Strand,
    at_equal_size,
    is_automatic,
    one_zeta,
    strands_of,
)
from nbfreq_desktop.topics.compare.scene import evenly_chosen, followed_marks, followed_values
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.topics.shape.headline import peak_estimate

_MOST_STRANDS = 12
#: Years that span fewer than this would get ticks between them.
_ROUND_YEARS = 8


def along(comparison: Comparison) -> np.ndarray:
    """Where each series stands on the axis of time, or else in the list."""
    if (timeline := comparison.timeline) is None:
        return np.arange(len(comparison.members), dtype=float)
    return np.array([timeline.places[m.levels[timeline.factor]] for m in comparison.members])


def series_chart(comparison: Comparison, y: Axis, layers: list[Layer], note: str) -> Chart:
    """Time runs across. Names in no order run down instead, where each has room."""
    if (timeline := comparison.timeline) is None:
        names = [shorten(name, 20) for name in comparison.names]
        ticks = tuple((float(-row), name) for row, name in enumerate(names))
        turned: list[Layer] = [
            replace(each, x=each.y, y=-each.x) for each in layers if isinstance(each, Line | Points)
        ]
        rows = Axis(
            shorten(", ".join(comparison.factors)), limits=(0.5 - len(names), 0.5), ticks=ticks
        )
        return Chart(y, rows, turned, caption=note)
    label = comparison.factors[timeline.factor] if comparison.factors else "Year"
    x, times = Axis(label), np.array(list(timeline.places.values()))
    if np.ptp(times) < _ROUND_YEARS:
        margin = 0.5 * np.ptp(times) / (len(times) - 1)
        ticks = tuple((at, shorten(name, 12)) for name, at in timeline.places.items())
        limits = times.min() - margin, times.max() + margin
        x = Axis(label if comparison.factors else "", limits=limits, ticks=ticks)
    return Chart(x, y, layers, caption=note)


def trace(
    comparison: Comparison, x: np.ndarray, y: np.ndarray, ink: Ink, name: str = "", style: int = 0
) -> list[Layer]:
    """A line through time. Series in no order get points only, since a line would claim one."""
    if comparison.timeline is None:
        return [Points(x, y, ink, name, SYMBOLS[style % 4], 1.2)]
    return [Line(x, y, ink, name, DASHES[style % 4], 0.8), Points(x, y, ink, weight=0.6)]


def _track_name(index: int, total: int) -> str:
    names = {
        1: ("Peak",),
        2: ("Lower peak", "Upper peak"),
        3: ("Lower peak", "Middle peak", "Upper peak"),
    }
    return names[total][index] if total in names else f"Peak {index + 1}"


def _lines(
    session: Session, comparison: Comparison, progress: Progress
) -> list[tuple[Strand, Ink | None, str]]:
    """Each strand that is drawn. With several, each has its group's colour and name."""
    strands = strands_of(comparison, progress)
    if len(strands) == 1:
        return [(strands[0], None, "")]
    inks, factor = level_inks(session.study, comparison), coloured_factor(comparison)
    levels = [strand.members[0].levels[factor] for strand in strands]
    chosen = evenly_chosen(len(strands), _MOST_STRANDS)
    return [(strands[i], inks[levels[i]], shorten(levels[i])) for i in chosen]


def _peak_layers(
    comparison: Comparison, times: np.ndarray, track: Track, ink: Ink, name: str, style: int
) -> list[Layer]:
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
    comparison = compare(session, part(progress, 0, 0.2))
    comparison.require_alike()
    lines, x = _lines(session, comparison, part(progress, 0.2, 1)), along(comparison)
    timed, peaks, shares = comparison.timeline is not None, list[Layer](), list[Layer]()
    for strand, own_ink, own_name in lines:
        main = strand.main
        # A lone peak has all the rows, and a line up to that would claim a sudden change.
        split = np.sum([np.isfinite(each.values_of("share")) for each in strand.tracks], axis=0) > 1
        for index, track in enumerate(strand.tracks):
            ink, name, style = own_ink, own_name * (track is main), int(track is not main)
            if ink is None:
                ink, name = INKS[index % len(INKS)], _track_name(index, len(strand.tracks))
            if not timed:
                ink, name = "mode", "Peak"
            peaks += _peak_layers(
                comparison, strand.times, track, ink, name * (timed or not index), style
            )
            if timed and split.any():
                share = np.where(split, 100 * track.values_of("share"), np.nan)
                shares += trace(comparison, strand.times, share, ink, "", style)
    if len(lines) == 1:
        keys = ["median", "mean"] + ["mode"] * (not is_automatic(comparison))
        for style, key in enumerate(keys, 1):
            ink = "mode" if key == "mode" else "muted"
            drawn = trace(comparison, x, comparison.figures(key), ink, TERMS[key].name, style)
            peaks = drawn[:1] + peaks
    peaks += followed_marks(
        {name: (x, values) for name, values in followed_values(session, comparison).items()}
    )
    tentative = any(
        isinstance(each, Points) and each.symbol == "cross" and len(each.x) for each in peaks
    )
    note = caption(
        caveat_of(comparison),
        "bars are the peaks' 95% intervals"
        + ", and a cross is a peak that is not clear" * tentative,
        f"at most {_MOST_STRANDS} groups are drawn" * (len(lines) == _MOST_STRANDS),
    )
    values = Axis(value_label(comparison), log=comparison.log10, notation=notation_of(comparison))
    panels = [series_chart(comparison, values, peaks, note)]
    if shares:
        axis = Axis(
            "Share in each peak (%)",
            "How much of its series belongs to each peak.",
            limits=(0, 104),
        )
        panels.append(series_chart(comparison, axis, shares, note))
    return panels


def _zeta_clause(comparison: Comparison) -> str:
    if (zeta := one_zeta(comparison)) is None:
        return zeta_rule(comparison)
    return f"one link range serves all series, {zeta_words(comparison, zeta)}"


def _thinning(equal: AtEqualSize, one: str, several: str) -> str:
    verb = one if equal.thinned == 1 else several
    return f"{equal.thinned:,} larger series {verb} thinned at random to n = {equal.size:,}"


def _network(session: Session, progress: Progress) -> list[Chart]:
    comparison = compare(session, part(progress, 0, 0.2))
    comparison.require_alike()
    lines = _lines(session, comparison, part(progress, 0.2, 0.5))
    equal = at_equal_size(comparison, part(progress, 0.5, 1))
    note = caption(
        caveat_of(comparison),
        _zeta_clause(comparison),
        f"these depend on sample size, so {_thinning(equal, 'is', 'are')}" * bool(equal.thinned),
        f"those under n = {equal.size:,} are left out" * bool(equal.too_small),
    )
    places, panels = {member: index for index, member in enumerate(comparison.members)}, []
    for key in SIZE_BOUND:
        if (key == "zeta" and one_zeta(comparison)) or np.isnan(equal.figures[key]).all():
            continue
        layers: list[Layer] = []
        for strand, ink, name in lines:
            figures = equal.figures[key][[places[member] for member in strand.members]]
            layers += trace(comparison, strand.times, figures, "data" if ink is None else ink, name)
        panels.append(
            series_chart(
                comparison, axis_of("selected_zeta" if key == "zeta" else key), layers, note
            )
        )
    return panels


def headline(comparison: Comparison, progress: Progress) -> str:
    """Where each peak starts and ends. Empty unless the series form one sequence in time."""
    strands = strands_of(comparison, progress)
    if comparison.timeline is None or len(strands) > 1:
        return ""
    (strand,), notation, parts = strands, notation_of(comparison), []
    for index, track in enumerate(strand.tracks[:3]):
        there = [(m, mode) for m, mode in zip(strand.members, track.modes, strict=True) if mode]
        ends = []
        for member, mode in dict.fromkeys((there[0], there[-1])):
            assert member.analysis is not None
            centre = with_unit(
                peak_estimate(member.analysis.selected, mode, notation).centre, comparison.column
            )
            share = f" ({whole_percent(mode.share)})" * (len(strand.tracks) > 1)
            word = "in" if period_of(member.series.name) else "for"
            ends.append(f"{centre}{share} {word} {name_of(comparison, member)}")
        subject = (
            "the " * (len(strand.tracks) <= 3) + _track_name(index, len(strand.tracks)).lower()
        )
        parts.append(
            f"{subject} goes from {' to '.join(ends)}"
            if ends[1:]
            else f"{subject} is there only at {ends[0]}"
        )
    return f"{sentence_case('; '.join(parts))}." if parts else ""


def methods(comparison: Comparison, progress: Progress) -> list[str]:
    equal = at_equal_size(comparison, progress)
    words = [
        "Each peak was linked to the nearest one of the period before.",
        f"For trends in the network's figures, {_zeta_clause(comparison)}.",
    ]
    if equal.thinned:
        thinning = _thinning(equal, "was", "were")
        words.append(f"For those alone, {thinning}, and the median of {DRAWS} draws taken.")
    return words


TRENDS = Recipe("compare-trends", "Trends", _trends, columns=1, of="comparison")
NETWORK = Recipe("compare-network", "Trends in the network", _network, of="comparison")

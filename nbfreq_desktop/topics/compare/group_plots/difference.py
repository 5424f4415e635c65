"""The groups as dots, and beside them their differences from the first, on an axis of its own.

References
----------
Gardner MJ, Altman DG (1986). Confidence intervals rather than P values: estimation rather than
hypothesis testing. BMJ 292, 746–750.
"""

from dataclasses import replace

import numpy as np

from nbfreq_desktop.charts.framing import Window, caption
from nbfreq_desktop.charts.model import Axis, Chart, Line, Points
from nbfreq_desktop.charts.ticks import ticks_for
from nbfreq_desktop.charts.turning import upright
from nbfreq_desktop.charts.wording import shorten
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.compare.group_plots.dots import DOTS, GroupRows
from nbfreq_desktop.topics.compare.group_plots.marks import segments
from nbfreq_desktop.topics.compare.phrases import difference_notation
from nbfreq_desktop.topics.compare.results.plotted import TestedPair, tested_pairs
from nbfreq_desktop.topics.recipe import Recipe

#: More groups leave no room for their differences.
_MOST_GROUPS = 6
#: About how long the axis is, in multiples of the type size, which sets how many ticks it gets.
_AXIS_LENGTH = 16


def _right_axis(groups: GroupRows, pair: TestedPair, origin: float, window: Window) -> Axis:
    """The scale of the differences, whose zero, or ratio of one, lies at `origin`."""
    scale = Axis(log=pair.is_ratio, notation=difference_notation(groups.comparison))
    low, high = (end / origin if pair.is_ratio else end - origin for end in window)
    ticks = ticks_for(scale, low, high, _AXIS_LENGTH, across=False)
    placed = tuple((origin * at if pair.is_ratio else origin + at, text) for at, text in ticks)
    return Axis(pair.label, ticks=placed)


def drawn_pairs(groups: GroupRows, progress: Progress = silent) -> list[TestedPair]:
    """The differences from the first group. Empty if the values' axis cannot show them."""
    if len(groups.shown) > _MOST_GROUPS or not groups.summaries:
        return []
    tested = tested_pairs(groups.session, progress)
    pairs = [pair for pair in tested if pair.first == tested[0].first and pair.in_data_units]
    origin = groups.summaries[groups.shown.index(pairs[0].first)].value if pairs else np.nan
    return pairs if np.isfinite(origin) and (origin > 0 or not pairs[0].is_ratio) else []


def _panels(session: Session, progress: Progress) -> list[Chart]:
    groups = GroupRows(session, "dots", DOTS.edits(session.setup))
    if not (pairs := drawn_pairs(groups, progress)):
        raise UserError(
            f"This plot needs up to {_MOST_GROUPS} groups, tested for a difference in the data's "
            "units; choose another."
        )
    shown, control, ratio = groups.shown, pairs[0].first, pairs[0].is_ratio
    origin = groups.summaries[shown.index(control)].value
    found = np.array([(pair.difference, pair.low, pair.high) for pair in pairs])
    centres, lows, highs = (origin * found if ratio else origin + found).T
    scene = groups.scene(progress, [*lows, *highs])
    chart, rows = groups.chart(scene), -len(shown) - np.arange(len(pairs), dtype=float)
    assert chart.y.ticks and scene.x.limits
    sign, limits = "/" if ratio else "−", (rows[-1] - 0.6, 0.6)
    names = [
        f"{shorten(p.second.series.name, 20)} {sign} {shorten(control.series.name, 20)}"
        for p in pairs
    ]
    bars = segments(list(zip(lows, rows, highs, rows, strict=True)))
    layers = [
        Line(
            np.full(2, origin),
            np.array(limits),
            "muted",
            "",
            "dashed",
            0.5,
            part="line of no difference",
        ),
        *chart.layers,
        Line(*bars, "text", weight=1.2, part="differences"),
        Points(centres, rows, "text", symbol="diamond", weight=1.6, part="differences"),
    ]
    ticks = (*chart.y.ticks, *zip(rows.tolist(), names, strict=True))
    words = f"diamonds give the {pairs[0].label.lower()}, with its 95% confidence interval"
    chart = replace(
        chart,
        y=replace(chart.y, limits=limits, ticks=ticks),
        layers=layers,
        explanation=caption(chart.explanation, words),
    )
    return [replace(upright(chart), right=_right_axis(groups, pairs[0], origin, scene.x.limits))]


WITH_DIFFERENCE = Recipe(
    "compare-estimation",
    "Dots and difference",
    _panels,
    over_values=True,
    of="comparison",
    options=("error_bars",),
    family=DOTS.family,
)

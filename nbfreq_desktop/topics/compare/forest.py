"""The differences between pairs with their intervals, one pair under another."""

from itertools import cycle

import numpy as np

from nbfreq_desktop.charts.framing import caption
from nbfreq_desktop.charts.model import Axis, Chart, Layer, Line, Points, Symbol
from nbfreq_desktop.charts.palette import Ink
from nbfreq_desktop.charts.wording import shorten
from nbfreq_desktop.engine.compare import STATISTICS
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.compare.phrases import caveat_of, gap_notation, quantity_of
from nbfreq_desktop.topics.compare.results.comparison import compare
from nbfreq_desktop.topics.compare.results.differences import Tested, tests_of
from nbfreq_desktop.topics.compare.scene import evenly_chosen, spans
from nbfreq_desktop.topics.recipe import Recipe

_MOST_PAIRS = 21
#: The share of a pair's row that its statistics take up.
_PAIR_HEIGHT = 0.72
#: Colours stand for groups, so the statistics differ by symbol and shade.
_STYLES: tuple[tuple[Symbol, Ink], ...] = (
    ("diamond", "text"),
    ("square", "muted"),
    ("circle", "muted"),
)


def _shown(tested: Tested, timed: bool) -> tuple[np.ndarray, str]:
    found, total = tested.found, len(tested.found.couples)
    if total <= _MOST_PAIRS:
        return np.arange(total), ""
    if timed:
        first = np.flatnonzero([a == found.couples[0][0] for a, _ in found.couples])
        return first[
            evenly_chosen(len(first), _MOST_PAIRS)
        ], f"of {total:,} pairs, some against the first"
    least = np.fmin.reduce([found[statistic.name].p for statistic in STATISTICS])
    surest = np.sort(np.argsort(least, kind="stable")[:_MOST_PAIRS])
    return surest, f"of {total:,} pairs, the {_MOST_PAIRS} with the smallest p"


def _forest(session: Session, progress: Progress) -> list[Chart]:
    tested, comparison = tests_of(session, progress), compare(session)
    found, ratio = tested.found, tested.found.log10
    pairs, which = _shown(tested, comparison.timeline is not None and len(comparison.factors) < 2)
    rows, limits = -np.arange(len(pairs), dtype=float), (0.4 - len(pairs), 0.6)
    layers: list[Layer] = [
        Line(np.full(2, float(ratio)), np.array(limits), "muted", dash="dashed", weight=0.5)
    ]
    spacing = _PAIR_HEIGHT / len(STATISTICS)
    for turn, (statistic, (symbol, ink)) in enumerate(zip(STATISTICS, cycle(_STYLES))):
        own, y = found[statistic.name], rows + spacing * ((len(STATISTICS) - 1) / 2 - turn)
        name = statistic.label(found).capitalize()
        if not np.isnan(own.difference[pairs]).all():
            layers.append(spans(own.low[pairs], own.high[pairs], y, ink, 0.7))
            layers.append(
                Points(own.difference[pairs], y, ink, name, symbol, 1.4 - 0.3 * bool(turn))
            )
    names = [shorten(str(name), 20) for name in found.names]
    texts = [
        f"{names[b]} {'/' if ratio else '−'} {names[a]}"
        for a, b in (found.couples[p] for p in pairs)
    ]
    quantity = quantity_of(comparison)
    x = Axis(
        f"{'Ratio' if ratio else 'Difference'} in {quantity}",
        "An interval that crosses the dashed line leaves room for no difference.",
        ratio,
        notation=gap_notation(comparison),
    )
    y_axis = Axis(
        shorten(", ".join(comparison.factors)),
        limits=limits,
        ticks=tuple(zip(rows.tolist(), texts, strict=True)),
    )
    bars = "bars are 95% intervals" + ", not adjusted for the number of pairs" * (
        len(found.couples) > 1
    )
    notes = caption(caveat_of(comparison), bars * (found.overall is not None), which)
    return [Chart(x, y_axis, layers, caption=notes, row_height=2.2)]


DIFFERENCES = Recipe("compare-differences", "Differences", _forest, of="comparison")

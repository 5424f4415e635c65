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
from nbfreq_desktop.topics.compare.phrases import caveat_of, difference_notation, quantity_of
from nbfreq_desktop.topics.compare.results.comparison import compare
from nbfreq_desktop.topics.compare.results.differences import ComparisonTests, tests_of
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


def _pairs_to_draw(tests: ComparisonTests, timed: bool) -> tuple[np.ndarray, str]:
    """The indices of the pairs to draw, and a note on how they were chosen if not all are."""
    differences, total = tests.differences, len(tests.differences.pair_indices)
    if total <= _MOST_PAIRS:
        return np.arange(total), ""
    if timed:
        first = np.flatnonzero(
            [a == differences.pair_indices[0][0] for a, _ in differences.pair_indices]
        )
        return first[
            evenly_chosen(len(first), _MOST_PAIRS)
        ], f"of {total:,} pairs, some against the first"
    least = np.fmin.reduce([differences[statistic.name].p for statistic in STATISTICS])
    most_significant = np.sort(np.argsort(least, kind="stable")[:_MOST_PAIRS])
    return most_significant, f"of {total:,} pairs, the {_MOST_PAIRS} with the smallest p"


def _forest(session: Session, progress: Progress) -> list[Chart]:
    tests, comparison = tests_of(session, progress), compare(session)
    differences, ratio = tests.differences, tests.differences.log10
    pairs, selection_note = _pairs_to_draw(
        tests, comparison.timeline is not None and len(comparison.factors) < 2
    )
    rows, limits = -np.arange(len(pairs), dtype=float), (0.4 - len(pairs), 0.6)
    layers: list[Layer] = [
        Line(np.full(2, float(ratio)), np.array(limits), "muted", dash="dashed", weight=0.5)
    ]
    spacing = _PAIR_HEIGHT / len(STATISTICS)
    for index, (statistic, (symbol, ink)) in enumerate(zip(STATISTICS, cycle(_STYLES))):
        contrasts, y = (
            differences[statistic.name],
            rows + spacing * ((len(STATISTICS) - 1) / 2 - index),
        )
        name = statistic.label(differences).capitalize()
        if not np.isnan(contrasts.difference[pairs]).all():
            layers.append(spans(contrasts.low[pairs], contrasts.high[pairs], y, ink, 0.7))
            layers.append(
                Points(contrasts.difference[pairs], y, ink, name, symbol, 1.1 if index else 1.4)
            )
    names = [shorten(str(name), 20) for name in differences.names]
    texts = [
        f"{names[b]} {'/' if ratio else '−'} {names[a]}"
        for a, b in (differences.pair_indices[p] for p in pairs)
    ]
    quantity = quantity_of(comparison)
    x = Axis(
        f"{'Ratio' if ratio else 'Difference'} in {quantity}",
        "An interval that crosses the dashed line leaves room for no difference.",
        ratio,
        notation=difference_notation(comparison),
    )
    y_axis = Axis(
        shorten(", ".join(comparison.factors)),
        limits=limits,
        ticks=tuple(zip(rows.tolist(), texts, strict=True)),
    )
    bars = "bars are 95% intervals"
    if len(differences.pair_indices) > 1:
        bars += ", not adjusted for the number of pairs"
    notes = caption(
        caveat_of(comparison), "" if differences.overall is None else bars, selection_note
    )
    return [Chart(x, y_axis, layers, caption=notes, row_height=2.2)]


DIFFERENCES = Recipe("compare-differences", "Differences", _forest, of="comparison")

"""The differences between pairs with their intervals, one pair under another."""

from dataclasses import replace

import numpy as np

from nbfreq_desktop.charts.framing import caption
from nbfreq_desktop.charts.model import Axis, Chart, Layer, Line, Points
from nbfreq_desktop.charts.wording import shorten
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.tables.model.notation import PLAIN
from nbfreq_desktop.topics.compare.claims import measure_of
from nbfreq_desktop.topics.compare.phrases import caveat_of, difference_notation, quantity_of
from nbfreq_desktop.topics.compare.results.comparison import compare
from nbfreq_desktop.topics.compare.results.differences import (
    ComparisonTests,
    difference_label,
    tests_of,
)
from nbfreq_desktop.topics.compare.scene import evenly_chosen, spans
from nbfreq_desktop.topics.recipe import Recipe

_MOST_PAIRS = 21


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
    least = [pair.test.p for pair in tests.contrasts.pairs]
    most_significant = np.sort(np.argsort(least, kind="stable")[:_MOST_PAIRS])
    return most_significant, f"of {total:,} pairs, the {_MOST_PAIRS} with the smallest p"


def can_draw(tests: ComparisonTests) -> bool:
    """Whether any pair has a difference."""
    return any(np.isfinite(pair.difference.value) for pair in tests.contrasts.pairs)


def _axis(tests: ComparisonTests) -> Axis:
    comparison, label, measure = tests.comparison, difference_label(tests), measure_of(tests)
    if measure == "shares":
        label += " (percentage points)"
    elif comparison.factors:
        has_unit = measure == "values" and not tests.contrasts.is_ratio
        label += f", {quantity_of(comparison) if has_unit else comparison.column.name}"
    elif measure == "values" and comparison.column.unit and not tests.contrasts.is_ratio:
        label += f" ({comparison.column.unit})"
    return Axis(
        label,
        "An interval that crosses the dashed line leaves room for no difference.",
        tests.contrasts.is_ratio,
        notation=difference_notation(comparison) if measure == "values" else PLAIN,
    )


def _forest(session: Session, progress: Progress) -> list[Chart]:
    tests, comparison = tests_of(session, progress), compare(session)
    if not can_draw(tests):
        raise UserError("These groups have no difference that could be drawn.")
    differences, contrasts = tests.differences, tests.contrasts
    pairs, selection_note = _pairs_to_draw(
        tests, comparison.timeline is not None and len(comparison.factors) < 2
    )
    rows, limits = -np.arange(len(pairs), dtype=float), (0.4 - len(pairs), 0.6)
    found = np.array([contrasts.pairs[pair].difference for pair in pairs]).T
    found = np.where(np.isfinite(found), found, np.nan)
    centres, lows, highs = found * (100 if measure_of(tests) == "shares" else 1)
    none = np.full(2, float(contrasts.is_ratio))
    layers: list[Layer] = [
        Line(none, np.array(limits), "muted", dash="dashed", weight=0.5, part="no difference"),
        replace(spans(lows, highs, rows, "text", 0.8), part="intervals"),
        Points(centres, rows, "text", weight=1.4, part="differences"),
    ]
    names = [shorten(str(name), 20) for name in differences.names]
    texts = [f"{names[b]} vs {names[a]}" for a, b in (differences.pair_indices[p] for p in pairs)]
    y_axis = Axis(
        shorten(", ".join(comparison.factors)),
        limits=limits,
        ticks=tuple(zip(rows.tolist(), texts, strict=True)),
    )
    bars = "" if np.isnan(lows).all() else "bars are 95% intervals"
    if bars and len(differences.pair_indices) > 1:
        bars += ", not adjusted for the number of pairs"
    notes = caption(caveat_of(comparison), selection_note)
    return [
        Chart(
            _axis(tests), y_axis, layers, caption=notes, explanation=caption(bars), row_height=1.8
        )
    ]


DIFFERENCES = Recipe("compare-differences", "Differences", _forest, of="comparison")

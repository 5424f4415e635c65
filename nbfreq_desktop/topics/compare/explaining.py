"""Which other column tells the peaks apart, and what each peak is made of."""

import numpy as np

from nbfreq_desktop.charts.framing import caption
from nbfreq_desktop.charts.group_colours import INKS, group_inks
from nbfreq_desktop.charts.model import Area, Axis, Bars, Cells, Chart, Layer, ResultTable, Section
from nbfreq_desktop.charts.palette import Ink
from nbfreq_desktop.charts.wording import listing, shorten, whole_percent
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.data.group_order import group_order
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.compare.results.explanations import (
    MOST_ROWS,
    Explained,
    ExplainingColumn,
    explain_peaks,
)
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.topics.shape.headline import peak_estimate, whole_of

#: The scores from which a column is said to split the peaks, and to split them in part.
_SPLITS, HELPS = 0.5, 0.1
#: A category is a better explanation than another measurement, which may only be correlated. It
#: is preferred if it reaches this share of the best score.
_NEARLY_AS_GOOD = 0.9
_MOST_RANKED = 12
_SCORE = (
    "From 0, no help, to 1, every row placed: Goodman and Kruskal's τ, with each row judged by "
    "the others alone."
)


def best_of(explained: Explained) -> ExplainingColumn:
    """The column to report as the explanation."""
    least = _NEARLY_AS_GOOD * explained.candidates[0].found.score
    near = [each for each in explained.candidates if each.found.score >= least]
    return next((each for each in near if not each.banded), near[0])


def _peak_names(explained: Explained) -> list[str]:
    result, notation = explained.analysis.selected, explained.analysis.series.column.notation
    return [peak_estimate(result, peak, notation).centre for peak in explained.peaks]


def _make_up(candidate: ExplainingColumn) -> tuple[list[str], np.ndarray]:
    """The categories that have rows, and each one's share of each peak. Many are pooled."""
    table = candidate.found.table
    kept = np.flatnonzero(table.sum(axis=1))
    shares, others = table[kept] / table.sum(axis=0), []
    if len(kept) > len(INKS) and not candidate.banded:
        largest = np.sort(np.argsort(-shares.sum(axis=1), kind="stable")[: len(INKS)])
        others = [f"{len(kept) - len(largest):,} more"]
        kept, shares = kept[largest], np.vstack([shares[largest], 1 - shares[largest].sum(axis=0)])
    return [candidate.categories[index] for index in kept] + others, shares


def _make_up_chart(session: Session, progress: Progress) -> list[Chart]:
    explained = explain_peaks(session, progress)
    best, rows = best_of(explained), -np.arange(len(explained.peaks), dtype=float)
    names, shares = _make_up(best)
    inks: dict[str, Ink] = {name: index / len(names) for index, name in enumerate(names)}
    if not best.banded:
        own = group_inks(
            group_order(session.study, best.column.name), session.setup.comparing.colours
        )
        # Shades of a ramp would not tell a few of many categories apart.
        spare = dict(zip(names, INKS, strict=False))
        inks = {
            n: spare.get(n, "faint") if isinstance(own.get(n), float) else own.get(n, "faint")
            for n in names
        }
    layers: list[Layer] = []
    for name, share, end in zip(names, 100 * shares, 100 * shares.cumsum(axis=0), strict=True):
        for peak_index, y in enumerate(rows):
            x = np.array([end[peak_index] - share[peak_index], end[peak_index]])
            title = "" if peak_index else shorten(name)
            layers.append(
                Area(x, np.full(2, y - 0.35), np.full(2, y + 0.35), inks[name], title, 0.85)
            )
    ticks = tuple(
        zip(rows.tolist(), (f"Peak at {at}" for at in _peak_names(explained)), strict=True)
    )
    x_axis = Axis(f"Share of the peak, by {shorten(best.column.name)} (%)", limits=(0, 100))
    y_axis = Axis(limits=(0.5 - len(rows), 0.5), ticks=ticks)
    return [Chart(x_axis, y_axis, layers, caption=caption(explained.analysis.caveat))]


def _ranking_chart(session: Session, progress: Progress) -> list[Chart]:
    explained = explain_peaks(session, progress)
    ranked = explained.candidates[:_MOST_RANKED]
    rows = -np.arange(len(ranked), dtype=float)
    ticks = tuple(
        zip(rows.tolist(), (shorten(each.column.name, 24) for each in ranked), strict=True)
    )
    bars = Bars(np.array([each.found.score for each in ranked]), rows, "muted")
    x = Axis("How well it tells the peak", _SCORE, limits=(0, 1))
    return [
        Chart(
            x,
            Axis(limits=(0.5 - len(rows), 0.5), ticks=ticks),
            [bars],
            caption=caption(explained.analysis.caveat),
        )
    ]


MAKE_UP = Recipe("peaks-make-up", "What the peaks are made of", _make_up_chart)
RANKING = Recipe("peaks-explained", "What explains the peaks", _ranking_chart)


def _answer(explained: Explained) -> tuple[str, str]:
    """The headline and its explanation."""
    best, analysis = best_of(explained), explained.analysis
    name, values, score = (
        shorten(best.column.name),
        shorten(analysis.series.title, 60),
        best.found.score,
    )
    if score < HELPS:
        return f"No other column explains the peaks of {values}.", ""
    names, shares = _make_up(best)
    parts = [
        f"the peak at {at} is {whole_percent(own.max())} {shorten(names[own.argmax()])}"
        for at, own in zip(_peak_names(explained), shares.T, strict=True)
    ]
    verb = "go with" if best.banded else "are split by"
    headline = f"The peaks of {values} {verb} {name}"
    if score < _SPLITS:
        headline += ", in part"
    if len(parts) <= 3 and not best.banded and len(names) <= len(INKS):
        headline += f": {listing(parts)}"
    totals = best.found.table.sum(axis=0)
    explanation = (
        f"Knowing {name} places {whole_percent(best.found.right)} of {whole_of(analysis.selected)} "
        f"in the right peak, against {whole_percent(totals.max() / totals.sum())} without it. That "
        "shows a link, and not its cause."
    )
    if explained.sampled:
        explanation += f" {MOST_ROWS:,} rows were drawn at random."
    return f"{headline}.", explanation


def section(session: Session, progress: Progress) -> Section:
    explained = explain_peaks(session, progress)
    candidates, best = explained.candidates, best_of(explained)
    ranking: dict[str, Cells] = {
        "Column": [each.column.name for each in candidates],
        "Score": np.array([each.found.score for each in candidates]),
        "Rightly placed": np.array([each.found.right for each in candidates]),
    }
    tips = {
        "Score": _SCORE,
        "Rightly placed": "The share that is in its category's commonest peak.",
    }
    tables = [ResultTable("peaks-explained", "Every other column", ranking, tips)]
    if best.found.score >= HELPS:
        names, shares = _make_up(best)
        columns: dict[str, Cells] = {best.column.name: names}
        columns |= {
            f"Share of the peak at {at}": own
            for at, own in zip(_peak_names(explained), shares.T, strict=True)
        }
        tables.insert(0, ResultTable("peaks-make-up", "Make-up of the peaks", columns))
    tables = [table.noted(explained.analysis.caveat) for table in tables]
    recipes = (MAKE_UP, RANKING) if best.found.score >= HELPS else (RANKING,)
    figures = [recipe.build(session, progress) for recipe in recipes]
    headline, explanation = _answer(explained)
    return Section(
        "What explains the peaks",
        headline=headline,
        explanation=explanation,
        figures=figures,
        tables=tables,
    )

"""A comparison's words, figures and tables together, for its tabs and for the report."""

import numpy as np

from nbfreq_desktop.charts.model import Figure, Line, Section
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.compare import curves, tables, verdict
from nbfreq_desktop.topics.compare.forest import DIFFERENCES
from nbfreq_desktop.topics.compare.group_plots.choosing import drawing_of
from nbfreq_desktop.topics.compare.group_plots.raincloud import MOST_CLOUDS, RAINCLOUD, is_on_rain
from nbfreq_desktop.topics.compare.results.comparison import ComparedSeries, Comparison, compare
from nbfreq_desktop.topics.compare.results.differences import tests_of
from nbfreq_desktop.topics.compare.scene import series_to_draw
from nbfreq_desktop.topics.compare.statement import results_sentence

TITLE = "Comparison"
_MOST_SHOWN = {
    RAINCLOUD.key: MOST_CLOUDS,
    curves.MULTIPLES.key: curves.MOST_PANELS,
    curves.SEPARATE.key: curves.MOST_PANELS,
    curves.OVERLAY.key: curves.MOST_CURVES,
    curves.RIDGELINE.key: curves.MOST_RIDGES,
}
CLICKABLE = {*_MOST_SHOWN, curves.FRAME.key}


def _answer(session: Session, progress: Progress) -> tuple[str, str]:
    """The headline and its explanation."""
    comparison = compare(session)
    try:
        tests = tests_of(session, progress)
    except UserError as refusal:
        return str(refusal), " ".join(verdict.left_out(comparison))
    return verdict.headline(comparison, tests), " ".join(verdict.findings(comparison, tests))


def groups_section(session: Session, progress: Progress, early: bool = False) -> Section:
    """The Groups tab, with the plot that the user chose or else the one that suits the data.

    With `early`, the tests and the table's peaks are left out, so that there is something to show
    while the peaks of many series are found.
    """
    comparison = compare(session, part(progress, 0, 0.1))
    if early:
        headline = f"Comparing {len(comparison.all_series):,} series…"
        explanation = "Their peaks and tests will follow."
    else:
        headline, explanation = _answer(session, part(progress, 0.1, 0.9))
    figure = drawing_of(session).build(session, part(progress, 0.9, 0.95))
    table = comparison.cache.get(
        "groups table",
        early,
        lambda: tables.groups_table(comparison, part(progress, 0.95, 1), not early),
    )
    return Section(
        TITLE, headline=headline, explanation=explanation, figures=[figure], tables=[table]
    )


def differences_section(session: Session, progress: Progress) -> Section:
    tests, comparison = tests_of(session, progress), compare(session)
    return Section(
        TITLE,
        headline=verdict.headline(comparison, tests),
        statement=results_sentence(comparison, tests),
        figures=[DIFFERENCES.build(session)],
        tables=[tables.differences_table(comparison, tests)],
    )


def series_tables(session: Session, progress: Progress) -> Section:
    """The tables that describe each series, with no figure and no test."""
    comparison = compare(session, progress)
    makers = (tables.groups_table, tables.peaks_table, tables.series_table)
    return Section(TITLE, tables=[make(comparison, progress) for make in makers])


def series_at(
    comparison: Comparison, figure: Figure, frame: str | None, panel: int, at: tuple[float, float]
) -> ComparedSeries | None:
    """The series that a click on one of the comparison's figures points at."""
    if figure.key == curves.FRAME.key:
        return curves.framed_series(comparison, frame)
    shown = series_to_draw(comparison, _MOST_SHOWN[figure.key])
    if figure.key in (curves.MULTIPLES.key, curves.SEPARATE.key):
        return shown[panel]
    if figure.panels[0].upright:
        at = at[1], -at[0]
    if figure.key == RAINCLOUD.key and is_on_rain(at[1]):
        return None  # a click there selects a row
    if figure.key != curves.OVERLAY.key:
        return shown[int(np.clip(np.floor(0.85 - at[1]), 0, len(shown) - 1))]
    lines = [layer for layer in figure.panels[0].layers if isinstance(layer, Line)][: len(shown)]
    heights = [np.interp(at[0], line.x, line.y) if len(line.x) else np.inf for line in lines]
    return shown[int(np.argmin(abs(np.array(heights) - at[1])))]

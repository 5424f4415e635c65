"""A comparison's words, figures and tables together, for its tabs and for the report."""

import numpy as np

from nbfreq_desktop.charts.model import Figure, Line, Section
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.compare import caveats, curves, tables, verdict
from nbfreq_desktop.topics.compare.forest import DIFFERENCES, can_draw
from nbfreq_desktop.topics.compare.group_plots.choosing import drawing_of
from nbfreq_desktop.topics.compare.group_plots.raincloud import MOST_CLOUDS, RAINCLOUD, is_on_rain
from nbfreq_desktop.topics.compare.results.comparison import ComparedSeries, Comparison, compare
from nbfreq_desktop.topics.compare.results.differences import tests_if_allowed, tests_of
from nbfreq_desktop.topics.compare.scene import series_to_draw
from nbfreq_desktop.topics.compare.statement import results_sentences

TITLE = "Comparison"
_MOST_SHOWN = {
    RAINCLOUD.key: MOST_CLOUDS,
    curves.MULTIPLES.key: curves.MOST_PANELS,
    curves.SEPARATE.key: curves.MOST_PANELS,
    curves.OVERLAY.key: curves.MOST_CURVES,
    curves.RIDGELINE.key: curves.MOST_RIDGES,
}
CLICKABLE = {*_MOST_SHOWN, curves.FRAME.key}


def _answer(session: Session, progress: Progress, can_ask: bool) -> tuple[str, str]:
    """The headline and its explanation."""
    comparison = compare(session)
    try:
        tests = tests_of(session, progress)
    except UserError as refusal:
        return str(refusal), " ".join(caveats.left_out(comparison))
    if can_ask and comparison.roles.question:
        return verdict.waiting_headline(tests), " ".join(caveats.left_out(comparison))
    comparison.find_peaks(progress)
    return verdict.headline(tests), " ".join(verdict.findings(tests))


def groups_section(
    session: Session, progress: Progress, early: bool = False, can_ask: bool = False
) -> Section:
    """The Groups tab, with the plot that the user chose or else the one that suits the data.

    With `early`, the tests and the table's peaks are left out, so that there is something to show
    while the peaks of many series are found. With `can_ask`, as in the window, there is no
    p-value while a question about the rows is open.
    """
    comparison = compare(session, part(progress, 0, 0.1))
    if early:
        headline = f"Comparing {len(comparison.all_series):,} series…"
        explanation = "Their peaks and tests will follow."
    else:
        headline, explanation = _answer(session, part(progress, 0.1, 0.9), can_ask)
    figure = drawing_of(session).build(session, part(progress, 0.9, 0.95))
    tests = None if early else tests_if_allowed(session)
    table = comparison.cache.get(
        "groups table",
        (early, tests),
        lambda: tables.groups_table(comparison, part(progress, 0.95, 1), tests, not early),
    )
    return Section(
        TITLE, headline=headline, explanation=explanation, figures=[figure], tables=[table]
    )


def differences_section(session: Session, progress: Progress) -> Section:
    tests = tests_of(session, progress)
    return Section(
        TITLE,
        headline=verdict.headline(tests),
        statement=" ".join(results_sentences(tests)),
        figures=[DIFFERENCES.build(session)] if can_draw(tests) else [],
        tables=[tables.differences_table(tests)],
    )


def series_tables(session: Session, progress: Progress) -> Section:
    """The tables that describe each series, with no figure and no p-value."""
    comparison = compare(session, progress)
    groups = tables.groups_table(comparison, progress, tests_if_allowed(session, progress))
    others = (make(comparison, progress) for make in (tables.peaks_table, tables.series_table))
    return Section(TITLE, tables=[groups, *others])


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

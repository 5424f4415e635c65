"""The figures of the main view, and the paper's several-panel figures of one series."""

from dataclasses import replace

import numpy as np

from nbfreq_desktop.charts.model import Chart, Figure, renamed
from nbfreq_desktop.charts.wording import significant
from nbfreq_desktop.progress import Progress, stages
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.topics.shape.estimates import zeta_text
from nbfreq_desktop.topics.shape.histogram import (
    ZETA_PREFIX,
    histogram_chart,
    histogram_window,
    unmarked_chart,
)
from nbfreq_desktop.topics.shape.sweeps import metric_chart, paths_chart, pg_chart

MOST_CONTACT_PANELS = 20


def _histogram(session: Session, progress: Progress) -> list[Chart]:
    return [histogram_chart(session.analysis(progress))]


def _pg(session: Session, progress: Progress) -> list[Chart]:
    return [pg_chart(session.analysis(progress), session.setup.settings.zeta)]


def _paths(session: Session, progress: Progress) -> list[Chart]:
    analysis = session.analysis(progress)
    return [paths_chart(analysis, session.setup.settings.zeta, analysis.sweep(progress))]


def _sweep_recipe(key: str, title: str, *metrics: str) -> Recipe:
    def panels(session: Session, progress: Progress) -> list[Chart]:
        analysis = session.analysis(progress)
        sweep, zeta = analysis.sweep(progress), session.setup.settings.zeta
        return [metric_chart(analysis, zeta, sweep, metric) for metric in metrics]

    return Recipe(key, title, panels)


def unmarked_histogram(analysis: Analysis, zeta: float) -> Chart:
    """The curve alone, with its ζ as the title."""
    chart, _ = unmarked_chart(analysis, histogram_window(analysis), zeta)
    title = ZETA_PREFIX + zeta_text(analysis, significant(zeta, 3), ratio=False)
    return replace(chart, layers=[renamed(layer) for layer in chart.layers], title=title)


def _contact_sheet(session: Session, progress: Progress) -> list[Chart]:
    analysis = session.analysis(progress)
    zetas = analysis.selected.choice.zetas
    chosen = np.unique(np.linspace(0, len(zetas) - 1, MOST_CONTACT_PANELS).round().astype(int))
    panels = [
        unmarked_histogram(analysis, zeta) for zeta, _ in stages(zetas[chosen].tolist(), progress)
    ]
    return [replace(chart, y=replace(chart.y, label="Degree")) for chart in panels]


def histogram_figure(analysis: Analysis) -> Figure:
    """For one of many series, to which the edits of the study's own histogram do not apply."""
    return Figure("series-histogram", HISTOGRAM.title, [histogram_chart(analysis)])


HISTOGRAM = Recipe("histogram", "NB histogram", _histogram, over_values=True)
PG = Recipe("pg", "Largest cluster", _pg)
PATHS = Recipe("paths", "Path lengths", _paths)
MORE_SWEEPS = {
    key: _sweep_recipe(f"sweep-{key}", f"{title} against ζ", key)
    for key, title in (
        ("mode", "Mode"),
        ("homogeneity", "Homogeneity"),
        ("giant_density", "Density"),
    )
}
ALL_METRICS = _sweep_recipe(
    "sweep-metrics",
    "The six sweep metrics",
    *("pg", "diameter", "avg_path_length", "mode", "homogeneity", "giant_density"),
)
CONTACT_SHEET = Recipe(
    "contact-sheet", "The histogram across the sweep", _contact_sheet, shared=True, over_values=True
)

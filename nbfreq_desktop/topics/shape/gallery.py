"""The method on simulated samples whose true density is known."""

from dataclasses import replace

import numpy as np

from nbfreq_desktop.charts.model import Area, Chart, Layer, Line, ResultTable, Section, renamed
from nbfreq_desktop.engine.gallery import DISTRIBUTIONS, Distribution
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, stages
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.model import ShapeOptions
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.topics.shape.alternatives import density_chart, grid_over
from nbfreq_desktop.topics.shape.headline import peak_estimate, short_headline
from nbfreq_desktop.topics.shape.histogram import histogram_window


def _analyse_samples(session: Session, progress: Progress) -> list[tuple[Distribution, Analysis]]:
    """Each sample whole and on the plain scale, since the true density is of nothing else."""
    settings = replace(session.setup.settings, zeta=None, zetas=None, log10=False)
    plain = session.study.changed(filters=(), group=None, settings=settings)
    plain = plain.changed_part(ShapeOptions, log_x=False)
    return session.cache.get(
        "gallery",
        (plain.table, settings),
        lambda: [
            (each, Session(plain.changed(column=each.name)).analysis())
            for each, _ in stages(DISTRIBUTIONS, progress)
        ],
        progress,
    )


def _panel(truth: Distribution, analysis: Analysis) -> Chart:
    grid = grid_over(histogram_window(analysis), log=False)
    density = truth.pdf(grid)
    shaded: list[Layer] = [
        Area(grid, np.zeros(len(grid)), density, "muted", "True density", 0.3),
        Line(grid, density, "muted", weight=0.3),
    ]
    return replace(density_chart(analysis, shaded), title=truth.name)


def _chosen_panel(session: Session, progress: Progress) -> list[Chart]:
    for truth, analysis in _analyse_samples(session, progress):
        if truth.name == session.setup.column:
            chart = _panel(truth, replace(analysis, x_limits=session.x_limits))
            return [replace(chart, title=f"{truth.name} ({truth.parameters}), simulated")]
    raise UserError("This column is not one of the gallery's; choose another.")


def _all_panels(session: Session, progress: Progress) -> list[Chart]:
    panels = []
    for truth, analysis in _analyse_samples(session, progress):
        chart = _panel(truth, analysis)
        layers = [*chart.layers[:-1], renamed(chart.layers[-1], "NB curve")]
        x = replace(chart.x, label="Value")
        panels.append(replace(chart, x=x, layers=layers, caption="Simulated data"))
    return panels


ONE = Recipe("gallery-one", "Against the true density", _chosen_panel, over_values=True)
TWELVE = Recipe("gallery", "Twelve simulated distributions", _all_panels, columns=3, of="table")


def section(session: Session, progress: Progress) -> Section:
    rows = [
        {
            "Distribution": truth.name,
            "Parameters": truth.parameters,
            "True mode": truth.mode,
            "Found": short_headline(analysis.result),
            "95% interval": peak_estimate(analysis.result, lead).interval if lead.clear else None,
            "Most neighbours": analysis.result.mode,
        }
        for truth, analysis in _analyse_samples(session, progress)
        for lead in analysis.result.modes[:1]
    ]
    return Section(
        "Gallery",
        "These samples are simulated, so the true density is known.",
        "It is shaded behind each curve. "
        "Where it is highest at a boundary, as for the exponential and the power law, "
        "the NB curve peaks about ζ inside it, and the app reports a pile-up at the boundary. "
        "Click a small plot to see it alone.",
        figures=[recipe.build(session, progress) for recipe in (ONE, TWELVE)],
        tables=[ResultTable.of_rows("gallery", "True and estimated modes", rows, {})],
    )

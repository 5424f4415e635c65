"""The map with its answer, the variance that it explains, and the features that weigh most."""

from dataclasses import replace

import numpy as np

from nbfreq_desktop.charts.model import Axis, Cells, Chart, ResultTable, Section
from nbfreq_desktop.charts.wording import shorten
from nbfreq_desktop.progress import Progress, part
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.map.description import derived_table, in_words, set_aside
from nbfreq_desktop.topics.map.plots import axes, scatter
from nbfreq_desktop.topics.map.plots.weights import as_bars, as_signal
from nbfreq_desktop.topics.map.results import structure
from nbfreq_desktop.topics.map.sections import groups, odd_rows
from nbfreq_desktop.topics.recipe import Recipe

_HEAVIEST = 10


def _scatter(session: Session, progress: Progress) -> list[Chart]:
    return [scatter.chart(session, scatter.coloured_by(session), progress)]


def _components(session: Session, progress: Progress) -> list[int]:
    """Those that are the map's axes."""
    most = len(structure.projection(session, progress).explained)
    shown = axes.plane(session, progress).shown or ()
    return [each for each in dict.fromkeys(shown) if isinstance(each, int) and each <= most]


def _heaviest(session: Session, progress: Progress) -> list[Chart]:
    weights, names = (
        structure.projection(session, progress).weights,
        structure.mapped(session).placing_names,
    )
    charts = []
    for number in _components(session, progress) or (1, 2)[: len(weights)]:
        own, title = weights[number - 1], f"Component {number}"
        top = np.argsort(-abs(own), kind="stable")[:_HEAVIEST]
        heavy, axis = [shorten(names[k], 26) for k in top], Axis("Weight", axes.COMPONENT)
        charts.append(as_signal(session, own, title) or as_bars(heavy, own[top], axis, title))
    return charts


SCATTER = Recipe("pca", "Map", _scatter, of="table")
WEIGHTS = Recipe("pca-weights", "What the components are made of", _heaviest, of="table")


def weights_table(session: Session) -> ResultTable:
    columns: dict[str, Cells] = {"Feature": structure.mapped(session).placing_names}
    for number, weights in enumerate(structure.projection(session).weights, 1):
        columns[f"Component {number}"] = weights.round(5)
    return ResultTable("pca-weights", "Every feature’s weight in each component", columns)


def section(session: Session, progress: Progress) -> Section:
    explained = structure.projection(session, part(progress, 0, 0.3)).explained
    structure.odd_rows(session, part(progress, 0.3, 0.7))
    beside = [groups.agreement(session), odd_rows.brief(session), set_aside(session)]
    text = Section(
        "Map",
        groups.headline(session),
        " ".join(filter(None, beside)),
        details=" ".join(in_words(session)),
    )
    figure = SCATTER.build(session, part(progress, 0.7, 1))
    if not _components(session, progress):
        return replace(text, figures=[figure])
    variance = {
        "Component": np.arange(1, len(explained) + 1),
        "Variance explained (%)": (100 * explained).round(2),
        "Running total (%)": (100 * explained.cumsum()).round(2),
    }
    sheet = ResultTable(
        "pca-variance", "Explained variance", variance, {"Component": axes.COMPONENT}
    )
    return replace(text, figures=[figure, WEIGHTS.build(session, progress)], tables=[sheet])


def exported_section(session: Session, progress: Progress) -> Section:
    """The section with the long tables that the window leaves out."""
    on_screen = section(session, part(progress, 0, 0.4))
    more = weights_table(session), derived_table(session, part(progress, 0.4, 1))
    return replace(on_screen, tables=[*on_screen.tables, *more])

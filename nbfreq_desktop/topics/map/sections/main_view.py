"""The first view: the map, the variance that it explains, and the features that weigh most."""

from dataclasses import replace

import numpy as np

from nbfreq_desktop.charts.model import Axis, Cells, Chart, ResultTable, Section
from nbfreq_desktop.charts.wording import shorten
from nbfreq_desktop.progress import Progress, part
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.map.description import in_words, item_values_table, set_aside
from nbfreq_desktop.topics.map.plots import axes, scatter
from nbfreq_desktop.topics.map.plots.weights import weight_bars, weights_as_signal
from nbfreq_desktop.topics.map.results import structure
from nbfreq_desktop.topics.map.sections import groups, odd_rows
from nbfreq_desktop.topics.recipe import Recipe

_MOST_BARS = 10


def _scatter(session: Session, progress: Progress) -> list[Chart]:
    return [scatter.chart(session, scatter.coloured_by(session), progress)]


def _components_on_axes(session: Session, progress: Progress) -> list[int]:
    """The numbers of the components that are the map's axes."""
    most = len(structure.projection(session, progress).explained)
    axis_sources = axes.plane(session, progress).axis_sources or ()
    return [each for each in dict.fromkeys(axis_sources) if isinstance(each, int) and each <= most]


def _weight_charts(session: Session, progress: Progress) -> list[Chart]:
    """What each component on the map is made of."""
    weights = structure.projection(session, progress).weights
    names = structure.map_features(session).layout_feature_names
    charts = []
    for number in _components_on_axes(session, progress) or (1, 2)[: len(weights)]:
        component_weights, title = weights[number - 1], f"Component {number}"
        top = np.argsort(-abs(component_weights), kind="stable")[:_MOST_BARS]
        top_names, axis = [shorten(names[k], 26) for k in top], Axis("Weight", axes.COMPONENT_TIP)
        charts.append(
            weights_as_signal(session, component_weights, title)
            or weight_bars(top_names, component_weights[top], axis, title)
        )
    return charts


SCATTER = Recipe("pca", "Map", _scatter, of="table")
WEIGHTS = Recipe("pca-weights", "What the components are made of", _weight_charts, of="table")


def weights_table(session: Session) -> ResultTable:
    columns: dict[str, Cells] = {"Feature": structure.map_features(session).layout_feature_names}
    for number, weights in enumerate(structure.projection(session).weights, 1):
        columns[f"Component {number}"] = weights.round(5)
    return ResultTable("pca-weights", "Every feature’s weight in each component", columns)


def section(session: Session, progress: Progress) -> Section:
    explained = structure.projection(session, part(progress, 0, 0.3)).explained
    structure.odd_rows(session, part(progress, 0.3, 0.7))
    remarks = [groups.agreement(session), odd_rows.count_sentence(session), set_aside(session)]
    text = Section(
        "Map",
        groups.headline(session),
        " ".join(filter(None, remarks)),
        details=" ".join(in_words(session)),
    )
    figure = SCATTER.build(session, part(progress, 0.7, 1))
    if not _components_on_axes(session, progress):
        return replace(text, figures=[figure])
    variance = {
        "Component": np.arange(1, len(explained) + 1),
        "Variance explained (%)": (100 * explained).round(2),
        "Running total (%)": (100 * explained.cumsum()).round(2),
    }
    variance_table = ResultTable(
        "pca-variance", "Explained variance", variance, {"Component": axes.COMPONENT_TIP}
    )
    return replace(
        text, figures=[figure, WEIGHTS.build(session, progress)], tables=[variance_table]
    )


def exported_section(session: Session, progress: Progress) -> Section:
    """The section with the long tables that the window leaves out."""
    on_screen = section(session, part(progress, 0, 0.4))
    more = weights_table(session), item_values_table(session, part(progress, 0.4, 1))
    return replace(on_screen, tables=[*on_screen.tables, *more])

"""The map's scatter plot: a dot for each item, its colours, and what is drawn around the dots."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from nbfreq_desktop.charts.group_colours import INKS, group_inks
from nbfreq_desktop.charts.model import Chart, Heat, Layer, Line, Note, Points, Symbol, renamed
from nbfreq_desktop.charts.palette import Ink
from nbfreq_desktop.charts.wording import shorten, value
from nbfreq_desktop.engine import AnalysisError, analyze, curve
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part
from nbfreq_desktop.study.data.group_order import group_order
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.tables import Column
from nbfreq_desktop.topics.map.description import count_of_items
from nbfreq_desktop.topics.map.plots.axes import TSNE_CAVEAT, Plane, plane
from nbfreq_desktop.topics.map.results import inputs, structure
from nbfreq_desktop.topics.map.vectors.items import NO_LABEL
from nbfreq_desktop.topics.map.vectors.labels import is_cut_label

#: The most dots that are drawn. Of more items, `_RANDOM_SAMPLE` are chosen at random.
MOST_DRAWN, _RANDOM_SAMPLE = 6_000, 5_000
# With more dots than this, they are drawn small over a shading of their density.
_CROWDED = 2_000
_SYMBOLS: tuple[Symbol, ...] = ("circle", "triangle", "square", "diamond", "cross")
_MOST_COLOURS, _SHADES, _MOST_IN_LEGEND, _MOST_ARROWS, _DENSITY_CELLS = 12, 5, 12, 6, 120
# Beyond so many groups, their names would hide the dots.
_MOST_NAMED = 6
# The gap before a curve on a margin, and its height, as shares of the data's range.
_GAP, _MARGIN = 0.05, 0.13


@dataclass(frozen=True, eq=False)
class _Colours:
    #: Each item's index in `names`, or -1 for one that goes under `other_name`.
    codes: np.ndarray
    names: list[str]
    other_name: str
    inks: Sequence[Ink]
    #: Whether the names are ranges in ascending order.
    ordered: bool = False


def class_inks(session: Session, column: str, names: Sequence[str]) -> list[Ink]:
    """The colours that Compare gives these classes.

    Where Compare has so many that it uses shades of one colour, they get distinct colours here.
    """
    choices = inputs.choices(session)
    if column == choices.label and is_cut_label(session.study.table, choices):
        return np.linspace(0, 1, len(names)).tolist()
    all_names = group_order(session.study, column)
    inks = group_inks(all_names, session.setup.comparing.colours)
    return [k if isinstance(inks[name], float) else inks[name] for k, name in enumerate(names)]


def _colours_by_column(session: Session, column: Column, rows: np.ndarray) -> _Colours:
    """A colour for each of the commonest categories, or a shade for each fifth of the numbers."""
    codes, names = column.groups()
    codes = codes[rows]
    sizes = np.bincount(codes + 1, minlength=len(names) + 1)[1:]
    if column.kind == "text" or np.count_nonzero(sizes) <= _SHADES:
        kept = np.sort(np.argsort(-sizes, kind="stable")[:_MOST_COLOURS])
        new_codes = np.full(len(names) + 1, -1)
        new_codes[kept] = np.arange(len(kept))
        other_name = "(others)" if sizes.sum() > sizes[kept].sum() else "(missing)"
        names = [names[k] for k in kept]
        return _Colours(
            new_codes[codes], names, other_name, class_inks(session, column.name, names)
        )
    values = column.numbers("limit")[rows]
    known = np.flatnonzero(~np.isnan(values))
    order = known[np.argsort(values[known])]
    edges = order[np.linspace(0, len(order) - 1, _SHADES + 1).astype(int)]
    edges = edges[np.unique(values[edges], return_index=True)[1]]
    texts = [value(end, column.notation, 3) for end in values[edges]]
    texts = column.texts(rows[edges]).tolist() if column.kind == "date" else texts
    codes = np.where(np.isnan(values), -1, np.searchsorted(values[edges[1:-1]], values))
    names = [f"{a} to {b}" for a, b in pairwise(texts)]
    return _Colours(codes, names, "(missing)", np.linspace(0, 1, len(names)).tolist(), True)


def coloured_by(session: Session) -> str | None:
    """The name of the column that colours the dots; None if the groups do."""
    choices = inputs.choices(session)
    known = any(column.name == choices.look.colour for column in session.study.table.columns)
    return None if choices.look.by_groups else choices.look.colour if known else choices.label


def _colours(session: Session, by: str | None) -> _Colours:
    items = inputs.items(session)
    if by is None:
        groups = structure.groups(session)
        names = [f"Group {k + 1}" for k in range(groups.count)]
        inks = INKS if groups.count <= len(INKS) else range(groups.count)
        return _Colours(groups.labels - 1, names if groups.count > 1 else [""], "In no group", inks)
    if by == inputs.choices(session).label:
        return _Colours(
            items.labels, items.classes, NO_LABEL, class_inks(session, by, items.classes)
        )
    return _colours_by_column(session, session.study.table.column(by), items.rows)


def points_to_draw(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """The indices of the points to draw.

    Of very many, a random sample shows the density. Any point whose colour the sample lacks in its
    cell of a grid is added, so that outliers stay visible.
    """
    order = np.flatnonzero(np.isfinite(points).all(axis=1))
    if len(order) <= MOST_DRAWN:
        return order
    order = np.random.default_rng(0).permutation(order)
    scaled = points[order] - points[order].min(axis=0)
    scaled /= np.maximum(scaled.max(axis=0), 1e-300)
    for cells in (64, 32, 16, 8, 4):
        x, y = (scaled * (cells - 1)).astype(int).T
        first = np.unique(((labels[order] + 1) * cells + x) * cells + y, return_index=True)[1]
        isolated = first[first >= _RANDOM_SAMPLE]
        if len(isolated) <= MOST_DRAWN - _RANDOM_SAMPLE:
            break
    return np.sort(order[np.r_[:_RANDOM_SAMPLE, isolated]])


def _dots(points: np.ndarray, rows: np.ndarray, colours: _Colours) -> list[Layer]:
    drawn = points_to_draw(points, colours.codes)
    weight = 1.0 if len(drawn) < 1000 else 0.65 if len(drawn) <= _CROWDED else 0.4
    codes, sizes = np.unique(colours.codes[drawn], return_counts=True)
    # A class that is much the largest is drawn first, so that it does not cover the others.
    one_dominates = sizes.max() > 1.5 * np.median(sizes) and not colours.ordered
    largest = codes[sizes.argmax()] if one_dominates else None
    layers: list[Layer] = []
    for code in sorted(codes.tolist(), key=lambda code: (code != largest, code < 0)):
        members = drawn[colours.codes[drawn] == code]
        ink: Ink = colours.inks[code] if code >= 0 else "muted"
        name, symbol = shorten(colours.names[code], 40) if code >= 0 else "", _SYMBOLS[code % 5]
        if code < 0:
            name, symbol = colours.other_name, "cross"
        elif colours.ordered:
            symbol = "circle"
        layers.append(
            Points(points[members, 0], points[members, 1], ink, name, symbol, weight, rows[members])
        )
    return layers


def _density_shading(points: np.ndarray, has_margins: bool) -> Heat:
    """A smoothed 2-D histogram. It covers the whole plot, and so sets the plot's limits."""
    from scipy.ndimage import gaussian_filter

    pad = 0.04 * np.ptp(points, axis=0)
    beyond = pad + (_GAP + _MARGIN) * np.ptp(points, axis=0) if has_margins else pad
    limits = np.c_[points.min(axis=0) - pad, points.max(axis=0) + beyond]
    counts = gaussian_filter(
        np.histogram2d(points[:, 0], points[:, 1], _DENSITY_CELLS, limits)[0].T, 2
    )
    # Only the lighter half of the colour ramp, or the dots could not be seen against it.
    return Heat(0.45 * np.sqrt(counts / counts.max()), tuple(limits[0]), tuple(limits[1]))


def _marginal_curves(points: np.ndarray, axis_sources: tuple[int | str, int | str]) -> list[Layer]:
    """The NB histogram of each column that is an axis, along the far side of the plot."""
    layers: list[Layer] = []
    for along in (k for k in (0, 1) if isinstance(axis_sources[k], str)):
        try:
            result = analyze(points[:, along], log10=False)
        except AnalysisError:
            continue
        values, degrees = curve(result.sample, result.zeta, points=300)
        other = points[:, 1 - along]
        baseline = other.max() + _GAP * np.ptp(other)
        heights = baseline + _MARGIN * np.ptp(other) * (degrees + 1) / (degrees.max() + 1)
        for line, ink in ((np.full(len(values), baseline), "faint"), (heights, "muted")):
            x, y = (line, values) if along else (values, line)
            layers.append(Line(x, y, ink, weight=0.8))  # type: ignore[arg-type]
    return layers


def _arrows(session: Session, points: np.ndarray, axis_sources: tuple[int, int]) -> list[Layer]:
    """Biplot arrows for the features that load most on these two components."""
    projection = structure.projection(session)
    names = structure.map_features(session).layout_feature_names
    components = np.array(axis_sources) - 1
    tips = (projection.weights[components] * np.sqrt(projection.explained[components])[:, None]).T
    top, span = np.argsort(-np.hypot(*tips.T), kind="stable")[:_MOST_ARROWS], np.ptp(points, axis=0)
    tips = tips[top] * 0.4 / abs(tips[top] / span).max()
    layers: list[Layer] = []
    for feature, tip in zip(top, tips, strict=True):
        direction = complex(*(tip / span))
        barbs = direction - 0.025 * direction / (abs(direction) or 1) * np.exp(
            np.array([0.4j, -0.4j])
        )
        path = np.array([0, direction, barbs[0], direction, barbs[1]])
        layers.append(Line(path.real * span[0], path.imag * span[1], "text", weight=0.6))
        layers.append(Note(tip[0], tip[1], shorten(names[feature], 24)))
    return layers


def _group_labels(session: Session, points: np.ndarray) -> list[Layer]:
    """Each group's name or number, at the item nearest to the group's median."""
    groups, notes = structure.groups(session), list[Layer]()
    for group in range(1, groups.count + 1) if groups.count > 1 else ():
        members = points[(groups.labels == group) & np.isfinite(points).all(axis=1)]
        if len(members):
            offsets = (members - np.median(members, axis=0)) / np.maximum(
                np.ptp(members, axis=0), 1e-300
            )
            x, y = members[np.hypot(*offsets.T).argmin()]
            notes.append(
                Note(x, y, f"Group {group}" if groups.count <= _MOST_NAMED else str(group))
            )
    return notes


def _decorations(
    session: Session, layout: Plane, points: np.ndarray
) -> tuple[list[Layer], list[Layer], list[str]]:
    """The layers below the dots, those above them, and sentences that explain both."""
    if layout.axis_sources is None:
        return [], [], []
    below: list[Layer] = []
    if not np.ptp(points, axis=0).all():
        return [], [], []
    above = _marginal_curves(points, layout.axis_sources)
    captions = ["The curves on the margins are each column’s NB histogram"] if above else []
    across, up = layout.axis_sources
    if inputs.choices(session).look.arrows and isinstance(across, int) and isinstance(up, int):
        above += _arrows(session, points, (across, up))
        captions.append("An arrow points the way in which its feature grows")
    if len(points) > _CROWDED:
        below.append(_density_shading(points, any(isinstance(k, str) for k in layout.axis_sources)))
        captions.append("The shading is deeper where rows are denser")
    return below, above, captions


def chart(session: Session, by: str | None, progress: Progress) -> Chart:
    """The map, coloured by the column `by`, or by the groups if that is None."""
    structure.groups(session, part(progress, 0, 0.5))
    layout, items = plane(session, part(progress, 0.5, 1)), inputs.items(session)
    points = layout.points[np.isfinite(layout.points).all(axis=1)]
    if not len(points):
        raise UserError("No row has a value on both axes; choose other columns for them.")
    colours = _colours(session, by)
    dots = _dots(layout.points, items.rows, colours)
    if by is None and len(colours.names) > _MOST_IN_LEGEND:
        dots = [renamed(layer) for layer in dots]
    below, above, explanations = _decorations(session, layout, points)
    captions = [TSNE_CAVEAT] if layout.axis_sources is None else []
    if by is not None:
        captions.insert(0, f"Coloured by {shorten(by, 60)}, and not by the groups")
    elif (groups := structure.groups(session)).is_cut and groups.count > 1:
        captions.insert(0, "The colours are a cut: no clear gap parts them")
    if len(points) > MOST_DRAWN:
        all_items = count_of_items(session, len(points))
        captions.append(
            f"Drawn: a random {_RANDOM_SAMPLE:,} of the {all_items}, and any that stand apart"
        )
    if undrawn := len(items) - len(points):
        captions.append(f"Not drawn, for lack of a value: {count_of_items(session, undrawn)}")
    layers = [*below, *dots, *above, *(_group_labels(session, layout.points) if by is None else ())]
    return Chart(
        *layout.axes, layers, caption=". ".join(captions), explanation=". ".join(explanations)
    )

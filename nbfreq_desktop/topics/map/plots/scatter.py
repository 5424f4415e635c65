"""The map itself: a dot for each item, with its colour, and what is drawn around the dots."""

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
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.tables import Column
from nbfreq_desktop.topics.map.description import noun
from nbfreq_desktop.topics.map.plots.axes import TSNE_CAVEAT, Plane, plane
from nbfreq_desktop.topics.map.results import inputs, structure
from nbfreq_desktop.topics.map.vectors.items import NO_LABEL

MOST_DRAWN, _SAMPLE, _CROWDED = 6_000, 5_000, 2_000
_SYMBOLS: tuple[Symbol, ...] = ("circle", "triangle", "square", "diamond", "cross")
_MOST_COLOURS, _SHADES, _MOST_IN_LEGEND, _ARROWS, _CELLS = 12, 5, 12, 6, 120
# Beyond so many groups, their names would hide the dots.
_MOST_NAMED = 6
# The gap before a curve on a margin, and its height, as shares of the data's range.
_GAP, _MARGIN = 0.05, 0.13


@dataclass(frozen=True, eq=False)
class _Colours:
    #: Each item's place in `names`, or -1 for `otherwise`.
    codes: np.ndarray
    names: list[str]
    otherwise: str
    inks: Sequence[Ink]
    #: Whether the names are ranges in ascending order.
    ordered: bool = False


def inks_of(session: Session, column: str, names: Sequence[str]) -> list[Ink]:
    """Those that Compare gives these classes, unless they are so many that it shades them."""
    inks = group_inks(
        session.study.table.column(column).groups()[1], session.setup.comparing.colours
    )
    return [k if isinstance(inks[name], float) else inks[name] for k, name in enumerate(names)]


def _by_column(session: Session, column: Column, rows: np.ndarray) -> _Colours:
    codes, names = column.groups()
    codes = codes[rows]
    sizes = np.bincount(codes + 1, minlength=len(names) + 1)[1:]
    if column.kind == "text" or np.count_nonzero(sizes) <= _SHADES:
        kept = np.sort(np.argsort(-sizes, kind="stable")[:_MOST_COLOURS])
        places = np.full(len(names) + 1, -1)
        places[kept] = np.arange(len(kept))
        otherwise = "(others)" if sizes.sum() > sizes[kept].sum() else "(missing)"
        names = [names[k] for k in kept]
        return _Colours(places[codes], names, otherwise, inks_of(session, column.name, names))
    values = column.numbers("limit")[rows]
    known = np.flatnonzero(~np.isnan(values))
    order = known[np.argsort(values[known])]
    ends = order[np.linspace(0, len(order) - 1, _SHADES + 1).astype(int)]
    ends = ends[np.unique(values[ends], return_index=True)[1]]
    texts = [value(end, column.notation, 3) for end in values[ends]]
    texts = column.texts(rows[ends]).tolist() if column.kind == "date" else texts
    codes = np.where(np.isnan(values), -1, np.searchsorted(values[ends[1:-1]], values))
    names = [f"{a} to {b}" for a, b in pairwise(texts)]
    return _Colours(codes, names, "(missing)", np.linspace(0, 1, len(names)).tolist(), True)


def coloured_by(session: Session) -> str | None:
    """A column, or None for the groups."""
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
        return _Colours(items.labels, items.classes, NO_LABEL, inks_of(session, by, items.classes))
    return _by_column(session, session.study.table.column(by), items.rows)


def thinned(points: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Which points to draw. Of a crowd: a sample, for its density, and any that stand apart."""
    order = np.flatnonzero(np.isfinite(points).all(axis=1))
    if len(order) <= MOST_DRAWN:
        return order
    order = np.random.default_rng(0).permutation(order)
    unit = points[order] - points[order].min(axis=0)
    unit /= np.maximum(unit.max(axis=0), 1e-300)
    for cells in (64, 32, 16, 8, 4):
        x, y = (unit * (cells - 1)).astype(int).T
        first = np.unique(((labels[order] + 1) * cells + x) * cells + y, return_index=True)[1]
        apart = first[first >= _SAMPLE]
        if len(apart) <= MOST_DRAWN - _SAMPLE:
            break
    return np.sort(order[np.r_[:_SAMPLE, apart]])


def _dots(points: np.ndarray, rows: np.ndarray, colours: _Colours) -> list[Layer]:
    drawn = thinned(points, colours.codes)
    weight = 1.0 if len(drawn) < 1000 else 0.65 if len(drawn) <= _CROWDED else 0.4
    codes, sizes = np.unique(colours.codes[drawn], return_counts=True)
    # Where classes overlap, the largest lies below; otherwise the legend keeps their order.
    lopsided = sizes.max() > 1.5 * np.median(sizes) and not colours.ordered
    largest = codes[sizes.argmax()] if lopsided else None
    layers: list[Layer] = []
    for code in sorted(codes.tolist(), key=lambda code: (code != largest, code < 0)):
        own = drawn[colours.codes[drawn] == code]
        ink: Ink = colours.inks[code] if code >= 0 else "muted"
        name, symbol = shorten(colours.names[code], 40) if code >= 0 else "", _SYMBOLS[code % 5]
        if code < 0:
            name, symbol = colours.otherwise, "cross"
        elif colours.ordered:
            symbol = "circle"
        layers.append(Points(points[own, 0], points[own, 1], ink, name, symbol, weight, rows[own]))
    return layers


def _shading(points: np.ndarray, margins: bool) -> Heat:
    """It spans the whole plot, whose limits it sets."""
    from scipy.ndimage import gaussian_filter

    pad = 0.04 * np.ptp(points, axis=0)
    beyond = pad + margins * (_GAP + _MARGIN) * np.ptp(points, axis=0)
    ends = np.c_[points.min(axis=0) - pad, points.max(axis=0) + beyond]
    counts = gaussian_filter(np.histogram2d(points[:, 0], points[:, 1], _CELLS, ends)[0].T, 2)
    # The ramp's darker half would swallow the dots.
    return Heat(0.45 * np.sqrt(counts / counts.max()), tuple(ends[0]), tuple(ends[1]))


def _margins(points: np.ndarray, shown: tuple[int | str, int | str]) -> list[Layer]:
    """The NB histogram of each column that is an axis, along the far side of the plot."""
    layers: list[Layer] = []
    for along in (k for k in (0, 1) if isinstance(shown[k], str)):
        try:
            result = analyze(points[:, along], log10=False)
        except AnalysisError:
            continue
        values, degrees = curve(result.sample, result.zeta, points=300)
        other = points[:, 1 - along]
        foot = other.max() + _GAP * np.ptp(other)
        heights = foot + _MARGIN * np.ptp(other) * (degrees + 1) / (degrees.max() + 1)
        for line, ink in ((np.full(len(values), foot), "faint"), (heights, "muted")):
            x, y = (line, values) if along else (values, line)
            layers.append(Line(x, y, ink, weight=0.8))  # type: ignore[arg-type]
    return layers


def _arrows(session: Session, points: np.ndarray, shown: tuple[int, int]) -> list[Layer]:
    """For the features that the plane shows best, the way in which each grows."""
    projection, names = structure.projection(session), structure.mapped(session).placing_names
    which = np.array(shown) - 1
    tips = (projection.weights[which] * np.sqrt(projection.explained[which])[:, None]).T
    top, span = np.argsort(-np.hypot(*tips.T), kind="stable")[:_ARROWS], np.ptp(points, axis=0)
    tips = tips[top] * 0.4 / abs(tips[top] / span).max()
    layers: list[Layer] = []
    for feature, tip in zip(top, tips, strict=True):
        way = complex(*(tip / span))
        barbs = way - 0.025 * way / (abs(way) or 1) * np.exp(np.array([0.4j, -0.4j]))
        path = np.array([0, way, barbs[0], way, barbs[1]])
        layers.append(Line(path.real * span[0], path.imag * span[1], "text", weight=0.6))
        layers.append(Note(tip[0], tip[1], shorten(names[feature], 24)))
    return layers


def _numbers(session: Session, points: np.ndarray) -> list[Layer]:
    """Each group's number, at the row nearest to its middle."""
    groups, notes = structure.groups(session), list[Layer]()
    for group in range(1, groups.count + 1) if groups.count > 1 else ():
        own = points[(groups.labels == group) & np.isfinite(points).all(axis=1)]
        if len(own):
            away = (own - np.median(own, axis=0)) / np.maximum(np.ptp(own, axis=0), 1e-300)
            x, y = own[np.hypot(*away.T).argmin()]
            notes.append(
                Note(x, y, f"Group {group}" if groups.count <= _MOST_NAMED else str(group))
            )
    return notes


def _around(
    session: Session, flat: Plane, points: np.ndarray
) -> tuple[list[Layer], list[Layer], list[str]]:
    """What lies below the dots, what lies above them, and what to say of it."""
    if flat.shown is None:
        return [], [], [TSNE_CAVEAT]
    below: list[Layer] = []
    if not np.ptp(points, axis=0).all():
        return [], [], []
    above = _margins(points, flat.shown)
    said = ["The curves on the margins are each column’s NB histogram"] * bool(above)
    across, up = flat.shown
    if inputs.choices(session).look.arrows and isinstance(across, int) and isinstance(up, int):
        above += _arrows(session, points, (across, up))
        said.append("An arrow points the way in which its feature grows")
    if len(points) > _CROWDED:
        below.append(_shading(points, any(isinstance(k, str) for k in flat.shown)))
        said.append("The shading is deeper where rows are denser")
    return below, above, said


def chart(session: Session, by: str | None, progress: Progress) -> Chart:
    """Coloured by a column, or by the groups."""
    structure.groups(session, part(progress, 0, 0.5))
    flat, items = plane(session, part(progress, 0.5, 1)), inputs.items(session)
    points = flat.points[np.isfinite(flat.points).all(axis=1)]
    if not len(points):
        raise UserError("No row has a value on both axes; choose other columns for them.")
    colours = _colours(session, by)
    dots = _dots(flat.points, items.rows, colours)
    if by is None and len(colours.names) > _MOST_IN_LEGEND:
        dots = [renamed(layer) for layer in dots]
    below, above, said = _around(session, flat, points)
    if by is not None:
        said.insert(0, f"Coloured by {shorten(by, 60)}")
    if len(points) > MOST_DRAWN:
        crowd = noun(session, len(points))
        said.append(f"Drawn: a random {_SAMPLE:,} of the {crowd}, and any that stand apart")
    if lacking := len(items) - len(points):
        said.append(f"Not drawn, for lack of a value: {noun(session, lacking)}")
    layers = [*below, *dots, *above, *(_numbers(session, flat.points) if by is None else ())]
    return Chart(*flat.axes, layers, caption=". ".join(said))

"""The two axes of the map, and each item's place on them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.charts.model import Axis
from nbfreq_desktop.charts.wording import number, percent, shorten
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.tables.model.notation import YEAR
from nbfreq_desktop.topics.map.models.geometry import needs_logarithm
from nbfreq_desktop.topics.map.results import inputs, structure
from nbfreq_desktop.topics.map.vectors.records import Records

COMPONENT_TIP = (
    "A component is a weighted sum of the features. The first follows the direction in which the "
    "rows differ most, and the second the most of what is left. Each explains a share of their "
    "variance."
)
TSNE_CAVEAT = (
    "t-SNE keeps neighbours together and nothing else: the sizes of its clumps and the gaps "
    "between them mean nothing, and it can make clumps of one cloud"
)


@dataclass(frozen=True, eq=False)
class Plane:
    """The map's two axes, and where the items lie on them."""

    #: Items by two; NaN where an item has no value on an axis.
    points: np.ndarray
    axes: tuple[Axis, Axis]
    #: What each axis shows: a component's number or a column's name. None for t-SNE.
    axis_sources: tuple[int | str, int | str] | None
    #: The components and columns that the user can choose as an axis.
    available_sources: Sequence[int | str] = ()


def _number_columns(session: Session) -> list[str]:
    """The columns of numbers that can be an axis."""
    content = inputs.items(session).content
    return content.number_names if isinstance(content, Records) else []


def _available_sources(session: Session) -> list[int | str]:
    return [*range(1, len(structure.projection(session).explained) + 1), *_number_columns(session)]


def _chosen_sources(session: Session) -> tuple[int | str, int | str]:
    """The user's axes where they are valid, and otherwise the first two components.

    If just two columns of numbers make the layout, the default is those columns themselves.
    """
    look, columns = inputs.choices(session).look, _number_columns(session)
    features = structure.map_features(session)
    measured = [features.names[k] for k in features.layout_features if k < features.numeric_count]
    defaults: list[int | str] = (
        [*measured] if columns and len(measured) == len(features.layout_features) == 2 else [1, 2]
    )
    valid = _available_sources(session)
    across, up = (
        wanted if wanted is not None and wanted in valid else default
        for wanted, default in zip((look.across, look.up), defaults, strict=True)
    )
    return across, up


def _ratio_ticks(logs: np.ndarray) -> tuple[tuple[float, str], ...]:
    """Ticks at powers of ten for an axis of logarithms, and at 3 times those on a short one."""
    low, high = int(np.floor(np.nanmin(logs))), int(np.ceil(np.nanmax(logs)))
    steps = (1, 3) if high - low <= 3 else (1,)
    powers = range(low, high + 1, (high - low) // 7 + 1)
    ticks = (step * 10.0**power for power in powers for step in steps)
    return tuple((float(np.log10(tick)), number(tick)) for tick in ticks)


def _positions_on(session: Session, source: int | str) -> tuple[np.ndarray, Axis]:
    """Each item's position along a column or a component, and the axis for it."""
    content, choices = inputs.items(session).content, inputs.choices(session)
    if isinstance(source, str):
        assert isinstance(content, Records)
        values = content.numbers[:, content.number_names.index(source)]
        column, name = session.study.table.column(source), shorten(source, 60)
        if column.kind == "date":
            return 1970 + values / YEAR, Axis(f"{name} (year)")
        if choices.ratios and needs_logarithm(values):
            logs = np.log10(values)
            return logs, Axis(f"{name} (ratio scale)", ticks=_ratio_ticks(logs))
        return values, Axis(name, notation=column.notation)
    projection = structure.projection(session)
    # Vectors that lie on a line have no second component.
    exists = source <= len(projection.explained)
    share = projection.explained[source - 1] if exists else 0.0
    axis = Axis(f"Component {source} ({percent(round(share, 9))} explained)", COMPONENT_TIP)
    return projection.scores[:, source - 1] if exists else np.zeros(len(projection.scores)), axis


def plane(session: Session, progress: Progress) -> Plane:
    if inputs.choices(session).look.layout == "tsne":
        across, up = (Axis(f"t-SNE {k}", f"{TSNE_CAVEAT}.", ticks=()) for k in (1, 2))
        return Plane(structure.tsne(session, progress), (across, up), None)
    structure.projection(session, progress)
    axis_sources = _chosen_sources(session)
    (x, across), (y, up) = (_positions_on(session, source) for source in axis_sources)
    return Plane(np.c_[x, y], (across, up), axis_sources, _available_sources(session))

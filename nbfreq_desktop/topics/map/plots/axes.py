"""The two axes of the map, and each item's place on them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.charts.model import Axis
from nbfreq_desktop.charts.wording import number, percent, shorten
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.map.models.geometry import spans_powers_of_ten
from nbfreq_desktop.topics.map.results import inputs, structure
from nbfreq_desktop.topics.map.vectors.records import Records

COMPONENT = (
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
    #: Items by two; NaN where an item has no value on an axis.
    points: np.ndarray
    axes: tuple[Axis, Axis]
    #: Each a component's number or a column's name; None for t-SNE.
    shown: tuple[int | str, int | str] | None
    #: All that can be an axis.
    offered: Sequence[int | str] = ()


def _own_columns(session: Session) -> list[str]:
    """The columns of numbers that can be an axis."""
    content = inputs.items(session).content
    return content.number_names if isinstance(content, Records) else []


def _offered(session: Session) -> list[int | str]:
    return [*range(1, len(structure.projection(session).explained) + 1), *_own_columns(session)]


def _chosen(session: Session) -> tuple[int | str, int | str]:
    """Two columns of numbers are their own best axes."""
    look, columns = inputs.choices(session).look, _own_columns(session)
    made = structure.mapped(session)
    measured = [made.names[k] for k in made.placing if k < made.amounts]
    usual: list[int | str] = (
        [*measured] if columns and len(measured) == len(made.placing) == 2 else [1, 2]
    )
    valid = _offered(session)
    across, up = (
        wanted if wanted is not None and wanted in valid else default
        for wanted, default in zip((look.across, look.up), usual, strict=True)
    )
    return across, up


def _ratio_ticks(logs: np.ndarray) -> tuple[tuple[float, str], ...]:
    low, high = int(np.floor(np.nanmin(logs))), int(np.ceil(np.nanmax(logs)))
    steps = (1, 3) if high - low <= 3 else (1,)
    powers = range(low, high + 1, (high - low) // 7 + 1)
    ticks = (step * 10.0**power for power in powers for step in steps)
    return tuple((float(np.log10(tick)), number(tick)) for tick in ticks)


def _along(session: Session, which: int | str) -> tuple[np.ndarray, Axis]:
    content, choices = inputs.items(session).content, inputs.choices(session)
    if isinstance(which, str):
        assert isinstance(content, Records)
        values = content.numbers[:, content.number_names.index(which)]
        column, name = session.study.table.column(which), shorten(which, 60)
        if column.kind == "date":
            return 1970 + values / (365.2425 * 86_400), Axis(f"{name} (year)")
        if choices.ratios and spans_powers_of_ten(values):
            logs = np.log10(values)
            return logs, Axis(f"{name} (ratio scale)", ticks=_ratio_ticks(logs))
        return values, Axis(name, notation=column.notation)
    projection = structure.projection(session)
    # Vectors that lie on a line have no second component.
    exists = which <= len(projection.explained)
    share = projection.explained[which - 1] if exists else 0.0
    axis = Axis(f"Component {which} ({percent(share)} explained)", COMPONENT)
    return projection.scores[:, which - 1] if exists else np.zeros(len(projection.scores)), axis


def plane(session: Session, progress: Progress) -> Plane:
    if inputs.choices(session).look.layout == "tsne":
        across, up = (Axis(f"t-SNE {k}", f"{TSNE_CAVEAT}.", ticks=()) for k in (1, 2))
        return Plane(structure.tsne(session, progress), (across, up), None)
    structure.projection(session, progress)
    shown = _chosen(session)
    (x, across), (y, up) = (_along(session, which) for which in shown)
    return Plane(np.c_[x, y], (across, up), shown, _offered(session))

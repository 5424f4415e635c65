"""How single rows move about the peak, from series to series."""

from dataclasses import replace

import numpy as np

from nbfreq_desktop.charts.framing import caption
from nbfreq_desktop.charts.group_colours import INKS
from nbfreq_desktop.charts.model import (
    DASHES,
    Axis,
    Cells,
    Chart,
    Layer,
    Line,
    Note,
    Points,
    ResultTable,
    Section,
)
from nbfreq_desktop.charts.ticks import ticks_for
from nbfreq_desktop.charts.wording import count, number, shorten
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part, silent
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.model import CompareOptions
from nbfreq_desktop.topics.compare.colours import MOST_FOLLOWED
from nbfreq_desktop.topics.compare.phrases import caveat_of, zeta_words
from nbfreq_desktop.topics.compare.results.comparison import Comparison, compare
from nbfreq_desktop.topics.compare.results.paths import naming_column
from nbfreq_desktop.topics.compare.scene import evenly_chosen
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.topics.time.results.orbits import Orbits, orbits_of
from nbfreq_desktop.topics.time.results.panels import panel_session
from nbfreq_desktop.topics.time.results.trends import common_zeta, is_automatic
from nbfreq_desktop.topics.time.trends import axis_positions, series_chart, trace

_SPEED = "Its speed is the mean change in position from one period to the next."
# The circle is left open, so that the last period does not meet the first.
_FULL_ANGLE = 1.8 * np.pi


def orbit_comparison(session: Session, progress: Progress = silent) -> Comparison:
    """The comparison that rows move along. Of two factors it keeps time, or else the first."""
    session = panel_session(session)
    comparison = compare(session, progress)
    if len(comparison.factors) < 2:
        return comparison
    factor = comparison.timeline.factor if comparison.timeline else 0
    hidden = () if factor else session.setup.comparing.hidden_groups
    by = comparison.factors[factor]
    study = session.study.changed_part(CompareOptions, by=by, second=None, hidden_groups=hidden)
    return compare(session.on(study), progress)


def can_follow(session: Session) -> bool:
    """Whether the same rows can be found in every series."""
    comparison = orbit_comparison(session)
    return comparison.same_unit and bool(
        not comparison.factors or naming_column(comparison, session.setup)
    )


def are_reported(session: Session) -> bool:
    """Whether orbits are exported: when rows are followed, or the series run through time."""
    return can_follow(session) and bool(
        session.setup.followed or orbit_comparison(session).timeline
    )


def _origin_name(comparison: Comparison) -> str:
    """What positions are measured from."""
    return "main peak" if is_automatic(comparison) else "mode"


def _position_definition(comparison: Comparison) -> str:
    logs = ", in logarithms" if comparison.log10 else ""
    origin = _origin_name(comparison)
    return f"A row's position is (value − {origin}) / ζ{logs}, rounded away from zero."


def _zeta_used(comparison: Comparison) -> str:
    zeta = common_zeta(comparison)
    return "each series' own ζs" if zeta is None else f"{zeta_words(comparison, zeta)} throughout"


def _orbits_to_draw(session: Session, progress: Progress) -> tuple[Comparison, Orbits]:
    """The orbits to draw: the followed rows, or else the fastest each way and a middling one."""
    comparison = orbit_comparison(session, part(progress, 0, 0.3))
    orbits = orbits_of(
        comparison, session.setup, bool(session.setup.followed), part(progress, 0.3, 1)
    )
    rows = (
        list(range(min(len(orbits.names), MOST_FOLLOWED)))
        if session.setup.followed
        else orbits.notable()
    )
    if not np.isfinite(orbits.positions[rows]).any():
        raise UserError("Follow a row to see its path: choose one under “Follow rows”.")
    return comparison, orbits.take(rows)


def _paths(session: Session, progress: Progress) -> list[Chart]:
    comparison, orbits = _orbits_to_draw(session, progress)
    x, origin = axis_positions(comparison), _origin_name(comparison)
    layers: list[Layer] = [Line(x[[0, -1]], np.zeros(2), "mode", f"The {origin}", weight=0.6)]
    for index, (name, path) in enumerate(zip(orbits.names, orbits.positions, strict=True)):
        layers += trace(comparison, x, path, INKS[index], shorten(name), index)
    y = Axis(f"Link ranges from the {origin}", _position_definition(comparison), whole=True)
    note = caption(caveat_of(comparison))
    return [series_chart(comparison, y, layers, note, f"measured with {_zeta_used(comparison)}")]


def _polar(session: Session, progress: Progress) -> list[Chart]:
    """The orbits as a polar plot, with time as the angle and position as the radius."""
    comparison, orbits = _orbits_to_draw(session, progress)
    positions, x, origin = orbits.positions, axis_positions(comparison), _origin_name(comparison)
    angles = _FULL_ANGLE * (x - x.min()) / np.ptp(x)
    low, high = min(np.nanmin(positions), -1), max(np.nanmax(positions), 1)
    centre = low - 0.25 * (high - low)

    def point(
        angle: np.ndarray | float, position: np.ndarray | float
    ) -> tuple[np.ndarray, np.ndarray]:
        radius = (position - centre) / (high - centre)
        return radius * np.sin(angle), radius * np.cos(angle)

    arc = np.linspace(0, _FULL_ANGLE, 200)
    layers: list[Layer] = []
    for ring, text in ticks_for(Axis(), low, high, 11, across=False):
        if ring and ring == round(ring):
            layers.append(Line(*point(arc, ring), "muted", dash="dotted", weight=0.3))
        if ring == round(ring):
            layers.append(Note(-0.1, float(point(0.0, ring)[1]), text, "muted", centred=True))
    layers.append(Line(*point(arc, 0.0), "mode", f"The {origin}", weight=0.6))
    for index in evenly_chosen(len(x), 8):
        spoke = point(angles[index], np.array([low, high]))
        across, up = point(angles[index], high + 0.14 * (high - centre))
        name = shorten(comparison.names[index], 10)
        layers += [
            Line(*spoke, "muted", weight=0.2),
            Note(float(across), float(up), name, centred=True),
        ]
    fine = np.union1d(arc, angles)
    for index, (name, path) in enumerate(zip(orbits.names, positions, strict=True)):
        curve = point(fine, np.interp(fine, angles, path))
        layers.append(Line(*curve, INKS[index], shorten(name), DASHES[index % 4]))
        layers.append(Points(*point(angles, path), INKS[index], weight=0.6))
    hidden = Axis(visible=False, limits=(-1.35, 1.35))
    note = caption(
        caveat_of(comparison), f"time runs clockwise; rings count link ranges from the {origin}"
    )
    return [Chart(hidden, replace(hidden, limits=(-1.22, 1.22)), layers, "", note, True)]


PATHS = Recipe("orbit-paths", "Position relative to the peak", _paths, of="comparison")
POLAR = Recipe("orbits", "Orbits", _polar, of="comparison")


def _table(comparison: Comparison, orbits: Orbits, first: list[str]) -> ResultTable:
    names = [f"{name} (series)" if name in ("Row", "Speed") else name for name in comparison.names]
    columns: dict[str, Cells] = {"Row": orbits.names, "Speed": orbits.speeds}
    columns |= dict(zip(names, orbits.positions.T, strict=True))
    tips = dict.fromkeys(names, _position_definition(comparison)) | {"Speed": _SPEED}
    order = np.argsort([name not in first for name in orbits.names], kind="stable")
    table = ResultTable("orbits", "Speed and positions", columns, tips)
    return table.take(order).noted(caveat_of(comparison))


def _headline(comparison: Comparison, orbits: Orbits) -> str:
    if not (rows := orbits.notable()):
        return "No row has a position in two periods in a row."
    ends = [
        f"{shorten(orbits.names[row])} {verb} fastest ({number(abs(speed), 2)} ζ a period)"
        for row, verb, sign in ((rows[0], "rises", 1), (rows[-1], "falls", -1))
        if (speed := orbits.speeds[row]) * sign > 0
    ]
    movement = " and ".join(ends) or "no row moves on balance"
    return f"Against the {_origin_name(comparison)}, {movement}."


def section(session: Session, progress: Progress) -> Section:
    """The table has all rows where they are few enough, and else the followed ones."""
    comparison, remarks = orbit_comparison(session, part(progress, 0, 0.2)), []
    try:
        orbits = orbits_of(comparison, session.setup, False, part(progress, 0.2, 0.8))
    except UserError as refusal:
        orbits, remarks = _orbits_to_draw(session, progress)[1], [str(refusal)]
    figures, drawn = [], []
    try:
        drawn = _orbits_to_draw(session, progress)[1].names
        figures = [recipe.build(session, progress) for recipe in (PATHS, POLAR)]
    except UserError as refusal:
        remarks.append(str(refusal))
    if figures and not session.setup.followed:
        remarks.append(
            "Until you follow others, the fastest each way and a middling row are drawn."
        )
    if orbits.ambiguous:
        remarks.append(
            f"{count(orbits.ambiguous, 'position')} left blank, where one name stands on several "
            "rows of a group."
        )
    explanation = " ".join([_position_definition(comparison), _SPEED, *remarks])
    return Section(
        "Orbits",
        headline=_headline(comparison, orbits),
        explanation=explanation,
        figures=figures,
        tables=[_table(comparison, orbits, drawn)],
    )


def reported_section(session: Session, progress: Progress) -> Section:
    """The orbits for an export; empty unless the same rows recur from series to series."""
    return section(session, progress) if are_reported(session) else Section("Orbits")


def methods(session: Session, progress: Progress) -> str:
    """The sentence of the methods that describes the orbits."""
    comparison = orbit_comparison(session, progress)
    tracked = (
        " the peak that held most rows over all periods"
        if is_automatic(comparison)
        else " the mode"
    )
    return (
        f"Each row's position was its distance from{tracked}, in units of the link range ζ "
        f"({_zeta_used(comparison)}) and rounded away from zero, and its speed the mean change in "
        "position between consecutive periods with a value (after Ahmad et al., 2018)."
    )

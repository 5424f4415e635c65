"""Axes, a chart of layers on them, and a figure of charts."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from nbfreq_desktop.charts.model.layers import Layer, Line, Points, look_of
from nbfreq_desktop.charts.palette import Ink
from nbfreq_desktop.study.setup.figure_options import TickFormat
from nbfreq_desktop.tables.model.notation import PLAIN, Notation


@dataclass(frozen=True)
class Bracket:
    """A text, such as a test's result, for the stretch between two places on the axis of groups."""

    start: float
    end: float
    text: str


@dataclass(frozen=True)
class Axis:
    """One axis of a chart.

    Attributes
    ----------
    label, tip
        Its title, and the tooltip that explains it.
    log
        Whether the scale is logarithmic.
    limits
        Its two ends. None fits it to the data.
    ticks
        The position and text of each tick. None chooses round numbers.
    visible
        False on the x axis hides both axes, as for a picture.
    whole
        Whether ticks must fall on whole numbers.
    dates
        Whether positions are seconds since 1970, with ticks at round dates.
    notation
        How a column's values are written, such as h:mm:ss or with value labels.
    turned
        For circular values centred on the start of their cycle: that start, and the period. Values
        in the second half of the cycle are drawn one period lower.
    step, numbers
        The distance between ticks and the format of their numbers. None is automatic.
    names
        Whether `ticks` are the names of groups, which are wrapped or slanted but not left out.
    sections
        A second tier of names below those, each for a run of groups. Only on the x axis.
    """

    label: str = ""
    tip: str = ""
    log: bool = False
    limits: tuple[float, float] | None = None
    ticks: tuple[tuple[float, str], ...] | None = None
    visible: bool = True
    whole: bool = False
    notation: Notation = PLAIN
    turned: tuple[float, float] | None = None
    dates: bool = False
    step: float | None = None
    numbers: TickFormat | None = None
    names: bool = False
    sections: tuple[Bracket, ...] = ()

    def place_of(self, value: float) -> float:
        """Where a value is drawn, which differs from the value only on a `turned` axis."""
        start, period = self.turned or (0, np.inf)
        return value - period if value > start + period / 2 else value


@dataclass(frozen=True, eq=False)
class Chart:
    """One pair of axes and what is drawn on them.

    Attributes
    ----------
    x, y
        The horizontal and vertical axes.
    layers
        What is drawn, from back to front.
    title
        Shown above it when it is one panel of several.
    caption
        What the reader must know, such as what is left out. It is printed under the figure.
    equal_aspect
        Whether one unit has the same length on both axes.
    right
        A second scale on the right side, whose ticks are positioned in the units of `y`.
    outside
        Says what lies beyond the limits of `x`. It ends the caption, until the user zooms.
    row_height
        If the ticks of `y` name rows, how many lines of text each row needs.
    explanation
        How the marks were made, such as the link range or what error bars show. It stands under
        the plot on screen and in a report's caption, and is not printed in the figure itself.
    brackets
        Tests between groups: above the plot if it is `upright`, and else on its right.
    upright
        Whether the groups stand side by side, with the values on `y`.
    groups
        The colour of each group, by its name, for the user to change.
    """

    x: Axis
    y: Axis
    layers: Sequence[Layer]
    title: str = ""
    caption: str = ""
    equal_aspect: bool = False
    right: Axis | None = None
    outside: str = ""
    row_height: float = 1.0
    explanation: str = ""
    brackets: Sequence[Bracket] = ()
    upright: bool = False
    groups: Mapping[str, Ink] = field(default_factory=dict)

    def with_axis(self, which: str, axis: Axis) -> "Chart":
        """A copy with another axis "x" or "y"."""
        return replace(self, x=axis) if which == "x" else replace(self, y=axis)

    def drawn_axis(self, edited: str) -> str:
        """The axis, "x" or "y", to which the user's edits of this name apply, and the reverse."""
        return "xy"["yx".index(edited)] if self.upright else edited

    @property
    def lines_needed(self) -> float:
        """The height, in lines of text, at which every named row has room for its name."""
        ticks = self.y.ticks or ()
        rows = self.y.limits[1] - self.y.limits[0] if ticks and self.y.limits else 0
        return max(len(ticks), min(rows, len(ticks) + 20)) * self.row_height

    @property
    def legend(self) -> list[Layer]:
        return [layer for layer in self.layers if layer.name]


@dataclass(frozen=True, eq=False)
class Figure:
    """One or more charts in a grid, with one legend and one caption.

    Attributes
    ----------
    key
        Identifies it in file names and in pins.
    title
        Its name in the window.
    panels
        The charts, row by row.
    columns
        How many panels stand side by side.
    shared
        Whether all panels plot the same two quantities, so that only outer axes are labelled.
    slot
        The key under which the study keeps the user's edits to it.
    mixed
        Whether its panels come from several figures, so that a symbol can mean several things.
    is_styled
        Whether the user's format has been applied to it.
    """

    key: str
    title: str
    panels: Sequence[Chart]
    columns: int = 1
    shared: bool = False
    slot: str = ""
    mixed: bool = False
    is_styled: bool = False

    def labelled(self, index: int) -> Chart:
        """One panel, without the axis labels that a neighbour already shows for it."""
        chart = self.panels[index]
        if self.shared and index + self.columns < len(self.panels):
            chart = replace(chart, x=replace(chart.x, label=""))
        if self.shared and index % self.columns:
            chart = replace(chart, y=replace(chart.y, label=""))
        return chart

    @property
    def legend(self) -> list[Layer]:
        """The entries of the legend that all panels share."""
        named = {layer.name: layer for chart in self.panels for layer in chart.legend}
        return [layer for name, layer in named.items() if name not in self._ambiguous]

    def legend_of(self, index: int) -> list[Layer]:
        """The legend entries that apply to one panel only, and so are drawn above it."""
        named = {layer.name: layer for layer in self.panels[index].legend}
        return [layer for name, layer in named.items() if name in self._ambiguous]

    @cached_property
    def _ambiguous(self) -> set[str]:
        """Names that cannot go in a shared legend: used once, or not always with one symbol."""
        if not self.mixed:
            return set()
        each = [{(layer.name, look_of(layer)) for layer in chart.legend} for chart in self.panels]
        uses = Counter(entry for entries in each for entry in entries)
        names, looks = Counter(name for name, _ in uses), Counter(look for _, look in uses)
        return {name for (name, look), n in uses.items() if n == 1 or names[name] + looks[look] > 2}

    @property
    def states_zeta(self) -> bool:
        """Whether its legend on screen gives the link range, which the printed one leaves out."""
        layers = (layer for chart in self.panels for layer in chart.layers)
        return any(isinstance(each, Line | Points) and each.states_zeta for each in layers)

    @property
    def caption(self) -> str:
        """The panels' captions joined, without repeats."""
        parts = (
            part
            for chart in self.panels
            for part in (chart.explanation, chart.caption, chart.outside)
        )
        return ". ".join(dict.fromkeys(filter(None, parts)))

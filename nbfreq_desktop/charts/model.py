"""The vocabulary in which results are described. Every string in it is plain text, never markup.

Coordinates are always data values, also on a log axis, where a renderer leaves out those ≤ 0.
A layer with a `name` is listed in the legend.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import ClassVar, Literal

import numpy as np

from nbfreq_desktop.charts.palette import Ink, Palette
from nbfreq_desktop.tables.model.notation import PLAIN, Notation

Cells = Sequence[object] | np.ndarray
Dash = Literal["solid", "dashed", "dotted", "dashdot"]
Symbol = Literal["circle", "cross", "diamond", "square", "triangle"]
# To take in turn, so that series differ in greyscale too.
DASHES: tuple[Dash, ...] = ("solid", "dashed", "dotted", "dashdot")
SYMBOLS: tuple[Symbol, ...] = ("diamond", "square", "triangle", "circle")


@dataclass(frozen=True, eq=False)
class Line:
    """NaN breaks the line. `weight` multiplies the renderer's usual width."""

    x: np.ndarray
    y: np.ndarray
    ink: Ink = "data"
    name: str = ""
    dash: Dash = "solid"
    weight: float = 1.0
    #: Whether the name only states ζ, so that a figure may go without it.
    states_zeta: bool = False


@dataclass(frozen=True, eq=False)
class Area:
    x: np.ndarray
    low: np.ndarray
    high: np.ndarray
    ink: Ink = "data"
    name: str = ""
    opacity: float = 0.2


@dataclass(frozen=True, eq=False)
class Points:
    """`rows`, where given, holds the table row of each point, for hovering and selecting."""

    x: np.ndarray
    y: np.ndarray
    ink: Ink = "data"
    name: str = ""
    symbol: Symbol = "circle"
    weight: float = 1.0
    rows: np.ndarray | None = None
    states_zeta: bool = False


@dataclass(frozen=True, eq=False)
class Bars:
    """Horizontal bars from 0 to `x`, centred on `y` and 0.7 thick."""

    x: np.ndarray
    y: np.ndarray
    ink: Ink = "data"
    name: str = ""


@dataclass(frozen=True, eq=False)
class Rug:
    """Short ticks along the foot of the plot."""

    x: np.ndarray
    ink: Ink = "muted"
    name: str = ""


@dataclass(frozen=True)
class VerticalLine:
    """A vertical line. On screen, dragging a `handle` sets ζ."""

    x: float
    ink: Ink = "muted"
    name: str = ""
    dash: Dash = "solid"
    handle: bool = False


@dataclass(frozen=True)
class Span:
    """A lightly shaded range of x."""

    low: float
    high: float
    ink: Ink = "muted"
    name: str = ""
    opacity: float = 0.15


@dataclass(frozen=True)
class Note:
    """Text near a point, set by `placement.place`, or exactly on it where `centred`."""

    x: float
    y: float
    text: str
    ink: Ink = "text"
    centred: bool = False
    name: ClassVar[str] = ""


@dataclass(frozen=True, eq=False)
class Heat:
    """`shades[row, column]` from 0 to 1 on the palette's ramp, row 0 at the foot."""

    shades: np.ndarray
    x: tuple[float, float]
    y: tuple[float, float]
    ink: Ink = 1.0
    name: str = ""
    #: From black to white instead, as a photograph needs.
    grey: bool = False

    def pixels(self, palette: Palette) -> np.ndarray:
        return (replace(palette, ramp=("#000000", "#ffffff")) if self.grey else palette).shades(
            self.shades
        )


Layer = Line | Area | Points | Bars | Rug | VerticalLine | Span | Note | Heat


def look_of(layer: Layer) -> object:
    """Equal for layers that a legend draws alike."""
    return type(layer), layer.ink, getattr(layer, "dash", None), getattr(layer, "symbol", None)


def renamed(layer: Layer, name: str = "") -> Layer:
    return layer if isinstance(layer, Note) else replace(layer, name=name)


@dataclass(frozen=True)
class Axis:
    """Without `limits` it fits the data; without `ticks` it chooses round numbers."""

    label: str = ""
    tip: str = ""
    log: bool = False
    limits: tuple[float, float] | None = None
    ticks: tuple[tuple[float, str], ...] | None = None
    visible: bool = True
    #: Keeps the ticks on whole numbers.
    whole: bool = False
    #: For an axis of a column's values: ticks in h:mm:ss, or with their labels.
    notation: Notation = PLAIN
    #: The start and length of a circle whose upper half is drawn one turn down.
    turned: tuple[float, float] | None = None

    def place_of(self, value: float) -> float:
        start, period = self.turned or (0, np.inf)
        return value - period if value > start + period / 2 else value


@dataclass(frozen=True, eq=False)
class Chart:
    """One pair of axes. `caption` says what the reader must know, such as what is left out."""

    x: Axis
    y: Axis
    layers: Sequence[Layer]
    title: str = ""
    caption: str = ""
    equal_aspect: bool = False
    #: A second scale up the right side: a label, and ticks at their heights on `y`.
    right: Axis | None = None
    #: Says what lies beyond the limits of `x`. It ends the caption, until the user zooms.
    outside: str = ""
    #: Where the ticks of `y` name rows, how many lines of text each row needs.
    row_height: float = 1.0

    @property
    def lines_needed(self) -> float:
        """How many lines of text high it must be for every named row to keep its name."""
        ticks = self.y.ticks or ()
        rows = self.y.limits[1] - self.y.limits[0] if ticks and self.y.limits else 0
        return max(len(ticks), min(rows, len(ticks) + 20)) * self.row_height

    @property
    def legend(self) -> list[Layer]:
        return [layer for layer in self.layers if layer.name]


@dataclass(frozen=True, eq=False)
class Figure:
    """Charts in a grid, row by row. Where `shared`, all have the same two quantities, named once.

    Several panels share one legend and one caption, in which nothing stands twice.
    """

    key: str
    title: str
    panels: Sequence[Chart]
    columns: int = 1
    shared: bool = False
    #: Under which name the user's edits to it are kept.
    slot: str = ""
    #: Whether its panels come from several figures, so that one mark can mean several things.
    mixed: bool = False

    def labelled(self, index: int) -> Chart:
        """A panel, less the axis labels that it shares with the one beside or below it."""
        chart = self.panels[index]
        if self.shared and index + self.columns < len(self.panels):
            chart = replace(chart, x=replace(chart.x, label=""))
        if self.shared and index % self.columns:
            chart = replace(chart, y=replace(chart.y, label=""))
        return chart

    @property
    def legend(self) -> list[Layer]:
        named = {layer.name: layer for chart in self.panels for layer in chart.legend}
        return [layer for name, layer in named.items() if name not in self._ambiguous]

    def legend_of(self, index: int) -> list[Layer]:
        """The entries that hold for this panel alone, and so stand above it."""
        named = {layer.name: layer for layer in self.panels[index].legend}
        return [layer for name, layer in named.items() if name in self._ambiguous]

    @cached_property
    def _ambiguous(self) -> set[str]:
        """Names that only one panel has, or whose mark has another name elsewhere."""
        if not self.mixed:
            return set()
        each = [{(layer.name, look_of(layer)) for layer in chart.legend} for chart in self.panels]
        uses = Counter(entry for entries in each for entry in entries)
        names, looks = Counter(name for name, _ in uses), Counter(look for _, look in uses)
        return {name for (name, look), n in uses.items() if n == 1 or names[name] + looks[look] > 2}

    @property
    def caption(self) -> str:
        parts = (part for chart in self.panels for part in (chart.caption, chart.outside))
        return ". ".join(dict.fromkeys(filter(None, parts)))


@dataclass(frozen=True, eq=False)
class ResultTable:
    """A table of results. A cell is a number, a bool, text, or None or NaN for undefined."""

    key: str
    title: str
    columns: Mapping[str, Cells]
    tips: Mapping[str, str] = field(default_factory=dict)
    #: The columns that a report prints as p-values.
    p_values: tuple[str, ...] = ()

    @property
    def length(self) -> int:
        return len(next(iter(self.columns.values()), ()))

    @classmethod
    def of_rows(
        cls, key: str, title: str, rows: Sequence[Mapping[str, object]], tips: Mapping[str, str]
    ) -> "ResultTable":
        return cls(key, title, {name: [row.get(name) for row in rows] for name in rows[0]}, tips)

    def noted(self, note: str) -> "ResultTable":
        """With a note on every row, where it survives sorting and pasting."""
        if not note:
            return self
        return replace(self, columns={**self.columns, "note": np.full(self.length, note, object)})

    def take(self, rows: np.ndarray) -> "ResultTable":
        columns = {
            name: cells[rows] if isinstance(cells, np.ndarray) else [cells[row] for row in rows]
            for name, cells in self.columns.items()
        }
        return replace(self, columns=columns)

    def order_by(self, column: int, descending: bool) -> np.ndarray:
        """The rows sorted by one column, with undefined cells last."""
        cells = list(self.columns.values())[column]
        if isinstance(cells, np.ndarray) and cells.dtype.kind in "biuf":
            keys = cells.astype(float)
        elif any(isinstance(cell, str) for cell in cells):
            keys = np.unique([str(cell).casefold()[:60] for cell in cells], return_inverse=True)[1]
        else:
            keys = np.array(cells, float)
        return np.argsort(-keys if descending else keys, kind="stable")


@dataclass(frozen=True, eq=False)
class Section:
    """What one view shows, on screen and in a report. Any part may be empty.

    Attributes
    ----------
    headline
        The answer, in one sentence.
    explanation
        What stands right under the headline.
    details
        Further text, which the window may put below the figures.
    statement
        The finding as a paper would word it, ready to paste.
    """

    title: str
    headline: str = ""
    explanation: str = ""
    _: KW_ONLY
    details: str = ""
    statement: str = ""
    figures: Sequence[Figure] = ()
    tables: Sequence[ResultTable] = ()

    @property
    def paragraphs(self) -> list[str]:
        """All of its text, in reading order."""
        parts = self.headline, self.explanation, self.details, self.statement
        return [part for part in parts if part]

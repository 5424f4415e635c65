"""The marks that a chart is made of.

Coordinates are always data values, also on a log axis, where a renderer leaves out those ≤ 0. A
layer's `ink` is its colour (see `palette.Ink`), and a layer with a `name` is listed in the legend.
"""

from dataclasses import dataclass, field, replace
from typing import ClassVar, Literal

import numpy as np

from nbfreq_desktop.charts.palette import Ink, Palette

Dash = Literal["solid", "dashed", "dotted", "dashdot"]
Symbol = Literal["circle", "cross", "diamond", "square", "triangle"]
# Series use these in rotation, so that they differ in greyscale too.
DASHES: tuple[Dash, ...] = ("solid", "dashed", "dotted", "dashdot")
SYMBOLS: tuple[Symbol, ...] = ("diamond", "square", "triangle", "circle")


@dataclass(frozen=True, eq=False)
class Marks:
    """What all layers have."""

    #: Layers of one part are hidden or recoloured together, and listed under this lower-case name.
    #: Study files record it. If it is empty, layers that look alike make a part.
    part: str = field(default="", kw_only=True)


@dataclass(frozen=True, eq=False)
class Line(Marks):
    """A line through points. NaN breaks it, and `weight` multiplies its usual width."""

    x: np.ndarray
    y: np.ndarray
    ink: Ink = "data"
    name: str = ""
    dash: Dash = "solid"
    weight: float = 1.0
    #: Whether the name states ζ. A figure that goes without ζ has `name_without_zeta` instead.
    states_zeta: bool = False
    name_without_zeta: str = ""


@dataclass(frozen=True, eq=False)
class Area(Marks):
    """A filled band between `low` and `high`."""

    x: np.ndarray
    low: np.ndarray
    high: np.ndarray
    ink: Ink = "data"
    name: str = ""
    opacity: float = 0.2


@dataclass(frozen=True, eq=False)
class Polygon(Marks):
    """The filled shape inside a closed outline."""

    x: np.ndarray
    y: np.ndarray
    ink: Ink = "data"
    name: str = ""
    opacity: float = 0.2


@dataclass(frozen=True, eq=False)
class Points(Marks):
    """Markers. `rows`, if given, is the table row of each, for hovering and selecting."""

    x: np.ndarray
    y: np.ndarray
    ink: Ink = "data"
    name: str = ""
    symbol: Symbol = "circle"
    weight: float = 1.0
    rows: np.ndarray | None = None
    states_zeta: bool = False
    opacity: float = 1.0
    #: Whether each has a thin outline, which sets it off from other dots.
    outlined: bool = False


@dataclass(frozen=True, eq=False)
class Bars(Marks):
    """Horizontal bars from 0 to `x`, centred on `y` and 0.7 thick."""

    x: np.ndarray
    y: np.ndarray
    ink: Ink = "data"
    name: str = ""


@dataclass(frozen=True, eq=False)
class Rug(Marks):
    """Short ticks along the foot of the plot."""

    x: np.ndarray
    ink: Ink = "muted"
    name: str = ""


@dataclass(frozen=True)
class VerticalLine(Marks):
    """A vertical line. On screen, dragging a `handle` sets ζ."""

    x: float
    ink: Ink = "muted"
    name: str = ""
    dash: Dash = "solid"
    handle: bool = False
    weight: float = 1.0


@dataclass(frozen=True)
class Span(Marks):
    """A lightly shaded range of x."""

    low: float
    high: float
    ink: Ink = "muted"
    name: str = ""
    opacity: float = 0.15


@dataclass(frozen=True)
class Note(Marks):
    """Text beside a point, positioned by `placement.place`, or exactly on it if `centred`."""

    x: float
    y: float
    text: str
    ink: Ink = "text"
    centred: bool = False
    name: ClassVar[str] = ""


@dataclass(frozen=True, eq=False)
class Heat(Marks):
    """An image or heat map that covers the ranges `x` and `y`.

    `shades[row, column]` runs from 0 to 1 on the palette's colour ramp. Row 0 is at the bottom.
    """

    shades: np.ndarray
    x: tuple[float, float]
    y: tuple[float, float]
    ink: Ink = 1.0
    name: str = ""
    #: From black to white instead, as a photograph needs.
    grey: bool = False
    #: A photograph's own RGB bytes, which stand in for `shades` unless the palette is grey.
    colours: np.ndarray | None = None

    def pixels(self, palette: Palette) -> np.ndarray:
        """The image as RGB bytes."""
        if self.colours is not None and not palette.grey:
            return self.colours
        return (replace(palette, ramp=("#000000", "#ffffff")) if self.grey else palette).shades(
            self.shades
        )


Layer = Line | Area | Polygon | Points | Bars | Rug | VerticalLine | Span | Note | Heat


def look_of(layer: Layer) -> object:
    """A key that is equal for layers whose legend symbols look the same."""
    return type(layer), layer.ink, getattr(layer, "dash", None), getattr(layer, "symbol", None)


def renamed(layer: Layer, name: str = "") -> Layer:
    """A copy with another name in the legend. An empty name takes it out of the legend."""
    return layer if isinstance(layer, Note) else replace(layer, name=name)

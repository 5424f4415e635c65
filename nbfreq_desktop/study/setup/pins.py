"""What the user has pinned to the report."""

from dataclasses import dataclass, field
from typing import Annotated, Generic, Literal, TypeVar

from msgspec import Meta

from nbfreq_desktop.study.setup.figure_options import FigureEdits

#: Always `Setup`. It is a type variable because `Setup` holds these classes, and imports them.
S = TypeVar("S")
About = Literal["column", "comparison", "time", "map"]
MOST_ITEMS, MOST_PANELS = 100, 26


@dataclass(frozen=True)
class Pin(Generic[S]):
    """A pinned figure or table. It stores the setup of that moment, and is drawn afresh from it."""

    kind: Literal["figure", "table"]
    key: str
    #: What the figure or table is called where it was pinned.
    name: str
    about: About
    #: The choices when it was pinned.
    #: It has no steps, figure style or report: those are always the study's present ones.
    setup: S
    edits: FigureEdits = field(default_factory=FigureEdits)


@dataclass(frozen=True)
class Annotation:
    """A vertical line at `x`, a horizontal line at `y`, or with both a note at that point."""

    #: The index of the panel, from 0. None is every panel.
    panel: int | None = None
    x: float | None = None
    y: float | None = None
    text: str = ""


@dataclass(frozen=True)
class Layout:
    """How a figure's panels are arranged. Lengths are in millimetres, and None is automatic."""

    #: How many panels stand side by side.
    across: Annotated[int, Meta(ge=1, le=MOST_PANELS)] | None = None
    width: float | None = None
    height: float | None = None
    share_axes: bool = True
    annotations: tuple[Annotation, ...] = ()


@dataclass(frozen=True)
class Item(Generic[S]):
    """One table, or one figure made of one or more pinned plots."""

    pins: Annotated[tuple[Pin[S], ...], Meta(min_length=1, max_length=MOST_PANELS)]
    title: str | None = None
    layout: Layout = field(default_factory=Layout)

    def __post_init__(self) -> None:
        if len(self.pins) > 1 and any(pin.kind == "table" for pin in self.pins):
            raise ValueError("a table cannot be a panel of a figure")

    @property
    def is_figure(self) -> bool:
        return self.pins[0].kind == "figure"


@dataclass(frozen=True)
class Contents(Generic[S]):
    """The title of the report, and its figures and tables in order."""

    title: str | None = None
    items: Annotated[tuple[Item[S], ...], Meta(max_length=MOST_ITEMS)] = ()

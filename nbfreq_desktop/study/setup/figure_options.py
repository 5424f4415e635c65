"""How exported figures and tables look."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Meta

MM_PER_INCH = 25.4

Format = Literal["png", "tiff", "pdf", "svg"]
ReportFormat = Literal["html", "pdf", "docx"]
OpenLimits = tuple[float | None, float | None]
Colours = Literal["colour", "grey"]
Colour = Annotated[str, Meta(pattern="^#[0-9a-fA-F]{6}$")]


@dataclass(frozen=True)
class FigureEdits:
    """The user's changes to one figure. None leaves the figure's own choice."""

    #: Width and height in millimetres.
    size: tuple[float, float] | None = None
    #: Type size at the printed size.
    points: float = 7.0
    title: str | None = None
    x_label: str | None = None
    y_label: str | None = None
    x_limits: OpenLimits = (None, None)
    y_limits: OpenLimits = (None, None)
    log_x: bool | None = None
    log_y: bool | None = None

    def page_only(self) -> "FigureEdits":
        return FigureEdits(self.size, self.points)


@dataclass(frozen=True)
class FigureOptions:
    """The style that all figures of a study share, and each one's edits by its `slot`."""

    format: Format = "png"
    dpi: int = 300
    #: Width and height in millimetres, for figures of one panel.
    size: tuple[float, float] | None = None
    inches: bool = False
    font: str = "DejaVu Sans"
    colours: Colours = "colour"
    curve_colour: Colour | None = None
    grid: bool = False
    legend: bool = True
    note_zeta: bool = True
    note_mode: bool = True
    note_rows: bool = True
    #: Whether a figure is saved with a CSV file of its numbers.
    numbers: bool = False
    #: CSV with semicolons and decimal commas.
    decimal_comma: bool = False
    edits: dict[str, FigureEdits] = field(default_factory=dict)

    def edits_of(self, slot: str) -> FigureEdits:
        return self.edits.get(slot, FigureEdits())

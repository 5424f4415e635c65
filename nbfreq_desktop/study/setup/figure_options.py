"""How exported figures and tables look.

Each option is declared once, on its field, and the export window makes its control from that. To
add one, declare it here and apply it in `charts/styling.py` or in `export`. The fields' names are
the keys in a study file.
"""

# ruff: noqa: RUF009 (`as_field` returns a dataclass field, not a shared default)

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, fields
from typing import Annotated, Any, Literal

from msgspec import Meta

MM_PER_INCH = 25.4

Format = Literal["png", "tiff", "pdf", "svg"]
ReportFormat = Literal["html", "pdf", "docx"]
#: The two ends of an axis. None leaves an end where the figure puts it.
OpenLimits = tuple[float | None, float | None]
Colours = Literal["colour", "grey"]
Colour = Annotated[str, Meta(pattern="^#[0-9a-fA-F]{6}$")]

#: The tabs of the export window, in order.
TABS = SIZE_TAB, AXES_TAB, STYLE_TAB = "Size", "Axes and text", "Style"


@dataclass(frozen=True)
class Option:
    """The declaration of one figure option.

    Attributes
    ----------
    control
        The kind of control that edits it.
    label
        The text on or beside the control.
    default
        Its value until the user changes it.
    position
        Its tab, and its rank among that tab's rows. None if it is part of another's control.
    tip
        The control's tooltip.
    choices
        For a "choice", the text of each value.
    bounds
        The least and greatest value with which a figure can be rendered.
    axis
        The axis that it belongs to. Such an option is hidden for figures with unlike axes.
    """

    control: Literal["switch", "choice", "number", "text", "limits", "colour", "size"]
    label: str
    _: KW_ONLY
    default: Any
    position: tuple[str, int] | None
    tip: str = ""
    choices: Mapping[Any, str] = field(default_factory=dict)
    bounds: tuple[float, float] = (float("-inf"), float("inf"))
    axis: Literal["x", "y"] | None = None

    def as_field(self) -> Any:
        return field(default=self.default, metadata={"option": self})


@dataclass(frozen=True)
class FigureEdits:
    """The user's changes to one figure. None leaves the figure's own choice."""

    #: Width and height in millimetres.
    size: tuple[float, float] | None = Option(
        "size", "Size", default=None, position=(SIZE_TAB, 2), bounds=(20, 1000)
    ).as_field()
    points: float = Option(
        "number",
        "Type size (points)",
        default=7.0,
        position=(SIZE_TAB, 4),
        tip="At the printed size.",
        bounds=(3, 72),
    ).as_field()
    title: str | None = Option("text", "Title", default=None, position=(AXES_TAB, 1)).as_field()
    x_label: str | None = Option(
        "text", "Horizontal label", default=None, position=(AXES_TAB, 2), axis="x"
    ).as_field()
    y_label: str | None = Option(
        "text", "Vertical label", default=None, position=(AXES_TAB, 5), axis="y"
    ).as_field()
    x_limits: OpenLimits = Option(
        "limits", "From, to", default=(None, None), position=(AXES_TAB, 3), axis="x"
    ).as_field()
    y_limits: OpenLimits = Option(
        "limits", "From, to", default=(None, None), position=(AXES_TAB, 6), axis="y"
    ).as_field()
    log_x: bool | None = Option(
        "switch", "Log scale", default=None, position=(AXES_TAB, 4), axis="x"
    ).as_field()
    log_y: bool | None = Option(
        "switch", "Log scale", default=None, position=(AXES_TAB, 7), axis="y"
    ).as_field()

    def page_only(self) -> "FigureEdits":
        """Keep the size of the page and of the type, and reset the title and the axes."""
        return FigureEdits(self.size, self.points)


@dataclass(frozen=True)
class FigureOptions:
    """The style that all figures of a study share, and the edits made to single figures."""

    format: Format = Option(
        "choice",
        "Format",
        default="png",
        position=(SIZE_TAB, 1),
        choices={
            "png": "PNG",
            "tiff": "TIFF",
            "pdf": "PDF (vector)",
            "svg": "SVG (vector, editable)",
        },
    ).as_field()
    dpi: int = Option(
        "number",
        "Resolution (dpi)",
        default=300,
        position=(SIZE_TAB, 3),
        tip="Dots per inch. Journals ask for 300 to 1,200.",
        bounds=(50, 2400),
    ).as_field()
    #: Width and height in millimetres for all figures of one panel, set on the command line.
    size: tuple[float, float] | None = None
    inches: bool = Option(
        "choice", "Unit", default=False, position=None, choices={False: "mm", True: "inches"}
    ).as_field()
    #: Its choices are the installed fonts, which the export window lists once it is open.
    font: str = Option("choice", "Font", default="DejaVu Sans", position=(STYLE_TAB, 1)).as_field()
    colours: Colours = Option(
        "choice",
        "Colours",
        default="colour",
        position=(STYLE_TAB, 2),
        choices={"colour": "Colour-blind safe", "grey": "Greyscale"},
    ).as_field()
    curve_colour: Colour | None = Option(
        "colour", "Curve colour…", default=None, position=(STYLE_TAB, 3)
    ).as_field()
    grid: bool = Option("switch", "Grid", default=False, position=(STYLE_TAB, 5)).as_field()
    legend: bool = Option("switch", "Legend", default=True, position=(STYLE_TAB, 4)).as_field()
    note_zeta: bool = Option(
        "switch", "Note the link range ζ", default=True, position=(STYLE_TAB, 6)
    ).as_field()
    note_mode: bool = Option(
        "switch", "Mark the mode", default=True, position=(STYLE_TAB, 7)
    ).as_field()
    note_rows: bool = Option(
        "switch",
        "Name outliers and chosen rows",
        default=True,
        position=(STYLE_TAB, 8),
        tip="To choose rows, right-click them in the row list.",
    ).as_field()
    numbers: bool = Option(
        "switch",
        "Save its numbers too",
        default=False,
        position=(SIZE_TAB, 5),
        tip="A CSV file beside the figure with every point that it draws, as many journals "
        "require.",
    ).as_field()
    #: Whether CSV files have semicolons and decimal commas.
    decimal_comma: bool = False
    #: By the figure's `slot`.
    edits: dict[str, FigureEdits] = field(default_factory=dict)

    def edits_of(self, slot: str) -> FigureEdits:
        return self.edits.get(slot, FigureEdits())


def _declared_on(owner: type) -> dict[str, Option]:
    return {each.name: each.metadata["option"] for each in fields(owner) if each.metadata}


#: By field name: the options that each figure has for itself, and those together with the shared.
PER_FIGURE_OPTIONS = _declared_on(FigureEdits)
OPTIONS = _declared_on(FigureOptions) | PER_FIGURE_OPTIONS

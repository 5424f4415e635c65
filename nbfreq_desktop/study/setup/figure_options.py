"""How figures and tables look, on screen and in print.

Each option is declared once, on its field, and the Format pane makes its control from that. To
add one, declare it here and apply it in `charts/styling.py`. The fields' names are the keys in a
study file.
"""

# ruff: noqa: RUF009 (`as_field` returns a dataclass field, not a shared default)

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field, fields
from typing import Annotated, Any, Literal

from msgspec import Meta

MM_PER_INCH = 25.4
POINTS_PER_MM = 72 / MM_PER_INCH

Format = Literal["png", "tiff", "pdf", "svg"]
ReportFormat = Literal["html", "pdf", "docx"]
#: The two ends of an axis. None leaves an end where the figure puts it.
OpenLimits = tuple[float | None, float | None]
Colours = Literal["colour", "grey"]
Colour = Annotated[str, Meta(pattern="^#[0-9a-fA-F]{6}$")]
#: A number is that many decimals.
TickFormat = Literal[0, 1, 2, 3, "full", "percent", "powers"]
ErrorBars = Literal["sd", "sem", "interval", "median", "none"]
Brackets = Literal["p", "stars", "none"]
Which = Literal["x", "y"]

#: The tabs of the Format pane, in order.
TABS = PLOT_TAB, AXES_TAB, STYLE_TAB, PRINT_TAB = "Plot", "Axes", "Style", "Print"


@dataclass(frozen=True)
class Option:
    """The declaration of one figure option. A tab lists its options in the order of their fields.

    Attributes
    ----------
    control
        The kind of control that edits it.
    label
        The text on or beside the control.
    default
        Its value until the user changes it.
    tab
        Where it stands in the Format pane. None if it is part of another's control.
    tip
        The control's tooltip.
    choices
        For a "choice", the text of each value.
    bounds
        The least and greatest value with which a figure can be rendered.
    axis
        The axis that it belongs to. Such an option is hidden for figures with unlike axes.
    general
        False if only the figures whose `Recipe.options` name it have it.
    """

    control: Literal["switch", "choice", "number", "text", "limits", "colour", "size", "layers"]
    label: str
    _: KW_ONLY
    default: Any
    tab: str | None
    tip: str = ""
    choices: Mapping[Any, str] = field(default_factory=dict)
    bounds: tuple[float, float] = (float("-inf"), float("inf"))
    axis: Which | None = None
    general: bool = True

    def as_field(self) -> Any:
        return field(default=self.default, metadata={"option": self})


def _axis_title(axis: Which) -> Any:
    return Option("text", "Title", default=None, tab=AXES_TAB, axis=axis).as_field()


def _axis_limits(axis: Which) -> Any:
    return Option("limits", "From, to", default=(None, None), tab=AXES_TAB, axis=axis).as_field()


def _axis_log(axis: Which) -> Any:
    return Option("switch", "Log scale", default=None, tab=AXES_TAB, axis=axis).as_field()


def _tick_step(axis: Which) -> Any:
    tip = "The distance between ticks. If their numbers would touch, some are left out."
    return Option("number", "Tick every", default=None, tab=AXES_TAB, tip=tip, axis=axis).as_field()


def _tick_format(axis: Which) -> Any:
    choices = {None: "Automatic", "full": "1,500,000", 0: "12", 1: "12.3", 2: "12.34"}
    choices |= {3: "12.345", "percent": "50% for 0.5", "powers": "1.5×10⁶"}
    return Option(
        "choice", "Numbers", default=None, tab=AXES_TAB, choices=choices, axis=axis
    ).as_field()


def _scale(label: str) -> Any:
    choices = {scale: f"{scale:.0%}" for scale in (0.5, 0.75, 1.0, 1.25, 1.5, 2.0, 3.0)}
    return Option("choice", label, default=1.0, tab=STYLE_TAB, choices=choices).as_field()


@dataclass(frozen=True)
class LayerEdit:
    """The user's changes to the marks of one kind in a figure."""

    #: As `charts.parts.part_of` gives it.
    part: str
    shown: bool = True
    colour: Colour | None = None


@dataclass(frozen=True)
class FigureEdits:
    """The user's changes to one figure. None leaves the figure's own choice.

    In a plot of groups, "x" is the axis of the values, whichever way the plot is turned.
    """

    #: Width and height in millimetres.
    size: tuple[float, float] | None = Option(
        "size", "Size", default=None, tab=PRINT_TAB, bounds=(20, 1000)
    ).as_field()
    points: float = Option(
        "number",
        "Type size",
        default=7.0,
        tab=STYLE_TAB,
        tip="In points, at the printed size.",
        bounds=(3, 72),
    ).as_field()
    line_width: Annotated[float, Meta(gt=0, le=10)] = _scale("Line width")
    dot_size: Annotated[float, Meta(gt=0, le=10)] = _scale("Dot size")
    title: str | None = Option("text", "Title", default=None, tab=PLOT_TAB).as_field()
    upright: bool | None = Option(
        "choice",
        "Direction",
        default=None,
        tab=PLOT_TAB,
        choices={None: "Automatic", True: "Upright", False: "Sideways"},
        general=False,
    ).as_field()
    error_bars: ErrorBars | None = Option(
        "choice",
        "Error bars",
        default=None,
        tab=PLOT_TAB,
        tip="Where the rows have subjects, the bars count subjects.",
        choices={
            None: "Automatic",
            "sd": "Mean and SD",
            "sem": "Mean and SEM",
            "interval": "Mean and 95% CI",
            "median": "Median and quartiles",
            "none": "Mean alone",
        },
        general=False,
    ).as_field()
    brackets: Brackets = Option(
        "choice",
        "Brackets",
        default="p",
        tab=PLOT_TAB,
        tip="From the tests of the Differences tab, which also chooses the pairs.",
        choices={"p": "p-values", "stars": "Stars", "none": "None"},
        general=False,
    ).as_field()
    all_brackets: bool | None = Option(
        "choice",
        "Between",
        default=None,
        tab=PLOT_TAB,
        tip="Automatic brackets every pair if there are up to three, and else those that differ.",
        choices={None: "Automatic", True: "Every pair", False: "Pairs that differ"},
        general=False,
    ).as_field()
    layers: tuple[LayerEdit, ...] = Option("layers", "Show", default=(), tab=PLOT_TAB).as_field()
    x_label: str | None = _axis_title("x")
    x_limits: OpenLimits = _axis_limits("x")
    x_step: Annotated[float, Meta(gt=0)] | None = _tick_step("x")
    x_format: TickFormat | None = _tick_format("x")
    log_x: bool | None = _axis_log("x")
    y_label: str | None = _axis_title("y")
    y_limits: OpenLimits = _axis_limits("y")
    y_step: Annotated[float, Meta(gt=0)] | None = _tick_step("y")
    y_format: TickFormat | None = _tick_format("y")
    log_y: bool | None = _axis_log("y")


@dataclass(frozen=True)
class FigureOptions:
    """The style that all figures of a study share, and the edits made to single figures."""

    format: Format = Option(
        "choice",
        "Save as",
        default="png",
        tab=PRINT_TAB,
        choices={"png": "PNG", "tiff": "TIFF", "pdf": "PDF (vector)", "svg": "SVG (editable)"},
    ).as_field()
    dpi: int = Option(
        "number",
        "Dots per inch",
        default=300,
        tab=PRINT_TAB,
        tip="The resolution. Journals ask for 300 to 1,200.",
        bounds=(50, 2400),
    ).as_field()
    #: Width and height in millimetres for all figures of one panel, set on the command line.
    size: tuple[float, float] | None = None
    inches: bool = Option(
        "choice", "Unit", default=False, tab=None, choices={False: "mm", True: "in"}
    ).as_field()
    #: Its choices are the installed fonts, which the Format pane lists once it is open.
    font: str = Option("choice", "Font", default="DejaVu Sans", tab=STYLE_TAB).as_field()
    colours: Colours = Option(
        "choice",
        "Colours",
        default="colour",
        tab=STYLE_TAB,
        choices={"colour": "Colour-blind safe", "grey": "Greyscale"},
    ).as_field()
    curve_colour: Colour | None = Option(
        "colour", "Main colour", default=None, tab=STYLE_TAB, tip="Of data that are in no group."
    ).as_field()
    legend: bool | Literal["right"] = Option(
        "choice",
        "Legend",
        default=True,
        tab=STYLE_TAB,
        choices={True: "Above", "right": "On the right", False: "None"},
    ).as_field()
    grid: bool = Option("switch", "Grid", default=False, tab=STYLE_TAB).as_field()
    note_mode: bool = Option("switch", "Mark the peaks", default=True, tab=STYLE_TAB).as_field()
    note_rows: bool = Option(
        "switch",
        "Name outliers and chosen rows",
        default=True,
        tab=STYLE_TAB,
        tip="To choose rows, right-click them in the row list.",
    ).as_field()
    note_values: bool = Option(
        "switch", "Print the labels on the curve", default=False, tab=PRINT_TAB
    ).as_field()
    note_zeta: bool = Option(
        "switch",
        "Print the footnote and ζ",
        default=False,
        tab=PRINT_TAB,
        tip="How the marks are made, and the link range ζ. A report has these in its captions.",
    ).as_field()
    numbers: bool = Option(
        "switch",
        "Save its numbers too",
        default=False,
        tab=PRINT_TAB,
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
OPTIONS = PER_FIGURE_OPTIONS | _declared_on(FigureOptions)

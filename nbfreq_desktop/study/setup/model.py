"""`Setup`: all that the user has chosen about a study. Its fields are the study file's format."""

from dataclasses import dataclass, field
from typing import Annotated, Literal

from msgspec import Meta

from nbfreq_desktop.engine import Settings
from nbfreq_desktop.engine.compare.statistics import StatisticName
from nbfreq_desktop.study.setup.events import Events
from nbfreq_desktop.study.setup.figure_options import Colour, FigureOptions
from nbfreq_desktop.study.setup.filters import Filter
from nbfreq_desktop.study.setup.map_choices import MapChoices
from nbfreq_desktop.study.setup.pins import Contents
from nbfreq_desktop.study.setup.references import ColumnName, Refers, RowLabel, SeriesName
from nbfreq_desktop.study.setup.row_options import RowOptions
from nbfreq_desktop.study.setup.steps import MOST_STEPS, Step
from nbfreq_desktop.study.setup.time_options import TimeOptions
from nbfreq_desktop.study.setup.weighting import Weighting
from nbfreq_desktop.tables import Limits

BinRule = Literal["scott", "fd", "sturges"]
Percent = Annotated[float, Meta(ge=0, le=100)]
MOST_PERCENTILES = 20


@dataclass(frozen=True)
class ShapeOptions:
    """What the plots of one series show."""

    #: Whether the histogram is drawn as points instead of a line.
    points: bool = False
    #: Whether each value has a tick along the axis.
    rug: bool = True
    #: Whether the mean and the median are marked.
    centres: bool = True
    cumulative: bool = False
    log_x: bool = False
    log_y: bool = False
    #: Whether the axis reaches out to the farthest values.
    full_range: bool = False
    #: Whether further metrics of the network are plotted against ζ.
    more_sweeps: bool = False
    #: The rule for the bins of the ordinary histogram that is shown for comparison, if any.
    bin_rule: BinRule | None = "scott"
    #: Whether a kernel density estimate is shown for comparison.
    kde: bool = True
    #: The fitted distribution to overlay. None is the one that fits best.
    family: str | None = None
    #: Whether distributions are fitted to the outliers too.
    fit_outliers: bool = True
    #: How many populations to fit. None finds the number.
    populations: Annotated[int, Meta(ge=1, le=10)] | None = None
    #: The percentiles that Numbers lists besides the median and the quartiles.
    percentiles: Annotated[tuple[Percent, ...], Meta(max_length=MOST_PERCENTILES)] = (5.0, 95.0)
    #: By the name of a column, the value for which Numbers gives the share above it.
    thresholds: dict[ColumnName, float] = field(default_factory=dict)
    #: The random seed for resampling.
    seed: int = 0


@dataclass(frozen=True)
class CompareOptions:
    """The series to compare: the groups of `by` in the value column, or else `columns`."""

    #: The column that gives the groups.
    by: ColumnName | None = None
    #: The columns to compare. None is those named for years or dates, if the table has any.
    columns: tuple[ColumnName, ...] | None = None
    hidden_groups: tuple[Annotated[str, Refers("series", hides=True)], ...] = ()
    #: Whether all series use one ζ.
    shared: bool = False
    #: The shared ζ; None is the median of the series' own.
    zeta: float | None = None
    #: The one series, by name, that the time slider stands at.
    frame: SeriesName | None = None
    #: A second column, which splits each group of `by` again.
    second: ColumnName | None = None
    #: The series, or level of a factor, that the others are set against; None is every pair.
    reference: SeriesName | None = None
    #: Whether the series are paired, being measured on the same rows or subjects. None is guessed.
    paired: bool | None = None
    #: The groups or columns in the order that the user gave them. Any others follow.
    order: tuple[SeriesName, ...] = ()
    #: Whether those others follow the alphabet, as in a study from before format 3.
    alphabetical: bool = False
    #: What to compare. None is chosen from the kind of data.
    statistic: StatisticName | None = None
    #: Whether the tests take the groups to be equally spread. None is chosen from their sizes.
    equal_spread: bool | None = None
    #: The value above which a row counts towards the share. None is chosen from the values.
    threshold: float | None = None
    #: Whether the compared columns measure one thing in one unit. None is guessed.
    same_unit: bool | None = None
    #: Chosen colours, by the name of the group or column.
    colours: dict[SeriesName, Colour] = field(default_factory=dict)
    #: The key of the figure that shows the groups. None is the one that suits the data.
    drawing: str | None = None
    #: How far apart ridges stand, as a share of the highest one's height.
    spacing: Annotated[float, Meta(ge=0.05, le=1.2)] = 0.4

    @property
    def factors(self) -> tuple[str, ...]:
        """The columns that give the groups."""
        return () if self.by is None else (self.by, *filter(None, [self.second]))


@dataclass(frozen=True)
class Gallery:
    """Marks a table as the simulated validation gallery, whose true densities are known."""

    size: int = 100
    seed: int = 0


@dataclass(frozen=True)
class Setup:
    """Every choice that the user has made, as immutable values that can be written as JSON.

    Attributes
    ----------
    column
        The column of numbers to analyse. None where the table has none yet, as with images
        before the Map has made columns from them.
    label
        The column that names the rows. With None, a row is named by its line in the file.
    group
        The one group of `comparing.by` that is shown on its own, or None for all groups.
    limits
        What becomes of entries such as `<0.8`. None, which only an older study has, leaves
        them out, except on the Map.
    filters
        A row is used if it passes all of these.
    weighting
        The column of counts, weights or amounts. With None, each row counts once.
    rows
        The subject and the time of the rows.
    periods
        The length of a full circle, such as 360 or 24, by the name of each circular column.
    events
        For each column of survival times, the column that says which are censored.
    steps
        The corrections and new columns that lead from the table as read to the one analysed.
    followed
        The labels of the rows that are named in every plot.
    settings
        The settings of the method: the link range ζ, its sweep, the scale and the outlier rule.
    view
        What Shape's plots show.
    comparing
        Which series Compare sets side by side, and how.
    timing
        What the Time place averages over, and which cycle and stretch it shows.
    gallery
        Set only where the table is the simulated validation gallery.
    features
        The choices on the Map. None until the user has made one; the Map guesses until then.
    figures
        The style of exported figures, and the user's edits to each.
    report
        The figures and tables that are pinned to the report.
    """

    column: ColumnName | None = None
    label: ColumnName | None = None
    group: SeriesName | None = None
    limits: Limits | None = "censor"
    filters: tuple[Filter, ...] = ()
    weighting: Weighting | None = None
    rows: RowOptions = field(default_factory=RowOptions)
    periods: dict[ColumnName, float] = field(default_factory=dict)
    events: tuple[Events, ...] = ()
    steps: Annotated[tuple[Step, ...], Meta(max_length=MOST_STEPS)] = ()
    followed: tuple[RowLabel, ...] = ()
    settings: Settings = field(default_factory=Settings)
    view: ShapeOptions = field(default_factory=ShapeOptions)
    comparing: CompareOptions = field(default_factory=CompareOptions)
    timing: TimeOptions = field(default_factory=TimeOptions)
    gallery: Gallery | None = None
    features: MapChoices | None = None
    figures: FigureOptions = field(default_factory=FigureOptions)
    report: Contents["Setup"] = field(default_factory=Contents)

    def events_of(self, times: str | None) -> Events | None:
        return next((each for each in self.events if each.times == times), None)

    @property
    def least_value(self) -> float | None:
        """The lowest value that is kept on a log scale that the user chose, or else None."""
        return 0.0 if self.settings.log10 else None

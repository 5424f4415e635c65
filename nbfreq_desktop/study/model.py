"""A study: a table and everything that the user has chosen about it. All of it is immutable."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Concatenate, Literal, ParamSpec

from msgspec import Meta

from nbfreq_desktop.engine import Settings
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.data.deriving import MOST_STEPS, Deriver
from nbfreq_desktop.study.setup.figure_options import Colour, FigureOptions
from nbfreq_desktop.study.setup.filters import Filter
from nbfreq_desktop.study.setup.map_choices import MapChoices
from nbfreq_desktop.study.setup.pins import Contents
from nbfreq_desktop.study.setup.steps import Retype, Step
from nbfreq_desktop.study.setup.weighting import Weighting
from nbfreq_desktop.tables import Limits, Table, guess_label_column, guess_value_column
from nbfreq_desktop.tables.guess import guess_period, guess_weight_kind
from nbfreq_desktop.tables.tallies import guess_tally

P = ParamSpec("P")
Source = Path | tuple[Path, ...]
BinRule = Literal["scott", "fd", "sturges"]


@dataclass(frozen=True)
class ShapeOptions:
    """What the plots of one series show."""

    points: bool = False
    rug: bool = True
    centres: bool = True
    cumulative: bool = False
    log_x: bool = False
    log_y: bool = False
    full_range: bool = False
    more_sweeps: bool = False
    bin_rule: BinRule | None = "scott"
    kde: bool = True
    #: None overlays the best fit.
    family: str | None = None
    fit_outliers: bool = True
    seed: int = 0


@dataclass(frozen=True)
class CompareOptions:
    """The series to compare: the groups of `by` in the value column, or else `columns`."""

    by: str | None = None
    #: None is the table's run of years or dates, if it has one.
    columns: tuple[str, ...] | None = None
    hidden_groups: tuple[str, ...] = ()
    shared: bool = False
    #: The shared ζ; None is the median of the series' own.
    zeta: float | None = None
    #: The one series, by name, that the time slider stands at.
    frame: str | None = None
    #: A second column, which splits each group of `by` again.
    second: str | None = None
    #: The series, or level of a factor, that the others are set against; None is every pair.
    reference: str | None = None
    #: Whether the same rows stand in several series. None is guessed.
    paired: bool | None = None
    #: Whether the compared columns measure one thing in one unit. None is guessed.
    same_unit: bool | None = None
    #: Chosen colours, by the name of the group or column.
    colours: dict[str, Colour] = field(default_factory=dict)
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
    #: None only where the Map has yet to make numbers worth analysing.
    column: str | None = None
    label: str | None = None
    #: The group of `comparing.by` that is opened in full.
    group: str | None = None
    #: What becomes of `<0.8`. None leaves such cells out until the user has been asked.
    limits: Limits | None = None
    #: Whether a ratio scale that the user chose leaves zeros out, as in studies of version 1.
    drop_zeros: bool = False
    filters: tuple[Filter, ...] = ()
    weighting: Weighting | None = None
    #: The length of the circle, for each column that goes round.
    periods: dict[str, float] = field(default_factory=dict)
    #: From the data as read to the table that is analysed.
    steps: Annotated[tuple[Step, ...], Meta(max_length=MOST_STEPS)] = ()
    #: Labels of the rows that are named in every plot.
    followed: tuple[str, ...] = ()
    settings: Settings = field(default_factory=Settings)
    view: ShapeOptions = field(default_factory=ShapeOptions)
    comparing: CompareOptions = field(default_factory=CompareOptions)
    gallery: Gallery | None = None
    #: None until the user has chosen anything on the Map.
    features: MapChoices | None = None
    figures: FigureOptions = field(default_factory=FigureOptions)
    report: Contents["Setup"] = field(default_factory=Contents)

    @property
    def least_value(self) -> float | None:
        """Values below this drop out, having no place on a ratio scale that the user chose."""
        return math.ulp(0) * self.drop_zeros if self.settings.log10 else None


def _editor(fields: Callable[P, Setup]) -> Callable[Concatenate["Study", P], "Study"]:
    """Borrows the constructor's signature, so that each edit's names and types are checked."""

    def changed(study: "Study", /, *_: P.args, **changes: P.kwargs) -> "Study":
        return replace(study, setup=replace(study.setup, **changes))  # type: ignore[arg-type]

    return changed


@dataclass(frozen=True)
class Study:
    #: The data as they were read.
    base: Table
    setup: Setup
    #: The data file, folder or stacked files, where there are any. A study never needs them.
    source: Source | None = None
    deriver: Deriver = field(default=None, compare=False, repr=False)  # type: ignore[assignment]

    def __post_init__(self) -> None:
        if self.deriver is None or self.deriver.base is not self.base:
            object.__setattr__(self, "deriver", Deriver(self.base))

    @classmethod
    def begin(cls, table: Table, source: Source | None = None) -> "Study":
        """A study with the values, the row names, the counts and what goes round guessed."""
        off = table.requested.rules_off
        circles = () if "round-data" in off else table.columns
        periods = {c.name: period for c in circles if (period := guess_period(c))}
        study = cls(table, Setup(periods=periods), source)
        if table.weight is not None and "case-weights" not in off:
            kind = guess_weight_kind(table, table.weight)
            study = study.changed(weighting=Weighting(table.weight, kind))
        elif (
            table.weight is None and "frequency-table" not in off and (tally := guess_tally(table))
        ):
            classes = table.column(tally.values).kind == "text"
            return study.changed(
                column=tally.values,
                weighting=Weighting(tally.by, tally.kind),
                steps=(Retype(tally.values, "classes"),) if classes else (),
            )
        column, label = guess_value_column(table), guess_label_column(table)
        return study.changed(column=column, label=None if label == column else label)

    @property
    def table(self) -> Table:
        """The data after the steps. It stays the same object through other edits."""
        return self.derive()

    def derive(self, progress: Progress = silent) -> Table:
        return self.deriver.table(self.setup.steps, self.setup.limits or "omit", progress)

    #: With changes to the set-up, as in `study.changed(label="Site")`.
    changed = _editor(Setup)

    def changed_part(
        self, part: Callable[P, object], /, *_: P.args, **changes: P.kwargs
    ) -> "Study":
        """With changes to one part of the set-up, as in `changed_part(View, rug=False)`."""
        name, old = next(each for each in vars(self.setup).items() if type(each[1]) is part)
        return replace(self, setup=replace(self.setup, **{name: replace(old, **changes)}))

    @property
    def number_columns(self) -> list[str]:
        return [column.name for column in self.table.columns if column.kind == "number"]

    @property
    def paths(self) -> tuple[Path, ...]:
        return (self.source,) if isinstance(self.source, Path) else self.source or ()

    def protect_source(self, path: Path) -> None:
        """Refuses a write that would land on one of the user's data files."""
        if any(path.exists() and path.samefile(each) for each in self._data_files()):
            raise UserError(
                f"{path.name} is your data file, which is never changed; choose another name."
            )

    def _data_files(self) -> Iterator[Path]:
        for path in self.paths:
            if path.is_dir():
                stacked = (path / each.name for each in self.base.files)
                yield from filter(Path.exists, stacked)
            elif path.exists():
                yield path

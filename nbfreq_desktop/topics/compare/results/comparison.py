"""Many series analysed side by side: the columns of a wide table, or the groups of a long one."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from nbfreq_desktop.engine import AnalysisError, Result, Sample, Settings, analyze_sample
from nbfreq_desktop.engine.compare import find_every_peak, wants_one_ratio_scale
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part, silent, stages
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.study.cache import Cache
from nbfreq_desktop.study.data.query import EMPTY_GROUP
from nbfreq_desktop.study.data.series import Series, series_of
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.tables import Column, period_of
from nbfreq_desktop.tables.vocabulary import is_ordered_name
from nbfreq_desktop.topics.compare.results.units import in_one_unit


@dataclass(frozen=True, eq=False)
class ComparedSeries:
    series: Series
    #: None where the series could not be analysed, for the reason in `problem`.
    analysis: Analysis | None
    problem: str = ""

    @property
    def levels(self) -> tuple[str, ...]:
        """Its level of each factor; for a column, its name."""
        return self.series.levels or (self.series.name,)

    # Known by its levels, since another thread's `compare` may make the members anew at any time.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, ComparedSeries) and self.levels == other.levels

    def __hash__(self) -> int:
        return hash(self.levels)


@dataclass(frozen=True, eq=False)
class Timeline:
    """The factor whose levels come in an order, and where each stands."""

    factor: int
    places: dict[str, float]


@dataclass(frozen=True, eq=False)
class Comparison:
    members: list[ComparedSeries]
    #: The rows that are in no group. They are listed, and neither drawn nor tested.
    ungrouped: list[ComparedSeries]
    #: The columns that split the rows; none where columns are compared.
    factors: tuple[str, ...]
    #: Whether all series are in one unit. Only then have they one scale and one axis.
    alike: bool
    #: None where each series has its own ζs.
    shared_zeta: float | None = None
    #: For what does not depend on ζ.
    cache: Cache = field(default_factory=Cache)

    @cached_property
    def analysed(self) -> list[ComparedSeries]:
        return [member for member in self.members if member.analysis]

    @cached_property
    def analyses(self) -> list[Analysis]:
        return [member.analysis for member in self.members if member.analysis]

    @property
    def names(self) -> list[str]:
        return [member.series.name for member in self.members]

    @property
    def column(self) -> Column:
        """The first analysed series' column, whose unit and notation are used for all."""
        return self.analyses[0].series.column

    @property
    def log10(self) -> bool:
        return self.alike and self.analyses[0].result.log10

    @property
    def usual_zeta(self) -> float:
        """The shared ζ, or else the median of the series' own."""
        return self.shared_zeta or float(np.median([each.selected.zeta for each in self.analyses]))

    def find_peaks(self, progress: Progress) -> None:
        """Ahead of reading them, where Cancel is heard."""
        find_every_peak([each.selected for each in self.analyses], progress)

    def levels(self, factor: int) -> list[str]:
        """In the column's own order."""
        present = dict.fromkeys(member.levels[factor] for member in self.members)
        if not factor:
            return list(present)
        names = self.members[0].series.table.column(self.factors[factor]).groups()[1]
        return [name for name in (*names, EMPTY_GROUP) if name in present]

    @cached_property
    def timeline(self) -> Timeline | None:
        """Years and dates come before other numbers."""
        columns = [self.members[0].series.table.column(name) for name in self.factors]
        each = [self.levels(factor) for factor in range(len(columns) or 1)]
        tries = [(factor, _times(names)) for factor, names in enumerate(each)]
        tries += [(f, _numbers(column, each[f])) for f, column in enumerate(columns)]
        return next((Timeline(*found) for found in tries if found[1]), None)

    def figures(self, name: str) -> np.ndarray:
        """One attribute of each member's result, or of its sample; NaN where there is none."""
        results = [member.analysis and member.analysis.result for member in self.members]
        holders = [r and (r if hasattr(Result, name) else r.sample) for r in results]
        return np.array([holder and getattr(holder, name) for holder in holders], float)

    def require_alike(self) -> None:
        if not self.alike:
            raise UserError(
                "These columns do not seem to be in one unit, so they are not tested; if they are, "
                "tick “Same unit”."
            )


def _times(names: list[str]) -> dict[str, float]:
    times = {name: time for name in names if (time := period_of(name)) is not None}
    return times if 1 < len(set(times.values())) == len(names) else {}


def _numbers(column: Column, names: list[str]) -> dict[str, float]:
    # Numbers under any other name may be codes, and a line through those would claim an order.
    if column.kind != "number" or len(names) < 2 or not is_ordered_name(column.name):
        return {}
    try:
        return {name: float(name) for name in names}
    except ValueError:
        return {}


def dated_columns(study: Study) -> list[str]:
    """The columns named for years or dates, in the order of time."""
    periods = {name: period_of(name) for name in study.number_columns}
    dated = {name: period for name, period in periods.items() if period is not None}
    return sorted(dated, key=dated.__getitem__) if len(dated) > 1 else []


def compared_columns(study: Study) -> list[str]:
    dated, chosen = dated_columns(study), study.setup.comparing.columns
    if chosen is None:
        return dated
    return [name for name in dated if name in chosen] if set(chosen) <= set(dated) else list(chosen)


def is_compared(study: Study) -> bool:
    return study.setup.comparing.by is not None or len(compared_columns(study)) > 1


def _samples(series: Sequence[Series], progress: Progress) -> list[Sample | str]:
    """A series that cannot be analysed gives its reason, and does not stop the rest."""
    samples: list[Sample | str] = []
    for each, _ in stages(series, progress):
        try:
            samples.append(each.sample())
        except (AnalysisError, UserError) as error:
            samples.append(str(error))
    return samples


def _member(
    series: Series, sample: Sample | str, study: Study, settings: Settings
) -> ComparedSeries:
    if isinstance(sample, str):
        return ComparedSeries(series, None, sample)
    try:
        if (
            settings.log10 is not None
            and settings.preset == "automatic"
            and not settings.step_percent
        ):
            # This ζ suits any values and needs their curve, so it waits until it is read.
            result = Result(sample.on_scale(settings.log10), settings)
        else:
            result = analyze_sample(sample, settings)
    except AnalysisError as error:
        return ComparedSeries(series, None, str(error))
    return ComparedSeries(series, Analysis(series, result, result, study.setup))


def analyse_each(
    series: Sequence[Series], study: Study, settings: Settings
) -> list[ComparedSeries]:
    both = zip(series, _samples(series, silent), strict=True)
    return [_member(each, sample, study, settings) for each, sample in both]


def _chosen_series(study: Study) -> list[Series]:
    setup, comparing = study.setup, study.setup.comparing
    if not comparing.factors:
        return [each for name in compared_columns(study) for each in series_of(study, name)]
    if setup.column is None:
        return []
    groups, hidden = (
        series_of(study, setup.column, *comparing.factors),
        set(comparing.hidden_groups),
    )
    return [each for each in groups if each.levels[0] not in hidden]


def _analysed(study: Study, settings: Settings, progress: Progress) -> Comparison:
    comparing, chosen = study.setup.comparing, _chosen_series(study)
    samples = dict(zip(chosen, _samples(chosen, part(progress, 0, 0.3)), strict=True))
    usable = {each: sample for each, sample in samples.items() if isinstance(sample, Sample)}
    alike = bool(comparing.factors or comparing.same_unit)
    if usable and not alike and comparing.same_unit is None:
        alike = in_one_unit([each.column for each in usable], list(usable.values()))
    if alike and usable and settings.log10 is None:
        open_choice = settings.preset == "automatic" and not settings.zetas
        by_ratio = open_choice and wants_one_ratio_scale(list(usable.values()))
        settings = replace(settings, log10=by_ratio)
    members = [
        _member(each, samples[each], study, settings)
        for each, _ in stages(chosen, part(progress, 0.3, 1))
    ]
    grouped = [member for member in members if EMPTY_GROUP not in member.levels]
    if len(grouped) < 2:
        return Comparison(members, [], comparing.factors, alike)
    ungrouped = [member for member in members if EMPTY_GROUP in member.levels]
    return Comparison(grouped, ungrouped, comparing.factors, alike)


def compare(session: Session, progress: Progress = silent) -> Comparison:
    setup, comparing = session.setup, session.setup.comparing
    settings = replace(setup.settings, zeta=None)
    if comparing.shared and comparing.zeta and settings.log10 is None:
        settings = replace(settings, log10=False)  # a ζ that is given without a scale is plain
    which: tuple[object, ...] = (comparing.columns, comparing.same_unit)
    if comparing.factors:
        which = (comparing.factors, comparing.hidden_groups, setup.column)
    found = session.cache.get(
        f"members by {len(comparing.factors)}",
        (session.rows_key, which, settings),
        lambda: _analysed(session.study, settings, progress),
        progress,
    )
    if len(found.members) < 2:
        raise UserError(
            "A comparison needs two series or more: choose columns that hold the same kind of "
            "value, or the groups of another column."
        )
    if not found.analyses:
        raise UserError(f"None of the series can be analysed. {found.members[0].problem}")
    zeta = None
    if comparing.shared and (found.alike or comparing.zeta):
        if not comparing.zeta:
            found.find_peaks(progress)
        zeta = comparing.zeta or found.usual_zeta

    def updated(member: ComparedSeries) -> ComparedSeries:
        if (old := member.analysis) is None:
            return member
        result = old.selected
        if zeta is not None:
            result = old.cache.get("result", zeta, lambda: old.selected.at(zeta))
        return replace(member, analysis=replace(old, result=result, setup=setup))

    def current() -> Comparison:
        members, ungrouped = (list(map(updated, each)) for each in (found.members, found.ungrouped))
        return replace(found, members=members, ungrouped=ungrouped, shared_zeta=zeta)

    return found.cache.get("current", setup, current)

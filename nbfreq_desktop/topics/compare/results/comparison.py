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
from nbfreq_desktop.study.data.compared_columns import compared_columns
from nbfreq_desktop.study.data.group_order import group_order
from nbfreq_desktop.study.data.query import EMPTY_GROUP, level_name
from nbfreq_desktop.study.data.row_roles import RowRoles
from nbfreq_desktop.study.data.same_unit import in_one_unit
from nbfreq_desktop.study.data.series import Series, series_of
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.tables import Column, period_of
from nbfreq_desktop.tables.vocabulary import is_ordered_name


@dataclass(frozen=True, eq=False)
class ComparedSeries:
    """One series of a comparison, with its `analysis`, or else the `problem` that prevented it.

    A series with too few measured values for a network has `rows_only` instead. Its rows can be
    ranked and drawn, but its result has no ζ and no peaks.
    """

    series: Series
    analysis: Analysis | None
    problem: str = ""
    rows_only: Analysis | None = None

    @property
    def tested(self) -> Analysis | None:
        """What the tests and the plots of the groups take; None if the series has no part there."""
        return self.analysis or self.rows_only

    @property
    def levels(self) -> tuple[str, ...]:
        """Its level of each factor, or else the name of its column."""
        return self.series.levels or (self.series.name,)

    # Equality goes by levels, since `compare` on another thread may rebuild these at any time.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, ComparedSeries) and self.levels == other.levels

    def __hash__(self) -> int:
        return hash(self.levels)


@dataclass(frozen=True, eq=False)
class Timeline:
    """The index of the factor that is ordered, as time is, and the position of each level."""

    factor: int
    places: dict[str, float]


@dataclass(frozen=True, eq=False)
class Comparison:
    """Several series, each analysed, ready to be drawn together and tested.

    Attributes
    ----------
    all_series
        Every series in display order, including any that could not be analysed.
    ungrouped
        The series of rows that are in no group. They are mentioned, but not drawn or tested.
    factors
        The columns that split the rows into groups; empty where columns are compared.
    same_unit
        Whether all series are in one unit. Only then do they share a scale and get tested.
    second_levels
        All the groups of the second factor, in their order; empty if there is none.
    shared_zeta
        The link range that all series use; None where each has its own ζs.
    cache
        Results derived from these series. It is kept when only ζ changes.
    """

    all_series: list[ComparedSeries]
    ungrouped: list[ComparedSeries]
    factors: tuple[str, ...]
    same_unit: bool
    second_levels: Sequence[str] = ()
    shared_zeta: float | None = None
    cache: Cache = field(default_factory=Cache)

    @cached_property
    def analysed(self) -> list[ComparedSeries]:
        """The series that are tested and drawn, with or without a network."""
        return [compared for compared in self.all_series if compared.tested]

    @cached_property
    def analyses(self) -> list[Analysis]:
        return [compared.tested for compared in self.all_series if compared.tested]

    @cached_property
    def with_networks(self) -> list[Analysis]:
        """Those of `analyses` that have a ζ, a curve and peaks."""
        return [compared.analysis for compared in self.all_series if compared.analysis]

    @property
    def names(self) -> list[str]:
        return [compared.series.name for compared in self.all_series]

    @property
    def column(self) -> Column:
        """The first analysed series' column, whose unit and notation are used for all."""
        return self.analyses[0].series.column

    @property
    def roles(self) -> RowRoles:
        """The subject and the time of the rows, which all the series share."""
        return self.all_series[0].series.roles

    @property
    def log10(self) -> bool:
        return self.same_unit and self.analyses[0].result.log10

    @property
    def usual_zeta(self) -> float:
        """The shared ζ, or else the median of the series' own."""
        if self.shared_zeta:
            return self.shared_zeta
        return float(np.median([each.selected.zeta for each in self.with_networks] or [1]))

    def find_peaks(self, progress: Progress) -> None:
        """Find all peaks now, with progress and Cancel, so that reading them later is quick."""
        find_every_peak([each.selected for each in self.with_networks], progress)

    def levels(self, factor: int) -> list[str]:
        """The levels of a factor that occur, in the order of the groups."""
        present = dict.fromkeys(compared.levels[factor] for compared in self.all_series)
        if not factor:
            return list(present)
        return [name for name in map(level_name, (*self.second_levels, "")) if name in present]

    @cached_property
    def timeline(self) -> Timeline | None:
        """The ordered factor, if there is one. Years and dates are preferred to other numbers."""
        columns = [self.all_series[0].series.table.column(name) for name in self.factors]
        each = [self.levels(factor) for factor in range(len(columns) or 1)]
        candidates = [(factor, _times(names)) for factor, names in enumerate(each)]
        candidates += [(f, _numbers(column, each[f])) for f, column in enumerate(columns)]
        return next((Timeline(*found) for found in candidates if found[1]), None)

    def values_of(self, name: str) -> np.ndarray:
        """One attribute of each series' result, or of its sample; NaN where there is none."""
        is_count = name in ("n", "censored")
        analyses = [each.tested if is_count else each.analysis for each in self.all_series]
        results = [analysis and analysis.result for analysis in analyses]
        sources = [r and (r if hasattr(Result, name) else r.sample) for r in results]
        return np.array([holder and getattr(holder, name) for holder in sources], float)

    def require_same_unit(self) -> None:
        if not self.same_unit:
            raise UserError(
                "These columns are not in one unit, so they are not tested against each other."
            )


def _times(names: list[str]) -> dict[str, float]:
    """The time that each name stands for; empty unless all are different years or dates."""
    times = {name: time for name in names if (time := period_of(name)) is not None}
    return times if 1 < len(set(times.values())) == len(names) else {}


def _numbers(column: Column, names: list[str]) -> dict[str, float]:
    """The number that each name stands for; empty unless the column is ordered, as doses are."""
    # Numbers under any other name may be codes, and a line through those would claim an order.
    if column.kind != "number" or len(names) < 2 or not is_ordered_name(column.name):
        return {}
    try:
        return {name: float(name) for name in names}
    except ValueError:
        return {}


def is_compared(study: Study) -> bool:
    """Whether the study has groups, or several columns, to compare."""
    return study.setup.comparing.by is not None or len(compared_columns(study)) > 1


def _samples(series: Sequence[Series], progress: Progress) -> list[Sample | str]:
    """The sample of each series, or the reason why it has none, so that one does not stop all."""
    samples: list[Sample | str] = []
    for each, _ in stages(series, progress):
        try:
            samples.append(each.sample_for_ranks())
        except (AnalysisError, UserError) as error:
            samples.append(str(error))
    return samples


def _analyse_one(
    series: Series, sample: Sample | str, study: Study, settings: Settings
) -> ComparedSeries:
    if isinstance(sample, str):
        return ComparedSeries(series, None, sample)
    rows_only = None
    try:
        if not sample.has_shape:
            result = Result(sample.on_scale(bool(settings.log10)), settings)
            rows_only = Analysis(series, result, result, study.setup)
            sample.require_shape()
        if (
            settings.log10 is not None
            and settings.preset == "automatic"
            and not settings.step_percent
        ):
            # The automatic ζ cannot fail but is slow, so it is left until it is first read.
            result = Result(sample.on_scale(settings.log10), settings)
        else:
            result = analyze_sample(sample, settings)
    except AnalysisError as error:
        return ComparedSeries(series, None, str(error), rows_only)
    return ComparedSeries(series, Analysis(series, result, result, study.setup))


def analyse_each(
    series: Sequence[Series], study: Study, settings: Settings
) -> list[ComparedSeries]:
    """Analyse each series by itself, with no common scale."""
    both = zip(series, _samples(series, silent), strict=True)
    return [_analyse_one(each, sample, study, settings) for each, sample in both]


def _chosen_series(study: Study) -> list[Series]:
    """The chosen columns, or the column's groups without those that are hidden."""
    setup, comparing = study.setup, study.setup.comparing
    if not comparing.factors:
        names = compared_columns(study)
        # Unrelated columns are each on their own, and one may be the subject or time of another.
        among = () if comparing.same_unit is False else names
        return [each for name in names for each in series_of(study, name, among=among)]
    if setup.column is None:
        return []
    groups, hidden = (
        series_of(study, setup.column, *comparing.factors),
        set(comparing.hidden_groups),
    )
    return [each for each in groups if each.levels[0] not in hidden]


def _analyse_all(study: Study, settings: Settings, progress: Progress) -> Comparison:
    """Analyse the chosen series, on one scale if they are in one unit."""
    comparing, chosen = study.setup.comparing, _chosen_series(study)
    samples = dict(zip(chosen, _samples(chosen, part(progress, 0, 0.3)), strict=True))
    usable = {each: sample for each, sample in samples.items() if isinstance(sample, Sample)}
    same_unit = bool(comparing.factors or comparing.same_unit)
    if usable and not same_unit and comparing.same_unit is None:
        same_unit = in_one_unit([each.column for each in usable], list(usable.values()))
    if same_unit and usable and settings.log10 is None:
        scale_is_free = settings.preset == "automatic" and not settings.zetas
        by_ratio = scale_is_free and wants_one_ratio_scale(list(usable.values()))
        settings = replace(settings, log10=by_ratio)
    series_list = [
        _analyse_one(each, samples[each], study, settings)
        for each, _ in stages(chosen, part(progress, 0.3, 1))
    ]
    grouped = [compared for compared in series_list if EMPTY_GROUP not in compared.levels]
    second_levels = group_order(study, comparing.factors[1]) if len(comparing.factors) > 1 else ()
    if len(grouped) < 2:
        return Comparison(series_list, [], comparing.factors, same_unit, second_levels)
    ungrouped = [compared for compared in series_list if EMPTY_GROUP in compared.levels]
    return Comparison(grouped, ungrouped, comparing.factors, same_unit, second_levels)


def compare(session: Session, progress: Progress = silent) -> Comparison:
    """Analyse each series that the study compares. The result is cached.

    Parameters
    ----------
    session
        Its `setup.comparing` names the grouping columns, or the columns to compare.
    progress
        Receives the fraction done, and may cancel.

    Raises
    ------
    UserError
        If there are fewer than two series, or none can be analysed.
    """
    setup, comparing = session.setup, session.setup.comparing
    settings = replace(setup.settings, zeta=None)
    if comparing.shared and comparing.zeta and settings.log10 is None:
        settings = replace(settings, log10=False)  # a ζ given with no scale is a linear one
    selection: tuple[object, ...] = (comparing.columns, comparing.same_unit)
    if comparing.factors:
        selection = (comparing.factors, comparing.hidden_groups, setup.column)
    found = session.cache.get(
        f"series by {len(comparing.factors)}",
        (session.rows_key, selection, settings, comparing.order, comparing.alphabetical),
        lambda: _analyse_all(session.study, settings, progress),
        progress,
    )
    if len(found.all_series) < 2:
        raise UserError(
            "A comparison needs two series or more: choose columns that hold the same kind of "
            "value, or the groups of another column."
        )
    if not found.analyses:
        raise UserError(f"None of the series can be analysed. {found.all_series[0].problem}")
    zeta = None
    if comparing.shared and (found.same_unit or comparing.zeta):
        if not comparing.zeta:
            found.find_peaks(progress)
        zeta = comparing.zeta or found.usual_zeta

    def at_shared_zeta(compared: ComparedSeries) -> ComparedSeries:
        if compared.rows_only:
            return replace(compared, rows_only=replace(compared.rows_only, setup=setup))
        if (old := compared.analysis) is None:
            return compared
        result = old.selected
        if zeta is not None:
            result = old.cache.get("result", zeta, lambda: old.selected.at(zeta))
        return replace(compared, analysis=replace(old, result=result, setup=setup))

    def current() -> Comparison:
        series_list, ungrouped = (
            list(map(at_shared_zeta, each)) for each in (found.all_series, found.ungrouped)
        )
        return replace(found, all_series=series_list, ungrouped=ungrouped, shared_zeta=zeta)

    return found.cache.get("current", setup, current)

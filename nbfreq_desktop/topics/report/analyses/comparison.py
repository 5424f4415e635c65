"""The report on a comparison of groups or of columns."""

from contextlib import suppress

from nbfreq_desktop.charts.wording import listing
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.data.compared_columns import compared_columns
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.compare import (
    along_range,
    caveats,
    claims,
    forest,
    phrases,
    statement,
    tables,
)
from nbfreq_desktop.topics.compare.group_plots.choosing import WITH_CURVES, drawing_of
from nbfreq_desktop.topics.compare.results.comparison import compare, is_compared
from nbfreq_desktop.topics.compare.results.differences import tests_of
from nbfreq_desktop.topics.report.analyses.kind import (
    AnalysisKind,
    AnalysisText,
    OutlineEntry,
    filters_fact,
    non_empty,
    weighting_fact,
)
from nbfreq_desktop.topics.shape import methods
from nbfreq_desktop.topics.time import orbits, trends

# More pairs than this are a list to look things up in, and no longer a figure to read.
_MOST_PAIRS = 15


def _is_in_focus(session: Session, place: str | None) -> bool:
    setup = session.setup
    has_several_series = setup.comparing.by if place == "shape" else is_compared(session.study)
    shows_one_group = setup.group is not None and place != "compare"
    return bool(has_several_series) and not shows_one_group


def _name(study: Study) -> str:
    setup = study.setup
    if setup.comparing.factors:
        return f"{setup.column} by {listing(setup.comparing.factors)}"
    if names := compared_columns(study):
        return listing(names) if len(names) <= 3 else f"{names[0]} to {names[-1]}"
    return study.table.name


def _text(session: Session, progress: Progress) -> AnalysisText:
    comparison, tests = compare(session, progress), None
    try:
        tests = tests_of(session, progress)
        words = [" ".join(statement.results_sentences(tests))]
    except UserError as refusal:
        notes = [*caveats.left_out(comparison), *caveats.warnings(comparison)]
        words = [" ".join([str(refusal), *notes])]
    if (
        comparison.timeline is not None
        and comparison.same_unit
        and (trend := trends.headline(comparison, progress))
    ):
        words.append(trend)
    sizes = [each.result.n for each in comparison.analyses]
    low, high = min(sizes), max(sizes)
    size_range = f"{low:,} to {high:,}" if high > low else f"{low:,}"
    facts = non_empty(
        claims.sizes_text(tests) if tests else f"{len(sizes):,} series, n = {size_range} each",
        weighting_fact(session),
        "ratio scale" if comparison.log10 else "",
        filters_fact(session),
        phrases.caveat_of(comparison),
    )
    steps = methods.preparation_of_several(comparison.analyses)
    if tests and tests.statistic.name == "peak":
        steps.append(_curve_methods(session, progress))
    steps.append(statement.methods(session, progress))
    return AnalysisText(non_empty(*words), facts, " ".join(steps))


def _curve_methods(session: Session, progress: Progress) -> str:
    return methods.methods_for_several(compare(session, progress).analyses)


def _summary_methods(session: Session, progress: Progress) -> str:
    has_peaks = tables.lists_peaks(compare(session, progress), progress)
    return _curve_methods(session, progress) if has_peaks else ""


def _outline(session: Session, progress: Progress) -> list[OutlineEntry]:
    comparison = compare(session, progress)
    entries: list[OutlineEntry] = [(drawing_of(session),)]
    if comparison.same_unit and comparison.timeline is not None:
        entries.append((trends.TRENDS,))
    entries.append("groups")
    with suppress(UserError):  # the findings say why there are no tests
        tests = tests_of(session, progress)
        if 1 < len(tests.contrasts.pairs) <= _MOST_PAIRS and forest.can_draw(tests):
            entries.append((forest.DIFFERENCES,))
        if len(tests.contrasts.pairs) <= _MOST_PAIRS:
            entries.append("differences")
    return entries


def _trend_methods(session: Session, progress: Progress) -> str:
    comparison = compare(session, progress)
    words = [] if comparison.timeline is None else trends.methods(comparison, progress)
    return " ".join([_curve_methods(session, progress), *words])


COMPARISON = AnalysisKind(
    place="compare",
    is_in_focus=_is_in_focus,
    name=_name,
    text=_text,
    outline=_outline,
    extra_methods={
        **dict.fromkeys((recipe.key for recipe in WITH_CURVES), _curve_methods),
        "groups": _summary_methods,
        **dict.fromkeys((along_range.SHIFTS.key, "deciles"), along_range.methods),
        "group-populations": along_range.population_methods,
        **dict.fromkeys(("compare-trends", "compare-network"), _trend_methods),
        **dict.fromkeys(("orbits", "orbit-paths"), orbits.methods),
    },
)

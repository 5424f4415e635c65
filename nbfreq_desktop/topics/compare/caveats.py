"""What a reader must know beside a comparison's results: what was left out, or assumed."""

import numpy as np

from nbfreq_desktop.charts.wording import count, listing, shorten
from nbfreq_desktop.engine.compare.peaks import FEWEST_FOR_A_PEAK
from nbfreq_desktop.study.data.row_words import question_text
from nbfreq_desktop.topics.compare.claims import group_name, unit_noun
from nbfreq_desktop.topics.compare.phrases import MOST_NAMED, caveat_of, name_of
from nbfreq_desktop.topics.compare.results.comparison import ComparedSeries, Comparison
from nbfreq_desktop.topics.compare.results.differences import ComparisonTests


def _names(comparison: Comparison, named: list[ComparedSeries]) -> str:
    return listing([name_of(comparison, each) for each in named[:MOST_NAMED]], len(named))


def uncompared_names(tests: ComparisonTests) -> str:
    """The series that a p-value does not speak for: unanalysed, or with a median beyond a limit."""
    comparison = tests.comparison
    failed = [compared for compared in comparison.all_series if compared.tested is None]
    if tests.statistic.name == "median" and not np.isnan(tests.contrasts.p_adjusted).all():
        both = zip(comparison.analysed, tests.contrasts.summaries, strict=True)
        failed += [compared for compared, summary in both if np.isinf(summary.centre)]
    return _names(comparison, failed)


def left_out(comparison: Comparison) -> list[str]:
    """Sentences on rows with no group, and on series that could not be analysed."""
    words = []
    if rows := sum(len(compared.series.values) for compared in comparison.ungrouped):
        factors = " or ".join(map(shorten, comparison.factors))
        words.append(
            f"{count(rows, 'row')} with no {factors} {'was' if rows == 1 else 'were'} left out."
        )
    if failed := [compared for compared in comparison.all_series if compared.tested is None]:
        words.append(f"Not analysed: {_names(comparison, failed)}. {failed[0].problem}")
    return words


def warnings(comparison: Comparison) -> list[str]:
    """Sentences on what may make the answer wrong."""
    words = []
    if caveat := caveat_of(comparison):
        words.append(f"Some or all series are of {caveat}, which can make or hide a difference.")
    if question := question_text(comparison.roles):
        words.append(question.assumed)
    return words


def drop_outs(tests: ComparisonTests) -> str:
    """A sentence on the subjects or times that pairing leaves out; empty if there are none."""
    differences, noun = tests.differences, unit_noun(tests)
    if noun is None or not (lost := differences.incomplete_units):
        return ""
    if len(differences.names) == 2:
        return f"Left out for lack of a pair: {noun.count(lost)}."
    return (
        f"Left out of the summaries and the overall test, for lack of a value in some group: "
        f"{noun.count(lost)}; each pair of groups has its own complete pairs."
    )


def why_untested(tests: ComparisonTests) -> str:
    """A clause on why some or all of the pairs have no p-value."""
    differences, noun = tests.differences, unit_noun(tests)
    if not differences.has_sample_size:
        return "amounts have no sample size"
    alone = [index for index, rows in enumerate(differences.rows) if rows.unit_count < 2]
    if noun is not None and alone:
        names = listing([group_name(tests, index) for index in alone[:MOST_NAMED]], len(alone))
        return (
            f"there is only one {noun.singular} in "
            f"{'each group' if len(alone) == len(differences.names) else names}, so a difference "
            f"between groups cannot be told from one between {noun.plural}"
        )
    if tests.statistic.name == "peak":
        return (
            f"both groups need a clear peak of one kind, and {FEWEST_FOR_A_PEAK} independent values"
        )
    if any(np.isnan(pair.difference.value) for pair in tests.contrasts.pairs):
        return f"a group has no {tests.statistic.noun(differences)} that can be compared"
    if tests.statistic.name == "median" and not differences.is_clustered:
        return "there are too few values to put limits on a median"
    return f"the {'changes' if differences.paired.any() else 'values'} do not vary enough"


def untested_pairs(tests: ComparisonTests) -> str:
    """A sentence on the pairs that have no p-value, where others have one."""
    untested = np.isnan(tests.contrasts.p_adjusted)
    if untested.all() or not untested.any():
        return ""
    return f"No test for {count(int(untested.sum()), 'pair')}: {why_untested(tests)}."


def notes(tests: ComparisonTests) -> list[str]:
    """Sentences on what the tests leave out."""
    return [*filter(None, (drop_outs(tests), untested_pairs(tests))), *left_out(tests.comparison)]

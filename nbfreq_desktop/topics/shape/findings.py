"""One column's results as a paper states them, without the window's aids to reading."""

from nbfreq_desktop.charts.terms import OUTLIER_RULES
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.topics.shape import summary
from nbfreq_desktop.topics.shape.headline import (
    answer_clause,
    has_a_shape,
    is_list_of_peaks,
    leads_with_mode,
)
from nbfreq_desktop.topics.shape.naming import mode_names, value_text


def main_finding(analysis: Analysis) -> str:
    """The headline as a whole sentence, which names what was measured."""
    result, title = analysis.result, analysis.series.title
    clause = answer_clause(analysis, names_interval=True)
    if not is_list_of_peaks(result):
        return f"For {title}, {clause}."
    return f"The distribution of {title} had{',' if result.log10 else ''} {clause}."


def _median_sentence(analysis: Analysis) -> str:
    result, basic = analysis.result, summary.basic_statistics(analysis)
    size = "" if result.sample.effective_n is None else f"n = {result.n:,}"
    if result.sample.censored:  # the main finding has the median, and there is no SD
        return f"The sample size was {size}." if size else ""
    facts = ", ".join(filter(None, (f"SD {basic['std']}", size)))
    return f"The median was {basic['median']} ({facts})."


def _mode_sentence(analysis: Analysis) -> str:
    result = analysis.result
    if leads_with_mode(result) or result.mode_is_commonest:
        return summary.mode_sentence(analysis)
    if not has_a_shape(result) or result.sample.by_class:
        return ""
    value, names = value_text(analysis, result.mode), mode_names(analysis)
    return f"The network's mode was {value}{f' ({names})' if names else ''}."


def _outliers_sentence(analysis: Analysis) -> str:
    if not analysis.result.outlier_count:
        return ""
    rule = analysis.setup.settings.outlier_rule
    finder = "network" if rule == "network" else f"{OUTLIER_RULES[rule].name} rule"
    return f"The {finder} marked {summary.outliers_phrase(analysis)}."


def further_findings(analysis: Analysis) -> str:
    """The sentences that follow the main finding, with every caveat that bears on it."""
    parts = (
        _median_sentence,
        summary.fitted_sentence,
        summary.humps_sentence,
        summary.minor_peaks_sentence,
        _mode_sentence,
        _outliers_sentence,
        summary.how_values_were_taken,
    )
    return " ".join(filter(None, (part(analysis) for part in parts)))

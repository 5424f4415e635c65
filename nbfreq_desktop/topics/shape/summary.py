"""One analysis in plain words."""

from functools import partial

import numpy as np

from nbfreq_desktop.charts.terms import OUTLIER_RULES
from nbfreq_desktop.charts.wording import (
    alike,
    amount,
    count,
    listing,
    number,
    percent,
    sentence_case,
    whole_percent,
)
from nbfreq_desktop.engine import clear_peaks
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.study.data.row_words import roles_sentence
from nbfreq_desktop.topics.limits import quantile_text
from nbfreq_desktop.topics.shape.estimates import zeta_text
from nbfreq_desktop.topics.shape.far_groups import factor_text, range_text
from nbfreq_desktop.topics.shape.headline import (
    brief_mode_names,
    fitted_shape,
    has_a_shape,
    headline,
    humps_phrase,
    leads_with_mode,
    peak_estimate,
    whole_of,
)
from nbfreq_desktop.topics.shape.histogram import NAMED_OUTLIERS
from nbfreq_desktop.topics.shape.naming import has_row_names, mode_names, row_names, value_text
from nbfreq_desktop.topics.shape.sweeps import zeta_limit
from nbfreq_desktop.topics.shape.worth import is_dependent

_REASONS = {
    "plateau": "starts the first plateau of the largest cluster",
    "noise floor": "is the smallest at which the curve is more than noise",
    "longest plateau": "starts the longest plateau of the largest cluster, which never settles",
    "steps": "follows the steps in which these values come",
    "constant": "is nominal, since all values are equal",
    "user": "was set by you",
}
#: A rise in pg that the eye takes for a jump.
_VISIBLE_JUMP = 0.05
_MOST_LISTED = 3


def mode_sentence(analysis: Analysis) -> str:
    """The paper's mode, with its rows' names. Empty where it would only repeat the headline."""
    result = analysis.result
    value, names = value_text(analysis, result.mode), mode_names(analysis)
    if leads_with_mode(result):
        return "" if brief_mode_names(analysis) or not names else f"The mode is that of {names}."
    if not has_a_shape(result) or result.sample.by_class:
        return ""
    if analysis.result.mode_is_commonest:
        said = any(peak.centre == result.mode for peak in clear_peaks(result))
        return "" if said else f"The commonest value is {value}."
    weighted, rows = whole_of(result) != "rows", analysis.mode_rows
    them = "them" if names and len(rows) > 1 else "it"
    most = f"weight around {them}" if weighted else "neighbours"
    if not names:
        return f"The value with the most {most} is {value}."
    if np.ptp(analysis.values_of(rows)):
        value = f"mean {value}"
    return f"{names} ({value}) {'has' if len(rows) == 1 else 'have'} the most {most}."


def fitted_sentence(analysis: Analysis) -> str:
    """What the fitted curve shows, where the headline gives the paper's mode instead."""
    if not leads_with_mode(analysis.result):
        return ""
    return f"By a smooth curve fitted to the same rows, {fitted_shape(analysis)}."


def humps_sentence(analysis: Analysis) -> str:
    """The humps that the headline leaves out or, where it names them, what holds beyond them."""
    result = analysis.result
    if not result.humps or not has_a_shape(result):
        return ""
    if not result.thin:
        return f"As they stand, the rows show {humps_phrase(analysis)}; not all of these may hold."
    interval = peak_estimate(result, result.modes[0], analysis.series.column.notation).interval
    if not interval or not is_dependent(result):
        return ""
    return f"One peak would explain them as well (95% interval {interval})."


def minor_peaks_sentence(analysis: Analysis) -> str:
    """Tentative peaks, and separate groups that are too small to count as peaks."""
    result, notation = analysis.result, analysis.series.column.notation
    sentences = []
    peaks = [peak for peak in result.modes[1:] if not peak.clear]
    if peaks and has_a_shape(result) and not result.thin:
        places = [
            f"{peak_estimate(result, peak, notation).centre} "
            f"(probability {whole_percent(peak.probability)})"
            for peak in peaks[:_MOST_LISTED]
        ]
        which = "may be another peak" if len(peaks) == 1 else "may be other peaks"
        sentences.append(f"There {which} at {listing(places, len(peaks))}.")
    centres = np.array([peak.centre for peak in result.modes] + [h.centre for h in result.humps])
    groups = []
    for group in result.groups:
        has_peak = ((group.low <= centres) & (centres <= group.high)).any()
        if has_peak and not result.log10 and (factor := factor_text(result, group)):
            sentences.append(f"The values from {range_text(group, notation)} are {factor}.")
        elif not has_peak and group not in result.far_groups:
            groups.append(group)
    if groups and not result.discrete:
        places = [
            f"{count(group.rows, 'row')} at {range_text(group, notation)}"
            for group in sorted(groups, key=lambda group: -group.rows)[:_MOST_LISTED]
        ]
        which = "A separate group lies" if len(groups) == 1 else "Separate groups lie"
        sentences.append(f"{which} apart from the rest: {listing(places, len(groups))}.")
    return " ".join(sentences)


def share_sentence(analysis: Analysis) -> str:
    """What the shares in the headline are, where it has several peaks."""
    result, peaks = analysis.result, clear_peaks(analysis.result)
    has_ranges = result.discrete or any(peak.kind == "peak" for peak in peaks)
    if not (has_a_shape(result) and has_ranges and len(peaks) > 1):
        return ""
    extent = "is that of its one value" if result.discrete else "runs from valley to valley"
    return f"a peak's share {extent}."


def _reading_aids(analysis: Analysis) -> str:
    result, sentences = analysis.result, []
    if shares := share_sentence(analysis):
        has_intervals = any(peak_estimate(result, peak).interval for peak in clear_peaks(result))
        sentences.append(
            f"Ranges are 95% intervals, and {shares}" if has_intervals else sentence_case(shares)
        )
    if result.log10 and analysis.setup.settings.log10 is None:
        sentences.append("The values span powers of ten, so they are compared by ratio.")
    return " ".join(sentences)


def _allows_for_roles(analysis: Analysis) -> bool:
    return is_dependent(analysis.result) or analysis.result.sample.design.is_clustered


def how_values_were_taken(analysis: Analysis) -> str:
    result, sentences = analysis.result, []
    if result.sample.weighting == "weights" and not (result.thin or _allows_for_roles(analysis)):
        worth = round(result.sample.effective_n or 0)
        sentences.append(f"With their weights, the rows are worth {worth:,} equal ones.")
    if result.favoured and not result.discrete:
        sentences.append("Some values are favoured or repeated; that is not taken for peaks.")
    return " ".join(sentences)


def roles_allowed_for(analysis: Analysis) -> str:
    """The subject or time that intervals allow for. The window says this above every place."""
    return roles_sentence(analysis.series.roles) if _allows_for_roles(analysis) else ""


def how_zeta_was_chosen(analysis: Analysis) -> str:
    """The reason for ζ, and the next jump in pg that the plot shows, if there is one."""
    result = analysis.result
    sentence = f"The link range ζ = {zeta_text(analysis)} {_REASONS[result.reason]}."
    if result.reason in ("user", "steps", "constant"):
        return sentence
    choice = result.choice
    shown = (choice.zetas >= result.zeta) & (choice.zetas <= zeta_limit(analysis))
    zetas, pg = choice.zetas[shown], choice.pg[shown]
    rises = np.diff(pg, prepend=pg[0])
    if rises.max() < _VISIBLE_JUMP:
        return sentence
    jump = rises.argmax()
    return (
        f"{sentence} The largest cluster holds {whole_percent(pg[0])} of {whole_of(result)} there, "
        f"and jumps to {whole_percent(pg[jump])} where another joins it at ζ = "
        f"{zeta_text(analysis, zetas[jump], ratio=False)}."
    )


def outliers_phrase(analysis: Analysis) -> str:
    """As in "2 outliers (1%): Yew (40) and Elm (38)", where there are any."""
    result = analysis.result
    found = f"{count(result.outlier_count, 'outlier')} ({percent(result.outlier_count / result.n)})"
    rows = analysis.farthest_outliers(NAMED_OUTLIERS)[:_MOST_LISTED]
    names = alike([value_text(analysis, value) for value in analysis.values_of(rows)])
    if has_row_names(analysis):
        named = row_names(analysis, rows, 60)
        names = [f"{name} ({value})" for name, value in zip(named, names, strict=True)]
    return f"{found}: {listing(names, len(result.outlier_values))}"


def outliers_sentence(analysis: Analysis) -> str:
    result, rule = analysis.result, analysis.setup.settings.outlier_rule
    there = "there" if rule == "network" else f"by the {OUTLIER_RULES[rule].name} rule, there"
    if not result.outlier_count:
        other = "other " if result.far_groups else ""
        return sentence_case(f"{there} are no {other}outliers.")
    verb = "is" if result.outlier_count == 1 else "are"
    return sentence_case(f"{there} {verb} {outliers_phrase(analysis)}.")


def _further_sentences(analysis: Analysis) -> list[str]:
    parts = (
        fitted_sentence,
        humps_sentence,
        _reading_aids,
        how_values_were_taken,
        mode_sentence,
        minor_peaks_sentence,
        outliers_sentence,
    )
    return [sentence for part in parts if (sentence := part(analysis))]


def explanation(analysis: Analysis) -> str:
    """The text that stands under the headline."""
    return " ".join(_further_sentences(analysis))


def in_words(analysis: Analysis) -> list[str]:
    """The headline, the sentences of its explanation, and how ζ was chosen."""
    further = filter(None, [roles_allowed_for(analysis), *_further_sentences(analysis)])
    return [headline(analysis), *further, how_zeta_was_chosen(analysis)]


def basic_statistics(analysis: Analysis) -> dict[str, str]:
    """n, median, SD and the number of outliers as text, by their key in `TERMS`."""
    result, sample = analysis.result, analysis.result.sample
    return {
        "n": f"{result.n:,}",
        "median": quantile_text(sample, analysis.series, 0.5, partial(value_text, analysis)),
        "std": amount(None if sample.censored else sample.std, analysis.series.column.notation, 3),
        "outliers": f"{result.outlier_count:,}",
    }


def network_statistics(analysis: Analysis) -> dict[str, str]:
    """The network's statistics as text, by their key in `TERMS`."""
    result = analysis.result
    return {
        "n": f"{result.sample.n:,}",
        "zeta": zeta_text(analysis),
        "pg": number(result.pg, against=10 * (1 - result.pg)),
        "diameter": number(result.diameter),
        "avg_path_length": number(result.avg_path_length),
        "homogeneity": number(result.homogeneity, 3),
    }

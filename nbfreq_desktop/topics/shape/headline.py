"""The shape of one series in a sentence, and in a few words."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from nbfreq_desktop.charts.wording import (
    alike,
    count,
    listing,
    number,
    sentence_case,
    value,
    whole_percent,
    with_unit,
)
from nbfreq_desktop.engine import Hump, Peak, Result, clear_peaks
from nbfreq_desktop.engine.outliers import GROUP_ROWS
from nbfreq_desktop.engine.peaks.reading import SMALL_SHARE
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.tables.model.notation import PLAIN, Notation
from nbfreq_desktop.topics.limits import censored_text, quantile_text
from nbfreq_desktop.topics.shape.estimates import EstimateText, estimate, roughly, zeta_text
from nbfreq_desktop.topics.shape.far_groups import far_groups_phrase
from nbfreq_desktop.topics.shape.levels import amount_within
from nbfreq_desktop.topics.shape.naming import KIND_NAMES, mode_names, told_kind, value_text
from nbfreq_desktop.topics.shape.worth import hump_centres, is_dependent, sources_text, worth_clause
from nbfreq_desktop.wording import count_in_words, joined_phrases

#: More than this make a sentence that nobody reads to its end; the table has them all.
_MOST_NAMED = 4
_LONGEST_NAMES = 40
#: In interquartile ranges: closer than a plot can show.
_NEAR_BOUND = 0.02


def _edge_text(result: Result, edge: float, notation: Notation) -> str:
    """A pile-up next to a natural bound, such as 0, is named after the bound."""
    sample = result.sample
    bound = min(sample.bounds, key=lambda each: abs(each - edge))
    spread = sample.quantile(0.75) - sample.quantile(0.25)
    if not result.log10 and 0 < abs(bound - edge) < _NEAR_BOUND * spread:
        return f"about {value(bound, notation)}"
    return value(edge, notation, 3, None if result.log10 else spread)


def peak_estimate(result: Result, peak: Peak, notation: Notation = PLAIN) -> EstimateText:
    """A peak's centre and interval as they are written everywhere."""
    if peak.kind == "edge" and not result.discrete:
        return EstimateText(_edge_text(result, peak.centre, notation), "")
    if peak.interval is None and not result.discrete:
        # Amounts have no interval, but their classes are too coarse to place a peak exactly.
        low, high = result.sample.rounding.cells(peak.centre)
        inner = peak.centre + (low - peak.centre) / 4, peak.centre + (high - peak.centre) / 4
        return EstimateText(
            estimate(peak.centre, (float(inner[0]), float(inner[1])), notation).centre, ""
        )
    return estimate(
        peak.centre,
        peak.interval,
        notation,
        by_ratio=result.log10,
        period=result.sample.period,
        exact=result.discrete or peak.kind == "spike",
    )


def whole_of(result: Result) -> str:
    """What shares are shares of: "rows", "the weight" or "the total"."""
    weighting = result.sample.weighting
    return {"weights": "the weight", "amounts": "the total"}.get(weighting or "", "rows")


def share_at(result: Result, level: float) -> float:
    """The share of the rows, or of the weight, that has exactly this value."""
    return float(amount_within(result.sample, level, level) / result.sample.plain.total)


def _only_values(result: Result) -> list[float]:
    """The values, where there are too few to make a shape: two, or three with a dip between."""
    sample = result.sample
    values = sample.rounding.value_counts.values.tolist()
    few = len(values) == 2 or (len(values) == 3 and len(clear_peaks(result)) > 1)
    return values if few and sum(sample.count_between(v, v) for v in values) == sample.n else []


def has_a_shape(result: Result) -> bool:
    """Whether there is any peak to speak of."""
    return result.form == "peaks" and not _only_values(result)


def peak_count_text(peaks: Sequence[Peak]) -> str:
    return count_in_words(len(peaks), "peak")


def _largest(peaks: Sequence[Peak | Hump]) -> list[int]:
    """The places, in order, of as many of the largest peaks as a headline names."""
    ranked = sorted(range(len(peaks)), key=lambda place: -peaks[place].share)
    return sorted(ranked[: _MOST_NAMED - (len(peaks) > _MOST_NAMED)])


def top_text(result: Result, top: tuple[float, float], notation: Notation) -> str:
    """As in "34 to 75"."""
    return " to ".join(roughly(top, abs(top[1] - top[0]), notation, result.log10))


def short_headline(result: Result, notation: Notation = PLAIN) -> str:
    """As in "Two peaks: 1.9 and 4.4", for a line of a table."""
    shape, far = _short_shape(result, notation), sum(group.rows for group in result.far_groups)
    if result.sample.censored:
        shape += f" (but {whole_percent(1 - result.sample.measured_share)} censored)"
    return f"{shape}; {count(far, 'row')} far apart" if far else shape


def _short_shape(result: Result, notation: Notation) -> str:
    sample, peaks = result.sample, clear_peaks(result)
    if result.form == "constant":
        return f"Always {value(sample.min, notation, 6)}"
    if values := _only_values(result):
        texts = [value(each, notation) for each in values]
        return sentence_case(f"{count_in_words(len(values), 'value')}: {listing(texts)}")
    if result.thin:
        return sentence_case(f"{count_in_words(len(result.humps), 'hump')}, on thin evidence")
    if len(peaks) == 1 and peaks[0].top:
        return f"Broad top: {top_text(result, peaks[0].top, notation)}"
    if not peaks:
        return "Flat: no peak" if result.form == "flat" else "No clear peak"
    if len(peaks) > _MOST_NAMED:
        return sentence_case(peak_count_text(peaks))
    centres = alike([peak_estimate(result, peak, notation).centre for peak in peaks])
    kinds = [told_kind(result, peak) for peak in peaks]
    if set(kinds) == {"peak"}:
        return sentence_case(f"{peak_count_text(peaks)}: {listing(centres)}")
    phrases = [f"{KIND_NAMES[kind]} at {at}" for kind, at in zip(kinds, centres, strict=True)]
    return sentence_case(listing(phrases))


def _is_heap(result: Result, peak: Peak) -> bool:
    """Whether so many rows have exactly a pile-up's value that their share is the one to give."""
    rows = result.sample.count_between(peak.centre, peak.centre)
    return rows >= GROUP_ROWS and share_at(result, peak.centre) >= SMALL_SHARE


def humps_phrase(analysis: Analysis) -> str:
    """As in "two humps, at 37 °C (34% of rows; 1 spell) and 37.9 °C (66%; 1 spell)"."""
    result, column = analysis.result, analysis.series.column
    centres, named = hump_centres(result, column.notation), _largest(result.humps)
    places, whole = [], f" of {whole_of(result)}"
    for place in named:
        hump = result.humps[place]
        facts = f"{whole_percent(hump.share)}{whole}", sources_text(analysis, hump)
        places.append(_bracketed(with_unit(centres[place], column), list(filter(None, facts))))
        whole = ""
    at = "at" if len(named) == len(centres) else "the largest at"
    return f"{count_in_words(len(centres), 'hump')}, {at} {joined_phrases(places)}"


def _peak_phrases(
    analysis: Analysis, peaks: list[Peak], alone: bool, names_interval: bool = False
) -> list[str]:
    """Each peak's centre, with its interval in brackets, and its share unless it is `alone`.

    The first interval is called one if the peak is alone, or with `names_interval`.
    """
    result, notation = analysis.result, analysis.series.column.notation
    estimates = [peak_estimate(result, peak, notation) for peak in peaks]
    texts = alike([text for each in estimates for text in each])
    places, whole = [], f" of {whole_of(result)}"
    for peak, centre, interval in zip(peaks, texts[::2], texts[1::2], strict=True):
        facts = []
        if interval:
            facts.append(f"95% interval {interval}" if alone or names_interval else interval)
            names_interval = False
        exactly = share_at(result, peak.centre)
        if result.discrete:
            facts += [] if alone else [f"{whole_percent(exactly)}{whole}"]
        elif peak.kind == "spike" or (peak.kind == "edge" and _is_heap(result, peak)):
            facts.append(f"{whole_percent(exactly)}{whole}")
        elif peak.kind == "edge" and not alone:
            ends = " to ".join(
                roughly((peak.low, peak.high), (peak.high - peak.low) / 10, notation, result.log10)
            )
            facts.append(f"{whole_percent(peak.share)}{whole} from {ends}")
        elif not alone:
            facts.append(f"{whole_percent(peak.share)}{whole}")
        whole = ""
        places.append(_bracketed(with_unit(centre, analysis.series.column), facts))
    return places


def _bracketed(text: str, facts: list[str]) -> str:
    """Adds facts in brackets, inside a label's own if it has some: "4 (Agree; 38% of rows)"."""
    if not facts:
        return text
    opened = f"{text[:-1]}; " if text.endswith(")") else f"{text} ("
    return f"{opened}{'; '.join(facts)})"


def _describe_shape(analysis: Analysis, names_interval: bool) -> str:
    result, sample = analysis.result, analysis.result.sample
    notation, peaks = analysis.series.column.notation, clear_peaks(result)
    low, high = alike(
        [value(end, notation, 4, sample.max - sample.min) for end in (sample.min, sample.max)]
    )
    high = with_unit(high, analysis.series.column)
    if result.form == "constant":
        return (
            f"every value is {with_unit(value(sample.max, notation, 12), analysis.series.column)}"
        )
    if values := _only_values(result):
        places, whole = [], f" of {whole_of(result)}"
        for each, text in zip(
            values,
            alike([value(v, notation, 4, np.diff(values).min()) for v in values]),
            strict=True,
        ):
            share = f"{whole_percent(share_at(result, each))}{whole}"
            places.append(_bracketed(with_unit(text, analysis.series.column), [share]))
            whole = ""
        return f"{count_in_words(len(values), 'value')} only: {joined_phrases(places)}"
    if result.thin:
        return f"these rows show {humps_phrase(analysis)}, which may not hold beyond them"
    if result.form == "flat" and result.discrete:
        return f"flat: no peak, with the levels from {low} to {high} about equally common"
    if result.form == "flat":
        reach = "all the way round" if sample.period else f"from {low} to {high}"
        return f"flat: no peak, with values spread evenly {reach}"
    if len(peaks) < 2 and (top := result.modes[0].top):
        ends = with_unit(top_text(result, top, notation), analysis.series.column)
        return f"a broad top from {ends}, on which no one value stands out"
    if not peaks:
        (place,) = _peak_phrases(analysis, [result.modes[0]], alone=True)
        return f"no clear peak; the likeliest place for one is {place}"
    named = [peaks[place] for place in _largest(peaks)]
    places, kinds = (
        _peak_phrases(analysis, named, len(peaks) == 1, names_interval),
        [told_kind(result, p) for p in named],
    )
    if len(named) < len(peaks):
        return f"{peak_count_text(peaks)}, the largest at {joined_phrases(places)}"
    if result.discrete and len(peaks) == 1:
        share = whole_percent(share_at(result, peaks[0].centre))
        return f"one peak: {places[0]}, the value of {share} of {whole_of(result)}"
    if set(kinds) == {"peak"}:
        return f"{peak_count_text(peaks)}: {joined_phrases(places)}"
    if kinds == ["spike"]:
        if sample.min < peaks[0].centre < sample.max:
            return f"a spike at {places[0]}, among values from {low} to {high}"
        rest = f"up to {high}" if peaks[0].centre == sample.min else f"down to {low}"
        return f"a spike at {places[0]}; the rest run {rest} with no clear peak"
    if kinds == ["edge"]:
        side = "lower" if peaks[0].centre <= sample.median else "upper"
        return f"the values pile up at their {side} edge, {places[0]}, and thin out from there"
    return joined_phrases(
        [f"a {KIND_NAMES[kind]} at {place}" for kind, place in zip(kinds, places, strict=True)]
    )


def fitted_shape(analysis: Analysis, names_interval: bool = False) -> str:
    """What the fitted curve shows, and what that rests on, with no capital or full stop."""
    result, shape = analysis.result, _describe_shape(analysis, names_interval)
    if result.log10 and result.form != "constant":
        shape = f"on the ratio scale, {shape}"
    if not has_a_shape(result):
        return shape
    if result.thin:
        is_worth_less = is_dependent(result) or result.sample.weighting == "weights"
        why = f", as {worth_clause(analysis)}" if is_worth_less else ""
        return f"{shape}: the evidence is thin{why}"
    return f"{shape}; {worth_clause(analysis)}" if is_dependent(result) else shape


def is_list_of_peaks(result: Result) -> bool:
    """Whether the headline only names peaks, and so has no verb of its own."""
    if leads_with_mode(result) or result.sample.censored or result.thin:
        return False
    return has_a_shape(result) and [told_kind(result, p) for p in clear_peaks(result)] != [
        "pile-up"
    ]


def leads_with_mode(result: Result) -> bool:
    """Whether the paper's own answer comes first, as it does under the paper's presets."""
    return result.settings.preset != "automatic" and result.form != "constant"


def brief_mode_names(analysis: Analysis) -> str:
    """The names of the rows at the mode, if they are short enough for a headline."""
    names = mode_names(analysis)
    return names if len(names) <= _LONGEST_NAMES else ""


def _describe_mode(analysis: Analysis) -> str:
    """As in "the mode is 74.07 (Sri Lanka; degree 37), at ζs = 1.177, with H = 0.016"."""
    result = analysis.result
    weighted, rows = result.sample.plain.weighted, len(analysis.mode_rows)
    degree = whole_percent(result.max_degree) if weighted else f"{result.max_degree:,}"
    mode = _bracketed(
        with_unit(value_text(analysis, result.mode), analysis.series.column),
        [brief_mode_names(analysis) or count(rows, "row"), f"degree {degree}"],
    )
    zeta = f"{'ζ' if result.reason == 'user' else 'ζs'} = {zeta_text(analysis)}"
    homogeneity = result.homogeneity
    with_h = "" if homogeneity is None else f", with homogeneity H = {number(homogeneity, 3)}"
    return f"the mode is {mode}, at {zeta}{with_h}"


def _with_censored_rows(analysis: Analysis, shape: str) -> str:
    """The median of all rows, and only then the `shape` of those that were measured."""
    result, series = analysis.result, analysis.series
    sample, peaks = result.sample, clear_peaks(result)
    median = with_unit(
        quantile_text(sample, series, 0.5, partial(value_text, analysis)), series.column
    )
    lead = f"median {median}, with {censored_text(sample, series)}"
    if series.events is not None and not leads_with_mode(result):
        # Long times are the likeliest to be cut short, so the peaks of the others would mislead.
        return lead
    if len(peaks) == 1 and not leads_with_mode(result):
        # Such a top may be only where the limit cuts the curve off.
        least, greatest = sample.distribution.known_range
        low, high = peaks[0].interval or (peaks[0].centre,) * 2
        if (np.isfinite(least) and low <= sample.min) or (
            np.isfinite(greatest) and high >= sample.max
        ):
            return f"{lead}; the measured values are densest near the limit"
    return f"{lead}; of the measured values alone, {shape}"


def answer_clause(analysis: Analysis, names_interval: bool = False) -> str:
    """The headline with no capital or full stop. A report, having no legend, `names_interval`."""
    result = analysis.result
    if leads_with_mode(result):
        answer = _describe_mode(analysis)
    else:
        answer = fitted_shape(analysis, names_interval)
    if result.sample.censored:
        answer = _with_censored_rows(analysis, answer)
    far = far_groups_phrase(result, analysis.series.column.notation)
    return "; ".join(filter(None, (answer, far, analysis.caveat)))


def headline(analysis: Analysis) -> str:
    """As in "Two peaks: 1.9 min (1.8–2.0; 36% of rows) and 4.4 min (4.3–4.5; 64%)."""
    return sentence_case(answer_clause(analysis)) + "."

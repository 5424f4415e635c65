"""The shape of one series in a sentence, and in a few words."""

from collections.abc import Sequence

from nbfreq_desktop.charts.wording import (
    alike,
    listing,
    sentence_case,
    value,
    whole_percent,
    with_unit,
)
from nbfreq_desktop.engine import Peak, Result, clear_peaks
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.tables.model.notation import PLAIN, Notation
from nbfreq_desktop.topics.shape.estimates import EstimateText, estimate
from nbfreq_desktop.topics.shape.levels import amount_within

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
#: More than this make a sentence that nobody reads to its end; the table has them all.
_MOST_NAMED = 4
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


def _has_two_values(result: Result) -> bool:
    sample = result.sample
    return sum(sample.count_between(end, end) for end in (sample.min, sample.max)) == sample.n


def has_a_shape(result: Result) -> bool:
    """Whether there is any peak to speak of."""
    return result.form == "peaks" and not _has_two_values(result)


def peak_count_text(peaks: Sequence[Peak]) -> str:
    many = len(peaks)
    return f"{_NUMBERS[many] if many < len(_NUMBERS) else many} {'peak' if many == 1 else 'peaks'}"


def _largest_peaks(peaks: list[Peak]) -> list[Peak]:
    """As many of the largest peaks as a headline names, in the order of their values."""
    largest = sorted(peaks, key=lambda peak: -peak.share)[
        : _MOST_NAMED - (len(peaks) > _MOST_NAMED)
    ]
    return sorted(largest, key=lambda peak: peak.centre)


def _kind_name(result: Result, peak: Peak) -> str:
    if result.discrete or peak.kind not in ("edge", "spike"):
        return "peak"
    return "spike" if peak.kind == "spike" else "pile-up"


def short_headline(result: Result, notation: Notation = PLAIN) -> str:
    """As in "Two peaks: 1.9 and 4.4", for a line of a table."""
    sample, peaks = result.sample, clear_peaks(result)
    if result.form == "constant":
        return f"Always {value(sample.min, notation, 6)}"
    if _has_two_values(result):
        return f"Two values: {value(sample.min, notation)} and {value(sample.max, notation)}"
    if not peaks:
        return "Flat: no peak" if result.form == "flat" else "No clear peak"
    if len(peaks) > _MOST_NAMED:
        return sentence_case(peak_count_text(peaks))
    centres = alike([peak_estimate(result, peak, notation).centre for peak in peaks])
    kinds = [_kind_name(result, peak) for peak in peaks]
    if set(kinds) == {"peak"}:
        return sentence_case(f"{peak_count_text(peaks)}: {listing(centres)}")
    return sentence_case(listing([f"{k} at {at}" for k, at in zip(kinds, centres, strict=True)]))


def _peak_phrases(analysis: Analysis, peaks: list[Peak], alone: bool) -> list[str]:
    """Each peak's centre, with its interval in brackets, and its share unless it is `alone`."""
    result, notation = analysis.result, analysis.series.column.notation
    estimates = [peak_estimate(result, peak, notation) for peak in peaks]
    texts = alike([text for each in estimates for text in each])
    places, whole = [], f" of {whole_of(result)}"
    for peak, centre, interval in zip(peaks, texts[::2], texts[1::2], strict=True):
        facts = []
        if interval:
            facts.append(f"95% interval {interval}" if alone else interval)
        if peak.kind == "spike" and not result.discrete:
            facts.append(f"{whole_percent(share_at(result, peak.centre))}{whole}")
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


def _describe_shape(analysis: Analysis) -> str:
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
    if _has_two_values(result):
        first, second = (whole_percent(share_at(result, end)) for end in (sample.min, sample.max))
        lower = _bracketed(
            with_unit(low, analysis.series.column), [f"{first} of {whole_of(result)}"]
        )
        return f"two values only: {lower} and {_bracketed(high, [second])}"
    if result.form == "flat" and result.discrete:
        return f"flat: no peak, with the levels from {low} to {high} about equally common"
    if result.form == "flat":
        reach = "all the way round" if sample.period else f"from {low} to {high}"
        return f"flat: no peak, with values spread evenly {reach}"
    if not peaks:
        (place,) = _peak_phrases(analysis, [result.modes[0]], alone=True)
        return f"no clear peak; the likeliest place for one is {place}"
    named = _largest_peaks(peaks)
    places, kinds = (
        _peak_phrases(analysis, named, len(peaks) == 1),
        [_kind_name(result, p) for p in named],
    )
    if len(named) < len(peaks):
        return f"{peak_count_text(peaks)}, the largest at {_join_phrases(places)}"
    if result.discrete and len(peaks) == 1:
        share = whole_percent(share_at(result, peaks[0].centre))
        return f"one peak: {places[0]}, the value of {share} of {whole_of(result)}"
    if set(kinds) == {"peak"}:
        return f"{peak_count_text(peaks)}: {_join_phrases(places)}"
    if kinds == ["spike"]:
        if sample.min < peaks[0].centre < sample.max:
            return f"a spike at {places[0]}, among values from {low} to {high}"
        rest = f"up to {high}" if peaks[0].centre == sample.min else f"down to {low}"
        return f"a spike at {places[0]}; the rest run {rest} with no clear peak"
    if kinds == ["pile-up"]:
        side = "lower" if peaks[0].centre <= sample.median else "upper"
        return f"the values pile up at their {side} edge, {places[0]}, and thin out from there"
    return _join_phrases(
        [f"a {kind} at {place}" for kind, place in zip(kinds, places, strict=True)]
    )


def _join_phrases(places: list[str]) -> str:
    """Always with commas: the phrases end in brackets, so "1,200" cannot be misread."""
    return " and ".join(filter(None, (", ".join(places[:-1]), places[-1])))


def headline(analysis: Analysis) -> str:
    """As in "Two peaks: 1.9 min (1.8–2.0; 36% of rows) and 4.4 min (4.3–4.5; 64%)."""
    shape = _describe_shape(analysis)
    if analysis.result.log10 and analysis.result.form != "constant":
        shape = f"on the ratio scale, {shape}"
    return sentence_case(shape) + (f"; {analysis.caveat}." if analysis.caveat else ".")

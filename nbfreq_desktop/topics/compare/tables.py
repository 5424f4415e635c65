"""The tables of a comparison."""

from collections.abc import Callable

import numpy as np

from nbfreq_desktop.charts.model import Cells, ResultTable
from nbfreq_desktop.charts.terms import TERMS, tips_by_name
from nbfreq_desktop.charts.wording import sentence_case, value, whole_percent, with_minus_signs
from nbfreq_desktop.engine import Peak, clear_peaks
from nbfreq_desktop.engine.compare import find_every_peak
from nbfreq_desktop.engine.compare.contrasts import Summary
from nbfreq_desktop.engine.intervals import Estimate
from nbfreq_desktop.progress import Progress, stages
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.topics.compare import claims
from nbfreq_desktop.topics.compare.phrases import caveat_of
from nbfreq_desktop.topics.compare.results.comparison import Comparison
from nbfreq_desktop.topics.compare.results.differences import ComparisonTests, difference_label
from nbfreq_desktop.topics.shape.headline import peak_estimate, short_headline
from nbfreq_desktop.topics.shape.naming import mode_names

_NETWORK = ("n", "mode", "mean", "median", "min", "max", "zeta", "homogeneity", "pg", "diameter")
_PEAKS = "Peaks (95% interval; share)"
#: With fewer values, a peak's interval takes in most of them.
_FEWEST_FOR_PEAKS = 30
LIMITS = "Lower 95% limit", "Upper 95% limit"
TIPS = {
    "Low": "The lower end of the 95% interval.",
    "High": "The upper end of the 95% interval.",
    "Share": "The share of the series, from 0 to 1, that belongs to this peak.",
    "Probability": "How sure it is that this is a peak of its own; it is clear from 0.8.",
    LIMITS[0]: "The lower end of the interval, not adjusted for the number of pairs.",
    LIMITS[1]: "The upper end of the interval, not adjusted for the number of pairs.",
    "Cliff's δ": "How often the first named is higher, less how often it is lower: from −1 to 1.",
    "Hedges' g (95% CI)": "The difference in standard deviations.",
    "p": "The chance of so large a difference if there were none, for this pair taken alone.",
    "Adjusted p": "The p-value after allowing for the number of pairs. Report this one.",
    "Pairs": "How many subjects or times have a value in both series.",
    "Rows": "How many values the group has. The tests do not count them as independent.",
    _PEAKS: "Each clear peak of the fitted curve, and where there are several its share.",
}


def _peaks_text(analysis: Analysis) -> str:
    result, notation = analysis.selected, analysis.series.column.notation
    if not (peaks := clear_peaks(result)):
        return short_headline(result, notation)

    def text(peak: Peak) -> str:
        centre, interval = peak_estimate(result, peak, notation)
        share = whole_percent(peak.share) if len(peaks) > 1 else ""
        facts = "; ".join(filter(None, (interval, share)))
        return with_minus_signs(f"{centre} ({facts})" if facts else centre)

    return ", ".join(map(text, peaks))


def _heading(comparison: Comparison) -> str:
    """What stands above the names of the series."""
    factors = ", ".join(comparison.factors)
    if factors.casefold() == "group":
        return "Group"
    return f"Group ({factors})" if factors else "Column"


def _value_cells(comparison: Comparison, numbers: Cells) -> Cells:
    """Numbers as they are, but clock times as text."""
    if not any(compared.series.column.clock for compared in comparison.all_series):
        return numbers
    both = zip(comparison.all_series, numbers, strict=True)
    return [value(x, compared.series.column.notation) for compared, x in both]  # type: ignore[arg-type]


def _row_columns(comparison: Comparison) -> dict[str, Cells]:
    """The size and the summaries of each series' rows."""
    columns: dict[str, Cells] = {"n": comparison.values_of("n")}
    if comparison.analyses[0].result.sample.weighting == "weights":
        columns["Effective n"] = comparison.values_of("effective_n")
    if comparison.values_of("censored").any():
        return columns | {"Censored": comparison.values_of("censored")}
    for key in ("mean", "std", "median"):
        columns[TERMS[key].name] = _value_cells(comparison, comparison.values_of(key))
    return columns


def _tested_columns(tests: ComparisonTests) -> dict[str, Cells]:
    """The size and the summaries of what was tested in each series."""
    comparison, differences = tests.comparison, tests.differences
    summaries = dict(zip(comparison.analysed, tests.contrasts.summaries, strict=True))

    def cells(read: Callable[[Summary], float]) -> np.ndarray:
        return np.array(
            [read(summaries[s]) if s in summaries else np.nan for s in comparison.all_series]
        )

    def values(read: Callable[[Summary], float]) -> Cells:
        if not np.isinf(cells(read)).any():
            return _value_cells(comparison, cells(read))
        decimals = claims.summary_decimals(tests)
        texts = {
            series: claims.value_text(tests, group, read(summary), decimals)
            for group, (series, summary) in enumerate(summaries.items())
        }
        return [texts.get(series) for series in comparison.all_series]

    columns, noun = _row_columns(comparison), claims.unit_noun(tests)
    sizes = {"n": columns["n"]}
    if noun is not None and (differences.are_repeated or differences.incomplete_units):
        sizes = {f"n ({noun.plural})": cells(lambda each: each.n), "Rows": columns["n"]}
        columns = dict(sizes)
    elif differences.zeros is not None:
        columns["Above zero"] = cells(lambda each: each.n)
    if np.isnan(cells(lambda each: each.centre)).all():
        return columns
    name = sentence_case(tests.statistic.summary or tests.statistic.noun(differences))
    if claims.measure_of(tests) == "shares":
        return sizes | {"Share (%)": cells(lambda each: 100 * each.centre)}
    columns[name] = values(lambda each: each.centre)
    if tests.contrasts.summaries[0].quartiles:
        for place, heading in enumerate(("Lower quartile", "Upper quartile")):
            columns[heading] = values(lambda each: (each.quartiles or ())[place])  # noqa: B023
    elif not np.isnan(cells(lambda each: each.sd)).all():
        heading = "Geometric SD" if tests.contrasts.is_ratio else TERMS["std"].name
        columns[heading] = _value_cells(comparison, cells(lambda each: each.sd))
    return columns


def lists_peaks(comparison: Comparison, progress: Progress) -> bool:
    """Whether the summary has a column of peaks: some series must be ample and have a clear one.

    With censored values it has none, since a limit may cut a peak off or make one.
    """
    if comparison.values_of("censored").any():
        return False
    ample = [each.selected for each in comparison.analyses if each.result.n >= _FEWEST_FOR_PEAKS]
    find_every_peak(ample, progress)
    return any(clear_peaks(result) and not result.discrete for result in ample)


def groups_table(
    comparison: Comparison,
    progress: Progress,
    tests: ComparisonTests | None = None,
    with_peaks: bool = True,
) -> ResultTable:
    """A row for each series. With `tests`, its size and summary are those that were tested."""
    series_list = comparison.all_series
    columns: dict[str, Cells] = {_heading(comparison): comparison.names}
    columns |= _row_columns(comparison) if tests is None else _tested_columns(tests)
    if with_peaks and lists_peaks(comparison, progress):
        comparison.find_peaks(progress)
        columns[_PEAKS] = [
            compared.analysis and _peaks_text(compared.analysis) for compared in series_list
        ]
    notes = [
        compared.analysis.caveat if compared.analysis else compared.problem
        for compared in series_list
    ]
    columns |= {"Note": notes} if any(notes) else {}
    tips = {"n": TERMS["n"].tip, "Effective n": "How many equal rows the weighted ones are worth."}
    return ResultTable("groups", "Summary", columns, tips_by_name() | TIPS | tips)


def peaks_table(comparison: Comparison, progress: Progress) -> ResultTable:
    """A row for each peak of each series."""
    listed = [
        (analysis.series.name, peak)
        for analysis, _ in stages(comparison.with_networks, progress)
        for peak in sorted(analysis.selected.modes, key=lambda peak: peak.centre)
        if peak.kind != "flat"
    ]
    modes = [peak for _, peak in listed]
    columns: dict[str, Cells] = {
        "Series": [name for name, _ in listed],
        "Peak": [peak.centre for peak in modes],
        "Low": [peak.interval and peak.interval[0] for peak in modes],
        "High": [peak.interval and peak.interval[1] for peak in modes],
        "Share": [peak.share for peak in modes],
        "Probability": [peak.probability for peak in modes],
    }
    return ResultTable("series-peaks", "Every peak", columns, TIPS).noted(caveat_of(comparison))


def interval_cell(found: Estimate) -> str | None:
    """An estimate with its interval in brackets; None if it has none."""
    text = claims.interval_text(found)
    return f"{text.centre} ({text.interval})" if text.interval else None


def _effect_cell(effect: Estimate) -> str | None:
    """With two decimals, which suit any standardised effect or ratio."""
    if not np.isfinite(effect).all():
        return None
    centre, low, high = (f"{round(x, 2) + 0.0:.2f}".replace("-", "−") for x in effect)
    return f"{centre} ({low} to {high})"


def differences_table(tests: ComparisonTests) -> ResultTable:
    """A row for each pair, in the chosen statistic."""
    differences, contrasts, pairs = tests.differences, tests.contrasts, tests.contrasts.pairs
    names, is_share = differences.names, claims.measure_of(tests) == "shares"
    columns: dict[str, Cells] = {
        "Comparison": [f"{names[b]} vs {names[a]}" for a, b in differences.pair_indices]
    }
    if differences.paired.any():
        columns["Pairs"] = np.where(differences.paired, [pair.first_n for pair in pairs], np.nan)
    if claims.measure_of(tests) != "none":
        label = difference_label(tests) + (" (% points)" if is_share else "")
        limits = np.array([pair.difference for pair in pairs]).T * (100 if is_share else 1)
        columns |= zip((label, *LIMITS), limits, strict=True)
    if contrasts.effect:
        heading = f"{sentence_case(contrasts.effect)} (95% CI)"
        columns[heading] = [_effect_cell(pair.effect) for pair in pairs]
    columns["p"] = np.array([pair.test.p for pair in pairs])
    if len(pairs) > 1:
        columns["Adjusted p"] = contrasts.p_adjusted
    table = ResultTable("differences", "Differences", columns, TIPS, p_values=("p", "Adjusted p"))
    return table.noted(caveat_of(tests.comparison))


def series_table(comparison: Comparison, progress: Progress) -> ResultTable:
    """One row for each series, like the paper's Table 2."""
    names, outliers, notes = [], [], []
    for compared, _ in stages(comparison.all_series, progress):
        analysis = compared.analysis
        names.append(mode_names(analysis, 1, 24) if analysis else "")
        outliers.append(analysis and analysis.result.outlier_count)
        notes.append(analysis.caveat if analysis else compared.problem)
        _ = analysis and analysis.result.diameter  # slow, so done where Cancel works
    columns: dict[str, Cells] = {"Series": comparison.names}
    columns |= {
        TERMS[key].name: comparison.values_of(key) for key in (*_NETWORK, "avg_path_length")
    }
    columns[TERMS["outliers"].name] = outliers
    columns |= {
        name: cells for name, cells in (("At the mode", names), ("Note", notes)) if any(cells)
    }
    return ResultTable("series", "The network of each series", columns, tips_by_name())

"""The tables of a comparison."""

import numpy as np

from nbfreq_desktop.charts.model import Cells, ResultTable
from nbfreq_desktop.charts.terms import TERMS, tips_by_name
from nbfreq_desktop.charts.wording import value, whole_percent
from nbfreq_desktop.engine import Peak, clear_peaks
from nbfreq_desktop.engine.compare import STATISTICS
from nbfreq_desktop.progress import Progress, stages
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.topics.compare.phrases import caveat_of
from nbfreq_desktop.topics.compare.results.comparison import Comparison
from nbfreq_desktop.topics.compare.results.differences import ComparisonTests
from nbfreq_desktop.topics.shape.headline import peak_estimate, short_headline
from nbfreq_desktop.topics.shape.histogram import mode_names

_NETWORK = ("n", "mode", "mean", "median", "min", "max", "zeta", "homogeneity", "pg", "diameter")
_PEAKS = "Peaks (95% interval)"
_TIPS = {
    "Low": "The lower end of the 95% interval.",
    "High": "The upper end of the 95% interval.",
    "Share": "The share of the series, from 0 to 1, that belongs to this peak.",
    "Probability": "How sure it is that this is a peak of its own; it is clear from 0.8.",
    "Difference": "The second series less the first. In a paired test, the median or mean change.",
    "Ratio": "The second series over the first. In a paired test, the median or mean ratio.",
    "p": "The chance of so large a difference if there were none, for this pair taken alone.",
    "Adjusted p": "The p-value after Holm's allowance for the number of pairs. Report this one.",
    "Clear": "Whether the adjusted p is under 0.05. “No” does not mean that the two are the same.",
    "Pairs": "How many subjects have a value in both series.",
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
        return f"{centre} ({facts})" if facts else centre

    return ", ".join(map(text, peaks))


def groups_table(
    comparison: Comparison, progress: Progress, with_peaks: bool = True
) -> ResultTable:
    """A row for each series: its size, peaks, median, mean and standard deviation."""
    series_list, columns = comparison.all_series, dict[str, Cells]()
    columns |= {"Series": comparison.names, "n": comparison.values_of("n")}
    if comparison.analyses[0].result.sample.weighting == "weights":
        columns["Effective n"] = comparison.values_of("effective_n")
    if with_peaks:
        comparison.find_peaks(progress)
        columns[_PEAKS] = [
            compared.analysis and _peaks_text(compared.analysis) for compared in series_list
        ]
    for key in ("median", "mean", "std"):
        cells: Cells = comparison.values_of(key)
        if any(compared.series.column.clock for compared in series_list):
            both = zip(series_list, cells, strict=True)
            cells = [value(x, compared.series.column.notation) for compared, x in both]  # type: ignore[arg-type]
        columns[TERMS[key].name] = cells
    notes = [
        compared.analysis.caveat if compared.analysis else compared.problem
        for compared in series_list
    ]
    columns |= {"Note": notes} if any(notes) else {}
    tips = {"n": TERMS["n"].tip, "Effective n": "How many equal rows the weighted ones are worth."}
    return ResultTable("groups", "Each series", columns, tips_by_name() | _TIPS | tips)


def peaks_table(comparison: Comparison, progress: Progress) -> ResultTable:
    """A row for each peak of each series."""
    listed = [
        (analysis.series.name, peak)
        for analysis, _ in stages(comparison.analyses, progress)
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
    return ResultTable("series-peaks", "Every peak", columns, _TIPS).noted(caveat_of(comparison))


def differences_table(comparison: Comparison, tests: ComparisonTests) -> ResultTable:
    """A row for each pair and statistic that has a difference."""
    differences = tests.differences
    pairs, each = differences.pairs, len(STATISTICS)
    names = {statistic.name: statistic.label(differences) for statistic in STATISTICS}
    columns: dict[str, Cells] = {
        "First": pairs["first"].tolist(),
        "Second": pairs["second"].tolist(),
        "In": [names[name] for name in pairs["statistic"]],
    }
    fields = {
        "Ratio" if differences.log10 else "Difference": "difference",
        "Low": "low",
        "High": "high",
    }
    fields |= {"p": "p"} | (
        {"Adjusted p": "p_adjusted"} if len(differences.pair_indices) > 1 else {}
    )
    columns |= {name: pairs[key].to_numpy() for name, key in fields.items()}
    clear = np.column_stack([differences[statistic.name].clear for statistic in STATISTICS]).ravel()
    columns["Clear"] = np.where(pairs["p"].isna(), None, clear).tolist()  # type: ignore[call-overload]
    if differences.matching is not None and differences.paired.any():
        shared = np.array(
            [differences.matching.overlap(*pair) for pair in differences.pair_indices]
        )
        columns["Pairs"] = np.repeat(np.where(differences.paired, shared, np.nan), each)
    table = ResultTable("differences", "Differences", columns, _TIPS, p_values=("p", "Adjusted p"))
    return table.take(np.flatnonzero(pairs["difference"].notna())).noted(caveat_of(comparison))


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

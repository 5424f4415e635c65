"""One analysis as a record of named values, and as a table of its rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nbfreq_desktop.charts.model import ResultTable
from nbfreq_desktop.charts.terms import TERMS
from nbfreq_desktop.engine.classic.percentiles import quantiles
from nbfreq_desktop.progress import Progress, silent, stages
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.study.data.series import Series
from nbfreq_desktop.topics.shape.headline import headline

MOST_MODE_LABELS = 100
_PEAK_FIELDS = (
    *("kind", "centre", "interval", "probability", "clear", "rows", "share", "low", "high"),
    *("value", "degree", "at_edge", "top"),
)
_CHUNK = 50_000


def record(analysis: Analysis) -> dict[str, Any]:
    """Every result of the analysis, as `nbfreq analyze --json` prints it."""
    result, sample = analysis.result, analysis.result.sample
    median = float(quantiles(sample, 0.5))
    return {
        "column": analysis.series.column.name,
        "group": analysis.series.group,
        "headline": headline(analysis),
        "form": result.form,
        "peaks": sum(mode.clear for mode in result.modes),
        "n": result.n,
        "censored": sample.censored,
        "missing": result.missing,
        "min": sample.min,
        "max": sample.max,
        "mean": None if sample.censored else sample.mean,
        "median": median if np.isfinite(median) else None,
        "std": None if sample.censored else sample.std,
        "zeta": result.zeta,
        "zeta_chosen_by": result.reason,
        "mode": result.mode,
        "mode_labels": analysis.labels(analysis.mode_rows[:MOST_MODE_LABELS]),
        "max_degree": result.max_degree,
        "homogeneity": result.homogeneity,
        "pg": result.pg,
        "diameter": result.diameter,
        "avg_path_length": result.avg_path_length,
        "links": result.links,
        "density": result.density,
        "giant_density": result.giant_density,
        "clusters": result.cluster_count,
        "outliers": result.outlier_count,
        "outlier_rule": result.settings.outlier_rule,
        "separate_groups": len(result.groups),
        "modes": [{name: getattr(mode, name) for name in _PEAK_FIELDS} for mode in result.modes],
        "humps": [
            {"centre": hump.centre, "share": hump.share, "rests_on": len(hump.sources) or None}
            for hump in result.humps
        ],
        "log10": result.log10,
        "transform": "log10" if result.log10 else None,
        "weighting": sample.weighting,
        **analysis.series.roles.record(),
        "effective_n": result.effective_n,
        "period": sample.period,
        "note": analysis.caveat or None,
    }


def failed_record(series: Series, reason: str, like: Sequence[str]) -> dict[str, Any]:
    """The record of a series that could not be analysed, with the keys of the others."""
    n = int(np.count_nonzero(np.isfinite(series.recorded)))
    known = {"column": series.column.name, "group": series.group, "n": n, "note": reason}
    return (
        dict.fromkeys(like)
        | known
        | {"missing": len(series.values) - n, "mode_labels": [], "modes": [], "humps": []}
    )


def peak_values(found: dict[str, Any]) -> dict[str, float | None]:
    """A record's clear peaks as flat names and values, numbered as in its `modes`."""
    values: dict[str, float | None] = {}
    for place, mode in enumerate(found["modes"], 1):
        if mode["clear"]:
            low, high = mode["interval"] or (None, None)
            own = {"centre": mode["centre"], "from": low, "to": high, "share": mode["share"]}
            values |= {f"peak_{place}_{name}": value for name, value in own.items()}
    return values


def summary_table(records: Sequence[dict[str, Any]]) -> ResultTable:
    """One row for each record, which ends with as many peaks as any of them has."""
    peaks = [peak_values(each) for each in records]
    widest = max(peaks, key=len)
    rows = [
        {key: value for key, value in each.items() if not isinstance(value, list)}
        | {"mode_labels": "; ".join(each["mode_labels"])}
        | dict.fromkeys(widest)
        | own
        for each, own in zip(records, peaks, strict=True)
    ]
    return ResultTable.of_rows("summary", "Summary", rows, {key: TERMS[key].tip for key in TERMS})


def rows_table(analysis: Analysis, progress: Progress = silent) -> ResultTable:
    """Every row of the series, those without a value too."""
    result, values = analysis.result, analysis.series.values
    rows = analysis.series.rows_at(np.arange(len(values)))
    labels = np.empty(len(rows), object)
    for start, _ in stages(range(0, len(rows), _CHUNK), progress):
        labels[start : start + _CHUNK] = analysis.labels(rows[start : start + _CHUNK])
    used = np.isfinite(result.sample.values)
    columns = {
        "label": labels,
        "value": np.where(np.isfinite(values), values, np.nan),
        "degree": np.where(used, result.degrees, np.nan),
        "cluster": np.where(used, result.clusters, np.nan),
        "outlier": np.where(used, result.outliers, None),  # type: ignore[call-overload]
        "peak": np.where(used, result.membership, np.nan),
    }
    if (weighting := analysis.series.weighting) is not None:
        columns[weighting.kind.removesuffix("s")] = analysis.series.weights
    series = analysis.series
    if series.limit_values is not None:
        for name, beyond in (("below", series.below), ("above", series.above)):
            if beyond is not None and beyond.any():
                columns[name] = np.where(beyond, series.limit_values, np.nan)
    return ResultTable("rows", "Rows", columns).noted(analysis.caveat)

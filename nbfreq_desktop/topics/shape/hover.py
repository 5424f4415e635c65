"""What the NB histogram says of the row under the pointer, and of a selection."""

import numpy as np

from nbfreq_desktop.charts.framing import Window
from nbfreq_desktop.charts.model import Points
from nbfreq_desktop.charts.wording import alike, count, listing, percent
from nbfreq_desktop.engine import degrees_at
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.topics.shape.headline import whole_of
from nbfreq_desktop.topics.shape.histogram import CURVE_POINTS, heights_at, thin_values
from nbfreq_desktop.topics.shape.levels import amount_within, levels_only
from nbfreq_desktop.topics.shape.naming import row_names, value_text
from nbfreq_desktop.topics.shape.rotation import plot_positions, ranges_between, rotated_scale


def selection_layer(analysis: Analysis, values: np.ndarray, window: Window) -> Points:
    """The selected rows, given as sorted values, on top of the curve."""
    x = thin_values(
        values, (-np.inf, np.inf) if rotated_scale(analysis) else window, CURVE_POINTS // 3
    )
    return Points(plot_positions(analysis, x), heights_at(analysis, x), "second", weight=1.5)


def share_between(analysis: Analysis, low: float, high: float) -> str:
    """As in "1.8 to 2.4: 31.6% of rows (86)". Both ends, which are positions, are included."""
    sample, ranges = analysis.result.sample, ranges_between(analysis, low, high)
    amount = sum(int(amount_within(sample, *ends)) for ends in ranges)
    rows = sum(sample.count_between(*ends) for ends in ranges)
    if circle := rotated_scale(analysis):
        low, high = circle.to_data([low, high]).tolist()
    share = amount / sample.plain.total
    ends = alike([value_text(analysis, end, 6) for end in dict.fromkeys((low, high))])
    many = count(rows, "row") if sample.plain.weighted else f"{amount:,}"
    return f"{' to '.join(ends)}: {percent(share)} of {whole_of(analysis.result)} ({many})"


def nearest_row(analysis: Analysis, x: float) -> tuple[float, float, int, str]:
    """The position of the value nearest to `x`, its height, its row, and what to say of it."""
    result, sample = analysis.result, analysis.result.sample
    values = sample.sorted
    if circle := rotated_scale(analysis):
        x = float(circle.to_data(x))
    after = min(int(np.searchsorted(values, x)), len(values) - 1)
    sides = values[[max(after - 1, 0), after]]
    distances = sample.to_position(sides) - sample.to_position(x) if sample.log10 else sides - x
    value = float(sides[np.abs(distances).argmin()])
    start, end = np.searchsorted(values, value), np.searchsorted(values, value, "right")
    rows = analysis.series.rows_at(sample.order[start : min(end, start + 3)])
    names = listing(row_names(analysis, rows, 48), int(end - start))
    outliers = result.outlier_values
    outlier = np.searchsorted(outliers, value) != np.searchsorted(outliers, value, "right")
    position = float(plot_positions(analysis, np.array(value)))
    if levels_only(analysis):
        text = share_between(analysis, position, position)
    else:
        degree = degrees_at(sample, result.zeta, np.array([value]))[0]
        near = count(int(degree), "neighbour")
        if sample.plain.weighted:
            near = f"{percent(degree)} of {whole_of(result)} within ζ"
        text = f"{value_text(analysis, value, 6)}, with {near}"
    height = float(heights_at(analysis, np.array([value]))[0])
    return position, height, int(rows[0]), f"{names}\n{text}" + (" (outlier)" if outlier else "")

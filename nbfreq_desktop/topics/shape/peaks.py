"""Every peak, how sure it is, and whether it lasts as ζ changes."""

from dataclasses import replace

import numpy as np

from nbfreq_desktop.charts.framing import Window, edited_limits, frame
from nbfreq_desktop.charts.model import (
    Area,
    Chart,
    Heat,
    Layer,
    Line,
    Points,
    ResultTable,
    Section,
    Span,
)
from nbfreq_desktop.charts.terms import TERMS, degree_key
from nbfreq_desktop.charts.wording import listing, number, p_text, sentence_case, whole_percent
from nbfreq_desktop.engine import Dip, clear_peaks, curve
from nbfreq_desktop.progress import Progress, stages
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.model import ShapeOptions
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.topics.shape.figures import MORE_SWEEPS
from nbfreq_desktop.topics.shape.headline import has_a_shape, peak_count_text
from nbfreq_desktop.topics.shape.histogram import (
    histogram_window,
    outline,
    unmarked_chart,
    value_chart,
    with_fitted,
)
from nbfreq_desktop.topics.shape.levels import levels_only, widths_at
from nbfreq_desktop.topics.shape.naming import KIND_NAMES
from nbfreq_desktop.topics.shape.peak_marks import fitted_line, peak_marks
from nbfreq_desktop.topics.shape.rotation import rotate_chart, rotated_scale
from nbfreq_desktop.topics.shape.summary import humps_sentence, minor_peaks_sentence
from nbfreq_desktop.topics.shape.sweeps import zeta_axis
from nbfreq_desktop.topics.shape.worth import is_dependent, worth_clause

_TIPS = {
    "Peak": TERMS["peak"].tip,
    "Kind": "A peak; a pile-up at an edge of the data; or a spike of equal values.",
    "Centre": "Where the fitted curve peaks: the best estimate for the population.",
    "95% from": "The 95% interval of the centre. It allows for the subjects or times in Rows.",
    "Probability (%)": "In how many of the likely curves this peak stands out.",
    "Clear": "A probability of 80% or more. Any other peak is tentative, and may be noise.",
    "Rows": "The rows between the valleys on either side of the peak, outliers aside.",
    "Share (%)": "Those rows as a percentage of all values, or of the weight.",
    "Lowest": "The lowest value of those rows.",
    "Highest": "The highest value of those rows.",
    "Best linked": "The value with the most neighbours among those rows, as in the paper.",
}


@np.errstate(all="ignore")
def _fitted_layers(
    analysis: Analysis, window: Window, progress: Progress
) -> list[Line | Area | Points]:
    """The curve that the peaks are read from, on the scale of the NB curve or of the stems."""
    result, sample = analysis.result, analysis.result.sample
    rows = (1 if sample.plain.weighted else sample.n) / sample.measured_share
    if levels_only(analysis) and not sample.by_class:
        x = curve(sample, result.zeta, *window)[0]
        if sample.rounding.step is not None:
            # Values between the favoured ones are fitted with the nearest of those.
            x = np.unique(np.mean(sample.rounding.cells(x), axis=0))
        scale = widths_at(sample, x) * rows
        ends = np.column_stack([*result.fitted.band(x), np.full(len(x), np.nan)]) * scale[:, None]
        return [
            Line(x.repeat(3), ends.ravel(), "text", "95% band of the fit", weight=0.6),
            Points(x, result.fitted.density(x) * scale, "text", "Fitted", "diamond"),
        ]
    if levels_only(analysis):
        return [*fitted_line(analysis, window, None)]
    sure = analysis.uncertainty(progress)
    (at, low), (_, high) = (
        outline(sample, result.zeta, sure.values, side) for side in (sure.band_low, sure.band_high)
    )
    band = Area(at, low, high, name="95% band of the NB curve")
    return [band, *fitted_line(analysis, window, result.zeta)]


def _peaks_chart(session: Session, progress: Progress) -> list[Chart]:
    analysis = session.on(session.study.changed_part(ShapeOptions, log_y=False)).analysis(progress)
    circle = rotated_scale(analysis)
    window = frame(analysis.selected) if circle else histogram_window(analysis)
    zeta = None if levels_only(analysis) else analysis.result.zeta
    chart, top = unmarked_chart(analysis, window, zeta)
    own = [layer for layer in chart.layers if not isinstance(layer, Area)]
    fitted = (
        _fitted_layers(analysis, window, progress) if analysis.result.form != "constant" else []
    )
    chart, top = with_fitted(replace(chart, layers=own), top, fitted)
    behind, over = peak_marks(analysis, window, top)
    chart = replace(chart, layers=[*behind, *chart.layers, *over])
    return [rotate_chart(analysis, circle, chart, None) if circle else chart]


def _heat_map(session: Session, progress: Progress) -> list[Chart]:
    analysis = session.analysis(progress)
    result = analysis.result
    heat = analysis.cache.get("heat", analysis.selected, analysis.selected.heat_map, progress)
    across, up = (heat.values[0], heat.values[-1]), (heat.zetas[0], heat.zetas[-1])
    if up[0] == up[1]:
        up = (up[0] / 2, up[0] * 1.5)
    layers: list[Layer] = [
        Heat(heat.relative_degree, across, up, name="The most neighbours at that ζ"),
        Span(across[0], across[0], 1 / 6, "Half as many", opacity=1),
        Line(np.array(across), np.full(2, result.zeta), "outlier", "ζ in use", "dashed"),
    ]
    return [
        value_chart(
            analysis,
            zeta_axis(analysis, up),
            layers,
            edited_limits(across, session.x_limits, result.log10),
            log=result.log10,
        )
    ]


PEAKS = Recipe("modes", "Peaks and their uncertainty", _peaks_chart, over_values=True)
HEAT_MAP = Recipe("heat-map", "Peaks that last as ζ grows", _heat_map, over_values=True)


def peaks_table(analysis: Analysis) -> ResultTable:
    degree = TERMS[degree_key(analysis.result)]
    rows = [
        {
            "Peak": place,
            "Kind": KIND_NAMES[mode.kind],
            "Centre": mode.centre,
            "95% from": mode.interval and mode.interval[0],
            "95% to": mode.interval and mode.interval[1],
            "Probability (%)": mode.interval and round(100 * mode.probability, 1),
            "Clear": mode.clear,
            "Rows": mode.rows,
            "Share (%)": round(100 * mode.share, 2),
            "Lowest": mode.low,
            "Highest": mode.high,
            "Best linked": mode.value,
            degree.name: mode.degree,
        }
        for place, mode in enumerate(analysis.result.modes, 1)
    ]
    tips = _TIPS | {degree.name: degree.tip}
    return ResultTable.of_rows("modes", "Peaks", rows, tips).noted(analysis.caveat)


def dip_text(dip: Dip) -> str:
    return f"dip = {number(dip.statistic, 3)}, {p_text(dip.p_value)}"


def _dip_sentence(analysis: Analysis) -> str:
    result, dip = analysis.result, analysis.result.dip
    if result.sample.effective_n is None:
        return ""
    if dip is None:
        return "Hartigan's dip test needs four or more independent values that are not all equal."
    several = dip.p_value < 0.05
    verdict = "more than one peak" if several else "no evidence of more than one peak"
    notes = [dip_text(dip)]
    if dip.ties_spread:
        notes.append("rounded values spread over their step")
    if dip.rows < result.sample.n:
        notes.append(f"as if on {dip.rows:,} values")
    sentence = f"Hartigan's dip test, a separate check, finds {verdict} ({'; '.join(notes)})."
    if not several and len(clear_peaks(result)) > 1:
        return f"{sentence} It is cautious, and often misses a small or close second peak."
    if several and len(clear_peaks(result)) < 2:
        return f"{sentence} It also responds to bumps too narrow or small to count as peaks."
    return sentence


def _dip_table(analysis: Analysis) -> ResultTable:
    dip = analysis.result.dip
    row = {
        "Dip": dip and dip.statistic,
        "Dip p-value": dip and ("< 0.001" if dip.p_value < 0.001 else dip.p_value),
        "Values tested": dip and dip.rows,
    }
    tips = {
        "Dip": "How far the data are from the nearest distribution with a single peak.",
        "Dip p-value": "Below 0.05 is evidence of more than one peak.",
    }
    return ResultTable.of_rows("dip", "Dip test", [row], tips).noted(analysis.caveat)


def _certainty_sentence(analysis: Analysis) -> str:
    result, clear = analysis.result, clear_peaks(analysis.result)
    if not has_a_shape(result):
        return "There is no peak to weigh."
    if result.sample.effective_n is None:
        return "Amounts by class give a shape but no sample size, so no interval and no test."
    if result.thin and is_dependent(result):
        return f"The evidence is thin: {worth_clause(analysis)}."
    if not clear:
        chance = whole_percent(result.modes[0].probability)
        return f"No peak is clear: the likeliest has a probability of {chance}, and 80% is needed."
    # The draws are too few to tell 100% from 99.5%.
    chances = ["over 99%" if p.probability > 0.99 else whole_percent(p.probability) for p in clear]
    many = sentence_case(peak_count_text(clear))
    if len(clear) == 1:
        return f"One peak is clear, with a probability of {chances[0]}."
    if len(set(chances)) == 1:
        return f"{many} are clear, each with a probability of {chances[0]}."
    return f"{many} are clear, with probabilities of {listing(chances)}."


def section(session: Session, progress: Progress) -> Section:
    analysis = session.analysis()
    recipes = PEAKS, HEAT_MAP, MORE_SWEEPS["mode"]
    parts = (humps_sentence, minor_peaks_sentence, _dip_sentence)
    certainty = _certainty_sentence(analysis)
    if analysis.result.sample.censored:
        certainty = f"Of the measured values alone: {certainty[0].lower()}{certainty[1:]}"
    return Section(
        "Peaks",
        certainty,
        " ".join(filter(None, (each(analysis) for each in parts))),
        figures=[recipe.build(session, each) for recipe, each in stages(recipes, progress)],
        tables=[peaks_table(analysis), _dip_table(analysis)],
    )

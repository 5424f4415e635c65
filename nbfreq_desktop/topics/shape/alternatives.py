"""The classic histogram, a kernel density and the usual outlier rules, beside the NB answer."""

from dataclasses import replace

import numpy as np

from nbfreq_desktop.charts import terms
from nbfreq_desktop.charts.framing import Window, top_of
from nbfreq_desktop.charts.model import (
    Area,
    Axis,
    Cells,
    Chart,
    Layer,
    Line,
    Points,
    ResultTable,
    Section,
    renamed,
)
from nbfreq_desktop.charts.terms import axis_of, density_key
from nbfreq_desktop.charts.wording import alike, count
from nbfreq_desktop.engine import Result, curve
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.model import BinRule, ShapeOptions
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.topics.shape.estimates import zeta_text
from nbfreq_desktop.topics.shape.figures import PATHS, PG, unmarked_histogram
from nbfreq_desktop.topics.shape.histogram import (
    ZETA_PREFIX,
    density_curve,
    histogram_window,
    max_height_in,
    thin_values,
    value_chart,
)
from nbfreq_desktop.topics.shape.levels import amount_within, levels_only, stems, widths_at
from nbfreq_desktop.topics.shape.naming import value_text

BIN_RULES: dict[BinRule, str] = {"scott": "Scott", "fd": "Freedman–Diaconis", "sturges": "Sturges"}
MOST_LISTED = 100_000
_RULE_NAMES = {rule: term.name for rule, term in terms.OUTLIER_RULES.items()}


def grid_over(window: Window, log: bool) -> np.ndarray:
    return np.geomspace(*window, 500) if log else np.linspace(*window, 500)


def density_on_scale(analysis: Analysis, x: np.ndarray, density: np.ndarray) -> np.ndarray:
    """A density per unit of the data, as one per factor of ten where the scale is by ratio."""
    return density * x * np.log(10) if analysis.result.log10 else density


def _observed(analysis: Analysis, window: Window) -> Line:
    """The NB curve as a density, or the stems of ratings and small counts."""
    result, sample = analysis.result, analysis.result.sample
    if levels_only(analysis):
        x = curve(sample, result.zeta, *window)[0]
        x = x[x > 0] if sample.log10 else x
        if ((widths := widths_at(sample, x)) > 0).all():
            shares = amount_within(sample, x, x) / sample.plain.total
            return stems(x, shares / widths, "data", "Observed")
    x, y = density_curve(result, window, analysis.log_x)
    name = f"NB curve, {ZETA_PREFIX}{zeta_text(analysis)}"
    return Line(x, y, name=name, states_zeta=True, name_without_zeta="NB curve")


def density_chart(analysis: Analysis, others: list[Layer], observed: bool = True) -> Chart:
    """The NB curve over other estimates of the density."""
    window = histogram_window(analysis)
    line = _observed(analysis, window)
    own = max_height_in(window, line.x, line.y) if observed else 0
    # An exponential's or a power law's spike at the edge must not flatten all else.
    tops = [max_height_in(window, other.x, other.y) for other in others if isinstance(other, Line)]
    top = max(own, min(max(tops, default=0), 2 * own)) if own else max(tops, default=0)
    axis = axis_of(density_key(analysis.result), top_of(top))
    return value_chart(analysis, axis, [*others, *[line] * observed], window, analysis.log_x)


def _bins(analysis: Analysis, rule: BinRule) -> list[Layer]:
    edges, density = analysis.result.histogram(rule)
    if analysis.result.log10 and edges[0] > 0:
        density = density * np.diff(edges) / np.diff(analysis.result.sample.to_position(edges))
    x, y = np.repeat(edges, 2), np.r_[0, np.repeat(density, 2), 0]
    if analysis.log_x:
        x = np.maximum(x, histogram_window(analysis)[0])
    name = f"Histogram ({BIN_RULES[rule]})"
    return [Area(x, np.zeros(len(x)), y, "muted", name, 0.25), Line(x, y, "muted", weight=0.5)]


def _densities(session: Session, progress: Progress) -> list[Chart]:
    analysis, view = session.analysis(progress), session.setup.view
    layers = _bins(analysis, view.bin_rule) if view.bin_rule else []
    if view.kde:
        grid = grid_over(histogram_window(analysis), analysis.log_x)
        low, high = analysis.result.sample.bounds
        grid = np.unique(grid.clip(low, high))
        density = density_on_scale(analysis, grid, analysis.result.kde(grid))
        layers.append(Line(grid, density, "second", "Gaussian KDE", "dashed"))
    return [density_chart(analysis, layers)]


def _by_rule(analysis: Analysis) -> dict[str, Result]:
    """The result under each rule, by the rule's name."""
    return analysis.cache.get(
        "rules",
        analysis.result,
        lambda: {name: analysis.result.judged_by(rule) for rule, name in _RULE_NAMES.items()},
    )


def _outlier_rules(session: Session, progress: Progress) -> list[Chart]:
    analysis = session.analysis(progress)
    everything = replace(
        analysis, setup=session.study.changed_part(ShapeOptions, full_range=True).setup
    )
    window = histogram_window(everything)
    values = thin_values(analysis.result.sample.sorted, window, 400)
    layers: list[Layer] = []
    ticks = []
    for level, (name, result) in enumerate(_by_rule(analysis).items()):
        flagged = result.outlier_values
        kept, shown = values[~np.isin(values, flagged)], thin_values(flagged, window, 400)
        layers += [
            Points(kept, np.full(len(kept), -level), "muted", "Kept", weight=0.7),
            Points(shown, np.full(len(shown), -level), "outlier", "Outlier", "cross", 1.3),
        ]
        ticks.append((float(-level), f"{name}: {result.outlier_count:,}"))
    axis = Axis("Rule", limits=(-2.6, 0.6), ticks=tuple(ticks))
    return [value_chart(analysis, axis, layers, window, analysis.log_x)]


def _figure_one(session: Session, progress: Progress) -> list[Chart]:
    analysis = session.analysis(progress)
    zeta, rule = analysis.result.zeta, session.setup.view.bin_rule or "scott"
    bins = [renamed(layer) for layer in _bins(analysis, rule)]
    return [
        *(unmarked_histogram(analysis, factor * zeta) for factor in (0.1, 1, 2)),
        replace(
            density_chart(analysis, bins, observed=False), title=f"Histogram ({BIN_RULES[rule]})"
        ),
        *(replace(each.panels(session, progress)[0], title=each.title) for each in (PG, PATHS)),
    ]


DENSITIES = Recipe(
    "alternatives", "Classic histogram and kernel density", _densities, over_values=True
)
OUTLIER_RULES = Recipe("outlier-rules", "Outliers by three rules", _outlier_rules, over_values=True)
FIGURE_ONE = Recipe("overview", "Overview, as the paper's Figure 1", _figure_one)


def outliers_table(analysis: Analysis, chosen_only: bool = False) -> ResultTable:
    """The rows that any rule flags, or the chosen one; farthest from the median first."""
    result, values = analysis.result, analysis.series.values
    judged = {"": result} if chosen_only else _by_rule(analysis)
    rules = {name: each.outliers for name, each in judged.items()}
    places = np.flatnonzero(np.logical_or.reduce(list(rules.values())))
    places = places[np.argsort(-analysis.distances(values[places]), kind="stable")]
    note = f"the farthest {MOST_LISTED:,} of {len(places):,}" if len(places) > MOST_LISTED else ""
    places = places[:MOST_LISTED]
    columns: dict[str, Cells] = {
        "Row": analysis.labels(analysis.series.rows_at(places)),
        "Value": values[places],
    }
    if not chosen_only:
        columns |= {name: flags[places] for name, flags in rules.items()}
    tips = dict(
        zip(_RULE_NAMES.values(), (t.tip for t in terms.OUTLIER_RULES.values()), strict=True)
    )
    names = ("outliers", "Outliers") if chosen_only else ("outlier-rules", "Outliers by rule")
    return ResultTable(*names, columns, tips).noted(
        "; ".join(filter(None, (analysis.caveat, note)))
    )


def section(session: Session, progress: Progress) -> Section:
    analysis = session.analysis(progress)
    result = analysis.result
    iqr, z_score = result.fences

    def outside(low: float, high: float) -> str:
        least, most = result.sample.bounds
        first, last = alike([value_text(analysis, end) for end in (low, high)])
        if (low <= least) != (high >= most):
            return f"above {last}" if low <= least else f"below {first}"
        return f"outside {first} to {last}"

    table, ours = outliers_table(analysis), result.judged_by("network").outlier_count
    caution = " On the ratio scale, all of these work on the logarithms." if result.log10 else ""
    step, rule = result.sample.rounding.step, session.setup.view.bin_rule
    if step and rule and np.median(np.diff(result.histogram(rule).edges)) < step:
        caution += " The bins are narrower than the step between the values, which makes a comb."
    found = (
        f"The network finds {count(ours, 'outlier')}, the box-plot (IQR) rule {iqr.count:,} "
        f"and the z-score rule {z_score.count:,}."
    )
    if not (ours or iqr.count or z_score.count):
        found = "Neither the network nor the box-plot (IQR) and z-score rules find any outlier."
    return Section(
        "Other methods",
        found,
        f"The IQR rule flags values {outside(iqr.low, iqr.high)}, and the z-score rule those "
        f"{outside(z_score.low, z_score.high)}. Those two suit symmetric data, and flag "
        "ordinary values in a long tail.",
        details=(
            "All curves are drawn on one scale, on which each has an area of 1. A peak that all of "
            f"them show does not depend on the method.{caution}"
        ),
        figures=[recipe.build(session, progress) for recipe in (DENSITIES, OUTLIER_RULES)],
        tables=[table] if table.length else [],
    )

"""The colour and the dashes of each compared series."""

from nbfreq_desktop.charts.group_colours import group_inks
from nbfreq_desktop.charts.model import DASHES, Dash
from nbfreq_desktop.charts.palette import Ink
from nbfreq_desktop.study.data.compared_columns import compared_columns
from nbfreq_desktop.study.data.group_order import group_order
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.topics.compare.results.comparison import ComparedSeries, Comparison

#: How many rows can be marked in every view.
MOST_FOLLOWED = 6
#: The first few group colours differ in greyscale too, and so need no dashes.
_DISTINCT_IN_GREYSCALE = 3


def coloured_factor(comparison: Comparison) -> int:
    """The index of the factor that colours show: the first, unless that is time and one of two."""
    timeline = comparison.timeline
    return int(len(comparison.factors) > 1 and timeline is not None and timeline.factor == 0)


def level_inks(study: Study, comparison: Comparison) -> dict[str, Ink]:
    """The colour of each level of the coloured factor."""
    factor, timeline = coloured_factor(comparison), comparison.timeline
    if comparison.factors:
        names = group_order(study, comparison.factors[factor])
    else:
        names = compared_columns(study)
    ordered = timeline is not None and timeline.factor == factor
    inks = group_inks(names, study.setup.comparing.colours, ordered)
    return {level: inks.get(level, "muted") for level in comparison.levels(factor)}


def series_inks(study: Study, comparison: Comparison) -> dict[ComparedSeries, Ink]:
    inks, factor = level_inks(study, comparison), coloured_factor(comparison)
    return {compared: inks[compared.levels[factor]] for compared in comparison.all_series}


def series_dashes(comparison: Comparison) -> dict[ComparedSeries, Dash]:
    """Dashes that tell curves apart in greyscale. Of two factors, they show the uncoloured one."""
    factor = 1 - coloured_factor(comparison) if len(comparison.factors) > 1 else 0
    levels = comparison.levels(factor)
    few = len(comparison.all_series) <= _DISTINCT_IN_GREYSCALE
    dashes = DASHES[:1] if few or len(levels) > 2 * len(DASHES) else DASHES
    chosen = {level: dashes[index % len(dashes)] for index, level in enumerate(levels)}
    return {compared: chosen[compared.levels[factor]] for compared in comparison.all_series}

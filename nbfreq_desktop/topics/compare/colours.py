"""The colour and the dashes of each compared series."""

from nbfreq_desktop.charts.group_colours import group_inks
from nbfreq_desktop.charts.model import DASHES, Dash
from nbfreq_desktop.charts.palette import Ink
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.topics.compare.results.comparison import (
    ComparedSeries,
    Comparison,
    compared_columns,
)

MOST_FOLLOWED = 6
#: This many of those differ in greyscale too, with no dashes.
_TOLD_BY_SHADE = 3


def coloured_factor(comparison: Comparison) -> int:
    """The first, unless that is time and there is another."""
    timeline = comparison.timeline
    return int(len(comparison.factors) > 1 and timeline is not None and timeline.factor == 0)


def level_inks(study: Study, comparison: Comparison) -> dict[str, Ink]:
    factor, timeline = coloured_factor(comparison), comparison.timeline
    if comparison.factors:
        names = study.table.column(comparison.factors[factor]).groups()[1]
    else:
        names = compared_columns(study)
    ordered = timeline is not None and timeline.factor == factor
    inks = group_inks(names, study.setup.comparing.colours, ordered)
    return {level: inks.get(level, "muted") for level in comparison.levels(factor)}


def member_inks(study: Study, comparison: Comparison) -> dict[ComparedSeries, Ink]:
    inks, factor = level_inks(study, comparison), coloured_factor(comparison)
    return {member: inks[member.levels[factor]] for member in comparison.members}


def member_dashes(comparison: Comparison) -> dict[ComparedSeries, Dash]:
    """By the factor that has no colour, or else in turn, so that curves differ in greyscale too."""
    factor = 1 - coloured_factor(comparison) if len(comparison.factors) > 1 else 0
    levels = comparison.levels(factor)
    few = len(comparison.members) <= _TOLD_BY_SHADE
    dashes = DASHES[:1] if few or len(levels) > 2 * len(DASHES) else DASHES
    chosen = {level: dashes[index % len(dashes)] for index, level in enumerate(levels)}
    return {member: chosen[member.levels[factor]] for member in comparison.members}

"""The colour of each group, which is the same in every figure and whatever is filtered out."""

from nbfreq_desktop.charts.model import DASHES, Dash
from nbfreq_desktop.charts.palette import Hex, Ink
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.topics.compare.results.comparison import (
    ComparedSeries,
    Comparison,
    compared_columns,
)

#: Never the green that marks a peak.
INKS = (0, 1, 3, 4, 5, 7, 6)
MOST_FOLLOWED = 6
#: This many of those differ in greyscale too, with no dashes.
_TOLD_BY_SHADE = 3


def group_inks(study: Study, column: str | None, ordered: bool = False) -> dict[str, Ink]:
    """For each group of `column`, or for None each compared column. Many take a ramp."""
    names = study.table.column(column).groups()[1] if column else compared_columns(study)
    inks: dict[str, Ink] = dict(zip(names, INKS, strict=False))
    if ordered or len(names) > len(INKS):
        inks = {name: index / max(len(names) - 1, 1) for index, name in enumerate(names)}
    return inks | {name: Hex(own) for name, own in study.setup.comparing.colours.items()}


def coloured_factor(comparison: Comparison) -> int:
    """The first, unless that is time and there is another."""
    timeline = comparison.timeline
    return int(len(comparison.factors) > 1 and timeline is not None and timeline.factor == 0)


def level_inks(study: Study, comparison: Comparison) -> dict[str, Ink]:
    factor, timeline = coloured_factor(comparison), comparison.timeline
    column = comparison.factors[factor] if comparison.factors else None
    inks = group_inks(study, column, timeline is not None and timeline.factor == factor)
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

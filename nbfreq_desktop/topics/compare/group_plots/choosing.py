"""The ways to draw the groups, and the one that suits the data."""

from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.compare import curves
from nbfreq_desktop.topics.compare.group_plots import dots
from nbfreq_desktop.topics.compare.group_plots.cumulative import CUMULATIVE, SURVIVAL
from nbfreq_desktop.topics.compare.group_plots.difference import WITH_DIFFERENCE, drawn_pairs
from nbfreq_desktop.topics.compare.group_plots.raincloud import RAINCLOUD
from nbfreq_desktop.topics.compare.results.comparison import compare
from nbfreq_desktop.topics.compare.scene import have_levels_only
from nbfreq_desktop.topics.recipe import Recipe

#: The plots that only these modules draw, each with its caption in a report. What their marks
#: mean depends on the data and the format, and so follows from the figure itself.
CAPTIONS = {
    **dict.fromkeys((dots.DOTS, dots.BOX, dots.VIOLIN, dots.PAIRS), "The values of each group."),
    WITH_DIFFERENCE: "The values of each group, and on the right the differences between groups.",
    CUMULATIVE: "The share of each group at or below each value.",
    SURVIVAL: "The share of each group beyond each value.",
    RAINCLOUD: "For each group: its network-based curve, its rows as dots, and a box.",
}
_CURVES_ALONE = (curves.OVERLAY, curves.RIDGELINE, curves.MULTIPLES, curves.FRAME)
#: The plots that draw network-based curves, and so depend on the link range ζ.
WITH_CURVES = (dots.VIOLIN, RAINCLOUD, curves.SEPARATE, *_CURVES_ALONE)
#: More groups than this along a time are read better as ridges.
_FEW_TIMES = 6
#: Up to so many values or subjects in a group, each dot can be told from the others. Up to the
#: second number a box still leaves them visible; beyond it, the curve says more than they do.
_FEW_DOTS, _MANY_DOTS = 50, 200


def _suits(recipe: Recipe, session: Session) -> bool:
    if recipe is WITH_DIFFERENCE:
        return bool(drawn_pairs(dots.GroupRows(session, "dots", recipe.edits(session.setup))))
    if recipe is dots.PAIRS:
        return dots.has_pairs(list(dots.subjects_of(session).values()))
    is_circular = compare(session).analyses[0].result.sample.period is not None
    return not (is_circular and recipe in (dots.BOX, SURVIVAL))


def drawings_for(session: Session) -> list[Recipe]:
    """The ways in which these groups, which are in one unit, can be drawn."""
    return [recipe for recipe in (*CAPTIONS, *_CURVES_ALONE) if _suits(recipe, session)]


def usual_drawing(session: Session) -> Recipe:
    """The plot that suits the number of groups and of values, and how they were sampled."""
    comparison = compare(session)
    samples = [each.result.sample for each in comparison.analyses]
    if len(samples) > _FEW_TIMES and comparison.timeline and max(s.n for s in samples) > 10:
        return curves.RIDGELINE
    if comparison.analyses[0].series.events is not None:
        return SURVIVAL
    subjects, largest = dots.subjects_of(session), max(sample.n for sample in samples)
    if subjects and max(len(each.subjects) for each in subjects.values()) <= _FEW_DOTS:
        if dots.has_repeats(subjects):
            return dots.DOTS
        if dots.has_pairs(list(subjects.values())):
            return dots.PAIRS
    if largest <= _FEW_DOTS:
        return dots.DOTS
    if samples[0].period:
        return RAINCLOUD
    is_rating = have_levels_only(comparison.analyses)
    return dots.BOX if largest <= _MANY_DOTS and not is_rating else dots.VIOLIN


def drawing_of(session: Session) -> Recipe:
    """The plot that the user chose, if these groups allow it, or else the usual one."""
    if not compare(session).same_unit:
        return curves.SEPARATE
    key = session.setup.comparing.drawing
    chosen = (recipe for recipe in (*CAPTIONS, *_CURVES_ALONE) if recipe.key == key)
    return next((recipe for recipe in chosen if _suits(recipe, session)), None) or usual_drawing(
        session
    )

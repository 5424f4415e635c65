"""What all plots of groups share: the groups' rows, the brackets, and which way they are turned."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from nbfreq_desktop.charts.framing import caption
from nbfreq_desktop.charts.model import Axis, Bracket, Chart
from nbfreq_desktop.charts.turning import upright
from nbfreq_desktop.charts.wording import listing, p_text, shorten
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.figure_options import FigureEdits
from nbfreq_desktop.topics.compare.results.comparison import ComparedSeries, compare
from nbfreq_desktop.topics.compare.results.plotted import tested_pairs

#: The fields of `FigureEdits` that `finished` reads.
LAYOUT_OPTIONS = ("upright", "brackets", "all_brackets")
#: Of more groups, names and dots have more room in rows.
_MOST_UPRIGHT = 10
#: Up to this many pairs all get a bracket; then the most that are drawn unasked, and at all.
_FEW_PAIRS, _MOST_UNASKED, _MOST_BRACKETS = 3, 9, 21
_STARS = ((0.001, "***"), (0.01, "**"), (0.05, "*"))
_STARS_TEXT = "* p < 0.05, ** p < 0.01, *** p < 0.001"


def stars(p: float) -> str:
    return next((text for level, text in _STARS if p < level), "ns")


def _brackets(
    session: Session, shown: Sequence[ComparedSeries], edits: FigureEdits, progress: Progress
) -> tuple[list[Bracket], str]:
    """The brackets between the rows of the `shown` groups, and what a reader must know of them."""
    if edits.brackets == "none" or len(shown) < len(compare(session).analysed):
        return [], ""
    pairs = tested_pairs(session, progress)
    every = len(pairs) <= _FEW_PAIRS if edits.all_brackets is None else edits.all_brackets
    drawn = [pair for pair in pairs if every or pair.p < 0.05]
    if not drawn:
        return [], "no pair differs at p < 0.05" if pairs else ""
    if len(drawn) > (_MOST_UNASKED if edits.all_brackets is None else _MOST_BRACKETS):
        return [], f"{len(drawn)} pairs are too many for brackets"
    write = stars if edits.brackets == "stars" else p_text
    rows = {compared: -float(index) for index, compared in enumerate(shown)}
    tests = listing(list(dict.fromkeys(pair.test for pair in pairs)), conjunction="or")
    words = f"brackets give p-values by {tests}"
    words += ", where p < 0.05" if len(drawn) < len(pairs) else ""
    if edits.brackets == "stars":
        words += f" ({_STARS_TEXT}{'; ns, not significant' if every else ''})"
    return [Bracket(rows[each.first], rows[each.second], write(each.p)) for each in drawn], words


def _in_two_tiers(axis: Axis, shown: Sequence[ComparedSeries]) -> Axis:
    """Name each group by its second factor, and each run of groups below that by its first."""
    runs = groupby(range(len(shown)), key=lambda place: shown[place].levels[0])
    places = [(name, list(run)) for name, run in runs]
    return replace(
        axis,
        ticks=tuple(
            (float(place), shorten(each.levels[1], 20)) for place, each in enumerate(shown)
        ),
        sections=tuple(
            Bracket(run[0], run[-1], shorten(name, 12 * len(run))) for name, run in places
        ),
    )


def finished(
    chart: Chart,
    session: Session,
    shown: Sequence[ComparedSeries],
    edits: FigureEdits,
    progress: Progress,
) -> Chart:
    """Add the brackets to a chart whose groups are at y = 0, −1 …, and turn it if it is to be."""
    brackets, words = _brackets(session, shown, edits, progress)
    chart = replace(chart, brackets=brackets, explanation=caption(chart.explanation, words))
    is_upright = len(shown) <= _MOST_UPRIGHT if edits.upright is None else edits.upright
    if not is_upright:
        return chart
    chart = upright(chart)
    return replace(chart, x=_in_two_tiers(chart.x, shown)) if shown[0].levels[1:] else chart

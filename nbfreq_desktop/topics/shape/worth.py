"""What weighted or dependent rows are worth, and the humps that rest on too few, in words."""

import numpy as np

from nbfreq_desktop.charts.wording import count, listing, shorten, significant
from nbfreq_desktop.engine import Hump, Result
from nbfreq_desktop.engine.peaks.dependence import NOTABLE_DESIGN_EFFECT
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.study.data.row_words import subject_noun
from nbfreq_desktop.tables.model.notation import Notation
from nbfreq_desktop.topics.rows import rows_text
from nbfreq_desktop.topics.shape.estimates import roughly
from nbfreq_desktop.wording import plural

#: Up to this many subjects are named, and more are counted.
_NAMED_SUBJECTS = 2


def is_dependent(result: Result) -> bool:
    """Whether subjects or time make the rows worth notably fewer."""
    return result.sample.design_effect >= NOTABLE_DESIGN_EFFECT and result.effective_n is not None


def worth_clause(analysis: Analysis) -> str:
    """As in "the 1,800 cells in 12 mice are worth about 34 independent ones"."""
    series = analysis.series
    rows = analysis.cache.get("rows in words", series, lambda: rows_text([series]))
    worth = int(significant(round(analysis.result.effective_n or 0), 2))
    return f"the {rows} are worth about {count(worth, 'independent one')}"


def hump_centres(result: Result, notation: Notation) -> list[str]:
    """The humps' centres, with no more digits than tell them well apart."""
    centres = np.array([hump.centre for hump in result.humps])
    return roughly(centres.tolist(), np.abs(np.diff(centres)).min(), notation, result.log10)


def sources_text(analysis: Analysis, hump: Hump) -> str:
    """What a hump rests on, as in "mouse A3", "5 mice" or "2 spells". Empty for weights alone."""
    series, many = analysis.series, len(hump.sources)
    if not many:
        return ""
    if not analysis.result.sample.design.is_clustered:
        return count(many, "spell")
    noun = subject_noun(series.roles)
    # A name that recurs in each group would not say which subject is meant.
    if many > _NAMED_SUBJECTS or len(series.roles.subject) != 1:
        return noun.count(many)
    names = series.table.column(series.roles.subject[0]).texts(series.rows_at(hump.sources))
    listed = listing(sorted(shorten(name, 16) for name in names.tolist()))
    return f"{plural(noun.singular, many)} {listed}"

"""Where a table ends: at the start of another, and before the notes at its foot.

Within a rectangle that takes much. Past a gap or a change of length, one more sign will do.
"""

import re
from itertools import islice, permutations
from typing import NamedTuple

from nbfreq_desktop.tables.layout.header import Start
from nbfreq_desktop.tables.layout.lines import (
    MARK,
    TALLEST_HEADER,
    TEXT,
    VALUES,
    LayoutRow,
    LayoutRows,
    kind_of,
)
from nbfreq_desktop.tables.layout.numeric_names import numbers_as_names
from nbfreq_desktop.tables.layout.rules import Sure
from nbfreq_desktop.tables.layout.start import precedes_names
from nbfreq_desktop.tables.layout.summaries import names_statistic
from nbfreq_desktop.tables.vocabulary import is_heading

_WORDS = (
    r"(?:sources?|notes?|footnotes?|quelle|fuente|stand|legend|copyright|last updated?|"
    r"data from|exported|generated|end of)\b"
)
#: How notes open, in the surest way first. "Source 1: spring" may well be a label.
_OPENINGS = [
    re.compile(opening, re.IGNORECASE)
    for opening in (rf"{_WORDS}:|.+[:=]$", rf"{_WORDS}|©", r"[*†‡_=`~¹²³#]|-{3}|\(?\w\) |.*: ")
]
_LONGEST_FOOT = 500
#: A list of settings shows itself within this many rows.
_FEW = 6
#: A cell of so many words, and two more than any other in the table, is a sentence.
_SENTENCE = 3


def lists_settings(lines: LayoutRows, table: Start) -> bool:
    """Pairs of a word and a value, under no names or with words among the values."""
    rows = table.shape.rows[:_FEW]
    if not rows[0].is_pair or len({row.lead for row in rows}) < len(rows):
        return False
    if table.names is None or lines[table.names].is_setting:
        return True
    if 2 < lines[table.names].filled <= len(rows[0]):
        return False
    rows = [lines[table.names - 1], lines[table.names + 1], *rows]
    words = {row.cell(1) for row in rows if row.is_pair and row.kind(1) == TEXT}
    return len(words) + any(lines[table.first - up].is_setting for up in (1, 2)) > 1


def opens_table(lines: LayoutRows, line: LayoutRow, table: Start, listing: bool) -> bool:
    """Whether a row is proven to start another table than this one, which may be `listing`."""
    own, before = table.shape.above(line), lines[line.index - 1]
    names = own.rows[0] if table.names is None else lines[table.names]
    title = before.filled > 0 and (before.filled == 1 or not before.live) and not before.has_values
    gap = lines.is_apart(line) or (title and (lines.is_apart(before) or len(before) != len(line)))
    if line.index <= own.rows[0].index or (own.native(line) and not (gap or title or listing)):
        return False
    below = lines.shape(line.index + 1)
    if not below.values or not below.is_covered_by(line):
        return False
    resized = len(own.rows[-1]) != len(line) == len(below.rows[0])
    resized = resized or line.extent > max(own.extent, names.extent)
    differs = resized or any(p in a.values for a, b in permutations((own, below)) for p in b.labels)
    if line.has_values:
        if numbers_as_names(line, below) > Sure.OPEN and (gap or resized):
            return (differs or title) and not precedes_names(lines, line)
        bare = not (line.is_pair or below.foreign(line) or precedes_names(lines, line))
        return bare and (listing or (resized and (gap or line.extent > 2 * names.extent)))
    if line.filled == 1 or not below.is_named_by(line) or below.has_words_of(line):
        return below.extent == 1 and title and gap
    headed = title or is_heading(line.lead) or line.lead == names.lead
    several = len(below.words(line)) > 1
    if gap or resized:
        return several or differs or headed
    # Within a rectangle it takes several words over several rows, and a table hardly begun.
    several = several and len(below.rows) > 2
    return (headed and listing) or (several and (headed or listing or len(own.rows) == 1))


def foot_of(lines: LayoutRows, table: Start, stop: int, followed: bool) -> int:
    """The index after the last row of data. If a header follows, what leads up to it is notes."""
    foot, solid, first = stop, False, table.shape.rows[0]
    preamble = islice(lines.live(table.first - 1, -1), TALLEST_HEADER * followed)
    echoes = {row.lead.partition(" ")[0] for row in preamble if row.kind(0) == TEXT}
    for passed, line in enumerate(lines.live(stop - 1, -1)):
        if passed == _LONGEST_FOOT:
            return stop
        if line.index <= first.index or not first.has_values:
            break
        signs = _signs_of_note(lines, table, line)
        # Files that were joined end to end each have their own first lines.
        echo = line.lead.partition(" ")[0] in echoes
        odd = signs.odd or echo or (followed and names_statistic(line.lead))
        resized = len(line) != len(first)
        if line.has_values and not (odd or signs.sparse):
            break
        if line.is_rule or (lines.is_apart(line) and (line.has_values or not signs.marks)):
            note = True
        elif resized or echo or (followed and not line.has_values):
            titled = followed and line.kind(0) not in VALUES and (signs.sparse or not line.cell(0))
            note = not solid and (odd or titled)
        else:
            note = not solid and (signs.keyed or (odd and signs.lone))
        foot = line.index if note else foot
        # Only a gap or a rule makes a note of a row above one that looks like data.
        solid = not note and (solid or (line.filled > 1 and not resized))
    return next(lines.live(foot - 1, -1), lines[table.body]).index + 1


class _Signs(NamedTuple):
    """How a row differs from the table's first rows."""

    #: It opens as "Source:" or "Rows:" does.
    keyed: bool
    #: It opens as notes do, or with a word where they have values, or holds a sentence.
    odd: bool
    #: It fills fewer cells than any, or under half as many if it has a value.
    sparse: bool
    #: It fills only their first cell.
    lone: bool
    #: It opens with a mark such as NA.
    marks: bool


def _signs_of_note(lines: LayoutRows, table: Start, line: LayoutRow) -> _Signs:
    shape = table.shape.above(line)
    opening = islice(lines.live(table.body), _FEW)
    rows = {*shape.rows, *(row for row in opening if row.index < line.index)}
    keyed, *marked = (
        bool(each.match(line.lead)) and not any(each.match(row.lead) for row in rows)
        for each in _OPENINGS
    )
    left, alone = min(shape.places), len(line) == 1 == shape.extent
    misplaced = line.kind(left) == TEXT and left in shape.pure and not alone
    sentence = _wordiness(line) >= max(_SENTENCE, 2 + max(map(_wordiness, rows)))
    sparse = line.filled * (1 + line.has_values) < min(row.filled for row in rows)
    lone = line.places == {left} and (sparse or alone) and len(rows) > 2 and bool(shape.values)
    odd = keyed or any(marked) or misplaced or sentence
    return _Signs(keyed, odd, sparse, lone, kind_of(line.lead) == MARK)


def _wordiness(line: LayoutRow) -> int:
    return max(cell.count(" ") for cell in line.cells[:_FEW]) + 1

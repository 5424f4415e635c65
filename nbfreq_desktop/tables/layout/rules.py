"""The rules that may set a row aside, in the order in which they are applied."""

from enum import IntEnum
from typing import NamedTuple


class Certainty(IntEnum):
    """How certain a guess is. A likely one gets a notice, and an undecided one a question."""

    NO = 0
    UNDECIDED = 1
    LIKELY = 2
    CERTAIN = 3


class Rule(NamedTuple):
    """A reason to leave rows out. Its `key` turns it off in `ImportOptions.rules_off`."""

    key: str
    #: How a notice describes one such row, and several.
    one: str
    many: str
    #: What is proven is "left out as" such rows, and what is likely is "taken for" them.
    certainty: Certainty = Certainty.LIKELY


SIDE_BY_SIDE = Rule("side-by-side", "a table beside it", "tables beside it")
ABOVE = Rule("above-the-table", "a title or note above the table", "titles, settings or notes")
NUMBERS_AS_NAMES = Rule("numbers-as-names", "the names of the columns", "names")
DESCRIPTIONS = Rule("description-rows", "part of the header", "part of the header")
ROW_NAMES = Rule("row-names", "row names", "row names")
REPEATS = Rule(
    "repeated-headers",
    "the header again",
    "the header again and what leads up to it",
    Certainty.CERTAIN,
)
OTHER_TABLES = Rule("other-tables", "another table", "another table")
BELOW = Rule("below-the-table", "a note below the table", "notes below the table")
COMMENTS = Rule("comments", "a comment", "comments", Certainty.CERTAIN)
EMPTY = Rule("empty-rows", "empty", "empty", Certainty.CERTAIN)
_UNEVEN = "a stray separator or an absent value that shifts the cells"
UNEVEN = Rule("uneven-rows", _UNEVEN, _UNEVEN)
CUT_SHORT = Rule("cut-short", "a row cut short, since the file ends in the middle of it", "")
SUMMARIES = Rule("summary-rows", "a total or summary", "totals or summaries", Certainty.CERTAIN)
#: The rules to turn off too when the user keeps some rows, or these would drop them instead.
KEEP_ALL = tuple(rule.key for rule in (OTHER_TABLES, COMMENTS, UNEVEN))
#: The rules to turn off where every row below the header is known to be data.
ONLY_DATA = tuple(rule.key for rule in (REPEATS, OTHER_TABLES, BELOW, COMMENTS, SUMMARIES))
#: No guess: the user set the first or the last row.
CHOSEN = Rule(
    "chosen-rows", "outside the chosen rows", "outside the chosen rows", Certainty.CERTAIN
)

"""Counts, lists and names, as they are written in a sentence."""

import re
from collections.abc import Sequence

#: Embeddings, overrides and isolates, and the marks that set a direction.
_DIRECTION_CONTROLS = re.compile("[\u202a-\u202e\u2066-\u2069\u200e\u200f\u061c]")
#: Hebrew, Arabic and their neighbours in Unicode, with the joiner that Persian needs.
_RIGHT_TO_LEFT = (
    "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc][\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u200c]*"
)
_RIGHT_TO_LEFT_WORDS = re.compile(f"{_RIGHT_TO_LEFT}(?: {_RIGHT_TO_LEFT})*")
_BOUND_SPACES = re.compile(
    r" (?=[<>=≤≥±] [-−]?\d)|(?<= [<>=≤≥±]) (?=[-−]?\d)|(?:(?<=Figure)|(?<=Table)) (?=\d)"
    r"|(?<=\d,) (?=[\d.]+\) =)|(?<=%) (?=CI)"
)
_IRREGULAR_PLURALS = {
    "calf": "calves",
    "child": "children",
    "fish": "fish",
    "leaf": "leaves",
    "mouse": "mice",
    "person": "people",
    "series": "series",
    "sheep": "sheep",
}
_NUMBER_WORDS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")


def plural(noun: str, how_many: float = 2) -> str:
    """The form of a noun that goes with this many: "rows", "mice", or for 1 the noun itself."""
    if how_many == 1:
        return noun
    if noun in _IRREGULAR_PLURALS:
        return _IRREGULAR_PLURALS[noun]
    if re.search("[^aeiou]y$", noun):
        return f"{noun[:-1]}ies"
    return f"{noun}es" if noun.endswith(("s", "sh", "ch")) else f"{noun}s"


def count(how_many: int, noun: str) -> str:
    """A number with its noun, as in "1 row" and "1,200 rows"."""
    return f"{how_many:,} {plural(noun, how_many)}"


def count_in_words(how_many: int, noun: str) -> str:
    """As `count`, with a number under ten spelled out: "two peaks"."""
    if how_many >= len(_NUMBER_WORDS):
        return count(how_many, noun)
    return f"{_NUMBER_WORDS[how_many]} {plural(noun, how_many)}"


def listing(names: Sequence[str], total: int | None = None, conjunction: str = "and") -> str:
    """Names joined as "A, B and C", or "A, B and 7 more" where they are the first of `total`."""
    parts = list(names)
    if total is not None and total > len(parts):
        parts.append(f"{total - len(parts):,} more")
    # Commas between names that hold commas, as 34,279 does, could not be told from them.
    separator = "; " if any("," in name for name in names) else ", "
    return joined_phrases(parts, separator, conjunction)


def joined_phrases(phrases: Sequence[str], separator: str = ", ", conjunction: str = "and") -> str:
    """As `listing`, for phrases whose own commas cannot be misread, such as those in brackets."""
    if len(phrases) < 2:
        return "".join(phrases)
    return f"{separator.join(phrases[:-1])} {conjunction} {phrases[-1]}"


def quoted_names(names: Sequence[str], conjunction: str = "and", most: int = 4) -> str:
    """A `listing` of at most `most` names, each in quotation marks."""
    return listing([f"“{name}”" for name in names[:most]], len(names), conjunction)


def without_overrides(text: str) -> str:
    """Drop the invisible characters that turn the direction of all the text after them."""
    return _DIRECTION_CONTROLS.sub("", text)


def isolated(text: str) -> str:
    """A sentence in which no name from the user's data can move the words and numbers around it.

    A name in a right-to-left script reads as it should, between two left-to-right marks.
    """
    return _RIGHT_TO_LEFT_WORDS.sub("\u200e\\g<0>\u200e", without_overrides(text))


def unbroken(text: str) -> str:
    """Keep "p < 0.001", "n = 12" and "Figure 1" each on one line, by no-break spaces."""
    return _BOUND_SPACES.sub("\u00a0", text)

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


def count(how_many: int, noun: str) -> str:
    """A number with its noun, as in "1 row" and "1,200 rows"."""
    return f"{how_many:,} {noun}{'' if how_many == 1 else 's'}"


def listing(names: Sequence[str], total: int | None = None, conjunction: str = "and") -> str:
    """Names joined as "A, B and C", or "A, B and 7 more" where they are the first of `total`."""
    parts = list(names)
    if total is not None and total > len(parts):
        parts.append(f"{total - len(parts):,} more")
    if len(parts) < 2:
        return "".join(parts)
    # Commas between names that hold commas, as 34,279 does, could not be told from them.
    separator = "; " if any("," in name for name in names) else ", "
    return f"{separator.join(parts[:-1])} {conjunction} {parts[-1]}"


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

"""Counts and lists of names, as they are written in a sentence."""

from collections.abc import Sequence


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

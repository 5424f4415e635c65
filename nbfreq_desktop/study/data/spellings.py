"""Categories that are probably one, typed in several ways."""

import re
from collections import Counter

MOST_CATEGORIES = 5_000


def alike_spellings(sizes: Counter[str], initials: bool = False) -> list[list[str]]:
    """Sets of names that differ only in case, spacing or a final stop, the commonest first.

    `sizes` counts the rows of each category. With `initials`, a single letter also joins the only
    word that starts with it, as "F" joins "female".
    """
    if len(sizes) > MOST_CATEGORIES:
        return []
    sets: dict[str, list[str]] = {}
    for name, _ in sizes.most_common():
        sets.setdefault(re.sub(r"[\s_]+|\.$", "", name.casefold()), []).append(name)
    for letter in [key for key in sets if initials and len(key) == 1 and key.isalpha()]:
        words = [key for key in sets if key != letter and key.startswith(letter) and key.isalpha()]
        if len(words) == 1 and len(words[0]) > 2:  # but the blood group A is not AB
            sets[words[0]] += sets.pop(letter)
    return [names for names in sets.values() if len(names) > 1]

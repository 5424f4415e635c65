"""Columns' names as a journal prints them: "body_mass_g" becomes "Body mass (g)"."""

import re
from collections.abc import Container

from nbfreq_desktop.tables.units import unit_in_name

#: Words that are joined only because a program allows no spaces. "IL_6" and "a.csv" are not such,
#: and a name in quotation marks is meant as it stands.
_JOINED = re.compile(
    r"(?<![\w.“/])(?:[A-Za-z][a-z]+(?:_[^\W_]+)+|[A-Z][a-z]+(?:\.[A-Z][a-z]+)+)(?![\w”]|\.\w)"
)
#: A first word that may take a capital. "pH", "p53" and "n" may not.
_PLAIN_START = re.compile(r"[a-z]{3,}(?![\w.-])")


def _spelt_out(name: str) -> str:
    unit = unit_in_name(name)
    words = re.split(r"[_.]", name.removesuffix(f"_{unit}") if unit else name)
    words[1:] = [word.lower() if word.istitle() and "." in name else word for word in words[1:]]
    return " ".join(words) + (f" ({unit})" if unit and name.endswith(f"_{unit}") else "")


def in_plain_words(text: str, columns: Container[str] | None = None) -> str:
    """A title or sentence with its joined names spelt out, and a capital at its start.

    With `columns`, only those names are spelt out, and not those of groups or rows.
    """
    text = _JOINED.sub(
        lambda found: _spelt_out(found[0]) if columns is None or found[0] in columns else found[0],
        text,
    )
    return text[0].upper() + text[1:] if _PLAIN_START.match(text) else text

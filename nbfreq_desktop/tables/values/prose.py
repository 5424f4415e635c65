"""Splitting running text into words, in any script."""

import re
import string
import unicodedata

# Thai, Lao, Myanmar, Khmer, kana and Han, which put no space between words.
UNSPACED_SCRIPT = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003134f]+"
)
_WORD_SEPARATORS = "–—―、。・፡་\u200b"


class _WithoutPunctuation(dict[int, str | None]):
    """A table for `str.translate` that fills itself as characters are met."""

    def __missing__(self, code: int) -> str | None:
        character = chr(code)
        category = unicodedata.category(character)
        dropped = character in string.punctuation or category[0] == "P" or category == "Cf"
        self[code] = " " if character in _WORD_SEPARATORS else None if dropped else character
        return self[code]


_STRIP_PUNCTUATION = _WithoutPunctuation()


def _character_pairs(run: re.Match[str]) -> str:
    text = run[0]
    return f" {' '.join(text[at : at + 2] for at in range(max(1, len(text) - 1)))} "


def words_of(text: str) -> list[str]:
    """The words of a text, in lower case and without punctuation.

    A script that puts no spaces between words gives overlapping pairs of characters instead.
    """
    if text.isascii():
        return text.lower().translate(_STRIP_PUNCTUATION).split()
    text = unicodedata.normalize("NFKC", text).lower().translate(_STRIP_PUNCTUATION)
    return UNSPACED_SCRIPT.sub(_character_pairs, text).split()

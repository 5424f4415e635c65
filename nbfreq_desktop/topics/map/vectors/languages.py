"""The language of some texts, and its stop words: those that carry grammar and no subject."""

from functools import cache

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.tables.values.prose import words_of
from nbfreq_desktop.topics.map.vectors.words import BagOfWords

_NAMES = (
    "af Afrikaans ar Arabic hy Armenian eu Basque bn Bengali br Breton bg Bulgarian ca Catalan "
    "zh Chinese hr Croatian cs Czech da Danish nl Dutch en English eo Esperanto et Estonian "
    "fi Finnish fr French gl Galician de German el Greek gu Gujarati ha Hausa he Hebrew hi Hindi "
    "hu Hungarian id Indonesian ga Irish it Italian ja Japanese ko Korean ku Kurdish la Latin "
    "lv Latvian lt Lithuanian ms Malay mr Marathi no Norwegian fa Persian pl Polish pt Portuguese "
    "ro Romanian ru Russian sk Slovak sl Slovenian so Somali st Sotho es Spanish sw Swahili "
    "sv Swedish tl Tagalog th Thai tr Turkish uk Ukrainian ur Urdu vi Vietnamese yo Yoruba zu Zulu"
)
#: Each language's name, by its ISO 639-1 code.
LANGUAGES = dict(zip(_NAMES.split()[::2], _NAMES.split()[1::2], strict=True))
# Prose is a third to a half stop words. Below this share the texts are keywords or codes.
_MIN_STOP_WORD_SHARE = 0.08
# The language is detected from this many of the commonest words.
_WORDS_CHECKED = 300


@cache
def _stop_words(language: str) -> frozenset[str]:
    """A language's stop words, cleaned in the same way as the words of a text."""
    from stopwordsiso import stopwords

    if language not in LANGUAGES:
        raise UserError(f"There are no stop words for “{language}”; give a code such as en or de.")
    words = stopwords(language)
    if language == "en":
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        # The long English list has words of substance, such as "free", "problem" and "work".
        short = {word for word in words if "'" in word or len(word) == 1}
        words = (ENGLISH_STOP_WORDS & words | short | {"did", "does", "just"}) - {
            *("bill", "call", "computer", "cry", "fire", "interest", "mill", "system"),
        }
    return frozenset(each[0] for each in map(words_of, words) if len(each) == 1)


def language_of(bag: BagOfWords, chosen: str | None = None) -> str | None:
    """The `chosen` language, or else the one whose stop words are commonest in the texts.

    None if no language's stop words are common enough.
    """
    if chosen is not None:
        return chosen
    word_totals = {
        w: n for w, n in zip(bag.words, bag.totals.tolist(), strict=True) if " " not in w
    }
    common = sorted(word_totals, key=word_totals.__getitem__)[-_WORDS_CHECKED:]
    common = [word for word in common if not word.isdigit()]
    counts = {
        code: sum(word_totals[w] for w in _stop_words(code).intersection(common))
        for code in LANGUAGES
    }
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] > _MIN_STOP_WORD_SHARE * sum(word_totals.values()) else None


def are_stop_words(bag: BagOfWords, word_indices: np.ndarray, chosen: str | None) -> np.ndarray:
    """A mask of which of these words are stop words. A phrase is one if both its words are.

    If all of them are, none is marked, so that something is left to map.
    """
    language = language_of(bag, chosen)
    stop_words = _stop_words(language) if language else frozenset()
    is_stop_word = np.array(
        [stop_words.issuperset(bag.words[index].split()) for index in word_indices], bool
    )
    return np.zeros_like(is_stop_word) if is_stop_word.all() else is_stop_word

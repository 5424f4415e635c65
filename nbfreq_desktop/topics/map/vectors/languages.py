"""The language of some texts, and its stop words: those that carry grammar and no subject."""

from functools import cache

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.tables.values.prose import words_of
from nbfreq_desktop.topics.map.vectors.words import Bag

_NAMES = (
    "af Afrikaans ar Arabic hy Armenian eu Basque bn Bengali br Breton bg Bulgarian ca Catalan "
    "zh Chinese hr Croatian cs Czech da Danish nl Dutch en English eo Esperanto et Estonian "
    "fi Finnish fr French gl Galician de German el Greek gu Gujarati ha Hausa he Hebrew hi Hindi "
    "hu Hungarian id Indonesian ga Irish it Italian ja Japanese ko Korean ku Kurdish la Latin "
    "lv Latvian lt Lithuanian ms Malay mr Marathi no Norwegian fa Persian pl Polish pt Portuguese "
    "ro Romanian ru Russian sk Slovak sl Slovenian so Somali st Sotho es Spanish sw Swahili "
    "sv Swedish tl Tagalog th Thai tr Turkish uk Ukrainian ur Urdu vi Vietnamese yo Yoruba zu Zulu"
)
#: By ISO 639-1 code.
LANGUAGES = dict(zip(_NAMES.split()[::2], _NAMES.split()[1::2], strict=True))
# Prose is a third to a half stop words. Below this share the texts are keywords or codes.
_LEAST_SHARE = 0.08
_COMMONEST = 300


@cache
def _listed(language: str) -> frozenset[str]:
    from stopwordsiso import stopwords

    if language not in LANGUAGES:
        raise UserError(f"There are no stop words for “{language}”; give a code such as en or de.")
    listed = stopwords(language)
    if language == "en":
        from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

        # The long English list has words of substance, such as "free", "problem" and "work".
        short = {word for word in listed if "'" in word or len(word) == 1}
        listed = (ENGLISH_STOP_WORDS & listed | short | {"did", "does", "just"}) - {
            *("bill", "call", "computer", "cry", "fire", "interest", "mill", "system"),
        }
    return frozenset(each[0] for each in map(words_of, listed) if len(each) == 1)


def language_of(bag: Bag, chosen: str | None = None) -> str | None:
    """The chosen one, or that whose stop words make up most of the texts; None if none does."""
    if chosen is not None:
        return chosen
    singles = {w: n for w, n in zip(bag.words, bag.totals.tolist(), strict=True) if " " not in w}
    common = sorted(singles, key=singles.__getitem__)[-_COMMONEST:]
    common = [word for word in common if not word.isdigit()]
    counts = {
        code: sum(singles[w] for w in _listed(code).intersection(common)) for code in LANGUAGES
    }
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] > _LEAST_SHARE * sum(singles.values()) else None


def are_stop_words(bag: Bag, places: np.ndarray, chosen: str | None) -> np.ndarray:
    """Of some words of the bag. A phrase is one if both its words are. They are never all."""
    language = language_of(bag, chosen)
    listed = _listed(language) if language else frozenset()
    stops = np.array([listed.issuperset(bag.words[place].split()) for place in places], bool)
    return stops & ~stops.all()

"""Text as a bag of words."""

import itertools
import re
from array import array
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.tables.values.prose import UNSPACED_SCRIPT, words_of


def terms_of(text: str, phrases: bool) -> list[str]:
    """The words of a text and, with `phrases`, each pair of neighbouring words."""
    #: Every word and phrase that occurs.
    words = words_of(text)
    if not phrases:
        return words
    return words + [" ".join(pair) for pair in itertools.pairwise(words)]


@dataclass(frozen=True, eq=False)
class BagOfWords:
    """How often each word or phrase occurs in each text."""

    texts: Sequence[str]
    #: A sparse matrix of texts by `words`.
    counts: Any
    words: list[str]

    @cached_property
    def totals(self) -> np.ndarray:
        """How often each of the `words` occurs in all the texts together."""
        return self.counts.sum(axis=0)

    @property
    def single_word_count(self) -> int:
        return sum(" " not in word for word in self.words)


def count_words(
    texts: Sequence[str], progress: Progress = silent, phrases: bool = False
) -> BagOfWords:
    from scipy import sparse

    # A word gets the next free index when it is first looked up.
    index_of: dict[str, int] = defaultdict(itertools.count().__next__)
    word_indices, text_ends = array("i"), array("i", [0])
    for index, text in enumerate(texts):
        if not index % 200:
            progress(index / len(texts))
        word_indices.extend(map(index_of.__getitem__, terms_of(text, phrases)))
        text_ends.append(len(word_indices))
    counts = sparse.csr_array(
        (np.ones(len(word_indices)), np.asarray(word_indices), np.asarray(text_ends)),
        (len(texts), len(index_of)),
    )
    counts.sum_duplicates()
    return BagOfWords(texts, counts, list(index_of))


def in_context(text: str, term: str, width: int) -> tuple[str, str, str]:
    """Find a word or phrase in a text.

    Returns up to `width` characters before it, the term as it is written there, and up to `width`
    characters after it. The middle is empty if the term does not occur.
    """
    wanted, pieces = term.split(), list(re.finditer(r"\S+", text))
    words = [(word, piece) for piece in pieces for word in words_of(piece[0])]
    for at in range(len(words) - len(wanted) + 1):
        run = words[at : at + len(wanted)]
        if [word for word, _ in run] == wanted:
            start, end = run[0][1].start(), run[-1][1].end()
            if UNSPACED_SCRIPT.match(term) and (inside := text.find(term, start, end)) >= 0:
                start, end = inside, inside + len(term)
            before, after = text[max(start - width, 0) : start], text[end : end + width]
            before, after = " ".join(before.split()), " ".join(after.split())
            if start > width:
                before = f"…{before}"
            if len(text) > end + width:
                after = f"{after}…"
            return before, text[start:end], after
    return "", "", text[:width]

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
    """The words and, with `phrases`, each two that follow one another."""
    words = words_of(text)
    if not phrases:
        return words
    return words + [" ".join(pair) for pair in itertools.pairwise(words)]


@dataclass(frozen=True, eq=False)
class Bag:
    texts: Sequence[str]
    #: Sparse: texts by all the words and phrases that occur.
    counts: Any
    words: list[str]

    @cached_property
    def totals(self) -> np.ndarray:
        return self.counts.sum(axis=0)

    @property
    def single_words(self) -> int:
        return sum(" " not in word for word in self.words)


def bag_of(texts: Sequence[str], progress: Progress = silent, phrases: bool = False) -> Bag:
    from scipy import sparse

    numbers: dict[str, int] = defaultdict(itertools.count().__next__)
    found, ends = array("i"), array("i", [0])
    for index, text in enumerate(texts):
        if not index % 200:
            progress(index / len(texts))
        found.extend(map(numbers.__getitem__, terms_of(text, phrases)))
        ends.append(len(found))
    counts = sparse.csr_array(
        (np.ones(len(found)), np.asarray(found), np.asarray(ends)), (len(texts), len(numbers))
    )
    counts.sum_duplicates()
    return Bag(texts, counts, list(numbers))


def in_context(text: str, term: str, width: int) -> tuple[str, str, str]:
    """The text before a word or phrase, that word as it is written there, and the text after."""
    wanted, pieces = term.split(), list(re.finditer(r"\S+", text))
    words = [(word, piece) for piece in pieces for word in words_of(piece[0])]
    for at in range(len(words) - len(wanted) + 1):
        run = words[at : at + len(wanted)]
        if [word for word, _ in run] == wanted:
            start, end = run[0][1].start(), run[-1][1].end()
            if UNSPACED_SCRIPT.match(term) and (inside := text.find(term, start, end)) >= 0:
                start, end = inside, inside + len(term)
            before, after = text[max(start - width, 0) : start], text[end : end + width]
            before = "…" * (start > width) + " ".join(before.split())
            return (
                before,
                text[start:end],
                " ".join(after.split()) + "…" * (len(text) > end + width),
            )
    return "", "", text[:width]

"""Items as vectors. Vocabulary, categories, scaling and tokens come from training items only."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.setup.map_choices import MapChoices
from nbfreq_desktop.tables.model.limits import check_map_size
from nbfreq_desktop.topics.map.vectors import tokens
from nbfreq_desktop.topics.map.vectors.items import Items
from nbfreq_desktop.topics.map.vectors.languages import are_stop_words
from nbfreq_desktop.topics.map.vectors.records import Records
from nbfreq_desktop.topics.map.vectors.signals import Signals
from nbfreq_desktop.topics.map.vectors.tokens import Matches
from nbfreq_desktop.topics.map.vectors.words import Bag

_LARGEST = 1e100


@dataclass(frozen=True, eq=False)
class Vectors:
    #: Items by features, dense or sparse.
    matrix: Any
    names: list[str]
    #: What centring would take from each feature. A sparse matrix stays sparse without it.
    offset: np.ndarray | float = 0.0
    matches: Matches | None = None
    #: Each feature's place among the flags of a table, or among the words of a bag.
    places: np.ndarray | None = None

    @property
    def sparse(self) -> bool:
        return not isinstance(self.matrix, np.ndarray)

    def block(self, items: slice) -> np.ndarray:
        """Some of the vectors, written out in full."""
        return (self.matrix[items].toarray() if self.sparse else self.matrix[items]) - self.offset


def uses_tokens(items: Items, choices: MapChoices) -> bool:
    """Series of different lengths can only use tokens."""
    return isinstance(items.content, Signals) and (choices.tokens or not items.content.equal)


def level_of(signals: Signals, choices: MapChoices) -> tokens.Level:
    if not (signals.high_level if choices.remove_level is None else choices.remove_level):
        return None
    return "lines" if signals.channels else "whole"


def vectors_of(
    items: Items, choices: MapChoices, train: np.ndarray | None = None, progress: Progress = silent
) -> Vectors:
    """A vector for every item, learned from the items `train`, or else from all."""
    train = np.arange(len(items)) if train is None else train
    content = items.content
    if isinstance(content, Records):
        return _of_records(content, choices, train)
    if isinstance(content, Bag):
        return _of_words(content, choices, train)
    if uses_tokens(items, choices):
        return _of_tokens(content, choices, train, progress)
    steps = range(1, content.lengths[0] + 1)
    names = list(content.names) or [f"{c}, step {s}" for c in content.channels for s in steps]
    matrix = np.array(content.arrays).reshape(len(items), -1)
    return Vectors(_dense(matrix, choices, train), names)


def _dense(matrix: np.ndarray, choices: MapChoices, train: np.ndarray) -> np.ndarray:
    """Gaps take the training mean."""
    from sklearn.preprocessing import StandardScaler

    if not matrix.size:
        return matrix
    if np.fmax.reduce(abs(matrix), axis=None) > _LARGEST:
        raise UserError(f"Numbers beyond {_LARGEST:g} are too large for the Map; rescale them.")
    if (gaps := np.isnan(matrix)).any():
        means = np.nansum(matrix[train], axis=0) / np.maximum((~gaps[train]).sum(axis=0), 1)
        matrix = np.where(gaps, means, matrix)
    if not choices.standardised:
        return matrix
    return StandardScaler().fit(matrix[train]).transform(matrix)


def _sparse(matrix: Any, choices: MapChoices, train: np.ndarray) -> tuple[Any, np.ndarray]:
    from sklearn.preprocessing import StandardScaler

    if not (choices.standardised and matrix.shape[1]):
        return matrix, np.zeros(matrix.shape[1])
    scaler = StandardScaler(with_mean=False).fit(matrix[train])
    return scaler.transform(matrix), scaler.mean_ / scaler.scale_


def _of_records(records: Records, choices: MapChoices, train: np.ndarray) -> Vectors:
    from scipy import sparse

    numbers = _dense(records.numbers, choices, train)
    seen = np.flatnonzero(records.flags[train].sum(axis=0))
    if not len(seen):
        return Vectors(numbers, records.number_names)
    flags, offset = _sparse(records.flags[:, seen], choices, train)
    return Vectors(
        sparse.hstack([sparse.csr_array(numbers), flags], format="csr"),
        records.number_names + [records.flag_names[index] for index in seen],
        np.r_[np.zeros(numbers.shape[1]), offset],
        places=seen,
    )


def _of_words(bag: Bag, choices: MapChoices, train: np.ndarray) -> Vectors:
    from scipy import sparse
    from sklearn.feature_extraction.text import TfidfTransformer

    totals = bag.counts[train].sum(axis=0)
    kept = np.flatnonzero(totals > choices.more_than)
    if not len(kept):
        raise UserError(
            f"No word occurs more than {choices.more_than:,} times; lower that count, or choose "
            "another column."
        )
    if choices.stop_words == "drop":
        kept = kept[~are_stop_words(bag, kept, choices.language)]
    kept = kept[np.argsort(-totals[kept], kind="stable")]
    matrix = bag.counts[:, kept]
    if choices.weighting == "presence":
        matrix = matrix.sign()
    elif choices.weighting == "tfidf":
        matrix = sparse.csr_array(TfidfTransformer().fit(matrix[train]).transform(matrix))
    matrix, offset = _sparse(matrix, choices, train)
    return Vectors(matrix, [bag.words[index] for index in kept], offset, places=kept)


def _of_tokens(
    signals: Signals, choices: MapChoices, train: np.ndarray, progress: Progress
) -> Vectors:
    check_map_size(len(signals.arrays) * (len(choices.picked) + choices.learned))
    level = level_of(signals, choices)
    found = [np.array(picked.values) for picked in choices.picked]
    if signals.channels and any(len(token) != len(signals.channels) for token in found):
        raise UserError("A picked token has other channels than the series; go back to those.")
    if choices.learned:
        training = [signals.arrays[index] for index in train]
        shape = signals.token_shape(choices.token_size)
        found += tokens.learn(training, shape, choices.learned, choices.seed, level)
    if not found:
        raise UserError("There are no tokens yet; pick one under Tokens, or have some learned.")
    matches = tokens.match(signals.arrays, found, progress, level)
    names = [f"Token {number + 1}" for number in range(len(found))]
    return Vectors(_dense(matches.resonance, choices, train), names, matches=matches)

"""Turning items into vectors.

The vocabulary, categories, scaling and tokens are learned from the training items only, so that
cross-validation does not leak.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.setup.map_choices import MapChoices
from nbfreq_desktop.tables.formats.picture_folders import TINT_SIDE
from nbfreq_desktop.tables.model.limits import check_map_size
from nbfreq_desktop.topics.map.vectors import tokens
from nbfreq_desktop.topics.map.vectors.items import Items
from nbfreq_desktop.topics.map.vectors.languages import are_stop_words
from nbfreq_desktop.topics.map.vectors.records import Records
from nbfreq_desktop.topics.map.vectors.signals import Signals
from nbfreq_desktop.topics.map.vectors.summaries import colour_features, spectrum_features
from nbfreq_desktop.topics.map.vectors.tokens import Matches
from nbfreq_desktop.topics.map.vectors.words import BagOfWords

_LARGEST_VALUE = 1e100


@dataclass(frozen=True, eq=False)
class Vectors:
    """A vector of features for each item."""

    #: Items by features, dense or sparse.
    matrix: Any
    #: The name of each feature.
    names: list[str]
    #: What to subtract from each feature to centre it. It is kept apart so that a sparse matrix
    #: stays sparse.
    offset: np.ndarray | float = 0.0
    #: Where each token matches best, if the features are resonances with tokens.
    matches: Matches | None = None
    #: The indices of the `Records.indicators` or `BagOfWords.words` that became features.
    source_indices: np.ndarray | None = None
    #: Whether the features are the readings or pixels themselves, which any tints follow.
    are_readings: bool = False

    @property
    def sparse(self) -> bool:
        return not isinstance(self.matrix, np.ndarray)

    def block(self, items: slice) -> np.ndarray:
        """Some of the vectors as a dense array, with the offset subtracted."""
        return (self.matrix[items].toarray() if self.sparse else self.matrix[items]) - self.offset


def uses_tokens(items: Items, choices: MapChoices) -> bool:
    """Whether the features are resonances. Series of unequal length need them, or a spectrum."""
    return isinstance(items.content, Signals) and (
        choices.tokens or not (items.content.equal_lengths or choices.summarised)
    )


def centring_for(signals: Signals, choices: MapChoices) -> tokens.Centring:
    """Which mean to subtract from windows and tokens before they are compared, if any."""
    if not (signals.has_large_offset if choices.remove_level is None else choices.remove_level):
        return None
    return "overall" if signals.are_images else "per channel"


def vectors_of(
    items: Items, choices: MapChoices, train: np.ndarray | None = None, progress: Progress = silent
) -> Vectors:
    """A vector for every item. `train` holds the indices of those to learn from; None is all."""
    train = np.arange(len(items)) if train is None else train
    content = items.content
    if isinstance(content, Records):
        return _record_vectors(content, choices, train)
    if isinstance(content, BagOfWords):
        return _word_vectors(content, choices, train)
    if uses_tokens(items, choices):
        return _token_vectors(content, choices, train, progress)
    if choices.summarised:
        summarise = colour_features if content.are_images else spectrum_features
        matrix, names = summarise(content, progress)
        return Vectors(_scaled_dense(matrix, choices, train), names)
    steps = range(1, content.lengths[0] + 1)
    names = list(content.names) or [f"{c}, step {s}" for c in content.channels for s in steps]
    matrix = np.array(content.arrays).reshape(len(items), -1)
    if content.tints is not None:
        # One square of tint then counts in a distance as much as all its pixels would.
        matrix = np.c_[matrix, TINT_SIDE * content.tints.reshape(len(items), -1)]
    return Vectors(_scaled_dense(matrix, choices, train), names, are_readings=True)


def _scaled_dense(matrix: np.ndarray, choices: MapChoices, train: np.ndarray) -> np.ndarray:
    """Fill missing values with the training mean, and standardise if the choices say so."""
    from sklearn.preprocessing import StandardScaler

    if not matrix.size:
        return matrix
    if np.fmax.reduce(abs(matrix), axis=None) > _LARGEST_VALUE:
        raise UserError(
            f"Numbers beyond {_LARGEST_VALUE:g} are too large for the Map; rescale them."
        )
    if (gaps := np.isnan(matrix)).any():
        means = np.nansum(matrix[train], axis=0) / np.maximum((~gaps[train]).sum(axis=0), 1)
        matrix = np.where(gaps, means, matrix)
    if not choices.standardised:
        return matrix
    return StandardScaler().fit(matrix[train]).transform(matrix)


def _scaled_sparse(matrix: Any, choices: MapChoices, train: np.ndarray) -> tuple[Any, np.ndarray]:
    """The matrix scaled but not centred, and the offset that would centre it."""
    from sklearn.preprocessing import StandardScaler

    if not (choices.standardised and matrix.shape[1]):
        return matrix, np.zeros(matrix.shape[1])
    scaler = StandardScaler(with_mean=False).fit(matrix[train])
    return scaler.transform(matrix), scaler.mean_ / scaler.scale_


def _record_vectors(records: Records, choices: MapChoices, train: np.ndarray) -> Vectors:
    from scipy import sparse

    numbers = _scaled_dense(records.numbers, choices, train)
    seen = np.flatnonzero(records.indicators[train].sum(axis=0))
    if not len(seen):
        return Vectors(numbers, records.number_names)
    indicators, offset = _scaled_sparse(records.indicators[:, seen], choices, train)
    return Vectors(
        sparse.hstack([sparse.csr_array(numbers), indicators], format="csr"),
        records.number_names + [records.indicator_names[index] for index in seen],
        np.r_[np.zeros(numbers.shape[1]), offset],
        source_indices=seen,
    )


def _word_vectors(bag: BagOfWords, choices: MapChoices, train: np.ndarray) -> Vectors:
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
    matrix, offset = _scaled_sparse(matrix, choices, train)
    return Vectors(matrix, [bag.words[index] for index in kept], offset, source_indices=kept)


def _token_vectors(
    signals: Signals, choices: MapChoices, train: np.ndarray, progress: Progress
) -> Vectors:
    check_map_size(len(signals.arrays) * (len(choices.picked) + choices.learned))
    centring = centring_for(signals, choices)
    all_tokens = [np.array(picked.values) for picked in choices.picked]
    if signals.channels and any(len(token) != len(signals.channels) for token in all_tokens):
        raise UserError("A picked token has other channels than the series; go back to those.")
    if choices.learned:
        training = [signals.arrays[index] for index in train]
        shape = signals.token_shape(choices.token_size)
        all_tokens += tokens.learn(training, shape, choices.learned, choices.seed, centring)
    if not all_tokens:
        raise UserError("There are no tokens yet; pick one under Tokens, or have some learned.")
    matches = tokens.match(signals.arrays, all_tokens, progress, centring)
    names = [f"Token {number + 1}" for number in range(len(all_tokens))]
    return Vectors(_scaled_dense(matches.resonance, choices, train), names, matches=matches)

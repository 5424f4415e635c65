"""Where rows lie for the map, its groups and its odd rows.

A classifier learns what each feature is worth, but a map takes every distance at face value. So
whatever would outweigh the data is toned down here: gaps, rare categories, stop words, the length
of a text, and the few largest values of a column that spans powers of ten.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from nbfreq_desktop.engine.clustering.groups import MOST_DIMENSIONS
from nbfreq_desktop.engine.sample.scales import spans_powers_of_ten
from nbfreq_desktop.engine.sample.sorted_values import SortedValues
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.setup.map_choices import MapChoices
from nbfreq_desktop.topics.map.models.projection import project
from nbfreq_desktop.topics.map.vectors.building import Vectors
from nbfreq_desktop.topics.map.vectors.items import Items
from nbfreq_desktop.topics.map.vectors.languages import are_stop_words
from nbfreq_desktop.topics.map.vectors.records import Records
from nbfreq_desktop.topics.map.vectors.signals import Signals
from nbfreq_desktop.topics.map.vectors.words import BagOfWords

#: Up to so many features are searched as they are, and can each be the reason for an odd row.
MOST_PLAIN = 100
# Two rows of different categories are then as far apart as one SD of a number makes them.
_CATEGORY = 0.5**0.5
_ROUNDS = 8
_MOST_SUBJECTS = 12
# Texts of so many words or more are brought to one length. A bare "OK" would otherwise lie far out.
_FULL_TEXT = 12


@dataclass(frozen=True, eq=False)
class Mapped:
    #: Items by features, dense or sparse.
    matrix: Any
    names: list[str]
    #: So many features at the front are amounts. The others are there or not: categories, words.
    amounts: int
    #: The features that place a row. The others only describe the groups.
    placing: np.ndarray
    #: The columns that are mapped by their logarithm.
    logged: tuple[str, ...] = ()

    @classmethod
    def of_all(cls, matrix: Any, names: list[str], amounts: int) -> "Mapped":
        return cls(matrix, names, amounts, np.arange(len(names)))

    @property
    def placing_names(self) -> list[str]:
        return [self.names[k] for k in self.placing]

    def of(self, features: np.ndarray) -> Any:
        """The matrix of some features, dense where they are all amounts."""
        some = self.matrix if len(features) == len(self.names) else self.matrix[:, features]
        dense = isinstance(some, np.ndarray) or features.max() >= self.amounts
        return some if dense else some.toarray()


@dataclass(frozen=True, eq=False)
class Space:
    """The dense coordinates in which groups and odd rows are sought."""

    points: np.ndarray
    #: False for an item with nothing to place it by.
    placed: np.ndarray
    #: The feature of `Mapped` that each coordinate is; None where they are components.
    features: np.ndarray | None
    #: Each item's distance from the space of the components.
    rest: np.ndarray | None = None
    #: Whether a small change counts much where little varies. In pixels, that would be noise.
    whiten: bool = False


def needs_logarithm(values: np.ndarray) -> bool:
    """Whether a column spans powers of ten, and every one of its values has a logarithm."""
    values = np.sort(values[~np.isnan(values)])
    return bool(len(values) and values[0] > 0) and spans_powers_of_ten(SortedValues(values))


def _estimated(units: np.ndarray) -> np.ndarray:
    """Standard scores, each gap filled by regression on the rest of its row.

    The mean would put such rows on a line of their own, which looks like a group.
    """
    gaps, units = np.isnan(units), np.nan_to_num(units)
    width = units.shape[1]
    for _ in range(_ROUNDS if gaps.any() and width <= 4 * MOST_PLAIN else 0):
        ridge = (0.01 + width / len(units)) * np.eye(width)
        precision = np.linalg.inv(units.T @ units / len(units) + ridge)
        for column in np.flatnonzero(gaps.any(axis=0)):
            rows = gaps[:, column]
            units[rows, column] -= units[rows] @ precision[column] / precision[column, column]
    return units


def _unrolled(values: np.ndarray, period: float) -> np.ndarray:
    """A circle cut open at its widest gap, so that 359° lies beside 1°."""
    values = values % period
    known = np.sort(values[~np.isnan(values)])
    if not len(known):
        return values
    start = known[np.diff(known, prepend=known[-1] - period).argmax()]
    return np.where(values < start, values + period, values)


def _of_records(records: Records, choices: MapChoices, periods: Mapping[str, float]) -> Mapped:
    from scipy import sparse
    from sklearn.preprocessing import StandardScaler

    numbers, names = records.numbers.copy(), records.number_names
    ratios = choices.ratios and choices.standardised
    logged = []
    for k, name in enumerate(names):
        if name in periods:
            numbers[:, k] = _unrolled(numbers[:, k], periods[name])
        elif ratios and needs_logarithm(numbers[:, k]):
            logged.append(k)
    numbers[:, logged] = np.log10(numbers[:, logged])
    numbers[:, np.isnan(numbers).all(axis=0)] = 0
    if numbers.size:
        scaler = StandardScaler().fit(numbers)
        numbers = _estimated(scaler.transform(numbers))
        numbers = numbers if choices.standardised else scaler.inverse_transform(numbers)
    matrix, kept = numbers, np.flatnonzero(~records.marks_missing)
    if len(kept):
        indicators = records.indicators[:, kept] * (_CATEGORY if choices.standardised else 1)
        matrix = sparse.hstack([sparse.csr_array(numbers), indicators], format="csr")
    every = names + [records.indicator_names[k] for k in kept]
    # Each mix of categories would be a group of its own, which tells nobody anything.
    alone = records.mostly_measured if choices.categories is None else not choices.categories
    placing = records.measured if alone and len(records.measured) else np.arange(len(every))
    return Mapped(matrix, every, len(names), placing, tuple(names[k] for k in logged))


def _of_words(bag: BagOfWords, vectors: Vectors, choices: MapChoices) -> Mapped:
    from scipy import sparse
    from sklearn.feature_extraction.text import TfidfTransformer

    if choices.stop_words == "keep" or vectors.source_indices is None:
        return Mapped.of_all(vectors.matrix, vectors.names, 0)
    kept = np.flatnonzero(~are_stop_words(bag, vectors.source_indices, choices.language))
    weighing = TfidfTransformer(norm=None, use_idf=choices.weighting != "tfidf")
    matrix = sparse.csr_array(weighing.fit_transform(vectors.matrix[:, kept]))
    lengths = np.sqrt((matrix * matrix).sum(axis=1))
    least = np.sqrt(_FULL_TEXT * np.mean(matrix.data**2)) * (choices.weighting != "tfidf")
    matrix.data /= np.repeat(np.maximum(lengths, least), np.diff(matrix.indptr))
    return Mapped.of_all(matrix, [vectors.names[k] for k in kept], 0)


def mapped(
    items: Items, vectors: Vectors, choices: MapChoices, periods: Mapping[str, float]
) -> Mapped:
    if isinstance(items.content, Records):
        return _of_records(items.content, choices, periods)
    if isinstance(items.content, BagOfWords):
        return _of_words(items.content, vectors, choices)
    return Mapped.of_all(vectors.matrix, vectors.names, len(vectors.names))


def _reduced(matrix: Any, progress: Progress) -> Space:
    projection, mean = project(matrix, progress, MOST_DIMENSIONS), matrix.mean(axis=0)
    squares = (matrix * matrix).sum(axis=1) - 2 * (matrix @ mean) + mean @ mean
    rest = np.sqrt(np.maximum(squares - (projection.scores**2).sum(axis=1), 0))
    return Space(projection.scores, np.ones(len(rest), bool), None, rest)


def _subjects(matrix: Any, progress: Progress) -> np.ndarray:
    """Texts' components up to the steepest fall. Later ones follow single words and set phrases."""
    projection = project(matrix, progress, _MOST_SUBJECTS)
    falls = projection.explained[1:-1] / projection.explained[2:]
    return projection.scores[:, : 2 + falls.argmax()] if len(falls) else projection.scores


def space_of(items: Items, made: Mapped, features: np.ndarray, progress: Progress) -> Space:
    content, matrix, placed = items.content, made.of(features), np.ones(len(items), bool)
    if isinstance(content, Records) and features.max() < made.amounts:
        placed = ~np.isnan(content.numbers[:, features]).all(axis=1)
        placed |= not placed.any()
    elif isinstance(content, BagOfWords):
        return Space(_subjects(matrix, progress), np.diff(matrix.indptr) > 0, None)
    if len(features) > MOST_PLAIN:
        return replace(_reduced(matrix, progress), placed=placed)
    points = matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
    pixels = isinstance(content, Signals) and not content.channels
    return Space(points, placed, features, whiten=not pixels)

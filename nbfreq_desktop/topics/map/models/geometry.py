"""The features as the map, its groups and its odd rows use them.

A classifier learns how much each feature matters, but a map takes every distance at face value. So
whatever would dominate the distances is toned down here: missing values, rare categories, stop
words, the length of a text, and the largest values of a column that spans powers of ten.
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

# Up to this many features are searched as they are. More are reduced to principal components, and
# then no single one can be named as the reason for an odd row.
_MOST_UNREDUCED = 100
# With this weight on each indicator, two rows of different categories are as far apart as two rows
# that differ by one SD in a number.
_CATEGORY_WEIGHT = 0.5**0.5
_IMPUTATION_ROUNDS = 8
_MOST_TOPICS = 12
# Texts with at least this many words are scaled to length 1. Shorter ones are scaled as if they had
# this many, or a bare "OK" would lie far out.
_FULL_TEXT_WORDS = 12


@dataclass(frozen=True, eq=False)
class MapFeatures:
    """The vectors, adjusted so that distances between them make sense."""

    #: Items by features, dense or sparse.
    matrix: Any
    names: list[str]
    #: The first this many features are numbers. The rest say that a category or word is present.
    numeric_count: int
    #: The indices of the features that decide where an item lies. The rest only describe groups.
    layout_features: np.ndarray
    #: The names of the columns that are mapped by their logarithm.
    log_scaled: tuple[str, ...] = ()

    @classmethod
    def using_all(cls, matrix: Any, names: list[str], numeric_count: int) -> "MapFeatures":
        return cls(matrix, names, numeric_count, np.arange(len(names)))

    @property
    def layout_feature_names(self) -> list[str]:
        return [self.names[k] for k in self.layout_features]

    def submatrix(self, features: np.ndarray) -> Any:
        """The columns of these features, as a dense array if they are all numeric."""
        some = self.matrix if len(features) == len(self.names) else self.matrix[:, features]
        dense = isinstance(some, np.ndarray) or features.max() >= self.numeric_count
        return some if dense else some.toarray()


@dataclass(frozen=True, eq=False)
class SearchSpace:
    """The dense coordinates in which groups and odd rows are sought."""

    #: Items by coordinates.
    points: np.ndarray
    #: A mask of the items that have a position. One with no known value has none.
    placed: np.ndarray
    #: Each coordinate's index among the `MapFeatures`; None if the coordinates are components.
    features: np.ndarray | None
    #: Each item's distance from the subspace of the components, if the features were reduced.
    residual_distance: np.ndarray | None = None
    #: Whether oddness uses Mahalanobis distances. Not for pixels, where it would magnify noise.
    whiten: bool = False


def needs_logarithm(values: np.ndarray) -> bool:
    """Whether a column spans powers of ten, and every one of its values has a logarithm."""
    values = np.sort(values[~np.isnan(values)])
    return bool(len(values) and values[0] > 0) and spans_powers_of_ten(SortedValues(values))


def _imputed(z_scores: np.ndarray) -> np.ndarray:
    """Fill each missing z-score by ridge regression on the rest of its row.

    Filling in the mean would put such rows on a line of their own, which looks like a group.
    """
    missing, z_scores = np.isnan(z_scores), np.nan_to_num(z_scores)
    width = z_scores.shape[1]
    for _ in range(_IMPUTATION_ROUNDS if missing.any() and width <= 4 * _MOST_UNREDUCED else 0):
        ridge = (0.01 + width / len(z_scores)) * np.eye(width)
        precision = np.linalg.inv(z_scores.T @ z_scores / len(z_scores) + ridge)
        for column in np.flatnonzero(missing.any(axis=0)):
            rows = missing[:, column]
            z_scores[rows, column] -= z_scores[rows] @ precision[column] / precision[column, column]
    return z_scores


def _unwrapped(values: np.ndarray, period: float) -> np.ndarray:
    """Cut circular values open at their widest gap, so that 359° can lie beside 1°."""
    values = values % period
    known = np.sort(values[~np.isnan(values)])
    if not len(known):
        return values
    start = known[np.diff(known, prepend=known[-1] - period).argmax()]
    return np.where(values < start, values + period, values)


def _record_features(
    records: Records, choices: MapChoices, periods: Mapping[str, float]
) -> MapFeatures:
    from scipy import sparse
    from sklearn.preprocessing import StandardScaler

    numbers, names = records.numbers.copy(), records.number_names
    ratios = choices.ratios and choices.standardised
    log_scaled = []
    for k, name in enumerate(names):
        if name in periods:
            numbers[:, k] = _unwrapped(numbers[:, k], periods[name])
        elif ratios and needs_logarithm(numbers[:, k]):
            log_scaled.append(k)
    numbers[:, log_scaled] = np.log10(numbers[:, log_scaled])
    numbers[:, np.isnan(numbers).all(axis=0)] = 0
    if numbers.size:
        scaler = StandardScaler().fit(numbers)
        numbers = _imputed(scaler.transform(numbers))
        numbers = numbers if choices.standardised else scaler.inverse_transform(numbers)
    matrix, kept = numbers, np.flatnonzero(~records.marks_missing)
    if len(kept):
        indicators = records.indicators[:, kept] * (_CATEGORY_WEIGHT if choices.standardised else 1)
        matrix = sparse.hstack([sparse.csr_array(numbers), indicators], format="csr")
    all_names = names + [records.indicator_names[k] for k in kept]
    # With categories in the layout, each combination of them would form a group of its own.
    measurements_only = (
        records.mostly_measured if choices.categories is None else not choices.categories
    )
    layout_features = np.arange(len(all_names))
    if measurements_only and len(records.measured):
        layout_features = records.measured
    log_names = tuple(names[k] for k in log_scaled)
    return MapFeatures(matrix, all_names, len(names), layout_features, log_names)


def _word_features(bag: BagOfWords, vectors: Vectors, choices: MapChoices) -> MapFeatures:
    """Drop stop words, weigh rare words more, and even out the lengths of the texts."""
    from scipy import sparse
    from sklearn.feature_extraction.text import TfidfTransformer

    if choices.stop_words == "keep" or vectors.source_indices is None:
        return MapFeatures.using_all(vectors.matrix, vectors.names, 0)
    kept = np.flatnonzero(~are_stop_words(bag, vectors.source_indices, choices.language))
    weighing = TfidfTransformer(norm=None, use_idf=choices.weighting != "tfidf")
    matrix = sparse.csr_array(weighing.fit_transform(vectors.matrix[:, kept]))
    lengths = np.sqrt((matrix * matrix).sum(axis=1))
    least_length = np.sqrt(_FULL_TEXT_WORDS * np.mean(matrix.data**2))
    if choices.weighting == "tfidf":
        least_length = 0.0
    matrix.data /= np.repeat(np.maximum(lengths, least_length), np.diff(matrix.indptr))
    return MapFeatures.using_all(matrix, [vectors.names[k] for k in kept], 0)


def map_features(
    items: Items, vectors: Vectors, choices: MapChoices, periods: Mapping[str, float]
) -> MapFeatures:
    """Adjust the vectors for the map. `periods` has the period of each circular column."""
    if isinstance(items.content, Records):
        return _record_features(items.content, choices, periods)
    if isinstance(items.content, BagOfWords):
        return _word_features(items.content, vectors, choices)
    return MapFeatures.using_all(vectors.matrix, vectors.names, len(vectors.names))


def _reduced_space(matrix: Any, progress: Progress) -> SearchSpace:
    """The leading principal components, and how far each item lies from their subspace."""
    projection, mean = project(matrix, progress, MOST_DIMENSIONS), matrix.mean(axis=0)
    squares = (matrix * matrix).sum(axis=1) - 2 * (matrix @ mean) + mean @ mean
    residual_distance = np.sqrt(np.maximum(squares - (projection.scores**2).sum(axis=1), 0))
    return SearchSpace(
        projection.scores, np.ones(len(residual_distance), bool), None, residual_distance
    )


def _topic_scores(matrix: Any, progress: Progress) -> np.ndarray:
    """The texts' principal components, up to the steepest drop in explained variance.

    Those tend to be topics. Later components follow single words and set phrases.
    """
    projection = project(matrix, progress, _MOST_TOPICS)
    falls = projection.explained[1:-1] / projection.explained[2:]
    return projection.scores[:, : 2 + falls.argmax()] if len(falls) else projection.scores


def space_of(
    items: Items, adjusted: MapFeatures, features: np.ndarray, progress: Progress
) -> SearchSpace:
    """The coordinates in which to search these `features` for groups or odd rows."""
    content, matrix, placed = items.content, adjusted.submatrix(features), np.ones(len(items), bool)
    if isinstance(content, Records) and features.max() < adjusted.numeric_count:
        placed = ~np.isnan(content.numbers[:, features]).all(axis=1)
        if not placed.any():
            placed[:] = True
    elif isinstance(content, BagOfWords):
        return SearchSpace(_topic_scores(matrix, progress), np.diff(matrix.indptr) > 0, None)
    if len(features) > _MOST_UNREDUCED:
        return replace(_reduced_space(matrix, progress), placed=placed)
    points = matrix if isinstance(matrix, np.ndarray) else matrix.toarray()
    pixels = isinstance(content, Signals) and content.are_images
    return SearchSpace(points, placed, features, whiten=not pixels)

"""Rows that are unlike all others, and in what way."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from nbfreq_desktop.engine.clustering.neighbours import nearest, searched_rows
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.topics.map.models.geometry import SearchSpace
from nbfreq_desktop.topics.map.vectors.words import BagOfWords

# A row is scored by the distance to its third nearest, so that two like errors cannot hide each
# other.
_NEIGHBOUR_RANK = 3
#: A row with at least this score is called odd. A few normal samples in a hundred have such a row.
ODD_THRESHOLD = 5.0
# The smallest unit for scores, in SDs within a group. Among many rows the distances to neighbours
# vary so little that their own spread would make every slight gap look odd.
_MIN_SCALE = 0.45
# At most this share of the rows is called odd.
_MOST_SHARE = 0.1
# At least this share of the rows is kept when the covariance is estimated without the farthest.
_LEAST_KEPT = 0.85
_MAD_TO_SD = 1.4826


@dataclass(frozen=True)
class Reason:
    """Why an item is odd. `feature` and `other_feature` index a `SearchSpace`'s coordinates."""

    feature: int
    higher: bool
    #: How many SDs it lies from what is expected.
    size: float
    #: Whether the value is odd among all rows, given `other_feature`, or given the rest of its row.
    compared_with: Literal["all", "one", "rest"]
    other_feature: int = 0


@dataclass(frozen=True, eq=False)
class Oddness:
    """An outlier score for each item."""

    #: A robust z-score of the distance to the item's neighbours; NaN if the item has no position.
    scores: np.ndarray
    #: Each item minus its group's mean, and the inverse covariance of those; None for texts.
    residuals: np.ndarray | None = None
    precision: np.ndarray | None = None

    @property
    def ranked(self) -> np.ndarray:
        """The items that have a score, the oddest first."""
        return np.argsort(-self.scores, kind="stable")[: np.isfinite(self.scores).sum()]

    @property
    def count(self) -> int:
        """The number of odd items: those over the threshold, up to a tenth of all."""
        return min(
            int((self.scores >= ODD_THRESHOLD).sum()), max(int(_MOST_SHARE * len(self.scores)), 1)
        )


def _robust_z_scores(values: np.ndarray, min_scale: float) -> np.ndarray:
    """Distances from the median, in SDs as estimated from the median absolute deviation."""
    middle = np.median(values)
    return (values - middle) / max(_MAD_TO_SD * np.median(abs(values - middle)), min_scale)


def _robust_precision(residuals: np.ndarray, whiten: bool) -> np.ndarray:
    """The inverse covariance matrix of the residuals, refitted without the farthest rows.

    Without `whiten` it is a multiple of the identity, so that columns keep their relative sizes.
    """
    from scipy.stats import chi2

    kept, width = residuals, residuals.shape[1]
    for _ in range(3):
        covariance = kept.T @ kept / len(kept)
        if not whiten:
            return np.eye(width) / max(covariance.trace() / width, 1e-300)
        # Regularise by the variance of all rows, since a column may be constant in the kept ones.
        floor = np.maximum(np.mean(residuals**2, axis=0), 1e-300)
        precision = np.linalg.inv(covariance + np.diag((0.01 + width / len(kept) / 4) * floor))
        squared_distances = np.einsum("ij,ij->i", residuals @ precision, residuals)
        cutoff = np.median(squared_distances) * chi2.ppf(0.99, width) / chi2.median(width)
        kept = residuals[
            squared_distances <= max(cutoff, np.quantile(squared_distances, _LEAST_KEPT))
        ]
    return precision


def oddness(space: SearchSpace, labels: np.ndarray, progress: Progress = silent) -> Oddness:
    """Score each item by its distance to its neighbours. `labels` has each item's group.

    Distances allow for the correlations between columns, and for each group's own spread.
    """
    points = (
        space.points
        if space.residual_distance is None
        else np.c_[space.points, space.residual_distance]
    )
    points = (points - points.mean(axis=0)) * (np.ptp(points, axis=0) > 0)
    means = np.array([points[labels == k].mean(axis=0) for k in range(1, labels.max() + 1)])
    groups = np.where(labels > 0, labels - 1, nearest(points, means, 1)[1][:, 0])
    residuals, scores = points - means[groups], np.full(len(points), np.nan)
    precision = _robust_precision(residuals[space.placed], space.whiten)
    whitened, groups = points[space.placed] @ np.linalg.cholesky(precision), groups[space.placed]
    sample = searched_rows(whitened)
    if len(sample) > 2 * _NEIGHBOUR_RANK:
        distances = nearest(whitened, whitened[sample], _NEIGHBOUR_RANK + 1, progress)[0]
        # A row that is in the sample finds itself first, which does not count.
        isolation = np.where(distances[:, 0] < 1e-6, distances[:, -1], distances[:, -2])
        overall_median = np.median(isolation)
        for group in np.unique(groups):
            group_median = np.median(isolation[groups == group])
            isolation[groups == group] /= (
                max(group_median / overall_median, 1) if overall_median else 1
            )
        # With few rows for each column, the covariance is itself uncertain.
        small_sample_factor = 1 + 1.5 * whitened.shape[1] / len(whitened) if space.whiten else 1
        scores[space.placed] = _robust_z_scores(isolation, _MIN_SCALE) / small_sample_factor
    return Oddness(scores, residuals, precision)


def text_oddness(bag: BagOfWords) -> Oddness:
    """Score each text by how much rarer its words are than is usual for a text of its length."""
    present = bag.counts.sign()
    lengths, surprisal = present.sum(axis=1), -np.log(present.mean(axis=0))
    sums, scores = present @ surprisal, np.full(len(lengths), np.nan)
    if (has_words := lengths > 0).any():
        excess = (sums - lengths * sums.sum() / lengths.sum())[has_words] / np.sqrt(
            lengths[has_words]
        )
        scores[has_words] = _robust_z_scores(excess, 1.0)
    return Oddness(scores)


def rarest_words(bag: BagOfWords, item: int, most: int) -> list[str]:
    """Up to `most` words of one text, the rarest in all the texts first."""
    words = [k for k in bag.counts[[item]].indices if " " not in bag.words[k]]
    return [bag.words[k] for k in sorted(words, key=bag.totals.__getitem__)[:most]]


def reasons(
    space: SearchSpace, result: Oddness, items: np.ndarray, known: np.ndarray
) -> list[Reason]:
    """For each of the `items`, the feature that the rest of its row predicts worst.

    `known` is a mask of items by coordinates, which is false where a value must not be named.
    """
    assert result.residuals is not None and result.precision is not None
    points = space.points - space.points.mean(axis=0)
    points /= np.maximum(points.std(axis=0), 1e-300)
    correlations = np.clip(points.T @ points / len(points), -0.995, 0.995)
    conditional_z_scores = (
        result.residuals[items] @ result.precision / np.sqrt(result.precision.diagonal())
    )
    explained = []
    for row, conditional_z, mask in zip(
        points[items], conditional_z_scores, known[items], strict=True
    ):
        # Where two features contradict each other, name the more extreme one.
        feature = int((abs(conditional_z) * (1 + 0.1 * abs(row)) * mask).argmax())
        sign, size = np.sign(conditional_z[feature]), float(abs(conditional_z[feature]))
        marginal_z = sign * row[feature]
        pairwise_z = (
            sign
            * (row[feature] - correlations[feature] * row)
            / np.sqrt(1 - correlations[feature] ** 2)
        )
        pairwise_z[feature] = 0
        other_feature = int((pairwise_z * mask).argmax())
        # Give the simplest comparison that accounts for most of the deviation.
        compared_with: Literal["all", "one", "rest"] = "rest"
        if marginal_z >= min(3, 0.9 * size) or (
            marginal_z >= 2 and marginal_z >= 0.8 * pairwise_z[other_feature]
        ):
            compared_with = "all"
        elif pairwise_z[other_feature] >= max(1.5, 1.1 * marginal_z):
            compared_with = "one"
        explained.append(Reason(feature, bool(sign > 0), size, compared_with, other_feature))
    return explained

"""Rows that are unlike all others, and in what way."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from nbfreq_desktop.engine.clustering.neighbours import nearest, searched_rows
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.topics.map.models.geometry import Space
from nbfreq_desktop.topics.map.vectors.words import BagOfWords

#: A row is judged by its distance to the third nearest, so that two slips do not hide each other.
NEIGHBOUR = 3
#: From this oddness on, a row is called odd. A few normal clouds in a hundred have one.
ODD = 5.0
# In SDs within a group. Among many rows the usual gaps are tiny, and no yardstick.
_LEAST_UNIT = 0.45
_MOST_SHARE, _LEAST_KEPT = 0.1, 0.85
_ROBUST_SD = 1.4826


@dataclass(frozen=True)
class Reason:
    """`feature` and `given` are coordinates of the `Space`."""

    feature: int
    higher: bool
    #: How many SDs it lies from what is expected.
    size: float
    #: What it is odd beside: all rows, one other feature, or the rest of its row together.
    beside: Literal["all", "one", "rest"]
    given: int = 0


@dataclass(frozen=True, eq=False)
class Oddness:
    #: How far each item's nearest rows are beyond the usual, in SDs; NaN where it has no place.
    scores: np.ndarray
    #: Each item less its group's mean, and their precision matrix; None for texts.
    residuals: np.ndarray | None = None
    precision: np.ndarray | None = None

    @property
    def ranked(self) -> np.ndarray:
        """The items that have a score, the oddest first."""
        return np.argsort(-self.scores, kind="stable")[: np.isfinite(self.scores).sum()]

    @property
    def count(self) -> int:
        """Of odd rows, which are few by their nature."""
        return min(int((self.scores >= ODD).sum()), max(int(_MOST_SHARE * len(self.scores)), 1))


def _standard(values: np.ndarray, least_unit: float) -> np.ndarray:
    middle = np.median(values)
    return (values - middle) / max(_ROBUST_SD * np.median(abs(values - middle)), least_unit)


def _precision(residuals: np.ndarray, whiten: bool) -> np.ndarray:
    """Of the rows less their farthest few. Without `whiten` they keep their relative sizes."""
    from scipy.stats import chi2

    kept, width = residuals, residuals.shape[1]
    for _ in range(3):
        scatter = kept.T @ kept / len(kept)
        if not whiten:
            return np.eye(width) / max(scatter.trace() / width, 1e-300)
        # A column that is nearly constant in the kept rows still has its spread among all.
        floor = np.maximum(np.mean(residuals**2, axis=0), 1e-300)
        precision = np.linalg.inv(scatter + np.diag((0.01 + width / len(kept) / 4) * floor))
        far = np.einsum("ij,ij->i", residuals @ precision, residuals)
        usual = np.median(far) * chi2.ppf(0.99, width) / chi2.median(width)
        kept = residuals[far <= max(usual, np.quantile(far, _LEAST_KEPT))]
    return precision


def oddness(space: Space, labels: np.ndarray, progress: Progress = silent) -> Oddness:
    """Distances allow for the columns' correlations, and for each group's own spread."""
    points = space.points if space.rest is None else np.c_[space.points, space.rest]
    points = (points - points.mean(axis=0)) * (np.ptp(points, axis=0) > 0)
    means = np.array([points[labels == k].mean(axis=0) for k in range(1, labels.max() + 1)])
    groups = np.where(labels > 0, labels - 1, nearest(points, means, 1)[1][:, 0])
    residuals, scores = points - means[groups], np.full(len(points), np.nan)
    precision = _precision(residuals[space.placed], space.whiten)
    white, groups = points[space.placed] @ np.linalg.cholesky(precision), groups[space.placed]
    among = searched_rows(white)
    if len(among) > 2 * NEIGHBOUR:
        distances = nearest(white, white[among], NEIGHBOUR + 1, progress)[0]
        # A row that was searched is its own nearest.
        lonely = np.where(distances[:, 0] < 1e-6, distances[:, -1], distances[:, -2])
        usual = np.median(lonely)
        for group in np.unique(groups):
            own = np.median(lonely[groups == group])
            lonely[groups == group] /= max(own / usual, 1) if usual else 1
        # With few rows to a column, the yardstick itself is uncertain.
        doubt = 1 + 1.5 * white.shape[1] / len(white) * space.whiten
        scores[space.placed] = _standard(lonely, _LEAST_UNIT) / doubt
    return Oddness(scores, residuals, precision)


def text_oddness(bag: BagOfWords) -> Oddness:
    """By how much rarer a text's words are than as many words usually are."""
    present = bag.counts.sign()
    lengths, surprise = present.sum(axis=1), -np.log(present.mean(axis=0))
    sums, scores = present @ surprise, np.full(len(lengths), np.nan)
    if (worded := lengths > 0).any():
        excess = (sums - lengths * sums.sum() / lengths.sum())[worded] / np.sqrt(lengths[worded])
        scores[worded] = _standard(excess, 1.0)
    return Oddness(scores)


def rarest_words(bag: BagOfWords, item: int, most: int) -> list[str]:
    own = [k for k in bag.counts[[item]].indices if " " not in bag.words[k]]
    return [bag.words[k] for k in sorted(own, key=bag.totals.__getitem__)[:most]]


def reasons(space: Space, found: Oddness, items: np.ndarray, known: np.ndarray) -> list[Reason]:
    """For each item, the feature that the rest of its row least predicts. `known` masks gaps."""
    assert found.residuals is not None and found.precision is not None
    points = space.points - space.points.mean(axis=0)
    points /= np.maximum(points.std(axis=0), 1e-300)
    links = np.clip(points.T @ points / len(points), -0.995, 0.995)
    surprises = found.residuals[items] @ found.precision / np.sqrt(found.precision.diagonal())
    explained = []
    for row, surprise, mask in zip(points[items], surprises, known[items], strict=True):
        # Where two features are at odds, the more extreme of them is named.
        feature = int((abs(surprise) * (1 + 0.1 * abs(row)) * mask).argmax())
        sign, size = np.sign(surprise[feature]), float(abs(surprise[feature]))
        alone = sign * row[feature]
        paired = sign * (row[feature] - links[feature] * row) / np.sqrt(1 - links[feature] ** 2)
        paired[feature] = 0
        given = int((paired * mask).argmax())
        beside: Literal["all", "one", "rest"] = "rest"
        if alone >= min(3, 0.9 * size) or (alone >= 2 and alone >= 0.8 * paired[given]):
            beside = "all"
        elif paired[given] >= max(1.5, 1.1 * alone):
            beside = "one"
        explained.append(Reason(feature, bool(sign > 0), size, beside, given))
    return explained

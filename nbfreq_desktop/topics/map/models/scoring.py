"""How well a classifier did on unseen rows, by measures that allow for unequal class sizes."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nbfreq_desktop.topics.map.models.classifier import CrossValidation

_Z_95 = 1.959964


class Rate(NamedTuple):
    """A share from 0 to 1 with its 95% interval; NaN where it is undefined."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class ClassScore:
    """How well one class is told from all the others."""

    name: str
    rows: int
    #: The share of the class that was found.
    recall: Rate
    #: The share of the rows predicted as this class that belong to it.
    precision: Rate
    #: The area under the ROC curve.
    auc: Rate


@dataclass(frozen=True)
class Scores:
    classes: list[ClassScore]
    accuracy: Rate
    #: Balanced accuracy, the mean of the classes' recalls. Guessing gets `chance`.
    balanced: Rate
    #: The mean of the classes' areas, each against all the others.
    auc: Rate

    @property
    def chance(self) -> float:
        return 1 / len(self.classes)


def _wilson_interval(hits: float, rows: float) -> Rate:
    if not rows:
        return Rate(np.nan, np.nan, np.nan)
    centre = (hits + _Z_95**2 / 2) / (rows + _Z_95**2)
    half = _Z_95 / (rows + _Z_95**2) * np.sqrt(hits * (rows - hits) / rows + _Z_95**2 / 4)
    return Rate(float(hits / rows), float(max(centre - half, 0)), float(min(centre + half, 1)))


def _mean_of_rates(rates: list[Rate]) -> Rate:
    """The mean of independent rates, with an interval by Zou and Donner's MOVER (2008)."""
    values, lows, highs = np.transpose(rates)
    below, above = (np.linalg.norm(ends - values) / len(rates) for ends in (lows, highs))
    return Rate(float(values.mean()), float(values.mean() - below), float(values.mean() + above))


def _auc(scores: np.ndarray, in_class: np.ndarray) -> Rate:
    """The area under the ROC curve for the rows that `in_class` masks.

    DeLong's variance gives an effective number of rows, and that a Wilson interval, which stays
    between 0 and 1.
    """
    from scipy.stats import rankdata

    ranks, positives, negatives = rankdata(scores), in_class.sum(), (~in_class).sum()
    beats = (ranks[in_class] - rankdata(scores[in_class])) / negatives
    beaten = (ranks[~in_class] - rankdata(scores[~in_class])) / positives
    area, variance = beats.mean(), beats.var() / positives + beaten.var() / negatives
    effective_rows = area * (1 - area) / variance if variance > 0 else min(positives, negatives)
    return _wilson_interval(area * effective_rows, effective_rows)


def scores_of(validation: CrossValidation) -> Scores:
    """Accuracy, recall, precision and AUC over all the folds, each with its 95% interval."""
    counts, tested = validation.confusion(), validation.folds >= 0
    scores, truth = np.nan_to_num(validation.scores[tested], nan=-np.inf), validation.truth[tested]
    classes = [
        ClassScore(
            name,
            int(counts[k].sum()),
            _wilson_interval(counts[k, k], counts[k].sum()),
            _wilson_interval(counts[k, k], counts[:, k].sum()),
            _auc(scores[:, k], truth == k),
        )
        for k, name in enumerate(validation.classes)
        if counts[k].any()
    ]
    # The classes' areas come from the same rows and are not independent, so their limits are simply
    # averaged.
    auc = Rate(*np.mean([each.auc for each in classes], axis=0).tolist())
    balanced = _mean_of_rates([each.recall for each in classes])
    return Scores(classes, _wilson_interval(counts.trace(), counts.sum()), balanced, auc)

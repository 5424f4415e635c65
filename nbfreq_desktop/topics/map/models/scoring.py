"""How well a classifier did on unseen rows, in figures that hold when classes differ in size."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nbfreq_desktop.topics.map.models.classifier import CrossValidation

_Z = 1.959964


class Rate(NamedTuple):
    """A share from 0 to 1 with its 95% interval; NaN where it is undefined."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class ClassScore:
    name: str
    rows: int
    #: The share of the class that was found, and of the rows given this class that belong to it.
    recall: Rate
    precision: Rate
    auc: Rate


@dataclass(frozen=True)
class Scores:
    classes: list[ClassScore]
    accuracy: Rate
    #: The mean of the classes' recalls. Guessing gets `chance`, whatever the classes' sizes.
    balanced: Rate
    #: The mean of the classes' areas, each against all the others.
    auc: Rate

    @property
    def chance(self) -> float:
        return 1 / len(self.classes)


def wilson(hits: float, rows: float) -> Rate:
    if not rows:
        return Rate(np.nan, np.nan, np.nan)
    centre = (hits + _Z**2 / 2) / (rows + _Z**2)
    half = _Z / (rows + _Z**2) * np.sqrt(hits * (rows - hits) / rows + _Z**2 / 4)
    return Rate(float(hits / rows), float(max(centre - half, 0)), float(min(centre + half, 1)))


def _mean(rates: list[Rate]) -> Rate:
    """Of independent shares, from the distances to their own limits (Zou and Donner's MOVER)."""
    values, lows, highs = np.transpose(rates)
    below, above = (np.linalg.norm(ends - values) / len(rates) for ends in (lows, highs))
    return Rate(float(values.mean()), float(values.mean() - below), float(values.mean() + above))


def _auc(scores: np.ndarray, own: np.ndarray) -> Rate:
    """DeLong's variance, turned into Wilson's interval so that it stays within 0 and 1."""
    from scipy.stats import rankdata

    ranks, inside, outside = rankdata(scores), own.sum(), (~own).sum()
    beats = (ranks[own] - rankdata(scores[own])) / outside
    beaten = (ranks[~own] - rankdata(scores[~own])) / inside
    area, variance = beats.mean(), beats.var() / inside + beaten.var() / outside
    rows = area * (1 - area) / variance if variance > 0 else min(inside, outside)
    return wilson(area * rows, rows)


def scores_of(validation: CrossValidation) -> Scores:
    counts, tested = validation.confusion(), validation.folds >= 0
    scores, truth = np.nan_to_num(validation.scores[tested], nan=-np.inf), validation.truth[tested]
    classes = [
        ClassScore(
            name,
            int(counts[k].sum()),
            wilson(counts[k, k], counts[k].sum()),
            wilson(counts[k, k], counts[:, k].sum()),
            _auc(scores[:, k], truth == k),
        )
        for k, name in enumerate(validation.classes)
        if counts[k].any()
    ]
    # The areas rest on the same rows, so their limits are averaged as they stand.
    auc = Rate(*np.mean([each.auc for each in classes], axis=0).tolist())
    balanced = _mean([each.recall for each in classes])
    return Scores(classes, wilson(counts.trace(), counts.sum()), balanced, auc)

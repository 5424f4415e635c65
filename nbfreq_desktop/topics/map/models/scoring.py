"""How well a classifier did on unseen rows, by measures that allow for unequal class sizes."""

from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine.intervals import Estimate, freedom_discount, wilson_interval
from nbfreq_desktop.engine.sample.design import Design
from nbfreq_desktop.topics.map.models.classifier import CrossValidation
from nbfreq_desktop.topics.map.models.folds import blocks_by_class, blocks_of

# DeLong's variance can be near zero by luck in a class of a few rows. So the AUC is never taken to
# rest on more than this many times the smaller side, where chance gives three.
_MOST_AUC_WORTH = 5
# In time, the scores are residuals about a classifier and not about one mean, which hides more of
# their autocorrelation. Tuned, on steady series that were called before and after.
_FITTED_MEANS = 3


_UNDEFINED = Estimate()


@dataclass(frozen=True)
class ClassScore:
    """How well one class is told from all the others."""

    name: str
    rows: int
    #: The share of the class that was found.
    recall: Estimate
    #: The share of the rows predicted as this class that belong to it.
    precision: Estimate
    #: The area under the ROC curve.
    auc: Estimate
    #: Whether it has one row, subject or stretch of time only, and so was never both learned and
    #: tested. It then has no AUC.
    is_lone: bool


@dataclass(frozen=True)
class Scores:
    classes: list[ClassScore]
    accuracy: Estimate
    #: Balanced accuracy, the mean of the classes' recalls. Guessing gets `chance`.
    balanced: Estimate
    #: The mean of the classes' areas, each against all the others.
    auc: Estimate

    @property
    def chance(self) -> float:
        return 1 / len(self.classes)


def _effective_rows(design: Design, *measures: np.ndarray) -> float:
    """How many independent rows these rows are worth, by the most dependent of the measures.

    As in Korn and Graubard (1998), the number is lowered for the few degrees of freedom of its
    estimate. Rows are never worth less than their subjects.
    """
    rows = len(measures[0])
    if design.subjects is None and design.times is None:
        return rows
    subjects = 1.0
    if design.subjects is not None:
        subjects = rows**2 / float((np.bincount(design.subjects) ** 2).sum())
    if rows < 2 or design.subject_count == 1:
        return subjects
    worth, freedom = float(rows), rows - 1.0
    for measure in measures:
        variance = design.variance_of_mean(measure, _FITTED_MEANS)
        freedom = min(freedom, variance.degrees_of_freedom)
        if variance.value > 0:
            worth = min(worth, measure.var(ddof=1) / variance.value)
    return max(subjects, worth * freedom_discount(rows, freedom))


def _share(hits: np.ndarray, among: np.ndarray, scores: np.ndarray, design: Design) -> Estimate:
    """The share of hits among the rows of a mask.

    Hits that are all alike say nothing of how dependent the rows are, so their scores count too.
    """
    from scipy.stats import rankdata

    if not among.any():
        return _UNDEFINED
    rows = _effective_rows(design.take(among), hits[among].astype(float), rankdata(scores[among]))
    return wilson_interval(hits[among].mean(), rows)


def _mean_of_rates(rates: list[Estimate]) -> Estimate:
    """The mean of independent rates, with an interval by Zou and Donner's MOVER (2008)."""
    values, lows, highs = np.transpose(rates)
    below, above = (np.linalg.norm(ends - values) / len(rates) for ends in (lows, highs))
    return Estimate(
        float(values.mean()), float(values.mean() - below), float(values.mean() + above)
    )


def _auc(scores: np.ndarray, in_class: np.ndarray, design: Design) -> Estimate:
    """The area under the ROC curve for the rows that `in_class` masks.

    DeLong's variance gives an effective number of rows, and that a Wilson interval, which stays
    between 0 and 1.
    """
    from scipy.stats import rankdata

    ranks, positives, negatives = rankdata(scores), in_class.sum(), (~in_class).sum()
    beats = (ranks[in_class] - rankdata(scores[in_class])) / negatives
    beaten = (ranks[~in_class] - rankdata(scores[~in_class])) / positives
    worth = (
        _effective_rows(design.take(in_class), beats),
        _effective_rows(design.take(~in_class), beaten),
    )
    area, variance = beats.mean(), beats.var() / worth[0] + beaten.var() / worth[1]
    if variance > 0:
        return wilson_interval(
            area, min(area * (1 - area) / variance, _MOST_AUC_WORTH * min(worth))
        )
    sides = (_effective_rows(design.take(side), ranks[side]) for side in (in_class, ~in_class))
    return wilson_interval(area, min(sides))


def scores_of(validation: CrossValidation) -> Scores:
    """Accuracy, recall, precision and AUC over all the folds, each with its 95% interval.

    The intervals allow for subjects or time.
    """
    tested = validation.folds >= 0
    scores, truth = np.nan_to_num(validation.scores[tested], nan=-np.inf), validation.truth[tested]
    design, predicted = validation.design.take(tested), validation.predicted[tested]
    hits = predicted == truth
    spread = blocks_by_class(blocks_of(validation.design, validation.truth)[tested], truth)
    classes = [
        ClassScore(
            name,
            int((truth == k).sum()),
            _share(hits, truth == k, scores[:, k], design),
            _share(hits, predicted == k, scores[:, k], design),
            _auc(scores[:, k], truth == k, design) if spread[k] > 1 else _UNDEFINED,
            bool(spread[k] == 1),
        )
        for k, name in enumerate(validation.classes)
        if (truth == k).any()
    ]
    # The classes' areas come from the same rows and are not independent, so their limits are simply
    # averaged.
    auc = Estimate(*np.mean([each.auc for each in classes if not each.is_lone], axis=0).tolist())
    balanced = _mean_of_rates([each.recall for each in classes])
    own_scores = scores[np.arange(len(truth)), truth]
    return Scores(classes, _share(hits, truth >= 0, own_scores, design), balanced, auc)

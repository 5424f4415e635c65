"""Logistic regression, judged only on rows that it has not seen."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.features.choices import Choices
from nbfreq_desktop.features.items import Items
from nbfreq_desktop.features.signals import Signals
from nbfreq_desktop.features.threads import one_thread
from nbfreq_desktop.features.vectors import uses_tokens, vectors_of
from nbfreq_desktop.progress import Progress, part, silent, stages

FOLDS = 5
FEWEST_LABELLED = 10
_MOST_ITERATIONS, _FEW_WEIGHTS = 1_000, 400
# Multiplications between two reports of progress.
_ROUND = 1e8
NEVER_TESTED, UNLABELLED = -1, -2


@dataclass(frozen=True, eq=False)
class Verdict:
    """The 80/20 split is the first of the five folds. Its model gives the `weights`."""

    classes: list[str]
    #: Each item's fold, or `NEVER_TESTED` or `UNLABELLED`.
    folds: np.ndarray
    #: Each item's place in `classes`; -1 where it has none.
    truth: np.ndarray
    #: Items by classes: the log-odds from the model that did not see the item, or NaN.
    scores: np.ndarray
    #: Classes by features.
    weights: np.ndarray
    names: list[str]
    settled: bool

    def confusion(self, fold: int | None = None) -> np.ndarray:
        """True classes by predicted ones, in one fold or in all."""
        tested = self.folds >= 0 if fold is None else self.folds == fold
        size = len(self.classes)
        pairs = self.truth[tested] * size + np.nanargmax(self.scores[tested], axis=1)
        return np.bincount(pairs, minlength=size * size).reshape(size, size)

    def accuracy(self, fold: int | None = None) -> float:
        counts = self.confusion(fold)
        return float(counts.trace() / counts.sum())

    def baseline(self, fold: int | None = None) -> float:
        """The accuracy of always guessing the commonest class."""
        sizes = self.confusion(fold).sum(axis=1)
        return float(sizes[self.commonest] / sizes.sum())

    @property
    def commonest(self) -> int:
        return int(np.bincount(self.truth[self.folds >= 0]).argmax())

    @property
    def training_rows(self) -> int:
        return int(np.count_nonzero((self.folds != 0) & (self.folds != UNLABELLED)))

    @property
    def too_many_features(self) -> bool:
        return len(self.names) > self.training_rows


def folds_of(items: Items, choices: Choices) -> np.ndarray:
    """Each class is dealt evenly over the folds. A picked token's source only ever trains."""
    folds = np.where(items.labels < 0, UNLABELLED, 0)
    if isinstance(items.content, Signals) and uses_tokens(items, choices):
        for source in map(items.content.source_of, choices.picked):
            if source is not None and folds[source] == 0:
                folds[source] = NEVER_TESTED
    dealt = np.random.default_rng(choices.seed).permutation(np.flatnonzero(folds == 0))
    if len(dealt) < FEWEST_LABELLED or (np.bincount(items.labels[dealt]) > 1).sum() < 2:
        raise UserError(
            f"Classifying needs at least {FEWEST_LABELLED} labelled rows, with two classes that "
            "each occur twice; choose another label column, or show more classes."
        )
    folds[dealt[np.argsort(items.labels[dealt], kind="stable")]] = np.arange(len(dealt)) % FOLDS
    return folds


def classify(items: Items, choices: Choices, progress: Progress = silent) -> Verdict:
    if choices.label is None:
        raise UserError("A classifier learns to tell classes apart; choose a label column first.")
    folds = folds_of(items, choices)
    present = np.unique(items.labels[items.labels >= 0])
    truth = np.where(items.labels < 0, -1, np.searchsorted(present, items.labels))
    scores, settled = np.full((len(items), len(present)), np.nan), True

    def trained(fold: int, learn_from_all: bool, each: Progress) -> tuple[Any, Any, list[str]]:
        nonlocal settled
        train = np.flatnonzero((folds != fold) & (folds != UNLABELLED))
        vectors = vectors_of(items, choices, None if learn_from_all else train, part(each, 0, 0.4))
        matrix = vectors.matrix
        if not vectors.sparse:
            # Centring changes only the intercept, and spares the solver many steps.
            matrix = matrix - matrix[train].mean(axis=0)
        unscaled = not choices.standardised
        model, done = _fit(matrix[train], truth[train], unscaled, part(each, 0.4, 1))
        settled &= done
        return model, matrix, vectors.names

    # The split comes last, and so leaves its model behind.
    for fold, each in stages(range(FOLDS)[::-1], part(progress, 0, 0.9)):
        model, matrix, names = trained(fold, False, each)
        test = np.flatnonzero(folds == fold)
        scores[np.ix_(test, model.classes_)] = _log_odds(model.decision_function(matrix[test]))
    if uses_tokens(items, choices) and choices.learned:
        # Each fold learns tokens of its own, and their weights would mean nothing to the user.
        model, _, names = trained(0, True, part(progress, 0.9, 1))
    weights, two = np.zeros((len(present), len(names))), len(model.classes_) == 2
    weights[model.classes_] = np.r_[-model.coef_, model.coef_] if two else model.coef_
    classes = [items.classes[label] for label in present]
    return Verdict(classes, folds, truth, scores, weights, names, settled)


def _fit(matrix: Any, truth: np.ndarray, unscaled: bool, progress: Progress) -> tuple[Any, bool]:
    """The model, and whether it converged. A large one is fitted in rounds, for Cancel's sake."""
    from scipy.linalg import LinAlgWarning
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    lines = len(np.unique(truth))
    lines = 1 if lines == 2 else lines
    cost, solver, least, most = max(matrix.size, 1) * lines, "lbfgs", 10, _MOST_ITERATIONS
    if unscaled and (weights := lines * matrix.shape[1]) <= _FEW_WEIGHTS:
        # Newton's method takes dearer steps, but is not slowed by features of unlike size.
        cost, solver, least, most = cost * weights / 8, "newton-cholesky", 2, 100
    iterations = int(np.clip(_ROUND / cost, least, most))
    model = LogisticRegression(solver=solver, max_iter=iterations, warm_start=True)
    # Not `catch_warnings`, which is unsafe among threads.
    for category in (ConvergenceWarning, LinAlgWarning):
        warnings.filterwarnings("ignore", category=category)
    with one_thread():
        for done in range(most // iterations):
            progress(1 - 0.7**done)
            if model.fit(matrix, truth).n_iter_.max() < iterations:
                return model, True
    return model, False


def _log_odds(decision: np.ndarray) -> np.ndarray:
    """Of each class against all the others."""
    if decision.ndim == 1:
        return np.c_[-decision, decision]
    others = (np.delete(decision, k, axis=1) for k in range(decision.shape[1]))
    return decision - np.column_stack([np.logaddexp.reduce(rest, axis=1) for rest in others])

"""Logistic regression or a support vector machine, judged only on rows that it has not seen."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from nbfreq_desktop.engine.sample.design import Design
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.isolation import call_in_subprocess
from nbfreq_desktop.progress import Progress, part, silent, stages
from nbfreq_desktop.study.setup.map_choices import MapChoices
from nbfreq_desktop.topics.map.models.folds import UNLABELLED, folds_of
from nbfreq_desktop.topics.map.models.novelty import unlike_training
from nbfreq_desktop.topics.map.threads import one_thread
from nbfreq_desktop.topics.map.vectors.building import Vectors, uses_tokens, vectors_of
from nbfreq_desktop.topics.map.vectors.items import Items

_MOST_ITERATIONS, _MOST_NEWTON_WEIGHTS = 1_000, 400
# Roughly how many multiplications a fit may do between two reports of progress.
_COST_PER_ROUND = 1e8
# Up to this many numbers times classes, a support vector machine fits in a second or two. A larger
# one is fitted in a child process.
_SVM_IN_PROCESS = 5e6
# Outside this range the solver's squares overflow or underflow, and it never returns.
_SVM_SMALLEST, _SVM_LARGEST = 1e-30, 1e30


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """The result of stratified cross-validation, in five folds or one for each of fewer blocks.

    Fold 0 doubles as the 80/20 split, and the model that was tested on it gives the `weights`.
    """

    classes: list[str]
    #: Each item's fold, or `NEVER_TESTED` or `UNLABELLED`.
    folds: np.ndarray
    #: Each item's index in `classes`; -1 if it has no label.
    truth: np.ndarray
    #: Items by classes: the log-odds from a model that did not see the item, or NaN.
    scores: np.ndarray
    #: Classes by features.
    weights: np.ndarray
    #: The names of the features.
    names: list[str]
    #: Whether every fit converged.
    converged: bool
    #: The factor that turns the model's margins into log-odds; 1 for logistic regression.
    margin_scale: float
    #: The items' subjects or times.
    design: Design
    #: A mask of the items without a label that are unlike all those with one.
    unlike: np.ndarray

    @property
    def fold_count(self) -> int:
        return int(self.folds.max()) + 1

    @property
    def predicted(self) -> np.ndarray:
        """Each item's likeliest class; -1 for one that was never tested."""
        scores = np.nan_to_num(self.scores, nan=-np.inf)
        return np.where(np.isnan(self.scores).all(axis=1), -1, scores.argmax(axis=1))

    def items_in_cell(self, true: int, predicted: int) -> np.ndarray:
        """The items in one cell of the confusion matrix."""
        return np.flatnonzero((self.truth == true) & (self.predicted == predicted))

    def confusion(self, fold: int | None = None) -> np.ndarray:
        """True classes by predicted ones, in one fold or in all."""
        tested = self.folds >= 0 if fold is None else self.folds == fold
        size = len(self.classes)
        pairs = self.truth[tested] * size + self.predicted[tested]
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
        """The index of the largest class among the tested items."""
        return int(np.bincount(self.truth[self.folds >= 0]).argmax())

    @property
    def training_rows(self) -> int:
        """The number of items that the 80/20 split trains on."""
        return int(np.count_nonzero((self.folds != 0) & (self.folds != UNLABELLED)))

    @property
    def too_many_features(self) -> bool:
        return len(self.names) > self.training_rows


def probabilities(scores: np.ndarray) -> np.ndarray:
    """Log-odds as probabilities. NaN gives 0."""
    return np.exp(-np.logaddexp(0, -np.nan_to_num(scores, nan=-np.inf)))


@dataclass(frozen=True, eq=False)
class _Trained:
    #: Items by classes; -inf for a class that was not among the training rows.
    margins: np.ndarray
    weights: np.ndarray
    vectors: Vectors
    converged: bool


def _classes(items: Items) -> tuple[list[str], np.ndarray]:
    """The classes that occur, and each item's place among them or -1."""
    present = np.unique(items.labels[items.labels >= 0])
    truth = np.where(items.labels < 0, -1, np.searchsorted(present, items.labels))
    return [items.classes[label] for label in present], truth


def _train(
    items: Items,
    choices: MapChoices,
    train: np.ndarray,
    progress: Progress,
    use_displayed_vectors: bool = False,
) -> _Trained:
    """Fit a model to the items `train`, and score every item with it.

    The vectors are learned from the training items. With `use_displayed_vectors` they are instead
    those that the user sees, which were learned from all items.
    """
    classes, truth = _classes(items)
    vectors = vectors_of(
        items, choices, None if use_displayed_vectors else train, part(progress, 0, 0.4)
    )
    matrix = vectors.matrix
    if not vectors.sparse:
        # Centring changes only the intercept, and spares the solver many steps.
        matrix = matrix - matrix[train].mean(axis=0)
    fit = _fit_svm if choices.model == "svm" else _fit_logistic
    model, converged = fit(matrix[train], truth[train], choices, part(progress, 0.4, 1))
    margins = np.full((len(items), len(classes)), -np.inf)
    weights = np.zeros((len(classes), len(vectors.names)))
    decisions = model.decision_function(matrix)
    is_binary = len(model.classes_) == 2
    margins[:, model.classes_] = np.c_[-decisions, decisions] / 2 if is_binary else decisions
    weights[model.classes_] = np.r_[-model.coef_, model.coef_] if is_binary else model.coef_
    return _Trained(margins, weights, vectors, converged)


def classify(
    items: Items, choices: MapChoices, progress: Progress = silent, design: Design | None = None
) -> CrossValidation:
    """Cross-validate the chosen classifier on the labelled items.

    Items without a label are scored by a model that is trained on all the labelled ones. Each of
    the subjects or stretches of time that `design` gives stays within one fold.
    """
    if choices.label is None:
        raise UserError("A classifier learns to tell classes apart; choose a label column first.")
    design = design or Design()
    folds, (classes, truth) = folds_of(items, choices, design), _classes(items)
    margins, converged = np.full((len(items), len(classes)), -np.inf), True
    unlike = np.zeros(len(items), bool)
    # Fold 0 comes last, so that `trained` ends as the model of the 80/20 split.
    tests = list(reversed(range(folds.max() + 1)))
    if (truth < 0).any():
        tests.insert(0, UNLABELLED)
    for fold, fold_progress in stages(tests, part(progress, 0, 0.9)):
        train = np.flatnonzero((folds != fold) & (truth >= 0))
        trained = _train(items, choices, train, fold_progress)
        margins[folds == fold] = trained.margins[folds == fold]
        converged &= trained.converged
        if fold == UNLABELLED:
            unlike = unlike_training(items, trained.vectors)
    if uses_tokens(items, choices) and choices.learned:
        # Each fold learns tokens of its own, and their weights would mean nothing to the user.
        trained = _train(items, choices, train, part(progress, 0.9, 1), use_displayed_vectors=True)
    tested = folds >= 0
    margin_scale = (
        _fit_margin_scale(margins[tested], truth[tested]) if choices.model == "svm" else 1.0
    )
    scores, weights = _log_odds(margin_scale * margins), margin_scale * trained.weights
    return CrossValidation(
        classes,
        folds,
        truth,
        scores,
        weights,
        trained.vectors.names,
        converged,
        margin_scale,
        design,
        unlike,
    )


def predict(
    items: Items, choices: MapChoices, margin_scale: float, progress: Progress = silent
) -> tuple[np.ndarray, np.ndarray]:
    """The items' log-odds by class, from a model that learned from every labelled item.

    Also returns a mask of the other items that are unlike those.
    """
    trained = _train(items, choices, np.flatnonzero(items.labels >= 0), progress)
    return _log_odds(margin_scale * trained.margins), unlike_training(items, trained.vectors)


def _ignore_convergence_warnings() -> None:
    """Set the filters for good, since `warnings.catch_warnings` is not thread-safe."""
    from scipy.linalg import LinAlgWarning
    from sklearn.exceptions import ConvergenceWarning

    for category in (ConvergenceWarning, LinAlgWarning):
        warnings.filterwarnings("ignore", category=category)


def _fit_logistic(
    matrix: Any, truth: np.ndarray, choices: MapChoices, progress: Progress
) -> tuple[Any, bool]:
    """The fitted model, and whether it converged.

    A large one is fitted a few iterations at a time, so that the user can cancel in between.
    """
    from sklearn.linear_model import LogisticRegression

    class_count = len(np.unique(truth))
    weight_rows = 1 if class_count == 2 else class_count
    cost = max(matrix.size, 1) * weight_rows
    solver = "lbfgs"
    min_iterations = 10
    max_iterations = _MOST_ITERATIONS
    if (
        not choices.standardised
        and (weights := weight_rows * matrix.shape[1]) <= _MOST_NEWTON_WEIGHTS
    ):
        # Each step of Newton's method costs more, but unscaled features do not slow it down.
        cost, solver, min_iterations, max_iterations = cost * weights / 8, "newton-cholesky", 2, 100
    iterations = int(np.clip(_COST_PER_ROUND / cost, min_iterations, max_iterations))
    class_weight = "balanced" if choices.balanced else None
    model = LogisticRegression(
        solver=solver, max_iter=iterations, warm_start=True, class_weight=class_weight
    )
    _ignore_convergence_warnings()
    with one_thread():
        for done in range(max_iterations // iterations):
            progress(1 - 0.7**done)
            if model.fit(matrix, truth).n_iter_.max() < iterations:
                return model, True
    return model, False


def _fit_svm(
    matrix: Any, truth: np.ndarray, choices: MapChoices, progress: Progress
) -> tuple[Any, bool]:
    """The fitted linear support vector machine, and whether it converged."""
    from scipy import sparse
    from sklearn.svm import LinearSVC

    class_weight = "balanced" if choices.balanced else None
    values = matrix.data if sparse.issparse(matrix) else matrix
    if abs(values).max(initial=0) > _SVM_LARGEST:
        raise UserError(
            "These numbers are too large for a support vector machine; standardise them."
        )
    values[abs(values) < _SVM_SMALLEST] = 0
    model = LinearSVC(dual=False, max_iter=_MOST_ITERATIONS, class_weight=class_weight)
    if sparse.issparse(matrix):
        matrix.indices, matrix.indptr = sparse.safely_cast_index_arrays(matrix)
    _ignore_convergence_warnings()
    progress(0.0)
    if matrix.size * len(np.unique(truth)) > _SVM_IN_PROCESS:
        # The fit is a single call, so it runs in a process that Cancel can end.
        model = call_in_subprocess(progress, model.fit, matrix, truth)
    else:
        model.fit(matrix, truth)
    return model, model.n_iter_ < _MOST_ITERATIONS


def _fit_margin_scale(margins: np.ndarray, truth: np.ndarray) -> float:
    """The factor that turns held-out margins into the best log-odds (temperature scaling)."""
    from scipy.optimize import minimize_scalar
    from scipy.special import log_softmax

    complete = np.isfinite(margins).all(axis=1)
    if not complete.any():
        return 1.0
    # As in Platt scaling, smoothed targets keep the factor finite when no row is misclassified.
    smoothing, size = 1 / (complete.sum() + 2), margins.shape[1]
    targets = np.eye(size)[truth[complete]] * (1 - smoothing) + smoothing / size

    def loss(factor: float) -> float:
        return -np.sum(targets * log_softmax(factor * margins[complete], axis=1))

    return float(minimize_scalar(loss, bounds=(0.01, 100), method="bounded").x)


def _log_odds(margins: np.ndarray) -> np.ndarray:
    """The log-odds of each class against all the others; NaN where there is no margin."""
    others = (np.delete(margins, k, axis=1) for k in range(margins.shape[1]))
    rest = np.column_stack([np.logaddexp.reduce(each, axis=1) for each in others])
    return np.where(np.isfinite(margins), margins, np.nan) - rest

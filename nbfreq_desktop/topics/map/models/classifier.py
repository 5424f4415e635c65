"""Logistic regression or a support vector machine, judged only on rows that it has not seen."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.isolation import in_child
from nbfreq_desktop.progress import Progress, part, silent, stages
from nbfreq_desktop.study.setup.map_choices import MapChoices
from nbfreq_desktop.topics.map.threads import one_thread
from nbfreq_desktop.topics.map.vectors.building import uses_tokens, vectors_of
from nbfreq_desktop.topics.map.vectors.items import Items
from nbfreq_desktop.topics.map.vectors.signals import Signals

FOLDS = 5
FEWEST_LABELLED = 10
_MOST_ITERATIONS, _FEW_WEIGHTS = 1_000, 400
# Multiplications between two reports of progress.
_ROUND = 1e8
# Numbers times classes that a support vector machine fits in a second or two.
_SVM_AT_ONCE = 5e6
# Beyond these, its solver's squares overflow or vanish, and it never returns.
_SVM_SMALLEST, _SVM_LARGEST = 1e-30, 1e30
NEVER_TESTED, UNLABELLED = -1, -2


@dataclass(frozen=True, eq=False)
class CrossValidation:
    """The 80/20 split is the first of the five folds. Its model gives the `weights`."""

    classes: list[str]
    #: Each item's fold, or `NEVER_TESTED` or `UNLABELLED`.
    folds: np.ndarray
    #: Each item's place in `classes`; -1 where it has none.
    truth: np.ndarray
    #: Items by classes: the log-odds from a model that did not see the item, or NaN.
    scores: np.ndarray
    #: Classes by features.
    weights: np.ndarray
    names: list[str]
    settled: bool
    #: What turns the model's margins into log-odds.
    sharpness: float = 1.0

    @property
    def predicted(self) -> np.ndarray:
        """Each item's likeliest class; -1 for one that was never tested."""
        scores = np.nan_to_num(self.scores, nan=-np.inf)
        return np.where(np.isnan(self.scores).all(axis=1), -1, scores.argmax(axis=1))

    def taken_for(self, true: int, predicted: int) -> np.ndarray:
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
        return int(np.bincount(self.truth[self.folds >= 0]).argmax())

    @property
    def training_rows(self) -> int:
        return int(np.count_nonzero((self.folds != 0) & (self.folds != UNLABELLED)))

    @property
    def too_many_features(self) -> bool:
        return len(self.names) > self.training_rows


def folds_of(items: Items, choices: MapChoices) -> np.ndarray:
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


def probabilities(scores: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -np.nan_to_num(scores, nan=-np.inf)))


@dataclass(frozen=True, eq=False)
class _Trained:
    #: Items by classes; -inf for a class that was not among the training rows.
    margins: np.ndarray
    weights: np.ndarray
    names: list[str]
    settled: bool


def _classes(items: Items) -> tuple[list[str], np.ndarray]:
    """The classes that occur, and each item's place among them or -1."""
    present = np.unique(items.labels[items.labels >= 0])
    truth = np.where(items.labels < 0, -1, np.searchsorted(present, items.labels))
    return [items.classes[label] for label in present], truth


def _train(
    items: Items, choices: MapChoices, train: np.ndarray, progress: Progress, shown: bool = False
) -> _Trained:
    """With `shown`, on the vectors that the user sees, which were learned from every item."""
    classes, truth = _classes(items)
    vectors = vectors_of(items, choices, None if shown else train, part(progress, 0, 0.4))
    matrix = vectors.matrix
    if not vectors.sparse:
        # Centring changes only the intercept, and spares the solver many steps.
        matrix = matrix - matrix[train].mean(axis=0)
    fit = _fit_svm if choices.model == "svm" else _fit_logistic
    model, settled = fit(matrix[train], truth[train], choices, part(progress, 0.4, 1))
    margins = np.full((len(items), len(classes)), -np.inf)
    weights, found = np.zeros((len(classes), len(vectors.names))), model.decision_function(matrix)
    two = len(model.classes_) == 2
    margins[:, model.classes_] = np.c_[-found, found] / 2 if two else found
    weights[model.classes_] = np.r_[-model.coef_, model.coef_] if two else model.coef_
    return _Trained(margins, weights, vectors.names, settled)


def classify(items: Items, choices: MapChoices, progress: Progress = silent) -> CrossValidation:
    """Items without a label are scored by a model that learned from all the others."""
    if choices.label is None:
        raise UserError("A classifier learns to tell classes apart; choose a label column first.")
    folds, (classes, truth) = folds_of(items, choices), _classes(items)
    margins, settled = np.full((len(items), len(classes)), -np.inf), True
    # The split comes last, and so leaves its model behind.
    tests = [*[UNLABELLED] * bool((truth < 0).any()), *range(FOLDS)[::-1]]
    for fold, each in stages(tests, part(progress, 0, 0.9)):
        train = np.flatnonzero((folds != fold) & (truth >= 0))
        trained = _train(items, choices, train, each)
        margins[folds == fold] = trained.margins[folds == fold]
        settled &= trained.settled
    if uses_tokens(items, choices) and choices.learned:
        # Each fold learns tokens of its own, and their weights would mean nothing to the user.
        trained = _train(items, choices, train, part(progress, 0.9, 1), shown=True)
    tested = folds >= 0
    sharpness = _sharpness(margins[tested], truth[tested]) if choices.model == "svm" else 1.0
    scores, weights = _log_odds(sharpness * margins), sharpness * trained.weights
    return CrossValidation(
        classes, folds, truth, scores, weights, trained.names, settled, sharpness
    )


def predict(
    items: Items, choices: MapChoices, sharpness: float, progress: Progress = silent
) -> np.ndarray:
    """Items by classes: the log-odds from a model that learned from every labelled item."""
    trained = _train(items, choices, np.flatnonzero(items.labels >= 0), progress)
    return _log_odds(sharpness * trained.margins)


def _quieten() -> None:
    """Not `catch_warnings`, which is unsafe among threads."""
    from scipy.linalg import LinAlgWarning
    from sklearn.exceptions import ConvergenceWarning

    for category in (ConvergenceWarning, LinAlgWarning):
        warnings.filterwarnings("ignore", category=category)


def _fit_logistic(
    matrix: Any, truth: np.ndarray, choices: MapChoices, progress: Progress
) -> tuple[Any, bool]:
    """The model, and whether it converged. A large one is fitted in rounds, for Cancel's sake."""
    from sklearn.linear_model import LogisticRegression

    lines = len(np.unique(truth))
    lines = 1 if lines == 2 else lines
    cost, solver, least, most = max(matrix.size, 1) * lines, "lbfgs", 10, _MOST_ITERATIONS
    if not choices.standardised and (weights := lines * matrix.shape[1]) <= _FEW_WEIGHTS:
        # Newton's method takes dearer steps, but is not slowed by features of unlike size.
        cost, solver, least, most = cost * weights / 8, "newton-cholesky", 2, 100
    iterations = int(np.clip(_ROUND / cost, least, most))
    shares = "balanced" if choices.balanced else None
    model = LogisticRegression(
        solver=solver, max_iter=iterations, warm_start=True, class_weight=shares
    )
    _quieten()
    with one_thread():
        for done in range(most // iterations):
            progress(1 - 0.7**done)
            if model.fit(matrix, truth).n_iter_.max() < iterations:
                return model, True
    return model, False


def _fit_svm(
    matrix: Any, truth: np.ndarray, choices: MapChoices, progress: Progress
) -> tuple[Any, bool]:
    from scipy import sparse
    from sklearn.svm import LinearSVC

    shares = "balanced" if choices.balanced else None
    values = matrix.data if sparse.issparse(matrix) else matrix
    if abs(values).max(initial=0) > _SVM_LARGEST:
        raise UserError(
            "These numbers are too large for a support vector machine; standardise them."
        )
    values[abs(values) < _SVM_SMALLEST] = 0
    model = LinearSVC(dual=False, max_iter=_MOST_ITERATIONS, class_weight=shares)
    if sparse.issparse(matrix):
        matrix.indices, matrix.indptr = sparse.safely_cast_index_arrays(matrix)
    _quieten()
    progress(0.0)
    if matrix.size * len(np.unique(truth)) > _SVM_AT_ONCE:
        # One call does it all, and only a child process can be cancelled within it.
        model = in_child(progress, model.fit, matrix, truth)
    else:
        model.fit(matrix, truth)
    return model, model.n_iter_ < _MOST_ITERATIONS


def _sharpness(margins: np.ndarray, truth: np.ndarray) -> float:
    """The factor that makes unseen rows' margins the best log-odds (temperature scaling)."""
    from scipy.optimize import minimize_scalar
    from scipy.special import log_softmax

    whole = np.isfinite(margins).all(axis=1)
    if not whole.any():
        return 1.0
    # As in Platt's method, a little doubt keeps the factor finite where no row is wrong.
    doubt, size = 1 / (whole.sum() + 2), margins.shape[1]
    targets = np.eye(size)[truth[whole]] * (1 - doubt) + doubt / size

    def loss(factor: float) -> float:
        return -np.sum(targets * log_softmax(factor * margins[whole], axis=1))

    return float(minimize_scalar(loss, bounds=(0.01, 100), method="bounded").x)


def _log_odds(margins: np.ndarray) -> np.ndarray:
    """Of each class against all the others; NaN where there is no margin."""
    others = (np.delete(margins, k, axis=1) for k in range(margins.shape[1]))
    rest = np.column_stack([np.logaddexp.reduce(each, axis=1) for each in others])
    return np.where(np.isfinite(margins), margins, np.nan) - rest

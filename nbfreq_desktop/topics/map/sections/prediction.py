"""How well a classifier tells the classes apart, by what, and what it predicts."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from nbfreq_desktop.charts.model import Axis, Cells, Chart, Heat, Layer, Note, ResultTable, Section
from nbfreq_desktop.charts.wording import UNDEFINED, count, percent, shorten
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.data.series import row_labels
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.tables import Table, guess_label_column
from nbfreq_desktop.topics.map.description import names_of, noun
from nbfreq_desktop.topics.map.models.classifier import (
    FOLDS,
    NEVER_TESTED,
    UNLABELLED,
    CrossValidation,
    probabilities,
)
from nbfreq_desktop.topics.map.models.scoring import Rate, Scores, scores_of
from nbfreq_desktop.topics.map.plots.scatter import inks_of
from nbfreq_desktop.topics.map.plots.weights import Sides, as_bars, as_signal
from nbfreq_desktop.topics.map.results import inputs, other_file
from nbfreq_desktop.topics.map.vectors.building import uses_tokens
from nbfreq_desktop.topics.recipe import Recipe

MODELS = {"logistic": "Logistic regression", "svm": "Support vector machine"}
_MOST_SHOWN = 12
# A class is named in the headline when its recall is this far below the mean of all.
_LAGGING = 0.15
_WEIGHT = "How much one unit of the feature adds to the log-odds of the class."
_TIPS = {
    "Recall (%)": "Of the rows of this class, the share that was found.",
    "Precision (%)": "Of the rows that were given this class, the share that belongs to it.",
    "AUC": (
        "The area under the ROC curve: how often a row of this class scores above one of another. "
        "0.5 is chance and 1 is perfect."
    ),
    "Baseline (%)": "The accuracy of always guessing the commonest class.",
}


def _span(rate: Rate, scale: int = 100, places: int = 1) -> str:
    if np.isnan(rate.value):
        return UNDEFINED
    return f"{scale * rate.low:.{places}f}–{scale * rate.high:.{places}f}"


def headline(session: Session, scores: Scores) -> str:
    """By the mean of the classes' recalls, which a large class cannot carry alone."""
    label, rate = shorten(inputs.choices(session).label or "", 60), scores.balanced
    chance = percent(scores.chance)
    if rate.low <= scores.chance:
        return (
            f"“{label}” is not predicted clearly better than by chance: balanced accuracy "
            f"{percent(rate.value)}, where guessing gets {chance}."
        )
    worst = min(scores.classes, key=lambda each: each.recall.value)
    said = f"“{label}” is predicted with a balanced accuracy of {percent(rate.value)}"
    if worst.recall.value > rate.value - _LAGGING:
        return f"{said}, where guessing gets {chance}."
    missed = round(worst.rows * (1 - worst.recall.value))
    some = "all" if missed == worst.rows else f"{missed:,} of the"
    return f"{said}, but {some} {worst.rows:,} “{shorten(worst.name)}” are missed."


def in_words(session: Session, validation: CrossValidation) -> list[str]:
    """The answer, what it rests on, and then the details."""
    choices, test = inputs.choices(session), int(np.count_nonzero(validation.folds == 0))
    scores = scores_of(validation)
    words = [
        headline(session, scores),
        f"That is the share of each class found among unseen rows, averaged (95% interval "
        f"{_span(scores.balanced)}%). AUC {scores.auc.value:.3f} ({_span(scores.auc, 1, 3)}). "
        f"Plain accuracy is {percent(validation.accuracy())}; always guessing "
        f"“{shorten(validation.classes[validation.commonest])}” gets {percent(validation.baseline())}.",
    ]
    if validation.too_many_features:
        words[1] += (
            f" There are more features ({len(validation.names):,}) than rows to learn from "
            f"({validation.training_rows:,}), so overfitting is likely: do not trust single weights."
        )
    if not validation.settled:
        words[1] += " The fit did not settle; standardising the features usually helps."
    words.append(
        f"{MODELS[choices.model]}, tested by {FOLDS}-fold cross-validation. In the 80/20 split "
        f"(seed {choices.seed}) it learned from {validation.training_rows:,} rows and got "
        f"{percent(validation.accuracy(0))} of the other {test:,} right."
    )
    if choices.balanced:
        words.append("Probabilities are as if all classes were equally common.")
    if unlabelled := int(np.count_nonzero(validation.folds == UNLABELLED)):
        words.append(f"Predicted, for lack of a label: {count(unlabelled, 'row')}.")
    if sources := int(np.count_nonzero(validation.folds == NEVER_TESTED)):
        words.append(f"Never tested, since a token was picked from it: {count(sources, 'row')}.")
    if uses_tokens(inputs.items(session), choices) and choices.learned:
        words.append("Each test learned its own tokens; the weights are for those under Tokens.")
    return words


def _confusion(session: Session, progress: Progress) -> list[Chart]:
    validation = inputs.cross_validation(session, progress)
    counts, size = validation.confusion(), len(validation.classes)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    layers: list[Layer] = [Heat(shares[::-1], (0, size), (-size, 0))]
    if size <= _MOST_SHOWN:
        layers += [
            Note(x + 0.5, -y - 0.5, f"{counts[y, x]:,}", "paper" if share > 0.6 else "text", True)
            for (y, x), share in np.ndenumerate(shares)
        ]
    names = below = [shorten(name, 18) for name in validation.classes]
    if size * max(map(len, names)) > 33:
        below = [str(k + 1) for k in range(size)]
        names = [f"{name} ({number})" for name, number in zip(names, below, strict=True)]
    across = Axis("Predicted class", ticks=tuple((k + 0.5, text) for k, text in enumerate(below)))
    up = Axis("True class", ticks=tuple((-k - 0.5, text) for k, text in enumerate(names)))
    caption = "Rows counted over all folds, and shaded by their share of the true class"
    return [Chart(across, up, layers, caption=caption)]


def _each_way(weights: np.ndarray, most: int) -> np.ndarray:
    """The largest weights above zero and below it, in descending order."""
    order = np.argsort(-weights, kind="stable")
    return np.r_[order[weights[order] > 0][:most], order[weights[order] < 0][-most:]]


def _weights(session: Session, progress: Progress) -> list[Chart]:
    validation, axis = inputs.cross_validation(session, progress), Axis("Weight", _WEIGHT)
    two, names = len(validation.classes) == 2, [shorten(name) for name in validation.classes]
    # A bar has the colour that the class it pushes towards has on the map.
    every = inputs.items(session).classes
    on_the_map = inks_of(session, inputs.choices(session).label or "", every)
    inks = [on_the_map[every.index(name)] for name in validation.classes]
    charts = []
    for index in [1] if two else range(len(names))[:_MOST_SHOWN]:
        weights = validation.weights[index]
        sides: Sides = [("faint", "Away from the class"), (inks[index], "")]
        if two:
            sides = [(ink, f"Towards {name}") for ink, name in zip(inks, names, strict=True)]
        top = _each_way(weights, 8 if two else 3)
        heavy = [shorten(validation.names[k], 40 if two else 18) for k in top]
        bars = as_bars(heavy, weights[top], axis, "" if two else names[index], sides)
        charts.append(as_signal(session, weights, f"Towards {names[index]}") or bars)
    return charts


CONFUSION = Recipe("confusion", "Confusion matrix", _confusion, of="table")
WEIGHTS = Recipe("class-weights", "What weighs most each way", _weights, of="table")


def _classes_table(scores: Scores) -> ResultTable:
    def share(rate: Rate) -> str:
        return UNDEFINED if np.isnan(rate.value) else f"{100 * rate.value:.1f} ({_span(rate)})"

    lines = [
        {
            "Class": each.name,
            "Rows": each.rows,
            "Recall (%)": share(each.recall),
            "Precision (%)": share(each.precision),
            "AUC": f"{each.auc.value:.3f} ({_span(each.auc, 1, 3)})",
        }
        for each in scores.classes
    ]
    return ResultTable.of_rows("class-scores", "Each class, with 95% intervals", lines, _TIPS)


def _intervals_table(scores: Scores) -> ResultTable:
    lines = [
        {"Class": each.name, "Figure": name, "Value": value, "From": low, "To": high}
        for each in scores.classes
        for name, (value, low, high) in (
            ("Recall", each.recall),
            ("Precision", each.precision),
            ("AUC", each.auc),
        )
    ]
    return ResultTable.of_rows("class-intervals", "Each class’s figures as numbers", lines, {})


def _predicted(title: str, names: list[str], classes: list[str], scores: np.ndarray) -> ResultTable:
    chances = probabilities(scores)
    columns: dict[str, Cells] = {
        "Row": names,
        "Predicted": np.array(classes, object)[chances.argmax(axis=1)],
        "Probability": chances.max(axis=1, initial=0).round(4),
    }
    if len(classes) > 2:
        columns |= {
            f"Of {name}": own.round(4) for name, own in zip(classes, chances.T, strict=True)
        }
    return ResultTable("predictions", title, columns)


def predicted_items(session: Session, some: np.ndarray, title: str) -> ResultTable:
    validation, names = (
        inputs.cross_validation(session),
        names_of(session, inputs.items(session).rows[some]),
    )
    return _predicted(title, names, validation.classes, validation.scores[some])


def cell_items(session: Session, true: int, predicted: int) -> tuple[np.ndarray, ResultTable]:
    """The items in a cell of the confusion matrix, the most confident first."""
    validation = inputs.cross_validation(session)
    some = validation.taken_for(true, predicted)
    some = some[np.argsort(-validation.scores[some, predicted], kind="stable")]
    was, given = (shorten(validation.classes[k]) for k in (true, predicted))
    how = "rightly found" if true == predicted else f"taken for “{given}”"
    return some, predicted_items(session, some, f"{noun(session, len(some))} of “{was}”, {how}")


def predicted_file(session: Session, path: Path, progress: Progress) -> tuple[Table, ResultTable]:
    """The file as it was read, and a line for each of its items."""
    other, rows, scores = other_file.of_file(session, path, progress)
    choices = inputs.choices(session)
    own = choices.series_by if choices.kind == "long" else session.setup.label
    shared = own != choices.label and any(column.name == own for column in other.columns)
    names = row_labels(other, own if shared else guess_label_column(other), rows)
    title = f"Predictions for {noun(session, len(rows))} of {other.name}"
    sheet = _predicted(title, names, inputs.cross_validation(session).classes, scores)
    lines = {"Row in the file": other.source_rows[rows]}
    return other, ResultTable("predictions-for-file", title, {**lines, **sheet.columns})


def tables_in_full(session: Session) -> list[ResultTable]:
    """What the figures show, as numbers."""
    validation = inputs.cross_validation(session)
    confusion: dict[str, Cells] = {"True class": validation.classes}
    for name, counts in zip(validation.classes, validation.confusion().T, strict=True):
        confusion[f"Predicted {name}"] = counts
    first = int(len(validation.classes) == 2)
    order = np.argsort(-abs(validation.weights).max(axis=0), kind="stable")
    weights: dict[str, Cells] = {"Feature": np.array(validation.names, object)[order]}
    for name, own in zip(validation.classes[first:], validation.weights[first:], strict=True):
        weights[f"Towards {name}"] = own[order].round(4)
    return [
        _intervals_table(scores_of(validation)),
        ResultTable("confusion", "Confusion matrix as a table", confusion),
        ResultTable("class-weights", "Every feature’s weight in the 80/20 split", weights),
    ]


def _accuracy_table(validation: CrossValidation) -> ResultTable:
    tests = {f"Cross-validation, all {FOLDS} folds": None, "80/20 split, which is fold 1": 0}
    tests |= {f"Fold {fold + 1}": fold for fold in range(1, FOLDS)}
    accuracy = [
        {
            "Test": name,
            "Rows tested": int(validation.confusion(fold).sum()),
            "Accuracy (%)": round(100 * validation.accuracy(fold), 2),
            "Baseline (%)": round(100 * validation.baseline(fold), 2),
        }
        for name, fold in tests.items()
    ]
    return ResultTable.of_rows("accuracy", "Plain accuracy", accuracy, _TIPS)


def section(session: Session, progress: Progress) -> Section:
    validation = inputs.cross_validation(session, progress)
    figures = [recipe.build(session, progress) for recipe in (CONFUSION, WEIGHTS)]
    tables = [_classes_table(scores_of(validation)), _accuracy_table(validation)]
    if len(blank := np.flatnonzero(validation.folds == UNLABELLED)):
        tables.insert(1, predicted_items(session, blank, "Predictions for rows without a label"))
    answer, basis, *details = in_words(session, validation)
    return Section(
        "Prediction", answer, basis, details=" ".join(details), figures=figures, tables=tables
    )


def exported_section(session: Session, progress: Progress) -> Section:
    """The section with the long tables that the window leaves out."""
    on_screen = section(session, progress)
    return replace(on_screen, tables=[*on_screen.tables, *tables_in_full(session)])

"""The Predict view: how well the classes are told apart, by what, and the predictions."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from nbfreq_desktop.charts.model import Axis, Cells, Chart, Heat, Layer, Note, ResultTable, Section
from nbfreq_desktop.charts.wording import UNDEFINED, count, percent, sentence_case, shorten
from nbfreq_desktop.engine.intervals import Estimate
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.data.row_words import roles_sentence, subject_noun
from nbfreq_desktop.study.data.series import row_labels
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.tables import Table, guess_label_column
from nbfreq_desktop.topics.map.description import (
    count_of_items,
    kept_together,
    measured_label_note,
    names_of,
)
from nbfreq_desktop.topics.map.models.classifier import CrossValidation, probabilities
from nbfreq_desktop.topics.map.models.folds import NEVER_TESTED, UNLABELLED
from nbfreq_desktop.topics.map.models.scoring import Scores, scores_of
from nbfreq_desktop.topics.map.plots.scatter import class_inks
from nbfreq_desktop.topics.map.plots.weights import BarStyles, weight_bars, weights_as_signal
from nbfreq_desktop.topics.map.results import inputs, other_file
from nbfreq_desktop.topics.map.vectors.building import uses_tokens
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.wording import quoted_names

MODELS = {"logistic": "Logistic regression", "svm": "Support vector machine"}
_MOST_SHOWN = 12
# A class is named in the headline when its recall is this far below the mean of all.
_LAGGING = 0.15
_WEIGHT_TIP = "How much one unit of the feature adds to the log-odds of the class."
_UNLIKE = "Unlike training"
_TIPS = {
    _UNLIKE: "It may belong to none of the classes, so its probability means little.",
    "Recall (%)": "Of the rows of this class, the share that was found.",
    "Precision (%)": "Of the rows that were given this class, the share that belongs to it.",
    "AUC": (
        "The area under the ROC curve: how often a row of this class scores above one of another. "
        "0.5 is chance and 1 is perfect."
    ),
    "Baseline (%)": "The accuracy of always guessing the commonest class.",
}


def _interval_text(rate: Estimate, scale: int = 100, places: int = 1) -> str:
    if np.isnan(rate.value):
        return UNDEFINED
    return f"{scale * rate.low:.{places}f}–{scale * rate.high:.{places}f}"


def _first_split(validation: CrossValidation) -> str:
    """What the test on the first fold is called. Whole subjects seldom make an exact fifth."""
    design = validation.design
    return "first split" if design.is_clustered or design.is_series else "80/20 split"


def headline(session: Session, scores: Scores) -> str:
    """The answer, as balanced accuracy, which one large class cannot inflate."""
    label, rate = shorten(inputs.choices(session).label or "", 60), scores.balanced
    chance = percent(scores.chance)
    if rate.low <= scores.chance:
        return (
            f"“{label}” is not predicted clearly better than by chance: balanced accuracy "
            f"{percent(rate.value)}, where guessing gets {chance}."
        )
    worst = min(scores.classes, key=lambda each: each.recall.value)
    start = f"“{label}” is predicted with a balanced accuracy of {percent(rate.value)}"
    start += f", where guessing gets {chance}"
    if worst.recall.value > rate.value - _LAGGING:
        return f"{start}."
    if len(lost := [shorten(each.name) for each in scores.classes if not each.recall.value]) > 1:
        return f"{start}, but {len(lost)} classes are wholly missed: {quoted_names(lost)}."
    missed = round(worst.rows * (1 - worst.recall.value))
    if worst.rows == 1:
        return f"{start}, but the one “{shorten(worst.name)}” is missed."
    how_many = "all" if missed == worst.rows else f"{missed:,} of the"
    return f"{start}, but {how_many} {worst.rows:,} “{shorten(worst.name)}” are missed."


def in_words(session: Session, validation: CrossValidation) -> list[str]:
    """The headline, then the measures behind it, and then sentences of detail."""
    choices, tested_rows = inputs.choices(session), int(np.count_nonzero(validation.folds == 0))
    scores, together = scores_of(validation), kept_together(session)
    roles, design = inputs.roles(session), validation.design
    unseen = (
        f"rows of unseen {subject_noun(roles).plural}" if design.is_clustered else "unseen rows"
    )
    sentences = [
        headline(session, scores),
        f"Balanced accuracy is the mean share of a class found among {unseen} (95% interval "
        f"{_interval_text(scores.balanced)}%). AUC {scores.auc.value:.3f} "
        f"({_interval_text(scores.auc, 1, 3)}). Plain accuracy is "
        f"{percent(validation.accuracy())}; always guessing "
        f"“{shorten(validation.classes[validation.commonest])}” gets "
        f"{percent(validation.baseline())}.",
    ]
    if note := measured_label_note(session):
        sentences[1] = f"{note} {sentences[1]}"
    if together:
        sentences[1] += f" The test keeps {together} within one fold."
    if lone := [shorten(each.name) for each in scores.classes if each.is_lone]:
        block = "stretch of time" if design.is_series else "row"
        block = subject_noun(roles).singular if design.is_clustered else block
        sentences[1] += (
            f" A class of one {block} cannot be both learned and tested: {quoted_names(lone)}."
        )
    if validation.too_many_features:
        sentences[1] += (
            f" There are more features ({len(validation.names):,}) than rows to learn from "
            f"({validation.training_rows:,}), so overfitting is likely: do not trust single "
            "weights."
        )
    if unlike := int(validation.unlike.sum()):
        sentences[1] += (
            f" Unlike the training data, and perhaps of no known class: "
            f"{count_of_items(session, unlike)} without a label."
        )
    if not validation.converged:
        sentences[1] += " The fit did not settle; standardising the features usually helps."
    sentences.append(
        f"{MODELS[choices.model]}, tested by {validation.fold_count}-fold cross-validation. In the "
        f"{_first_split(validation)} (seed {choices.seed}) it learned from "
        f"{validation.training_rows:,} rows and got {percent(validation.accuracy(0))} of the other "
        f"{tested_rows:,} right."
    )
    if together:
        sentences.append(roles_sentence(roles))
    if choices.balanced:
        sentences.append("Probabilities are as if all classes were equally common.")
    if unlabelled := int(np.count_nonzero(validation.folds == UNLABELLED)):
        sentences.append(f"Predicted, for lack of a label: {count(unlabelled, 'row')}.")
    if sources := int(np.count_nonzero(validation.folds == NEVER_TESTED)):
        sentences.append(
            f"Never tested, since a token was picked from it: {count(sources, 'row')}."
        )
    if uses_tokens(inputs.items(session), choices) and choices.learned:
        sentences.append(
            "Each test learned its own tokens; the weights are for those under Tokens."
        )
    return sentences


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
    names = short_names = [shorten(name, 18) for name in validation.classes]
    # Names that would not fit side by side under the matrix are replaced by numbers there.
    if size * max(map(len, names)) > 33:
        short_names = [str(k + 1) for k in range(size)]
        names = [f"{name} ({number})" for name, number in zip(names, short_names, strict=True)]
    across = Axis(
        "Predicted class", ticks=tuple((k + 0.5, text) for k, text in enumerate(short_names))
    )
    up = Axis("True class", ticks=tuple((-k - 0.5, text) for k, text in enumerate(names)))
    caption = "Rows counted over all folds, and shaded by their share of the true class"
    return [Chart(across, up, layers, explanation=caption)]


def _largest_each_way(weights: np.ndarray, most: int) -> np.ndarray:
    """The largest weights above zero and below it, in descending order."""
    order = np.argsort(-weights, kind="stable")
    return np.r_[order[weights[order] > 0][:most], order[weights[order] < 0][-most:]]


def _weights(session: Session, progress: Progress) -> list[Chart]:
    validation, axis = inputs.cross_validation(session, progress), Axis("Weight", _WEIGHT_TIP)
    is_binary, names = len(validation.classes) == 2, [shorten(name) for name in validation.classes]
    # Each bar has the map's colour for the class that it favours.
    all_classes = inputs.items(session).classes
    map_inks = class_inks(session, inputs.choices(session).label or "", all_classes)
    inks = [map_inks[all_classes.index(name)] for name in validation.classes]
    charts = []
    for index in [1] if is_binary else range(len(names))[:_MOST_SHOWN]:
        weights = validation.weights[index]
        styles: BarStyles = [("faint", "Away from the class"), (inks[index], "")]
        if is_binary:
            styles = [(ink, f"Towards {name}") for ink, name in zip(inks, names, strict=True)]
        top = _largest_each_way(weights, 8 if is_binary else 3)
        top_names = [shorten(validation.names[k], 40 if is_binary else 18) for k in top]
        bars = weight_bars(top_names, weights[top], axis, "" if is_binary else names[index], styles)
        charts.append(weights_as_signal(session, weights, f"Towards {names[index]}") or bars)
    return charts


CONFUSION = Recipe("confusion", "Confusion matrix", _confusion, of="table")
WEIGHTS = Recipe("class-weights", "What weighs most each way", _weights, of="table")


def _classes_table(scores: Scores) -> ResultTable:
    def share(rate: Estimate) -> str:
        return (
            UNDEFINED
            if np.isnan(rate.value)
            else f"{100 * rate.value:.1f} ({_interval_text(rate)})"
        )

    table_rows = [
        {
            "Class": each.name,
            "Rows": each.rows,
            "Recall (%)": share(each.recall),
            "Precision (%)": share(each.precision),
            "AUC": UNDEFINED
            if each.is_lone
            else f"{each.auc.value:.3f} ({_interval_text(each.auc, 1, 3)})",
        }
        for each in scores.classes
    ]
    return ResultTable.of_rows("class-scores", "Each class, with 95% intervals", table_rows, _TIPS)


def _intervals_table(scores: Scores) -> ResultTable:
    table_rows = [
        {"Class": each.name, "Figure": name, "Value": value, "From": low, "To": high}
        for each in scores.classes
        for name, (value, low, high) in (
            ("Recall", each.recall),
            ("Precision", each.precision),
            ("AUC", each.auc),
        )
    ]
    return ResultTable.of_rows("class-intervals", "Each class’s figures as numbers", table_rows, {})


def _predictions_table(
    title: str, names: list[str], classes: list[str], scores: np.ndarray, unlike: np.ndarray | None
) -> ResultTable:
    class_probabilities = probabilities(scores)
    columns: dict[str, Cells] = {
        "Row": names,
        "Predicted": np.array(classes, object)[class_probabilities.argmax(axis=1)],
        "Probability": class_probabilities.max(axis=1, initial=0).round(4),
    }
    if unlike is not None:
        columns[_UNLIKE] = unlike
        if unlike.any():
            title += f" (unlike the training data: {unlike.sum():,})"
    if len(classes) > 2:
        columns |= {
            f"Of {name}": of_class.round(4)
            for name, of_class in zip(classes, class_probabilities.T, strict=True)
        }
    return ResultTable("predictions", title, columns, _TIPS)


def predicted_items(session: Session, item_indices: np.ndarray, title: str) -> ResultTable:
    validation = inputs.cross_validation(session)
    names = names_of(session, inputs.items(session).rows[item_indices])
    unlike = validation.unlike[item_indices] if (validation.truth[item_indices] < 0).all() else None
    return _predictions_table(
        title, names, validation.classes, validation.scores[item_indices], unlike
    )


def cell_items(session: Session, true: int, predicted: int) -> tuple[np.ndarray, ResultTable]:
    """The items in a cell of the confusion matrix, the most confident first."""
    validation = inputs.cross_validation(session)
    item_indices = validation.items_in_cell(true, predicted)
    item_indices = item_indices[
        np.argsort(-validation.scores[item_indices, predicted], kind="stable")
    ]
    was, given = (shorten(validation.classes[k]) for k in (true, predicted))
    how = "rightly found" if true == predicted else f"taken for “{given}”"
    return item_indices, predicted_items(
        session, item_indices, f"{count_of_items(session, len(item_indices))} of “{was}”, {how}"
    )


def predicted_file(session: Session, path: Path, progress: Progress) -> tuple[Table, ResultTable]:
    """Another file as it was read, and a table of the predictions for its items."""
    other, (rows, scores, unlike) = other_file.predict_file(session, path, progress)
    choices = inputs.choices(session)
    names_column = choices.series_by if choices.kind == "long" else session.setup.label
    has_names_column = names_column != choices.label and any(
        column.name == names_column for column in other.columns
    )
    names = row_labels(other, names_column if has_names_column else guess_label_column(other), rows)
    title = f"Predictions for {count_of_items(session, len(rows))} of {other.name}"
    table = _predictions_table(
        title, names, inputs.cross_validation(session).classes, scores, unlike
    )
    table_rows = {"Row in the file": other.source_rows[rows]}
    return other, ResultTable(
        "predictions-for-file", table.title, {**table_rows, **table.columns}, _TIPS
    )


def _tables_for_export(session: Session) -> list[ResultTable]:
    """The numbers behind the figures: intervals, the confusion matrix and every weight."""
    validation = inputs.cross_validation(session)
    confusion: dict[str, Cells] = {"True class": validation.classes}
    for name, counts in zip(validation.classes, validation.confusion().T, strict=True):
        confusion[f"Predicted {name}"] = counts
    # With two classes, one's weights are the negatives of the other's.
    first = 1 if len(validation.classes) == 2 else 0
    order = np.argsort(-abs(validation.weights).max(axis=0), kind="stable")
    weights: dict[str, Cells] = {"Feature": np.array(validation.names, object)[order]}
    for name, class_weights in zip(
        validation.classes[first:], validation.weights[first:], strict=True
    ):
        weights[f"Towards {name}"] = class_weights[order].round(4)
    return [
        _intervals_table(scores_of(validation)),
        ResultTable("confusion", "Confusion matrix as a table", confusion),
        ResultTable(
            "class-weights", f"Every feature’s weight in the {_first_split(validation)}", weights
        ),
    ]


def _accuracy_table(validation: CrossValidation) -> ResultTable:
    tests = {
        f"Cross-validation, all {validation.fold_count} folds": None,
        f"{sentence_case(_first_split(validation))}, which is fold 1": 0,
    }
    tests |= {f"Fold {fold + 1}": fold for fold in range(1, validation.fold_count)}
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
    return replace(on_screen, tables=[*on_screen.tables, *_tables_for_export(session)])

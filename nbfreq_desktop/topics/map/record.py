"""The Map's results as plain values: for the command line's JSON, and for a study file."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from nbfreq_desktop.charts.model import ResultTable
from nbfreq_desktop.charts.wording import listing, percent
from nbfreq_desktop.engine.intervals import Estimate
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.map import description
from nbfreq_desktop.topics.map.models.scoring import scores_of
from nbfreq_desktop.topics.map.results import inputs, structure
from nbfreq_desktop.topics.map.sections import odd_rows, prediction
from nbfreq_desktop.topics.map.sections.groups import agreement, headline, marked_by
from nbfreq_desktop.topics.map.vectors.words import BagOfWords
from nbfreq_desktop.wording import quoted_names

#: The keys of one prediction.
PREDICTION_KEYS = "row", "class", "probability", "unlike_training"


def table_as_dicts(table: ResultTable, *keys: str) -> list[dict[str, Any]]:
    """Each row of a table as a dict, with these keys for its first columns."""
    columns = [np.asarray(cells).tolist() for cells in table.columns.values()]
    return [dict(zip(keys, row, strict=False)) for row in zip(*columns, strict=True)]


def _rate(rate: Estimate) -> dict[str, float | None]:
    return {key: None if np.isnan(value) else value for key, value in rate._asdict().items()}


def _group_records(session: Session) -> list[dict[str, Any]]:
    return [
        {"size": len(each.members), "marked_by": marked_by(session, each)}
        for each in structure.profiles(session)
    ]


def _groups_record(session: Session) -> dict[str, Any]:
    """The groups that gaps part, or as many as were asked for; and those that are the best."""
    found, choices = structure.found_groups(session), inputs.choices(session)
    asked, best = (
        session.on(session.study.changed(features=replace(choices, groups=wanted)))
        for wanted in (choices.groups or found.found, None)
    )
    return {
        "groups": _group_records(asked),
        "group_of_row": structure.groups(asked).labels.tolist(),
        "best_groups": _group_records(best),
        "best": structure.groups(best).labels.tolist(),
        "is_cut": found.is_cut,
    }


def _structure_record(session: Session) -> dict[str, Any]:
    items, oddness = inputs.items(session), structure.odd_rows(session)
    odd_items = odd_rows.items_to_list(session, silent)[: oddness.count]
    names = description.names_of(session, items.rows[odd_items])
    reasons = odd_rows.reasons(session, odd_items) if len(odd_items) else []
    return {
        "set_aside": items.set_aside,
        **_groups_record(session),
        "odd_rows": [
            {"row": name, "oddness": float(oddness.scores[item]), "reason": reason}
            for item, name, reason in zip(odd_items, names, reasons, strict=True)
        ],
    }


def _classifier_record(session: Session) -> dict[str, Any]:
    validation = inputs.cross_validation(session)
    scores, unlabelled = scores_of(validation), np.flatnonzero(validation.truth < 0)
    return {
        "accuracy": validation.accuracy(),
        "baseline": validation.baseline(),
        "split_accuracy": validation.accuracy(0),
        "confusion": validation.confusion().tolist(),
        "balanced_accuracy": _rate(scores.balanced),
        "auc": _rate(scores.auc),
        "by_class": {
            each.name: {key: _rate(getattr(each, key)) for key in ("recall", "precision", "auc")}
            for each in scores.classes
        },
        "predictions": table_as_dicts(
            prediction.predicted_items(session, unlabelled, ""), *PREDICTION_KEYS
        ),
    }


def record_and_notes(session: Session, must_classify: bool) -> tuple[dict[str, Any], list[str]]:
    """The results by their documented JSON keys, and as sentences.

    If no classifier can be fitted, a sentence says why, unless `must_classify` makes it an error.
    """
    choices, items = inputs.choices_in_force(session), inputs.items(session)
    vectors = inputs.vectors(session)
    explained, notes = structure.projection(session).explained, description.in_words(session)
    used = {*inputs.choices(session).columns, *choices.roles}
    if unused := [c.name for c in session.study.table.columns if c.name not in used]:
        notes.append(f"Columns not used: {quoted_names(unused)}.")
    notes.append(
        f"The first components explain {listing([*map(percent, explained[:2].round(9))])}."
    )
    notes += filter(None, (description.set_aside(session), headline(session)))
    notes += filter(None, (agreement(session), odd_rows.count_sentence(session)))
    sizes = np.bincount(items.labels + 1, minlength=len(items.classes) + 1)[1:].tolist()
    record: dict[str, Any] = {
        "rows": len(items),
        "features": len(vectors.names),
        **dict.fromkeys(("accuracy", "baseline", "split_accuracy", "confusion")),
        **dict.fromkeys(("balanced_accuracy", "auc", "by_class", "predictions")),
        "kind": choices.kind,
        "label": choices.label,
        **inputs.roles(session).record(),
        "classes": {name: size for name, size in zip(items.classes, sizes, strict=True) if size},
        "words": items.content.single_word_count if isinstance(items.content, BagOfWords) else None,
        "standardised": choices.standardised,
        "explained_variance": explained.tolist(),
        **_structure_record(session),
    }
    record["time"] = choices.time if choices.kind == "long" else record["time"]
    validation = None
    try:
        validation = inputs.cross_validation(session) if choices.classify else None
    except UserError as error:
        if must_classify:
            raise
        notes.append(str(error))
    if validation is not None:
        notes += prediction.in_words(session, validation)
        record |= _classifier_record(session)
    return record | {"notes": notes}, notes


def map_saved_values(session: Session, progress: Progress) -> dict[str, float | None]:
    """The headline values that a study file records, as far as they can be computed.

    Shares are rounded, since solvers stop at a tolerance.
    """
    values: dict[str, float | None] = {}
    with suppress(UserError):
        sizes = structure.groups(session, progress).sizes
        values |= {"rows_mapped": len(inputs.items(session)), "groups_shown": len(sizes)}
        values |= {f"size_of_group_{k}": int(size) for k, size in enumerate(sizes[:5], 1)}
        values["odd_rows"] = structure.odd_rows(session, progress).count
        for k, share in enumerate(structure.projection(session, progress).explained[:2], 1):
            values[f"share_of_component_{k}"] = round(float(share), 3)
        if inputs.choices(session).classify:
            scores = scores_of(inputs.cross_validation(session, progress))
            values["balanced_accuracy"] = round(scores.balanced.value, 3)
            values["plain_accuracy"] = round(scores.accuracy.value, 3)
    return values

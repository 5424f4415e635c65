"""What the Map works out for each row, handed back as ordinary columns."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Literal, cast, get_args

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent, stages
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.data import editing
from nbfreq_desktop.study.data.basis import basis_of
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.map_choices import Look
from nbfreq_desktop.study.setup.row_options import RowOptions
from nbfreq_desktop.study.setup.steps import FromFeatures
from nbfreq_desktop.tables import Column
from nbfreq_desktop.topics.map.models.classifier import probabilities
from nbfreq_desktop.topics.map.results import inputs, structure

ColumnSource = Literal["components", "resonances", "scores", "groups", "oddness", "predictions"]


def item_values(
    session: Session, source: ColumnSource, progress: Progress = silent, classes: Sequence[str] = ()
) -> dict[str, np.ndarray]:
    """The results of one kind, by column name. Each array has a number or a text for each item.

    Scores are given for these `classes`, or by default for all.
    """
    if source == "components":
        scores = structure.projection(session, progress).scores
        return {f"Component {k + 1}": values for k, values in enumerate(scores.T)}
    if source == "groups":
        groups = structure.groups(session, progress)
        names = ["", *(f"Group {k + 1}" for k in range(groups.count))]
        return {"Map group": np.array(names, object)[groups.labels]}
    if source == "oddness":
        return {"Oddness": structure.odd_rows(session, progress).scores}
    if source == "resonances":
        if (matches := inputs.vectors(session, progress).matches) is None:
            raise UserError("There are no tokens yet; pick one, or have some learned.")
        return {f"Resonance {k + 1}": values for k, values in enumerate(matches.resonance.T)}
    validation = inputs.cross_validation(session, progress)
    if source == "predictions":
        probability = np.where(
            validation.predicted < 0, np.nan, probabilities(validation.scores).max(axis=1)
        )
        predicted = np.array([*validation.classes, ""], object)[validation.predicted]
        label = inputs.choices(session).label
        return {f"Predicted {label}": predicted, f"Probability of predicted {label}": probability}
    by_class = dict(zip(validation.classes, validation.scores.T, strict=True))
    if gone := [name for name in classes if name not in by_class]:
        raise UserError(f"There is no class “{gone[0]}” any more; make the scores again.")
    return {f"Score for {name}": by_class[name] for name in classes or _scored_classes(session)}


def _scored_classes(session: Session) -> tuple[str, ...]:
    """The classes that get a column of scores. Of two, one's score is the other's negative."""
    classes = tuple(inputs.cross_validation(session).classes)
    return classes[1:] if len(classes) == 2 else classes


def all_item_values(session: Session, progress: Progress = silent) -> dict[str, np.ndarray]:
    """Every kind of result that these data and choices can give."""
    sources: list[ColumnSource] = ["components", "groups", "oddness", "resonances"]
    if inputs.choices(session).classify:
        sources += ["scores", "predictions"]
    by_name = item_values(session, "components")
    for source, each in stages(sources, progress):
        with suppress(UserError):
            by_name |= item_values(session, source, each)
    return by_name


def as_columns(
    session: Session, source: str, progress: Progress = silent, classes: Sequence[str] = ()
) -> list[Column]:
    """The results of one kind as columns of the table.

    For a series of a long table, a number goes in its first row only, so that it is counted once. A
    text goes in all of its rows.
    """
    if source not in get_args(ColumnSource):
        raise UserError("The study does not say how it was made; make it again on the Map.")
    by_name, columns = item_values(session, cast(ColumnSource, source), progress, classes), []
    items = inputs.items(session)
    for name, values in by_name.items():
        if values.dtype == object:
            columns.append(Column.of_texts(name, np.append(values, "")[items.item_of_row]))
            continue
        cells = np.full(len(items.item_of_row), np.nan)
        cells[items.rows] = values
        columns.append(Column.of_numbers(name, cells))
    return columns


def with_columns(session: Session, source: ColumnSource, progress: Progress = silent) -> Study:
    """The study with a step that makes these columns, and the first chosen for analysis.

    Groups become the column to compare by. An identical earlier step is reused. No column is ever
    replaced, since a filter may depend on it.
    """
    choices = inputs.choices(session)
    study, columns = session.study.changed(features=choices), as_columns(session, source, progress)
    roles = inputs.roles(session)
    basis = replace(basis_of(study, choices.columns), rows=RowOptions(roles.subject, roles.time))
    classes = _scored_classes(session) if source == "scores" else ()
    settings = source, replace(choices, look=Look()), basis, classes
    earlier = (each for each in study.setup.steps if isinstance(each, FromFeatures))
    step = next((each for each in earlier if each == FromFeatures(each.makes, *settings)), None)
    if step is None:
        names = editing.free_names(study.table, [column.name for column in columns])
        step = FromFeatures(names, *settings)
        study = editing.add_finding(study, step, columns)
    if source == "groups":
        return edits.compare_by(study, step.makes[0])
    return edits.choose_column(study, step.makes[0]) if columns[0].kind == "number" else study

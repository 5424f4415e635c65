"""The views of the Map, in the order of their tabs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.map_choices import MapChoices
from nbfreq_desktop.study.setup.pins import About
from nbfreq_desktop.topics.map.results import inputs, structure
from nbfreq_desktop.topics.map.results.columns import ColumnSource
from nbfreq_desktop.topics.map.sections import (
    groups,
    main_view,
    odd_rows,
    prediction,
    token_matches,
    vocabulary,
)
from nbfreq_desktop.topics.map.vectors.building import uses_tokens
from nbfreq_desktop.topics.view import View, by_id

#: By a table's key, the items that each of its rows stands for.
ItemsByTable = Mapping[str, Sequence[ArrayLike]]


def _is_mapped(session: Session) -> bool:
    """Whether the Map has been opened for this study."""
    return inputs.known_choices(session) is not None


def _is_text(choices: MapChoices | None) -> bool:
    return choices is not None and choices.kind == "text"


def _uses_tokens(session: Session) -> bool:
    choices = inputs.known_choices(session)
    if choices is None or not choices.has_signals:
        return False
    # Series that turn out to differ in length use tokens whatever was chosen.
    items = inputs.known_items(session)
    return choices.tokens or (items is not None and uses_tokens(items, choices))


def _group_members(session: Session, progress: Progress) -> ItemsByTable:
    return {"map-groups": [profile.members for profile in structure.profiles(session, progress)]}


def _odd_items(session: Session, progress: Progress) -> ItemsByTable:
    return {"odd-rows": odd_rows.items_to_list(session, progress).tolist()}


def _unlabelled_items(session: Session, progress: Progress) -> ItemsByTable:
    return {"predictions": np.flatnonzero(inputs.items(session, progress).labels < 0).tolist()}


@dataclass(frozen=True)
class ColumnButton:
    """The button with which a view adds its results to the table as columns."""

    source: ColumnSource
    text: str
    tip: str


@dataclass(frozen=True, eq=False)
class MapView(View):
    """A view of the Map.

    Attributes
    ----------
    is_offered
        Whether the window has its tab, given the choices (None until they have been guessed).
        A tab can be offered before the view `applies`, since opening it is how it is asked for.
    column_button
        What it can add to the table, if anything.
    items_by_table
        Which items to select when the user selects a row of one of its tables.
    has_scatter
        Whether it shows the scatter plot, in which the user can select items.
    """

    applies: Callable[[Session], bool] = _is_mapped
    about: About = "map"
    is_offered: Callable[[MapChoices | None], bool] = lambda choices: True
    column_button: ColumnButton | None = None
    items_by_table: Callable[[Session, Progress], ItemsByTable] = lambda session, progress: {}
    has_scatter: bool = False


VIEWS: Mapping[str, MapView] = by_id(
    MapView(
        "look",
        "Map",
        "Every row as a dot, with similar rows close together.",
        main_view.section,
        figures={
            main_view.SCATTER: "Each dot is a row, and similar rows lie close together.",
            main_view.WEIGHTS: "The features with the largest weights in each principal component.",
        },
        tables={"pca-variance": ""},
        exported=main_view.exported_section,
        table_builders={"pca-variance": main_view.section},
        column_button=ColumnButton(
            "components", "Make columns", "Add the components, and open the first in Shape."
        ),
        has_scatter=True,
        has_findings=False,
        extends_usual_report=False,
    ),
    MapView(
        "groups",
        "Groups",
        "What kinds of row are there, and what marks each?",
        groups.section,
        figures={
            groups.SCATTER: (
                "Each dot is a row, coloured by the group that was found for it without a label."
            ),
            groups.EXAMPLES: "The most typical members of each group.",
        },
        tables={"map-groups": "", "map-medians": ""},
        column_button=ColumnButton(
            "groups", "Make column", "Add each row's group, and compare the groups."
        ),
        items_by_table=_group_members,
        has_scatter=True,
        has_findings=False,
        extends_usual_report=False,
    ),
    MapView(
        "odd",
        "Odd rows",
        "Which rows are unlike all others, and why?",
        odd_rows.section,
        figures={
            odd_rows.ODDEST: "The rows that lie farthest from all others.",
        },
        tables={"odd-rows": ""},
        column_button=ColumnButton(
            "oddness", "Make column", "Add each row's oddness, and open it in Shape."
        ),
        items_by_table=_odd_items,
    ),
    MapView(
        "words",
        "Words",
        "How often each word occurs, and where.",
        vocabulary.section,
        tables={"word-counts": ""},
        applies=lambda session: _is_text(inputs.known_choices(session)),
        is_offered=_is_text,
    ),
    MapView(
        "tokens",
        "Tokens",
        "Pick snippets, and see where each matches best.",
        token_matches.section,
        figures={
            token_matches.TOKENS: "The snippets that each row was matched against.",
            token_matches.MATCHES: "The place where each snippet matches best.",
        },
        tables={"tokens": ""},
        applies=_uses_tokens,
        is_offered=lambda choices: choices is not None and choices.has_signals,
        column_button=ColumnButton(
            "resonances", "Make columns", "Add the resonances, and open the first in Shape."
        ),
    ),
    MapView(
        "classify",
        "Predict",
        "How well do the rows tell the label, and what of rows without one?",
        prediction.section,
        figures={
            prediction.CONFUSION: (
                "True against predicted classes, among rows that the classifier had not seen."
            ),
            prediction.WEIGHTS: "The features that weigh most for and against each class.",
        },
        tables={
            "class-scores": "From cross-validation, with 95% intervals.",
            "accuracy": "",
            "predictions": "",
        },
        applies=inputs.is_classified,
        is_offered=lambda choices: choices is not None,
        column_button=ColumnButton(
            "scores",
            "Make columns",
            "Add each class's log-odds, from a model that did not see the row, and open them in "
            "Shape.",
        ),
        items_by_table=_unlabelled_items,
        exported=prediction.exported_section,
        extends_usual_report=False,
    ),
)

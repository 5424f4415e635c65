"""The views of the Map, in the order of their tabs."""

from functools import partial

from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.map.results import inputs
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


def is_mapped(session: Session) -> bool:
    """Only once the Map has been opened."""
    return inputs.known_choices(session) is not None


def has_words(session: Session) -> bool:
    return (choices := inputs.known_choices(session)) is not None and choices.kind == "text"


def has_tokens(session: Session) -> bool:
    choices = inputs.known_choices(session)
    if choices is None or not choices.has_signals:
        return False
    # Series that turned out to differ in length use tokens unasked.
    items = inputs.known_items(session)
    return choices.tokens or (items is not None and uses_tokens(items, choices))


_map_view = partial(View, applies=is_mapped, about="map")

VIEWS = by_id(
    _map_view(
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
        has_findings=False,
        extends_usual_report=False,
    ),
    _map_view(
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
        has_findings=False,
        extends_usual_report=False,
    ),
    _map_view(
        "odd",
        "Odd rows",
        "Which rows are unlike all others, and why?",
        odd_rows.section,
        figures={
            odd_rows.ODDEST: "The rows that lie farthest from all others.",
        },
        tables={"odd-rows": ""},
    ),
    _map_view(
        "words",
        "Words",
        "How often each word occurs, and where.",
        vocabulary.section,
        tables={"word-counts": ""},
        applies=has_words,
    ),
    _map_view(
        "tokens",
        "Tokens",
        "Pick snippets, and see where each matches best.",
        token_matches.section,
        figures={
            token_matches.TOKENS: "The snippets that each row was matched against.",
            token_matches.MATCHES: "The place where each snippet matches best.",
        },
        tables={"tokens": ""},
        applies=has_tokens,
    ),
    _map_view(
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
        exported=prediction.exported_section,
        extends_usual_report=False,
    ),
)

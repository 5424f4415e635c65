"""The views of the Map, in the order of their tabs."""

from functools import partial

from nbfreq_desktop.topics.map import (
    groups,
    look,
    matching,
    odd,
    prediction,
    report_sections,
    vocabulary,
)
from nbfreq_desktop.topics.view import View, by_id

_map_view = partial(View, applies=report_sections.is_mapped, about="map")

VIEWS = by_id(
    _map_view(
        "look",
        "Map",
        "Every row as a dot, with similar rows close together.",
        look.section,
        figures={
            look.SCATTER: "Each dot is a row, and similar rows lie close together.",
            look.WEIGHTS: "The features with the largest weights in each principal component.",
        },
        tables={"pca-variance": ""},
        exported=report_sections.map_section,
        table_builders={"pca-variance": look.section},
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
        odd.section,
        figures={
            odd.ODDEST: "The rows that lie farthest from all others.",
        },
        tables={"odd-rows": ""},
    ),
    _map_view(
        "words",
        "Words",
        "How often each word occurs, and where.",
        vocabulary.section,
        tables={"word-counts": ""},
        applies=report_sections.has_words,
    ),
    _map_view(
        "tokens",
        "Tokens",
        "Pick snippets, and see where each matches best.",
        matching.section,
        figures={
            matching.TOKENS: "The snippets that each row was matched against.",
            matching.MATCHES: "The place where each snippet matches best.",
        },
        tables={"tokens": ""},
        applies=report_sections.has_tokens,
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
        applies=report_sections.is_classified,
        exported=report_sections.prediction_section,
        extends_usual_report=False,
    ),
)

"""The Odd rows view: the items that are least like any other, each with its reason."""

import numpy as np

from nbfreq_desktop.charts.model import Cells, Chart, ResultTable, Section
from nbfreq_desktop.charts.wording import listing, sentence_case, shorten, value
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.map.description import count_of_items, readable_names
from nbfreq_desktop.topics.map.models import oddness
from nbfreq_desktop.topics.map.plots.signals import signal_chart
from nbfreq_desktop.topics.map.results import inputs, structure
from nbfreq_desktop.topics.map.vectors.records import Records
from nbfreq_desktop.topics.map.vectors.signals import Signals
from nbfreq_desktop.topics.map.vectors.words import BagOfWords
from nbfreq_desktop.topics.recipe import Recipe

_FEWEST_LISTED, _MOST_LISTED = 10, 500
_MOST_DRAWN = 6
_NEIGHBOURS_COMPARED = 5
# A value this many SDs from what the rest of its row predicts is "very" high or low.
_SDS_FOR_VERY = 3
# An item with a lower score than this is not listed at all.
_MIN_SCORE_TO_LIST = 2
_TIPS = {
    "Oddness": (
        "How much farther the row is from its nearest rows than is usual, in standard deviations. "
        f"From {oddness.ODD_THRESHOLD:g} on, it is called odd."
    )
}


def items_to_list(session: Session, progress: Progress) -> np.ndarray:
    """The indices of the odd items, followed by the next oddest if those are few."""
    result = structure.odd_rows(session, progress)
    notable_count = min(int((result.scores >= _MIN_SCORE_TO_LIST).sum()), _FEWEST_LISTED)
    return result.ranked[: min(max(result.count, notable_count), _MOST_LISTED)]


def _feature_with_value(session: Session, item: int, feature: int) -> str:
    """A feature's name with this item's value, such as "mass (4620)"."""
    features, items = structure.map_features(session), inputs.items(session)
    name = shorten(features.names[feature], 40)
    if isinstance(items.content, Signals) and inputs.vectors(session).matches is None:
        return f"the reading at {name}"
    if not isinstance(items.content, Records) or feature >= features.numeric_count:
        return name
    column = session.study.table.column(features.names[feature])
    cell = value(items.content.numbers[item, feature], column.notation)
    return f"{name} ({column.texts(items.rows[[item]])[0] if column.kind == 'date' else cell})"


def _reasons_by_feature(session: Session, item_indices: np.ndarray) -> list[str]:
    space, features = structure.odd_space(session), structure.map_features(session)
    content, feature_indices = inputs.items(session).content, space.features
    assert feature_indices is not None
    known = np.ones(space.points.shape, bool)
    if isinstance(content, Records):
        numeric = feature_indices < features.numeric_count
        known[:, numeric] = ~np.isnan(content.numbers[:, feature_indices[numeric]])
        # A category that a row is not in explains nothing.
        known[:, ~numeric] = space.points[:, ~numeric] > 0
    words = []
    reasons = oddness.reasons(space, structure.odd_rows(session), item_indices, known)
    for item, reason in zip(item_indices.tolist(), reasons, strict=True):
        feature, other_feature = (
            feature_indices[reason.feature],
            feature_indices[reason.other_feature],
        )
        how = "high" if reason.higher else "low"
        if feature >= features.numeric_count:
            how = "rare"
        elif reason.size >= _SDS_FOR_VERY:
            how = f"very {how}"
        context = ""
        if reason.compared_with == "one":
            other = _feature_with_value(session, item, other_feature)
            context = (
                f" for this {other}" if other_feature < features.numeric_count else f" for {other}"
            )
        elif reason.compared_with == "rest":
            context = " for a row like this"
        words.append(f"{_feature_with_value(session, item, feature)} is {how}{context}")
    return words


def _reason_by_neighbours(session: Session, item: int) -> str:
    """How an item differs from its nearest neighbours, for when the features are very many."""
    points, features = structure.odd_space(session).points, structure.map_features(session)
    content = inputs.items(session).content
    near = np.argsort(np.linalg.norm(points - points[item], axis=1))[: _NEIGHBOURS_COMPARED + 1]
    change = features.matrix[[item]].mean(axis=0) - features.matrix[near[near != item]].mean(axis=0)
    feature = int(abs(change).argmax())
    if isinstance(content, Signals) and content.are_images and inputs.vectors(session).are_readings:
        height, width = content.arrays[0].shape
        if (change[height * width :] ** 2).sum() > (change**2).sum() / 2:
            return "differs in colour from the most similar pictures"
        change = change[: height * width]
        y, x = np.divmod(np.arange(len(change)), width)
        # Find which cell of a 3 by 3 grid over the picture differs most.
        grid_cell = 3 * (3 * y // height) + 3 * x // width
        worst = (np.bincount(grid_cell, change**2) / np.maximum(np.bincount(grid_cell), 1)).argmax()
        where = ("top", "", "bottom")[worst // 3], ("left", "", "right")[worst % 3]
        return (
            f"differs from the most similar pictures at the {' '.join(where).strip() or 'centre'}"
        )
    how = "higher" if change[feature] > 0 else "lower"
    return f"{_feature_with_value(session, item, feature)} is {how} than in the most similar rows"


def reasons(session: Session, item_indices: np.ndarray) -> list[str]:
    """For each of these items, a phrase that says why it is odd."""
    content = inputs.items(session).content
    if isinstance(content, BagOfWords):
        rare = (oddness.rarest_words(content, item, 3) for item in item_indices)
        return [f"has rare words: {', '.join(shorten(w, 24) for w in words)}" for words in rare]
    pixels = isinstance(content, Signals) and content.are_images
    if structure.odd_space(session).features is None or (
        pixels and inputs.vectors(session).are_readings
    ):
        return [_reason_by_neighbours(session, item) for item in item_indices.tolist()]
    return _reasons_by_feature(session, item_indices)


def count_sentence(session: Session) -> str:
    """A sentence such as "2 rows are odd."; empty if none is."""
    odd = structure.odd_rows(session).count
    return f"{count_of_items(session, odd)} {'is' if odd == 1 else 'are'} odd." if odd else ""


def odd_rows_table(session: Session, progress: Progress) -> ResultTable:
    item_indices, items = items_to_list(session, progress), inputs.items(session)
    result = structure.odd_rows(session)
    columns: dict[str, Cells] = {
        "Row": [shorten(name[:1000], 80) for name in readable_names(session, item_indices)],
        "Odd": np.arange(len(item_indices)) < result.count,
        "Oddness": result.scores[item_indices].round(1),
        "Reason": reasons(session, item_indices) if len(item_indices) else [],
    }
    if items.classes:
        columns["Label"] = [items.class_of(item) for item in item_indices]
    return ResultTable("odd-rows", "The rows that are least like any other", columns, _TIPS)


def _oddest(session: Session, progress: Progress) -> list[Chart]:
    item_indices, items = items_to_list(session, progress)[:_MOST_DRAWN], inputs.items(session)
    if not isinstance(items.content, Signals) or not len(item_indices):
        raise UserError("Odd rows are drawn for series and pictures only.")
    return [
        signal_chart(
            items.content,
            items.content.arrays[item],
            [],
            shorten(name, 24),
            items.content.colours(item),
        )
        for item, name in zip(item_indices, readable_names(session, item_indices), strict=True)
    ]


ODDEST = Recipe("odd-rows", "The oddest", _oddest, shared=True, of="table")


def section(session: Session, progress: Progress) -> Section:
    table, odd_count = odd_rows_table(session, progress), structure.odd_rows(session).count
    if not len(structure.odd_rows(session).ranked):
        raise UserError("There are too few different rows to tell which are odd.")
    if not table.length:
        return Section("Odd rows", "No row is odd.", "Each has others near it.")
    names = [shorten(str(name), 24) for name in table.columns["Row"][: min(odd_count, 3)]]
    if odd_count:
        headline = f"{count_sentence(session)[:-1]}: {listing(names, odd_count)}."
        explanation = (
            f"{sentence_case(names[0])}: {table.columns['Reason'][0]}. An odd row may be a slip or "
            "a find; check it before you leave it out."
        )
    else:
        headline = "No row is odd."
        explanation = "Those that come nearest are listed, and are within the usual."
    drawn = isinstance(inputs.items(session).content, Signals)
    return Section(
        "Odd rows",
        headline,
        explanation,
        figures=[ODDEST.build(session, progress)] if drawn else [],
        tables=[table],
    )

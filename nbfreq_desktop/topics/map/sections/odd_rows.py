"""The rows that are least like any other, each with its reason."""

import numpy as np

from nbfreq_desktop.charts.model import Cells, Chart, ResultTable, Section
from nbfreq_desktop.charts.wording import listing, sentence_case, shorten, value
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.map.description import called, noun
from nbfreq_desktop.topics.map.models import oddness
from nbfreq_desktop.topics.map.plots.signals import signal_chart
from nbfreq_desktop.topics.map.results import inputs, structure
from nbfreq_desktop.topics.map.vectors.records import Records
from nbfreq_desktop.topics.map.vectors.signals import Signals
from nbfreq_desktop.topics.map.vectors.words import BagOfWords
from nbfreq_desktop.topics.recipe import Recipe

_FEWEST_LISTED, _MOST_LISTED, _MOST_DRAWN, _ALIKE = 10, 500, 6, 5
# In SDs from what the rest of the row leads one to expect.
_VERY = 3
# A row that is less odd than this has no reason worth giving.
_NOTABLE = 2
_TIPS = {
    "Oddness": (
        "How much farther the row is from its nearest rows than is usual, in standard deviations. "
        f"From {oddness.ODD:g} on, it is called odd."
    )
}


def listed(session: Session, progress: Progress) -> np.ndarray:
    """The odd items, and the next oddest where those are few."""
    found = structure.odd_rows(session, progress)
    near = min(int((found.scores >= _NOTABLE).sum()), _FEWEST_LISTED)
    return found.ranked[: min(max(found.count, near), _MOST_LISTED)]


def _named(session: Session, item: int, feature: int) -> str:
    """A feature, and the cell that the item has there."""
    made, items = structure.mapped(session), inputs.items(session)
    name = shorten(made.names[feature], 40)
    if isinstance(items.content, Signals) and inputs.vectors(session).matches is None:
        return f"the reading at {name}"
    if not isinstance(items.content, Records) or feature >= made.amounts:
        return name
    column = session.study.table.column(made.names[feature])
    cell = value(items.content.numbers[item, feature], column.notation)
    return f"{name} ({column.texts(items.rows[[item]])[0] if column.kind == 'date' else cell})"


def _by_features(session: Session, some: np.ndarray) -> list[str]:
    space, made = structure.odd_space(session), structure.mapped(session)
    content, places = inputs.items(session).content, space.features
    assert places is not None
    known = np.ones(space.points.shape, bool)
    if isinstance(content, Records):
        numeric = places < made.amounts
        known[:, numeric] = ~np.isnan(content.numbers[:, places[numeric]])
        # A category that a row is not in explains nothing.
        known[:, ~numeric] = space.points[:, ~numeric] > 0
    words = []
    reasons = oddness.reasons(space, structure.odd_rows(session), some, known)
    for item, reason in zip(some.tolist(), reasons, strict=True):
        feature, given = places[reason.feature], places[reason.given]
        how = ("very " * (reason.size >= _VERY)) + ("high" if reason.higher else "low")
        beside = {
            "all": "",
            "one": f" for {'this ' * int(given < made.amounts)}{_named(session, item, given)}",
            "rest": " for a row like this",
        }[reason.beside]
        how = how if feature < made.amounts else "rare"
        words.append(f"{_named(session, item, feature)} is {how}{beside}")
    return words


def _by_neighbours(session: Session, item: int) -> str:
    """Where the features are too many to model: how it differs from the most similar items."""
    points, made = structure.odd_space(session).points, structure.mapped(session)
    content = inputs.items(session).content
    near = np.argsort(np.linalg.norm(points - points[item], axis=1))[: _ALIKE + 1]
    change = made.matrix[[item]].mean(axis=0) - made.matrix[near[near != item]].mean(axis=0)
    feature = int(abs(change).argmax())
    if (
        isinstance(content, Signals)
        and not content.channels
        and len(change) == content.arrays[0].size
    ):
        lines, width = content.arrays[0].shape
        line, place = np.divmod(np.arange(len(change)), width)
        ninths = 3 * (3 * line // lines) + 3 * place // width
        worst = (np.bincount(ninths, change**2) / np.maximum(np.bincount(ninths), 1)).argmax()
        where = ("top", "", "bottom")[worst // 3], ("left", "", "right")[worst % 3]
        return (
            f"differs from the most similar pictures at the {' '.join(where).strip() or 'centre'}"
        )
    how = "higher" if change[feature] > 0 else "lower"
    return f"{_named(session, item, feature)} is {how} than in the most similar rows"


def reasons(session: Session, some: np.ndarray) -> list[str]:
    content = inputs.items(session).content
    if isinstance(content, BagOfWords):
        rare = (oddness.rarest_words(content, item, 3) for item in some)
        return [f"has rare words: {', '.join(shorten(w, 24) for w in words)}" for words in rare]
    pixels = isinstance(content, Signals) and not content.channels
    if structure.odd_space(session).features is None or (
        pixels and inputs.vectors(session).matches is None
    ):
        return [_by_neighbours(session, item) for item in some.tolist()]
    return _by_features(session, some)


def brief(session: Session) -> str:
    odd = structure.odd_rows(session).count
    return f"{noun(session, odd)} {'is' if odd == 1 else 'are'} odd." if odd else ""


def sheet(session: Session, progress: Progress) -> ResultTable:
    some, items, found = (
        listed(session, progress),
        inputs.items(session),
        structure.odd_rows(session),
    )
    columns: dict[str, Cells] = {
        "Row": [shorten(name[:1000], 80) for name in called(session, some)],
        "Odd": np.arange(len(some)) < found.count,
        "Oddness": found.scores[some].round(1),
        "Reason": reasons(session, some) if len(some) else [],
    }
    if items.classes:
        columns["Label"] = [items.class_of(item) for item in some]
    return ResultTable("odd-rows", "The rows that are least like any other", columns, _TIPS)


def _oddest(session: Session, progress: Progress) -> list[Chart]:
    some, items = listed(session, progress)[:_MOST_DRAWN], inputs.items(session)
    if not isinstance(items.content, Signals) or not len(some):
        raise UserError("Odd rows are drawn for series and pictures only.")
    return [
        signal_chart(items.content, items.content.arrays[item], [], shorten(name, 24))
        for item, name in zip(some, called(session, some), strict=True)
    ]


ODDEST = Recipe("odd-rows", "The oddest", _oddest, shared=True, of="table")


def section(session: Session, progress: Progress) -> Section:
    table, odd = sheet(session, progress), structure.odd_rows(session).count
    if not len(structure.odd_rows(session).ranked):
        raise UserError("There are too few different rows to tell which are odd.")
    if not table.length:
        return Section("Odd rows", "No row is odd.", "Each has others near it.")
    names = [shorten(str(name), 24) for name in table.columns["Row"][: min(odd, 3)]]
    if odd:
        headline = f"{brief(session)[:-1]}: {listing(names, odd)}."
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

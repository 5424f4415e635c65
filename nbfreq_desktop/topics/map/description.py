"""How the vectors were made, in words, and their numbers for each row."""

import numpy as np

from nbfreq_desktop.charts.model import Cells, ResultTable
from nbfreq_desktop.charts.wording import count, listing, shorten
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.data.series import row_labels
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.tables.guess import numbers_rows
from nbfreq_desktop.topics.map.results import columns as feature_columns
from nbfreq_desktop.topics.map.results import inputs, structure
from nbfreq_desktop.topics.map.vectors.building import centring_for
from nbfreq_desktop.topics.map.vectors.languages import LANGUAGES, language_of
from nbfreq_desktop.topics.map.vectors.signals import Signals
from nbfreq_desktop.topics.map.vectors.words import BagOfWords

WEIGHTINGS = {"presence": "presence", "count": "count", "tfidf": "tf-idf"}
_NOUNS = {"table": "row", "text": "text", "images": "image"}


def noun(session: Session, how_many: int) -> str:
    word = _NOUNS.get(inputs.choices(session).kind)
    return count(how_many, word) if word else f"{how_many:,} series"


def names_of(session: Session, rows: np.ndarray) -> list[str]:
    """What the items at these table rows are called."""
    choices = inputs.choices(session)
    label = choices.series_by if choices.kind == "long" else session.setup.label
    return row_labels(session.study.table, label, rows)


def called(session: Session, items: np.ndarray) -> list[str]:
    """Their names for a sentence or a list, where a bare number would be taken for a value."""
    table, choices = session.study.table, inputs.choices(session)
    names = names_of(session, inputs.items(session).rows[items])
    label = choices.series_by if choices.kind == "long" else session.setup.label
    if label is None or table.column(label).kind != "number":
        return names
    prefix = "row" if numbers_rows(table.column(label)) else shorten(label, 16)
    return [name if name[:1].isalpha() else f"{prefix} {name}" for name in names]


def set_aside(session: Session) -> str:
    items = inputs.items(session)
    what = "no text" if isinstance(items.content, BagOfWords) else "nothing measured"
    return f"Set aside: {count(items.set_aside, 'row')} with {what}." * bool(items.set_aside)


def level_note(session: Session) -> str:
    content = inputs.items(session).content
    if isinstance(content, Signals) and centring_for(content, inputs.choices(session)):
        return "The level is taken away from each window and token, so only their shapes count."
    return ""


def _stop_words(session: Session, bag: BagOfWords) -> list[str]:
    choices = inputs.choices(session)
    if choices.stop_words == "keep":
        return []
    words = ["On the map, rarer words weigh more and long texts are scaled down."]
    if language := language_of(bag, choices.language):
        where = "left off the map" if choices.stop_words == "map" else "left out"
        words.insert(0, f"{LANGUAGES[language]} stop words are {where}.")
    return words


def _on_the_map(session: Session) -> list[str]:
    """How the map departs from the vectors."""
    content, made = inputs.items(session).content, structure.mapped(session)
    if isinstance(content, BagOfWords):
        return _stop_words(session, content)
    if isinstance(content, Signals):
        return [level_note(session)] * (inputs.vectors(session).matches is not None)
    words = []
    if made.logged:
        logged = listing([shorten(name) for name in made.logged[:5]], len(made.logged))
        words.append(f"Mapped on a ratio scale, for spanning powers of ten: {logged}.")
    measured = [shorten(made.names[k]) for k in content.measured[:5]]
    alone = f"the measurements alone: {listing(measured, len(content.measured))}."
    if len(made.placing) < len(made.names):
        return [*words, f"Rows are placed by {alone}"]
    if len(made.names) > made.amounts and inputs.choices(session).standardised:
        words.append("On the map, another category counts as much as one SD of a number.")
    if 2 <= len(content.measured) < len(made.names):
        words.append(f"Odd rows are sought in {alone}")
    return words


def in_words(session: Session) -> list[str]:
    choices, items, vectors = (
        inputs.choices(session),
        inputs.items(session),
        inputs.vectors(session),
    )
    content, made = items.content, count(len(vectors.names), "feature")
    if isinstance(content, BagOfWords):
        how = (
            f"the words{' and two-word phrases' * choices.phrases} that occur more than "
            f"{count(choices.more_than, 'time')} (of {len(content.words):,} in all), "
            f"by {WEIGHTINGS[choices.weighting]}"
        )
    elif not isinstance(content, Signals):
        how = "one for each column of numbers, and a 0 or 1 for each category"
        how = how if not content.marks_missing.all() else "one for each column"
    elif vectors.matches is not None:
        how = "the resonance with each token"
        how += "" if content.equal_lengths else ", since the series differ in length"
    elif content.channels:
        how = f"{count(len(content.channels), 'channel')} of {count(content.lengths[0], 'step')}"
    else:
        how = f"{content.lengths[0]} × {len(content.arrays[0])} pixels"
    scaled = ", standardised" if choices.standardised else ", unscaled"
    words = [f"{noun(session, len(items))} with {made}{scaled}: {how}.", *items.notes]
    words += filter(None, _on_the_map(session))
    if vectors.matches is not None and (small := np.isnan(vectors.matches.resonance)).any():
        words.append(
            f"Too short for a token, and given its mean resonance: "
            f"{noun(session, int(small.any(axis=1).sum()))}."
        )
    if hidden := choices.hidden:
        words.append(f"Hidden: {listing([shorten(name) for name in hidden[:5]], len(hidden))}.")
    return words


def leading_columns(session: Session) -> dict[str, Cells]:
    """What tells the items apart in an exported table."""
    items = inputs.items(session)
    columns: dict[str, Cells] = {"Row": names_of(session, items.rows)}
    if items.classes:
        columns["Label"] = np.array([*items.classes, ""], object)[items.labels]
    return columns


def derived_table(session: Session, progress: Progress) -> ResultTable:
    numbers = feature_columns.all_derived(session, progress)
    return ResultTable(
        "feature-scores", "Scores of each row", {**leading_columns(session), **numbers}
    )

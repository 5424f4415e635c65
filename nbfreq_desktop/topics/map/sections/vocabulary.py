"""The Words view: how often each word occurs in each class, and in what context."""

import numpy as np

from nbfreq_desktop.charts.model import Cells, ResultTable, Section
from nbfreq_desktop.charts.wording import count, listing, shorten
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.map.results import inputs
from nbfreq_desktop.topics.map.vectors.languages import are_stop_words
from nbfreq_desktop.topics.map.vectors.words import BagOfWords, in_context, terms_of

_MOST_CONTEXTS, _CONTEXT_CHARACTERS = 200, 45


def _bag(session: Session, progress: Progress = silent) -> BagOfWords:
    content = inputs.items(session, progress).content
    if not isinstance(content, BagOfWords):
        raise UserError("Words are counted in texts; say that each row is a text.")
    return content


def counts_table(session: Session, progress: Progress) -> ResultTable:
    """The counts of the words that are features: the commonest first, and stop words last."""
    word_indices, bag = inputs.vectors(session, progress).source_indices, _bag(session)
    items, choices = inputs.items(session), inputs.choices(session)
    assert word_indices is not None
    if choices.stop_words == "map":
        word_indices = word_indices[
            np.argsort(are_stop_words(bag, word_indices, choices.language), kind="stable")
        ]
    counts = bag.counts[:, word_indices]
    columns: dict[str, Cells] = {
        "Word": [bag.words[index] for index in word_indices],
        "Count": counts.sum(axis=0).astype(int),
        "Texts": counts.sign().sum(axis=0).astype(int),
    }
    for label in np.unique(items.labels[items.labels >= 0]):
        class_counts = counts[np.flatnonzero(items.labels == label)]
        columns[f"In {items.classes[label]}"] = class_counts.sum(axis=0).astype(int)
    tips = {"Count": "How often it occurs.", "Texts": "How many texts have it."}
    return ResultTable("word-counts", "Words", columns, tips)


def contexts(session: Session, typed: str) -> tuple[np.ndarray, ResultTable]:
    """The items that contain a word or phrase, and a table of it in context in the first few."""
    bag, items, words = _bag(session), inputs.items(session), terms_of(typed, phrases=False)
    term, matching = " ".join(words), np.arange(len(items) if words else 0)
    for word in words:
        with_word = bag.counts[:, [bag.words.index(word)]].nonzero()[0] if word in bag.words else []
        matching = np.intersect1d(matching, with_word).astype(int)
    if len(words) > 1:
        has_phrase = [bool(in_context(bag.texts[k], term, 1)[1]) for k in matching.tolist()]
        matching = matching[np.array(has_phrase, bool)]
    listed = matching[:_MOST_CONTEXTS]
    lines = [in_context(bag.texts[item], term, _CONTEXT_CHARACTERS) for item in listed.tolist()]
    names = ("Before", "Word", "After")
    columns: dict[str, Cells] = {name: [line[k] for line in lines] for k, name in enumerate(names)}
    if items.classes:
        columns["Label"] = [items.class_of(item) for item in listed]
    title = f"“{shorten(typed)}” is in {count(len(matching), 'text')}"
    if len(listed) < len(matching):
        title += f"; these are the first {len(listed)}"
    return matching, ResultTable("word-contexts", title, columns)


def section(session: Session, progress: Progress) -> Section:
    table = counts_table(session, progress)
    top = [f"“{shorten(str(word))}”" for word in table.columns["Word"][:3]]
    stops = "" if inputs.choices(session).stop_words == "keep" else ", stop words aside,"
    word_count = _bag(session).single_word_count
    return Section(
        "Words",
        f"The commonest words{stops} are {listing(top)}.",
        f"{table.length:,} words or phrases are features, of {word_count:,} words.",
        tables=[table],
    )

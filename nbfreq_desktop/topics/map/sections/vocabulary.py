"""The words of some texts: how often each occurs in each class, and where."""

import numpy as np

from nbfreq_desktop.charts.model import Cells, ResultTable, Section
from nbfreq_desktop.charts.wording import count, listing, shorten
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.map.results import inputs
from nbfreq_desktop.topics.map.vectors.languages import are_stop_words
from nbfreq_desktop.topics.map.vectors.words import BagOfWords, in_context, terms_of

_MOST_CONTEXTS, _AROUND = 200, 45


def _bag(session: Session, progress: Progress = silent) -> BagOfWords:
    content = inputs.items(session, progress).content
    if not isinstance(content, BagOfWords):
        raise UserError("Words are counted in texts; say that each row is a text.")
    return content


def counts_table(session: Session, progress: Progress) -> ResultTable:
    """The commonest first, and stop words after all the others."""
    places, bag = inputs.vectors(session, progress).source_indices, _bag(session)
    items, choices = inputs.items(session), inputs.choices(session)
    assert places is not None
    if choices.stop_words == "map":
        places = places[np.argsort(are_stop_words(bag, places, choices.language), kind="stable")]
    counts = bag.counts[:, places]
    columns: dict[str, Cells] = {
        "Word": [bag.words[place] for place in places],
        "Count": counts.sum(axis=0).astype(int),
        "Texts": counts.sign().sum(axis=0).astype(int),
    }
    for label in np.unique(items.labels[items.labels >= 0]):
        own = counts[np.flatnonzero(items.labels == label)]
        columns[f"In {items.classes[label]}"] = own.sum(axis=0).astype(int)
    tips = {"Count": "How often it occurs.", "Texts": "How many texts have it."}
    return ResultTable("word-counts", "Words", columns, tips)


def contexts(session: Session, typed: str) -> tuple[np.ndarray, ResultTable]:
    """The items that have a word or phrase, and how it stands in the first of them."""
    bag, items, words = _bag(session), inputs.items(session), terms_of(typed, phrases=False)
    term, having = " ".join(words), np.arange(len(items) if words else 0)
    for word in words:
        own = bag.counts[:, [bag.words.index(word)]].nonzero()[0] if word in bag.words else []
        having = np.intersect1d(having, own).astype(int)
    if len(words) > 1:
        whole = [bool(in_context(bag.texts[k], term, 1)[1]) for k in having.tolist()]
        having = having[np.array(whole, bool)]
    some = having[:_MOST_CONTEXTS]
    lines = [in_context(bag.texts[item], term, _AROUND) for item in some.tolist()]
    names = ("Before", "Word", "After")
    columns: dict[str, Cells] = {name: [line[k] for line in lines] for k, name in enumerate(names)}
    if items.classes:
        columns["Label"] = [items.class_of(item) for item in some]
    title = f"“{shorten(typed)}” is in {count(len(having), 'text')}"
    title += f"; these are the first {len(some)}" * (len(some) < len(having))
    return having, ResultTable("word-contexts", title, columns)


def section(session: Session, progress: Progress) -> Section:
    sheet = counts_table(session, progress)
    top = [f"“{shorten(str(word))}”" for word in sheet.columns["Word"][:3]]
    stops = "" if inputs.choices(session).stop_words == "keep" else ", stop words aside,"
    return Section(
        "Words",
        f"The commonest words{stops} are {listing(top)}.",
        f"{sheet.length:,} words or phrases are features, of {_bag(session).single_word_count:,} words.",
        tables=[sheet],
    )

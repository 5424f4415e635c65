"""Names for the items, and sentences on how the vectors were made."""

import numpy as np

from nbfreq_desktop.charts.model import Cells, ResultTable
from nbfreq_desktop.charts.wording import count, listing, shorten
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.data.row_words import subject_noun, subject_text
from nbfreq_desktop.study.data.series import row_labels
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.tables.roles.columns import is_row_number
from nbfreq_desktop.topics.map.models.folds import STRETCHES
from nbfreq_desktop.topics.map.results import inputs, structure
from nbfreq_desktop.topics.map.results.columns import all_item_values
from nbfreq_desktop.topics.map.vectors.building import centring_for
from nbfreq_desktop.topics.map.vectors.labels import is_cut_label, is_measurement
from nbfreq_desktop.topics.map.vectors.languages import LANGUAGES, language_of
from nbfreq_desktop.topics.map.vectors.signals import Signals
from nbfreq_desktop.topics.map.vectors.words import BagOfWords
from nbfreq_desktop.wording import quoted_names

WEIGHTINGS = {"presence": "presence", "count": "count", "tfidf": "tf-idf"}
_NOUNS = {"table": "row", "text": "text", "images": "image"}


def count_of_items(session: Session, how_many: int) -> str:
    """A count of items in the word for their kind: "3 rows", "1 text", "12 series"."""
    return count(how_many, _NOUNS.get(inputs.choices(session).kind, "series"))


def names_of(session: Session, rows: np.ndarray) -> list[str]:
    """What the items at these table rows are called."""
    choices = inputs.choices(session)
    label = choices.series_by if choices.kind == "long" else session.setup.label
    return row_labels(session.study.table, label, rows)


def readable_names(session: Session, items: np.ndarray) -> list[str]:
    """These items' names for a sentence. A bare number gets a prefix, as in "row 12"."""
    table, choices = session.study.table, inputs.choices(session)
    names = names_of(session, inputs.items(session).rows[items])
    label = choices.series_by if choices.kind == "long" else session.setup.label
    if label is None or table.column(label).kind != "number":
        return names
    prefix = "row" if is_row_number(table.column(label)) else shorten(label, 16)
    return [name if name[:1].isalpha() else f"{prefix} {name}" for name in names]


def set_aside(session: Session) -> str:
    """A sentence on the rows that had nothing to map; empty if there are none."""
    items = inputs.items(session)
    what = "no text" if isinstance(items.content, BagOfWords) else "nothing measured"
    return f"Set aside: {count(items.set_aside, 'row')} with {what}." if items.set_aside else ""


def kept_together(session: Session) -> str:
    """What a fold never splits, as in "each of the 12 mice (“Mouse”)"; empty for nothing."""
    design, roles = inputs.design(session), inputs.roles(session)
    if design.is_clustered:
        labelled = design.take(inputs.items(session).labels >= 0)
        subjects = subject_noun(roles).count(labelled.subject_count)
        return f"each of the {subjects} ({subject_text(roles)})"
    if design.is_series:
        return f"each of {STRETCHES} stretches of time ({quoted_names(roles.time)})"
    return ""


def rows_text(session: Session) -> str:
    """What the items are, for the bar: "300 rows in 20 patients"."""
    design, size = inputs.design(session), len(inputs.items(session))
    if design.is_clustered:
        subjects = subject_noun(inputs.roles(session)).count(design.subject_count)
        return f"{count_of_items(session, size)} in {subjects}"
    return (
        f"{count_of_items(session, size)} in time" if design.is_series else f"{size:,} independent"
    )


def account(session: Session) -> str:
    """How many of the table's rows are on the map, for the status bar."""
    items = inputs.items(session)
    rows, used = len(items.item_of_row), int(np.count_nonzero(items.item_of_row >= 0))
    parts = {
        "mapped": used,
        "set aside": items.set_aside,
        "left out": rows - used - items.set_aside,
    }
    return f"{count(rows, 'row')}: " + ", ".join(f"{n:,} {what}" for what, n in parts.items() if n)


def _role_notes(session: Session) -> list[str]:
    """A sentence on the chosen columns that are no features, since they say what the rows are."""
    chosen, used = inputs.choices(session), {*inputs.choices_in_force(session).columns}
    if not (dropped := [name for name in chosen.columns if name not in used]):
        return []
    role = "subject" if inputs.roles(session).subject else "time"
    return [f"The {role}, {quoted_names(dropped)}, is not used as a feature."]


def measured_label_note(session: Session) -> str:
    """A sentence if each value of a measurement is taken for a class; else empty."""
    choices, classes = inputs.choices(session), inputs.items(session).classes
    if choices.label is None or choices.label_parts:
        return ""
    if not is_measurement(session.study.table.column(choices.label)):
        return ""
    return (
        f"“{shorten(choices.label, 40)}” looks like a measurement, and each of its {len(classes)} "
        "values is taken for a class; cut it into a few."
    )


def centring_note(session: Session) -> str:
    content = inputs.items(session).content
    if isinstance(content, Signals) and centring_for(content, inputs.choices(session)):
        return "The level is taken away from each window and token, so only their shapes count."
    return ""


def _stop_word_notes(session: Session, bag: BagOfWords) -> list[str]:
    choices = inputs.choices(session)
    if choices.stop_words == "keep":
        return []
    sentences = ["On the map, rarer words weigh more and long texts are scaled down."]
    if language := language_of(bag, choices.language):
        where = "left off the map" if choices.stop_words == "map" else "left out"
        sentences.insert(0, f"{LANGUAGES[language]} stop words are {where}.")
    return sentences


def _map_adjustments(session: Session) -> list[str]:
    """Sentences on how the map's features differ from the plain vectors."""
    content, features = inputs.items(session).content, structure.map_features(session)
    if isinstance(content, BagOfWords):
        return _stop_word_notes(session, content)
    if isinstance(content, Signals):
        return [] if inputs.vectors(session).matches is None else [centring_note(session)]
    sentences = []
    if features.log_scaled:
        log_scaled = listing(
            [shorten(name) for name in features.log_scaled[:5]], len(features.log_scaled)
        )
        sentences.append(f"Mapped on a ratio scale, for spanning powers of ten: {log_scaled}.")
    measured = [shorten(features.names[k]) for k in content.measured[:5]]
    alone = f"the measurements alone: {listing(measured, len(content.measured))}."
    if len(features.layout_features) < len(features.names):
        return [*sentences, f"Rows are placed by {alone}"]
    if len(features.names) > features.numeric_count and inputs.choices(session).standardised:
        sentences.append("On the map, another category counts as much as one SD of a number.")
    if 2 <= len(content.measured) < len(features.names):
        sentences.append(f"Odd rows are sought in {alone}")
    return sentences


def in_words(session: Session) -> list[str]:
    """Sentences that say what the items are, and how they became vectors."""
    choices, items = inputs.choices(session), inputs.items(session)
    vectors = inputs.vectors(session)
    content, feature_count = items.content, count(len(vectors.names), "feature")
    if isinstance(content, BagOfWords):
        terms = "words and two-word phrases" if choices.phrases else "words"
        how = (
            f"the {terms} that occur more than "
            f"{count(choices.more_than, 'time')} (of {len(content.words):,} in all), "
            f"by {WEIGHTINGS[choices.weighting]}"
        )
    elif not isinstance(content, Signals):
        how = "one for each column of numbers, and a 0 or 1 for each category"
        how = how if not content.marks_missing.all() else "one for each column"
    elif vectors.matches is not None:
        how = "the resonance with each token"
        how += "" if content.equal_lengths else ", since the series differ in length"
    elif not vectors.are_readings and content.are_images:
        how = "a histogram of each picture’s colours"
    elif not vectors.are_readings:
        how = "each channel’s strength and its spectrum by Welch’s method, in decibels"
    elif not content.are_images:
        how = f"{count(len(content.channels), 'channel')} of {count(content.lengths[0], 'step')}"
    else:
        how = f"{content.lengths[0]} × {len(content.arrays[0])} pixels"
        how += "" if content.tints is None else ", and their colour"
    scaled = ", standardised" if choices.standardised else ", unscaled"
    sentences = [
        f"{count_of_items(session, len(items))} with {feature_count}{scaled}: {how}.",
        *_role_notes(session),
        *items.notes,
    ]
    sentences += filter(None, _map_adjustments(session))
    if vectors.matches is not None and (too_short := np.isnan(vectors.matches.resonance)).any():
        sentences.append(
            f"Too short for a token, and given its mean resonance: "
            f"{count_of_items(session, int(too_short.any(axis=1).sum()))}."
        )
    if choices.label and is_cut_label(session.study.table, choices):
        sentences.append(
            f"“{shorten(choices.label)}” is cut into classes of about equal size: "
            f"{listing(items.classes)}."
        )
    if session.setup.weighting is not None:
        sentences.append("Each row counts once here, whatever its weight.")
    if hidden := choices.hidden:
        sentences.append(f"Hidden: {listing([shorten(name) for name in hidden[:5]], len(hidden))}.")
    return sentences


def identifying_columns(session: Session) -> dict[str, Cells]:
    """The first columns of an exported table: each item's name, and its label."""
    items = inputs.items(session)
    columns: dict[str, Cells] = {"Row": names_of(session, items.rows)}
    if items.classes:
        columns["Label"] = np.array([*items.classes, ""], object)[items.labels]
    return columns


def item_values_table(session: Session, progress: Progress) -> ResultTable:
    numbers = all_item_values(session, progress)
    return ResultTable(
        "feature-scores", "Scores of each row", {**identifying_columns(session), **numbers}
    )

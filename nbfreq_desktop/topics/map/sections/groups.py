"""The Groups view: the size of each group that was found, its traits, and its typical items."""

import numpy as np

from nbfreq_desktop.charts.model import Cells, Chart, ResultTable, Section
from nbfreq_desktop.charts.wording import listing, number, percent, shorten
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.map.description import count_of_items, readable_names
from nbfreq_desktop.topics.map.models.profiles import TYPICAL_ITEMS, Profile
from nbfreq_desktop.topics.map.plots import scatter
from nbfreq_desktop.topics.map.plots.signals import MOST_SHOWN, signal_chart
from nbfreq_desktop.topics.map.results import inputs, structure
from nbfreq_desktop.topics.map.vectors.records import Records
from nbfreq_desktop.topics.map.vectors.signals import Signals
from nbfreq_desktop.topics.map.vectors.words import BagOfWords
from nbfreq_desktop.topics.recipe import Recipe

_NUMBER_WORDS = ("No", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine")
_MOST_LISTED, _MOST_MEDIANS = 5, 30
# With fewer rows than this, only a very wide gap is detected, and the text says so.
_FEW_ROWS = 50
_TIPS = {
    "Marked by": "The features in which the group differs most from the other rows.",
    "Typical": "The rows nearest to the middle of the group.",
}


def headline(session: Session) -> str:
    groups = structure.groups(session)
    sizes, chosen_by_user = groups.sizes.tolist(), groups.wanted != groups.found
    how_many = _NUMBER_WORDS[len(sizes)] if len(sizes) < len(_NUMBER_WORDS) else str(len(sizes))
    if len(sizes) == 1 and chosen_by_user:
        return "One group, as you chose."
    if len(sizes) == 1:
        all_items = count_of_items(session, len(groups.labels))
        return f"One group: no clear gap divides these {all_items}."
    last = count_of_items(session, sizes[-1])
    listed = listing([*(f"{size:,}" for size in sizes[:-1]), last])
    listed = listed if len(sizes) <= _MOST_LISTED else f"from {sizes[0]:,} down to {last}"
    why = ", as you chose" if chosen_by_user else ""
    return f"{how_many} groups{why}: {listed}."


def rand_index(session: Session) -> float | None:
    """The adjusted Rand index of groups and classes; None unless there are two or more of each."""
    from sklearn.metrics import adjusted_rand_score

    classes, groups = inputs.items(session).labels, structure.groups(session).labels
    both = (classes >= 0) & (groups > 0)
    if min(len(np.unique(classes[both])), len(np.unique(groups[both]))) < 2:
        return None
    return float(adjusted_rand_score(classes[both], groups[both]))


def agreement(session: Session) -> str:
    """A sentence under the headline: how far to trust the groups, or how they match the label."""
    groups = structure.groups(session)
    if groups.wanted != groups.found:
        return f"The evidence supports {groups.found}."
    if groups.count == 1 and len(groups.labels) < _FEW_ROWS:
        return "With so few rows, only a wide gap would show."
    if (index := rand_index(session)) is None:
        return ""
    how = "closely match" if index >= 0.8 else "partly match" if index >= 0.2 else "hardly follow"
    return (
        f"Found without the label, they {how} “{shorten(inputs.choices(session).label or '', 40)}” "
        f"(agreement {max(index, 0):.2f} of 1)."
    )


def marked_by(session: Session, profile: Profile) -> str:
    """A group's traits in words, such as "high mass, low depth"."""
    features, content = structure.map_features(session), inputs.items(session).content
    if isinstance(content, Signals) and inputs.vectors(session).matches is None:
        return ""
    words = []
    for feature, higher in profile.traits[: None if isinstance(content, BagOfWords) else 3]:
        name = features.names[feature]
        if feature < features.numeric_count:
            name = f"high {name}" if higher else f"low {name}"
        words.append(name)
    return ", ".join(shorten(word, 40) for word in words) or "nothing in particular"


def _typical_items(session: Session, profile: Profile) -> str:
    items = inputs.items(session)
    if isinstance(items.content, BagOfWords):
        return shorten(items.content.texts[profile.typical[0]][:1000], 160)
    return "; ".join(shorten(name) for name in readable_names(session, profile.typical[:3]))


def _commonest_class(session: Session, profile: Profile) -> str:
    items = inputs.items(session)
    sizes = np.bincount(items.labels[profile.members] + 1, minlength=2)[1:]
    if not sizes.any():
        return ""
    return f"{shorten(items.classes[sizes.argmax()])} ({percent(sizes.max() / sizes.sum())})"


def groups_table(session: Session) -> ResultTable:
    profiles, items = structure.profiles(session), inputs.items(session)
    sizes = np.array([len(profile.members) for profile in profiles])
    columns: dict[str, Cells] = {
        "Group": np.arange(1, len(profiles) + 1),
        "Size": sizes,
        "Share (%)": (100 * sizes / len(items)).round(1),
    }
    if items.classes:
        columns["Commonest class"] = [_commonest_class(session, profile) for profile in profiles]
    if len(profiles) > 1 and any(traits := [marked_by(session, profile) for profile in profiles]):
        columns["Marked by"] = traits
    columns["Typical"] = [_typical_items(session, profile) for profile in profiles]
    return ResultTable("map-groups", "Groups", columns, _TIPS)


def _medians_table(session: Session, records: Records) -> ResultTable:
    """Each group's median of each column. Of very many columns, the traits are kept first."""
    profiles = structure.profiles(session)
    trait_features = [trait.feature for each in profiles for trait in each.traits]
    numeric = [
        k
        for k in dict.fromkeys([*trait_features, *range(len(records.number_names))])
        if k < len(records.number_names)
        and session.study.table.column(records.number_names[k]).kind == "number"
    ]
    columns_shown = sorted(numeric[:_MOST_MEDIANS])
    columns: dict[str, Cells] = {"Column": [records.number_names[k] for k in columns_shown]}
    for group, profile in enumerate(profiles, 1):
        by_column = records.numbers[profile.members][:, columns_shown].T
        known = (values[~np.isnan(values)] for values in by_column)
        columns[f"Group {group}"] = [float(np.median(v)) if len(v) else None for v in known]
    return ResultTable("map-medians", "Medians by group", columns)


def _examples(session: Session, progress: Progress) -> list[Chart]:
    """A strip of each group's typical pictures, or its most typical series."""
    profiles, content = structure.profiles(session, progress), inputs.items(session).content
    if not isinstance(content, Signals):
        raise UserError("Typical rows are drawn for series and pictures only.")
    charts = []
    most = 2 * MOST_SHOWN if content.are_images else MOST_SHOWN
    for group, profile in enumerate(profiles[:most], 1):
        arrays = [content.arrays[item] for item in profile.typical]
        array = arrays[0]
        if content.are_images:
            arrays = arrays[: TYPICAL_ITEMS - 2]
            gap = np.full((len(array), 1), (np.min(arrays) + np.max(arrays)) / 2)
            array = np.hstack([piece for each in arrays for piece in (gap, each)][1:])
        charts.append(signal_chart(content, array, [], f"Group {group}"))
    return charts


def _scatter(session: Session, progress: Progress) -> list[Chart]:
    return [scatter.chart(session, None, progress)]


SCATTER = Recipe("map-groups", "Map of the groups", _scatter, of="table")
EXAMPLES = Recipe("map-typical", "Typical of each group", _examples, shared=True, of="table")


def section(session: Session, progress: Progress) -> Section:
    groups = structure.groups(session, part(progress, 0, 0.6))
    content = inputs.items(session).content
    sentences = [agreement(session)]
    if groups.count == groups.found == 1:
        sentences.append(
            "Kinds of row that overlap are found as one; ask for finer groups to part them."
        )
    if ungrouped := int((groups.labels == 0).sum()):
        sentences.append(
            f"In no group, being far from all or with nothing to go by: {number(ungrouped)}."
        )
    figures, tables = [SCATTER.build(session, part(progress, 0.6, 1))], [groups_table(session)]
    if isinstance(content, Signals):
        figures.append(EXAMPLES.build(session, progress))
    elif isinstance(content, Records) and content.number_names and groups.count > 1:
        tables.append(_medians_table(session, content))
    return Section(
        "Groups",
        headline(session),
        " ".join(filter(None, sentences)),
        figures=figures,
        tables=tables,
    )

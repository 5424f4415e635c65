"""The Groups view: the size of each group that was found, its traits, and its typical items."""

import numpy as np

from nbfreq_desktop.charts.model import Cells, Chart, ResultTable, Section
from nbfreq_desktop.charts.wording import count, listing, number, percent, shorten
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part
from nbfreq_desktop.study.data.row_words import subject_noun
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.map.description import (
    count_of_items,
    measured_label_note,
    readable_names,
)
from nbfreq_desktop.topics.map.models.profiles import Profile
from nbfreq_desktop.topics.map.plots import scatter
from nbfreq_desktop.topics.map.plots.signals import MOST_SHOWN, signal_chart
from nbfreq_desktop.topics.map.results import inputs, structure
from nbfreq_desktop.topics.map.vectors.records import Records
from nbfreq_desktop.topics.map.vectors.signals import Signals
from nbfreq_desktop.topics.map.vectors.summaries import colour_word
from nbfreq_desktop.topics.map.vectors.words import BagOfWords
from nbfreq_desktop.topics.recipe import Recipe

_NUMBER_WORDS = ("No", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine")
_MOST_LISTED, _MOST_MEDIANS = 5, 30
# With fewer rows than this, only a very wide gap is detected, and the text says so.
_FEW_ROWS = 50
_FEW_SOURCES = 2
# Groups are pure, or classes whole, from this homogeneity or completeness on.
_NEARLY_ALL = 0.8
_TIPS = {
    "Marked by": "The features in which the group differs most from the other rows.",
    "Typical": "A row from the middle of the group, and one from each end of it.",
}


def is_chosen(session: Session) -> bool:
    """Whether the user has asked for another number of groups than the best."""
    return structure.groups(session).wanted != structure.best_groups(session).wanted


def headline(session: Session) -> str:
    groups = structure.groups(session)
    sizes, chosen_by_user = groups.sizes.tolist(), is_chosen(session)
    how_many = _NUMBER_WORDS[len(sizes)] if len(sizes) < len(_NUMBER_WORDS) else str(len(sizes))
    all_items = count_of_items(session, len(groups.labels))
    if len(sizes) == 1 and chosen_by_user:
        return "One group, as you chose."
    if len(sizes) == 1:
        return f"One group: no clear gap divides these {all_items}."
    last = count_of_items(session, sizes[-1])
    listed = listing([*(f"{size:,}" for size in sizes[:-1]), last])
    listed = listed if len(sizes) <= _MOST_LISTED else f"from {sizes[0]:,} down to {last}"
    if groups.is_cut:
        cut = "your cut" if chosen_by_user else "the best cut"
        gives = f"gives {how_many.lower()} groups: {listed}"
        return f"No clear gap divides these {all_items}; {cut} {gives}."
    why = ", as you chose" if chosen_by_user else ""
    return f"{how_many} groups{why}: {listed}."


def _classes_and_groups(session: Session) -> tuple[np.ndarray, np.ndarray] | None:
    """Those of the items that have both; None unless there are two or more of each."""
    classes, groups = inputs.items(session).labels, structure.groups(session).labels
    both = (classes >= 0) & (groups > 0)
    if min(len(np.unique(classes[both])), len(np.unique(groups[both]))) < 2:
        return None
    return classes[both], groups[both]


def rand_index(session: Session) -> float | None:
    """The adjusted Rand index of groups and classes; None unless there are two or more of each."""
    from sklearn.metrics import adjusted_rand_score

    pair = _classes_and_groups(session)
    return None if pair is None else float(adjusted_rand_score(*pair))


def _match_with_label(session: Session) -> str:
    """The Rand index is low wherever one side is finer than the other, so that is said first."""
    from sklearn.metrics import homogeneity_completeness_v_measure

    if (pair := _classes_and_groups(session)) is None:
        return ""
    index, label = rand_index(session) or 0, f"“{shorten(inputs.choices(session).label or '', 40)}”"
    purity, wholeness, _ = homogeneity_completeness_v_measure(*pair)
    if index >= _NEARLY_ALL:
        how = f"closely match {label}"
    elif purity >= _NEARLY_ALL and purity > wholeness:
        how = f"are each mostly of one {label}, and divide its classes further"
    elif wholeness >= _NEARLY_ALL:
        how = f"keep each {label} mostly together, but join some"
    else:
        how = (
            f"partly match {label}"
            if max(index, purity / 2, wholeness / 2) >= 0.2
            else f"hardly follow {label}"
        )
    return f"Found without the label, they {how} (agreement {max(index, 0):.2f} of 1)."


def _dependence_note(session: Session) -> str:
    """A sentence if the groups are little more than single subjects, or single spells of time."""
    design, groups = inputs.design(session), structure.groups(session)
    if groups.count < 2:
        return ""
    if design.is_clustered:
        noun = subject_noun(inputs.roles(session)).plural
        sizes = [design.take(groups.labels == k + 1).subject_count for k in range(groups.count)]
    elif design.times is not None:
        noun, in_time = "spells of time", groups.labels[np.argsort(design.times, kind="stable")]
        in_time = in_time[in_time > 0]
        sizes = np.bincount(in_time[np.diff(in_time, prepend=0) != 0])[1:].tolist()
    else:
        return ""
    if np.median(sizes) > _FEW_SOURCES:
        return ""
    return f"Most hold just one or two {noun}, and so may not recur."


def agreement(session: Session) -> str:
    """Sentences under the headline: how far to trust the groups, and how they match the label."""
    groups, trust = structure.groups(session), ""
    if groups.is_cut and groups.apparent > 1:
        trust = "The only gaps are between the few values of some columns, such as yes and no."
    elif groups.is_cut and len(groups.labels) < _FEW_ROWS:
        trust = "With so few rows, only a wide gap would show."
    elif groups.is_cut and groups.count > 1:
        trust = "Any cloud can be cut, so these need not be distinct kinds."
    elif groups.wanted < groups.found:
        trust = f"Finer gaps part them into {groups.found} groups."
    elif groups.wanted > groups.found:
        trust = f"The evidence supports {count(groups.found, 'group')}."
    return " ".join(
        filter(
            None,
            (
                trust,
                _dependence_note(session),
                measured_label_note(session),
                _match_with_label(session),
            ),
        )
    )


def marked_by(session: Session, profile: Profile) -> str:
    """A group's traits in words, such as "high mass, low depth"."""
    features, content = structure.map_features(session), inputs.items(session).content
    if isinstance(content, Signals) and inputs.vectors(session).are_readings:
        return ""
    if (
        isinstance(content, Signals)
        and content.are_images
        and inputs.vectors(session).matches is None
    ):
        # The colours that a group has most of say more than rare ones, or those that it lacks.
        excess = features.matrix[profile.members].mean(axis=0) - features.matrix.mean(axis=0)
        return ", ".join(dict.fromkeys(map(colour_word, np.argsort(-excess)[:3])))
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
        return " | ".join(shorten(items.content.texts[k][:1000], 60) for k in profile.typical)
    return "; ".join(shorten(name) for name in readable_names(session, profile.typical))


def _commonest_class(session: Session, profile: Profile) -> str:
    items = inputs.items(session)
    sizes = np.bincount(items.labels[profile.members] + 1, minlength=2)[1:]
    if not sizes.any():
        return ""
    shares = sizes / sizes.sum()
    commonest = np.argsort(-shares, kind="stable")[: 1 if shares.max() >= _NEARLY_ALL else 2]
    return ", ".join(f"{shorten(items.classes[k])} ({percent(shares[k])})" for k in commonest)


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


def member_texts(session: Session, items: np.ndarray) -> ResultTable:
    """The texts of some items, such as those of a group."""
    content = inputs.items(session).content
    assert isinstance(content, BagOfWords)
    title = count_of_items(session, len(items))
    return ResultTable("group-texts", title, {"Text": [content.texts[k] for k in items.tolist()]})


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


def _strip(pictures: list[np.ndarray]) -> np.ndarray:
    """Pictures side by side, with a grey line between them."""
    gap = np.full_like(pictures[0][:, :1], np.min(pictures) / 2 + np.max(pictures) / 2)
    return np.hstack([piece for each in pictures for piece in (gap, each)][1:])


def _examples(session: Session, progress: Progress) -> list[Chart]:
    """A strip of each group's typical pictures, or its most typical series."""
    profiles, content = structure.profiles(session, progress), inputs.items(session).content
    if not isinstance(content, Signals):
        raise UserError("Typical rows are drawn for series and pictures only.")
    charts = []
    most = 2 * MOST_SHOWN if content.are_images else MOST_SHOWN
    for group, profile in enumerate(profiles[:most], 1):
        array, colours = content.arrays[profile.typical[0]], None
        if content.are_images:
            array = _strip([content.arrays[item] for item in profile.typical])
        if content.tints is not None:
            colours = _strip([np.asarray(content.colours(item)) for item in profile.typical])
        charts.append(signal_chart(content, array, [], f"Group {group}", colours))
    return charts


def _scatter(session: Session, progress: Progress) -> list[Chart]:
    return [scatter.chart(session, None, progress)]


SCATTER = Recipe("map-groups", "Map of the groups", _scatter, of="table")
EXAMPLES = Recipe("map-typical", "Typical of each group", _examples, shared=True, of="table")


def section(session: Session, progress: Progress) -> Section:
    groups = structure.groups(session, part(progress, 0, 0.6))
    content = inputs.items(session).content
    sentences = [agreement(session)]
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

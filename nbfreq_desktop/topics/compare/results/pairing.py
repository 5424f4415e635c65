"""Whether the compared series hold the same subjects, or one subject stands on many rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.progress import Progress, silent, stages
from nbfreq_desktop.study.data.series import Series
from nbfreq_desktop.study.model import Setup
from nbfreq_desktop.tables import Column
from nbfreq_desktop.tables.roles.columns import is_time
from nbfreq_desktop.tables.vocabulary import is_subject_name
from nbfreq_desktop.topics.compare.results.comparison import Comparison

#: How many rows and columns are looked at before a column is read in full.
_GLANCE, _MOST_COLUMNS = 20_000, 60
#: A column pairs the rows if this share of them has its subject in another series as well.
_MATCHED = 0.75
#: A panel may have a few names twice by mistake. Those rows are left unmatched.
_MOST_DOUBLED = 0.05
MOST_MATCHED_CELLS = 30_000_000
_TALLIES = ("counts", "amounts")
#: Repeated rows are worth a warning once they count for this many times what they should.
_NOTABLE_EXCESS = 1.25
#: Likeness between rows is taken for real where chance would give it less often than this.
_CHANCE = 0.01
#: Names such as 7, s1 and B, which each run or treatment may give out afresh.
_SERIAL = re.compile(r"\D*\d+(?:\.0)?|\w")


@dataclass(frozen=True, eq=False)
class Pairing:
    #: What names the subjects; None where a row of the table is one.
    column: str | None
    #: The subject at each place of each analysed series.
    subjects: list[np.ndarray]


@dataclass(frozen=True)
class Repeats:
    """Each entry of `column` stands on about `rows` rows of one group, which are alike."""

    column: str
    rows: float


def _rows(series: Series) -> np.ndarray:
    return series.rows_at(np.arange(len(series.values)))


def _keys(column: Column, rows: np.ndarray) -> np.ndarray | None:
    """A number for each different entry, or -1 for none. None for a measurement."""
    import pandas as pd

    if column.kind == "text":
        texts = column.texts(rows)
        return np.where(texts == "", -1, pd.factorize(texts)[0])
    assert column.values is not None
    values = column.values[rows]
    if column.kind == "number" and (values % 1 > 0).any():
        return None
    return pd.factorize(values)[0]


def _candidates(comparison: Comparison, setup: Setup, progress: Progress) -> Iterator[Column]:
    """The label first, then words before numbers."""
    taken = {*comparison.factors, setup.column, setup.weighting and setup.weighting.column}
    columns = [
        each for each in comparison.members[0].series.table.columns if each.name not in taken
    ]
    columns.sort(key=lambda each: (each.name != setup.label, each.kind == "number"))
    return (column for column, _ in stages(columns[:_MOST_COLUMNS], progress))


def _by_column(column: Column, series: Sequence[Series], least: float) -> Pairing | None:
    glance = _keys(column, _rows(series[0])[:_GLANCE])
    if glance is None or glance.max() + 1 < (1 - 2 * _MOST_DOUBLED) * len(glance):
        return None
    rows, sizes = np.concatenate([_rows(each) for each in series]), [len(s.values) for s in series]
    if (subjects := _keys(column, rows)) is None:
        return None
    cells = np.repeat(np.arange(len(series)), sizes) * (len(rows) + 1) + subjects + 1
    _, where, times = np.unique(cells, return_inverse=True, return_counts=True)
    lone = (times[where] > 1) | (subjects < 0)
    subjects[lone] = subjects.max() + 1 + np.arange(np.count_nonzero(lone))
    matched = np.mean(np.bincount(subjects)[subjects] > 1)
    if lone.mean() > _MOST_DOUBLED or matched < least:
        return None
    return Pairing(column.name, np.split(subjects, np.cumsum(sizes)[:-1]))


def _go_together(comparison: Comparison, pairing: Pairing) -> bool:
    """Whether a subject's ranks in the several series are more alike than chance would have it."""
    from scipy.stats import f, rankdata

    ranks, subjects = [], []
    for analysis, own in zip(comparison.analyses, pairing.subjects, strict=True):
        values = analysis.series.values
        used = np.isfinite(values) & (own < _GLANCE)
        ranks.append(rankdata(values[used]) / (used.sum() + 1) - 0.5)
        subjects.append(own[used])
    scores, keys = (
        np.concatenate(ranks),
        np.unique(np.concatenate(subjects), return_inverse=True)[1],
    )
    sizes = np.bincount(keys)
    between = np.sum(np.bincount(keys, scores) ** 2 / sizes)
    within, freedom = scores @ scores - between, len(scores) - len(sizes) - len(ranks) + 1
    if freedom < 2 or len(sizes) < 2:
        return False
    critical = f.isf(_CHANCE, len(sizes) - 1, freedom)
    return bool(between * freedom > critical * within * (len(sizes) - 1))


def _names_subjects(comparison: Comparison, pairing: Pairing) -> bool:
    """Serial names recur without being the same subjects, so they need more to go by."""
    assert pairing.column is not None
    first = comparison.analyses[0].series
    names = first.table.column(pairing.column).texts(_rows(first)[:_GLANCE])
    serial = all(map(_SERIAL.fullmatch, filter(None, names)))
    declared = is_subject_name(pairing.column)
    panel = any(is_time(first.table.column(name)) for name in comparison.factors)
    return bool(not serial or declared or panel or _go_together(comparison, pairing))


def _matches(
    comparison: Comparison, setup: Setup, least: float, progress: Progress
) -> Iterator[Pairing]:
    """By each column whose entries recur from group to group."""
    series = [each.series for each in comparison.analyses]
    # A row with a count is a tally of subjects, whom no column names.
    if len(series) > 1 and comparison.analyses[0].result.sample.weighting not in _TALLIES:
        for column in _candidates(comparison, setup, progress):
            if found := _by_column(column, series, least):
                yield found


def could_pair(comparison: Comparison, setup: Setup, progress: Progress = silent) -> bool:
    def find() -> list[bool]:
        return [not comparison.factors or any(_matches(comparison, setup, _MATCHED, progress))]

    return comparison.cache.get("could pair", setup.label, find, progress)[0]


def _rows_are_subjects(comparison: Comparison, series: Sequence[Series]) -> bool:
    """Columns typed side by side may be lists that have nothing to do with each other."""
    if comparison.timeline is not None:
        return True
    if len(series[0].table.columns) > len(comparison.members):
        filled = np.isfinite([each.values[:_GLANCE] for each in series])
        return bool(np.mean(filled[:, filled.any(axis=0)].sum(axis=0) > 1) >= _MATCHED)
    both = np.array([each.values[:_GLANCE] for each in series[:2]])
    both = both[:, np.isfinite(both).all(axis=0)]
    if both.shape[1] < 4 or not np.ptp(both, axis=1).all():
        return False
    # With nothing else to go by, rows that rise and fall together are one subject's.
    from scipy.stats import spearmanr

    return bool(spearmanr(*both, alternative="greater").pvalue < _CHANCE)


def pairing_of(comparison: Comparison, setup: Setup, progress: Progress = silent) -> Pairing | None:
    wanted, series = setup.comparing.paired, [each.series for each in comparison.analyses]

    def find() -> Pairing | None:
        if wanted is False or len(series) < 2:
            return None
        if not comparison.factors:
            paired = wanted or _rows_are_subjects(comparison, series)
            return (
                Pairing(None, [np.arange(len(series[0].values))] * len(series)) if paired else None
            )
        found = _matches(comparison, setup, 0.01 if wanted else _MATCHED, progress)
        return next((each for each in found if wanted or _names_subjects(comparison, each)), None)

    return comparison.cache.get("pairing", (wanted, setup.label), lambda: [find()], progress)[0]


def repeats_in(comparison: Comparison, setup: Setup, progress: Progress = silent) -> Repeats | None:
    """A column whose entries each lie in one group, on several rows with like values."""
    from scipy.special import chdtrc

    analyses = comparison.analyses
    if not comparison.factors or analyses[0].result.sample.weighting in _TALLIES:
        return None
    places = [
        np.flatnonzero(np.isfinite(a.series.values))[: _GLANCE // len(analyses) + 3]
        for a in analyses
    ]
    both = list(zip(analyses, places, strict=True))
    rows = np.concatenate([each.series.rows_at(own) for each, own in both])
    groups = np.repeat(np.arange(len(places)), [len(own) for own in places])
    shares = [each.result.sample.share_below(each.series.values[own]) for each, own in both]
    ranks = np.concatenate([own - own.mean() for own in shares])
    for column in _candidates(comparison, setup, progress):
        if (keys := _keys(column, rows)) is None or keys.min() < 0 or not ranks.any():
            continue
        sizes = np.bincount(keys)
        nested = len(np.unique(keys * len(places) + groups)) == len(sizes)
        excess = np.sum(np.bincount(keys, ranks) ** 2) / (ranks @ ranks)
        notable = excess > _NOTABLE_EXCESS and chdtrc(len(sizes), excess * len(sizes)) < _CHANCE
        if nested and notable and 3 * len(places) <= len(sizes) <= len(rows) / 2:
            return Repeats(column.name, len(rows) / len(sizes))
    return None

"""Whether the compared series hold the same subjects, or one subject has many rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.progress import Progress, silent, stages
from nbfreq_desktop.study.data.series import Series
from nbfreq_desktop.study.setup.model import Setup
from nbfreq_desktop.tables import Column
from nbfreq_desktop.tables.roles.columns import is_time
from nbfreq_desktop.tables.vocabulary import is_subject_name
from nbfreq_desktop.topics.compare.results.comparison import Comparison

#: How many rows and columns are looked at before a column is read in full.
_PREVIEW_ROWS, _MOST_COLUMNS = 20_000, 60
#: A column pairs the rows if this share of them has its subject in another series as well.
_LEAST_MATCHED = 0.75
#: A panel may have a few names twice by mistake. Those rows are left unmatched.
_MOST_DUPLICATED = 0.05
MOST_MATCHED_CELLS = 30_000_000
#: With these weightings a row is a total, and not a subject.
_TALLIES = ("counts", "amounts")
#: Repeated rows get a warning once they inflate the variance by this factor (the design effect).
_NOTABLE_DESIGN_EFFECT = 1.25
#: The significance level at which rows are taken to be correlated.
_SIGNIFICANCE = 0.01
#: Names such as 7, s1 and B, which each run or treatment may give out afresh.
_SERIAL = re.compile(r"\D*\d+(?:\.0)?|\w")


@dataclass(frozen=True, eq=False)
class Pairing:
    """Which values of different series belong to the same subject."""

    #: The column that names the subjects; None where each row of a wide table is one.
    column: str | None
    #: For each analysed series, the number of the subject that each value belongs to.
    subjects: list[np.ndarray]


@dataclass(frozen=True)
class Repeats:
    """Each entry of `column` has about `rows` rows, all in one group and with similar values."""

    column: str
    rows: float


def _rows(series: Series) -> np.ndarray:
    """The table's row for each value of the series."""
    return series.rows_at(np.arange(len(series.values)))


def _codes(column: Column, rows: np.ndarray) -> np.ndarray | None:
    """A code for each distinct entry, and -1 for a blank. None if the column has decimals."""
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
    """The columns that might name subjects: the rows' label first, then text before numbers."""
    taken = {*comparison.factors, setup.column, setup.weighting and setup.weighting.column}
    columns = [
        each for each in comparison.all_series[0].series.table.columns if each.name not in taken
    ]
    columns.sort(key=lambda each: (each.name != setup.label, each.kind == "number"))
    return (column for column, _ in stages(columns[:_MOST_COLUMNS], progress))


def _pair_by(column: Column, series: Sequence[Series], least: float) -> Pairing | None:
    """Pair the rows by a column, if at least the share `least` find a match in another series."""
    preview = _codes(column, _rows(series[0])[:_PREVIEW_ROWS])
    if preview is None or preview.max() + 1 < (1 - 2 * _MOST_DUPLICATED) * len(preview):
        return None
    rows, sizes = np.concatenate([_rows(each) for each in series]), [len(s.values) for s in series]
    if (subjects := _codes(column, rows)) is None:
        return None
    cells = np.repeat(np.arange(len(series)), sizes) * (len(rows) + 1) + subjects + 1
    _, where, occurrences = np.unique(cells, return_inverse=True, return_counts=True)
    unmatched = (occurrences[where] > 1) | (subjects < 0)
    subjects[unmatched] = subjects.max() + 1 + np.arange(np.count_nonzero(unmatched))
    matched = np.mean(np.bincount(subjects)[subjects] > 1)
    if unmatched.mean() > _MOST_DUPLICATED or matched < least:
        return None
    return Pairing(column.name, np.split(subjects, np.cumsum(sizes)[:-1]))


def _ranks_agree(comparison: Comparison, pairing: Pairing) -> bool:
    """Whether a subject's ranks agree across the series, by an F test between subjects."""
    from scipy.stats import f, rankdata

    ranks, subjects = [], []
    for analysis, own in zip(comparison.analyses, pairing.subjects, strict=True):
        values = analysis.series.values
        used = np.isfinite(values) & (own < _PREVIEW_ROWS)
        ranks.append(rankdata(values[used]) / (used.sum() + 1) - 0.5)
        subjects.append(own[used])
    scores, codes = (
        np.concatenate(ranks),
        np.unique(np.concatenate(subjects), return_inverse=True)[1],
    )
    sizes = np.bincount(codes)
    between = np.sum(np.bincount(codes, scores) ** 2 / sizes)
    within, freedom = scores @ scores - between, len(scores) - len(sizes) - len(ranks) + 1
    if freedom < 2 or len(sizes) < 2:
        return False
    critical = f.isf(_SIGNIFICANCE, len(sizes) - 1, freedom)
    return bool(between * freedom > critical * within * (len(sizes) - 1))


def _names_subjects(comparison: Comparison, pairing: Pairing) -> bool:
    """Whether a name that recurs in several groups is the same subject in each.

    Serial names such as 1, 2, 3 may restart in each group, so they need a further sign.
    """
    assert pairing.column is not None
    first = comparison.analyses[0].series
    names = first.table.column(pairing.column).texts(_rows(first)[:_PREVIEW_ROWS])
    serial = all(map(_SERIAL.fullmatch, filter(None, names)))
    declared = is_subject_name(pairing.column)
    panel = any(is_time(first.table.column(name)) for name in comparison.factors)
    return bool(not serial or declared or panel or _ranks_agree(comparison, pairing))


def _matches(
    comparison: Comparison, setup: Setup, least: float, progress: Progress
) -> Iterator[Pairing]:
    """A pairing for each column whose entries recur from group to group."""
    series = [each.series for each in comparison.analyses]
    # A row with a count is a tally of subjects, whom no column names.
    if len(series) > 1 and comparison.analyses[0].result.sample.weighting not in _TALLIES:
        for column in _candidates(comparison, setup, progress):
            if found := _pair_by(column, series, least):
                yield found


def could_pair(comparison: Comparison, setup: Setup, progress: Progress = silent) -> bool:
    """Whether the series could be paired, were the user to ask for it."""

    def find() -> list[bool]:
        return [
            not comparison.factors or any(_matches(comparison, setup, _LEAST_MATCHED, progress))
        ]

    return comparison.cache.get("could pair", setup.label, find, progress)[0]


def _rows_are_subjects(comparison: Comparison, series: Sequence[Series]) -> bool:
    """Whether each row of a wide table is one subject, and the columns not unrelated lists."""
    if comparison.timeline is not None:
        return True
    if len(series[0].table.columns) > len(comparison.all_series):
        filled = np.isfinite([each.values[:_PREVIEW_ROWS] for each in series])
        return bool(np.mean(filled[:, filled.any(axis=0)].sum(axis=0) > 1) >= _LEAST_MATCHED)
    both = np.array([each.values[:_PREVIEW_ROWS] for each in series[:2]])
    both = both[:, np.isfinite(both).all(axis=0)]
    if both.shape[1] < 4 or not np.ptp(both, axis=1).all():
        return False
    # With nothing else to go by, rows that rise and fall together are one subject's.
    from scipy.stats import spearmanr

    return bool(spearmanr(*both, alternative="greater").pvalue < _SIGNIFICANCE)


def pairing_of(comparison: Comparison, setup: Setup, progress: Progress = silent) -> Pairing | None:
    """How the series are paired, as the user chose or else as guessed; None if they are not."""
    wanted, series = setup.comparing.paired, [each.series for each in comparison.analyses]

    def find() -> Pairing | None:
        if wanted is False or len(series) < 2:
            return None
        if not comparison.factors:
            paired = wanted or _rows_are_subjects(comparison, series)
            return (
                Pairing(None, [np.arange(len(series[0].values))] * len(series)) if paired else None
            )
        found = _matches(comparison, setup, 0.01 if wanted else _LEAST_MATCHED, progress)
        return next((each for each in found if wanted or _names_subjects(comparison, each)), None)

    return comparison.cache.get("pairing", (wanted, setup.label), lambda: [find()], progress)[0]


def repeats_in(comparison: Comparison, setup: Setup, progress: Progress = silent) -> Repeats | None:
    """A column whose entries each lie in one group, on several rows with like values."""
    from scipy.special import chdtrc

    analyses = comparison.analyses
    if not comparison.factors or analyses[0].result.sample.weighting in _TALLIES:
        return None
    positions = [
        np.flatnonzero(np.isfinite(a.series.values))[: _PREVIEW_ROWS // len(analyses) + 3]
        for a in analyses
    ]
    both = list(zip(analyses, positions, strict=True))
    rows = np.concatenate([each.series.rows_at(own) for each, own in both])
    groups = np.repeat(np.arange(len(positions)), [len(own) for own in positions])
    shares = [each.result.sample.share_below(each.series.values[own]) for each, own in both]
    ranks = np.concatenate([own - own.mean() for own in shares])
    for column in _candidates(comparison, setup, progress):
        if (codes := _codes(column, rows)) is None or codes.min() < 0 or not ranks.any():
            continue
        sizes = np.bincount(codes)
        nested = len(np.unique(codes * len(positions) + groups)) == len(sizes)
        design_effect = np.sum(np.bincount(codes, ranks) ** 2) / (ranks @ ranks)
        notable = (
            design_effect > _NOTABLE_DESIGN_EFFECT
            and chdtrc(len(sizes), design_effect * len(sizes)) < _SIGNIFICANCE
        )
        if nested and notable and 3 * len(positions) <= len(sizes) <= len(rows) / 2:
            return Repeats(column.name, len(rows) / len(sizes))
    return None

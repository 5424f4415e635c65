"""What the plots of the groups take from the tests: the pairs, and the subjects' numbers."""

from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.compare.results.comparison import ComparedSeries, compare
from nbfreq_desktop.topics.compare.results.differences import tests_of


@dataclass(frozen=True)
class TestedPair:
    """One pair's difference in the chosen statistic.

    Attributes
    ----------
    first, second
        The two groups.
    difference, low, high
        The second less the first, or with `is_ratio` over it, and the 95% interval of that.
    p
        Adjusted for the number of pairs.
    paired
        Whether it was tested within subjects, or time by time.
    label
        What `difference` is, as in "Difference in mean".
    in_data_units
        Whether `difference` is one between two values of the column, as Cliff's δ is not.
    """

    first: ComparedSeries
    second: ComparedSeries
    difference: float
    low: float
    high: float
    p: float
    is_ratio: bool
    paired: bool
    label: str
    in_data_units: bool


@dataclass(frozen=True, eq=False)
class SubjectNumbers:
    """The subjects of one group, ascending, and the mean of each in the data's units.

    The mean is geometric on the ratio scale. A subject that two groups have is a pair.
    """

    subjects: np.ndarray
    values: np.ndarray


def tested_pairs(session: Session, progress: Progress = silent) -> list[TestedPair]:
    """The pairs that have a p-value. There are none while a question about the rows is open."""
    comparison = compare(session)
    if comparison.analyses[0].series.roles.question:
        return []
    try:
        differences = tests_of(session, progress).differences
    except UserError:
        return []
    found, ratio = differences["mean"], differences.log10
    return [
        TestedPair(
            comparison.analysed[first],
            comparison.analysed[second],
            *(float(each[i]) for each in (found.difference, found.low, found.high)),
            float(found.p_adjusted[i]),
            is_ratio=ratio,
            paired=bool(differences.paired[i]),
            label="Ratio of means" if ratio else "Difference in mean",
            in_data_units=True,
        )
        for i, (first, second) in enumerate(differences.pair_indices)
        if not np.isnan(found.p[i])
    ]


def subject_numbers(session: Session) -> dict[ComparedSeries, SubjectNumbers]:
    """Each analysed group's subjects; empty where the rows have none."""
    comparison, numbers = compare(session), {}
    for compared, analysis in zip(comparison.analysed, comparison.analyses, strict=True):
        sample = analysis.result.sample
        if sample.design.subjects is None:
            return {}
        positions = sample.to_position(sample.values)
        design = sample.design.take(used := np.isfinite(positions))
        subjects, where = np.unique(sample.design.subjects[used], return_inverse=True)
        weights = np.ones(len(where)) if design.amounts is None else design.amounts
        means = np.bincount(where, weights * positions[used]) / np.bincount(where, weights)
        numbers[compared] = SubjectNumbers(subjects, sample.to_data(means))
    return numbers

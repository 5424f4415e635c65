"""What the plots of the groups take from the tests: the pairs, and the subjects' numbers."""

from dataclasses import dataclass

import numpy as np

from nbfreq_desktop.engine.compare.contrasts import HOLM, Contrasts, Outcome
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.compare.results.comparison import ComparedSeries, compare
from nbfreq_desktop.topics.compare.results.differences import (
    difference_label,
    tests_if_allowed,
    untested_groups,
)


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
    test
        The name of the test, with how it was adjusted if there are several pairs.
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
    test: str


@dataclass(frozen=True, eq=False)
class SubjectNumbers:
    """The subjects of one group, ascending, and the mean of each in the data's units.

    See `has_geometric_means` for the kind of mean. A subject that two groups have is a pair.
    """

    subjects: np.ndarray
    values: np.ndarray


def _adjusted_name(test: Outcome, found: Contrasts) -> str:
    return f"{test.name}, adjusted by {HOLM}" if found.adjustment == HOLM else found.adjustment


def chosen_statistic(session: Session) -> str:
    """The name of the statistic that is compared; "mean" where nothing is tested."""
    comparison = compare(session)
    if not comparison.same_unit:
        return "mean"
    return untested_groups(session, comparison).statistic


def tested_pairs(session: Session, progress: Progress = silent) -> list[TestedPair]:
    """The pairs that have a p-value. There are none while a question about the rows is open."""
    comparison = compare(session)
    if comparison.roles.question or (tests := tests_if_allowed(session, progress)) is None:
        return []
    differences, found = tests.differences, tests.contrasts
    return [
        TestedPair(
            comparison.analysed[first],
            comparison.analysed[second],
            *pair.difference,
            pair.p_adjusted,
            is_ratio=found.is_ratio,
            paired=bool(paired),
            label=difference_label(tests),
            in_data_units=tests.statistic.measure(differences) == "values",
            test=pair.test.name if len(found.pairs) == 1 else _adjusted_name(pair.test, found),
        )
        for (first, second), pair, paired in zip(
            differences.pair_indices, found.pairs, differences.paired, strict=True
        )
        if not np.isnan(pair.p_adjusted)
    ]


def has_geometric_means(session: Session, for_medians: bool) -> bool:
    """Whether subjects' means are geometric. Ranks and medians keep zeros, which those cannot."""
    groups = untested_groups(session, compare(session))
    return groups.log10 and not (for_medians and groups.has_zeros)


def subject_numbers(session: Session, for_medians: bool) -> dict[ComparedSeries, SubjectNumbers]:
    """Each analysed group's subjects; empty where the rows have none."""
    comparison = compare(session)
    groups = untested_groups(session, comparison)
    if groups.unit != "subject":
        return {}
    is_logged = has_geometric_means(session, for_medians) and groups.are_repeated
    values = groups.positions if is_logged else [rows.values for rows in groups.rows]
    return {
        compared: SubjectNumbers(units.keys, 10**units.values if is_logged else units.values)
        for compared, units in zip(comparison.analysed, groups.units(values), strict=True)
        if units.keys is not None
    }

"""Where along the range a few pairs of groups differ: at each decile, and in each population."""

from dataclasses import dataclass, replace

from nbfreq_desktop.engine.compare.contrasts import PairResult
from nbfreq_desktop.engine.compare.populations import ComparedPopulation, compare_populations
from nbfreq_desktop.engine.compare.shifts import has_subject_deciles, shift_function
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.compare.results.differences import ComparisonTests, tests_of

#: Each pair takes a panel of the figure.
_MOST_PAIRS = 6


@dataclass(frozen=True, eq=False)
class Shifts:
    """The differences along the range.

    Attributes
    ----------
    tests
        The comparison. The pairs here are the first of its own.
    deciles
        For each pair, its result at each decile.
    by_subjects
        Whether the deciles are each subject's own.
    populations
        Those of the groups in these pairs; empty if there is just one.
    """

    tests: ComparisonTests
    deciles: list[list[PairResult]]
    by_subjects: bool
    populations: list[ComparedPopulation]


def _find(tests: ComparisonTests, progress: Progress) -> Shifts:
    whole = tests.differences
    if whole.period is not None or whole.is_binary:
        raise UserError("These values have no range to go along; see Differences.")
    pairs = whole.pair_indices[:_MOST_PAIRS]
    kept = sorted({group for pair in pairs for group in pair})
    groups = replace(
        whole,
        names=[whole.names[group] for group in kept],
        results=[whole.results[group] for group in kept],
        pair_indices=[(kept.index(a), kept.index(b)) for a, b in pairs],
        grid=None,
        tracked=None,
    )
    deciles = shift_function(groups, part(progress, 0, 0.6))
    populations = compare_populations(groups, part(progress, 0.6, 1))
    return Shifts(tests, deciles, has_subject_deciles(groups), populations)


def shifts_of(session: Session, progress: Progress) -> Shifts:
    """Work out the differences along the range, or fetch them from the cache."""
    tests, rest = tests_of(session, part(progress, 0, 0.2)), part(progress, 0.2, 1)
    return tests.comparison.cache.get("shifts", tests, lambda: _find(tests, rest), rest)

"""The tests of a comparison: which pairs are made, and how."""

from dataclasses import dataclass
from itertools import combinations

from nbfreq_desktop.engine.compare import Differences, Effect, Matching, two_factor_effects
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part, silent
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.compare.results.comparison import ComparedSeries, Comparison, compare
from nbfreq_desktop.topics.compare.results.pairing import (
    MOST_MATCHED_CELLS,
    Repeats,
    pairing_of,
    repeats_in,
)
from nbfreq_desktop.topics.compare.results.sequences import tracked_peaks

#: All the pairs of 100 groups. With more, each group is tested against one reference.
MOST_PAIRS = 4950
#: Two factors are tested in a grid of at most this many groups.
_MOST_CELLS = 400


@dataclass(frozen=True, eq=False)
class ComparisonTests:
    """The tests of a comparison, and the choices that they rest on.

    Attributes
    ----------
    differences
        The tests. Their groups are `Comparison.analysed`, in that order.
    reference
        The level of the first factor that the others are tested against; None for every pair.
    paired_by
        The column that pairs the rows, if one does.
    repeats
        A column that shows the rows of a group not to be independent, if one does.
    effects
        The tests of two factors and their interaction; empty where there are none.
    """

    differences: Differences
    reference: str | None
    paired_by: str | None
    repeats: Repeats | None
    effects: tuple[Effect, ...]


def _strata(series_list: list[ComparedSeries], factor: int) -> list[list[int]]:
    """The indices of the series, in sets within which only this factor varies."""
    strata: dict[tuple[str, ...], list[int]] = {}
    for index, compared in enumerate(series_list):
        other_levels = compared.levels[:factor] + compared.levels[factor + 1 :]
        strata.setdefault(other_levels, []).append(index)
    return list(strata.values())


def _choose_pairs(
    comparison: Comparison, wanted: str | None
) -> tuple[list[tuple[int, int]], str | None]:
    """The pairs to test, and the reference level if they are not all pairs."""
    series_list = comparison.analysed
    if not any(compared.levels[0] == wanted for compared in series_list):
        strata = [
            stratum
            for factor in range(len(series_list[0].levels))
            for stratum in _strata(series_list, factor)
        ]
        if sum(len(stratum) * (len(stratum) - 1) // 2 for stratum in strata) <= MOST_PAIRS:
            return [pair for stratum in strata for pair in combinations(stratum, 2)], None
        largest = max(series_list, key=lambda compared: len(compared.series.values))
        wanted = (series_list[0] if comparison.timeline else largest).levels[0]
    return [
        (base, other)
        for stratum in _strata(series_list, 0)
        for base in stratum
        if series_list[base].levels[0] == wanted
        for other in stratum
        if other != base
    ], wanted


def _run_tests(session: Session, comparison: Comparison, progress: Progress) -> ComparisonTests:
    pair_indices, reference = _choose_pairs(comparison, session.setup.comparing.reference)
    if not pair_indices:
        raise UserError("No two of these series can be set against each other, so none is tested.")
    results = [each.selected for each in comparison.analyses]
    pairing, matching = pairing_of(comparison, session.setup, part(progress, 0, 0.05)), None
    if pairing is not None:
        if len(results) * max(own.max() for own in pairing.subjects) > MOST_MATCHED_CELLS:
            raise UserError(
                f"Paired tests take at most {MOST_MATCHED_CELLS:,} values, so none is made; "
                "choose fewer series."
            )
        matching = Matching.of([result.sample for result in results], pairing.subjects)
    names = [compared.series.name for compared in comparison.analysed]
    tracked = tracked_peaks(comparison, part(progress, 0.05, 0.5))
    differences = Differences(names, results, pair_indices, matching, tracked)
    differences.run_tests(part(progress, 0.5 if comparison.timeline else 0.05, 0.95))
    _ = differences.overall  # computed here, off the window's thread
    effects: tuple[Effect, ...] = ()
    if len(comparison.factors) == 2:
        rows, columns = (
            len({compared.levels[factor] for compared in comparison.analysed}) for factor in (0, 1)
        )
        if rows * columns == len(results) <= _MOST_CELLS:
            effects = two_factor_effects(differences, (rows, columns))
    repeats = None if pairing else repeats_in(comparison, session.setup, part(progress, 0.95, 1))
    return ComparisonTests(
        differences, reference, pairing.column if pairing else None, repeats, effects
    )


def _cache_key(session: Session) -> tuple[object, ...]:
    """The settings that the tests depend on, beyond those of the comparison itself."""
    return session.setup.comparing.reference, session.setup.comparing.paired, session.setup.label


def tests_of(session: Session, progress: Progress = silent) -> ComparisonTests:
    """Run the tests of the comparison, or fetch them from the cache."""
    comparison = compare(session, part(progress, 0, 0.1))
    comparison.require_same_unit()
    rest = part(progress, 0.1, 1)
    return comparison.cache.get(
        "tests", _cache_key(session), lambda: _run_tests(session, comparison, rest), rest
    )


def finished_tests(session: Session) -> ComparisonTests | None:
    """The tests if they have been run already, and otherwise None."""
    return compare(session).cache.peek("tests", _cache_key(session))

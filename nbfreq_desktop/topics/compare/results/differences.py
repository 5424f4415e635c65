"""The tests of a comparison: which pairs are made, and how."""

from dataclasses import dataclass, replace
from itertools import combinations

from nbfreq_desktop.engine.compare import Contrasts, Differences, Statistic
from nbfreq_desktop.engine.compare.medians import SIGN_TEST
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part, silent
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.compare.results.circularity import require_independent_groups
from nbfreq_desktop.topics.compare.results.comparison import ComparedSeries, Comparison, compare
from nbfreq_desktop.topics.compare.results.sequences import tracked_peaks
from nbfreq_desktop.wording import plural

#: All the pairs of 100 groups. With more, each group is tested against one reference.
MOST_PAIRS = 4950


@dataclass(frozen=True, eq=False)
class ComparisonTests:
    """The tests of a comparison, and the choices that they rest on.

    Attributes
    ----------
    comparison
        The series.
    differences
        The tests. Their groups are `Comparison.analysed`, in that order.
    reference
        The level of the first factor that the others are tested against; None for every pair.
    """

    comparison: Comparison
    differences: Differences
    reference: str | None

    @property
    def statistic(self) -> Statistic:
        return self.differences.chosen

    @property
    def contrasts(self) -> Contrasts:
        """The results for the chosen statistic."""
        return self.differences[self.statistic.name]

    @property
    def paired_by(self) -> str | None:
        """The column that pairs the series, or "row"; None if they are not paired."""
        if not self.differences.paired.any():
            return None
        roles = self.comparison.roles
        names = roles.time if self.differences.unit == "time" else roles.subject[:1]
        return ", ".join(names) or "row"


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


def _grid(comparison: Comparison) -> tuple[int, int] | None:
    """How many levels each of two factors has, if every combination of them is there."""
    if len(comparison.factors) != 2:
        return None
    rows, columns = (len({each.levels[f] for each in comparison.analysed}) for f in (0, 1))
    return (rows, columns) if rows * columns == len(comparison.analysed) else None


def untested_groups(session: Session, comparison: Comparison) -> Differences:
    """The groups with their units and their statistic. No test is run until its result is read."""
    options, roles = session.setup.comparing, comparison.roles

    def build() -> Differences:
        return Differences(
            [compared.series.name for compared in comparison.analysed],
            [each.selected for each in comparison.analyses],
            _choose_pairs(comparison, options.reference)[0],
            paired_rows=roles.paired and not roles.subject,
            has_events=comparison.analyses[0].series.events is not None,
            grid=_grid(comparison),
            equal_spread=options.equal_spread,
            chosen_threshold=options.threshold,
            wanted=options.statistic,
        )

    return comparison.cache.get("groups to test", _cache_key(session), build)


def _run_tests(session: Session, comparison: Comparison, progress: Progress) -> ComparisonTests:
    differences = untested_groups(session, comparison)
    if not differences.pair_indices:
        failed = next((each for each in comparison.all_series if each.analysis is None), None)
        reason = "" if failed is None else f" “{failed.series.name}”: {failed.problem}"
        raise UserError(
            f"No two of these series can be set against each other, so none is tested.{reason}"
        )
    if differences.statistic == "peak":
        differences = replace(
            differences, tracked=tracked_peaks(comparison, part(progress, 0, 0.5))
        )
    reference = _choose_pairs(comparison, session.setup.comparing.reference)[1]
    differences.contrasts(differences.statistic, part(progress, 0.5, 0.95))
    _ = differences.overall, differences.zeros  # computed here, off the window's thread
    return ComparisonTests(comparison, differences, reference)


def _cache_key(session: Session) -> tuple[object, ...]:
    """The settings that the tests depend on, beyond those of the comparison itself."""
    options = session.setup.comparing
    return options.reference, options.statistic, options.equal_spread, options.threshold


def tests_of(session: Session, progress: Progress = silent) -> ComparisonTests:
    """Run the tests of the comparison, or fetch them from the cache.

    Raises
    ------
    UserError
        If the series may not be tested against each other.
    """
    comparison = compare(session, part(progress, 0, 0.1))
    comparison.require_same_unit()
    require_independent_groups(session.setup)
    rest = part(progress, 0.1, 1)
    return comparison.cache.get(
        "tests", _cache_key(session), lambda: _run_tests(session, comparison, rest), rest
    )


def tests_if_allowed(session: Session, progress: Progress = silent) -> ComparisonTests | None:
    """The tests; None if the series may not be tested."""
    try:
        return tests_of(session, progress)
    except UserError:
        return None


def finished_tests(session: Session) -> ComparisonTests | None:
    """The tests if they have been run already, and otherwise None."""
    return compare(session).cache.peek("tests", _cache_key(session))


def difference_label(tests: ComparisonTests) -> str:
    """What a pair's difference is, for a heading or an axis, as in "Difference in mean"."""
    differences, noun = tests.differences, tests.statistic.noun(tests.differences)
    named = {"dominance": "Cliff's δ", "hazards": "Hazard ratio", "spreads": "Ratio of SDs"}
    if label := named.get(tests.statistic.measure(differences)):
        return label
    if tests.contrasts.pairs[0].test.name == SIGN_TEST:
        return "Median ratio" if tests.contrasts.is_ratio else "Median change"
    return f"Ratio of {plural(noun)}" if tests.contrasts.is_ratio else f"Difference in {noun}"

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
from nbfreq_desktop.topics.compare.results.trends import tracked_peaks

#: Those of 100 groups. Beyond it, each is set against one.
MOST_PAIRS = 4950
_MOST_CELLS = 400


@dataclass(frozen=True, eq=False)
class Tested:
    #: Its groups are the comparison's analysed members.
    found: Differences
    #: The level of the first factor that the others are set against; None for every pair.
    reference: str | None
    #: The column that pairs the rows, if one does.
    paired_by: str | None
    repeats: Repeats | None
    #: Of two factors and their interaction.
    effects: tuple[Effect, ...]


def _lines(members: list[ComparedSeries], factor: int) -> list[list[int]]:
    """The members that differ in this factor alone."""
    lines: dict[tuple[str, ...], list[int]] = {}
    for index, member in enumerate(members):
        lines.setdefault(member.levels[:factor] + member.levels[factor + 1 :], []).append(index)
    return list(lines.values())


def _couples(
    comparison: Comparison, wanted: str | None
) -> tuple[list[tuple[int, int]], str | None]:
    members = comparison.analysed
    if not any(member.levels[0] == wanted for member in members):
        lines = [line for f in range(len(members[0].levels)) for line in _lines(members, f)]
        if sum(len(line) * (len(line) - 1) // 2 for line in lines) <= MOST_PAIRS:
            return [pair for line in lines for pair in combinations(line, 2)], None
        largest = max(members, key=lambda member: len(member.series.values))
        wanted = (members[0] if comparison.timeline else largest).levels[0]
    return [
        (base, other)
        for line in _lines(members, 0)
        for base in line
        if members[base].levels[0] == wanted
        for other in line
        if other != base
    ], wanted


def _test(session: Session, comparison: Comparison, progress: Progress) -> Tested:
    couples, reference = _couples(comparison, session.setup.comparing.reference)
    if not couples:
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
    names = [member.series.name for member in comparison.analysed]
    tracked = tracked_peaks(comparison, part(progress, 0.05, 0.5))
    found = Differences(names, results, couples, matching, tracked)
    found.run_tests(part(progress, 0.5 if comparison.timeline else 0.05, 0.95))
    _ = found.overall
    effects: tuple[Effect, ...] = ()
    if len(comparison.factors) == 2:
        rows, columns = (len({m.levels[f] for m in comparison.analysed}) for f in (0, 1))
        if rows * columns == len(results) <= _MOST_CELLS:
            effects = two_factor_effects(found, (rows, columns))
    repeats = None if pairing else repeats_in(comparison, session.setup, part(progress, 0.95, 1))
    return Tested(found, reference, pairing.column if pairing else None, repeats, effects)


def _key(session: Session) -> tuple[object, ...]:
    return session.setup.comparing.reference, session.setup.comparing.paired, session.setup.label


def tests_of(session: Session, progress: Progress = silent) -> Tested:
    comparison = compare(session, part(progress, 0, 0.1))
    comparison.require_alike()
    rest = part(progress, 0.1, 1)
    return comparison.cache.get(
        "tests", _key(session), lambda: _test(session, comparison, rest), rest
    )


def finished_tests(session: Session) -> Tested | None:
    return compare(session).cache.peek("tests", _key(session))

"""A record by hour, weekday, month or season."""

from dataclasses import dataclass
from typing import get_args

import numpy as np

from nbfreq_desktop.engine.time.cycles import DAY, FEWEST_REPEATS, WEEK, YEAR, fit_cycle
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent, stages
from nbfreq_desktop.study.data.date_parts import FORMULAS, parts_of_dates
from nbfreq_desktop.study.data.group_order import usual_order
from nbfreq_desktop.study.derivation.formulas.evaluating import evaluate
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.time_options import CyclePart
from nbfreq_desktop.tables import Column
from nbfreq_desktop.topics.time.results.gathering import readings_of
from nbfreq_desktop.topics.time.results.record import Record

PERIODS: dict[CyclePart, float] = {"hour": DAY, "weekday": WEEK, "month": YEAR, "season": YEAR}
#: A cycle is offered once the record covers this share of one turn.
_LEAST_COVERED = 0.7
_NO_CYCLE = (
    "Cycles need dates that cover a day by the hour, a week by the day, or a year by the month."
)


@dataclass(frozen=True, eq=False)
class CycleResult:
    """The readings of a record, by one part of their dates.

    Attributes
    ----------
    names, means, sizes
        For each hour, month and so on that has readings. Means are geometric on the ratio scale.
    is_clear
        Whether the cycle stands out from chance; None where the record is too short to tell.
    """

    part: CyclePart
    names: list[str]
    means: np.ndarray
    sizes: np.ndarray
    is_clear: bool | None


def cycle_parts(record: Record) -> list[CyclePart]:
    """The cycles that the record's dates can show."""
    if record.scale.kind != "date" or not record.scale.formula or record.source.period:
        return []
    times = record.whole.levels.times
    possible, length = parts_of_dates(times), times[-1] - times[0]
    return [
        part
        for part in get_args(CyclePart)
        if part in possible and record.step < 0.6 * PERIODS[part]
        if length >= _LEAST_COVERED * PERIODS[part]
    ]


def part_column(record: Record, part: CyclePart) -> Column:
    """The hour, month or the like of each row of the table."""
    formula = FORMULAS[part].format(record.scale.formula)
    return evaluate(part, formula, record.source.table, "omit")


def _cycle(record: Record, part: CyclePart) -> CycleResult:
    whole, column = record.whole, part_column(record, part)
    codes, natural = column.groups()
    codes = codes[record.rows]
    present = set(np.flatnonzero(np.bincount(codes)).tolist())
    order = [code for code in map(natural.index, usual_order(column)) if code in present]
    place_of = np.zeros(len(natural), np.intp)
    place_of[order] = np.arange(len(order))
    places, weights = place_of[codes], whole.design.amounts
    working = np.log10(whole.values) if whole.log10 else whole.values
    sums = np.bincount(places, working if weights is None else working * weights)
    levels, is_clear = whole.levels, None
    if np.ptp(levels.times) >= FEWEST_REPEATS * PERIODS[part]:
        is_clear = fit_cycle(levels.times, levels.values, PERIODS[part]) is not None
    names = [f"{natural[code]}:00" if part == "hour" else natural[code] for code in order]
    means = whole.to_data(sums / np.bincount(places, weights))
    return CycleResult(part, names, means, np.bincount(places), is_clear)


def cycles_of(record: Record, progress: Progress = silent) -> dict[CyclePart, CycleResult]:
    return record.cache.get(
        "cycles",
        None,
        lambda: {part: _cycle(record, part) for part, _ in stages(cycle_parts(record), progress)},
        progress,
    )


def chosen_cycle(session: Session, progress: Progress = silent) -> CycleResult:
    """The user's choice, or else the cycle whose means differ most, of those that may be real."""
    cycles = cycles_of(readings_of(session, progress), progress)
    if not cycles:
        raise UserError(_NO_CYCLE)
    if (part := session.setup.timing.cycle) is not None and part in cycles:
        return cycles[part]
    return max(cycles.values(), key=lambda each: (each.is_clear is not False, np.ptp(each.means)))

"""A record by hour, weekday, month or season: ridgelines, and the highest and the lowest."""

from dataclasses import replace

import numpy as np

from nbfreq_desktop.charts.model import Cells, Chart, ResultTable, Section
from nbfreq_desktop.charts.wording import sentence_case
from nbfreq_desktop.progress import Progress, part
from nbfreq_desktop.study.cache import Cache
from nbfreq_desktop.study.data.date_parts import FORMULAS, with_column
from nbfreq_desktop.study.data.query import filters_in_force
from nbfreq_desktop.study.derivation.deriving import Deriver
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.model import CompareOptions
from nbfreq_desktop.study.setup.row_options import RowOptions
from nbfreq_desktop.study.setup.time_options import CyclePart
from nbfreq_desktop.topics.compare.curves import RIDGELINE
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.topics.time.results.cycles import CycleResult, chosen_cycle
from nbfreq_desktop.topics.time.results.gathering import readings_of
from nbfreq_desktop.topics.time.results.record import Record
from nbfreq_desktop.topics.time.wording import level_text, size_text

#: The word before an hour, a weekday and so on, and what the cycle is a turn of.
_WORDS: dict[CyclePart, tuple[str, str]] = {
    "hour": ("at", "day"),
    "weekday": ("on", "week"),
    "month": ("in", "year"),
    "season": ("in", "year"),
}


def _ridges(session: Session, progress: Progress) -> list[Chart]:
    """Compare's ridgeline, for a study that is grouped by this part of the date."""
    record, cycle = readings_of(session), chosen_cycle(session, part(progress, 0, 0.2))
    formula = FORMULAS[cycle.part].format(record.scale.formula)

    def with_part() -> tuple[Study, str]:
        study = session.study.changed(filters=filters_in_force(session.study), group=None)
        # A deriver of its own, so that the window's table stays cached.
        study = replace(study, deriver=Deriver(study.base))
        return with_column(study, cycle.part.capitalize(), formula)

    study, name = record.cache.get(f"with {cycle.part}", None, with_part, progress)
    grouped = study.changed(
        comparing=CompareOptions(by=name),
        rows=RowOptions(record.roles.subject, record.roles.time),
        settings=replace(session.setup.settings, log10=record.whole.log10),
        view=session.setup.view,
    )
    own = Session(
        grouped, record.cache.get(f"ridges by {cycle.part}", None, Cache), session.x_limits
    )
    return list(RIDGELINE.panels(own, part(progress, 0.2, 1)))


CYCLE = Recipe("time-cycle", "Cycle", _ridges, over_values=True)


def headline(record: Record, cycle: CycleResult) -> str:
    at, means = _WORDS[cycle.part][0], cycle.means
    if cycle.is_clear is False or not np.ptp(means) > 0:
        return f"No clear cycle in {record.name} by {cycle.part}."
    high, low = (
        f"{at} {cycle.names[index]} ({level_text(record, means[index], np.ptp(means))})"
        for index in (means.argmax(), means.argmin())
    )
    return f"On average, {record.name} is highest {high} and lowest {low}."


def explanation(record: Record, cycle: CycleResult) -> str:
    turn, means = _WORDS[cycle.part][1], cycle.means
    size = size_text(record, np.ptp(np.log10(means) if record.whole.log10 else means))
    apart = f"The highest {record.mean_name} is {size} above the lowest."
    repeats = {
        True: f"The pattern clearly repeats from {turn} to {turn}.",
        False: f"No pattern clearly repeats from {turn} to {turn}.",
        None: f"The record covers under two {turn}s, so it cannot show whether this repeats.",
    }
    pooled = f" All series of {record.by} are taken together." if len(record.series) > 1 else ""
    caveat = f" {sentence_case(record.caveat)}." if record.caveat else ""
    return f"{apart} {repeats[cycle.is_clear]}{pooled}{caveat}"


def table(record: Record, cycle: CycleResult) -> ResultTable:
    mean = record.mean_name.capitalize()
    columns: dict[str, Cells] = {
        cycle.part.capitalize(): cycle.names,
        "n": cycle.sizes,
        mean: cycle.means,
    }
    return ResultTable("time-cycle-means", "Means of the cycle", columns).noted(record.caveat)


def words_and_table(session: Session, progress: Progress) -> Section:
    record, cycle = readings_of(session), chosen_cycle(session, progress)
    words = headline(record, cycle), explanation(record, cycle)
    return Section("Cycles", *words, tables=[table(record, cycle)])


def section(session: Session, progress: Progress) -> Section:
    words = words_and_table(session, part(progress, 0, 0.2))
    return replace(words, figures=[CYCLE.build(session, part(progress, 0.2, 1))])

"""The columns that take an analysis to make: each row's peak or population, and the Map's."""

from dataclasses import replace

import numpy as np

from nbfreq_desktop.engine import AnalysisError
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.data.basis import setup_of
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.steps import Finding, PeakOf, PopulationOf
from nbfreq_desktop.tables import Column, Table
from nbfreq_desktop.tables.model.column import blank_texts, text_array
from nbfreq_desktop.topics.map.results.columns import as_columns

NO_PEAK = "Without a peak"
#: The names for up to three peaks. More are called Peak A, Peak B and so on, from the lowest.
_NAMES = {
    1: ["In the peak"],
    2: ["Lower peak", "Upper peak"],
    3: ["Lower peak", "Middle peak", "Upper peak"],
}


def columns_of(step: Finding, table: Table, progress: Progress) -> list[Column]:
    """Computes the columns of a step from `table`, which holds just the columns that it reads."""
    setup = setup_of(step.basis)
    try:
        if isinstance(step, PeakOf | PopulationOf):
            setup = replace(setup, column=step.column, settings=step.settings)
            session = Session(Study(table, setup))
            if isinstance(step, PopulationOf):
                return _population_columns(step, session, progress)
            return [_peak_column(step.makes[0], session, progress)]
        session = Session(Study(table, replace(setup, features=step.choices)))
        columns = as_columns(session, step.source, progress, step.classes)
    except AnalysisError as error:
        raise UserError(str(error)) from error
    if len(columns) != len(step.makes):
        raise UserError(f"The data now give {len(columns)} such columns; make them again.")
    return [replace(column, name=name) for name, column in zip(step.makes, columns, strict=True)]


def _population_columns(step: PopulationOf, session: Session, progress: Progress) -> list[Column]:
    """Each row's population, numbered from the lowest, and the probability that it is of that."""
    analysis = session.analysis(progress)
    series, found = analysis.series, analysis.result.populations(step.count, progress)
    places = np.flatnonzero(found.membership)
    rows, numbers = series.rows_at(places), found.membership[places] - 1
    words, probabilities = blank_texts(series.table.rows), np.full(series.table.rows, np.nan)
    words[rows] = text_array(f"Population {n + 1}" for n in range(found.count))[numbers]
    probabilities[rows] = found.probabilities[places, numbers]
    return [
        Column(step.makes[0], "text", words=words),
        Column(step.makes[1], "number", probabilities),
    ]


def _peak_column(name: str, session: Session, progress: Progress) -> Column:
    """A column that names each row's peak.

    Peaks are named by their order, so a name stays the same when its centre moves a little. The
    rows of a tentative peak go with the nearest clear one.
    """
    analysis = session.analysis(progress)
    series, result = analysis.series, analysis.result
    centres = sorted(mode.centre for mode in result.modes if mode.clear) or [result.modes[0].centre]
    peak_names = _NAMES.get(len(centres)) or [f"Peak {chr(65 + n)}" for n in range(len(centres))]
    position = result.sample.to_position
    nearest = (
        centres.index(peak.centre)
        if peak.centre in centres
        else abs(position(centres) - position(peak.centre)).argmin()
        for peak in result.modes
    )
    names = text_array([NO_PEAK, *(peak_names[index] for index in nearest)])
    words = blank_texts(series.table.rows)
    known = np.flatnonzero(np.isfinite(series.values))
    words[series.rows_at(known)] = names[result.membership[known]]
    return Column(name, "text", words=words)

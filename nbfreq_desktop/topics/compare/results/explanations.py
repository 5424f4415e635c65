"""The other columns of a table, ranked by how well they tell which peak a row is in."""

from dataclasses import dataclass
from decimal import ROUND_CEILING, Context

import numpy as np

from nbfreq_desktop.engine import AnalysisError, Peak, clear_peaks
from nbfreq_desktop.engine.compare import row_weights
from nbfreq_desktop.engine.compare.explaining import Explanation, explain
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part, silent, stages
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.study.data.query import EMPTY_GROUP
from nbfreq_desktop.study.derivation.deriving import steps_behind
from nbfreq_desktop.study.derivation.naming import names_in
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.tables import Column
from nbfreq_desktop.tables.roles.columns import is_row_number

#: A share is known to half a per cent from this many rows.
MOST_ROWS = 50_000
#: Numbers with more different values than this are cut into as many bands of equal size.
_BANDS = 8


@dataclass(frozen=True, eq=False)
class ExplainingColumn:
    """A column, and how well its categories predict the peak that a row is in."""

    column: Column
    found: Explanation
    categories: list[str]
    #: Whether the categories are bands of numbers or dates.
    banded: bool


@dataclass(frozen=True, eq=False)
class Explained:
    """The clear peaks of a series, and the columns that may explain them."""

    analysis: Analysis
    peaks: list[Peak]
    #: The other columns, with the best first.
    candidates: list[ExplainingColumn]
    #: Whether a random `MOST_ROWS` rows were used in place of all.
    sampled: bool


def _short_end(written: str, top: float, values: np.ndarray) -> str:
    """A band's upper end in fewer digits, rounded up without reaching the next value."""
    following = values[values > top].min(initial=np.inf)
    ends = (Context(digits, ROUND_CEILING).create_decimal(repr(top)) for digits in range(3, 18))
    return min(written, next(f"{end:f}" for end in ends if float(end) < following), key=len)


def _categories(column: Column, rows: np.ndarray) -> tuple[np.ndarray, list[str], bool]:
    """Each row's category, the categories' names, and whether they are bands of numbers."""
    numbers = np.empty(0) if column.kind == "text" else column.numbers()[rows]
    known = np.isfinite(numbers)
    if len(np.unique(numbers[known])) <= _BANDS:
        texts = Column(column.name, "text", words=column.texts(rows))
        codes, names = texts.groups()
        return codes % (len(names) + 1), [*names, EMPTY_GROUP], False
    bands = int(np.clip(np.sqrt(known.sum()) / 2, 2, _BANDS))
    tops = np.unique(np.quantile(numbers[known], np.arange(1, bands + 1) / bands, method="lower"))
    codes = tops.searchsorted(numbers)
    ends = column.texts(rows[[np.argmax(numbers == top) for top in tops]]).tolist()
    if column.kind == "number" and not column.clock:
        ends = [_short_end(end, top, numbers) for end, top in zip(ends, tops.tolist(), strict=True)]
    return codes, [*(f"up to {end}" for end in ends), EMPTY_GROUP], True


def has_peaks_to_explain(session: Session) -> bool:
    """Whether the column has several clear peaks, and the table another column."""
    try:
        return (
            len(session.study.table.columns) > 1
            and len(clear_peaks(session.analysis().selected)) > 1
        )
    except (UserError, AnalysisError):
        return False


def _rank_columns(analysis: Analysis, progress: Progress) -> Explained:
    result, series, setup = analysis.selected, analysis.series, analysis.setup
    if len(peaks := clear_peaks(result)) < 2:
        raise UserError(
            f"“{series.column.name}” has {'only one' if peaks else 'no'} clear peak, so there is "
            "no split to explain. Choose a column with several under “Values”."
        )
    # A row of a tentative bump goes with the nearest clear peak.
    centres = result.sample.to_position([peak.centre for peak in peaks])
    nearest = [
        abs(centres - result.sample.to_position(compared.centre)).argmin()
        for compared in result.modes
    ]
    positions = np.flatnonzero(result.membership)
    if sampled := len(positions) > MOST_ROWS:
        positions = np.sort(np.random.default_rng(0).choice(positions, MOST_ROWS, replace=False))
    peak_of_row, rows = (
        np.array(nearest)[result.membership[positions] - 1],
        series.rows_at(positions),
    )
    amounts, counted = row_weights(result.sample)[positions], result.sample.weighting == "counts"
    taken = {series.column.name, setup.weighting and setup.weighting.column}
    candidates = []
    for column, _ in stages(
        [c for c in series.table.columns if c.name not in taken and not is_row_number(c)], progress
    ):
        # A column that is made from the values would explain them trivially.
        if series.column.name not in names_in(tuple(steps_behind(setup.steps, [column.name]))):
            codes, names, banded = _categories(column, rows)
            candidates.append(
                ExplainingColumn(
                    column, explain(peak_of_row, codes, amounts, counted), names, banded
                )
            )
    if not candidates:
        raise UserError("This table has no other column that could explain the peaks.")
    candidates.sort(key=lambda each: -each.found.score)
    return Explained(analysis, peaks, candidates, sampled)


def explain_peaks(session: Session, progress: Progress = silent) -> Explained:
    """Rank the other columns by how well they predict the peak. The result is cached."""
    analysis, rest = session.analysis(part(progress, 0, 0.2)), part(progress, 0.2, 1)
    return analysis.cache.get(
        "explained", analysis.selected, lambda: _rank_columns(analysis, rest), rest
    )

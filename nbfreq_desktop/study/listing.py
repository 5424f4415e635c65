"""The table's rows as a list to browse: searched, sorted and joined to their results."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.study.data.query import filters_in_force, kept_rows
from nbfreq_desktop.study.data.series import row_labels
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.filters import LeftOut, containing

Field = Literal["label", "value", "degree", "cluster", "outlier", "peak", "weight"]
FIELDS: tuple[Field, ...] = ("label", "value", "degree", "cluster", "outlier", "peak", "weight")


@dataclass(frozen=True)
class Order:
    """The search text and the sort order of the list."""

    search: str = ""
    field: Field | None = None
    descending: bool = False


@dataclass(frozen=True, eq=False)
class Listing:
    """The rows to list. Unticked rows are listed, so that they can be ticked again.

    Attributes
    ----------
    session
        The study that the rows are of.
    analysis
        Gives each row's degree, cluster and peak. None where there is no result.
    rows
        The table rows that pass the filters and the search, in the order to show them.
    ticked
        A mask over all table rows, or None where all are ticked.
    """

    session: Session
    analysis: Analysis | None
    rows: np.ndarray
    ticked: np.ndarray | None

    def cells(self, row: int) -> tuple[object, ...]:
        """One row's `FIELDS`. Where it has no value, the cell's own text stands in for it."""
        table, setup = self.session.study.table, self.session.setup
        rows = np.array([row])
        label = row_labels(table, setup.label, rows)[0]
        if self.analysis is not None:
            series, result = self.analysis.series, self.analysis.result
            if np.isfinite(value := self.analysis.values_of(rows)[0]):
                place = series.places_of(rows)[0]
                outlier = "outlier" if result.outliers[place] else ""
                degree, cluster = result.degrees[place], result.clusters[place]
                peak = result.membership[place] or ""
                weight = "" if series.weights is None else series.weights[place]
                return label, value, degree, cluster, outlier, peak, weight
        text = "" if setup.column is None else table.column(setup.column).texts(rows)[0]
        return label, text, "", "", "", "", ""


def list_rows(
    session: Session, analysis: Analysis | None, order: Order, first: np.ndarray, progress: Progress
) -> Listing:
    """Searches and sorts the rows. Those in `first` are brought to the top."""
    table, setup = session.study.table, session.setup
    unticked = [each for each in setup.filters if isinstance(each, LeftOut)]
    ticked = ~np.logical_or.reduce([each.rows(table) for each in unticked]) if unticked else None
    shown = kept_rows(
        session.study, [f for f in filters_in_force(session.study) if f not in unticked]
    )
    shown = np.ones(table.rows, bool) if shown is None else shown
    if order.search:
        shown &= session.cache.get(
            "search",
            (table, setup.label, setup.column, order.search),
            lambda: _matching(session, order.search, progress),
            progress,
        )
    rows = np.flatnonzero(shown)
    if analysis is not None:
        # Computed here, so that showing a cell later costs nothing.
        for name in ("degrees", "clusters", "outliers", "membership"):
            progress(0.3)
            getattr(analysis.result, name)
        _ = analysis.result.sample.order
    progress(0.6)
    if order.field is not None:
        key = _sort_key(session, analysis, order.field, rows)
        rows = rows[np.argsort(-key if order.descending else key, kind="stable")]
    if len(first):
        chosen = np.zeros(table.rows, bool)
        chosen[first] = True
        rows = np.concatenate([rows[chosen[rows]], rows[~chosen[rows]]])
    return Listing(session, analysis, rows, ticked)


def _matching(session: Session, text: str, progress: Progress) -> np.ndarray:
    """A mask of the rows whose label, line number or value matches the search."""
    table, setup = session.study.table, session.setup
    found = np.zeros(table.rows, bool)
    if setup.label is not None:
        found |= containing(table.column(setup.label), text, progress)
    elif (line := text.removeprefix("row").strip()).isdecimal() and len(line) < 12:
        found |= table.source_rows == int(line)
    if setup.column is not None and set(text) <= set("0123456789.-<>"):
        found |= containing(table.column(setup.column), text, progress)
    return found


def _sort_key(
    session: Session, analysis: Analysis | None, field: Field, rows: np.ndarray
) -> np.ndarray:
    """A number to sort each row by. It is NaN, which sorts last, where the row has no value."""
    if field == "label" and session.setup.label is not None:
        return session.study.table.column(session.setup.label).sort_key()[rows]
    if field == "label" or analysis is None:
        return rows
    values = analysis.series.values_of(rows)
    if field == "value":
        return values
    result = analysis.result
    by_field = {"degree": result.degrees, "cluster": result.clusters, "outlier": ~result.outliers}
    by_field["peak"] = result.membership
    by_field["weight"] = result.degrees if (weights := analysis.series.weights) is None else weights
    return np.where(np.isfinite(values), by_field[field][analysis.series.places_of(rows)], np.nan)

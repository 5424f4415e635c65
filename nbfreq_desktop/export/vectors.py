"""The Map's vectors as a CSV file."""

from collections.abc import Iterator
from contextlib import suppress
from typing import BinaryIO

import numpy as np

from nbfreq_desktop.charts.model import ResultTable
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.export.outputs import Plan, Writer
from nbfreq_desktop.export.sheets import CELLS_AT_A_TIME, Rows, cell_texts, write_csv, write_rows
from nbfreq_desktop.progress import Progress, part, stages
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.tables.model.limits import MAX_MAP_NUMBERS
from nbfreq_desktop.topics.map.description import identifying_columns
from nbfreq_desktop.topics.map.results import inputs


def _nonzero_entries(session: Session) -> ResultTable:
    """One row for each stored entry of the sparse matrix, which is scaled but not centred."""
    vectors = inputs.vectors(session)
    entries = vectors.matrix.tocoo()
    columns = {"Vector": entries.row + 1}
    columns |= {
        k: np.array(v, object)[entries.row] for k, v in identifying_columns(session).items()
    }
    columns |= {"Feature": np.array(vectors.names, object)[entries.col], "Value": entries.data}
    return ResultTable("vectors", "Vectors", columns)


def _text_rows(session: Session, progress: Progress) -> Iterator[Rows]:
    """The cells as text, in batches of rows. `write_csv` is slow for thousands of columns."""
    vectors, identifying = inputs.vectors(session), identifying_columns(session)
    item_count, feature_count = vectors.matrix.shape
    decimal = "," if session.setup.figures.decimal_comma else "."
    yield [cell_texts([*identifying, *vectors.names], decimal)]
    step = max(1, CELLS_AT_A_TIME // feature_count)
    for start, _ in stages(range(0, item_count, step), progress):
        batch = slice(start, start + step)
        cells = cell_texts(vectors.block(batch).ravel(), decimal)
        names = zip(*(cell_texts(c[batch], decimal) for c in identifying.values()), strict=True)
        yield [
            [*item_cells, *cells[k * feature_count : (k + 1) * feature_count]]
            for k, item_cells in enumerate(names)
        ]


def vectors_writer(session: Session) -> Writer:
    """Write a row for each vector; or, for a huge sparse matrix, for each non-zero entry."""

    def write(file: BinaryIO, progress: Progress) -> None:
        vectors, rest = inputs.vectors(session, part(progress, 0, 0.2)), part(progress, 0.2, 1)
        item_count, feature_count = vectors.matrix.shape
        comma = session.setup.figures.decimal_comma
        if vectors.sparse and item_count * feature_count > MAX_MAP_NUMBERS:
            write_csv(file, _nonzero_entries(session), comma, rest)
            return
        write_rows(file, _text_rows(session, rest), comma)

    return write


def vector_files(session: Session) -> Plan:
    """The vectors' file for Export everything; none if the Map is unused or has no vectors."""
    with suppress(UserError):
        if inputs.known_choices(session) is not None and inputs.vectors(session):
            return {"tables/vectors.csv": vectors_writer(session)}
    return {}

"""The feature vectors as CSV."""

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


def _without_zeros(session: Session) -> ResultTable:
    """One line for each entry of a sparse matrix, which is scaled but not centred."""
    vectors = inputs.vectors(session)
    entries = vectors.matrix.tocoo()
    columns = {"Vector": entries.row + 1}
    columns |= {
        k: np.array(v, object)[entries.row] for k, v in identifying_columns(session).items()
    }
    columns |= {"Feature": np.array(vectors.names, object)[entries.col], "Value": entries.data}
    return ResultTable("vectors", "Vectors", columns)


def _text_rows(session: Session, progress: Progress) -> Iterator[Rows]:
    """Row by row: `write_csv` goes by columns, which is slow for thousands of them."""
    vectors, leading = inputs.vectors(session), identifying_columns(session)
    (length, width), decimal = vectors.matrix.shape, ".,"[session.setup.figures.decimal_comma]
    yield [cell_texts([*leading, *vectors.names], decimal)]
    step = max(1, CELLS_AT_A_TIME // width)
    for start, _ in stages(range(0, length, step), progress):
        some = slice(start, start + step)
        cells = cell_texts(vectors.block(some).ravel(), decimal)
        names = zip(*(cell_texts(c[some], decimal) for c in leading.values()), strict=True)
        yield [[*own, *cells[k * width : (k + 1) * width]] for k, own in enumerate(names)]


def vectors_writer(session: Session) -> Writer:
    """A line for each vector, unless that would be vast and nearly all zeros."""

    def write(file: BinaryIO, progress: Progress) -> None:
        vectors, rest = inputs.vectors(session, part(progress, 0, 0.2)), part(progress, 0.2, 1)
        (length, width), comma = vectors.matrix.shape, session.setup.figures.decimal_comma
        if vectors.sparse and length * width > MAX_MAP_NUMBERS:
            write_csv(file, _without_zeros(session), comma, rest)
            return
        write_rows(file, _text_rows(session, rest), comma)

    return write


def vector_files(session: Session) -> Plan:
    """For a folder of everything; nothing where the Map is unused or cannot make vectors."""
    with suppress(UserError):
        if inputs.known_choices(session) is not None and inputs.vectors(session):
            return {"tables/vectors.csv": vectors_writer(session)}
    return {}

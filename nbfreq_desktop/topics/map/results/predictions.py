"""The classifier of a study, turned on the rows of another file."""

from pathlib import Path

import numpy as np

from nbfreq_desktop.progress import Progress, part
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.tables import ImportOptions, Table, read_table
from nbfreq_desktop.tables.formats.picture_folders import read_folder
from nbfreq_desktop.topics.map.models.predicting import predict_table
from nbfreq_desktop.topics.map.opening import holds_signals, read_signals
from nbfreq_desktop.topics.map.results import inputs
from nbfreq_desktop.topics.map.vectors.signals import Signals


def _read(session: Session, path: Path, progress: Progress) -> Table:
    content = inputs.items(session).content
    if path.is_dir():
        pictures = isinstance(content, Signals) and not content.channels
        return read_folder(path, progress, content.arrays[0].shape if pictures else None)  # type: ignore[union-attr]
    blocks = read_signals(path, ImportOptions(), holds_signals(session.study.table), progress)
    return blocks or read_table(path, progress=progress)


def of_file(
    session: Session, path: Path, progress: Progress
) -> tuple[Table, np.ndarray, np.ndarray]:
    """The file's table, the rows that stand for its items, and their log-odds by class."""
    verdict, items = inputs.verdict(session, part(progress, 0, 0.3)), inputs.items(session)
    other = _read(session, path, part(progress, 0.3, 0.6))
    labelled = np.r_[items.labels >= 0, False][items.owners]
    rows, scores = predict_table(
        session.study.table,
        labelled,
        other,
        inputs.choices(session),
        inputs.limits(session),
        verdict.sharpness,
        part(progress, 0.6, 1),
    )
    return other, rows, scores

"""Beginning a study on the Map, from a table, labelled blocks or a folder."""

from contextlib import suppress
from pathlib import Path

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.model import Setup, Study
from nbfreq_desktop.study.setup.map_choices import MapChoices
from nbfreq_desktop.tables import ImportOptions, Table, guess_label_column, guess_value_column
from nbfreq_desktop.tables.formats import labelled_blocks, picture_folders, recordings
from nbfreq_desktop.topics.map.vectors.guess import guess


def read_signals(
    source: Path | str, options: ImportOptions, eager: bool, progress: Progress = silent
) -> Table | None:
    """A folder, or a file of blocks, as a table; None for any other source."""
    if isinstance(source, str):
        return None
    if source.is_dir():
        return picture_folders.read_folder(source.resolve(), progress)
    if options == ImportOptions() and labelled_blocks.holds_blocks(source, eager):
        return labelled_blocks.read_blocks(source, progress)
    return None


def holds_signals(table: Table) -> bool:
    """Whether `read_signals` laid it out."""
    return table.columns[0].name == recordings.RECORDING or _holds_single_readings(table)


def _holds_single_readings(table: Table) -> bool:
    names = (column.name for column in table.columns[:3])
    return any(
        picture_folders.PIXEL.fullmatch(name) or labelled_blocks.READING.fullmatch(name)
        for name in names
    )


def came_from_folder(table: Table) -> bool:
    first = table.columns[0].name
    return first == recordings.RECORDING or (first == picture_folders.NAME and holds_signals(table))


def value_column(table: Table) -> str | None:
    """None where there are no numbers, or only single pixels or readings."""
    with suppress(UserError):
        return None if _holds_single_readings(table) else guess_value_column(table)
    return None


def begin(table: Table, source: Path | None = None, choices: MapChoices | None = None) -> Study:
    """Unlike `Study.begin`, it needs no column of numbers."""
    choices = choices or guess(table)
    column = None if choices.kind == "images" else value_column(table)
    if choices.kind == "long" and choices.columns and column is not None:
        column = choices.columns[0] if table.column(choices.columns[0]).kind == "number" else column
    if choices.kind == "text" and choices.columns:
        names: str | None = choices.columns[0]
    else:
        names = choices.series_by or guess_label_column(table)
    return Study(table, Setup(column, None if names == column else names, features=choices), source)

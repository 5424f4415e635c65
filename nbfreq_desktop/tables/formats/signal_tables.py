"""Tables of pictures, recordings or labelled blocks: reading them, and recognising them later."""

from contextlib import suppress
from pathlib import Path

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.tables import ImportOptions, Table, guess_value_column
from nbfreq_desktop.tables.formats import labelled_blocks, picture_folders, recordings


def read_signals(
    source: Path | str, options: ImportOptions, eager: bool, progress: Progress = silent
) -> Table | None:
    """Read a folder of pictures or recordings, or a file of labelled blocks.

    Returns None for any other source. `eager` says that the user expects blocks, so that less
    proof is asked of the file.
    """
    if isinstance(source, str):
        return None
    if source.is_dir():
        return picture_folders.read_folder(source.resolve(), progress)
    if options == ImportOptions() and labelled_blocks.holds_blocks(source, eager):
        return labelled_blocks.read_blocks(source, progress)
    return None


def holds_signals(table: Table) -> bool:
    """Whether the table has the columns that `read_signals` makes."""
    return table.columns[0].name == recordings.RECORDING or _has_column_per_reading(table)


def _has_column_per_reading(table: Table) -> bool:
    """Whether each column of numbers is one pixel of a picture, or one step of a series."""
    names = (column.name for column in table.columns[:3])
    return any(
        picture_folders.PIXEL.fullmatch(name) or labelled_blocks.READING.fullmatch(name)
        for name in names
    )


def came_from_folder(table: Table) -> bool:
    first = table.columns[0].name
    return first == recordings.RECORDING or (first == picture_folders.NAME and holds_signals(table))


def value_column(table: Table) -> str | None:
    """The column to analyse first; None if there are no numbers, or only pixels or readings."""
    with suppress(UserError):
        return None if _has_column_per_reading(table) else guess_value_column(table)
    return None

"""Reading a data file, several, or pasted text, on behalf of a window."""

from itertools import islice
from mimetypes import guess_type
from pathlib import Path

from nbfreq_desktop.isolation import call_in_subprocess
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.model import Source, Study
from nbfreq_desktop.tables import ImportOptions, Table, holds_interpreter, read_pasted, read_table
from nbfreq_desktop.tables.formats.signal_tables import holds_signals
from nbfreq_desktop.tables.model.limits import MAX_FILES
from nbfreq_desktop.tables.stacking import data_files, read_stack


def read_aside(source: Source | str, options: ImportOptions, progress: Progress) -> Table:
    """Reads a table without freezing the window.

    Readers that hold Python's global interpreter lock run in a child process. A `source` that is a
    string is pasted text.
    """
    if isinstance(source, str):
        return read_pasted(source, options)
    if isinstance(source, tuple) or source.is_dir():
        paths = source if isinstance(source, tuple) else data_files(source)
        if any(map(holds_interpreter, paths[:MAX_FILES])):
            return call_in_subprocess(progress, read_stack, source, options)
        return read_stack(source, options, progress)
    if holds_interpreter(source):
        return call_in_subprocess(progress, read_table, source, options)
    return read_table(source, options, progress)


def holds_tables(folder: Path) -> bool:
    """Whether a folder holds data files, rather than pictures with a list of their labels."""
    others = (path for pattern in ("*", "*/*") for path in folder.glob(pattern) if path.is_file())
    tables = data_files(folder)
    pictures = (path for path in others if (guess_type(path.name)[0] or "").startswith("image/"))
    return bool(tables) and len(list(islice(pictures, 5 * len(tables)))) < 5 * len(tables)


def can_take_files(study: Study) -> bool:
    """Whether more files can be stacked under its rows."""
    return bool(study.paths) and not holds_signals(study.base)

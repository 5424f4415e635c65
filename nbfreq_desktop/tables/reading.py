"""The way in: a path or pasted text becomes a table."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.tables.column import Column
from nbfreq_desktop.tables.options import ImportOptions
from nbfreq_desktop.tables.table import Table

FILE_PATTERNS = ("*.csv", "*.tsv", "*.txt", "*.data", "*.xlsx")
_GUESS = ImportOptions()


def read_text(path: Path | str) -> str:
    from charset_normalizer import from_bytes

    try:
        data = Path(path).read_bytes()
    except OSError as error:
        raise UserError(f"{Path(path).name} cannot be opened; choose another file.") from error
    return str(from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best() or "")


def holds_interpreter(path: Path | str) -> bool:
    return Path(path).suffix == ".xlsx"


def read_table(
    path: Path | str,
    options: ImportOptions = _GUESS,
    progress: Callable[[float], None] | None = None,
) -> Table:
    import pandas as pd

    path = Path(path)
    if path.suffix == ".xlsx":
        return _table(path.name, pd.read_excel(path, options.sheet or 0, engine="calamine"))
    return _delimited(path.name, read_text(path))


def read_pasted(text: str, options: ImportOptions = _GUESS) -> Table:
    return _delimited("Pasted data", text)


def _delimited(name: str, text: str) -> Table:
    import pandas as pd

    if not text.strip():
        raise UserError(f"{name} is empty; choose another file.")
    line = text[: text.find("\n")]
    tabs = "\t" in line
    headed = not tabs and not line[:1].isdigit()
    frame = pd.read_csv(
        io.StringIO(text), sep="\t" if tabs else ",", quoting=3 * tabs, header=0 if headed else None
    )
    return _table(name, frame if headed else frame.rename(columns=lambda n: f"Column {n + 1}"))


def _table(name: str, frame: Any) -> Table:
    columns = tuple(
        (Column.of_numbers if cells.dtype.kind in "iuf" else Column.of_texts)(str(title), cells)
        for title, cells in frame.items()
    )
    return Table(name, columns, np.arange(2, len(frame) + 2))

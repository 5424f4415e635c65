"""Reading many files. Plain text files under one header are parsed in one pass."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part, silent
from nbfreq_desktop.tables.formats import source
from nbfreq_desktop.tables.formats.text import read_lines
from nbfreq_desktop.tables.model.limits import check_shape
from nbfreq_desktop.tables.model.options import ImportOptions
from nbfreq_desktop.tables.model.table import Stacked, Table
from nbfreq_desktop.tables.reading import read_table

#: Finding a larger file's layout costs nothing beside parsing it.
_MOST_JOINED_BYTES = 5_000_000


def read_batches(
    title: str, paths: dict[str, Path], options: ImportOptions, progress: Progress
) -> tuple[list[Table], dict[str, str]]:
    """The tables read from `paths`, and for each file that cannot be read, the reason.

    Consecutive text files with the same header are joined and read as one table, which is many
    times faster for small files. Each table's `files` says which files it holds.
    """
    tables: list[Table] = []
    problems: dict[str, str] = {}
    names, cells, files_read, next_batch_at = list(paths), 0, 0, 0
    while files_read < len(names):
        progress(files_read / len(names))
        try:
            table = read_table(
                paths[names[files_read]],
                options,
                part(progress, files_read / len(names), (files_read + 1) / len(names)),
            )
        except UserError as error:
            problems[names[files_read]], files_read = str(error), files_read + 1
            continue
        table = replace(table, files=(Stacked(names[files_read], table.rows),))
        if files_read >= next_batch_at:
            batch = _files_with_same_header(
                table, {name: paths[name] for name in names[files_read:]}, options
            )
            share = part(progress, files_read / len(names), (files_read + len(batch)) / len(names))
            table = _read_joined(table, batch, options, share) or table
            next_batch_at = files_read + len(batch)
        tables.append(table)
        files_read, cells = files_read + len(table.files), cells + table.rows * len(table.columns)
        check_shape(title, cells, 1)
    # One file's 25/02/2024 says what another's 01/02/2024 is.
    settled = {table.options.day_first for table in tables if not table.ambiguities} - {None}
    if options.day_first is None and len(settled) == 1 and any(t.ambiguities for t in tables):
        return read_batches(title, paths, replace(options, day_first=settled.pop()), progress)
    return tables, problems


def _plain_text(path: Path, options: ImportOptions) -> bytes:
    """The content of a small UTF-8 text file, or b"" if it cannot be joined to others."""
    with suppress(UserError, OSError):
        is_reshaped = options.ranges or options.turn or options.stack
        if (
            options.last_row is None
            and not is_reshaped
            and path.stat().st_size <= _MOST_JOINED_BYTES
        ):
            data = source.load(path, silent)
            if path.suffix.lower() in (".csv", ".tsv", ".txt", ".dat") and (
                source.format_of(data[:100]) == "text"
            ):
                text = source.plain_lines(path.name, data, options.encoding)
                return text.data if text.encoding.replace("-", "_").startswith("utf_8") else b""
    return b""


def _files_with_same_header(
    first: Table, paths: dict[str, Path], options: ImportOptions
) -> dict[str, list[bytes]]:
    """For each leading file with the header of `first`: its top lines, then all the rest."""
    above = int(first.source_rows[0]) - 1 if first.rows else 0
    header = slice(above - (first.options.header_rows or 0), above)
    batch: dict[str, list[bytes]] = {}
    for name, path in paths.items():
        *head, body = _plain_text(path, options).split(b"\n", above)
        first_head = next(iter(batch.values()), head)
        if not (
            head[header]
            and body.strip()
            and len(head) == above
            and head[header] == first_head[header]
        ):
            break
        batch[name] = [*head, body.rstrip(b"\r\n")]
    return batch


def _read_joined(
    first: Table, batch: dict[str, list[bytes]], options: ImportOptions, progress: Progress
) -> Table | None:
    """The batch as one table; None unless every line under the header gives one row."""
    if len(batch) < 2:
        return None
    bodies = [parts[-1] for parts in batch.values()]
    sizes = [int(np.count_nonzero(np.frombuffer(body, np.uint8) == 10)) + 1 for body in bodies]
    if sizes[0] != first.rows:
        return None
    head = next(iter(batch.values()))[:-1]
    end = b"\r\n" if head[-1].endswith(b"\r") else b"\n"
    try:
        table = read_lines("", b"\n".join([*head, end.join([*bodies, b""])]), options, progress)
    except UserError:
        return None
    start = int(first.source_rows[0])
    if (table.rows, table.source_rows[0], table.skipped) != (sum(sizes), start, first.skipped):
        return None
    return replace(
        table,
        source_rows=np.concatenate([np.arange(start, start + size) for size in sizes]),
        files=tuple(map(Stacked, batch, sizes)),
    )

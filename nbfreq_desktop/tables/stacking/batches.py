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
    """Tables that each say which `files` they hold, and why each other file cannot be read."""
    tables: list[Table] = []
    problems: dict[str, str] = {}
    names, cells, done, hopeless = list(paths), 0, 0, 0
    while done < len(names):
        progress(done / len(names))
        try:
            table = read_table(
                paths[names[done]],
                options,
                part(progress, done / len(names), (done + 1) / len(names)),
            )
        except UserError as error:
            problems[names[done]], done = str(error), done + 1
            continue
        table = replace(table, files=(Stacked(names[done], table.rows),))
        if done >= hopeless:
            batch = _alike(table, {name: paths[name] for name in names[done:]}, options)
            share = part(progress, done / len(names), (done + len(batch)) / len(names))
            table = _together(table, batch, options, share) or table
            hopeless = done + len(batch)
        tables.append(table)
        done, cells = done + len(table.files), cells + table.rows * len(table.columns)
        check_shape(title, cells, 1)
    # One file's 25/02/2024 says what another's 01/02/2024 is.
    settled = {table.options.day_first for table in tables if not table.ambiguities} - {None}
    if options.day_first is None and len(settled) == 1 and any(t.ambiguities for t in tables):
        return read_batches(title, paths, replace(options, day_first=settled.pop()), progress)
    return tables, problems


def _plain_text(path: Path, options: ImportOptions) -> bytes:
    """Its lines if they are UTF-8 that can go under another file's, or else nothing."""
    with suppress(UserError, OSError):
        if options.last_row is None and path.stat().st_size <= _MOST_JOINED_BYTES:
            data = source.load(path, silent)
            if path.suffix.lower() in (".csv", ".tsv", ".txt", ".dat") and (
                source.format_of(data[:100]) == "text"
            ):
                text = source.plain_lines(path.name, data, options.encoding)
                return text.data if text.encoding.replace("-", "_").startswith("utf_8") else b""
    return b""


def _alike(first: Table, paths: dict[str, Path], options: ImportOptions) -> dict[str, list[bytes]]:
    """The head's lines and the body of each file, for as long as the header is the first one's."""
    above = int(first.source_rows[0]) - 1 if first.rows else 0
    header = slice(above - (first.options.header_rows or 0), above)
    batch: dict[str, list[bytes]] = {}
    for name, path in paths.items():
        *head, body = _plain_text(path, options).split(b"\n", above)
        model = next(iter(batch.values()), head)
        if not (
            head[header] and body.strip() and len(head) == above and head[header] == model[header]
        ):
            break
        batch[name] = [*head, body.rstrip(b"\r\n")]
    return batch


def _together(
    first: Table, batch: dict[str, list[bytes]], options: ImportOptions, progress: Progress
) -> Table | None:
    """None unless every line under the header proves to be one row."""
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

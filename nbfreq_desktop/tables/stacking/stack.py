"""Several files as one table: their rows under each other, matched by the columns' names."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path, PurePosixPath

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.files import replace_surrogates
from nbfreq_desktop.progress import Progress, part, silent
from nbfreq_desktop.tables.formats.source import EXTENSIONS
from nbfreq_desktop.tables.model.column import Column, text_array
from nbfreq_desktop.tables.model.limits import MAX_BYTES, MAX_FILES, check_bytes
from nbfreq_desktop.tables.model.options import ImportOptions, Notice, Skipped
from nbfreq_desktop.tables.model.periods import natural_order
from nbfreq_desktop.tables.model.table import Table
from nbfreq_desktop.tables.reshaping.joining import (
    columns_by_key,
    free_name,
    join_columns,
    merged_notices,
    missing_column_notices,
)
from nbfreq_desktop.tables.stacking.batches import read_batches
from nbfreq_desktop.tables.units import unit_in_description
from nbfreq_desktop.wording import quoted_names

FILE_COLUMN = "File"
#: The rule that leaves out a file whose columns are not those of the others.
UNLIKE_FILES = "unlike-files"
_MOST_NAMED = 3


def is_data_file(path: Path) -> bool:
    """Whether a file of this name is read when its folder is opened."""
    return path.suffix.lower()[1:] in EXTENSIONS


def data_files(folder: Path) -> list[Path]:
    """The data files in a folder, or else in its subfolders, with run 2 before run 10."""
    for pattern in ("*", "*/*"):
        found = [
            path
            for path in folder.glob(pattern)
            if is_data_file(path)
            and not any(name.startswith((".", "~$")) for name in path.relative_to(folder).parts)
            and path.is_file()
        ]
        if found:
            return [found[place] for place in natural_order([str(path) for path in found])]
    return []


def read_stack(
    source: Path | Sequence[Path], options: ImportOptions, progress: Progress = silent
) -> Table:
    """Reads several files as one table, whose first column names each row's file.

    Parameters
    ----------
    source : Path or sequence of Path
        A folder, or files and folders. A file that cannot be read, or whose columns do not
        match the others', is left out with a notice.
    options : ImportOptions
        These hold for every file.
    progress : callable, optional
        Called with the share of the work that is done.
    """
    paths, title = _name_files(source)
    if len(paths) > MAX_FILES:
        raise UserError(
            f"At most {MAX_FILES:,} files can be stacked, and these are {len(paths):,}."
        )
    check_bytes(title, sum(p.stat().st_size for p in paths.values() if p.is_file()), MAX_BYTES)
    tables, problems = read_batches(title, paths, options, part(progress, 0, 0.9))
    if not tables:
        raise UserError(f"None of the files can be read. {next(iter(problems.values()))}")
    unlike: dict[str, str] = {}
    tables = _matching_tables(_without_copies(tables, problems), options, problems, unlike)
    columns = join_columns(title, tables, options, part(progress, 0.9, 1))
    files = [each for table in tables for each in table.files]
    names = text_array(each.name for each in files)
    heading = free_name(FILE_COLUMN, columns)
    words = np.repeat(names, [each.rows for each in files])
    held = [[each.name for each in table.files] for table in tables]
    weights = {table.weight for table in tables}
    return Table(
        title,
        (Column(heading, "text", words=words), *columns),
        np.concatenate([table.source_rows for table in tables]),
        options,
        tables[0].options,
        skipped=(
            *(Skipped(name, "", why) for name, why in (problems | unlike).items()),
            *(replace(s, where=f"{t.files[0].name}, {s.where}") for t in tables for s in t.skipped),
        ),
        remarks=(
            *_left_out_notices(problems),
            *_unlike_notices(unlike, options),
            *(
                ()
                if UNLIKE_FILES in options.rules_off
                else missing_column_notices(tables, held, columns)
            ),
            *merged_notices(tables, held, "file"),
        ),
        ambiguities=tuple(chain.from_iterable(table.ambiguities for table in tables))[:1],
        weight=weights.pop() if len(weights) == 1 else None,
        files=tuple(files),
    )


def _name_files(source: Path | Sequence[Path]) -> tuple[dict[str, Path], str]:
    """The files by as much of their paths as tells them apart, and a name for them all."""
    given = [source] if isinstance(source, Path) else source
    found = chain.from_iterable(data_files(p) if p.is_dir() else [p] for p in given)
    paths = list(dict.fromkeys(path.absolute() for path in found))
    if not paths:
        raise UserError(f"{given[0].name} holds no data files; choose another folder.")
    if isinstance(source, Path):
        folder = source.absolute()
        return {replace_surrogates(p.relative_to(folder).as_posix()): p for p in paths}, folder.name
    depth = 1
    while len({path.parts[-depth:] for path in paths}) < len(paths):
        depth += 1
    title = f"{paths[0].stem} and {len(paths) - 1:,} more"
    return {replace_surrogates("/".join(path.parts[-depth:])): path for path in paths}, title


def _without_copies(tables: list[Table], problems: dict[str, str]) -> list[Table]:
    """The tables that are no stack of the other files, as an export into their folder is."""
    names = {PurePosixPath(each.name).name for table in tables for each in table.files}
    kept = []
    for table in tables:
        first = table.columns[0]
        listed = {PurePosixPath(n).name for n in first.groups()[1]} if first.kind == "text" else ()
        others = names - {PurePosixPath(each.name).name for each in table.files}
        if others.isdisjoint(listed):
            kept.append(table)
        else:
            why = f"Its “{first.name}” names the other files, so it was made from them."
            problems |= {each.name: why for each in table.files}
    return kept or tables


def _matching_tables(
    tables: list[Table], options: ImportOptions, problems: dict[str, str], unlike: dict[str, str]
) -> list[Table]:
    """The tables that share half their columns, in the same units, with the usual file.

    The reason for leaving out each other file is added to `unlike` if it has other columns, which
    the user may allow, or to `problems` if it has other units.
    """
    layouts: Counter[frozenset[tuple[str, str]]] = Counter()
    units = [
        {
            key: unit_in_description(column.description)
            for key, column in columns_by_key(table).items()
        }
        for table in tables
    ]
    rows: Counter[frozenset[tuple[str, str]]] = Counter()
    for table, own in zip(tables, units, strict=True):
        layouts[frozenset(own.items())] += len(table.files)
        rows[frozenset(own.items())] += table.rows
    usual = dict(max(layouts, key=lambda layout: (layouts[layout], rows[layout])))
    fitting = []
    for table, own in zip(tables, units, strict=True):
        shared = [key for key in own if key in usual]
        other = [key for key in shared if own[key] and usual[key] and own[key] != usual[key]]
        is_unlike = 2 * len(shared) < min(len(own), len(usual)) or not shared
        if is_unlike and UNLIKE_FILES not in options.rules_off:
            names = quoted_names([column.name for column in table.columns])
            why = f"Its columns are {names}, unlike the others'."
            unlike |= {each.name: why for each in table.files}
        elif other:
            key = other[0]
            why = f"Its “{columns_by_key(table)[key].name}” is in {own[key]}, not {usual[key]}."
            problems |= {each.name: why for each in table.files}
        else:
            fitting.append(table)
            usual = {key: unit for key, unit in own.items() if unit} | usual if is_unlike else usual
    return fitting


def _left_out_notices(problems: dict[str, str]) -> list[Notice]:
    notices = [
        Notice("stacking", f"{name} was left out. {why}")
        for name, why in list(problems.items())[:_MOST_NAMED]
    ]
    if rest := list(problems)[_MOST_NAMED:]:
        notices.append(Notice("stacking", f"Also left out: {quoted_names(rest, most=20)}."))
    return notices


def _unlike_notices(unlike: dict[str, str], options: ImportOptions) -> list[Notice]:
    if not unlike:
        return []
    text = " ".join(notice.text for notice in _left_out_notices(unlike))
    action = "Add it all the same" if len(unlike) == 1 else "Add them all the same"
    return [Notice(UNLIKE_FILES, text, options.without(UNLIKE_FILES), action)]

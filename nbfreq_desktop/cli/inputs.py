"""From the files on the command line to a study, with its new columns, weights and periods."""

import argparse
import glob
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from nbfreq_desktop.cli import common
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.cache import Cache
from nbfreq_desktop.study.data import editing, row_edits
from nbfreq_desktop.study.data.notices import study_notices
from nbfreq_desktop.study.derivation.deriving import steps_behind
from nbfreq_desktop.study.derivation.naming import names_in
from nbfreq_desktop.study.model import Source, Study
from nbfreq_desktop.study.setup.model import Setup
from nbfreq_desktop.study.setup.row_options import RowOptions
from nbfreq_desktop.study.setup.weighting import WEIGHT_KINDS
from nbfreq_desktop.study.storage.file import is_study
from nbfreq_desktop.tables import Column, ImportOptions, Kind, Table, read_table
from nbfreq_desktop.tables.model.column import State
from nbfreq_desktop.tables.roles.events import event_category
from nbfreq_desktop.tables.stacking import read_stack
from nbfreq_desktop.tables.values.cells import read_cell
from nbfreq_desktop.tables.vocabulary import are_yes_or_no, is_event_name, is_follow_up_name

#: What to add to a command in place of the button of a notice about the rows.
_ROW_FLAGS = {
    "offered-events": '--event "{1}"',
    "dependent-rows": "--subject none --time none",
    "offered-rows": "--subject COLUMN or --time COLUMN",
}


def _name_and_formula(text: str) -> tuple[str, str]:
    name, _, formula = text.partition("=")
    if not (name.strip() and formula.strip()):
        raise argparse.ArgumentTypeError('give a name and a formula, as in "bmi = kg / m^2"')
    return name.strip(), formula


def add_data_options(parser: argparse.ArgumentParser) -> None:
    """Adds the options that shape the data. Call it after `common.add_input_options`."""
    parser.add_argument(
        "more_files", nargs="*", type=Path, metavar="FILE", help="more files, to stack under it"
    )
    group = parser.add_argument_group("the data")
    group.add_argument(
        "--compute",
        type=_name_and_formula,
        action="append",
        default=[],
        metavar='"NAME = FORMULA"',
        help="a new column; repeatable",
    )
    weight_options = group.add_mutually_exclusive_group()
    for kind, (_, meaning) in WEIGHT_KINDS.items():
        weight_options.add_argument(f"--{kind}", metavar="COLUMN", help=meaning)
    group.add_argument("--period", type=common.number, metavar="360", help="the values go round")
    group.add_argument(
        "--event",
        metavar="COLUMN[=ENTRY]",
        help="says which times ended in the event (by default 1 or yes); the others are censored",
    )
    add_row_options(parser)


def add_row_options(parser: argparse.ArgumentParser) -> None:
    """Adds `--subject` and `--time`, which `with_row_options` applies."""
    add = parser.add_argument_group(
        "what the rows are (guessed unless given, or none)"
    ).add_argument
    add(
        "--subject",
        action="append",
        metavar="COLUMN",
        help="the sampled unit; give a second column if its numbers restart in that",
    )
    add(
        "--time",
        action="append",
        metavar="COLUMN",
        help="the order in time; repeatable, coarsest first",
    )


def with_row_options(study: Study, options: argparse.Namespace) -> Study:
    """The study with the subject and the time that the command line gives."""

    def columns(names: list[str]) -> tuple[str, ...]:
        if names == ["none"] and all(each.name != "none" for each in study.table.columns):
            return ()
        return tuple(study.table.column(name).name for name in names)

    if options.subject:
        study = study.changed_part(RowOptions, subject=columns(options.subject))
    return study.changed_part(RowOptions, time=columns(options.time)) if options.time else study


def _read(source: Source, reading: ImportOptions, value_columns: list[str]) -> Table:
    """Reads the table. Digits such as 0950, and yes or no, are text except in `value_columns`."""
    read: Callable[..., Table] = (
        read_table if isinstance(source, Path) and not source.is_dir() else read_stack
    )
    table = read(source, reading)
    texts = (c for c in table.columns if c.name in value_columns and c.kind == "text")
    numeric = [column.name for column in texts if _can_be_numbers(column)]
    types: dict[str, Kind] = dict.fromkeys(numeric, "number")
    types |= reading.column_types
    return read(source, replace(reading, column_types=tuple(types.items()))) if numeric else table


def _can_be_numbers(column: Column) -> bool:
    first = column.texts(slice(100))
    answers = (text for text in first if text and read_cell(text).state != State.MARK)
    return "".join(first).isdecimal() or are_yes_or_no(answers)


def _matching(path: Path) -> list[Path]:
    """The files that `run*.csv` stands for. Windows' shells leave such a pattern to the program."""
    if path.exists():
        return [path]
    pattern = str(path).replace("[", "[[]")  # brackets are common in names, and no pattern there
    return sorted(map(Path, glob.glob(pattern))) or [path]  # noqa: PTH207


def read_study(options: argparse.Namespace, cache: Cache) -> Study:
    """The saved or the guessed study, with the new columns and the weights that are asked for."""
    reading = common.import_options(options)
    paths = tuple(
        each.absolute()
        for given in (options.file, *options.more_files)
        for each in _matching(given)
    )
    first = paths[0]
    if len(paths) > 1 and any(map(is_study, paths)):
        raise UserError("A study cannot be stacked; give it alone, or give its data files.")
    if is_study(first):
        study = common.saved_study(first, cache)
    else:
        source = paths if len(paths) > 1 else paths[0]
        table = _read(source, reading, options.column or [])
        try:
            study = Study.begin(table, source)
        except UserError:  # no column is worth guessing, but one may be named or computed
            if not (options.compute or options.column):
                raise
            study = Study(table, Setup(), source)
    for name, formula in options.compute:
        study = editing.compute(study, name, formula)
    for kind in WEIGHT_KINDS:
        if (name := getattr(options, kind)) is not None:
            study = edits.weigh_by(study, study.table.column(name).name, kind)
    return with_row_options(study, options)


def with_period(study: Study, options: argparse.Namespace, columns: Iterable[str]) -> Study:
    """Applies `--period` to these columns. Call it before setting ζ, which a new scale resets."""
    for name in columns if options.period is not None else ():
        study = edits.set_period(study, name, options.period)
    return study


def times_among(columns: list[str]) -> list[str]:
    """The one column that `--event` is about, where none is named."""
    times = [name for name in columns if is_follow_up_name(name) and not is_event_name(name)]
    if len(times) != 1:
        raise UserError("Say with --column which times --event is about.")
    return times


def event_of(table: Table, given: str) -> tuple[Column, str | None]:
    """The column that `--event COLUMN[=ENTRY]` names, and the entry if there is one."""
    if all(each.name != given for each in table.columns) and "=" in given:
        name, entry = (part.strip() for part in given.rsplit("=", 1))
        return table.column(name), entry
    return table.column(given), None


def with_events(study: Study, options: argparse.Namespace, columns: list[str]) -> Study:
    """Applies `--event` to these columns, or with none to the study's own."""
    if options.event is None:
        return study
    column, happened = event_of(study.table, options.event)
    name = column.name
    if happened is None and event_category(column) is None:
        raise UserError(f"Say which entry of “{name}” means the event, as in --event {name}=1.")
    for times in columns or filter(None, [study.setup.column]):
        study = row_edits.set_events(study, times, column.name, happened)
    return study


def stop_if_ambiguous(study: Study, columns: Iterable[str]) -> None:
    """Refuses to go on if these columns, their inputs or the weights can be read in two ways."""
    used = [*columns, *names_in(study.setup.weighting)]
    behind = names_in(tuple(steps_behind(study.setup.steps, used)))
    common.stop_if_ambiguous(study.base, [*used, *behind])


def tell_of_guesses(study: Study, options: argparse.Namespace, columns: Iterable[str]) -> None:
    """Prints the notices of the import, and those of the study about each of `columns`."""
    common.tell_of_guesses(study.table)
    # The import has told of unreadable cells, and what the user asked for is no guess.
    skipped = {"unreadable"}
    if options.period:
        skipped.add("round-data")
    if any(getattr(options, kind) for kind in WEIGHT_KINDS):
        skipped |= {"frequency-table", "case-weights"}
    found = (notice for name in columns for notice in study_notices(study.changed(column=name)))
    for notice in dict.fromkeys(found):
        if notice.rule in _ROW_FLAGS:
            flags = _ROW_FLAGS[notice.rule].format(*notice.columns)
            print(f"Note: {notice} {notice.action}: {flags}", file=sys.stderr)
        elif notice.rule not in skipped:
            # A saved study is not read again, so no option can undo its guesses.
            undo = None if is_study(options.file) else notice.undo
            common.print_notice(replace(notice, undo=undo), study.table)

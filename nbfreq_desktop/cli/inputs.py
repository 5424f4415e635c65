"""From the files on the command line to a study, with its new columns, counts and circles."""

import argparse
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from nbfreq_desktop.cli import common
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.cache import Cache
from nbfreq_desktop.study.data import editing
from nbfreq_desktop.study.data.hints import hints
from nbfreq_desktop.study.derivation.deriving import steps_behind
from nbfreq_desktop.study.derivation.naming import names_in
from nbfreq_desktop.study.model import Setup, Source, Study
from nbfreq_desktop.study.setup.weighting import WEIGHT_KINDS
from nbfreq_desktop.study.storage.file import is_study
from nbfreq_desktop.tables import ImportOptions, Kind, Table, read_table
from nbfreq_desktop.tables.stacking import read_stack


def _computed(text: str) -> tuple[str, str]:
    name, _, formula = text.partition("=")
    if not (name.strip() and formula.strip()):
        raise argparse.ArgumentTypeError('give a name and a formula, as in "bmi = kg / m^2"')
    return name.strip(), formula


def add_data_options(parser: argparse.ArgumentParser) -> None:
    """After `common.add_input_options`."""
    parser.add_argument(
        "more_files", nargs="*", type=Path, metavar="FILE", help="more files, to stack under it"
    )
    group = parser.add_argument_group("the data")
    group.add_argument(
        "--compute",
        type=_computed,
        action="append",
        default=[],
        metavar='"NAME = FORMULA"',
        help="a new column; repeatable",
    )
    either = group.add_mutually_exclusive_group()
    for kind, (_, meaning) in WEIGHT_KINDS.items():
        either.add_argument(f"--{kind}", metavar="COLUMN", help=meaning)
    group.add_argument("--period", type=common.number, metavar="360", help="the values go round")


def _read(source: Source, reading: ImportOptions, asked: list[str]) -> Table:
    """Digits such as 0950 pass for codes, unless their column is asked for as the values."""
    read: Callable[..., Table] = (
        read_table if isinstance(source, Path) and not source.is_dir() else read_stack
    )
    table = read(source, reading)
    texts = (column for column in table.columns if column.name in asked and column.kind == "text")
    padded = [c.name for c in texts if "".join(c.texts(slice(100))).isdecimal()]
    types: dict[str, Kind] = dict.fromkeys(padded, "number")
    types |= reading.column_types
    return read(source, replace(reading, column_types=tuple(types.items()))) if padded else table


def read_study(options: argparse.Namespace, cache: Cache) -> Study:
    """The saved or the guessed study, with the new columns and the weights that are asked for."""
    reading, first = common.import_options(options), options.file
    paths = tuple(path.absolute() for path in (first, *options.more_files))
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
    return study


def with_period(study: Study, options: argparse.Namespace, columns: Iterable[str]) -> Study:
    """Before any ζ is set, since a new scale drops it."""
    for name in columns if options.period is not None else ():
        study = edits.set_period(study, name, options.period)
    return study


def stop_if_ambiguous(study: Study, columns: Iterable[str]) -> None:
    """Also where the doubt is about what a formula or the weights rest on."""
    used = [*columns, *names_in(study.setup.weighting)]
    behind = names_in(tuple(steps_behind(study.setup.steps, used)))
    common.stop_if_ambiguous(study.base, [*used, *behind])


def tell_of_guesses(study: Study, options: argparse.Namespace, columns: Iterable[str]) -> None:
    common.tell_of_guesses(study.table)
    weighted = any(getattr(options, kind) for kind in WEIGHT_KINDS)
    asked = {"round-data": options.period, "frequency-table": weighted, "case-weights": weighted}
    found = {h.text: h for name in columns for h in hints(study.changed(column=name))}
    for hint in found.values():
        if hint.key == "totals" or not asked.get(hint.key, True):
            guessed = hint.key in asked and not is_study(options.file)
            undo = f" {hint.action}: --without {hint.key}" * guessed
            print(f"Note: {hint.text} [{hint.key}]{undo}", file=sys.stderr)

"""Options and steps that the commands share: reading the input and writing the output."""

import argparse
import json
import re
import sys
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

import msgspec

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.cache import Cache
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.figure_options import FigureOptions, Format, ReportFormat
from nbfreq_desktop.study.storage.file import SUFFIX, is_study, open_study
from nbfreq_desktop.tables import ImportOptions, Kind, Notice, Table, parse_number, parse_numbers


def _formats(text: str) -> list[str]:
    kinds = [{"tif": "tiff"}.get(kind, kind) for kind in text.lower().replace(" ", "").split(",")]
    if not set(kinds) <= set(get_args(Format)):
        raise argparse.ArgumentTypeError(f"choose from {', '.join(get_args(Format))}")
    return kinds


def number(text: str) -> float:
    try:
        return parse_number(text)
    except UserError as error:
        raise argparse.ArgumentTypeError(str(error).removesuffix(".")) from None


def numbers(text: str) -> tuple[float, ...]:
    """A shell would cut a list at spaces and semicolons, so without them commas part it."""
    try:
        return parse_numbers(text if {*text} & {" ", ";"} else text.replace(",", " "))
    except UserError as error:
        raise argparse.ArgumentTypeError(str(error).removesuffix(".")) from None


def _reports(text: str) -> list[str]:
    kinds = text.lower().replace(" ", "").split(",")
    if not set(kinds) <= set(get_args(ReportFormat)):
        raise argparse.ArgumentTypeError(f"choose from {', '.join(get_args(ReportFormat))}")
    return kinds


def _size(text: str) -> tuple[float, float]:
    try:
        width, height = map(
            parse_number, text.lower().replace("×", "x").removesuffix("mm").split("x")
        )
    except ValueError:
        raise argparse.ArgumentTypeError("give millimetres, as in 85x60") from None
    return width, height


def _codes(text: str) -> tuple[float, ...]:
    return () if text == "none" else numbers(text)


def _type(text: str) -> tuple[str, str]:
    name, _, kind = text.rpartition("=")
    if not name or kind not in get_args(Kind):
        raise argparse.ArgumentTypeError("give a column and number, text or date, as in zip=text")
    return name, kind


def add_input_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a data file or a saved study")
    add = parser.add_argument_group("reading the file (guessed unless given)").add_argument
    add("--sheet", action="append", metavar="NAME", help="give several to stack them")
    add("--range", action="append", metavar="B4:H20", help="the cells; give several to stack them")
    add("--turn", action="store_true", help="the names stand to the left of the values")
    add("--stack", action=argparse.BooleanOptionalAction, help="columns into values and groups")
    add("--keep", action="append", metavar="NAME", help="a column of numbers not to stack")
    add("--table", type=int, metavar="N", help="which of several tables in the file or sheet")
    add("--encoding", metavar="NAME")
    add("--separator", metavar="CHARACTER", type=lambda text: text.replace("\\t", "\t"))
    add("--decimal", choices=(".", ","), metavar="MARK", help="the decimal mark, . or ,")
    add("--day-first", choices=("yes", "no"), help="whether 01/02/2024 is in February")
    add("--first-row", type=int, metavar="N", help="where the table starts")
    add("--header-rows", type=int, metavar="N")
    add("--last-row", type=int, metavar="N")
    add("--missing", type=_codes, metavar="CODES", help="numbers that mean no value, or none")
    add("--type", type=_type, action="append", metavar="NAME=KIND", help="number, text or date")
    add("--visible-only", action="store_true", help="leave out the rows that a sheet hides")
    add("--without", action="append", metavar="RULE", help="a rule that a note names, to undo it")


def add_output_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", help="print JSON")
    add("--out", type=Path, metavar="DIR", help="write figures, tables and a report there")
    add("--overwrite", action="store_true", help="let --out and --save replace files")
    add("--format", type=_formats, metavar="LIST", help="any of png,tiff,pdf,svg")
    add("--report", type=_reports, metavar="LIST", help="any of html,pdf,docx; default: html")
    add("--size", type=_size, metavar="85x60", help="of single-panel figures, in mm")
    add("--dpi", type=int, metavar="N")
    add("--decimal-comma", action="store_true", help="write CSV with ; and decimal commas")
    add("--save", type=Path, metavar="STUDY", help=f"save a {SUFFIX} study")


def import_options(options: argparse.Namespace) -> ImportOptions:
    plain = ("table", "encoding", "separator", "decimal", "first_row", "header_rows", "last_row")
    sheets = tuple(options.sheet or ())
    given = ImportOptions(
        **{name: getattr(options, name) for name in (*plain, "turn", "stack", "visible_only")},
        sheet=sheets[0] if len(sheets) == 1 else None,
        sheets=sheets if len(sheets) > 1 else (),
        ranges=tuple(options.range or ()),
        keep=options.keep and tuple(options.keep),
        day_first={"yes": True, "no": False}.get(options.day_first),
        missing_codes=options.missing,
        column_types=tuple(options.type or ()),
        rules_off=tuple(options.without or ()),
    )
    if given.keep and not given.stack:
        raise UserError("--keep names a column that --stack leaves alone; add --stack.")
    if is_study(options.file) and given != ImportOptions():
        raise UserError(
            "A study's data are read already; leave out the options for reading a file."
        )
    return given


def saved_study(path: Path, cache: Cache) -> Study:
    """With a note of each setting that was dropped, and each figure that has moved."""
    from nbfreq_desktop.topics.saved_values import moved_figures

    opened = open_study(path)
    for notice in (*opened.notices, *moved_figures(opened, Session(opened.study, cache))):
        print(f"Note: {notice}", file=sys.stderr)
    return opened.study


def _flags(options: ImportOptions, before: ImportOptions) -> str:
    """What to add to the command line to get from `before` to `options`."""
    flags = [f"--without {rule}" for rule in options.rules_off if rule not in before.rules_off]
    types = [each for each in options.column_types if each not in before.column_types]
    flags += [f'--type "{name}={kind}"' for name, kind in types]
    for name, value in vars(options).items():
        if value in (None, getattr(before, name)) or name in ("rules_off", "column_types"):
            continue
        if name == "visible_only":
            flags += ["--visible-only"] if value else []
        elif name == "stack":
            flags.append("--stack" if value else "--no-stack")
        elif name == "ranges":
            flags += [f"--range {cells}" for cells in value]
        elif name == "missing_codes":
            flags.append(f"--missing={','.join(map(str, value)) or 'none'}")
        else:
            word = (
                f'"{value}"'
                if isinstance(value, str)
                else {"True": "yes", "False": "no"}.get(str(value), value)
            )
            flags.append(f"--{name.replace('_', '-')} {word}")
    return " ".join(flags)


def stop_if_ambiguous(table: Table, columns: Collection[str]) -> None:
    for ambiguity in table.ambiguities:
        if not set(ambiguity.columns).isdisjoint(columns):
            answers = [
                f"{_flags(reading, table.requested)} ({description})"
                for description, reading in ambiguity.readings
            ]
            raise UserError(f"{ambiguity.question} Add {' or '.join(answers)}.")


def only_given(values: dict[str, Any]) -> dict[str, Any]:
    """The options that were given, so that a saved study keeps its own for the others."""
    return {name: value for name, value in values.items() if value is not None}


def with_output_options(study: Study, options: argparse.Namespace) -> Study:
    if options.report and not options.out:
        raise UserError("--report needs a folder to write to; add --out DIR.")
    given = {
        "format": options.format and options.format[0],
        "dpi": options.dpi,
        "size": options.size,
        "decimal_comma": options.decimal_comma or None,
    }
    study = study.changed_part(FigureOptions, **only_given(given))
    if options.size:
        edits = {key: replace(each, size=None) for key, each in study.setup.figures.edits.items()}
        study = study.changed_part(FigureOptions, edits=edits)
    if options.size or options.dpi is not None:
        from nbfreq_desktop.export.figures import check_page

        check_page(options.size or (85, 60), study.setup.figures.dpi)
    return study


def print_notice(notice: Notice, table: Table) -> None:
    """Prints it with its rule, and with the options that undo it if there are any."""
    line = f"Note: {notice} [{notice.rule}]"
    if notice.undo is not None and (flags := _flags(notice.undo, table.requested)):
        line += f" {notice.action}: {flags}"
    if choices := [f"{name}: {_flags(each, table.requested)}" for name, each in notice.choices]:
        line += f" {'; '.join(choices)}"
    print(line, file=sys.stderr)


def tell_of_guesses(table: Table) -> None:
    for notice in table.notices:
        print_notice(notice, table)
    if table.requested.table is None:
        for number, offer in enumerate(table.offers, 1):
            print(f"  --table {number}: {offer}", file=sys.stderr)


def print_json(content: Any) -> None:
    """NaN and infinity become null. It is plain ASCII, which no shell's code page can garble."""
    encoded = msgspec.json.encode(content, enc_hook=lambda value: value.item())
    text = msgspec.json.format(encoded).decode()
    print(re.sub(r"[^\x00-\x7f]+", lambda found: json.dumps(found[0])[1:-1], text))

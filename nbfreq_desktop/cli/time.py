"""`nbfreq time`: whether a column has changed through time, and when."""

import argparse
import textwrap
from typing import Any, get_args

from nbfreq_desktop.cli import analyze, common, inputs
from nbfreq_desktop.cli.printing import print_table
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import silent
from nbfreq_desktop.study.cache import Cache
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.time_options import CyclePart, Period, TimeOptions
from nbfreq_desktop.study.storage.file import is_study
from nbfreq_desktop.topics.time import changes, cycles
from nbfreq_desktop.topics.time.json_record import json_record
from nbfreq_desktop.topics.time.results.cycles import chosen_cycle, cycle_parts
from nbfreq_desktop.topics.time.results.findings import findings_of
from nbfreq_desktop.topics.time.results.gathering import has_time, readings_of, record_of
from nbfreq_desktop.wording import listing


def add_command(commands: Any) -> None:
    parser = commands.add_parser(
        "time", help="find steps, trends and cycles through time", conflict_handler="resolve"
    )
    parser.set_defaults(run=run)
    analyze.add_options(parser)
    add = parser.add_argument_group("the record").add_argument
    add("--column", action="append", metavar="NAME", help="the values; default: guessed")
    add("--by", metavar="COLUMN", help="one series for each group of this column")
    add("--every", choices=get_args(Period), help="average the readings of each such period first")
    add("--cycle", choices=get_args(CyclePart), help="the cycle to show; default: the strongest")


def _session(options: argparse.Namespace) -> Session:
    if len(options.column or ()) > 1:
        raise UserError("Give one --column; for several series, use --by.")
    cache = Cache()
    study = analyze.chosen_study(options, cache)
    given = {"every": options.every, "cycle": options.cycle}
    study = study.changed_part(TimeOptions, **common.only_given(given))
    if not has_time(study):
        raise UserError("No column is known to give the time; name one with --time COLUMN.")
    return Session(study, cache)


def _check(session: Session, options: argparse.Namespace) -> None:
    """Raise a UserError if nothing can be tested, or an option cannot be honoured."""
    readings = readings_of(session)
    for option, possible in (
        ("every", readings.periods_to_average),
        ("cycle", cycle_parts(readings)),
    ):
        if (asked := getattr(options, option)) not in (None, *possible):
            advice = f"use {listing(possible, conjunction='or')}" if possible else "leave it out"
            raise UserError(f"These times do not allow --{option} {asked}; {advice}.")
    findings = findings_of(record_of(session))
    if not any(each.changes for each in findings):
        raise UserError(findings[0].problem)


def _print(session: Session) -> None:
    section, readings = changes.words_and_tables(session, silent), readings_of(session)
    print(section.headline)
    print(textwrap.fill(section.explanation, 100), end="\n\n")
    for table in section.tables:
        print_table(table)
    if cycle_parts(readings):
        cycle = chosen_cycle(session)
        print(cycles.headline(readings, cycle))
        print(textwrap.fill(cycles.explanation(readings, cycle), 100))


def run(options: argparse.Namespace) -> None:
    session = _session(options)
    study, readings = session.study, readings_of(session)
    if not is_study(options.file):
        inputs.stop_if_ambiguous(study, [readings.column.name, *readings.roles.time])
    _check(session, options)
    if options.out or options.save:
        from nbfreq_desktop.cli import writing

        plan = writing.everything(session, options, "time") if options.out else {}
        writing.write_outputs(session, plan, options)
    inputs.tell_of_guesses(study, options, [readings.column.name])
    if options.json:
        common.print_json(json_record(session))
    else:
        _print(session)

"""`nbfreq compare`: whether the groups of a column, or several columns, differ."""

import argparse
import math
import textwrap
from typing import Any

from nbfreq_desktop.cli import analyze, common, inputs
from nbfreq_desktop.cli.printing import print_table
from nbfreq_desktop.engine.compare import STATISTICS
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import silent
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.cache import Cache
from nbfreq_desktop.study.data.compared_columns import compared_columns
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.model import CompareOptions
from nbfreq_desktop.study.storage.file import is_study
from nbfreq_desktop.tables import guess_group_column
from nbfreq_desktop.topics.compare import caveats, record, statement, tables, verdict
from nbfreq_desktop.topics.compare.results.comparison import compare, is_compared
from nbfreq_desktop.topics.compare.results.differences import tests_of


def add_command(commands: Any) -> None:
    parser = commands.add_parser(
        "compare", help="test whether groups or columns differ", conflict_handler="resolve"
    )
    parser.set_defaults(run=run, by=None)
    analyze.add_options(parser)
    add, either = (
        parser.add_argument_group("what to compare").add_argument,
        argparse.BooleanOptionalAction,
    )
    add("--column", action="append", metavar="NAME", help="one with --by, or several to compare")
    add("--by", action="append", dest="factors", metavar="COLUMN", help="twice for two factors")
    add("--statistic", choices=list(STATISTICS), help="default: chosen from the kind of data")
    add("--threshold", type=float, metavar="X", help="for shares: count the values above this")
    add("--equal-spread", action=either, help="Student's t, ANOVA and Tukey, or Mann–Whitney")
    add("--order", metavar="A,B,C", help="the order of the groups; the first is the control")
    add("--reference", metavar="GROUP", help="test each group against this one; default: all pairs")
    add("--paired", action=either, help="the same subjects are in every series; default: guessed")
    add("--same-unit", action="store_true", help="the columns measure one thing in one unit")


def _study(options: argparse.Namespace, cache: Cache) -> Study:
    """The study that the options describe."""
    factors, columns = list(dict.fromkeys(options.factors or ())), options.column or []
    if len(factors) > 2:
        raise UserError("Give --by at most twice.")
    if factors and len(columns) > 1:
        raise UserError("Give one --column with --by, or several columns without it.")
    if both := set(factors) & set(columns):
        raise UserError(f"“{both.pop()}” cannot give both the values and the groups.")
    options.by = next(iter(factors), None)
    study = analyze.chosen_study(options, cache)
    if not is_study(options.file) and len(columns) < 2:
        study = study.changed_part(CompareOptions, columns=() if columns else None, same_unit=None)
    if len(factors) == 2:
        study = edits.split_again(study, study.table.column(factors[1]).name)
    if not is_compared(study):
        likely = guess_group_column(study.table, study.setup.column)
        example = "" if likely is None else f', as in --by "{likely}"'
        raise UserError(
            f"Say what to compare: --by COLUMN{example}, or --column for each of several."
        )
    if options.threshold is not None and not math.isfinite(options.threshold):
        raise UserError("The threshold must be a number.")
    given = {
        "statistic": options.statistic or (None if options.threshold is None else "share"),
        "threshold": options.threshold,
        "equal_spread": options.equal_spread,
        "order": options.order and tuple(name.strip() for name in options.order.split(",")),
        "reference": options.reference,
        "paired": options.paired,
        "same_unit": options.same_unit or None,
    }
    return study.changed_part(CompareOptions, **common.only_given(given))


def _check(session: Session, options: argparse.Namespace) -> None:
    """Raise a UserError if an option cannot be honoured, so that none is silently ignored."""
    if not compare(session).same_unit:
        raise UserError(
            "These columns state different units, so they are not tested against each other; if "
            "they are in one unit, add --same-unit."
        )
    tests = tests_of(session)
    if options.reference not in (None, tests.reference):
        raise UserError(f"There is no group “{options.reference}” to be the reference.")
    comparison = tests.comparison
    known = {level for compared in comparison.all_series for level in compared.levels}
    if options.order and (unknown := [n for n in session.setup.comparing.order if n not in known]):
        raise UserError(f"There is no group “{unknown[0]}” to put in order.")
    if options.statistic and (refusal := STATISTICS[options.statistic].refusal(tests.differences)):
        raise UserError(refusal)
    if options.paired and not tests.differences.paired.any():
        raise UserError("No subject stands in several groups, so none is paired; give --subject.")


def _print(session: Session) -> None:
    tests, comparison = tests_of(session), compare(session)
    words = [*verdict.findings(tests), *caveats.warnings(comparison)]
    print(verdict.headline(tests))
    print(textwrap.fill(" ".join(words), 100), end="\n\n")
    print_table(tables.groups_table(comparison, silent, tests))
    print_table(tables.differences_table(tests))
    print(*statement.results_sentences(tests))


def run(options: argparse.Namespace) -> None:
    cache = Cache()
    session = Session(_study(options, cache), cache)
    study, own = session.study, session.setup.comparing
    columns = [study.setup.column or ""] if own.factors else compared_columns(study)
    if not is_study(options.file):
        inputs.stop_if_ambiguous(study, [*columns, *own.factors])
    _check(session, options)
    if options.out or options.save:
        from nbfreq_desktop.cli import writing

        plan = writing.everything(session, options, "compare") if options.out else {}
        writing.write_outputs(session, plan, options)
    inputs.tell_of_guesses(study, options, columns)
    if options.json:
        common.print_json(record.record(session))
    else:
        _print(session)

"""`nbfreq analyze`: every column or group of a file, or a saved study."""

import argparse
from dataclasses import replace
from typing import Any, get_args

from nbfreq_desktop.charts.terms import TERMS
from nbfreq_desktop.cli import common, inputs
from nbfreq_desktop.engine import OUTLIER_RULES, PRESETS, AnalysisError, Settings
from nbfreq_desktop.engine.classic.mixture_fits import MOST_PARTS
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.study.cache import Cache
from nbfreq_desktop.study.data.compared_columns import compared_columns, dated_columns
from nbfreq_desktop.study.data.series import series_of
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.model import CompareOptions, ShapeOptions
from nbfreq_desktop.study.storage.file import is_study
from nbfreq_desktop.tables import Limits
from nbfreq_desktop.tables.roles.columns import is_row_number
from nbfreq_desktop.topics.compare.results.comparison import ComparedSeries, analyse_each, compare
from nbfreq_desktop.topics.shape import description, populations, record, summary

_SWEEP_OPTIONS = ("step_percent", "steps", "window", "min_pg", "zetas", "zeta")


def add_command(commands: Any) -> None:
    parser = commands.add_parser("analyze", help="find the peaks and outliers of columns")
    parser.set_defaults(run=run)
    add_options(parser)
    add = parser.add_argument_group("numbers and populations").add_argument
    add("--percentiles", type=common.numbers, metavar="LIST", help="besides the quartiles")
    add("--threshold", type=common.number, metavar="X", help="give the share above this value")
    add(
        "--populations",
        choices=("auto", "none", *map(str, range(1, MOST_PARTS + 1))),
        metavar="N",
        help="how many to fit: 1 to 10, auto, or none; --json has them unless none",
    )


def add_options(parser: argparse.ArgumentParser) -> None:
    common.add_input_options(parser)
    inputs.add_data_options(parser)
    add = parser.add_argument_group("what to analyse").add_argument
    add("--column", action="append", metavar="NAME", help="repeatable; default: all with numbers")
    add("--by", metavar="COLUMN", help="analyse each group of this column")
    add("--label", metavar="COLUMN", help="the column that names the rows")
    add("--limits", choices=get_args(Limits), help="for entries like <0.8; default: censor")
    add("--log10", action=argparse.BooleanOptionalAction, help="ratio scale; default: as suits")
    add("--outliers", choices=OUTLIER_RULES, help="the rule for outliers; default: network")
    add("--follow", action="append", metavar="LABEL", help="name this row in plots; repeatable")
    group = parser.add_argument_group("the link range ζ")
    group.add_argument("--zeta", type=common.number, metavar="Z", help="one fixed ζ")
    group.add_argument("--preset", choices=PRESETS)
    group.add_argument("--step-percent", type=common.number, metavar="P", help="the sweep's step")
    group.add_argument("--steps", type=int, metavar="N")
    group.add_argument("--window", type=int, metavar="W", help="steps that make a plateau")
    group.add_argument("--min-pg", type=common.number, metavar="SHARE")
    group.add_argument("--zetas", type=common.numbers, metavar="LIST", help="sweep exactly these")
    group.add_argument("--shared-zeta", action="store_true", help="the median ζs for all series")
    common.add_output_options(parser)


def chosen_study(options: argparse.Namespace, cache: Cache) -> Study:
    """The saved or the guessed study, with what the options change."""
    study = inputs.read_study(options, cache)
    for name in (*(options.column or ()), options.by, options.label):
        if name is not None:
            study.table.column(name)
    columns = list(dict.fromkeys(options.column or ()))
    if not columns and not is_study(options.file):
        table = study.table
        filled = (name for name in study.number_columns if table.column(name).used("limit").any())
        others = {options.by, study.setup.weighting and study.setup.weighting.column}
        columns = [name for name in filled if name not in others]
        if options.event:
            columns = inputs.times_among(columns)
        counting = {name for name in columns if is_row_number(table.column(name))}
        columns = [name for name in columns if name not in counting - {study.setup.column}]
        if not columns:
            raise UserError(f"{study.table.name} has no other column of numbers to analyse.")
    study = inputs.with_period(study, options, columns or filter(None, [study.setup.column]))
    if columns:
        first = next((name for name in columns if name == study.setup.column), columns[0])
        # A saved study's scale holds for every column that is asked of it.
        scale = study.setup.settings.log10
        study = edits.choose_column(study, first)
        study = study.changed_part(Settings, log10=scale)
        # Columns that merely stand in one file are not taken for one quantity.
        related = options.column or set(columns) <= set(dated_columns(study))
        alike = options.shared_zeta or (None if related else False)
        study = edits.compare_by(study, None)
        study = study.changed_part(CompareOptions, columns=tuple(columns), same_unit=alike)
    study = inputs.with_events(study, options, columns)
    if options.by:
        study = edits.compare_by(study, options.by)
        if study.setup.label == options.by:
            study = study.changed(label=None)
    if options.log10 is not None:
        study = edits.set_log10(study, options.log10)
    elif options.zeta is not None and study.setup.settings.log10 is None:
        # A ζ that is given without a scale is in the data's own units.
        study = edits.set_log10(study, False)
    if options.outliers:
        study = study.changed_part(Settings, outlier_rule=options.outliers)
    if options.preset:
        study = edits.choose_preset(study, options.preset)
    setup = study.setup
    study = study.changed(
        label=options.label or setup.label,
        limits=options.limits or setup.limits,
        followed=tuple(options.follow or setup.followed),
    )
    settings = study.setup.settings
    sweep = {
        name: value for name in _SWEEP_OPTIONS if (value := getattr(options, name)) is not None
    }
    if sweep:
        settings = replace(replace(settings, zeta=None), **sweep)
    study = study.changed(settings=settings)
    if options.zeta is not None or options.shared_zeta:
        study = study.changed_part(CompareOptions, shared=True, zeta=options.zeta)
    return common.with_output_options(study, options)


def _members(session: Session, every_column: bool) -> list[ComparedSeries]:
    """What the study compares, or else its one series."""
    study, setup = session.study, session.setup
    comparing = setup.comparing
    if not comparing.by and len(comparing.columns or ()) < 2:
        analysis = session.analysis()
        return [ComparedSeries(analysis.series, analysis)]
    if not comparing.by:
        return compare(session).all_series
    names = compared_columns(study) if every_column else [setup.column]
    members = []
    for name in names:
        one = study.changed(column=name)
        groups = series_of(one, name or "", comparing.by)
        if len(groups) == 1:
            members += analyse_each(groups, one, setup.settings)
        else:
            comparison = compare(session.on(one))
            members += comparison.all_series + comparison.ungrouped
    return members


def _with_number_options(study: Study, options: argparse.Namespace) -> Study:
    if options.percentiles is not None:
        study = edits.set_percentiles(study, tuple(options.percentiles))
    if options.threshold is not None:
        for name in study.setup.comparing.columns or [study.setup.column]:
            study = edits.set_threshold(study, options.threshold, name)
    if options.populations is not None:
        count = int(options.populations) if options.populations.isdecimal() else None
        study = study.changed_part(ShapeOptions, populations=count)
    return study


def _print_numbers(analysis: Analysis, options: argparse.Namespace) -> None:
    """The lines that only an option asks for."""
    if options.percentiles is not None or options.threshold is not None:
        for name, text in description.describe(analysis).rows.items():
            print(f"  {name}: {description.bracketed(text, '95% interval ')}")
    if options.populations not in (None, "none"):
        try:
            print(f"  {populations.headline(analysis, analysis.populations())}")
        except AnalysisError as error:
            print(f"  {error}")


def _print(member: ComparedSeries, options: argparse.Namespace) -> None:
    print(member.series.title)
    print(f"  {member.series.account}")
    if member.analysis is None:
        print(f"  {member.problem}\n")
        return
    for sentence in summary.in_words(member.analysis):
        print(f"  {sentence}")
    basic = summary.basic_statistics(member.analysis)
    network = {
        k: v for k, v in summary.network_statistics(member.analysis).items() if k not in basic
    }
    for figures in (basic, network):
        print("  " + "; ".join(f"{TERMS[key].name} {text}" for key, text in figures.items()))
    _print_numbers(member.analysis, options)
    print()


def run(options: argparse.Namespace) -> None:
    cache = Cache()
    session = Session(_with_number_options(chosen_study(options, cache), options), cache)
    saved = is_study(options.file)
    if not saved:
        inputs.stop_if_ambiguous(session.study, session.setup.comparing.columns or ())
    members = _members(session, every_column=not saved or bool(options.column))
    found = {m: record.record(m.analysis) for m in members if m.analysis}
    if not found:
        raise UserError(members[0].problem)
    keys = list(next(iter(found.values())))
    records = [found.get(m) or record.failed_record(m.series, m.problem, keys) for m in members]
    if options.out or options.save:
        from nbfreq_desktop.cli import writing

        plan = writing.for_each_series(session, members, records, options) if options.out else {}
        writing.write_outputs(session, plan, options)
    inputs.tell_of_guesses(
        session.study, options, dict.fromkeys(m.series.column.name for m in members)
    )
    if options.json:
        wanted = options.populations != "none"
        common.print_json(
            [
                each
                | description.record(m.analysis)
                | populations.record(m.analysis if wanted else None)
                for m, each in zip(members, records, strict=True)
            ]
        )
    else:
        for member in members:
            _print(member, options)

"""What `--out` and `--save` write. It loads every view, so commands load it only when asked to."""

import argparse
from typing import Any

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.export import outputs
from nbfreq_desktop.export.outputs import Plan, would_replace, write_folder
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.figure_options import Format
from nbfreq_desktop.study.storage.file import SUFFIX, Context, is_study, save_study
from nbfreq_desktop.topics.compare.results.comparison import ComparedSeries
from nbfreq_desktop.topics.report.outline import Focus
from nbfreq_desktop.topics.saved_values import figures_to_record
from nbfreq_desktop.topics.shape import figures, record


def formats_of(study: Study, options: argparse.Namespace) -> list[Format]:
    return options.format or [study.setup.figures.format]


def everything(session: Session, options: argparse.Namespace, place: str | None = None) -> Plan:
    """What `--out` writes. Unless a study has pinned its own, the report is on this place."""
    formats, reports = formats_of(session.study, options), options.report or ["html"]
    return outputs.everything(session, formats, reports=reports, focus=Focus(place))


def write_outputs(session: Session, plan: Plan, options: argparse.Namespace) -> None:
    if plan and not options.overwrite and (taken := would_replace(options.out, plan)):
        raise UserError(
            f"{options.out / taken[0]} exists already; choose another folder or add --overwrite."
        )
    if path := options.save:
        session.study.protect_source(path)
        path = path if is_study(path) else path.with_name(path.name + SUFFIX)
        if path.exists() and not options.overwrite:
            raise UserError(f"{path} exists already; choose another name or add --overwrite.")
        save_study(session.study, path, context=Context(figures_to_record(session)))
    if plan:
        write_folder(session, options.out, plan)


def for_each_series(
    session: Session, members: list[ComparedSeries], records: list[Any], options: argparse.Namespace
) -> outputs.Plan:
    """Everything for the study's own series, and with several a small folder for each."""
    plan, formats = everything(session, options), formats_of(session.study, options)
    if len(members) == 1:
        return plan
    plan["tables/summary.csv"] = outputs.csv_writer(session, record.summary_table(records))
    analyses = [member.analysis for member in members if member.analysis]
    names = [" ".join(filter(None, (a.series.column.name, a.series.group))) for a in analyses]
    for analysis, name in zip(analyses, outputs.folder_names(names), strict=True):
        folder = f"series/{name}"
        plan[f"{folder}/rows.csv"] = outputs.csv_writer(session, record.rows_table(analysis))
        figure = figures.histogram_figure(analysis)
        for kind in formats:
            plan[f"{folder}/histogram.{kind}"] = outputs.figure_writer(session, figure, kind)
    return plan

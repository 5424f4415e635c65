"""A writer for everything that can be exported, and the folder that holds all results."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import BinaryIO

from nbfreq_desktop.charts.figure_numbers import numbers_of
from nbfreq_desktop.charts.model import Figure, ResultTable
from nbfreq_desktop.charts.styling import Drawing, styled
from nbfreq_desktop.engine import AnalysisError
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.export.sheets import write_csv, write_workbook
from nbfreq_desktop.files import atomic_write, safe_name, write_failure
from nbfreq_desktop.progress import Progress, part, silent, stages
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.figure_options import Format, ReportFormat
from nbfreq_desktop.topics import catalogue
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.topics.report.model import Report
from nbfreq_desktop.topics.report.outline import Focus
from nbfreq_desktop.topics.report.writing import write_report
from nbfreq_desktop.topics.shape import network

#: Writes one file's content. Nothing is computed until it is called.
Writer = Callable[[BinaryIO, Progress], object]
#: The files of a folder: the writer of each, by its relative path.
Plan = dict[str, Writer]


class _FigureBatch:
    """Figures that are rendered together, when the first of them is written."""

    def __init__(
        self, session: Session, figures: Sequence[Figure], kinds: Sequence[Format]
    ) -> None:
        self._session, self._figures, self._kinds = session, figures, kinds
        self._files: list[dict[Format, bytes]] = []

    def write(self, index: int, kind: Format, file: BinaryIO, progress: Progress) -> None:
        from nbfreq_desktop.export.figures import render_all

        drawings = [Drawing(figure, self._session.setup.figures) for figure in self._figures]
        self._files = self._files or render_all(drawings, self._kinds, progress)
        file.write(self._files[index][kind])


def figure_writer(session: Session, figure: Figure | Recipe, kind: Format) -> Writer:
    def write(file: BinaryIO, progress: Progress) -> None:
        from nbfreq_desktop.export.figures import render

        built = (
            figure.build(session, part(progress, 0, 0.5)) if isinstance(figure, Recipe) else figure
        )
        file.write(render(built, session.setup.figures, kind, part(progress, 0.5, 1)))

    return write


def numbers_writer(session: Session, figure: Figure | Recipe) -> Writer:
    """A writer of the CSV file with the points that a figure draws."""

    def write(file: BinaryIO, progress: Progress) -> None:
        built = (
            figure.build(session, part(progress, 0, 0.5)) if isinstance(figure, Recipe) else figure
        )
        table = numbers_of(styled(built, session.setup.figures))
        csv_writer(session, table)(file, part(progress, 0.5, 1))

    return write


def csv_writer(session: Session, table: ResultTable | str) -> Writer:
    """A writer of a table, or of the one with this key in `catalogue.TABLES`."""

    def write(file: BinaryIO, progress: Progress) -> None:
        built = (
            catalogue.TABLES[table](session, part(progress, 0, 0.3))
            if isinstance(table, str)
            else table
        )
        write_csv(file, built, session.setup.figures.decimal_comma, part(progress, 0.3, 1))

    return write


def workbook_writer(session: Session) -> Writer:
    return lambda file, progress: write_workbook(
        file, catalogue.tables_for(session, part(progress, 0, 0.4)), part(progress, 0.4, 1)
    )


def graphml_writer(session: Session) -> Writer:
    return lambda file, progress: file.write(network.graphml(session.analysis(), progress))


def report_file(report: Report, kind: ReportFormat, progress: Progress = silent) -> bytes:
    """The content of a report's file. Each format's library is loaded on first use."""
    if kind == "html":
        from nbfreq_desktop.export.report.html import as_html as convert
    elif kind == "pdf":
        from nbfreq_desktop.export.report.pdf import as_pdf as convert
    else:
        from nbfreq_desktop.export.report.word import as_docx as convert
    return convert(report.for_print(), progress)


def report_writer(session: Session, kind: ReportFormat, focus: Focus | None = None) -> Writer:
    def write(file: BinaryIO, progress: Progress) -> None:
        report = write_report(session, focus or Focus(), part(progress, 0, 0.4))
        file.write(report_file(report, kind, part(progress, 0.4, 1)))

    return write


def write_file(session: Session, path: Path, writer: Writer, progress: Progress = silent) -> None:
    """Write a file atomically, refusing to overwrite the study's source."""
    session.study.protect_source(path)
    with atomic_write(path) as file:
        writer(file, progress)
        # The last chance to cancel, before the old file is replaced.
        progress(1.0)


def figure_files(session: Session, figures: Sequence[Figure], formats: Sequence[Format]) -> Plan:
    """The files of these figures: one for each format, and one with its numbers."""
    batch, plan = _FigureBatch(session, figures, formats), Plan()
    for index, figure in enumerate(figures):
        plan |= {f"figures/{figure.key}.{k}": partial(batch.write, index, k) for k in formats}
        plan[f"figure-numbers/{figure.key}.csv"] = numbers_writer(session, figure)
    return plan


def everything(
    session: Session,
    formats: Sequence[Format],
    progress: Progress = silent,
    reports: Sequence[ReportFormat] = ("html",),
    focus: Focus | None = None,
) -> Plan:
    """Plan the folder of all results: report, workbook, tables, and every figure that can be made.

    Parameters
    ----------
    session
        The study and its cached results.
    formats, reports
        The file formats of the figures, and of the report.
    progress
        Called with the share that is done.
    focus
        What the report is about if nothing is pinned.
    """
    plan = {f"report.{kind}": report_writer(session, kind, focus) for kind in reports}
    tables = catalogue.tables_for(session, part(progress, 0, 0.7))
    plan["results.xlsx"] = lambda file, progress: write_workbook(file, tables, progress)
    plan |= {f"tables/{table.key}.csv": csv_writer(session, table) for table in tables}
    figures = []
    for recipe, each in stages(catalogue.recipes_for(session), part(progress, 0.7, 1)):
        try:
            figures.append(recipe.build(session, each))
        except (UserError, AnalysisError):
            continue  # such as a network too large to draw; the report says so
    return plan | figure_files(session, figures, formats)


def folder_names(names: Iterable[str]) -> list[str]:
    """A safe name for each, all different even where the file system ignores case."""
    made: dict[str, str] = {}
    for name in names:
        unique, number = safe_name(name), 1
        while unique.casefold() in made:
            number += 1
            unique = f"{safe_name(name)}_{number}"
        made[unique.casefold()] = unique
    return list(made.values())


def would_replace(folder: Path, plan: Mapping[str, Writer]) -> list[str]:
    """The files of a plan that exist already."""
    return [name for name in plan if (folder / name).exists()]


def write_folder(session: Session, folder: Path, plan: Plan, progress: Progress = silent) -> None:
    """Write every file of a plan. None is written if one would overwrite the source."""
    for name in plan:
        session.study.protect_source(folder / name)
    for name, each in stages(list(plan), progress):
        path = folder / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise write_failure(path, error) from error
        write_file(session, path, plan[name], each)

"""The export commands. Each asks for a path, writes in the background, and reports the result."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import get_args

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication, QImage, QImageReader
from PySide6.QtWidgets import QWidget

from nbfreq_desktop.charts.model import Figure, ResultTable
from nbfreq_desktop.charts.styling import Drawing, Zoom
from nbfreq_desktop.charts.wording import count, listing
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.export import outputs
from nbfreq_desktop.export.vectors import vector_files, vectors_writer
from nbfreq_desktop.files import safe_name
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.pinning import add_items
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.figure_options import Format, ReportFormat
from nbfreq_desktop.study.setup.model import Setup
from nbfreq_desktop.study.setup.pins import Item
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.topics.report.pins import pin_figure, pin_table
from nbfreq_desktop.topics.report.titles import title_of
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets import dialogs
from nbfreq_desktop.ui.widgets.problems import tell


def _table(key: str) -> tuple[str, str, Callable[[Session], outputs.Writer]]:
    return key, "csv", partial(outputs.csv_writer, table=key)


# For each command: what the file is called, its suffix, and its writer.
FILES: dict[str, tuple[str, str, Callable[[Session], outputs.Writer]]] = {
    **{key: _table(key) for key in ("rows", "sweep", "summary", "cleaned", "links")},
    "workbook": ("results", "xlsx", outputs.workbook_writer),
    "vectors": ("vectors", "csv", vectors_writer),
    "graphml": ("network", "graphml", outputs.graphml_writer),
}
REPORTS: tuple[ReportFormat, ...] = get_args(ReportFormat)
# A typed ending decides a figure's format.
_BY_SUFFIX: dict[str, Format] = {"tif": "tiff", **{kind: kind for kind in get_args(Format)}}


class Exporter(QObject):
    """Carries out every export, copy and "Add to report" that the window asks for."""

    #: A sentence for the status bar.
    finished = Signal(str)

    def __init__(self, document: Document, window: QWidget) -> None:
        super().__init__(window)
        self.document, self._window = document, window
        self._runners: list[TaskRunner] = []
        document.export_requested.connect(self.export_figure)
        document.copy_requested.connect(self.copy_figure)
        document.pin_requested.connect(self.pin)
        document.save_requested.connect(self._save_drawing)

    def _run(
        self, title: str, compute: Callable[[Progress], object], done: Callable[..., object]
    ) -> None:
        """Run a task on an idle runner, since a second export must not cancel the first."""
        if all(runner.busy for runner in self._runners):
            self._runners.append(TaskRunner(self, must_finish=True))
        runner = next(runner for runner in self._runners if not runner.busy)
        runner.run(title, compute, done, partial(tell, self._window))

    def file_name(self, what: str) -> str:
        """A name to suggest, made from the file, the column, the group and `what`."""
        study = self.document.study
        parts = (Path(study.table.name).stem[:40], study.setup.column, study.setup.group, what)
        return "_".join(safe_name(part) for part in parts if part)

    def export(self, command: str) -> None:
        name, suffix, writer = FILES[command]
        if path := dialogs.ask_save_path(self._window, "Export", self.file_name(name), suffix):
            self.write(path, writer(self.document.session))

    def export_report(self, kind: ReportFormat) -> None:
        session = self.document.session
        report_name = safe_name(
            session.setup.report.title or f"{Path(session.study.table.name).stem} report"
        )
        name = report_name if session.setup.report.items else self.file_name("report")
        if path := dialogs.ask_save_path(self._window, "Save the report", name, kind):
            self.write(path, outputs.report_writer(session, kind, self.document.focus))

    def save_figure(
        self, session: Session, figure: Figure | Recipe, parent_window: QWidget
    ) -> bool:
        """Ask for a path and write the figure. Returns False if the user cancels."""
        options, name = session.setup.figures, self.file_name(figure.key)
        path = dialogs.ask_save_path(
            parent_window, "Save the figure", name, options.format, *_BY_SUFFIX
        )
        if path is None:
            return False
        if options.numbers:
            numbers_path = path.with_name(f"{path.stem}_numbers.csv")
            question = f"{numbers_path.name} exists already."
            if (
                numbers_path.exists()
                and dialogs.choose(parent_window, question, ["Replace it"]) is None
            ):
                return False
            self.write(numbers_path, outputs.numbers_writer(session, figure))
        self.write(
            path, outputs.figure_writer(session, figure, _BY_SUFFIX[path.suffix.lower()[1:]])
        )
        return True

    def _save_drawing(self, drawing: Drawing, parent_window: QWidget) -> None:
        session = self.document.session
        self.save_figure(
            session.on(session.study.changed(figures=drawing.options)),
            drawing.figure,
            parent_window,
        )

    def pin(self, shown: Recipe | ResultTable, zoom: Zoom | None) -> None:
        """Add a figure, with the zoom that it has on screen, or a table to the report."""
        document, session = self.document, self.document.session
        if isinstance(shown, Recipe) and zoom is not None:
            session = shown.zoomed(session, zoom)

        def make(progress: Progress) -> Item[Setup]:
            if isinstance(shown, Recipe):
                return Item((pin_figure(session, shown),))
            return Item((pin_table(session, shown.key, progress),))

        def add(item: Item[Setup]) -> None:
            if item in document.setup.report.items:
                self.finished.emit("That is in the report already.")
                return
            try:
                document.edit("addition to the report", add_items(document.study, item))
            except UserError as refusal:
                tell(self._window, str(refusal))
            else:
                self.finished.emit(f"Added “{title_of(document.study, item)}” to the report.")

        self._run("Adding to the report", make, add)

    def write(self, path: Path, writer: outputs.Writer) -> None:
        session = self.document.session
        self._run(
            f"Writing {path.name}",
            lambda progress: outputs.write_file(session, path, writer, progress),
            lambda _: self.finished.emit(f"Wrote {path}"),
        )

    def export_figure(self, recipe: Recipe, zoom: Zoom) -> None:
        from nbfreq_desktop.ui.files.exporting.figure_dialog import FigureDialog

        window = self._window
        FigureDialog(self.document, recipe, zoom, self.save_figure, self.copy_figure, window).open()

    def copy_figure(self, recipe: Recipe, zoom: Zoom) -> None:
        session = recipe.zoomed(self.document.session, zoom)

        def picture(progress: Progress) -> QImage:
            from nbfreq_desktop.export.figures import render

            png = render(recipe.build(session, progress), session.setup.figures, "png")
            # Qt's own limit, meant for untrusted files, is below what `render` may make.
            QImageReader.setAllocationLimit(0)
            if (image := QImage.fromData(png)).isNull():
                raise MemoryError
            return image

        def put(image: QImage) -> None:
            QGuiApplication.clipboard().setImage(image)
            self.finished.emit("The figure is on the clipboard.")

        self._run("Copying the figure", picture, put)

    def export_everything(self) -> None:
        parent = dialogs.ask_folder(self._window, "Choose where the folder of results goes")
        if parent is not None:
            session, folder = self.document.session, parent / self.file_name("results")
            focus = self.document.focus
            formats = list(dict.fromkeys((session.setup.figures.format, "pdf")))
            self._run(
                "Gathering the results",
                lambda progress: (
                    outputs.everything(session, formats, progress, focus=focus)
                    | vector_files(session)
                ),
                partial(self._write_everything, session, folder),
            )

    def _write_everything(self, session: Session, folder: Path, plan: outputs.Plan) -> None:
        if existing := outputs.would_replace(folder, plan):
            question = (
                f"The folder {folder.name} has {count(len(existing), 'file')} that would be "
                f"replaced: {listing(existing[:3], len(existing))}."
            )
            answer = dialogs.choose(self._window, question, ["Use a new folder", "Replace"])
            if answer is None:
                return
            if answer == 0:
                numbered = (folder.with_name(f"{folder.name}_{n}") for n in range(2, 10**6))
                folder = next(path for path in numbered if not path.exists())
        self._run(
            "Writing the results",
            lambda progress: outputs.write_folder(session, folder, plan, progress),
            lambda _: self.finished.emit(f"Wrote {count(len(plan), 'file')} to {folder}"),
        )

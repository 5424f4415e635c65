"""The window that exports a figure. Its preview is rendered just as the file will be."""

from collections.abc import Callable

from PySide6.QtGui import QImage, QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from nbfreq_desktop.charts.model import Figure
from nbfreq_desktop.charts.styling import Zoom
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.figure_options import PRINT_TAB, TABS
from nbfreq_desktop.topics import catalogue
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.topics.report.formatting import FormatTarget
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.files.exporting.picture import Picture, preview_of
from nbfreq_desktop.ui.formatting.pane import FormatPane
from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets.controls import ComboBox, boxed, button, column, labelled, row
from nbfreq_desktop.ui.widgets.dialogs import Dialog
from nbfreq_desktop.ui.widgets.placeholder import ContentOrPlaceholder
from nbfreq_desktop.ui.widgets.text import plain_label, tooltip


def _preview(
    session: Session, recipe: Recipe, progress: Progress
) -> tuple[Figure, tuple[QImage, str] | str]:
    """Return the figure, and its preview or the reason why there is none."""
    figure = recipe.build(session, part(progress, 0, 0.5))
    try:
        return figure, preview_of(figure, session.setup.figures, part(progress, 0.5, 1))
    except UserError as refusal:
        return figure, str(refusal)


class FigureDialog(Dialog):
    """Formats and previews a figure. `save_figure` returns False if the user cancels.

    The figure has the range that it is zoomed to on screen, until the user types another.
    """

    def __init__(
        self,
        document: Document,
        recipe: Recipe,
        zoom: Zoom,
        save_figure: Callable[[Session, Recipe, QWidget], bool],
        copy_figure: Callable[[Recipe, Zoom], None],
        parent: QWidget,
    ) -> None:
        super().__init__(parent, "Export figure")
        self.document, self.recipe = document, recipe
        self._zoom, self._zoomed_from = zoom, self._typed_limits
        self._save_figure, self._copy_figure = save_figure, copy_figure
        self._recipes = {
            each.key: each for each in (*catalogue.recipes_for(self.document.session), recipe)
        }
        self.which = ComboBox({}, self._choose)
        self.which.offer({key: each.title for key, each in self._recipes.items()})
        self.which.set(recipe.key)
        self.form = FormatPane(self.document)
        self.form.setCurrentIndex(TABS.index(PRINT_TAB))
        self.picture = Picture()
        self.preview, self.measures = ContentOrPlaceholder(self.picture), plain_label(wrap=False)
        self.save = button("Save…", self._save, primary=True)
        self.copy = button("Copy", self._copy, "Put the figure on the clipboard.")
        side = boxed(column(labelled("Figure", self.which), self.form))
        side.setFixedWidth(self.form.width())
        body = row(side)
        self.legend = plain_label(muted=True)
        self.legend.setToolTip(tooltip("For the figure's legend. Select it to copy it."))
        sheet = column(self.preview, self.legend)
        sheet.setStretch(0, 1)
        body.addLayout(sheet, 1)
        buttons = row(self.measures, None, self.copy, self.save, button("Close", self.reject))
        self.setLayout(column(body, buttons, margin=14))
        self.resize(1040, 600)
        QShortcut(QKeySequence.StandardKey.Undo, self).activated.connect(self.document.undo)
        QShortcut(QKeySequence.StandardKey.Redo, self).activated.connect(self.document.redo)
        self._runner = TaskRunner(self)
        self.document.edited.connect(self._refresh)
        self.preview.notify("Drawing the figure…")
        self._refresh()

    @property
    def _typed_limits(self) -> object:
        edits = self.recipe.edits(self.document.setup)
        return self.recipe, edits.x_limits, edits.y_limits, edits.log_x, edits.log_y

    @property
    def zoom(self) -> Zoom:
        return self._zoom if self._typed_limits == self._zoomed_from else (None, None)

    def _choose(self, key: str) -> None:
        self.recipe = self._recipes[key]
        self.preview.notify("Drawing the figure…")
        self._refresh()

    def _refresh(self) -> None:
        session, recipe = self.recipe.zoomed(self.document.session, self.zoom), self.recipe
        self.form.follow(FormatTarget(recipe), None)
        self.measures.setText("Drawing…")
        self._runner.run(
            "Drawing", lambda progress: _preview(session, recipe, progress), self._show, self._fail
        )

    def _show(self, outcome: tuple[Figure, tuple[QImage, str] | str]) -> None:
        figure, picture = outcome
        self.form.follow(FormatTarget(self.recipe), figure)
        self.legend.setText(figure.caption)
        if isinstance(picture, str):
            self._fail(picture)
            return
        self.measures.setText(picture[1])
        self._allow_output(True)
        self.preview.reveal()
        self.picture.show_image(picture[0])

    def _fail(self, problem: str) -> None:
        self.measures.clear()
        self._allow_output(False)
        self.preview.notify(problem)

    def _allow_output(self, allowed: bool) -> None:
        self.save.setEnabled(allowed)
        self.copy.setEnabled(allowed)

    def _copy(self) -> None:
        self.copy.setFocus()  # ends any typing, which a click does not on macOS
        self._copy_figure(self.recipe, self.zoom)
        self.accept()

    def _save(self) -> None:
        self.save.setFocus()
        if self._save_figure(
            self.recipe.zoomed(self.document.session, self.zoom), self.recipe, self
        ):
            self.accept()

"""The window that exports a figure. Its preview is rendered just as the file will be."""

from collections.abc import Callable

from PySide6.QtGui import QImage, QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from nbfreq_desktop.charts.model import Figure
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics import catalogue
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.files.exporting.figure_form import FigureForm
from nbfreq_desktop.ui.files.exporting.picture import Picture, preview_of
from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets.controls import ComboBox, boxed, button, column, labelled, row
from nbfreq_desktop.ui.widgets.dialogs import Dialog
from nbfreq_desktop.ui.widgets.placeholder import ContentOrPlaceholder
from nbfreq_desktop.ui.widgets.text import plain_label


def _preview(
    session: Session, recipe: Recipe, progress: Progress
) -> tuple[Figure, list[str], tuple[QImage, str] | str]:
    """Return the figure, the installed fonts, and the preview or the reason there is none."""
    from nbfreq_desktop.export.fonts import font_files

    figure, fonts = recipe.build(session, part(progress, 0, 0.5)), list(font_files())
    try:
        return figure, fonts, preview_of(figure, session.setup.figures, part(progress, 0.5, 1))
    except UserError as refusal:
        return figure, fonts, str(refusal)


class FigureDialog(Dialog):
    """Edits and previews a figure. `save_figure` returns False if the user cancels."""

    def __init__(
        self,
        document: Document,
        recipe: Recipe,
        save_figure: Callable[[Session, Recipe, QWidget], bool],
        copy_figure: Callable[[Recipe], None],
        parent: QWidget,
    ) -> None:
        super().__init__(parent, "Export figure")
        self.document, self.recipe = document, recipe
        self._save_figure, self._copy_figure = save_figure, copy_figure
        self._recipes = {
            each.key: each for each in (*catalogue.recipes_for(self.document.session), recipe)
        }
        self.which = ComboBox({}, self._choose)
        self.which.offer({key: each.title for key, each in self._recipes.items()})
        self.which.set(recipe.key)
        self.form = FigureForm(self.document, recipe.slot(self.document.setup))
        self.picture = Picture()
        self.preview, self.measures = ContentOrPlaceholder(self.picture), plain_label(wrap=False)
        self.save = button("Save…", self._save, primary=True)
        self.copy = button("Copy", self._copy, "Put the figure on the clipboard.")
        side = boxed(column(labelled("Figure", self.which), self.form))
        side.setFixedWidth(max(340, self.form.minimumSizeHint().width()))
        body = row(side)
        body.addWidget(self.preview, 1)
        buttons = row(self.measures, None, self.copy, self.save, button("Close", self.reject))
        self.setLayout(column(body, buttons, margin=14))
        self.resize(1040, 600)
        QShortcut(QKeySequence.StandardKey.Undo, self).activated.connect(self.document.undo)
        QShortcut(QKeySequence.StandardKey.Redo, self).activated.connect(self.document.redo)
        self._runner = TaskRunner(self)
        self.document.edited.connect(self._refresh)
        self.preview.notify("Drawing the figure…")
        self._refresh()

    def _choose(self, key: str) -> None:
        self.recipe = self._recipes[key]
        self.preview.notify("Drawing the figure…")
        self._refresh()

    def _refresh(self) -> None:
        session, recipe = self.document.session, self.recipe
        self.form.slot = recipe.slot(session.setup)
        self.form.follow(None)
        self.measures.setText("Drawing…")
        self._runner.run(
            "Drawing", lambda progress: _preview(session, recipe, progress), self._show, self._fail
        )

    def _show(self, outcome: tuple[Figure, list[str], tuple[QImage, str] | str]) -> None:
        figure, fonts, picture = outcome
        self.form.controls["font"].offer({name: name for name in fonts})
        self.form.follow(figure)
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
        self._copy_figure(self.recipe)
        self.accept()

    def _save(self) -> None:
        self.save.setFocus()
        if self._save_figure(self.document.session, self.recipe, self):
            self.accept()

"""Shape's views besides the curve, with the controls that each has."""

from dataclasses import dataclass, replace

from nbfreq_desktop.charts.model import Figure, ResultTable, Section
from nbfreq_desktop.engine.classic.mixture_fits import MOST_PARTS
from nbfreq_desktop.engine.gallery import DISTRIBUTIONS
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.data import editing
from nbfreq_desktop.study.data.reloading import carry_over
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.model import MOST_PERCENTILES, Gallery, ShapeOptions
from nbfreq_desktop.tables import Table
from nbfreq_desktop.tables.model.notation import Notation
from nbfreq_desktop.topics.examples.simulated import GALLERY_SIZES, gallery_table
from nbfreq_desktop.topics.shape import alternatives, fitting, gallery
from nbfreq_desktop.topics.shape.populations import PopulationsSection
from nbfreq_desktop.topics.view import View
from nbfreq_desktop.ui.document import Document
from nbfreq_desktop.ui.editor import Editor
from nbfreq_desktop.ui.places.section_page import SectionPage
from nbfreq_desktop.ui.places.shape.summary import SEEDS
from nbfreq_desktop.ui.plots.views import FigureView
from nbfreq_desktop.ui.tasks import TaskRunner
from nbfreq_desktop.ui.widgets.controls import (
    GAP,
    ComboBox,
    button,
    check_box,
    labelled,
    row,
    set_quietly,
    spin_box,
)
from nbfreq_desktop.ui.widgets.numbers import NumberField, NumberListField
from nbfreq_desktop.ui.widgets.tables import ResultTableView

#: The most of the visible height that a figure gives up to the table below it.
_MOST_FOR_TABLE = 0.42


class ShapeViewPage(SectionPage):
    """Shows a view of Shape. One that has controls of its own gets a subclass, in `PAGES`."""

    nested = True

    def __init__(self, document: Document, view: View) -> None:
        super().__init__(document, view.section, view.figures)


class TableFirstPage(ShapeViewPage):
    """The first table is the answer, so it is in sight below the first figure."""

    items_before_words = 2

    def arranged(self, section: Section) -> list[Figure | ResultTable]:
        figures, tables = section.figures, section.tables
        return [*figures[:1], *tables[:1], *figures[1:], *tables[1:]]

    def height_kept_free(self, room: int) -> int:
        first = self.section and self.section.tables and self.tables.get(self.section.tables[0].key)
        if not first or (frame := first.parentWidget()) is None:
            return 0
        return min(frame.sizeHint().height() + GAP, round(_MOST_FOR_TABLE * room))


class NumbersPage(ShapeViewPage):
    def __init__(self, document: Document, view: View) -> None:
        super().__init__(document, view)
        self.percentiles = NumberListField(
            lambda wanted: document.edit(
                "choice of percentiles", edits.set_percentiles(document.study, wanted)
            ),
            "Percentiles to list besides the quartiles, such as 2.5; 97.5.",
        )
        self.threshold = NumberField(
            lambda value: document.edit(
                "choice of threshold", edits.set_threshold(document.study, value)
            ),
            "A threshold, such as a legal limit. The table gives the share of the rows above it.",
        )
        for field, width in ((self.percentiles, 6), (self.threshold, 4)):
            field.setFixedWidth(width * self.fontMetrics().height())
        percentiles = labelled("&Percentiles", self.percentiles, beside=True)
        self.set_controls(row(percentiles, labelled("Share a&bove", self.threshold, beside=True)))

    def follow_setup(self) -> None:
        setup = self.document.setup
        self.percentiles.set_all(setup.view.percentiles)
        if setup.column is not None:
            notation = Notation(self.document.study.table.column(setup.column).clock)
            self.threshold.set(setup.view.thresholds.get(setup.column), notation=notation)

    def arranged(self, section: Section) -> list[Figure | ResultTable]:
        return [*section.tables, *section.figures]

    def prepare_table(self, key: str, view: ResultTableView) -> None:
        # Every number stays in sight, also the one that the user has just asked for.
        view.most_lines += MOST_PERCENTILES


class PopulationsPage(TableFirstPage):
    def __init__(self, document: Document, view: View) -> None:
        super().__init__(document, view)
        self.number = ComboBox(
            {None: "Automatic"} | {n: str(n) for n in range(1, MOST_PARTS + 1)},
            lambda n: document.change_part("number of populations", ShapeOptions, populations=n),
            "How many populations to fit. Automatic adds to the clear peaks only on strong "
            "evidence.",
        )
        self.make = button(
            "Make column",
            self._make_column,
            "Add each row's population, and how probable that is, to the table.",
        )
        self.make.setEnabled(False)
        self._editor = Editor(document, self)
        self.set_controls(row(labelled("How &many", self.number, beside=True), self.make))

    def follow_setup(self) -> None:
        self.number.set(self.document.setup.view.populations)

    def follow_section(self, section: Section) -> None:
        assert isinstance(section, PopulationsSection)
        self.make.setEnabled(section.count > 1)

    def show_problem(self, problem: str) -> None:
        self.make.setEnabled(False)
        super().show_problem(problem)

    def _make_column(self) -> None:
        def add(study: Study, progress: Progress) -> Study:
            count = self.document.session.on(study).analysis(progress).populations(progress).count
            return editing.add_population_columns(study, count, progress)

        self._editor.apply("new column", add, self.document.refused.emit, self._show_column)

    def _show_column(self) -> None:
        self.document.go("data", "sheet")


class AlternativesPage(ShapeViewPage):
    def __init__(self, document: Document, view: View) -> None:
        super().__init__(document, view)
        self.rule = ComboBox(
            {None: "None", **alternatives.BIN_RULES},
            lambda rule: document.change_part("choice of bins", ShapeOptions, bin_rule=rule),
            "The textbook rule that sets the width of the bins.",
        )
        self.kde = check_box(
            "Kernel density (KDE)",
            lambda on: document.change_part("change of view", ShapeOptions, kde=on),
            "A smooth curve: one Gaussian bump for each value, as wide as Scott's rule says.",
        )
        self.set_controls(row(labelled("&Bins", self.rule, beside=True), self.kde))

    def follow_setup(self) -> None:
        self.rule.set(self.document.setup.view.bin_rule)
        self.kde.setChecked(self.document.setup.view.kde)


@dataclass(frozen=True, eq=False)
class _FitSection(Section):
    #: Those that could be fitted.
    families: tuple[str, ...] = ()


def _fit_section(session: Session, progress: Progress) -> Section:
    section = fitting.section(session, progress)
    fitted = (fit.family for fit in session.analysis().fits() if fit.failure is None)
    return _FitSection(**vars(section), families=tuple(fitted))


class FitPage(TableFirstPage):
    def __init__(self, document: Document, view: View) -> None:
        super().__init__(document, replace(view, section=_fit_section))
        self.family = ComboBox(
            {None: "The best fit"},
            lambda family: document.change_part("choice of family", ShapeOptions, family=family),
            "The family of distributions that the plots show.",
        )
        self.outliers = check_box(
            "Include the outliers",
            lambda on: document.change_part("change of the fits", ShapeOptions, fit_outliers=on),
        )
        self.set_controls(row(labelled("&Show", self.family, beside=True), self.outliers))

    def follow_setup(self) -> None:
        self.outliers.setChecked(self.document.setup.view.fit_outliers)

    def follow_section(self, section: Section) -> None:
        assert isinstance(section, _FitSection)
        names = section.families
        self.family.offer({None: "The best fit"} | {name: name for name in names})
        chosen = self.document.setup.view.family
        self.family.set(chosen if chosen in names else None)


class NetworkPage(ShapeViewPage):
    def __init__(self, document: Document, view: View) -> None:
        super().__init__(document, view)
        self.graphml = button(
            "Export GraphML…", lambda: document.run("export.graphml"), "For Gephi or Cytoscape."
        )
        self.links = button(
            "Export links…", lambda: document.run("export.links"), "An edge list, as CSV."
        )
        self.set_controls(row(self.graphml, self.links))


class GalleryPage(ShapeViewPage):
    def __init__(self, document: Document, view: View) -> None:
        super().__init__(document, view)
        self.values = spin_box(GALLERY_SIZES, self._draw_again, "The paper uses 100.")
        self.seed = spin_box(SEEDS, self._draw_again, "Another seed draws other samples.")
        size = labelled("Sample si&ze", self.values, beside=True)
        self.set_controls(row(size, labelled("&Seed", self.seed, beside=True)))
        self._drawing = TaskRunner(self)

    def follow_setup(self) -> None:
        if (drawn := self.document.setup.gallery) and not self._drawing.busy:
            set_quietly(self.values, drawn.size)
            set_quietly(self.seed, drawn.seed)

    def prepare_figure(self, view: FigureView) -> None:
        if view.recipe is gallery.TWELVE:
            view.clicked.connect(self._show_alone)

    def _show_alone(self, panel: int) -> None:
        study = edits.choose_column(self.document.study, DISTRIBUTIONS[panel].name)
        self.document.edit("choice of column", study)
        self.scroller.verticalScrollBar().setValue(0)

    def _draw_again(self, _: int) -> None:
        wanted, document = Gallery(self.values.value(), self.seed.value()), self.document

        def land(table: Table) -> None:
            if document.setup.gallery is not None:
                study = document.study.changed(gallery=wanted, filters=(), followed=())
                document.edit("new samples", carry_over(study, table)[0])

        self._drawing.run(
            "Drawing samples", lambda _: gallery_table(wanted), land, self.body.notify
        )


#: By the id of their view.
PAGES: dict[str, type[ShapeViewPage]] = {
    "numbers": NumbersPage,
    "populations": PopulationsPage,
    "evidence": TableFirstPage,
    "methods": AlternativesPage,
    "fit": FitPage,
    "network": NetworkPage,
    "gallery": GalleryPage,
}

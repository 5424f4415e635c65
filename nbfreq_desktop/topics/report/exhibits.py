"""Pins worked out into figures and tables, each as of its own set-up."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from nbfreq_desktop.charts.model import Figure, ResultTable
from nbfreq_desktop.charts.styling import styled
from nbfreq_desktop.engine import AnalysisError
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part, silent, stages
from nbfreq_desktop.study.data.references import without_stale
from nbfreq_desktop.study.model import Setup, Study
from nbfreq_desktop.study.pinning import as_pinned, snapshot
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.figure_options import FigureEdits
from nbfreq_desktop.study.setup.pins import About, Item, Pin
from nbfreq_desktop.study.storage.encoding import to_json
from nbfreq_desktop.topics import catalogue
from nbfreq_desktop.topics.map.results import inputs
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.topics.report.composing import common_limits, composed, letters_of
from nbfreq_desktop.topics.report.model import Drawing
from nbfreq_desktop.topics.report.subjects import Subject, further_methods, name_of, subject_of
from nbfreq_desktop.topics.view import View

_REPORT_DPI = 300


def can_pin(shown: Recipe | ResultTable) -> bool:
    return shown.key in (
        catalogue.RECIPES if isinstance(shown, Recipe) else catalogue.VIEW_OF_TABLE
    )


def _snapshot(session: Session, about: About) -> Setup:
    chosen = inputs.choices(session) if about == "map" else None
    return snapshot(replace(session.setup, features=chosen))


def pin_figure(session: Session, recipe: Recipe) -> Pin[Setup]:
    about, edits = (
        catalogue.VIEW_OF_FIGURE[recipe.key].about,
        session.setup.figures.edits_of(recipe.slot(session.setup)),
    )
    return Pin("figure", recipe.key, recipe.title, about, _snapshot(session, about), edits)


def pin_table(session: Session, key: str, progress: Progress = silent) -> Pin[Setup]:
    view = catalogue.VIEW_OF_TABLE[key]
    name = view.table(key, session, progress).title
    return Pin("table", key, name, view.about, _snapshot(session, view.about))


def subject_name(study: Study, pin: Pin[Setup]) -> str:
    return name_of(as_pinned(study, pin.setup), pin.about)


def subject_names(study: Study, item: Item[Setup]) -> list[str]:
    """Less that of a column which is also there split into groups."""
    split = {
        pin.setup.column
        for pin in item.pins
        if pin.about == "comparison" and pin.setup.comparing.by
    }
    names = dict.fromkeys(subject_name(study, pin) for pin in item.pins)
    return [name for name in names if name not in split]


def title_of(study: Study, item: Item[Setup]) -> str:
    if title := item.title or (item.pins[0].edits.title if len(item.pins) == 1 else None):
        return title
    names = list(dict.fromkeys(pin.name for pin in item.pins))
    names[1:] = [name[0].lower() + name[1:] if name[1:2].islower() else name for name in names[1:]]
    subjects = subject_names(study, item)
    return f"{', '.join(names)}: {'; '.join(subjects)}"


def panel_titles(study: Study, item: Item[Setup]) -> list[str]:
    """Each says only what sets its panel apart."""
    facts = [(pin.name, subject_name(study, pin)) for pin in item.pins]
    varies = [len(set(each)) > 1 for each in zip(*facts, strict=True)]
    return [
        pin.title or ": ".join(fact for fact, told in zip(own, varies, strict=True) if told)
        for pin, own in zip(item.pins, facts, strict=True)
    ]


@dataclass(frozen=True, eq=False)
class Exhibit:
    """An item of the report, worked out. There is a subject for each of its pins."""

    content: Drawing | ResultTable
    subjects: list[Subject]
    #: What each view found, beyond its subject's own findings.
    words: list[tuple[str, ...]]
    further_methods: list[str]
    #: What each plot's own caption says.
    remarks: list[str]
    #: The letter or letters of each pin's panels.
    letters: list[str]

    @cached_property
    def for_report(self) -> Drawing:
        """Without the words below it, which go into its caption."""
        assert isinstance(self.content, Drawing)
        figure = self.content.figure
        bare = replace(
            figure, panels=[replace(chart, caption="", outside="") for chart in figure.panels]
        )
        return Drawing(bare, replace(self.content.options, dpi=_REPORT_DPI))


class Workshop:
    """Pins with one set-up share their work, and finished items outlast a change of title."""

    def __init__(self, session: Session) -> None:
        self._session, self._works = session, dict[bytes, Session]()
        style = replace(session.setup.figures, edits={})
        self._kept = session.cache.get(
            "exhibits", (session.study.table, style), dict[bytes, Exhibit]
        )
        self._used: set[bytes] = set()

    def exhibit(self, item: Item[Setup], progress: Progress) -> Exhibit:
        titles = panel_titles(self._session.study, item)
        self._used.add(key := to_json((item.pins, item.layout, titles)))
        if (made := self._kept.get(key)) is None:
            made = self._kept[key] = self._make(item, titles, progress)
        return made

    def forget_the_rest(self) -> None:
        for key in set(self._kept) - self._used:
            self._kept.pop(key, None)

    def _work_of(self, pin: Pin[Setup]) -> Session:
        if (key := to_json(pin.setup)) not in self._works:
            study = as_pinned(self._session.study, pin.setup)
            if lost := without_stale(study)[1]:
                raise UserError(f"{lost[0]} Remove this item, and add it again.")
            self._works[key] = Session(study, self._session.cache.copy())
        return self._works[key]

    def _make(self, item: Item[Setup], titles: list[str], progress: Progress) -> Exhibit:
        pins, works = item.pins, [self._work_of(pin) for pin in item.pins]
        subjects = [
            subject_of(session, pin.about, each)
            for (pin, session), each in stages(
                list(zip(pins, works, strict=True)), part(progress, 0, 0.5)
            )
        ]
        try:
            views = [
                catalogue.VIEW_OF_FIGURE[pin.key]
                if item.is_figure
                else catalogue.VIEW_OF_TABLE[pin.key]
                for pin in pins
            ]
        except KeyError:
            raise UserError("This version does not make that figure or table.") from None
        rest = part(progress, 0.5, 1)
        words = [_words(view, session, rest) for view, session in zip(views, works, strict=True)]
        how = [
            further_methods(pin.key, session, rest)
            for pin, session in zip(pins, works, strict=True)
        ]
        if not item.is_figure:
            sheet = views[0].table(pins[0].key, works[0], rest)
            return Exhibit(sheet, subjects, words, how, [""], [""])
        figures = [self._figure(pin, pin.edits, each) for pin, each in stages(pins, rest)]
        if item.layout.share_axes:
            figures = self._on_shared_values(pins, figures, rest)
        drawing = composed(figures, titles, item.layout, self._session.setup.figures, pins[0].edits)
        remarks = [figure.caption for figure in figures]
        return Exhibit(drawing, subjects, words, how, remarks, letters_of(figures))

    def _figure(self, pin: Pin[Setup], edits: FigureEdits, progress: Progress) -> Figure:
        session, recipe = self._work_of(pin), catalogue.RECIPES[pin.key]
        options = replace(session.setup.figures, edits={recipe.slot(session.setup): edits})
        return styled(
            recipe.build(session.on(session.study.changed(figures=options)), progress), options
        )

    def _on_shared_values(
        self, pins: tuple[Pin[Setup], ...], figures: list[Figure], progress: Progress
    ) -> list[Figure]:
        """Built again, since a curve is computed only for the range that it is shown on."""
        quantities = [
            (catalogue.RECIPES[pin.key].over_values or figure.panels[0].x.label, pin.setup.column)
            if pin.setup.comparing.factors or pin.about == "column"
            else figure.panels[0].x.label
            for pin, figure in zip(pins, figures, strict=True)
        ]
        limits = common_limits(figures, quantities, "x")
        return [
            self._figure(pin, replace(pin.edits, x_limits=own), progress) if own else figure
            for pin, figure, own in zip(pins, figures, limits, strict=True)
        ]


def _words(view: View, session: Session, progress: Progress) -> tuple[str, ...]:
    with suppress(UserError, AnalysisError):  # then its figure or table says why
        if view.has_findings:
            return tuple(filter(None, view.exported_section(session, progress).paragraphs))
    return ()

"""Computes the report's figures and tables, each with the set-up that was pinned with it."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from nbfreq_desktop.charts.model import Figure, ResultTable
from nbfreq_desktop.charts.styling import Drawing, styled, without_caption
from nbfreq_desktop.engine import AnalysisError
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part, stages
from nbfreq_desktop.study.data.references import without_stale
from nbfreq_desktop.study.edits import edit_figure
from nbfreq_desktop.study.pinning import as_pinned, snapshot
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.model import Setup
from nbfreq_desktop.study.setup.pins import About, Item, Pin
from nbfreq_desktop.study.storage.encoding import to_json
from nbfreq_desktop.topics import catalogue
from nbfreq_desktop.topics.report.analyses.kind import AnalysisText
from nbfreq_desktop.topics.report.analyses.registry import KINDS
from nbfreq_desktop.topics.report.composing import common_limits, composed, letters_of
from nbfreq_desktop.topics.report.titles import panel_titles
from nbfreq_desktop.topics.view import View

_REPORT_DPI = 300


@dataclass(frozen=True, eq=False)
class BuiltItem:
    """A figure or table of the report, computed. Each list has one entry for each of its pins.

    Attributes
    ----------
    content
        The figure, composed from all the pins, or the table.
    analyses
        The findings, caption facts and methods of the analysis that the pin belongs to.
    view_findings
        The paragraphs of the view that it was pinned from.
    extra_methods
        Text for the Methods section that only this figure or table needs, or "".
    plot_captions
        The caption that the plot has on screen.
    plots
        Its figure as it is without the user's styling. Empty for a table.
    letters
        The letter or letters of its panels, such as "A" or "B–D".
    """

    content: Drawing | ResultTable
    analyses: list[AnalysisText]
    view_findings: list[tuple[str, ...]]
    extra_methods: list[str]
    plot_captions: list[str]
    letters: list[str]
    plots: list[Figure] = field(default_factory=list)

    @cached_property
    def for_report(self) -> Drawing:
        """The figure without its shared caption, which the report prints as text instead."""
        assert isinstance(self.content, Drawing)
        figure = self.content.figure
        bare = replace(figure, panels=list(map(without_caption, figure.panels)))
        return Drawing(bare, replace(self.content.options, dpi=_REPORT_DPI))


class ItemBuilder:
    """Builds the items of a report, and caches them so that a new look recomputes nothing.

    Pins with the same set-up share one session, and so share their results.
    """

    def __init__(self, session: Session) -> None:
        self._session = session
        table, style = session.study.table, replace(session.setup.figures, edits={})
        self._built = session.cache.get("report items", (table, style), dict[bytes, BuiltItem])
        self._pin_sessions = session.cache.get("report sessions", table, dict[bytes, Session])
        self._used: set[bytes] = set()

    def build(self, item: Item[Setup], progress: Progress) -> BuiltItem:
        titles = panel_titles(self._session.study, item)
        self._used.add(key := to_json((item.pins, item.layout, titles)))
        self._used.update(to_json(pin.setup) for pin in item.pins)
        if (built := self._built.get(key)) is None:
            built = self._built[key] = self._make(item, titles, progress)
        return built

    def drop_unused(self) -> None:
        """Remove the cached items that this builder was not asked for."""
        for cached in (self._built, self._pin_sessions):
            for key in set(cached) - self._used:
                cached.pop(key, None)

    def _session_of(self, pin: Pin[Setup]) -> Session:
        study = as_pinned(self._session.study, pin.setup)
        if (key := to_json(pin.setup)) not in self._pin_sessions:
            if lost := without_stale(study)[1]:
                raise UserError(f"{lost[0]} Remove this item, and add it again.")
            self._pin_sessions[key] = Session(study, self._session.cache.copy())
        return self._pin_sessions[key].on(study)

    def _make(self, item: Item[Setup], titles: list[str], progress: Progress) -> BuiltItem:
        pins, sessions = item.pins, [self._session_of(pin) for pin in item.pins]
        analyses = [
            _analysis_text(session, pin.about, step)
            for (pin, session), step in stages(
                list(zip(pins, sessions, strict=True)), part(progress, 0, 0.5)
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
        findings = [
            _view_findings(view, session, rest)
            for view, session in zip(views, sessions, strict=True)
        ]
        methods = [
            _extra_methods(pin, session, rest) for pin, session in zip(pins, sessions, strict=True)
        ]
        if not item.is_figure:
            table = views[0].table(pins[0].key, sessions[0], rest)
            return BuiltItem(table, analyses, findings, methods, [""], [""])
        plots = [self._plot(pin, each) for pin, each in stages(pins, rest)]
        if item.layout.share_axes:
            pins, plots = self._with_shared_x(pins, plots, rest)
        style = self._session.setup.figures
        figures = [
            styled(plot, replace(style, edits={plot.slot: pin.edits}))
            for pin, plot in zip(pins, plots, strict=True)
        ]
        drawing = composed(figures, titles, item.layout, style, pins[0].edits)
        captions = [plot.caption for plot in plots]
        return BuiltItem(drawing, analyses, findings, methods, captions, letters_of(figures), plots)

    def _plot(self, pin: Pin[Setup], progress: Progress) -> Figure:
        session, recipe = self._session_of(pin), catalogue.RECIPES[pin.key]
        study = edit_figure(session.study, recipe.slot(session.setup), pin.edits)
        return recipe.build(session.on(study), progress)

    def _with_shared_x(
        self, pins: tuple[Pin[Setup], ...], figures: list[Figure], progress: Progress
    ) -> tuple[tuple[Pin[Setup], ...], list[Figure]]:
        """Rebuild the figures on a common x range, since curves cover only the range shown."""
        quantities = [
            (catalogue.RECIPES[pin.key].over_values or figure.panels[0].x.label, pin.setup.column)
            if pin.setup.comparing.factors or pin.about == "column"
            else figure.panels[0].x.label
            for pin, figure in zip(pins, figures, strict=True)
        ]
        limits = common_limits(figures, quantities, "x")
        shared = tuple(
            replace(pin, edits=replace(pin.edits, x_limits=own))
            if own and not figure.panels[0].upright and pin.edits.x_limits == (None, None)
            else pin
            for pin, figure, own in zip(pins, figures, limits, strict=True)
        )
        return shared, [
            figure if new is old else self._plot(new, progress)
            for old, new, figure in zip(pins, shared, figures, strict=True)
        ]


def _analysis_text(session: Session, about: About, progress: Progress) -> AnalysisText:
    return session.cache.get(
        f"report text {about}",
        (session.study.table, snapshot(session.setup)),
        lambda: KINDS[about].text(session, progress),
        progress,
    )


def _extra_methods(pin: Pin[Setup], session: Session, progress: Progress) -> str:
    describe = KINDS[pin.about].extra_methods.get(pin.key)
    return describe(session, progress) if describe else ""


def _view_findings(view: View, session: Session, progress: Progress) -> tuple[str, ...]:
    with suppress(UserError, AnalysisError):  # then its figure or table says why
        if view.has_findings:
            section = view.exported_section(session, progress)
            return (section.statement,) if section.statement else tuple(section.paragraphs)
    return ()

"""The record that describes one kind of analysis to the report, and wording that all share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.data.quantities import title_of_column
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.model import Setup
from nbfreq_desktop.topics.recipe import Recipe

#: One item of the automatic report: the plots of one figure, or the key of a table.
OutlineEntry = tuple[Recipe, ...] | str


@dataclass(frozen=True)
class AnalysisText:
    """What a report says of one analysis, whichever of its figures and tables are shown.

    Attributes
    ----------
    findings
        Paragraphs of results. The first is the headline.
    caption_facts
        Short phrases, such as the sample size, that let a figure be read without the text.
    methods
        A paragraph for the Methods section.
    zeta_fact
        A phrase on the link range, for the captions of figures that have a curve drawn at it.
    """

    findings: tuple[str, ...]
    caption_facts: tuple[str, ...]
    methods: str
    zeta_fact: str = ""


def _without_map_choices(session: Session) -> Setup:
    return replace(session.setup, features=None)


@dataclass(frozen=True)
class AnalysisKind:
    """How the report treats one kind of analysis: one column, a comparison, or a map.

    Attributes
    ----------
    place
        The id of the place in the window that shows it.
    is_in_focus
        Whether the automatic report is about it, given the place that the user last looked at.
    name
        A name for headings and titles. It must compute nothing, since lists show it at once.
    text
        Computes its findings, caption facts and methods.
    outline
        The figures and tables of its automatic report. Tables that turn out empty are skipped.
    extra_methods
        By the key of a figure or table, further text that it needs in the Methods section.
    setup_to_pin
        The set-up that a pin records, with any automatic choices that must not change later.
    """

    place: str
    is_in_focus: Callable[[Session, str | None], bool]
    name: Callable[[Study], str]
    text: Callable[[Session, Progress], AnalysisText]
    outline: Callable[[Session, Progress], list[OutlineEntry]]
    extra_methods: Mapping[str, Callable[[Session, Progress], str]] = field(default_factory=dict)
    setup_to_pin: Callable[[Session], Setup] = _without_map_choices


def non_empty(*texts: str) -> tuple[str, ...]:
    return tuple(filter(None, texts))


def column_title(study: Study) -> str:
    """What headings call the analysed column; "" if there is none."""
    return title_of_column(study.table, study.setup.column) if study.setup.column else ""


def filters_fact(session: Session) -> str:
    """The caption's phrase for the filters in use, or "" if there are none."""
    setup = session.setup
    chosen = [each.describe(session.study.table) for each in setup.filters]
    return f"rows chosen by: {', '.join(chosen)}" if chosen else ""


def weighting_fact(session: Session) -> str:
    """The caption's phrase for the column of weights or counts, or "" if there is none."""
    weighting = session.setup.weighting
    if weighting is None:
        return ""
    how = "weighted by" if weighting.kind == "weights" else f"{weighting.kind} from"
    return f"{how} {weighting.column}"

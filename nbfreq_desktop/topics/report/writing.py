"""From a study's items to the report: results, numbered figures and tables, methods, references."""

from collections.abc import Sequence
from datetime import date
from itertools import groupby, zip_longest
from pathlib import PurePath

from nbfreq_desktop import __version__
from nbfreq_desktop.assets import APP_NAME
from nbfreq_desktop.charts.model import ResultTable
from nbfreq_desktop.charts.names import in_plain_words
from nbfreq_desktop.charts.styling import Drawing
from nbfreq_desktop.charts.wording import count, listing, printable, sentence_case
from nbfreq_desktop.engine import AnalysisError
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part, stages
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.model import Setup
from nbfreq_desktop.study.setup.pins import Item
from nbfreq_desktop.topics import catalogue
from nbfreq_desktop.topics.overview import source
from nbfreq_desktop.topics.report.analyses.kind import AnalysisText
from nbfreq_desktop.topics.report.items import BuiltItem, ItemBuilder
from nbfreq_desktop.topics.report.model import (
    Block,
    Heading,
    NumberedFigure,
    NumberedTable,
    Paragraph,
    Report,
)
from nbfreq_desktop.topics.report.outline import Focus, usual_items
from nbfreq_desktop.topics.report.references import cited_in
from nbfreq_desktop.topics.report.sentences import said_once, with_citation
from nbfreq_desktop.topics.report.tables import printed
from nbfreq_desktop.topics.report.titles import analysis_name, analysis_names, title_of

#: The most rows that a table prints.
_MOST_ROWS = 100
#: The most rows of a look-up list that the user did not ask for, and the keys of such lists.
_FEW_ROWS = 8
_LISTS = ("outliers", "odd-rows", "word-counts")


def _full_stop(text: str) -> str:
    return text if not text or text[-1] in ".?!" else f"{text}."


def _sentence(facts: list[str]) -> str:
    text = "; ".join(facts)
    return _full_stop(text if text[1:2] == " " else sentence_case(text))  # "n = 5" keeps its n


def _merged_over_panels(parts: Sequence[list[str]], letters: list[str]) -> list[str]:
    """Merge the captions of several panels into the sentences of one.

    Each of `parts` is one part of a caption, with a text for each panel. A part that is the same
    in all panels is given once. The others follow the letters of their panels, as in "(A, C) …".
    """
    differing = [part for part in parts if len(set(part)) > 1]
    panel_texts = [" ".join(filter(None, texts)) for texts in zip(*differing, strict=True)]
    pairs = list(zip(letters, panel_texts, strict=False))
    lettered = [
        f"({', '.join(letter for letter, each in pairs if each == text)}) {text}"
        for text in dict.fromkeys(filter(None, panel_texts))
    ]
    position = parts.index(differing[0]) if differing else 0
    common = ["" if part in differing else part[0] for part in parts]
    return [*common[:position], *lettered, *common[position:]]


def _caption(item: Item[Setup], built: BuiltItem) -> str:
    """What the item shows, what its plots remark, and any facts that those do not state."""
    descriptions = [catalogue.caption_of(pin) for pin in item.pins]
    facts = []
    for text, remark, plot in zip_longest(built.analyses, built.plot_captions, built.plots):
        stated = (*text.caption_facts, text.zeta_fact if plot and plot.states_zeta else "")
        facts.append(_sentence([f for f in stated if f.casefold() not in remark.casefold()]))
    parts = (descriptions, [_full_stop(remark) for remark in built.plot_captions], facts)
    return printable(" ".join(filter(None, _merged_over_panels(parts, built.letters))))


class _Writer:
    """Collects a report's blocks in order, numbering its figures and tables.

    Attributes
    ----------
    blocks
        The report so far.
    methods
        The paragraphs that the Methods section will need, each with the name of its analysis, as
        an ordered set.
    """

    def __init__(self, study: Study) -> None:
        self.study, self.blocks = study, list[Block]()
        self._columns = {column.name for column in study.table.columns}
        self.methods: dict[tuple[str, str], None] = {}
        #: The index among the blocks of each paragraph of findings.
        self._written: dict[object, int] = {}
        #: By that index, the figures and tables that the paragraph is to cite.
        self._cited: dict[int, list[NumberedFigure | NumberedTable]] = {}

    def plain(self, text: str) -> str:
        """Our own words as they are printed, with the names of columns spelt out."""
        return in_plain_words(printable(text), self._columns)

    def _title(self, item: Item[Setup]) -> str:
        title = title_of(self.study, item)
        return title if title in (item.title, item.pins[0].edits.title) else self.plain(title)

    def add_paragraph(self, text: str) -> None:
        self.blocks.append(Paragraph(self.plain(text)))

    def add_heading(self, text: str, level: int = 1) -> None:
        self.blocks.append(Heading(self.plain(text), level))

    def _next_number(self, kind: type) -> int:
        return 1 + sum(isinstance(block, kind) for block in self.blocks)

    def add_table(self, table: ResultTable, title: str, caption: str, most_rows: int) -> None:
        parts, note = printed(table, most_rows)
        title = printable(_full_stop(title))
        self.blocks.append(
            NumberedTable(self._next_number(NumberedTable), title, caption, parts, note)
        )

    def _add_findings(self, analysis: AnalysisText, texts: Sequence[str]) -> int | None:
        """Add findings as one paragraph, unless an earlier item of the same analysis has done so.

        Returns the paragraph's index among the blocks, or None if there are no findings.
        """
        new = [text for text in texts if text and (analysis, text) not in self._written]
        self._written |= {(analysis, text): len(self.blocks) for text in new}
        if new:
            self.add_paragraph(" ".join(map(_full_stop, new)))
        return next((self._written[analysis, text] for text in texts if text), None)

    def add_citations(self) -> None:
        """Make each paragraph of findings cite the figures and tables that it is about."""
        for index, cited in self._cited.items():
            paragraph = self.blocks[index]
            assert isinstance(paragraph, Paragraph)
            figures, tables = (
                [each.number for each in cited if isinstance(each, kind)]
                for kind in (NumberedFigure, NumberedTable)
            )
            self.blocks[index] = Paragraph(with_citation(paragraph.text, figures, tables))

    def add_item(self, item: Item[Setup], built: BuiltItem, pinned: bool) -> None:
        """Add a figure or table after its findings, and note its methods for later."""
        citing = set()
        for pin, analysis, view_findings, extra_methods in zip(
            item.pins, built.analyses, built.view_findings, built.extra_methods, strict=True
        ):
            general = self._add_findings(analysis, analysis.findings)
            citing.add(self._add_findings(analysis, view_findings) or general)
            name = analysis_name(self.study, pin)
            self.methods |= {
                (name, text): None for text in (analysis.methods, extra_methods) if text
            }
        content, caption = built.content, self.plain(_caption(item, built))
        if isinstance(content, Drawing):
            title = printable(_full_stop(self._title(item)))
            self.blocks.append(
                NumberedFigure(self._next_number(NumberedFigure), title, caption, built.for_report)
            )
        else:
            most = _FEW_ROWS if content.key in _LISTS and not pinned else _MOST_ROWS
            self.add_table(content, self._title(item), caption, most)
        added = self.blocks[-1]
        assert isinstance(added, NumberedFigure | NumberedTable)
        for index in filter(None, citing):
            self._cited.setdefault(index, []).append(added)

    def add_data_source(self, items: Sequence[Item[Setup]]) -> None:
        """Say where the data came from and, if no other paragraph does, what analysed them."""
        table = self.study.table
        words = [f"The data were read from {table.origin}, with {count(table.rows, 'row')}."]
        if not any(APP_NAME in text for _, text in self.methods):
            words.append(f"They were analysed in {APP_NAME} {__version__}.")
        named = {pin.setup.column for item in items for pin in item.pins}
        words += map(str, table.notices_about(c for c in table.columns if c.name in named))
        self.add_paragraph(" ".join(words))


def _add_table_of_steps(writer: _Writer, pinned: bool) -> None:
    if writer.study.setup.steps:
        steps = source.steps_table(writer.study)
        caption = "The data file itself was not changed."
        writer.add_table(steps, steps.title, caption, _MOST_ROWS if pinned else _FEW_ROWS)


def _usual_title(names: Sequence[str], source: str) -> str:
    """The one analysis and its source, which is not named twice; or else the source alone."""
    if len(set(names)) != 1:
        return source
    starts_with_source = f"{names[0]} ".startswith((f"{source} ", f"{PurePath(source).stem} "))
    return names[0] if starts_with_source else f"{names[0]} in {source}"


def write_report(session: Session, focus: Focus, progress: Progress) -> Report:
    """Write the report on the pinned items or, if there are none, the automatic one.

    Parameters
    ----------
    session
        The study and its cached results.
    focus
        What the user last looked at, which decides what the automatic report is about.
    progress
        Called with the share that is done.

    Raises
    ------
    UserError, AnalysisError
        If the first item of an automatic report cannot be made. A pinned item that cannot be
        made is replaced by a sentence that says why.
    """
    study, contents = session.study, session.setup.report
    pinned = bool(contents.items)
    items = contents.items or usual_items(session, focus, part(progress, 0, 0.2))
    builder, writer = ItemBuilder(session), _Writer(study)
    names = [listing(analysis_names(study, item)) for item in items]
    writer.add_heading("Results")
    named_items = zip(names, stages(items, part(progress, 0.2, 1)), strict=True)
    for name, run in groupby(named_items, key=lambda pair: pair[0]):
        if len(set(names)) > 1:
            writer.add_heading(name, 2)
        for _, (item, step) in run:
            try:
                writer.add_item(item, builder.build(item, step), pinned)
            except (UserError, AnalysisError) as refusal:
                if pinned:
                    writer.add_paragraph(f"“{title_of(study, item)}” could not be made. {refusal}")
                elif item is items[0]:
                    raise
    builder.drop_unused()
    writer.add_citations()
    writer.add_heading("Methods")
    writer.add_data_source(items)
    methods = said_once(list(writer.methods))
    for paragraph in methods:
        writer.add_paragraph(paragraph)
    _add_table_of_steps(writer, pinned)
    if references := cited_in(" ".join(methods)):
        writer.add_heading("References")
        writer.blocks += [Paragraph(each, "reference") for each in references]
    title = contents.title or writer.plain(_usual_title(names, study.table.name))
    byline = f"Network-based frequency analysis, {APP_NAME} {__version__}, {date.today()}"
    return Report(printable(title), byline, writer.blocks)

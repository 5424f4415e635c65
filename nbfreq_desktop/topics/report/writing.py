"""From a study's items to the report: results, numbered figures and tables, methods, references."""

from collections.abc import Sequence
from datetime import date
from itertools import groupby

from nbfreq_desktop import __version__
from nbfreq_desktop.assets import APP_NAME
from nbfreq_desktop.charts.model import ResultTable
from nbfreq_desktop.charts.wording import count, listing, printable, sentence_case
from nbfreq_desktop.engine import AnalysisError
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part, stages
from nbfreq_desktop.study.model import Setup, Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.pins import Item
from nbfreq_desktop.topics import catalogue
from nbfreq_desktop.topics.overview import source
from nbfreq_desktop.topics.report.exhibits import Exhibit, Workshop, subject_names, title_of
from nbfreq_desktop.topics.report.model import (
    Block,
    Drawing,
    Heading,
    NumberedFigure,
    NumberedTable,
    Paragraph,
    Report,
)
from nbfreq_desktop.topics.report.outline import Focus, usual_items
from nbfreq_desktop.topics.report.references import cited_in
from nbfreq_desktop.topics.report.tables import printed

#: Rows of a table that the user asked for, and of a list that merely comes with the report.
_MOST_ROWS, _FEW_ROWS = 100, 8
_LISTS = ("outliers", "odd-rows", "word-counts")


def _full_stop(text: str) -> str:
    return text if not text or text[-1] in ".?!" else f"{text}."


def _sentence(facts: list[str]) -> str:
    text = "; ".join(facts)
    return _full_stop(text if text[1:2] == " " else sentence_case(text))  # n stays n


def _by_panel(parts: Sequence[list[str]], letters: list[str]) -> list[str]:
    """Each part has a text for each panel. What holds for all of them is said once."""
    varied = [part for part in parts if len(set(part)) > 1]
    own = [" ".join(filter(None, texts)) for texts in zip(*varied, strict=True)]
    pairs = list(zip(letters, own, strict=False))
    said = [
        f"({', '.join(letter for letter, each in pairs if each == text)}) {text}"
        for text in dict.fromkeys(filter(None, own))
    ]
    place = parts.index(varied[0]) if varied else 0
    common = [part[0] * (part not in varied) for part in parts]
    return [*common[:place], *said, *common[place:]]


def _caption(item: Item[Setup], exhibit: Exhibit) -> str:
    shows = [catalogue.caption_of(pin) for pin in item.pins]
    facts = [
        _sentence([fact for fact in subject.facts if fact.casefold() not in remark.casefold()])
        for subject, remark in zip(exhibit.subjects, exhibit.remarks, strict=True)
    ]
    parts = (shows, [_full_stop(remark) for remark in exhibit.remarks], facts)
    return printable(" ".join(filter(None, _by_panel(parts, exhibit.letters))))


class _Writer:
    def __init__(self, study: Study) -> None:
        self.study, self.blocks = study, list[Block]()
        self.methods: dict[str, None] = {}
        self._said: set[object] = set()

    def say(self, text: str, lead: bool = False) -> None:
        self.blocks.append(Paragraph(printable(text), "lead" if lead else "body"))

    def head(self, text: str, level: int = 1) -> None:
        self.blocks.append(Heading(printable(text), level))

    def _next(self, kind: type) -> int:
        return 1 + sum(isinstance(block, kind) for block in self.blocks)

    def table(self, sheet: ResultTable, title: str, caption: str, most_rows: int) -> None:
        parts, note = printed(sheet, most_rows)
        title = printable(_full_stop(title))
        self.blocks.append(NumberedTable(self._next(NumberedTable), title, caption, parts, note))

    def item(self, item: Item[Setup], exhibit: Exhibit, pinned: bool) -> None:
        for subject, words, how in zip(
            exhibit.subjects, exhibit.words, exhibit.further_methods, strict=True
        ):
            for lead, paragraphs in ((True, subject.findings), (False, words)):
                for place, paragraph in enumerate(paragraphs):
                    if (subject, paragraph) not in self._said:
                        self._said.add((subject, paragraph))
                        self.say(paragraph, lead and not place)
            self.methods |= dict.fromkeys(filter(None, (subject.methods, how)))
        content, caption = exhibit.content, _caption(item, exhibit)
        if isinstance(content, Drawing):
            title = printable(_full_stop(title_of(self.study, item)))
            self.blocks.append(
                NumberedFigure(self._next(NumberedFigure), title, caption, exhibit.for_report)
            )
        else:
            most = _FEW_ROWS if content.key in _LISTS and not pinned else _MOST_ROWS
            self.table(content, title_of(self.study, item), caption, most)

    def data(self, items: Sequence[Item[Setup]]) -> None:
        table = self.study.table
        sheet = f", sheet “{table.options.sheet}”" * bool(table.options.sheet)
        origin = f"{count(len(table.files), 'file')}" if table.files else f"“{table.name}”{sheet}"
        words = [f"The data were read from {origin}, with {count(table.rows, 'row')}."]
        named = {pin.setup.column for item in items for pin in item.pins}
        words += map(str, table.notices_about(c for c in table.columns if c.name in named))
        self.say(" ".join(words))


def _record_of_changes(writer: _Writer, pinned: bool) -> None:
    if writer.study.setup.steps:
        steps = source.steps_table(writer.study)
        caption = "The data file itself was not changed."
        writer.table(steps, steps.title, caption, _MOST_ROWS if pinned else _FEW_ROWS)


def write_report(session: Session, focus: Focus, progress: Progress) -> Report:
    study, contents = session.study, session.setup.report
    pinned = bool(contents.items)
    items = contents.items or usual_items(session, focus, part(progress, 0, 0.2))
    workshop, writer = Workshop(session), _Writer(study)
    names = [listing(subject_names(study, item)) for item in items]
    writer.head("Results")
    turns = zip(names, stages(items, part(progress, 0.2, 1)), strict=True)
    for name, run in groupby(turns, key=lambda turn: turn[0]):
        if len(set(names)) > 1:
            writer.head(name, 2)
        for _, (item, each) in run:
            try:
                writer.item(item, workshop.exhibit(item, each), pinned)
            except (UserError, AnalysisError) as refusal:
                if pinned:
                    writer.say(f"“{title_of(study, item)}” could not be made. {refusal}")
                elif item is items[0]:
                    raise
    workshop.forget_the_rest()
    writer.head("Methods")
    writer.data(items)
    for paragraph in writer.methods:
        writer.say(paragraph)
    _record_of_changes(writer, pinned)
    if references := cited_in(" ".join(writer.methods)):
        writer.head("References")
        writer.blocks += [Paragraph(each, "reference") for each in references]
    alone = len(set(names)) == 1 and names[0] != study.table.name
    title = contents.title or (f"{names[0]} in {study.table.name}" if alone else study.table.name)
    byline = f"Network-based frequency analysis, {APP_NAME} {__version__}, {date.today()}"
    return Report(printable(title), byline, writer.blocks)

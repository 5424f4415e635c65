"""Gives the columns of one file their kinds and values, and raises what stays in doubt."""

import re
from dataclasses import dataclass, replace

import numpy as np

from nbfreq_desktop.progress import Progress, part
from nbfreq_desktop.tables.model.column import Coded, Column
from nbfreq_desktop.tables.model.grid import Plan
from nbfreq_desktop.tables.model.options import Ambiguity, ImportOptions, Kind, Notice
from nbfreq_desktop.tables.model.table import listed
from nbfreq_desktop.tables.values import notices
from nbfreq_desktop.tables.values.cells import Sign
from nbfreq_desktop.tables.values.clocks import clock_column, holds_clocks
from nbfreq_desktop.tables.values.codes import guess_missing_codes
from nbfreq_desktop.tables.values.dates import as_dates, read_dates, spelled_dates
from nbfreq_desktop.tables.values.decimals import (
    OTHER,
    DecimalMarkEvidence,
    Signs,
    decide,
    doubts,
    pooled,
    signs_of,
)
from nbfreq_desktop.tables.values.parsing import Parsed, column_of
from nbfreq_desktop.tables.vocabulary import is_date_name, may_name_codes

_TICKED = re.compile(r"[1-9]\d?(?:,[1-9]\d?)*")


@dataclass(frozen=True, eq=False)
class Draft:
    place: int
    name: str
    #: The name as the header gives it, if it does.
    title: str
    description: str
    parsed: Parsed
    #: What the first cells showed, in a column whose plain numbers are no longer text.
    seen: Signs
    first_cells: list[str]


class Interpreter:
    def __init__(
        self, drafts: list[Draft], separator: str | None, options: ImportOptions, headed: bool
    ) -> None:
        self.drafts, self.options, self.headed = drafts, options, headed
        self.ambiguities: list[Ambiguity] = []
        self.notices: list[Notice] = []
        #: The columns that have neither a name nor a cell, and are left out.
        self.empty_places: list[int] = []
        self.day_first = options.day_first
        types = dict(options.column_types)
        free = [draft for draft in drafts if types.get(draft.name, "number") == "number"]
        self.clocks = {draft for draft in free if _holds_clocks(draft)}
        self.kinds = {draft: types.get(draft.name) or self._kind(draft) for draft in drafts}
        numeric = [d for d in drafts if self.kinds[d] == "number" and d not in self.clocks]
        self.signs = {draft: self._signs(draft, separator) for draft in numeric}
        pointed = any(signs[Sign.POINT] for signs in self.signs.values())
        if lists := [d for d in numeric if d.name not in types and _holds_lists(d, pointed)]:
            for draft in lists:
                self.kinds[draft] = "text"
                del self.signs[draft]
            text = "The commas in {} were taken to part lists of answers, which are text."
            names = [draft.name for draft in lists]
            self.notices.append(notices.retyping("lists", text, names, "number", options))
        file: Signs = pooled(self.signs.values())
        self.verdicts = {
            draft: decide(signs, file, separator, options.decimal)
            for draft, signs in self.signs.items()
        }
        self.decimal = options.decimal or decide(file, file, separator, None).decimal

    def _kind(self, draft: Draft) -> Kind:
        values = draft.parsed.values
        if self.headed and draft.place == 0 and not draft.title and values is not None:
            # R and pandas write the row numbers first, under no name.
            counts = len(self.drafts) > 1 and values[0] in (0, 1) and not (values % 1).any()
            if counts and (np.diff(values) > 0).all():
                return "text"
        if draft in self.clocks:
            return "number"
        kind = draft.parsed.kind()
        if kind == "text" and self.headed and _is_padded(draft):
            return "number"
        if kind == "number" and is_date_name(draft.name):
            return "number" if _numbers_as_dates(draft) is None else "date"
        return kind

    @staticmethod
    def _signs(draft: Draft, separator: str | None) -> Signs:
        if separator is not None and draft.parsed.plain:
            return draft.seen
        numeric = draft.parsed.signs()
        if separator is not None:
            return pooled([numeric, draft.seen])
        # A sheet's own numbers have no spelling, but fractions among them tell against thousands.
        values = draft.parsed.values
        if values is not None and doubts(numeric):
            values = values[np.isfinite(values)]
            if not (values % 1).any():
                numeric[Sign.NONE] += len(values)
            elif not numeric[Sign.DOUBTFUL_COMMA]:
                numeric[Sign.POINT] += len(values)
        return numeric

    def misjudged(self, plan: Plan) -> set[int]:
        """The columns that were parsed as plain numbers but whose spelling turns out to matter."""
        again = set()
        for draft in self.drafts:
            values = draft.parsed.values
            if draft.place not in plan.blanks or values is None:
                continue
            if draft not in self.verdicts:
                if not draft.parsed.plain:
                    again.add(draft.place)
                continue
            verdict = self.verdicts[draft]
            overturned = verdict.decimal != plan.decimal or verdict.basis == "open"
            if (overturned and draft.place not in plan.whole_only) or _lost_zeros(draft, values):
                again.add(draft.place)
        return again

    def columns(self, progress: Progress) -> list[Column]:
        columns = []
        units: dict[str, str] = {}
        for draft in self.drafts:
            step = 1 / len(self.drafts)
            progress(draft.place * step)
            if not draft.title and not any(draft.first_cells) and draft.parsed.blank().all():
                self.empty_places.append(draft.place)
                continue
            kind = self.kinds[draft]
            if draft in self.clocks:
                column, told = clock_column(draft.name, draft.parsed.as_texts(), self.options)
                self.notices += told
            elif kind == "number":
                column = self._numbers(draft)
                units |= {draft.name: column.description} if column.description else {}
            elif kind == "date":
                share = part(progress, draft.place * step, (draft.place + 1) * step)
                column = self._dates(draft, share)
            else:
                raw = draft.parsed.as_texts()
                column = Column(draft.name, "text", words=Coded(raw.codes, raw.words))
            if draft.description:
                description = "; ".join(filter(None, (draft.description, column.description)))
                column = replace(column, description=description)
            columns.append(column)
        self._report_marks()
        if units:
            example = next(iter(units.values()))
            text = f"What stands beside the numbers in {{}}, such as “{example}”, is their unit."
            self.notices.append(notices.retyping("units", text, list(units), "text", self.options))
        labels = [d.name for d in self.verdicts if any(d.parsed.cells["label"])]
        self.notices += notices.about_cells(columns, labels, self.options)
        return columns

    def _numbers(self, draft: Draft) -> Column:
        flags = "flags" not in self.options.rules_off
        column = draft.parsed.to_numbers(draft.name, self.verdicts[draft].decimal, flags)
        return with_codes(column, self.options)

    def _dates(self, draft: Draft, progress: Progress) -> Column:
        if draft.parsed.kind() != "date" and (spelled := _numbers_as_dates(draft)):
            return spelled
        raw = draft.parsed.as_texts()
        dates = read_dates(raw.words, self.day_first, progress)
        if dates.doubtful:
            self.ambiguities.append(notices.open_date(dates.doubtful, draft.name, self.options))
        elif self.day_first is None:
            self.day_first = dates.day_first
        return column_of(draft.name, "date", raw, dates.seconds)

    def _report_marks(self) -> None:
        def about(basis: str) -> tuple[str, str, list[str], ImportOptions] | None:
            found = [
                d for d, v in self.verdicts.items() if v.basis == basis and doubts(self.signs[d])
            ]
            if not found:
                return None
            names = [draft.name for draft in found]
            return _example(found[0]), self.verdicts[found[0]].decimal, names, self.options

        if unsettled := about("open"):
            self.ambiguities.append(notices.open_mark(*unsettled))
        if likely := about("likely"):
            self.notices.append(notices.likely_mark(*likely))
        if chosen := self.options.decimal:
            other = [
                d.name for d, v in self.verdicts.items() if v == DecimalMarkEvidence(OTHER[chosen])
            ]
            if other:
                text = (
                    f"The numbers in {listed(other)} can only have a decimal "
                    f"{notices.MARK_NAMES[OTHER[chosen]]}, so they were read with one."
                )
                self.notices.append(Notice("decimal-mark", text, columns=tuple(other)))


def with_codes(column: Column, options: ImportOptions) -> Column:
    """The column with the user's missing codes, or else with its own and the guessed ones."""
    codes = options.missing_codes
    if codes is None:
        codes = (*column.missing_codes, *guess_missing_codes(column.numbers()))
    return column.with_missing_codes(codes) if codes or column.missing_codes else column


def _numbers_as_dates(draft: Draft) -> Column | None:
    seconds = spelled_dates((numbers := draft.parsed.to_numbers(draft.name, ".")).numbers())
    return None if seconds is None else as_dates(numbers, seconds)


def _holds_clocks(draft: Draft) -> bool:
    parsed = draft.parsed
    if not parsed.wordy and not any(word.lstrip("-")[:1].isdigit() for word in parsed.words[:20]):
        return False
    return holds_clocks(draft.name, parsed.sample())


def _is_padded(draft: Draft) -> bool:
    """Loggers pad every reading to one width, as in 00502; among codes only some start with 0."""
    cells = list(filter(None, draft.first_cells))
    if len(set(cells)) < 5 or may_name_codes(draft.name) or draft.parsed.wordy:
        return False
    padded = all(cell[0] == "0" and cell.isdecimal() for cell in cells)
    return padded and cells != sorted(cells)


def _holds_lists(draft: Draft, pointed: bool) -> bool:
    """Ticked answers such as 1,3 rise, and stand beside decimal points or longer lists."""
    words = draft.parsed.words[1:]
    if len(words) < 2 or not all(_TICKED.fullmatch(word) for word in words if word[0].isdigit()):
        return False
    lists = [list(map(int, word.split(","))) for word in words if "," in word and word[0].isdigit()]
    rising = len(lists) > 1 and all(each == sorted(set(each)) for each in lists)
    return rising and (pointed or max(map(len, lists)) > 2)


def _lost_zeros(draft: Draft, values: np.ndarray) -> bool:
    """Whether codes of one length are followed by shorter numbers, as 10115 is by 01067."""
    cells = [cell for cell in draft.first_cells if cell]
    lengths = set(map(len, cells))
    if len(lengths) != 1 or not all(map(str.isdecimal, cells)):
        return False
    length = lengths.pop()
    return length > 2 and bool((values < 10 ** (length - 1)).any())


def _example(draft: Draft) -> str:
    """A cell whose mark could be the decimal mark or not."""
    parsed = draft.parsed
    doubtful = parsed.cells["sign"] >= Sign.DOUBTFUL_POINT
    texts = [*parsed.words[doubtful][:1], *draft.first_cells]
    return next(text for text in texts if doubts(signs_of([text])))

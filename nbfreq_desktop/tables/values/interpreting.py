"""Decides whether each column of a file is numbers, dates or text, and converts it."""

import re
from dataclasses import dataclass, replace

import numpy as np

from nbfreq_desktop.progress import Progress, part
from nbfreq_desktop.tables.model.column import Coded, Column
from nbfreq_desktop.tables.model.grid import ParsePlan
from nbfreq_desktop.tables.model.options import Ambiguity, ImportOptions, Kind, Notice
from nbfreq_desktop.tables.values import notices
from nbfreq_desktop.tables.values.cells import Spelling
from nbfreq_desktop.tables.values.clocks import clock_column, holds_clocks
from nbfreq_desktop.tables.values.codes import codes_among, guess_missing_codes
from nbfreq_desktop.tables.values.dates import LOCAL_TIMES, as_dates, dates_from_numbers, read_dates
from nbfreq_desktop.tables.values.decimals import (
    OTHER_MARK,
    DecimalMarkEvidence,
    SpellingCounts,
    count_doubtful,
    count_spellings,
    decide_decimal_mark,
    sum_counts,
)
from nbfreq_desktop.tables.values.parsing import ParsedColumn, time_column_of
from nbfreq_desktop.tables.vocabulary import is_date_name, may_name_codes
from nbfreq_desktop.wording import quoted_names

_ANSWER_LIST = re.compile(r"[1-9]\d?(?:,[1-9]\d?)*")


@dataclass(frozen=True, eq=False)
class ColumnDraft:
    """A column with its name and parsed cells, before its kind is decided."""

    column_index: int
    name: str
    #: The name as the header gives it, if it does.
    title: str
    description: str
    parsed: ParsedColumn
    #: What the first cells showed, in a column whose plain numbers are no longer text.
    sampled_spellings: SpellingCounts
    first_cells: list[str]


class Interpreter:
    """Turns drafts into columns, and collects the notices and questions that this raises.

    It takes all columns together, since one can settle the decimal mark or date order of another.
    `separator` is None for a sheet, and `headed` says whether the table has a header.
    """

    def __init__(
        self, drafts: list[ColumnDraft], separator: str | None, options: ImportOptions, headed: bool
    ) -> None:
        self.drafts, self.options, self.headed = drafts, options, headed
        self.ambiguities: list[Ambiguity] = []
        self.notices: list[Notice] = []
        #: The columns that have neither a name nor a cell, and are left out.
        self.empty_columns: list[int] = []
        self.day_first = options.day_first
        types = dict(options.column_types)
        undecided = [draft for draft in drafts if types.get(draft.name, "number") == "number"]
        self.clocks = {draft for draft in undecided if _holds_clocks(draft)}
        self.kinds = {draft: types.get(draft.name) or self._kind(draft) for draft in drafts}
        numeric = [d for d in drafts if self.kinds[d] == "number" and d not in self.clocks]
        self.spellings = {draft: self._signs(draft, separator) for draft in numeric}
        file_has_points = any(spellings[Spelling.POINT] for spellings in self.spellings.values())
        if lists := [
            d for d in numeric if d.name not in types and _holds_lists(d, file_has_points)
        ]:
            for draft in lists:
                self.kinds[draft] = "text"
                del self.spellings[draft]
            text = "The commas in {} were taken to part lists of answers, which are text."
            names = [draft.name for draft in lists]
            self.notices.append(notices.retyping_notice("lists", text, names, "number", options))
        in_file: SpellingCounts = sum_counts(self.spellings.values())
        self.verdicts = {
            draft: decide_decimal_mark(spellings, in_file, separator, options.decimal)
            for draft, spellings in self.spellings.items()
        }
        self.decimal = (
            options.decimal or decide_decimal_mark(in_file, in_file, separator, None).decimal
        )

    def _kind(self, draft: ColumnDraft) -> Kind:
        values = draft.parsed.values
        if self.headed and draft.column_index == 0 and not draft.title and values is not None:
            # R and pandas write the row numbers first, under no name.
            counts = len(self.drafts) > 1 and values[0] in (0, 1) and not (values % 1).any()
            if counts and (np.diff(values) > 0).all():
                return "text"
        if draft in self.clocks:
            return "number"
        kind = draft.parsed.kind()
        if kind == "text" and self.headed and _is_zero_padded(draft):
            return "number"
        if kind == "number" and is_date_name(draft.name):
            return "number" if _numbers_as_dates(draft) is None else "date"
        return kind

    @staticmethod
    def _signs(draft: ColumnDraft, separator: str | None) -> SpellingCounts:
        if separator is not None and draft.parsed.has_no_text:
            return draft.sampled_spellings
        numeric = draft.parsed.spellings()
        if separator is not None:
            return sum_counts([numeric, draft.sampled_spellings])
        # A sheet's own numbers have no spelling, but fractions among them tell against thousands.
        values = draft.parsed.values
        if values is not None and count_doubtful(numeric):
            values = values[np.isfinite(values)]
            if not (values % 1).any():
                numeric[Spelling.NONE] += len(values)
            elif not numeric[Spelling.DOUBTFUL_COMMA]:
                numeric[Spelling.POINT] += len(values)
        return numeric

    def misjudged_columns(self, plan: ParsePlan) -> set[int]:
        """The columns that were parsed as plain numbers, but must be loaded again as text."""
        misjudged = set()
        for draft in self.drafts:
            values = draft.parsed.values
            if draft.column_index not in plan.blanks or values is None:
                continue
            if draft not in self.verdicts:
                if not draft.parsed.has_no_text:
                    misjudged.add(draft.column_index)
                continue
            verdict = self.verdicts[draft]
            mark_changed = verdict.decimal != plan.decimal or verdict.basis == "open"
            if (
                mark_changed and draft.column_index not in plan.integers_only
            ) or _lost_leading_zeros(draft, values):
                misjudged.add(draft.column_index)
        return misjudged

    def columns(self, progress: Progress) -> list[Column]:
        columns = []
        units: dict[str, str] = {}
        for draft in self.drafts:
            step = 1 / len(self.drafts)
            progress(draft.column_index * step)
            if not draft.title and not any(draft.first_cells) and draft.parsed.blank().all():
                self.empty_columns.append(draft.column_index)
                continue
            kind = self.kinds[draft]
            if draft in self.clocks:
                column, clock_notices = clock_column(
                    draft.name, draft.parsed.as_texts(), self.options
                )
                self.notices += clock_notices
            elif kind == "number":
                column = self._numbers(draft)
                units |= {draft.name: column.description} if column.description else {}
            elif kind == "date":
                share = part(progress, draft.column_index * step, (draft.column_index + 1) * step)
                column = self._dates(draft, share)
            else:
                raw = draft.parsed.as_texts()
                column = Column(draft.name, "text", words=Coded(raw.codes, raw.words))
            if draft.description:
                description = "; ".join(filter(None, (draft.description, column.description)))
                column = replace(column, description=description)
            columns.append(column)
        if codes := {code for column in columns for code in column.missing_codes}:
            columns = [_with_shared_codes(column, codes) for column in columns]
        self._report_decimal_marks()
        if units:
            example = next(iter(units.values()))
            text = f"What stands beside the numbers in {{}}, such as “{example}”, is their unit."
            self.notices.append(
                notices.retyping_notice("units", text, list(units), "text", self.options)
            )
        labels = [d.name for d in self.verdicts if any(d.parsed.cells["label"])]
        self.notices += notices.about_cells(columns, labels, self.options)
        return columns

    def _numbers(self, draft: ColumnDraft) -> Column:
        flags = "flags" not in self.options.rules_off
        column = draft.parsed.to_numbers(draft.name, self.verdicts[draft].decimal, flags)
        return with_codes(column, self.options)

    def _dates(self, draft: ColumnDraft, progress: Progress) -> Column:
        if draft.parsed.kind() != "date" and (spelled := _numbers_as_dates(draft)):
            return spelled
        raw = draft.parsed.as_texts()
        dates = read_dates(
            raw.words, self.day_first, progress, LOCAL_TIMES in self.options.rules_off
        )
        if dates.mixes_zones:
            text = (
                f"The times in “{draft.name}” are of several zones, and were kept as written, so "
                "the time between two of them can be off by the difference."
            )
            undo = self.options.without(LOCAL_TIMES)
            self.notices.append(Notice(LOCAL_TIMES, text, undo, "Convert to UTC", (draft.name,)))
        if dates.doubtful:
            self.ambiguities.append(
                notices.ask_date_order(dates.doubtful, draft.name, self.options)
            )
        elif self.day_first is None:
            self.day_first = dates.day_first
        return time_column_of(draft.name, "date", raw, dates.seconds)

    def _report_decimal_marks(self) -> None:
        def about(basis: str) -> tuple[str, str, list[str], ImportOptions] | None:
            found = [
                d
                for d, v in self.verdicts.items()
                if v.basis == basis and count_doubtful(self.spellings[d])
            ]
            if not found:
                return None
            names = [draft.name for draft in found]
            return _example(found[0]), self.verdicts[found[0]].decimal, names, self.options

        if unsettled := about("open"):
            self.ambiguities.append(notices.ask_decimal_mark(*unsettled))
        if likely := about("likely"):
            self.notices.append(notices.likely_mark_notice(*likely))
        if chosen := self.options.decimal:
            other = [
                d.name
                for d, v in self.verdicts.items()
                if v == DecimalMarkEvidence(OTHER_MARK[chosen])
            ]
            if other:
                text = (
                    f"The numbers in {quoted_names(other)} can only have a decimal "
                    f"{notices.MARK_NAMES[OTHER_MARK[chosen]]}, so they were read with one."
                )
                self.notices.append(Notice("decimal-mark", text, columns=tuple(other)))


def with_codes(column: Column, options: ImportOptions) -> Column:
    """The column with the user's missing codes, or else with its own and the guessed ones."""
    codes = options.missing_codes
    if codes is None:
        codes = (*column.missing_codes, *guess_missing_codes(column.numbers()))
    return column.with_missing_codes(codes) if codes or column.missing_codes else column


def _with_shared_codes(column: Column, codes: set[float]) -> Column:
    if column.kind != "number" or column.clock:
        return column
    shared = codes_among(column.numbers(), codes)
    return column.with_missing_codes((*column.missing_codes, *shared)) if shared else column


def _numbers_as_dates(draft: ColumnDraft) -> Column | None:
    seconds = dates_from_numbers((numbers := draft.parsed.to_numbers(draft.name, ".")).numbers())
    return None if seconds is None else as_dates(numbers, seconds)


def _holds_clocks(draft: ColumnDraft) -> bool:
    parsed = draft.parsed
    if not parsed.is_text and not any(word.lstrip("-")[:1].isdigit() for word in parsed.words[:20]):
        return False
    return holds_clocks(draft.name, parsed.sample())


def _is_zero_padded(draft: ColumnDraft) -> bool:
    """Whether all cells are padded, as a logger's 00502 is. Among codes only some start with 0."""
    cells = list(filter(None, draft.first_cells))
    if len(set(cells)) < 5 or may_name_codes(draft.name) or draft.parsed.is_text:
        return False
    padded = all(cell[0] == "0" and cell.isdecimal() for cell in cells)
    return padded and cells != sorted(cells)


def _holds_lists(draft: ColumnDraft, file_has_points: bool) -> bool:
    """Whether cells such as 1,3 are lists of ticked answers, and not decimal numbers.

    Lists ascend, and either some have three items or the file's decimal mark is the point.
    """
    words = draft.parsed.words[1:]
    if len(words) < 2 or not all(
        _ANSWER_LIST.fullmatch(word) for word in words if word[0].isdigit()
    ):
        return False
    lists = [list(map(int, word.split(","))) for word in words if "," in word and word[0].isdigit()]
    rising = len(lists) > 1 and all(each == sorted(set(each)) for each in lists)
    return rising and (file_has_points or max(map(len, lists)) > 2)


def _lost_leading_zeros(draft: ColumnDraft, values: np.ndarray) -> bool:
    """Whether codes of one length are followed by shorter numbers, as 10115 is by 01067."""
    cells = [cell for cell in draft.first_cells if cell]
    lengths = set(map(len, cells))
    if len(lengths) != 1 or not all(map(str.isdecimal, cells)):
        return False
    length = lengths.pop()
    return length > 2 and bool((values < 10 ** (length - 1)).any())


def _example(draft: ColumnDraft) -> str:
    """A cell whose mark could be the decimal mark or not."""
    parsed = draft.parsed
    doubtful = parsed.cells["spelling"] >= Spelling.DOUBTFUL_POINT
    texts = [*parsed.words[doubtful][:1], *draft.first_cells]
    return next(text for text in texts if count_doubtful(count_spellings([text])))

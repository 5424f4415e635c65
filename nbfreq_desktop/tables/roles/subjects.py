"""Which column names the sampled units, such as animals or schools, that several rows share.

The signs are a column's name, the pattern of a panel, other columns that its rows share, and its
nesting within the groups. The values that are analysed are never looked at.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from nbfreq_desktop.tables import vocabulary
from nbfreq_desktop.tables.model.column import Column
from nbfreq_desktop.tables.roles.entries import NEARLY_ALL, Entries, is_panel
from nbfreq_desktop.tables.roles.times import may_be_time

#: Fewer entries with no telling name are fixed categories, such as three airports.
_FEWEST_UNNAMED = 5
#: Shared traits and equal sizes are signs only among this many entries; a few categories have
#: them too.
_FEWEST_WITH_TRAITS = 10
#: Subjects repeat if they have this many rows each on average, which allows for drop-outs.
_LEAST_ROWS_EACH = 1.15
#: So many entries tell what the rest are like.
_EXAMPLES = 200
#: Counts take at most so many values, and their sizes differ by more than this factor.
_MOST_COUNTS, _MOST_UNEVEN = 25, 20
#: Serial numbers run up to this many times their count, since some subjects may be left out.
_MOST_SERIAL_SPAN = 1.25
_CODE = re.compile(r"\D{0,12}\d+\w{0,2}(?:[-_./ ]?\w{1,4})?|[A-Z]")
#: Of levels that are equally far out, the one of the highest kind is the subject.
_PREFERENCE = {"individual": 3, "batch": 2, "place": 1, None: 1, "part": 0}


class SubjectCertainty(IntEnum):
    """Whether a column names subjects. The app asks about one that is only possible."""

    NO = 0
    POSSIBLE = 1
    SURE = 2


@dataclass(frozen=True, eq=False)
class Candidate:
    """A column of texts or whole numbers, with what can be told from it alone."""

    column: Column
    entries: Entries

    @cached_property
    def kind(self) -> vocabulary.UnitKind | None:
        unit = vocabulary.sampled_unit_in(self.column.name)
        return unit.kind if unit else None

    @cached_property
    def _first_rows(self) -> np.ndarray:
        codes, rows = np.unique(self.entries.codes, return_index=True)
        return rows[codes >= 0]

    @cached_property
    def are_codes(self) -> bool:
        """Whether the entries are texts such as "P07" or "B", which mean nothing by themselves."""
        texts = self.column.texts(self._first_rows[:_EXAMPLES])
        return self.column.kind == "text" and all(map(_CODE.fullmatch, texts))

    @cached_property
    def are_serial(self) -> bool:
        """Whether the entries count from the start, as 1, 2, 3 or A, B, C, with few left out."""
        if self.column.values is not None:
            numbers = self.column.values[self._first_rows]
        elif self.are_codes:
            texts = self.column.texts(self._first_rows).tolist()
            digits = [re.search(r"\d{1,9}", text) for text in texts]
            numbers = np.array(
                [
                    int(d[0]) if d else ord(t[0]) - ord("A")
                    for d, t in zip(digits, texts, strict=True)
                ]
            )
        else:
            return False
        return bool(
            0 <= numbers.min() <= 1 and numbers.max() <= _MOST_SERIAL_SPAN * len(numbers) + 1
        )

    @property
    def repeats(self) -> bool:
        return 1 < self.entries.count <= self.entries.filled / _LEAST_ROWS_EACH

    @cached_property
    def may_be_subject(self) -> bool:
        if (
            not self.repeats
            or self.column.notation.labels
            or self._is_yes_or_no
            or self._are_counts
        ):
            return False
        is_other = may_be_time(self.column) or vocabulary.is_category_name(self.column.name)
        return self.kind is not None or not is_other

    @property
    def stands_together(self) -> bool:
        """Whether the rows of each entry follow one another."""
        return self.entries.count >= NEARLY_ALL * self.entries.runs

    @property
    def is_balanced(self) -> bool:
        """Whether many entries have equally many rows, as a designed study's units do."""
        return self.entries.count >= _FEWEST_WITH_TRAITS and not np.ptp(self._sizes)

    @property
    def _are_counts(self) -> bool:
        """Whether a few numbers, in no order and of very unlike frequency, count something."""
        is_few = self.column.kind == "number" and self.entries.count <= _MOST_COUNTS
        return (
            is_few
            and not self.stands_together
            and self._sizes.max() > _MOST_UNEVEN * self._sizes.min()
        )

    @property
    def _sizes(self) -> np.ndarray:
        return np.bincount(self.entries.codes[self.entries.codes >= 0])

    @property
    def _is_yes_or_no(self) -> bool:
        texts = self.column.texts(self._first_rows) if self.entries.count == 2 else ()
        return vocabulary.are_yes_or_no(texts) or set(texts) == {"0", "1"}

    def numbers_blocks_in(self, groups: Entries) -> bool:
        """Whether a bare counter, as "N" or "No.", numbers blocks of rows in each group."""
        if not (vocabulary.is_counter_name(self.column.name) and self.are_serial):
            return False
        blocks = self.entries.crossed(groups)
        return NEARLY_ALL * blocks.runs <= blocks.count <= blocks.filled / _LEAST_ROWS_EACH

    def lies_within(self, other: "Candidate") -> bool:
        """Whether it is a finer level of `other`, as pupils are of schools."""
        return self.entries.count > other.entries.count and self.entries.are_nested_in(
            other.entries
        )


def traits_of(subjects: Entries, others: Sequence[Candidate]) -> list[Candidate]:
    """The columns that differ between subjects and never within one, other names for them aside."""
    return [
        other
        for other in others
        if 1 < other.entries.count < subjects.count and subjects.are_nested_in(other.entries)
    ]


def _possible_if(has_sign: bool) -> SubjectCertainty:
    return SubjectCertainty.POSSIBLE if has_sign else SubjectCertainty.NO


def certainty(
    candidate: Candidate,
    others: Sequence[Candidate],
    times: Sequence[Entries],
    groups: Entries | None,
) -> SubjectCertainty:
    """How sure it is that this column names subjects.

    `times` are the entries of what could be the time, and `groups` those that are compared.
    """
    entries, kind = candidate.entries, candidate.kind
    nested = groups is not None and entries.count > groups.count and entries.are_nested_in(groups)
    once_in_each_group = groups is not None and is_panel(entries, groups)
    if kind in ("individual", "batch"):
        return SubjectCertainty.SURE
    if kind == "part" and (nested or entries.count >= _FEWEST_UNNAMED):
        # Cells that are numbered 1 to 50 in each group are a running number.
        return (
            SubjectCertainty.NO
            if once_in_each_group and candidate.are_serial
            else SubjectCertainty.SURE
        )
    is_text = candidate.column.kind == "text"
    if nested and (kind or candidate.are_codes):
        return SubjectCertainty.SURE
    if groups is not None and candidate.numbers_blocks_in(groups):
        return SubjectCertainty.POSSIBLE
    if entries.count < _FEWEST_UNNAMED:
        return _possible_if(
            nested and candidate.stands_together and (is_text or candidate.are_serial)
        )
    if any(is_panel(entries, each) for each in times):
        return SubjectCertainty.SURE
    is_label = is_text or kind is not None or candidate.are_serial
    if once_in_each_group and is_label:
        return SubjectCertainty.SURE
    if not (is_label and candidate.stands_together):
        return _possible_if((is_text or kind is not None) and candidate.is_balanced)
    traits = traits_of(entries, others) if entries.count >= _FEWEST_WITH_TRAITS else []
    if kind and traits:
        return SubjectCertainty.SURE
    is_code = candidate.are_codes or (kind is not None and not is_text)
    return _possible_if(nested or bool(traits) or is_code or candidate.is_balanced)


def best_level(candidates: Sequence[Candidate], groups: Sequence[Entries]) -> Candidate:
    """Of several levels, the outermost below the grouping.

    Where none is below it, individuals that recur in the groups come before their batches.
    """
    below = [c for c in candidates if any(c.entries.are_nested_in(each) for each in groups)]
    individuals = [c for c in candidates if groups and c.kind == "individual"]
    # A part, such as an image, is below the grouping however its animal is numbered.
    if all(each.kind == "part" for each in below):
        below = []
    pool = below or individuals or candidates
    outermost = [c for c in pool if not any(c.lies_within(other) for other in pool)]
    return max(
        outermost, key=lambda c: (_PREFERENCE[c.kind], c.entries.count, c.column.kind == "text")
    )

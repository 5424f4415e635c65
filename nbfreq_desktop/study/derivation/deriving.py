"""Applying a list of steps to the table as it was read.

Studies hold steps, not tables, so undo keeps no copy of the data. The last few tables are cached
here. Each column is cached under its *lineage*, a hash of its inputs and of the steps that led to
it, so an edit recomputes only the columns that depend on it.
"""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from hashlib import blake2b

import msgspec

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.derivation.amending import amended
from nbfreq_desktop.study.derivation.findings import compute_columns
from nbfreq_desktop.study.derivation.formulas.evaluating import evaluate, sums_up_a_column
from nbfreq_desktop.study.derivation.naming import names_in
from nbfreq_desktop.study.setup.filters import LeftOut, unticked_rows
from nbfreq_desktop.study.setup.model import Setup
from nbfreq_desktop.study.setup.steps import (
    MOST_STEPS,
    Amendment,
    ColumnStep,
    Correction,
    Finding,
    Formula,
    Rename,
    Step,
)
from nbfreq_desktop.tables import Column, Limits, Notice, State, Table
from nbfreq_desktop.tables.model.limits import MAX_CELLS

#: The most steps that make new columns.
MOST_COLUMN_STEPS = 200
#: How many tables are cached: the present one, and those that one undo or redo leads to.
_CACHED_TABLES = 3
#: Earlier results of findings are kept up to this many cells, 40 MB, so that undo is quick.
_CACHED_FINDING_CELLS = 5_000_000

Steps = tuple[Step, ...]
ColumnsByLineage = dict[bytes, list[Column]]


class BrokenStep(UserError):
    """A step cannot be applied to the table. `step` says which."""

    def __init__(self, step: Step, problem: str) -> None:
        super().__init__(problem)
        self.step = step


@dataclass(frozen=True, eq=False)
class _Derived:
    """The result of applying `steps`, with the columns that a later run can reuse."""

    steps: Steps
    limits: Limits
    #: The filters that untick rows, or None if no formula depends on them.
    unticked: tuple[LeftOut, ...] | None
    table: Table
    by_lineage: ColumnsByLineage
    #: The columns of each `Finding`, before any amendment.
    found: list[Column]

    def holds_for(self, setup: Setup) -> bool:
        return (
            self.limits == (setup.limits or "omit")
            and (self.steps is setup.steps or self.steps == setup.steps)
            and (self.unticked is None or self.unticked == _unticking(setup))
        )


def _unticking(setup: Setup) -> tuple[LeftOut, ...]:
    return tuple(each for each in setup.filters if isinstance(each, LeftOut))


class _Findings:
    """The columns of findings, by lineage.

    Those that were handed in are kept for good, since working them out again may give other
    numbers, as for a study of an earlier version. Of the others, the oldest are forgotten.
    """

    def __init__(self) -> None:
        self.handed_in: ColumnsByLineage = {}
        self._computed: ColumnsByLineage = {}

    def get(self, lineage: bytes) -> list[Column] | None:
        return self.handed_in.get(lineage) or self._computed.get(lineage)

    def add(self, lineage: bytes, columns: list[Column]) -> None:
        kept, cells = [(lineage, columns)], 0
        for entry in reversed(self._computed.items()):
            if (cells := cells + sum(map(len, entry[1]))) <= _CACHED_FINDING_CELLS:
                kept.append(entry)
        self._computed = dict(reversed(kept))


class Deriver:
    """Applies steps to one table, and caches the results.

    All studies of one reading of the data share it. It takes no lock, so no thread ever waits for
    another; at worst two compute the same table.
    """

    def __init__(self, base: Table) -> None:
        self.base = base
        self._recent: tuple[_Derived, ...] = ()
        self._findings = _Findings()

    def table(self, setup: Setup, progress: Progress = silent) -> Table:
        """The table after the setup's steps. Raises `BrokenStep` if one cannot be applied.

        Beside the steps, it depends on how formulas read entries such as `<0.8`, and on the
        unticked rows, which a column's mean skips.
        """
        return self._derived(setup, progress).table if setup.steps else self.base

    def findings(self, setup: Setup) -> list[Column]:
        """The columns that took an analysis to compute, which a study file stores."""
        return self._derived(setup, silent).found

    def column(self, setup: Setup, name: str, progress: Progress = silent) -> Column:
        """One column of `table`, for which only the steps behind it are applied."""
        return self._derivation(setup, progress, {}).column(name)[1]

    def as_made(
        self,
        setup: Setup,
        name: str,
        progress: Progress = silent,
        found: Mapping[str, Column] | None = None,
    ) -> Column:
        """The same column before its own amendments. `found` is as for `remember`."""
        return self._derivation(setup, progress, found or {}).as_made(name)[1]

    def remember(self, setup: Setup, found: Mapping[str, Column]) -> None:
        """Takes these columns, by name, as what the setup's findings give with today's inputs."""
        for name in found:
            with suppress(UserError):  # `table` will report the step
                self.as_made(setup, name, silent, found)

    def _derivation(
        self, setup: Setup, progress: Progress, found: Mapping[str, Column]
    ) -> "_Derivation":
        earlier = {key: made for each in self._recent for key, made in each.by_lineage.items()}
        return _Derivation(self.base, setup, earlier, self._findings, found, progress)

    def _derived(self, setup: Setup, progress: Progress) -> _Derived:
        recent = self._recent
        if (derived := next((each for each in recent if each.holds_for(setup)), None)) is None:
            derived = self._derivation(setup, progress, {}).result()
        self._recent = (derived, *(each for each in recent if each is not derived))[:_CACHED_TABLES]
        return derived


def _lineage(*parts: object) -> bytes:
    return blake2b(msgspec.json.encode(parts, enc_hook=float), digest_size=16).digest()


def _is_resolved(notice: Notice, table: Table) -> bool:
    """Whether a notice is about unreadable cells that have all been corrected since."""
    columns = (each for each in table.columns if each.name in notice.columns)
    return notice.rule == "unreadable" and not any(
        each.states is not None and State.UNREADABLE in each.states for each in columns
    )


def inputs_of(step: ColumnStep) -> list[str]:
    """The names of the columns that a step reads."""
    return names_in(msgspec.structs.replace(step, makes=()))


def steps_behind(steps: Steps, names: Iterable[str]) -> list[Step]:
    """The steps that these columns depend on, directly or through other columns."""
    makers = {name: step for step in steps if isinstance(step, ColumnStep) for name in step.makes}
    needed, waiting = set(), list(names)
    while waiting:
        if (name := waiting.pop()) not in needed:
            needed.add(name)
            waiting += inputs_of(makers[name]) if name in makers else []
    return [s for s in steps if needed & set(s.makes if isinstance(s, ColumnStep) else [s.column])]


class _Derivation:
    """One application of a list of steps. Columns are computed on demand, inputs first."""

    def __init__(
        self,
        base: Table,
        setup: Setup,
        from_earlier_runs: ColumnsByLineage,
        findings: _Findings,
        saved: Mapping[str, Column],
        progress: Progress,
    ) -> None:
        steps = setup.steps
        self._base, self._setup, self._steps = base, setup, steps
        self._limits: Limits = setup.limits or "omit"
        self._unticked: tuple[LeftOut, ...] | None = None
        self._from_earlier_runs, self._findings, self._saved = from_earlier_runs, findings, saved
        self._progress = progress
        self._used: ColumnsByLineage = {}
        self._found: dict[str, Column] = {}
        self._finished: dict[str, tuple[bytes, Column]] = {}
        self._started: set[str] = set()
        self._new_names = {step.in_file: step.column for step in steps if isinstance(step, Rename)}
        self._origins: dict[str, Column | ColumnStep] = {}
        self._amendments: dict[str, list[Amendment]] = {}
        self._index_steps()

    def _index_steps(self) -> None:
        """Checks the steps, and finds each column's origin and amendments."""
        base, steps = self._base, self._steps
        column_steps = [step for step in steps if isinstance(step, ColumnStep)]
        if len(steps) > MOST_STEPS or len(column_steps) > MOST_COLUMN_STEPS:
            raise BrokenStep(
                steps[-1] if len(steps) > MOST_STEPS else column_steps[-1],
                f"A study can hold {MOST_STEPS:,} steps, {MOST_COLUMN_STEPS} of them new columns; "
                "export the table and open that.",
            )
        if column_steps and sum(len(step.makes) for step in column_steps) * base.rows > MAX_CELLS:
            raise BrokenStep(column_steps[-1], f"New columns can hold {MAX_CELLS:,} cells in all.")
        for column in base.columns:
            if (name := self._new_names.get(column.name, column.name)) in self._origins:
                clash = next(s for s in steps if isinstance(s, Rename) and s.column == name)
                raise BrokenStep(clash, f"There is a column “{name}” already.")
            self._origins[name] = column
        for column_step in column_steps:
            for name in column_step.makes:
                if self._origins.setdefault(name, column_step) is not column_step:
                    raise BrokenStep(column_step, f"There is a column “{name}” already.")
        read = {column.name for column in base.columns}
        for step in steps:
            if isinstance(step, Amendment):
                wanted = step.in_file if isinstance(step, Rename) else step.column
                if wanted not in (read if isinstance(step, Rename) else self._origins):
                    raise BrokenStep(step, f"There is no column “{wanted}” any more.")
                if isinstance(step, Correction) and not 0 <= step.row < base.rows:
                    raise BrokenStep(step, "Its row is not there any more.")
                self._amendments.setdefault(step.column, []).append(step)

    def result(self) -> _Derived:
        base = self._base
        table = replace(base, columns=tuple(self.column(name)[1] for name in self._origins))
        names = self._new_names
        remarks = [
            replace(each, columns=tuple(names.get(name, name) for name in each.columns))
            for each in base.remarks
        ]
        table = replace(
            table,
            remarks=tuple(each for each in remarks if not _is_resolved(each, table)),
            weight=base.weight and names.get(base.weight, base.weight),
        )
        found = list(self._found.values())
        return _Derived(self._steps, self._limits, self._unticked, table, self._used, found)

    def as_made(self, name: str) -> tuple[bytes, Column]:
        """The lineage of a column, and the column as it was read or made."""
        if (origin := self._origins.get(name)) is None:
            raise UserError(f"There is no column “{name}”.")
        if isinstance(origin, Column):
            return origin.name.encode(errors="replace"), origin
        if name in self._started:
            raise BrokenStep(origin, f"“{name}” cannot be worked out from itself.")
        self._started.add(name)
        lineage, columns = self._new_columns(origin)
        return lineage, columns[origin.makes.index(name)]

    def column(self, name: str) -> tuple[bytes, Column]:
        """The lineage of a column, and the column with its amendments."""
        if name in self._finished:
            return self._finished[name]
        lineage, column = self.as_made(name)
        if amendments := self._amendments.get(name):
            lineage, original = _lineage(lineage, amendments), column
            column = self._cached(
                lineage, lambda: [amended(original, amendments, self._base.options, self._progress)]
            )[0]
        self._finished[name] = lineage, column
        return lineage, column

    def _cached(self, lineage: bytes, make: Callable[[], list[Column]]) -> list[Column]:
        """The columns of this lineage, from the cache if they are there."""
        if lineage not in self._used:
            self._used[lineage] = self._from_earlier_runs.get(lineage) or make()
        return self._used[lineage]

    def _new_columns(self, step: ColumnStep) -> tuple[bytes, list[Column]]:
        """The lineage and the columns of a step that makes new ones."""
        try:
            inputs = [self.column(name) for name in inputs_of(step)]
            table = replace(self._base, columns=tuple(column for _, column in inputs))
            lineages = [lineage for lineage, _ in inputs]
            if isinstance(step, Formula):
                return self._formula_column(step, table, lineages)
            lineage = _lineage(step, lineages)
            columns = self._cached(lineage, lambda: self._finding_columns(step, table, lineage))
        except BrokenStep:
            raise
        except UserError as error:
            raise BrokenStep(step, f"“{step.makes[0]}” cannot be worked out. {error}") from error
        self._found |= {column.name: column for column in columns}
        return lineage, columns

    def _formula_column(
        self, step: Formula, table: Table, lineages: list[bytes]
    ) -> tuple[bytes, list[Column]]:
        limited = any(column.limited for column in table.columns)
        unticked: tuple[LeftOut, ...] = ()
        if step.skips_unticked and sums_up_a_column(step.formula):
            unticked = self._unticked = _unticking(self._setup)

        def make() -> list[Column]:
            skip = unticked_rows(unticked, table)
            return [
                evaluate(step.makes[0], step.formula, table, self._limits, self._progress, skip)
            ]

        lineage = _lineage(step, lineages, limited and self._limits, unticked)
        return lineage, self._cached(lineage, make)

    def _finding_columns(self, step: Finding, table: Table, lineage: bytes) -> list[Column]:
        """A finding's columns: known ones, or those handed in, or else freshly computed."""
        if columns := self._findings.get(lineage):
            return columns
        if all(name in self._saved for name in step.makes):
            columns = [replace(self._saved[name], name=name, made=True) for name in step.makes]
            self._findings.handed_in[lineage] = columns
        else:
            columns = [replace(c, made=True) for c in compute_columns(step, table, self._progress)]
            self._findings.add(lineage, columns)
        return columns

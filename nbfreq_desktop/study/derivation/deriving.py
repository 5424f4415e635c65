"""Applying a list of steps to the table as it was read.

Studies hold steps, not tables, so undo keeps no copy of the data. The last few tables are cached
here. Each column is cached under its *lineage*, a hash of its inputs and of the steps that led to
it, so an edit recomputes only the columns that depend on it.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from hashlib import blake2b

import msgspec

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.derivation.amending import amended
from nbfreq_desktop.study.derivation.findings import compute_columns
from nbfreq_desktop.study.derivation.formulas.evaluating import evaluate
from nbfreq_desktop.study.derivation.naming import names_in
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
    table: Table
    by_lineage: ColumnsByLineage
    #: The columns of each `Finding`, before any amendment.
    found: list[Column]


class Deriver:
    """Applies steps to one table, and caches the results.

    All studies of one reading of the data share it. It takes no lock, so no thread ever waits for
    another; at worst two compute the same table.
    """

    def __init__(self, base: Table) -> None:
        self.base = base
        self._recent: tuple[_Derived, ...] = ()
        self._findings: ColumnsByLineage = {}

    def table(
        self,
        steps: Steps,
        limits: Limits,
        progress: Progress = silent,
        saved: Mapping[str, Column] | None = None,
    ) -> Table:
        """The table after the steps. Raises `BrokenStep` if one cannot be applied.

        Parameters
        ----------
        steps
            The steps to apply.
        limits
            How formulas read entries such as `<0.8`.
        progress
            Told how far a long step has come.
        saved
            Columns of findings, by name, to use instead of computing them.
        """
        return self._derived(steps, limits, progress, saved or {}).table if steps else self.base

    def findings(self, steps: Steps, limits: Limits) -> list[Column]:
        """The columns that took an analysis to compute, which a study file stores."""
        return self._derived(steps, limits, silent, {}).found

    def _derived(
        self, steps: Steps, limits: Limits, progress: Progress, saved: Mapping[str, Column]
    ) -> _Derived:
        recent = self._recent
        same = (e for e in recent if e.limits == limits and (e.steps is steps or e.steps == steps))
        if (derived := next(same, None)) is None:
            from_earlier_runs = {
                key: made for each in recent for key, made in each.by_lineage.items()
            }
            derived = _Derivation(
                self.base, steps, limits, from_earlier_runs, self._findings, saved, progress
            ).result()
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
        steps: Steps,
        limits: Limits,
        from_earlier_runs: ColumnsByLineage,
        findings: ColumnsByLineage,
        saved: Mapping[str, Column],
        progress: Progress,
    ) -> None:
        self._base, self._steps, self._limits = base, steps, limits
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
        table = replace(base, columns=tuple(self._column(name)[1] for name in self._origins))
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
        return _Derived(self._steps, self._limits, table, self._used, list(self._found.values()))

    def _column(self, name: str) -> tuple[bytes, Column]:
        """The lineage of a column, and the column with its amendments."""
        if name in self._finished:
            return self._finished[name]
        origin = self._origins[name]
        if isinstance(origin, Column):
            lineage, column = origin.name.encode(errors="replace"), origin
        elif name in self._started:
            raise BrokenStep(origin, f"“{name}” cannot be worked out from itself.")
        else:
            self._started.add(name)
            lineage, columns = self._new_columns(origin)
            column = columns[origin.makes.index(name)]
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
            if gone := [name for name in inputs_of(step) if name not in self._origins]:
                raise UserError(f"There is no column “{gone[0]}”.")
            inputs = [self._column(name) for name in inputs_of(step)]
            table = replace(self._base, columns=tuple(column for _, column in inputs))
            lineages = [lineage for lineage, _ in inputs]
            if isinstance(step, Formula):
                limited = any(column.limited for column in table.columns)
                lineage = _lineage(step, lineages, limited and self._limits)
                formula = step.makes[0], step.formula, table, self._limits, self._progress
                return lineage, self._cached(lineage, lambda: [evaluate(*formula)])
            lineage = _lineage(step, lineages)
            if lineage not in self._findings:
                self._findings[lineage] = self._finding_columns(step, table)
        except BrokenStep:
            raise
        except UserError as error:
            raise BrokenStep(step, f"“{step.makes[0]}” cannot be worked out. {error}") from error
        self._found |= {column.name: column for column in self._findings[lineage]}
        return lineage, self._findings[lineage]

    def _finding_columns(self, step: Finding, table: Table) -> list[Column]:
        """A finding's columns: the saved ones if all are there, or else freshly computed."""
        saved = [self._saved[name] for name in step.makes if name in self._saved]
        if len(saved) == len(step.makes):
            found = saved
        else:
            found = compute_columns(step, table, self._progress)
        return [replace(column, made=True) for column in found]

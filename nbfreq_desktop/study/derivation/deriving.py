"""The table that a list of steps leads to.

Studies hold steps, not tables, so undo keeps no copy of the data. The last few tables are
remembered here, and each column is known by its lineage, so an edit remakes only what rests on it.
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
    Correction,
    Finding,
    Formula,
    Making,
    Rename,
    Step,
)
from nbfreq_desktop.tables import Column, Limits, Notice, State, Table
from nbfreq_desktop.tables.model.limits import MAX_CELLS

MOST_MAKINGS = 200
#: The present table, and those that one undo or redo leads to.
_REMEMBERED = 3

Steps = tuple[Step, ...]
Made = dict[bytes, list[Column]]


class BrokenStep(UserError):
    def __init__(self, step: Step, problem: str) -> None:
        super().__init__(problem)
        self.step = step


@dataclass(frozen=True, eq=False)
class _Derived:
    steps: Steps
    limits: Limits
    table: Table
    by_lineage: Made
    #: The columns of each `Finding`, before any amendment.
    found: list[Column]


class Deriver:
    """Shared by all the studies of one reading of the data. It takes no lock, so nothing waits."""

    def __init__(self, base: Table) -> None:
        self.base = base
        self._recent: tuple[_Derived, ...] = ()
        self._findings: Made = {}

    def table(
        self,
        steps: Steps,
        limits: Limits,
        progress: Progress = silent,
        saved: Mapping[str, Column] | None = None,
    ) -> Table:
        """`saved` are the findings as a study file has them. Raises `BrokenStep`."""
        return self._derived(steps, limits, progress, saved or {}).table if steps else self.base

    def findings(self, steps: Steps, limits: Limits) -> list[Column]:
        return self._derived(steps, limits, silent, {}).found

    def _derived(
        self, steps: Steps, limits: Limits, progress: Progress, saved: Mapping[str, Column]
    ) -> _Derived:
        recent = self._recent
        same = (e for e in recent if e.limits == limits and (e.steps is steps or e.steps == steps))
        if (derived := next(same, None)) is None:
            known = {key: made for each in recent for key, made in each.by_lineage.items()}
            derived = _Run(self.base, steps, limits, known, self._findings, saved, progress).done()
        self._recent = (derived, *(each for each in recent if each is not derived))[:_REMEMBERED]
        return derived


def _lineage(*parts: object) -> bytes:
    return blake2b(msgspec.json.encode(parts, enc_hook=float), digest_size=16).digest()


def _is_mended(notice: Notice, table: Table) -> bool:
    """Whether it speaks of unreadable cells, and the steps have left none."""
    columns = (each for each in table.columns if each.name in notice.columns)
    return notice.rule == "unreadable" and not any(
        each.states is not None and State.UNREADABLE in each.states for each in columns
    )


def inputs_of(step: Making) -> list[str]:
    return names_in(msgspec.structs.replace(step, makes=()))


def steps_behind(steps: Steps, names: Iterable[str]) -> list[Step]:
    """Those that these columns rest on, at any remove."""
    makers = {name: step for step in steps if isinstance(step, Making) for name in step.makes}
    needed, waiting = set(), list(names)
    while waiting:
        if (name := waiting.pop()) not in needed:
            needed.add(name)
            waiting += inputs_of(makers[name]) if name in makers else []
    return [s for s in steps if needed & set(s.makes if isinstance(s, Making) else [s.column])]


class _Run:
    def __init__(
        self,
        base: Table,
        steps: Steps,
        limits: Limits,
        known: Made,
        findings: Made,
        saved: Mapping[str, Column],
        progress: Progress,
    ) -> None:
        self._base, self._steps, self._limits = base, steps, limits
        self._known, self._findings, self._saved = known, findings, saved
        self._progress = progress
        self._used: Made = {}
        self._found: dict[str, Column] = {}
        self._done: dict[str, tuple[bytes, Column]] = {}
        self._begun: set[str] = set()
        self._names = {step.in_file: step.column for step in steps if isinstance(step, Rename)}
        self._origins: dict[str, Column | Making] = {}
        self._amendments: dict[str, list[Amendment]] = {}
        self._lay_out()

    def _lay_out(self) -> None:
        base, steps = self._base, self._steps
        makings = [step for step in steps if isinstance(step, Making)]
        if len(steps) > MOST_STEPS or len(makings) > MOST_MAKINGS:
            raise BrokenStep(
                steps[-1] if len(steps) > MOST_STEPS else makings[-1],
                f"A study can hold {MOST_STEPS:,} steps, {MOST_MAKINGS} of them new columns; "
                "export the table and open that.",
            )
        if makings and sum(len(step.makes) for step in makings) * base.rows > MAX_CELLS:
            raise BrokenStep(makings[-1], f"New columns can hold {MAX_CELLS:,} cells in all.")
        for column in base.columns:
            if (name := self._names.get(column.name, column.name)) in self._origins:
                clash = next(s for s in steps if isinstance(s, Rename) and s.column == name)
                raise BrokenStep(clash, f"There is a column “{name}” already.")
            self._origins[name] = column
        for making in makings:
            for name in making.makes:
                if self._origins.setdefault(name, making) is not making:
                    raise BrokenStep(making, f"There is a column “{name}” already.")
        read = {column.name for column in base.columns}
        for step in steps:
            if isinstance(step, Amendment):
                wanted = step.in_file if isinstance(step, Rename) else step.column
                if wanted not in (read if isinstance(step, Rename) else self._origins):
                    raise BrokenStep(step, f"There is no column “{wanted}” any more.")
                if isinstance(step, Correction) and not 0 <= step.row < base.rows:
                    raise BrokenStep(step, "Its row is not there any more.")
                self._amendments.setdefault(step.column, []).append(step)

    def done(self) -> _Derived:
        base = self._base
        table = replace(base, columns=tuple(self._column(name)[1] for name in self._origins))
        names = self._names
        remarks = [
            replace(each, columns=tuple(names.get(name, name) for name in each.columns))
            for each in base.remarks
        ]
        table = replace(
            table,
            remarks=tuple(each for each in remarks if not _is_mended(each, table)),
            weight=base.weight and names.get(base.weight, base.weight),
        )
        return _Derived(self._steps, self._limits, table, self._used, list(self._found.values()))

    def _column(self, name: str) -> tuple[bytes, Column]:
        if name in self._done:
            return self._done[name]
        origin = self._origins[name]
        if isinstance(origin, Column):
            lineage, column = origin.name.encode(errors="replace"), origin
        elif name in self._begun:
            raise BrokenStep(origin, f"“{name}” cannot be worked out from itself.")
        else:
            self._begun.add(name)
            lineage, columns = self._made(origin)
            column = columns[origin.makes.index(name)]
        if amendments := self._amendments.get(name):
            lineage, plain = _lineage(lineage, amendments), column
            column = self._once(
                lineage, lambda: [amended(plain, amendments, self._base.options, self._progress)]
            )[0]
        self._done[name] = lineage, column
        return lineage, column

    def _once(self, lineage: bytes, make: Callable[[], list[Column]]) -> list[Column]:
        if lineage not in self._used:
            self._used[lineage] = self._known.get(lineage) or make()
        return self._used[lineage]

    def _made(self, step: Making) -> tuple[bytes, list[Column]]:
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
                return lineage, self._once(lineage, lambda: [evaluate(*formula)])
            lineage = _lineage(step, lineages)
            if lineage not in self._findings:
                self._findings[lineage] = self._find(step, table)
        except BrokenStep:
            raise
        except UserError as error:
            raise BrokenStep(step, f"“{step.makes[0]}” cannot be worked out. {error}") from error
        self._found |= {column.name: column for column in self._findings[lineage]}
        return lineage, self._findings[lineage]

    def _find(self, step: Finding, table: Table) -> list[Column]:
        saved = [self._saved[name] for name in step.makes if name in self._saved]
        if len(saved) == len(step.makes):
            found = saved
        else:
            found = compute_columns(step, table, self._progress)
        return [replace(column, made=True) for column in found]

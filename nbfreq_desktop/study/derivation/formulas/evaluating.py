"""Working a formula out for every row of a table."""

from collections.abc import Callable
from dataclasses import replace
from difflib import get_close_matches

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent, stages
from nbfreq_desktop.study.derivation.formulas.functions import FUNCTIONS, OTHER_NAMES
from nbfreq_desktop.study.derivation.formulas.operators import OPERATORS, SIGNS
from nbfreq_desktop.study.derivation.formulas.parsing import Operation, columns_in, parse
from nbfreq_desktop.study.derivation.formulas.values import Value
from nbfreq_desktop.tables import Column, Limits, State, Table

#: Of operations times rows; about ten seconds.
MOST_WORK = 1_000_000_000
#: Of the numbers that one function is given at once.
MOST_HELD = 200_000_000
#: Seconds since 1970 of the years 1 to 9999.
_DATES = (-62_135_596_800, 253_402_300_799)


def evaluate(
    name: str, formula: str, table: Table, limits: Limits, progress: Progress = silent
) -> Column:
    """A row whose inputs are there, but which has no result, is counted as `State.UNDEFINED`."""
    operations = parse(formula)
    inputs = [table.column(each) for each in columns_in(formula)]
    _check_size(operations, table.rows)
    given = {column.name: Value.of_column(column, limits) for column in inputs}
    faults: list[object] = []
    stack: list[Value] = []
    # NumPy reports a fault for free, so the rows are searched only after one.
    with np.errstate(all="call", under="ignore", call=lambda *fault: faults.append(fault)):
        for operation, _ in stages(operations, progress):
            before, start = len(faults), len(stack) - operation.takes
            value = _result(operation, stack[start:], given)
            data = np.asarray(value.data)
            if len(faults) > before and value.kind != "text":
                data = np.where(np.isinf(data), np.nan, data)
            if value.kind == "date" and operation.kind == "call":
                data = np.where((data < _DATES[0]) | (data > _DATES[1]), np.nan, data)
            stack[start:] = [replace(value, data=data)]
    column = _column(name, stack[0], table.rows)
    if column.values is None or not (faults or any(each.limited for each in inputs)):
        return column
    missing = np.isnan(column.values)
    states = missing.astype(np.uint8)
    if faults:
        unexplained = missing.copy()
        for each in given.values():
            unexplained &= ~each.missing
        states[unexplained] = State.UNDEFINED
    for source in inputs:  # so that results still say "detected values only"
        if source.limited:
            limited = np.isin(source.cell_states, (State.BELOW, State.ABOVE, State.UNDETECTED))
            limited &= missing & ~source.used(limits)
            states[limited] = source.cell_states[limited]
    return replace(column, states=states)


def _check_size(operations: tuple[Operation, ...], rows: int) -> None:
    held = np.cumsum([1 - each.takes for each in operations]).max()
    if len(operations) * rows > MOST_WORK or held * rows > MOST_HELD:
        raise UserError(
            f"This formula is too long for {rows:,} rows; make it in several columns, or use "
            "fewer rows."
        )


def _result(operation: Operation, arguments: list[Value], given: dict[str, Value]) -> Value:
    text = operation.text
    if operation.kind == "number":
        return Value("number", np.asarray(float(text)), title=text)
    if operation.kind == "text":
        return replace(Value.of_texts(np.asarray(0), [text]), title=f'"{text}"')
    return given[text] if operation.kind == "column" else _session(operation)(*arguments)


def _session(call: Operation) -> Callable[..., Value]:
    name = OTHER_NAMES.get(call.text, call.text)
    if compute := {1: SIGNS, 2: OPERATORS}.get(call.takes, {}).get(name):
        return compute
    if name not in FUNCTIONS:
        near = get_close_matches(name, FUNCTIONS, 1)
        raise UserError(
            f"There is no function “{name}”{f'; did you mean {near[0]}?' if near else '.'}"
        )
    function = FUNCTIONS[name]
    if not function.least <= call.takes <= function.most:
        raise UserError(f"{name} is written like this: {function.example}.")
    return function.compute


def _column(name: str, value: Value, rows: int) -> Column:
    if value.data.size != rows or not value.data.ndim:
        value = replace(value, data=np.full(rows, value.data))
    if value.kind in ("text", "truth"):
        return Column(name, "text", words=value.words(), made=True)
    if value.kind == "date":
        return Column(name, "date", value.data, made=True)
    return Column(name, "number", value.data, clock=value.clock, made=True)

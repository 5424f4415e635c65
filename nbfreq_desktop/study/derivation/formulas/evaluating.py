"""Computing a formula for every row of a table."""

from collections.abc import Callable
from dataclasses import replace
from difflib import get_close_matches

import numpy as np

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, silent, stages
from nbfreq_desktop.study.derivation.formulas.censored import with_censored_rows
from nbfreq_desktop.study.derivation.formulas.functions import ALIASES, FUNCTIONS
from nbfreq_desktop.study.derivation.formulas.operators import OPERATORS, UNARY_OPERATORS
from nbfreq_desktop.study.derivation.formulas.parsing import Operation, columns_in, parse
from nbfreq_desktop.study.derivation.formulas.values import Value
from nbfreq_desktop.tables import Column, Limits, State, Table
from nbfreq_desktop.tables.model.column import LIMITED

#: The limit on operations times rows, which takes about ten seconds.
MOST_CELL_OPERATIONS = 1_000_000_000
#: The limit on the numbers that are held in memory at once.
MOST_NUMBERS_HELD = 200_000_000
#: Seconds since 1970 of the years 1 to 9999.
_DATE_RANGE = (-62_135_596_800, 253_402_300_799)


def evaluate(
    name: str,
    formula: str,
    table: Table,
    limits: Limits,
    progress: Progress = silent,
    skip: np.ndarray | bool = False,
) -> Column:
    """The column that a formula gives. A row with inputs but no result is `State.UNDEFINED`.

    The rows in the mask `skip` get a result, but are no part of a column's mean and the like.
    """
    operations = parse(formula)
    inputs = [table.column(each) for each in columns_in(formula)]
    _check_size(operations, table.rows)
    columns = {column.name: Value.of_column(column, limits) for column in inputs}
    value, has_float_errors = _run(operations, columns, skip, progress)
    column = _column(name, value, table.rows)
    is_limited = any(each.limited for each in inputs)
    if column.values is not None and (has_float_errors or is_limited):
        states = _states(column.values, inputs, columns if has_float_errors else None, limits)
        column = replace(column, states=states)
    if limits != "censor" or not is_limited or any(map(_sums_up, operations)):
        return column
    return with_censored_rows(
        column, inputs, lambda values, rows: _column(name, _run(operations, values)[0], rows)
    )


def _run(
    operations: tuple[Operation, ...],
    columns: dict[str, Value],
    skip: np.ndarray | bool = False,
    progress: Progress = silent,
) -> tuple[Value, bool]:
    """The formula's value, and whether any step overflowed or divided by zero."""
    float_errors: list[object] = []
    stack: list[Value] = []
    # NumPy reports an overflow or a division by zero at no cost, so rows are searched only then.
    with np.errstate(all="call", under="ignore", call=lambda *error: float_errors.append(error)):
        for operation, _ in stages(operations, progress):
            before, start = len(float_errors), len(stack) - operation.argument_count
            value = _result(operation, stack[start:], columns, skip)
            data = np.asarray(value.data)
            if len(float_errors) > before and value.kind != "text":
                data = np.where(np.isinf(data), np.nan, data)
            if value.kind == "date" and operation.kind == "call":
                data = np.where((data < _DATE_RANGE[0]) | (data > _DATE_RANGE[1]), np.nan, data)
            stack[start:] = [replace(value, data=data)]
    return stack[0], bool(float_errors)


def _states(
    results: np.ndarray, inputs: list[Column], failed: dict[str, Value] | None, limits: Limits
) -> np.ndarray:
    """Why each empty result is empty. `failed` has the inputs' values if arithmetic failed."""
    missing = np.isnan(results)
    states = missing.astype(np.uint8)
    if failed is not None:
        unexplained = missing.copy()
        for each in failed.values():
            unexplained &= ~each.missing
        states[unexplained] = State.UNDEFINED
    for source in inputs:  # so that results still say "detected values only"
        if source.limited:
            limited = np.isin(source.cell_states, LIMITED) & missing
            if limits == "censor":
                states[limited] = State.FROM_CENSORED
            else:
                limited &= ~source.used(limits)
                states[limited] = source.cell_states[limited]
    return states


def sums_up_a_column(formula: str) -> bool:
    """Whether a row's result depends on other rows, as it does through `mean(x)`."""
    return any(map(_sums_up, parse(formula)))


def _sums_up(operation: Operation) -> bool:
    function = FUNCTIONS.get(ALIASES.get(operation.text, operation.text))
    is_call = operation.kind == "call"
    return is_call and function is not None and function.sums_up_with == operation.argument_count


def _check_size(operations: tuple[Operation, ...], rows: int) -> None:
    stack_depth = np.cumsum([1 - each.argument_count for each in operations]).max()
    if len(operations) * rows > MOST_CELL_OPERATIONS or stack_depth * rows > MOST_NUMBERS_HELD:
        raise UserError(
            f"This formula is too long for {rows:,} rows; make it in several columns, or use "
            "fewer rows."
        )


def _result(
    operation: Operation, arguments: list[Value], columns: dict[str, Value], skip: np.ndarray | bool
) -> Value:
    """The value of one operation. `columns` holds the values of the columns by name."""
    text = operation.text
    if operation.kind == "number":
        return Value("number", np.asarray(float(text)), title=text)
    if operation.kind == "text":
        return replace(Value.of_texts(np.asarray(0), [text]), title=f'"{text}"')
    if operation.kind == "column":
        return columns[text]
    compute = _function_for(operation)
    return compute(*arguments, skip=skip) if _sums_up(operation) else compute(*arguments)


def _function_for(call: Operation) -> Callable[..., Value]:
    """The function or operator to call. Raises `UserError` for a wrong name or argument count."""
    name = ALIASES.get(call.text, call.text)
    if compute := {1: UNARY_OPERATORS, 2: OPERATORS}.get(call.argument_count, {}).get(name):
        return compute
    if name not in FUNCTIONS:
        near = get_close_matches(name, FUNCTIONS, 1)
        raise UserError(
            f"There is no function “{name}”{f'; did you mean {near[0]}?' if near else '.'}"
        )
    function = FUNCTIONS[name]
    if not function.least <= call.argument_count <= function.most:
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

"""A grid of raw cells becomes a table: choose a block, sort its rows, and read its columns."""

from contextlib import suppress
from dataclasses import replace

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part
from nbfreq_desktop.tables.layout import rules
from nbfreq_desktop.tables.layout.account import Account, choice, title_of
from nbfreq_desktop.tables.layout.blocks import Block, Survey
from nbfreq_desktop.tables.layout.body import Loaded, Loader, may_be_split
from nbfreq_desktop.tables.layout.lines import LayoutRows
from nbfreq_desktop.tables.layout.rows import Sorter
from nbfreq_desktop.tables.layout.start import find_start, start_at
from nbfreq_desktop.tables.layout.strips import Strip, are_unrelated, strips_of
from nbfreq_desktop.tables.model.grid import Grid
from nbfreq_desktop.tables.model.options import Ambiguity, ImportOptions, Notice, Offer, Skipped
from nbfreq_desktop.tables.model.table import Table, counted
from nbfreq_desktop.tables.values.interpreting import Draft, Interpreter

#: With more than this share of its rows too long, a file's commas are at fault, and not its rows.
_MOST_UNEVEN = 0.2


def assemble(grid: Grid, options: ImportOptions, progress: Progress) -> Table:
    stop = None if options.last_row is None else grid.index(options.last_row + 1)
    lines = LayoutRows(grid, stop, comments=rules.COMMENTS.key not in options.rules_off)
    whole = lines if stop is None and lines.comments else LayoutRows(grid)
    if rules.SIDE_BY_SIDE.key not in options.rules_off and (strips := strips_of(whole)):
        guess = replace(options, table=None, first_row=None, header_rows=None, last_row=None)
        tables = []
        with suppress(UserError):
            tables = [_table(LayoutRows(strip), guess, part(progress, 0, 0.5)) for strip in strips]
        if tables and are_unrelated(tables):
            return _one_beside_others(strips, tables, lines, options, part(progress, 0.5, 1))
    return _table(lines, options, progress)


def _one_beside_others(
    strips: list[Strip],
    tables: list[Table],
    lines: LayoutRows,
    options: ImportOptions,
    done: Progress,
) -> Table:
    offers = tuple(
        Offer(
            title_of(column.name for column in table.columns),
            table.rows,
            len(table.columns),
            f"from column {strip.left + 1}",
        )
        for strip, table in zip(strips, tables, strict=True)
    )
    sizes = [offer.rows * offer.columns for offer in offers]
    at = _chosen(lines.grid, len(offers), options, sizes.index(max(sizes)))
    own = LayoutRows(strips[at], lines.stop, lines.comments)
    table = _table(own, options, done, only=True)
    if options.table is None:
        undo = options.without(rules.SIDE_BY_SIDE.key)
        told = Notice(rules.SIDE_BY_SIDE.key, choice(offers, at), undo, "Read as one")
        table = table.noting(told)
    resolved = replace(table.options, table=at + 1)
    return replace(table, options=resolved, offers=offers)


def _chosen(grid: Grid, count: int, options: ImportOptions, largest: int) -> int:
    if options.table is not None and not 1 <= options.table <= count:
        raise UserError(
            f"{grid.name} holds {counted(count, 'table')}, so there is no table "
            f"{options.table}; choose from 1 to {count}."
        )
    return largest if options.table is None else options.table - 1


def _table(
    lines: LayoutRows, options: ImportOptions, progress: Progress, only: bool = False
) -> Table:
    """If `only`, the lines hold one table, and `options.table` has chosen them."""
    grid, stop = lines.grid, lines.stop
    loader = Loader(lines, options, part(progress, 0, 0.9))
    survey = Survey(lines, loader, options.rules_off)
    block, tables, at = _choose(survey, replace(options, table=None) if only else options)
    start = block.start
    if rules.ABOVE.key in options.rules_off:
        block = replace(block, start=start._replace(first=0, body=0, within=start.header))
    as_text: frozenset[int] = frozenset()
    while True:
        loaded = loader.load(block.start, block.stop, as_text)
        sorter = Sorter(lines, block, loaded, options)
        _check_rows(grid, sorter, options)
        headed = block.start.names is not None
        interpreter = Interpreter(_drafts(loaded, sorter), grid.separator, options, headed=headed)
        # The first rows promised plain numbers, but the whole column needs its text after all.
        if grid.separator is None or not (again := interpreter.misjudged(loaded.plan) - as_text):
            break
        as_text |= again
    if not (columns := interpreter.columns(part(progress, 0.9, 1))):
        raise _no_rows(grid)

    account = Account(lines, options)
    offers = tuple(map(account.offer, tables)) if len(tables) > 1 else ()
    if offers and options.table is None:
        account.other_tables(offers, at)
    account.header(start)
    account.notices += _about_names(loaded, options)
    account.within(sorter)
    account.outside(block, tables[:at] + tables[at + 1 :])
    if stop is not None:
        account.past_the_last_row(stop)
    empty = [Skipped(f"column {place + 1}", "", "empty") for place in interpreter.empty_places]
    names = tuple(column.name for column in columns)
    numbers = grid.numbers(block.start.body, loaded.size)
    numbers = numbers if sorter.kept.all() else numbers[sorter.kept]
    resolved = replace(
        options,
        separator=grid.separator,
        decimal=interpreter.decimal,
        day_first=interpreter.day_first,
        table=at + 1 if offers else options.table,
        first_row=account.number(start.first),
        header_rows=len(start.header),
        last_row=int(numbers[-1]),
        column_types=tuple((column.name, column.kind) for column in columns),
    )
    questions = [Ambiguity(each.question, each.readings, names) for each in account.questions]
    return Table(
        grid.name,
        tuple(columns),
        numbers,
        options,
        resolved,
        skipped=(*(account.skipped[index] for index in sorted(account.skipped)), *empty),
        remarks=(*account.notices, *interpreter.notices),
        ambiguities=(*questions, *interpreter.ambiguities),
        offers=offers,
    )


def _choose(survey: Survey, options: ImportOptions) -> tuple[Block, list[Block], int]:
    """The block to read, the tables on offer, and its place among them."""
    lines, grid = survey.lines, survey.lines.grid
    tables: list[Block] = []
    if options.first_row is not None:
        top, at = grid.index(options.first_row), 0
        found = find_start(lines, top)
        guessed = 0 if found is None or found.names is None else found.body - top
        rows = guessed if options.header_rows is None else options.header_rows
        start = (
            found if found and (found.first, guessed) == (top, rows) else start_at(lines, top, rows)
        )
    else:
        blocks = survey.blocks()
        if not (tables := [block for block in blocks if not survey.is_settings(block)] or blocks):
            raise _no_rows(grid)
        at = _chosen(grid, len(tables), options, survey.main(tables))
        start, top = tables[at].start, tables[at].start.first
        if options.header_rows is not None:
            start = start_at(lines, top, options.header_rows)
        elif options.last_row is None:
            return tables[at], tables, at
    block, _ = survey.block(start, top, whole=options.last_row is not None)
    if block.rows <= 0:
        raise _no_rows(grid)
    return block, tables if options.last_row is None else tables[: at + 1], at


def _drafts(loaded: Loaded, sorter: Sorter) -> list[Draft]:
    whole = bool(sorter.kept.all())
    sample = [line for line in loaded.sample if line.index - sorter.first < sorter.size]
    return [
        Draft(
            place,
            loaded.names[place],
            *loaded.titles[place],
            column if whole else column.take(sorter.kept),
            loaded.seen[place],
            [line.cell(place) for line in sample],
        )
        for place, column in enumerate(loaded.columns)
    ]


def _no_rows(grid: Grid) -> UserError:
    return UserError(
        f"{grid.name} has no rows of data; choose another file or sheet, or check the first and "
        "last row in the import settings."
    )


def _check_rows(grid: Grid, sorter: Sorter, options: ImportOptions) -> None:
    loaded = sorter.loaded
    if grid.separator == "," and options.separator is None and not options.rules_off:
        uneven = len(sorter.skipped.get(rules.UNEVEN, ())) > max(1, _MOST_UNEVEN * sorter.size)
        if uneven or (loaded.outruns_header and may_be_split(loaded.full_rows)):
            raise UserError(
                f"Many rows of {grid.name} have more cells than its header, as when commas both "
                "separate the cells and stand inside them; save it with semicolons or as xlsx."
            )
    if not sorter.kept.any():
        raise _no_rows(grid)


def _about_names(loaded: Loaded, options: ImportOptions) -> list[Notice]:
    if loaded.shifted:
        text = "The header is one cell short, so the first column was taken to hold row names."
        undo = options.without(rules.ROW_NAMES.key)
        return [Notice(rules.ROW_NAMES.key, text, undo, "Name from the left")]
    text = "The rows have more cells than the header has names; check the names of the columns."
    return [Notice("long-rows", text)] if loaded.outruns_header else []

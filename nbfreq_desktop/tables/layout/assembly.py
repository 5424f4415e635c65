"""Turns a grid of raw cells into a table: chooses a block, filters its rows, reads its columns."""

from dataclasses import replace

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress, part
from nbfreq_desktop.tables.layout import rules
from nbfreq_desktop.tables.layout.account import Account
from nbfreq_desktop.tables.layout.blocks import Block, TableFinder
from nbfreq_desktop.tables.layout.body import LoadedBody, Loader, may_have_split_decimals
from nbfreq_desktop.tables.layout.filtering import RowFilter
from nbfreq_desktop.tables.layout.profiles import LayoutRows
from nbfreq_desktop.tables.layout.start import find_start, start_at
from nbfreq_desktop.tables.model.grid import Grid
from nbfreq_desktop.tables.model.options import Ambiguity, ImportOptions, Notice, Skipped
from nbfreq_desktop.tables.model.table import Table
from nbfreq_desktop.tables.values.interpreting import ColumnDraft, Interpreter
from nbfreq_desktop.wording import count

#: With more than this share of its rows too long, a file's commas are at fault, and not its rows.
_MOST_UNEVEN = 0.2


def chosen_index(grid: Grid, total: int, options: ImportOptions, default: int) -> int:
    """The index of the table that `options` choose among `total`, or else `default`."""
    if options.table is not None and not 1 <= options.table <= total:
        raise UserError(
            f"{grid.name} holds {count(total, 'table')}, so there is no table "
            f"{options.table}; choose from 1 to {total}."
        )
    return default if options.table is None else options.table - 1


def assemble(grid: Grid, options: ImportOptions, progress: Progress) -> Table:
    """The main table of a grid, or the one that `options` choose, with its notices."""
    stop = None if options.last_row is None else grid.index(options.last_row + 1)
    file_rows = LayoutRows(grid, stop, comments=rules.COMMENTS.key not in options.rules_off)
    loader = Loader(file_rows, options, part(progress, 0, 0.9))
    finder = TableFinder(file_rows, loader, options.rules_off)
    block, tables, at = _choose_block(finder, options)
    start = block.start
    if rules.ABOVE.key in options.rules_off:
        block = replace(block, start=start._replace(first=0, body=0, header_in_body=start.header))
    as_text: frozenset[int] = frozenset()
    while True:
        loaded = loader.load(block.start, block.stop, as_text)
        row_filter = RowFilter(file_rows, block, loaded, options)
        _check_rows(grid, row_filter, options)
        headed = block.start.names is not None
        interpreter = Interpreter(
            _drafts(loaded, row_filter), grid.separator, options, headed=headed
        )
        # The first rows promised plain numbers, but the whole column needs its text after all.
        if grid.separator is None or not (
            misjudged := interpreter.misjudged_columns(loaded.plan) - as_text
        ):
            break
        as_text |= misjudged
    if not (columns := interpreter.columns(part(progress, 0.9, 1))):
        raise _no_rows(grid)

    account = Account(file_rows, options)
    offers = tuple(map(account.offer_of, tables)) if len(tables) > 1 else ()
    if offers and options.table is None:
        account.report_other_tables(offers, at)
    account.report_header(start)
    account.notices += _header_notices(loaded, options)
    account.report_filtered_rows(row_filter)
    account.report_surroundings(block, tables[:at] + tables[at + 1 :])
    if stop is not None:
        account.report_past_last_row(stop)
    empty = [
        Skipped(f"column {column_index + 1}", "", "empty")
        for column_index in interpreter.empty_columns
    ]
    names = tuple(column.name for column in columns)
    numbers = grid.numbers(block.start.body, loaded.size)
    numbers = numbers if row_filter.kept.all() else numbers[row_filter.kept]
    resolved = replace(
        options,
        separator=grid.separator,
        decimal=interpreter.decimal,
        day_first=interpreter.day_first,
        table=at + 1 if offers else options.table,
        first_row=account.row_number(start.first),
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


def _choose_block(finder: TableFinder, options: ImportOptions) -> tuple[Block, list[Block], int]:
    """The block to read, the tables on offer, and its index among them."""
    file_rows, grid = finder.file_rows, finder.file_rows.grid
    tables: list[Block] = []
    if options.first_row is not None or grid.starts_table:
        top, at = grid.index(options.first_row or 1), 0
        found = find_start(file_rows, top)
        guessed = (
            found.body - top if found and (found.names is not None or grid.starts_table) else 0
        )
        rows = guessed if options.header_rows is None else options.header_rows
        start = (
            found
            if found and (found.first, guessed) == (top, rows)
            else start_at(file_rows, top, rows)
        )
    else:
        blocks = finder.all_blocks()
        if not (tables := [block for block in blocks if not finder.is_settings(block)] or blocks):
            raise _no_rows(grid)
        at = chosen_index(grid, len(tables), options, finder.main_block(tables))
        start, top = tables[at].start, tables[at].start.first
        if options.header_rows is not None:
            start = start_at(file_rows, top, options.header_rows)
        elif options.last_row is None:
            return tables[at], tables, at
    block, _ = finder.block_from(
        start, top, to_the_end=options.last_row is not None or grid.ends_table
    )
    if block.rows <= 0:
        raise _no_rows(grid)
    return block, tables if options.last_row is None else tables[: at + 1], at


def _drafts(loaded: LoadedBody, row_filter: RowFilter) -> list[ColumnDraft]:
    whole = bool(row_filter.kept.all())
    sample = [row for row in loaded.sample if row.index - row_filter.first < row_filter.size]
    return [
        ColumnDraft(
            column_index,
            loaded.names[column_index],
            *loaded.titles[column_index],
            column if whole else column.take(row_filter.kept),
            loaded.sampled_spellings[column_index],
            [row.cell(column_index) for row in sample],
        )
        for column_index, column in enumerate(loaded.columns)
    ]


def _no_rows(grid: Grid) -> UserError:
    return UserError(
        f"{grid.name} has no rows of data; choose another file or sheet, or check the first and "
        "last row in the import settings."
    )


def _check_rows(grid: Grid, row_filter: RowFilter, options: ImportOptions) -> None:
    """Refuses a table with no rows, or one whose decimal commas were taken for separators."""
    loaded = row_filter.loaded
    if grid.separator == "," and options.separator is None and not options.rules_off:
        uneven = len(row_filter.skipped.get(rules.UNEVEN, ())) > max(
            1, _MOST_UNEVEN * row_filter.size
        )
        if uneven or (loaded.is_wider_than_header and may_have_split_decimals(loaded.full_rows)):
            raise UserError(
                f"Many rows of {grid.name} have more cells than its header, as when commas both "
                "separate the cells and stand inside them; save it with semicolons or as xlsx."
            )
    if not row_filter.kept.any():
        raise _no_rows(grid)


def _header_notices(loaded: LoadedBody, options: ImportOptions) -> list[Notice]:
    if loaded.has_row_names:
        text = "The header is one cell short, so the first column was taken to hold row names."
        undo = options.without(rules.ROW_NAMES.key)
        return [Notice(rules.ROW_NAMES.key, text, undo, "Name from the left")]
    text = "The rows have more cells than the header has names; check the names of the columns."
    return [Notice("long-rows", text)] if loaded.is_wider_than_header else []

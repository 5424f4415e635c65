"""How large a file may be."""

from nbfreq_desktop.errors import UserError

MAX_CELLS = 100_000_000
MAX_COLUMNS = 20_000
#: Of a file, and of what a packed one unpacks to.
MAX_BYTES = 2_000_000_000
#: Of the XML inside a workbook, which spends some 40 bytes on a cell.
MAX_WORKBOOK_BYTES = 4_000_000_000
#: Of the empty cells that a sheet may span beyond those in proportion to its filled ones.
MAX_EMPTY_CELLS = 5_000_000
#: Of the data files in a zip archive, and of the files, sheets or blocks that are stacked.
MAX_FILES = 1_000
#: Of a web page or Prism file, whose cells take some ten times as much memory.
MAX_MARKUP_BYTES = 100_000_000
#: Of an unpacked R file, and of its texts, each of which costs the parser some 400 bytes.
MAX_R_BYTES = 1_000_000_000
MAX_R_TEXTS = 5_000_000
#: Of the readings, pixels or other numbers that the Map holds in memory at once.
MAX_MAP_NUMBERS = 50_000_000


def check_bytes(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise UserError(
            f"{name} holds more than the {limit / 1e9:g} GB that can be opened; "
            "save the rows and columns you need as a smaller file."
        )


def check_shape(name: str, rows: int, columns: int) -> None:
    if columns > MAX_COLUMNS:
        raise UserError(
            f"{name} has more than the {MAX_COLUMNS:,} columns that can be opened; "
            "save it with one row for each observation."
        )
    if rows * columns > MAX_CELLS:
        raise UserError(
            f"{name} has more than the {MAX_CELLS:,} cells that can be opened; "
            "save the rows and columns you need as a smaller file."
        )


def check_map_size(numbers: float, advice: str = "use fewer rows or columns") -> None:
    if numbers > MAX_MAP_NUMBERS:
        raise UserError(
            f"The Map holds at most {MAX_MAP_NUMBERS:,} numbers, and these data make more; "
            f"{advice}."
        )

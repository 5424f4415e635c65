"""A report as HTML, PDF and Word all print it. Every string is plain, printable text."""

from dataclasses import dataclass
from typing import Literal

from nbfreq_desktop.charts.model import Figure
from nbfreq_desktop.charts.styling import size_of
from nbfreq_desktop.study.setup.figure_options import FigureOptions

#: Between the margins of an A4 page, and a journal's double column.
TEXT_WIDTH_MM = 174.0
TALLEST_MM = 215.0
# With more figures and tables than this, a reader needs a list of them.
_LONG = 8


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1


@dataclass(frozen=True)
class Paragraph:
    text: str
    kind: Literal["body", "lead", "reference"] = "body"


@dataclass(frozen=True, eq=False)
class Drawing:
    """A figure with the options that it is rendered by."""

    figure: Figure
    options: FigureOptions

    @property
    def size(self) -> tuple[float, float]:
        return size_of(self.figure, self.options)

    @property
    def on_page(self) -> tuple[float, float]:
        """Its size, shrunk where it would not fit a page with its caption."""
        width, height = self.size
        scale = min(1, TEXT_WIDTH_MM / width, TALLEST_MM / height)
        return scale * width, scale * height


@dataclass(frozen=True)
class NumberedFigure:
    number: int
    title: str
    caption: str
    drawing: Drawing

    @property
    def label(self) -> str:
        return f"Figure {self.number}"


@dataclass(frozen=True)
class PrintedTable:
    header: list[str]
    rows: list[list[str]]
    numeric: list[bool]


@dataclass(frozen=True)
class NumberedTable:
    number: int
    title: str
    caption: str
    #: A table too wide for the page comes in parts, which repeat its first column.
    parts: list[PrintedTable]
    note: str

    @property
    def label(self) -> str:
        return f"Table {self.number}"


Block = Heading | Paragraph | NumberedFigure | NumberedTable


@dataclass(frozen=True)
class Report:
    title: str
    byline: str
    blocks: list[Block]

    @property
    def plates(self) -> list[NumberedFigure]:
        return [block for block in self.blocks if isinstance(block, NumberedFigure)]

    @property
    def tables(self) -> list[NumberedTable]:
        return [block for block in self.blocks if isinstance(block, NumberedTable)]

    @property
    def contents(self) -> dict[int, tuple[int, str]]:
        """The depth and text of each entry, by its block's index. Empty for a short report."""
        if len(self.plates) + len(self.tables) <= _LONG:
            return {}
        entries, depth = {}, 0
        for index, block in enumerate(self.blocks):
            if isinstance(block, Heading):
                depth = block.level
                entries[index] = depth - 1, block.text
            elif not isinstance(block, Paragraph):
                entries[index] = depth, f"{block.label}. {block.title}"
        return entries

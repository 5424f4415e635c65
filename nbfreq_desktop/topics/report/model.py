"""The content of a report, from which HTML, PDF and Word files are all made.

Every string is plain text without control characters.
"""

from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, Literal

from nbfreq_desktop.charts.styling import Drawing
from nbfreq_desktop.wording import isolated, unbroken

#: The width between the margins of an A4 page, which is also a journal's double column.
TEXT_WIDTH_MM = 174.0
#: The tallest figure that leaves room on a page for its caption.
TALLEST_MM = 215.0
# A report with more figures and tables than this gets a table of contents.
_MOST_WITHOUT_CONTENTS = 8


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1


@dataclass(frozen=True)
class Paragraph:
    """Running text. A "reference" is a bibliography entry."""

    text: str
    kind: Literal["body", "reference"] = "body"


@dataclass(frozen=True)
class NumberedFigure:
    number: int
    title: str
    caption: str
    drawing: Drawing

    @property
    def label(self) -> str:
        return f"Figure {self.number}"

    @property
    def size_on_page(self) -> tuple[float, float]:
        """Width and height in millimetres, shrunk if needed to fit a page with the caption."""
        width, height = self.drawing.size
        scale = min(1, TEXT_WIDTH_MM / width, TALLEST_MM / height)
        return scale * width, scale * height


@dataclass(frozen=True)
class PrintedTable:
    """A table as formatted text. Columns that are `numeric` are aligned to the right."""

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
    """A finished report.

    Attributes
    ----------
    title
        The user's title, or one made from the names of the column and the file.
    byline
        The line under the title: method, program version and date.
    blocks
        Headings, paragraphs, figures and tables, in reading order.
    """

    title: str
    byline: str
    blocks: list[Block]

    def for_print(self) -> "Report":
        """A copy whose text breaks and runs as it should, by characters that cannot be seen."""
        return _for_print(self)

    @property
    def figures(self) -> list[NumberedFigure]:
        return [block for block in self.blocks if isinstance(block, NumberedFigure)]

    @property
    def tables(self) -> list[NumberedTable]:
        return [block for block in self.blocks if isinstance(block, NumberedTable)]

    @property
    def contents(self) -> dict[int, tuple[int, str]]:
        """The depth and text of each entry, by its block's index. Empty for a short report."""
        if len(self.figures) + len(self.tables) <= _MOST_WITHOUT_CONTENTS:
            return {}
        entries, depth = {}, 0
        for index, block in enumerate(self.blocks):
            if isinstance(block, Heading):
                depth = block.level
                entries[index] = depth - 1, block.text
            elif not isinstance(block, Paragraph):
                entries[index] = depth, f"{block.label}. {block.title}"
        return entries


def _for_print(part: Any) -> Any:
    if isinstance(part, str):
        return unbroken(isolated(part))
    if isinstance(part, list):
        return list(map(_for_print, part))
    if is_dataclass(part) and not isinstance(part, type | Drawing):
        return replace(part, **{f.name: _for_print(getattr(part, f.name)) for f in fields(part)})
    return part

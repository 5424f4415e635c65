"""All that one view shows: text, figures and tables."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

from nbfreq_desktop.charts.model.figures import Figure
from nbfreq_desktop.charts.model.tables import ResultTable


@dataclass(frozen=True, eq=False)
class Section:
    """What one view shows, on screen and in a report. Any part may be empty.

    Attributes
    ----------
    headline
        The answer, in one sentence.
    explanation
        What stands right under the headline.
    details
        Further text, which the window may put below the figures.
    statement
        The finding as a paper would word it, ready to paste.
    """

    title: str
    headline: str = ""
    explanation: str = ""
    _: KW_ONLY
    details: str = ""
    statement: str = ""
    figures: Sequence[Figure] = ()
    tables: Sequence[ResultTable] = ()

    @property
    def paragraphs(self) -> list[str]:
        """All of its text, in reading order."""
        parts = self.headline, self.explanation, self.details, self.statement
        return [part for part in parts if part]

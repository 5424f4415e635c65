"""Descriptions of plots, tables and text, which both the window and the exports draw from.

Every string is plain text, never markup.
"""

from nbfreq_desktop.charts.model.figures import Axis, Bracket, Chart, Figure
from nbfreq_desktop.charts.model.layers import (
    DASHES,
    SYMBOLS,
    Area,
    Bars,
    Dash,
    Heat,
    Layer,
    Line,
    Marks,
    Note,
    Points,
    Polygon,
    Rug,
    Span,
    Symbol,
    VerticalLine,
    look_of,
    renamed,
)
from nbfreq_desktop.charts.model.section import Section
from nbfreq_desktop.charts.model.tables import Cells, ResultTable

__all__ = [
    "DASHES",
    "SYMBOLS",
    "Area",
    "Axis",
    "Bars",
    "Bracket",
    "Cells",
    "Chart",
    "Dash",
    "Figure",
    "Heat",
    "Layer",
    "Line",
    "Marks",
    "Note",
    "Points",
    "Polygon",
    "ResultTable",
    "Rug",
    "Section",
    "Span",
    "Symbol",
    "VerticalLine",
    "look_of",
    "renamed",
]

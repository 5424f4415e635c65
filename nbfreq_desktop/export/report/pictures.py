"""Renders the report's figures, and caches each for as long as its drawing exists."""

from weakref import WeakKeyDictionary

from nbfreq_desktop.charts.styling import Drawing
from nbfreq_desktop.export.figures import render_all
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.setup.figure_options import Format
from nbfreq_desktop.topics.report.model import Report

_rendered: WeakKeyDictionary[Drawing, dict[Format, bytes]] = WeakKeyDictionary()


def pictures_of(report: Report, kind: Format, progress: Progress) -> dict[int, bytes]:
    """The file of each figure in this format, by the figure's number."""
    drawings = [figure.drawing for figure in report.figures]
    missing = [each for each in drawings if kind not in _rendered.setdefault(each, {})]
    for each, files in zip(missing, render_all(missing, [kind], progress), strict=True):
        _rendered[each] |= files
    return {figure.number: _rendered[figure.drawing][kind] for figure in report.figures}

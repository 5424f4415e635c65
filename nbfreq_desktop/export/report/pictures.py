"""The report's figures, rendered. Each is kept for as long as its drawing is."""

from weakref import WeakKeyDictionary

from nbfreq_desktop.export.figures import Job, render_all
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.setup.figure_options import Format
from nbfreq_desktop.topics.report.model import Drawing, Report

_rendered: WeakKeyDictionary[Drawing, dict[Format, bytes]] = WeakKeyDictionary()


def pictures_of(report: Report, kind: Format, progress: Progress) -> dict[int, bytes]:
    """By the figure's number."""
    drawings = [plate.drawing for plate in report.plates]
    wanted = [each for each in drawings if kind not in _rendered.setdefault(each, {})]
    jobs = [Job(each.figure, each.options) for each in wanted]
    for each, files in zip(wanted, render_all(jobs, [kind], progress), strict=True):
        _rendered[each] |= files
    return {plate.number: _rendered[plate.drawing][kind] for plate in report.plates}

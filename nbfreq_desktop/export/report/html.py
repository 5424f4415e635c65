"""The report as one web page that needs no other file."""

import base64

import jinja2

from nbfreq_desktop.assets import RESOURCES
from nbfreq_desktop.export.report.pictures import pictures_of
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.topics.report.model import Report


def as_html(report: Report, progress: Progress) -> bytes:
    environment = jinja2.Environment(autoescape=True, trim_blocks=True)
    environment.filters["base64"] = lambda data: base64.b64encode(data).decode()
    environment.filters["kind"] = lambda block: type(block).__name__
    template = (RESOURCES / "report" / "report.html").read_text(encoding="utf-8")
    pictures = pictures_of(report, "png", progress)
    return environment.from_string(template).render(report=report, pictures=pictures).encode()

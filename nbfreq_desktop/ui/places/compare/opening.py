"""Opening one series of a comparison in Shape."""

from dataclasses import replace

from nbfreq_desktop.study import edits
from nbfreq_desktop.topics.compare.results.comparison import Comparison
from nbfreq_desktop.ui.document import Document


def open_series(document: Document, comparison: Comparison, name: str) -> None:
    study = edits.open_series(document.study, name, comparison.shared_zeta)
    if comparison.same_unit:  # so that it shows the peaks that were compared
        study = study.changed(settings=replace(study.setup.settings, log10=comparison.log10))
    document.edit("opening of a series", study)
    document.go("shape", "curve")

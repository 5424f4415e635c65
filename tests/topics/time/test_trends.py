import numpy as np

from nbfreq_desktop.progress import silent
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.tables import read_pasted
from nbfreq_desktop.topics.time import trends


def test_peaks_through_time_say_that_they_leave_out_non_detects():
    years = np.repeat([2001, 2002, 2003], 200)
    values = np.random.default_rng(0).normal(years - 1998)
    lead = ["<1.5" if each < 1.5 else f"{each:.2f}" for each in values]
    lines = [f"{year}\t{entry}" for year, entry in zip(years, lead, strict=True)]
    study = edits.choose_column(Study.begin(read_pasted("\n".join(["year\tlead", *lines]))), "lead")
    section = trends.section(Session(edits.compare_by(study, "year")), silent)
    assert section.headline.startswith("Among the measured values, the")

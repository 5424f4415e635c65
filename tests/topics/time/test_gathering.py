from numpy.random import default_rng

from nbfreq_desktop.study import edits
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.time.results.gathering import readings_of
from tests.helpers import study_of


def test_a_year_that_holds_the_counts_is_no_part_of_the_record():
    draw = default_rng(0)
    study = study_of(**{str(year): draw.integers(1, 9, 30) for year in range(2000, 2005)})
    study = edits.weigh_by(edits.choose_column(study, "2004"), "2001", "counts")
    assert set(readings_of(Session(study)).whole.times) == {2000, 2002, 2003, 2004}

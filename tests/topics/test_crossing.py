import pytest

from nbfreq_desktop.progress import silent
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.figure_options import FigureOptions
from nbfreq_desktop.topics.compare.results.comparison import compare
from nbfreq_desktop.topics.compare.scene import scene_of
from tests.crossing import UNDEFINED, faults_of
from tests.helpers import study_of


@pytest.mark.parametrize("seed", [0, 20, 107, 114])
def test_random_settings_on_a_real_table_give_results_or_a_reason(seed, tmp_path):
    assert not list(faults_of(seed, tmp_path))


def test_an_undefined_figure_is_told_from_a_word():
    assert all(map(UNDEFINED.search, ["The mode is nan.", "from -inf to 3", "at None kg"]))
    assert not any(map(UNDEFINED.search, ["None fits. None is clear.", "“nan”", "infants"]))


def test_a_comparison_is_drawn_while_a_save_asks_for_it_under_another_setup():
    session = Session(
        edits.compare_by(study_of(x=[n**0.5 for n in range(40)], site=["A", "B"] * 20), "site")
    )
    members = compare(session).all_series
    compare(session.on(session.study.changed_part(FigureOptions, decimal_comma=True)))
    assert len(scene_of(session, members, silent).curves) == 2

"""Counts, weights and circles as a study applies and guesses them."""

import numpy as np
import pytest

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.data.notices import apply_action, study_notices
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.filters import Condition
from nbfreq_desktop.tables import read_pasted
from nbfreq_desktop.tables.roles.defaults import guess_group_column
from nbfreq_desktop.topics.shape.headline import headline
from tests.helpers import study_of

CHESTS = np.arange(33, 49)
MEN = np.array([3, 18, 81, 185, 420, 749, 1073, 1079, 934, 658, 370, 92, 50, 21, 4, 1])


def test_a_frequency_table_opens_as_its_repeated_rows():
    study = study_of(chest=CHESTS, count=MEN)
    counted, repeated = (Session(s).analysis() for s in (study, study_of(chest=CHESTS.repeat(MEN))))
    assert headline(counted) == headline(repeated)
    assert (counted.result.n, counted.result.zeta) == (5738, repeated.result.zeta)
    (notice,) = study_notices(study)
    assert Session(apply_action(study, notice)).analysis().result.n == 16


@pytest.mark.parametrize(
    ("count", "said"),
    [(-1, "is negative in row 3"), (np.nan, "is missing in row 3"), (1.5, "not a whole number")],
)
def test_a_count_that_cannot_be_is_named_unless_its_row_is_left_out(count, said):
    study = study_of(x=[1, 2, 3, 4], k=[5, 6, count, 7]).changed(column="x")
    study = edits.weigh_by(study, "k", "counts")
    with pytest.raises(UserError, match=said):
        Session(study).analysis()
    assert Session(edits.add_filter(study, Condition("x", "≠", 3))).analysis().result.n == 18


def test_weights_give_the_weighted_mean_and_an_account():
    study = study_of(life=[60.0, 70, 80, 90], people=[1.0, 1, 6, np.nan]).changed(column="life")
    analysis = Session(edits.weigh_by(study, "people")).analysis()
    assert analysis.result.sample.mean == pytest.approx(76.25)
    assert analysis.account.endswith("1 with no weight drop out")


def test_classes_with_amounts():
    rows = "<63,2.1 63-125,8.4 125-250,31 250-500,44.2 500-1000,10.3 1000-2000,3.1 >2000,0.9"
    study = Study.begin(read_pasted("Size,Mass retained (g)\n" + rows.replace(" ", "\n")))
    peak = Session(study).analysis().result.modes[0]
    assert (study.setup.weighting.kind, peak.interval) == ("amounts", None)
    assert 125 < peak.centre < 500


def test_a_north_wind_blows_from_the_north():
    bearings = np.random.default_rng(0).normal(0, 30, 300) % 360
    study = study_of(wind_direction=bearings)
    result = Session(study).analysis().result
    assert [abs((m.centre + 180) % 360 - 180) < 10 for m in result.modes if m.clear] == [True]
    assert Session(
        apply_action(study, study_notices(study)[0])
    ).analysis().result.sample.mean == pytest.approx(bearings.mean())
    assert not study_of(aspect=np.linspace(1, 3, 50) ** 2).setup.periods


def test_totals_are_one_click_away():
    study = study_of(country=["Chad", "Peru", "World", "Fiji", "Mali"], gdp=[1.0, 5, 10, 1.5, 2.5])
    fewer = apply_action(study, study_notices(study)[0])
    assert Session(fewer).series().values.tolist() == [1, 5, 1.5, 2.5]
    assert not study_notices(fewer)


def test_categories_written_as_numbers_are_groups_where_no_words_are():
    columns = {"wage": np.arange(60) ** 1.5, "rare": [1] + [0] * 59, "rating": [1, 2, 3] * 20}
    coded = study_of(**columns, south=[0, 1] * 30)
    assert guess_group_column(coded.table, "wage") == "south"
    named = study_of(**columns, south=[0, 1] * 30, treatment=[1, 2, 3] * 20)
    assert guess_group_column(named.table, "wage") == "treatment"


def test_first_guesses():
    random = np.random.default_rng(0)
    birds = study_of(
        X=np.arange(1, 61),
        species=list("ABC") * 20,
        year=np.repeat([2007, 2008], 30),
        bill=random.normal(40, 3, 60),
    )
    assert (birds.setup.column, birds.setup.label) == ("bill", None)
    assert guess_group_column(birds.table, "bill") == "species"
    panel = study_of(
        country=np.repeat(list("abcdefghij"), 6),
        continent=np.repeat(["x", "y"], 30),
        year=np.tile(np.arange(1990, 1996), 10),
        life=random.normal(70, 3, 60),
    )
    assert (panel.setup.label, guess_group_column(panel.table, "life")) == ("country", "year")
    with pytest.raises(UserError, match="no column of numbers"):
        study_of(X=np.arange(1, 61), species=list("ABC") * 20)

import pytest

from nbfreq_desktop.study.data.group_order import group_order
from nbfreq_desktop.study.data.query import rows_by_group
from nbfreq_desktop.study.setup.model import CompareOptions
from tests.helpers import study_of


@pytest.mark.parametrize(
    ("in_file", "expected"),
    [
        ("post,pre", "pre,post"),
        ("High,Low,Control,Medium", "Control,Low,Medium,High"),
        ("KO,WT", "WT,KO"),
        ("drug,vehicle", "vehicle,drug"),
        ("10 mg,2 mg,placebo", "placebo,2 mg,10 mg"),
        ("Mar,Jan,Feb", "Jan,Feb,Mar"),
        ("C,A,B", "A,B,C"),
        ("oak,ash,elm", "oak,ash,elm"),
    ],
)
def test_the_usual_order(in_file, expected):
    names = in_file.split(",") * 2
    assert group_order(study_of(x=range(len(names)), g=names), "g") == expected.split(",")


def test_a_chosen_order_holds_for_both_factors_and_old_studies_keep_the_alphabet():
    study = study_of(x=[1, 2, 3, 4], tree=["oak", "oak", "ash", "ash"], side=["west", "east"] * 2)

    def groups(**options):
        found = rows_by_group(study.changed_part(CompareOptions, **options), ("tree", "side"))
        return [int(rows[0]) for _, rows in found]

    assert groups() == [0, 1, 2, 3]
    assert groups(order=("ash",)) == [2, 3, 0, 1]
    assert groups(order=("east",)) == [1, 0, 3, 2]
    assert groups(alphabetical=True) == [3, 2, 1, 0]

import pytest

from nbfreq_desktop.charts.model import Axis
from nbfreq_desktop.charts.ticks import are_slanted, ticks_for


@pytest.mark.parametrize(
    ("axis", "high", "texts"),
    [
        (Axis(step=25), 80, ["0", "25", "50", "75"]),
        (Axis(step=0.5, numbers=2), 1, ["0.00", "0.50", "1.00"]),
        (Axis(step=0.25, numbers=0), 0.5, ["0", "0.25", "0.5"]),
        (Axis(numbers=0), 2, ["0", "1", "2"]),
        (Axis(step=0.5, numbers="percent"), 1, ["0%", "50%", "100%"]),
        (Axis(step=1.5e6, numbers="powers"), 2e6, ["0", "1.5×10⁶"]),
        (Axis(step=2e6, numbers="full"), 2e6, ["0", "2,000,000"]),
    ],
)
def test_ticks_take_the_users_step_and_format(axis, high, texts):
    assert [text for _, text in ticks_for(axis, 0, high, 40, across=True)] == texts


def test_a_step_that_is_too_fine_is_multiplied():
    assert 2 <= len(ticks_for(Axis(step=1e-6), 0, 1000, 40, across=True)) <= 20


def test_names_of_groups_are_wrapped_or_slanted_and_never_left_out():
    axis = Axis(limits=(-0.5, 1.5), ticks=((0, "wild type"), (1, "knock-out")), names=True)
    assert [text for _, text in ticks_for(axis, -0.5, 1.5, 9, True)] == [
        "wild\ntype",
        "knock-\nout",
    ]
    assert are_slanted(axis, 4) and len(ticks_for(axis, -0.5, 1.5, 4, True)) == 2

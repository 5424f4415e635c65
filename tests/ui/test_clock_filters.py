"""Filters take times and dates as a file spells them."""

import pytest

from nbfreq_desktop.study.model import Study
from nbfreq_desktop.tables import read_pasted
from nbfreq_desktop.ui.shell.filter_dialog import FilterDialog
from tests.ui.driving import pick, show_study, type_in

RACES = "day\tfinish\n2016-12-30\t2:34:24\n2016-12-31\t3:10:00\n2017-01-01\t4:01:04\n"


@pytest.mark.parametrize(
    ("column", "typed", "said"),
    [("finish", "3:00", "finish ≥ 3:00:00"), ("day", "31.12.16", "day ≥ 2016-12-31")],
)
def test_what_is_typed(window, settle, column, typed, said):
    show_study(window, Study.begin(table := read_pasted(RACES)))
    settle()
    document = window.document
    dialog = FilterDialog(document, window)
    pick(dialog.columns, column)
    dialog.show()
    type_in(dialog.typed, typed)
    settle()
    (condition,) = document.setup.filters
    assert condition.describe(table) == said
    assert condition.keeps(table, "omit").tolist() == [False, True, True]

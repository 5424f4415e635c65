"""Ranges, turning and stacking on the command line, and in a saved study."""

from nbfreq_desktop.cli.main import main
from nbfreq_desktop.study.storage.file import load_study
from nbfreq_desktop.tables import read_table


def test_the_settings_are_saved_and_read_the_same_again(tmp_path):
    path, saved = tmp_path / "cells.csv", tmp_path / "cells.nbfreq"
    path.write_text("Notes,9,9,9\nWT 1,1.5,2,4\nWT 2,3,7,5\nKO 1,8,9,6\nKO 2,12,10,11\n")
    flags = ["--range", "A2:D5", "--turn", "--stack", "--save", str(saved)]
    assert main(["analyze", str(path), *flags]) == 0
    table = load_study(saved).base
    for each in (table, read_table(path, table.requested)):
        assert each.column("Value").numbers().tolist() == [1.5, 2, 4, 3, 7, 5, 8, 9, 6, 12, 10, 11]
        assert each.column("Group").texts().tolist() == ["WT"] * 6 + ["KO"] * 6

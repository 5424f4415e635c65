"""Choosing another encoding changes how columns are spelled, and no choice made on them."""

from nbfreq_desktop.study.data.reloading import carry_over
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.tables import ImportOptions, read_table


def test_the_chosen_column_outlasts_another_spelling(tmp_path):
    path = tmp_path / "people.csv"
    path.write_bytes("Рост,Вес\n170,61.5\n182,80\n165,72\n".encode("cp1251"))
    garbled = read_table(path, ImportOptions(encoding="cp1252"))
    study = Study.begin(garbled, path).changed(column=garbled.columns[1].name)
    carried, lost = carry_over(study, read_table(path, ImportOptions(encoding="cp1251")))
    assert (carried.setup.column, lost) == ("Вес", [])

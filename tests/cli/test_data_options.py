"""New columns, counts, weights, circles and several files on the command line."""

import json

import pytest

from nbfreq_desktop.cli.main import main
from tests.helpers import write_csv


@pytest.fixture
def analyze(capsys):
    def run(*arguments):
        main(["analyze", *map(str, arguments), "--json"])
        printed = capsys.readouterr()
        return json.loads(printed.out or "[]"), printed.err

    return run


def test_a_computed_column_of_stacked_files_by_file(tmp_path, analyze):
    one = write_csv(tmp_path / "one.csv", "m,l\n8,2\n9,3\n4,1\n")
    two = write_csv(tmp_path / "two.csv", "l,m\n1,5\n1,6\n0,3\n1,10\n")
    found, _ = analyze(one, two, "--compute", "i = m / l^2", "--column", "i", "--by", "File")
    assert [(r["group"], r["n"], r["median"]) for r in found] == [
        ("one.csv", 3, 2),
        ("two.csv", 3, 6),
    ]


def test_counts_weights_and_the_guess(tmp_path, analyze):
    path = write_csv(tmp_path / "t.csv", "size,count\n3,1\n4,2\n5,900000000\n6,100000000\n")
    (guessed,), notes = analyze(path)
    assert (guessed["n"], guessed["mode"]) == (1_000_000_003, 5)
    assert "--without frequency-table" in notes
    assert analyze(path, "--counts", "count") == ([guessed], "")
    assert [each["n"] for each in analyze(path, "--without", "frequency-table")[0]] == [4, 4]
    assert analyze(path, "--weights", "count")[0][0]["mean"] == pytest.approx(5.1)


def test_a_period(tmp_path, analyze):
    path = write_csv(tmp_path / "t.csv", "phase\n350\n10\n30\n")
    assert analyze(path, "--period", 360)[0][0]["mean"] == pytest.approx(10)


def test_a_doubt_behind_a_formula_stops_the_run(tmp_path, analyze):
    path = write_csv(tmp_path / "t.csv", "day,x\n01/02/2024,1\n03/04/2024,2\n05/06/2024,4\n")
    found, said = analyze(path, "--compute", "m = month(day)", "--column", "m")
    assert not found
    assert "--day-first" in said


def test_a_pattern_is_expanded_and_json_is_ascii(tmp_path, capsys):
    for run, values in (("run1 [a]", "1\n2\n3"), ("run2 [a]", "4\n5\n6")):
        (tmp_path / f"{run}.csv").write_text(f"größe 𝛼\n{values}\n", encoding="utf-8")
    assert main(["analyze", str(tmp_path / "run* [a].csv"), "--json"]) == 0
    printed = capsys.readouterr().out
    (found,) = json.loads(printed)
    assert printed.isascii()
    assert (found["column"], found["n"]) == ("größe 𝛼", 6)


def test_the_subject_is_guessed_named_and_can_be_set(tmp_path, capsys):
    lines = [
        f"{'ab'[row // 30]},{row // 10 % 3 + 1},{row // 10 + row % 7 / 9}" for row in range(60)
    ]
    (path := tmp_path / "mice.csv").write_text("\n".join(["diet,mouse,mass", *lines]))

    def found(*options):
        assert main(["analyze", str(path), "--json", *options]) == 0
        _, record = json.loads(capsys.readouterr().out)
        return record["subject"], record["subject_within"], record["effective_n"] < 30

    assert found() == found("--subject", "mouse", "--subject", "diet") == ("mouse", "diet", True)
    assert found("--subject", "none") == (None, None, False)

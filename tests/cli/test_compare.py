import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from nbfreq_desktop.cli.main import main


@pytest.fixture
def frame():
    random = np.random.default_rng(0)
    kind, sex = np.repeat(["ash", "elm"], 60), np.tile(["f", "m"], 60)
    height = random.normal(10 + 3 * (kind == "elm")).round(2)
    return pd.DataFrame({"kind": kind, "sex": sex, "height_m": height, "mass_kg": height * 1.1})


@pytest.fixture
def compare(frame, tmp_path, capsys):
    frame.to_csv(tmp_path / "trees.csv", index=False)

    def run(*arguments, file="trees.csv"):
        status = main(["compare", str(tmp_path / file), *map(str, arguments)])
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return run


def test_json_has_the_names_of_python(compare, frame):
    found = json.loads(compare("--column", "height_m", "--by", "kind", "--json"))
    assert found["p_same_distribution"] < 0.001
    assert [pair["statistic"] for pair in found["pairs"]] == ["peak", "median", "mean"]
    theirs = stats.ttest_ind(frame.height_m[60:], frame.height_m[:60], equal_var=False)
    mean = found["pairs"][2]
    assert (mean["low"], mean["high"]) == pytest.approx(theirs.confidence_interval())
    assert [(group["group"], group["n"]) for group in found["groups"]] == [("ash", 60), ("elm", 60)]


def test_two_factors_in_words_and_from_a_saved_study(compare, tmp_path):
    said = compare("--column", "height_m", "--by", "kind", "--by", "sex", "--save", tmp_path / "s")
    assert said.startswith(
        "The mean of height_m differs by kind (p < 0.001) and does not clearly differ by sex"
    )
    assert compare(file="s.nbfreq") == said


def test_out_writes_the_figures_and_tables(compare, tmp_path):
    compare("--column", "height_m", "--by", "kind", "--out", tmp_path / "out", "--dpi", 72)
    assert len(pd.read_csv(tmp_path / "out/tables/differences.csv")) == 1
    assert (tmp_path / "out/figures/compare-raincloud.png").stat().st_size


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("", 'as in --by "kind"'),
        ("--column height_m --column mass_kg", "--same-unit"),
        ("--column height_m --column mass_kg --by kind", "one --column"),
        ("--column height_m --by height_m", "both the values and the groups"),
        ("--by kind --reference oak", "no group “oak”"),
        ("--by kind --paired", "none is paired"),
        ("--by kind --by site", "“site”"),
    ],
)
def test_what_cannot_be_done_is_refused(compare, arguments, said):
    assert said in compare(*arguments.split())


def test_yes_and_no_are_compared_as_a_share(compare, tmp_path):
    cured = ["Yes"] * 9 + ["no"] * 3 + ["NA"] + ["yes"] * 2 + ["no"] * 10 + [""]
    pd.DataFrame({"arm": np.repeat(["A", "B"], 13), "cured": cured}).to_csv(tmp_path / "a.csv")
    found = json.loads(compare("--column", "cured", "--by", "arm", "--json", file="a.csv"))
    assert found["p"] == pytest.approx(stats.fisher_exact([[9, 3], [2, 10]]).pvalue)
    assert found["headline"].startswith("The share with cured = Yes is 58 percentage points lower")


@pytest.mark.parametrize(
    ("factor", "levels", "words"),
    [
        ("Group", ["Vehicle", "X"], "for Group X than for Vehicle"),
        ("genotype", ["WT", "KO"], "for KO than for WT"),
        ("type", ["No", "Yes"], "for type = Yes than for type = No"),
        ("Days", [0, 9], "for Days = 9 than for Days = 0"),
        ("dose", [0, 5], "for dose 5 than for dose 0"),
    ],
)
def test_groups_are_named_as_a_person_would(compare, frame, tmp_path, factor, levels, words):
    table = pd.DataFrame({factor: np.repeat(levels, 60), "y": frame.height_m - 20})
    table.to_csv(tmp_path / "a.csv", index=False)
    arguments = "--column", "y", "--by", factor, "--threshold=-8.5", "--json"
    headline = json.loads(compare(*arguments, file="a.csv"))["headline"]
    assert words in headline
    assert "above −8.5" in headline


def test_an_interval_beside_an_adjusted_p_is_called_unadjusted(compare, tmp_path):
    fold = [1, 1.1, 0.9, 2.1, 2.5, 1.9, 0.5, 0.7, 0.4]
    table = pd.DataFrame({"drug": np.repeat(["Vehicle", "Alpha", "Beta"], 3), "fold": fold})
    table.to_csv(tmp_path / "a.csv", index=False)
    printed = compare("--column", "fold", "--by", "drug", file="a.csv")
    assert "unadjusted 95% CI −0.88 to −0.06; adjusted p = 0.071" in printed


def test_a_group_that_stops_the_test_is_named(compare, tmp_path):
    (tmp_path / "a.csv").write_text("drug,y\nVehicle,1\nAlpha,2\nAlpha,2.3\nAlpha,2.6\n")
    assert "“Vehicle”: At least 3" in compare("--column", "y", "--by", "drug", file="a.csv")

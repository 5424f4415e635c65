"""Censoring, percentiles and populations on the command line."""

import json

import numpy as np
import pytest

from nbfreq_desktop.cli.main import main


@pytest.fixture
def analysed(tmp_path, capsys):
    def run(text, *options):
        (path := tmp_path / "table.csv").write_text(text)
        main(["analyze", str(path), "--json", *options])
        return json.loads(capsys.readouterr().out)

    return run


def test_limits_are_censored_unless_another_choice_is_given(analysed):
    text = "As\n<0.5\n<0.5\n1\n2.5\n3\n"
    (censored,), (omitted,) = analysed(text), analysed(text, "--limits", "omit")
    assert (censored["n"], censored["median"], censored["note"]) == (5, 1, None)
    assert (omitted["n"], omitted["median"]) == (3, 2.5)


@pytest.mark.parametrize(("event", "median"), [("status", 31), ("status=2", 31), ("status=1", 23)])
def test_an_event_column_gives_the_kaplan_meier_median(analysed, event, median):
    text = "days,status\n20,2\n8,1\n31,2\n12,2\n23,1\n5,2\n40,2\n2,1\n"
    (found,) = analysed(text, "--event", event)
    assert (found["column"], found["median"]) == ("days", median)


def test_json_has_the_percentiles_and_populations_of_python(analysed):
    values = np.random.default_rng(0).normal(np.tile([10, 20], 100)).round(2)
    text = "\n".join(["x", *map(str, values)])
    (found,) = analysed(text, "--percentiles", "90", "--threshold", "15")
    assert found["percentiles"][-1]["value"] == pytest.approx(np.percentile(values, 90))
    assert found["share_above"]["value"] == 0.5
    assert found["populations"]["cutoffs"][0]["value"] == pytest.approx(15, abs=0.5)
    assert analysed(text, "--populations", "3")[0]["populations"]["count"] == 3
    assert analysed(text, "--populations", "none")[0]["populations"] is None

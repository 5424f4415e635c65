import json

import numpy as np
import pandas as pd
import pytest

import nbfreq_desktop as nb
from nbfreq_desktop.cli.main import main


@pytest.fixture
def frame():
    days = pd.date_range("2020-01-01", periods=900)
    noise = np.random.default_rng(0).normal(size=900)
    return pd.DataFrame({"date": days, "flow": 8.0 * (days >= "2021-03-01") + noise})


@pytest.fixture
def run(frame, tmp_path, capsys):
    frame.to_csv(tmp_path / "river.csv", index=False)

    def run(*arguments):
        status = main(
            ["time", str(tmp_path / "river.csv"), "--column", "flow", *map(str, arguments)]
        )
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return run


def test_json_agrees_with_python(run, frame):
    found, own = json.loads(run("--json")), nb.changes(frame["flow"], frame["date"])
    assert (found["time"], found["subject"], found["form"]) == ("date", None, "steps")
    assert found["p"] == pytest.approx(own.p)
    (step,) = found["steps"]
    assert list(step) == list(own.steps.columns)
    assert pd.Timestamp(step["time"]) == own.steps["time"][0] == pd.Timestamp("2021-02-28")


def test_every_month_averages_first(run):
    found = json.loads(run("--every", "month", "--json"))
    assert (found["series"][0]["times"], found["steps"][0]["time"]) == (30, "2021-02-01")
    assert run("--every", "month").startswith("Flow rose by about 8 after Feb 2021")


def test_what_cannot_be_done_gets_a_sentence(run):
    assert (
        run("--every", "hour")
        == "These times do not allow --every hour; use week, month or year.\n"
    )
    assert "--time COLUMN" in run("--time", "none")


def test_out_writes_the_record_and_its_report(run, tmp_path):
    run("--out", tmp_path / "out", "--format", "svg")
    assert (tmp_path / "out/figures/time-record.svg").exists()
    assert pd.read_csv(tmp_path / "out/tables/time-steps.csv")["Last time before"].tolist() == [
        "28 Feb 2021"
    ]
    assert "Flow rose by about 8" in (tmp_path / "out/report.html").read_text("utf-8")

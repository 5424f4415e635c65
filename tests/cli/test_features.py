import json
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from nbfreq_desktop.cli.main import main


@pytest.fixture
def run(capsys):
    def run(*arguments):
        assert main(["features", *map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def small(tmp_path):
    lines = [
        f"{k % 7},{k % 2 * 5 + k % 3},{'red' if k % 3 else 'blue'},{'ab'[k % 2]}" for k in range(40)
    ]
    (path := tmp_path / "small.csv").write_text("\n".join(["x,y,colour,answer", *lines]))
    return path


@pytest.mark.parametrize(
    ("name", "options", "rows", "features", "accuracy"),
    [
        (
            "SMSSpamCollection.data",
            ("--text", "Column 2", "--label", "Column 1"),
            5574,
            1600,
            0.978,
        ),
        ("census.data", ("--label", "Column 15"), 32561, 108, 0.848),
        ("optdigits.tra", ("--label", "Column 65"), 3823, 64, 0.958),
        ("iris.data", ("--label", "Column 5"), 150, 4, 0.93),
        ("robotlp1.data", (), 88, 90, 34 / 88),
    ],
)
def test_public_data(run, shared_data, name, options, rows, features, accuracy):
    found = run(shared_data / "shapes" / name, *options)
    assert (found["rows"], found["features"]) == (rows, pytest.approx(features, rel=0.01))
    assert accuracy < found["accuracy"] < 1


def test_all_columns_but_the_label_are_used(run, small):
    found = run(small, "--label", "answer")
    assert (found["rows"], found["features"], found["accuracy"]) == (40, 4, 1)
    found = run(small, "--no-label")
    assert (found["features"], found["accuracy"]) == (6, None)


def test_a_long_table(run, tmp_path):
    lines = [f"s{s},{t},{(-1) ** s * t},{'ab'[s % 2]}" for s in range(12) for t in range(8)]
    (path := tmp_path / "long.csv").write_text("\n".join(["who,when,x,state", *lines]))
    found = run(path, "--series-by", "who", "--time", "when", "--label", "state")
    assert (found["rows"], found["features"], found["accuracy"]) == (12, 8, 1)


def test_a_study_of_a_folder_of_images_needs_no_folder(run, tmp_path):
    random = np.random.default_rng(0)
    for index in range(12):
        (folder := tmp_path / "pictures" / ("dark", "light")[index % 2]).mkdir(0o777, True, True)
        pixels = random.integers(0, 90, (5, 6), np.uint8) + 150 * (index % 2)
        Image.fromarray(pixels).save(folder / f"{index}.png")
    found = run(tmp_path / "pictures", "--save", tmp_path / "s.nbfreq")
    assert (found["features"], found["classes"]) == (30, {"dark": 6, "light": 6})
    assert found["accuracy"] == 1
    (tmp_path / "pictures").rename(tmp_path / "moved")
    assert run(tmp_path / "s.nbfreq") == found
    assert run(tmp_path / "s.nbfreq", "--tokens", 3)["features"] == 3


def test_out_writes_vectors_figures_and_a_report(run, small, tmp_path):
    run(small, "--label", "answer", "--out", tmp_path / "out", "--dpi", 72)
    assert len((tmp_path / "out/tables/vectors.csv").read_text("utf-8").splitlines()) == 41
    figures = {path.stem for path in (tmp_path / "out/figures").iterdir()}
    assert figures == {"pca", "pca-weights", "map-groups", "confusion", "class-weights"}
    assert "predicted by logistic regression" in (tmp_path / "out/report.html").read_text("utf-8")
    assert "Score for b" in (tmp_path / "out/tables/feature-scores.csv").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--label", "anser"], "did you mean “answer”"),
        (["--text", "answer", "--label", "answer"], "neither the label"),
        (["--tokens", "3"], "Tokens are for series and images"),
        (["--kind", "images"], "do not make a square image"),
        (["--channels", "0"], "must be from 1"),
        (["--hide", "c"], "no class “c”"),
        (["--label", "answer", "--hide", "a"], "two classes"),
    ],
)
def test_errors_are_one_sentence(small, capsys, options, message):
    assert main(["features", str(small), *options]) == 1
    printed = capsys.readouterr()
    assert message in printed.err
    assert (printed.err.count("\n"), printed.out) == (1, "")


def test_other_work_loads_none_of_the_heavy_libraries(small):
    code = (
        "import sys, nbfreq_desktop.ui.shell.workspace; from nbfreq_desktop.cli.main import main;"
        "main(['analyze', sys.argv[1]]); print({'sklearn', 'scipy', 'PIL'} & set(sys.modules))"
    )
    done = subprocess.run([sys.executable, "-c", code, small], capture_output=True, check=True)
    assert done.stdout.splitlines()[-1] == b"set()"


def test_groups_odd_rows_and_predictions(run, tmp_path):
    points = np.random.default_rng(0).normal(size=(90, 2)) + 12 * (np.arange(90) >= 60)[:, None]
    lines = [f"{x:.3f},{y:.3f},{'ab'[k >= 60]}" for k, (x, y) in enumerate(points)]
    (path := tmp_path / "two.csv").write_text("\n".join(["x,y,kind", *lines, "0,-30,"]))
    (other := tmp_path / "new.csv").write_text("x,y\n12.5,11\n0.5,0\n")
    found = run(path, "--predict", other, "--model", "svm", "--out", tmp_path / "out")
    assert found["group_of_row"] == [1] * 60 + [2] * 30 + [0]
    assert [each["reason"] for each in found["odd_rows"]] == ["y (-30) is very low"]
    assert [(each["row"], each["class"]) for each in found["predictions"]] == [("row 92", "a")]
    assert [(each["line"], each["class"]) for each in found["file_predictions"]] == [
        (2, "b"),
        (3, "a"),
    ]
    assert found["by_class"]["b"]["recall"]["value"] == 1
    assert (tmp_path / "out" / "tables" / "predictions-for-file.csv").exists()
    assert len(run(path, "--groups", 3)["groups"]) == 3


def test_a_subject_is_found_named_and_can_be_turned_off(run, tmp_path):
    random = np.random.default_rng(0)
    values = random.normal(size=(20, 12)).repeat(15, axis=0) + random.normal(0, 0.2, (300, 12))
    lines = [f"P{k // 15},{'ab'[k // 150]},{','.join(map(str, v))}" for k, v in enumerate(values)]
    header = f"patient,class,{','.join('abcdefghijkl')}"
    (path := tmp_path / "patients.csv").write_text("\n".join([header, *lines]))
    found = run(path, "--label", "class")
    assert (found["subject"], found["time"], found["features"]) == ("patient", None, 12)
    assert found["balanced_accuracy"]["low"] < 0.5
    rows = run(path, "--label", "class", "--subject", "none")
    assert rows["subject"] is None and rows["accuracy"] > 0.95


def test_a_time_orders_a_plain_table_and_a_measured_label_is_cut(run, tmp_path):
    values = np.random.default_rng(0).normal(size=(90, 3)).round(3)
    (path := tmp_path / "t.csv").write_text(
        "\n".join(["u,x,y", *(f"{u},{x},{y}" for u, x, y in values)])
    )
    found = run(path, "--label", "y", "--cut", 3, "--time", "u")
    assert (found["kind"], found["time"], found["features"]) == ("table", "u", 1)
    assert list(found["classes"].values()) == [30, 30, 30]
    assert found["is_cut"] and len(found["groups"]) == 1 < len(found["best_groups"])


def test_a_column_of_events_is_neither_feature_nor_label(run, tmp_path):
    lines = [f"{k * 7 % 23 + 0.5},{k * 5 % 17 + 0.25},{int(k % 3 == 0)}" for k in range(60)]
    (path := tmp_path / "trial.csv").write_text("\n".join(["age,days,status", *lines]))
    assert run(path, "--no-label")["features"] > 2
    found = run(path, "--event", "status")
    assert (found["features"], found["label"]) == (2, None)

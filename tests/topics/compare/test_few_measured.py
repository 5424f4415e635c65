"""Groups in which nearly every value lies beyond a limit."""

import json

import numpy as np
import pytest
from scipy import stats

import nbfreq_desktop as nb
from nbfreq_desktop.cli.main import main
from nbfreq_desktop.engine import AnalysisError
from nbfreq_desktop.progress import silent
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.model import CompareOptions
from nbfreq_desktop.study.storage.file import load_study
from nbfreq_desktop.topics.compare.group_plots.choosing import drawings_for
from nbfreq_desktop.topics.compare.views import VIEWS

EXPOSED = np.r_[[0.5] * 4, np.linspace(0.6, 4, 16).round(2)]
TIMES = np.arange(5.0, 105, 5)


def control(measured):
    return np.r_[[0.5] * (20 - measured), [0.7, 0.9][:measured]]


def sites(path, measured):
    groups = {"control": control(measured), "mine": EXPOSED}
    rows = [f"{name},{'<0.5' if x == 0.5 else x}" for name, own in groups.items() for x in own]
    path.write_text("\n".join(["site,lead", *rows]))
    return [str(path), "--column", "lead", "--by", "site"]


def sites_by_ratio(path, measured):
    return [*sites(path, measured), "--log10"]


def arms(path, deaths, other_deaths=14):
    groups = {"drug": deaths, "placebo": other_deaths}
    rows = [f"{arm},{t},{int(i < n)}" for arm, n in groups.items() for i, t in enumerate(TIMES)]
    path.write_text("\n".join(["arm,days,died", *rows]))
    return [str(path), "--column", "days", "--by", "arm", "--event", "died", "--no-paired"]


@pytest.mark.parametrize("measured", [0, 1, 2])
def test_ranks_and_shares_agree_with_scipy(measured):
    groups = {"control": control(measured), "mine": EXPOSED}
    below = {name: values == 0.5 for name, values in groups.items()}
    found = nb.compare(groups, below=below, equal_spread=True)
    assert found.p == pytest.approx(stats.mannwhitneyu(*groups.values()).pvalue)
    assert found.groups["n"].tolist() == [20, 20]
    unpooled = stats.brunnermunzel(*groups.values()).pvalue
    assert nb.compare(groups, below=below).p == pytest.approx(unpooled)
    table = [[measured, 20 - measured], [16, 4]]
    shares = nb.compare(groups, "share", below=below)
    assert shares.p == pytest.approx(stats.fisher_exact(table).pvalue)


@pytest.mark.parametrize("deaths", [0, 1, 2])
def test_the_log_rank_test_agrees_with_scipy(deaths):
    above = {"drug": np.arange(20) >= deaths, "placebo": np.arange(20) >= 14}
    found = nb.compare(dict.fromkeys(above, TIMES), above=above)
    expected = stats.logrank(*(stats.CensoredData.right_censored(TIMES, a) for a in above.values()))
    assert (found.test, found.p) == ("log-rank test", pytest.approx(expected.pvalue))
    hazards = found["ranks"].pairs[0].difference
    assert 1 < hazards.low < hazards.value < hazards.high < np.inf


def test_the_export_has_the_group(tmp_path):
    assert not main(["compare", *sites(tmp_path / "data.csv", 0), "--out", str(tmp_path / "out")])
    assert "control,20,20,<0.5" in (tmp_path / "out/tables/groups.csv").read_text("utf-8-sig")


def test_the_headline_names_a_group_whose_median_is_beyond_the_limit(tmp_path, capsys):
    options = sites(path := tmp_path / "data.csv", 0)
    path.write_text(path.read_text() + "".join(f"\nmill,{x + 0.1:.2f}" for x in EXPOSED))
    assert not main(["compare", *options, "--statistic", "median", "--json"])
    headline = json.loads(capsys.readouterr().out)["headline"]
    assert headline.endswith("; control could not be compared.")


def test_shape_says_what_is_known():
    with pytest.raises(AnalysisError, match=r"All 20 values are known only to lie below 0\.5,"):
        nb.analyze(control(0), below=np.ones(20, bool))


@pytest.mark.parametrize(
    ("write", "measured", "median"),
    [
        (sites, (0,), "<0.5"),
        (sites, (1,), "<0.5"),
        (sites_by_ratio, (0,), "<0.5"),
        (arms, (0,), ">100"),
        (arms, (1,), ">100"),
        (arms, (2, 0), ">100"),
    ],
)
def test_every_view_and_plot_has_the_group(tmp_path, capsys, write, measured, median):
    saved = tmp_path / "study.nbfreq"
    options = write(tmp_path / "data.csv", *measured)
    assert not main(["compare", *options, "--json", "--save", str(saved)])
    record = json.loads(capsys.readouterr().out)
    assert [group["n"] for group in record["groups"]] == [20, 20]
    assert record["p"] is not None and median in record["sentence"]
    assert not {"nan", "inf", "–"} & set(record["sentence"].replace(",", " ").split())
    session = Session(load_study(saved))
    for recipe in drawings_for(session):
        assert recipe.build(session).panels
    for statistic in ("ranks", "share", "median"):
        chosen = Session(session.study.changed_part(CompareOptions, statistic=statistic))
        for key in ("groups", "differences"):
            assert VIEWS[key].section(chosen, silent).headline

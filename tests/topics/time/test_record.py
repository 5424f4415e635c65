import json
import re
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.random import default_rng

from nbfreq_desktop.charts.dates import date_ticks
from nbfreq_desktop.charts.model import Heat, Line
from nbfreq_desktop.engine import Settings
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import silent
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.data import date_parts, editing
from nbfreq_desktop.study.data.group_order import group_order
from nbfreq_desktop.study.data.row_edits import set_time
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.time_options import TimeOptions
from nbfreq_desktop.study.storage.file import open_study
from nbfreq_desktop.tables import read_pasted
from nbfreq_desktop.topics.compare.sections import groups_section
from nbfreq_desktop.topics.report.outline import Focus
from nbfreq_desktop.topics.report.writing import write_report
from nbfreq_desktop.topics.time import changes, cycles, stretch, trends
from nbfreq_desktop.topics.time.record_plot import record_chart
from nbfreq_desktop.topics.time.results.gathering import readings_of
from tests.benchmarks.series import wandering
from tests.crossing import words_of


def study_from(frame, column, *time):
    study = edits.choose_column(
        Study.begin(read_pasted(frame.to_csv(index=False, sep="\t"))), column
    )
    return set_time(study, time) if time else study


def nile():
    return study_from(sm.datasets.nile.load_pandas().data, "volume")


def said(study):
    return changes.words_and_tables(Session(study), silent)


def monthly():
    """Twelve years that are warmest in July, and 5 warmer from March 2006."""
    dates = pd.date_range("2000-01", periods=144, freq="MS")
    noise = default_rng(0).normal(0, 0.5, 144)
    temp = 10 - 10 * np.cos(2 * np.pi * (dates.month - 1) / 12) + 5 * (dates >= "2006-03") + noise
    return pd.DataFrame({"date": dates, "temp": temp})


def test_the_nile_has_its_step_in_the_headline_and_in_the_report():
    headline = said(nile()).headline
    assert re.fullmatch(r"Volume fell by about 250 after 1898 \(189\d to 190\d\)\.", headline)
    report = " ".join(words_of(write_report(Session(nile()), Focus("time", "record"), silent)))
    assert headline.removesuffix(").") in report
    assert "binary segmentation" in report


def test_a_trend_is_given_by_the_decade_and_noise_is_no_change():
    years, noise = np.arange(1900, 2000), default_rng(0).normal(0, 0.1, 100)
    frame = pd.DataFrame({"year": years, "level": 0.02 * years + noise, "other": noise})
    assert said(study_from(frame, "level")).headline.startswith("Level rose by 0.2 a decade (95%")
    assert (
        said(study_from(frame, "other")).headline == "No clear change in other from 1900 to 1999."
    )


def test_a_plain_rise_that_wandering_could_explain_is_told_with_that_doubt():
    minutes = 10 * np.arange(100)
    rise = 0.8 / (1 + np.exp((345 - minutes) / 15))
    temp = 37 + rise + 0.2 * wandering(default_rng(0), 100, 0.9)
    headline = said(
        study_from(pd.DataFrame({"minute": minutes, "temp": temp}), "temp", "minute")
    ).headline
    assert re.fullmatch(
        r"In these readings, temp rose by about (0\.[6-9]\d?|1) after minute 3[2-6]0, "
        r"but slow wandering could explain that\.",
        headline,
    )


WAYS_TO_WRITE_A_MONTH = {
    "dates": lambda dates: {"date": dates},
    "year and month": lambda dates: {"year": dates.dt.year, "month": dates.dt.month},
    "named months": lambda dates: {"year": dates.dt.year, "month": dates.dt.strftime("%b")},
    "decimal years": lambda dates: {"t": (dates.dt.year + (dates.dt.month - 1) / 12).round(3)},
    "text": lambda dates: {"period": dates.dt.strftime("%YM%m")},
}


@pytest.mark.parametrize("way", WAYS_TO_WRITE_A_MONTH)
def test_any_way_of_writing_the_time_gives_one_answer_one_column_and_one_filter(way):
    frame = monthly()
    time = WAYS_TO_WRITE_A_MONTH[way](frame["date"])
    study = study_from(pd.DataFrame(time | {"temp": frame["temp"]}), "temp", *time)
    assert re.match(r"Temp rose by about (4\.9|5|5\.1) after Feb 2006", said(study).headline)

    grouped = stretch.group_by_stretches(Session(study))
    assert group_order(grouped, "Stretch") == ["Jan 2000 to Feb 2006", "Mar 2006 to Dec 2011"]
    texts = grouped.table.column(grouped.setup.comparing.by).texts()
    assert ((texts == "Mar 2006 to Dec 2011") == (frame["date"] >= "2006-03")).all()
    assert said(grouped).headline == said(study).headline

    ends = tuple(pd.Timestamp(each).timestamp() for each in ("2000-12-15", "2001-12-15"))
    kept = stretch.filter_to_stretch(Session(study.changed_part(TimeOptions, stretch=ends)))
    assert Session(kept).series().rows.tolist() == list(range(12, 24))


def test_stretches_get_no_p_value_for_the_column_that_they_were_found_in():
    def compared(study):
        section = groups_section(Session(study), silent)
        return f"{section.headline} {section.explanation}"

    frame = monthly().assign(rain=default_rng(1).normal(size=144))
    grouped = stretch.group_by_stretches(Session(study_from(frame, "temp")))
    renamed = editing.rename(grouped, "temp", "heat")
    formula = grouped.setup.steps[-1].formula
    edited = editing.compute(grouped, "Era", formula, instead_of="Stretch")
    for study in (grouped, renamed, edited):
        assert "by construction" in compared(study)
        assert not re.search(r"\bp\s[=<]", compared(study))
    assert re.search(r"\bp\s[=<]", compared(edits.choose_column(grouped, "rain")))


@pytest.mark.parametrize("step", [1, -1])
def test_a_night_with_only_a_clock_keeps_its_order(step):
    clock = pd.date_range("2024-03-01 18:00", periods=100, freq="10min").strftime("%H:%M:%S")
    level = default_rng(0).normal(size=100) + 8 * (np.arange(100) > 60)
    session = Session(study_from(pd.DataFrame({"Time": clock, "y": level})[::step], "y"))
    assert readings_of(session).whole.values == pytest.approx(level)
    assert "after 4:00:00 the next day" in str(said(session.study))
    stretches = stretch.group_by_stretches(session).table.column("Stretch").groups()[0]
    assert sorted(np.bincount(stretches)) == [39, 61]


def test_a_winter_with_no_year_keeps_its_order():
    days = pd.date_range("2023-10-01", periods=200)
    level = default_rng(0).normal(size=200)
    daily = pd.DataFrame({"Month": days.month, "Day": days.day, "y": level})
    weekly = pd.DataFrame({"Week": [*range(30, 53), *range(1, 18)], "y": level[:40]})
    for frame in (daily, weekly):
        assert readings_of(Session(study_from(frame, "y"))).whole.values == pytest.approx(frame.y)


def test_a_cycle_is_headlined_by_its_highest_and_lowest():
    frame = monthly()
    section = cycles.section(Session(study_from(frame, "temp")), silent)
    assert re.fullmatch(r"On average, temp is highest in Jul .* lowest in Jan .*", section.headline)
    means = frame.groupby(frame["date"].dt.month)["temp"].mean()
    assert section.tables[0].columns["Mean"] == pytest.approx(means.to_numpy())
    assert [name for _, name in section.figures[0].panels[0].y.ticks][:3] == ["Jan", "Feb", "Mar"]
    frame["temp"] = default_rng(0).normal(size=144)
    assert cycles.section(Session(study_from(frame, "temp")), silent).headline.startswith(
        "No clear"
    )


def test_compare_tells_the_highest_month_against_the_lowest():
    study = date_parts.group_by_part(study_from(monthly(), "temp"), "date", "month")
    headline = groups_section(Session(study), silent).headline
    assert re.search(r"lowest to highest, it is 2\d[.\d]* higher for Jul than for Jan", headline)


def test_averaging_by_year_leaves_one_level_for_each():
    frame = monthly()
    study = study_from(frame, "temp").changed_part(TimeOptions, every="year")
    mean = next(
        each for each in record_chart(Session(study), (None, None)).layers if each.name == "Mean"
    )
    assert mean.y == pytest.approx(frame.groupby(frame["date"].dt.year)["temp"].mean().to_numpy())


def test_a_date_offers_its_parts_in_their_own_order():
    stamps = pd.Series(pd.date_range("2019-11-20", periods=3000, freq="5h"))
    study = study_from(pd.DataFrame({"when": stamps, "x": default_rng(0).normal(size=3000)}), "x")
    column = study.table.column("when")
    assert date_parts.is_too_fine_to_group(column)
    assert date_parts.parts_of(column) == ["year", "season", "month", "weekday", "hour"]
    for part, pattern, first in (("weekday", "%a", "Mon"), ("month", "%b", "Jan")):
        grouped = date_parts.group_by_part(study, "when", part)
        by = grouped.setup.comparing.by
        assert grouped.table.column(by).texts().tolist() == stamps.dt.strftime(pattern).tolist()
        assert group_order(grouped, by)[0] == first
    seasons = date_parts.group_by_part(study, "when", "season")
    assert group_order(seasons, "Season of when") == ["Dec–Feb", "Mar–May", "Jun–Aug", "Sep–Nov"]
    assert date_parts.parts_of(nile().table.column("year")) == ["decade"]
    decades = date_parts.group_by_part(nile(), "year", "decade")
    assert group_order(decades, "Decade of year") == [str(each) for each in range(1870, 1971, 10)]


def test_a_long_record_keeps_its_gap_and_its_spike_and_zooms_to_single_readings():
    times, values = np.r_[0:20_000, 30_000:50_000], default_rng(0).normal(size=40_000)
    values[12_345] = 9
    session = Session(study_from(pd.DataFrame({"t": times, "x": values}), "x", "t"))
    whole, near = (record_chart(session, ends) for ends in ((None, None), (100, 150)))
    line, close = (next(each for each in c.layers if isinstance(each, Line)) for c in (whole, near))
    assert len(line.x) < 1000
    assert np.nanmax(line.y) == 9
    assert np.nanmax(np.diff(line.x)) < 500  # nothing is drawn across the gap
    assert close.y == pytest.approx(values[99:152])
    shades = next(each for each in whole.layers if isinstance(each, Heat)).shades
    assert (shades[:, 75].any(), shades[:, 30].any()) == (False, True)


def test_sites_that_share_their_times_are_series_of_their_own():
    frame = pd.concat([monthly().assign(kind=name) for name in ("oak", "elm")])
    frame.loc[frame["kind"] == "elm", "temp"] = default_rng(1).normal(size=144)
    headline = said(study_from(frame, "temp", "date")).headline
    assert headline == "From Jan 2000 to Dec 2011, temp rose for oak; no change is clear for elm."


def test_a_panel_says_the_same_long_or_wide_and_has_its_trends():
    values = default_rng(0).normal(50, 5, (40, 1)) + default_rng(1).normal(
        np.arange(10), 1, (40, 10)
    )
    wide = pd.DataFrame(values, columns=map(str, range(2000, 2010)))
    wide.insert(0, "country", [f"Land {number}" for number in range(40)])
    long = study_from(wide.melt("country", var_name="year", value_name="x"), "x")
    one, other = said(long).headline, said(study_from(wide, "2009")).headline
    assert re.match(r"On average over 40 countries, x rose by (0\.9\d|1) a year", one)
    assert one.partition(" rose")[2] == other.partition(" rose")[2]
    headlines = {
        trends.section(Session(each), silent).headline for each in (long, study_from(wide, "2009"))
    }
    assert len(headlines) == 1
    assert headlines.pop().startswith("The peak goes from")


def test_no_trend_is_stated_for_a_peak_that_is_never_clear():
    flat = np.linspace(0, 1, 200)
    frame = pd.DataFrame({str(year): flat + year - 2000 for year in range(2000, 2004)})
    assert (
        trends.section(Session(study_from(frame, "2003")), silent).headline
        == "No period has a clear peak."
    )


def test_the_papers_lower_peak_never_leaps():
    path = (
        Path(__file__).parents[3] / "../shared/data/paper/life_expectancy_1960_2012_countries.csv"
    )
    if not path.exists():
        pytest.skip("the paper's data are not beside the project")
    study = study_from(pd.read_csv(path), "2012").changed(settings=Settings("paper", 0.2, window=5))
    layers = trends.TRENDS.build(Session(study)).panels[0].layers
    peaks = [each for each in layers if isinstance(each, Line) and each.name.endswith("eak")]
    assert max(np.nanmax(np.abs(np.diff(each.y)), initial=0) for each in peaks) < 8


def test_a_fall_below_the_limit_of_detection_is_seen():
    values = default_rng(0).normal(np.repeat([2, 0.4], 40), 0.3).round(2)
    frame = pd.DataFrame(
        {"year": range(1930, 2010), "lead": [f"{x}" if x > 1 else "<1" for x in values]}
    )
    section = said(study_from(frame, "lead"))
    assert re.match(r"Lead fell by about .* after 1969", section.headline)
    assert "taken at that limit" in section.explanation


def test_numbered_texts_are_times():
    frame = pd.DataFrame({"visit": [f"Week {n}" for n in range(1, 31)], "x": np.arange(30) * 2.0})
    assert (
        said(study_from(frame, "x", "visit")).headline == "x rose by 2 per week from Week 1 to 30."
    )


def test_an_old_study_that_was_left_at_trends_opens_there(tmp_path):
    path = tmp_path / "old.nbfreq"
    sample = Path(__file__).parents[2] / "study/samples/version-2-report.nbfreq"
    with zipfile.ZipFile(sample) as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            if name == "study.json":
                left_at = {"place": "compare", "views": {"compare": "trends"}}
                content = json.dumps(json.loads(content) | {"context": {"viewpoint": left_at}})
            new.writestr(name, content)
    viewpoint = open_study(path).context.viewpoint
    assert (viewpoint.place, viewpoint.views) == ("time", {"time": "trends"})


@pytest.mark.filterwarnings("error")
def test_rows_of_one_time_are_too_few_times():
    frame = pd.DataFrame({"t": [5] * 9, "x": range(9)})
    assert said(study_from(frame, "x", "t")).headline.endswith("there is only 1.")


def test_a_table_without_a_time_says_so():
    frame = pd.DataFrame({"kind": ["a", "b"] * 20, "x": default_rng(0).normal(size=40)})
    with pytest.raises(UserError, match="choose it as the time"):
        readings_of(Session(study_from(frame, "x")))
    with pytest.raises(UserError, match="neither numbers nor dates"):
        readings_of(Session(study_from(frame, "x", "kind")))


@pytest.mark.parametrize(
    ("first", "last", "texts"),
    [
        ("1871", "1970", ["1880", "1900", "1920", "1940", "1960"]),
        ("2013-01-15", "2013-12-30", ["Mar 2013", "May 2013", "Jul 2013", "Sep 2013", "Nov 2013"]),
        ("2013-05-03 17:00", "2013-05-04 13:00", ["18:00", "4 May", "06:00", "12:00"]),
    ],
)
def test_ticks_fall_on_round_dates(first, last, texts):
    ticks = date_ticks(pd.Timestamp(first).timestamp(), pd.Timestamp(last).timestamp(), 6)
    assert [text for _, text in ticks] == texts

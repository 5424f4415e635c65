"""The results of Derrible and Ahmad (2015), from the public data sets."""

import pandas as pd
import pytest

from nbfreq_desktop.engine import analyze

LIFE = "life_expectancy_1960_2012_countries.csv", "2012"
ELECTRICITY = "eia_2012_residential_by_state.csv", "avg_annual_mwh"
CHICAGO = "chicago_msa_tracts_2010.csv", "density_total_area_km2"


@pytest.fixture
def read(shared_data):
    return lambda file, column: pd.read_csv(shared_data / "paper" / file)[column]


@pytest.mark.parametrize(
    ("source", "settings", "metrics", "counts"),
    [
        (LIFE, {"step_percent": 0.2, "window": 5}, (1.1765, 0.9899, 9.764, 74.07, 0.016), (33, 37)),
        (ELECTRICITY, {}, (0.5652, 1, 7.3, 13.136, 0.043), (21, 11)),
        (CHICAGO, {}, (387.19, 0.9887, 9.283, 854.7, 0.453), (46, 459)),
    ],
)
def test_published_results(read, source, settings, metrics, counts):
    result = analyze(read(*source), preset="paper", **settings)
    found = result.zeta, result.pg, result.avg_path_length, result.mode
    assert found == pytest.approx(metrics[:4], rel=1e-4)
    assert round(result.homogeneity, 3) == metrics[4]
    assert (result.diameter, result.max_degree, result.reason) == (*counts, "plateau")


def test_electricity_has_a_lower_mode(read):
    values = read(*ELECTRICITY)
    _, lower = analyze(values, preset="paper").modes
    assert (round(lower.value, 2), lower.clear) == (8.3, False)


def test_the_default_agrees_on_life_expectancy(read):
    assert analyze(read(*LIFE)).mode == pytest.approx(74.07, abs=1)

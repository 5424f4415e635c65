"""Small peaks, many peaks and lopsided ones, in seeded simulations."""

import numpy as np
import pytest
from numpy.random import default_rng

from nbfreq_desktop.engine import analyze, clear_peaks
from tests.benchmarks.known_shapes import LOPSIDED


@pytest.mark.parametrize(("count", "gap", "n"), [(6, 6, 200), (12, 6, 5000), (14, 5, 20_000)])
def test_many_peaks_are_counted_and_their_intervals_cover(count, gap, n):
    right, covered = [], []
    for seed in range(10):
        rng = default_rng(seed)
        peaks = clear_peaks(analyze(rng.normal(gap * rng.integers(0, count, n)), log10=False))
        right.append(len(peaks) == count)
        covered += [p.interval[0] <= gap * round(p.centre / gap) <= p.interval[1] for p in peaks]
    assert np.mean(right) >= 0.9
    assert np.mean(covered) >= 0.9


@pytest.mark.parametrize(("rows", "centre", "sd"), [(3000, 160, 3), (500, 150, 10), (500, 30, 10)])
def test_a_small_population_counts_by_its_evidence(rows, centre, sd):
    for seed in range(5):
        rng = default_rng(seed)
        values = np.append(rng.normal(100, 10, 100_000 - rows), rng.normal(centre, sd, rows))
        centres = [peak.centre for peak in clear_peaks(analyze(values))]
        assert centres == pytest.approx(sorted([100, centre]), abs=4)


@pytest.mark.parametrize("n", [3000, 200_000])
@pytest.mark.parametrize("freedom", [1, 3])
def test_a_heavy_tail_has_no_small_peaks(freedom, n):
    for seed in range(8):
        assert len(clear_peaks(analyze(default_rng(seed).standard_t(freedom, n)))) == 1


@pytest.mark.parametrize("n", [200, 20_000])
def test_the_interval_of_a_lopsided_peak_covers(n):
    found = [analyze(LOPSIDED.draw(default_rng(seed), n)).modes[0] for seed in range(40)]
    assert np.mean([peak.interval[0] <= 0 <= peak.interval[1] for peak in found]) >= 0.8


def test_a_few_rows_are_never_called_flat_unless_evenly_spaced():
    assert {analyze(default_rng(seed).random(20)).form for seed in range(20)} == {"peaks"}
    assert analyze(np.arange(20)).form == analyze(default_rng(0).random(500)).form == "flat"

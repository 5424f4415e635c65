from itertools import combinations

import numpy as np
from scipy import stats

from nbfreq_desktop.engine import analyze
from nbfreq_desktop.engine.sample.design import Design
from nbfreq_desktop.engine.time.tracks import track_peaks
from nbfreq_desktop.engine.time.windows import moving_shape

HILL = stats.norm.ppf((np.arange(100) + 0.5) / 100)


def tracked(*periods):
    """Each track's rounded centre in each period, and 0 where it has none."""
    results = [centres and analyze(np.add.outer(centres, HILL).ravel()) for centres in periods]
    centres = [track.values_of("centre") for track in track_peaks(results)]
    return np.nan_to_num(centres).round().tolist()


def test_a_track_that_ends_stays_ended():
    assert sorted(tracked([53, 72], [72], [53, 72])) == [[0, 0, 53], [53, 0, 0], [72, 72, 72]]


def test_a_peak_that_stays_keeps_its_track_while_others_come_and_go():
    assert tracked([53, 72], [72, 82]) == [[53, 0], [72, 72], [0, 82]]


def test_peaks_that_move_together_keep_their_tracks_across_a_missing_period():
    assert tracked([20, 40], None, [32, 52]) == [[20, 0, 32], [40, 0, 52]]


def test_tracks_never_cross():
    random = np.random.default_rng(0)
    periods = [random.choice(np.arange(10, 60, 8), random.integers(1, 4), False) for _ in range(25)]
    for lower, upper in combinations(np.array(tracked(*map(list, periods))), 2):
        both = (lower > 0) & (upper > 0)
        assert (lower[both] < upper[both]).all()


def test_a_moving_window_shows_a_split_and_leaves_a_gap_blank():
    random, times = np.random.default_rng(0), np.r_[0:1000, 1500:2500].astype(float)
    values = random.normal(size=2000) + (times > 1000) * random.choice([-5, 5], 2000)
    shape = moving_shape(values, Design(times=times), log10=False)
    last = [track.peaks[-1].centre for track in shape.tracks if track.peaks[-1]]
    assert np.round(last).tolist() == [-5, 5]
    curves = shape.curves(np.linspace(0, 2500, 11), np.array([-5.0, 0, 5]), 1)
    assert curves[:, 1].tolist() == [0, 1, 0]
    assert not curves[:, 5].any()
    assert curves[1, 9] == 0 < curves[[0, 2], 9].min()

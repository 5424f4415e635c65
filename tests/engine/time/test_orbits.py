import numpy as np
import pytest

from nbfreq_desktop.engine import AnalysisError
from nbfreq_desktop.engine.time import orbits


def test_positions_round_away_from_zero():
    values = [[0.7, 50], [0.8, 49.9], [0.81, 46], [0.4, np.nan], [0.71, 54.1]]
    expected = [[0, 0], [1, -1], [2, -2], [-3, np.nan], [1, 3]]
    np.testing.assert_array_equal(orbits.positions(values, [0.7, 50], [0.1, 2]), expected)


def test_speed_uses_only_consecutive_periods():
    positions = [[1, 3, np.nan, 9, 8], [np.nan, 2, np.nan, 4, np.nan], [0, -1, -2, -3, -8]]
    np.testing.assert_array_equal(orbits.speeds(positions), [0.5, np.nan, -2])


def test_each_period_needs_a_mode_and_a_zeta():
    with pytest.raises(AnalysisError, match="per period"):
        orbits.positions([[1, 2]], [1], [1])

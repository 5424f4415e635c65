"""The default on ordinary data, with no setting touched."""

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from numpy.random import default_rng

from nbfreq_desktop import engine
from nbfreq_desktop.engine import analyze

KINDS = {
    "normal": lambda rng: rng.normal(size=300),
    "skewed": lambda rng: rng.lognormal(size=5000),
    "rounded": lambda rng: rng.normal(size=500).round(1),
    "ratings": lambda rng: rng.integers(1, 6, 40).astype(float),
    "spike": lambda rng: rng.gamma(2, size=200) * (rng.random(200) > 0.4),
    "groups": lambda rng: rng.normal(size=200) + np.resize([0, 50], 200),
}


def samples(draw, count=40):
    return (draw(default_rng(seed)) for seed in range(count))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("unit", "origin"), [(1, 273.15), (1e-9, 0), (86400, 1.7e9), (0.1, -7)])
def test_origin_and_unit_do_not_matter(kind, unit, origin):
    for values in samples(KINDS[kind], 10):
        plain, moved = analyze(values), analyze(values * unit + origin)
        assert moved.zeta / unit == pytest.approx(plain.zeta)
        assert [(mode.value - origin) / unit for mode in moved.modes] == pytest.approx(
            [mode.value for mode in plain.modes], abs=1e-8
        )
        np.testing.assert_array_equal(moved.degrees, plain.degrees)
        np.testing.assert_array_equal(moved.outliers, plain.outliers)


@pytest.mark.parametrize("n", [25, 200, 20_000])
@pytest.mark.parametrize(
    "draw",
    [
        lambda rng, n: rng.choice([1, 2, 3, 4, 5], n, p=[0.02, 0.01, 0.2, 0.3, 0.47]),
        lambda rng, n: rng.choice([1, 4, 5], n, p=[0.02, 0.38, 0.6]),
        lambda rng, n: rng.choice([0, 0.33, 0.67, 1], n, p=[0.45, 0.1, 0.1, 0.35]),
        lambda rng, n: rng.poisson(0.3, n),
        lambda rng, n: rng.poisson(3, n),
        lambda rng, n: rng.random(n) < 0.1,
    ],
)
def test_ratings_and_counts_give_the_most_frequent_value(draw, n):
    for values in samples(lambda rng: draw(rng, n), 20):
        result = analyze(values)
        assert (values == result.mode).sum() == np.unique(values, return_counts=True)[1].max()
        assert result.outlier_count == 0


@pytest.mark.parametrize("n", [60, 5000])
def test_rounding_errors_do_not_split_a_step(n):
    for steps in samples(lambda rng: rng.poisson(3, n), 20):
        before = default_rng(1).integers(500, 900, n)
        result = analyze((before + steps) / 10 - before / 10)
        clean = analyze(steps)
        assert (result.reason, result.outlier_count) == ("steps", 0)
        assert [10 * mode.value for mode in result.modes] == pytest.approx(
            [mode.value for mode in clean.modes]
        )
        np.testing.assert_array_equal(result.mode_rows, clean.mode_rows)
        np.testing.assert_array_equal(result.degrees, clean.degrees)
        assert result.dip.statistic == pytest.approx(clean.dip.statistic)


@pytest.mark.parametrize("n", [20, 100, 10_000])
@pytest.mark.parametrize("share", [0.25, 0.4, 0.7])
@pytest.mark.parametrize("rest", [("exponential", 3), ("normal", 50, 10), ("normal", 0.5)])
def test_a_spike_is_the_mode(n, share, rest):
    for values in samples(lambda rng: getattr(rng, rest[0])(*rest[1:], size=n), 10):
        values[: int(share * n)] = 0
        result = analyze(values)
        assert result.mode == 0
        assert len(result.mode_rows) == int(share * n)
        assert (result.modes[0].kind, result.modes[0].centre) == ("spike", 0)


def test_a_small_spike_at_an_edge_is_the_centre():
    for values in samples(lambda rng: rng.exponential(size=300) * (np.arange(300) >= 30)):
        assert 0 in [mode.centre for mode in analyze(values).modes]


@pytest.mark.parametrize("errors", [[999], [-9999, -9999, 1700], [1e308, -1e308, 9.97e36]])
@pytest.mark.parametrize("n", [30, 1000])
def test_gross_errors_are_flagged_and_leave_the_mode(errors, n):
    shifts = []
    for values in samples(lambda rng: rng.normal(170, 10, n)):
        result = analyze([*values, *errors])
        assert result.outliers[n:].all()
        shifts.append(abs(result.mode - analyze(values).mode))
    assert np.median(shifts) < 1


@pytest.mark.parametrize(
    "values", [[23, 24, 25, 26, 26, 27, 28, 30, 31, 33], [5.1, 5.32, 5.4, 5.57, 5.9, 6.3, 4.2, 4.9]]
)
def test_a_repeated_code_is_not_the_mode(values):
    result = analyze([*values, *[-999] * (len(values) // 3)])
    assert result.mode > 0
    assert set(result.outlier_values) == {-999}


def test_the_mode_is_never_an_outlier():
    result = analyze([0, 0, 0, 0, 41.3, 47.9, 50.2, 52.6, 58.1, 63.7])
    assert (result.mode, result.outlier_count) == (0, 0)


def test_groups_of_rounded_values_are_not_bridged(shared_data):
    petal_widths = np.loadtxt(shared_data / "shapes" / "iris.data", delimiter=",", usecols=3)
    result = analyze(petal_widths)
    assert [group.rows for group in result.groups] == [50]
    assert any(mode.clear and mode.value == pytest.approx(0.2, abs=0.1) for mode in result.modes)


def test_heaped_answers_make_no_peaks(shared_data):
    hours = np.loadtxt(shared_data / "shapes" / "census.data", delimiter=",", usecols=12)
    assert [(mode.kind, mode.centre) for mode in analyze(hours).modes] == [("spike", 40)]


def test_a_code_among_ratings_is_an_outlier():
    result = analyze([3] * 20 + [4] * 30 + [5] * 10 + [1, 99])
    assert (result.mode, result.outlier_values.tolist(), result.reason) == (4, [99], "steps")


@pytest.mark.parametrize("each", [10, 50, 3000])
@pytest.mark.parametrize(
    ("centres", "widths"),
    [([0, 100], 1), ([0, 40, 80], 1), ([0, 1000], [1, 20]), ([0, 60, 120, 1000, 9000], 1)],
)
def test_far_apart_groups_keep_a_peak_each(centres, widths, each):
    for table in samples(lambda rng: rng.normal(centres, widths, (each, len(centres))), 10):
        result = analyze(table.ravel())
        assert result.pg <= 1 / len(centres)
        assert len(result.groups) >= len(centres) - 1
        assert result.outlier_count <= 0.2 * result.n
        for group in table.T:
            assert any(group.min() <= mode.value <= group.max() for mode in result.modes)


@pytest.mark.parametrize(
    ("family", "n", "most"), [("normal", 100, 0.02), ("normal", 20, 0.05), ("lognormal", 100, 0.05)]
)
def test_clean_samples_have_few_outliers(family, n, most):
    draws = samples(lambda rng: getattr(rng, family)(size=n), 200)
    assert np.mean([analyze(values).outlier_count / n for values in draws]) <= most


def test_a_long_tail_makes_no_group_and_no_mode():
    for values in samples(lambda rng: rng.lognormal(size=100_000), 5):
        result = analyze(values)
        assert (len(result.modes), result.groups) == (1, ())


@pytest.mark.parametrize("value", [0, -3.5, 1e300])
def test_a_constant_column_gives_its_value(value):
    result = analyze([value] * 5)
    assert (result.mode, result.reason, result.pg, result.outlier_count) == (
        value,
        "constant",
        1,
        0,
    )


@pytest.mark.parametrize("kind", KINDS)
def test_the_sweep_agrees_with_the_headline(kind):
    result = analyze(KINDS[kind](default_rng(0)))
    metrics = result.sweep()
    at = metrics["zeta"] == result.zeta
    assert (metrics["mode"][at], metrics["diameter"][at]) == (result.mode, result.diameter)
    np.testing.assert_array_equal(metrics["pg"], result.choice.pg)


awkward = st.one_of(
    st.lists(numbers, min_size=3, max_size=80)
    for numbers in (
        st.floats(allow_nan=False, allow_infinity=False),
        st.integers(-5, 30) | st.floats(-1e6, 1e6) | st.just(0),
        st.integers(0, 12).map(lambda k: k * 0.1),
        st.sampled_from([0.3, 0.1 + 0.2, 1e-320, 7.0, 1.7e308, -1.7e308]),
    )
)


@pytest.mark.filterwarnings("error")
@given(awkward, st.none() | st.sampled_from([0.1, 3.0]))
@example([-4e31, -2e22, -1e9, -3e-8, -2e-8, 1e-32, 1, 3, 4, 5, 6, 6, 7], None)
@example([0.3, 0.3, 7, 7, 7, 7, *[1.7e308] * 6], None)
@example([0.3, 0.3, -1.7e308, -1.7e308], None)
def test_any_numbers_give_a_coherent_result(values, zeta):
    result = analyze(values, zeta=zeta)
    assert result.zeta > 0
    assert all(mode.low <= mode.value <= mode.high for mode in result.modes)
    assert sum(mode.rows for mode in result.modes) <= result.n
    assert result.outliers.sum() == result.outlier_count < result.n
    interval = result.uncertainty()
    assert interval.low <= result.modes[0].centre <= interval.high
    assert np.bincount(result.membership)[1:].tolist() == [mode.rows for mode in result.modes]
    assert result.heat_map().relative_degree.max() <= 1
    assert np.isfinite(result.sweep()["mode"]).all()
    assert result.dip is None or 0 <= result.dip.p_value <= 1
    assert all(len(result.histogram(rule).density) for rule in engine.alternatives.RULES)
    assert (result.kde(values) >= 0).all()

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from nbfreq_desktop.study.setup.map_choices import MapChoices
from nbfreq_desktop.tables import Table
from nbfreq_desktop.topics.map.vectors import tokens
from nbfreq_desktop.topics.map.vectors.building import vectors_of
from nbfreq_desktop.topics.map.vectors.items import items_of

READINGS = st.sampled_from([0.0, 0.0, 1.0, -1e-200, 1e200]) | st.floats(
    -1e6, 1e6, allow_subnormal=False
)


def grids(most_lines, most_length, readings):
    shapes = st.tuples(st.integers(1, most_lines), st.integers(1, most_length))
    return st.lists(arrays(float, shapes, elements=readings), min_size=1, max_size=4)


def cosine(first, second):
    first, second = first.ravel().tolist(), second.ravel().tolist()
    a, b = math.hypot(*first), math.hypot(*second)
    return sum(x / a * (y / b) for x, y in zip(first, second, strict=True)) if a and b else 0


def by_direct_loop(signal, token):
    height, width = token.shape
    cosines = [
        cosine(token, signal[top : top + height, left : left + width])
        for top in range(len(signal) - height + 1)
        for left in range(signal.shape[1] - width + 1)
    ]
    return max(cosines, default=math.nan)


@given(grids(5, 14, READINGS) | grids(5, 14, st.integers(-3, 3)), grids(3, 7, READINGS))
def test_resonance_equals_a_direct_loop(signals, patches):
    found = tokens.match(signals, patches)
    for (s, t), resonance in np.ndenumerate(found.resonance):
        expected = by_direct_loop(signals[s], patches[t])
        assert resonance == pytest.approx(expected, abs=1e-9, nan_ok=True)
        if not math.isnan(expected):
            top, left, (height, width) = found.top[s, t], found.left[s, t], patches[t].shape
            window = signals[s][top : top + height, left : left + width]
            assert cosine(patches[t], window) == pytest.approx(expected, abs=1e-9)


def test_blocks_of_windows_join_up(monkeypatch):
    monkeypatch.setattr(tokens, "_NUMBERS_PER_BLOCK", 300)
    random = np.random.default_rng(0)
    signals = [*random.normal(size=(2, 2, 400)), *random.normal(size=(9, 2, 14))]
    patches = list(random.normal(size=(3, 2, 5)))
    expected = [[by_direct_loop(signal, patch) for patch in patches] for signal in signals]
    np.testing.assert_allclose(tokens.match(signals, patches).resonance, expected)


def test_a_flat_zero_window_scores_zero():
    signals = [np.zeros((1, 6)), np.array([[-1.0, -1, 0, 0]]), -np.ones((1, 4))]
    found = tokens.match(signals, [np.ones((1, 2))]).resonance
    np.testing.assert_allclose(found.ravel(), [0, 0, -1])


def test_a_token_is_found_at_any_strength_in_a_long_series():
    signal = np.random.default_rng(1).normal(size=(1, 60_000))
    token = signal[:, 41_234:41_274].copy()
    signal[:, 41_234:41_274] *= 1e-9
    found = tokens.match([signal], [token])
    assert (found.left[0, 0], found.resonance[0, 0]) == (41_234, pytest.approx(1))


def test_learning_finds_a_rare_event_among_quiet_stretches():
    random = np.random.default_rng(2)
    event = np.array([[0, 3, -3, 2, -2, 1, -1, 0.0]])
    signals = list(random.normal(0, 0.1, (30, 1, 200)))
    for signal in signals:
        signal[:, 90:98] += event
    learned = tokens.learn(signals, (1, 8), 12, seed=0)
    assert tokens.match([np.pad(event, ((0, 0), (7, 7)))], learned).resonance.max() > 0.95


def test_no_more_tokens_are_learned_than_there_are_shapes():
    assert len(tokens.learn([np.full((1, 20), level) for level in (1.0, 7.0)], (1, 4), 5, 0)) == 1


def test_a_patch_of_an_image_goes_through_the_same_steps():
    images = np.zeros((3, 4, 4))
    images[0, 1:3, 1:3] = images[1, 2:, :2] = [[1, 2], [3, 4]]
    table = Table.from_arrays("t", {f"p{k}": v for k, v in enumerate(images.reshape(3, 16).T)})
    choices = MapChoices("images", tuple(c.name for c in table.columns), tokens=True, learned=0)
    items = items_of(table, choices)
    choices = replace(choices, picked=(items.content.cut(0, 1, 1, (2, 2)),))
    found = vectors_of(items, choices).matches
    np.testing.assert_allclose(found.resonance.ravel(), [1, 1, 0])
    assert (found.top[1, 0], found.left[1, 0]) == (2, 0)

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.setup.map_choices import MapChoices
from nbfreq_desktop.tables import Table, read_pasted
from nbfreq_desktop.tables.values.prose import words_of
from nbfreq_desktop.topics.map.models.projection import project
from nbfreq_desktop.topics.map.vectors.building import vectors_of
from nbfreq_desktop.topics.map.vectors.items import items_of

NAN = math.nan


def by_name(table, choices):
    vectors = vectors_of(items_of(table, choices), choices)
    return dict(zip(vectors.names, vectors.block(slice(None)).T.tolist(), strict=True))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Don't STOP, now!", ["dont", "stop", "now"]),
        ("Don’t “stop”—now…", ["dont", "stop", "now"]),
        ("Привет, МИР! ¿Qué?", ["привет", "мир", "qué"]),
        ("cafe\u0301 café", ["café", "café"]),
        ("नमस्ते दुनिया।", ["नमस्ते", "दुनिया"]),
        ("我爱北京。ok", ["我爱", "爱北", "北京", "ok"]),
    ],
)
def test_words(text, words):
    assert words_of(text) == words


def test_presence_count_and_tfidf():
    table = Table.from_arrays("t", {"text": ["a a b", "a c", "b a"]})
    choices = MapChoices("text", ("text",), more_than=1)
    assert by_name(table, choices) == {"a": [1, 1, 1], "b": [1, 0, 1]}
    assert by_name(table, replace(choices, weighting="count"))["a"] == [2, 1, 1]
    assert list(by_name(table, replace(choices, more_than=2))) == ["a"]
    rarity = 1 + math.log(4 / 3)
    expected = [rarity / math.hypot(2, rarity), 0, rarity / math.hypot(1, rarity)]
    assert by_name(table, replace(choices, weighting="tfidf"))["b"] == pytest.approx(expected)
    with pytest.raises(UserError, match="No word occurs more than 4 times"):
        by_name(table, replace(choices, more_than=4))


def test_each_category_is_a_feature_and_all_are_standardised():
    table = Table.from_arrays("t", {"x": [1, 2, 3, 6], "pet": ["cat", "dog", "", "cat"]})
    choices = MapChoices("table", ("x", "pet"))
    assert by_name(table, replace(choices, standardise=False)) == {
        "x": [1, 2, 3, 6],
        "pet is missing": [0, 0, 1, 0],
        "pet = cat": [1, 0, 0, 1],
        "pet = dog": [0, 1, 0, 0],
    }
    scaled = np.array(list(by_name(table, choices).values()))
    np.testing.assert_allclose([scaled.mean(axis=1) + 1, scaled.std(axis=1)], 1)


def test_a_missing_code_neither_counts_as_a_number_nor_vanishes():
    table = Table.from_arrays("t", {"x": [1, 2, 99999, 3], "y": [0] * 4})
    table = table.with_missing_codes("x", [99999])
    choices = MapChoices("table", ("x", "y"), standardise=False)
    expected = {"x": [1, 2, 2, 3], "y": [0] * 4, "x is missing": [0, 0, 1, 0]}
    assert by_name(table, choices) == expected
    assert "99999 is read as “missing”" in items_of(table, choices).notes[0]


def test_wide_series_end_at_their_last_reading_and_gaps_are_filled():
    rows = [[1, NAN, 5, 7], [1, 2, NAN, NAN], [NAN] * 4, [0, 1, 0, 1]]
    table = Table.from_arrays("t", dict(zip("abcd", np.transpose(rows), strict=True)))
    items = items_of(table, MapChoices("series", tuple("abcd")))
    assert [a.tolist() for a in items.content.arrays] == [[[1, 3, 5, 7]], [[1, 2]], [[0, 1, 0, 1]]]
    assert items.rows.tolist() == [0, 1, 3]
    assert "1 missing reading" in items.notes[0]
    assert "empty series" in items.notes[1]


LONG = MapChoices("long", ("x",), series_by="id", time="t", standardise=False)


def test_irregular_time_stamps_are_resampled_and_the_user_is_told():
    lines = "a,2,20 b,0,1 a,0,0 b,1,2 a,1,10 b,2,3 c,0,0 c,0.5,1 c,2,4 c,2,6"
    table = read_pasted("id,t,x\n" + lines.replace(" ", "\n"))
    items = items_of(table, LONG)
    expected = [[0, 10, 20], [1, 2, 3], [0, 1 + 4 / 3, 5]]
    np.testing.assert_allclose(np.array(items.content.arrays)[:, 0], expected)
    assert "averaged" in items.notes[0]
    assert "1 series was resampled to a step of 1" in items.notes[1]
    assert (items.rows.tolist(), items.item_of_row[:6].tolist()) == ([0, 1, 6], [0, 1, 0, 1, 0, 1])


def test_calendar_months_are_regular():
    lines = [f"{name},2024-{month:02}-01,{month}" for name in "abc" for month in range(1, 13)]
    items = items_of(read_pasted("\n".join(["id,t,x", *lines])), LONG)
    assert not items.notes
    assert items.content.arrays[0].tolist() == [list(range(1, 13))]


def test_a_stray_time_stamp_is_refused_before_it_fills_the_memory():
    times = [0, 1, 2, 0, 1, 2, 0, 1, 1e12]
    table = Table.from_arrays("t", {"id": list("aaabbbccc"), "t": times, "x": range(9)})
    with pytest.raises(UserError, match="at most 50,000,000"):
        items_of(table, LONG)


def test_a_label_that_changes_within_a_series_is_refused():
    columns = {"id": list("aabbcc"), "t": [0, 1] * 3, "x": range(6), "y": list("pppqqq")}
    with pytest.raises(UserError, match="changes within the series “b”"):
        items_of(Table.from_arrays("t", columns), replace(LONG, label="y"))


@pytest.mark.parametrize("shape", [(40, 3), (8, 60), (90, 40), (40, 90)])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_components_are_the_eigenvectors_of_the_covariance(shape, form):
    random = np.random.default_rng(0)
    matrix = random.poisson(0.5, shape) * np.linspace(1, 4, shape[1])
    variances, directions = np.linalg.eigh(np.cov(matrix.T))
    found = project(form(matrix))
    np.testing.assert_allclose(found.explained, variances[::-1][:5] / variances.sum(), rtol=1e-6)
    expected = (matrix - matrix.mean(axis=0)) @ directions[:, -1]
    np.testing.assert_allclose(abs(found.scores[:, 0]), abs(expected), atol=1e-5)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_vectors_on_a_line_have_one_component_and_equal_ones_none(form):
    line = np.outer(np.arange(30.0), np.ones(30))
    assert project(form(line)).explained == pytest.approx([1])
    with pytest.raises(UserError, match="same vector"):
        project(form(np.full((30, 30), 0.1)))

from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.setup.map_choices import MapChoices
from nbfreq_desktop.tables import Table
from nbfreq_desktop.topics.map.models import classifier
from nbfreq_desktop.topics.map.models.classifier import classify
from nbfreq_desktop.topics.map.models.folds import NEVER_TESTED
from nbfreq_desktop.topics.map.vectors.items import items_of

ROWS = 60
NAMES = tuple(f"x{k}" for k in range(12))


def columns_from(seed):
    random = np.random.default_rng(seed)
    numbers = random.normal(seed, 1 + seed, (12, ROWS))
    numbers[3, ::7] = np.nan
    words = [f"w{k + seed}" for k in range(9)]
    return dict(zip(NAMES, numbers, strict=True)) | {
        "pet": random.choice(words, ROWS).astype(object),
        "text": np.array([" ".join(random.choice(words, 3)) for _ in range(ROWS)], object),
    }


def verdict_on(columns, choices, labels=None):
    table = Table.from_arrays("t", {**columns, "y": labels or list("ab" * (ROWS // 2))})
    choices = replace(choices, label="y")
    return classify(items_of(table, choices), choices)


@pytest.mark.parametrize(
    "choices",
    [
        MapChoices("table", (*NAMES, "pet")),
        MapChoices("text", ("text",), weighting="tfidf", standardise=True, more_than=2),
        MapChoices("series", NAMES, tokens=True, learned=4),
        MapChoices("images", NAMES[4:], width=4, tokens=True, learned=3, token_size=2),
    ],
    ids=lambda choices: choices.kind,
)
def test_nothing_is_learned_from_the_test_part(choices):
    columns, others = columns_from(0), columns_from(5)
    choices = replace(choices, by_content=False)  # so changed rows stay in their fold
    before = verdict_on(columns, choices)
    witness, *rest = np.flatnonzero(before.folds == 0)
    for name, cells in columns.items():
        cells[rest] = others[name][rest]
    after = verdict_on(columns, choices)
    assert after.names == before.names
    if not choices.tokens:
        np.testing.assert_allclose(after.weights, before.weights)
    np.testing.assert_allclose(after.scores[witness], before.scores[witness])
    assert not np.allclose(after.scores[rest], before.scores[rest])


def test_the_source_of_a_picked_token_is_never_tested():
    table = Table.from_arrays("t", {**columns_from(0), "y": list("ab" * 30)})
    choices = MapChoices("series", NAMES, "y", tokens=True, learned=0)
    items = items_of(table, choices)
    validation = classify(items, replace(choices, picked=(items.content.cut(17, 0, 4, (1, 5)),)))
    assert np.flatnonzero(validation.folds == NEVER_TESTED).tolist() == [17]
    assert np.isnan(validation.scores[17]).all()
    assert validation.confusion().sum() == ROWS - 1


@pytest.mark.parametrize("classes", ["aab", "abc"])
@pytest.mark.parametrize("in_rounds", [False, True])
def test_scores_are_those_of_a_cross_validated_pipeline(classes, in_rounds, monkeypatch):
    if in_rounds:
        monkeypatch.setattr(classifier, "_COST_PER_ROUND", 1)
    columns, labels = columns_from(0), list(classes * 20)
    validation = verdict_on(columns, MapChoices("table", NAMES[4:]), labels)
    chances = cross_val_predict(
        make_pipeline(StandardScaler(), LogisticRegression(tol=1e-9)),
        np.transpose([columns[name] for name in NAMES[4:]]),
        labels,
        cv=PredefinedSplit(validation.folds),
        method="predict_proba",
    )
    np.testing.assert_allclose(validation.scores, np.log(chances / (1 - chances)), atol=0.02)
    assert validation.accuracy() == np.mean(chances.argmax(axis=1) == validation.truth)
    assert validation.baseline() == pytest.approx(classes.count("a") / 3)
    assert (validation.training_rows, validation.confusion(0).sum()) == (48, 12)


def test_the_seed_sets_the_split():
    columns, choices = columns_from(0), MapChoices("table", NAMES)
    first, again, other = (verdict_on(columns, replace(choices, seed=s)).folds for s in (1, 1, 2))
    assert (first == again).all()
    assert (first != other).any()


def test_unlabelled_rows_and_a_class_of_one_do_no_harm():
    validation = verdict_on(columns_from(0), MapChoices("table", NAMES), ["", "rare", *"ab" * 29])
    assert validation.confusion().sum(axis=1).tolist() == [29, 29, 1]
    assert validation.confusion()[2, 2] == 0


def test_one_class_cannot_be_classified():
    with pytest.raises(UserError, match="two classes"):
        verdict_on(columns_from(0), MapChoices("table", NAMES), ["a"] * ROWS)


def test_cancelling_stops_the_work():
    table = Table.from_arrays("t", {**columns_from(0), "y": list("ab" * 30)})
    choices = MapChoices("series", NAMES, "y", tokens=True)

    def cancel(fraction):
        if fraction > 0.3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        classify(items_of(table, choices), choices, cancel)

"""The UCI data sets, against figures measured with scikit-learn's own pipelines."""

import numpy as np
import pytest

from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.map_choices import MapChoices
from nbfreq_desktop.tables import ImportOptions, read_table
from nbfreq_desktop.tables.formats.signal_tables import read_signals
from nbfreq_desktop.topics.map import opening
from nbfreq_desktop.topics.map.results import inputs, structure
from nbfreq_desktop.topics.map.sections import prediction


@pytest.fixture
def guessed(shared_data):
    def session(name, **changes):
        path = shared_data / "shapes" / name
        table = read_signals(path, ImportOptions(), False) or read_table(path)
        return Session(opening.begin(table).changed_part(MapChoices, **changes))

    return session


def test_sms_spam(guessed):
    session = guessed("SMSSpamCollection.data")
    items, validation = inputs.items(session), inputs.cross_validation(session)
    assert (len(items), items.classes, items.labels.sum()) == (5574, ["ham", "spam"], 747)
    assert len(items.content.words) == pytest.approx(9663, rel=0.01)
    assert len(inputs.vectors(session).names) == pytest.approx(1600, rel=0.01)
    assert validation.accuracy() >= 0.978
    assert validation.baseline() == pytest.approx(1 - 747 / 5574)
    assert {"txt", "call"} <= {validation.names[k] for k in np.argsort(validation.weights[1])[-10:]}
    tfidf = session.on(session.study.changed_part(MapChoices, weighting="tfidf"))
    assert inputs.cross_validation(tfidf).accuracy() >= 0.927


@pytest.mark.parametrize("standardise", [None, False])
def test_census(guessed, standardise):
    session = guessed("census.data", standardise=standardise)
    assert len(inputs.vectors(session).names) == pytest.approx(108, abs=1)
    assert inputs.cross_validation(session).accuracy() == pytest.approx(0.851, abs=0.002)


def test_digits_on_raw_pixels(guessed):
    session = guessed("optdigits.tra")
    assert inputs.items(session).content.arrays[0].shape == (8, 8)
    assert inputs.cross_validation(session).accuracy() == pytest.approx(0.963, abs=0.005)


def test_iris_unscaled(guessed):
    explained = structure.projection(guessed("iris.data", standardise=False)).explained
    assert explained[:2] == pytest.approx([0.925, 0.053], abs=0.0005)


def test_robot_failures(guessed):
    session = guessed("robotlp1.data", standardise=False)
    items, plane = inputs.items(session), structure.projection(session).scores[:, :2]
    assert inputs.vectors(session).matrix.shape == (88, 90)
    points = {name: plane[items.labels == k] for k, name in enumerate(items.classes)}
    sizes = {name: len(own) for name, own in points.items()}
    assert sizes == {"normal": 21, "collision": 17, "fr_collision": 16, "obstruction": 34}
    centre = points["normal"].mean(axis=0)
    spread = {name: np.sqrt(((own - centre) ** 2).mean()) for name, own in points.items()}
    assert 2 * spread["normal"] < spread["collision"]
    assert 2 * spread["collision"] < min(spread["fr_collision"], spread["obstruction"])
    words = " ".join(prediction.in_words(session, inputs.cross_validation(session)))
    assert "more features (90) than rows to learn from (70), so overfitting is likely" in words


def test_ordinary_tables_are_not_taken_for_blocks(shared_data):
    files = [
        path for path in shared_data.glob("*/*") if path.is_file() and path.name != "robotlp1.data"
    ]
    assert not any(read_signals(path, ImportOptions(), True) for path in files)

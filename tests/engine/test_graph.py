"""The network as a graph, on examples small enough to work by hand."""

import io
from functools import partial
from xml.etree import ElementTree

import numpy as np
import pytest

from nbfreq_desktop.engine import AnalysisError, analyze, graph

# At ζ = 1: a triangle of rows 0, 3 and 4, with row 2 hanging from row 0, and row 5 alone.
VALUES = [2, np.nan, 3, 1, 1.5, 9]


def test_edges_name_the_original_rows():
    assert graph.edges(VALUES, 1).tolist() == [[0, 2], [0, 3], [0, 4], [3, 4]]


def test_centralities():
    clustering, closeness, betweenness = analyze(VALUES, zeta=1).centralities()
    np.testing.assert_allclose(clustering, [1 / 3, np.nan, np.nan, 1, 1, np.nan])
    np.testing.assert_allclose(closeness, [1, np.nan, 3 / 5, 3 / 4, 3 / 4, np.nan])
    np.testing.assert_allclose(betweenness, [2, np.nan, 0, 0, 0, 0])


def test_graphml_keeps_labels_as_text():
    labels = ["<b>&", "gone", "Côte d’Ivoire", "bell\x07", "=1+1", '"']
    root = ElementTree.parse(io.BytesIO(graph.graphml(VALUES, 1, labels))).getroot()
    found = [data.text for data in root.findall(".//{*}data[@key='v_label']")]
    assert found == ["<b>&", "Côte d’Ivoire", "bell\ufffd", "=1+1", '"']
    assert len(root.findall(".//{*}edge")) == 4


@pytest.mark.parametrize(
    ("work", "values", "message"),
    [
        (graph.edges, np.zeros(100_000), "4,999,950,000 links"),
        (partial(graph.edges, limit=graph.DRAWING_LIMIT), np.zeros(300), "44,850 links"),
        (graph.centralities, np.arange(6000), "6,000 rows"),
    ],
)
def test_a_network_past_its_limit_is_refused(work, values, message):
    with pytest.raises(AnalysisError, match=message):
        work(values, 1)

"""The engine against a real graph, whose links come from whole-number arithmetic."""

import math
from decimal import Decimal

import igraph
import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from nbfreq_desktop import engine
from nbfreq_desktop.engine.network import best_linked, links, paths, sweeps
from nbfreq_desktop.engine.sample import sorting

whole_numbers = st.one_of(
    st.lists(st.integers(-spread, spread), min_size=size, max_size=90)
    for spread, size in [(4, 3), (40, 3), (40, 50), (400, 50)]
)
decimals = st.tuples(st.sampled_from([0, 1, 2, 9]), st.sampled_from([0, 27315, -(10**6), 10**12]))


def as_typed(numbers, places, offset=0):
    return np.array([float(Decimal(int(k) + offset).scaleb(-places)) for k in numbers])


def graph_of(numbers, zeta):
    numbers = np.asarray(numbers)
    pairs = np.argwhere(np.triu(np.abs(numbers[:, None] - numbers) <= zeta, 1))
    return igraph.Graph(n=len(numbers), edges=pairs.tolist())


def metrics_of(graph, numbers):
    clusters = graph.connected_components()
    giant = max(clusters, key=lambda rows: (len(rows), -min(numbers[row] for row in rows)))
    return {
        "pg": len(giant) / graph.vcount(),
        "diameter": graph.diameter(),
        "avg_path_length": graph.average_path_length(),
        "max_degree": graph.maxdegree(),
        "links": graph.ecount(),
        "density": graph.density(),
        "giant_density": graph.induced_subgraph(giant).density(),
        "clusters": len(clusters),
    }


def peaks_of(graph, numbers):
    """The rows of every peak that may lead: tied in degree, then in size, then in distance."""
    top = [row for row, degree in enumerate(graph.degree()) if degree == graph.maxdegree()]
    peaks = [[top[k] for k in rows] for rows in graph.induced_subgraph(top).connected_components()]
    peaks = [rows for rows in peaks if len(rows) == max(map(len, peaks))]
    distances = [abs(np.mean(np.take(numbers, rows)) - np.median(numbers)) for rows in peaks]
    return [rows for rows, d in zip(peaks, distances, strict=True) if d < min(distances) + 1e-9]


def assert_same_network(result, graph, numbers):
    for name, expected in metrics_of(graph, numbers).items():
        found = getattr(result, "cluster_count" if name == "clusters" else name)
        assert found == (None if math.isnan(expected) else pytest.approx(expected)), name
    assert result.degrees.tolist() == graph.degree()
    for rows in graph.connected_components():
        assert np.flatnonzero(result.clusters == result.clusters[rows[0]]).tolist() == rows
    assert (np.diff(np.bincount(result.clusters)[1:]) <= 0).all()


@pytest.fixture(scope="module", params=["as for small data", "as for large data"], autouse=True)
def thresholds(request):
    """Shrink every size threshold, so that the paths for millions of rows run on dozens."""
    with pytest.MonkeyPatch.context() as patch:
        if request.param == "as for large data":
            for module in (links, paths, sweeps):
                patch.setattr(module, "CHUNK", 16)
            patch.setattr(links, "_GAP_BLOCK", 3)
            patch.setattr(paths, "_WIDE_LEVEL", 4)
            patch.setattr(best_linked, "_SEARCH_FROM", 4)
            patch.setattr(best_linked, "_FIRST_MARKS", 2)
            patch.setattr(best_linked, "_FAN_OUT", 2)
            patch.setattr(best_linked, "_MAX_SEARCHED_SHARE", 1.5)
            patch.setattr(sorting, "TWO_THREADS_FROM", 3)
            patch.setattr(sweeps, "_TWO_THREADS_FROM", 3)
        yield


@given(whole_numbers, st.integers(1, 60), decimals)
@example([7, 8, 9], 1, (1, 0))
@example(list(range(80)), 1, (1, 27315))
@example(list(range(80)), 9, (2, 0))
@example([*range(40), *range(50, 90), 200], 2, (1, 0))
@example([0, 10, 20], 1, (0, 0))
def test_one_zeta(numbers, zeta, notation):
    values = as_typed(numbers, *notation)
    result = engine.analyze(values, zeta=as_typed([zeta], notation[0])[0], preset="paper")
    graph = graph_of(numbers, zeta)
    assert_same_network(result, graph, numbers)
    assert result.mode_rows.tolist() in peaks_of(graph, numbers)
    assert result.mode == pytest.approx(values[result.mode_rows].mean(), rel=1e-14, abs=1e-13)
    assert result.max_degree == graph.maxdegree()
    assert engine.degrees_at(result.sample, result.zeta, values).tolist() == graph.degree()
    assert list(map(tuple, engine.graph.edges(values, result.zeta))) == graph.get_edgelist()


@given(whole_numbers, st.integers(1, 30))
@example([0] * 150 + [50] * 5 + [100] * 4 + [200] * 7 + [201] * 7 + list(range(202, 204)), 1)
def test_plain_outliers(numbers, zeta):
    graph = graph_of(numbers, zeta)
    clusters = sorted(graph.connected_components(), key=lambda r: (-len(r), numbers[r[0]]))
    apart = [rows for rows in clusters[1:] if len(rows) >= 5]
    outliers = sorted(row for rows in clusters[1:] if rows not in apart for row in rows)
    result = engine.analyze(numbers, zeta=zeta, preset="paper")
    if len(outliers) > len(numbers) / 10:
        # Too many to be outliers: only the farthest, if any, are left.
        assert set(np.flatnonzero(result.outliers)) <= set(outliers)
        assert result.outlier_count <= max(4, len(numbers) / 10)
        return
    assert np.flatnonzero(result.outliers).tolist() == outliers
    assert result.outlier_count == len(outliers)
    assert result.outlier_values.tolist() == sorted(numbers[row] for row in outliers)
    assert [(group.low, group.high, group.rows) for group in result.groups] == sorted(
        (min(np.take(numbers, rows)), max(np.take(numbers, rows)), len(rows)) for rows in apart
    )


@given(whole_numbers, st.lists(st.integers(1, 60), min_size=1, max_size=6), decimals)
def test_sweep(numbers, zetas, notation):
    values, typed = as_typed(numbers, *notation), as_typed(zetas, notation[0])
    table = engine.sweep(values, typed)
    assert table["zeta"].tolist() == typed.tolist()
    choice = engine.analyze(values, zetas=typed).choice
    for zeta, row in zip(zetas, table.to_dict("records"), strict=True):
        graph = graph_of(numbers, zeta)
        expected = metrics_of(graph, numbers)
        assert {name: row[name] for name in expected} == pytest.approx(expected, nan_ok=True)
        modes = [values[rows].mean() for rows in peaks_of(graph, numbers)]
        assert np.isclose(row["mode"], modes, rtol=1e-14, atol=1e-13).any()
        assert choice.pg[choice.zetas == row["zeta"]] == expected["pg"]


@given(whole_numbers, st.sampled_from(engine.PRESETS))
def test_every_preset_reports_the_graph_at_its_zeta(numbers, preset):
    result = engine.analyze(np.add(numbers, 401), preset=preset)
    assert_same_network(result, graph_of(numbers, result.zeta + 1e-11), numbers)


@given(
    st.lists(st.floats(-1e300, 1e300) | st.floats(-1e-15, 1e-15) | st.just(1.0), min_size=3),
    st.sampled_from([1e-300, 1e-15, 1.0, 1e300]),
)
def test_links_are_symmetric_for_any_floats(values, zeta):
    result = engine.analyze(values, zeta=zeta)
    graph = result.graph()
    assert result.degrees.tolist() == graph.degree()
    assert engine.degrees_at(result.sample, zeta, values).tolist() == graph.degree()
    assert (result.max_degree, result.diameter) == (graph.maxdegree(), graph.diameter())

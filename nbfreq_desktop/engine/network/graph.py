"""The network as a real graph, for drawing, export and per-row centralities.

These functions take and return plain arrays, so that they can run in a child process: igraph
holds the GIL. Rows are numbered as in `values`, and a missing row has no vertex. A row with a
count has that many vertices.
"""

import re
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from nbfreq_desktop.engine.common import AnalysisError, Floats, Ints
from nbfreq_desktop.engine.network.links import reach_of
from nbfreq_desktop.engine.network.ring import ring_reach
from nbfreq_desktop.engine.sample.sample import Sample, as_sample
from nbfreq_desktop.engine.settings import positive

if TYPE_CHECKING:
    import igraph


@dataclass(frozen=True)
class Limit:
    """The largest network that a task takes on."""

    task: str
    links: int
    rows: int

    def refusal(self, rows: int, links: int) -> str | None:
        """Why a network of this size is refused, or None if it is not."""
        if rows > self.rows:
            return (
                f"The network has {rows:,} rows and the limit for {self.task} is {self.rows:,}; "
                "filter the data to fewer rows."
            )
        if links > self.links:
            return (
                f"The network has {links:,} links and the limit for {self.task} is "
                f"{self.links:,}; choose a smaller ζ or fewer rows."
            )
        return None


DRAWING_LIMIT = Limit("drawing", links=30_000, rows=2_000)
CENTRALITY_LIMIT = Limit("centralities", links=500_000, rows=5_000)
EXPORT_LIMIT = Limit("export", links=2_000_000, rows=500_000)

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def _network(values: ArrayLike | Sample, zeta: float, limit: Limit) -> tuple[Sample, Ints, Ints]:
    """The sample, the row of each vertex, and the links as ordered pairs of vertices."""
    sample = as_sample(values)
    if refusal := limit.refusal(sample.n, 0):
        raise AnalysisError(refusal)
    ordered, zeta, index = sample.scaled, positive(zeta), np.arange(sample.n)
    x, order = ordered.x, sample.scaled_order
    if sample.weighting == "counts":
        x, order = x.repeat(ordered.amounts), order.repeat(ordered.amounts)
    reach = reach_of(x, zeta) if ordered.period is None else ring_reach(x, ordered.period, zeta)
    if ordered.period is not None:
        # Two rows may reach each other both ways round, and that is one link.
        unlinked = np.minimum(reach.searchsorted(index), index)
        reach = np.minimum(reach, sample.n - 1 + unlinked)
    links_ahead = reach - index
    if refusal := limit.refusal(sample.n, int(links_ahead.sum())):
        raise AnalysisError(refusal)
    source = index.repeat(links_ahead)
    offsets = index + 1 - (links_ahead.cumsum() - links_ahead)
    target = np.arange(len(source)) + offsets.repeat(links_ahead)
    vertex = order.argsort(kind="stable").argsort()
    ends = vertex[source], vertex[target % sample.n]
    keys = np.sort(np.minimum(*ends) * sample.n + np.maximum(*ends))
    return sample, np.sort(order), np.column_stack(np.divmod(keys, sample.n))


def edges(values: ArrayLike | Sample, zeta: float, limit: Limit = EXPORT_LIMIT) -> Ints:
    """Every link once, as a pair of rows with the lower first: shape (links, 2)."""
    _, rows, pairs = _network(values, zeta, limit)
    return rows[pairs]


def build(values: ArrayLike | Sample, zeta: float, limit: Limit = EXPORT_LIMIT) -> "igraph.Graph":
    """An igraph graph whose vertices, in row order, have the attributes `row` and `value`."""
    import igraph

    sample, rows, pairs = _network(values, zeta, limit)
    graph = igraph.Graph(n=sample.n)
    graph.add_edges(pairs)
    graph.vs["row"], graph.vs["value"] = rows.tolist(), sample.values[rows].tolist()
    return graph


def _per_row(sample: Sample, graph: "igraph.Graph", per_vertex: ArrayLike) -> Floats:
    """Rearrange values by vertex into values by row, with NaN for missing rows."""
    measures = np.asarray(per_vertex, dtype=np.float64)
    per_row = np.full((sample.size, *measures.shape[1:]), np.nan)
    per_row[graph.vs["row"]] = measures
    return per_row


class Centralities(NamedTuple):
    """One value per row; NaN for a missing row, and where a row has too few links for it.

    Closeness is taken within the row's own cluster. Betweenness counts shortest paths.
    """

    clustering: Floats
    closeness: Floats
    betweenness: Floats


def centralities(values: ArrayLike | Sample, zeta: float) -> Centralities:
    sample = as_sample(values)
    graph = build(sample, zeta, CENTRALITY_LIMIT)
    measures = graph.transitivity_local_undirected(), graph.closeness(), graph.betweenness()
    return Centralities(*(_per_row(sample, graph, measure) for measure in measures))


def graphml(values: ArrayLike | Sample, zeta: float, labels: Sequence[str] | None = None) -> bytes:
    """A GraphML file whose nodes have `row` (from 0), `value`, `degree` and any `label`."""
    sample = as_sample(values)
    if labels is not None and len(labels) != sample.size:
        raise AnalysisError("There must be one label for each value.")
    graph = build(sample, zeta)
    graph["zeta"], graph.vs["degree"] = float(zeta), graph.degree()
    if labels is not None:
        texts = list(labels)
        graph.vs["label"] = [_NOT_IN_XML.sub("\ufffd", str(texts[row])) for row in graph.vs["row"]]
    # igraph writes only to a real file.
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "network.graphml"
        with path.open("wb") as file:
            graph.write_graphml(file)
        return path.read_bytes()

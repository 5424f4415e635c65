"""The network itself: a drawing of it, its links, and each row's place in it."""

from dataclasses import replace
from functools import partial

import numpy as np

from nbfreq_desktop.charts.framing import caption
from nbfreq_desktop.charts.model import Axis, Chart, Layer, Line, Note, Points, ResultTable, Section
from nbfreq_desktop.charts.terms import TERMS, degree_key
from nbfreq_desktop.charts.wording import count
from nbfreq_desktop.engine import Sample, degrees_at, graph
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.isolation import call_in_subprocess
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.topics.shape.estimates import ratio_text, zeta_text
from nbfreq_desktop.topics.shape.headline import peak_estimate
from nbfreq_desktop.topics.shape.histogram import NAMED_OUTLIERS, histogram_window, value_chart
from nbfreq_desktop.topics.shape.naming import row_names

_TIPS = {
    **{TERMS[key].name: TERMS[key].tip for key in ("degree", "share_degree")},
    "Clustering": "The share of the pairs of this row's neighbours that are neighbours too.",
    "Closeness": "1 over the mean number of steps from this row to the others of its cluster.",
    "Betweenness": "How many shortest paths between other rows pass through this one.",
}
#: Up to this many rows, all are named.
_ALL_NAMED = 60
#: Successive multiples of it fill the range from 0 to 1 as evenly as any can.
_GOLDEN_RATIO = (5**0.5 - 1) / 2


def _refusal(analysis: Analysis, limit: graph.Limit) -> str | None:
    result = analysis.result
    return limit.refusal(result.sample.n, 0) or limit.refusal(result.sample.n, result.links)


def _at_ranks(sample: Sample, ranks: np.ndarray) -> np.ndarray:
    """The rows at these ranks. A row with a count takes up that many ranks."""
    below = sample.plain.cumulative
    if sample.weighting == "counts" and below is not None:
        ranks = below.searchsorted(ranks, "right") - 1
    return sample.order[ranks]


def _nodes(sample: Sample, places: np.ndarray) -> Sample:
    """Just these rows, on the sample's scale, and small enough to hand to a child process."""
    return Sample(sample.values[places], period=sample.period).on_scale(sample.log10)


def _every_node(analysis: Analysis, limit: graph.Limit) -> tuple[np.ndarray, Sample]:
    """The place of each node in row order, once the network is known to be within the limit."""
    if refusal := _refusal(analysis, limit):
        raise UserError(refusal)
    sample = analysis.result.sample
    places = np.sort(_at_ranks(sample, np.arange(sample.n)))
    return places, _nodes(sample, places)


def _drawn_size(analysis: Analysis) -> int:
    """All the rows, or as many as keep an even sample of them within the limit."""
    result, limit = analysis.result, graph.DRAWING_LIMIT
    if not _refusal(analysis, limit):
        return result.sample.n
    return int(
        min(limit.rows, result.sample.n, np.sqrt(2 * limit.links / (result.density or 1e-300)))
    )


def _row_labels(analysis: Analysis, rows: np.ndarray, x: np.ndarray, y: np.ndarray) -> list[Layer]:
    """Labels for the notable rows, most important first, since those with no room are dropped."""
    wanted = [analysis.followed_rows]
    if analysis.setup.label is not None:
        wanted += [analysis.mode_rows[:2], analysis.farthest_outliers(NAMED_OUTLIERS)]
        wanted.append(rows if len(rows) <= _ALL_NAMED else rows[[0, -1]])
    where = dict(zip(rows.tolist(), range(len(rows)), strict=True))
    named = [where[row] for row in dict.fromkeys(np.concatenate(wanted).tolist()) if row in where]
    names = row_names(analysis, rows[named], 24)
    return [Note(x[at], y[at], name) for at, name in zip(named, names, strict=True)]


def _drawing(session: Session, progress: Progress) -> list[Chart]:
    """Each row stands at its value, in a cloud that is taller where rows have more links."""
    analysis = session.analysis()
    result, sample, size = analysis.result, analysis.result.sample, _drawn_size(analysis)
    places = _at_ranks(sample, np.linspace(0, sample.n - 1, size).round().astype(np.intp))
    x, rows = sample.values[places], analysis.series.rows_at(places)
    placed = (x > 0) | (not analysis.log_x)
    degrees = degrees_at(sample, result.zeta, x) * placed
    y = (2 * ((np.arange(size) * _GOLDEN_RATIO + 0.5) % 1) - 1) * (
        0.1 + degrees / (degrees.max() or 1)
    )
    links = graph.edges(_nodes(sample, places), result.zeta)
    if sample.period is not None:
        links = links[np.abs(np.diff(x[links])[:, 0]) <= sample.period / 2]
    breaks = np.full((len(links), 1), np.nan)
    path = (np.hstack([along[links], breaks]).ravel() for along in (x, y))
    layers: list[Layer] = [Line(next(path), next(path), "faint", weight=0.3)]
    outlier, peaks = result.outliers[places], result.membership[places]
    weight = 1.0 if size < 300 else 0.7
    for number in np.unique(peaks[placed & ~outlier]).tolist():
        own = (peaks == number) & ~outlier
        layer = Points(x[own], y[own], "muted", "In no peak", weight=weight, rows=rows[own])
        if number:
            found = peak_estimate(result, result.modes[number - 1], analysis.series.column.notation)
            name = f"Peak at {found.centre}" if len(result.modes) > 1 else ""
            # The second colour of the categories is that of the outliers.
            layer = replace(layer, ink=number if number > 1 else 0, name=name)
        layers.append(layer)
    if outlier.any():
        layers.append(
            Points(x[outlier], y[outlier], "outlier", "Outlier", "cross", 1.3, rows[outlier])
        )
    layers += _row_labels(analysis, rows, x, y)
    height = Axis(tip="Height only keeps the rows apart.", limits=(-1.3, 1.3), ticks=())
    chart = value_chart(analysis, height, layers, histogram_window(analysis), analysis.log_x)
    sampled = f"an even sample of {size:,} of the {sample.n:,} rows" if size < sample.n else ""
    cut = "links across the end of the circle are not drawn" if sample.period else ""
    return [replace(chart, caption=caption(sampled, cut, chart.caption))]


DRAWING = Recipe("network", "The network", _drawing, over_values=True)
# Rows times links. Below it, igraph holds the window up for less than a frame or two.
_WORTH_A_PROCESS = 3_000_000


def centrality_table(analysis: Analysis, progress: Progress) -> ResultTable:
    places, nodes = _every_node(analysis, graph.CENTRALITY_LIMIT)
    result = analysis.result
    find = partial(graph.centralities, nodes, result.zeta)
    if nodes.n * result.links > _WORTH_A_PROCESS:
        find = partial(call_in_subprocess, progress, find)
    found = analysis.cache.get("centralities", result, find, progress)
    places, first = np.unique(places, return_index=True)
    columns = {
        "Row": analysis.labels(analysis.series.rows_at(places)),
        "Value": analysis.series.values[places],
        TERMS[degree_key(result)].name: result.degrees[places],
        "Clustering": found.clustering[first],
        "Closeness": found.closeness[first],
        "Betweenness": found.betweenness[first],
    }
    return ResultTable("centralities", "Each row in the network", columns, _TIPS).noted(
        analysis.caveat
    )


def edge_table(analysis: Analysis) -> ResultTable:
    """`source` and `target` are the numbers of the GraphML file's nodes."""
    places, nodes = _every_node(analysis, graph.EXPORT_LIMIT)
    source, target = graph.edges(nodes, analysis.result.zeta).T
    labels = np.array(analysis.labels(analysis.series.rows_at(places)), object)
    columns = {"source": source, "target": target}
    columns |= {"source_label": labels[source], "target_label": labels[target]}
    return ResultTable("links", "Links", columns).noted(analysis.caveat)


def graphml(analysis: Analysis, progress: Progress) -> bytes:
    places, nodes = _every_node(analysis, graph.EXPORT_LIMIT)
    labels = analysis.labels(analysis.series.rows_at(places))
    content = call_in_subprocess(progress, graph.graphml, nodes, analysis.result.zeta, labels)
    return content + (f"<!-- {analysis.caveat} -->\n".encode() if analysis.caveat else b"")


def section(session: Session, progress: Progress) -> Section:
    analysis = session.analysis(progress)
    result, size = analysis.result, _drawn_size(analysis)
    answer = (
        f"At ζ = {zeta_text(analysis)}, {count(result.sample.n, 'row')} are joined by "
        f"{count(result.links, 'link')} into {count(result.cluster_count, 'cluster')}."
    )
    near = f"are within {ratio_text(result.zeta)}" if result.log10 else "differ by at most ζ"
    words = [f"Each point is a row, at its value, and a line joins two rows whose values {near}."]
    if size < result.sample.n:
        words.append(
            f"The whole is too large to draw, so this shows {size:,} rows, evenly spaced in rank."
        )
    unmeasured = _refusal(analysis, graph.CENTRALITY_LIMIT)
    if unmeasured:
        words.append(f"Clustering, closeness and betweenness are left out. {unmeasured}")
    return Section(
        "Network",
        answer,
        " ".join(words),
        figures=[DRAWING.build(session, progress)],
        tables=[] if unmeasured else [centrality_table(analysis, progress)],
    )

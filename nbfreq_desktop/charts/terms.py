"""The plain name and the explanation of every value that the method gives."""

from dataclasses import dataclass

from nbfreq_desktop.charts.model import Axis
from nbfreq_desktop.engine import OutlierRule, Result


@dataclass(frozen=True)
class Term:
    name: str
    tip: str


# The keys are the names used in Python results, JSON and CSV.
TERMS = {
    "n": Term("Values used", "How many rows have a usable number."),
    "missing": Term("Left out", "Rows with no usable number: empty, missing or infinite."),
    "min": Term("Lowest", "The smallest value."),
    "max": Term("Highest", "The largest value."),
    "mean": Term("Mean", "The arithmetic average. Outliers and long tails pull it."),
    "median": Term("Median", "Half of the values lie below it, and half above."),
    "std": Term("SD", "The standard deviation. Outliers and long tails pull it."),
    "peaks": Term(
        "Clear peaks",
        "Places where the values crowd, read from one smooth curve fitted to the counts. A peak "
        "is clear when its probability is 80% or more.",
    ),
    "peak": Term(
        "Peak",
        "Which peak the row belongs to, numbered as in the table of peaks. Outliers and small "
        "separate groups belong to none, which files write as 0.",
    ),
    "mode": Term(
        "Mode",
        "The paper's mode: the value with the most neighbours. For ratings, small counts and "
        "a spike of equal values, the automatic setting takes the most frequent value.",
    ),
    "zeta": Term(
        "Link range ζ",
        "Zeta. Two rows are neighbours when their values differ by at most ζ. A small range "
        "shows detail and noise; a large one smooths both away. On the ratio scale it is a "
        "difference of logarithms to base 10, so 0.3 is a factor of 2.",
    ),
    "selected_zeta": Term(
        "Selected range ζs",
        "The link range that the method chose, from how the largest cluster grows with ζ.",
    ),
    "degree": Term("Neighbours (degree)", "How many other rows lie within ±ζ of this row's value."),
    "share_degree": Term(
        "Share within ζ (degree)", "The share of the weight, from 0 to 1, within ±ζ of this value."
    ),
    "level_rows": Term("Rows with this value", "How many rows have exactly this value."),
    "level_share": Term(
        "Share with this value", "The share of the weight, from 0 to 1, at exactly this value."
    ),
    "class_rows": Term(
        "Rows per class", "A class that is wider or narrower than most is scaled to their width."
    ),
    "class_share": Term(
        "Share per class", "A class that is wider or narrower than most is scaled to their width."
    ),
    "ratio_density": Term(
        "Density per factor of 10",
        "The share of the values per factor of ten, so that on this axis the area under a curve "
        "is 1.",
    ),
    "value_density": Term(
        "Density",
        "The share of the values per unit of the axis, so that the area under a curve is 1 "
        "whatever the number of values and the link range.",
    ),
    "max_degree": Term("Most neighbours", "The highest degree of any row."),
    "pg": Term(
        "Largest cluster pg",
        "The share of all rows, from 0 to 1, in the largest cluster: rows joined to each other "
        "through a chain of neighbours.",
    ),
    "diameter": Term(
        "Diameter D",
        "The most steps from neighbour to neighbour that are needed to cross a cluster. "
        "It measures spread, in units of about ζ.",
    ),
    "avg_path_length": Term(
        "Mean path Lavg",
        "The average number of steps from neighbour to neighbour between two rows of one "
        "cluster. Like the standard deviation it measures spread, here in units of about ζ.",
    ),
    "homogeneity": Term(
        "Homogeneity H",
        "ζ divided by the mode; lower means more alike. It is undefined for data with negative "
        "values, and compares only series of like size measured from the same origin.",
    ),
    "links": Term("Links", "How many pairs of rows are neighbours."),
    "density": Term("Link density", "The share of all possible pairs that are neighbours."),
    "giant_density": Term(
        "Density of largest cluster",
        "The share of the pairs inside the largest cluster that are neighbours.",
    ),
    "clusters": Term("Clusters", "How many separate chains of neighbours there are."),
    "cluster": Term("Cluster", "Which chain of neighbours the row belongs to; 1 is the largest."),
    "outliers": Term(
        "Outliers",
        "Rows cut off from the largest cluster that form no group of their own, unless you have "
        "chosen the IQR or z-score rule.",
    ),
}
OUTLIER_RULES: dict[OutlierRule, Term] = {
    "network": Term("network", "Cut off from the largest cluster, and in no group of their own."),
    "iqr": Term("IQR", "More than 1.5 interquartile ranges beyond a quartile, as in a box plot."),
    "z-score": Term("z-score", "More than 3 standard deviations from the mean."),
}


def degree_key(result: Result) -> str:
    """The term for the height of the curve: a count, or a share if rows are weighted."""
    return "share_degree" if result.sample.plain.weighted else "degree"


def density_key(result: Result) -> str:
    return "ratio_density" if result.log10 else "value_density"


def axis_of(key: str, limits: tuple[float, float] | None = None, log: bool = False) -> Axis:
    """An axis whose label and tooltip are those of a term."""
    whole = key in ("degree", "level_rows", "class_rows", "diameter")
    return Axis(TERMS[key].name, TERMS[key].tip, log, limits, whole=whole)


def tips_by_name() -> dict[str, str]:
    """Tooltips for a table whose headings are the terms' plain names."""
    return {term.name: term.tip for term in TERMS.values()}

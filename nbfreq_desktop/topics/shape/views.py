"""The views of Shape, in the order of their tabs."""

from contextlib import suppress

from nbfreq_desktop.charts.model import Section
from nbfreq_desktop.engine import AnalysisError
from nbfreq_desktop.engine.populations import can_have_populations
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.shape import (
    alternatives,
    figures,
    fitting,
    gallery,
    methods,
    network,
    numbers,
    peaks,
    populations,
)
from nbfreq_desktop.topics.view import View, by_id, has_values


def _main_tables(session: Session, progress: Progress) -> Section:
    analysis = session.analysis(progress)
    outliers = alternatives.outliers_table(analysis, chosen_only=True)
    return Section("", tables=[methods.key_values_table(analysis), outliers])


def _is_on_a_line(session: Session) -> bool:
    return has_values(session) and session.setup.column not in session.setup.periods


def _has_many_values(session: Session) -> bool:
    with suppress(UserError, AnalysisError):
        return _is_on_a_line(session) and can_have_populations(session.analysis().result.sample)
    return False


VIEWS = by_id(
    View(
        "curve",
        "Curve",
        "The distribution, its peaks and its outliers.",
        methods.result_section,
        figures={
            figures.HISTOGRAM: (
                "For each value, the curve gives the number of other rows within ±ζ (its "
                "degree). Peaks are marked with their 95% intervals, where they have any."
            ),
            figures.PG: (
                "The share of the rows in the largest cluster (pg) as the link range ζ grows."
            ),
            figures.PATHS: (
                "The diameter (D) and the mean shortest path (Lavg) of the network as the link "
                "range ζ grows."
            ),
            figures.MORE_SWEEPS["mode"]: "The best-linked value as the link range ζ grows.",
            figures.MORE_SWEEPS[
                "homogeneity"
            ]: "Homogeneity H, which is ζ over the mode, as the link range ζ grows.",
            figures.MORE_SWEEPS[
                "giant_density"
            ]: "The share of linked pairs in the largest cluster as the link range ζ grows.",
            alternatives.FIGURE_ONE: (
                "The same values by the classic methods, and by their network at three link ranges."
            ),
            figures.ALL_METRICS: "Six figures of the network as the link range ζ grows.",
            figures.CONTACT_SHEET: (
                "Each panel gives for each value the number of other rows within ±ζ (its "
                "degree), at one ζ of the sweep."
            ),
        },
        tables={
            "main-figures": (
                "ζ is the link range, pg the share of the rows in the largest cluster, D and "
                "Lavg the longest and the mean shortest path, and H is ζ over the mode."
            ),
            "outliers": "Farthest from the median first.",
        },
        table_builders=dict.fromkeys(("main-figures", "outliers"), _main_tables),
        has_findings=False,
        extends_usual_report=False,
    ),
    View(
        "numbers",
        "Numbers",
        "Mean, SD, percentiles and the reference interval.",
        numbers.section,
        figures={numbers.CUMULATIVE: "The cumulative distribution, with its percentiles marked."},
        tables={
            "numbers": "",
            "numbers-by-group": "Intervals are in brackets.",
            "reference-interval": "The limits of the central 95% of the values.",
            "normality": "",
        },
        applies=_is_on_a_line,
    ),
    View(
        "populations",
        "Populations",
        "The populations that make up the values, and the cut-offs between them.",
        populations.section,
        figures={
            populations.OVERLAY: (
                "The data and the fitted populations, each named by its centre and its share."
            ),
        },
        tables={
            "populations": "A population's centre is its median.",
            "cutoffs": (
                "Misassigned is the share of all rows that the model puts on the wrong side."
            ),
            "population-counts": "How far the BIC of each number lies above the best.",
        },
        applies=_has_many_values,
    ),
    View(
        "evidence",
        "Evidence",
        "Every peak, and how sure it is.",
        peaks.section,
        figures={
            peaks.PEAKS: "The distribution with its 95% band, and each peak with its 95% interval.",
            peaks.HEAT_MAP: (
                "Each line of the map is the degree against value, relative to its highest, as "
                "the link range ζ grows."
            ),
            figures.MORE_SWEEPS["mode"]: "The best-linked value as the link range ζ grows.",
        },
        tables={
            "dip": "",
            "modes": (
                "A peak's share runs from valley to valley, and its probability is the share of"
                " the fitted curves that have it."
            ),
        },
        has_findings=False,
    ),
    View(
        "methods",
        "Other methods",
        "Histograms, KDE and outlier rules.",
        alternatives.section,
        figures={
            alternatives.DENSITIES: (
                "The network-based curve beside classic estimates, all scaled to unit area."
            ),
            alternatives.OUTLIER_RULES: "The values that each of three rules calls outliers.",
        },
        tables={"outlier-rules": ""},
    ),
    View(
        "fit",
        "Fit",
        "Which family of distributions suits the data?",
        fitting.section,
        figures={
            fitting.OVERLAY: "The data beside a distribution fitted by maximum likelihood.",
            fitting.QUANTILES: (
                "Quantiles of the data against those of the fitted distribution; a good fit "
                "follows the line."
            ),
        },
        tables={"fits": "", "parameters": ""},
    ),
    View(
        "network",
        "Network",
        "The rows and their links.",
        network.section,
        figures={
            network.DRAWING: "Each dot is a row, and lines join rows whose values lie within ±ζ.",
        },
        tables={"centralities": ""},
        has_findings=False,
    ),
    View(
        "gallery",
        "Gallery",
        "The method on known distributions.",
        gallery.section,
        figures={
            gallery.ONE: "A simulated sample beside the density that it was drawn from.",
            gallery.TWELVE: "Simulated samples beside the densities that they were drawn from.",
        },
        tables={"gallery": ""},
        applies=lambda session: bool(session.setup.gallery),
    ),
)

"""The populations in a column, and the cut-offs between them."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from nbfreq_desktop.charts.model import (
    Area,
    Chart,
    Layer,
    Line,
    ResultTable,
    Section,
    Span,
    VerticalLine,
)
from nbfreq_desktop.charts.wording import (
    UNDEFINED,
    count,
    listing,
    percent,
    sentence_case,
    with_unit,
)
from nbfreq_desktop.engine import AnalysisError, Populations, clear_peaks
from nbfreq_desktop.engine.classic.mixture_fits import MOST_PARTS
from nbfreq_desktop.engine.intervals import Estimate
from nbfreq_desktop.engine.populations import STRONG
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.tables.model.notation import Notation
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.topics.shape.alternatives import density_chart, grid_over
from nbfreq_desktop.topics.shape.description import bracketed, describe, percent_text
from nbfreq_desktop.topics.shape.estimates import EstimateText, estimate
from nbfreq_desktop.topics.shape.fitting import as_drawn
from nbfreq_desktop.topics.shape.histogram import histogram_window, value_text
from nbfreq_desktop.topics.shape.number_methods import design_phrase
from nbfreq_desktop.wording import count_in_words

#: A headline names this many populations; the table has them all.
_MOST_NAMED = 4
#: Populations stand apart if no cut-off misassigns this share of the rows.
_APART = 0.001
_TIPS = {
    "Centre": "The population's median, which for a normal one is also its mean.",
    "Share": "The share of the fitted rows that the model puts in this population.",
    "Cut-off": "Where a row is as likely to be of the one population as of the other.",
    "Misassigned": "The share of all rows that the model expects on the wrong side of the cut-off.",
    "Behind the best": "The difference in BIC. Under 2 is as good; over 10 is clearly worse.",
}


def _text(analysis: Analysis, value: float, low: float, high: float) -> EstimateText:
    if not np.isfinite(value):
        return EstimateText(UNDEFINED, "")
    notation = Notation(analysis.series.column.notation.clock)
    sample = analysis.result.sample
    if high - low > 2 * (sample.max - sample.min):
        return EstimateText(value_text(analysis, value), "unbounded")
    return estimate(
        value,
        (low, high) if np.isfinite(high - low) else None,
        notation,
        by_ratio=low > 0 and high > 2 * low,
        finer=True,
    )


def _texts(analysis: Analysis, found: Populations, name: str) -> list[EstimateText]:
    """The centres, SDs, shares or cut-offs, as they are written."""
    if name == "cutoff":
        return [_text(analysis, *row) for row in found.cutoffs.values[:, :3].tolist()]
    rows = found.table[[name, f"{name}_low", f"{name}_high"]].values.tolist()
    if name == "share":
        return [percent_text(Estimate(*row)) for row in rows]
    if found.count == 1:
        return [describe(analysis).text(Estimate(*row)) for row in rows]
    return [_text(analysis, *row) for row in rows]


def _overlay(session: Session, progress: Progress) -> list[Chart]:
    analysis = session.analysis(progress)
    found = analysis.populations(progress)
    grid = grid_over(histogram_window(analysis), analysis.log_x)
    curves = as_drawn(analysis, grid, found.densities(grid), found.sample.recorded)
    layers: list[Layer] = []
    centres, shares = (_texts(analysis, found, name) for name in ("centre", "share"))
    for index, curve in enumerate(curves if found.count > 1 else ()):
        name = f"{index + 1}: {centres[index].centre} ({shares[index].centre})"
        part = f"population {index + 1}"
        layers.append(Area(grid, np.zeros(len(grid)), curve, index + 1, name, 0.35, part=part))
    name = "Their sum" if found.count > 1 else found.family
    layers.append(Line(grid, curves.sum(axis=0), "text", name, "dashed", 0.8, part="model"))
    cutoffs = found.cutoffs.dropna(subset="value")
    for index, (value, low, high, _) in enumerate(cutoffs.values.tolist()):
        if np.isfinite(high - low):
            layers.insert(0, Span(*np.clip([low, high], *grid[[0, -1]]), part="cut-off intervals"))
        name = "" if index else "Cut-off"
        layers.append(VerticalLine(value, "muted", name, "dotted", part="cut-offs"))
    chart = density_chart(analysis, layers)
    has_bands = np.isfinite(cutoffs.low).any()
    return [replace(chart, explanation="Grey bands are 95% intervals") if has_bands else chart]


OVERLAY = Recipe("populations", "Populations", _overlay, over_values=True)


def _family_phrase(found: Populations) -> str:
    """As in "lognormal" or "Weibull": a family that is named after a person keeps its capital."""
    is_eponym = found.family in ("Laplace", "Student's t", "Gumbel", "Weibull", "Pareto")
    return found.family if is_eponym else found.family.lower()


def _peaks_seen(analysis: Analysis) -> int:
    return sum(peak.kind != "spike" for peak in clear_peaks(analysis.result))


def _rows_apart(analysis: Analysis, found: Populations) -> int:
    """How many rows lie in spikes of equal values, and so were not fitted."""
    return analysis.result.sample.n - found.sample.n


def headline(analysis: Analysis, found: Populations, lead: str = "") -> str:
    """The populations in a line. A report makes it a whole sentence with a `lead` before them."""
    column = analysis.series.column
    centres, shares, cutoffs = (_texts(analysis, found, n) for n in ("centre", "share", "cutoff"))
    if found.count == 1:
        text = f"one population, centred at {with_unit(centres[0].centre, column)}"
        text += f" (95% interval {centres[0].interval})" if centres[0].interval else ""
    else:
        is_model = found.count > _peaks_seen(analysis)
        overlaps = is_model and not (found.cutoffs.misassigned < _APART).all()
        kind = f"overlapping {_family_phrase(found)}" if overlaps else _family_phrase(found)
        text = count_in_words(found.count, f"{kind} population")
        text = f"a model of {text}" if is_model else text
        if found.count <= _MOST_NAMED:
            named = zip(centres, shares, strict=True)
            text += (
                f": {listing([f'{with_unit(c.centre, column)} ({s.centre})' for c, s in named])}"
            )
        else:
            text += f", from {centres[0].centre} to {with_unit(centres[-1].centre, column)}"
        if found.count == 2 and cutoffs[0].centre != UNDEFINED:
            text += f", with a cut-off at {with_unit(cutoffs[0].centre, column)}"
            text += f" (95% interval {cutoffs[0].interval})" if cutoffs[0].interval else ""
    text = lead + text
    if apart := _rows_apart(analysis, found):
        text = f"apart from {count(apart, 'row')} in a spike of equal values, {text}"
    asked = "" if analysis.setup.view.populations is None else "the number was set by hand"
    misses = "the model fits the data poorly" if found.verdict == "misses" else ""
    return sentence_case("; ".join(filter(None, (text, asked, misses, analysis.caveat)))) + "."


def _explanation(analysis: Analysis, found: Populations) -> str:
    words, seen = [], _peaks_seen(analysis)
    if found.count > max(seen, 1):
        words.append(
            f"The curve shows {count(seen, 'clear peak')}. Peaks are seen, but overlapping "
            "populations are a model: one population of another shape could give the same curve."
        )
    elif found.count > 1:
        words.append(f"The cut-offs and shares assume that each is {_family_phrase(found)}.")
    else:
        words.append(f"The distribution that suits it best is {_family_phrase(found)}.")
    if analysis.setup.view.populations is None:
        behind = {k: bic - found.scores[found.count] for k, bic in found.scores.items()}
        if rivals := [str(k) for k, gap in behind.items() if k != found.count and gap < 2]:
            words.append(f"The data would also bear {' or '.join(rivals)} populations.")
        elif found.count == 1 and len(behind) > 1:
            words.append(
                "No mixture does clearly better, though close populations can pass for one."
            )
        if found.count == MOST_PARTS:
            words.append(f"No more than {MOST_PARTS} were tried.")
    if found.cutoffs.value.isna().any():
        words.append("Where one neighbour outweighs the other all the way, there is no cut-off.")
    if found.sample.censored:
        words.append("The rows beyond a limit count in the fit and in the shares.")
    return " ".join(words)


def _tables(analysis: Analysis, found: Populations) -> list[ResultTable]:
    def cells(name: str) -> list[str]:
        texts = _texts(analysis, found, name)
        return [bracketed(text) for text in texts]

    intervals = "" if found.sample.effective_n is None else ", with 95% intervals"
    columns = {
        "Population": list(range(1, found.count + 1)),
        "Centre": cells("centre"),
        "SD": cells("sd"),
        "Share": cells("share"),
    }
    tables = [ResultTable("populations", f"Populations{intervals}", columns, _TIPS)]  # type: ignore[arg-type]
    if found.count > 1:
        between = {
            "Between": [f"{n} and {n + 1}" for n in range(1, found.count)],
            "Cut-off": cells("cutoff"),
            "Misassigned": [
                UNDEFINED if np.isnan(each) else percent(each, 2) if each >= 1e-4 else "<0.01%"
                for each in found.cutoffs.misassigned
            ],
        }
        tables.append(ResultTable("cutoffs", f"Cut-offs{intervals}", between, _TIPS))
    best = min(found.scores.values())
    scores = [
        {"Populations": parts, "Behind the best": round(bic - best, 1)}
        for parts, bic in found.scores.items()
    ]
    return [
        *tables,
        ResultTable.of_rows("population-counts", "How many populations", scores, _TIPS),
    ]


@dataclass(frozen=True, eq=False)
class PopulationsSection(Section):
    #: How many populations it shows.
    count: int = 1


def section(session: Session, progress: Progress) -> PopulationsSection:
    analysis = session.analysis(progress)
    found = analysis.populations(progress)
    explanation = _explanation(analysis, found)
    finding = headline(analysis, found, f"the values of {analysis.series.title} were described by ")
    return PopulationsSection(
        "Populations",
        headline(analysis, found),
        explanation,
        statement=f"{finding} {explanation}",
        figures=[OVERLAY.build(session, progress)],
        tables=[table.noted(analysis.caveat) for table in _tables(analysis, found)],
        count=found.count,
    )


def record(analysis: Analysis | None) -> dict[str, Any]:
    """What `nbfreq analyze --json` adds from this view; None where none can be fitted."""
    with suppress(AnalysisError):
        if analysis is not None:
            found = analysis.populations()
            own = {"count": found.count, "family": found.family, "verdict": found.verdict}
            tables = {"table": found.table, "cutoffs": found.cutoffs}
            own |= {name: table.to_dict("records") for name, table in tables.items()}
            return {"populations": own | {"headline": headline(analysis, found)}}
    return {"populations": None}


def methods(session: Session, progress: Progress) -> str:
    analysis = session.analysis(progress)
    found = analysis.populations(progress)
    words = [
        "Mixtures of normal and, for positive values, of lognormal distributions were fitted to "
        "the counts in narrow cells by maximum likelihood (McLachlan and Jones, 1988), with weak "
        "priors against vanishing components."
    ]
    if analysis.setup.view.populations is None:
        words.append(
            "There was one population for each clear peak, and one more wherever that lowered the "
            f"BIC (Schwarz, 1978) by {STRONG:g}; single distributions, and mixtures with a common "
            "SD, competed too."
        )
    else:
        words.append("The number of populations was set by the analyst.")
    if found.count > 1:
        words.append("A cut-off was the value at which two neighbours were equally probable.")
    if found.sample.effective_n is not None and found.count == 1:
        words.append("The centre of a single population was its median.")
    elif found.sample.effective_n is not None:
        allowed = design_phrase(found.sample)
        words.append(
            "Wald intervals took the number of populations as given"
            + (f", and allowed for {allowed}." if allowed else ".")
        )
    if apart := _rows_apart(analysis, found):
        words.append(f"The fit left out {count(apart, 'row')} in spikes of equal values.")
    return " ".join(words)

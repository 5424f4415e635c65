"""A comparison's results under the names that Python and JSON use."""

from dataclasses import asdict
from typing import Any

from nbfreq_desktop.engine.compare import STATISTICS
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.compare import statement, verdict
from nbfreq_desktop.topics.compare.results.comparison import compare
from nbfreq_desktop.topics.compare.results.differences import tests_of
from nbfreq_desktop.topics.shape.record import record as series_record

# No paper prints a smaller p, and out there the last digits of a statistic move it many times.
_LEAST_P = 1e-6
_MOST_SAVED_PAIRS = 200


def record(session: Session) -> dict[str, Any]:
    tested, comparison = tests_of(session), compare(session)
    found = tested.found
    groups = found.groups.to_dict("records")
    for group, analysis in zip(groups, comparison.analyses, strict=True):
        group["modes"] = series_record(analysis)["modes"]
    effects = zip((*comparison.factors, "interaction"), tested.effects, strict=False)
    return {
        "column": session.setup.column if comparison.factors else None,
        "by": comparison.factors,
        "log10": found.log10,
        "geometric": found.geometric,
        "paired_by": (tested.paired_by or "row") if found.paired.any() else None,
        "reference": tested.reference,
        "p_same_distribution": found.p_same_distribution,
        "groups": groups,
        "pairs": found.pairs.to_dict("records"),
        "effects": [{"effect": name, **asdict(effect)} for name, effect in effects],
        "headline": verdict.headline(comparison, tested),
        "sentence": statement.results_sentence(comparison, tested),
        "notes": [*verdict.left_out(comparison), *verdict.warnings(comparison, tested)],
    }


def saved_figures(
    session: Session, progress: Progress = silent
) -> dict[str, dict[str, float | None]]:
    """The differences and p-values that a study file records, under headings for its reader."""
    tested = tests_of(session, progress)
    found, saved = tested.found, dict[str, dict[str, float | None]]()
    if found.overall is not None:
        overall = {"p_of_the_overall_test": found.overall.p}
        names = ("first_factor", "second_factor", "interaction")
        overall |= {f"p_of_the_{name}": e.p for name, e in zip(names, tested.effects, strict=False)}
        saved["All series together"] = {key: max(p, _LEAST_P) for key, p in overall.items()}
    for pair, (first, second) in enumerate(found.couples[:_MOST_SAVED_PAIRS]):
        figures = saved[f"{found.names[second]} against {found.names[first]}"] = {}
        for statistic in STATISTICS:
            own = found[statistic.name]
            gap = f"{'ratio' if found.log10 else 'difference'}_in_{statistic.name}"
            figures[gap] = float(own.difference[pair])
            figures[f"lower_limit_of_the_{gap}"] = float(own.low[pair])
            figures[f"upper_limit_of_the_{gap}"] = float(own.high[pair])
            figures[f"adjusted_p_of_the_{gap}"] = float(own.p_adjusted[pair].clip(_LEAST_P))
    return saved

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

# No paper prints a smaller p, and so small a one changes with a test statistic's last digits.
_LEAST_P = 1e-6
_MOST_SAVED_PAIRS = 200


def record(session: Session) -> dict[str, Any]:
    """What `nbfreq compare --json` prints."""
    tests, comparison = tests_of(session), compare(session)
    differences = tests.differences
    groups = differences.groups.to_dict("records")
    for group, analysis in zip(groups, comparison.analyses, strict=True):
        group["modes"] = series_record(analysis)["modes"]
    effects = zip((*comparison.factors, "interaction"), tests.effects, strict=False)
    return {
        "column": session.setup.column if comparison.factors else None,
        "by": comparison.factors,
        "log10": differences.log10,
        "geometric": differences.geometric,
        "paired_by": (tests.paired_by or "row") if differences.paired.any() else None,
        "reference": tests.reference,
        "p_same_distribution": differences.p_same_distribution,
        "groups": groups,
        "pairs": differences.pairs.to_dict("records"),
        "effects": [{"effect": name, **asdict(effect)} for name, effect in effects],
        "headline": verdict.headline(comparison, tests),
        "sentence": statement.results_sentence(comparison, tests),
        "notes": [*verdict.left_out(comparison), *verdict.warnings(comparison, tests)],
    }


def comparison_saved_values(
    session: Session, progress: Progress = silent
) -> dict[str, dict[str, float | None]]:
    """The differences and p-values that a study file records, under headings for its reader."""
    tests = tests_of(session, progress)
    differences, saved = tests.differences, dict[str, dict[str, float | None]]()
    if differences.overall is not None:
        overall = {"p_of_the_overall_test": differences.overall.p}
        names = ("first_factor", "second_factor", "interaction")
        overall |= {f"p_of_the_{name}": e.p for name, e in zip(names, tests.effects, strict=False)}
        saved["All series together"] = {key: max(p, _LEAST_P) for key, p in overall.items()}
    for pair, (first, second) in enumerate(differences.pair_indices[:_MOST_SAVED_PAIRS]):
        values = saved[f"{differences.names[second]} against {differences.names[first]}"] = {}
        for statistic in STATISTICS:
            contrasts = differences[statistic.name]
            key = f"{'ratio' if differences.log10 else 'difference'}_in_{statistic.name}"
            values[key] = float(contrasts.difference[pair])
            values[f"lower_limit_of_the_{key}"] = float(contrasts.low[pair])
            values[f"upper_limit_of_the_{key}"] = float(contrasts.high[pair])
            values[f"adjusted_p_of_the_{key}"] = float(contrasts.p_adjusted[pair].clip(_LEAST_P))
    return saved

"""A comparison's results under the names that Python and JSON use."""

from typing import Any

from nbfreq_desktop.engine.compare.statistics import ALWAYS_LISTED
from nbfreq_desktop.progress import Progress, silent
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.compare import caveats, statement, verdict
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
    for group, compared in zip(groups, comparison.analysed, strict=True):
        group["modes"] = series_record(compared.analysis)["modes"] if compared.analysis else []
    effects = zip((*comparison.factors, "interaction"), tests.contrasts.factors, strict=False)
    return {
        "column": session.setup.column if comparison.factors else None,
        "by": comparison.factors,
        **comparison.roles.record(),
        "statistic": differences.statistic,
        "test": differences.test,
        "p": differences.p,
        "log10": differences.log10,
        "geometric": differences.geometric,
        "paired_by": tests.paired_by,
        "reference": tests.reference,
        "p_same_distribution": differences.p_same_distribution,
        "groups": groups,
        "pairs": differences.pairs.to_dict("records"),
        "effects": [
            {"effect": name, "f": test.statistic, "freedom": test.freedom, "p": test.p}
            for name, test in effects
        ],
        "headline": verdict.headline(tests),
        "sentence": " ".join(statement.results_sentences(tests)),
        "notes": [*caveats.notes(tests), *caveats.warnings(comparison)],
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
        overall |= {
            f"p_of_the_{name}": e.p for name, e in zip(names, tests.contrasts.factors, strict=False)
        }
        saved["All series together"] = {key: max(p, _LEAST_P) for key, p in overall.items()}
    for pair, (first, second) in enumerate(differences.pair_indices[:_MOST_SAVED_PAIRS]):
        values = saved[f"{differences.names[second]} against {differences.names[first]}"] = {}
        for statistic in dict.fromkeys((*ALWAYS_LISTED, tests.statistic)):
            contrasts = differences[statistic.name]
            key = f"{'ratio' if contrasts.is_ratio else 'difference'}_in_{statistic.name}"
            names = key, f"lower_limit_of_the_{key}", f"upper_limit_of_the_{key}"
            values |= zip(names, contrasts.pairs[pair].difference, strict=True)
            values[f"adjusted_p_of_the_{key}"] = float(contrasts.p_adjusted[pair].clip(_LEAST_P))
    return saved

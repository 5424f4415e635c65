"""How a record was analysed, as the Methods of a paper word it."""

from nbfreq_desktop.charts.wording import (
    count,
)
from nbfreq_desktop.engine.time.changes import FEWEST_SUBJECTS, FEWEST_TIMES
from nbfreq_desktop.topics.time.results.findings import SeriesFinding
from nbfreq_desktop.topics.time.results.record import Record

CYCLES = (
    "A cycle was taken to repeat if the Bayesian information criterion (Schwarz, 1978) favoured a "
    "harmonic regression with AR(1) errors over one without harmonics."
)


def changes_paragraph(record: Record, findings: list[SeriesFinding]) -> str:
    """The sentences for a Methods section."""
    whole, tested = record.whole, [each.changes for each in findings if each.changes]
    span = record.between(*record.span)
    words = [f"The record had {count(len(whole.values), 'reading')}, from {span}."]
    if not tested:
        return words[0]
    if record.every or any(len(each.levels.times) < len(each.values) for each in record.series):
        words.append(f"Readings of one {record.every or 'time'} were averaged.")
    if whole.log10:
        words.append("Their logarithms were analysed.")
    if any(each.levels.subjects > 1 for each in tested):
        words.append(f"Each {record.noun.singular}'s own level was taken out.")
    if any(each.levels.subjects >= FEWEST_SUBJECTS for each in tested):
        words.append(
            f"The slope within {record.noun.plural} was tested by Student's t, with a variance "
            f"clustered by {record.noun.singular}."
        )
    if any(each.cycles for each in tested):
        words.append("Cycles were removed by harmonic regression.")
    if any(len(each.levels.times) >= FEWEST_TIMES for each in tested):
        words.append(
            "A line, a quartic curve and up to ten steps, placed by binary segmentation (Scott and "
            "Knott, 1974), were fitted to the normal scores of the ranks. A change was accepted if "
            "its likelihood, less a penalty, exceeded that of ARMA(1, 1) noise about one level, "
            "so its p-value is approximate. Slopes were by least squares, "
            "and the interval for the time of a step by the likelihood ratio (Siegmund, 1988)."
        )
    if len(findings) > 1:
        words.append(f"P-values were multiplied by {len(findings)}, the number of series.")
    return " ".join(words)

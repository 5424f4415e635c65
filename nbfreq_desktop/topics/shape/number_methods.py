"""How the numbers of a series were worked out, as the methods of a paper say it."""

from nbfreq_desktop.charts.wording import (
    listing,
)
from nbfreq_desktop.engine import Sample
from nbfreq_desktop.engine.classic.percentiles import (
    is_in_classes,
)
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.limits import estimator
from nbfreq_desktop.topics.shape.description import describe


def design_phrase(sample: Sample, with_censoring: bool = False) -> str:
    """What intervals allowed for, as in "the weights and the subjects"; empty for plain rows."""
    design = sample.design
    allowed = {
        "the weights": design.weighting == "weights",
        "the likeness of rows within a subject": design.is_clustered,
        "the autocorrelation in time": design.is_series,
        "the censoring": with_censoring and sample.censored > 0,
    }
    return listing([name for name, applies in allowed.items() if applies])


def percentile_methods(session: Session, progress: Progress) -> str:
    sample = session.analysis(progress).result.sample
    text = "Percentiles were interpolated linearly between the sorted values"
    if sample.censored:
        text = f"Percentiles were those of {estimator(sample)}"
    elif is_in_classes(sample):
        text = "Percentiles were interpolated within the classes"
    elif sample.plain.weighted:
        text = "Percentiles were those of the weighted values"
    if sample.effective_n is None:
        return f"{text}."
    text += ", with distribution-free intervals between order statistics."
    if allowed := design_phrase(sample, with_censoring=True):
        text += f" Their effective sample size (Korn and Graubard, 1998) allowed for {allowed}."
    return text


def table_methods(session: Session, progress: Progress) -> str:
    found = describe(session.analysis(progress))
    words = [percentile_methods(session, progress)]
    if found.sample.effective_n is not None:
        if found.moments.sd:
            allowed = design_phrase(found.sample)
            words.append(
                "Means had Student's intervals, and the SD and CV jackknife intervals on the log "
                "scale" + (f", with variances that allowed for {allowed}." if allowed else ".")
            )
        if found.threshold is not None:
            words.append("The share above a threshold had a Clopper–Pearson interval.")
    return " ".join(words)


def reference_methods(session: Session, progress: Progress) -> str:
    sample = session.analysis(progress).result.sample
    if design_phrase(sample, with_censoring=True):
        text = "Reference limits were the 2.5th and 97.5th percentiles, with 90% intervals."
        return f"{text} {percentile_methods(session, progress)}"
    return "Reference limits and their 90% intervals were found by the rank method (CLSI, 2010)."


NORMALITY_METHODS = "Normality was tested by the W test (Shapiro and Wilk, 1965)."

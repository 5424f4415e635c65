"""The report on the shape of one column."""

from nbfreq_desktop.charts.wording import sentence_case
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.report.analyses.kind import (
    AnalysisKind,
    AnalysisText,
    OutlineEntry,
    column_title,
    filters_fact,
    non_empty,
    weighting_fact,
)
from nbfreq_desktop.topics.shape import figures, methods, number_methods, populations, summary
from nbfreq_desktop.topics.shape.estimates import zeta_text
from nbfreq_desktop.topics.shape.findings import further_findings, main_finding
from nbfreq_desktop.topics.shape.worth import is_dependent

# Beyond this many rows, the paths at every ζ take longer than all the rest of a short report.
_MOST_ROWS_FOR_PATHS = 200_000
_FITS = (
    "Distributions were fitted by maximum likelihood, that of intervals where the values were "
    "rounded or censored."
)
_DIP = (
    "Unimodality was tested by the dip test (Hartigan and Hartigan, 1985), with rounded values "
    "spread over their step."
)


def _name(study: Study) -> str:
    return ", ".join(filter(None, (column_title(study), study.setup.group)))


def _text(session: Session, progress: Progress) -> AnalysisText:
    analysis = session.analysis(progress)
    result = analysis.result
    has_sample_size = result.sample.effective_n is not None
    chosen_by = "set by the analyst" if result.reason == "user" else "chosen by the method"
    zeta_fact = f"link range ζ = {zeta_text(analysis)}, {chosen_by}"
    facts = non_empty(
        f"n = {result.n:,}" if has_sample_size else "",
        weighting_fact(session),
        "ratio scale" if result.log10 else "",
        filters_fact(session),
        analysis.caveat,
    )
    methods_text = methods.methods_paragraph(analysis)
    if shares := summary.share_sentence(analysis):
        methods_text += f" {sentence_case(shares)}"
    if not is_dependent(result) and (roles := summary.roles_allowed_for(analysis)):
        methods_text += f" {roles}"
    if result.missing or session.setup.filters:
        methods_text += f" The column had {analysis.account}."
    findings = non_empty(main_finding(analysis), further_findings(analysis))
    return AnalysisText(findings, facts, methods_text, zeta_fact)


def _outline(session: Session, progress: Progress) -> list[OutlineEntry]:
    result = session.analysis(progress).result
    entries: list[OutlineEntry] = [(figures.HISTOGRAM,)]
    if len(result.modes) > 1:
        entries.append("modes")
    if len(result.sample.sorted) <= _MOST_ROWS_FOR_PATHS:
        entries.append((figures.PG, figures.PATHS))
    else:
        entries.append((figures.PG,))
    return [*entries, "main-figures", "outliers"]


COLUMN = AnalysisKind(
    place="shape",
    is_in_focus=lambda session, place: True,
    name=_name,
    text=_text,
    outline=_outline,
    extra_methods={
        **dict.fromkeys(("fit", "q-q", "fits", "parameters"), lambda session, progress: _FITS),
        "cumulative": number_methods.percentile_methods,
        **dict.fromkeys(("numbers", "numbers-by-group"), number_methods.table_methods),
        "reference-interval": number_methods.reference_methods,
        "normality": lambda session, progress: number_methods.NORMALITY_METHODS,
        **dict.fromkeys(("populations", "cutoffs", "population-counts"), populations.methods),
        "dip": lambda session, progress: _DIP,
    },
)

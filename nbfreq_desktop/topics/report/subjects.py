"""What a figure or table is about: its name, what was found, and how."""

from contextlib import suppress
from dataclasses import dataclass

from nbfreq_desktop import __version__
from nbfreq_desktop.assets import APP_NAME
from nbfreq_desktop.charts.wording import count, listing, sentence_case, shorten
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.model import Study
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.pins import About
from nbfreq_desktop.topics.compare import orbits, phrases, statement, trends, verdict
from nbfreq_desktop.topics.compare.results.comparison import compare, compared_columns
from nbfreq_desktop.topics.compare.results.differences import tests_of
from nbfreq_desktop.topics.map import description
from nbfreq_desktop.topics.map import methods as map_methods
from nbfreq_desktop.topics.map.results import inputs
from nbfreq_desktop.topics.map.sections import groups
from nbfreq_desktop.topics.shape import methods, summary
from nbfreq_desktop.topics.shape.estimates import zeta_text


@dataclass(frozen=True)
class Subject:
    #: The headline first.
    findings: tuple[str, ...]
    #: What a caption must say for its figure to stand alone.
    facts: tuple[str, ...]
    methods: str


def name_of(study: Study, about: About) -> str:
    """From the set-up alone, so that a list can show it at once."""
    setup, name = study.setup, study.table.name
    if about == "column":
        name = ", ".join(filter(None, (setup.column, setup.group)))
    elif about == "comparison" and setup.comparing.factors:
        name = f"{setup.column} by {listing(setup.comparing.factors)}"
    elif about == "comparison" and (names := compared_columns(study)):
        name = listing(names) if len(names) <= 3 else f"{names[0]} to {names[-1]}"
    with suppress(ValueError):  # a filter that no longer fits; the report says so
        if chosen := "; ".join(each.describe(study.table) for each in setup.filters):
            name += f" ({shorten(chosen, 60)})"
    return name


def _facts(*facts: str) -> tuple[str, ...]:
    return tuple(filter(None, facts))


def _rows_chosen(session: Session) -> str:
    setup = session.setup
    chosen = [each.describe(session.study.table) for each in setup.filters]
    return f"rows chosen by: {', '.join(chosen)}" if chosen else ""


def _weighted(session: Session) -> str:
    weighting = session.setup.weighting
    if weighting is None:
        return ""
    how = "weighted by" if weighting.kind == "weights" else f"{weighting.kind} from"
    return f"{how} {weighting.column}"


def _column(session: Session, progress: Progress) -> Subject:
    analysis = session.analysis(progress)
    result, basic = analysis.result, summary.basic_figures(analysis)
    headline, *words = summary.in_words(analysis)
    words = [each for each in words if each != summary.how_zeta_was_chosen(analysis)]
    sized = result.sample.effective_n is not None
    spread = f"median {basic['median']}, SD {basic['std']}"
    words.insert(0, f"{f'n = {result.n:,}, {spread}' if sized else sentence_case(spread)}.")
    how = "set by the analyst" if result.reason == "user" else "chosen by the method"
    facts = _facts(
        f"n = {result.n:,}" * sized,
        _weighted(session),
        "ratio scale" * result.log10,
        f"link range ζ = {zeta_text(analysis)}, {how}",
        _rows_chosen(session),
        analysis.caveat,
    )
    how = methods.methods_paragraph(analysis)
    if result.missing or session.setup.filters:
        how += f" The column had {analysis.account}."
    return Subject((headline, " ".join(words)), facts, how)


def _comparison(session: Session, progress: Progress) -> Subject:
    comparison, tested = compare(session, progress), None
    try:
        tested = tests_of(session, progress)
        words = [
            verdict.headline(comparison, tested),
            statement.results_sentence(comparison, tested),
        ]
    except UserError as refusal:
        words = [str(refusal)]
    words += [" ".join([*verdict.left_out(comparison), *verdict.warnings(comparison, tested)])]
    if (
        comparison.timeline is not None
        and comparison.alike
        and (over := trends.in_words(comparison, progress))
    ):
        # The sentence of results repeats the headline, which now gives way to the trend.
        words = [over[0], " ".join(over[1:]), *words[tested is not None :]]
    sizes = [each.result.n for each in comparison.analyses]
    low, high = min(sizes), max(sizes)
    facts = _facts(
        f"{len(sizes):,} series, n = {low:,}{f' to {high:,}' * (high > low)} each",
        _weighted(session),
        "ratio scale" * bool(comparison.log10),
        phrases.zeta_rule(comparison),
        _rows_chosen(session),
        phrases.caveat_of(comparison),
    )
    how = f"{methods.of_several(comparison.analyses)} {statement.methods(session, progress)}"
    return Subject(tuple(filter(None, words)), facts, how)


def _map(session: Session, progress: Progress) -> Subject:
    paragraph, items = map_methods.paragraph(session, progress), inputs.items(session)
    facts = _facts(f"n = {description.noun(session, len(items))}", _rows_chosen(session))
    used = [*inputs.choices(session).columns, *inputs.choices(session).roles]
    prepared = methods.preparation(session.setup, session.study.table, used)
    begun = f"{count(session.study.table.rows, 'row')} were analysed in {APP_NAME} {__version__}."
    findings = groups.headline(session), groups.agreement(session)
    return Subject(tuple(filter(None, findings)), facts, " ".join([begun, *prepared, paragraph]))


_FITS = (
    "Distributions were fitted by maximum likelihood, that of intervals where the values were "
    "rounded."
)
_DIP = (
    "Unimodality was tested by the dip test (Hartigan and Hartigan, 1985), with rounded values "
    "spread over their step."
)


def further_methods(key: str, session: Session, progress: Progress) -> str:
    """For a figure or table that goes beyond its subject's own methods."""
    match key:
        case "fit" | "q-q" | "fits" | "parameters":
            return _FITS
        case "dip":
            return _DIP
        case "compare-trends" | "compare-network" if (
            compare(session, progress).timeline is not None
        ):
            return " ".join(trends.methods(compare(session), progress))
        case "orbits" | "orbit-paths":
            return orbits.methods(session, progress)
    return ""


def subject_of(session: Session, about: About, progress: Progress) -> Subject:
    make = {"column": _column, "comparison": _comparison, "map": _map}[about]
    return session.cache.get(
        f"subject {about}", session.study, lambda: make(session, progress), progress
    )

"""The report's main result, and a methods paragraph that is ready to paste."""

from collections.abc import Sequence

from nbfreq_desktop import __version__
from nbfreq_desktop.assets import APP_NAME
from nbfreq_desktop.charts.model import ResultTable, Section
from nbfreq_desktop.charts.terms import TERMS
from nbfreq_desktop.charts.wording import (
    amount,
    count,
    listing,
    number,
    percent,
    whole_percent,
    with_unit,
)
from nbfreq_desktop.engine import Peak, clear_peaks
from nbfreq_desktop.engine.outliers import GROUP_ROWS
from nbfreq_desktop.engine.peaks.reading import CLEAR
from nbfreq_desktop.progress import Progress, stages
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.study.data.series import LIMITS_WORDING
from nbfreq_desktop.study.derivation.deriving import steps_behind
from nbfreq_desktop.study.derivation.naming import names_in
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.model import Setup
from nbfreq_desktop.study.setup.steps import Correction, Rename, Unit
from nbfreq_desktop.tables import Table
from nbfreq_desktop.topics.shape.alternatives import outliers_table
from nbfreq_desktop.topics.shape.estimates import ratio_text, zeta_text
from nbfreq_desktop.topics.shape.figures import HISTOGRAM, PATHS, PG
from nbfreq_desktop.topics.shape.headline import has_a_shape, headline, peak_estimate, whole_of
from nbfreq_desktop.topics.shape.histogram import value_text
from nbfreq_desktop.topics.shape.record import record
from nbfreq_desktop.topics.shape.summary import (
    basic_statistics,
    explanation,
    how_zeta_was_chosen,
    network_statistics,
)

_METHOD = f"network-based frequency analysis (Derrible and Ahmad, 2015) in {APP_NAME} {__version__}"
# Series of one quantity are rounded alike, so the first few tell how the peaks of all were read.
_SERIES_SAMPLED = 50
_CHOICES = {
    "plateau": "the first of {sweep} at which the largest cluster held at least {least} of "
    "{whole} and its share (pg) was stable for {window} steps",
    "noise floor": "the smallest of {sweep} above the noise floor for this sample size",
    "longest plateau": "the start of the longest plateau in the share of the largest cluster (pg) "
    "over {sweep}, since pg was never stable for {window} steps",
    "steps": "set from the step between the values, which are discrete",
    "constant": "nominal, since all values are equal",
}
_KINDS = {"peak": "a peak", "edge": "a pile-up at the edge", "spike": "a spike of equal values"}
_OUTLIERS = {
    "network": "values outside the largest cluster that formed no separate group",
    "iqr": "values more than 1.5 interquartile ranges beyond a quartile",
    "z-score": "values more than 3 standard deviations from the mean",
}


def preparation(setup: Setup, table: Table, used: Sequence[str]) -> list[str]:
    """What was done to the columns that a result rests on, and how its rows were chosen."""
    steps = steps_behind(setup.steps, [*used, *names_in((setup.filters, setup.weighting))])
    said = [s.describe(table) for s in steps if not isinstance(s, Correction | Rename | Unit)]
    if cells := {(s.column, s.row) for s in steps if isinstance(s, Correction)}:
        said.insert(0, f"{count(len(cells), 'cell')} corrected by hand")
    words = [f"The data were prepared as follows: {'; '.join(said)}."] if said else []
    if filters := "; ".join(each.describe(table) for each in setup.filters):
        words.append(f"Rows were chosen as follows: {filters}.")
    return words


def _limit_sentences(analysis: Analysis) -> list[str]:
    series, words = analysis.series, []
    if series.column.limited and (analysis.caveat or series.limits != "omit"):
        words.append(f"Entries given only as a limit {LIMITS_WORDING[series.limits]}.")
        if analysis.caveat and series.limits != "omit":
            words.append(f"Entries below an unstated limit {LIMITS_WORDING['omit']}.")
    return words


def _data_sentences(analysis: Analysis) -> list[str]:
    result, series, setup = analysis.result, analysis.series, analysis.setup
    sample, weight = result.sample, series.weighting and f"“{series.weighting.column}”"
    size = f"{result.n:,} classes" if sample.effective_n is None else f"n = {result.n:,}"
    words = [f"The distribution of {series.title} ({size}) was examined by {_METHOD}."]
    words += preparation(setup, series.table, [series.column.name, *setup.comparing.factors])
    words += _limit_sentences(analysis)
    if sample.weighting == "counts":
        words.append(f"Each row stood for as many observations as its count in {weight}.")
    elif sample.effective_n is None:
        words.append("The data were amounts by class, which give no sample size and no intervals.")
    elif sample.weighting == "weights":
        effective = number(sample.effective_n, 3)
        words.append(
            f"Rows were weighted by {weight}, with an effective sample size (Kish) of {effective}."
        )
    if sample.period is not None:
        period = amount(sample.period, series.column.notation)
        words.append(f"The values were treated as circular, with a period of {period}.")
    if result.log10:
        zeros = f"; the {count(sample.zeros, 'zero')} stood apart" if sample.min == 0 else ""
        words.append(f"Values were analysed on a log scale, and are given in their units{zeros}.")
    return words


def _network_sentences(analysis: Analysis) -> list[str]:
    result, preset = analysis.result, analysis.setup.settings.preset
    how = "set by the analyst"
    if result.reason != "user":
        choice = result.choice
        ends = (zeta_text(analysis, end, ratio=False) for end in choice.zetas[[0, -1]])
        how = _CHOICES[result.reason].format(
            sweep=f"{count(choice.steps, 'value')} of ζ from {' to '.join(ends)}",
            least=percent(choice.min_pg),
            whole="the main body of the data" if preset == "automatic" else "the values",
            window=choice.window,
        )
    zeta = zeta_text(analysis, ratio=False)
    link = f"they differed by at most ζ = {zeta}"
    if result.log10:
        link = f"their log10 differed by at most ζ = {zeta} ({ratio_text(result.zeta)})"
    facts = [f"pg = {number(result.pg)}", f"diameter D = {result.diameter:,}"]
    if result.avg_path_length is not None:
        facts.append(f"mean shortest path Lavg = {number(result.avg_path_length)}")
    if result.homogeneity is not None:
        facts.append(f"homogeneity H = {number(result.homogeneity, 3)}")
    weighted = result.sample.plain.weighted
    degree = f"{percent(result.max_degree)} of the weight" if weighted else f"{result.max_degree:,}"
    mode = "most frequent value" if analysis.result.mode_is_commonest else "value of highest degree"
    return [
        f"Two values were linked when {link}, which was {how} (preset “{preset}”).",
        f"The network had {listing(facts)}.",
        f"The mode, the {mode}, was {value_text(analysis, result.mode)}, and the highest degree "
        f"{degree}.",
    ]


def _peak_phrase(analysis: Analysis, peak: Peak) -> str:
    result = analysis.result
    found = peak_estimate(result, peak, analysis.series.column.notation)
    facts = [f"95% interval {found.interval}"] if found.interval else []
    if len(result.modes) > 1:
        facts.append(f"{whole_percent(peak.share)} of {whole_of(result)}")
    if not peak.clear:
        facts.append(f"tentative, probability {whole_percent(peak.probability)}")
    kind = _KINDS["peak" if result.discrete else peak.kind]
    return f"{kind} at {with_unit(found.centre, analysis.series.column)}" + (
        f" ({'; '.join(facts)})" if facts else ""
    )


def _how_peaks_were_read(discrete: bool) -> str:
    levels = " at each level, taken as equally far apart," if discrete else ""
    return (
        f"Peaks and their 95% intervals were read from draws of a smooth curve, fitted to the "
        f"counts{levels} with penalised B-splines (Eilers and Marx, 1996); a peak was called clear "
        f"if it stood out in at least {CLEAR:.0%} of the draws."
    )


def _peak_sentences(analysis: Analysis) -> list[str]:
    result, rounding = analysis.result, analysis.result.sample.rounding
    if result.form == "constant":
        return []
    words = [_how_peaks_were_read(result.discrete)]
    if rounding.step is not None and not result.discrete:
        step = amount(rounding.step, analysis.series.column.notation, 3)
        if rounding.heaped:
            words.append(f"Since some values were favoured, all were pooled in steps of {step}.")
        else:
            words.append(f"Values were taken to be rounded to steps of {step}.")
    if result.favoured and (scatter := round(result.overdispersion, 1)) > 1:
        words.append(f"The counts scattered more than by chance, and were divided by {scatter:g}.")
    if result.form == "flat":
        return [*words, "The distribution was flat, with no peak."]
    peaks = [*clear_peaks(result), *(p for p in result.modes if not p.clear and p.kind != "flat")]
    found = listing([_peak_phrase(analysis, peak) for peak in peaks])
    return [*words, f"There was {found}."] if has_a_shape(result) else []


def _outlier_sentence(analysis: Analysis) -> str:
    result, settings = analysis.result, analysis.setup.settings
    rule = _OUTLIERS[settings.outlier_rule]
    if settings.outlier_rule == "network":
        rule += f" of {GROUP_ROWS} or more"
        rule += " and did not continue a tail" if settings.preset == "automatic" else ""
    elif result.log10:
        rule += ", on the logarithmic scale"
    found = {0: "there was none", 1: "there was one"}.get(
        result.outlier_count, f"there were {result.outlier_count:,}"
    )
    return f"Outliers were {rule}; {found}."


def methods_paragraph(analysis: Analysis) -> str:
    parts = (_data_sentences, _network_sentences, _peak_sentences)
    return " ".join(
        [*(each for part in parts for each in part(analysis)), _outlier_sentence(analysis)]
    )


def methods_for_several(analyses: Sequence[Analysis]) -> str:
    """The methods paragraph for the series of a comparison."""
    first, setup = analyses[0], analyses[0].setup
    names = list(dict.fromkeys(each.series.column.name for each in analyses))
    quantity = first.series.quantity if len(names) == 1 else count(len(names), "column")
    words = [
        f"The distributions of {quantity} were examined by {_METHOD}, in which two values are "
        "linked when they differ by at most ζ."
    ]
    words += preparation(setup, first.series.table, [*names, *setup.comparing.factors])
    words += dict.fromkeys(sentence for each in analyses for sentence in _limit_sentences(each))
    if weighting := first.series.weighting:
        words.append(f"The {weighting.kind} were those of “{weighting.column}”.")
    if setup.comparing.hidden_groups and setup.comparing.by:
        words.append(f"These groups were left out: {listing(setup.comparing.hidden_groups)}.")
    if setup.comparing.zeta is None or not setup.comparing.shared:
        words.append(
            f"ζ was chosen from the growth of the largest cluster "
            f"(preset “{setup.settings.preset}”)."
        )
    kinds = dict.fromkeys(each.selected.discrete for each in analyses[:_SERIES_SAMPLED])
    return " ".join([*words, *map(_how_peaks_were_read, kinds)])


def key_values_table(analysis: Analysis) -> ResultTable:
    """The main statistics in one row, as a paper would print them."""
    sample = analysis.result.sample
    basic, network = basic_statistics(analysis), network_statistics(analysis)
    row = {"n": basic["n"]} if sample.effective_n is not None else {}
    row |= {
        "Lowest": value_text(analysis, sample.min),
        "Median": basic["median"],
        "Highest": value_text(analysis, sample.max),
        "Mean": value_text(analysis, sample.mean),
        "SD": basic["std"],
        "Mode": value_text(analysis, analysis.result.mode),
        "ζ": network["zeta"],
        "pg": network["pg"],
        "D": network["diameter"],
        "Lavg": network["avg_path_length"],
        "H": network["homogeneity"],
    }
    return ResultTable.of_rows("main-figures", "Key figures", [row], {})


def result_section(session: Session, progress: Progress) -> Section:
    analysis = session.analysis()
    values = record(analysis)
    rows = [
        {"Figure": TERMS[key].name, "Value": values[key], "Meaning": TERMS[key].tip}
        for key in values
        if key in TERMS
    ]
    outliers = outliers_table(analysis, chosen_only=True)
    return Section(
        "Result",
        headline(analysis),
        explanation(analysis),
        details=how_zeta_was_chosen(analysis),
        figures=[
            recipe.build(session, each) for recipe, each in stages((HISTOGRAM, PG, PATHS), progress)
        ],
        tables=[
            ResultTable.of_rows("figures", "Key figures", rows, {}).noted(analysis.caveat),
            *([outliers] if outliers.length else []),
        ],
    )

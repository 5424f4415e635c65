"""The report's main result, and a methods paragraph that is ready to paste."""

from collections.abc import Sequence
from functools import partial

import numpy as np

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
)
from nbfreq_desktop.engine import Settings
from nbfreq_desktop.engine.outliers import GROUP_ROWS
from nbfreq_desktop.engine.peaks.reading import CLEAR
from nbfreq_desktop.progress import Progress, stages
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.study.data.row_words import subject_noun, subject_text
from nbfreq_desktop.study.data.series import LIMITS_WORDING
from nbfreq_desktop.study.derivation.deriving import steps_behind
from nbfreq_desktop.study.derivation.naming import names_in
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.model import Setup
from nbfreq_desktop.study.setup.steps import Correction, Rename, Unit
from nbfreq_desktop.tables import State, Table
from nbfreq_desktop.topics.limits import estimator, quantile_text
from nbfreq_desktop.topics.shape.alternatives import outliers_table
from nbfreq_desktop.topics.shape.estimates import ratio_text, zeta_text
from nbfreq_desktop.topics.shape.figures import HISTOGRAM, PATHS, PG
from nbfreq_desktop.topics.shape.headline import headline
from nbfreq_desktop.topics.shape.naming import value_text
from nbfreq_desktop.topics.shape.record import record
from nbfreq_desktop.topics.shape.summary import (
    basic_statistics,
    explanation,
    how_zeta_was_chosen,
    network_statistics,
)
from nbfreq_desktop.topics.shape.worth import is_dependent, worth_clause
from nbfreq_desktop.wording import quoted_names

_METHOD = (
    f"Distributions were examined by network-based frequency analysis (Derrible and Ahmad, 2015) "
    f"in {APP_NAME} {__version__}, in which two values are linked when they differ by at most ζ."
)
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
    sample = analysis.result.sample
    if series.column.limited and (analysis.caveat or series.limits != "omit"):
        words.append(f"Entries given only as a limit {LIMITS_WORDING[series.limits]}.")
        if series.limits == "censor" and (series.column.cell_states == State.UNDETECTED).any():
            words.append(
                "A non-detect with no stated limit was given the highest stated one, or else the "
                "least measured value."
            )
        if analysis.caveat and series.limits != "omit":
            words.append(f"Entries with no known limit {LIMITS_WORDING['omit']}.")
    if series.events is not None:
        words.append(f"Times were censored unless {series.events.describe()}.")
    if sample.censored:
        words.append(
            f"Censored rows counted in n and in the median, which was that of {estimator(sample)}; "
            "the network and the peaks were those of the measured values."
        )
    return words


def _dependence_sentences(analysis: Analysis) -> list[str]:
    result, roles = analysis.result, analysis.series.roles
    design = result.sample.design
    if not is_dependent(result):
        return []
    if design.is_clustered and roles.subject:
        source = (
            f"the variance between {subject_noun(roles).plural}, as given by {subject_text(roles)}"
        )
    elif design.is_series:
        source = f"their autocorrelation in {quoted_names(list(roles.time))} (Geyer, 1992)"
    else:
        return []
    return [
        f"For {analysis.series.title}, the counts were divided by a design effect of "
        f"{number(result.sample.design_effect, 2)}, from {source}, before peaks and intervals "
        f"were read: {worth_clause(analysis)}."
    ]


def _changed_sweep(settings: Settings) -> list[str]:
    """The settings of the sweep that differ from the preset's."""
    of = "a robust standard deviation" if settings.preset == "automatic" else "the median"
    changed = [
        text.format(given)
        for given, text in (
            (settings.zetas and len(settings.zetas), "a list of {:,} values of ζ"),
            (settings.step_percent, f"a step of {{:g}}% of {of}"),
            (settings.steps, "{:,} steps"),
            (settings.window, "a window of {:,} steps"),
            (settings.min_pg, "a minimum pg of {:g}"),
        )
        if given is not None
    ]
    return [f"The preset's sweep was changed to {listing(changed)}."] if changed else []


def _data_sentences(analysis: Analysis) -> list[str]:
    result, series, setup = analysis.result, analysis.series, analysis.setup
    sample, weight = result.sample, series.weighting and f"“{series.weighting.column}”"
    words = [_METHOD]
    words += preparation(setup, series.table, [series.column.name, *setup.comparing.factors])
    words += _limit_sentences(analysis)
    if sample.weighting == "counts":
        words.append(f"Each row stood for as many observations as its count in {weight}.")
    elif sample.effective_n is None:
        words.append("The data were amounts by class, which give no sample size and no intervals.")
    elif sample.weighting == "weights":
        effective = number(sample.weighted_n, 3)
        words.append(
            f"Rows were weighted by {weight}, with an effective sample size (Kish) of {effective}."
        )
    words += _dependence_sentences(analysis)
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
    if result.log10:
        zeta += f" in log10 ({ratio_text(result.zeta)})"
    mode = "most frequent value" if result.mode_is_commonest else "value of highest degree"
    return [
        f"For {analysis.series.title}, ζ = {zeta} was {how} (preset “{preset}”).",
        *(_changed_sweep(analysis.setup.settings) if result.reason != "user" else ()),
        f"The mode was the {mode}.",
    ]


def _how_peaks_were_read(any_discrete: bool) -> list[str]:
    how = (
        "Peaks and their 95% intervals were read from draws of a smooth curve, fitted to the "
        "counts "
        "with penalised B-splines (Eilers and Marx, 1996) or, where that fitted better, a mixture "
        f"of normals; a peak was called clear if it stood out in at least {CLEAR:.0%} of the draws."
    )
    levels = "The levels of discrete values were taken as equally far apart."
    return [how, levels] if any_discrete else [how]


def _peak_sentences(analysis: Analysis) -> list[str]:
    result, rounding = analysis.result, analysis.result.sample.rounding
    if result.form == "constant":
        return []
    words = _how_peaks_were_read(result.discrete)
    if rounding.step is not None and not result.discrete:
        step = amount(rounding.step, analysis.series.column.notation, 3)
        if rounding.heaped:
            words.append(f"Since some values were favoured, all were pooled in steps of {step}.")
        else:
            words.append(f"Values were taken to be rounded to steps of {step}.")
    overdispersion = round(result.overdispersion, 1)
    if result.favoured and overdispersion > result.sample.design_effect:
        words.append(
            f"The counts scattered more than by chance, and were divided by {overdispersion:g}."
        )
    return words


def _outlier_sentence(analysis: Analysis) -> str:
    result, settings = analysis.result, analysis.setup.settings
    rule = _OUTLIERS[settings.outlier_rule]
    if settings.outlier_rule == "network":
        rule += f" of {GROUP_ROWS} or more"
        rule += " and did not continue a tail" if settings.preset == "automatic" else ""
    elif result.log10:
        rule += ", on the logarithmic scale"
    return f"Outliers were {rule}."


def methods_paragraph(analysis: Analysis) -> str:
    parts = (_data_sentences, _network_sentences, _peak_sentences)
    return " ".join(
        [*(each for part in parts for each in part(analysis)), _outlier_sentence(analysis)]
    )


def preparation_of_several(analyses: Sequence[Analysis]) -> list[str]:
    """How the rows of the series of a comparison were made, chosen and weighted."""
    first, setup = analyses[0], analyses[0].setup
    names = list(dict.fromkeys(each.series.column.name for each in analyses))
    words = preparation(setup, first.series.table, [*names, *setup.comparing.factors])
    words += dict.fromkeys(sentence for each in analyses for sentence in _limit_sentences(each))
    if weighting := first.series.weighting:
        words.append(f"The {weighting.kind} were those of “{weighting.column}”.")
    if setup.comparing.hidden_groups and setup.comparing.by:
        words.append(f"These groups were left out: {listing(setup.comparing.hidden_groups)}.")
    return words


def methods_for_several(analyses: Sequence[Analysis]) -> str:
    """How the curves and peaks of the series of a comparison were found."""
    setup, words = analyses[0].setup, [_METHOD]
    if setup.comparing.zeta is None or not setup.comparing.shared:
        words.append(
            f"ζ was chosen from the growth of the largest cluster "
            f"(preset “{setup.settings.preset}”)."
        )
        words += _changed_sweep(setup.settings)
    results = [each.selected for each in analyses[:_SERIES_SAMPLED]]
    any_discrete = any(result.sample.has_shape and result.discrete for result in results)
    return " ".join([*words, *_how_peaks_were_read(any_discrete)])


def key_values_table(analysis: Analysis) -> ResultTable:
    """The main statistics in one row, as a paper would print them."""
    sample = analysis.result.sample
    basic, network = basic_statistics(analysis), network_statistics(analysis)
    row = {"n": basic["n"]} if sample.effective_n is not None else {}
    write = partial(value_text, analysis)
    row |= {
        "Lowest": quantile_text(sample, analysis.series, 0, write),
        "Median": basic["median"],
        "Highest": quantile_text(sample, analysis.series, 1, write),
        "Mean": write(np.nan if sample.censored else sample.mean),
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

"""Which family of distributions suits the data."""

from collections.abc import Sequence

import numpy as np

from nbfreq_desktop.charts.framing import caption
from nbfreq_desktop.charts.model import Axis, Chart, Line, Points, ResultTable, Section
from nbfreq_desktop.charts.wording import count, listing, number, percent, sentence_case
from nbfreq_desktop.engine import Fit, clear_peaks
from nbfreq_desktop.engine.classic.fits import CLOSE_ENOUGH
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.analysis import Analysis
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.topics.shape.alternatives import density_chart, density_on_scale, grid_over
from nbfreq_desktop.topics.shape.estimates import estimate
from nbfreq_desktop.topics.shape.headline import peak_count_text
from nbfreq_desktop.topics.shape.histogram import histogram_window

_TIPS = {
    "Verdict": "“Fits” if the largest gap is within chance at the 1% level; “close” if it is "
    f"beyond chance but at most {CLOSE_ENOUGH:.0%} of the values; otherwise “misses”.",
    "Largest gap (%)": "The largest difference between the share of the data below a value and "
    "the fit's share (Kolmogorov's distance).",
    "Behind the best": "The difference in BIC. Under 2 is as good; over 10 is clearly worse.",
    "BIC": "The Bayesian information criterion: how badly a family fits, with a penalty for each "
    "parameter. Lower is better. The families are ranked by it.",
    "AIC": "Akaike's information criterion, which has a lighter penalty.",
    "95% from": "From the curvature of the likelihood. It holds only if the family fits.",
}
#: From here on Student's t cannot be told from the normal.
_NORMAL_DEGREES_OF_FREEDOM = 1000


def _shown_fit(analysis: Analysis, progress: Progress) -> Fit:
    """The family that the user picked, where it suits these data, or else the best."""
    fitted = [fit for fit in analysis.fits(progress) if fit.failure is None]
    if not fitted:
        raise UserError("No family of distributions could be fitted; the values must vary more.")
    return next((fit for fit in fitted if fit.family == analysis.setup.view.family), fitted[0])


def as_drawn(
    analysis: Analysis, x: np.ndarray, density: np.ndarray, fitted: np.ndarray
) -> np.ndarray:
    """A model's density on the footing of the NB curve. `fitted` is NaN for rows that it left out.

    The curve counts every row, so a fit to fewer is scaled to their share. Where limits differ
    from row to row, the curve lacks some rows at each value, and so must the model.
    """
    sample = analysis.result.sample
    used, amounts = np.isfinite(sample.recorded), sample.design.amounts
    share = np.average(
        np.isfinite(fitted[used]), weights=None if amounts is None else amounts[used]
    )
    chance = sample.distribution.measured_chance(x) if sample.censored else 1
    return density_on_scale(analysis, x, share * chance * density)


def _overlay(session: Session, progress: Progress) -> list[Chart]:
    analysis = session.analysis()
    fit = _shown_fit(analysis, progress)
    grid = grid_over(histogram_window(analysis), analysis.log_x)
    result = analysis.result
    fitted = result.sample if session.setup.view.fit_outliers else result.inliers
    rows = (
        np.where(fitted.recorded == 0, np.nan, fitted.recorded) if result.log10 else fitted.recorded
    )
    density = as_drawn(analysis, grid, fit.pdf(grid), rows)
    return [density_chart(analysis, [Line(grid, density, "second", fit.family, "dashed")])]


def _quantiles(session: Session, progress: Progress) -> list[Chart]:
    analysis = session.analysis()
    fit = _shown_fit(analysis, progress)
    expected, observed = fit.qq()
    log = analysis.result.log10 and bool(np.nanmin(expected) > 0)
    ends = np.array([np.nanmin(expected), np.nanmax(expected)])
    tip = "Each value against where the fitted distribution expects it. A good fit is a line."
    without = "" if session.setup.view.fit_outliers else "without the outliers"
    notation = analysis.series.column.notation
    return [
        Chart(
            Axis(f"Expected: {fit.family}", tip, log, notation=notation),
            Axis(f"Observed {analysis.series.title}", tip, log, notation=notation),
            [Line(ends, ends, "muted", "Perfect fit", "dashed", 0.7), Points(expected, observed)],
            caption=caption(analysis.caveat, without),
        )
    ]


OVERLAY = Recipe("fit", "Fitted distribution", _overlay, over_values=True)
QUANTILES = Recipe("q-q", "Quantile–quantile (Q–Q) plot", _quantiles)


def _parameter(fit: Fit, name: str, analysis: Analysis) -> str:
    value, interval = fit.parameters[name], fit.intervals.get(name)
    name = name.rstrip(" 0123456789") if fit.parts > 1 else name
    if name == "ν" and max(interval or (value,)) > _NORMAL_DEGREES_OF_FREEDOM:
        return "ν large (as good as normal)"
    if interval is None:
        return f"{name} {number(value, 4, analysis.selected.zeta)}"
    found = estimate(value, interval)
    return f"{name} {found.centre} ({found.interval})"


def _parameters(fit: Fit, analysis: Analysis) -> str:
    if fit.failure:
        return fit.failure
    texts = [_parameter(fit, name, analysis) for name in fit.parameters]
    each = len(texts) // fit.parts
    return "; ".join(", ".join(texts[at : at + each]) for at in range(0, len(texts), each))


def _family_phrase(fit: Fit) -> str:
    return f"a {fit.family.lower()}" if fit.parts > 1 else fit.family


def _headline(analysis: Analysis, fits: Sequence[Fit]) -> str:
    """Of `fits`, which are those that did not fail."""
    best = fits[0]
    if len(best.qq()[1]) <= len(best.parameters) + 1:
        return "There are too few different values to tell one family from another."
    gap = f"its cumulative share is off by up to {percent(best.distance or 0, 2)} of the values"
    if best.verdict == "misses":
        if other := next((fit for fit in fits if fit.verdict != "misses"), None):
            return (
                f"No family is clearly right: {_family_phrase(best)} ranks first, but {gap}; "
                f"{_family_phrase(other)} keeps closer, at a worse rank."
            )
        spike = any(peak.kind == "spike" for peak in analysis.result.modes)
        why = " None can follow a spike of equal values." if spike else ""
        return (
            f"None of these families fits. The least bad is {_family_phrase(best)}, and {gap}.{why}"
        )
    if best.verdict == "close":
        return f"No family fits exactly, but {_family_phrase(best)} comes close: {gap}."
    peaks = [peak for peak in clear_peaks(analysis.result) if peak.kind == "peak"]
    if len(peaks) > best.parts:
        return sentence_case(
            f"{_family_phrase(best)} ranks first, but cannot follow the {peak_count_text(peaks)} "
            "of the data."
        )
    return sentence_case(f"{_family_phrase(best)} fits best, and the data do not contradict it.")


def _explanation(analysis: Analysis, fits: Sequence[Fit], chosen: Fit) -> str:
    best, result, words = fits[0], analysis.result, []
    close = [
        _family_phrase(fit) for fit in fits[1:] if (fit.behind or 0) < 2 and fit.verdict != "misses"
    ]
    if close and best.verdict != "misses":
        words.append(
            f"{sentence_case(listing(close))} {'does' if len(close) == 1 else 'do'} about as well."
        )
    which = "The plots show" if chosen is not best else "The fit is"
    intervals = ", with 95% intervals" if chosen.intervals else ""
    words.append(f"{which} {_family_phrase(chosen)}{intervals}: {_parameters(chosen, analysis)}.")
    if chosen.parts > 1:
        words.append("The parts of a mixture need not be real groups; a skewed peak takes two.")
    if result.sample.censored:
        words.append("The rows beyond a limit count in the fits, as censored.")
    if best.rounded:
        words.append("Each rounded value counts as the interval that it stands for.")
    if result.favoured:
        words.append("Favoured values and repeated rows count for less.")
    if result.log10 and result.sample.min == 0:
        words.append(f"The fits leave out {count(result.sample.zeros, 'zero')}.")
    if not analysis.setup.view.fit_outliers:
        words.append("The outliers are left out of the fits.")
    if result.sample.effective_n is None:
        words.append("Amounts have no sample size, so the ranking is only a guide.")
    return " ".join(words)


def _parameter_table(fits: Sequence[Fit]) -> ResultTable:
    rows = [
        {"Family": fit.family, "Parameter": name, "Estimate": value}
        | dict(zip(("95% from", "95% to"), fit.intervals.get(name, (None, None)), strict=True))
        for fit in fits
        for name, value in fit.parameters.items()
    ]
    return ResultTable.of_rows("parameters", "Parameters", rows, _TIPS)


def section(session: Session, progress: Progress) -> Section:
    analysis = session.analysis()
    fits, chosen = analysis.fits(progress), _shown_fit(analysis, progress)
    fitted = [fit for fit in fits if fit.failure is None]
    rows = [
        {
            "Family": fit.family,
            "Verdict": fit.verdict or "failed",
            "Largest gap (%)": fit.distance and round(100 * fit.distance, 1),
            "Behind the best": fit.behind and round(fit.behind, 1),
            "BIC": fit.bic,
            "AIC": fit.aic,
            "Parameters": _parameters(fit, analysis),
        }
        for fit in fits
    ]
    tables = ResultTable.of_rows("fits", "Fitted families", rows, _TIPS), _parameter_table(fitted)
    return Section(
        "Distribution",
        _headline(analysis, fitted),
        _explanation(analysis, fitted, chosen),
        figures=[recipe.build(session, progress) for recipe in (OVERLAY, QUANTILES)],
        tables=[table.noted(analysis.caveat) for table in tables],
    )

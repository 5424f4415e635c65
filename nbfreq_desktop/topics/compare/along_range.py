"""Along the range: the difference at each decile, and the groups' shares of each population."""

from dataclasses import replace

import numpy as np

from nbfreq_desktop.charts.framing import caption
from nbfreq_desktop.charts.model import (
    Area,
    Axis,
    Cells,
    Chart,
    Layer,
    Line,
    Points,
    ResultTable,
    Section,
)
from nbfreq_desktop.charts.wording import (
    listing,
    p_text,
    sentence_case,
    shorten,
    value,
    whole_percent,
    with_unit,
)
from nbfreq_desktop.engine.compare import ALPHA
from nbfreq_desktop.engine.compare.contrasts import PairResult, holm
from nbfreq_desktop.engine.compare.populations import ComparedPopulation
from nbfreq_desktop.engine.compare.shifts import DECILES
from nbfreq_desktop.engine.intervals import Estimate
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import Progress
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.topics.compare.claims import PairDifference, interval_text, sizes_text
from nbfreq_desktop.topics.compare.phrases import (
    all_names,
    caveat_of,
    difference_notation,
    quantity_of,
)
from nbfreq_desktop.topics.compare.results.shifts import Shifts, shifts_of
from nbfreq_desktop.topics.compare.tables import LIMITS, TIPS, interval_cell
from nbfreq_desktop.topics.recipe import Recipe
from nbfreq_desktop.wording import plural

TITLE = "Along the range"
_PERCENTS = np.rint(100 * DECILES).astype(int)


def _pair_title(shifts: Shifts, pair: int) -> str:
    return " vs ".join(shorten(name, 24) for name in PairDifference(shifts.tests, pair).names)


def _percentiles(places: np.ndarray) -> str:
    """As in "at the 80th and 90th percentiles" or "from the 10th to the 60th percentile"."""
    names = [f"{percent}th" for percent in _PERCENTS[places]]
    if len(names) > 2 and (np.diff(places) == 1).all():
        return f"from the {names[0]} to the {names[-1]} percentile"
    return f"at the {listing(names)} {plural('percentile', len(names))}"


def _amount(shifts: Shifts, result: PairResult) -> str:
    comparison = shifts.tests.comparison
    if comparison.log10:
        text = interval_text(result.difference)
        return f"a ratio of {text.centre} (95% CI {text.interval})"
    text = interval_text(result.difference, difference_notation(comparison))
    size = with_unit(text.centre, comparison.column, difference=True)
    return f"a difference of {size} (95% CI {text.interval})"


def _headline(shifts: Shifts) -> str:
    """Where the pair that differs most widely does so."""
    tests = shifts.tests
    p = np.array([[result.p_adjusted for result in own] for own in shifts.deciles])
    if np.isnan(p).all():
        return "There are too few independent values to test the deciles."
    if not (p < ALPHA).any():
        has_all = len(p) == len(tests.contrasts.pairs)
        which = f"between {all_names(tests.comparison)}" if has_all else "in the pairs shown"
        return f"No clear difference at any decile {which} ({sizes_text(tests)})."
    pair = int((p < ALPHA).sum(axis=1).argmax())
    (one, other), results = PairDifference(tests, pair).names, shifts.deciles[pair]
    clear = np.flatnonzero(p[pair] < ALPHA)
    sizes = np.array([results[place].difference.value for place in clear])
    sizes = np.log(sizes) if tests.comparison.log10 else sizes
    ways = [
        f"{way} {'at every decile' if own.sum() == len(DECILES) else _percentiles(clear[own])}"
        for way, own in (("higher", sizes > 0), ("lower", sizes < 0))
        if own.any()
    ]
    largest = clear[np.abs(sizes).argmax()]
    where = f" at the {_PERCENTS[largest]}th percentile" if len(clear) > 1 else ""
    return (
        f"Against {other}, {one} is clearly {', and '.join(ways)}, with "
        f"{_amount(shifts, results[largest])}{where}."
    )


def _range_text(shifts: Shifts, population: ComparedPopulation) -> str:
    """As in "up to 4.5" or "4.5 to 9"."""
    column = shifts.tests.comparison.column
    low, high = (
        with_unit(value(x, column.notation, 3), column) for x in (population.low, population.high)
    )
    if np.isinf(population.low):
        return f"up to {high}"
    return f"above {low}" if np.isinf(population.high) else f"{low} to {high}"


def _population_p(shifts: Shifts) -> tuple[np.ndarray, np.ndarray]:
    """The adjusted p of the shares and of the centres, each as populations × pairs."""
    shares, centres = (
        np.array(
            [[pair.test.p for pair in getattr(each, name).pairs] for each in shifts.populations]
        )
        for name in ("shares", "centres")
    )
    # The two shares of two populations are one test.
    distinct = shares[:1] if len(shares) == 2 else shares
    adjusted = np.broadcast_to(holm(distinct.ravel()).reshape(distinct.shape), shares.shape)
    return adjusted, holm(centres.ravel()).reshape(centres.shape)


def _about_populations(shifts: Shifts) -> str:
    if not shifts.populations:
        return ""
    shares, centres = (np.nan_to_num(each, nan=1) for each in _population_p(shifts))
    words = [f"Together, the values fit {len(shifts.populations)} populations."]
    if shares.min() < ALPHA:
        place, pair = map(int, np.argwhere(shares == shares.min())[-1])
        population, (one, other) = (
            shifts.populations[place],
            PairDifference(shifts.tests, pair).names,
        )
        found = population.shares.pairs[pair]
        words.append(
            f"The one {_range_text(shifts, population)} holds {whole_percent(found.second)} of "
            f"{one} and {whole_percent(found.first)} of {other} ({p_text(shares.min())})."
        )
    else:
        words.append("Their shares do not clearly differ between the groups.")
    clear = zip(shifts.populations, (centres < ALPHA).any(axis=1), strict=True)
    if moved := [_range_text(shifts, population) for population, own in clear if own]:
        return " ".join([*words, f"The mean differs among the values {listing(moved)}."])
    return " ".join([*words, "Within each, the mean does not clearly differ."])


def _explanation(shifts: Shifts) -> str:
    shown, total = len(shifts.deciles), len(shifts.tests.contrasts.pairs)
    some = f"These are the first {shown} of {total:,} pairs; “Against” chooses others."
    untested = np.isnan([result.p_adjusted for own in shifts.deciles for result in own])
    words = [_about_populations(shifts), some if shown < total else ""]
    if untested.any() and not untested.all():
        words.insert(0, "Deciles without a band have too few values around them to be tested.")
    return " ".join(filter(None, words))


def _charts(session: Session, progress: Progress) -> list[Chart]:
    shifts = shifts_of(session, progress)
    comparison, x = shifts.tests.comparison, _PERCENTS.astype(float)
    found = np.array([[result.difference for result in own] for own in shifts.deciles])
    if not (known := found[np.isfinite(found)]).size:
        raise UserError("These groups have no deciles that could be compared.")
    ends = np.array([min(known.min(), comparison.log10), max(known.max(), comparison.log10)], float)
    ends = np.log10(ends) if comparison.log10 else ends
    ends += np.array([-0.08, 0.08]) * (np.ptp(ends) or 1)
    low, high = 10**ends if comparison.log10 else ends
    y_axis = Axis(
        "Ratio" if comparison.log10 else f"Difference in {quantity_of(comparison)}",
        "A level line is a shift of the whole distribution; a slope is a change of its shape.",
        comparison.log10,
        (float(low), float(high)),
        notation=difference_notation(comparison),
    )
    x_axis = Axis(
        "Percentile", limits=(4, 96), ticks=tuple((each, f"{each:.0f}") for each in x[::2])
    )
    whose = "each subject's deciles" if shifts.by_subjects else "each decile by itself"
    charts = []
    for pair, (centres, lows, highs) in enumerate(found.transpose(0, 2, 1)):
        banded = np.isfinite(lows + highs)
        none = np.full(2, float(comparison.log10))
        layers: list[Layer] = [
            Area(x[banded], lows[banded], highs[banded], "data", part="band"),
            Line(
                np.array([4.0, 96.0]),
                none,
                "muted",
                dash="dashed",
                weight=0.5,
                part="no difference",
            ),
            Line(x, centres, "data", part="differences"),
            Points(x, centres, "data", part="differences"),
        ]
        charts.append(
            Chart(
                x_axis,
                y_axis,
                layers,
                _pair_title(shifts, pair),
                caption(caveat_of(comparison)),
                explanation=caption(f"the band joins the 95% intervals of {whose}"),
            )
        )
    return charts


SHIFTS = Recipe("compare-range", TITLE, _charts, shared=True, of="comparison")


def _deciles_table(shifts: Shifts) -> ResultTable:
    results = [result for own in shifts.deciles for result in own]
    titles = [_pair_title(shifts, pair) for pair in range(len(shifts.deciles))]
    columns: dict[str, Cells] = {
        "Comparison": np.repeat(titles, len(DECILES)).tolist(),
        "Percentile": np.tile(_PERCENTS, len(titles)),
    }
    headings = "Ratio" if shifts.tests.comparison.log10 else "Difference", *LIMITS
    columns |= zip(headings, np.array([each.difference for each in results]).T, strict=True)
    columns["Adjusted p"] = np.array([each.p_adjusted for each in results])
    return ResultTable("deciles", "At each decile", columns, TIPS, p_values=("Adjusted p",))


def _populations_table(shifts: Shifts) -> ResultTable:
    ratio, lines = shifts.tests.comparison.log10, []
    heading = f"{'Ratio of means' if ratio else 'Difference in mean'} (95% CI)"
    for population, *p_values in zip(shifts.populations, *_population_p(shifts), strict=True):
        both = zip(population.shares.pairs, population.centres.pairs, *p_values, strict=True)
        for pair, (share, centre, share_p, centre_p) in enumerate(both):
            points = Estimate(*(100 * x for x in share.difference))
            lines.append(
                {
                    "Population": sentence_case(_range_text(shifts, population)),
                    "Comparison": _pair_title(shifts, pair),
                    "Shares": " vs ".join(map(whole_percent, (share.second, share.first))),
                    "Difference in share, % points (95% CI)": interval_cell(points),
                    "p, share": float(share_p),
                    heading: interval_cell(centre.difference),
                    "p, mean": float(centre_p),
                }
            )
    table = ResultTable.of_rows("group-populations", "In each population", lines, {})
    return replace(table, p_values=("p, share", "p, mean"))


def section(session: Session, progress: Progress) -> Section:
    shifts = shifts_of(session, progress)
    tables = [_populations_table(shifts)] if shifts.populations else []
    caveat = caveat_of(shifts.tests.comparison)
    return Section(
        TITLE,
        headline=_headline(shifts),
        explanation=_explanation(shifts),
        figures=[SHIFTS.build(session)],
        tables=[table.noted(caveat) for table in (*tables, _deciles_table(shifts))],
    )


def methods(session: Session, progress: Progress) -> str:
    """How the deciles were compared."""
    how = "by combining the two groups' Woodruff intervals (Zou and Donner, 2008)"
    if shifts_of(session, progress).by_subjects:
        how = "by t-tests on each subject's own deciles"
    adjusted = "with p adjusted over them all by Holm's method (Holm, 1979)"
    return f"Deciles were compared {how}, {adjusted}."


def population_methods(session: Session, progress: Progress) -> str:
    """How the populations were compared."""
    return (
        "A mixture was fitted to the rows of all the groups, which were then parted at its "
        "cut-offs. The share and the mean of the rows in each part were compared between the "
        "groups, with p adjusted by Holm's method (Holm, 1979)."
    )

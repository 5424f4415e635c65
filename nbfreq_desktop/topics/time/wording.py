"""What a record's steps and trends come to, in words."""

import numpy as np

from nbfreq_desktop.charts.names import in_plain_words
from nbfreq_desktop.charts.wording import (
    amount,
    listing,
    number,
    p_text,
    sentence_case,
    significant,
    value,
    with_unit,
)
from nbfreq_desktop.engine import Changes
from nbfreq_desktop.engine.network.curves import thin_out
from nbfreq_desktop.engine.time.changes import Step
from nbfreq_desktop.engine.time.cycles import DAY, FEWEST_REPEATS, WEEK, YEAR
from nbfreq_desktop.topics.time.results.findings import SeriesFinding, pooled_finding
from nbfreq_desktop.topics.time.results.record import Record
from nbfreq_desktop.wording import plural

#: A headline tells of at most this many steps, and the text under it of so many series.
_MOST_TOLD = 3
#: A curve goes one way if its ends are this share of its whole range apart.
_ONE_WAY = 0.8
#: The share of a record whose mean stands for either end of a bending trend.
_CURVE_END = 0.03
#: From this ratio, a rise is given as so many fold and not in percent.
_FOLD = 3
#: From this correlation of neighbouring readings, a steady series is said to wander.
_WANDERING = 0.7
_CYCLE_NAMES = {DAY: "daily", WEEK: "weekly", YEAR: "yearly"}


def size_text(record: Record, size: float, unit: bool = True) -> str:
    """A difference of levels to two digits: an amount, or on the ratio scale a percentage."""
    if record.whole.log10 and 10 ** min(size, 300) >= _FOLD:
        return f"{number(significant(10 ** min(size, 300), 2), 2)}-fold"
    if record.whole.log10:
        return f"{number(significant(100 * (10**size - 1), 2), 2)}%"
    text = amount(significant(size, 2), record.column.notation, 2)
    return with_unit(text, record.column, difference=True) if unit else text


def level_text(record: Record, level: float, against: float | None = None) -> str:
    """A value in the data's units, with enough digits to show a difference of `against`."""
    return with_unit(value(float(level), record.column.notation, 3, against), record.column)


def _signless(record: Record, size: float, unit: bool = True) -> str:
    return size_text(record, size, unit).removeprefix("-")


def _verb(rises: bool) -> str:
    return "rose" if rises else "fell"


def _is_measured(interval: tuple[float, float], rises: bool) -> bool:
    """Whether the means agree with the ranks, so that the size can be stated."""
    return interval[0] > 0 if rises else interval[1] < 0


def _step_clause(record: Record, step: Step, with_interval: bool = True) -> str:
    size = f" by about {_signless(record, step.after - step.before)}"
    clause = _verb(step.rises) + (size if (step.after > step.before) == step.rises else "")
    precision = record.step_within(step.low, step.high)
    clause += f" after {record.when(step.time, precision)}"
    if with_interval and step.low < step.high:
        interval = record.range_text(step.low, step.high, precision)
        same_day = f"{record.text(step.time, DAY)} " if record.scale.kind == "date" else ""
        clause += f" ({interval.removeprefix(same_day)})"
    return clause


def _steps_clause(record: Record, steps: tuple[Step, ...], with_interval: bool = True) -> str:
    if len(steps) <= _MOST_TOLD:
        return listing(
            [_step_clause(record, step, with_interval and len(steps) == 1) for step in steps]
        )
    largest = max(steps, key=lambda step: abs(step.after - step.before))
    clause = _step_clause(record, largest, with_interval)
    return f"changed in {len(steps)} steps, and in the largest {clause}"


def rate_unit(record: Record) -> tuple[float, str]:
    return record.scale.rate_unit(record.span[1] - record.span[0])


def _rate(record: Record, found: Changes) -> str:
    """As in "0.2 °C a decade (95% interval 0.1 to 0.3)", for a slope that is clearly not zero."""
    length, words = rate_unit(record)
    ends = sorted(found.slope_interval, key=abs)
    low, high = (_signless(record, end * length, unit=False) for end in ends)
    interval = f" (95% interval {low} to {high})" if low != high else ""
    return f"{_signless(record, found.slope * length)} {words}{interval}"


def curve_points(found: Changes) -> tuple[np.ndarray, np.ndarray]:
    """Times and levels along a bending trend, which is kept within the levels that occur."""
    assert found.curve is not None
    known, levels = found.levels.times, found.levels.values
    # Only where there are readings: in a long gap a polynomial can go anywhere.
    times = thin_out(known, 200)
    return times, found.curve(times).clip(levels.min(), levels.max())


def _one_way(found: Changes) -> bool | None:
    """Whether a change is a rise or a fall; None if it goes both ways."""
    if found.form == "steps":
        ways = {step.rises for step in found.step_list}
        return ways.pop() if len(ways) == 1 else None
    if found.curve is None:
        return found.rises
    levels = curve_points(found)[1]
    net = levels[-1] - levels[0]
    return bool(net > 0) if abs(net) >= _ONE_WAY * np.ptp(levels) else None


def _curve_clause(record: Record, found: Changes) -> str:
    times, levels = curve_points(found)
    levels, rises = record.whole.to_data(levels), _one_way(found)

    def about(level: float) -> str:
        finest = min(np.ptp(levels), max(abs(level), np.ptp(levels) / 1000))
        rounded = round(float(level), 1 - int(np.floor(np.log10(finest or 1))))
        return value(rounded, record.column.notation, 6)

    if rises is not None:
        # From the readings, since a polynomial is at its worst at the ends.
        first, last = _ends(record, found, _CURVE_END)
        ends = with_unit(f"{about(first)} to {about(last)}", record.column)
        return f"{_verb(rises)} unevenly from about {ends} ({record.between(times[0], times[-1])})"
    # A smooth curve does not know its turns to the hour.
    step = max(record.step, np.ptp(times) / 12)
    high, low = (
        f"{record.when(times[index], step)} "
        f"(about {with_unit(about(levels[index]), record.column)})"
        for index in (int(levels.argmax()), int(levels.argmin()))
    )
    return f"changed gradually, and was highest around {high} and lowest around {low}"


def _ends(record: Record, found: Changes, share: float) -> np.ndarray:
    """The mean of the first and of the last levels, in the data's units."""
    levels, some = found.levels.values, max(int(share * len(found.levels.values)), 1)
    return record.whole.to_data(np.array([levels[:some].mean(), levels[-some:].mean()]))


def change_clause(record: Record, found: Changes) -> str:
    """What follows the values' name, for a series that has changed."""
    if found.form == "steps":
        return _steps_clause(record, found.step_list)
    if found.curve is not None:
        return _curve_clause(record, found)
    span = record.between(*found.levels.times[[0, -1]])
    if _is_measured(found.slope_interval, found.rises):
        return f"{_verb(found.rises)} by {_rate(record, found)} from {span}"
    return f"tended to {'rise' if found.rises else 'fall'} from {span}"


def _subject(record: Record, finding: SeriesFinding) -> str:
    """The values' name, or for a panel "On average over 142 countries, income"."""
    if (subjects := finding.readings.levels.subjects) < 2:
        return record.name
    return f"On average over {record.noun.count(subjects)}, {record.name}"


def cycle_names(record: Record, found: Changes) -> str:
    """As in "daily and yearly cycles" or "cycle of about 11 years"; empty if none was taken out.

    Beside the calendar's cycles, one of another length is mostly their echo, and is not named.
    """
    seconds = record.scale.seconds
    named = [
        name
        for length, name in _CYCLE_NAMES.items()
        if seconds and any(abs(period * seconds / length - 1) < 0.01 for period in found.cycles)
    ]
    if named:
        return f"{listing(named)} {plural('cycle', len(named))}"
    return f"cycle of about {record.scale.length_text(found.cycles[0])}" if found.cycles else ""


def _wanders(found: Changes) -> bool:
    levels = found.levels.values - found.levels.values.mean()
    return bool(np.ptp(levels) > 0 and levels[1:] @ levels[:-1] >= _WANDERING * (levels @ levels))


def _apparent_clause(record: Record, seen: Changes) -> str:
    """What readings show whose change is not clear. Intervals would take it for real."""
    if seen.form == "steps":
        return _steps_clause(record, seen.step_list, with_interval=False)
    if seen.curve is not None:
        return _curve_clause(record, seen)
    first, last = seen.levels.times[[0, -1]]
    size = _signless(record, seen.slope * (last - first))
    return f"{_verb(seen.slope > 0)} by about {size} from {record.between(first, last)}"


def _doubt(*seen: Changes) -> str:
    cause = "slow wandering" if all(map(_wanders, seen)) else "chance"
    return f"but {cause} could explain that"


def sentence(record: Record, finding: SeriesFinding) -> str:
    """The answer for one series."""
    if (found := finding.changes) is None:
        return finding.problem
    if finding.has_changed:
        said = f"{_subject(record, finding)} {change_clause(record, found)}."
        return in_plain_words(said, columns=())
    if seen := found.apparent:
        subjects = finding.readings.levels.subjects
        over = f", on average over {record.noun.count(subjects)}" if subjects > 1 else ""
        said = f"{record.name} {_apparent_clause(record, seen)}{over}, {_doubt(seen)}"
        return in_plain_words(f"In these readings, {said}.", columns=())
    cycles = cycle_names(record, found)
    apart = [f"its {cycles}" if cycles else "", "slow wandering" if _wanders(found) else ""]
    beyond = f", apart from {' and '.join(filter(None, apart))}" if any(apart) else ""
    span = record.between(*found.levels.times[[0, -1]])
    return f"No clear change in {record.name} from {span}{beyond}."


def _direction(finding: SeriesFinding) -> str:
    if finding.changes is None or not finding.has_changed:
        return ""
    return _way(finding.changes)


def _way(found: Changes) -> str:
    rises = _one_way(found)
    return "rose and fell" if rises is None else _verb(rises)


def common_trend(record: Record, findings: list[SeriesFinding]) -> Changes | None:
    """The trend of all series together, if each has a trend and all go the same way."""
    if not all(each.changes and each.changes.form == "trend" for each in findings):
        return None
    pooled = pooled_finding(record)
    is_trend = pooled.changes is not None and pooled.changes.form == "trend"
    return (
        pooled.changes if is_trend and len(set(map(_direction, [*findings, pooled]))) == 1 else None
    )


def _apparent(findings: list[SeriesFinding]) -> dict[str, Changes]:
    """By the name of their series, the changes that are plain to see but not clear."""
    return {
        each.readings.name: each.changes.apparent
        for each in findings
        if each.changes and each.changes.apparent
    }


def headline(record: Record, findings: list[SeriesFinding]) -> str:
    if len(findings) == 1 or not any(each.changes for each in findings):
        return sentence(record, findings[0])
    names: dict[str, list[str]] = {}
    for each in findings:
        if each.changes:
            names.setdefault(_direction(each), []).append(each.readings.name)
    span, steady = record.between(*record.span), names.pop("", [])
    if not names and (seen := _apparent(findings)):
        ways = listing([f"{_way(each)} for {name}" for name, each in seen.items()])
        return f"In these readings, {record.name} {ways}, {_doubt(*seen.values())}."
    if not names:
        return (
            f"No clear change in {record.name} from {span} for {listing(steady, conjunction='or')}."
        )
    if (pooled := common_trend(record, findings)) is not None:
        over = listing([each.readings.name for each in findings])
        return f"On average over {over}, {record.name} {change_clause(record, pooled)}."
    clauses = [f"{verb} for {listing(own)}" for verb, own in names.items()]
    rest = f"; no change is clear for {listing(steady, conjunction='or')}" if steady else ""
    return f"From {span}, {record.name} {', and '.join(clauses)}{rest}."


def _evidence(record: Record, found: Changes) -> str:
    """The figures behind the answer for one series."""
    p, length, per = p_text(found.p), *rate_unit(record)
    low, high = (size_text(record, end * length, unit=False) for end in found.slope_interval)
    slope = f"{size_text(record, found.slope * length)} {per} (95% interval {low} to {high})"
    if not np.ptp(found.levels.values) > 1e-12 * np.abs(found.levels.values).max():
        return "Its level is the same at every time."
    if found.form == "steps":
        steps = found.step_list
        means = record.whole.to_data(np.array([steps[0].before, *(step.after for step in steps)]))
        texts = [
            value(mean, record.column.notation, 3, np.abs(np.diff(means)).min()) for mean in means
        ]
        path = with_unit(" to ".join(texts), record.column)
        rival = "" if found.form_is_clear else " A gradual change would fit nearly as well."
        return f"The {record.mean_name} went from {path} ({p}).{rival}"
    if found.form == "steady":
        if _wanders(found):
            return _wandering(record, found)
        if _is_measured(found.slope_interval, found.slope > 0):
            return f"The slope is {slope}, which is too weak a sign where steps are looked for too."
        return f"The slope is {slope}."
    rival = "" if found.form_is_clear else " A sudden step would fit about as well."
    rises = _one_way(found)
    if found.curve is not None and rises is not None and _is_measured(found.slope_interval, rises):
        return f"The change is clear ({p}). Its average slope is {slope}.{rival}"
    return f"The change is clear ({p}).{rival}"


def _wandering(record: Record, found: Changes) -> str:
    """Where a wandering series began and ended, and why that is no clear change."""
    first, last = _ends(record, found, 0.1)
    return (
        f"It averages {level_text(record, first)} in the first tenth of the record and "
        f"{level_text(record, last)} in the last, but each reading is so like the one before that "
        "it could drift this far by chance."
    )


def _cautions(record: Record, findings: list[SeriesFinding]) -> list[str]:
    tested = [each.changes for each in findings if each.changes]
    changed = [each.apparent or each for each in tested if each.apparent or each.form != "steady"]
    words = []
    cycles = next(filter(None, (cycle_names(record, each) for each in tested)), "")
    if cycles and (changed or len(findings) > 1):
        words.append(f"The {cycles} {'were' if ' and ' in cycles else 'was'} taken out first.")
    length = (record.span[1] - record.span[0]) * (record.scale.seconds or 0)
    is_gradual = any(
        each.form == "trend" or any(step.high - step.low > WEEK for step in each.step_list)
        for each in changed
    )
    if is_gradual and record.scale.kind == "date" and YEAR / 6 < length < FEWEST_REPEATS * YEAR:
        words.append("The record covers under two years, so the change may be that of the seasons.")
    if record.caveat:
        words.append(f"{sentence_case(record.caveat)}.")
    return words


def _tally(record: Record, subjects: list[SeriesFinding]) -> str:
    slopes = np.array([each.changes.slope for each in subjects if each.changes])
    upward, downward = int((slopes > 0).sum()), int((slopes < 0).sum())
    some = "" if len(slopes) == record.whole.levels.subjects else " with enough readings"
    among = f"Of {record.noun.count(len(slopes))}{some}"
    return (
        f"{among}, {upward:,} slope upward and {downward:,} downward." if upward or downward else ""
    )


def explanation(
    record: Record, findings: list[SeriesFinding], subjects: list[SeriesFinding]
) -> str:
    """What stands under the headline."""
    words = []
    if len(findings) == 1 and findings[0].changes:
        words.append(_evidence(record, findings[0].changes))
    elif len(findings) > 1:
        changed = [each for each in findings if each.has_changed]
        if common_trend(record, findings) is not None:
            words.append(f"Taken alone, each clearly {_direction(findings[0])}.")
        elif len(changed) <= _MOST_TOLD:
            words += [
                f"For {each.readings.name}, it {change_clause(record, each.changes)}."
                for each in changed
                if each.changes
            ]
        steady = (each for each in findings if not each.has_changed)
        if names := [
            each.readings.name for each in steady if each.changes and _wanders(each.changes)
        ]:
            words.append(f"For {listing(names)}, it drifts, but no more than chance could explain.")
        untested = [each.readings.name for each in findings if not each.changes]
        if untested and len(untested) < len(findings):
            words.append(f"Too few times to test: {listing(untested)}.")
    if subjects:
        words.append(_tally(record, subjects))
    return " ".join(filter(None, [*words, *_cautions(record, findings)]))

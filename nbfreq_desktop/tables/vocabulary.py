"""What a column's name says about it. The words for units of measurement are in `units`.

These functions look at names only. `tables.roles` weighs a name together with the cells.
"""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

UnitKind = Literal["individual", "batch", "part", "place"]


class SampledUnit(NamedTuple):
    """What a column's name identifies. `word` is as in "mouse", and empty for a bare "ID"."""

    kind: UnitKind
    word: str


# The words, in lower case, as alternatives of a regular expression.
_COUNTER = "id|no|nr|index|row|#"
_CODE = "ids|code|key|fips|geoid|zip|zipcode|postcode|plz|seq|seqn|serial|caseid|tract"
_ROW_NUMBER = "row ?names?|row no|row number|unnamed 0"
_SUBJECT = "subject|subj|patient|participant|person|respondent|individual|animal"
_MATCHED_SET = "pair|block"
_RECORDING = "series|trial|run|sensor|recording"
_CLUSTER = (
    "school|district|class|center|centre|site|station|plot|block|cluster|group|batch|trial|"
    "rep|replicate|run|household|family|state|county|region|firm|sample"
)
#: Sampled units. An individual outranks a batch, such as its litter, and that a part of it.
_INDIVIDUAL = (
    f"{_SUBJECT}|sub|ppt|pid|volunteer|donor|child|infant|mother|student|pupil|worker|player|"
    "athlete|mouse|rat|pig|piglet|dog|cow|calf|sheep|goat|horse|rabbit|monkey|bird|chick|hen|"
    "fish|fly|worm|embryo|tree|plant|firm|company|business|maus|tier|proband|souris|sujet|paciente|sujeto|"
    "panelist|judge|rater|observer|speaker|listener|teacher|physician|driver|customer|user"
)
_BATCH = (
    f"{_MATCHED_SET}|replicate|rep|biorep|experiment|expt|exp|litter|brood|nest|cage|pen|tank|"
    "herd|colony|plot|pot|lot|batch|culture|school|classroom|household|hh|hospital|clinic|"
    "village|cluster|psu|farm|store"
)
_PART = "dish|plate|well|slide|coverslip|wafer|image|field|section|slice|cell|neuron|leaf|specimen"
#: These may as well be a few fixed categories, so they need a further sign.
_PLACE = (
    "country|nation|state|province|county|district|city|town|municipality|site|station|center|"
    "centre|lab|laboratory|lake|transect|"
    "region|family|class|team|sample|series|sensor|unit|run"
)
_FIXED_TRAIT = "sex|gender|genotype|strain|species|breed|cultivar|race|ethnicity|source|cohort"
_ASSIGNED = "group|grp|treat|treatment|trt|arm|diet"
_CATEGORY = (
    f"{_FIXED_TRAIT}|{_ASSIGNED}|condition|drug|dose|conc|concentration|level|grade|stage|age|type|"
    "kind|category|status|education|educ|religion|occupation|industry|sector|continent|"
    "variety|genus|colou?r|size|rank|rating|score|season|weekday|method|outcome|diagnosis|temp|"
    "temperature|depth|variable|measure|metric|indicator|gene|item|question|file"
)
#: The parts of a date and time, coarsest first.
_TIME_PARTS = (
    "year|yr|jahr|année|annee|año|date|datum|fecha",
    "quarter|qtr",
    "month|mon|monat",
    "week",
    "day|doy",
    "hour|hr|time",
    "minute",
)
#: The ranks that `time_part_rank` gives to the parts below a year.
QUARTER, MONTH, WEEK, DAY, HOUR, MINUTE = range(1, len(_TIME_PARTS))
_DATE = "date|datum|fecha"
_CALENDAR = f"{_DATE}|timestamp|year|yr|jahr|année|annee|año|quarter|month|monat|week|day"
_OCCASION = "time|wave|visit"
_TIME_STEP = "t|time|timestamp|step|seconds?|ms|frame|day|year"
_ORDERED = "second|minute|hour|decade|age|period|trial|session|cycle|dose|conc|temp|depth|distance"
_COORDINATE = "lat|latitude|lon|long|lng|longitude|easting|northing|utm"
_NUMBERED = (
    "image|img|object|obj|roi|frame|slice|field|track|spot|particle|well|plate|scan|sweep|cycle|"
    "event|record|trial|run|block|session|sample|subject|replicate|rep|channel"
)
_POSITION = "position|pos|location|loc|centroid|coord|coordinate|cent(?:er|re) [xyz]"
_BEARING = "bearing|direction|dir|azimuth|heading|aspect|wd|wdir|winddir|windrichtung"
_FREQUENCY = "freq|frequency|tally|häufigkeit|effectifs?|frecuencia"
_SHARE = "percent|percentage|pct|share|proportion|fraction|relative|cum|cumulative|expected"
_AMOUNT = "mass|weight|wt|retained|volume|vol|amount|population|area"
_NOT_ADDITIVE = "mean|median|average|avg|rate|per|cum|cumulative|passing|finer"
_GROUP = "group|grp|treat|treatment|trt|arm|condition|sex|gender|female|male"
_CLASS = (
    "label|class|category|species|group|target|outcome|condition|diagnosis|type|kind|digit|folder"
)
_LABEL = "name|label|country|state|region|city|site|station|sample|title"
_HEADING = (
    "rowname|country|countries|state|region|area|city|county|district|province|land|pays|país|geo|"
    "site|station|sample|subject|group|category|item|species|gene|town|plot|patient|animal|"
    "treatment|variable|indicator|series|year|dose|wavelength|age"
)
_FOLLOW_UP = (
    r"\w*time\w*|\w*surv\w*|follow ?up|fu|duration|dur|tenure|spell|stop|os|pfs|dfs|rfs|t|"
    "hours?|days?|weeks?|months?|years"
)
_HAPPENED = "events?|deaths?|died|dead|deceased|fail|failed|failure|relapsed?|recurred|progressed"
_NOT_HAPPENED = "censored|alive|living|survived|surviving|ongoing"
_EVENT = f"{_HAPPENED}|{_NOT_HAPPENED}|status|fustat|cens|censor|delta|outcome|arrest|churn"


def name_words(name: str) -> str:
    """A name as lower-case words with single spaces: "bodyMass_g" gives "body mass g"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+|#", spaced.lower()))


def _is(words: str, name: str) -> bool:
    return bool(re.fullmatch(words, name_words(name)))


def _ends_with(words: str, name: str) -> bool:
    return _is(f"(?:.* )?(?:{words})", name)


def _contains(words: str, name: str) -> bool:
    return _is(f"(?:.* )?(?:{words})(?: .*)?", name)


# Row numbers, IDs and subjects


def is_row_number_name(name: str) -> bool:
    """What R and pandas call their row numbers: "rownames", "Unnamed: 0"."""
    return _is(_ROW_NUMBER, name)


def is_counter_name(name: str) -> bool:
    """A name that says nothing of what is numbered: "No.", "#", "index", "Column 1"."""
    return _is(f"{_COUNTER}|{_ROW_NUMBER}|n|number|column 1", name)


def is_id_name(name: str) -> bool:
    """A name for identifiers: "id", "tree_no", "ZIP code", "subject".

    "Heat index" passes too, so look at the cells as well, or use `ends_with_id`.
    """
    return _ends_with(f"{_COUNTER}|{_CODE}", name) or _is(f"id .*|{_ROW_NUMBER}|{_SUBJECT}", name)


def ends_with_id(name: str) -> bool:
    """A name that can only be an identifier's: "ID", "patientId"."""
    return _ends_with("id", name)


def may_name_codes(name: str) -> bool:
    """Whether digits under this name could be codes, whose leading zeros matter."""
    anywhere = re.search(r"(?i)id\b|code|number|batch|sample", name)
    return bool(anywhere) or _contains(f"{_COUNTER}|{_CODE}|{_SUBJECT}", name)


def sampled_unit_in(name: str) -> SampledUnit | None:
    """The kind of unit that a name identifies, and its word: "mouse_no" gives the word "mouse".

    An "ID" alone is an individual with no word. "Mouse weight" names no unit.
    """
    words = name_words(name)
    stem = re.sub(
        r"^(?:id|bio|biological) | ?(?:id|nr|num|number|code)$| (?:no|#|name|txt)$", "", words
    )
    kinds: dict[UnitKind, str] = {
        "individual": _INDIVIDUAL,
        "batch": _BATCH,
        "part": _PART,
        "place": _PLACE,
    }
    for kind, units in kinds.items():
        if found := re.fullmatch(units, stem) or re.fullmatch(units, words):
            return SampledUnit(kind, found[0])
    if re.fullmatch(r"(?:.* )?id|id .*", words) and not is_category_name(stem):
        return SampledUnit("individual", "")
    # A qualified unit, as in "soil sample", or a number of something unknown, as in "provnum".
    if found := re.fullmatch(f".* ({_INDIVIDUAL}|{_BATCH}|sample|site)", stem):
        return None if _contains("per|of|n|no|num", stem) else SampledUnit("place", found[1])
    if re.fullmatch(r".{3,}(?:nr|[^aeiour]num|number| no)", words) and not is_category_name(stem):
        return SampledUnit("place", "")
    return None


def is_category_name(name: str) -> bool:
    """A name for what kind of thing a row is, and not which one: "species", "age group"."""
    return _ends_with(f"(?:{_CATEGORY})s?(?: code| id)?", name)


def is_file_name(name: str) -> bool:
    """A name for the file that a row came from: "File", "source file name"."""
    return _ends_with("file(?: ?name)?", name)


def is_fixed_trait_name(name: str) -> bool:
    """A name for what no subject can change: "sex", "genotype"."""
    return _is(_FIXED_TRAIT, name)


def is_assigned_group_name(name: str) -> bool:
    """A name for the groups that animals or dishes are shared out to: "treatment", "diet"."""
    return _ends_with(_ASSIGNED, name)


def is_human_word(word: str) -> bool:
    """Whether a word of `sampled_unit_in` is one for people, or may be."""
    return word != "animal" and bool(re.fullmatch(f"{_SUBJECT}|sub|ppt|pid|volunteer|", word))


def is_series_name(name: str) -> bool:
    """A name for the series that a reading belongs to: "sensor", "run", "subject"."""
    return _ends_with(f"id|{_SUBJECT}|{_RECORDING}", name)


def is_cluster_name(name: str) -> bool:
    """A name under which whole numbers say where a row was sampled: "school", "plot"."""
    return _is(_CLUSTER, name)


# Time and place


def is_date_name(name: str) -> bool:
    """A name for calendar dates: "Date", "birth_date", but not "sales to date"."""
    return _ends_with(f"(?:{_DATE})(?: ?time)?", name) and not _contains("to date", name)


def is_calendar_name(name: str) -> bool:
    """A date or a part of one: "date", "Year", "month"."""
    return _is(_CALENDAR, name)


def is_cycle_name(name: str) -> bool:
    """A part of a date that comes round again: "month", "Hour of time", "weekday"."""
    return _contains("hour|weekday|day of week|month|quarter|season", name)


def is_time_name(name: str) -> bool:
    """A name for when a row was measured: "year", "time", "visit"."""
    return _is(f"{_CALENDAR}|{_OCCASION}", name)


def time_part_rank(name: str) -> int | None:
    """Where a part of a date stands, from 0 for a year down to a minute; None for other names."""
    return next((rank for rank, words in enumerate(_TIME_PARTS) if _is(words, name)), None)


def is_occasion_name(name: str) -> bool:
    """A name for which of several measurements in time this is: "visit", "Days", "time point"."""
    occasions = "period|occasion|session|round|phase|time ?point|quarter|qtr|doy|hour|minute|decade"
    any_year = r".*(?<!per )(?:year|yr)"  # as in "iyear" and "fiscal year"
    words = f"(?:{_CALENDAR}|{_OCCASION}|{occasions})s?(?: .*)?|{any_year}"
    return is_time_axis_name(name) or _is(words, name)


def is_occasion_label(text: str) -> bool:
    """A name for one of several measurements in time: "pre", "Baseline", "weight day 7", "T2"."""
    named = (
        "pre|post|pretest|posttest|before|after|baseline|follow ?up|start|end|initial|final|during"
    )
    unit = rf"(?:{_CALENDAR}|{_OCCASION}|session|hour|min|wk)s?|t|d|h|hr"
    return _contains(rf"{named}|vorher|nachher|(?:{unit}) ?\d+|\d+ ?(?:{unit})", text)


def is_time_axis_name(name: str) -> bool:
    """A name for the time within a series of readings: a time, or "t", "frame", "time_s"."""
    return is_time_name(name) or _is(f"(?:{_TIME_STEP})(?: .*)?", name)


def is_ordered_name(name: str) -> bool:
    """A name whose numbers are points on a scale, and not codes: "week", "Dose", "conc_mM"."""
    return bool(re.search(f"(?i)(?<![a-z])(?:{_CALENDAR}|{_OCCASION}|{_ORDERED})", name))


def is_index_name(name: str) -> bool:
    """A name that says which row it is, or when or where, and not what was measured."""
    qualifier = "(?:(?:decimal|start|end|sampling|survey) )?"
    when_or_where = f"{qualifier}(?:{_CALENDAR}|{_COORDINATE})(?: [a-z]+)?|time"
    return is_id_name(name) or _is(when_or_where, name)


def is_setting_name(name: str) -> bool:
    """A name for what an experimenter or instrument set: "ImageNumber", "Dose (mg)", "pos_x"."""
    numbered = f"(?:.* )?(?:{_NUMBERED}) ?(?:number|num|n|idx)|{_NUMBERED}|metadata .*"
    return _is(f"{numbered}|(?:log(?:10|2)? ?)?dos(?:e|age)(?: .*)?", name) or _contains(
        _POSITION, name
    )


def is_bearing_name(name: str) -> bool:
    """A name for compass directions: "wind_dir", "azimuth"."""
    return _contains(_BEARING, name)


def is_hour_name(name: str) -> bool:
    """A name for the hour of the day."""
    return _is("(?:hour|time) of (?:the )?day|hour", name)


# Counts and amounts


def is_frequency_name(name: str) -> bool:
    """A name that only a frequency table uses. "count" and "n" can also be measurements."""
    return _ends_with(_FREQUENCY, name)


def is_count_name(name: str) -> bool:
    """A name for how many cases a row stands for: "Freq", "n", "number of birds"."""
    return _ends_with(f"counts?|anzahl|{_FREQUENCY}", name) or _is(
        "n|f|number|cases|(?:number|no|n|count) of .*", name
    )


def is_share_name(name: str) -> bool:
    """A name for percentages, or for other columns that are worked out from counts."""
    return "%" in name or _contains(_SHARE, name)


def is_amount_name(name: str) -> bool:
    """A name for how much fell in a class: "mass retained", "population"."""
    return _contains(_AMOUNT, name)


def is_non_additive_name(name: str) -> bool:
    """A name for numbers that make no sense when summed: "mean", "rate", "cumulative"."""
    return _contains(_NOT_ADDITIVE, name)


# Groups and labels


def is_group_name(name: str) -> bool:
    """A name for the groups of an experiment: "treatment", "arm", "sex"."""
    return _contains(_GROUP, name)


def is_class_name(name: str) -> bool:
    """A name for the class that a model would predict: "species", "target", "cell_type"."""
    return _ends_with(_CLASS, name)


def is_label_name(name: str) -> bool:
    """A name for what each row is called: "name", "Country", but not "country code"."""
    return _contains(_LABEL, name) and not is_id_name(name)


def is_heading(cell: str) -> bool:
    """A word that often heads a column and seldom labels a row: "County", not "Orange County"."""
    generic = "(?:[a-z]+[ _])?(?:name|id|label|code|date|time|value)"
    return bool(re.fullmatch(f"(?i)(?:{generic}|{_HEADING})s?", cell))


# Times until an event


def is_follow_up_name(name: str) -> bool:
    """Whether it may be a time until an event, such as "futime" or "Survival (days)"."""
    return _contains(_FOLLOW_UP, name)


def is_event_name(name: str) -> bool:
    """Whether it may say if an event happened, such as "status" or "died"."""
    return _contains(_EVENT, name)


def says_event(text: str) -> bool | None:
    """True for "dead" and the like, False for "alive" or "censored", and else None."""
    if _contains(_NOT_HAPPENED, text):
        return False
    return not _contains("no|not", text) if _contains(_HAPPENED, text) else None


_YES_AND_NO = ({"yes", "no"}, {"y", "n"}, {"true", "false"})


def says_yes(text: str) -> bool:
    return _is("yes|y|true|t", text)


def are_yes_or_no(texts: Iterable[str]) -> bool:
    """Whether there are texts, and each is "yes", "no", "TRUE" or the like."""
    answers = {text.casefold() for text in texts}
    return bool(answers) and any(answers <= pair for pair in _YES_AND_NO)

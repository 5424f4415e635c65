"""The order in which groups are listed, drawn, coloured and set against each other."""

import re
from collections.abc import Sequence

import numpy as np

from nbfreq_desktop.study.model import Study
from nbfreq_desktop.tables import Column, period_of
from nbfreq_desktop.tables.vocabulary import name_words

#: Words that have an order of their own. Those joined by | mean the same step.
_SEQUENCES = (
    "baseline|pre|pretest|before|start|initial during|mid post|posttest|after|end|final followup",
    "none|zero verylow|lowest low|lo|l medium|med|mid|middle|moderate|m high|hi|h veryhigh|highest",
    "none mild moderate severe",
    "small|s medium|m large|l",
    "young|juvenile middle adult old|aged",
    "early mid|middle late",
    "poor fair good verygood excellent",
    "never rarely sometimes often always",
    "stronglydisagree disagree neutral agree stronglyagree",
    "first second third fourth fifth",
    "i ii iii iv v vi vii viii ix x",
    "no|n|false|absent|off|negative yes|y|true|present|on|positive",
    "wt|wildtype het|heterozygous ko|knockout|hom|homozygous",
    "spring summer autumn|fall winter",
    "decfeb marmay junaug sepnov",
    "morning noon afternoon evening night",
    "mon|monday tue|tues|tuesday wed|wednesday thu|thur|thurs|thursday fri|friday sat|saturday "
    "sun|sunday",
    "jan|january feb|february mar|march apr|april may jun|june jul|july aug|august "
    "sep|sept|september oct|october nov|november dec|december",
)
_STEPS = [
    {word: step for step, words in enumerate(sequence.split()) for word in words.split("|")}
    for sequence in _SEQUENCES
]
_CONTROL = re.compile(
    r"(?:.* )?(?:controls?|ctrl|ctl|placebo|vehicle|veh|dmso|saline|sham|mock|untreated|baseline"
    r"|wt|wild ?type)(?: .*)?"
)
#: More groups than this are names to look up, so they stay in the order of the alphabet.
_MOST_IN_FILE_ORDER = 30


def usual_order(column: Column) -> list[str]:
    """The groups by their numbers, a known sequence or else the file, with controls first."""
    codes, names = column.groups()
    if column.kind != "text" or len(names) > _MOST_IN_FILE_ORDER:
        return names
    words = {name: name_words(name) for name in names}
    controls = {name for name in names if _CONTROL.fullmatch(words[name])}
    keys = {name: words[name].replace(" ", "") for name in names if name not in controls}
    if steps := next((each for each in _STEPS if each.keys() >= set(keys.values())), None):
        names = sorted(names, key=lambda name: steps.get(keys.get(name, ""), -1))
    elif not _sort_themselves(list(keys)):
        first_rows = [int(np.argmax(codes == code)) for code in range(len(names))]
        names = [names[code] for code in np.argsort(first_rows)]
    return sorted(names, key=lambda name: name not in controls)


def _sort_themselves(names: Sequence[str]) -> bool:
    """Whether names are dates or single letters, or differ only in their numbers."""
    return (
        all(len(name) == 1 or period_of(name) is not None for name in names)
        or len({re.sub(r"[\d.]+", "", name) for name in names}) == 1
    )


def in_chosen_order(names: Sequence[str], chosen: Sequence[str]) -> list[str]:
    """The names that are among `chosen` in its order, and then the others in their own."""
    places = {name: place for place, name in enumerate(chosen)}
    return sorted(names, key=lambda name: places.get(name, len(places)))


def group_order(study: Study, column: str) -> list[str]:
    """The names of all the groups of a column, in the order that holds everywhere."""
    options, cells = study.setup.comparing, study.table.column(column)
    names = cells.groups()[1] if options.alphabetical else usual_order(cells)
    return in_chosen_order(names, options.order)

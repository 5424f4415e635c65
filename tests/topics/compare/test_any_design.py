"""Small awkward tables in every design and statistic give words or a refusal, never an error."""

import re
from contextlib import suppress

import numpy as np
import pytest

from nbfreq_desktop.engine import Settings
from nbfreq_desktop.engine.compare import STATISTICS
from nbfreq_desktop.errors import UserError
from nbfreq_desktop.progress import silent
from nbfreq_desktop.study import edits
from nbfreq_desktop.study.data.row_edits import set_events
from nbfreq_desktop.study.session import Session
from nbfreq_desktop.study.setup.model import CompareOptions
from nbfreq_desktop.study.setup.row_options import RowOptions
from nbfreq_desktop.topics.compare import along_range, sections, statement, verdict
from nbfreq_desktop.topics.compare.results.differences import tests_of as differences_of
from tests.helpers import study_of


def awkward_study(random):
    def one_of(*options):
        return options[random.integers(len(options))]

    n = one_of(12, 24, 60)
    x = one_of(
        random.normal(10, 2, n),
        random.integers(2, size=n),
        random.integers(1, 6, n),
        random.lognormal(0, 3, n) * random.integers(2, size=n),
        np.where(np.arange(n) % 2, 5, random.integers(4, 7, n)),
        np.full(n, 3),
    ).astype(float)
    x[random.random(n) < 0.1] = np.nan
    groups = one_of(2, 2, 3)
    study = study_of(
        x=x,
        g=np.array(["ash", "elm", "oak"])[np.arange(n) % groups],
        h=np.arange(n) // groups % 2,
        who=one_of(np.arange(n) // groups, np.arange(n) % 6, random.integers(5, size=n)),
        when=one_of(np.arange(n), np.arange(n) // groups, np.arange(n) // 6),
        w=random.integers(1, 9, n),
        died=random.random(n) < 0.7,
    ).changed(column="x", label=None)
    study = edits.split_again(edits.compare_by(study, "g"), one_of(None, None, "h"))
    rows = RowOptions(subject=one_of((), (), ("who",)), time=one_of((), (), ("when",)))
    study = study.changed(rows=rows, periods=one_of({}, {}, {}, {}, {"x": 24.0}))
    if kind := one_of(None, None, None, "weights", "counts", "amounts"):
        study = edits.weigh_by(study, "w", kind)
    if not study.setup.periods:
        study = study.changed_part(Settings, log10=one_of(None, None, True))
        study = one_of(study, study, study, set_events(study, "x", "died"))
    return study.changed_part(
        CompareOptions,
        statistic=one_of(None, *STATISTICS),
        reference=one_of(None, None, "elm"),
        equal_spread=one_of(None, None, True, False),
        paired=one_of(None, True),
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(8))
def test_words_or_a_refusal(seed):
    random, said = np.random.default_rng(seed), []
    for _ in range(10):
        session = Session(awkward_study(random))
        with suppress(UserError):
            said += sections.differences_section(session, silent).paragraphs
            said += [*verdict.findings(differences_of(session)), statement.methods(session)]
            sections.series_tables(session, silent)
            assert len(differences_of(session).differences.pairs) >= 3
            said += along_range.section(session, silent).paragraphs
    assert len(said) > 10
    assert not [text for text in said if re.search(r"\bnan\b|\binf\b| – |CI \)|\(\)", text)]

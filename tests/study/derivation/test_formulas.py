"""Formulas against hand calculations, and against Python's own arithmetic."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nbfreq_desktop.errors import UserError
from nbfreq_desktop.study.derivation.formulas import evaluating
from nbfreq_desktop.study.derivation.formulas.evaluating import evaluate
from nbfreq_desktop.study.derivation.formulas.functions import FUNCTIONS
from nbfreq_desktop.study.derivation.formulas.parsing import columns_in, spell_column, with_names
from nbfreq_desktop.tables import read_pasted

TABLE = read_pasted(
    "mass\tlength\tage\tsex\tdate\tLead (ppm)\tid\n"
    "8\t2\t17\tF\t2020-02-29 13:30\t<0.8\tA-7\n"
    "9\t0\t18\tM\t1969-12-31 00:00\t2\tB-12\n"
    "\t1\t\t\t\t4\t\n"
    "2.5\t-1\t70\tF\t2021-01-03 23:59\t6\tC-x\n"
)


def cells(formula, limits="omit"):
    return evaluate("new", formula, TABLE, limits).texts().tolist()


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        ("mass / length^2", "2,,,2.5"),
        ("=mass ÷ length²", "2,,,2.5"),
        ("-length^2 + 2^3^2 - 2^-1", "507.5,511.5,510.5,510.5"),
        ("1 / (1 / length)", "2,,1,-1"),
        ("rowmean(mass, length, age)", "9,9,1,23.833333333333332"),
        ("rowsum(mass, age)", "25,27,,72.5"),
        ("rowcount(mass, length, age)", "3,3,1,3"),
        ("missing(age)", "no,no,yes,no"),
        ("mass^0", "1,1,,1"),
        ('if(age < 18, "child", "adult")', "child,adult,,adult"),
        ("if(age < 18; “a”; age < 65; 'b')", "a,b,,"),
        ("if(length > 0, ln(length) * 0, -1)", "0,-1,0,-1"),
        ('if(isempty(age), "?", sex)', "F,M,?,F"),
        ("18 <= age < 65", "no,yes,,no"),
        ("age > 20 or length = 1", "no,no,yes,yes"),
        ('not sex = "F" and length < 1', "no,yes,no,no"),
        ("0.1 + 0.2 = 0.3 and length < 9", "yes,yes,yes,yes"),
        ('(sex = "F") * 10', "10,0,,10"),
        ('sex = ""', "no,no,yes,no"),
        ("year(date)", "2020,1969,,2021"),
        ("month(date) * 100 + day(date)", "229,1231,,103"),
        ("weekday(date) * 1000 + dayofyear(date)", "6060,3365,,7003"),
        ("time(date)", "13:30:00,0:00:00,,23:59:00"),
        ('floor(date - "2020-01-01")', "59,-18263,,368"),
        ('date + 1 > "2021-01-04"', "no,no,,yes"),
        ("round(mass) + round(1.005, 2) * 100", "109,110,,104"),
        ("round(age, -1)", "20,20,,70"),
        ("mass - mean(mass)", "1.5,2.5,,-4"),
        ("max(mass, age / 2)", "8.5,9,,35"),
        ("groupmean(mass, sex)", "5.25,9,,5.25"),
        ('lower(sex) & "-" & age', "f-17,m-18,,f-70"),
        ('number(remove(right(id, 2), "-"))', "7,12,,"),
        ('contains(id, "b")', "no,yes,,no"),
        ("[Lead (ppm)] * 2", ",4,8,12"),
        ("7", "7,7,7,7"),
    ],
)
def test_by_hand(formula, expected):
    assert ",".join(cells(formula)) == expected


def test_rows_without_a_result_are_counted_apart_from_empty_ones():
    account = evaluate("new", "mass / length", TABLE, "omit").account()
    assert account == "4 rows: 2 used, 1 empty, 1 with no result, as from a division by zero"


def test_a_limit_stays_a_limit_until_it_is_given_a_value():
    assert evaluate("new", "[Lead (ppm)] * 2", TABLE, "omit").limited == 1
    assert cells("[Lead (ppm)] * 2", "half")[0] == "0.8"


@pytest.mark.parametrize(
    ("formula", "said"),
    [
        ("mas * 2", "did you mean “mass”"),
        ("sqr(mass)", "did you mean sqrt"),
        ("(mass + 1", "bracket . is missing"),
        ("mass *", "must follow “\\*”"),
        ("mass * 1,5", "write 1.5"),
        ("body mass", "goes in brackets"),
        ("sex * 2", "“sex” gives text"),
        ("year(age)", "needs dates"),
        ("log(mass)", "write ln"),
        ('if(age < 18, "child", 1)', "all be numbers"),
        ("if(age, 1, 2)", "a condition"),
        ('age = "x"', "same kind"),
        ('"open', "never closed"),
        ("__import__('os')", "no function"),
        ("(" * 99 + "1" + ")" * 99, "nest at most"),
        ("1+" * 1001 + "1", "at most 2,000"),
    ],
)
def test_plain_errors(formula, said):
    with pytest.raises(UserError, match=said):
        cells(formula)


def test_too_much_work_is_refused_before_any_is_done(monkeypatch):
    monkeypatch.setattr(evaluating, "MOST_CELL_OPERATIONS", 11)
    with pytest.raises(UserError, match="too long for 4 rows"):
        evaluate("new", "mass + 1", TABLE, "omit", lambda _: pytest.fail("it began"))


@pytest.mark.parametrize("name", FUNCTIONS)
def test_every_example_of_the_picker_works(name):
    example = with_names(
        FUNCTIONS[name].example, {"x": "mass", "y": "age", "text": "id", "group": "sex"}
    )
    assert len(cells(example)) == TABLE.rows


SUMS = st.recursive(
    st.sampled_from(["length", "3.0", "0.5", "0.0"]),
    lambda inner: (
        st.builds("{} {} {}".format, inner, st.sampled_from("+-*/"), inner)
        | inner.map("({})".format)
        | inner.map("-({})^2".format)
    ),
    max_leaves=8,
)


@given(SUMS)
def test_arithmetic_is_pythons(formula):
    found = evaluate("new", formula, TABLE, "omit").values
    for length, value in zip([2.0, 0.0, 1.0, -1.0], found, strict=True):
        try:
            expected = eval(formula.replace("^", "**"), {"length": length})
        except ZeroDivisionError:
            expected = math.nan
        assert value == pytest.approx(expected, nan_ok=True)


ATOMS = st.sampled_from(["mass", "sex", "date", "1", "1e300", '"a"', '""', "empty", "true"])
SIGNS = st.sampled_from(["+", "-", "*", "/", "^", "%", "&", "<", "=", "and", "or"])
ANYTHING = st.recursive(
    ATOMS,
    lambda inner: (
        st.builds("({} {} {})".format, inner, SIGNS, inner)
        | st.builds(
            "{}({})".format,
            st.sampled_from(list(FUNCTIONS)),
            st.lists(inner, min_size=1, max_size=3).map(", ".join),
        )
    ),
    max_leaves=4,
)


@given(ANYTHING | st.text('mas()[]"+-^,.1 <=²', max_size=12))
def test_anything_gives_a_column_or_a_sentence(formula):
    try:
        column = evaluate("new", formula, TABLE, "omit")
    except UserError as refusal:
        assert str(refusal).endswith((".", "?"))
    else:
        assert len(column.texts()) == TABLE.rows
        assert not np.isinf(column.numbers()).any()


@given(st.text(min_size=1, max_size=8))
def test_any_name_can_be_spelled(name):
    assert columns_in(f"2 * {spell_column(name)}") == [name]

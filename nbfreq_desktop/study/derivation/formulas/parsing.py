"""A formula's text becomes its operations, in the order in which they are carried out."""

import re
from collections.abc import Mapping
from functools import lru_cache
from math import isinf
from typing import Literal, NamedTuple

from nbfreq_desktop.errors import UserError

MOST_CHARACTERS = 2_000
MOST_NESTING = 40
#: Words with a meaning of their own. A column of such a name is written in brackets.
RESERVED = ("and", "or", "not", "pi", "empty", "true", "false")

_NAME = r"[^\W\d²³](?:[^\W²³]|\.)*"
_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |(?P<word>{_NAME})
    |(?P<column>\[(?:[^\]]|\]\])*\]|`[^`]*`)
    |(?P<text>"(?:[^"]|"")*"|'[^']*'|[“„][^”“]*[”“])
    |(?P<sign>\*\*|[<>=!]=|<>|[-+*/^%&<>=(),;×·÷−≤≥≠²³])
    |(?P<stray>\S)""",
    re.VERBOSE,
)
_SPELLINGS = {"**": "^", "×": "*", "·": "*", "÷": "/", "−": "-", ";": ","} | {
    "<=": "≤",
    ">=": "≥",
    "==": "=",
    "!=": "≠",
    "<>": "≠",
}
COMPARISONS = ("<", "≤", "=", "≠", "≥", ">")
_COMPARING, _SIGNING = 3, 7
#: How tightly each operator binds.
_BINDING = {"or": 1, "and": 2, "&": 4, "+": 5, "-": 5, "*": 6, "/": 6, "%": 6, "^": 8}
_BINDING |= dict.fromkeys(COMPARISONS, _COMPARING)


class _Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


class Operation(NamedTuple):
    """A "call" takes the last `takes` results; the other kinds each give a new one."""

    kind: Literal["number", "text", "column", "call"]
    text: str
    takes: int = 0
    #: Where a column is named in the formula.
    span: tuple[int, int] = (0, 0)


def spell_column(name: str) -> str:
    """A column's name as a formula takes it."""
    plain = re.fullmatch(_NAME, name) and name.lower() not in RESERVED
    return name if plain else f"[{name.replace(']', ']]')}]"


def columns_in(formula: str) -> list[str]:
    return list(dict.fromkeys(each.text for each in parse(formula) if each.kind == "column"))


def with_names(formula: str, names: Mapping[str, str]) -> str:
    """The formula with some of its columns called otherwise."""
    places = {each.span: each.text for each in parse(formula) if each.kind == "column"}
    for (start, end), old in sorted(places.items(), reverse=True):
        if names.get(old, old) != old:
            formula = formula[:start] + spell_column(names[old]) + formula[end:]
    return formula


@lru_cache(maxsize=512)
def parse(formula: str) -> tuple[Operation, ...]:
    if len(formula) > MOST_CHARACTERS:
        raise UserError(
            f"A formula can have at most {MOST_CHARACTERS:,} characters; make it in steps."
        )
    return _Parser(formula).whole()


def _token(match: re.Match[str]) -> _Token:
    kind, text = match.lastgroup or "", match[0]
    if kind == "stray":
        if text in "\"'“„[`":
            raise UserError(f"The {text} is never closed.")
        advice = {"|": "write “or”", "!": "write “not”"}.get(
            text, "put a column's name in brackets, as in [Mass (g)]"
        )
        raise UserError(f"“{text}” has no meaning in a formula; {advice}.")
    if kind in ("column", "text"):
        text = text[1:-1].replace(text[-1] * 2, text[-1])
    elif kind == "sign":
        text = _SPELLINGS.get(text, text)
    elif kind == "word" and text.lower() in RESERVED[:3]:
        kind, text = "sign", text.lower()
    return _Token(kind, text, *match.span())


class _Parser:
    def __init__(self, formula: str) -> None:
        self._formula = formula
        self._tokens = [*map(_token, _TOKEN.finditer(formula)), _Token("end", "", 0, 0)]
        self._at = self._depth = 0
        self._done: list[Operation] = []

    @property
    def _sign(self) -> str:
        """The operator or bracket that comes next, if one does."""
        token = self._tokens[self._at]
        return token.text if token.kind == "sign" else ""

    def _take(self, sign: str) -> bool:
        found = self._sign == sign
        self._at += found
        return found

    def _call(self, name: str, count: int) -> None:
        self._done.append(Operation("call", name, count))

    def whole(self) -> tuple[Operation, ...]:
        self._take("=")  # as in a spreadsheet
        if self._tokens[self._at].kind == "end":
            raise UserError("Type a formula, such as mass / length^2.")
        self._expression()
        if self._tokens[self._at].kind != "end":
            raise self._unexpected()
        return tuple(self._done)

    def _expression(self, least: int = 0) -> None:
        self._depth += 1
        if self._depth > MOST_NESTING:
            raise UserError(
                f"A formula can nest at most {MOST_NESTING} deep; make it in several columns."
            )
        self._operand()
        while (binding := _BINDING.get(sign := self._sign, 0)) > least:
            self._at += 1
            start = len(self._done)
            self._expression(_SIGNING if sign == "^" else binding)
            middle = self._done[start:]
            self._call(sign, 2)
            if binding == _COMPARING and (second := self._sign) in COMPARISONS:  # 18 ≤ age < 65
                self._at += 1
                self._done += middle
                self._expression(binding)
                self._call(second, 2)
                self._call("and", 2)
                if len(self._done) > MOST_CHARACTERS or self._sign in COMPARISONS:
                    raise UserError("Join so many comparisons with “and”.")
        self._depth -= 1

    def _operand(self) -> None:
        token = self._tokens[self._at]
        if self._take("-"):
            self._expression(_SIGNING)
            self._call("negative", 1)
        elif self._take("+"):
            self._expression(_SIGNING)
        elif self._take("not"):
            self._expression(_COMPARING - 1)
            self._call("not", 1)
        elif self._take("("):
            self._expression()
            self._close()
        elif token.kind in ("sign", "end"):
            raise self._no_operand(token)
        else:
            self._at += 1
            self._single(token)
        if (power := {"²": "2", "³": "3"}.get(self._sign)) is not None:
            self._at += 1
            self._done.append(Operation("number", power))
            self._call("^", 2)

    def _single(self, token: _Token) -> None:
        if token.kind == "number":
            if isinf(float(token.text)):
                raise UserError(f"{token.text} is too large a number.")
            self._done.append(Operation("number", token.text))
        elif token.kind == "text":
            self._done.append(Operation("text", token.text))
        elif token.kind == "word" and self._take("("):
            count = 0
            while (count == 0 and self._sign != ")") or self._take(","):
                self._expression()
                count += 1
            self._close()
            self._call(token.text.lower(), count)
        elif token.kind == "word" and token.text.lower() in RESERVED:
            self._call(token.text.lower(), 0)
        else:
            self._done.append(Operation("column", token.text, span=(token.start, token.end)))

    def _close(self) -> None:
        if not self._take(")"):
            raise self._unexpected()

    def _written(self, token: _Token) -> str:
        return self._formula[token.start : token.end]

    def _no_operand(self, token: _Token) -> UserError:
        if self._at == 0:
            return UserError(f"A formula cannot start with “{self._written(token)}”.")
        before = self._written(self._tokens[self._at - 1])
        advice = "; write “and” to join conditions" if before == token.text == "&" else ""
        return UserError(f"A column or a number must follow “{before}”{advice}.")

    def _unexpected(self) -> UserError:
        before, token = self._tokens[self._at - 1 : self._at + 1]
        if token.kind == "end":
            return UserError("A closing bracket ) is missing.")
        if self._sign == ")":
            return UserError("There is a closing bracket ) too many.")
        if self._sign == ",":
            return UserError("A comma only parts what a function takes; write 1.5 for 1,5.")
        return UserError(
            f"An operator such as * is missing between “{self._written(before)}” and "
            f"“{self._written(token)}”. A name with spaces goes in brackets, as in [Body mass]."
        )

"""Parsing a formula into its operations, in postfix order."""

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
_COMPARISON_PRECEDENCE, _UNARY_PRECEDENCE = 3, 7
#: An operator with a higher number is applied first.
_PRECEDENCE = {"or": 1, "and": 2, "&": 4, "+": 5, "-": 5, "*": 6, "/": 6, "%": 6, "^": 8}
_PRECEDENCE |= dict.fromkeys(COMPARISONS, _COMPARISON_PRECEDENCE)


class _Token(NamedTuple):
    kind: str
    text: str
    start: int
    end: int


class Operation(NamedTuple):
    """One instruction for a stack. A "call" pops its arguments, and every kind pushes a value."""

    kind: Literal["number", "text", "column", "call"]
    text: str
    argument_count: int = 0
    #: Where a column or a text stands in the formula.
    span: tuple[int, int] = (0, 0)


def spell_column(name: str) -> str:
    """A column's name as it is written in a formula: in brackets, unless it is a plain word."""
    plain = re.fullmatch(_NAME, name) and name.lower() not in RESERVED
    return name if plain else f"[{name.replace(']', ']]')}]"


def columns_in(formula: str) -> list[str]:
    return list(dict.fromkeys(each.text for each in parse(formula) if each.kind == "column"))


def with_names(formula: str, names: Mapping[str, str], spell: bool = True) -> str:
    """The formula with its columns renamed, by a mapping from old names to new.

    Without `spell`, the new ones are parts of a formula, and are put in as they are.
    """
    places = {each.span: each.text for each in parse(formula) if each.kind == "column"}
    for (start, end), old in sorted(places.items(), reverse=True):
        if (new := names.get(old, old)) != old:
            formula = formula[:start] + (spell_column(new) if spell else new) + formula[end:]
    return formula


class TextComparison(NamedTuple):
    """A column that is compared with a text in quotes, as in `sex = "F"`."""

    column: str
    sign: str
    text: str
    column_span: tuple[int, int]
    text_span: tuple[int, int]


def comparisons_in(formula: str) -> list[TextComparison]:
    """Each such comparison, from the last in the formula to the first."""
    operations, found = parse(formula), {}
    for first, second, call in zip(operations, operations[1:], operations[2:], strict=False):
        column, text = sorted((first, second))
        kinds = column.kind, text.kind, call.kind
        if kinds == ("column", "text", "call") and call.text in COMPARISONS:
            found[text.span] = TextComparison(
                column.text, call.text, text.text, column.span, text.span
            )
    return [found[span] for span in sorted(found, reverse=True)]


def with_compared_texts(formula: str, column: str, texts: Mapping[str, tuple[str, ...]]) -> str:
    """The formula with the texts that `column` is compared with replaced, each by one or more."""
    for each in comparisons_in(formula):
        new = texts.get(each.text, (each.text,))
        if each.column != column or new == (each.text,):
            continue
        quoted = ['"' + text.replace('"', '""') + '"' for text in new]
        (start, end), replacement = each.text_span, quoted[0]
        if len(new) > 1:
            (start, first_end), (second_start, end) = sorted((each.column_span, each.text_span))
            between = formula[first_end:second_start]
            joint = " or " if each.sign == "=" else " and "
            tests = joint.join(f"{spell_column(column)} {each.sign} {text}" for text in quoted)
            # Brackets around either side open or close between the two.
            replacement = "(" * between.count("(") + f"({tests})" + ")" * between.count(")")
        formula = formula[:start] + replacement + formula[end:]
    return formula


@lru_cache(maxsize=512)
def parse(formula: str) -> tuple[Operation, ...]:
    if len(formula) > MOST_CHARACTERS:
        raise UserError(
            f"A formula can have at most {MOST_CHARACTERS:,} characters; make it in steps."
        )
    return _Parser(formula).parse_all()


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
    """A precedence-climbing parser."""

    def __init__(self, formula: str) -> None:
        self._formula = formula
        self._tokens = [*map(_token, _TOKEN.finditer(formula)), _Token("end", "", 0, 0)]
        self._position = self._depth = 0
        self._operations: list[Operation] = []

    @property
    def _sign(self) -> str:
        """The operator or bracket that comes next, if one does."""
        token = self._tokens[self._position]
        return token.text if token.kind == "sign" else ""

    def _accept(self, sign: str) -> bool:
        """Consumes the next token if it is this operator or bracket."""
        found = self._sign == sign
        self._position += found
        return found

    def _call(self, name: str, count: int) -> None:
        self._operations.append(Operation("call", name, count))

    def parse_all(self) -> tuple[Operation, ...]:
        self._accept("=")  # as in a spreadsheet
        if self._tokens[self._position].kind == "end":
            raise UserError("Type a formula, such as mass / length^2.")
        self._expression()
        if self._tokens[self._position].kind != "end":
            raise self._unexpected()
        return tuple(self._operations)

    def _expression(self, least: int = 0) -> None:
        """Parses for as long as the operators have a precedence above `least`."""
        self._depth += 1
        if self._depth > MOST_NESTING:
            raise UserError(
                f"A formula can nest at most {MOST_NESTING} deep; make it in several columns."
            )
        self._operand()
        while (precedence := _PRECEDENCE.get(sign := self._sign, 0)) > least:
            self._position += 1
            start = len(self._operations)
            self._expression(_UNARY_PRECEDENCE if sign == "^" else precedence)
            middle = self._operations[start:]
            self._call(sign, 2)
            if (
                precedence == _COMPARISON_PRECEDENCE and (second := self._sign) in COMPARISONS
            ):  # 18 ≤ age < 65
                self._position += 1
                self._operations += middle
                self._expression(precedence)
                self._call(second, 2)
                self._call("and", 2)
                if len(self._operations) > MOST_CHARACTERS or self._sign in COMPARISONS:
                    raise UserError("Join so many comparisons with “and”.")
        self._depth -= 1

    def _operand(self) -> None:
        token = self._tokens[self._position]
        if self._accept("-"):
            self._expression(_UNARY_PRECEDENCE)
            self._call("negative", 1)
        elif self._accept("+"):
            self._expression(_UNARY_PRECEDENCE)
        elif self._accept("not"):
            self._expression(_COMPARISON_PRECEDENCE - 1)
            self._call("not", 1)
        elif self._accept("("):
            self._expression()
            self._expect_closing_bracket()
        elif token.kind in ("sign", "end"):
            raise self._no_operand(token)
        else:
            self._position += 1
            self._atom(token)
        if (power := {"²": "2", "³": "3"}.get(self._sign)) is not None:
            self._position += 1
            self._operations.append(Operation("number", power))
            self._call("^", 2)

    def _atom(self, token: _Token) -> None:
        """Parses a number, a text, a function call, a constant or a column."""
        if token.kind == "number":
            if isinf(float(token.text)):
                raise UserError(f"{token.text} is too large a number.")
            self._operations.append(Operation("number", token.text))
        elif token.kind == "text":
            self._operations.append(Operation("text", token.text, span=(token.start, token.end)))
        elif token.kind == "word" and self._accept("("):
            count = 0
            while (count == 0 and self._sign != ")") or self._accept(","):
                self._expression()
                count += 1
            self._expect_closing_bracket()
            self._call(token.text.lower(), count)
        elif token.kind == "word" and token.text.lower() in RESERVED:
            self._call(token.text.lower(), 0)
        else:
            self._operations.append(Operation("column", token.text, span=(token.start, token.end)))

    def _expect_closing_bracket(self) -> None:
        if not self._accept(")"):
            raise self._unexpected()

    def _written(self, token: _Token) -> str:
        return self._formula[token.start : token.end]

    def _no_operand(self, token: _Token) -> UserError:
        if self._position == 0:
            return UserError(f"A formula cannot start with “{self._written(token)}”.")
        before = self._written(self._tokens[self._position - 1])
        advice = "; write “and” to join conditions" if before == token.text == "&" else ""
        return UserError(f"A column or a number must follow “{before}”{advice}.")

    def _unexpected(self) -> UserError:
        before, token = self._tokens[self._position - 1 : self._position + 1]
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

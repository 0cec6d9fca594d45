"""Evaluates the condition of an `#if` in three values: true, false, or None for not known."""

import operator
from collections.abc import Callable, Mapping

from hlview.base.patterns import pattern

# A macro's replacement text, or None if it is known not to be defined. A macro that is absent is unknown.
Macros = Mapping[str, str | None]
# A number, and whether it is unsigned.
Value = tuple[int, bool] | None

DEEPEST = 100
_MOST_TOKENS = 5000
_TOKEN = pattern(r"[A-Za-z_]\w*+ | \d[\w'.]*+ | '(?:\\.|[^'\\])*+' | && | \|\| | << | >> | [<>=!]= | [^\s\\]")
_INTEGER = pattern(r"(?i: (0x[\da-f]{1,16} | 0b[01]{1,64} | 0[0-7]{0,22} | [1-9]\d{0,19}) ([ulz]{0,3}) )")
_LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {sign: level for level, signs in enumerate(_LEVELS) for sign in signs.split()}
_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge,
}  # fmt: skip
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "|": operator.or_, "^": operator.xor, "&": operator.and_, "+": operator.add, "-": operator.sub, "*": operator.mul,
}  # fmt: skip
_WORDS = {"true": "1", "false": "0", "and": "&&", "or": "||", "not": "!"}
_UNKNOWN = "unknown"


class _Unreadable(Exception):
    """The condition is malformed, or past a limit. Its branch stays live."""


def evaluate(condition: str, macros: Macros) -> bool | None:
    try:
        tokens: list[str] = []
        _expand(condition, macros, (), tokens, [_MOST_TOKENS])
        parser = _Parser(tokens)
        value = parser.choice(0)
        parser.expect("")
    except _Unreadable:
        return None
    return None if value is None else bool(value[0])


def _expand(text: str, macros: Macros, inside: tuple[str, ...], output: list[str], budget: list[int]) -> None:
    tokens = _TOKEN.findall(text)[::-1]
    budget[0] -= len(tokens) + 1
    if budget[0] < 0 or len(inside) > DEEPEST:
        raise _Unreadable
    while tokens:
        token = tokens.pop()
        if token == "defined":
            operand = _call_arguments(tokens) if tokens[-1:] == ["("] else tokens[-1:] and [tokens.pop()]
            if len(operand) != 1:
                raise _Unreadable
            output.append(str(int(macros[operand[0]] is not None)) if operand[0] in macros else _UNKNOWN)
        elif not token.isidentifier() or token in _WORDS:
            output.append(_WORDS.get(token, token))
        elif tokens[-1:] == ["("]:
            _call_arguments(tokens)
            output.append(_UNKNOWN)
        elif token not in macros:
            output.append(_UNKNOWN)
        elif (replacement := macros[token]) is None or token in inside:
            output.append("0")
        else:
            _expand(replacement, macros, (*inside, token), output, budget)


def _call_arguments(tokens: list[str]) -> list[str]:
    taken, depth = [], 0
    while tokens:
        taken.append(tokens.pop())
        depth += (taken[-1] == "(") - (taken[-1] == ")")
        if not depth:
            return taken[1:-1]
    raise _Unreadable


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        self._tokens = ["", "", *reversed(tokens)]

    def expect(self, token: str) -> None:
        if self._tokens.pop() != token:
            raise _Unreadable

    def choice(self, depth: int) -> Value:
        condition = self._binary(0, depth)
        if self._tokens[-1] != "?":
            return condition
        self._tokens.pop()
        first = self.choice(depth + 1)
        self.expect(":")
        second = self.choice(depth + 1)
        if condition is None:
            return first if first == second else None
        chosen, other = (first, second) if condition[0] else (second, first)
        return chosen and _wrapped(chosen[0], chosen[1] or bool(other and other[1]))

    def _binary(self, least: int, depth: int) -> Value:
        left = self._unary(depth)
        while _PRECEDENCE.get(self._tokens[-1], -1) >= least:
            sign = self._tokens.pop()
            left = _apply(sign, left, self._binary(_PRECEDENCE[sign] + 1, depth + 1))
        return left

    def _unary(self, depth: int) -> Value:
        token = self._tokens.pop()
        if depth > DEEPEST:
            raise _Unreadable
        if token == "(":
            value = self.choice(depth + 1)
            self.expect(")")
            return value
        if token in ("!", "~", "-", "+"):
            if (value := self._unary(depth + 1)) is None:
                return None
            number, unsigned = value
            return (
                (int(not number), False)
                if token == "!"
                else _wrapped({"~": ~number, "-": -number, "+": number}[token], unsigned)
            )
        if integer := _INTEGER.fullmatch(token.replace("'", "") if token[:1].isdigit() else token):
            number = int(integer[1], 8 if integer[1].isdigit() and integer[1].startswith("0") else 0)
            return _wrapped(number, "u" in integer[2].lower() or number >= 1 << 63)
        if token == _UNKNOWN or (len(token) > 2 and token.startswith("'")):
            return None
        raise _Unreadable


def _apply(sign: str, left: Value, right: Value) -> Value:
    if sign in ("&&", "||"):
        decisive = sign == "||"
        if any(side is not None and bool(side[0]) == decisive for side in (left, right)):
            return int(decisive), False
        return None if left is None or right is None else (int(not decisive), False)
    if left is None or right is None:
        return None
    if sign in ("<<", ">>"):
        if not 0 <= right[0] < 64:
            return None
        return _wrapped(left[0] << right[0] if sign == "<<" else left[0] >> right[0], left[1])
    unsigned = left[1] or right[1]
    first, second = _wrapped(left[0], unsigned)[0], _wrapped(right[0], unsigned)[0]
    if sign in _COMPARISONS:
        return int(_COMPARISONS[sign](first, second)), False
    if sign in _ARITHMETIC:
        return _wrapped(_ARITHMETIC[sign](first, second), unsigned)
    if not second:
        return None
    quotient = abs(first) // abs(second) * (1 if (first < 0) == (second < 0) else -1)  # C rounds towards zero.
    return _wrapped(quotient if sign == "/" else first - quotient * second, unsigned)


def _wrapped(number: int, unsigned: bool) -> tuple[int, bool]:
    """As the preprocessor's 64 bits hold it."""
    return (number % (1 << 64) if unsigned else (number + (1 << 63)) % (1 << 64) - (1 << 63)), unsigned

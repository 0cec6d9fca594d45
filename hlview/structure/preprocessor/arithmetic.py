"""The integer arithmetic of `#if`, over numbers that may be unknown or only bounded from below."""

import operator
from collections.abc import Callable

from hlview.base.patterns import pattern

# Alone it is any number; followed by digits, it is that number or a greater one.
UNKNOWN = "\0"

_DEEPEST = 100
_INTEGER = pattern(r"(?i: (0x[\da-f]{1,16} | 0b[01]{1,64} | 0[0-7]{0,22} | [1-9]\d{0,19}) ([ulz]{0,3}) )")
_LEVELS = ("||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %")
_PRECEDENCE = {sign: level for level, signs in enumerate(_LEVELS) for sign in signs.split()}
_COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "==": operator.eq, "!=": operator.ne, "<": operator.lt, ">": operator.gt, "<=": operator.le, ">=": operator.ge,
}  # fmt: skip
_ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "|": operator.or_, "^": operator.xor, "&": operator.and_, "+": operator.add, "-": operator.sub, "*": operator.mul,
}  # fmt: skip
# Beyond this, sums and products of a version number might wrap around.
_LARGEST_BOUND = 1 << 31


class Unreadable(Exception):
    """The expression is malformed, or past a limit."""


class Number:
    """A number that `may_be_more` is only a lower bound."""

    __slots__ = ("is_unsigned", "may_be_more", "value")

    def __init__(self, value: int, is_unsigned: bool = False, may_be_more: bool = False) -> None:
        # As the preprocessor's 64 bits hold it.
        self.value = value % (1 << 64) if is_unsigned else (value + (1 << 63)) % (1 << 64) - (1 << 63)
        self.is_unsigned = is_unsigned
        self.may_be_more = may_be_more


def value_of(tokens: list[str]) -> Number | None:
    parser = _Parser(tokens)
    value = parser.choice(0)
    parser.expect("")
    return value


def truth(number: Number | None) -> bool | None:
    return None if number is None or (number.may_be_more and not number.value) else bool(number.value)


class _Parser:
    def __init__(self, tokens: list[str]) -> None:
        self._tokens = ["", "", *reversed(tokens)]

    def expect(self, token: str) -> None:
        if self._tokens.pop() != token:
            raise Unreadable

    def choice(self, depth: int) -> Number | None:
        condition = self._binary(0, depth)
        if self._tokens[-1] != "?":
            return condition
        self._tokens.pop()
        first = self.choice(depth + 1)
        self.expect(":")
        return _chosen(truth(condition), first, self.choice(depth + 1))

    def _binary(self, least: int, depth: int) -> Number | None:
        left = self._unary(depth)
        while _PRECEDENCE.get(self._tokens[-1], -1) >= least:
            sign = self._tokens.pop()
            left = _apply(sign, left, self._binary(_PRECEDENCE[sign] + 1, depth + 1))
        return left

    def _unary(self, depth: int) -> Number | None:
        token = self._tokens.pop()
        if depth > _DEEPEST:
            raise Unreadable
        if token == "(":
            value = self.choice(depth + 1)
            self.expect(")")
            return value
        if token in ("!", "~", "-", "+"):
            return _apply_unary(token, self._unary(depth + 1))
        if integer := _INTEGER.fullmatch(token.replace("'", "") if token[:1].isdigit() else token):
            number = int(integer[1], 8 if integer[1].isdigit() and integer[1].startswith("0") else 0)
            return Number(number, "u" in integer[2].lower() or number >= 1 << 63)
        if token.startswith(UNKNOWN):
            self._skip_arguments()
            return Number(int(token[1:]), may_be_more=True) if token[1:].isdecimal() else None
        if token.endswith("'") and len(token) > 2:
            return Number(ord(token[1])) if len(token) == 3 and token.isascii() else None
        raise Unreadable

    def _skip_arguments(self) -> None:
        """What is unknown may be a macro with parameters, or the compiler's `__has_builtin`."""
        depth = 0
        while depth or self._tokens[-1] == "(":
            if not (token := self._tokens.pop()):
                raise Unreadable
            depth += (token == "(") - (token == ")")


def _chosen(condition: bool | None, first: Number | None, second: Number | None) -> Number | None:
    if first is None or second is None or first.may_be_more or second.may_be_more:
        # The arm that is not taken still decides whether the result is unsigned. A bound is safe with either.
        taken = None if condition is None else first if condition else second
        return Number(taken.value, may_be_more=True) if taken and taken.value > 0 else None
    if condition is None and first.value != second.value:
        return None
    return Number((first if condition else second).value, first.is_unsigned or second.is_unsigned)


def _apply_unary(sign: str, number: Number | None) -> Number | None:
    if sign == "!":
        return None if truth(number) is None else Number(not truth(number))
    if number is None or number.may_be_more:
        return None
    return Number({"~": ~number.value, "-": -number.value, "+": number.value}[sign], number.is_unsigned)


def _apply(sign: str, left: Number | None, right: Number | None) -> Number | None:
    if sign in ("&&", "||"):
        decisive, sides = sign == "||", (truth(left), truth(right))
        return Number(decisive) if decisive in sides else None if None in sides else Number(not decisive)
    if left is None or right is None:
        return None
    if left.may_be_more or right.may_be_more:
        return _apply_to_bound(sign, left, right)
    if sign in ("<<", ">>"):
        if not 0 <= right.value < 64:
            return None
        return Number(left.value << right.value if sign == "<<" else left.value >> right.value, left.is_unsigned)
    is_unsigned = left.is_unsigned or right.is_unsigned
    first, second = Number(left.value, is_unsigned).value, Number(right.value, is_unsigned).value
    if sign in _COMPARISONS:
        return Number(_COMPARISONS[sign](first, second))
    if sign in _ARITHMETIC:
        return Number(_ARITHMETIC[sign](first, second), is_unsigned)
    if not second:
        return None
    quotient = abs(first) // abs(second) * (1 if (first < 0) == (second < 0) else -1)  # C rounds towards zero.
    return Number(quotient if sign == "/" else first - quotient * second, is_unsigned)


def _apply_to_bound(sign: str, left: Number, right: Number) -> Number | None:
    if sign in ("==", "!=") and left.may_be_more != right.may_be_more and min(left.value, right.value) < 0:
        return Number(sign == "!=")  # As where -1 stands for a compiler that is not in use.
    if not (0 <= left.value < _LARGEST_BOUND and 0 <= right.value < _LARGEST_BOUND):
        return None
    if sign == "/" and right.value and not right.may_be_more:
        return Number(left.value // right.value, may_be_more=True)
    if sign in ("+", "*"):
        return Number(_ARITHMETIC[sign](left.value, right.value), may_be_more=True)
    if sign not in _COMPARISONS or left.may_be_more == right.may_be_more:
        return None
    # The answer can change only as the bounded side reaches the other, or passes it.
    bound, fixed = (left.value, right.value) if left.may_be_more else (right.value, left.value)
    tried = {max(bound, each) for each in (bound, fixed, fixed + 1)}
    answers = {_COMPARISONS[sign](*((each, fixed) if left.may_be_more else (fixed, each))) for each in tried}
    return Number(answers.pop()) if len(answers) == 1 else None

"""Evaluates the condition of an `#if` in three values: true, false, or None for not known.

A macro that hlview cannot see counts as one number. One that has several definitions is tried with each.
"""

from collections.abc import Callable, Iterator

from hlview.structure.preprocessor.arithmetic import UNKNOWN, Number, Unreadable, truth, value_of
from hlview.structure.preprocessor.expander import Expander, ExpansionError, Waiting
from hlview.structure.preprocessor.macros import Choice, Macro, Meaning, Opaque, unknown
from hlview.structure.preprocessor.tokens import Token, is_name, tokens_of

_MOST_TOKENS = 10_000
_MOST_TRIES = 48
# These are operators or constants in C++, and what <stdbool.h> and <iso646.h> make them in C.
_WORDS = {
    "true": "1", "false": "0", "and": "&&", "or": "||", "not": "!", "not_eq": "!=", "bitand": "&", "bitor": "|",
    "xor": "^", "compl": "~",
}  # fmt: skip

MeaningOf = Callable[[str], Meaning]


def nothing_known(name: str) -> Meaning:
    return unknown(name, "no flag is given")


class Condition:
    """`used` gathers the meaning of each name that was needed. `has_header` answers `__has_include`."""

    def __init__(
        self, text: str, meaning_of: MeaningOf, has_header: Callable[[str], bool | None] = lambda _: None
    ) -> None:
        self._tokens = [token for token in tokens_of(text) if token.text != "\\"]
        self._meaning_of = meaning_of
        self._has_header = has_header
        self.asks_for_header = False
        self.used: dict[str, Meaning] = {}
        # The tokens handled so far.
        self.effort = 0

    def truth(self) -> bool | None:
        answer = _agreed(None if (value := truth(each)) is None else int(value) for each in self._values())
        return None if answer is None else bool(answer)

    def number(self) -> int | None:
        return _agreed(None if each is None or each.may_be_more else each.value for each in self._values())

    def likely_truth(self) -> bool | None:
        """What a compiler would most likely find, given these flags and no others."""
        try:
            return truth(_Try(self, {}, takes_likeliest=True).value(self._tokens))
        except (Unreadable, ExpansionError):
            return None

    def meaning_of(self, name: str) -> Meaning:
        if name not in self.used:
            self.used[name] = self._meaning_of(name)
        return self.used[name]

    def has_header(self, operand: str) -> bool | None:
        self.asks_for_header = True
        return self._has_header(operand)

    def _values(self) -> Iterator[Number | None]:
        waiting: list[dict[str, Choice]] = [{}]
        for _ in range(_MOST_TRIES):
            chosen = waiting.pop()
            try:
                yield _Try(self, chosen).value(self._tokens)
            except _Fork as fork:
                waiting += [chosen | {fork.name: choice} for choice in self.used[fork.name].choices]
            except (Unreadable, ExpansionError):
                break
            if not waiting:
                return
        yield None


def _agreed(answers: Iterator[int | None]) -> int | None:
    """It stops at the first that differs."""
    first = next(answers)
    return first if first is not None and all(answer == first for answer in answers) else None


class _Fork(Exception):
    """The value of a macro is needed, and it has several."""

    def __init__(self, name: str) -> None:
        self.name = name


class _Try(Expander):
    """One evaluation, with a choice made for some of the macros in doubt."""

    def __init__(self, condition: Condition, chosen: dict[str, Choice], takes_likeliest: bool = False) -> None:
        super().__init__(self._macro, _MOST_TOKENS)
        self._condition = condition
        self._chosen = chosen
        self._takes_likeliest = takes_likeliest

    def value(self, tokens: list[Token]) -> Number | None:
        try:
            return value_of([token.text for token in self.expanded(tokens)])
        finally:
            self._condition.effort += self.spent + 1

    def _meaning(self, name: str) -> Meaning:
        meaning = self._condition.meaning_of(name)
        choice = meaning.choices[0] if self._takes_likeliest else self._chosen.get(name)
        return Meaning(choice) if choice else meaning

    def _choice(self, name: str) -> Choice:
        choices = self._meaning(name).choices
        if len(choices) == 1:
            return choices[0]
        anything = [choice for choice in choices if isinstance(choice, Opaque) and choice.least is None]
        # A plain number adds nothing to "any number". Any other body may bind to what stands around it.
        if anything and all(_is_number(choice) for choice in choices if isinstance(choice, Macro)):
            return anything[0]
        raise _Fork(name)

    def _macro(self, name: str) -> Macro | None:
        if not is_name(name) or name in _WORDS or name in ("defined", "__has_include"):
            return None
        return choice if isinstance(choice := self._choice(name), Macro) else None

    def plain(self, token: Token, waiting: Waiting) -> Token:
        name = token.text
        if not is_name(name):
            return token
        if name in _WORDS or name in ("defined", "__has_include"):
            if self.depth:
                return token
            if name in _WORDS:
                return Token(_WORDS[name])
            operand = self._operand(waiting)
            answer = self._is_defined(operand) if name == "defined" else self._condition.has_header(operand)
            return Token(UNKNOWN if answer is None else str(int(answer)))
        if isinstance(choice := self._choice(name), Opaque):
            if self._takes_likeliest and choice.usual is not None:
                return Token(str(choice.usual))
            bounds = (least for other, least in choice.least_beside.items() if other in self._chosen.values())
            least = next(bounds, choice.least)
            return Token(UNKNOWN if least is None else f"{'' if choice.is_only_least else UNKNOWN}{least}")
        # In an argument, a name may yet be pasted or called.
        return token if self.depth else Token("0")

    def pasted(self, left: Token, right: Token) -> list[Token]:
        if UNKNOWN in left.text + right.text:  # The result could name any macro at all.
            raise Unreadable
        return super().pasted(left, right)

    def _is_defined(self, name: str) -> bool | None:
        if not is_name(name):
            raise Unreadable
        return self._meaning(name).is_defined

    def _operand(self, waiting: Waiting) -> str:
        """The next token, or the text in the next parentheses; not expanded."""
        texts: list[str] = []
        while token := self.next_token(waiting):
            texts.append(" " * (token.is_spaced and len(texts) > 1 and token.text != ")") + token.text)
            if texts[0] != "(":
                return texts[0]
            if token.text == ")":
                return "".join(texts[1:-1])
        raise Unreadable


def _is_number(macro: Macro) -> bool:
    return not macro.takes_arguments and len(macro.body) == 1 and macro.body[0].text[0].isdigit()

"""Follows the rules of a Pygments lexer to the same tokens, several times as fast and mostly without importing it.

Pygments compiles all of a lexer's rules in each run, and tries each in turn at every token. Here they come compiled
from the start-up cache, and only those are tried that can begin with the next character.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from hlview.base.cache import PACKAGE, remember
from hlview.base.memo import Memo
from hlview.base.patterns import CAN_STORE, Match, Program, loaded
from hlview.syntax.engine.kinds import TEXT

TYPE_CHECKING = False
if TYPE_CHECKING:
    # The kind of the match; or for each of its groups a kind, or a lexer with its first states; or None for code.
    Action = str | list[tuple[int, str | tuple[str, Sequence[str]]]] | None
    # Its pattern, what that can begin with, its action, its changes of state, and its place in Pygments' own table.
    Rule = tuple[Program, str, Action, tuple[str, ...], tuple[str, int]]
    Candidate = tuple[Callable[[str, int], Match[str] | None], Action, tuple[str, ...], tuple[str, int]]

_MADE_FROM = [
    f"{PACKAGE}/{name}.py"
    for name in (
        "base/patterns",
        "base/pattern_starts",
        "syntax/engine/kinds",
        "syntax/engine/letters",
        "syntax/foreign/pygments_lexer",
    )
]


def tokens_of(lexer_name: str, text: str, stack: Sequence[str] = ("root",)) -> Iterator[tuple[str, str]]:
    """The kind and the text of each."""
    if stored := _stored(lexer_name):
        return stored.tokens(text, list(stack))
    from hlview.syntax.foreign import pygments_lexer

    return pygments_lexer.tokens_of(pygments_lexer.lexer_named(lexer_name), text)


@cache
def _stored(name: str) -> _StoredLexer | None:
    def rules() -> tuple[list[Rule], dict[str, list[int]]]:
        from hlview.syntax.foreign.pygments_lexer import rules_of

        return rules_of(name)

    its_rules, states = remember(("lexer", name), rules, _MADE_FROM) if CAN_STORE else ([], {})
    return _StoredLexer(name, its_rules, states) if states else None


class _StoredLexer:
    def __init__(self, name: str, rules: list[Rule], states: dict[str, list[int]]) -> None:
        self._name = name

        @cache
        def candidate(number: int) -> Candidate:
            program, _, action, moves, place = rules[number]
            return loaded("", program).match, action, moves, place

        def candidates_in(state: str) -> Memo[list[Candidate]]:
            return Memo(
                lambda first: [candidate(each) for each in states[state] if first in rules[each][1] or first > "\x7f"]
            )

        self._states = Memo(candidates_in)

    def tokens(self, text: str, stack: list[str]) -> Iterator[tuple[str, str]]:
        position, end = 0, len(text)
        candidates = self._states[stack[-1]]
        run_code = None
        while position < end:
            for match_at, action, moves, place in candidates[text[position]]:
                if match := match_at(text, position):
                    if type(action) is str:
                        yield action, match[0]
                    elif action is not None:
                        yield from _tokens_of_groups(match, action)  # type: ignore[arg-type]
                    else:
                        run_code = run_code or _code_runner(self._name)
                        yield from run_code(*place, match)
                    position = match.end()
                    if moves:
                        candidates = self._states[_moved(stack, moves)]
                    break
            else:
                if text[position] == "\n":
                    stack, candidates = ["root"], self._states["root"]
                yield TEXT, text[position]
                position += 1


def _tokens_of_groups(
    match: Match[str], groups: list[tuple[int, str | tuple[str, Sequence[str]]]]
) -> Iterator[tuple[str, str]]:
    for group, kind in groups:
        if text := match[group]:
            yield from [(kind, text)] if isinstance(kind, str) else tokens_of(kind[0], text, kind[1])


def _moved(stack: list[str], moves: tuple[str, ...]) -> str:
    for move in moves:
        if move != "#pop":
            stack.append(stack[-1] if move == "#push" else move)
        elif len(stack) > 1:
            stack.pop()
    return stack[-1]


def _code_runner(name: str) -> Callable[[str, int, Match[str]], Iterator[tuple[str, str]]]:
    from hlview.syntax.foreign.pygments_lexer import lexer_named, tokens_of_rule

    lexer = lexer_named(name)
    return lambda state, index, match: tokens_of_rule(lexer, state, index, match)

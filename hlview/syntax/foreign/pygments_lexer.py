"""Asks Pygments itself: for a lexer's tokens in our kinds, and for its rules as plain data.

Pygments has no public way to a lexer's finished rules. `tests/test_stored_lexers.py` notices if they change.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from re import Match

from pygments.lexer import Lexer, RegexLexer, bygroups, this, using
from pygments.lexers import find_lexer_class_by_name
from pygments.token import Token

from hlview.base.library_patterns import stored_patterns
from hlview.base.patterns import program_of
from hlview.syntax.engine import kinds as k

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_KINDS = {
    "Comment": k.COMMENT, "Comment.Preproc": k.PREPROCESSOR, "Comment.PreprocFile": k.HEADER,
    "Comment.Special": k.COMMENT_TAG, "Keyword": k.KEYWORD, "Keyword.Constant": k.CONSTANT,
    "Keyword.Type": k.BUILTIN_TYPE, "Literal": k.STRING, "Literal.Number": k.NUMBER,
    "Literal.Scalar.Plain": k.TEXT, "Literal.String.Doc": k.DOC_COMMENT, "Literal.String.Escape": k.ESCAPE,
    "Literal.String.Interpol": k.FORMAT, "Literal.String.Symbol": k.CONSTANT, "Name.Attribute": k.MEMBER,
    "Name.Builtin": k.BUILTIN, "Name.Builtin.Pseudo": k.KEYWORD, "Name.Class": k.TYPE, "Name.Constant": k.CONSTANT,
    "Name.Decorator": k.ATTRIBUTE, "Name.Entity": k.ESCAPE, "Name.Exception": k.TYPE,
    "Name.Function": k.FOREIGN_DEFINITION, "Name.Label": k.LABEL, "Name.Namespace": k.NAMESPACE,
    "Name.Property": k.MEMBER, "Name.Tag": k.KEYWORD, "Name.Variable": k.PARAMETER, "Operator": k.OPERATOR,
    "Operator.Word": k.KEYWORD, "Punctuation": k.PUNCTUATION, "Generic.Heading": k.FOREIGN_DEFINITION,
    "Generic.Subheading": k.FOREIGN_DEFINITION, "Generic.Strong": k.KEYWORD, "Generic.Emph": k.ATTRIBUTE,
    "Generic.Prompt": k.COMMENT, "Generic.Inserted": k.STRING, "Generic.Deleted": k.CONSTANT,
}  # fmt: skip
# Lexers that another makes only when it comes to need them.
_HELPERS = {"make": ("basemake", "bash")}
# The code of the actions that are only data.
_BY_GROUPS = bygroups().__code__  # type: ignore[no-untyped-call]
_USING = using(this).__code__, using(Lexer).__code__  # type: ignore[no-untyped-call]


def lexer_named(name: str) -> Lexer:
    """A lexer compiles its rules when it is first made. Those of YAML take 10 ms."""
    with stored_patterns():
        for helper in _HELPERS.get(name, ()):
            _class_named(helper)()
        return _class_named(name)()


def tokens_of(lexer: Lexer, text: str) -> Iterator[tuple[str, str]]:
    """This call, unlike get_tokens, does not tidy the text."""
    return _with_kinds(lexer.get_tokens_unprocessed(text))


def tokens_of_rule(lexer: Any, state: str, index: int, match: Match[str]) -> Iterator[tuple[str, str]]:
    """For a rule whose action is code."""
    return _with_kinds(lexer._tokens[state][index][1](lexer, match))


def rules_of(name: str) -> tuple[list[Any], dict[str, list[int]]]:
    """As `stored_lexer.Rule`s, and those of each state; or none, if the lexer does more than follow them."""
    from hlview.base.pattern_starts import starts_of

    lexer: Any = _class_named(name)()
    if type(lexer).get_tokens_unprocessed is not RegexLexer.get_tokens_unprocessed:
        return [], {}
    rules: list[Any] = []
    numbers = {}  # States include each other's rules.
    for state, its_rules in lexer._tokens.items():
        for index, rule in enumerate(its_rules):
            if id(rule) not in numbers:
                numbers[id(rule)] = len(rules)
                source, flags = rule[0].__self__.pattern, rule[0].__self__.flags
                action = _as_data(rule[1], name)
                moves = _as_moves(rule[2])
                rules.append((program_of(source, flags), starts_of(source, flags), action, moves, (state, index)))
    return rules, {state: [numbers[id(rule)] for rule in its_rules] for state, its_rules in lexer._tokens.items()}


def _as_data(action: Any, name: str) -> str | list[tuple[int, Any]] | None:
    if isinstance(action, type(Token)):
        return _kind(action)
    if getattr(action, "__code__", None) is _BY_GROUPS:
        actions = [(group, each) for group, each in enumerate(_variables_of(action)["args"], 1) if each is not None]
    else:
        actions = [(0, action)] if action else []
    groups = [(group, _kind(each) if isinstance(each, type(Token)) else _inner(each, name)) for group, each in actions]
    return groups if all(each for _, each in groups) else None


def _inner(action: Any, name: str) -> tuple[str, tuple[str, ...]] | None:
    """The lexer that an action hands its text to, and the states that it starts in."""
    if getattr(action, "__code__", None) not in _USING or (variables := _variables_of(action))["kwargs"]:
        return None
    if other := variables.get("_other"):
        is_plain = other.aliases and _class_named(other.aliases[0]) is other and not variables["gt_kwargs"]
        return (other.aliases[0], ("root",)) if is_plain else None
    return name, tuple(variables["gt_kwargs"].get("stack", ["root"]))


def _variables_of(closure: Any) -> dict[str, Any]:
    return dict(zip(closure.__code__.co_freevars, (cell.cell_contents for cell in closure.__closure__), strict=True))


def _as_moves(new_state: tuple[str, ...] | str | int | None) -> tuple[str, ...]:
    if isinstance(new_state, int):
        return ("#pop",) * -new_state
    return (new_state,) if isinstance(new_state, str) else tuple(new_state or ())


def _with_kinds(tokens: Iterable[tuple[int, Any, str]]) -> Iterator[tuple[str, str]]:
    return ((_kind(token_type), value) for _, token_type, value in tokens)


@cache
def _kind(token_type: tuple[str, ...]) -> str:
    names = (".".join(token_type[:depth]) for depth in range(len(token_type), 0, -1))
    return next((_KINDS[name] for name in names if name in _KINDS), k.TEXT)


_class_named = cache(find_lexer_class_by_name)

"""A line of a file, with its macros expanded."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple

from hlview.project.macro_view import MacroView
from hlview.project.roots import shown_path
from hlview.structure.preprocessor.expander import Expander, ExpansionError
from hlview.structure.preprocessor.macros import Choice, Macro, parse_macro
from hlview.structure.preprocessor.tokens import Token, spelling, tokens_of

# The arguments of one call may go on for this many lines.
MOST_LINES = 5000
DIRECTIVE = re.compile(r"\s*(?:#|%:)\s*(\w*)")
_MOST_LISTED = 8


class Expansion(NamedTuple):
    """`end` is the last line that a call's arguments reached. `deciders` are unknown macros that could change it."""

    line: int
    end: int
    text: str
    macros: list[str]
    deciders: list[str]
    dead: bool = False

    @property
    def doubt(self) -> str:
        if self.dead:
            return "this line is in a dead branch, whose own definitions are not followed"
        return f"this is the likeliest expansion; it depends on {listed(self.deciders)}" if self.deciders else ""


def expansion_of(view: MacroView, line: int, column: int = 0) -> Expansion:
    """With a `column`, of only the name that starts there, and its arguments."""
    view.check_line(line)
    first, last = view.extent(line)
    directive = DIRECTIVE.match(view.code[first - 1])
    if directive and not column and directive[1] not in ("if", "elif", "define", "include"):
        return Expansion(line, line, view.lines[line - 1], [], [])
    code = view.code[line - 1][max(0, column - 1) :]
    tokens = _tokens(code)
    if directive:
        tokens = _with_operands_kept(tokens)
    if directive and directive[1] == "include" and any(token.text == "<" for token in tokens[:3]):
        tokens = [_final(token) for token in tokens]
    defined = directive and directive[1] == "define" and parse_macro(view.code[first - 1][directive.end() :])
    reader = _LineReader(view, line, last if directive else 0, [defined.name, *defined.parameters] if defined else [])
    if column:
        tokens, reader.rest_of_line = tokens[:1], tokens[1:]
    try:
        text = spelling(reader.expanded(tokens))
    except ExpansionError as error:
        raise ExpansionError(f"{shown_path(view.path)}:{line}: {error}") from None
    indent = code[: len(code) - len(code.lstrip())]
    deciders = view.switches(view.meaning_at(name, line) for name, macro in reader.used.items() if macro.line)
    return Expansion(
        line, reader.end, indent + text, list(reader.used), deciders, not directive and view.trace.is_dead(line)
    )


class _LineReader(Expander):
    """Reads on into later lines where a call needs it; inside a directive, only up to its `last` line."""

    def __init__(self, view: MacroView, line: int, last: int, kept_names: list[str]) -> None:
        lookup = view.lookup_at(line)
        own = {"__LINE__": str(line), "__FILE__": json.dumps(view.path, ensure_ascii=False)}
        super().__init__(
            lambda name: Macro(name, f" {own[name]}") if name in own else None if name in kept_names else lookup(name)
        )
        self.end = line
        self.rest_of_line: list[Token] | None = None
        self._later = _code_after(view, line, last)

    def more_tokens(self, is_in_call: bool) -> list[Token]:
        if self.rest_of_line:
            # One at a time, so that nothing after the call is taken.
            return [self.rest_of_line.pop(0)] if is_in_call or self.rest_of_line[0].text == "(" else []
        number, tokens = next(self._later, (0, []))
        if not tokens or not (is_in_call or tokens[0].text == "("):
            return []
        self.end, tokens[0] = number, tokens[0].spaced(True)
        if self.rest_of_line is None:
            return tokens
        self.rest_of_line = tokens[1:]
        return tokens[:1]


def _code_after(view: MacroView, line: int, last: int) -> Iterator[tuple[int, list[Token]]]:
    is_directive = False
    for number in range(line + 1, min(last or len(view.code), line + MOST_LINES) + 1):
        if not view.code[number - 2].rstrip().endswith("\\"):
            is_directive = DIRECTIVE.match(view.code[number - 1]) is not None
        if (last or not (is_directive or view.trace.is_dead(number))) and (tokens := _tokens(view.code[number - 1])):
            yield number, tokens


def _tokens(line: str) -> list[Token]:
    return tokens_of(line.rstrip().removesuffix("\\"))


def _with_operands_kept(tokens: list[Token]) -> list[Token]:
    """In a directive, a name next to `defined`, `#` or `##` is not expanded."""
    texts = ["", "", *(token.text for token in tokens), ""]
    return [
        _final(token)
        if before in ("defined", "#", "##") or after == "##" or (earlier, before) == ("defined", "(")
        else token
        for token, earlier, before, after in zip(tokens, texts, texts[1:], texts[3:], strict=False)
    ]


def _final(token: Token) -> Token:
    return Token(token.text, token.is_spaced, is_final=True)


def origin(choice: Choice) -> str:
    return f"{shown_path(choice.file)}:{choice.line}" if choice.line else choice.why


def listed(names: list[str]) -> str:
    if len(names) > _MOST_LISTED:
        names = [*names[: _MOST_LISTED - 1], f"{len(names) - _MOST_LISTED + 1} more"]
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def in_statements(text: str) -> list[str]:
    """A long expansion, broken after each statement and indented by its braces."""
    indent = text[: len(text) - len(text.lstrip())]
    tokens = tokens_of(text)
    rows: list[str] = []
    row: list[Token] = []
    # For each open bracket, whether it opens a block.
    brackets: list[bool] = []
    for token, following in zip(tokens, [*(token.text for token in tokens[1:]), ""], strict=False):
        if token.text in ")]}" and brackets:
            was_block = brackets.pop()
            ends_row = was_block and following not in (";", ",", ")", "while", "else")
        else:
            ends_row = token.text == ";" and all(brackets[-1:])
        if not row:
            rows.append(indent + "  " * min(20, sum(brackets)))
        if token.text in "([{":
            before = row[-1].text if row else ";"
            ends_row = token.text == "{" and before in (")", ";", "do", "else", "try", "const", "noexcept")
            brackets.append(ends_row)
        row.append(token)
        if ends_row or not following or (following == "}" and any(brackets[-1:])):
            rows[-1] += spelling(row)
            row = []
    return rows or [text]

"""Short answers about a place: why a branch is live, what a macro stands for, and how a name is defined."""

import re
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from typing import NamedTuple

from hlview.errors import InputError
from hlview.project.expansion import DIRECTIVE, expansion_of, in_statements, listed, origin
from hlview.project.macro_view import MacroView
from hlview.project.reading import has_flags
from hlview.project.roots import shown_path
from hlview.source.reader import Input
from hlview.structure.preprocessor.conditions import Condition, nothing_known
from hlview.structure.preprocessor.expander import Expander, ExpansionError
from hlview.structure.preprocessor.macros import Choice, Macro, Meaning, Opaque
from hlview.structure.preprocessor.tokens import spelling, tokens_of
from hlview.structure.preprocessor.trace import Branch
from hlview.structure.symbols import Symbol
from hlview.syntax.c.directives import ALTERNATIVES, OPENERS

MOST_CODE_LINES = 60
MOST_DEFINITIONS = 5
_MOST_COMMENT_LINES = 30
_LONGEST_VALUE = 200
_STATES = {True: "live", False: "dead", None: "undecided"}
_NAME = re.compile(r"[\w$]+")


class Part(NamedTuple):
    """`role` is `place`, `code` or `text`."""

    role: str
    text: str


class Peek(NamedTuple):
    """`facts` says the same as `parts`, for JSON."""

    title: str
    parts: list[Part]
    facts: dict[str, object]


def name_at(view: MacroView, line: int, column: int) -> re.Match[str] | None:
    """The name in which the column lies, or else the next on the line."""
    return next((name for name in _NAME.finditer(view.code[line - 1]) if name.end() >= column), None)


def condition_peek(view: MacroView, line: int, column: int = 0) -> Peek | None:
    """If the line is a conditional directive, and the column is not on a macro in it."""
    first = view.extent(line)[0]
    directive = DIRECTIVE.match(view.code[first - 1])
    if not directive or directive[1] not in (*OPENERS, *ALTERNATIVES, "endif"):
        return None
    name = name_at(view, line, column)
    if column and name and (line > first or name.start() >= directive.end()) and view.meaning_at(name[0], first).macros:
        return None
    branches = view.trace.branches
    if first in view.trace.ends:
        first = view.trace.ends[first]
    elif first not in branches:
        if not view.trace.is_dead(first):
            return None
        # Nothing in dead code is evaluated, so what counts is the branch around it.
        first = max(number for number, branch in branches.items() if number < first and branch.is_live is False)
    branch = branches[first]
    group = {number: each for number, each in branches.items() if each.group_line == branch.group_line}
    causes = {number: each for number, each in group.items() if number <= first and each.name != "else"}
    used = {name: meaning for each in causes.values() for name, meaning in each.used.items()}
    undecided = [each for each in causes.values() if each.truth is None and branch.is_live is None]
    deciders = view.switches(meaning for each in undecided for meaning in each.used.values())
    parts = [Part("text", _advice(view, deciders))] if deciders else []
    for number, each in group.items():
        parts += Part("place", f"line {number}: {_verdict(each)}"), Part("code", _written(each))
    parts += [Part("text", f"{name} {_described(meaning)}") for name, meaning in used.items()]
    if branch.is_live is False and used and not has_flags(view.settings) and not view.build.is_exact:
        parts.append(Part("text", "With no flag given, only literal conditions dim."))
    facts: dict[str, object] = {
        "kind": "condition", "line": first, "state": _STATES[branch.is_live], "text": _written(branch),
        "macros": {name: _described(meaning) for name, meaning in used.items()}, "deciders": deciders,
    }  # fmt: skip
    return Peek(f"#{branch.name} at line {first} is {_STATES[branch.is_live]}", parts, facts)


def _written(branch: Branch) -> str:
    return f"#{branch.name} {spelling(tokens_of(branch.operand))}".rstrip()


def _verdict(branch: Branch) -> str:
    if branch.is_live is False and branch.truth is not False:
        return "dead, since an earlier branch is taken"
    if branch.name == "else":
        return "live, since no earlier branch is" if branch.is_live else "undecided, as an earlier branch is"
    if branch.is_live is None:
        return "true, but an earlier branch is undecided" if branch.truth else "undecided"
    return f"{_STATES[branch.is_live]}, since it is {'true' if branch.is_live else 'false'}"


def _advice(view: MacroView, deciders: list[str]) -> str:
    names = [name for name in deciders if name != "--arch"]
    ways = ["--arch"] * ("--arch" in deciders) + [f"-D or -U for {listed(names)}" for _ in names[:1]]
    is_exact_enough = not view.build.is_exact and any(not name.startswith("_") for name in names)
    exact = " With --exact, a macro that nothing defines is undefined." if is_exact_enough else ""
    return f"To decide it, give {', and '.join(ways)}.{exact}"


def _described(meaning: Meaning) -> str:
    """Follows the macro's name."""
    unseen = [choice for choice in meaning.choices if isinstance(choice, Opaque)]
    if unseen and not meaning.macros:
        return f"is {'defined' if meaning.is_defined else 'unknown'}: {unseen[0].why}"
    if unseen:
        return f"may be {', or '.join(map(_one_choice, meaning.macros))}" + f"; but {unseen[0].why}" * (
            not meaning.deciders
        )
    return "is " + ", or ".join(map(_one_choice, meaning.choices))


def _one_choice(choice: Choice) -> str:
    if not isinstance(choice, Macro):
        return f"not defined ({'#undef at ' * bool(choice.line)}{origin(choice)})"
    value = choice.definition if choice.takes_arguments else spelling(choice.body)
    return f"{textwrap.shorten(value, _LONGEST_VALUE, placeholder=' …') or 'defined'} ({origin(choice)})"


def macro_peek(view: MacroView, line: int, column: int) -> Peek | None:
    """If the name there may be a macro."""
    if not (word := name_at(view, line, column)):
        return None
    name, (first, last) = word[0], view.extent(line)
    directive = DIRECTIVE.match(view.code[first - 1])
    is_its_definition = bool(
        directive and directive[1] == "define" and (line, word.start()) <= (first, _after(directive))
    )
    at = last + 1 if is_its_definition else first
    meaning, likeliest = view.meaning_at(name, at), view.macro_at(name, at)
    if not meaning.macros:
        return None
    macros = sorted(meaning.macros, key=lambda macro: macro is not likeliest)
    used = {name}
    value = (
        _value(view, likeliest, at, None if is_its_definition else (line, word.start() + 1), used) if likeliest else ""
    )
    parts = [Part("text", "Here it expands to:"), Part("code", "\n".join(in_statements(value)))] if value else []
    if likeliest and not likeliest.takes_arguments and (number := _number(value)) and number != value:
        parts.append(Part("text", f"That is {number}."))
    if value == (likeliest and spelling(likeliest.body)):
        del parts[:2]
    if deciders := view.switches(view.meaning_at(each, at) for each in used - {"__LINE__", "__FILE__"}):
        doubt = "It depends" if likeliest else "It may well be undefined here: that depends"
        parts.append(Part("text", f"{doubt} on {listed(deciders)}."))
    definitions = [(macro, _macro_source(view, macro)) for macro in macros]
    sources = [part for macro, text in definitions for part in (Part("place", origin(macro)), Part("code", text))]
    facts: dict[str, object] = {
        "kind": "macro", "name": name, "value": value, "deciders": deciders,
        "definitions": [{"file": shown_path(m.file), "line": m.line, "text": text} for m, text in definitions],
    }  # fmt: skip
    return Peek(f"{name} (macro)", sources[:2] + parts + sources[2:], facts)


def _after(directive: re.Match[str]) -> int:
    """Where the directive's operand starts."""
    return len(directive.string) - len(directive.string[directive.end() :].lstrip())


def _value(view: MacroView, macro: Macro, line: int, use: tuple[int, int] | None, used: set[str]) -> str:
    """Adds the macros that it took to `used`."""
    try:
        if not macro.takes_arguments:
            expander = Expander(view.lookup_at(line))
            text = spelling(expander.expanded(tokens_of(macro.name)))
            used.update(expander.used)
        elif use:
            expansion = expansion_of(view, *use)
            text = expansion.text
            used.update(expansion.macros)
        else:
            return ""
    except ExpansionError as error:
        return f"/* {error} */"
    return "" if text == macro.name else text


def _number(text: str) -> str:
    """Only of plain arithmetic: to the preprocessor, a variable is zero."""
    condition = Condition(text, nothing_known)
    number = condition.number()
    return "" if number is None or condition.used else str(number)


def _macro_source(view: MacroView, macro: Macro) -> str:
    if not macro.line:
        return f"#define {macro.definition}"
    lines = _lines_of(view, macro.file, macro.line + MOST_CODE_LINES)
    last = macro.line
    while last <= len(lines) and lines[last - 1].rstrip().endswith("\\"):
        last += 1
    return _excerpt(lines, macro.line, last) or f"#define {macro.definition}"


def definition_peek(view: MacroView, symbols: list[Symbol], line: int) -> Peek:
    """`symbols` are the definitions that a name on that line may mean, the likeliest first."""
    if symbols[0].kind == "macro" and 0 < line <= len(view.code):
        name = next((each for each in _NAME.finditer(view.code[line - 1]) if each[0] == symbols[0].name), None)
        if peek := name and macro_peek(view, line, name.start() + 1):
            return peek
    definitions = []
    most_lines = MOST_CODE_LINES // len(symbols)
    is_cut, symbols = len(symbols) > MOST_DEFINITIONS, symbols[:MOST_DEFINITIONS]
    for symbol in symbols:
        first = symbol.start or symbol.line
        lines = _lines_of(view, symbol.file, first + most_lines)
        last = len(lines) if symbol.kind == "file" else max(symbol.end, symbol.line)
        definitions.append((symbol, _excerpt(lines, first, last) or symbol.signature))
    parts: list[Part] = []
    for symbol, text in definitions:
        parts.append(Part("place", f"{shown_path(symbol.file)}:{symbol.line}{' (in a dead branch)' * symbol.is_dead}"))
        parts.append(Part("code", text))
    if is_cut:
        parts.append(Part("text", "There are more definitions."))
    facts: dict[str, object] = {
        "kind": symbols[0].kind, "name": symbols[0].name,
        "definitions": [{"file": shown_path(s.file), "line": s.line, "text": text} for s, text in definitions],
    }  # fmt: skip
    return Peek(f"{symbols[0].name} ({symbols[0].kind if len(symbols) == 1 else 'one of these'})", parts, facts)


def _lines_of(view: MacroView, path: str, most: int) -> list[str]:
    if path in (view.path, view.build.path):
        return view.lines[:most]
    with suppress(InputError):
        chunks = Input(path, view.settings.encoding).chunks()
        return list(islice(chain.from_iterable(chunk.removesuffix("\n").split("\n") for chunk in chunks), most))
    return []


def _excerpt(lines: list[str], first: int, last: int) -> str:
    """Those lines, after the comment above them."""
    shown = [*reversed(list(_comment_above(lines, first - 1))), *lines[first - 1 : last]]
    text = textwrap.dedent("\n".join(shown).expandtabs(4))
    return text + f"\n… {last - len(lines)} more lines" * (last > len(lines) >= first)


def _comment_above(lines: list[str], index: int) -> Iterator[str]:
    """Upwards. A comment at the end of some code belongs to that code."""
    above = lines[max(0, index - _MOST_COMMENT_LINES) : index] if index <= len(lines) else []
    while above:
        start = len(above) - 1
        if above[-1].rstrip().endswith("*/"):
            while start and "/*" not in above[start]:
                start -= 1
        if not above[start].lstrip().startswith(("//", "/*")):
            return
        yield from reversed(above[start:])
        del above[start:]

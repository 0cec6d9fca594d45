"""Finds the string literals that make up one text: side by side, joined by + or <<, or the lines of an array."""

from collections.abc import Iterator

from hlview.base.patterns import pattern
from hlview.syntax.c import lexer
from hlview.syntax.c.appending import is_joined
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import Spans

# The opener, the text and the closer. A parenthesis opens what a macro turns into a string.
LITERAL = pattern(r"""(?s: ( (?:u8|[uUL])?" | \( ) (.*) ( " \w*+ | \) ) )""")
_STRINGS = k.STRING + k.COMPOUND_STRING
_RAW = pattern(lexer.RAW_STRING_OPENER)
_SIGN = pattern(r"<< | :: | -> | [^\s\\]")
_JOINS = ("+", "<<", ",", ".", "::", "->", "#")
_OPENERS, _CLOSERS = "([{", ")]}"
# How an element that stands between declarations shows that it is code too, and not a name or a message.
_LOOKS_LIKE_CODE = pattern(r"""
      [;{}\#] | \w\( | // | /\*
    | \A (?: \s | \\[nt] )*+ (?: \Z | __ | (?: kernel | typedef | struct | static | inline | extern | void ) \b )
""")
_ENDS_DECLARATION = pattern(r"[;}] (?: \s | \\[nt] )*+ \Z")


def runs_around(spans: Spans, index: int) -> tuple[list[list[int]], int]:
    """The runs of literals in the expression that holds this word, and the index at which that expression ends."""
    before, opener, _ = _walk(spans, index, -1)
    after, _, end = _walk(spans, index, 1)
    elements: list[list[int]] = [[]]
    runs: list[list[int]] = []
    for step in (*reversed(before), index, *after):
        if isinstance(step, int):
            elements[-1].append(step)
        elif step == "," and opener != "{":  # Arguments of a call.
            runs += _joined(spans, elements)
            elements = [[]]
        else:
            elements.append([])
    runs += _joined(spans, elements)
    return [part for run in runs for part in _with_whole_conditionals(spans, run)], end


def _walk(spans: Spans, index: int, direction: int) -> tuple[list[int | str], str, int]:
    """The literals and joining signs up to one end of the expression, the sign that ends it, and where that is."""
    deeper, shallower = (_OPENERS, _CLOSERS) if direction > 0 else (_CLOSERS, _OPENERS)
    steps: list[int | str] = []
    depth = 0
    while True:
        for sign in _SIGN.findall(spans.gaps[index + (direction > 0)])[::direction]:
            depth += (sign in deeper) - (sign in shallower)
            if sign in ";{}" or depth < 0 or not (depth or sign in _JOINS or sign in shallower):
                return steps, sign, index
            if not depth and sign in _JOINS[:3]:
                steps.append(sign)
        if not 0 <= index + direction < len(spans.words) or _RAW.match(spans.words[index + direction]):
            return steps, "", index
        index += direction
        if not depth and is_literal(spans, index):
            steps.append(index)


def is_literal(spans: Spans, index: int) -> bool:
    word = spans.words[index]
    return (
        spans.kinds[index] in _STRINGS
        and LITERAL.fullmatch(word) is not None
        and not (_RAW.match(word) or is_joined(word))
    )


def _joined(spans: Spans, elements: list[list[int]]) -> Iterator[list[int]]:
    run: list[int] = []
    open_braces, is_between = 0, True
    for element in filter(None, elements):
        text = "".join(spans.words[index].partition('"')[2][:-1] or spans.words[index][1:-1] for index in element)
        if is_between and not _LOOKS_LIKE_CODE.search(text):
            yield from [run] * bool(run)
            run = []
            continue
        run += element
        open_braces += text.count("{") - text.count("}")
        if text.replace("\\n", "").strip():
            is_between = open_braces <= 0 and _ENDS_DECLARATION.search(text) is not None
    yield from [run] * bool(run)


def _with_whole_conditionals(spans: Spans, run: list[int]) -> list[list[int]]:
    """A kernel's conditionals are its own, so a run is cut at the host's unless it holds them whole."""
    parts, depth, is_whole = [[run[0]]], 0, True
    literals = set(run)
    for index in range(run[0] + 1, run[-1] + 1):
        if index in literals:
            parts[-1].append(index)
        elif spans.kinds[index] == k.WHOLE_DIRECTIVE:
            name = spans.words[index].lstrip("#%: \t")
            is_whole = is_whole and (depth > 0 or not name.startswith(("el", "endif")))
            depth += name.startswith("if") - name.startswith("endif")
            parts.append([])
    return [run] if is_whole and not depth else list(filter(None, parts))

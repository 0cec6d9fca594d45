"""The directives of a header. Nothing else in it matters to the preprocessor, so it is not scanned."""

import os
from functools import lru_cache

from hlview.base.patterns import pattern
from hlview.structure.lazy import cached_property
from hlview.structure.preprocessor.macros import Macro, first_name, parse_macro
from hlview.structure.preprocessor.tokens import is_name, spliced, tokens_of
from hlview.syntax.c.directives import ALTERNATIVES, OPENERS
from hlview.syntax.c.lexer import RAW_DELIMITER

_SPLICE = r"\\ [ \t]*+ \n"
_BLOCK_COMMENT = r"/\* [^*]*+ (?: \*++ (?!/) [^*]*+ )*+ (?: \*++ / )?"
# A comment or a literal, in which a `#` means nothing.
_HIDING = rf"""
    // [^\n\\]*+ (?: \\ (?: [ \t]*+ \n )? [^\n\\]*+ )*+
    | {_BLOCK_COMMENT}
    | (?: (?<=\bR) | (?<=\b[uUL]R) | (?<=\bu8R) )
      " (?P<DELIMITER> {RAW_DELIMITER} ) \( (?s: .*? \) (?P=DELIMITER) " | .*+ )
    | " [^"\\\n]*+ (?: (?: {_SPLICE} | \\.? ) [^"\\\n]*+ )*+ "?
    | (?<=[0-9a-fA-F]) ' (?=\w\w | \w[^'])
    | ' (?: [^'\\\n] | \\(?s:.) ){{0,40}}+ '
"""
_TO_NEXT_DIRECTIVE = pattern(rf"""
    (?> (?: [^/"'\#]++ | {_HIDING.replace("DELIMITER", "outer")} | [/'] )* )
    (?: (?P<directive> \#
        (?: [ \t]*+ include [ \t]*+ <[^>\n]*+> )?
        (?> (?: [^\n/"'\\]++ | {_SPLICE} | {_HIDING.replace("DELIMITER", "inner")} | [/'\\] )* ) ) | \Z )
""")
# Most of a library's text comes after this, and going back from the end is ten times as quick as reading up to it.
_TO_LAST_DEED = pattern(r"(?s:.*) \# (?! [ \t]*+ (?: if | el | endif | error | pragma [ ] unroll ) )")
_HEAD = pattern(r"(?: \# | %: ) (?: \s++ | /\* (?s:.*?) \*/ )*+ (\w*+)")
_VISIBLE = pattern(r"[^\n\\] | \\(?!\n)")
_DIGRAPH = pattern(r"(?m: ^ ([ \t]*+) %: )")
_PRAGMA = pattern(r"\b (?: once | push_macro | pop_macro ) \b")
_RESTORED = pattern(r"""(pragma [ \t]++)? pop_macro \s*+ \( \s*+ \\?" (\w++)""")
INCLUDES = ("include", "include_next", "import")
_CHANGES = ("define", "undef", "pragma")
_FOLLOWED = {*OPENERS, *ALTERNATIVES, *INCLUDES, "endif", "define", "undef"}

# A directive's name, its operand, and its line.
Directive = tuple[str, str, int]


def name_and_operand(directive: str) -> tuple[str, str]:
    directive = spliced(directive)
    head = _HEAD.match(directive)
    return (head[1], directive[head.end() :]) if head else ("", "")


def directives_in(text: str, is_header: bool = False) -> list[Directive]:
    """Those that bear on macros. Of a header with no guard, the conditionals after all others are left out."""
    text = _DIGRAPH.sub(r"\1#", text) if "%" in text and "%:" in text else text
    last = deed.end() if is_header and (deed := _TO_LAST_DEED.match(text)) else 0 if is_header else len(text)
    directives: list[Directive] = []
    line, counted = 1, 0
    for match in _TO_NEXT_DIRECTIVE.finditer(text):
        start = match.start("directive")
        if start < 0:
            break
        before = text[max(match.start(), text.rfind("\n", match.start(), start) + 1) : start].strip()
        if before and not (before.endswith("*/") and (before.startswith("/*") or "/*" not in before)):
            continue
        name, operand = name_and_operand(match["directive"])
        if name in _FOLLOWED or (name == "pragma" and _PRAGMA.search(operand)):
            line, counted = line + text.count("\n", counted, start), start
            directives.append((name, operand, line))
        if match.end() >= last and not any(name_tested_for_absence(*each[:2]) for each in directives[:2]):
            break
    return directives


def without_comments(text: str) -> str:
    """Each comment turns to blanks, so that every place stays where it was."""
    return pattern(_HIDING).sub(lambda each: _VISIBLE.sub(" ", each[0]) if each[0][0] == "/" else each[0], text)


def restored_in_code(text: str) -> list[str]:
    """The macros that a `_Pragma` may restore. It can stand anywhere, even in a macro, so they are never certain."""
    return [name for is_directive, name in _RESTORED.findall(text) if not is_directive] if "pop_macro" in text else []


class Header:
    """`guard` is the macro that keeps it from being read twice, and `directives` are those inside the guard."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.real_path = os.path.realpath(path)
        self.guard, inside = _unwrapped(directives_in(text, is_header=True))
        self.directives = _without_idle_groups(inside)
        self.restored = restored_in_code(text)

    @cached_property
    def macros(self) -> dict[int, Macro | None]:
        """By their lines."""
        return {line: parse_macro(text, self.path, line) for name, text, line in self.directives if name == "define"}

    @cached_property
    def has_computed_include(self) -> bool:
        return any(name in INCLUDES and not text.lstrip().startswith(('"', "<")) for name, text, _ in self.directives)

    @cached_property
    def only_includes(self) -> list[Directive]:
        """With the conditionals around them."""
        return _without_idle_groups([each for each in self.directives if each[0] not in _CHANGES])

    def changed_names(self) -> list[str]:
        changes = ((name, operand) for name, operand, _ in self.directives if name in _CHANGES)
        return [first_name(operand.partition('"')[2] if name == "pragma" else operand) for name, operand in changes]


def _unwrapped(directives: list[Directive]) -> tuple[str, list[Directive]]:
    once = [each for each in directives[:1] if each[0] == "pragma" and first_name(each[1]) == "once"]
    rest = directives[len(once) :]
    if len(rest) < 3 or not (guard := name_tested_for_absence(*rest[0][:2])):
        return "", directives
    depth = 0
    for index, (name, _, _) in enumerate(rest):
        depth += (name in OPENERS) - (name == "endif")
        if (depth == 1 and name in ALTERNATIVES) or (not depth) != (index == len(rest) - 1):
            return "", directives
    macro = parse_macro(rest[1][1]) if rest[1][0] == "define" else None
    if macro is None or macro.name != guard:
        return "", directives
    # `#ifndef TILE`, `#define TILE 16` has the same shape, but gives a default that a flag may beat.
    is_guard = not macro.body or guard.upper().strip("_").endswith(("_H", "_HPP", "_CUH", "_CL", "INCLUDED"))
    return (guard, once + rest[1:-1]) if is_guard else ("", directives)


@lru_cache(maxsize=4096)
def tested_name(name: str, operand: str) -> tuple[str, bool]:
    """If a condition only asks whether one macro is defined: the macro, and the answer that makes it true."""
    if name.endswith("def"):
        return first_name(operand), not name.endswith("ndef")
    if len(operand) > 300 or "defined" not in operand or "&" in operand or "|" in operand:
        return "", False
    texts = [token.text for token in tokens_of(operand)]
    test = texts[1:] if texts[:1] == ["!"] else texts
    is_simple = test[:1] == ["defined"] and (len(test) == 2 or (len(test) == 4 and test[1::2] == ["(", ")"]))
    return (test[len(test) // 2], test is texts) if is_simple and is_name(test[len(test) // 2]) else ("", False)


def name_tested_for_absence(name: str, operand: str) -> str:
    macro, must_be_defined = tested_name(name, operand) if name in OPENERS else ("", False)
    return "" if must_be_defined else macro


def _without_idle_groups(directives: list[Directive]) -> list[Directive]:
    """Most conditionals in a header hold only code, and need not be evaluated."""
    kept: list[Directive] = []
    starts: list[int] = []
    last_deed = -1
    for directive in directives:
        name = directive[0]
        if name in OPENERS:
            starts.append(len(kept))
        elif name == "endif" and starts and (start := starts.pop()) > last_deed:
            del kept[start:]
            continue
        elif name not in ALTERNATIVES:
            last_deed = len(kept)
        kept.append(directive)
    return kept

"""Empties the function bodies of which an outline shows nothing, so that they need not be scanned.

They are half of a project's words; a licence, the names of headers and the types of aliases go too. Every line
and column stays where it was. Plain text only suggests what is a function, so `project.outlines` checks each guess.
"""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from hlview.base.patterns import pattern
from hlview.syntax.c.directives import ALTERNATIVES, OPENERS
from hlview.syntax.c.lexer import COMMENT, QUOTED, RAW_DELIMITER, SPLICE
from hlview.syntax.c.stringifying import without_stringified
from hlview.syntax.languages.dialect import Dialect
from hlview.syntax.languages.language import Language

_DIGIT_SEPARATOR = r"' (?<=[\da-fA-F]') (?=[\da-fA-F]{2})"
CHARACTER = rf"{_DIGIT_SEPARATOR} | (?=') (?: {QUOTED} | ' )"
_STRING_WITHOUT_BRACE = r' " (?<!R") [^"\\\n{]*+ (?> (?: \\. [^"\\\n{]*+ )* ) " '


def raw_string(group: str) -> str:
    return rf""" " (?<=R") (?P<{group}> {RAW_DELIMITER} ) \( (?s: .*? \) (?P={group}) " | .*+ ) """


REST_OF_DIRECTIVE = rf"""
    (?> (?: [^\n/"'\\]++ | {SPLICE} | {COMMENT} | {raw_string("inner")} | {CHARACTER} | {QUOTED} | . )* )
"""
_OPENS_BODY = r"(?> (?: \s++ (?: const | noexcept | override | final ) )* ) \s*+ \{"
_NOT_CODE = rf"""{COMMENT} | / | \# {REST_OF_DIRECTIVE} | {raw_string("outer")} | {CHARACTER} | {QUOTED}"""
_NEXT_BODY = pattern(rf"""
    (?> (?: [^)"'/\#]++ | \) (?!{_OPENS_BODY}) | {_NOT_CODE} )* ) (?P<parenthesis> \) ) {_OPENS_BODY}
""")
_TO_BRACE_IN_MARGIN = pattern(rf"""(?> (?: [^}}"'/\#]++ | (?<!\n) \}} | {_NOT_CODE} )* ) \}}""")
# The next brace or directive; or a string that may hold a kernel, with those that follow it.
_LANDMARK = pattern(rf"""
    (?> (?: [^{{}}"'/\#]++ | {_STRING_WITHOUT_BRACE} | \{{ [^{{}}"'/\#]*+ \}} | {COMMENT} | / | {CHARACTER} )* )
    ( [{{}}] | \# [ \t]*+ (?P<directive> \w*+ ) {REST_OF_DIRECTIVE}
    | {raw_string("outer")} | (?> (?: {QUOTED} \s*+ )+ ) )
""")
_OPENS_ASM = pattern(r""" asm_*+ [\s_a-z]*+ \( \s*+ (?> (?: ".*+ \s*+ )* ) \Z """)
_HARMLESS_DIRECTIVES = ("pragma", "error", "warning")
# A lambda that is given a name, a list of requirements, or a record. Not `template <class T>` or `f(struct point p)`.
_NO_FUNCTION = pattern(r"""
    = \s*+ (?: \[ | struct \s ) | requires \s*+ \(
    | \n [ \t]*+ (?: struct | class | enum | union | namespace ) \s [^>]*+ \Z
""")
_LONG_PARAMETERS = pattern(r"""\( (?<=[a-z]\() ( [^\#/"')]{80,}+ ) \Z""")
_OPENING_COMMENT = pattern(COMMENT)
# Of these, only the group is kept.
_INCLUDED_NAME = pattern(r'( \#include ) [ ] ["<] [\w./-]++ [">] (?=\n)')
_ALIASED_TYPE = pattern(r"""( using [ ] \w++ [ ]++ = ) [\w ,:<>*&+-]++ (?=;\n)""")
_DEFINITION = r"\# [ \t]*+ define [ \t]++ (\w++) ( (?> (?: [^\n\\]++ | \\\s*+ )* ) )"
_SHORTEST = 30
# A text that is denser in kernels has too few other functions to repay the search.
_FEW_KERNELS, _CHARACTERS_A_KERNEL = 20, 2000
_MOST_KERNEL_WORDS = 64
_LAUNCH_OPENERS = ("<<<", "< <")
_SHOWN_SECTIONS = ("record", "enum", "launch-call()", "kernel-by-name()")


class _Words:
    """Those that make a function a kernel, and those that give a body something to show."""

    def __init__(self, vocabulary: Mapping[str, str]) -> None:
        self.of_kernels = [word for word, section in vocabulary.items() if section == "kernel-qualifier"]
        self.shown = [*_LAUNCH_OPENERS, *(word for word, section in vocabulary.items() if section in _SHOWN_SECTIONS)]
        # A function that asks for its group of threads is the device's.
        self.shown += [word for word, section in vocabulary.items() if section == "gpu.index()" and word[0] == ":"]


@lru_cache(8)
def _words_of(dialect: Dialect, extra_words: tuple[tuple[str, str], ...]) -> _Words:
    return _Words(dialect.vocabulary(dict(extra_words)))


def hollowed(text: str, language: Language, extra_words: Mapping[str, str]) -> tuple[str, list[int]] | None:
    """The text, and the lines on which the emptied bodies open, each as `{;`. None if it is best left whole."""
    if not isinstance(language, Dialect) or language.rules:  # Those have kernels of other forms.
        return None
    words = _words_of(language, tuple(extra_words.items()))
    of_kernels = _kernel_words(text, words)
    if sum(map(text.count, of_kernels)) > max(_FEW_KERNELS, len(text) // _CHARACTERS_A_KERNEL):
        return None
    pieces: list[str] = []
    numbers: list[int] = []
    done, number = 0, 1
    for start, end in _stretches(text, of_kernels, words.shown + of_kernels):
        number += text.count("\n", done, start)
        mark, lines = ";" * text.endswith("{", 0, start), text.count("\n", start, end)
        numbers += [number] * len(mark)
        margin = end - (text.rfind("\n", start, end) + 1 if lines else start + len(mark))
        pieces += text[done:start], mark, "\n" * lines, " " * margin
        done, number = end, number + lines
    if numbers and language.traits.stringifies and len(without_stringified(text)) != len(text):
        return None
    text = "".join(_INCLUDED_NAME.split("".join(pieces) + text[done:]))
    may_have_kernels = of_kernels or 'R"' in text
    return text if may_have_kernels else "".join(_ALIASED_TYPE.split(text)), numbers


def _stretches(text: str, of_kernels: list[str], shown: list[str]) -> Iterator[tuple[int, int]]:
    if licence := _OPENING_COMMENT.match(text):
        yield licence.span()
    end = 0
    while opener := _NEXT_BODY.match(text, end):
        start, parenthesis, body = end, opener.start("parenthesis"), opener.end()
        if of_kernels and any(map(text[start:body].__contains__, of_kernels)):
            end = _past_brace_in_margin(text, body)  # This may be only a loop of the kernel's.
            continue
        end, is_plain = body_end(text, body)
        if is_plain and end - body > _SHORTEST and not any(map(text[body:end].__contains__, shown)):
            start = max(start, text.rfind(";\n", start, parenthesis))
            if _is_header(text[start:body]):
                if parameters := _LONG_PARAMETERS.match(text, text.rfind("(", start, parenthesis), parenthesis):
                    yield parameters.span(1)
                yield body, end - 1


def _kernel_words(text: str, words: _Words) -> list[str]:
    """Those in the text, with its macros that stand for one."""
    found = [word for word in words.of_kernels if word in text]
    for name, definition in pattern(_DEFINITION).findall(text) if found else ():
        if len(found) < _MOST_KERNEL_WORDS and "{" not in definition and any(map(definition.__contains__, found)):
            found.append(name)
    return found


def _is_header(text: str) -> bool:
    """A lambda among arguments has a parenthesis to spare."""
    return text.count("(") == text.count(")") and not _NO_FUNCTION.search(text, text.rfind("{", 0, -1) + 1)


def body_end(text: str, offset: int) -> tuple[int, bool]:
    """Where the body that starts here ends, and whether it holds only code, and conditionals that nest with it."""
    is_plain, unclosed = True, ["{"]
    while unclosed and (landmark := _LANDMARK.match(text, offset)):
        before, (at, offset) = offset, landmark.span(1)
        sign, name = text[at], landmark["directive"]
        if sign == "{" or name in OPENERS:
            unclosed.append(sign)
        elif sign == "}" or name == "endif" or name in ALTERNATIVES:
            if (unclosed[-1] == "{") != (sign == "}"):
                return _past_brace_in_margin(text, at), False
            if name not in ALTERNATIVES:
                unclosed.pop()
        elif sign == '"':
            is_plain = is_plain and _OPENS_ASM.search(text, max(before, at - 400), at) is not None
        elif name not in _HARMLESS_DIRECTIVES:
            is_plain = False
    return offset, is_plain and not unclosed


def _past_brace_in_margin(text: str, offset: int) -> int:
    """Where a function most likely ends."""
    rest = _TO_BRACE_IN_MARGIN.match(text, offset)
    return rest.end() if rest else len(text)

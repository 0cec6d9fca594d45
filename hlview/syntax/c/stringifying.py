"""Finds the kernels that a macro turns into strings, as in `const char* source = STRINGIFY(kernel void f() { ... });`.

The macro's definition need not be in sight: a declaration that stands where a value is wanted can be nothing else.
Such an argument becomes one word, parentheses and all, so that its semicolons end none of the host's statements.
"""

from collections.abc import Callable, Iterator
from itertools import accumulate, chain

from hlview.base.patterns import escaped, pattern
from hlview.syntax.c import lexer

Extent = tuple[int, int]

_DEEPEST = 12
_HEADERS = ("kernel void", "__global__ void")
_HEADER_IN_STRING = rf'" (?: {lexer.SPLICE} | [^"\n] )*? (?: {"|".join(map(escaped, _HEADERS))} )'
# These patterns are also tried from inside comments, so none may read on to the end of a long one.
_COMMENT = r"/\* (?> (?: [^*/]++ | \*(?!/) | /(?!\*) )* ) \*/ | // .{0,400}+ (?!.)"
_BLANK = rf"(?> (?: \s++ | \\ (?:n|(?=\s)) | {_COMMENT} )* )"
_STRING = r""" " (?> (?: [^"\\\n]++ | \\. )* ) " """
_DECLARATION = rf"""
    {_BLANK} (?: \# | template\b | __attribute | _Pragma
             | (?!new\b) [A-Za-z_]\w*+ (?: \s++ | \s*+\*\s*+ (?=\w++\() ) [A-Za-z_] )
"""
# The name ends like a macro's, or like `stringify` or `xstr`.
_ENDS_NAME = r"(?: (?<=[A-Z\d_]\() | (?<=[A-Z][ ]\() | (?<=ify\() | (?<=ize\() | (?<=str\() )"
_HINT = rf"\( {_ENDS_NAME} {_DECLARATION}"
_SHORT_ARGUMENTS = r"(?> (?: [^;()\n]++ | \( [^;()\n]*+ \) )* )"
# Whatever else is joined into the string: literals, directives, and macros that stand for short pieces.
_OTHER_PIECES = rf"""
    (?> (?: {_BLANK} (?: {_STRING} | \# .{{0,400}}+
                       | [A-Z_][A-Z\d_]*+ \( (?!{_DECLARATION}) {_SHORT_ARGUMENTS} \) ) ){{0,64}} ) {_BLANK}
"""
_CALL = rf"(?P<name> [A-Za-z_]\w*+ ) [ ]? (?= \( {_ENDS_NAME} )"
_FIRST = rf"(?: = (?:\s*+\{{)? | [,(+<] | return\b ) {_OTHER_PIECES} {_CALL} (?= \( {_DECLARATION} )"
_BODY = rf"\) {_BLANK} \{{"
_NEXT = rf"{_OTHER_PIECES} (?: , {_OTHER_PIECES} )? (?: {_CALL} | \Z )"


def _argument(depth: int) -> str:
    """Runs to the end of the text if it is never closed."""
    inner = _argument(depth - 1) if depth else r"\("
    return rf"""\( (?> (?: [^()"'/]++ | {inner} | /\*(?s:.*?)(?:\*/|\Z) | //.*+ | {_STRING} | '\\?.' | [^)] )* ) \)?"""


def _chains(text: str) -> Iterator[tuple[int, list[Extent], bool]]:
    """For each run of such calls: where it starts, its arguments, and whether more text could continue it."""
    if not pattern(_HINT).search(text):
        return
    arguments, position = pattern(_argument(_DEEPEST)), 0
    while call := pattern(_FIRST).search(text, position):
        start, extents = call.start("name"), []
        while call and (argument := arguments.match(text, call.end())):
            extents.append(argument.span())
            position = argument.end()
            call = pattern(_NEXT).match(text, position)
        yield start, extents, call is not None


def first_call(text: str) -> int:
    """Where the first such call, or a kernel that statements append to, may start, or the end of the text."""
    header = pattern(_HEADER_IN_STRING).search(text) if any(map(text.__contains__, _HEADERS)) else None
    return min(next((start for start, _, _ in _chains(text)), len(text)), header.start() if header else len(text))


def without_stringified(code: str) -> str:
    """For telling a file's language, of which its strings say nothing. `code` has no comments."""
    arguments = chain.from_iterable(extents for _, extents, _ in _chains(code))
    return " ".join(_outside(code, [each for each in arguments if pattern(_BODY).search(code, *each)]))


def _outside(text: str, extents: list[Extent]) -> list[str]:
    bounds = [0, *chain.from_iterable(extents), len(text)]
    return [text[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True)]


def split(text: str, is_kernel: Callable[[str], bool]) -> tuple[list[str], list[str]]:
    """As `lexer.split`, but with each kernel that a macro or many statements make into a string as a word."""
    gaps, words = _split_at_calls(text, is_kernel)
    if not any(map(text.__contains__, _HEADERS)):
        return gaps, words
    from hlview.syntax.c.appending import joined

    return joined(gaps, words)


def _split_at_calls(text: str, is_kernel: Callable[[str], bool]) -> tuple[list[str], list[str]]:
    """An argument that may yet turn out to be a kernel is a word too."""
    gaps, words = lexer.split(text)
    found: list[Extent] = []
    word_starts: set[int] = set()
    for start, extents, is_open in _chains(text):
        code = "\n".join(text[first + 1 : end - 1] for first, end in extents)
        if is_open or ("{" in code and is_kernel(code.replace("\\n", "\n"))):
            lengths = map(len, chain.from_iterable(zip(gaps, words, strict=False)))
            word_starts = word_starts or set(list(accumulate(lengths))[::2])
            if start in word_starts:  # And not in a comment, a string or a directive.
                found += extents
    if not found:
        return gaps, words
    gaps, words = [], []
    for outside, (first, end) in zip(_outside(text, found), (*found, (0, 0)), strict=True):
        more_gaps, more_words = lexer.split(outside)
        gaps += more_gaps
        words += *more_words, text[first:end]
    return gaps, words[:-1]

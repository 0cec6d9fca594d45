"""Blanks the declarations that a look-up has no use for, so that they need not be scanned.

What stays is each declaration that has a wanted line, the records and namespaces around it, and the directives. Every
line and column stays where it was. Whatever plain text cannot tell the end of is left as it is.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from hlview.base.patterns import pattern
from hlview.structure.hollowing import CHARACTER, REST_OF_DIRECTIVE, body_end, raw_string
from hlview.syntax.c.lexer import COMMENT, QUOTED

_SPACE = pattern(rf"(?> (?: \s++ | {COMMENT} )* )")
_NEXT_SIGN = pattern(rf"""
    (?> (?: [^{{}};"'/\#]++ | {COMMENT} | / | {raw_string("outer")} | {CHARACTER} | {QUOTED} )* )
    (?P<sign> [{{}};] | \# [ \t]*+ (?: define [ \t]++ (?P<macro> \w++ ) )? {REST_OF_DIRECTIVE} )
""")
_OPENS_NAMESPACE = pattern(r'(?: \b namespace \b [\w\s:]*+ | \b extern \s*+ "C\+*" \s*+ ) \Z')
_OPENS_RECORD = pattern(r"\b (?: struct | class | union ) \b [^()=]*+ \Z")
# After any other brace the declaration may go on, as with `typedef struct {…} name` or a constructor's `a{0}, b{0}`.
_ENDS_DECLARATION = pattern(
    r"[ \t]*+ (?: //.*+ )? \n (?: [ \t]*+ \n | (?= \s*+ (?: [}\#] | template \b | static \b ) ) )"
)
_FIRST_WORD = pattern(r"(\w*+) \s*+ (\(?)")
_LONGEST_HEADER = 300


def pared(text: str, wanted: Sequence[int], whole_bodies: bool = True) -> str:
    """`wanted` are the numbers of lines, in order. Without `whole_bodies`, a body stays only for a line of its own."""
    pieces: list[str] = []
    done = 0
    parer = _Parer(text, wanted, whole_bodies)
    for start, end in parer.spare():
        start = parer.past_wanted_comments(start, end)
        lines = text.count("\n", start, end)
        margin = end - (text.rfind("\n", start, end) + 1 if lines else start)
        pieces += text[done:start], "\n" * lines, " " * margin
        done = end
    return "".join(pieces) + text[done:]


class _Parer:
    def __init__(self, text: str, wanted: Sequence[int], whole_bodies: bool) -> None:
        self._whole_bodies = whole_bodies
        self._text = text
        self._wanted = wanted
        self._offset, self._number = 0, 1
        self._macros: set[str] = set()

    def spare(self) -> Iterator[tuple[int, int]]:
        """The stretches to blank."""
        text = self._text
        start = at = 0  # Of the declaration that is being read, and how far it has been.
        bodies: list[tuple[int, int]] = []
        is_whole = True  # It can go without a trace.
        while found := _NEXT_SIGN.match(text, at):
            sign, at = found.span("sign")
            mark = text[sign]
            if mark == "#":
                self._macros.add(found["macro"])
                if self._code_from(start) < sign:
                    is_whole = False
                    continue
                yield start, sign
            elif mark == "{" and not self._is_entered(start, sign):
                at, is_plain = body_end(text, at)
                is_whole &= is_plain
                bodies += [(sign + 1, at - 1)] * is_plain
                if not _ENDS_DECLARATION.match(text, at) and not self._is_function(start, sign, at):
                    continue
                yield from self._spare_of(start, at, is_whole, bodies)
            elif mark == ";":
                yield from self._spare_of(start, at, is_whole, bodies)
            # The name of a record may follow its body.
            start, bodies, is_whole = at, [], mark != "}"

    def past_wanted_comments(self, start: int, end: int) -> int:
        """A wanted line is quoted whole, so the comments that share it stay."""
        is_shared = self._is_wanted(start, start) or self._is_wanted(end, end)
        return min(end, self._code_from(start)) if is_shared else start

    def _is_entered(self, start: int, brace: int) -> bool:
        """Whether the brace is that of a namespace, or of a record that has a wanted line."""
        text, start = self._text, max(self._code_from(start), brace - _LONGEST_HEADER)
        if text[start:brace].rstrip().endswith(")"):
            return False
        if _OPENS_NAMESPACE.search(text, start, brace):
            return True
        return bool(_OPENS_RECORD.search(text, start, brace)) and self._is_wanted(start, body_end(text, brace + 1)[0])

    def _is_function(self, start: int, brace: int, end: int) -> bool:
        header = self._text[max(start, brace - _LONGEST_HEADER) : brace]
        return header.rstrip().endswith(")") and "requires" not in header and self._text.startswith("\n", end)

    def _spare_of(self, start: int, end: int, is_whole: bool, bodies: list[tuple[int, int]]) -> list[tuple[int, int]]:
        text, code = self._text, self._code_from(start)
        if self._is_wanted(code, end) or text[code] == "{":  # Old-style C declares parameters before a body.
            idle = (body for body in bodies if not self._is_wanted(self._code_from(body[0]), body[1]))
            return [(start, code), *(() if self._whole_bodies else idle)]
        first = _FIRST_WORD.match(text, code)
        may_stamp = first is not None and (first[2] or first[1] in self._macros)
        is_balanced = text.count("(", code, end) == text.count(")", code, end)
        return [(start, end)] if is_whole and is_balanced and not may_stamp else [(start, code), *bodies]

    def _code_from(self, offset: int) -> int:
        space = _SPACE.match(self._text, offset)
        return space.end() if space else offset

    def _is_wanted(self, start: int, end: int) -> bool:
        self._number += self._text.count("\n", self._offset, start) - self._text.count("\n", start, self._offset)
        self._offset = start
        place = bisect_left(self._wanted, self._number)
        return place < len(self._wanted) and self._wanted[place] <= self._number + self._text.count("\n", start, end)

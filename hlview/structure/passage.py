"""Some lines of a file, word by word: how a name is used there, and which local declaration it means."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from hlview.base.patterns import pattern
from hlview.structure import declarations
from hlview.structure.names import qualifiers_of
from hlview.structure.skeleton import REACH
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine import signs
from hlview.syntax.engine.spans import Spans

NOT_NAMES = frozenset(k.kinds_of("comment", "string", "number", "inactive", "preprocessor") + k.WRAPPING + k.TEXT)
_BRACKETS = {")": "(", "]": "[", "}": "{", ">": "<"}
_NESTING = pattern(r"[(){};]")
_MOST_PARENTHESES = 8
_BRACE = pattern(r"[{}]")
_NAMES_A_TEMPLATE = k.kinds_of("type", "function", "gpu") + k.CAST + k.MACRO_CALL + k.TEMPLATE
_BEFORE_AN_INITIALISER = k.kinds_of("type", "text", "macro") + ">="
_KEYWORDS, _TYPES_AND_NAMESPACES = k.kinds_of("keyword"), k.kinds_of("type", "namespace")
_BEGINS_A_TYPE = k.kinds_of("type", "keyword", "gpu")


class Usage(NamedTuple):
    """How a name is written at one place. The indexes are those of words, or -1."""

    name: str
    qualifiers: list[str]
    qualifier: int = -1  # The last of them.
    is_member: bool = False  # It follows `.` or `->`.
    receiver: int = -1  # The name that gives the type of what it is a member of.
    arguments: int = -1  # How many it is called with.
    is_qualifier: bool = False
    kind: str = ""
    is_tag: bool = False  # It follows `struct`, `enum` or the like.


class Passage:
    """An index counts the words. An offset is a place in `shape`, which has no comments and no directives."""

    def __init__(self, spans: Spans, first_number: int) -> None:
        self.spans = spans
        self._first_number = first_number
        self._lines = spans.line_indexes()
        whole = declarations.shape_of(spans)
        self._whole_shape = whole
        self.shape = declarations.UNSEEN.sub("", whole)
        self.offsets: list[int] = []
        self._words_at: dict[int, int] = {}
        offset = 0
        for mark in whole:
            if mark not in signs.ALL:
                self._words_at[offset] = len(self.offsets)
                self.offsets.append(offset)
            offset += mark not in declarations.UNSEEN_KINDS

    def at(self, offset: int) -> str:
        return self.shape[offset] if 0 <= offset < len(self.shape) else ";"

    def index_at(self, offset: int) -> int:
        """The word at an offset; or -1 for a sign."""
        return -1 if self.at(offset) in signs.ALL else self._words_at[offset]

    def place_of(self, index: int) -> tuple[int, int]:
        """The line and the column."""
        line = self._lines[index]
        first = bisect_left(self._lines, line)
        before = self.spans.between(first, index).text()
        return self._first_number + line, len(before) - before.rfind("\n")

    def words_on(self, number: int) -> Iterator[tuple[int, int]]:
        """The index and the column of each word on a line."""
        line, gaps, words = number - self._first_number, self.spans.gaps, self.spans.words
        first, column = bisect_left(self._lines, line), 1
        for index in range(first, min(bisect_right(self._lines, line), len(words))):
            column += len(gaps[index].rpartition("\n")[2])
            yield index, column
            column += len(words[index])

    def words_before(self, number: int) -> int:
        return min(bisect_left(self._lines, number - self._first_number), len(self.spans.words))

    def word_at(self, number: int, column: int) -> int:
        """The index of the word at a place; or else -1."""
        words = self.spans.words
        return next((at for at, start in self.words_on(number) if start <= column < start + len(words[at])), -1)

    def macro_around(self, index: int) -> "tuple[Passage, int] | None":
        """If the word is in a directive: the rest of that as code, and the word's index there."""
        kinds = self.spans.kinds
        start = kinds.rfind(k.DIRECTIVE, 0, index)
        if start < 0 or 0 <= (end := kinds.find(k.DIRECTIVE_END, start)) < index:
            return None
        inside = self.spans.between(start + 1, end if end >= 0 else len(kinds))
        inside.gaps[0] = " " * (self.place_of(start + 1)[1] - 1)
        inside.gaps[-1] = inside.gaps[-1].rstrip()
        return Passage(inside, self._first_number + self._lines[start + 1]), index - start - 1

    def opener_of(self, offset: int) -> int:
        """Where the bracket that closes at `offset` opens; or else -1."""
        closer, depth = self.shape[offset], 0
        at = offset
        while at >= max(0, offset - 25 * REACH):
            mark = self.shape[at]
            if closer == ">" and mark == ")" and (at := self.opener_of(at)) < 0:
                break
            if closer == ">" and mark in ";(":
                break
            depth += (mark == closer) - (mark == _BRACKETS[closer])
            if not depth:
                return at
            at -= 1
        return -1

    def closer_of(self, offset: int) -> int:
        """Where the parenthesis that opens at `offset` closes; or else -1."""
        depth = 0
        for sign in _NESTING.finditer(self.shape, offset, offset + REACH):
            depth += (sign[0] == "(") - (sign[0] == ")")
            if not depth:
                return sign.start()
        return -1

    def after_arguments(self, offset: int) -> int:
        """The offset after the word at `offset` and any template arguments that it has."""
        if self.at(offset + 1) != "<" or self.at(offset) not in _NAMES_A_TEMPLATE:
            return offset + 1
        depth = parentheses = 0
        for at, mark in enumerate(self.shape[offset + 1 : offset + REACH], offset + 1):
            parentheses += (mark == "(") - (mark == ")")
            depth += (not parentheses) * ((mark == "<") - (mark == ">"))
            if not depth or mark == ";" or parentheses < 0:
                return at + 1 if not depth else offset + 1
        return offset + 1

    def usage(self, index: int) -> Usage:
        spans, offset = self.spans, self.offsets[index]
        before = (
            offset - 1 - (index > 0 and spans.words[index - 1] == "template" and self.at(offset - 1) not in signs.ALL)
        )
        after = self.after_arguments(offset)
        arguments = self._arguments(after)
        name, kind = spans.words[index], spans.kinds[index]
        usage = Usage(name, [], arguments=arguments, is_qualifier=self.at(after) == signs.SCOPE, kind=kind)
        if self.at(before) in k.RECORD + k.ENUM:
            return usage._replace(is_tag=True)
        if self.at(before) in "." + signs.ARROW and kind not in _TYPES_AND_NAMESPACES:
            return usage._replace(is_member=True, receiver=self._name_that_ends_at(before - 1))
        if self.at(before) == signs.SCOPE and (qualifier := self._name_that_ends_at(before - 1)) >= 0:
            if self.spans.kinds[qualifier] in _KEYWORDS and self.spans.kinds[qualifier] != k.DECLTYPE:
                return usage
            qualifiers = [*qualifiers_of(spans, qualifier), spans.words[qualifier]]
            return usage._replace(qualifiers=qualifiers, qualifier=qualifier)
        return usage

    def _arguments(self, offset: int) -> int:
        """How many arguments the list that opens here has; or -1 if none opens."""
        offset += self.at(offset) == k.LAUNCH and self.shape.find(k.LAUNCH, offset + 1) + 1 - offset
        if self.at(offset) != "(":
            return -1
        count, depth, at = int(self.at(offset + 1) != ")"), 0, offset
        while at < min(len(self.shape), offset + REACH):
            mark = self.shape[at]
            depth += (mark in "([{") - (mark in ")]}")
            count += mark == "," and depth == 1
            if not depth:
                break
            at = self.after_arguments(at)
        return count

    def _name_that_ends_at(self, offset: int, depth: int = 0) -> int:
        """The name that gives its type to an expression such as `a[i]`, `f<T>(x)`, `(*p)` or `((T*)p)`."""
        while self.at(offset) == "]":
            offset = self.opener_of(offset) - 1
        if self.at(offset) in ")}":
            closer, offset = offset, self.opener_of(offset) - 1
            if self.at(offset) in signs.ALL.replace(">", "") + k.KEYWORD:
                is_cast = self.at(offset + 2) == "(" and self.at(offset + 3) in _BEGINS_A_TYPE
                cast = self.shape.find(k.TYPE, offset, closer), self.shape.find(k.ENDS_IN_T, offset, closer)
                if is_cast or depth > _MOST_PARENTHESES:
                    return self.index_at(max(cast))
                return self._name_that_ends_at(closer - 1, depth + 1)
        if self.at(offset) == ">":
            closer, offset = offset, self.opener_of(offset) - 1
            if self.at(offset) == k.CAST:
                return self.index_at(max(self.shape.rfind(kind, offset, closer) for kind in k.TYPE + k.ENDS_IN_T))
        return self.index_at(offset)

    @cached_property
    def declared(self) -> dict[str, list[tuple[int, str]]]:
        """For each name, the words that declare it, and as what."""
        found: dict[str, list[tuple[int, str]]] = {}
        for index, role in declarations.declared_in(self._whole_shape):
            if role != declarations.AFTER_BRACE or self._follows_record(index):
                found.setdefault(self.spans.words[index], []).append((index, role))
        return found

    def _follows_record(self, index: int) -> bool:
        closer = self.shape.rfind("}", 0, self.offsets[index])
        return closer >= 0 and self.at(self.opener_of(closer) - 1) in k.DEFINED_TYPE + k.RECORD + k.ENUM

    def declarations_for(self, index: int) -> Iterator[tuple[int, str]]:
        """The declarations of this word's name that are in scope where it stands, the nearest first."""
        offset = self.offsets[index]
        # As `a` in `S(int a) : a(a)`.
        is_initialised = self.at(offset - 1) in ":," and self.at(offset - 2) in ")}" and self.at(offset + 1) in "({"
        for declaration, role in reversed(self.declared.get(self.spans.words[index], ())):
            if declaration > index or (is_initialised and role == declarations.PARAMETER):
                continue
            if self.reaches(self.offsets[declaration], offset, role):
                yield declaration, role

    def reaches(self, start: int, end: int, role: str) -> bool:
        """Whether what is declared at one offset is still in scope at a later one."""
        braces = int(role == declarations.ENUMERATOR)
        if role not in (declarations.PARAMETER, declarations.TEMPLATE_PARAMETER, declarations.IN_HEADER):
            for brace in _BRACE.finditer(self.shape, start, end):
                braces += 1 if brace[0] == "{" else -1
                if braces < 0:
                    return False
            return True
        # These last until the end of the statement that they are in the header of.
        parentheses, body = int(role != declarations.TEMPLATE_PARAMETER), 0
        for sign in _NESTING.finditer(self.shape, start, end):
            mark, at = sign[0], sign.start()
            if mark in "()":
                parentheses = max(0, parentheses + (1 if mark == "(" else -1))
            elif mark == "{":
                braces, body = braces + 1, body if braces else at
            elif mark == "}":
                braces -= 1
                if braces < 0 or (not braces and not parentheses and self._is_body(body, at, role)):
                    return False
            elif not braces and not parentheses:
                return False
        return True

    def _is_body(self, opener: int, closer: int, role: str) -> bool:
        if self.at(closer + 1) in "{" + k.CATCH:
            return False
        if role == declarations.IN_HEADER and self.at(closer + 1) == k.KEYWORD:
            return self.spans.words[self.index_at(closer + 1)] != "else"
        return self.at(opener - 1) not in _BEFORE_AN_INITIALISER or ";" in self.shape[opener:closer]

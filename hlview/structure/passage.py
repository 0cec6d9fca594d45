"""Some lines of a file, word by word: how a name is used there, and which local declaration it means."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from itertools import accumulate, chain
from operator import add
from typing import NamedTuple

from hlview.base.patterns import escaped, pattern
from hlview.structure import declarations
from hlview.structure.bindings import Bindings, is_python
from hlview.structure.names import qualifiers_of
from hlview.structure.preprocessor.branches import DIRECTIVE
from hlview.structure.skeleton import REACH
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine import signs
from hlview.syntax.engine.spans import Spans

NOT_NAMES = frozenset(k.kinds_of("comment", "string", "number", "inactive", "preprocessor") + k.WRAPPING + k.TEXT)
_BRACKETS = {")": "(", "]": "[", "}": "{", ">": "<"}
_NESTING = pattern(r"[(){};]")
_MOST_PARENTHESES = 8
_BRACE = pattern(r"[{}]")
_WORD = pattern(f"[^{escaped(signs.ALL)}]")
_IS_SEEN = bytes(chr(code) not in declarations.UNSEEN_KINDS for code in range(256))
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
    is_indirect: bool = False  # It is a member of an element or a target, as in `a[i].m` and `a->m`.


class Passage:
    """An index counts the words. An offset is a place in `shape`, which has no comments and no directives."""

    def __init__(self, spans: Spans, first_number: int) -> None:
        self.spans = spans
        self._first_number = first_number
        self._lines = spans.line_indexes()
        whole = declarations.shape_of(spans)
        self._whole_shape = whole
        self.shape = declarations.UNSEEN.sub("", whole)
        *gaps, _ = map(len, _WORD.split(whole))
        are_seen = declarations.kinds_in(whole).encode("latin-1", "replace").translate(_IS_SEEN)
        self.offsets: list[int] = list(accumulate(map(add, gaps, chain([0], are_seen))))
        self._directives: dict[int, Passage] = {}
        self._reaches: dict[tuple[int, str], int] = {}

    def at(self, offset: int) -> str:
        return self.shape[offset] if 0 <= offset < len(self.shape) else ";"

    def index_at(self, offset: int) -> int:
        """The word at an offset; or -1 for a sign."""
        return -1 if self.at(offset) in signs.ALL else bisect_right(self.offsets, offset) - 1

    @cached_property
    def _ends(self) -> list[int]:
        """Of each word in the text; and last, of the text."""
        return list(accumulate(map(add, map(len, self.spans.gaps), chain(map(len, self.spans.words), [0]))))

    def _start(self, index: int) -> int:
        return self._ends[index] - (len(self.spans.words[index]) if index < len(self.spans.words) else 0)

    def place_of(self, index: int) -> tuple[int, int]:
        """The line and the column."""
        line = self._lines[index]
        first = bisect_left(self._lines, line)
        margin = len(self.spans.gaps[first].rpartition("\n")[2])
        return self._first_number + line, self._start(index) - self._start(first) + margin + 1

    def words_on(self, number: int) -> range:
        return range(self.words_before(number), self.words_before(number + 1))

    def words_before(self, number: int) -> int:
        return min(bisect_left(self._lines, number - self._first_number), len(self.spans.words))

    def word_at(self, number: int, column: int) -> int:
        """The index of the word at a place; or else -1."""
        on_line = self.words_on(number)
        if not on_line:
            return -1
        wanted = self._start(on_line[0]) + column - self.place_of(on_line[0])[1]
        index = bisect_right(self._ends, wanted, on_line.start, on_line.stop)
        return index if index in on_line and self._start(index) <= wanted else -1

    def macro_around(self, index: int) -> "tuple[Passage, int] | None":
        """If the word is in a directive: the rest of that as code, and the word's index there."""
        place = bisect_left(self._directive_edges, index)
        if not place % 2:
            return None
        start, end = self._directive_edges[place - 1 : place + 1]
        if start not in self._directives:
            inside = self.spans.between(start + 1, end)
            inside.gaps[0] = " " * (self.place_of(start + 1)[1] - 1)
            inside.gaps[-1] = inside.gaps[-1].rstrip()
            self._directives[start] = Passage(inside, self._first_number + self._lines[start + 1])
        return self._directives[start], index - start - 1

    @cached_property
    def _directive_edges(self) -> list[int]:
        """The words at which directives start and end, in turn."""
        found = DIRECTIVE.finditer(self.spans.kinds)
        return [edge for each in found for edge in (each.start(), each.end() - each[0].endswith(k.DIRECTIVE_END))]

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
            is_indirect = self.at(before) == signs.ARROW or self.at(before - 1) == "]"
            return usage._replace(is_member=True, receiver=self._name_that_ends_at(before - 1), is_indirect=is_indirect)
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
    def _bindings(self) -> Bindings | None:
        return Bindings(self.spans) if is_python(self.spans) else None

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
        if self._bindings:
            yield from self._bindings.of(index)
            return
        offset = self.offsets[index]
        # As `a` in `S(int a) : a(a)`.
        is_initialised = self.at(offset - 1) in ":," and self.at(offset - 2) in ")}" and self.at(offset + 1) in "({"
        declared = self.declared.get(self.spans.words[index], [])
        for place in reversed(range(bisect_right(declared, index, key=lambda each: each[0]))):
            declaration, role = declared[place]
            is_meant = not (is_initialised and role == declarations.PARAMETER)
            if is_meant and self.reaches(self.offsets[declaration], offset, role):
                yield declaration, role

    def reaches(self, start: int, end: int, role: str) -> bool:
        """Whether what is declared at one offset is still in scope at a later one."""
        if (start, role) not in self._reaches:
            if role in (declarations.PARAMETER, declarations.TEMPLATE_PARAMETER, declarations.IN_HEADER):
                last = self._end_of_statement(start, role)
            else:
                last = self._end_of_block(self._end_of_block(start) + 1 if role == declarations.ENUMERATOR else start)
            self._reaches[start, role] = last
        return end <= self._reaches[start, role]

    @cached_property
    def _braces(self) -> tuple[list[int], list[int]]:
        """Their offsets; and for the code before each and after the last, where its block ends."""
        offsets = [brace.start() for brace in _BRACE.finditer(self.shape)]
        ends, closers = [len(self.shape)], []
        for offset in reversed(offsets):
            if self.shape[offset] == "}":
                closers.append(offset)
            elif closers:
                closers.pop()
            ends.append(closers[-1] if closers else len(self.shape))
        return offsets, ends[::-1]

    def _end_of_block(self, offset: int) -> int:
        offsets, ends = self._braces
        return ends[bisect_left(offsets, offset)]

    def _end_of_statement(self, offset: int, role: str) -> int:
        """Of the one in whose header something is declared at `offset`."""
        parentheses = int(role != declarations.TEMPLATE_PARAMETER)
        while sign := _NESTING.search(self.shape, offset):
            mark, at = sign[0], sign.start()
            if mark == "{":
                at = self._end_of_block(at + 1)
                if not parentheses and self._is_body(sign.start(), at, role):
                    return at
            elif mark in "()":
                parentheses = max(0, parentheses + (1 if mark == "(" else -1))
            elif mark == "}" or not parentheses:
                return at
            offset = at + 1
        return len(self.shape)

    def _is_body(self, opener: int, closer: int, role: str) -> bool:
        if self.at(closer + 1) in "{" + k.CATCH:
            return False
        if role == declarations.IN_HEADER and self.at(closer + 1) == k.KEYWORD:
            return self.spans.words[self.index_at(closer + 1)] != "else"
        return self.at(opener - 1) not in _BEFORE_AN_INITIALISER or self.shape.find(";", opener, closer) >= 0

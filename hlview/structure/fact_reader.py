"""Adds to the outline what look-ups and folds need: other declarations, includes, regions, and dead code's facts."""

from bisect import bisect_right

from hlview.base.patterns import pattern
from hlview.structure import directives, regions
from hlview.structure.fact_lists import News
from hlview.structure.headers import Header
from hlview.structure.nesting import Draft, RegionDraft, Scope, joined
from hlview.structure.outline import Outline
from hlview.structure.skeleton import Skeleton
from hlview.structure.stamps import HeaderMacros
from hlview.structure.statements import statement_start
from hlview.structure.symbols import Include
from hlview.structure.variables import Variables
from hlview.structure.walk import EVENT
from hlview.syntax.c.directives import ALTERNATIVES, OPENERS, head_of
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.dimmed import Dimmed
from hlview.syntax.engine.spans import Spans

_LABEL = pattern(f"{k.LABEL} :")
_ON_ONE_LINE = pattern(r"\{ [^{}\n]*+ (?: \{ [^{}\n]*+ \} [^{}\n]*+ )*+ \}")


class FactReader(Outline):
    """Give it a file's blocks in order, and give what it returns to `Facts.take`.

    With a `focus`, only the symbols of that name are described in full and no regions are found, which is quicker.
    """

    def __init__(
        self, file: str = "", headers: HeaderMacros | None = None, scope: Scope | None = None, focus: str = ""
    ) -> None:
        super().__init__(file, headers, scope)
        self._focus = focus
        if not focus:
            self._event_in_function = EVENT  # Every pair of braces may be a region.
        self._includes: list[Include] = []
        self._regions = self._nesting.regions
        self._branches: list[RegionDraft] = []
        self._variables = Variables(focus)
        # The lines from which code stands in a branch and no longer does, in turn. An include guard is no branch.
        self._branch_edges: list[int] = []
        self._depth = self._guard_depth = self._directives = 0
        # Dead text has a reader of its own, so that its braces cannot upset the live code's.
        self._dead: list[tuple[int, Spans]] = []
        self._dead_reader: FactReader | None = None

    def add(self, block: Spans) -> News:
        if isinstance(block, Dimmed):
            self._dead = [(self._next_number + index, spans) for index, spans in reversed(block.dead)]
        self._read(block)
        self._read_dead(before=self._next_number + 1)
        return self._all_news()

    def finish(self) -> News:
        self._end_dead(self._last_number)
        self._symbols.end_all(self._last_number)
        self._regions.end_all(self._last_number)
        return self._all_news()

    def _all_news(self) -> News:
        new = [each for each in self._regions.new if each.end != each.start or each.kind == "branch"]
        self._regions.new = sorted(new, key=lambda region: (region.start, region.end > 0, -region.end))
        regions = {region.place: region.frozen() for region in self._regions.changes(self._last_number)}
        includes, self._includes = self._includes, []
        for symbol in self._symbols.new:
            symbol.is_conditional = bool(bisect_right(self._branch_edges, symbol.line) % 2)
        return News(self._news(), regions, includes)

    def _describes(self, symbol: Draft) -> bool:
        return not self._focus or symbol.name in (self._focus, "")

    def _read(self, block: Spans) -> Skeleton:
        skeleton = super()._read(block)
        self._symbols.new += self._variables.found_in(skeleton, self._symbols.ended)
        self._symbols.ended += self._variables.renamed()
        if not self._focus:
            for first, last in regions.comment_lines(skeleton):
                self._region("comment", first, first).end = last
        return skeleton

    def _read_up_to(self, skeleton: Skeleton, end: int) -> None:
        start, scope = self._read_to, self._nesting.scope
        super()._read_up_to(skeleton, end)
        if scope.function:
            self._symbols.new += [
                self._label(skeleton, label.start()) for label in _LABEL.finditer(skeleton.text, start, end)
            ]
            return
        self._variables.note(start, end, scope)

    def _label(self, skeleton: Skeleton, offset: int) -> Draft:
        label = self._draft("label", skeleton, offset)
        label.end, label.signature = label.line, label.name + ":"
        return label

    def _declared(self, header: Header, skeleton: Skeleton, offset: int) -> None:
        if any(map(self._describes, header.symbols)):
            header.sign(skeleton, offset)
        super()._declared(header, skeleton, offset)
        if not header.is_alias:
            for symbol in header.symbols:
                symbol.kind, symbol.is_function, symbol.end = "prototype", False, skeleton.number(offset)
            self._symbols.new += [symbol for symbol in header.symbols if symbol.name]

    def _macro(self, skeleton: Skeleton, offset: int) -> None:
        super()._macro(skeleton, offset)
        if self._describes(self._symbols.new[-1]):
            directives.describe_macro(self._symbols.new[-1], skeleton, offset)

    def _region(self, kind: str, start: int, body: int, group: int = 0) -> RegionDraft:
        self._regions.new.append(RegionDraft(kind, start, body, self._nesting.scope.is_dead, group))
        return self._regions.new[-1]

    def _open(self, skeleton: Skeleton, offset: int) -> None:
        super()._open(skeleton, offset)
        scope = self._nesting.scope
        if self._focus:
            return
        if scope.symbols:
            kind, first = scope.kind, scope.symbols[0].start
            if scope.symbols[0].end:  # A handler of a function try block.
                kind, first = "block", skeleton.number(regions.block_header(skeleton, offset)[1])
        elif _ON_ONE_LINE.match(skeleton.text, offset):
            return
        else:
            kind, start = regions.block_header(skeleton, offset)
            kind, first = "namespace" if scope.kind == "namespace" else kind, skeleton.number(start)
        scope.regions = (self._region(kind, first, skeleton.number(offset)),)

    def _open_namespace(self, skeleton: Skeleton, offset: int, words: list[int]) -> None:
        symbols = []
        path = self._nesting.scope.path
        for index in words:
            symbol = self._draft("namespace", skeleton, skeleton.offsets[index])
            symbol.scope, path = path, joined(path, symbol.name)
            symbol.signature = "namespace " + path
            symbol.start = skeleton.number(statement_start(skeleton, skeleton.offsets[index]))
            symbols.append(symbol)
        super()._open_namespace(skeleton, offset, words)
        self._nesting.scope.symbols = symbols
        self._symbols.new += symbols

    def _directive(self, skeleton: Skeleton, offset: int) -> None:
        name, operand = head_of(skeleton.block, skeleton.index(offset))
        self._note_depth(name, skeleton.number(offset))
        if name in directives.INCLUDES:
            header, form = directives.included(skeleton, operand)
            self._stamps.has_includes = True
            self._includes.append(Include(header, skeleton.number(offset), form, self._nesting.scope.is_dead))
        elif name in OPENERS or name in ALTERNATIVES or name == "endif":
            number = skeleton.number(offset)
            self._read_dead(before=number)
            self._end_dead(number - 1)
            super()._directive(skeleton, offset)
            self._branch(name, number, skeleton.number(max(offset, skeleton.text.find(k.DIRECTIVE_END, offset))))

    def _note_depth(self, name: str, number: int) -> None:
        self._directives += name != "pragma"
        self._depth = max(0, self._depth + (name in OPENERS) - (name == "endif"))
        if (self._directives, self._depth, name) == (2, 1, "define"):
            self._guard_depth, self._branch_edges = 1, []
        elif self._depth <= self._guard_depth and (name in ALTERNATIVES or not self._depth):
            self._guard_depth = 0
        if (self._depth > self._guard_depth) != len(self._branch_edges) % 2:
            self._branch_edges.append(number)

    def _branch(self, name: str, number: int, last_number: int) -> None:
        group = number
        if name not in OPENERS:
            if not self._branches:
                return
            branch = self._branches.pop()
            branch.end, group = max(number - 1, branch.body), branch.group
            self._regions.ended.append(branch)
        if name != "endif" and not self._focus:
            self._branches.append(self._region("branch", number, last_number, group))

    def _read_dead(self, before: int) -> None:
        """Reads the dead stretches that begin before a line."""
        while self._dead and self._dead[-1][0] < before:
            number, spans = self._dead.pop()
            if self._branches:
                self._branches[-1].is_dead = True
            if self._dead_reader is None:
                self._dead_reader = FactReader(self._file, None, self._nesting.scope.detached(), self._focus)
            self._dead_reader._next_number = number
            self._dead_reader._read(spans)
            self._adopt(self._dead_reader)

    def _end_dead(self, number: int) -> None:
        if reader := self._dead_reader:
            scope: Scope | None = reader._nesting.scope
            while scope:
                reader._nesting.end(scope, number)
                scope = scope.outer
            self._adopt(reader)
            self._dead_reader = None

    def _adopt(self, reader: "FactReader") -> None:
        self._symbols.adopt(reader._symbols)
        self._regions.adopt(reader._regions)
        self._includes += reader._includes
        reader._includes = []

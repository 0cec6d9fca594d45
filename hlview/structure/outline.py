"""Finds functions, launches, types and macros, and where each ends, from the scanner's spans."""

from collections.abc import Callable, Iterable
from operator import attrgetter

from hlview.base.patterns import pattern
from hlview.structure import names
from hlview.structure.events import EVENT, EVENT_IN_FUNCTION, EVENT_IN_HEADER, EVENTS
from hlview.structure.features import credit
from hlview.structure.headers import Header, header_of_macro, space_of
from hlview.structure.inline_kernels import InlineLaunch, Shader, asks_for_its_work_item
from hlview.structure.nesting import Draft, Nesting, Scope, joined
from hlview.structure.preprocessor.branches import ALTERNATIVES, OPENERS
from hlview.structure.skeleton import BLANK, COMMENTS, FUNCTIONS, Skeleton
from hlview.structure.stamps import HeaderMacros, Stamps, spans_of_expansion
from hlview.structure.statements import launch_end, statement_start
from hlview.structure.symbols import Symbol
from hlview.syntax.c.directives import head_of
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import Spans

_SIMPLE_ALIAS = pattern(rf"= [^{EVENTS};]*+ ;")
_UNNAMED_RECORD = pattern(rf"{k.TYPEDEF} \n* [{k.RECORD}{k.ENUM}] [\n{COMMENTS}]*+ (?=[{{{k.DEFINED_TYPE}])")


class Outline:
    """Give it a file's blocks in order. Each call returns the symbols that are new or have ended, by their place."""

    def __init__(self, file: str = "", headers: HeaderMacros | None = None, scope: Scope | None = None) -> None:
        self._file = file
        self._nesting = Nesting(scope or Scope(None, "file", []))
        self._header: Header | None = None
        self._around_kernel: Scope | None = None
        self._inline: InlineLaunch | None = None
        self._shader = Shader()
        self._event_in_function = EVENT_IN_FUNCTION
        self._symbols = self._nesting.symbols
        self._stamps = Stamps(headers)
        self._next_number = 1
        self._last_number = self._last_brace = 0
        self._read_to = self._last_event = self._stamped_to = 0
        self._handlers: dict[str, Callable[[Skeleton, int], None]] = {
            "{": self._open, "}": self._close, k.BODY_START: self._open, k.BODY_END: self._close,
            k.DIRECTIVE: self._directive, k.DEFINED_MACRO: self._macro, k.LAUNCHED_KERNEL: self._launch,
            k.DEFINED_TYPE: self._type, k.TYPEDEF: self._typedef, k.KERNEL_START: self._kernel_start,
            k.KERNEL_END: self._kernel_end, k.INLINE_LAUNCH: self._inline_launch, ";": self._semicolon,
            **dict.fromkeys(FUNCTIONS, self._function), **dict.fromkeys("():=", self._sign_in_header),
        }  # fmt: skip

    @property
    def is_in_header(self) -> bool:
        """Whether the last block ended in what may yet turn out to be a definition."""
        return self._header is not None

    def of(self, blocks: Iterable[Spans]) -> list[Symbol]:
        """Reads a whole file."""
        symbols = {}
        for block in blocks:
            symbols.update(self.symbols_in(block))
        symbols.update(self.last_symbols())
        return sorted([symbol for symbol in symbols.values() if symbol.name], key=attrgetter("line"))

    def symbols_in(self, block: Spans) -> dict[int, Symbol]:
        self._read(block)
        return self._news()

    def last_symbols(self) -> dict[int, Symbol]:
        """Ends whatever the file leaves open."""
        self._symbols.end_all(self._last_number)
        return self._news()

    def _describes(self, symbol: Draft) -> bool:
        """Whether it gets a signature, and counts of what its body holds."""
        return symbol.kind == "kernel"

    def _news(self) -> dict[int, Symbol]:
        return {symbol.place: symbol.frozen(self._file) for symbol in self._symbols.changes(self._last_number)}

    def _read(self, block: Spans) -> Skeleton:
        skeleton = Skeleton(block, self._next_number)
        text, handlers = skeleton.text, self._handlers
        offset = self._read_to = self._last_event = self._stamped_to = 0
        nesting, in_function = self._nesting, self._event_in_function
        while True:
            if self._header:
                event = EVENT_IN_HEADER.search(text, offset)
            elif nesting.scope.function and not nesting.is_unbalanced and not self._inline:
                event = in_function.search(text, offset)
            else:
                event = EVENT.search(text, offset)
            if event is None:
                break
            start, offset = event.span()
            if offset - start == 1:
                handlers[text[start]](skeleton, start)
        self._read_up_to(skeleton, len(text))
        if self._header:
            self._header.carry_over(skeleton)
        self._inline = None
        self._next_number += text.count("\n")
        if rest := text.rstrip(k.DIRECTIVE_END + k.KERNEL_END + k.BODY_END + BLANK):
            self._last_number = self._next_number - rest.endswith("\n")
        return skeleton

    def _read_up_to(self, skeleton: Skeleton, end: int) -> None:
        """Takes in what stands between the last call and `end`, all of which has one owner."""
        start, self._read_to = self._read_to, end
        function = self._nesting.scope.function
        if function and function.symbols and self._describes(function.symbols[0]):
            credit(function.symbols, skeleton, start, end)
        elif not self._nesting.scope.owners and start < end:
            self._shader.note(skeleton, start, end)
            for first, last, expansion in self._stamps.expansions(skeleton, start, end):
                self._stamp(skeleton, first, last, expansion)

    def _stamp(self, skeleton: Skeleton, first: int, last: int, expansion: str) -> None:
        """Adds the kernels that the macro used from `first` to `last` stands for."""
        self._stamped_to = last + 1
        if self._header and self._header.names == [first]:
            self._header = None  # It was taken for a constructor.
        for kernel in outline_of(spans_of_expansion(expansion, self._file)):
            if kernel.kind == "kernel":
                symbol = self._draft("kernel", skeleton, first)
                symbol.become(kernel, skeleton.number(last))
                self._symbols.new.append(symbol)

    def _draft(self, kind: str, skeleton: Skeleton, offset: int) -> Draft:
        return names.draft(kind, skeleton, offset, self._nesting.scope)

    def _function(self, skeleton: Skeleton, offset: int) -> None:
        nesting, header, kind = self._nesting, self._header, skeleton.text[offset]
        is_kernel = kind == k.DECLARED_KERNEL
        if header and not is_kernel and (header.parentheses > 0 or nesting.scope.depth > header.scope.depth):
            return
        floor, self._last_event = self._last_event, offset + 1
        if nesting.scope.function and not is_kernel and not nesting.is_unbalanced and not skeleton.has_markers:
            return  # A macro with a block, or a variable with arguments.
        if self._stamps.are_possible and not nesting.scope.owners:
            self._read_up_to(skeleton, offset)  # A macro's use before it is no part of its header.
            header, floor = self._header, max(floor, self._stamped_to)
        start = names.header_start(skeleton, offset, floor)
        if nesting.scope.function and nesting.is_unbalanced:
            if not is_kernel and not skeleton.starts_line(start):
                return
            self._read_up_to(skeleton, offset)
            nesting.abandon_function(self._last_brace)
        is_twin = header is not None and header.symbols[0].is_function and nesting.is_in_later_branch
        if is_twin:
            start = skeleton.code_from(max(start, skeleton.text.rfind(k.DIRECTIVE_END, start, offset) + 1), offset)
        space = space_of(skeleton, start, offset)
        if header and is_twin and start == offset:  # The branches share all that stands before the name.
            space = header.symbols[0].kind
        elif is_kernel or kind == k.DECLARED_DEVICE_FUNCTION or space == "kernel":
            space = "kernel" if is_kernel else "device"
        symbol = self._draft(space, skeleton, offset)
        symbol.start = skeleton.number(start)
        if skeleton.has_markers and skeleton.is_word(offset - 1, "def"):
            start = offset - 1  # Decorators would swamp the signature.
        self._header = Header(symbol, start, offset, nesting.scope)
        if header and is_twin and header.symbols[0].kind == symbol.kind:
            self._header.add_twins(header)

    def _type(self, skeleton: Skeleton, offset: int) -> None:
        header = self._header if self._header and not self._header.outlasts_semicolons else None
        if header and header.symbols[0].name:
            if header.is_alias and "," in skeleton.block.gaps[skeleton.index(offset)] and header.parentheses <= 0:
                header.symbols.append(self._draft("type", skeleton, offset))
                header.names.append(offset)
            return
        symbol = names.draft("type", skeleton, offset, self._nesting.scope)
        is_described = self._describes(symbol)
        if not is_described and not header and (alias := _SIMPLE_ALIAS.match(skeleton.text, offset + 1)):
            symbol.end = symbol.line + alias[0].count("\n")
            if not self._nesting.scope.function:
                self._symbols.new.append(symbol)
            return
        start = offset
        if is_described:
            start = statement_start(skeleton, offset)
            symbol.start = skeleton.number(start)
        self._header = Header(symbol, start, offset, self._nesting.scope)
        self._header.is_alias = skeleton.text[offset - 1] not in k.RECORD + k.ENUM
        symbol.is_interface = names.is_interface_block(skeleton, offset)
        if header:
            self._header.add_twins(header)

    def _typedef(self, skeleton: Skeleton, offset: int) -> None:
        if _UNNAMED_RECORD.match(skeleton.text, offset):
            symbol = self._draft("type", skeleton, offset)
            symbol.name = ""  # It follows the body.
            self._header = Header(symbol, offset, offset, self._nesting.scope)

    def _macro(self, skeleton: Skeleton, offset: int) -> None:
        if self._stamps.has_kernel_macro:
            self._read_up_to(skeleton, offset)  # The uses before it meant the earlier definition.
        self._stamps.define(skeleton.block, skeleton.index(offset))
        symbol = self._draft("macro", skeleton, offset)
        end = skeleton.text.find(k.DIRECTIVE_END, offset)
        symbol.end = skeleton.number(end if end >= 0 else len(skeleton.text))
        symbol.scope = ""
        self._symbols.new.append(symbol)

    def _inline_launch(self, skeleton: Skeleton, offset: int) -> None:
        self._inline = InlineLaunch(skeleton, offset, self._nesting.scope)
        self._symbols.new.append(self._inline.launch)

    def _launch(self, skeleton: Skeleton, offset: int) -> None:
        if self._inline and offset == self._inline.name_offset:
            return
        symbol = self._draft("launch", skeleton, offset)
        symbol.end = skeleton.number(launch_end(skeleton, offset))
        self._symbols.new.append(symbol)

    def _sign_in_header(self, skeleton: Skeleton, offset: int) -> None:
        header, sign = self._header, skeleton.text[offset]
        assert header is not None
        header.parentheses += (sign == "(") - (sign == ")")
        if sign in ":=" and header.parentheses <= 0 and skeleton.text[offset - 1] != k.DECLARED_OPERATOR:
            header.has_initialisers = header.has_initialisers or sign == "=" or header.symbols[0].is_function

    def _semicolon(self, skeleton: Skeleton, offset: int) -> None:
        header, scope = self._header, self._nesting.scope
        assert header is not None
        if scope.depth > header.scope.depth and skeleton.number(offset) < header.symbols[0].line + 100:
            return  # In a lambda, or a list of requirements.
        if header.goes_on_after_semicolon(skeleton, offset):
            return
        self._header = None
        if not scope.function:
            self._declared(header, skeleton, offset)

    def _declared(self, header: Header, skeleton: Skeleton, offset: int) -> None:
        """The header has ended without a body."""
        if header.is_alias:
            for symbol in header.symbols:
                symbol.end = skeleton.number(offset)
            self._symbols.new += header.symbols

    def _open(self, skeleton: Skeleton, offset: int) -> None:
        nesting = self._nesting
        scope, header = nesting.scope, self._header
        if self._inline and offset == self._inline.body:
            self._read_up_to(skeleton, offset)
            self._symbols.new.append(self._inline.kernel)
            nesting.scope = Scope(scope, "function", [self._inline.kernel, self._inline.launch])
            return
        if header and header.outlasts_semicolons and skeleton.at(skeleton.code_before(offset)) != ";":
            header = self._header = None
        if header is None and scope.kind != "block" and not scope.function:
            if (words := names.namespace_opened(skeleton, offset)) is not None:
                self._open_namespace(skeleton, offset, words)
                return
            header = header_of_macro(skeleton, offset, scope)
        if header and (
            skeleton.text[offset] == k.BODY_START
            or (scope.depth <= header.scope.depth and header.is_opened_by(skeleton, offset))
        ):
            self._open_body(header, skeleton, offset)
        else:
            nesting.scope = Scope(scope, "block", [])

    def _open_namespace(self, skeleton: Skeleton, offset: int, words: list[int]) -> None:
        self._read_up_to(skeleton, offset)
        scope = self._nesting.scope
        path = joined(scope.path, "::".join([skeleton.block.words[index] for index in words]))
        self._nesting.scope = Scope(scope, "namespace", [], path)

    def _open_body(self, header: Header, skeleton: Skeleton, offset: int) -> None:
        self._header = None
        self._read_up_to(skeleton, offset)
        first = header.symbols[0]
        symbols = header.symbols if len(header.symbols) == 1 else sorted(header.symbols, key=lambda each: each.line)
        if first.place < 0 and not first.end:
            if any(map(self._describes, symbols)):
                header.sign(skeleton, offset)
            if first.name == "main" and first.kind == "kernel":
                self._shader.complete(first)
            elif first.kind == "host" and asks_for_its_work_item(skeleton, offset):
                first.kind = "device"
            self._symbols.new += symbols
        kind = "function" if first.is_function else "type"
        self._nesting.scope = Scope(self._nesting.scope, kind, symbols, joined(first.scope, first.name))

    def _close(self, skeleton: Skeleton, offset: int) -> None:
        nesting = self._nesting
        scope = nesting.scope
        if scope.kind != "block" or nesting.is_unbalanced:
            self._read_up_to(skeleton, offset)
        if scope.symbols or scope.regions or nesting.is_unbalanced:
            self._last_brace = skeleton.number(offset)
            nesting.end(scope, self._last_brace)
        nesting.scope = scope.outer or scope
        if scope.kind == "function":
            nesting.is_unbalanced = False
            if scope.symbols and skeleton.at(skeleton.code_from(offset + 1)) == k.CATCH:  # A function try block.
                self._header = Header(scope.symbols[0], offset, offset, nesting.scope)
        elif scope.kind == "type":
            names.name_after_body(scope.symbols, skeleton, offset)

    def _directive(self, skeleton: Skeleton, offset: int) -> None:
        name, header = head_of(skeleton.block, skeleton.index(offset))[0], self._header
        if name in OPENERS:
            self._nesting.open_group()
            if header:
                header.parentheses_at_if = header.parentheses
        elif name in ALTERNATIVES:
            self._read_up_to(skeleton, offset)
            self._nesting.next_branch()
            if header:
                header.parentheses = header.parentheses_at_if
        elif name == "endif":
            self._read_up_to(skeleton, offset)
            self._nesting.close_group(skeleton.number(offset))
        elif name == "include":
            self._stamps.has_includes = True

    def _kernel_start(self, skeleton: Skeleton, offset: int) -> None:
        self._read_up_to(skeleton, offset)
        self._around_kernel, self._header = self._nesting.scope, None
        self._nesting.scope = Scope(None, "file", [])
        self._nesting.scope.is_dead = self._around_kernel.is_dead

    def _kernel_end(self, skeleton: Skeleton, offset: int) -> None:
        """Whatever a kernel in a string leaves open ends with the string."""
        if self._around_kernel:
            self._read_up_to(skeleton, offset)
            self._nesting.share_bodies(self._nesting.scope, None, skeleton.number(offset))
            self._nesting.scope, self._around_kernel, self._header = self._around_kernel, None, None


def outline_of(blocks: Iterable[Spans], file: str = "", headers: HeaderMacros | None = None) -> list[Symbol]:
    """The live functions, launches, types and macros, by line."""
    return Outline(file, headers).of(blocks)

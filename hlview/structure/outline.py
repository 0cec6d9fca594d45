"""Finds functions, launches, types and macros, and where each ends, from the scanner's spans."""

from collections.abc import Iterable

from hlview.base.patterns import pattern
from hlview.structure import names
from hlview.structure.features import credit
from hlview.structure.headers import Header, header_of_macro, space_of
from hlview.structure.inline_kernels import InlineLaunch, Shader, asks_for_its_work_item
from hlview.structure.nesting import Draft, Scope, joined
from hlview.structure.skeleton import COMMENTS, FUNCTIONS, Skeleton
from hlview.structure.stamps import HeaderMacros, Stamps, spans_of_expansion
from hlview.structure.statements import launch_end, statement_start
from hlview.structure.symbols import Symbol
from hlview.structure.walk import EVENT, EVENTS, Walk
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import Spans

_SIMPLE_ALIAS = pattern(rf"= [^{EVENTS};]*+ ;")
_ATTRIBUTE = rf"[{k.ATTRIBUTE}{k.ATTRIBUTE_LIST}{k.MACRO_CALL}] \( [^;{{}}\n]*\)"
_UNNAMED_RECORD = pattern(
    rf"{k.TYPEDEF} \n* [{k.RECORD}{k.ENUM}] (?: {_ATTRIBUTE} (?=\n*\{{) )? [\n{COMMENTS}]*+ (?=[{{{k.DEFINED_TYPE}])"
)


class Outline(Walk):
    def __init__(self, file: str = "", headers: HeaderMacros | None = None, scope: Scope | None = None) -> None:
        super().__init__(file, scope)
        self._inline: InlineLaunch | None = None
        self._shader = Shader()
        self._stamps = Stamps(headers)
        self._last_event = self._stamped_to = 0
        self._handlers |= {
            "{": self._open, k.BODY_START: self._open, ";": self._semicolon, k.DEFINED_MACRO: self._macro,
            k.LAUNCHED_KERNEL: self._launch, k.INLINE_LAUNCH: self._inline_launch, k.DEFINED_TYPE: self._type,
            k.TYPEDEF: self._typedef, **dict.fromkeys(FUNCTIONS, self._function),
        }  # fmt: skip

    def _read(self, block: Spans) -> Skeleton:
        self._last_event = self._stamped_to = 0
        in_function = self._event_in_function
        skeleton = super()._read(block)
        self._inline, self._event_in_function = None, in_function
        return skeleton

    def _include(self) -> None:
        self._stamps.has_includes = True

    def _describes(self, symbol: Draft) -> bool:
        """Whether it gets a signature, and counts of what its body holds."""
        return symbol.kind == "kernel"

    def _read_up_to(self, skeleton: Skeleton, end: int) -> None:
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
        self._event_in_function = EVENT  # The brace of its lambda must not be stepped over.

    def _launch(self, skeleton: Skeleton, offset: int) -> None:
        if self._inline and offset == self._inline.name_offset:
            return
        symbol = self._draft("launch", skeleton, offset)
        symbol.end = skeleton.number(launch_end(skeleton, offset))
        self._symbols.new.append(symbol)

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


class Extents(Outline):
    """For when only the names and lines of functions are wanted."""

    def _describes(self, symbol: Draft) -> bool:
        return False


def outline_of(blocks: Iterable[Spans], file: str = "", headers: HeaderMacros | None = None) -> list[Symbol]:
    """The live functions, launches, types and macros, by line."""
    return Outline(file, headers).of(blocks)

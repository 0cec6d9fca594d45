"""Walks a file's blocks from one event to the next, and keeps track of what is open: braces, branches and strings."""

from collections.abc import Callable, Iterable
from operator import attrgetter

from hlview.base.patterns import pattern
from hlview.structure import names
from hlview.structure.headers import Header
from hlview.structure.nesting import Nesting, Scope
from hlview.structure.skeleton import BLANK, FUNCTIONS, Skeleton
from hlview.structure.symbols import Symbol
from hlview.syntax.c.directives import ALTERNATIVES, OPENERS, head_of
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import Spans

# The places in a skeleton at which there is something to do. A longer match is one to step over.
EVENTS = f"{{}}{FUNCTIONS}{k.LAUNCHED_KERNEL}{k.DEFINED_TYPE}{k.DIRECTIVE}{k.DEFINED_MACRO}{k.TYPEDEF}"
EVENTS += k.KERNEL_START + k.KERNEL_END + k.BODY_START + k.BODY_END + k.INLINE_LAUNCH
EVENT = pattern(f"[{EVENTS}]")
# Parentheses with nothing of note inside are passed in one step.
EVENT_IN_HEADER = pattern(rf"[{EVENTS}();:=] (?: (?<=\() [^{EVENTS}();]*+ \) )?")
# So are such braces in a function.
_NO_EVENT = f"[^{EVENTS}]++"
EVENT_IN_FUNCTION = pattern(
    rf"[{EVENTS}] (?: (?<=\{{) (?: {_NO_EVENT} | \{{ (?: {_NO_EVENT} | \{{ {_NO_EVENT} \}} | \{{\}} )*+ \}} )*+ \}} )?"
)


class Walk:
    """Give it a file's blocks in order. Each call returns the symbols that are new or have ended, by their place.

    A subclass adds the handlers that make symbols.
    """

    def __init__(self, file: str, scope: Scope | None) -> None:
        self._file = file
        self._nesting = Nesting(scope or Scope(None, "file", []))
        self._symbols = self._nesting.symbols
        self._header: Header | None = None
        self._around_kernel: Scope | None = None
        self._event_in_function = EVENT_IN_FUNCTION
        self._next_number = 1
        self._last_number = self._last_brace = self._read_to = 0
        self._handlers: dict[str, Callable[[Skeleton, int], None]] = {
            "}": self._close, k.BODY_END: self._close, k.DIRECTIVE: self._directive,
            k.KERNEL_START: self._kernel_start, k.KERNEL_END: self._kernel_end,
            **dict.fromkeys("():=", self._sign_in_header),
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

    def _news(self) -> dict[int, Symbol]:
        return {symbol.place: symbol.frozen(self._file) for symbol in self._symbols.changes(self._last_number)}

    def _read(self, block: Spans) -> Skeleton:
        skeleton = Skeleton(block, self._next_number)
        text, handlers = skeleton.text, self._handlers
        offset = self._read_to = 0
        nesting = self._nesting
        while True:
            if self._header:
                event = EVENT_IN_HEADER.search(text, offset)
            elif nesting.scope.function and not nesting.is_unbalanced:
                event = self._event_in_function.search(text, offset)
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
        self._next_number += text.count("\n")
        if rest := text.rstrip(k.DIRECTIVE_END + k.KERNEL_END + k.BODY_END + BLANK):
            self._last_number = self._next_number - rest.endswith("\n")
        return skeleton

    def _read_up_to(self, skeleton: Skeleton, end: int) -> None:
        """Takes in what stands between the last call and `end`, all of which has one owner."""
        raise NotImplementedError

    def _include(self) -> None:
        raise NotImplementedError

    def _sign_in_header(self, skeleton: Skeleton, offset: int) -> None:
        header, sign = self._header, skeleton.text[offset]
        assert header is not None
        header.parentheses += (sign == "(") - (sign == ")")
        if sign in ":=" and header.parentheses <= 0 and skeleton.text[offset - 1] != k.DECLARED_OPERATOR:
            header.has_initialisers = header.has_initialisers or sign == "=" or header.symbols[0].is_function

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
            self._include()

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

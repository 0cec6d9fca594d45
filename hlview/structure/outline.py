"""Finds functions, launches, types and macros, and where each ends, from the scanner's spans."""

import re
from collections.abc import Iterable

from hlview.structure.preprocessor.branches import ALTERNATIVES, OPENERS, directive_name
from hlview.structure.skeleton import BLANK, COMMENTS, Skeleton
from hlview.structure.symbols import Symbol
from hlview.syntax.c.qualifier_macros import execution_space
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import Spans

_FUNCTIONS = k.DECLARED_KERNEL + k.DECLARED_FUNCTION + k.DECLARED_DEVICE_FUNCTION + k.DECLARED_OPERATOR
_EVENTS = f"{{}}{_FUNCTIONS}{k.LAUNCHED_KERNEL}{k.DEFINED_TYPE}{k.DIRECTIVE}{k.DEFINED_MACRO}{k.TYPEDEF}"
_EVENTS += k.KERNEL_START + k.KERNEL_END
_EVENT = re.compile(f"[{_EVENTS}]")
_EVENT_IN_HEADER = re.compile(f"[{_EVENTS}();:=]")
_UNNAMED_RECORD = re.compile(f"{k.TYPEDEF}\n*[{k.RECORD}{k.ENUM}][\n{COMMENTS}]*+(?=[{{{k.DEFINED_TYPE}])")
_NOT_A_DECLARATION = re.compile(f"[(={k.INSTRUCTION}{k.MODIFIER}{k.SYNC}{k.WARP}{k.ATOMIC}]")
_BEFORE_INITIALISER = k.NAME + k.CAPITALISED + k.TYPE + k.ENDS_IN_T + k.BUILTIN_TYPE + k.NUMBER
_SPACE_NAMES = {
    k.KERNEL_QUALIFIER: "kernel", k.DEVICE_QUALIFIER: "device", k.HOST_QUALIFIER: "host",
    k.HOST_DEVICE_QUALIFIER: "host-device", None: "host",
}  # fmt: skip
_MOST_SHARED = _DEEPEST_BRANCH = 64


class _Scope:
    """An open brace. Scopes are linked and never changed, so that a branch of `#if` can go back to one."""

    __slots__ = ("depth", "function", "outer", "symbols")

    def __init__(self, outer: "_Scope | None", symbols: list[Symbol]) -> None:
        self.outer = outer
        self.symbols = symbols  # Several, where branches of `#if` each open the same body.
        self.depth: int = outer.depth + 1 if outer else 0
        # The scope of the function whose statements stand here.
        self.function: _Scope | None = (
            (self if symbols[0].is_function else None) if symbols else outer and outer.function
        )


class _Header:
    """A declaration whose body or semicolon is still to come."""

    def __init__(self, symbol: Symbol, offset: int) -> None:
        self.symbols = [symbol]
        self.offset = offset
        self.parentheses = 0
        self.has_initialisers = False
        self.is_alias = False  # Only an alias is defined without a body.


class Outline:
    """Give it a file's blocks in order. `symbols` grows as it goes."""

    def __init__(self) -> None:
        self.symbols: list[Symbol] = []
        self.functions: list[Symbol] = []
        self._scope = _Scope(None, [])
        self._header: _Header | None = None
        # For each open #if: the scope where it began, and the scopes in which its branches ended.
        self._conditionals: list[list[_Scope]] = []
        self._is_unbalanced = False
        self._around_kernel: _Scope | None = None
        self._next_number = 1
        self._last_number = self._last_brace = 0
        self._counted_to = self._last_event = 0

    def add(self, block: Spans) -> None:
        skeleton = Skeleton(block, self._next_number)
        text = skeleton.text
        offset = self._counted_to = self._last_event = 0
        if self._header:
            self._header.offset = 0
        while event := (_EVENT_IN_HEADER if self._header else _EVENT).search(text, offset):
            offset = event.end()
            _HANDLERS[event[0]](self, skeleton, event.start())
        self._count(skeleton, len(text))
        self._next_number += text.count("\n")
        if text:
            self._last_number = self._next_number - text.rstrip(k.DIRECTIVE_END + k.KERNEL_END + BLANK).endswith("\n")

    def finish(self) -> list[Symbol]:
        for symbol in self.symbols:
            symbol.end = min(symbol.end or self._last_number, self._last_number)
        self.symbols = sorted((symbol for symbol in self.symbols if symbol.name), key=lambda symbol: symbol.line)
        return self.symbols

    def _function(self, skeleton: Skeleton, offset: int) -> None:
        text, kind = skeleton.text, skeleton.text[offset]
        header = self._header
        if header and header.parentheses > 0 and kind != k.DECLARED_KERNEL:
            return
        start = skeleton.statement_start(offset, self._last_event)
        self._last_event = offset + 1
        space = execution_space(text[start:offset])
        if self._scope.function:
            if self._is_unbalanced and (kind == k.DECLARED_KERNEL or skeleton.starts_line(start)):
                self._abandon_function(skeleton, offset)
            elif kind != k.DECLARED_KERNEL:
                return  # A macro with a block, or a variable with arguments.
        symbol = Symbol(_SPACE_NAMES[space], _function_name(skeleton, offset), skeleton.number(offset))
        if kind == k.DECLARED_KERNEL:
            symbol.kind = "kernel"
        elif kind == k.DECLARED_DEVICE_FUNCTION or symbol.kind == "kernel":
            symbol.kind = "device"
        symbol.start = skeleton.number(start)
        self._header = _Header(symbol, start)
        if header and header.symbols[0].kind == symbol.kind and self._conditionals and len(self._conditionals[-1]) > 1:
            self._header.symbols += header.symbols[:8]

    def _type(self, skeleton: Skeleton, offset: int) -> None:
        if not self._header or not self._header.symbols[0].name:
            symbol = Symbol("type", skeleton.word(offset), skeleton.number(offset))
            typedef = self._header.symbols if self._header else []
            self._header = _Header(symbol, offset)
            self._header.symbols += typedef
            self._header.is_alias = skeleton.text[offset - 1] not in k.RECORD + k.ENUM

    def _typedef(self, skeleton: Skeleton, offset: int) -> None:
        if _UNNAMED_RECORD.match(skeleton.text, offset):  # Its name follows its body.
            self._header = _Header(Symbol("type", "", skeleton.number(offset)), offset)

    def _macro(self, skeleton: Skeleton, offset: int) -> None:
        self._add_whole("macro", skeleton, offset, k.DIRECTIVE_END)

    def _launch(self, skeleton: Skeleton, offset: int) -> None:
        self._add_whole("launch", skeleton, offset, ";")

    def _add_whole(self, kind: str, skeleton: Skeleton, offset: int, closer: str) -> None:
        symbol = Symbol(kind, skeleton.word(offset), skeleton.number(offset))
        end = _FIRST_OF[closer].match(skeleton.text, offset + 1)
        symbol.end = skeleton.number(end.end() if end else offset)
        self.symbols.append(symbol)

    def _sign_in_header(self, skeleton: Skeleton, offset: int) -> None:
        header, sign = self._header, skeleton.text[offset]
        assert header is not None
        header.parentheses += (sign == "(") - (sign == ")")
        if sign == ";":
            symbol, self._header = header.symbols[0], None
            if header.is_alias and not self._scope.function:
                symbol.end = skeleton.number(offset)
                self.symbols.append(symbol)
        elif sign in ":=" and header.parentheses <= 0:
            header.has_initialisers = header.has_initialisers or sign == "=" or header.symbols[0].is_function

    def _open(self, skeleton: Skeleton, offset: int) -> None:
        header = self._header
        symbols = []
        if (
            header
            and not (header.has_initialisers and skeleton.text[offset - 1] in _BEFORE_INITIALISER)
            and (header.parentheses <= 0 or (header.symbols[0].kind == "kernel" and skeleton.text[offset - 1] in ")\n"))
        ):
            symbols, self._header = sorted(header.symbols, key=lambda symbol: symbol.line), None
            self._count(skeleton, offset)
            for symbol in symbols:
                if symbol.kind == "kernel":
                    symbol.signature = skeleton.code(header.offset, offset)
            self.symbols += symbols
            self.functions += [symbol for symbol in symbols if symbol.is_function]
        self._scope = _Scope(self._scope, symbols)

    def _close(self, skeleton: Skeleton, offset: int) -> None:
        scope = self._scope
        if scope.symbols or self._is_unbalanced:
            self._count(skeleton, offset)
            self._last_brace = skeleton.number(offset)
        for symbol in scope.symbols:
            symbol.end = self._last_brace
            if not symbol.name and skeleton.text[offset + 1 : offset + 2] not in ";":
                symbol.name, symbol.line = _name_after_body(skeleton, offset), symbol.end
        if scope is scope.function:
            self._is_unbalanced = False
        self._scope = scope.outer or scope

    def _abandon_function(self, skeleton: Skeleton, offset: int) -> None:
        """Ends a function that `#if` left a brace short, since another begins."""
        scope = self._scope.function
        assert scope is not None
        self._count(skeleton, offset)
        for symbol in scope.symbols:
            symbol.end = max(self._last_brace, symbol.line)
        self._scope, self._is_unbalanced = scope.outer or scope, False
        for scopes in self._conditionals[-_DEEPEST_BRANCH:]:
            scopes[:] = [self._scope if each.function is scope else each for each in scopes]

    def _directive(self, skeleton: Skeleton, offset: int) -> None:
        name = directive_name[skeleton.word(offset)]
        if name in OPENERS:
            self._conditionals.append([self._scope])
        elif name in ALTERNATIVES and self._conditionals:
            self._count(skeleton, offset)
            self._conditionals[-1].append(self._scope)
            self._scope = self._conditionals[-1][0]
        elif name == "endif" and self._conditionals:
            self._count(skeleton, offset)
            before, *ends = *self._conditionals.pop(), self._scope
            self._scope = max(ends, key=lambda scope: (abs(scope.depth - before.depth), scope.function is not None))
            self._is_unbalanced |= self._scope.depth != before.depth and self._scope.function is not None
            for end in ends:
                _share_bodies(end, self._scope, skeleton.number(offset))

    def _kernel_start(self, skeleton: Skeleton, offset: int) -> None:
        self._around_kernel, self._header = self._scope, None
        self._count(skeleton, offset)
        self._scope = _Scope(None, [])

    def _kernel_end(self, skeleton: Skeleton, offset: int) -> None:
        """Whatever a kernel in a string leaves open ends with the string."""
        if self._around_kernel:
            self._count(skeleton, offset)
            _share_bodies(self._scope, _Scope(None, []), skeleton.number(offset))
            self._scope, self._around_kernel, self._header = self._around_kernel, None, None

    def _count(self, skeleton: Skeleton, end: int) -> None:
        """Credits the open kernel with what stands between the last count and `end`."""
        text, start, self._counted_to = skeleton.text, self._counted_to, end
        scope = self._scope.function
        if scope is None or scope.symbols[0].kind != "kernel":
            return
        shared = list(_shared_declarations(skeleton, start, end))
        for kernel in scope.symbols:
            kernel.barriers += text.count(k.SYNC, start, end)
            kernel.atomics += text.count(k.ATOMIC, start, end)
            kernel.warp_operations += text.count(k.WARP, start, end)
            kernel.shared += shared[: _MOST_SHARED - len(kernel.shared)]


_FIRST_OF = {
    k.DIRECTIVE_END: re.compile(f"[^{k.DIRECTIVE_END}]*+"),
    ";": re.compile(f"[^;{k.DIRECTIVE_END}{k.LAUNCHED_KERNEL}]*+"),
}
_HANDLERS = {
    "{": Outline._open, "}": Outline._close, k.DIRECTIVE: Outline._directive, k.DEFINED_MACRO: Outline._macro,
    k.LAUNCHED_KERNEL: Outline._launch, k.DEFINED_TYPE: Outline._type, k.TYPEDEF: Outline._typedef,
    k.KERNEL_START: Outline._kernel_start, k.KERNEL_END: Outline._kernel_end,
    **dict.fromkeys(_FUNCTIONS, Outline._function), **dict.fromkeys("();:=", Outline._sign_in_header),
}  # fmt: skip


def _share_bodies(dropped: _Scope | None, kept: _Scope | None, number: int) -> None:
    """Lets what a dropped branch left open end with the kept branch's body at its depth, or else on this line."""
    for _ in range(_DEEPEST_BRANCH):
        if dropped is None or dropped is kept:
            return
        if kept and kept.depth > dropped.depth:
            kept = kept.outer
            continue
        twin = kept if kept and kept.depth == dropped.depth else None
        if twin and 0 < len(twin.symbols) < _MOST_SHARED:
            twin.symbols += dropped.symbols
        else:
            for symbol in dropped.symbols:
                symbol.end = number
        dropped, kept = dropped.outer, twin.outer if twin else kept


def _function_name(skeleton: Skeleton, offset: int) -> str:
    index, block = skeleton.index(offset), skeleton.block
    if skeleton.text[offset] == k.DECLARED_OPERATOR:
        spelling = block.between(index + 1, index + 6).text().strip()
        operator = "()" if spelling.startswith("()") else spelling.partition("(")[0].strip()
        return "operator" + " " * operator[:1].isalpha() + " ".join(operator.split())
    return "~" * block.gaps[index].endswith("~") + block.words[index]


def _name_after_body(skeleton: Skeleton, offset: int) -> str:
    end = skeleton.text.find(";", offset, offset + 40)
    first, last = skeleton.index(offset), skeleton.index(max(end, offset))
    names = zip(skeleton.block.words[first:last], skeleton.block.kinds[first:last], strict=True)
    return next((word for word, kind in names if k.CLASS_OF[kind] in ("text", "type", "macro") and word), "")


def _shared_declarations(skeleton: Skeleton, start: int, end: int) -> Iterable[str]:
    text = skeleton.text
    while (found := text.find(k.SHARED_MEMORY, start, end)) >= 0 and (stop := text.find(";", found)) >= 0:
        first = skeleton.statement_start(found, start)
        if (
            not _NOT_A_DECLARATION.search(text[first:found].replace(k.ATTRIBUTE + "(", ""))
            and "=" not in text[found:stop]
        ):
            declaration, brace, _ = skeleton.code(first, stop).partition("{")
            yield declaration + "{…}" * bool(brace)
        start = stop


def outline_of(blocks: Iterable[Spans]) -> list[Symbol]:
    outline = Outline()
    for block in blocks:
        outline.add(block)
    return outline.finish()

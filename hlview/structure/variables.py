"""Finds the variables, fields and enumerators that stand outside functions."""

from bisect import bisect_right

from hlview.structure import declarations, names
from hlview.structure.nesting import Draft, Scope, joined
from hlview.structure.skeleton import Skeleton
from hlview.structure.statements import declaration_around
from hlview.syntax.engine import kinds as k

_KINDS = {
    declarations.VARIABLE: "variable", declarations.AFTER_BRACE: "variable",
    declarations.ENUMERATOR: "enumerator", declarations.FORWARD_TYPE: "prototype",
}  # fmt: skip
_MAKE_A_DEFINITION = "=" + k.SHARED_MEMORY


class Variables:
    """Tell it which stretches of a block lie outside functions, and then ask what they declare."""

    def __init__(self, focus: str = "") -> None:
        self._focus = focus
        self._stretches: list[list[int]] = []
        self._scopes: list[tuple[int, Scope]] = []
        # Fields, each with the `typedef struct` whose name is still to come.
        self._nameless: list[tuple[Draft, Draft]] = []

    def note(self, start: int, end: int, scope: Scope) -> None:
        self._scopes.append((start, scope))
        if self._stretches and self._stretches[-1][1] == start:
            self._stretches[-1][1] = end
        else:
            self._stretches.append([start, end])

    def found_in(self, skeleton: Skeleton, ended: list[Draft]) -> list[Draft]:
        """`ended` has the symbols whose bodies closed in this block."""
        records = {symbol.end: symbol for symbol in ended if symbol.kind == "type"}
        typedefs = {(symbol.line, symbol.column) for symbol in ended}
        found = []
        for start, end in self._stretches:
            first = skeleton.index(start)
            piece = skeleton.block.between(first, skeleton.index(end))
            if self._focus and self._focus not in piece.words:
                continue
            for index, role in declarations.declared_in(declarations.shape_of(piece)):
                if role in _KINDS and self._focus in ("", piece.words[index]):
                    symbol = self._draft(skeleton, skeleton.offsets[first + index], role)
                    if role == declarations.AFTER_BRACE and (record := records.get(symbol.start)):
                        symbol.signature = f"{record.signature} {{…}} {symbol.signature}"
                        symbol.kind = "alias" if symbol.signature.startswith("typedef") else symbol.kind
                    if (symbol.line, symbol.column) not in typedefs:
                        found.append(symbol)
        self._stretches, self._scopes = [], []
        return found

    def renamed(self) -> list[Draft]:
        """The fields whose record has now got its name."""
        known = [(field, record) for field, record in self._nameless if record.end]
        self._nameless = [(field, record) for field, record in self._nameless[-1000:] if not record.end]
        for field, record in known:
            field.scope = joined(field.scope, record.name)
        return [field for field, _ in known]

    def _draft(self, skeleton: Skeleton, offset: int, role: str) -> Draft:
        scope = self._scopes[bisect_right(self._scopes, offset, key=lambda each: each[0]) - 1][1]
        kind = "field" if _KINDS[role] == "variable" and scope.owners else _KINDS[role]
        symbol = names.draft(kind, skeleton, offset, scope)
        start, end, symbol.signature = declaration_around(skeleton, offset, role == declarations.ENUMERATOR)
        symbol.start, symbol.end = skeleton.number(start), skeleton.number(end)
        is_extern = symbol.signature.startswith("extern ")
        if is_extern and not any(mark in skeleton.text[start:end] for mark in _MAKE_A_DEFINITION):
            symbol.kind = "prototype"
        while scope.kind == "block" and scope.outer and scope.owners:  # A record with no name, inside another.
            scope = scope.outer
        if scope.kind == "type" and scope.symbols and scope.symbols[0].is_interface:
            symbol.kind, symbol.scope, symbol.depth = "variable", scope.symbols[0].scope, 0
        elif scope.kind == "type" and scope.symbols and scope.path == scope.symbols[0].scope:
            self._nameless.append((symbol, scope.symbols[0]))
        return symbol

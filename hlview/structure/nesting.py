"""What is open at a place in a file: braces, the `#if` groups across them, and the records that await their end."""

from __future__ import annotations

from hlview.structure.records import Generic
from hlview.structure.symbols import FUNCTION_KINDS, Region, Symbol

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeVar

    Record = TypeVar("Record", bound="Draft | RegionDraft")

MOST_SHARED = _DEEPEST_BRANCH = 64
_LONGEST_SCOPE = 500


class Draft:
    """A symbol that is still being read. The class attributes are the defaults."""

    place = -1  # Among the file's symbols, once it is known to be one.
    end = barriers = atomics = warp_operations = 0
    signature = mangled = stamped_by = body = ""
    shared: tuple[str, ...] = ()
    parameters: tuple[str, ...] | None = None
    is_conditional = False
    is_interface = False  # A shader's block, such as `buffer A {…};`, whose members are used bare.

    def __init__(self, kind: str, name: str, line: int, column: int, within: Scope) -> None:
        self.kind = kind
        self.name = name
        self.line = self.start = line
        self.column = column
        self.scope = within.path
        self.depth = within.owners
        self.is_dead = within.is_dead
        self.is_function = kind in FUNCTION_KINDS

    def become(self, kernel: Symbol, end: int) -> None:
        """Turns a macro's use into a kernel that it stamps out."""
        self.stamped_by, self.name, self.end = self.name, kernel.name, end
        self.scope, self.signature, self.shared = joined(self.scope, kernel.scope), kernel.signature, kernel.shared
        self.barriers, self.atomics, self.warp_operations = kernel.barriers, kernel.atomics, kernel.warp_operations

    def frozen(self, file: str) -> Symbol:
        return Symbol._make((
            self.kind, self.name, self.line, self.column, self.start, self.end, self.scope, self.depth, file,
            self.is_dead, self.signature, self.shared, self.barriers, self.atomics, self.warp_operations,
            self.mangled, self.stamped_by, self.parameters, self.body, self.is_conditional,
        ))  # fmt: skip


class RegionDraft:
    place = -1
    end = 0

    def __init__(self, kind: str, start: int, body: int, is_dead: bool, group: int = 0) -> None:
        self.kind = kind
        self.start = start
        self.body = body
        self.is_dead = is_dead
        self.group = group

    def frozen(self) -> Region:
        return Region(self.kind, self.start, self.body, self.end, self.is_dead, self.group)


class Ledger(Generic["Record"]):
    """Gives drafts their places in a file's list, and knows which have changed since it was last asked."""

    def __init__(self) -> None:
        self.new: list[Record] = []
        self.ended: list[Record] = []
        self._unended: dict[int, Record] = {}
        self._count = 0

    def changes(self, last_number: int) -> list[Record]:
        for place, record in enumerate(self.new, self._count):
            record.place = place
        self._count += len(self.new)
        changed = [record for record in dict.fromkeys((*self.new, *self.ended)) if record.place >= 0]
        for record in changed:
            if record.end:
                record.end = min(record.end, last_number)  # What is never closed ends after the last line end.
                self._unended.pop(record.place, None)
            else:
                self._unended[record.place] = record
        self.new, self.ended = [], []
        return changed

    def end_all(self, number: int) -> None:
        for record in (*self._unended.values(), *self.new):
            record.end = record.end or number
            self.ended.append(record)

    def adopt(self, other: Ledger[Record]) -> None:
        self.new += other.new
        self.ended += other.ended
        other.new, other.ended = [], []


class Scope:
    """An open brace. Scopes are linked and never changed, so that a branch of `#if` can go back to one.

    `kind` is file, namespace, type, function or block.
    """

    __slots__ = ("depth", "function", "is_dead", "kind", "outer", "owners", "path", "regions", "symbols")

    def __init__(self, outer: Scope | None, kind: str, symbols: list[Draft], path: str | None = None) -> None:
        self.outer = outer
        self.kind = kind
        self.symbols = symbols  # Several, where branches of `#if` each open the same body.
        self.regions: tuple[RegionDraft, ...] = ()
        self.depth: int = outer.depth + 1 if outer else 0
        self.is_dead: bool = outer.is_dead if outer else False
        self.path: str = path if path is not None else outer.path if outer else ""
        # How many types and functions are open.
        self.owners: int = (outer.owners if outer else 0) + (kind in ("type", "function"))
        # The scope of the function whose statements stand here.
        self.function: Scope | None = self if kind == "function" else outer and outer.function
        if kind == "type":
            self.function = None

    def detached(self) -> Scope:
        """The same place, for dead code, which must not close or add to anything around it."""
        twin = Scope(None, self.kind, [], self.path)
        twin.owners, twin.is_dead, twin.function = self.owners, True, twin if self.function else None
        return twin


def joined(scope: str, name: str) -> str:
    if len(scope) > _LONGEST_SCOPE or not name:
        return scope
    return f"{scope}::{name}" if scope else name


class Nesting:
    """Follows braces through the branches of `#if`, each of which may open or close the same one."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        # A function that `#if` has left with a doubtful number of braces.
        self.is_unbalanced = False
        self.symbols: Ledger[Draft] = Ledger()
        self.regions: Ledger[RegionDraft] = Ledger()
        # For each open #if: the scope where it began, and the scopes in which its branches ended.
        self._conditionals: list[list[Scope]] = []

    @property
    def is_in_later_branch(self) -> bool:
        return bool(self._conditionals) and len(self._conditionals[-1]) > 1

    def end(self, scope: Scope, number: int) -> None:
        for symbol in scope.symbols:
            symbol.end = max(number, symbol.line)
        for region in scope.regions:
            region.end = max(number, region.body)
        self.symbols.ended += scope.symbols
        self.regions.ended += scope.regions

    def open_group(self) -> None:
        self._conditionals.append([self.scope])

    def next_branch(self) -> None:
        if self._conditionals:
            self._conditionals[-1].append(self.scope)
            self.scope = self._conditionals[-1][0]

    def close_group(self, number: int) -> None:
        if not self._conditionals:
            return
        before, *ends = *self._conditionals.pop(), self.scope
        if len(ends) > 1:
            self.scope = max(ends, key=lambda scope: (abs(scope.depth - before.depth), scope.function is not None))
            for end in ends:
                self.share_bodies(end, self.scope, number)
        self.is_unbalanced |= self.scope.depth != before.depth and self.scope.function is not None

    def abandon_function(self, number: int) -> None:
        """Ends a function that `#if` left a brace short, since another begins."""
        function = self.scope.function
        assert function is not None
        self.share_bodies(self.scope, function.outer, number)
        self.end(function, number)
        self.scope, self.is_unbalanced = function.outer or function, False
        for scopes in self._conditionals[-_DEEPEST_BRANCH:]:
            scopes[:] = [self.scope if each.function is function else each for each in scopes]

    def share_bodies(self, dropped: Scope | None, kept: Scope | None, number: int) -> None:
        """Lets what a dropped branch left open end with the kept branch's body at its depth, or else on this line."""
        for _ in range(_DEEPEST_BRANCH):
            if dropped is None or dropped is kept:
                return
            if kept and kept.depth > dropped.depth:
                kept = kept.outer
                continue
            twin = kept if kept and kept.depth == dropped.depth else None
            if twin and (twin.symbols or not dropped.symbols) and len(twin.symbols) + len(twin.regions) < MOST_SHARED:
                twin.symbols += dropped.symbols
                twin.regions += dropped.regions
            else:
                self.end(dropped, number)
            dropped, kept = dropped.outer, twin.outer if twin else kept

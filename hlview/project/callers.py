"""What calls or launches a function, as a tree."""

from collections import deque
from collections.abc import Iterator

from hlview.project.calls import Call, Identity, identity_of, roots_of
from hlview.project.codebase import Codebase
from hlview.project.definitions import Resolver
from hlview.project.fit import is_constructor, is_member
from hlview.project.local_names import word_in
from hlview.project.references import Reference, Uses
from hlview.source.places import Place
from hlview.structure.symbols import Symbol

MOST_SEARCHES = 40
# Working out an object's type takes its file's headers.
_MOST_FILES_RESOLVED = 20
_NOTES = {"call": "", "launch": "launches it", "use": "names it"}


def callers(codebase: Codebase, what: str | Place) -> Iterator[Call]:
    """Each level searches the project again, so their number is limited."""
    roots = roots_of(codebase, what)
    tree = _Callers(codebase, roots)
    for root in roots:
        yield from tree.above(Call(0, root, root.file, root.line))


class _Callers:
    def __init__(self, codebase: Codebase, roots: list[Symbol]) -> None:
        self._codebase = codebase
        self._shown: set[Identity] = set()
        self._waiting = deque(roots)
        self._found: dict[Identity, list[Call]] = {}
        self._uses: dict[str, Uses] = {}
        self._resolvers: dict[str, Resolver] = {}

    def above(self, call: Call) -> Iterator[Call]:
        identity = identity_of(call.symbol)
        if identity in self._shown:
            yield call._replace(note="see above")
        elif not call.is_followed or _is_top(call.symbol):
            yield call
        elif (found := self._callers_of(identity)) is None:
            yield call._replace(note="not followed: the tree is too large", is_followed=False)
        else:
            self._shown.add(identity)
            yield call
            for caller in found:
                yield from self.above(caller._replace(depth=call.depth + 1))

    def _callers_of(self, wanted: Identity) -> list[Call] | None:
        """The searches go to the nearest functions first, and not all down the first branch."""
        while wanted not in self._found and self._waiting and len(self._found) < MOST_SEARCHES:
            symbol = self._waiting.popleft()
            if identity_of(symbol) not in self._found and not _is_top(symbol):
                found = self._found[identity_of(symbol)] = self._search(symbol)
                self._waiting += (each.symbol for each in found if each.is_followed)
        return self._found.get(wanted)

    def _search(self, symbol: Symbol) -> list[Call]:
        if symbol.name not in self._uses:
            self._uses[symbol.name] = Uses(self._codebase, symbol.name)
        uses = [use for use in self._uses[symbol.name].meaning([symbol]) if use.role in _NOTES and not use.is_dead]
        found: dict[Identity, Call] = {}
        for use in uses:
            if not use.within:
                continue
            known = found.get(identity_of(use.within))
            # A function that names it, and later calls it, is a caller.
            if known and (known.note != _NOTES["use"] or use.role == "use"):
                continue
            is_meant = self._means_member(use, symbol) if is_member(symbol) else True
            if is_meant or (is_meant is None and not known):
                note = _NOTES[use.role] if is_meant else "perhaps, for its object's type is not known; not followed"
                found[identity_of(use.within)] = Call(0, use.within, use.file, use.line, note, bool(is_meant))
        return list(found.values())

    def _means_member(self, use: Reference, member: Symbol) -> bool | None:
        """None if the object's type is not known, or is one whose virtual function the member may override."""
        if use.file not in self._resolvers and len(self._resolvers) >= _MOST_FILES_RESOLVED:
            return None
        resolver = self._resolvers.setdefault(use.file, Resolver(self._codebase))
        file = self._codebase.scanned(use.file, headers=False)
        passage = file.passage(use.line)
        if (index := passage.word_at(use.line, use.column)) < 0:
            return None
        word = word_in(file, passage, index)
        if resolver.is_member_of_unknown(word) or not (meant := [each.symbol for each in resolver.nearby(word)]):
            return None
        if any(each.scope.rpartition("::")[2] == member.scope.rpartition("::")[2] for each in meant):
            return True
        return None if any(mark in each.signature for each in meant for mark in ("virtual", "override")) else False


def _is_top(symbol: Symbol) -> bool:
    """Whether no call of it is written with its name."""
    return symbol.name == "main" or not symbol.name.isidentifier() or is_constructor(symbol)

"""What calls or launches a function, as a tree."""

from collections.abc import Iterator

from hlview.project.calls import Call, Identity, identity_of, roots_of
from hlview.project.codebase import Codebase
from hlview.project.definitions import Resolver
from hlview.project.fit import is_constructor, is_member
from hlview.project.local_names import word_in
from hlview.project.references import Reference, uses_of
from hlview.source.places import Place
from hlview.structure.symbols import Symbol

MOST_SEARCHES = 40
# Working out an object's type takes its file's headers.
_MOST_FILES_RESOLVED = 20
_NOTES = {"call": "", "launch": "launches it", "use": "names it"}


def callers(codebase: Codebase, what: str | Place) -> Iterator[Call]:
    """Each level searches the project again, so their number is limited."""
    tree = _Callers(codebase)
    for root in roots_of(codebase, what):
        yield from tree.above(Call(0, root, root.file, root.line))


class _Callers:
    def __init__(self, codebase: Codebase) -> None:
        self._codebase = codebase
        self._seen: set[Identity] = set()
        self._resolvers: dict[str, Resolver] = {}

    def above(self, call: Call) -> Iterator[Call]:
        symbol = call.symbol
        if identity_of(symbol) in self._seen:
            yield call._replace(note="see above")
            return
        if not call.is_followed or len(self._seen) >= MOST_SEARCHES:
            note = "not followed: the tree is too large" if call.is_followed else call.note
            yield call._replace(note=note, is_followed=False)
            return
        self._seen.add(identity_of(symbol))
        yield call
        if symbol.name == "main" or not symbol.name.isidentifier() or is_constructor(symbol):
            return
        found: dict[Identity, Call] = {}
        for use in uses_of(self._codebase, symbol.name, [symbol]):
            if not use.within or use.role not in _NOTES or use.is_dead or identity_of(use.within) in found:
                continue
            is_meant = self._means_member(use, symbol) if is_member(symbol) else True
            if is_meant is not False:
                note = _NOTES[use.role] if is_meant else "perhaps, for its object's type is not known; not followed"
                caller = Call(call.depth + 1, use.within, use.file, use.line, note, is_followed=bool(is_meant))
                found[identity_of(use.within)] = caller
        for caller in found.values():
            yield from self.above(caller)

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
        meant = [each.symbol for each in resolver.of_word(word, nearby=True)]
        if not meant or resolver.is_member_of_unknown(word):
            return None
        if any(each.scope.rpartition("::")[2] == member.scope.rpartition("::")[2] for each in meant):
            return True
        return None if any(mark in each.signature for each in meant for mark in ("virtual", "override")) else False

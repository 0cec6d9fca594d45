"""What a function calls, as a tree."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from hlview.errors import InputError
from hlview.project.codebase import Codebase
from hlview.project.definitions import Definition, Resolver, definitions
from hlview.project.local_names import word_in
from hlview.project.scanned_file import ScannedFile
from hlview.project.search import MOST_OVERLOADS
from hlview.source.places import Place
from hlview.structure.symbols import Symbol
from hlview.syntax.engine import kinds as k

MOST_FUNCTIONS = 2000
_DEEPEST = 40
# More than these, from several scopes, are the specialisations of a library. Their sum would say nothing of one kernel.
_MOST_RIVALS = 4
_MAY_CALL = k.CALL + k.METHOD_CALL + k.MACRO_CALL + k.LAUNCHED_KERNEL + k.ALL_CAPS + k.kinds_of("function.builtin")

Identity = tuple[str, int, int, str]


class Call(NamedTuple):
    """One row of a tree, after its parent's. `file` and `line` are where the call is, or the root's own place."""

    depth: int
    symbol: Symbol
    file: str
    line: int
    note: str = ""
    is_followed: bool = True  # If not, the tree may go on below it.
    is_undecided: bool = False  # The call stands in a branch of `#if` that the flags leave open.
    undecided_barriers: int = 0  # Those of its own that do.
    unfollowed_below: frozenset[Identity] = frozenset()  # In rows that are left out.


def callees(codebase: Codebase, what: str | Place) -> Iterator[Call]:
    """A function's own callees are listed only where it first appears. Macros count if they do or call anything."""
    for root in roots_of(codebase, what):  # Each has headers of its own, so none shares a resolver.
        yield from _Callees(codebase, Resolver(codebase)).below(Call(0, root, root.file, root.line))


def identity_of(symbol: Symbol) -> Identity:
    return symbol.file, symbol.line, symbol.column, symbol.name


def unfollowed_by(call: Call) -> frozenset[Identity]:
    """The calls that a row stands for, and that the totals leave out."""
    return call.unfollowed_below if call.is_followed else frozenset([(call.file, call.line, 0, call.symbol.name)])


def roots_of(codebase: Codebase, what: str | Place) -> list[Symbol]:
    found = [each.symbol for each in definitions(codebase, what)]
    roots = [each for each in found if each.is_function] or [each for each in found if each.kind == "macro"]
    if not roots and isinstance(what, Place) and (around := codebase.scanned(what.path).facts.function_at(what.line)):
        roots = [around]
    if not roots:
        raise InputError(f"no function '{what}'" if isinstance(what, str) else "there is no function here")
    return [each for each in roots if not each.is_dead] or roots


class _Callees:
    def __init__(self, codebase: Codebase, resolver: Resolver) -> None:
        self._codebase = codebase
        self._resolver = resolver
        self._seen: dict[Identity, Symbol] = {}
        self._callees: dict[Identity, list[list[Call]]] = {}
        self._quiet: set[Identity] = set()  # With nothing to count in all that they call.

    def below(self, call: Call) -> Iterator[Call]:
        identity = identity_of(call.symbol)
        if known := self._seen.get(identity):
            if known.kind != "macro" or _has_facts(known):
                yield call._replace(symbol=known, note="see above")
            return
        if not call.is_followed or call.depth > _DEEPEST or len(self._seen) >= MOST_FUNCTIONS:
            yield call._replace(note=call.note or "not followed: the tree is too large", is_followed=False)
            return
        self._codebase.progress(f"{len(self._seen) + 1} {call.symbol.name}")
        file = self._codebase.scanned_for(call.symbol)
        symbol = file.symbol_at(call.symbol.line, call.symbol.column) or call.symbol
        symbol = self._seen[identity] = symbol if identity_of(symbol) == identity else call.symbol
        rows: Iterable[Call] = (row for each in self._callees_of(symbol, call.depth + 1) for row in self._any_of(each))
        if symbol.kind == "macro" and call.depth:
            rows = list(rows)
            if not rows and not _has_facts(symbol):
                return
        yield call._replace(symbol=symbol, undecided_barriers=self._undecided_barriers(file, symbol))
        yield from rows

    def _undecided_barriers(self, file: ScannedFile, symbol: Symbol) -> int:
        if not symbol.barriers or not symbol.is_function or not file.has_branch(symbol.line, symbol.end):
            return 0
        passage = file.passage(symbol.line)
        words = range(passage.words_before(symbol.line), passage.words_before(symbol.end + 1))
        lines = (passage.place_of(index)[0] for index in words if passage.spans.kinds[index] == k.SYNC)
        return min(symbol.barriers, sum(self._is_undecided(file, line, symbol) for line in lines))

    def _is_undecided(self, file: ScannedFile, line: int, function: Symbol) -> bool:
        """By a branch inside the function."""
        branch = file.branch_at(line)
        return (
            branch is not None
            and branch.start > function.line
            and self._resolver.is_undecided(file, line, function.line)
        )

    def _any_of(self, choices: list[Call]) -> Iterator[Call]:
        """Overloads get rows only if they lead to a barrier or the like. If none does, one row stands for them all."""
        if len(choices) == 1:
            yield from self.below(choices[0])
            return
        is_shown, unfollowed = False, set[Identity]()
        for choice in choices:
            if identity_of(choice.symbol) in self._quiet:
                continue
            known = len(self._seen)
            rows = list(self.below(choice))
            if any(_has_facts(row.symbol) for row in rows):
                is_shown = True
                yield from rows
                continue
            self._quiet.update(identity_of(row.symbol) for row in (choice, *rows) if row.is_followed)
            unfollowed.update(*map(unfollowed_by, rows))
            while len(self._seen) > known:  # No later row may say that these are above.
                self._seen.popitem()
        if unfollowed or not (is_shown or choices[0].symbol.kind == "macro"):
            quiet = next((each for each in choices if identity_of(each.symbol) in self._quiet), choices[0])
            yield quiet._replace(note=f"{quiet.note}; nothing more to count", unfollowed_below=frozenset(unfollowed))

    def _callees_of(self, symbol: Symbol, depth: int) -> Iterator[list[Call]]:
        if (known := self._callees.get(identity_of(symbol))) is not None:
            yield from ([each._replace(depth=depth) for each in choices] for choices in known)
            return
        known = []
        for choices in self._called_by(symbol, depth):
            known.append(choices)
            yield choices
        self._callees[identity_of(symbol)] = known

    def _called_by(self, symbol: Symbol, depth: int) -> Iterator[list[Call]]:
        """For each call, what it may mean."""
        file = self._codebase.scanned_for(symbol)
        passage = file.passage(symbol.line)
        name = passage.word_at(symbol.line, symbol.column)
        listed = {(identity_of(symbol), False)} if symbol.kind == "macro" else set()
        unknown: set[str] = set()
        answers: dict[object, list[Definition]] = {}  # Going through many overloads once is enough.
        for index in range(name + (not symbol.stamped_by), passage.words_before(symbol.end + 1)):
            if passage.spans.kinds[index] not in _MAY_CALL:
                continue
            word = word_in(file, passage, index)
            if word.passage is not passage and symbol.kind != "macro":
                continue  # In a directive within the function.
            line, column = passage.place_of(index)
            if answer := self._resolver.of_call(word):
                if (how := (id(answer), file.branch_at(line))) in answers:
                    continue
                answers[how] = answer
            found = [each for each in answer if not each.symbol.is_dead]
            meant = list(_choices(found) if found else _guesses(self._resolver.unincluded(word)))
            if not meant and (found or word.text in unknown or not self._resolver.is_member_of_unknown(word)):
                continue
            if not meant:
                unknown.add(word.text)
                member = Symbol("call", word.text, line, column, line, line, file=file.path)
                meant = [(member, "its object's type is not known; not followed", False)]
            is_undecided = self._is_undecided(file, line, symbol)
            choices = [Call(depth, each, file.path, line, note, follow, is_undecided) for each, note, follow in meant]
            # A call that is certain is listed again after one that was not.
            if choices := [each for each in choices if (identity_of(each.symbol), is_undecided) not in listed]:
                listed.update((identity_of(each.symbol), doubt) for each in choices for doubt in (is_undecided, True))
                yield choices


def _has_facts(symbol: Symbol) -> bool:
    return bool(symbol.counts() or symbol.shared)


def _choices(found: list[Definition]) -> Iterator[tuple[Symbol, str, bool]]:
    """Overloads are all followed, since any may be meant. Members of types that are not known are not."""
    symbols = [each.symbol for each in found if each.symbol.is_function or each.symbol.kind == "macro"]
    are_overloads = len({each.scope for each in symbols}) == 1 or (
        len(found) <= _MOST_RIVALS and all(each.is_sure for each in found)
    )
    if len(symbols) == 1:
        yield symbols[0], "" if found[0].is_sure else "probably", True
    elif are_overloads and len(symbols) <= MOST_OVERLOADS:
        yield from ((each, f"one of {len(symbols)}", True) for each in symbols)
    elif symbols:
        yield symbols[0], f"one of {len(symbols) if len(found) <= MOST_OVERLOADS else 'many'}; not followed", False


def _guesses(symbols: list[Symbol]) -> Iterator[tuple[Symbol, str, bool]]:
    """A function that no header brings in is followed if only one file has it."""
    if len({each.file for each in symbols}) > 1:
        yield symbols[0], f"not included, and one of {len(symbols)}; not followed", False
    else:
        yield from ((each, "probably: its file is not included", True) for each in symbols[:MOST_OVERLOADS])

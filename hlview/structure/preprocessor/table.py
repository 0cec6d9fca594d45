"""The macros at one point of a compilation, with whatever doubt the way there has left."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from operator import itemgetter

from hlview.structure.preprocessor.compilers import Compiler
from hlview.structure.preprocessor.macros import Choice, Macro, Meaning, Opaque, Undefined, any_of, unknown

# A meaning, and the tick at which it was set.
Entry = tuple[Meaning, int]
# What a branch has changed.
Outcome = dict[str, Entry]

# Names that no macro can have. They are kept like macros, so that a branch's end undoes them too.
_LOST = "\0lost"
_LIBRARY = "\0library"
_PUSHED = "\0pushed "
ONCE = "\0once "
_NEVER_SET = Meaning(Undefined())


class _Saved(Choice):
    """The top of a macro's `push_macro` stack."""

    def __init__(self, meaning: Meaning, below: Meaning) -> None:
        super().__init__()
        self.meaning = meaning
        self.below = below


class MacroTable:
    """With `keeps_history`, it can also say what a name meant at any earlier `line` of the file that is viewed."""

    def __init__(self, compiler: Compiler, keeps_history: bool = False) -> None:
        self.compiler = compiler
        self.line = 0
        # The macros that are never certain, each with the reason.
        self._untrusted: dict[str, str] = {}
        # The macros that the project defines only if they are not defined yet.
        self.defaulted: set[str] = set()
        self._entries: dict[str, Entry] = {}
        self._tick = 0
        # All that each name has ever been set to, in any branch.
        self._ever: dict[str, dict[Choice, None]] = defaultdict(dict)
        # For each open branch that is in doubt, the entries that it has replaced.
        self._replaced: list[dict[str, Entry | None]] = []
        self._vague_branches = 0
        self._history: dict[str, list[tuple[int, Entry | None]]] | None = defaultdict(list) if keeps_history else None

    def meaning_of(self, name: str, line: int | None = None) -> Meaning:
        """Now, or just before `line`."""
        entry = self._entry(name, line)
        meaning, tick = entry or (self.compiler.meaning_of(name), 0)
        if name in self._untrusted:
            return any_of((meaning, unknown(name, self._untrusted[name])))
        # A header that makes CUDA code pass for HIP defines `__CUDA_ARCH__` itself.
        is_safe = not entry and self.compiler.settles(name) and (name != "__CUDA_ARCH__" or meaning.is_defined)
        if (lost := self._entry(_LOST, line)) and lost[1] > tick and not is_safe:
            return any_of((meaning, lost[0]))
        if meaning.choices[0].line and meaning.is_defined is False and self.compiler.may_define(name):
            library = self._entry(_LIBRARY, line)
            if library and library[1] > tick:
                return any_of((meaning, unknown(name, "a library's header may define it again")))
        return meaning

    def as_set(self, name: str) -> Meaning:
        """Only what the flags and the directives that were read have said."""
        entry = self._entries.get(name)
        return entry[0] if entry else _NEVER_SET

    def switches(self, deciders: Iterable[str]) -> list[str]:
        """Of some unknown macros, those meant to be given: a project works the others out from them."""
        names = sorted(deciders)
        return [name for name in names if name not in self._ever or name in self.defaulted] or names

    def assign(self, name: str, meaning: Meaning) -> None:
        if name not in self._ever:
            self.compiler.note_definition(name)
        self._ever[name].update(dict.fromkeys(meaning.choices))
        self._tick += 1
        if self._vague_branches:
            self.merge([{name: (meaning, self._tick)}, {}], frozenset())
        else:
            self._change(name, (meaning, self._tick))

    def narrow(self, name: str, is_defined: bool) -> None:
        if not self._vague_branches:
            self._tick += 1
            self._change(name, (self.meaning_of(name).narrowed(is_defined), self._tick))

    def lose_track(self, why: str) -> None:
        """Something that cannot be read may have changed any macro."""
        self.assign(_LOST, Meaning(Undefined(why), Opaque(why)))

    def distrust(self, names: Iterable[str], why: str = "a _Pragma may restore it") -> None:
        self._untrusted |= dict.fromkeys(names, why)

    def note_library(self) -> None:
        self.assign(_LIBRARY, _NEVER_SET)

    def push(self, name: str) -> None:
        self.assign(_PUSHED + name, Meaning(_Saved(self.meaning_of(name), self._stack(name))))

    def pop(self, name: str) -> None:
        stack, now = self._stack(name), self.meaning_of(name)
        if unseen := [top for top in stack.choices if isinstance(top, Opaque)]:
            self.assign(name, unknown(name, unseen[0].why))
            return
        tops = [top if isinstance(top, _Saved) else _Saved(now, _NEVER_SET) for top in stack.choices]
        self.assign(name, any_of((top.meaning for top in tops), stack.deciders))
        self.assign(_PUSHED + name, any_of((top.below for top in tops), stack.deciders))

    def _stack(self, name: str) -> Meaning:
        stack, tick = self._entry_or_default(_PUSHED + name)
        lost = self._entries.get(_LOST)
        return any_of((stack, lost[0])) if lost and lost[1] > tick else stack

    @property
    def is_in_doubt(self) -> bool:
        return bool(self._replaced or self._vague_branches)

    def begin_branch(self, is_vague: bool = False) -> None:
        """What a vague branch sets is in doubt from the start, even inside it, and so needs no undoing."""
        if is_vague or self._vague_branches:
            self._vague_branches += 1
        else:
            self._replaced.append({})

    def end_branch(self) -> Outcome:
        """Undoes all since `begin_branch`."""
        if self._vague_branches:
            self._vague_branches -= 1
            return {}
        replaced = self._replaced.pop()
        outcome = {name: self._entries[name] for name in replaced}
        for name, entry in replaced.items():
            self._store(name, entry)
        return outcome

    def merge(self, outcomes: list[Outcome], deciders: frozenset[str]) -> None:
        """One of the `outcomes` has happened, most likely the first."""
        changed: dict[str, dict[int, Entry]] = defaultdict(dict)
        for place, outcome in enumerate(outcomes):
            for name, entry in outcome.items():
                changed[name][place] = entry
        for name, by_place in changed.items():
            entries = list(by_place.values())
            if len(entries) < len(outcomes):  # The first outcome that leaves it alone stands for all that do.
                place = next(place for place in range(len(outcomes)) if place not in by_place)
                entries.insert(place, self._entry_or_default(name))
            if name in (_LOST, _LIBRARY):
                self._change(name, max(entries, key=itemgetter(1)))
                continue
            before, merged = self._entry_or_default(name)[0], any_of(map(itemgetter(0), entries), deciders)
            if set(merged.choices) == set(before.choices):  # It was only tested.
                merged = Meaning(*merged.choices, deciders=before.deciders)
            self._change(name, (merged, min(map(itemgetter(1), entries))))

    def lasting(self, outcome: Outcome) -> Outcome:
        """What must still hold if `outcome` came about earlier: its macros that nothing ever undefines are defined."""
        return {
            name: (any_of(map(Meaning, self._ever[name]), meaning.deciders), tick)
            for name, (meaning, tick) in outcome.items()
            if name in self._ever and all(isinstance(each, Macro) for each in (*meaning.choices, *self._ever[name]))
        }

    def _default(self, name: str) -> Meaning:
        return _NEVER_SET if name.startswith("\0") else self.compiler.meaning_of(name)

    def _entry_or_default(self, name: str) -> Entry:
        return self._entries.get(name) or (self._default(name), 0)

    def _entry(self, name: str, line: int | None) -> Entry | None:
        if line is None or self._history is None:
            return self._entries.get(name)
        changes = self._history.get(name, [])
        count = bisect_left(changes, line, key=itemgetter(0))
        return changes[count - 1][1] if count else None

    def _change(self, name: str, entry: Entry) -> None:
        if self._replaced:
            self._replaced[-1].setdefault(name, self._entries.get(name))
        self._store(name, entry)

    def _store(self, name: str, entry: Entry | None) -> None:
        if entry:
            self._entries[name] = entry
        else:
            del self._entries[name]
        if self._history is not None:
            self._history[name].append((self.line, entry))

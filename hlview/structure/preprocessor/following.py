"""Follows a file's directives, and those of its headers, as a compiler would: but in three values."""

from __future__ import annotations

import os
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable

from hlview.structure.preprocessor.branches import Conditionals, Group
from hlview.structure.preprocessor.conditions import Condition
from hlview.structure.preprocessor.finding import Headers, Library, Missing
from hlview.structure.preprocessor.given import as_definition
from hlview.structure.preprocessor.header_names import HeaderName, header_names
from hlview.structure.preprocessor.headers import INCLUDES, Header, restored_in_code, tested_name
from hlview.structure.preprocessor.macros import Macro, Meaning, Undefined, either_of, first_name, parse_macro
from hlview.structure.preprocessor.table import ONCE, MacroTable, Outcome
from hlview.structure.preprocessor.tokens import tokens_of
from hlview.structure.preprocessor.trace import Branch, Trace

# As in gcc and clang.
DEEPEST_INCLUDE = 200
# Each of those takes some ten calls, and Python's own limit is a thousand.
_MOST_CALLS = 1000 + 12 * DEEPEST_INCLUDE
# A header may include itself on purpose, but not for long.
MOST_NESTED_REPEATS = 8
# A step is about the work of one directive.
MOST_STEPS = 800_000

# A header with no guard may open and close each of hundreds of others. Then its own macros are given up.
_MOST_READINGS = 32
# Each `#endif` goes over all that its group has set, so conditionals nested deeper than this are only roughly followed.
_DEEPEST_TOLD_APART = 16
_STEPS_AN_INCLUDE = 60
_STEPS_A_MACRO, _STEPS_A_MERGE = 3, 4
_TOKENS_A_STEP = 3
_ORDINARY_EFFORT = 200
_TOO_MUCH = "there are too many directives to follow"
_ONCE_READ = Meaning(Macro("once", ""))
_MOST_VERDICTS = 20_000

# Of a condition: the macros that it used, its truth, and whether it is likely.
_Verdict = tuple[dict[str, Meaning], bool | None, bool]


class _Doubt:
    """The branches of one group that may have been taken."""

    def __init__(self, line: int) -> None:
        self.line = line
        self.outcomes: list[Outcome] = []
        self.deciders: frozenset[str] = frozenset()
        self.is_likely = self.has_likely = False
        # Whether some macros are defined, if the conditions so far were false.
        self.implied: dict[str, bool] = {}


class Preprocessor(Conditionals):
    """`for_strings` makes the one that follows kernels in the file's strings."""

    follows_macros = True

    def __init__(
        self, path: str, table: MacroTable, headers: Headers, for_strings: Callable[[], Preprocessor] | None = None
    ) -> None:
        super().__init__()
        sys.setrecursionlimit(max(sys.getrecursionlimit(), _MOST_CALLS))
        self.table = table
        self.trace: Trace | None = None
        self.in_strings: Preprocessor | None = None
        self.string_lines: list[tuple[int, int]] = []
        self.path = path
        self.headers = headers
        self._for_strings = for_strings
        self.being_read: list[Header] = []
        self._doubts: dict[Group, _Doubt] = {}
        self._defined_by: dict[Header, Outcome] = {}
        self._last: _Verdict | None = None
        self._verdicts: dict[str, _Verdict] = {}  # A library asks the same in each of its headers.
        self._steps = 0
        self._circle = ""  # Once includes have gone round in one, no header is read inside itself.
        self._readings: dict[Header, int] = defaultdict(int)
        # While a source is read for what it does before it includes this file.
        self._is_before_file = self._has_reached_file = False

    def take_flags(self, defines: Iterable[str], undefines: Iterable[str], where: str = "") -> None:
        for define in defines:
            if macro := parse_macro(as_definition(define), why=f"-D {define}{where}"):
                self.table.assign(macro.name, Meaning(macro))
        for name in undefines:
            self.table.assign(name, Meaning(Undefined(f"-U {name}{where}")))

    def allow_for(self, source: Header, own_headers: set[str]) -> None:
        """What `source` does before it includes this file may hold too. Its `own_headers` the file will read itself."""
        self._is_before_file = True
        self.table.begin_branch()
        self._read(source)
        outcome = self.table.end_branch()
        self._is_before_file = self._has_reached_file = False
        self._defined_by.clear()
        for name, (meaning, _) in list(outcome.items()):
            files = {choice.file for choice in meaning.choices if choice.file}
            if name.startswith(ONCE) or (files and own_headers.issuperset(files)):
                del outcome[name]
        self._merge([outcome, {}], frozenset())

    @property
    def _file(self) -> str:
        return self.being_read[-1].path if self.being_read else self.path

    def follow(self, name: str, operand: str, line: int) -> None:
        if not self.being_read:
            self.table.line = line
        super().follow(name, operand, line)
        if self.trace is not None and not self.being_read:
            self.trace.note(line, self.dead_depth > 0)

    def glance_at(self, code: str) -> None:
        self.table.distrust(restored_in_code(code))

    def truth(self, name: str, operand: str, line: int) -> bool | None:
        if self._steps >= MOST_STEPS:
            self.headers.report(self.path, self.table.line, _TOO_MUCH)
            return None
        macro, must_be_defined = tested_name(name, operand)
        if macro:  # Most conditions are no more than this.
            meaning = self.table.meaning_of(macro)
            truth = None if meaning.is_defined is None else meaning.is_defined == must_be_defined
            self._last = {macro: meaning}, truth, isinstance(meaning.choices[0], Undefined) != must_be_defined
            return truth
        operand = "" if name.endswith("def") else operand
        known = self._verdicts.get(operand)
        if known and all(self.table.meaning_of(each).is_like(meaning) for each, meaning in known[0].items()):
            self._last = known
            self._steps += len(known[0]) // _TOKENS_A_STEP * bool(self.being_read)
            return known[1]
        condition = Condition(operand, self.table.meaning_of, self._has_header)
        truth = condition.truth()
        self._last = condition.used, truth, bool(condition.likely_truth() if truth is None else truth)
        if not condition.asks_for_header and len(self._verdicts) < _MOST_VERDICTS:
            self._verdicts[operand] = self._last
        # The viewed file may be of any length, so its ordinary conditions are free.
        self._steps += max(0, condition.effort - (0 if self.being_read else _ORDINARY_EFFORT)) // _TOKENS_A_STEP
        return truth

    def entered_branch(self, group: Group, name: str, operand: str, line: int) -> None:
        doubt = self._doubts.get(group) or self._doubts.setdefault(group, _Doubt(line))
        is_else = name == "else"
        (used, truth, is_likely), self._last = self._last or ({}, is_else or None, is_else), None
        if self.trace is not None and not self.being_read:
            self.trace.branches[line] = Branch(name, operand, doubt.line, group.is_live, truth, used)
        if group.is_live is not None:
            return
        for meaning in used.values() if truth is None else ():
            doubt.deciders = either_of(doubt.deciders, meaning.deciders)
        doubt.is_likely = not doubt.has_likely and is_likely
        doubt.has_likely |= doubt.is_likely
        macro, must_be_defined = tested_name(name, operand)
        self._begin_branch(doubt.implied | ({macro: must_be_defined} if macro else {}))
        if macro and len(doubt.implied) < 8:
            doubt.implied[macro] = not must_be_defined

    def left_branch(self, group: Group) -> None:
        if group.is_live is None:
            doubt = self._doubts[group]
            doubt.outcomes.insert(0 if doubt.is_likely else len(doubt.outcomes), self.table.end_branch())

    def closed(self, group: Group) -> None:
        doubt = self._doubts.pop(group)
        if self.trace is not None and not self.being_read:
            self.trace.ends[self.table.line] = doubt.line
        if group.was_taken is None:  # Perhaps none of the branches was.
            self._begin_branch(doubt.implied)
            doubt.outcomes.insert(len(doubt.outcomes) if doubt.has_likely else 0, self.table.end_branch())
        self._merge(doubt.outcomes, doubt.deciders)

    def _begin_branch(self, implied: dict[str, bool]) -> None:
        self.table.begin_branch(is_vague=len(self.open) > _DEEPEST_TOLD_APART)
        for name, is_defined in implied.items():
            self.table.narrow(name, is_defined)

    def _merge(self, outcomes: list[Outcome], deciders: frozenset[str]) -> None:
        self._steps += sum(map(len, outcomes)) * _STEPS_A_MERGE
        if self._steps < MOST_STEPS:
            self.table.merge(outcomes, deciders)

    def obey(self, name: str, operand: str, line: int) -> None:
        if self._steps >= MOST_STEPS or self._has_reached_file:
            return
        if name == "define":
            macro = self.being_read[-1].macros[line] if self.being_read else parse_macro(operand, self.path, line)
            self._steps += _STEPS_A_MACRO
            if macro:
                if self.open and self._doubts[self.open[-1]].implied.get(macro.name):
                    self.table.defaulted.add(macro.name)
                self.table.assign(macro.name, Meaning(macro))
        elif name == "undef" and (undefined := first_name(operand)):
            self.table.assign(undefined, Meaning(Undefined("", self._file, line)))
        elif name in INCLUDES:
            self._include_one_of(header_names(name, operand, self.table.meaning_of), line)
        elif name == "pragma":
            self._pragma([token.text for token in tokens_of(operand)])

    def _pragma(self, texts: list[str]) -> None:
        if texts == ["once"]:
            self.table.assign(ONCE + os.path.realpath(self._file), _ONCE_READ)
        elif len(texts) > 3 and texts[0] in ("push_macro", "pop_macro"):
            (self.table.push if texts[0] == "push_macro" else self.table.pop)(texts[2].strip('\\"'))

    def _has_header(self, operand: str) -> bool | None:
        names = header_names("include", operand, self.table.meaning_of)
        return self.headers.has(names[0], self._file) if len(names) == 1 else None

    def _include_one_of(self, names: list[HeaderName], line: int) -> None:
        if len(names) == 1:
            self.include(names[0], line)
            return
        outcomes = []
        for name in names:
            self.table.begin_branch()
            self.include(name, line)
            outcomes.append(self.table.end_branch())
        self._merge(outcomes, frozenset())

    def include(self, name: HeaderName, line: int) -> None:
        found = self.headers.open(name, self._file, line)
        if isinstance(found, Library):
            self.table.compiler.add_vocabulary(found.prefixes)
            self.table.note_library()
        elif isinstance(found, Missing):
            self._lose_track(found.why, line)
        elif self._is_before_file and found.real_path == os.path.realpath(self.path):
            self._has_reached_file = all(group.is_live for group in self._doubts)
        else:
            self._guarded([ONCE + found.real_path, *filter(None, [found.guard])], found, line)

    def _lose_track(self, why: str, line: int) -> None:
        self.table.lose_track(why)
        self.headers.report(self._file, line, why)

    def _guarded(self, guards: list[str], header: Header, line: int) -> None:
        """A guard that nothing has set is taken to be undefined, even where other macros are unknown."""
        states = [self.table.as_set(guard) for guard in guards]
        if any(state.is_defined for state in states):
            return
        repeats = sum([each.real_path == header.real_path for each in self.being_read])
        if self._circle and repeats:
            self.table.lose_track(self._circle)
            return
        if len(self.being_read) >= DEEPEST_INCLUDE or repeats >= MOST_NESTED_REPEATS:
            self._circle = f"includes of {os.path.basename(header.path)} go round in a circle or too deep"
            self._lose_track(self._circle, line)
            return
        is_first = all(state.is_defined is False for state in states)
        if is_first and not self.table.is_in_doubt:
            self._read(header)
            return
        self.table.begin_branch()
        self._read(header)
        outcome = self.table.end_branch()
        # If a branch in doubt has read it already, what it defined then holds instead.
        always = self.table.lasting(outcome)
        earlier = self._defined_by.get(header, always)
        always = {name: (always[name][0], tick) for name, (_, tick) in earlier.items() if name in always}
        self._defined_by[header] = always
        deciders = frozenset[str]().union(*(state.deciders for state in states))
        self._merge([outcome] if is_first else [outcome, always], deciders)

    def _read(self, header: Header) -> None:
        around, self.open = self.open, []
        self.being_read.append(header)
        self.table.distrust(header.restored)
        self._readings[header] += 1
        if self._readings[header] == _MOST_READINGS:
            self.table.distrust(header.changed_names(), f"{os.path.basename(header.path)} is included too often")
        directives = header.directives if self._readings[header] < _MOST_READINGS else header.only_includes
        self._steps += len(directives) + _STEPS_AN_INCLUDE
        for name, operand, line in directives:
            self.follow(name, operand, line)
        self._close_all()
        self.being_read.pop()
        self.open = around
        if self._steps >= MOST_STEPS and not self.being_read:
            self._lose_track(_TOO_MUCH, self.table.line)

    def _close_all(self) -> None:
        """What a header or a string leaves open ends with it."""
        self.dead_depth = min(self.dead_depth, 1)
        while self.open:
            super().follow("endif", "", 0)

    def for_kernel_in_string(self, line: int) -> Conditionals:
        if self._for_strings is None:
            return Conditionals()
        kernels = self.in_strings = self.in_strings or self._for_strings()
        kernels.trace = self.trace
        kernels.table.line = line
        kernels.table.begin_branch()
        kernels.string_lines.append((line, line))
        return kernels

    def end_of_string(self, line: int) -> None:
        """A program may join its strings, so what one defines may or may not hold in the next."""
        self.table.line = line + 1
        self._close_all()
        self._merge([self.table.end_branch(), {}], frozenset())
        self.string_lines[-1] = self.string_lines[-1][0], line

"""Reckons what macros would grow to, without expanding them, to find one that no compiler could take.

The count errs low: the arguments of a macro whose name is pasted together, or passed in, count as nothing.
"""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import takewhile
from typing import TypeVar

from hlview.base.settings import Settings
from hlview.errors import HlviewError
from hlview.project.contents import content_of
from hlview.project.expansion import DIRECTIVE
from hlview.project.include_graph import files_reached
from hlview.project.macro_view import MacroView
from hlview.project.preprocessing import Build
from hlview.structure.preprocessor.expander import Expander, ExpansionError, Lookup
from hlview.structure.preprocessor.headers import Header, without_comments
from hlview.structure.preprocessor.macros import Macro
from hlview.structure.preprocessor.tokens import tokens_of
from hlview.toolchain.request import Request

T = TypeVar("T")
# The largest macros of hashcat, CCCL and Boost.Preprocessor count a few thousand.
MOST_TOKENS = 100_000_000
# How many times each argument is copied, by its position; and under `_OWN`, how many other tokens there are.
Size = Counter[int]
_OWN = -1
_MOST_TRIED = 1000


class MacroSizes:
    def __init__(self, lookup: Lookup) -> None:
        self._lookup = lookup
        self._sizes: dict[str, Size] = {}

    def greatest_count(self, macro: Macro) -> int:
        return max(self._of_macro(macro).values(), default=0)

    def runaway_in(self, line: str) -> Macro | None:
        """One that makes this line too large."""
        tokens, expander = tokens_of(line), Expander(self._lookup, _MOST_TRIED)
        names = [token.text for token in tokens]
        if self._of_tokens(names, [])[_OWN] >= MOST_TOKENS:
            return max(filter(None, map(self._lookup, names)), key=self.greatest_count)
        # Pasting may spell its name, as in `CAT(REPEAT_, N)`.
        with suppress(ExpansionError):
            expander.expanded([] if "defined" in names else tokens)
        return next((each for each in expander.used.values() if self.greatest_count(each) >= MOST_TOKENS), None)

    def _of_macro(self, macro: Macro) -> Size:
        if macro.name not in self._sizes:
            self._sizes[macro.name] = Size()  # It does not expand inside itself.
            self._sizes[macro.name] = self._of_tokens([token.text for token in macro.body], macro.parameters)
        return self._sizes[macro.name]

    def _of_tokens(self, tokens: list[str], parameters: list[str]) -> Size:
        total, index = Size(), 0
        while index < len(tokens):
            name, index = tokens[index], index + 1
            is_quoted = index > 1 and tokens[index - 2] in ("#", "##", "defined")
            is_call = tokens[index : index + 1] == ["("]
            if is_quoted or name == "defined" or tokens[index : index + 1] == ["##"]:
                pass
            elif name in parameters:
                total[parameters.index(name)] += 1
            elif (macro := self._lookup(name)) is None:
                total[_OWN] += 1
                continue
            elif not macro.takes_arguments:
                total[_OWN] += self._of_macro(macro)[_OWN]
            elif is_call:
                size, (arguments, index) = self._of_macro(macro), _arguments_at(tokens, index)
                total[_OWN] += size[_OWN]
                for position, argument in enumerate(arguments):
                    for part, count in self._of_tokens(argument, parameters).items() if size[position] else ():
                        total[part] += count * size[position]
            # This may have become the name of a macro that drops its arguments.
            while tokens[index : index + 1] == ["("]:
                index = _arguments_at(tokens, index)[1]
        return Size({part: min(count, MOST_TOKENS) for part, count in total.items()})


def _arguments_at(tokens: list[str], opener: int) -> tuple[list[list[str]], int]:
    """Also gives the index after the call."""
    arguments: list[list[str]] = [[]]
    depth = 0
    for index in range(opener + 1, len(tokens)):
        depth += (tokens[index] == "(") - (tokens[index] == ")")
        if depth < 0:
            return arguments, index + 1
        if tokens[index] == "," and not depth:
            arguments.append([])
        else:
            arguments[-1].append(tokens[index])
    return arguments, len(tokens)


def runaway_macro(request: Request, settings: Settings, is_wanted: Callable[[], bool]) -> str:
    """Says which one the file uses, if any. It gives up once it is no longer wanted."""
    settings = settings.but(arch=request.arch, archs=(request.arch,))
    view_of = cache(lambda path: MacroView(path, settings))
    with suppress(HlviewError, OSError, RecursionError):  # The compiler's limits are left to act.
        for path, number, line in _suspect_lines(request, settings, is_wanted):
            view = view_of(path)
            if not view.trace.is_dead(number) and (macro := MacroSizes(view.lookup_at(number)).runaway_in(line)):
                place = f"{os.path.basename(path)}:{number}"
                return f"{macro.name} at {place} expands to over {MOST_TOKENS:,} tokens, too many to compile"
    return ""


def _suspect_lines(
    request: Request, settings: Settings, is_wanted: Callable[[], bool]
) -> Iterator[tuple[str, int, str]]:
    """Real code has none, and is spared the preprocessor: here each name simply has its longest definition."""

    def while_wanted(items: Iterable[T]) -> Iterator[T]:
        return takewhile(lambda _: is_wanted(), items)

    files = Build(request.path, settings).header_files()
    reached = while_wanted(files_reached([request.path, *request.forced], files, request.defines))
    headers = [each for each in map(files.read, reached) if isinstance(each, Header)]
    defined = [macro for header in headers for macro in header.macros.values() if macro]
    longest = {macro.name: macro for macro in sorted(defined, key=lambda macro: len(macro.text))}
    sizes = MacroSizes(longest.get)
    counts = {macro.name: sizes.greatest_count(longest[macro.name]) for macro in while_wanted(defined)}
    # Any macro that doubles can be nested in itself, but searching every header for that would take seconds.
    has_giant = MOST_TOKENS in counts.values()
    names = {name for name, count in counts.items() if has_giant or count > 1}
    for header in headers if has_giant else headers[:1]:
        for number, line in while_wanted(_lines_with(names, header.path)):
            if has_giant or sizes.runaway_in(line):
                yield header.path, number, line


def _lines_with(names: set[str], path: str) -> Iterator[tuple[int, str]]:
    """Those in which a compiler expands macros, with their numbers."""
    directive, is_continued = None, False
    for number, line in enumerate(without_comments(content_of(path, "utf-8").decode(errors="replace")).split("\n"), 1):
        directive, is_continued = directive if is_continued else DIRECTIVE.match(line), line.rstrip().endswith("\\")
        if (not directive or directive[1] in ("if", "elif")) and not names.isdisjoint(re.findall(r"\w+", line)):
            yield number, line

"""Reckons what macros would grow to, without expanding them, and refuses a file that no compiler could take.

The count errs low: whatever depends on pasting, or on a macro that is passed as an argument, counts as nothing.
"""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import takewhile

from hlview.base.settings import Settings
from hlview.errors import InputError
from hlview.project.contents import content_of
from hlview.project.expansion import DIRECTIVE
from hlview.project.include_graph import files_reached
from hlview.project.macro_view import MacroView
from hlview.project.preprocessing import Build
from hlview.structure.preprocessor.expander import Expander, ExpansionError
from hlview.structure.preprocessor.headers import Header, without_comments
from hlview.structure.preprocessor.macros import Macro
from hlview.structure.preprocessor.tokens import tokens_of
from hlview.toolchain.request import Request

# clang fills 2 GB with half as many.
MOST_TOKENS = 100_000_000
# How many times each argument is copied, by its position; and under `_OWN`, how many other tokens there are.
Size = Counter[int]
_OWN = -1
_MOST_TRIED = 1000


class MacroSizes:
    """A name with several definitions has the least of their sizes."""

    def __init__(self, macros: Iterable[Macro]) -> None:
        self._definitions: dict[str, list[Macro]] = {}
        for macro in macros:
            self._definitions.setdefault(macro.name, []).append(macro)
        self.names = self._definitions.keys()
        self._sizes: dict[str, Size] = {}

    def greatest_count(self, name: str) -> int:
        return max(self._of_macro(name).values(), default=0)

    def runaway_in(self, line: str) -> str:
        """The name of a macro that makes this line too large, if any does."""
        tokens, expander = tokens_of(line), Expander(self._only_definition, _MOST_TRIED)
        names = [token.text for token in tokens]
        if self._of_tokens(names, [])[_OWN] >= MOST_TOKENS:
            return max((name for name in names if name in self.names), key=self.greatest_count)
        # Pasting may spell its name, as in `CAT(REPEAT_, N)`.
        with suppress(ExpansionError):
            expander.expanded([] if "defined" in names else tokens)
        return next((name for name in expander.used if self.greatest_count(name) >= MOST_TOKENS), "")

    def _only_definition(self, name: str) -> Macro | None:
        return found[0] if len(found := self._definitions.get(name, [])) == 1 else None

    def _of_macro(self, name: str) -> Size:
        if name not in self._sizes:
            self._sizes[name] = Size()  # It does not expand inside itself.
            definitions = self._definitions[name]
            least, *others = (self._of_tokens([each.text for each in one.body], one.parameters) for one in definitions)
            for other in others:
                least &= other
            self._sizes[name] = least
        return self._sizes[name]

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
            elif name not in self._definitions:
                total[_OWN] += 1
                continue
            elif not self._definitions[name][0].takes_arguments:
                total[_OWN] += self._of_macro(name)[_OWN]
            elif is_call:
                size, (arguments, index) = self._of_macro(name), _arguments_at(tokens, index)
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


def refuse_runaway_macros(request: Request, settings: Settings, is_wanted: Callable[[], bool]) -> None:
    """It gives up once it is no longer wanted."""
    settings = settings.but(arch=request.arch, archs=(request.arch,))
    files = Build(request.path, settings).header_files()
    reached = files_reached([request.path, *request.forced], files, request.defines)
    headers = [each for each in map(files.read, takewhile(lambda _: is_wanted(), reached)) if isinstance(each, Header)]
    sizes = MacroSizes(macro for header in headers for macro in header.macros.values() if macro)
    view_of = cache(lambda path: MacroView(path, settings))
    with suppress(RecursionError):  # The compiler's limits are left to act.
        counts = {name: sizes.greatest_count(name) for name in takewhile(lambda _: is_wanted(), sizes.names)}
        # Any macro that doubles can be nested in itself, but searching every header for that would take seconds.
        has_giant = MOST_TOKENS in counts.values()
        suspects = {name for name, count in counts.items() if has_giant or count > 1}
        for header in headers if has_giant else headers[:1]:
            for number, line in takewhile(lambda _: is_wanted(), _lines_with(suspects, header.path)):
                if (name := sizes.runaway_in(line)) and not view_of(header.path).trace.is_dead(number):
                    place = f"{os.path.basename(header.path)}:{number}"
                    raise InputError(f"{name} at {place} expands to over {MOST_TOKENS:,} tokens, too many to compile")


def _lines_with(names: set[str], path: str) -> Iterator[tuple[int, str]]:
    """Those in which a compiler expands macros, with their numbers."""
    directive, is_continued = None, False
    for number, line in enumerate(without_comments(content_of(path, "utf-8").decode(errors="replace")).split("\n"), 1):
        directive, is_continued = directive if is_continued else DIRECTIVE.match(line), line.rstrip().endswith("\\")
        if (not directive or directive[1] in ("if", "elif")) and not names.isdisjoint(re.findall(r"\w+", line)):
            yield number, line

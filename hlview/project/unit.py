"""A file with its headers, as the preprocessor sees it: which definitions are likely, and what macros declare."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from hlview.errors import InputError
from hlview.project.codebase import Codebase
from hlview.project.local_names import Word
from hlview.project.scanned_file import ScannedFile
from hlview.structure import declarations, type_names
from hlview.structure.passage import Passage
from hlview.structure.statements import on_one_line
from hlview.structure.symbols import Symbol
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import Spans
from hlview.syntax.pipeline import Highlighter

if TYPE_CHECKING:
    from hlview.project.macro_view import MacroView
    from hlview.project.odds import Branches

_MOST_EXPANSIONS = 40
_MACRO = re.compile(f"[{k.MACRO_CALL}{k.ALL_CAPS}]")


class Unit:
    """The headers are followed only when something is asked."""

    def __init__(self, codebase: Codebase, file: ScannedFile) -> None:
        self._codebase = codebase
        self._file = file
        self._macros: dict[Passage, list[int]] = {}
        self._expansions: dict[tuple[str, bool], Passage | None] = {}
        # For what a macro declares, the name of its type.
        self.types: dict[Symbol, str] = {}

    @cached_property
    def _view(self) -> "MacroView":
        from hlview.project.macro_view import MacroView

        self._codebase.progress("macros")
        text, settings = self._file.text(), self._codebase.settings
        if (switch := _switch_of_includes(self._file, text)) and switch not in settings.undefines:
            settings = settings.but(defines=(switch, *settings.defines))
        return MacroView(self._file.path, settings, text, use_database=True)

    @cached_property
    def branches(self) -> "Branches":
        from hlview.project.odds import Branches

        after_includes = max((each.line for each in self._file.facts.includes), default=0) + 1
        return Branches(self._view, after_includes, self._codebase.content)

    def declared_by_macro(self, word: Word) -> list[Symbol]:
        """The parameter or local of this name that a macro's use declares, at the place of that use."""
        passage = word.passage
        line, _ = passage.place_of(word.number)
        function = self._file.facts.function_at(line)
        if function is None or passage is not self._file.passage(line):
            return []
        first = passage.word_at(function.line, function.column)
        if passage not in self._macros:
            self._macros[passage] = [each.start() for each in _MACRO.finditer(passage.spans.kinds)]
        macros = self._macros[passage]
        places = range(bisect_right(macros, first), bisect_left(macros, word.number))
        # The nearest, and those at the top of the function.
        ends = (
            _macro_uses(passage, map(macros.__getitem__, each), first, word.number) for each in (places[::-1], places)
        )
        for index, end, is_parameter in dict.fromkeys(use for uses in ends for use in islice(uses, _MOST_EXPANSIONS)):
            inner = self._expansion(passage, index, end, is_parameter)
            for declaration, _ in inner.declared.get(word.text, ()) if inner else ():
                assert inner is not None
                role = declarations.PARAMETER if is_parameter else declarations.VARIABLE
                if not is_parameter and not inner.reaches(inner.offsets[declaration], len(inner.shape), role):
                    continue
                number, column = passage.place_of(index)
                symbol = Symbol(
                    role, word.text, number, column, number, number, function.qualified, function.depth + 1,
                    self._file.path, signature=_text_around(inner, declaration), stamped_by=passage.spans.words[index],
                )  # fmt: skip
                if (type_word := type_names.type_of(inner, declaration, is_parameter)) >= 0:
                    self.types[symbol] = inner.spans.words[type_word]
                return [symbol]
        return []

    def _expansion(self, passage: Passage, index: int, end: int, is_parameter: bool) -> Passage | None:
        from hlview.structure.preprocessor.expander import expand

        use = passage.spans.between(index, end)
        use.gaps[0] = ""
        use.gaps[-1] = _closing(use.gaps[-1], use) if passage.at(passage.offsets[index] + 1) == "(" else ""
        key = use.text(), is_parameter
        if key not in self._expansions:
            try:
                text = expand(key[0], self._view.lookup_at(passage.place_of(index)[0]))
            except InputError:
                text = ""
            settings = self._codebase.settings.but(language=self._view.language)
            blocks = Highlighter("", settings, iter).spans([f"void f({text}) {{}}\n" if is_parameter else text + "\n"])
            self._expansions[key] = Passage(Spans.join(blocks), 1) if text else None
        return self._expansions[key]


def _switch_of_includes(file: ScannedFile, text: str) -> str:
    """The macro whose `#ifdef`, with no `#else`, holds all the file's includes. No build can do without it."""
    includes = file.facts.includes
    around = [each for each in file.facts.regions_at(includes[0].line) if each.kind == "branch"] if includes else []
    if len(around) != 1 or around[0].end < includes[-1].line or len(includes) < 2:
        return ""
    lines = text.split("\n", around[0].end + 1)
    test = re.match(r"\s*#\s*ifdef\s+(\w+)", lines[around[0].start - 1])
    return test[1] if test and "endif" in "".join(lines[around[0].end : around[0].end + 1]) else ""


def _closing(gap: str, use: Spans) -> str:
    """The part of the gap that closes the parentheses which are open before it."""
    signs = "".join(use.gaps[:-1])
    depth = signs.count("(") - signs.count(")")
    for at, sign in enumerate(gap):
        depth += (sign == "(") - (sign == ")")
        if sign == ")" and not depth:
            return gap[: at + 1]
    return gap


def _macro_uses(passage: Passage, macros: Iterable[int], first: int, last: int) -> Iterator[tuple[int, int, bool]]:
    """Those that stand for parameters or statements of the function named at `first`, and are in scope at `last`."""
    shape, offsets = passage.shape, passage.offsets
    body = shape.find("{", offsets[first])
    for index in macros:
        offset = offsets[index]
        if passage.index_at(offset) != index:
            continue
        after = passage.closer_of(offset + 1) + 1 if passage.at(offset + 1) == "(" else offset + 1
        if not after or after > offsets[last]:
            continue
        end = bisect_left(offsets, after)
        if offset < body:
            if passage.at(offset - 1) in "(," and passage.at(after) in ",)":
                yield index, end, True
        elif passage.at(offset - 1) in ";{})" + k.ALL_CAPS and passage.reaches(offset, offsets[last], "variable"):
            yield index, end, False


def _text_around(passage: Passage, index: int) -> str:
    gaps, first = passage.spans.gaps, index
    while first and not any(sign in gaps[first] for sign in ",;({}"):
        first -= 1
    piece = passage.spans.between(first, index + 1)
    piece.gaps[0] = piece.gaps[-1] = ""
    return on_one_line(piece.text())

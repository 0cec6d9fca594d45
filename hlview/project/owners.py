"""Works out which records a member may belong to, from the declared type of what it is a member of."""

import re
from collections.abc import Callable

from hlview.project.codebase import Codebase
from hlview.project.fit import is_constructor
from hlview.project.local_names import Word, word_of
from hlview.structure import type_names
from hlview.structure.passage import Usage
from hlview.structure.symbols import Symbol
from hlview.syntax.engine import kinds as k

_TAG = re.compile(r"\btypedef\s+(?:const\s+)?(?:struct|union|class|enum)\s+(\w+)")
_FORWARD = re.compile(r"\b(?:struct|union|class) [\w:]+$")
_POINTS = re.compile(r"[*[](?![^<>=;(]*>)|= *(?:&|new\b)")  # A star among template arguments does not.
_DEEPEST = 12
_MOST_CANDIDATES = 6


class Owners:
    """Each method gives the qualified names of records, a record before its bases; or None if it cannot tell."""

    def __init__(
        self,
        codebase: Codebase,
        resolve: Callable[[Word], list[Symbol]],
        type_by_macro: Callable[[Symbol], list[Symbol]],
    ) -> None:
        self._codebase = codebase
        self._resolve = resolve
        self._type_by_macro = type_by_macro
        self._known: dict[tuple[Symbol, bool], list[str] | None] = {}
        self._depth = 0

    def for_usage(self, word: Word, usage: Usage) -> list[str] | None:
        if usage.qualifiers and word.passage.spans.kinds[usage.qualifier] in k.NAMESPACE + k.GPU_NAMESPACE:
            is_declared_here = usage.qualifiers[-1] in word.passage.declared or usage.qualifiers[-1] in word.file.named
            if not is_declared_here:
                return usage.qualifiers[-1:]  # Spares looking for a namespace, which many files open.
        other = usage.receiver if usage.is_member else usage.qualifier
        if other >= 0 and word.passage.spans.words[other] == "this":
            line, _ = word.passage.place_of(other)
            around = word.file.around(line)
            return self.around(word, around[-1].qualified if around else "") or None
        if other < 0:
            return None if usage.is_member else []
        is_cast = word.passage.spans.kinds[other] in k.kinds_of("type")
        return self._of_word(word.other(other), usage.is_indirect and not is_cast)

    def around(self, word: Word, scope: str) -> list[str] | None:
        """Those whose members need no qualifier here."""
        line, _ = word.passage.place_of(word.number)
        around = word.file.around(line)
        found: list[str] = []
        for symbol in reversed(around):
            if symbol.kind == "macro":
                return None
            if symbol.kind == "type":
                found += self.of_symbol(symbol) or [symbol.qualified]
            elif not symbol.depth and (name := word_of(word.file, symbol)):
                usage = name.passage.usage(name.number)
                found += self._of_word(name.other(usage.qualifier)) or [symbol.scope] if usage.qualifiers else []
        return found

    def of_symbol(self, symbol: Symbol, is_indirect: bool = False) -> list[str] | None:
        """For a type, itself or what it stands for. For a variable or a function, its type.

        If the way there `is_indirect`, and it is no pointer or array, that is the type of what it holds.
        """
        key = symbol, is_indirect and not _POINTS.search(symbol.signature)
        if key not in self._known:
            if self._depth > _DEEPEST:
                return None
            self._known[key] = None
            self._depth += 1
            try:
                self._known[key] = self._work_out(*key)
            finally:
                self._depth -= 1
        return self._known[key]

    def _work_out(self, symbol: Symbol, is_indirect: bool) -> list[str] | None:
        if symbol.kind == "namespace" or (symbol.kind == "prototype" and _FORWARD.search(symbol.signature)):
            return [symbol.qualified]
        if symbol.stamped_by:
            return self._of_any(self._type_by_macro(symbol)) or None
        if symbol.kind in ("template-parameter", "macro") or not (
            word := word_of(self._codebase.scanned(symbol.file, headers=False), symbol)
        ):
            return None
        if symbol.is_function and is_constructor(symbol):  # As in `auto s = S<N>(a)`.
            records = [each for each in word.file.around(symbol.line) if each.kind == "type"]
            return self.of_symbol(records[-1]) if records else [symbol.scope]
        passage, index = word.passage, word.number
        if symbol.kind not in ("type", "alias"):
            if tag := re.search(r"\b(?:struct|union|class) (\w+)[^{]*\{…\}", symbol.signature):
                return [tag[1]]
            if symbol.kind == "field" and passage.at(passage.offsets[index] - 1) == "}":
                return [symbol.scope]  # The members of a record with no name count as those of the one around it.
            named = type_names.type_of(passage, index, symbol.kind == "parameter")
            return self._of_type(word, named, is_indirect or type_names.is_element_of(passage, index, named))
        if tag := _TAG.search(symbol.signature):
            return [symbol.qualified, tag[1]]
        is_alias = passage.at(passage.offsets[index] + 1) == "=" or re.search(r"\btypedef\b", symbol.signature)
        if is_alias and passage.at(passage.offsets[index] - 1) != "}":
            return self._of_type(word, type_names.target_of(passage, index), is_indirect)
        bases = [self._of_word(word.other(base)) or [] for base in type_names.bases_of(passage, index)]
        return [symbol.qualified, *(name for names in bases for name in names)]

    def _of_type(self, word: Word, index: int, is_indirect: bool) -> list[str] | None:
        if index < 0 or word.passage.spans.kinds[index] == k.DECLTYPE:
            return None
        if not (held := type_names.held_by(word.passage, index, is_indirect)):
            return self._of_word(word.other(index), is_indirect)
        # The others may be sizes, or a map's values.
        first, *others = (self._of_word(word.other(each)) for each in held)
        return first and first + [name for names in others for name in names or ()]

    def _of_word(self, word: Word, is_indirect: bool = False) -> list[str] | None:
        kind = word.passage.spans.kinds[word.number]
        if kind in k.VOID + k.BUILTIN_TYPE and word.text != "auto":
            return [word.text]
        if self._depth > _DEEPEST:
            return None
        self._depth += 1
        try:
            symbols = self._resolve(word)
        finally:
            self._depth -= 1
        if not symbols:
            usage = word.passage.usage(word.number)
            is_type = kind in k.kinds_of("type", "namespace", "gpu.index")
            # A type in a template parameter, as in `typename T::Base`, may be anything.
            is_dependent = usage.qualifiers and self.for_usage(word, usage) is None
            return [word.text] if is_type and not is_dependent else None
        return self._of_any(symbols, is_indirect)

    def _of_any(self, symbols: list[Symbol], is_indirect: bool = False) -> list[str] | None:
        found = [self.of_symbol(symbol, is_indirect) for symbol in symbols[:_MOST_CANDIDATES]]
        if any(names is None for names in found):
            return None
        return list(dict.fromkeys(name for names in found for name in names or ()))

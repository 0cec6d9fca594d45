"""Finds the uses of macros that stamp out kernels, and expands them."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from hlview.base.patterns import pattern
from hlview.errors import InputError
from hlview.structure.records import Protocol
from hlview.structure.skeleton import COMMENTS, FUNCTIONS, Skeleton
from hlview.structure.statements import code
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import Spans
from hlview.syntax.languages.detection import language_by_name
from hlview.syntax.languages.dialect import GPU_DIALECTS, dialect_of_string
from hlview.syntax.languages.records import CUDA

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlview.structure.preprocessor.expander import Lookup
    from hlview.structure.preprocessor.macros import Macro

_MOST_MACROS = 5000
_MOST_EXPANDED = 1 << 22  # Characters, for one file.
_NAMES = k.MACRO_CALL + k.CALL + k.ALL_CAPS + k.DECLARED_FUNCTION + k.DECLARED_DEVICE_FUNCTION
_AT_STATEMENT_START = pattern(rf"[{_NAMES}] (?<![^\n;{{}}){COMMENTS}].)")
_ENDS_STATEMENT = ";}" + k.MACRO_CALL + k.KERNEL_END
_OPENS_NO_KERNEL = pattern(r"BEGIN|END|PUSH|POP|NAMESPACE|PRAGMA|DIAG|WARNING|ASSERT|TEMPLATE|REQUIRES")
_BETWEEN_LITERALS = pattern(r'(?<!\() " \s*+ "')
# What is left to expand: a statement that is a call, or a macro where a kernel's name belongs.
_NEEDS_HEADERS = pattern(
    r"\A [^{]*+ \Z | \A \s*+ \w++ \s*+ \( | \b void \s++ [A-Z\d_]++ \s*+ \( | \} \s*+ \w++ \( [^;{]*+ \Z"
)
_BEGINS_HEADER = FUNCTIONS + k.KERNEL_QUALIFIER


class HeaderMacros(Protocol):
    """The macros of a file's headers."""

    def may_stamp(self, name: str) -> bool: ...

    def lookup_at(self, line: int) -> Lookup: ...


class Stamps:
    """Is told of a file's macros, and then asked about its statements outside types and functions."""

    def __init__(self, headers: HeaderMacros | None) -> None:
        self._headers = headers
        self._macros: dict[str, Spans] = {}
        self._may_stamp: dict[str, bool] = {}
        self._room = _MOST_EXPANDED
        self.has_kernel_macro = False
        self.has_includes = False

    @property
    def are_possible(self) -> bool:
        return self.has_kernel_macro or (self.has_includes and self._headers is not None)

    def define(self, block: Spans, index: int) -> None:
        end = block.kinds.find(k.DIRECTIVE_END, index)
        if end > index and (len(self._macros) < _MOST_MACROS or block.words[index] in self._macros):
            macro = self._macros[block.words[index]] = block.between(index, end)
            self.has_kernel_macro = self.has_kernel_macro or _holds_kernel(macro)
            self._may_stamp.clear()

    def expansions(self, skeleton: Skeleton, start: int, end: int) -> Iterator[tuple[int, int, str]]:
        """For each use: the offsets of the macro's name and of its last sign, and the code that it stands for."""
        if not self.are_possible:
            return
        while self._room > 0 and (use := _AT_STATEMENT_START.search(skeleton.text, start, end)):
            first, start = use.span()
            last = skeleton.closer_of(start) if skeleton.at(start) == "(" else first
            if last >= 0 and self._is_stamp(skeleton, first, last):
                start = last + 1
                text = code(skeleton, first, last) + ")" if last > first else skeleton.word(first)
                if expansion := self._expanded(text, skeleton.number(first)):
                    yield first, last, expansion

    def _is_stamp(self, skeleton: Skeleton, first: int, last: int) -> bool:
        name = skeleton.word(first)
        if name in self._macros and self._leads_to_kernel(name, 0):
            return True
        if not self._headers or not self.has_includes or last == first or _OPENS_NO_KERNEL.search(name):
            return False
        # Headers are read only for what looks like a whole statement.
        if skeleton.at(skeleton.code_before(first)) not in ";{})" or name.startswith("_"):
            return False
        after = skeleton.code_from(last + 1)
        is_whole = skeleton.at(after) in _ENDS_STATEMENT or "\n\n" in skeleton.text[last:after]
        if not is_whole and not (skeleton.at(last + 1) == "\n" and skeleton.at(after) in _BEGINS_HEADER + k.CALL):
            return False
        return self._leads_to_header(name, self._headers, 0)

    def _leads_to_header(self, name: str, headers: HeaderMacros, depth: int) -> bool:
        if (macro := self._macros.get(name)) is None:
            return headers.may_stamp(name)
        # The calls with which its statements begin.
        pairs = zip(macro.words[1:], macro.gaps[1:], macro.gaps[2:], strict=False)
        inner = (
            word for word, before, after in pairs if after[:1] == "(" and before.strip(" \t\\\n")[-1:] in (")", ";")
        )
        return depth < 3 and any(self._leads_to_header(word, headers, depth + 1) for word in islice(inner, 4))

    def _leads_to_kernel(self, name: str, depth: int) -> bool:
        if name not in self._may_stamp:
            self._may_stamp[name] = False  # A macro may name itself.
            macro = self._macros[name]
            inner = (word for word in macro.words if word in self._macros and depth < 20)
            self._may_stamp[name] = _holds_kernel(macro) or any(
                self._leads_to_kernel(word, depth + 1) for word in inner
            )
        return self._may_stamp[name]

    def _expanded(self, text: str, number: int) -> str:
        from hlview.structure.preprocessor.expander import expand
        from hlview.structure.preprocessor.macros import parse_macro

        def own(name: str) -> Macro | None:
            macro = self._macros.get(name)
            return parse_macro(Spans(["", *macro.gaps[1:]], macro.words, macro.kinds).text()) if macro else None

        try:
            expansion = expand(text, own)
            if self._headers and self.has_includes and _NEEDS_HEADERS.search(expansion):
                in_headers = self._headers.lookup_at(number)
                expansion = expand(text, lambda name: own(name) or in_headers(name))
        except InputError:
            self._room -= _MOST_EXPANDED // 8
            return ""
        self._room -= len(expansion) + 500
        return expansion


def _holds_kernel(macro: Spans) -> bool:
    """Metal's `host_name` makes a kernel of a template's instance, which has no body."""
    return (k.KERNEL_QUALIFIER in macro.kinds and "{" in "".join(macro.gaps)) or "host_name" in macro.words


def spans_of_expansion(text: str, file: str) -> Iterator[Spans]:
    text = _BETWEEN_LITERALS.sub("", text) + "\n" if "host_name" in text else text + "\n"
    language = language_by_name(file, {})
    if language is None or language not in GPU_DIALECTS:
        language = dialect_of_string(text) or CUDA
    return language.stream([text], {})

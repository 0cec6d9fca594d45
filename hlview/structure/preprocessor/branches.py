"""Dims the branches of `#if` that are certainly dead."""

import re
from collections.abc import Iterable, Iterator

from hlview.base.memo import Memo
from hlview.base.patterns import pattern
from hlview.errors import UsageError
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import Spans, interleave

OPENERS = ("if", "ifdef", "ifndef")
ALTERNATIVES = ("elif", "elifdef", "elifndef", "else")
directive_name = Memo(lambda word: word.lstrip("#%: \t"))

DIRECTIVE = pattern(f"{k.DIRECTIVE} [^{k.DIRECTIVE}{k.DIRECTIVE_END}]*+ {k.DIRECTIVE_END}?")
_EVENT = pattern(f"{DIRECTIVE.pattern} | {k.KERNEL_START} | {k.KERNEL_END}")
_COMMENTS = k.kinds_of("comment")
_NOT_LITERAL = pattern(f"[^{k.NUMBER}{k.CONSTANT}{k.DIRECTIVE_END}{_COMMENTS}]")
_HAS_NAME = pattern(r"\b[A-Za-z_]")
_FEATURE_SETS = (90, 100, 101, 103, 110, 120, 121)
_MOST_MACROS = 50_000
# Defined, to a text that stands for no known value.
_OPAQUE = "__hlview_unknown"


def known_macros(defines: Iterable[str], undefines: Iterable[str], arch: str | None) -> dict[str, str | None]:
    """What `-D`, `-U` and `--arch` say. See `conditions.Macros`."""
    macros = _arch_macros(arch) if arch else {}
    for define in defines:
        name, equals, value = define.partition("=")
        name, parenthesis, _ = name.partition("(")
        macros[name] = _OPAQUE if parenthesis else value if equals else "1"
    macros |= dict.fromkeys(undefines)
    for name in macros:
        if not name.isidentifier():
            raise UsageError(f"'{name}' is not a macro name")
    return macros


def _arch_macros(arch: str) -> dict[str, str | None]:
    match = re.fullmatch(r"(?:sm_?|compute_)?([1-9]\d{1,2})([af]?)", arch.lower())
    if match is None:
        raise UsageError(f"'{arch}' is not an architecture such as sm_80 or sm_90a")
    number, suffix = int(match[1]), match[2]
    value = str(number * 10)
    return {
        "__CUDA_ARCH__": value,
        "__CUDA_ARCH_SPECIFIC__": value if suffix == "a" else None,
        "__CUDA_ARCH_FAMILY_SPECIFIC__": value if suffix else None,
        **{
            f"__CUDA_ARCH_FEAT_SM{each}_ALL": "1" if (each, suffix) == (number, "a") else None for each in _FEATURE_SETS
        },
    }


def with_dead_branches_dimmed(blocks: Iterable[Spans], macros: dict[str, str | None]) -> Iterator[Spans]:
    """With no `macros`, only literal conditions count. With some, so do the file's own definitions."""
    branches = _Branches(macros)
    for block in blocks:
        edges = [0] if branches.dead_depth else []
        for directive in _EVENT.finditer(block.kinds):
            was_dead = bool(branches.dead_depth)
            branches.follow(block, *directive.span())
            if was_dead != bool(branches.dead_depth):
                edges.append(directive.start() if was_dead else directive.end())
            elif (
                was_dead and branches.dead_depth == 1 and directive_name[block.words[directive.start()]] in ALTERNATIVES
            ):
                edges += directive.span()
        yield _dimmed(block, edges) if edges else block


def _dimmed(block: Spans, edges: list[int]) -> Spans:
    """Dims from each even edge to the next, the gaps on both sides included."""
    pieces = []
    bounds = [0, *edges, len(block.words)]
    for number in range(len(bounds) - 1):
        piece = block.between(bounds[number], bounds[number + 1])
        if number % 2:
            piece = Spans.of_kind(k.INACTIVE, piece.text())
        else:
            if number:
                piece.gaps[0] = ""
            if number < len(edges):
                piece.gaps[-1] = ""
        pieces.append(piece)
    return Spans.join(pieces)


class _Conditional:
    """One `#if` ... `#endif` whose surroundings are not dead."""

    __slots__ = ("is_live", "journal_size", "was_taken")

    def __init__(self, journal_size: int) -> None:
        self.journal_size = journal_size
        self.was_taken: bool | None = False
        self.is_live: bool | None = False


class _Branches:
    def __init__(self, macros: dict[str, str | None]) -> None:
        self._macros = macros
        self._follows_macros = bool(macros)
        self._open: list[_Conditional] = []
        # The macros changed inside open conditionals. Once a doubtful branch ends, its changes are in doubt.
        self._journal: list[str] = []
        # 1 in a dead branch, and one more for each conditional opened in it.
        self.dead_depth = 0
        self._around_kernel = self._open, 0

    def follow(self, block: Spans, start: int, end: int) -> None:
        name = directive_name[block.words[start]]
        if block.kinds[start] == k.KERNEL_START:
            self._around_kernel = self._open, self.dead_depth
            self._open, self.dead_depth = [], self.dead_depth and 1 << 30
        elif block.kinds[start] == k.KERNEL_END:  # What a kernel in a string leaves open ends with the string.
            self._open, self.dead_depth = self._around_kernel
        elif name in OPENERS and self.dead_depth:
            self.dead_depth += 1
        elif self.dead_depth > 1:
            self.dead_depth -= name == "endif"
        elif name in OPENERS:
            self._open.append(_Conditional(len(self._journal)))
            self._enter(self._condition(name, block, start, end))
        elif name in ALTERNATIVES and self._open:
            self._leave()
            self._enter(name == "else" or self._condition(name, block, start, end))
        elif name == "endif" and self._open:
            self._leave()
            self._open.pop()
        elif self._follows_macros and name in ("define", "undef") and not self.dead_depth and end - start > 2:
            self._change(name, block, start, end)

    def _enter(self, condition: bool | None) -> None:
        current = self._open[-1]
        if current.was_taken or condition is False:
            current.is_live, self.dead_depth = False, 1
        else:
            current.is_live = condition if current.was_taken is False else None
            current.was_taken = condition

    def _leave(self) -> None:
        current = self._open[-1]
        self.dead_depth = 0
        if current.is_live is None:
            for name in self._journal[current.journal_size :]:
                self._macros.pop(name, None)
            del self._journal[current.journal_size :]

    def _condition(self, name: str, block: Spans, start: int, end: int) -> bool | None:
        if not self._follows_macros and (name.endswith("def") or _NOT_LITERAL.search(block.kinds, start + 1, end)):
            return None
        test = "!defined " if name.endswith("ndef") else "defined " if name.endswith("def") else ""
        condition = test + _code(block, start + 1, end)
        return _evaluate(condition, self._macros) if _HAS_NAME.search(condition) else _literal_values[condition]

    def _change(self, name: str, block: Spans, start: int, end: int) -> None:
        macro = block.words[start + 1]
        if max(len(self._macros), len(self._journal)) > _MOST_MACROS:
            self._macros.pop(macro, None)
            return
        text = _code(block, start + 2, end)
        self._macros[macro] = None if name == "undef" else _OPAQUE if text.startswith("(") or len(text) > 200 else text
        if self._open:
            self._journal.append(macro)


def _evaluate(condition: str, macros: dict[str, str | None]) -> bool | None:
    from hlview.structure.preprocessor.conditions import evaluate

    return evaluate(condition, macros)


_literal_values = Memo(lambda condition: _evaluate(condition, {}))


def _code(block: Spans, first: int, end: int) -> str:
    """A directive's text from one of its words on, less comments."""
    words = [
        " " if kind in _COMMENTS else word
        for word, kind in zip(block.words[first:end], block.kinds[first:end], strict=True)
    ]
    return interleave([*block.gaps[first:end], ""], words)

"""Dims the branches of `#if` that are certainly dead."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from hlview.base.memo import Memo
from hlview.base.patterns import pattern
from hlview.syntax.c.directives import ALTERNATIVES, OPENERS, head_of
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.dimmed import Dimmed
from hlview.syntax.engine.spans import Spans, interleave

DIRECTIVE = pattern(f"{k.DIRECTIVE} [^{k.DIRECTIVE}{k.DIRECTIVE_END}]*+ {k.DIRECTIVE_END}?")
_EVENT = pattern(
    f"{k.DIRECTIVE} [^{k.DIRECTIVE}{k.DIRECTIVE_END}{k.KERNEL_START}]*+ {k.DIRECTIVE_END}?"
    f"| {k.KERNEL_START} | {k.KERNEL_END}"
)
_COMMENTS = k.kinds_of("comment")
_NOT_LITERAL = pattern(f"[^{k.NUMBER}{k.CONSTANT}{k.DIRECTIVE_END}{_COMMENTS}]")
# Stands for the rest of a directive that has not arrived. No condition can be read with it.
_UNFINISHED = " …"
_FOREVER = 1 << 30


class Group:
    """One `#if` ... `#endif` whose surroundings are not dead. None means that it is not known."""

    __slots__ = ("is_live", "was_taken")

    def __init__(self) -> None:
        self.was_taken: bool | None = False
        self.is_live: bool | None = False


class Conditionals:
    """Follows the nesting of conditionals. It knows no macros, so only literal conditions count."""

    follows_macros = False

    def __init__(self) -> None:
        self.open: list[Group] = []
        # 1 in a dead branch, and one more for each conditional opened in it.
        self.dead_depth = 0

    def follow(self, name: str, operand: str, line: int) -> None:
        """Takes one directive. `operand` is the text after its name."""
        if name in OPENERS and self.dead_depth:
            self.dead_depth += 1
        elif self.dead_depth > 1:
            self.dead_depth -= name == "endif"
        elif name in OPENERS:
            self.open.append(Group())
            self._enter(name, operand, line)
        elif name in ALTERNATIVES and self.open:
            self.left_branch(self.open[-1])
            self._enter(name, operand, line)
        elif name == "endif" and self.open:
            self.left_branch(self.open[-1])
            self.dead_depth = 0
            self.closed(self.open.pop())
        elif not self.dead_depth:
            self.obey(name, operand, line)

    def _enter(self, name: str, operand: str, line: int) -> None:
        group = self.open[-1]
        condition = not group.was_taken and (name == "else" or self.truth(name, operand, line))
        if condition is False:
            group.is_live, self.dead_depth = False, 1
        else:
            group.is_live, self.dead_depth = condition if group.was_taken is False else None, 0
            group.was_taken = condition
        self.entered_branch(group, name, operand, line)

    def truth(self, name: str, operand: str, line: int) -> bool | None:
        return _literal_truth[operand.strip()] if operand else None

    def entered_branch(self, group: Group, name: str, operand: str, line: int) -> None:
        pass

    def left_branch(self, group: Group) -> None:
        pass

    def closed(self, group: Group) -> None:
        pass

    def obey(self, name: str, operand: str, line: int) -> None:
        """Takes any other directive that is not dead."""

    def glance_at(self, code: str) -> None:
        """Takes the text in which the next directives stand."""

    def for_kernel_in_string(self, line: int) -> Conditionals:
        """A kernel in a string is compiled apart from the file around it."""
        return Conditionals()

    def end_of_string(self, line: int) -> None:
        pass

    def end_of_file(self) -> None:
        pass


def _evaluate(condition: str) -> bool | None:
    if condition in ("0", "1"):
        return condition == "1"
    from hlview.structure.preprocessor.conditions import Condition, nothing_known

    return Condition(condition, nothing_known).truth()


_literal_truth = Memo(_evaluate)


def with_dead_branches_dimmed(blocks: Iterable[Spans], start: Callable[[], Conditionals]) -> Iterator[Spans]:
    """`start` is called at the first directive, so that a file with none pays nothing."""
    dimmer = _Dimmer(start)
    for block in blocks:
        edges = dimmer.edges_in(block)
        yield _dimmed(block, edges) if edges else block
    dimmer.finish()


class _Dimmer:
    def __init__(self, start: Callable[[], Conditionals]) -> None:
        self._start = start
        # The file's, and after it that of the kernel in a string which is being read.
        self._followers: list[Conditionals] = []
        self._first_line = 1

    def edges_in(self, block: Spans) -> list[int]:
        """The indexes of the words at which dead code starts and ends, in turn."""
        followers = self._followers
        edges = [0] if followers and followers[-1].dead_depth else []
        events = list(_EVENT.finditer(block.kinds))
        if events and not followers:
            followers.append(self._start())
        follows_macros = bool(followers) and followers[0].follows_macros
        line_indexes = block.line_indexes() if follows_macros and events else None
        if follows_macros:
            followers[0].glance_at(block.text())
        for event in events:
            start, end = event.span()
            was_dead = bool(followers[-1].dead_depth)
            name = self._follow(block, start, end, self._first_line + line_indexes[start] if line_indexes else 0)
            if was_dead != bool(followers[-1].dead_depth):
                edges.append(start if was_dead else end)
            elif was_dead and followers[-1].dead_depth == 1 and name in ALTERNATIVES:
                edges += start, end
        if follows_macros or not followers:
            self._first_line += block.line_count()
        return edges

    def finish(self) -> None:
        if self._followers:
            self._followers[0].end_of_file()

    def _follow(self, block: Spans, start: int, end: int, line: int) -> str:
        follower = self._followers[-1]
        if block.kinds[start] == k.KERNEL_START:
            self._followers.append(Conditionals() if follower.dead_depth else follower.for_kernel_in_string(line))
            self._followers[-1].dead_depth = follower.dead_depth and _FOREVER
        elif block.kinds[start] == k.KERNEL_END:
            if len(self._followers) > 1:
                self._followers.pop().end_of_string(line)
        elif _starts_line(block, start):
            name, operand = _parts(block, start, end, follower.follows_macros)
            follower.follow(name, operand, line)
            return name
        return ""


def _starts_line(block: Spans, index: int) -> bool:
    """Dead code may be prose, in which `#if` can stand anywhere."""
    while True:
        before = block.gaps[index].rstrip(" \t\f\v\ufeff")
        if before or not index:
            # In a Python string, a line ends in an escape.
            return not before or before.endswith(("\n", "\\n", "\\t"))
        index -= 1
        if block.kinds[index] not in _COMMENTS:
            return block.kinds[index] == k.KERNEL_START


def _parts(block: Spans, start: int, end: int, follows_macros: bool) -> tuple[str, str]:
    """A directive's name and operand. An operand that only macros could give a meaning to may be left out."""
    name, first = head_of(block, start)
    is_wanted = follows_macros or (name in ("if", "elif") and not _NOT_LITERAL.search(block.kinds, first, end))
    return name, _code(block, first, end) if is_wanted else ""


def _code(block: Spans, first: int, end: int) -> str:
    """A directive's text from one of its words on, less comments."""
    words = [
        " " if kind in _COMMENTS else word
        for word, kind in zip(block.words[first:end], block.kinds[first:end], strict=True)
    ]
    gaps = [gap.replace("\\t", " ").replace("\\n", " ") for gap in block.gaps[first:end]]
    is_cut_short = block.kinds[end - 1] != k.DIRECTIVE_END or (
        end == len(block.words) and not block.gaps[-1] and block.gaps[-2].endswith("\n")
    )
    return interleave([*gaps, _UNFINISHED * is_cut_short], words)


def _dimmed(block: Spans, edges: list[int]) -> Dimmed:
    """Dims from each even edge to the next, the gaps on both sides included."""
    pieces, dead = [], []
    bounds = [0, *edges, len(block.words)]
    line_index = 0
    for number in range(len(bounds) - 1):
        piece = block.between(bounds[number], bounds[number + 1])
        if number % 2:
            dead.append((line_index, piece))
            piece = Spans.of_kind(k.INACTIVE, piece.text())
        else:
            if number:
                piece.gaps[0] = ""
            if number < len(edges):
                piece.gaps[-1] = ""
        pieces.append(piece)
        line_index += piece.line_count()
    return Dimmed(Spans.join(pieces), dead)

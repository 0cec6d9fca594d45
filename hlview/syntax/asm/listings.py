"""What SASS and AMD's assembly share: an instruction on each line, and functions that no braces close."""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from hlview.base.memo import Memo
from hlview.base.patterns import Pattern, as_written
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.grammar import Grammar, Rule, recast, replace, within
from hlview.syntax.engine.marks import Mark, marked
from hlview.syntax.engine.spans import Spans

OPCODES = k.INSTRUCTION + k.SYNC + k.WARP + k.ATOMIC + k.kinds_of("gpu.memory")
COMMON_RULES = (
    Rule("a label", "`.text`.scale:", k.LABEL,
         within(rf"; [{k.NAME}{k.MODIFIER}{OPCODES}]{{1,8}}+ :", recast(k.NAME + k.MODIFIER + OPCODES, k.LABEL))),
    Rule("a line that starts with a dot is a directive", "`.section` .text", k.ASM_DIRECTIVE,
         replace(rf"{k.MODIFIER} (?<=;.)", k.ASM_DIRECTIVE)),
    Rule("a directive's operands are names", ".section `.text`", k.NAME,
         within(rf"{k.ASM_DIRECTIVE} [^;]*+", recast(k.MODIFIER, k.NAME))),
)  # fmt: skip

# Functions are looked for in this much text at once, since a function's end may have to tell whether it is a kernel.
_WINDOW = 1 << 19
_BLOCK = 1 << 15
_DECLARED = as_written(r"\.type[ \t]+([\w$.]+),\s*[@%]function")
_UNSEEN_SIGNS = as_written(r"[^\n:,(]+")
_shape_of_gap = Memo(lambda gap: _UNSEEN_SIGNS.sub("", gap).replace("\n", ";"))


class Syntax:
    def __init__(
        self,
        words: Pattern[str],
        kinds: Memo[str],
        grammar: Grammar,
        label: Pattern[str],
        instruction: Pattern[str],
        branch: Pattern[str],
        is_kernel: Callable[[str, str, str], bool],
    ) -> None:
        self.words = words  # Splits text.
        self.kinds = kinds  # A word's first kind.
        self.grammar = grammar
        self.label = label  # A line that may start a function. The last group that matches is the name.
        self.instruction = instruction  # Matches at the start of a line that holds one.
        self.branch = branch  # Its group is a label that is jumped to.
        self.is_kernel = is_kernel  # From a function's name, the text just before it, and its own text.


class ListingScanner:
    def __init__(self, syntax: Syntax) -> None:
        self._syntax = syntax
        self.grammar = syntax.grammar

    def scan(self, lines: str) -> Spans:
        pieces = self._syntax.words.split(lines)
        gaps, words = pieces[::2], pieces[1::2]
        kinds = "".join(map(self._syntax.kinds.__getitem__, words))
        return Spans(gaps, words, self.grammar.refine(list(map(_shape_of_gap.__getitem__, gaps)), kinds))

    def stream(self, chunks: Iterable[str]) -> Iterator[Spans]:
        """The spans of `chunks`, which hold whole lines. An empty chunk asks for all that is being held back."""
        held, shown, is_open = "", "", False
        for chunk in chunks:
            held += chunk
            if held and (not chunk or len(held) >= _WINDOW):
                marks = self._function_marks(shown, held, is_open)
                cut = _line_to_keep_from(held, marks) if chunk else len(held)
                if marks and marks[-1][2] == k.BODY_END and (not chunk or marks[-1][0] >= cut):
                    marks.pop()  # The function may go on.
                marks = [mark for mark in marks if mark[0] < cut]
                is_open = marks[-1][2] != k.BODY_END if marks else is_open
                yield from marked(self._blocks(held[:cut]), marks)
                shown, held = (shown + held[:cut])[-_BLOCK:], held[cut:]
        yield from marked(self._blocks(held), self._function_marks(shown, held, is_open))

    def _blocks(self, text: str) -> Iterator[Spans]:
        start = 0
        while start < len(text):
            end = text.find("\n", start + _BLOCK) + 1 or len(text)
            yield self.scan(text[start:end])
            start = end

    def _function_marks(self, shown: str, text: str, is_open: bool) -> list[Mark]:
        """A function runs from its label to the last instruction before the next one's."""
        declared = set(_DECLARED.findall(shown + text))
        targets = set() if declared else set(self._syntax.branch.findall(text))
        labels = [
            label
            for label in self._syntax.label.finditer(text)
            if (name := label[label.lastindex or 0]) not in targets and (name in declared or not declared)
        ]
        starts = [*(label.start() for label in labels), len(text)]
        marks = []
        if is_open:
            end = self._last_instruction_end(text, 0, starts[0])
            marks.append((end, end, k.BODY_END))
        for label, (start, stop) in zip(labels, pairwise(starts), strict=True):
            if end := self._last_instruction_end(text, label.end(), stop):  # Otherwise it labels data.
                first, last = label.span(label.lastindex or 0)
                before = (shown[-1000:] + text[max(0, start - 1000) : start])[-1000:]
                is_kernel = self._syntax.is_kernel(text[first:last], before, text[start:end])
                first = max(first, text.rfind("$", first, last - 1) + 1)  # A kernel's own copy is `$kernel$callee`.
                marks.append((first, last, k.DECLARED_KERNEL if is_kernel else k.DECLARED_DEVICE_FUNCTION))
                marks += (last, last, k.BODY_START), (end, end, k.BODY_END)
        return marks

    def _last_instruction_end(self, text: str, start: int, stop: int) -> int:
        while stop > start:
            line_start = text.rfind("\n", 0, stop) + 1
            if line_start >= start and self._syntax.instruction.match(text, line_start, stop):
                return stop
            stop = line_start - 1
        return 0


def _line_to_keep_from(text: str, marks: list[Mark]) -> int:
    """The last function is kept for the next window if it starts late, and otherwise only its last instruction is."""
    late = [start for start, _, _ in marks[-3:] if start > len(text) // 2]
    return text.rfind("\n", 0, late[0] if late else len(text) - _BLOCK) + 1 or len(text)

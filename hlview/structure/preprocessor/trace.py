"""What the preprocessor found in the viewed file, kept so that it can be explained."""

from bisect import bisect_left

from hlview.structure.preprocessor.macros import Meaning
from hlview.structure.records import NamedTuple


class Branch(NamedTuple):
    """How one `#if`, `#elif` or `#else` of the viewed file came out. `truth` is that of its own condition."""

    name: str
    operand: str
    group_line: int
    is_live: bool | None
    truth: bool | None
    used: dict[str, Meaning]


class Trace:
    def __init__(self) -> None:
        self.branches: dict[int, Branch] = {}
        # The line of each `#endif`, and that of its `#if`.
        self.ends: dict[int, int] = {}
        # The directives after which code turns dead and live, in turn.
        self._edges: list[int] = []

    def note(self, line: int, is_dead_after: bool) -> None:
        if is_dead_after != bool(len(self._edges) % 2):
            self._edges.append(line)

    def is_dead(self, line: int) -> bool:
        return bool(bisect_left(self._edges, line) % 2)

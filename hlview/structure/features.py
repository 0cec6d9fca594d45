"""Credits a function with the barriers, atomics, warp operations and shared memory in its body."""

from collections.abc import Iterator

from hlview.base.patterns import pattern
from hlview.structure.nesting import MOST_SHARED, Draft
from hlview.structure.skeleton import Skeleton
from hlview.structure.statements import code, statement_start
from hlview.syntax.engine import kinds as k

_NOT_A_DECLARATION = pattern(f"[(={k.INSTRUCTION}{k.MODIFIER}{k.SYNC}{k.WARP}{k.ATOMIC}]")
_IN_AN_EXPRESSION = pattern(f"[={k.REGISTER}]")


def credit(functions: list[Draft], skeleton: Skeleton, start: int, end: int) -> None:
    text = skeleton.text
    shared = tuple(shared_declarations(skeleton, start, end))
    for function in functions:
        function.barriers += text.count(k.SYNC, start, end)
        function.atomics += text.count(k.ATOMIC, start, end)
        function.warp_operations += text.count(k.WARP, start, end)
        function.shared += shared[: MOST_SHARED - len(function.shared)]


def shared_declarations(skeleton: Skeleton, start: int, end: int) -> Iterator[str]:
    text = skeleton.text
    while (found := text.find(k.SHARED_MEMORY, start, end)) >= 0 and (stop := text.find(";", found)) >= 0:
        first = statement_start(skeleton, found, start)
        if not _NOT_A_DECLARATION.search(
            text[first:found].replace(k.ATTRIBUTE + "(", "")
        ) and not _IN_AN_EXPRESSION.search(text, found, stop):
            declaration, brace, _ = code(skeleton, first, stop).partition("{")
            yield declaration + "{…}" * bool(brace)
        start = stop

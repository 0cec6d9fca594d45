"""Kernels that are no function of their own: SYCL's lambdas, and a shader, whose declarations stand around `main`."""

from hlview.base.patterns import pattern
from hlview.structure import names
from hlview.structure.features import shared_declarations
from hlview.structure.nesting import MOST_SHARED, Draft, Scope
from hlview.structure.skeleton import REACH, Skeleton
from hlview.structure.statements import code, statement_start
from hlview.syntax.engine import kinds as k

_BRACKET = pattern("[(){};]")
_BEFORE_A_BODY = ")" + k.ATTRIBUTE + k.SPECIFIER + k.NOEXCEPT + k.ALL_CAPS + k.NUMBER + k.VOID
_WORK_ITEM_QUERY = pattern(f"[^{{}}{k.INDEX_CALL}]*+ (?<=[{k.NAMESPACE}{k.GPU_NAMESPACE}]) {k.INDEX_CALL}")
_BLOCK_SIZES = ("local_size_x", "local_size_x_id", "local_size_y", "local_size_z")


class InlineLaunch:
    """A call such as `parallel_for`. If its kernel is a lambda, `body` is the offset of its brace, and otherwise -1."""

    def __init__(self, skeleton: Skeleton, offset: int, scope: Scope) -> None:
        text = skeleton.text
        opener = max(offset, text.find("(", offset, offset + REACH))
        self.name_offset = text.find(k.LAUNCHED_KERNEL, offset, opener)
        self.body = _lambda_in(skeleton, opener)
        self.launch, self.kernel = (
            names.draft(kind, skeleton, max(offset, self.name_offset), scope) for kind in ("launch", "kernel")
        )
        if self.name_offset < 0 and scope.function and scope.function.symbols:
            self.launch.name = self.kernel.name = scope.function.symbols[0].name
        if self.body < 0:
            self.launch.end = skeleton.number(max(opener, skeleton.closer_of(opener) if opener > offset else 0))
        else:
            start = statement_start(skeleton, offset)
            self.kernel.start, self.kernel.signature = skeleton.number(start), code(skeleton, start, self.body)
            # Its local memory is declared before it, in the same command group.
            group = max(text.rfind("{", 0, start), start - REACH, 0)
            self.kernel.shared = tuple(shared_declarations(skeleton, group, start))[:MOST_SHARED]


def asks_for_its_work_item(skeleton: Skeleton, body: int) -> bool:
    """Whether a function calls the like of `this_work_item::get_nd_item` before its first inner brace."""
    return _WORK_ITEM_QUERY.match(skeleton.text, body + 1) is not None


def _lambda_in(skeleton: Skeleton, opener: int) -> int:
    depth = 0
    for bracket in _BRACKET.finditer(skeleton.text, opener, opener + REACH):
        if bracket[0] == "{" and depth == 1 and skeleton.at(skeleton.code_before(bracket.start())) in _BEFORE_A_BODY:
            return bracket.start()
        depth += 1 if bracket[0] in "({" else -1
        if depth <= 0 or bracket[0] == ";":
            break
    return -1


class Shader:
    """Keeps what a file declares outside functions, in case its kernel is named `main`."""

    def __init__(self) -> None:
        self._shared: list[str] = []
        self._block_size = ""

    def note(self, skeleton: Skeleton, start: int, end: int) -> None:
        if len(self._shared) < MOST_SHARED and skeleton.text.find(k.SHARED_MEMORY, start, end) >= 0:
            self._shared += shared_declarations(skeleton, start, end)
        at = start
        while not self._block_size and (at := skeleton.text.find(k.ATTRIBUTE, at, end) + 1):
            if skeleton.word(at - 1) in _BLOCK_SIZES and (stop := skeleton.text.find(";", at)) >= 0:
                self._block_size = code(skeleton, statement_start(skeleton, at - 1), stop) + "; "

    def complete(self, main: Draft) -> None:
        main.shared, main.signature = tuple(self._shared[:MOST_SHARED]), self._block_size + main.signature

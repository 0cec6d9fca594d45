"""Finds the words that a run of code declares: variables, parameters, enumerators and their like.

It reads the kinds that the scanner gave, in shapes (see `syntax.engine.grammar`). Most statements have a shape that has
been met before, and cost one look-up.
"""

from collections.abc import Iterator

from hlview.base.memo import Memo
from hlview.base.patterns import pattern
from hlview.structure.preprocessor.branches import DIRECTIVE
from hlview.structure.skeleton import COMMENTS, FUNCTIONS
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine import signs
from hlview.syntax.engine.spans import Spans, interleave

# What a word is declared as.
VARIABLE, PARAMETER, TEMPLATE_PARAMETER, ENUMERATOR = "variable", "parameter", "template-parameter", "enumerator"
TYPE, FORWARD_TYPE = "type", "prototype"
IN_HEADER = "in-header"  # A variable of a `for` or an `if`, which lasts as long as that statement.
AFTER_BRACE = "after-brace"  # A variable if the brace closed a record, and otherwise a mere use.

_SURE_TYPES = k.kinds_of("type") + k.DECLTYPE + k.CV + ">"
_NAMES = k.NAME + k.CAPITALISED + k.ALL_CAPS + k.ENDS_IN_T + k.TYPE + k.CONSTANT + k.MACRO + k.CALL + k.BUILTIN_TYPE
_NAMES += k.INDEX + k.NAMESPACE + k.GPU_NAMESPACE + k.REGISTER + k.LAUNCHED_KERNEL
_TAKES_ARGUMENTS = _SURE_TYPES + FUNCTIONS + k.kinds_of("function", "gpu") + k.CAST + k.MACRO_CALL
_STARS = signs.POINTER + signs.TIMES + signs.LOGICAL
_ENDS_NAME = "=,[{(:;" + k.ATTRIBUTE + k.ATTRIBUTE_LIST + k.ASM
_BEGINS_EXPRESSION = (
    k.KEYWORD + k.TYPEDEF + k.USING + k.NAMESPACE_WORD + k.GOTO + k.ASM + k.NEW + k.CASE + k.INSTRUCTION
)
_BEGINS_EXPRESSION += (
    k.THROW + k.TRY + k.SYNC + k.ATOMIC + k.WARP + k.OPERATOR_WORD + "=.?#" + signs.ARROW + signs.OTHER + signs.LESS
)
_OPENER_OF = {")": "(", "]": "[", "}": "{"}
_NO_SIGNS = str.maketrans("", "", signs.ALL)
UNSEEN_KINDS = COMMENTS + k.KERNEL_START + k.KERNEL_END + k.BODY_START + k.BODY_END
UNSEEN = pattern(f"[{UNSEEN_KINDS}]")


def shape_of(spans: Spans) -> str:
    """With a comment's kind for each word of a directive."""
    shape = interleave(list(map(signs.shape_of_gap.__getitem__, spans.gaps)), spans.kinds)
    return DIRECTIVE.sub(lambda directive: k.COMMENT * len(kinds_in(directive[0])), shape)


def kinds_in(shape: str) -> str:
    return shape.translate(_NO_SIGNS)


def declared_in(shape: str) -> Iterator[tuple[int, str]]:
    """The index of each word that is declared, and as what. The shape begins where a statement does."""
    first = 0
    for statement in shape.split(";"):
        found, words = _declared[statement]
        for index, role in found:
            yield first + index, role
        first += words


class _Frame:
    """The state inside one pair of brackets. `role` is what a declaration there declares; "" in an expression."""

    __slots__ = ("bracket", "has_declared", "has_type", "is_expression", "keyword", "role")

    def __init__(self, bracket: str, role: str) -> None:
        self.bracket = bracket
        self.role = role
        self.restart()

    def restart(self) -> None:
        self.has_type = self.has_declared = self.is_expression = False
        self.keyword = ""


class _Statement:
    """Reads one statement's shape, which may open and close any brackets, from left to right."""

    def __init__(self, shape: str) -> None:
        self.found: list[tuple[int, str]] = []
        self._frames = [_Frame("", VARIABLE)]
        self._follows_brace = False
        seen: list[tuple[str, int]] = []
        index = 0
        for mark in shape:
            if mark not in UNSEEN_KINDS:
                seen.append((mark, index))
            index += mark not in signs.ALL
        self.words = index
        marks = ";;" + "".join([mark for mark, _ in seen]) + ";"
        for at, (mark, index) in enumerate(seen, 2):
            if mark in "([{<" or (mark == signs.LESS and marks[at - 1] in k.TEMPLATE + k.TYPE):
                self._open(mark, marks[at - 1])
            elif mark in ")]}>":
                self._close(mark)
            elif role := self._step(mark, marks[at - 2 : at], marks[at + 1]):
                self.found.append((index, role))

    def _open(self, bracket: str, before: str) -> None:
        frame, role = self._frames[-1], ""
        if bracket == "{":
            role = ENUMERATOR if frame.keyword == k.ENUM else VARIABLE
        elif bracket == "(":
            is_condition = frame.keyword == k.KEYWORD and before in k.KEYWORD + k.SPECIFIER
            role = PARAMETER if before in FUNCTIONS else IN_HEADER if is_condition else ""
        elif bracket == "[":
            is_binding = frame.has_type and not frame.is_expression and before in k.BUILTIN_TYPE + _STARS
            role = frame.role if is_binding else ""
        elif before == k.TEMPLATE:
            bracket, role = "<", TEMPLATE_PARAMETER
        elif before in _TAKES_ARGUMENTS and before != ">":
            bracket = "<"
        else:
            frame.is_expression = frame.is_expression or before != k.REGISTER
            return
        self._frames.append(_Frame(bracket, role))

    def _close(self, bracket: str) -> None:
        frames = self._frames
        if bracket == ">":
            if frames[-1].bracket == "<":
                frames.pop()
            else:
                frames[-1].is_expression = True
            return
        while frames[-1].bracket == "<":
            frames.pop()
        if frames[-1].bracket != _OPENER_OF[bracket]:  # It was opened before the last semicolon.
            frames[-1].restart()
            frames[-1].is_expression = bracket != "}"
            self._follows_brace = bracket == "}"
            return
        frames.pop()
        frame = frames[-1]
        if bracket == "}" and frame.keyword in (k.RECORD, k.ENUM):
            frame.has_type, frame.is_expression, frame.keyword = True, False, ""
        elif bracket == "}" and not frame.has_declared and frame.role:
            frame.restart()

    def _step(self, mark: str, before: str, after: str) -> str:
        """Returns what the word is declared as, if it is."""
        frame, follows_brace, self._follows_brace = self._frames[-1], self._follows_brace, False
        if mark == k.PARAMETER:
            frame.has_declared = True
            is_captured = frame.bracket == "[" and after != "="
            return "" if is_captured or before[1] in ".=" else PARAMETER
        if mark in (k.FUNCTION_POINTER, k.DEFINED_TYPE):
            return TYPE if mark == k.DEFINED_TYPE else VARIABLE
        if mark == ",":
            if frame.role in (PARAMETER, TEMPLATE_PARAMETER, ENUMERATOR):
                frame.restart()
            else:
                frame.is_expression = not frame.has_declared
        elif mark == ":":
            if before[1] in k.ACCESS + k.LABEL + k.KEYWORD or frame.keyword == k.CASE:
                frame.restart()
            else:
                frame.is_expression = True
        elif mark in k.RECORD + k.ENUM:
            frame.keyword = k.ENUM if frame.keyword == k.ENUM else mark
            frame.has_type = frame.role == TEMPLATE_PARAMETER
        elif mark in FUNCTIONS:
            frame.restart()
            frame.is_expression = True
        elif mark in _BEGINS_EXPRESSION:
            frame.is_expression, frame.keyword = True, frame.keyword or mark
        elif frame.is_expression or not frame.role:
            pass
        elif follows_brace and (mark in _STARS or (mark in _NAMES and after in "=,[;")):
            self._follows_brace = mark in _STARS
            frame.has_type = frame.has_declared = mark in _NAMES
            frame.role = AFTER_BRACE if mark in _NAMES else frame.role
            return AFTER_BRACE if mark in _NAMES else ""
        elif mark in _NAMES and after not in (signs.SCOPE, signs.ROOT):
            return self._name(frame, mark, before, after)
        elif mark in k.VOID + k.DECLTYPE + k.MODIFIER or (mark == k.TYPENAME and frame.role == TEMPLATE_PARAMETER):
            frame.has_type = True
        return ""

    def _name(self, frame: _Frame, mark: str, before: str, after: str) -> str:
        if frame.role == ENUMERATOR:
            return ENUMERATOR if before[1] in "{," and after in "=,};" + k.ATTRIBUTE_LIST + k.ALL_CAPS + "[" else ""
        if frame.bracket == "[":
            frame.has_declared = self._frames[-2].has_declared = True
            return frame.role
        if before[1] == k.RECORD and after == ";" and frame.role == VARIABLE:
            return FORWARD_TYPE
        ends = _ENDS_NAME + {PARAMETER: ")", TEMPLATE_PARAMETER: ">"}.get(frame.role, "")
        is_declared = frame.has_type and mark != k.BUILTIN_TYPE and (after in ends or mark == k.REGISTER)
        if before[1] in _STARS and before[0] not in _SURE_TYPES + _STARS + k.kinds_of("gpu") + ",":
            # `a * b` may be a product.
            is_plain = after in ";[" and before[1] != signs.LOGICAL
            is_declared &= (
                after == "=" or is_plain or frame.role == PARAMETER or (frame.role, after) == (IN_HEADER, ":")
            )
        elif before[1] in k.ALL_CAPS + k.MACRO and before[0] in ";{}" and after in "(=":
            is_declared &= after == "="  # A macro such as UNROLL may stand before a call.
        elif after == k.MACRO_CALL:
            is_declared = frame.has_type and before[1] in _SURE_TYPES + _STARS and mark in k.NAME + k.TYPE
        frame.has_type |= mark != k.CALL
        frame.has_declared |= is_declared
        return frame.role if is_declared else ""


def _read(shape: str) -> tuple[list[tuple[int, str]], int]:
    statement = _Statement(shape)
    return statement.found, statement.words


_declared = Memo(_read, 1 << 20)

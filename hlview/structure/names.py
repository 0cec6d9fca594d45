"""Reads the names of functions, types and namespaces, with what qualifies them."""

from hlview.base.patterns import pattern
from hlview.structure.demangling import parts_of
from hlview.structure.nesting import Draft, Scope, joined
from hlview.structure.skeleton import COMMENTS, FUNCTIONS, Skeleton
from hlview.structure.statements import code, statement_start
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import Spans

_NAMESPACES = k.NAMESPACE + k.GPU_NAMESPACE
_NAMESPACE_HEAD = pattern(rf"(?s:.*) {k.NAMESPACE_WORD} ([^;{{}}=]*+) \Z")
_IN_MACRO_CALL = pattern(rf"\( [^()\n{COMMENTS}]*+ \) \(")
_LABEL_OF_BODY = pattern(f":? {k.BODY_START}")
_MEMORY = k.kinds_of("gpu.memory")
_NO_BRACKET = pattern(r"-> | [<>]= | <<")
_LONGEST_TEMPLATE_ARGUMENTS = 400


def draft(kind: str, skeleton: Skeleton, offset: int, scope: Scope) -> Draft:
    """A symbol for the word at `offset`."""
    index, block = skeleton.index(offset), skeleton.block
    name = _function_name(skeleton, offset, index) if skeleton.text[offset] in FUNCTIONS else block.words[index]
    symbol = Draft(kind, name, skeleton.number(offset), skeleton.column(index), scope)
    if name == "operator" and kind == "kernel":  # A function object is known by its type.
        owner = joined(symbol.scope, "::".join(qualifiers_of(block, index)))
        symbol.scope, _, symbol.name = owner.rpartition("::") if owner else ("", "", "operator()")
    elif "::" in block.gaps[index] and kind != "launch":
        symbol.scope = joined(symbol.scope, "::".join(qualifiers_of(block, index)))
    elif name.startswith(("_Z", "__nv_static_")) and (parts := parts_of(name)).name != name:
        symbol.mangled, symbol.name, symbol.scope = name, parts.name, parts.scope
    return symbol


def header_start(skeleton: Skeleton, offset: int, floor: int) -> int:
    """In a listing of instructions, a function begins with its label."""
    is_label = skeleton.has_markers and _LABEL_OF_BODY.match(skeleton.text, offset + 1)
    return offset if is_label else statement_start(skeleton, offset, floor)


def _function_name(skeleton: Skeleton, offset: int, index: int) -> str:
    block = skeleton.block
    if skeleton.text[offset] == k.DECLARED_OPERATOR:
        spelling = block.between(index + 1, index + 6).text().strip()
        operator = "()" if spelling.startswith("()") else spelling.partition("(")[0].strip()
        return "operator" + " " * operator[:1].isalpha() + " ".join(operator.split())
    word = block.words[index]
    if word.isupper() and (call := _IN_MACRO_CALL.match(skeleton.text, offset + 1)):
        return code(skeleton, offset, call.end() - 1)  # As in `void CONCAT(scale, TYPE)(float* v)`.
    return "~" + word if block.gaps[index].endswith("~") else word


def qualifiers_of(block: Spans, index: int) -> list[str]:
    """`["a", "S"]` for the last word of `a::S<T>::f`."""
    found: list[str] = []
    while index and "::" in (gap := block.gaps[index]):
        if block.words[index - 1] == "template":
            break
        before, _, after = gap.rpartition("::")
        if after.strip() not in ("", "~") or (index := word_before(block, index, before)) < 0:
            break
        if k.class_of(block.kinds[index]) in ("keyword", "type.builtin", "gpu.qualifier"):
            break
        found.append(block.words[index])
    return found[::-1]


def word_before(block: Spans, index: int, gap: str) -> int:
    """The word before `gap`, which starts the gap at `index`, stepping over its template arguments; or else -1."""
    depth, floor = 0, max(0, index - _LONGEST_TEMPLATE_ARGUMENTS)
    if gap.strip() and not gap.rstrip().endswith(">"):
        return -1
    while index > floor:
        brackets = _NO_BRACKET.sub("", gap)
        depth += brackets.count(">") - brackets.count("<")
        index -= 1
        if depth <= 0:
            return index
        gap = block.gaps[index]
    return -1


def namespace_opened(skeleton: Skeleton, offset: int) -> list[int] | None:
    """The words that name the namespace which this brace opens, if it opens one."""
    head = _NAMESPACE_HEAD.match(skeleton.text, max(0, offset - 60), offset)
    if head is None:
        return None
    return [skeleton.index(at) for at in range(*head.span(1)) if skeleton.text[at] in _NAMESPACES]


def macro_with_body(skeleton: Skeleton, offset: int) -> int:
    """Where the macro stands if this brace follows a statement such as `TEST(a, b)`; or else -1."""
    closer = skeleton.code_before(offset)
    if skeleton.at(closer) != ")":
        return -1
    name = skeleton.opener_of(closer) - 1
    if skeleton.at(name) != k.MACRO_CALL or "NAMESPACE" in skeleton.word(name):
        return -1
    lead = skeleton.text[statement_start(skeleton, name) : name]
    return -1 if any(kind in lead for kind in f"=({k.RECORD}{k.ENUM}{k.NAMESPACE_WORD}") else name


def is_interface_block(skeleton: Skeleton, offset: int) -> bool:
    """Whether the type named here is a shader's block of variables, and has no instance to be reached through."""
    if skeleton.at(offset - 1) not in _MEMORY or skeleton.at(opener := skeleton.code_from(offset + 1)) != "{":
        return False
    return skeleton.at(skeleton.closer_of(opener) + 1) == ";"


def name_after_body(records: list[Draft], skeleton: Skeleton, offset: int) -> None:
    """Gives a record that has no name yet the one that its typedef has after this brace."""
    for nameless in records:
        if not nameless.name:
            break
    else:
        return
    block, end = skeleton.block, skeleton.text.find(";", offset, offset + 40)
    for index in range(skeleton.index(offset), skeleton.index(max(end, offset))):
        kind = block.kinds[index]
        if block.words[index] and k.class_of(kind) in ("text", "type", "macro") and kind != k.MACRO_CALL:
            nameless.name, nameless.column = block.words[index], skeleton.column(index)
            nameless.line = nameless.end = skeleton.number(skeleton.offsets[index])
            return

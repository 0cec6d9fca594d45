"""Reads what `#define` and `#include` say."""

from hlview.base.patterns import pattern
from hlview.structure.nesting import Draft
from hlview.structure.skeleton import COMMENTS, Skeleton
from hlview.structure.statements import on_one_line
from hlview.syntax.c.lexer import unspliced
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import interleave

_SHARED = pattern(r"(?: extern \s++ )? (?: __shared__ | __local | LOCAL_VK ) \b [^;=(){}]*+ (?=;)")
INCLUDES = ("include", "include_next", "import")


def operand(skeleton: Skeleton, first: int) -> str:
    """A directive's text from the gap before one of its words on, less comments and splices."""
    block = skeleton.block
    end = block.kinds.find(k.DIRECTIVE_END, first)
    piece = block.between(first, end if end >= 0 else len(block.words))
    words = [" " if kind in COMMENTS else word for word, kind in zip(piece.words, piece.kinds, strict=True)]
    return unspliced(interleave(piece.gaps, words)).replace("\n", " ")


def describe_macro(macro: Draft, skeleton: Skeleton, offset: int) -> None:
    text = operand(skeleton, skeleton.index(offset) + 1)
    if text.startswith("("):
        parameters, _, text = text[1:].partition(")")
        macro.parameters = tuple(filter(None, map(str.strip, parameters.split(","))))
    macro.body = text.strip()
    kinds = skeleton.block.kinds
    first = skeleton.index(offset)
    own = kinds[first : max(first, kinds.find(k.DIRECTIVE_END, first))]
    macro.barriers, macro.atomics, macro.warp_operations = map(own.count, (k.SYNC, k.ATOMIC, k.WARP))
    if k.SHARED_MEMORY in own and ";" in macro.body:
        macro.shared = tuple(on_one_line(each) for each in _SHARED.findall(macro.body))
    head = macro.name if macro.parameters is None else f"{macro.name}({', '.join(macro.parameters)})"
    macro.signature = f"#define {head} {on_one_line(macro.body[:400])}".rstrip()


def included(skeleton: Skeleton, first: int) -> tuple[str, str]:
    """The header that is named, and in which form."""
    text = operand(skeleton, first).strip()
    if text[:1] + text[-1:] in ('""', "<>"):
        return text[1:-1], "quoted" if text[0] == '"' else "angled"
    return text, "computed"

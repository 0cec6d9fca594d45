"""Regions by indentation, for Python and the other languages whose blocks the scan does not know."""

from collections.abc import Iterator

from hlview.structure.symbols import Region
from hlview.syntax.engine import kinds as k
from hlview.tui.model.text import Text

# So that a key costs the same in a file of any size.
_FARTHEST_HEADER = 3000
_COMMENTS, _STRINGS = k.kinds_of("comment"), k.kinds_of("string", "comment.doc")
_KEYWORDS, _DEFINITIONS = k.kinds_of("keyword"), k.kinds_of("function.definition") + k.DECLARED_KERNEL
_KIND_OF_KEYWORD = {"for": "loop", "while": "loop", "loop": "loop", "class": "type", "struct": "type", "impl": "type"}


def indented_regions(document: Text, index: int, reach: int) -> list[Region]:
    """Those that hold a line, the outermost first. One that goes on for over `reach` lines past it has no end."""
    found = [region] if (region := _comment_at(document, index)) else []
    limit = 1 << 30
    for header in range(index, max(-1, index - _FARTHEST_HEADER), -1):
        if (indent := _indent_of(document, header, below=limit)) is not None:
            region, limit = _region_under(document, header, indent, index + reach), indent
            if not region.end or region.end > max(index, header + 1):
                found.append(region)
            if not indent:
                break
    return found[::-1]


def indented_functions(document: Text) -> Iterator[Region]:
    for index in range(min(len(document.text), len(document.scan.painted))):
        if _defines(document.painted(index)) and (indent := _indent_of(document, index)) is not None:
            yield _region_under(document, index, indent, len(document.text))


def _indent_of(document: Text, index: int, below: int = 1 << 30) -> int | None:
    """If it is less than `below`, and the line begins something: no comment, no rest of a string or of brackets."""
    text = document.text[index]
    indent = len(text) - len(code := text.lstrip())
    if not code or indent >= below:
        return None
    painted = document.painted(index)
    is_rest = code[0] in ")]{" or (code[0] == "}" and not code.endswith("{"))
    return None if is_rest or painted[0] in _STRINGS or painted[indent] in _COMMENTS else indent


def _region_under(document: Text, header: int, indent: int, farthest: int) -> Region:
    lines, end = document.text, len(document.text)
    for index in range(header + 1, len(lines)):
        if _indent_of(document, index, below=indent + 1) is not None:
            end = index
            break
        if index > farthest and _indent_of(document, index) is not None:
            end = 0
            break
    # Blank lines, and comments that are indented no deeper, belong to what follows.
    while end > header + 1 and (not lines[end - 1].strip() or _is_comment_at(document, end - 1, indent)):
        end -= 1
    return Region(_kind_of(document, header, indent), header + 1, header + 1, end)


def _kind_of(document: Text, index: int, indent: int) -> str:
    painted = document.painted(index)
    words = document.text[index][indent : indent + 40].removeprefix("async ").replace("(", " ").split()
    if painted[indent] in _KEYWORDS and words and words[0] in _KIND_OF_KEYWORD:
        return _KIND_OF_KEYWORD[words[0]]
    return "function" if _defines(painted) else "block"


def _defines(painted: str) -> bool:
    return any(kind in painted for kind in _DEFINITIONS)


def _is_comment_at(document: Text, index: int, deepest: int = 1 << 30) -> bool:
    text, painted = document.text[index], document.painted(index)
    indent = len(text) - len(text.lstrip())
    return indent < len(text) and indent <= deepest and painted[indent] in _COMMENTS and painted[0] not in _STRINGS


def _comment_at(document: Text, index: int) -> Region | None:
    """A run of comment lines, or a documentation string with the blank lines in it."""

    def is_documentation(line: int) -> bool:
        return document.painted(line).endswith(k.DOC_COMMENT)

    def edge(step: int) -> int:
        last = index
        for line in range(index + step, len(document.text) if step > 0 else -1, step)[:_FARTHEST_HEADER]:
            if is_in(line):
                last = line
            elif is_in is not is_documentation or document.text[line]:
                break
        return last

    is_in = is_documentation if is_documentation(index) else lambda line: _is_comment_at(document, line)
    first, last = (edge(-1), edge(1)) if is_in(index) else (index, index)
    return Region("comment", first + 1, first + 1, last + 1) if first < last else None

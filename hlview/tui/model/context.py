"""The regions around a line, and which of their headers stay pinned at the top once they have scrolled off."""

from __future__ import annotations

from hlview.tui.model.text import Text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlview.structure.symbols import Region

_MOST_PINNED, _ROWS_FOR_EACH = 5, 7
# The most useful first.
_KINDS = ("function", "loop", "branch", "block", "type")
# With no more lines of it left than this, a function is not what the screen is about.
_LAST_LINES = 2
_CONDITIONS = ("if", "else", "elif", "switch", "match ", "case ", "with ")


def regions_around(document: Text, index: int, reach: int) -> list[Region]:
    """The outermost first. The end of one may be unknown if it lies over `reach` lines on."""
    findings = document.findings_at(index)
    known = findings.facts.regions_at(index + 1) if findings.facts else []
    if not findings.traits.lexer or index >= len(document.text):
        return known
    from hlview.tui.model.indentation import indented_regions

    more = indented_regions(document, index, reach)
    more = [region for region in more if not any(each.start <= region.start <= each.body for each in known)]
    return sorted(known + more, key=lambda region: region.start)


def pinned_lines(document: Text, top: int, height: int) -> list[int]:
    """The indexes of the lines to pin above the line `top`, in a view of that height."""
    if not 0 < top < len(document.text):
        return []
    around = regions_around(document, top, _LAST_LINES)
    if ending := next((each for each in around if each.kind == "function" and 0 < each.end <= top + _LAST_LINES), None):
        around = around[: around.index(ending)]
    ranked: list[tuple[int, int, set[int]]] = []
    for kind_rank, kind in enumerate(_KINDS):
        regions = [region for region in reversed(around) if region.kind == kind and _says_something(document, region)]
        for depth, region in enumerate(regions):
            lines = {header_line(document, region)}
            if kind == "branch" and document.text[region.start - 1].lstrip("# \t").startswith("else"):
                lines.add(region.group - 1)  # Alone, it would say nothing.
            # The innermost of each kind comes before the second of any.
            ranked.append((depth + (kind in ("block", "type")), kind_rank, {index for index in lines if index < top}))
    pinned: set[int] = set()
    for *_, lines in sorted(ranked):
        if len(pinned | lines) <= min(_MOST_PINNED, height // _ROWS_FOR_EACH):
            pinned |= lines
    return sorted(pinned)


def header_line(document: Text, region: Region) -> int:
    """The index of the line that says most about a region: the one with its name, not `template <…>`."""
    if region.kind == "function" and (function := document.findings_at(region.body - 1).function_at(region.body)):
        return max(region.start, min(function.line, region.body)) - 1
    if region.kind == "type":
        for index in reversed(range(region.start - 1, min(region.body, len(document.text)))):
            if document.text[index].lstrip().startswith(("struct ", "class ", "union ", "enum ", "typedef ")):
                return index
    return region.start - 1


def _says_something(document: Text, region: Region) -> bool:
    if region.kind == "block":
        return document.text[region.start - 1].lstrip("} \t").startswith(_CONDITIONS)
    return not _guards_header(document, region)


def _guards_header(document: Text, region: Region) -> bool:
    """Whether it is `#ifndef X` followed by `#define X`, around all that follows."""
    if region.kind != "branch" or region.start >= len(document.text):
        return False
    opener, definition = (
        document.text[index][:200].replace("#", " ").split() for index in (region.start - 1, region.start)
    )
    return definition[:1] == ["define"] and len(definition) > 1 and definition[1] in "".join(opener[1:])

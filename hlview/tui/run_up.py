"""Where to start scanning for a screen that is far down a text, and which earlier lines it cannot do without."""

from hlview.base.patterns import pattern
from hlview.tui.model.lines import Lines, end_of_statement

_LINES_OF_RUN_UP, _LINES_OF_HEADER = 2000, 200
_LONGEST_FUNCTION = 50_000
_CONDITIONAL = r"\# [ \t]*+ (?: (if) | el | (endif) )"


def run_up(text: Lines, index: int, has_directives: bool) -> tuple[int, dict[int, str]]:
    """The index to start at, where the last function above `index` ended; and those earlier lines, by index."""
    first, kept = _top_level_above(text, index), dict[int, str]()
    if index - first > _LINES_OF_RUN_UP:
        function_start, first = first, end_of_statement(text, index - _LINES_OF_RUN_UP)
        kept = _frame_of_function(text, function_start, first)
    return first, kept | (_open_conditionals(text, first) if has_directives else {})


def _top_level_above(text: Lines, index: int) -> int:
    """A line outside every function, going by the indent; or failing that, one that starts a statement."""
    for reach in _LINES_OF_RUN_UP, _LONGEST_FUNCTION:
        first = max(0, index - reach)
        above = text.between(first, index)
        if (start := max(above.rfind("\n}\n\n"), above.rfind("\n};\n"), above.rfind("\n\ndef "))) >= 0:
            return first + above.count("\n", 0, start) + 2
    return first and end_of_statement(text, index - _LINES_OF_RUN_UP)


def _frame_of_function(text: Lines, first: int, stop: int) -> dict[int, str]:
    """Of a function too long to scan: its first lines, and those that open or close a block, each by its index."""
    header_end = end_of_statement(text, first + _LINES_OF_HEADER)
    lines = enumerate(text.between(first, stop).split("\n"), first)
    return {
        index: line
        for index, line in lines
        if (index < header_end or line.count("{") != line.count("}")) and not line.lstrip().startswith("#")
    }


def _open_conditionals(text: Lines, stop: int) -> dict[int, str]:
    """The `#if` lines that are still open at that index, and their `#else` lines, each by its index."""
    groups: list[list[tuple[int, int, str]]] = []
    last = text.chunk_of(stop)
    for start, chunk in zip(text.starts, [*text.chunks[:last], text.between(text.starts[last], stop)], strict=False):
        for found in pattern(_CONDITIONAL).finditer(chunk):
            line_start = chunk.rfind("\n", 0, found.start()) + 1
            if chunk[line_start : found.start()].strip() or not (found[1] or groups):
                continue
            if found[2]:
                groups.pop()
                continue
            groups += [[]] if found[1] else []
            groups[-1].append((start, line_start, chunk))
    kept = {}
    for start, offset, chunk in (each for group in groups for each in group):
        index = start + chunk.count("\n", 0, offset)
        kept[index] = text[index]
        while kept[index].endswith("\\") and index + 1 < stop:
            index += 1
            kept[index] = text[index]
    return kept


def at_their_lines(lines: dict[int, str], count: int) -> str:
    """A text of `count` lines, which are empty but for these."""
    pieces: list[str] = []
    done = 0
    for index, line in sorted(lines.items()):
        pieces += "\n" * (index - done), line
        done = index
    return "".join(pieces) + "\n" * (count - done)

"""Keeps very long lines from the scanner, and shows them plain."""

from collections.abc import Iterable, Iterator

from hlview.syntax.engine.kinds import TEXT
from hlview.syntax.engine.spans import Spans

# Colouring a line takes memory in proportion, so a longer one is shown plain.
LONGEST_COLOURED_LINE = 1 << 18
_ENOUGH_OF_A_LINE = 1 << 10


class LongLines:
    def __init__(self) -> None:
        self._long_lines: dict[int, str] = {}

    def set_aside(self, chunks: Iterable[str]) -> Iterator[str]:
        """The scanner sees only how a long line ends."""
        index = 0
        for chunk in chunks:
            if len(chunk) > LONGEST_COLOURED_LINE:
                lines = chunk.split("\n")
                for offset, line in enumerate(lines):
                    if len(line) > LONGEST_COLOURED_LINE:
                        self._long_lines[index + offset] = line + "\n" * (offset < len(lines) - 1)
                        lines[offset] = line[-_ENOUGH_OF_A_LINE:]
                chunk = "\n".join(lines)
                if self._long_lines:
                    yield chunk
                    index, chunk = index + len(lines) - 1, ""
            index += chunk.count("\n")
            yield chunk

    def put_back(self, blocks: Iterable[Spans]) -> Iterator[Spans]:
        index = 0
        for block in blocks:
            count = block.line_count()
            last = index + count - block.gaps[-1].endswith("\n")
            if here := [line_index for line_index in self._long_lines if line_index <= last]:
                pieces = list(block.cut(edge - index for line_index in here for edge in (line_index, line_index + 1)))
                pieces[1::2] = [Spans.of_kind(TEXT, self._long_lines.pop(line_index)) for line_index in here]
                yield from pieces
            else:
                yield block
            index += count

"""Lines kept in the chunks that they came in, which costs far less memory than a string for each."""

from bisect import bisect_right

_MOST_SPLIT = 16
_LINES_OF_RUN_OUT = 100
_CHUNK_SIZE = 1 << 16


class Lines:
    """One thread may append while others read."""

    def __init__(self, text: str = "") -> None:
        # Each chunk holds whole lines. `starts` has the index of its first.
        self.chunks: list[str] = []
        self.starts: list[int] = []
        self.size = 0
        self._count = 0
        self._split: dict[int, list[str]] = {}
        self._latest: tuple[int, list[str]] = 0, []  # A screen asks for neighbours.
        start = 0
        while start < len(text):
            end = text.find("\n", start + _CHUNK_SIZE) + 1 or len(text)
            self.append(text[start:end])
            start = end

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> str:
        start, lines = self._latest
        if not 0 <= index - start < len(lines):
            chunk = self.chunk_of(index)
            start, lines = self._latest = self.starts[chunk], self._lines_of(chunk)
        return lines[index - start]

    def chunk_of(self, index: int) -> int:
        return max(0, bisect_right(self.starts, index) - 1)

    def append(self, chunk: str) -> None:
        if chunk:
            self.starts.append(self._count)
            self.chunks.append(chunk)
            self.size += len(chunk)
            self._count += chunk.count("\n") + (not chunk.endswith("\n"))

    def between(self, first: int, stop: int) -> str:
        """The lines from `first` up to `stop`, as one string."""
        stop = min(stop, len(self))
        if first >= stop:
            return ""
        low, high = self.chunk_of(first), self.chunk_of(stop - 1)
        head = self._lines_of(low)[first - self.starts[low] : stop - self.starts[low]]
        if low == high:
            return "\n".join(head)
        tail = self._lines_of(high)[: stop - self.starts[high]]
        return "\n".join(head) + "\n" + "".join(self.chunks[low + 1 : high]) + "\n".join(tail)

    def _lines_of(self, chunk: int) -> list[str]:
        if (lines := self._split.get(chunk)) is None:
            if len(self._split) >= _MOST_SPLIT:
                self._split.clear()
            lines = self._split[chunk] = self.chunks[chunk].removesuffix("\n").split("\n")
        return lines


def end_of_statement(text: Lines, stop: int) -> int:
    """That index, or a later one, before which the colours depend on nothing that follows."""
    later = range(min(stop, len(text)), min(stop + _LINES_OF_RUN_OUT, len(text)))
    for index in later:
        line = text[index - 1]
        if line.endswith((";", "}")) or (line.startswith(("#define", "#include")) and not line.endswith("\\")):
            return index
    return later.stop

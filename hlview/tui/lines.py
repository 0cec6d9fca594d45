"""Lines kept in the chunks that they came in, which costs far less memory than a string for each."""

from bisect import bisect_right

_MOST_SPLIT = 16


class Lines:
    """One thread may append while others read."""

    def __init__(self) -> None:
        # Each chunk holds whole lines. `starts` has the index of its first.
        self.chunks: list[str] = []
        self.starts: list[int] = []
        self.size = 0
        self._count = 0
        self._split: dict[int, list[str]] = {}

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> str:
        chunk = self.chunk_of(index)
        if chunk not in self._split:
            if len(self._split) >= _MOST_SPLIT:
                self._split.clear()
            self._split[chunk] = self.chunks[chunk].split("\n")
        return self._split[chunk][index - self.starts[chunk]]

    def chunk_of(self, index: int) -> int:
        return max(0, bisect_right(self.starts, index) - 1)

    def append(self, chunk: str) -> None:
        if chunk:
            self.starts.append(self._count)
            self.chunks.append(chunk)
            self.size += len(chunk)
            self._count += chunk.count("\n") + (not chunk.endswith("\n"))

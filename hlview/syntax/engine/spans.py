"""Classed text: what the scanner gives, and everything after it takes."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, pairwise, repeat
from operator import mul

from hlview.base.memo import Memo
from hlview.base.patterns import escaped, pattern
from hlview.syntax.engine.kinds import OPERATOR, PREPROCESSOR, PUNCTUATION, TEXT

_SIGNS = {PUNCTUATION: "()[]{};,.", OPERATOR: "+-*/%=<>!&|^~?:", PREPROCESSOR: "#\\", "\n": "\n"}
_SIGN_KINDS = defaultdict(lambda: TEXT, {ord(sign): kind for kind, signs in _SIGNS.items() for sign in signs})
_painted_gaps = Memo(lambda gap: gap.translate(_SIGN_KINDS))
_LINE_ENDS = pattern(r"(\n++)")
_SETS = list(map(escaped, _SIGNS.values()))
GAP_RUN = pattern("".join(f"[{signs}]++ | " for signs in _SETS) + f"[^{''.join(_SETS)}]++")  # Signs of one kind.
_RUN = pattern(r"(.)\1*+ | \n++")


class Spans:
    """Words with one kind each, and the gaps around them: gap, word, gap, ..., gap.

    A gap is white space and signs, whose kinds follow from the characters alone. Keeping those out of the
    words halves the number of tokens. Line ends stand in gaps, never in words. Instances are shared: do not
    change one.
    """

    __slots__ = ("_line_count", "gaps", "kinds", "words")

    def __init__(self, gaps: list[str], words: list[str], kinds: str) -> None:
        self.gaps = gaps
        self.words = words
        self.kinds = kinds
        self._line_count = -1

    @classmethod
    def signs(cls, text: str) -> Spans:
        return cls([text], [], "")

    @classmethod
    def marker(cls, kind: str) -> Spans:
        """An empty word."""
        return cls(["", ""], [""], kind)

    @classmethod
    def of_kind(cls, kind: str, text: str) -> Spans:
        """All of `text` as one kind, a word for each line."""
        if "\n" not in text:
            return cls(["", ""], [text], kind) if text else cls.signs("")
        pieces = ["", *_LINE_ENDS.split(text), ""]
        if not pieces[1]:
            del pieces[:2]
        if not pieces[-2]:
            del pieces[-2:]
        return cls(pieces[::2], pieces[1::2], kind * (len(pieces) // 2))

    @classmethod
    def join(cls, pieces: Iterable[Spans]) -> Spans:
        gaps, words, kinds = [], [], []
        open_gap: list[str] = []
        for piece in pieces:
            open_gap.append(piece.gaps[0])
            if piece.words:
                gaps.append("".join(open_gap))
                gaps += piece.gaps[1:-1]
                words += piece.words
                kinds.append(piece.kinds)
                open_gap = [piece.gaps[-1]]
        gaps.append("".join(open_gap))
        return cls(gaps, words, "".join(kinds))

    def between(self, first: int, last: int) -> Spans:
        """The words from `first` up to `last`, with the gaps on both sides."""
        return Spans(self.gaps[first : last + 1], self.words[first:last], self.kinds[first:last])

    def expand(self, indexes: Iterable[int], take_apart: Callable[[int], Spans]) -> Spans:
        """Replaces each of the words at `indexes`, which ascend, by finer spans."""
        gaps = [self.gaps[0]]
        words: list[str] = []
        kinds: list[str] = []
        done = 0
        for index in indexes:
            inner = take_apart(index)
            gaps += self.gaps[done + 1 : index + 1]
            gaps[-1] += inner.gaps[0]
            gaps += inner.gaps[1:]
            gaps[-1] += self.gaps[index + 1]
            words += self.words[done:index]
            words += inner.words
            kinds += self.kinds[done:index], inner.kinds
            done = index + 1
        if not done:
            return self
        return Spans(gaps + self.gaps[done + 1 :], words + self.words[done:], "".join(kinds) + self.kinds[done:])

    def broken_at_line_ends(self) -> Spans:
        """Restores the rule that no word holds a line end."""
        broken = [index for index, word in enumerate(self.words) if "\n" in word]
        return self.expand(broken, lambda index: Spans.of_kind(self.kinds[index], self.words[index]))

    def text(self) -> str:
        return interleave(self.gaps, self.words)

    def painted(self) -> str:
        """The kind of each character of `text()`. Line ends stay line ends, so both split into lines alike."""
        return interleave(list(map(_painted_gaps.__getitem__, self.gaps)), map(mul, self.kinds, map(len, self.words)))

    def line_count(self) -> int:
        if self._line_count < 0:
            self._line_count = "".join(self.gaps).count("\n")
        return self._line_count

    def line_indexes(self) -> list[int]:
        """For each word, the index of its line; and last, the number of line ends."""
        return list(accumulate(map(str.count, self.gaps, repeat("\n"))))

    def cut(self, line_indexes: Iterable[int]) -> Iterator[Spans]:
        """The pieces left by cutting before each of the given lines, which ascend."""
        ends_so_far = self.line_indexes()

        def place(line_index: int) -> tuple[int, int]:
            gap_index = bisect_left(ends_so_far, line_index)
            if gap_index == len(self.gaps):
                return gap_index - 1, len(self.gaps[-1])
            gap = self.gaps[gap_index]
            ends_to_pass = line_index - (ends_so_far[gap_index - 1] if gap_index else 0)
            return gap_index, len(gap) - len(gap.split("\n", ends_to_pass)[-1])

        places = [(0, 0), *map(place, line_indexes), (len(self.words), len(self.gaps[-1]))]
        for (first, start), (last, end) in pairwise(places):
            piece = self.between(first, last)
            piece.gaps[-1] = piece.gaps[-1][:end]
            piece.gaps[0] = piece.gaps[0][start:]
            yield piece

    def cut_at_offsets(self, offsets: Iterable[int]) -> Iterator[Spans]:
        """The pieces left by cutting before each of the given characters, which ascend. Words may be split."""
        pieces = _interleaved(self.gaps, self.words)
        starts = list(accumulate(map(len, pieces), initial=0))
        for start, end in pairwise((0, *offsets, starts[-1])):
            if start == end:
                yield Spans.signs("")
                continue
            first, last = bisect_right(starts, start) - 1, bisect_left(starts, end) - 1
            inside = pieces[first : last + 1]
            inside[-1] = inside[-1][: end - starts[last]]
            inside[0] = inside[0][start - starts[first] :]
            inside = [""] * (first % 2) + inside + [""] * (last % 2)
            yield Spans(inside[::2], inside[1::2], self.kinds[first // 2 : (last + 1) // 2])

    def respelt(self, text: str) -> Spans:
        """The same spans over another text of the same length."""
        bounds = pairwise(accumulate(map(len, _interleaved(self.gaps, self.words)), initial=0))
        pieces = [text[start:end] for start, end in bounds]
        return Spans(pieces[::2], pieces[1::2], self.kinds)


def _interleaved(gaps: list[str], words: Iterable[str]) -> list[str]:
    pieces = [""] * (2 * len(gaps) - 1)
    pieces[::2] = gaps
    pieces[1::2] = words
    return pieces


def interleave(gaps: list[str], words: Iterable[str]) -> str:
    return "".join(_interleaved(gaps, words))


def runs(text: str, painted: str) -> list[tuple[str, str]]:
    """`text` as (kind, piece) pairs, given the kind of each character. Line ends have the kind "\\n"."""
    return [(run[0][0], text[run.start() : run.end()]) for run in _RUN.finditer(painted)]


def gap_runs(gap: str) -> list[tuple[str, str]]:
    return [(kind_of_sign(run[0]), run) for run in GAP_RUN.findall(gap)]


def kind_of_sign(sign: str) -> str:
    return _SIGN_KINDS[ord(sign)]


def after_line(count: int, blocks: Iterable[Spans]) -> Iterator[Spans]:
    """`blocks` less their first lines."""
    for block in blocks:
        if count:
            skipped, block = block.cut([count])
            count -= skipped.line_count()
        yield block

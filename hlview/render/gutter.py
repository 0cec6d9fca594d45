"""The margin to the left of the code. The printer, the pager and the library all draw this one.

From left to right: columns of line numbers, one cell for a sign, and further columns. Lines are numbers, from 1.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence

from hlview.base.stand_ins import one_line
from hlview.render.layout import width_of

# The name of a style, and some text.
Piece = tuple[str, str]
# Six digits and the sign's two cells make one tab stop, so tabs that are left to the terminal still line up.
PRINTED_DIGITS = 6
FOLDED, PINNED = "▸", "↑"
_SIGN_STYLES = {
    "+": "added.sign",
    "~": "modified.sign",
    "_": "removed.sign",
    FOLDED: "gutter.current",
    PINNED: "header",
}


class Column:
    """`cell` gives a line's style and text, which is padded to the width but never cut."""

    def __init__(self, width: int, cell: Callable[[int], Piece], on_the_left: bool = False) -> None:
        self.width = width
        self._cell = cell
        self._on_the_left = on_the_left

    def piece(self, number: int) -> Piece:
        style, text = self._cell(number)
        text = one_line(text)
        padding = " " * (self.width - width_of(text))
        return style, text + padding if self._on_the_left else padding + text

    def printed(self, numbers: range, styled: Callable[[str, str], str]) -> Iterable[str]:
        return [styled(*self.piece(number)) for number in numbers]


class LineNumbers(Column):
    def __init__(self, width: int) -> None:
        super().__init__(width, lambda number: ("gutter", str(number)))

    def printed(self, numbers: range, styled: Callable[[str, str], str]) -> Iterable[str]:
        # One template for all, since a Python step for each line would show in the time to print.
        return map(styled("gutter", f"{{:{self.width}}}").format, numbers)


class Gutter:
    """`signs` has the marks of changed lines. With `has_signs` their cell is there even while there are none."""

    def __init__(
        self,
        numbers: Sequence[Column] = (),
        signs: Mapping[int, str] | None = None,
        columns: Sequence[Column] = (),
        has_signs: bool = False,
    ) -> None:
        self._numbers = numbers
        self._signs = signs or {}
        self._columns = columns
        self._has_signs = bool(numbers or signs or has_signs)
        self.width = sum(column.width + 1 for column in (*numbers, *columns)) + self._has_signs * (2 - bool(numbers))

    def pieces(self, number: int, is_current: bool = False, sign: str = "") -> list[Piece]:
        """For a line's first row. `sign` takes the place of its own."""
        pieces: list[Piece] = []
        for column in self._numbers:
            style, text = column.piece(number)
            pieces.append(("gutter.current" if is_current and style == "gutter" else style, " " * bool(pieces) + text))
        if self._has_signs:
            sign = sign or self._signs.get(number, " ")
            pieces.append((_SIGN_STYLES.get(sign, "gutter"), sign + " "))
        for column in self._columns:
            pieces += column.piece(number), ("", " ")
        return pieces

    def blank(self) -> list[Piece]:
        """For the later rows of a wrapped line."""
        return [("gutter", " " * self.width)] if self.width else []

    def printed(self, numbers: range, styled: Callable[[str, str], str]) -> list[str]:
        """The gutters of many lines, as output. `styled` takes a style's name and text. With no width, none."""
        parts: list[Iterable[str]] = []
        for column in self._numbers:
            parts += [[" "] * len(numbers)] * bool(parts) + [column.printed(numbers, styled)]
        if self._has_signs:
            signs = ["  "] * len(numbers)
            for number in filter(self._signs.__contains__, numbers) if self._signs else ():
                sign = self._signs[number]
                signs[number - numbers.start] = styled(_SIGN_STYLES[sign], sign) + " "
            parts.append(signs)
        for column in self._columns:
            parts += column.printed(numbers, styled), [" "] * len(numbers)
        return list(map("".join, zip(*parts, strict=True)))

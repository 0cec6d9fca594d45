"""Keeps the carriage returns that a diff is about. Everywhere else they are only line ends."""

from hlview.base.patterns import pattern

# Stands for a carriage return that is to go, so that offsets hold until the styles have been cut to match.
# It is a lone surrogate, which no decoded text has.
DROPPED = "\udffe"
_HUNK_HEADER = r"(?m: ^ ( [|/\\_ ]*? ) @@@*+ [ ] -\d [^\n]*+ \n )"


class DiffLineEnds:
    """In a hunk whose lines do not all end alike, the returns of added and removed lines stay in the text."""

    def __init__(self) -> None:
        # Of the hunk that the last text ended in: where its signs stand, and whether a line ended in a bare LF.
        self._column: int | None = None
        self._is_mixed = False

    def settled(self, text: str) -> str:
        """`text` at the same length, with DROPPED for each return that ends a line, and LF for a lone one."""
        if "\r" not in text:
            self._pass_over(text)
            return text
        lines = text.split("\n")
        start = 0
        for index, line in enumerate(lines[:-1]):
            if self._column is not None and line[self._column : self._column + 1] not in ("+", "-", " ", "\\", ""):
                self._settle_hunk(lines, start, index)
                self._column = None
            if self._column is None:
                lines[index] = _without_returns(line)
                # A header with a return shows that the whole patch was saved that way.
                if not line.endswith("\r") and (header := pattern(_HUNK_HEADER).match(line + "\n")):
                    self._column, self._is_mixed, start = len(header[1]), False, index + 1
        if self._column is not None:
            self._settle_hunk(lines, start, len(lines) - 1)
        lines[-1] = lines[-1].replace("\r", "\n")
        return "\n".join(lines)

    def _pass_over(self, text: str) -> None:
        self._is_mixed = True
        last = text.rfind("@@ -")
        if last >= 0 and (header := pattern(_HUNK_HEADER).match(text, text.rfind("\n", 0, last) + 1)):
            self._column = len(header[1])

    def _settle_hunk(self, lines: list[str], start: int, end: int) -> None:
        signs = [line[self._column :][:1] for line in lines[start:end]]
        for line, sign, next_sign in zip(lines[start:end], signs, [*signs[1:], ""], strict=False):
            # `-- ` closes a mailed patch, and a line before `\ No newline` has no end of its own.
            is_whole = sign in ("+", "-", " ") and next_sign != "\\" and line != "-- " and not _is_header(line)
            self._is_mixed |= is_whole and not line.endswith("\r")
        for index, sign in enumerate(signs, start):
            if lines[index].endswith("\r") and not (self._is_mixed and sign in ("+", "-")):
                lines[index] = lines[index][:-1] + DROPPED


def _is_header(line: str) -> bool:
    return line.startswith(("--- ", "+++ "))


def _without_returns(line: str) -> str:
    return line.removesuffix("\r").replace("\r", "\n") + DROPPED * line.endswith("\r")

"""How many errors, warnings and matches a list has: for its status line, and to pick one from."""

from __future__ import annotations

import os
import time
from bisect import bisect_right

from hlview.base.stand_ins import one_line
from hlview.tui.model.buffer import Buffer
from hlview.tui.model.document import Document
from hlview.tui.model.lines import Lines
from hlview.tui.model.picker import Choice
from hlview.tui.model.text import Styled

_MOST_LINES, _MOST_CHOICES = 50_000, 5000
_SECONDS_A_STEP = 0.004
# For each role, the most pressing first: what one and several are called, and their style.
_ROLES = {
    "error": ("error", "errors", "gpu.sync"),
    "trace": ("place", "places", "type"),
    "warning": ("warning", "warnings", "label"),
    "match": ("match", "matches", ""),
}


class Stops:
    """The lines of a list that `]` stops at, as far as they have been counted."""

    def __init__(self) -> None:
        self._document: Document | None = None
        self._lines_done = 0
        self._indexes: dict[str, list[int]] = {}

    def count_more(self, document: Document) -> bool:
        """Returns whether there are still lines at hand to count."""
        from hlview.project.locations import role_of_stop

        if document is not self._document:
            self._document, self._lines_done, self._indexes = document, 0, {role: [] for role in _ROLES}
        # What a line is may show only in the next.
        end = min(_MOST_LINES, len(document.text) - (not (document.is_loaded or document.is_stalled)))
        deadline = time.monotonic() + _SECONDS_A_STEP
        while self._lines_done < end and time.monotonic() < deadline:
            if role := role_of_stop(document.text, self._lines_done):
                self._indexes[role].append(self._lines_done)
            self._lines_done += 1
        return self._lines_done < end

    def described(self, buffer: Buffer, index: int) -> Styled:
        """Such as "error 1 of 2 · 12 warnings". The lines under a message count as that message."""
        more = "+" * (not buffer.document.is_loaded or self._lines_done < len(buffer.document.text))
        above = {role: bisect_right(indexes, index) for role, indexes in self._indexes.items() if indexes}
        current = max(filter(above.get, above), key=lambda role: self._indexes[role][above[role] - 1], default="")
        counts = []
        for role, place in above.items():
            (one, several, _), count = _ROLES[role], len(self._indexes[role])
            is_current = role == current and index < self._lines_done
            counts.append(
                f"{one} {place} of {count}{more}" if is_current else f"{count}{more} {one if count == 1 else several}"
            )
        return [("status.accent", " · ".join(counts)), ("", "  ] next · o lists")] if counts else []

    def choices(self, document: Document) -> list[Choice[int]]:
        stops = [(role, index) for role, indexes in self._indexes.items() for index in indexes][:_MOST_CHOICES]
        return [_choice(document.text, index, _ROLES[role][2]) for role, index in stops]


def _choice(lines: Lines, index: int, style: str) -> Choice[int]:
    from hlview.project.locations import heading_over
    from hlview.syntax.locations.mentions import mention_in

    line = lines[index]
    mention = mention_in(line)
    assert mention is not None
    where = os.path.basename(mention.path or heading_over(lines, index)) + f":{mention.line}" * bool(mention.line)
    return Choice(one_line(f"{where} {line[:300]}"), index, [(style, message_in(line))], where=one_line(where))


def message_in(line: str) -> str:
    """Without its place, since a long path would crowd out what matters."""
    from hlview.syntax.locations.mentions import mention_in

    mention = mention_in(line)
    start = mention.quoted if mention and mention.quotes_source else 0
    start = mention.match.start("severity") if mention and mention.match.groupdict().get("severity") else start
    return one_line(line[start : start + 300].strip(" \t="))

"""A text and what is known about it, however it came to be known."""

from __future__ import annotations

from hlview.syntax.engine.kinds import TEXT
from hlview.syntax.languages.registry import language_named
from hlview.tui.model.lines import Lines

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlview.structure.fact_lists import Facts
    from hlview.structure.symbols import Symbol
    from hlview.syntax.languages.language import Language
    from hlview.syntax.notes import Note

# A line's index, and an offset in it.
Position = tuple[int, int]
# Pieces of text, each after the name of its style. A name may be several, with spaces between and the lowest first.
Styled = list[tuple[str, str]]


class Findings:
    """What scanning a text has found so far. `painted` has a kind for each character."""

    def __init__(
        self, painted: str = "", language: str = "", language_title: str = "", facts: Facts | None = None
    ) -> None:
        self.painted = Lines(painted)
        self.language, self.language_title = language, language_title
        self.facts = facts
        self.notes: list[Note] = []
        self.error = self.notice = ""
        self.is_done = True

    @property
    def traits(self) -> Language:
        return language_named(self.language or "text")

    def function_at(self, number: int) -> Symbol | None:
        return self.facts.function_at(number) if self.facts else None

    def close(self) -> None:
        """Stops looking for more."""


class Text:
    def __init__(self, text: str = "", scan: Findings | None = None, is_loaded: bool = True) -> None:
        self.text = Lines(text)
        self.scan = scan or Findings()
        self.is_loaded = is_loaded
        # The signs of the lines that differ from git's, by number.
        self.changes: dict[int, str] = {}
        # What the first screen found in a few lines, which serves until the scan gets there. The kinds are by index.
        self.early_kinds: dict[int, str] = {}
        self.early_findings = self.scan

    def findings_at(self, index: int) -> Findings:
        """Ahead of the scan nothing is known: whatever is open where it has got to would seem to hold the line."""
        if index < len(self.scan.painted) or self.scan.is_done:
            return self.scan
        return self.early_findings if index in self.early_kinds else Findings()

    def is_painted(self, index: int) -> bool:
        """Whether the line has its kinds, or never will."""
        return index < len(self.scan.painted) or index in self.early_kinds or self.scan.is_done

    def painted(self, index: int) -> str:
        """The kinds of a line, which are plain until they are known."""
        if index < len(self.scan.painted):
            return self.scan.painted[index]
        early, length = self.early_kinds.get(index, ""), len(self.text[index])
        return early if len(early) == length else TEXT * length

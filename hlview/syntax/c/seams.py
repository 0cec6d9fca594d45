"""Finds the ends of statements without scanning them.

Only directives carry anything past one: the qualifier macros, and the open conditionals. Those make the lead.
"""

from collections.abc import Callable

from hlview.base.patterns import pattern
from hlview.syntax.c import lexer, stringifying
from hlview.syntax.c.directives import ALTERNATIVES, OPENERS
from hlview.syntax.c.traits import Traits
from hlview.syntax.engine.seams import Seams

_WORD = pattern(lexer.word_pattern(spliced=True))
# A line with none of these has no directive, and leaves no word open.
_NOTABLE = pattern(rf""" \# | %: | /\* | " (?<=R") | {lexer.SPLICE} """)
_USUAL_DIRECTIVE = pattern(r"\# [ \t]*+ ( \w++ (?!\\) | \Z )")
# A macro that holds a statement is never learnt as a qualifier.
_HOLDS_STATEMENT = pattern(r"""\# [ ]*+ define [ ]++ \w++ \( \w [^"'/;]*+ ;""")
_CONDITIONALS = (*OPENERS, *ALTERNATIVES, "endif")
_STEP_BACK, _MOST_HELD = 1 << 13, 3 << 16


class StatementEnds(Seams):
    """`teaches` takes each definition in turn, and says whether it changes how later words read."""

    def __init__(self, traits: Traits, teaches: Callable[[str], bool]) -> None:
        self._traits = traits
        self._teaches = teaches
        self._definitions = ""
        self._open_groups: list[str] = []  # The directives of each, so far.
        self._unfinished: str | None = ""  # The text since the last seam. None once it cannot be followed.

    def last_in(self, chunk: str) -> int:
        if self._unfinished is None or type(chunk) is not str or len(self.lead + self._unfinished + chunk) > _MOST_HELD:
            self._unfinished = None
            return 0
        text = self._unfinished + chunk
        end = self._skim(text)
        self._unfinished = text[end:]
        self.lead = self._definitions + "".join(self._open_groups)
        return max(0, len(chunk) - len(self._unfinished))

    def _skim(self, text: str) -> int:
        """Follows `text` up to a late seam, and returns that."""
        limit = stringifying.first_call(text) if self._traits.stringifies else len(text)
        for before in (limit, limit - _STEP_BACK):  # The last semicolon may be in a comment.
            end = text.rfind(";\n", 0, max(0, before)) + 2
            if end > 1 and (directives := _directives_in(text[: end - 1])) is not None:
                for name, directive in directives:
                    self._take(name, directive)
                return end
        return 0

    def _take(self, name: str, directive: str) -> None:
        if name in OPENERS:
            self._open_groups.append(directive + "\n")
        elif name in ALTERNATIVES and self._open_groups:
            self._open_groups[-1] += directive + "\n"
        elif name == "endif":
            del self._open_groups[-1:]
        elif name == "define" and not _HOLDS_STATEMENT.match(directive) and self._teaches(directive):
            self._definitions += directive + "\n"


def _directives_in(text: str) -> list[tuple[str, str]] | None:
    """Each with its name. None if the text ends inside a word, or has what only the scanner can make sense of."""
    directives: list[tuple[str, str]] = []
    done = 0
    while done < len(text):
        notable = _NOTABLE.search(text, done)
        place = notable.start() if notable else len(text) - 1
        line_start = text.rfind("\n", 0, place) + 1
        for word in _WORD.finditer(text, max(done, line_start)):
            if word.end() > place:
                break
        else:
            return directives
        if word.start() > place:
            done = word.start()
            continue
        done = word.end()
        if word[0][0] in "#%":
            head, before = _USUAL_DIRECTIVE.match(word[0]), text[line_start:place].rstrip(" \t\ufeff")
            if head and not (before and head[1] in _CONDITIONALS):
                directives.append((head[1], word[0]))
            elif not head or not before.endswith((";", "}")):  # Joined files have `}#ifndef`, which opens no branch.
                return None
        elif word[0][0] == "<" and "#" in word[0]:
            return None
    return None

"""Spares the reading of headers that no condition follows. Most files have few conditions, or none."""

from hlview.structure.preprocessor.branches import Conditionals
from hlview.structure.preprocessor.conditions import nothing_known
from hlview.structure.preprocessor.finding import Missing
from hlview.structure.preprocessor.following import Preprocessor
from hlview.structure.preprocessor.header_names import header_names
from hlview.structure.preprocessor.headers import INCLUDES, Directive
from hlview.syntax.c.directives import ALTERNATIVES, OPENERS

_MOST_POSTPONED = 1000


class PostponingPreprocessor(Preprocessor):
    """Only `dead_depth` is up to date, which is all that dimming needs."""

    _postponed: tuple[Directive, ...] = ()

    def follow(self, name: str, operand: str, line: int) -> None:
        if self.being_read:
            Conditionals.follow(self, name, operand, line)
            return
        may_dim = self.dead_depth or name in OPENERS or name in ALTERNATIVES
        if not (may_dim or len(self._postponed) >= _MOST_POSTPONED):
            self._postponed += ((name, operand, line),)
            return
        postponed, self._postponed = self._postponed, ()
        for directive in (*postponed, (name, operand, line)):
            super().follow(*directive)

    def end_of_file(self) -> None:
        """The file's own missing headers are still worth a word."""
        for name, operand, line in self._postponed:
            if name in INCLUDES and not (header := header_names(name, operand, nothing_known)[0]).is_partial:
                found = self.headers.open(header, self.path, line) if header.path else None
                if isinstance(found, Missing):
                    self.headers.report(self.path, line, found.why)

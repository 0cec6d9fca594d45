"""From text to finished spans: picks the language, scans, dims dead branches and marks control characters."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from hlview.base.settings import Settings
from hlview.base.stand_ins import has_controls
from hlview.syntax.engine.controls import with_controls_marked
from hlview.syntax.engine.long_lines import LongLines
from hlview.syntax.engine.spans import Spans, after_line
from hlview.syntax.languages.detection import head_size, is_final, language_by_name, language_of
from hlview.syntax.languages.registry import DIFF, PLAIN, language_named

_MOST_RESCANNED = 1 << 15

# The stage that dims dead branches. It is handed in, since it knows macros and may read headers.
Dim = Callable[[Iterable[Spans]], Iterator[Spans]]


class Highlighter:
    """Highlights one input. `language` is settled by the time that the first spans come, unless the input is slow."""

    def __init__(self, name: str, settings: Settings, dim: Dim) -> None:
        self._dim = dim
        self._settings = settings
        self._by_name = None if settings.language else language_by_name(name, settings.languages)
        self._has_controls = False
        self.language = language_named(settings.language) if settings.language else self._by_name or PLAIN

    def spans(self, chunks: Iterable[str]) -> Iterator[Spans]:
        """`chunks` hold whole lines; an empty one asks for whatever is being held back."""
        long_lines = LongLines()
        chunks = long_lines.set_aside(self._watched(chunks))
        blocks = self._scan(chunks) if self._settings.language else self._detect_and_scan(chunks)
        for block in long_lines.put_back(blocks):
            yield with_controls_marked(block) if self._has_controls else block

    def _scan(self, chunks: Iterable[str]) -> Iterator[Spans]:
        settings = self._settings
        if self.language is DIFF:
            from hlview.syntax.diff.reader import diff_spans

            return diff_spans(chunks, settings.words, settings.languages)
        return self._dim(self.language.stream(chunks, settings.words))

    def _detect_and_scan(self, chunks: Iterator[str]) -> Iterator[Spans]:
        """While a slow input leaves the language in doubt, shows it as it looks so far."""
        head, lines_shown, stall = "", 0, []
        for chunk in chunks:
            head += chunk
            if len(head) >= head_size(self._by_name):
                break
            if not chunk and head.count("\n") > lines_shown:
                self.language = language_of(self._by_name, head)
                if is_final(self.language) or len(head) > _MOST_RESCANNED:
                    stall = [""]
                    break
                yield from after_line(lines_shown, self._scan([head]))
                lines_shown = head.count("\n")
        self.language = language_of(self._by_name, head)
        yield from after_line(lines_shown, self._scan(chain([head], stall, chunks)))

    def _watched(self, chunks: Iterable[str]) -> Iterator[str]:
        for chunk in chunks:
            self._has_controls = self._has_controls or has_controls(chunk)
            yield chunk

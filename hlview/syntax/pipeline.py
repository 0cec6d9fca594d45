"""From text to finished spans: picks the language, scans, dims dead branches and marks control characters."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from hlview.base.settings import Settings
from hlview.base.stand_ins import has_controls
from hlview.syntax.engine.long_lines import LongLines
from hlview.syntax.engine.spans import Spans, after_line
from hlview.syntax.languages.detection import head_size, is_final, language_by_name, language_of
from hlview.syntax.languages.language import Language, ScannedLanguage
from hlview.syntax.languages.registry import DIFF, PLAIN, language_named

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlview.syntax.annotations import Annotations

_MOST_RESCANNED, _LONGEST_HEAD = 1 << 15, 1 << 19

# The stage that dims dead branches. It is handed in, since it knows macros and may read headers.
Dim = Callable[[Iterable[Spans]], Iterator[Spans]]


class Highlighter:
    """Highlights one input. Its `language` `is_settled` when the first spans come, unless the input is slow."""

    def __init__(self, name: str, settings: Settings, dim: Dim) -> None:
        self._name = name
        self._dim = dim
        self._settings = settings
        self._by_name = None if settings.language else language_by_name(name, settings.languages)
        self._has_controls = self._is_blame = False
        # An outline or a first screen sets this, to spare the scanner text that it does not need.
        self.shorten: Callable[[Language, Iterable[str]], Iterable[str]] | None = None
        self._annotations: Annotations | None = None
        # Classes and outlines need our own kinds, which the input's styles would cover.
        self._shows_styles = not (settings.format == "json" or settings.outline or settings.kernels or settings.only)
        self.language = language_named(settings.language) if settings.language else self._by_name or PLAIN
        self.is_settled = bool(settings.language) or not (
            head_size(self._by_name) or (self._by_name and self._by_name.is_plain)
        )

    def spans(self, chunks: Iterable[str]) -> Iterator[Spans]:
        """`chunks` hold whole lines; an empty one asks for whatever is being held back."""
        chunks = self._watched(chunks)
        index = 0
        for block in self._scan(chunks) if self._settings.language else self._detect_and_scan(chunks):
            count = block.line_count()
            if not self.language.is_diff:  # A diff weighs the input's colours against its own, line by line.
                block = _with_controls_marked(block) if self._has_controls else block
                block = self._annotations.laid_over(block, index) if self._annotations else block
            index += count
            yield block

    def _scan(self, chunks: Iterable[str]) -> Iterator[Spans]:
        settings = self._settings
        if self.shorten:
            chunks = self.shorten(self.language, chunks)
        if self.language.is_diff:
            from hlview.syntax.diff.reader import diff_spans

            self._annotations = None
            return diff_spans(chunks, self._name, settings, self._dim, self._shows_styles)
        if self.language.is_tool_output:
            from hlview.syntax.locations.reader import location_spans

            long_lines = LongLines()
            return long_lines.put_back(location_spans(long_lines.set_aside(chunks), settings.words, settings.languages))
        if isinstance(self.language, ScannedLanguage):
            blocks = self.language.stream(chunks, settings.words)
        else:
            long_lines = LongLines()
            blocks = long_lines.put_back(self.language.stream(long_lines.set_aside(chunks), settings.words))
        # A blame may be of only some lines, which say nothing sure about dead branches.
        return blocks if self._is_blame else self._dim(blocks)

    def _detect_and_scan(self, chunks: Iterator[str]) -> Iterator[Spans]:
        """While a slow input leaves the language in doubt, shows it as it looks so far."""
        head, lines_shown = "", 0
        taken: list[str] = []
        for chunk in chunks:
            head += chunk
            taken += [chunk] if chunk else []
            if len(head) >= head_size(self._by_name) or (chunk and len(taken) == 1 and self._starts_as_diff(head)):
                break
            if not chunk and head.count("\n") > lines_shown:
                self.language = self._language_of(head)
                if is_final(self.language) or len(head) > _MOST_RESCANNED:
                    taken.append("")
                    break
                yield from after_line(lines_shown, self._scan(taken))
                lines_shown = head.count("\n")
        self.language, self.is_settled = self._language_of(head[:_LONGEST_HEAD]), True
        yield from after_line(lines_shown, self._scan(chain(taken, chunks)))

    def _starts_as_diff(self, head: str) -> bool:
        """Spares a long history the wait for a whole head."""
        if (self._by_name and not self._by_name.is_plain) or self._is_blame:
            return False
        from hlview.syntax.diff.headers import starts_as_diff

        return starts_as_diff(head)

    def _language_of(self, head: str) -> Language:
        if self._is_blame:
            from hlview.syntax.diff.blame import language_of_blame

            return language_of_blame(self._by_name, head, self._settings.languages)
        return DIFF if self._starts_as_diff(head) else language_of(self._by_name, head)

    def _watched(self, chunks: Iterable[str]) -> Iterator[str]:
        for chunk in chunks:
            self._has_controls = self._has_controls or has_controls(chunk)
            if type(chunk) is not str and not self.language.is_diff:
                from hlview.syntax.annotations import Annotations

                self._annotations = self._annotations or Annotations(self._shows_styles)
                self._annotations.add(chunk)
                self._is_blame = bool(getattr(chunk, "margins", None))
                self._by_name = DIFF if getattr(chunk, "is_diff", False) else self._by_name
            yield chunk


def _with_controls_marked(block: Spans) -> Spans:
    from hlview.syntax.engine.controls import with_controls_marked
    from hlview.syntax.engine.dimmed import keeping_dead

    return keeping_dead(block, with_controls_marked(block))

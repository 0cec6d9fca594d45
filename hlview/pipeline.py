"""From text to finished spans: picks the language, scans, dims dead branches and marks control characters."""

from collections.abc import Iterable, Iterator
from itertools import chain

from hlview.settings import Settings
from hlview.structure.branches import known_macros, with_dead_branches_dimmed
from hlview.syntax.controls import has_controls, with_controls_marked
from hlview.syntax.detection import head_size, is_final, language_by_name, language_of
from hlview.syntax.kinds import TEXT
from hlview.syntax.languages import DIFF, PLAIN, language_named
from hlview.syntax.spans import Spans, after_line

# Colouring a line takes memory in proportion, so a longer one is shown plain.
LONGEST_COLOURED_LINE = 1 << 18
_ENOUGH_OF_A_LINE = 1 << 10
_MOST_RESCANNED = 1 << 15


class Highlighter:
    """Highlights one input. `language` is settled by the time that the first spans come, unless the input is slow."""

    def __init__(self, name: str, settings: Settings) -> None:
        self._settings = settings
        self._by_name = None if settings.language else language_by_name(name, settings.languages)
        self._has_controls = False
        self._long_lines: dict[int, str] = {}
        self.language = language_named(settings.language) if settings.language else self._by_name or PLAIN

    def spans(self, chunks: Iterable[str]) -> Iterator[Spans]:
        """`chunks` hold whole lines; an empty one asks for whatever is being held back."""
        chunks = self._watched(chunks)
        blocks = self._scan(chunks) if self._settings.language else self._detect_and_scan(chunks)
        for block in self._with_long_lines(blocks):
            yield with_controls_marked(block) if self._has_controls else block

    def _scan(self, chunks: Iterable[str]) -> Iterator[Spans]:
        settings = self._settings
        if self.language is DIFF:
            from hlview.syntax.diff import diff_spans

            return diff_spans(chunks, settings.words, settings.languages)
        macros = known_macros(settings.defines, settings.undefines, settings.arch)
        return with_dead_branches_dimmed(self.language.stream(chunks, settings.words), macros)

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
        """Notes control characters, and sets overlong lines aside. The scanner sees only how those end."""
        index = 0
        for chunk in chunks:
            self._has_controls = self._has_controls or has_controls(chunk)
            if len(chunk) > LONGEST_COLOURED_LINE:
                lines = chunk.split("\n")
                for offset, line in enumerate(lines):
                    if len(line) > LONGEST_COLOURED_LINE:
                        self._long_lines[index + offset] = line + "\n" * (offset < len(lines) - 1)
                        lines[offset] = line[-_ENOUGH_OF_A_LINE:]
                chunk = "\n".join(lines)
                if self._long_lines:
                    yield chunk
                    index, chunk = index + len(lines) - 1, ""
            index += chunk.count("\n")
            yield chunk

    def _with_long_lines(self, blocks: Iterable[Spans]) -> Iterator[Spans]:
        index = 0
        for block in blocks:
            count = block.line_count()
            last = index + count - block.gaps[-1].endswith("\n")
            if here := [line_index for line_index in self._long_lines if line_index <= last]:
                pieces = list(block.cut(edge - index for line_index in here for edge in (line_index, line_index + 1)))
                pieces[1::2] = [Spans.of_kind(TEXT, self._long_lines.pop(line_index)) for line_index in here]
                yield from pieces
            else:
                yield block
            index += count

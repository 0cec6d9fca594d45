"""The records of languages that are not C: each knows how to load its scanner, and loads it only when used."""

from __future__ import annotations

from hlview.syntax.languages.dialect import scan_kernel
from hlview.syntax.languages.language import Language, ScannedLanguage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping

    from hlview.syntax.asm.listings import ListingScanner
    from hlview.syntax.engine.blocks import BlockScanner
    from hlview.syntax.engine.spans import Spans

_WITH_C_COMMENTS = (
    "rust go java javascript typescript swift kotlin scala csharp css objective-c objective-c++ glsl hlsl wgsl"
)


class Ptx(ScannedLanguage):
    def scanner(self, extra_words: Mapping[str, str]) -> BlockScanner:
        from hlview.syntax.asm.ptx import PtxScanner

        return PtxScanner()


class Assembly(Language):
    """Has an instruction on each line. The file of its name in `asm/` describes it, as `SYNTAX`."""

    has_dotted_names = True

    def scanner(self, extra_words: Mapping[str, str]) -> ListingScanner:
        from importlib import import_module

        from hlview.syntax.asm.listings import ListingScanner

        return ListingScanner(import_module("hlview.syntax.asm." + self.name).SYNTAX)

    def stream(self, chunks: Iterable[str], extra_words: Mapping[str, str]) -> Iterator[Spans]:
        return self.scanner(extra_words).stream(chunks)


class Lexed(Language):
    """Goes through a Pygments lexer."""

    @property
    def has_c_comments(self) -> bool:  # type: ignore[override]
        return self.lexer in _WITH_C_COMMENTS.split()

    def stream(self, chunks: Iterable[str], extra_words: Mapping[str, str]) -> Iterator[Spans]:
        from hlview.syntax.foreign.pieces import lexed_pieces

        return lexed_pieces(self.lexer, chunks, lambda text, blocks: self.refined(text, blocks, extra_words))

    def refined(self, text: str, blocks: Iterator[Spans], extra_words: Mapping[str, str]) -> Iterator[Spans]:
        """Adds what the lexer does not know to `blocks`, which are the spans of `text`."""
        return blocks


class Python(Lexed):
    holds_kernels = has_directives = has_triple_quotes = True

    def refined(self, text: str, blocks: Iterator[Spans], extra_words: Mapping[str, str]) -> Iterator[Spans]:
        from hlview.syntax.foreign.python_kernels import with_embedded_kernels

        return (with_embedded_kernels(block, lambda code: scan_kernel(code, extra_words)) for block in blocks)


class DevicePython(Python):
    """Python whose own functions may be kernels."""

    has_dotted_names = True

    def refined(self, text: str, blocks: Iterator[Spans], extra_words: Mapping[str, str]) -> Iterator[Spans]:
        from hlview.syntax.foreign.python_devices import with_device_code

        return super().refined(text, with_device_code(text, blocks), extra_words)

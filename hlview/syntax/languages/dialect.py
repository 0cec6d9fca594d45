"""The record of a language that is C with other words, and kernels of such languages in strings."""

from __future__ import annotations

from functools import cache

from hlview.syntax.c.traits import Traits
from hlview.syntax.engine.kinds import KERNEL_END, KERNEL_START
from hlview.syntax.engine.spans import Spans
from hlview.syntax.languages.language import NO_TOOLKIT, Language, ScannedLanguage, Toolkit
from hlview.syntax.languages.packed_words import PackedWords

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from hlview.syntax.c.scanner import CFamilyScanner
    from hlview.syntax.engine.blocks import BlockScanner

# Every dialect that has evidence, in the order of the records. A string or a header may be in any of them.
GPU_DIALECTS: list[Dialect] = []


class Dialect(ScannedLanguage):
    """`traits` are for the scanner: swizzles, no host side.

    `rules`: a file in `dialects/`, which may hold extra `RULES`, a `revise` function and a `Scanner` of its own.
    `wraps_itself`: the language has no raw strings, so one in such a file wraps its code for a C++ host to include.
    `string_marker`: a string that starts so is in this dialect, whatever else it holds.
    """

    has_directives = True

    def __init__(
        self,
        name: str,
        title: str,
        extensions: str = "",
        aliases: str = "",
        *,
        words: str,
        traits: Traits,
        toolkit: Toolkit = NO_TOOLKIT,
        rules: str = "",
        evidence: str = "",
        may_be: Iterable[Language] = (),
        is_default: bool = False,
        wraps_itself: bool = False,
        string_marker: str = "",
    ) -> None:
        super().__init__(
            name, title, extensions, aliases,
            words=words, evidence=evidence, may_be=may_be, is_default=is_default, has_outline=True, toolkit=toolkit,
        )  # fmt: skip
        self.traits = traits
        self.rules = rules
        self.wraps_itself = wraps_itself
        self.string_marker = string_marker
        if evidence:
            GPU_DIALECTS.append(self)

    def scanner(self, extra_words: Mapping[str, str], embedded: bool = False) -> BlockScanner:
        def scan_embedded(text: str) -> Spans | None:
            return None if embedded else scan_kernel(text, extra_words, self if self.wraps_itself else None)

        words = self.vocabulary(extra_words) if extra_words else _vocabulary(*self.words)
        scanner, traits = _with_rules(self.traits, self.rules)
        return scanner(words, traits, scan_embedded)

    def vocabulary(self, extra_words: Mapping[str, str]) -> Mapping[str, str]:
        """Each word with its section."""
        return {**_vocabulary(*self.words).unpacked(), **extra_words}


@cache
def _with_rules(traits: Traits, rules: str) -> tuple[type[CFamilyScanner], Traits]:
    from hlview.syntax.c.scanner import CFamilyScanner

    if not rules:
        return CFamilyScanner, traits
    own = vars(__import__("hlview.syntax.languages.dialects." + rules, None, None, ("RULES",)))  # importlib takes 1 ms.
    traits.extra_rules, traits.revise = lambda: own.get("RULES", {}), own.get("revise", traits.revise)
    return own.get("Scanner", CFamilyScanner), traits


@cache
def _vocabulary(*word_lists: str) -> PackedWords:
    return PackedWords(word_lists)


def dialect_of_string(text: str) -> Language | None:
    """The dialect of a string's text, if that is a kernel and not prose that mentions one."""
    from hlview.syntax.languages.evidence import has_statement
    from hlview.syntax.languages.weighing import likeliest

    for dialect in GPU_DIALECTS:
        if dialect.string_marker and text.startswith(dialect.string_marker):
            return dialect
    return likeliest(GPU_DIALECTS, text) if has_statement(text) else None


def scan_kernel(text: str, extra_words: Mapping[str, str], dialect: Language | None = None) -> Spans | None:
    """The spans of a string's text, if it holds a kernel."""
    dialect = dialect or dialect_of_string(text)
    if not isinstance(dialect, Dialect):
        return None
    code = dialect.scanner(extra_words, embedded=True).scan(text)
    return Spans.join((Spans.marker(KERNEL_START), code, Spans.marker(KERNEL_END)))

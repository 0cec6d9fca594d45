"""The scanner for C, C++ and the GPU dialects built on them."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from hlview.base.memo import Memo
from hlview.base.patterns import Match, pattern
from hlview.syntax.c import lexer
from hlview.syntax.c.literals import comment_spans, name_string_spans, string_spans
from hlview.syntax.c.traits import Traits
from hlview.syntax.c.words import word_kinds
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.blocks import BlockScanner
from hlview.syntax.engine.spans import Spans

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlview.syntax.engine.grammar import Grammar
    from hlview.syntax.engine.seams import Seams

_HOLDS_CODE = pattern(f"[{k.WHOLE_DIRECTIVE}{k.WHOLE_LAUNCH}]")
_COMPOUND = pattern(
    f"[{k.COMPOUND_COMMENT}{k.WHOLE_DIRECTIVE}{k.COMPOUND_STRING}{k.ASM_STRING}{k.NAME_STRING}{k.WHOLE_LAUNCH}]"
)
# A kernel in a macro's body keeps only its colours, since later stages take no directive to hold another.
_IN_DIRECTIVE = str.maketrans({
    k.KERNEL_START: k.TEXT, k.KERNEL_END: k.TEXT, k.DIRECTIVE_END: k.TEXT, k.DEFINED_MACRO: k.MACRO,
    k.DIRECTIVE: k.PREPROCESSOR,
})  # fmt: skip
_LAUNCH = r"(?s: ( <[ ]?<[ ]?< ) (.*) ( >[ ]?>[ ]?> ) )"
_RAW_STRING = rf'({lexer.RAW_STRING_OPENER}) ((?s:.*?)) ( \) (?P=delimiter) " \w*+ \Z | \Z )'
_MOST_LEARNED_MACROS = 256
# No rule changes one of these that stands alone, as the values of most macros do.
SETTLED_ALONE = k.NUMBER + k.CONSTANT + k.MACRO + k.ALL_CAPS

ScanEmbedded = Callable[[str], Spans | None]


class CFamilyScanner(BlockScanner):
    """Scans one file. `scan_embedded` gives the spans of a raw string's text if that is a kernel.

    It loads what directives need at the first one, and the rules at the first code. Many first screens have only a
    licence and includes.
    """

    def __init__(self, vocabulary: Mapping[str, str], traits: Traits, scan_embedded: ScanEmbedded) -> None:
        self._vocabulary = vocabulary
        self._traits = traits
        self.grammar: Grammar | None = None
        self._scan_embedded = scan_embedded
        self._kinds = word_kinds(vocabulary, traits.swizzles)
        self._learned: dict[str, str] = {}  # The kinds of this file's qualifier macros.
        self._inner_code = Memo(self._inner_spans, 1 << 17)
        self._take_apart: dict[str, Callable[[str], Spans]] = {
            k.COMPOUND_COMMENT: comment_spans,
            k.COMPOUND_STRING: Memo(self._string_spans, 1 << 16).__getitem__,
            k.NAME_STRING: name_string_spans,
            k.ASM_STRING: Memo(_asm_spans, 1 << 17).__getitem__,
        }

    def split(self, text: str) -> tuple[list[str], list[str]]:
        if not self._traits.stringifies:
            return lexer.split(text)
        from hlview.syntax.c import stringifying

        return stringifying.split(text, lambda code: self._scan_embedded(code) is not None)

    def seams(self) -> Seams:
        from hlview.syntax.c.seams import StatementEnds

        return StatementEnds(self._traits, self._teaches)

    def _teaches(self, definition: str) -> bool:
        """A word is a qualifier by itself, by its namespace, or in assembly. Other definitions need no scan."""
        from hlview.syntax.c.qualifier_macros import has_qualifier

        words = lexer.split(definition, in_directive=True)[1]
        is_worth_scan = has_qualifier(self._kinds_of(words)) or "::" in definition or '"' in definition
        return is_worth_scan and self._learns_from(self._inner_code[definition])

    def classify(self, gaps: list[str], words: list[str]) -> Spans:
        scanned: dict[int, Spans] = {}
        kinds = self._first_kinds(words, scanned)
        if kinds.lstrip(k.UNSEEN):
            from hlview.syntax.c.roles import grammar_for, with_roles

            self.grammar = self.grammar or grammar_for(self._traits)
            kinds = with_roles(gaps, words, kinds, self.grammar, self._traits, self._vocabulary)
        spans = Spans(gaps, words, kinds)
        if self._traits.host_side and k.COMPOUND_STRING in kinds:
            spans = self._with_string_kernels(spans, scanned)
        kinds = spans.kinds
        spans = spans.expand(
            map(Match.start, _COMPOUND.finditer(kinds)),
            lambda index: scanned.get(index) or self._take_apart[kinds[index]](words[index]),
        )
        return spans.broken_at_line_ends() if self._kinds.has_met_splice else spans

    def _first_kinds(self, words: list[str], scanned: dict[int, Spans]) -> str:
        """Also scans the words that hold code, in order, since a macro counts as a qualifier from its definition on."""
        kinds = self._kinds_of(words)
        for index in map(Match.start, _HOLDS_CODE.finditer(kinds)):
            scanned[index] = self._inner_code[words[index]]
            if self._learns_from(scanned[index]):
                kinds = kinds[:index] + self._kinds_of(words[index:])
        return kinds

    def _kinds_of(self, words: list[str]) -> str:
        kinds = map(self._kinds.__getitem__, words)
        return "".join(map(self._learned.get, words, kinds) if self._learned else kinds)

    def _learns_from(self, directive: Spans) -> bool:
        at = directive.kinds.find(k.DEFINED_MACRO)
        if at < 0 or len(self._learned) >= _MOST_LEARNED_MACROS:
            return False
        from hlview.syntax.c.qualifier_macros import kind_of_macro

        name = directive.words[at]
        if kind := kind_of_macro(directive.between(at - 1, len(directive.words)), self._kinds_of([name])):
            self._learned[name] = kind
            self._inner_code.clear()
        return bool(kind)

    def _with_string_kernels(self, spans: Spans, scanned: dict[int, Spans]) -> Spans:
        """Every kernel has a body, so only the strings around one with a brace are worth a closer look.

        One that statements append to may not have come to its brace yet.
        """
        strings = map(Match.start, pattern(k.COMPOUND_STRING).finditer(spans.kinds))
        words = spans.words
        if not (suspects := [at for at in strings if "{" in words[at] or (";" in words[at] and "\n" in words[at])]):
            return spans
        from hlview.syntax.c.string_kernels import with_string_kernels

        return with_string_kernels(spans, suspects, self._scan_embedded, self._scan_host, scanned)

    def _scan_host(self, text: str) -> Spans:
        return self.classify(*lexer.split(text))

    def _scan_in_directive(self, text: str) -> Spans:
        if not text:
            return Spans.signs("")
        gaps, words = lexer.split(text, in_directive=True)
        if len(words) == 1 and (kind := self._kinds_of(words)) in SETTLED_ALONE and words[0] == text.strip():
            return Spans(gaps, words, kind)
        spans = self.classify(gaps, words)
        kinds = spans.kinds.translate(_IN_DIRECTIVE) if k.KERNEL_START in spans.kinds else spans.kinds
        # A macro may paste any fragment into something valid.
        return Spans(spans.gaps, spans.words, kinds if "*/" in words else kinds.replace(k.INVALID, k.NUMBER))

    def _inner_spans(self, directive_or_launch: str) -> Spans:
        if not (parts := directive_or_launch.startswith("<") and pattern(_LAUNCH).match(directive_or_launch)):
            from hlview.syntax.c.directives import directive_spans

            return directive_spans(directive_or_launch, self._scan_in_directive)
        return Spans.join((Spans.of_kind(k.LAUNCH, parts[1]), self.scan(parts[2]), Spans.of_kind(k.LAUNCH, parts[3])))

    def _string_spans(self, literal: str) -> Spans:
        if literal.startswith("("):  # An argument that was not yet closed, and holds no kernel so far.
            return self._scan_host(literal)
        raw = pattern(_RAW_STRING).match(literal)
        if raw is None:
            return string_spans(literal)
        opener, _, text, closer = raw.groups()
        inside = self._scan_embedded(text) or Spans.of_kind(k.STRING, text)
        return Spans.join((Spans.of_kind(k.STRING, opener), inside, Spans.of_kind(k.STRING, closer)))


def _asm_spans(literal: str) -> Spans:
    from hlview.syntax.asm.ptx import inline_ptx_spans

    return inline_ptx_spans(literal)

"""The scanner for PTX, in files and in the strings of an `asm` statement."""

from functools import cache

from hlview.base.memo import Memo
from hlview.base.patterns import pattern
from hlview.syntax.c import lexer
from hlview.syntax.c.literals import ESCAPE, comment_kind, comment_spans
from hlview.syntax.c.words import SECTION_KINDS
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.blocks import BlockScanner
from hlview.syntax.engine.grammar import Grammar, last, recast, replace, within
from hlview.syntax.engine.seams import Seams
from hlview.syntax.engine.spans import Spans
from hlview.syntax.languages.vocabulary import read_words

_VOCABULARY = read_words("ptx")
_DOTTED_OPCODES = "|".join(sorted((word for word in _VOCABULARY if "." in word[1:]), key=len, reverse=True))
_CODE = rf"""
      %{{1,2}} (?: [\w$]++ | \[\w++\] | = )
    | \. \w++ (?> (?: :: \w++ )* )
    | (?= [a-z]\w*+\. ) (?: {_DOTTED_OPCODES.replace(".", "[.]")} ) \b
    | [A-Za-z_$][\w$]*+
    | \d\w*+ (?: \.\d++ (?:[eE][-+]?\d++)? )?
"""
_IN_FILE = pattern(rf"""( (?=[\w$%./"\#]) (?: {_CODE} | {lexer.COMMENT} | "[^"\n]*+"? | \#[a-z]++ ) )""")
_IN_STRING = pattern(rf"""( {ESCAPE} | {_CODE} | //(?:[^\\\n]|\\[^n\n])*+ | /\*[^*\\\n]*+\*/ )""")
_QUOTES = pattern(rf"""({lexer.RAW_STRING_OPENER} | \w*+") ((?s:.*?)) ( (?(delimiter) \) (?P=delimiter) ) " | ) \Z""")
# Two lines, so that the second cannot be the rest of a line comment.
_THROUGH_LAST_STATEMENT = r"""(?s:.*) \n [^\n\\]*+ \n [^\n/";]*+ ; \n"""
_COMPOUND = pattern(k.COMPOUND_COMMENT)

_OPCODES = k.INSTRUCTION + k.SYNC + k.WARP + k.ATOMIC
_GRAMMAR = Grammar(
    (
        replace(rf"[{_OPCODES}] (?: (?<=[,\[({k.MODIFIER}{_OPCODES}].) | (?=[,:]) )", k.NAME),
        replace(rf"[{k.NAME}{k.REGISTER}] (?<![,\[].) (?=:)", k.LABEL),
        last(rf"{k.KERNEL_QUALIFIER} {k.NAME}", k.DECLARED_KERNEL),
        last(rf"{k.DEVICE_QUALIFIER} (?: \( [^()]*+ \) )? {k.NAME}", k.DECLARED_FUNCTION),
        within(rf"[{k.DECLARED_KERNEL}{k.DECLARED_FUNCTION}] \( [^()]*+", recast(k.NAME, k.PARAMETER)),
        last(rf"{k.GOTO} {k.MODIFIER}? {k.NAME}", k.LABEL),
        last(rf"{k.CALL} {k.MODIFIER}? (?: \( [^()]*+ \) , )? {k.NAME}", k.METHOD_CALL),
        recast(k.GOTO + k.CALL, k.INSTRUCTION),
        recast(k.DEVICE_QUALIFIER, k.QUALIFIER),
    )
)
# The words that the rules above tell from their kin.
_SPECIAL = {"bra": k.GOTO, "call": k.CALL, ".func": k.DEVICE_QUALIFIER}
_KINDS_BY_START = {
    "%": k.REGISTER, ".": k.MODIFIER, '"': k.STRING, "\\": k.ESCAPE, "#": k.PREPROCESSOR,
    **dict.fromkeys("0123456789", k.NUMBER),
}  # fmt: skip
_SIGNS = pattern(r"[^][(){},:;]++")
_shape_of_gap = Memo(lambda gap: _SIGNS.sub("", gap))


def _kind(word: str) -> str:
    if word in _SPECIAL:
        return _SPECIAL[word]
    if word.startswith("/"):
        return comment_kind(word)
    section = _VOCABULARY.get(word.replace("%%", "%").partition("::")[0])
    return SECTION_KINDS[section] if section else _KINDS_BY_START.get(word[0], k.NAME)


class _StatementEnds(Seams):
    """Only a block comment outlasts a statement, and compilers write none."""

    _has_met_comment = False

    def last_in(self, chunk: str) -> int:
        self._has_met_comment |= "/*" in chunk or type(chunk) is not str
        statements = None if self._has_met_comment else pattern(_THROUGH_LAST_STATEMENT).match(chunk)
        return statements.end() if statements else 0


class PtxScanner(BlockScanner):
    def __init__(self) -> None:
        self._kinds = Memo(_kind)

    def split(self, text: str) -> tuple[list[str], list[str]]:
        pieces = _IN_FILE.split(text)
        return pieces[::2], pieces[1::2]

    def seams(self) -> Seams:
        return _StatementEnds()

    def classify(self, gaps: list[str], words: list[str]) -> Spans:
        kinds = _GRAMMAR.refine(
            list(map(_shape_of_gap.__getitem__, gaps)), "".join(map(self._kinds.__getitem__, words))
        )
        kinds = kinds.replace(k.DECLARED_FUNCTION, k.DECLARED_DEVICE_FUNCTION)
        comments = (match.start() for match in _COMPOUND.finditer(kinds))
        return Spans(gaps, words, kinds).expand(comments, lambda index: comment_spans(words[index]))


_inline_scanner = cache(PtxScanner)


def inline_ptx_spans(literal: str) -> Spans:
    """A string literal that holds PTX. Nothing in it outlasts its closing quote."""
    quoted = _QUOTES.match(literal)
    if quoted is None:
        return Spans.of_kind(k.STRING, literal)
    opener, delimiter, code, closer = quoted.groups()
    pieces = (_IN_STRING if delimiter is None else _IN_FILE).split(code)
    inside = _inline_scanner().classify(pieces[::2], pieces[1::2])
    return Spans.join((Spans.of_kind(k.STRING, opener), inside, Spans.of_kind(k.STRING, closer)))

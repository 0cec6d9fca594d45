"""The preprocessor's tokens: from text, and back to text."""

from collections.abc import Iterable

from hlview.base.patterns import pattern
from hlview.syntax.c.lexer import RAW_DELIMITER

SPLICE = pattern(r"\\ [ \t\f\v]*+ \n")
_TOKEN = pattern(rf"""
    ( (?: \s++ | //[^\n]*+ | /\* (?s: .*? \*/ | .*+ ) )*+ )
    ( (?:u8|[uUL])? R" (?P<delimiter>{RAW_DELIMITER}) \( (?s: .*? \) (?P=delimiter) " | .*+ )
    | (?:u8|[uUL])? (?: " (?: [^"\\\n]++ | \\. )*+ "? | ' (?: [^'\\\n] | \\. ){{1,40}}+ ' )
    | \.? \d (?: [eEpP][-+] | [\w.] | '\w )*+
    | [^\x00-\x23\x25-\x2f\x3a-\x40\x5b-\x5e\x60\x7b-\x7f]++
    | <<< | >>> | <=> | <<= | >>= | \.\.\. | ->\*? | \.\* | %:%: | %: | \#\# | ::
    | && | \|\| | \+\+ | -- | << | >> | [-+*/%&|^<>=!]= | \S | \Z )
""")


class Token:
    """`is_spaced`: a blank comes before it. `is_final`: it named a macro inside that macro, and never expands."""

    __slots__ = ("is_final", "is_spaced", "text")

    def __init__(self, text: str, is_spaced: bool = False, is_final: bool = False) -> None:
        self.text = text
        self.is_spaced = is_spaced
        self.is_final = is_final

    def spaced(self, is_spaced: bool) -> "Token":
        return self if is_spaced == self.is_spaced else Token(self.text, is_spaced, self.is_final)


def spliced(text: str) -> str:
    """`text` with each line that ends in a backslash joined to the next."""
    return SPLICE.sub("", text) if "\\" in text else text


def tokens_of(text: str) -> list[Token]:
    return [Token(token, bool(blank)) for blank, token, _ in _TOKEN.findall(spliced(text)) if token]


def is_name(text: str) -> bool:
    return text.isidentifier() or ("$" in text and text.replace("$", "_").isidentifier())


def is_one_token(text: str) -> bool:
    return [token.text for token in tokens_of(text)] == [text]


def spelling(tokens: Iterable[Token]) -> str:
    """One line that reads back as the same tokens."""
    pieces = [""]
    for token in tokens:
        if pieces[-1] and (token.is_spaced or _would_join(pieces[-1], token.text)):
            pieces.append(" ")
        pieces.append(token.text)
    return "".join(pieces)


def _would_join(left: str, right: str) -> bool:
    if left in "()[]{},;" or right in "()[]{},;":
        return False
    first = _TOKEN.match(left + right)
    return first is None or first[2] != left or left == right == "."

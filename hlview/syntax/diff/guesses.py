"""Without its file, guesses from a hunk's text whether it starts inside a comment or a long string."""

from hlview.base.patterns import pattern
from hlview.syntax.c import lexer
from hlview.syntax.languages.language import Language

_STARTS_IN_COMMENT = r"""(?: [^/*"]++ | /(?![*/]) | \*(?!/) | "[^"\n]*+"? )*+ \*/ (?![*/])"""
_COMMENT_LINES = r"(?: \n*+ [ \t]++ \* (?:[ ][^\n]*+)? (?:\n|\Z) ){2,}+"
_ENDS_RAW_STRING = r"""(?m: ^ [ \t}]*+ \) ([^\s()\\]{0,16}) " [ \t]*+ [;,)]* $ )"""
_LONG_QUOTE = r"""(?m: ^ (?P<before> [^\n]*? ) (?P<quote> "{3} | '{3} ) (?P<after> [^\n]*+ ) )"""
_CODE_BEFORE_QUOTE = r"(?: [=(\[{,+%] | \b (?:return|yield|else|in|or|and) ) [ ]* [rRuUfFbB]{0,2} \Z"
_HEADER_BEFORE_QUOTE = (
    r"(?m: (?: [=(\[,\\] | ^ \s*+ (?: (?:async[ ])? def[ ] | class[ ] | [])] ) .* : | \)[ ]?(?:->.*)?: ) \s*+ \Z )"
)
_CODE_AFTER_QUOTE = r"""\s*+ (?: \Z | [)\]@\#] | [\w.]++ (?: \( | \[ | [ ] [-+*|]?= [ ] | (?: ,[ ]\w++ )++ [ ]= )
    | (?: return | def | class | import | from | if | for | while | with | assert | raise | pass | try ) \b )"""


def opener_for(language: Language, text: str) -> str:
    """A line that opens what `text` seems to start inside, or nothing."""
    if language.has_triple_quotes:
        return _long_string_opener(text)
    if not language.has_c_comments:
        return ""
    if '"' in text and 'R"' not in text and (closer := pattern(_ENDS_RAW_STRING).search(text)):
        return f'R"{closer[1]}(\n'
    if "*" not in text:
        return ""
    in_comment = pattern(_STARTS_IN_COMMENT).match(text) if "*/" in text else pattern(_COMMENT_LINES).fullmatch(text)
    return "/*\n" if in_comment else ""


def is_all_comment(language: Language, text: str) -> bool:
    return pattern(rf"(?: \s++ | {lexer.COMMENT} )*+").fullmatch(opener_for(language, text) + text) is not None


def _long_string_opener(text: str) -> str:
    first = pattern(_LONG_QUOTE).search(text) if '"""' in text or "'''" in text else None
    if first is None:
        return ""
    before, after = first["before"].strip(), first["after"].strip()
    if first["quote"] in after or before.startswith("#"):
        closes = False
    elif before.lower().strip("rufb"):
        ends_statement = not after or after[0] in "),.%"
        closes = ends_statement and not (pattern(_CODE_BEFORE_QUOTE).search(before) and not after)
    elif before or after:
        closes = not before and after[0] in "),.%]"
    elif text[: first.start()].strip():
        closes = not pattern(_HEADER_BEFORE_QUOTE).search(text, max(0, first.start() - 400), first.start())
    else:
        closes = pattern(_CODE_AFTER_QUOTE).match(text, first.end()) is not None
    is_code = closes and ";\n" in text[: first.start()]  # Then it may be a kernel, which a docstring never is.
    return ("_ = " * is_code + first["quote"] + "\n") * closes

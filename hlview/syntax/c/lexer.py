"""The lexical grammar of C and C++: splits text into words and the gaps between them.

Comments, literals, whole directives and whole launches each count as one word. A comment or raw string
that is never closed runs to the end of the text; any other literal ends with its line.
"""

from __future__ import annotations

from functools import cache

from hlview.base.patterns import Pattern, pattern

# Written as what it leaves out, since a set of all letters beyond ASCII is slow to compile and to match.
_NOT_IN_NAMES = r"\x00-\x23\x25-\x2f\x3a-\x40\x5b-\x5e\x60\x7b-\xa0\ufeff"
NAME_CHARACTER = rf"[^{_NOT_IN_NAMES}]"
_NOT_AT_WORD_START = r"\x00-\x21\x26\x28\x29\x2b-\x2d\x3a\x3b\x3d-\x40\x5b-\x5e\x60\x7b-\xa0\ufeff"

# Joins two lines. Blanks may follow the backslash, as in gcc, clang and C++23.
_LINE_END = r"[ \t\f\v]*+ \n"
SPLICE = rf"\\ {_LINE_END}"
_SPLICES = rf"(?: (?=\\) (?> (?: {SPLICE} )+ ) | )"

# Each of these is what follows the first character. A line comment is first tried the quick way, as one run.
_COMMENT = rf"""
    (?: {_SPLICES}
        (?: / (?: [^\n]*+ (?<![\\ \t\f\v]) | [^\n\\]*+ (?> (?: \\ (?:{_LINE_END})? [^\n\\]*+ )* ) )
          | \* [^*]*+ (?> (?: \*++ (?!{_SPLICES}/) [^*]*+ )* ) (?: \*++ {_SPLICES} / )? ) )
"""
# Lines are joined before escapes are read, so a splice may stand between a backslash and what it escapes.
_ESCAPED = rf"\\ (?: {_LINE_END} | {_SPLICES} .? )"
_STRING = rf""" [^"\\\n]*+ (?> (?: {_ESCAPED} [^"\\\n]*+ )* ) "? """
_CHARACTER = rf""" [^'\\\n]*+ (?> (?: {_ESCAPED} [^'\\\n]*+ )* ) ' """
_SUFFIX = r"(?: _\w*+ )?"
RAW_DELIMITER = r"[^\s()\\]{0,16}+"
_NUMBER = r"[\w.]*+ (?> (?: (?: (?<=[eEpP]) [-+] | '\w ) [\w.]*+ )* )"
_LAUNCH = rf"""
    (?<!<<) (?<!operator<) (?<!operator\ <) [ ]?<[ ]?< (?!<)
    (?> (?: [^;<>/]++ | /{_COMMENT}? | <(?![ ]?<[ ]?<) | >(?![ ]?>[ ]?>(?![ ]?>)) )* )
    >[ ]?>[ ]?>
"""

COMMENT = "/" + _COMMENT
QUOTED = f"""(?: "{_STRING} | '{_CHARACTER} )"""
RAW_STRING_OPENER = rf'(?:u8|[uUL])? R" (?P<delimiter>{RAW_DELIMITER}) \('


def _raw_string(group: str) -> str:
    return rf""" (?P<{group}>{RAW_DELIMITER}) \( (?s: .*? \) (?P={group}) " | .*+ ) """


def word_pattern(in_directive: bool = False, spliced: bool = False, has_raw_strings: bool = True) -> str:
    """The groups that raw strings need slow every match by a tenth, so most texts do without."""
    inner, outer = map(_raw_string, ("inner", "outer")) if has_raw_strings else ("(?!)", "(?!)")
    splices = rf"(?: (?:{SPLICE})++ {NAME_CHARACTER}++ )*" if spliced else ""
    directive = rf"""
        | (?: (?<=\#) (?<![\w\#)]\#) (?!\#) | (?<=%) : (?=[ \t]*+[a-z/\\]) (?<![\w)]%:) )
          (?> (?: [^\n/"'\\]++ | /{_COMMENT}? | (?<=R)"{inner} | "{_STRING}
                | (?<=\w)'(?=\w\w) | '(?:{_CHARACTER})? | \\(?:{_LINE_END})? )* )
    """
    # Opening with one set lets the engine skip over gaps without trying each branch.
    return rf"""
        ( [^{_NOT_AT_WORD_START}]
          (?: (?<=[^{_NOT_IN_NAMES}0-9]) {NAME_CHARACTER}*+ {splices} (?!["'])
            | (?<=\d) {_NUMBER} {splices}
            | (?<=/) {_COMMENT}
            | (?<=") {_STRING} {_SUFFIX}
            | (?<=\.) \d {_NUMBER}
            | (?<=<) {_LAUNCH}
            | (?<=\*) / (?![*/])
            | (?<=') {_CHARACTER} {_SUFFIX}
            {"" if in_directive else directive}
            | (?: (?<=R) | (?<=[uUL]) R | (?<=u) 8R ) " {outer} {_SUFFIX}
            | (?: (?<=[uUL]) | (?<=u) 8 ) {QUOTED} {_SUFFIX}
            | (?<={NAME_CHARACTER}) {NAME_CHARACTER}*+
        ) )
    """


@cache
def _words(in_directive: bool, spliced: bool, has_raw_strings: bool) -> Pattern[str]:
    return pattern(word_pattern(in_directive, spliced, has_raw_strings))


_SPLICE_IN_WORD = pattern(rf"\\ (?<=\w\\) {_LINE_END} (?=[\w\\])")


def has_spliced_word(text: str) -> bool:
    return _SPLICE_IN_WORD.search(text) is not None


def unspliced(text: str) -> str:
    return pattern(SPLICE).sub("", text) if "\n" in text else text


def split(text: str, in_directive: bool = False) -> tuple[list[str], list[str]]:
    """The gaps and the words of `text`. Inside a directive, `#` is only a sign."""
    words = _words(in_directive, has_spliced_word(text), 'R"' in text)
    pieces = words.split(text)
    stride = words.groups + 1
    return pieces[::stride], pieces[1::stride]


def reopener(word: str) -> str:
    """A line that puts the lexer back inside `word`, which was cut short at a line end."""
    if raw := pattern(RAW_STRING_OPENER).match(word):
        return raw[0] + "\n"
    if word.startswith("("):  # The rest of a macro's argument reads well enough as the host's own code.
        return ""
    if word.startswith("/*"):
        return word[:3] + " \n"
    if word.startswith(("#", "%:")):
        return "#define _ " + ("\\\n" if word.rstrip().endswith("\\") else "/*\n")
    return ("//" if word.startswith("//") else '"') + "\\\n"

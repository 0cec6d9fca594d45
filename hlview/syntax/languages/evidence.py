"""What in a text shows its language. Comments and strings show nothing."""

from functools import lru_cache

from hlview.base.patterns import pattern
from hlview.syntax.c import lexer

# The weight of a sign that a kindred language cannot have, though it shares the others.
DECISIVE = 1 << 20

_C_SIGNS = r"""(?m:
      ^ [ \t]*+ \# [ \t]*+ (?: include [ \t]*+ [<"] | define [ \t]++ \w | ifn?def [ \t]++ \w++ [ \t]*+ $ | pragma [ ] )
    | ^ [ \t]*+ (?: (?:static|const|inline|extern|unsigned) [ ] ){0,4}
      (?: void | int | float[234]? | double | char | long | bool | size_t | u?int\d++_t ) [ *&]++ \w++ [ ]?
      (?: ; | = [^\n]{0,200}; | \[ [^\n]{0,200}; | \( [^\n]{0,200} [;{}),] $ )
    | ^ (?: template [ ]? < | typedef [ ] \w | using [ ] namespace [ ] \w++ ; ) )"""
_STATEMENT = r"(?m: ; [ \t]*+ (?: $ | [}/\\] ) | \) \s*+ \{ | ^ [ \t]*+ \# (?:define|include|pragma) )"
_DIFF_SIGNS = r"""(?m: ^ (?: diff[ ]--(?:git|cc)[ ] | ---[ ][^\n]*+ \n \+\+\+[ ][^\n]*+ \n @@[ ] )
                    | \A commit[ ][\da-f]{7,} [^\n]*+ \n (?:Author|Merge): | \A @@[ ]-\d )"""
_LISP_SIGNS = r"""(?m: \A \s*+ (?: ;; | \#\| | \( [a-z*][\w:*-]*+ \s [^;{]*+ (?:\Z|;) (?<!\);) )
                    | ^ \( (?: def[a-z-]++ | (?:cl:)?in-package ) \s )"""
_LISP_HEAD = 1 << 13
_PYTHON_SIGNS = r"""(?m: ^ (?: import [ ] [\w.]++ (?: [ ] as [ ] \w++ )? $ | from [ ] [\w.]++ [ ] import [ ]
                             | def [ ] \w++ \( .* : $ ) )"""


class Signs:
    """Evidence: counts the matches of a pattern outside C's comments and strings, or with `anywhere` finds one.

    The text must hold one of `hints`. Looking for those is far quicker than a pattern, and spares compiling it.
    `shared` signs are another language's too, and count only beside one of this language's own.
    """

    def __init__(self, hints: str, signs: str, weight: int = 1, anywhere: bool = False, shared: str = "") -> None:
        self._hints = hints.split("|")
        self._signs = signs
        self._weight = weight
        self._anywhere = anywhere
        self._shared = shared

    def __call__(self, text: str) -> int:
        if not self.is_mentioned(text):
            return 0
        count = self._anywhere or len(pattern(self._signs).findall(self._code_of(text)))
        if count and self._shared:
            count += len(pattern(self._shared).findall(self._code_of(text)))
        return self._weight * count

    def is_mentioned(self, text: str) -> bool:
        """Whether a sign stands anywhere in `text`, strings and comments included."""
        return any(map(text.__contains__, self._hints)) and _shows(self._signs, text)

    def _code_of(self, text: str) -> str:
        return _code_of(text)


class PythonSigns(Signs):
    """Counts outside Python's comments and strings."""

    def _code_of(self, text: str) -> str:
        from hlview.syntax.foreign.python_layout import code_of

        return code_of(text)


def _shows(signs: str, text: str) -> bool:
    return pattern(signs).search(text) is not None


@lru_cache(maxsize=1)  # Each suspected language asks for the same text.
def _code_of(text: str) -> str:
    from hlview.syntax.c.stringifying import without_stringified

    # Each branch starts with one fixed character, so that the search can skip ahead.
    raw_string = rf'" (?<=R") (?P<delimiter> {lexer.RAW_DELIMITER} ) \( (?s: .*? \) (?P=delimiter) " | .*+ )'
    quoted = lexer.QUOTED.removeprefix("(?:").removesuffix(")")
    not_code = pattern(f"{lexer.COMMENT} | {raw_string} | {quoted}")
    return without_stringified(not_code.sub(" ", text))


def has_statement(text: str) -> bool:
    return _shows(_STATEMENT, text)


def is_c(text: str) -> bool:
    return _shows(_C_SIGNS, text)


def is_diff(text: str) -> bool:
    return ("@@ " in text or "diff --" in text or text.startswith("commit ")) and _shows(_DIFF_SIGNS, text)


def is_python(text: str) -> bool:
    return _shows(_PYTHON_SIGNS, text)


def is_lisp(text: str, rival: Signs) -> bool:
    """Whether `text` starts as Lisp, and shows none of the `rival` language's signs outside Lisp's comments."""
    head = text[:_LISP_HEAD]
    return (
        _shows(_LISP_SIGNS, head)
        and _shows(_LISP_SIGNS, _code_of(head))
        and not rival(pattern(r"(?m: ^[ \t]*+ ; .* | ;; .* )").sub("", head))
    )

"""Reduces the start of a text to what later lines depend on, for when it will not be shown."""

from hlview.base.patterns import pattern
from hlview.syntax.c import lexer, stringifying
from hlview.syntax.c.traits import Traits

# Plain code is passed over in one match, up to a sign after which no word can be unfinished.
_PLAIN_CODE = r"""(?P<plain> [^/"'\#%<\\]* [ ;,(){}\n] )"""
# A macro that holds a statement is never learnt as a qualifier.
_LEAVES_NO_TRACE = pattern(r"""\# [ ]*+ (?: include | pragma | define [ ]++ \w++ \( \w [^"'/;]*+ ; )""")


def skimmed(text: str, traits: Traits) -> str:
    """`text`, with its whole statements replaced by their directives and as many line ends.

    Only directives carry anything past a statement's end: qualifier macros, and open conditionals.
    """
    end = stringifying.first_call(text) if traits.stringifies else len(text)
    kept: list[str] = []
    done = kept_when_done = 0
    for piece in pattern(f"{_PLAIN_CODE} | {lexer.word_pattern(spliced=True)}").finditer(text, 0, end):
        start = piece.start()
        if piece.lastgroup == "plain":
            if (semicolon := text.rfind(";\n", start, piece.end())) >= 0:
                done, kept_when_done = semicolon + 2, len(kept)
        elif text[start] in "#%":
            if text[text.rfind("\n", 0, start) + 1 : start].strip(" \t"):
                break  # What it means in the middle of a line is for later stages to say.
            if not _LEAVES_NO_TRACE.match(text, start):
                kept.append(piece[0] + "\n")
        elif text[start] == "<" and "#" in piece[0]:
            break  # A launch, with directives among its arguments.
    directives = "".join(kept[:kept_when_done])
    return directives + "\n" * (text.count("\n", 0, done) - directives.count("\n")) + text[done:]

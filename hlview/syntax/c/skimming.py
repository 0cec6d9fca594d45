"""Reduces the start of a text to what later lines depend on, for when it will not be shown."""

from itertools import compress, count
from operator import itemgetter

from hlview.base.patterns import pattern
from hlview.syntax.engine.blocks import BLOCK_SIZE, LONGEST_STATEMENT, BlockScanner
from hlview.syntax.engine.spans import interleave

# A macro that holds a statement is never learnt as a qualifier.
_LEAVES_NO_TRACE = pattern(r"""\# [ ]*+ (?: include | pragma | define [ ]++ \w++ \( \w [^"'/;]*+ ; )""")


def skimmed(text: str, end: int, scanner: BlockScanner) -> str:
    """`text`, with up to `end` characters of its start replaced by their directives and as many line ends.

    Only directives carry anything past a statement's end: qualifier macros, and open conditionals.
    """
    kept: list[str] = []
    done, size = 0, BLOCK_SIZE
    while size <= LONGEST_STATEMENT:
        gaps, words = scanner.split(text[done : min(done + size, end)])
        last = next((index for index in reversed(range(len(gaps))) if ";\n" in gaps[index]), None)
        if last is None:
            size *= 2
            continue
        directives = list(compress(count(), map("#%".__contains__, map(itemgetter(0), words[:last]))))
        if not all(_starts_line(gaps[index], index) for index in directives):
            break  # What it means then is for later stages to say.
        kept += [words[index] + "\n" for index in directives if not _LEAVES_NO_TRACE.match(words[index])]
        unread = interleave([gaps[last].rpartition(";\n")[2], *gaps[last + 1 :]], words[last:])
        done, size = min(done + size, end) - len(unread), BLOCK_SIZE
    start = "".join(kept)
    return start + "\n" * (text.count("\n", 0, done) - start.count("\n")) + text[done:]


def _starts_line(gap: str, index: int) -> bool:
    before = gap.rstrip(" \t")
    return before.endswith("\n") or not (before or index)

"""Says what a pair of braces or a run of comments is, and where its header begins."""

from collections.abc import Iterator

from hlview.base.patterns import pattern
from hlview.structure.skeleton import Skeleton
from hlview.structure.statements import statement_start
from hlview.syntax.engine import kinds as k

_LOOP = pattern(r"(?:for|while|do)\Z|(?i:for_?each|loop|repeat|(?:\A|_)for(?:_|\Z))")
_COMMENT = k.kinds_of("comment")
_COMMENT_LINES = pattern(rf"[{_COMMENT}] (?<![^\n].) [{_COMMENT}]*+ (?: \n++ [{_COMMENT}]++ (?![^\n]) )++")
_BLANK_LINES = pattern(r"\n\n++")


def block_header(skeleton: Skeleton, offset: int) -> tuple[str, int]:
    """Whether the brace opens a loop or another block, and the offset at which its header begins."""
    before = skeleton.code_before(offset)
    if skeleton.at(before) == ")" and (opener := skeleton.opener_of(before)) >= 0:
        before = skeleton.code_before(opener)
    if skeleton.at(before) in k.KEYWORD + k.MACRO_CALL + k.CATCH + k.TRY:
        return "loop" if _LOOP.search(skeleton.word(before)) else "block", before
    if skeleton.at(before) in "{};":
        return "block", offset
    return "block", statement_start(skeleton, before)


def comment_lines(skeleton: Skeleton) -> Iterator[tuple[int, int]]:
    """The first and last line of each comment that stands alone on several. A blank line parts two comments."""
    for run in _COMMENT_LINES.finditer(skeleton.text):
        start = run.start()
        for blank in _BLANK_LINES.finditer(skeleton.text, *run.span()):
            if skeleton.word(blank.end()).startswith(("//", "/*", "#", ";")):
                yield skeleton.number(start), skeleton.number(blank.start())
                start = blank.end()
        yield skeleton.number(start), skeleton.number(run.end())

"""Takes git's own colours off its output, so that hlview can be its pager."""

import os
from collections.abc import Iterable, Iterator

from hlview.base.patterns import pattern

_COLOUR = r"\x1b \[ [\d;]*+ m"
_UNFINISHED_COLOUR = r"\x1b (?: \[ [\d;]*+ )? \Z"
_COLOURED_HEADER = (
    rf"(?m: ^ (?:{_COLOUR})++ (?: diff[ ]- | commit[ ][\da-f]{{7}} | ---[ ] | @@[ ]- | [\da-f]{{7,40}} {_COLOUR} ) )"
)


def without_git_colours(pieces: Iterable[str | None], is_stdin: bool) -> Iterator[str | None]:
    """Any other text keeps its escapes, to be shown for what they are. None, for a stall, is passed on."""
    # git sets these variables for its pager, whichever command the text is from.
    is_coloured = True if is_stdin and os.environ.keys() >= {"GIT_EXEC_PATH", "GIT_PREFIX"} else None
    held = ""
    for piece in pieces:
        if is_coloured is None and piece:
            is_coloured = piece.startswith("\x1b") and pattern(_COLOURED_HEADER).match(piece) is not None
        if piece and is_coloured:
            piece = pattern(_COLOUR).sub("", held + piece)
            unfinished = pattern(_UNFINISHED_COLOUR).search(piece, max(0, len(piece) - 40))
            piece, held = (piece[: unfinished.start()], unfinished[0]) if unfinished else (piece, "")
        yield piece
    yield held

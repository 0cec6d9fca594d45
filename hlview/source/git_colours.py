"""Takes git's own colours off its output, so that hlview can be its pager."""

import os
from collections.abc import Iterable, Iterator

from hlview.patterns import pattern

_COLOUR = r"\x1b \[ [\d;]*+ m"
_COLOURED_HEADER = (
    rf"(?m: ^ (?:{_COLOUR})++ (?: diff[ ]- | commit[ ][\da-f]{{7}} | ---[ ] | @@[ ]- | [\da-f]{{7,40}} {_COLOUR} ) )"
)


def without_git_colours(chunks: Iterable[str], is_stdin: bool) -> Iterator[str]:
    """Any other text keeps its escapes, to be shown for what they are."""
    is_coloured = None
    for chunk in chunks:
        if is_coloured is None and chunk:
            # git sets this variable for its pager, whichever command the text is from.
            from_git = is_stdin and "GIT_EXEC_PATH" in os.environ
            is_coloured = chunk.startswith("\x1b") and pattern(_COLOURED_HEADER).match(chunk) is not None
            is_coloured = is_coloured or (from_git and "\x1b[" in chunk)
        # git closes its colour between the CR and the LF of a file's line end.
        yield pattern(rf"{_COLOUR} | \n (?=(?:{_COLOUR})++\n)").sub("", chunk) if is_coloured else chunk

"""The failures that a user is told about in one line, with no traceback."""

from collections.abc import Iterable


class HlviewError(Exception):
    """Something the user can put right. The message says what."""

    status = 1


class InputError(HlviewError):
    """One input cannot be shown; the others still can."""


class UsageError(HlviewError):
    """A wrong option, theme or configuration."""

    status = 2


def suggestion(wrong: str, choices: Iterable[str]) -> str:
    """A clause to end a message with, if some of `choices` are near."""
    from difflib import get_close_matches

    near = get_close_matches(wrong, list(choices), n=4)
    return f"; did you mean {', '.join(near)}?" if near else ""

"""What in a hunk a reviewer of kernels should not miss. Lines are in `line_codes` form."""

from collections import Counter

from hlview.syntax.diff.line_codes import MARK
from hlview.syntax.engine import kinds as k

ADDS_BARRIER, REMOVES_BARRIER, CHANGES_BARRIER, CHANGES_SHARED = FLAGS = ("+barrier", "-barrier", "~barrier", "~shared")
_SHARED = k.kinds_of("gpu.memory.shared")
_COMMENTS = k.kinds_of("comment")
_SIGNS = [MARK + kind + MARK for kind in k.SYNC + _SHARED]


def flags_of(removed: list[str], added: list[str]) -> set[str]:
    """For a run of removed lines and the lines added in their place. White space and comments change nothing."""
    text = "".join(removed + added)
    if not any(sign in text for sign in _SIGNS):
        return set()
    old, new = _statements(removed, k.SYNC), _statements(added, k.SYNC)
    flags = {CHANGES_SHARED} if _statements(removed, _SHARED) != _statements(added, _SHARED) else set()
    if old != new:
        flags.add(
            ADDS_BARRIER
            if new.total() > old.total()
            else REMOVES_BARRIER
            if new.total() < old.total()
            else CHANGES_BARRIER
        )
    return flags


def _statements(lines: list[str], kinds: str) -> Counter[str]:
    """The code of each line, once for each word of these kinds in it."""
    found: Counter[str] = Counter()
    for line in lines:
        pieces = line.split(MARK)
        if count := sum(kind in kinds for kind in pieces[1::3]):
            pieces[2::3] = [
                "" if kind in _COMMENTS else word for kind, word in zip(pieces[1::3], pieces[2::3], strict=True)
            ]
            del pieces[1::3]
            found["".join("".join(pieces).split())] += count
    return found

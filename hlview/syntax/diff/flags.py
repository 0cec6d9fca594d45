"""What in a hunk a reviewer of kernels should not miss. Lines are in `line_codes` form."""

from hlview.base.patterns import pattern
from hlview.syntax.diff.line_codes import MARK, decoded
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import interleave

ADDS_BARRIER, REMOVES_BARRIER, CHANGES_BARRIER, CHANGES_SHARED = FLAGS = ("+barrier", "-barrier", "~barrier", "~shared")
_SHARED = k.kinds_of("gpu.memory.shared")
_COMMENTS = k.kinds_of("comment")
_MAY_MATTER = pattern(rf"\{MARK} [{k.SYNC}{_SHARED}] \{MARK}")  # Or it is a name of one letter.


def flags_of(removed: list[str], added: list[str]) -> set[str]:
    """For a run of removed lines and the lines added in their place. White space and comments change nothing."""
    removed, added = (list(filter(_MAY_MATTER.search, lines)) for lines in (removed, added))
    flags = {CHANGES_SHARED} if _statements(removed, _SHARED) != _statements(added, _SHARED) else set()
    old, new = _statements(removed, k.SYNC), _statements(added, k.SYNC)
    if len(old) != len(new):
        return flags | {ADDS_BARRIER if len(new) > len(old) else REMOVES_BARRIER}
    return flags | {CHANGES_BARRIER} if old != new else flags


def _statements(lines: list[str], kinds: str) -> list[str]:
    """The code of each line, once for each word of these kinds in it."""
    found = []
    for spans in map(decoded, lines):
        if count := sum(map(spans.kinds.count, kinds)):
            code = ("" if kind in _COMMENTS else word for kind, word in zip(spans.kinds, spans.words, strict=True))
            found += ["".join(interleave(spans.gaps, code).split())] * count
    return sorted(found)

"""Marks the words that differ between the removed and added lines of a diff. Lines are in `line_codes` form."""

from hlview.base.memo import Memo
from hlview.base.patterns import pattern
from hlview.syntax.diff.line_codes import MARK, coded
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import gap_runs

_FARTHEST_PARTNER = 3
_LONGEST_LINE = 4000
_PROSE = pattern(r"([^\w\x80-\U0010ffff])")
_PROSE_KINDS = k.kinds_of("comment", "string") + k.TEXT
_GAP_TOKEN = pattern(r"\s+|[^\s\w()\[\]{};,.\\\#]+|.")
_gap_tokens = Memo(lambda gap: [(gap_runs(token)[0][0], token) for token in _GAP_TOKEN.findall(gap)])


def mark_changes(lines: list[str], removed: list[int], added: list[int]) -> list[tuple[int, int]]:
    """Pairs similar lines from the two lists of indexes, in order, and rewrites them in `lines`."""
    old = new = 0
    pairs = []
    while old < len(removed) and new < len(added):
        spare = (len(added) - new) - (len(removed) - old)
        for skip in range(min(abs(spare), _FARTHEST_PARTNER) + 1):
            pair = (old, new + skip) if spare > 0 else (old + skip, new)
            if _mark_pair(lines, removed[pair[0]], added[pair[1]]):
                old, new = pair
                pairs.append((removed[old], added[new]))
                break
        old, new = old + 1, new + 1
    return pairs


def _mark_pair(lines: list[str], old_index: int, new_index: int) -> bool:
    if max(len(lines[old_index]), len(lines[new_index])) > _LONGEST_LINE:
        return False
    old, new = lines[old_index].split(MARK), lines[new_index].split(MARK)
    old_words, new_words = set(old[2::3]), set(new[2::3])
    if len(old_words) + len(new_words) > 4 and 3 * len(old_words & new_words) < max(len(old_words), len(new_words)):
        return False
    # Whole words with their gaps are quick to compare. Only what lies between the equal ends is taken apart.
    room = (min(len(old), len(new)) - 1) // 3
    head = 3 * next((n for n in range(room) if old[3 * n] != new[3 * n] or old[3 * n + 2] != new[3 * n + 2]), room)
    room -= head // 3
    tail = 3 * next(
        (n for n in range(room) if old[-3 * n - 1] != new[-3 * n - 1] or old[-3 * n - 2] != new[-3 * n - 2]), room
    )
    old_tokens, new_tokens = _tokens(old[head : len(old) - tail]), _tokens(new[head : len(new) - tail])
    old_changes, new_changes = _changes([text for _, text in old_tokens], [text for _, text in new_tokens])
    if not head and not tail and min(old_changes.count(False), new_changes.count(False)) < 3:
        return False
    for index, pieces, tokens, changes, twins in (
        (old_index, old, old_tokens, old_changes, k.AS_REMOVED),
        (new_index, new, new_tokens, new_changes, k.AS_ADDED),
    ):
        middle = "".join(
            coded(kind.translate(twins) if changed else kind, text)
            for (kind, text), changed in zip(tokens, changes, strict=True)
        )
        lines[index] = MARK.join((*pieces[:head], middle, *pieces[len(pieces) - tail :]))
    return True


def _tokens(pieces: list[str]) -> list[tuple[str, str]]:
    tokens = list(_gap_tokens[pieces[0]])
    for kind, word, gap in zip(pieces[1::3], pieces[2::3], pieces[3::3], strict=True):
        tokens += [(kind, text) for text in _PROSE.split(word) if text] if kind in _PROSE_KINDS else [(kind, word)]
        tokens += _gap_tokens[gap]
    return tokens


def _changes(old: list[str], new: list[str]) -> tuple[list[bool], list[bool]]:
    room = min(len(old), len(new))
    head = next((n for n in range(room) if old[n] != new[n]), room)
    tail = next((n for n in range(room - head) if old[-n - 1] != new[-n - 1]), room - head)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if len(old) == len(new):
        old_changes = new_changes = list(map(str.__ne__, old, new))
    else:
        old_changes, new_changes = _absent_from(new, old), _absent_from(old, new)
    return [False] * head + old_changes + [False] * tail, [False] * head + new_changes + [False] * tail


def _absent_from(other: list[str], tokens: list[str]) -> list[bool]:
    """Signs and spaces go with the words around them, or the marks would be too patchy to read."""
    kept = {token for token in other if token[:1].isalnum() or token[:1] == "_"}
    return [token not in kept for token in tokens]

"""Marks the words that differ between the removed and added lines of a diff. Lines are in `line_codes` form."""

from collections.abc import Iterable
from itertools import compress, count
from operator import add, getitem, mul, ne

from hlview.base.memo import Memo
from hlview.base.patterns import pattern
from hlview.syntax.diff.line_codes import MARK
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import kind_of_sign

_FARTHEST_PARTNER = 3
_LONGEST_LINE = 4000
_PROSE_TOKEN = pattern(r"[^\x00-/:-@\[-^`{-\x7f]++ | .")
_PROSE_KINDS = k.kinds_of("comment", "string") + k.TEXT
_GAP_TOKEN = pattern(r"\s+|[^\s\w()\[\]{};,.\\\#]+|.")


def mark_changes(lines: list[str], removed: list[int], added: list[int]) -> list[tuple[int, int]]:
    """Pairs similar lines from the two lists of indexes, in order, and rewrites them in `lines`."""
    old = new = 0
    pairs = []
    while old < len(removed) and new < len(added):
        spare = (len(added) - new) - (len(removed) - old)
        for skip in range(min(abs(spare), _FARTHEST_PARTNER) + 1):
            pair = (old, new + skip) if spare > 0 else (old + skip, new)
            if marked := _marked_pairs[lines[removed[pair[0]]] + "\n" + lines[added[pair[1]]]]:
                old, new = pair
                lines[removed[old]], lines[added[new]] = marked
                pairs.append((removed[old], added[new]))
                break
        old, new = old + 1, new + 1
    return pairs


def _marked_pair(both: str) -> tuple[str, str] | None:
    """None if the two lines have too little in common."""
    old_line, new_line = both.split("\n")
    if len(old_line) > _LONGEST_LINE or len(new_line) > _LONGEST_LINE:
        return None
    old, new = old_line.split(MARK), new_line.split(MARK)
    old_words, new_words = set(old[2::3]), set(new[2::3])
    if len(old_words) + len(new_words) > 4 and 3 * len(old_words & new_words) < max(len(old_words), len(new_words)):
        return None
    # Whole words with their gaps are quick to compare. Only what lies between the equal ends is taken apart.
    old_texts, new_texts = old.copy(), new.copy()
    del old_texts[1::3], new_texts[1::3]
    room = min(len(old), len(new)) // 3
    head = min(room, _equal_start(old_texts, new_texts, 2 * room) // 2)
    tail = min(room - head, _equal_start(reversed(old_texts), reversed(new_texts), 2 * room) // 2)
    head, tail = 3 * head, 3 * tail
    (old_kinds, old_tokens), (new_kinds, new_tokens) = (_tokens(each[head : len(each) - tail]) for each in (old, new))
    old_changes, new_changes = _changes(old_tokens, new_tokens)
    if not head and not tail and min(old_changes.count(False), new_changes.count(False)) < 3:
        return None
    old[head : len(old) - tail] = [_coded(old_tokens, old_kinds, k.AS_REMOVED, old_changes)]
    new[head : len(new) - tail] = [_coded(new_tokens, new_kinds, k.AS_ADDED, new_changes)]
    return MARK.join(old), MARK.join(new)


def _equal_start(old: Iterable[str], new: Iterable[str], if_all: int) -> int:
    return next(compress(count(), map(ne, old, new)), if_all)


def _tokens(pieces: list[str]) -> tuple[str, list[str]]:
    """Their kinds, and their texts."""
    kinds, first = _gap_tokens[pieces[0]]
    tokens = first.copy()
    for index in range(1, len(pieces), 3):
        kind, word, gap = pieces[index : index + 3]
        parts = _PROSE_TOKEN.findall(word) if kind in _PROSE_KINDS else [word]
        gap_kinds, gap_parts = _gap_tokens[gap]
        kinds += kind * len(parts) + gap_kinds
        tokens += parts + gap_parts
    return kinds, tokens


def _tokens_of_gap(gap: str) -> tuple[str, list[str]]:
    tokens = _GAP_TOKEN.findall(gap)
    return "".join([kind_of_sign(token[0]) for token in tokens]), tokens


def _changes(old: list[str], new: list[str]) -> tuple[list[bool], list[bool]]:
    if len(old) == len(new):
        changes = list(map(ne, old, new))
        return changes, changes
    room = min(len(old), len(new))
    head = _equal_start(old, new, room)
    tail = min(room - head, _equal_start(reversed(old), reversed(new), room))
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    before, after = [False] * head, [False] * tail
    return before + _absent_from(new, old) + after, before + _absent_from(old, new) + after


def _absent_from(other: list[str], tokens: list[str]) -> list[bool]:
    """Signs and spaces go with the words around them, or the marks would be too patchy to read."""
    kept = {token for token in set(other).intersection(tokens) if token[:1].isalnum() or token[:1] == "_"}
    return [token not in kept for token in tokens]


def _coded(tokens: list[str], kinds: str, twins: list[int], changes: list[bool]) -> str:
    kinds = "".join(map(getitem, zip(kinds, kinds.translate(twins), strict=True), changes))
    openers = map(mul, map(_openers.__getitem__, kinds), map(ne, kinds, "\n" + kinds))  # Tokens of one kind join up.
    return "".join(map(add, openers, tokens))[1:] + MARK * bool(tokens)


_openers = Memo(lambda kind: f"{MARK}{MARK}{kind}{MARK}")  # Each first closes the word before it.
_gap_tokens = Memo(_tokens_of_gap)
_marked_pairs = Memo(_marked_pair)  # A renaming, or a new year in each licence, makes the same change many times.

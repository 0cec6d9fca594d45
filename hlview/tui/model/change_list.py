"""The list of a diff's commits, files and hunks, with their sizes, the functions touched and their flags."""

from __future__ import annotations

import os
import re

from hlview.render.outline_table import SYMBOL_STYLES
from hlview.source.comparison import Comparison
from hlview.structure.symbols import Symbol
from hlview.syntax.diff.flags import FLAGS
from hlview.syntax.notes import ADDED, CHANGED, NO_FILE, REMOVED, Commit, File, Hunk, Note
from hlview.tui.model.buffer import Buffer
from hlview.tui.model.picker import Choice
from hlview.tui.model.review import Review
from hlview.tui.model.text import Styled

# In a comparison, changes this far apart are listed apart, as they would be hunks of their own.
_APART = 7
_CHANGE = re.compile("[^ ]+")
_FLAG_STYLES = dict(zip(FLAGS, ("gpu.sync", "gpu.sync", "gpu.sync", "gpu.memory.shared"), strict=True))


class _Entry:
    """A commit, a file or a hunk, and the sum of what is in it."""

    def __init__(self, index: int, depth: int, head: Styled, most_names: int = 4) -> None:
        self.index = index
        self._depth = depth
        self._head = head
        self._most_names = most_names
        self.added = self.removed = 0
        self.flags: set[str] = set()
        self.functions: dict[str, str] = {}  # Each one's kind, by its name.

    def take_in(self, inner: _Entry) -> None:
        self.added += inner.added
        self.removed += inner.removed
        self.flags |= inner.flags
        self.functions |= {name: kind for name, kind in inner.functions.items() if kind == "kernel"}

    def choice(self) -> Choice[int]:
        styled = [("", "  " * self._depth), *self._head]
        styled += [("added.sign", f"  +{self.added}"), ("removed.sign", f" -{self.removed}")]
        if self.flags:
            styled += [(_FLAG_STYLES[flag], "  " + flag) for flag in FLAGS if flag in self.flags]
        names = sorted(self.functions, key=lambda name: self.functions[name] != "kernel")
        shown = names[: self._most_names]
        styled += [(SYMBOL_STYLES[self.functions[name] or "host"][1], "  " + name) for name in shown]
        styled += [("gutter", f"  and {len(names) - len(shown)} more")] * (0 < len(shown) < len(names))
        label = " ".join([*[text for _, text in self._head], *self.flags, *names]).replace("/", " ")
        # A hunk's place is short already, and matters more than its last functions.
        return Choice(label, self.index, styled, shrinks=None if self._head[0][0] == "gutter" else len(self._head))


def choices_for(diff: Buffer, notes: list[Note]) -> list[Choice[int]]:
    review = diff.state(Review)
    entries: list[_Entry] = []
    commit = file = None
    is_comparison = isinstance(diff.source, Comparison)
    for note in notes:
        if isinstance(note, Commit):
            commit = _Entry(
                note.index, 0, [("constant", note.hash[:7] + " "), ("", _subject(diff, note))], most_names=2
            )
            entries.append(commit)
        elif isinstance(note, File):
            file = _Entry(note.index, bool(commit), [("header", _file_title(note))])
            entries.append(file)
        elif isinstance(note, Hunk):
            for start, end in note.changes(_APART) if is_comparison else [(0, len(note.signs))]:
                entry = _hunk_entry(review, note, start, end, 1 + bool(commit))
                for outer in filter(None, (commit, file)):
                    outer.take_in(entry)
                if note.is_first_part or is_comparison or not entries:
                    entries.append(entry)
                else:
                    entries[-1].take_in(entry)
    return [entry.choice() for entry in entries]


def _hunk_entry(review: Review, hunk: Hunk, start: int, end: int, depth: int) -> _Entry:
    signs = hunk.signs[start:end]
    first = hunk.index + start + len(signs) - len(signs.lstrip(" "))
    number = hunk.numbers_at(first)[hunk.file.new_path != NO_FILE]
    entry = _Entry(first, depth, [("gutter", f"{os.path.basename(hunk.file.path)}:{number}")])
    entry.added, entry.removed = (signs.count(sign) + signs.count(CHANGED) for sign in (ADDED, REMOVED))
    entry.flags = {flag for offset, flags in hunk.flags.items() if start <= offset < end for flag in flags}
    olds, news = (review.functions.get((hunk.file.index, side)) for side in (REMOVED, ADDED))
    if olds is None and news is None:
        kind, name = review.function_at(hunk, first, ADDED)
        entry.functions = {name: kind} if name else {}
        return entry
    for change in _CHANGE.finditer(hunk.signs, start, end):
        (old, new), (old_end, new_end) = (hunk.numbers_at(hunk.index + offset) for offset in change.span())
        touched = _within(olds or [], old, old_end) if old < old_end else []
        entry.functions |= {function.name: function.kind for function in touched + _within(news or [], new, new_end)}
    return entry


def _within(functions: list[Symbol], first: int, stop: int) -> list[Symbol]:
    """Those with a line from `first` up to `stop`; or where the two are equal, with lines on both sides."""
    return [each for each in functions if each.start < stop and first <= (each.end or first)]


def _file_title(file: File) -> str:
    old = file.without_prefix(file.old_path)
    fate = " (new)" if old == NO_FILE else " (deleted)" if file.new_path == NO_FILE else ""
    return (f"{old} → {file.path}" if old not in ("", NO_FILE, file.path) else file.path) + fate


def _subject(diff: Buffer, commit: Commit) -> str:
    """After the hash in a one-line log, and otherwise after the header's fields."""
    first, *rest = diff.document.text.between(commit.index, commit.index + 12).split("\n")
    before, _, after = first.partition(commit.hash)
    if not before.endswith(("commit ", "From ")):
        return after.strip()
    lines = [line.lstrip("|\\/ ") for line in rest]
    subjects = [line for line in lines if line.startswith("Subject: ")] or lines[
        lines.index("") + 1 if "" in lines else 12 :
    ]
    return re.sub(r"^Subject: (\[[^]]*\] )?", "", subjects[0]) if subjects else ""

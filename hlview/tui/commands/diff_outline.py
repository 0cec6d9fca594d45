"""The list of a diff's commits, files and hunks, with their sizes, the functions touched and their flags."""

from __future__ import annotations

import os
import re
import time
from bisect import bisect_right
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from hlview.errors import InputError
from hlview.render.outline_table import SYMBOL_STYLES
from hlview.source.comparison import Comparison
from hlview.syntax.diff.flags import FLAGS
from hlview.syntax.notes import ADDED, CHANGED, NO_FILE, REMOVED, Commit, File, Hunk
from hlview.tui.commands.diffs import is_diff, read_functions, versions_for
from hlview.tui.features import Feature, bind
from hlview.tui.model.buffer import Buffer
from hlview.tui.model.jobs import Job
from hlview.tui.model.picker import Choice, Picker
from hlview.tui.model.review import Review, annotate
from hlview.tui.model.sides import from_diff, in_diff
from hlview.tui.model.text import Styled
from hlview.tui.pager import Pager

# The list waits this long for the functions of the files near the cursor, and is then brought up to date later.
_SECONDS_TO_WAIT = 0.06
_MOST_FILES_READ = 100
# In a comparison, changes this far apart are listed apart, as they would be hunks of their own.
_APART = 7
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
        return Choice(label, self.index, styled, shrinks=len(self._head))


def _choices(diff: Buffer) -> list[Choice[int]]:
    review = diff.state(Review)
    entries: list[_Entry] = []
    commit = file = None
    is_comparison = isinstance(diff.source, Comparison)
    for note in review.notes:
        if isinstance(note, Commit):
            commit = _Entry(
                note.index, 0, [("constant", note.hash[:7] + " "), ("", _subject(diff, note))], most_names=0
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
    is_exact = review.functions.get((hunk.file.index, ADDED)) or review.functions.get((hunk.file.index, REMOVED))
    for index in (hunk.index + at for at, sign in enumerate(signs, start) if sign in "+-~") if is_exact else (first,):
        side = review.side_at(index)
        if not is_exact or review.functions.get((hunk.file.index, side)) is not None or side == REMOVED:
            kind, name = review.function_at(
                hunk, index, side if review.functions.get((hunk.file.index, side)) else ADDED
            )
            if name:
                entry.functions[name] = kind
    return entry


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


def _read_near(pager: Pager, diff: Buffer, index: int, job: Job[Any]) -> None:
    """From the start of the cursor's commit on."""
    review, versions = diff.state(Review), versions_for(pager, diff)
    commit = review.commit_at(index)
    hunks = review.hunks[bisect_right(review.hunks, commit.index, key=lambda hunk: hunk.index) if commit else 0 :]
    for count, (_, same_file) in enumerate(groupby(hunks, lambda hunk: hunk.file.index)):
        if job.is_cancelled or count >= _MOST_FILES_READ:
            return
        its_hunks = list(same_file)
        read_functions(versions, diff, its_hunks[0], ADDED)
        # Only a removal with nothing in its place can be of a function that the new side lacks.
        if any(re.search(r"---(?![-+])", hunk.signs) for hunk in its_hunks):
            read_functions(versions, diff, its_hunks[0], REMOVED)


def show_outline(pager: Pager, _: int) -> Iterator[None]:
    origin, buffer, view = pager.spot(), pager.buffer, pager.view
    diff, index, _side = in_diff(buffer, view.cursor[0])
    document, deadline = diff.document, time.monotonic() + 1
    # Of a long history, what has been read so far is listed.
    yield from pager.until(
        lambda: document.is_scanned or (time.monotonic() > deadline and len(document.scan.painted) > index)
    )
    annotate(diff, document.scan.notes)
    job = pager.start("finding functions", lambda job: _read_near(pager, diff, index, job))
    job.join(_SECONDS_TO_WAIT)
    is_complete, choices = job.is_done, _choices(diff)
    if not choices:
        raise InputError(document.scan.error or "there are no commits or changes here")

    def show(index: int) -> None:
        is_hunk = diff.state(Review).hunk_at(index) is not None
        pager.pane.aim((from_diff(buffer, index), 0), min(4, view.height // 3) if is_hunk else 0)

    def accept(index: int) -> None:
        job.cancel()
        pager.remember(origin)
        show(index)

    def restore() -> None:
        job.cancel()
        view.top, view.cursor = origin.top, origin.cursor

    def bring_up_to_date() -> Iterator[None]:
        while job.is_running:
            yield
        if picker.is_open and not job.is_cancelled:
            chosen, picker.on_move = picker.chosen, lambda _: None
            picker.replace(_choices(diff))
            picker.move_to(
                next((place for place, each in enumerate(picker.matches) if chosen and each.value == chosen.value), 0)
            )
            picker.on_move = show

    picker = Picker("Changes" if document.scan.is_done else "Changes read so far", choices, accept)
    picker.index = max(0, bisect_right(choices, index, key=lambda choice: choice.value) - 1)
    picker.on_move, picker.on_cancel = show, restore
    picker.hint = "type to filter, as by barrier · enter goes there · esc goes back"
    pager.mode = picker
    if not is_complete:
        pager.background.append(bring_up_to_date())


FEATURE = Feature("Diffs", [bind("o", "list the commits, files and hunks", show_outline, when=is_diff)])

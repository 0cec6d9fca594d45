"""Opens the list of a diff's changes, and brings it up to date as its files' functions are found."""

from __future__ import annotations

import re
import time
from bisect import bisect_right
from collections import deque
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from hlview.errors import InputError
from hlview.syntax.notes import ADDED, REMOVED, Hunk, Note
from hlview.tui.commands.diffs import is_diff, read_functions, versions_for
from hlview.tui.features import Feature, bind
from hlview.tui.model.buffer import Buffer
from hlview.tui.model.change_list import choices_for
from hlview.tui.model.jobs import Job
from hlview.tui.model.picker import Choice, Picker
from hlview.tui.model.review import Review, annotate
from hlview.tui.model.sides import from_diff, in_diff
from hlview.tui.pager import Pager

# The list waits this long for the functions of the files near the cursor, and is then brought up to date later.
_SECONDS_TO_WAIT = 0.06
_SECONDS_FOR_THE_END, _SECONDS_FOR_MORE = 1.0, 0.15
_MOST_FILES_READ = 100
# A longer list opens with so many entries around the cursor, and the others follow.
_FIRST_ENTRIES = 500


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


def _around(notes: list[Note], index: int) -> list[Note]:
    """From a commit or a file somewhat before the line."""
    place = bisect_right(notes, index, key=lambda note: note.index)
    first = max(0, place - _FIRST_ENTRIES // 2) if len(notes) > _FIRST_ENTRIES else 0
    first = next((at for at in range(first, place) if not isinstance(notes[at], Hunk)), first)
    return notes[first : first + _FIRST_ENTRIES]


def show_outline(pager: Pager, _: int) -> Iterator[None]:
    origin, buffer, view = pager.spot(), pager.buffer, pager.view
    diff, index, _side = in_diff(buffer, view.cursor[0])
    document, start = diff.document, time.monotonic()

    def has_enough() -> bool:
        """Of a long history, what has been read so far is listed."""
        patience = _SECONDS_FOR_THE_END if document.is_loaded else _SECONDS_FOR_MORE
        return document.is_scanned or (time.monotonic() > start + patience and len(document.scan.painted) > index)

    yield from pager.until(has_enough)
    annotate(diff, document.scan.notes)
    notes, lists = list(diff.state(Review).notes), deque[list[Choice[int]]](maxlen=1)

    def work(job: Job[Any]) -> None:
        if len(notes) > _FIRST_ENTRIES:
            lists.append(choices_for(diff, notes))
            job.notify()
        _read_near(pager, diff, index, job)
        lists.append(choices_for(diff, notes))

    choices = choices_for(diff, _around(notes, index))
    job = pager.start("finding functions", work)
    job.join(_SECONDS_TO_WAIT * (len(notes) <= _FIRST_ENTRIES))
    choices = lists.pop() if lists else choices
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
        while picker.is_open and (job.is_running or lists):
            picker.is_filling = job.is_running
            if lists:
                chosen, picker.on_move = picker.chosen, lambda _: None
                picker.replace(lists.pop())
                same = (place for place, each in enumerate(picker.matches) if chosen and each.value == chosen.value)
                picker.move_to(next(same, 0))
                picker.on_move = show
            elif picker.is_filling:
                yield
        picker.is_filling = False

    picker = Picker("Changes" if document.scan.is_done else "Changes read so far", choices, accept)
    # A hunk is listed at its first change, but begins at its header.
    here = max(index, hunk.first_change) if (hunk := diff.state(Review).hunk_at(index + 1)) else index
    picker.index = max(0, bisect_right(choices, here, key=lambda choice: choice.value) - 1)
    picker.on_move, picker.on_cancel = show, restore
    picker.hint = "type to filter, as by barrier · enter goes there · esc goes back"
    pager.mode = picker
    pager.background.append(bring_up_to_date())


FEATURE = Feature("Diffs", [bind("o", "list the commits, files and hunks", show_outline, when=is_diff)])

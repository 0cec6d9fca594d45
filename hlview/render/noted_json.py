"""The JSON keys for what a diff or a blame says about a line."""

from __future__ import annotations

import json

from hlview.base.patterns import pattern
from hlview.render.margins import blame_in, numbers_of
from hlview.structure.excerpts import Excerpt
from hlview.syntax.notes import Blamed, Hunk, Noted

# The kinds of changed words, which are the second and the first variant.
_CHANGED = {"removed": "[\u0200-\u02ff]++", "added": "[\u0100-\u01ff]++"}


def with_notes(excerpt: Excerpt, lines: list[str], more: str) -> tuple[list[str], list[str]]:
    """The encoded lines, with a blame's margins put back; and for each line, `more` and its own keys."""
    spans, first = excerpt.spans, excerpt.number - 1
    keys: list[dict[str, object]] = [{} for _ in lines]
    painted = spans.painted().split("\n")
    for note in spans.covering if isinstance(spans, Noted) else ():
        if not isinstance(note, Hunk | Blamed):
            continue
        olds, news = numbers_of(note) if isinstance(note, Hunk) else ([], [])
        for index in range(max(first, note.index), min(first + len(lines), note.end)):
            line, offset = index - first, index - note.index
            if isinstance(note, Hunk):
                keys[line] = {
                    "path": note.file.path,
                    "old_line": olds[offset] or None,
                    "new_line": news[offset] or None,
                }
                keys[line] |= _changed_words(painted[line])
            else:
                margin = note.margins[offset][0]
                blame, number = blame_in(margin)
                keys[line] = {
                    "commit": blame.commit,
                    "author": blame.author,
                    "date": blame.date,
                    "new_line": int(number or 0),
                }
                lines[line] = json.dumps(margin)[1:-1] + lines[line]
    return lines, [more + ", " + json.dumps(each)[1:-1] if each else more for each in keys]


def _changed_words(painted: str) -> dict[str, object]:
    """The first and the last column of each."""
    found = {
        key: [[run.start() + 1, run.end()] for run in pattern(kinds).finditer(painted)]
        for key, kinds in _CHANGED.items()
    }
    return {key: runs for key, runs in found.items() if runs}

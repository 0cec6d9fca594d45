"""Expands a line in place, and sets the flags that decide which branches are live."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import Any

from hlview.base.settings import Settings
from hlview.errors import InputError, UsageError
from hlview.source.short_paths import short_path
from hlview.structure.preprocessor.given import check_arch, check_defines, name_of
from hlview.tui.commands.found import subject_at
from hlview.tui.features import Feature, bind
from hlview.tui.model.jobs import Job
from hlview.tui.model.modes import Prompt
from hlview.tui.model.subject import Subject
from hlview.tui.pager import Pager

_MOST_ROWS = 1000
_MOST_LINES = 200


def expand_line(pager: Pager, count: int) -> Iterator[None]:
    buffer, first = pager.buffer, pager.view.cursor[0]
    if not count and first in buffer.notes:
        del buffer.notes[first]
        return
    indexes = range(first, min(first + min(count or 1, _MOST_LINES), len(buffer.document.text)))
    subjects = {index: subject_at(pager, (index, 0)) for index in indexes}
    width = pager.view.width
    notes, message = yield from pager.wait_for("expanding", lambda job: _expansions(subjects, width, job))
    if not notes:
        raise InputError(message or f"no macro of the project is on {'these lines' if count > 1 else 'this line'}")
    buffer.notes.update(notes)
    pager.say(message)
    view = pager.view
    room_above = max(2, view.height - 1 - len(notes.get(first, ())))
    if view.rows_above_cursor() > room_above:
        pager.pane.aim(view.cursor, rows_above=room_above)


def _expansions(
    subjects: dict[int, Subject], width: int, job: Job[Any]
) -> tuple[dict[int, list[tuple[str, str]]], str]:
    """The rows for each line's index, and what is in doubt."""
    from hlview.project.expansion import expansion_of, in_statements
    from hlview.render.snippets import snippet_lines

    notes, views = {}, {}
    messages: list[str] = []
    taken = 0
    for index, subject in subjects.items():
        if job.is_cancelled or not subject.place or index < taken:
            continue
        if subject.path not in views:
            views[subject.path] = subject.macro_view()
        view = views[subject.path]
        expansion = expansion_of(view, subject.place.line)
        messages += *subject.warnings, expansion.doubt
        if expansion.macros:
            taken = index + 1 + expansion.end - expansion.line
            rows = in_statements(expansion.text) if len(expansion.text) > width else [expansion.text]
            if len(rows) > _MOST_ROWS:
                rows[_MOST_ROWS:] = [f"// … {len(rows) - _MOST_ROWS} more lines; --expand prints them all"]
            notes[index] = snippet_lines("\n".join(rows), view.code_language(expansion.line), view.settings)
    return notes, next(filter(None, messages), "")


class _Start:
    """The flags that the pager was started with."""

    settings: Settings | None = None


def change_flags(pager: Pager, _: int) -> None:
    """What is typed adds to the flags so far, so that a new architecture keeps the rest."""
    start = pager.state(_Start)
    first = start.settings = start.settings or pager.settings

    def accept(text: str) -> None:
        earlier = pager.settings if text.strip() else first.but(arch=None)
        pager.settings = pager.settings.but(**_flags_in(text, earlier))
        for pane in pager.panes:
            pane.buffer.notes.clear()
        pager.rescan()
        if unseen := _unseen_flags(pager.settings):
            pager.say(" ".join(filter(None, (pager.settings.arch, "--exact" * pager.settings.exact, *unseen))))

    pager.mode = Prompt("flags to add (sm_90 --exact -DN=4; none resets): ", pager.histories["arch"], accept)


def _unseen_flags(settings: Settings) -> list[str]:
    """Those that the status line has no room for."""
    macros = [*(f"-D{each}" for each in settings.defines), *(f"-U{each}" for each in settings.undefines)]
    return [*macros, *(f"-I{short_path(each)}" for each in settings.include), *settings.compiler_flags]


def _flags_in(text: str, earlier: Settings) -> dict[str, object]:
    from hlview.project.commands import words_of

    arch, exact, include = earlier.arch, earlier.exact, []
    macros: dict[str, str | None] = {name_of(define): define for define in earlier.defines}
    macros |= dict.fromkeys(earlier.undefines)
    database, passed = earlier.compile_commands, list(earlier.compiler_flags)
    for word in words_of(
        re.sub(r"(?<!\S)(?:(-[DUI]|--compile-commands|--compiler-flag)[=\s]\s*|--arch[=\s]\s*)", r"\1", text)
    ):
        if word.lstrip("-") in ("exact", "no-exact"):
            exact = "no" not in word
        elif word.startswith(("-D", "-U")):
            check_defines([word[2:]])
            macros[name_of(word[2:])] = word[2:] if word[1] == "D" else None
        elif word.startswith("-I"):
            if not os.path.isdir(folder := os.path.expanduser(word[2:])):
                raise UsageError(f"'{word[2:]}' is not a folder")
            include.append(os.path.abspath(folder))
        elif word.startswith("--compile-commands"):
            database = os.path.expanduser(word.removeprefix("--compile-commands"))
            if not os.path.exists(database):
                raise UsageError(f"there is no database '{database}'")
        elif word.startswith("--compiler-flag"):
            passed.append(word.removeprefix("--compiler-flag"))
        elif word.startswith("-"):
            raise UsageError(f"unknown flag '{word}'; --compiler-flag before it passes it to the compiler")
        else:
            arch = check_arch(word)
    return {
        "arch": arch,
        "archs": (arch,) if arch else (),
        "exact": exact,
        "compile_commands": database,
        "compiler_flags": tuple(filter(None, passed)),
        "defines": tuple(define for define in macros.values() if define is not None),
        "undefines": tuple(name for name, define in macros.items() if define is None),
        "include": tuple(dict.fromkeys((*include, *earlier.include))),
    }


FEATURE = Feature(
    "Kernels",
    [
        bind("E", "expand this line's macros, or take that away", expand_line),
        bind("A", "choose the architecture and flags, for dimming", change_flags),
    ],
)

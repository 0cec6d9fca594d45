"""Buffers that are lists of places, and the place that each of their lines stands for."""

from __future__ import annotations

import os
from collections.abc import Generator
from typing import TYPE_CHECKING

from hlview.errors import InputError
from hlview.source.places import Place
from hlview.tui.model.buffer import Buffer
from hlview.tui.model.document import EVERYTHING, Document
from hlview.tui.pager import Pager

if TYPE_CHECKING:
    from hlview.project.locations import Locator

_LANGUAGE = "locations"


class _List:
    """What is known of such a buffer."""

    folder: str | None = None
    # When the command line gave the places, one for each line.
    given: list[Place] | None = None
    locator: tuple[Document, Locator] | None = None


def list_of_output(pager: Pager, title: str, text: str, folder: str) -> Buffer:
    buffer = pager.buffer_of(title, text, language=_LANGUAGE)
    buffer.state(_List).folder = folder
    return buffer


def list_of_places(pager: Pager, places: list[Place]) -> Buffer:
    from hlview.project.locations import quoted_lines

    buffer = list_of_output(pager, f"{len(places)} places", quoted_lines(places, pager.settings.encoding), "")
    buffer.state(_List).given = places
    return buffer


def is_list(buffer: Buffer) -> bool:
    return buffer.document.scan.traits.is_tool_output or buffer.state(_List).folder is not None


def in_list(pager: Pager) -> bool:
    return is_list(pager.buffer) and not pager.tree.has_focus


def locator_of(pager: Pager, buffer: Buffer) -> Locator:
    state = buffer.state(_List)
    if state.locator is None or state.locator[0] is not buffer.document:
        from hlview.project.locations import Locator

        # git starts its pager at the top of the repository, and says where the user was.
        beside = [os.path.dirname(buffer.path)] * buffer.document.is_file
        folders = [state.folder] if state.folder else [os.environ.get("GIT_PREFIX", ""), "", *beside]
        state.locator = buffer.document, Locator(list(dict.fromkeys(folders)), pager.settings.encoding)
    return state.locator[1]


def place_at(pager: Pager, buffer: Buffer, index: int) -> Place | None:
    """Never waits, so it raises `NotFound` where the project would have to be searched."""
    if index >= len(buffer.document.text):
        return None
    given = buffer.state(_List).given
    return given[index] if given else locator_of(pager, buffer).place_at(buffer.document.text, index)


def found_place(pager: Pager, buffer: Buffer, index: int) -> Generator[None, None, Place]:
    from hlview.project.locations import NotFound

    try:
        place = place_at(pager, buffer, index)
    except NotFound:
        locator = locator_of(pager, buffer)
        yield from pager.wait_for("searching", lambda job: locator.list_project(lambda: job.is_cancelled))
        place = place_at(pager, buffer, index)
    if place is None:
        raise InputError("this line names no place; ] goes to the next that does")
    return place


def stop_after(pager: Pager, buffer: Buffer, index: int, steps: int) -> Generator[None, None, int | None]:
    """Among the lines that have come so far. More steps than there are stops end at the last."""
    from hlview.project.locations import role_of_stop

    document, given, direction = buffer.document, buffer.state(_List).given, 1 if steps > 0 else -1
    found = None
    while steps and (index := index + direction) >= 0:
        while not document.has_line(index):
            document.want(EVERYTHING)
            yield
        if index >= len(document.text):
            break
        if (given or role_of_stop(document.text, index)) and (buffer is not pager.buffer or pager.view.is_shown(index)):
            found, steps = index, steps - direction
        yield from pager.breathe()
    return found

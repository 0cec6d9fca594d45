"""A tool's output as a list of places: the one at the cursor shows in a second pane, and keys open and step."""

from __future__ import annotations

import os
from collections.abc import Generator, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from hlview.base.stand_ins import one_line
from hlview.errors import InputError
from hlview.source.places import Place
from hlview.tui.commands.results import jump
from hlview.tui.features import Command, Feature, bind
from hlview.tui.model.buffer import Buffer
from hlview.tui.model.document import EVERYTHING
from hlview.tui.model.modes import Task
from hlview.tui.model.pane import Pane, Spot
from hlview.tui.model.picker import Picker
from hlview.tui.pager import Pager

if TYPE_CHECKING:
    from hlview.project.locations import Locator

_LANGUAGE = "locations"
_ROLE = _TINT = "location"


class _List:
    """Of a buffer that is such a list."""

    folder: str | None = None
    locator: Locator | None = None
    # When the command line gave the places, one for each line.
    given: list[Place] | None = None


class _Following:
    # The list and the line that the second pane was last turned to, and the buffer that was tinted for it.
    shown: tuple[Buffer, object, int] | None = None
    tinted: Buffer | None = None
    had_pane = is_declined = is_searching = False
    # Where in its list the place that was last opened stands.
    opened_from: Spot | None = None


def show_locations(pager: Pager, title: str, text: str, folder: str = "") -> None:
    """Shows a tool's output, at its first error. Relative paths in it start from `folder`."""
    from hlview.project.locations import is_stop

    buffer = pager.buffer_of(title, text, language=_LANGUAGE)
    buffer.state(_List).folder = folder
    pager.remember()
    pager.show(buffer)
    lines = buffer.document.text
    stops = [index for index in range(min(len(lines), 10_000)) if is_stop(lines, index)]
    errors = (index for index in stops if "error" in lines[index])
    pager.pane.aim((next(errors, stops[0] if stops else 0), 0))
    pager.state(_Following).is_declined = False


def _list_the_arguments(pager: Pager) -> None:
    places = [place for place in pager.places if os.path.isfile(place.path)]
    if sum(bool(place.line) for place in places) < 2 or len(places) < len(pager.places):
        return
    from hlview.project.locations import quoted_line

    encoding = pager.settings.encoding
    text = "".join(quoted_line(place, encoding).replace("\n", " ").replace("\r", " ") + "\n" for place in places)
    buffer = pager.buffer_of(f"{len(places)} places", text, language=_LANGUAGE)
    buffer.state(_List).given = places
    pager.buffer.marked, pager.tree.is_visible = pager.settings.highlighted, False
    pager.show(buffer)


def _is_list(buffer: Buffer) -> bool:
    state = buffer.state(_List)
    return buffer.document.scan.language == _LANGUAGE or state.given is not None or state.folder is not None


def _in_list(pager: Pager) -> bool:
    return _is_list(pager.buffer) and not pager.tree.has_focus


def _locator(pager: Pager, buffer: Buffer) -> Locator:
    state = buffer.state(_List)
    if state.locator is None:
        from hlview.project.locations import Locator

        # git starts its pager at the top of the repository, and says where the user was.
        beside = [os.path.dirname(buffer.path)] * buffer.document.is_file
        folders = [state.folder] if state.folder else [os.environ.get("GIT_PREFIX", ""), "", *beside]
        state.locator = Locator(list(dict.fromkeys(folders)), pager.settings.encoding)
    return state.locator


def _place_at(pager: Pager, buffer: Buffer, index: int) -> Place | None:
    if index >= len(buffer.document.text):
        return None
    given = buffer.state(_List).given
    return given[index] if given else _locator(pager, buffer).place_at(buffer.document.text, index)


def _is_stop(buffer: Buffer, index: int) -> bool:
    from hlview.project.locations import is_stop

    return bool(buffer.state(_List).given) or is_stop(buffer.document.text, index)


def _follow_cursor(pager: Pager) -> None:
    state, preview = pager.state(_Following), pager.pane_for(_ROLE)
    if isinstance(pager.mode, Picker) and pager.mode.job:
        state.opened_from = None  # That is the last list now.
    state.is_declined = state.is_declined or (state.had_pane and preview is None)
    if not any(_is_list(pane.buffer) for pane in pager.panes):
        if state.shown or preview:
            _stop_following(pager, preview)
    elif _in_list(pager) and pager.pane is not preview and len(pager.document.text):
        buffer, index = pager.buffer, pager.view.cursor[0]
        buffer.place_of = lambda position: _place_at(pager, buffer, position[0])
        if state.shown != (buffer, buffer.document, index) and not state.is_declined:
            state.shown = buffer, buffer.document, index
            _preview(pager, buffer, index)
    state.had_pane = pager.pane_for(_ROLE) is not None


def _stop_following(pager: Pager, preview: Pane | None) -> None:
    state = pager.state(_Following)
    state.shown, state.had_pane = None, False
    _tint(pager, None, 0)
    if preview:
        preview.role = ""
        pager.close_pane(preview)


def _tint(pager: Pager, buffer: Buffer | None, index: int) -> None:
    state = pager.state(_Following)
    if state.tinted:
        state.tinted.tints.pop(_TINT, None)
    state.tinted = buffer
    if buffer:
        buffer.tints[_TINT] = (index,)


def _preview(pager: Pager, listing: Buffer, index: int) -> None:
    from hlview.project.locations import NotFound

    _tint(pager, None, 0)
    try:
        place = _place_at(pager, listing, index)
    except NotFound as error:
        _search_in_background(pager, listing, error.path)
        return
    except InputError as error:
        pager.say(one_line(str(error)))
        return
    if place is None:
        return
    with suppress(InputError):  # There may be no room for another pane.
        pane = pager.beside(pager.buffer_for(place.path), _ROLE)
        pager.unvisited.pop(pane.buffer.path, None)
        pane.aim((max(0, place.line - 1), max(0, place.column - 1)), rows_above=pane.view.height // 2)
        _tint(pager, pane.buffer, place.line - 1)
        listing.tints[_TINT] = (index,)
        if pager.view.cursor[0] != index:  # The list has just lost rows to the new pane.
            _go_to(pager, index)


def _search_in_background(pager: Pager, listing: Buffer, path: str) -> None:
    state, locator = pager.state(_Following), _locator(pager, listing)
    if state.is_searching:
        state.shown = None
        return
    state.is_searching = True

    def search() -> None:
        try:
            locator.search_for(path, bool)
        finally:
            state.is_searching, state.shown = False, None

    pager.in_thread(search)


def _found_place(pager: Pager, listing: Buffer, index: int) -> Generator[None, None, Place]:
    from hlview.project.locations import NotFound

    try:
        place = _place_at(pager, listing, index)
    except NotFound as error:
        locator, path = _locator(pager, listing), error.path
        yield from pager.wait_for("searching", lambda job: locator.search_for(path, lambda: job.is_cancelled))
        place = _place_at(pager, listing, index)
    if place is None:
        raise InputError("this line names no place; ] goes to the next that does")
    return place


def open_place(pager: Pager, _: int) -> Iterator[None]:
    origin = pager.spot()
    place = yield from _found_place(pager, origin.buffer, origin.cursor[0])
    _stop_following(pager, pager.pane_for(_ROLE))
    pager.state(_Following).opened_from = origin
    yield from jump(pager, place, origin)
    pager.say(") and ( step through the list · ctrl+o goes back to it")


def _next_stop(pager: Pager, buffer: Buffer, index: int, direction: int) -> Generator[None, None, int | None]:
    """Among the lines that have come so far."""
    document = buffer.document
    while (index := index + direction) >= 0:
        while not document.has_line(index):
            document.want(EVERYTHING)
            yield
        if index >= len(document.text):
            return None
        if _is_stop(buffer, index) and (buffer is not pager.buffer or pager.view.is_shown(index)):
            return index
        yield from pager.breathe()
    return None


def _counted_stop(pager: Pager, buffer: Buffer, index: int, steps: int) -> Generator[None, None, int | None]:
    """A count that reaches past the last stop ends there."""
    found = None
    for _ in range(abs(steps)):
        following = yield from _next_stop(pager, buffer, index, 1 if steps > 0 else -1)
        if following is None:
            break
        found = index = following
    return found


def _go_to(pager: Pager, index: int) -> None:
    pager.view.go_to((index, 0), rows_above=min(3, pager.view.height // 4))
    pager.state(_Following).is_declined = False


def _wait_for_stop(pager: Pager, buffer: Buffer, after: int) -> Iterator[None]:
    """Goes to the next one when the tool writes it, unless a key comes first."""
    while True:
        count, is_over = len(buffer.document.text), buffer.document.is_loaded
        if (index := (yield from _next_stop(pager, buffer, after, 1))) is not None:
            pager.say("")
            _go_to(pager, index)
            return
        if is_over:
            pager.say("no more locations")
            return
        after = count - 1
        yield


def _step(direction: int) -> Command:
    def command(pager: Pager, count: int) -> Iterator[None]:
        buffer, start = pager.buffer, pager.view.cursor[0]
        index = yield from _counted_stop(pager, buffer, start, direction * (count or 1))
        if index is not None:
            _go_to(pager, index)
        elif direction > 0 and not buffer.document.is_loaded:
            pager.say("waiting for the next location")
            pager.follow_up = _wait_for_stop(pager, buffer, start)
        else:
            pager.say(f"no {'more' if direction > 0 else 'earlier'} locations")

    return command


def _step_from_file(direction: int) -> Command:
    def command(pager: Pager, count: int) -> Iterator[None]:
        state = pager.state(_Following)
        origin = state.opened_from
        assert origin is not None
        listing = pager.buffer_for(origin.buffer.path) if origin.buffer.is_released else origin.buffer
        index = yield from _counted_stop(pager, listing, origin.cursor[0], direction * (count or 1))
        if index is None:
            more = "more" + " yet" * (not listing.document.is_loaded)
            raise InputError(f"{listing.title}: no {more if direction > 0 else 'earlier'}")
        state.opened_from = origin._replace(top=(max(0, index - 3), 0), cursor=(index, 0))
        place = yield from _found_place(pager, listing, index)
        # Going back leads to the list, at this line, however many steps were taken.
        pager.jumps = [spot for spot in pager.jumps if spot != origin]
        yield from jump(pager, place, state.opened_from)
        pager.say(one_line(listing.document.text[index][:500]))

    return command


def _move(direction: int) -> Command:
    def command(pager: Pager, count: int) -> Task:
        pager.view.move_cursor(direction * (count or 1))
        return None

    return command


def _after_opening(pager: Pager) -> bool:
    return pager.state(_Following).opened_from is not None and not _in_list(pager)


FEATURE = Feature(
    "In a compiler's or a search's output",
    [
        bind("enter O", "open the place at the cursor", open_place, when=_in_list),
        bind("] )", "the next error, warning or match", _step(1), when=_in_list),
        bind("[ (", "the previous one", _step(-1), when=_in_list),
        bind("j down", "the next line", _move(1), when=_in_list),
        bind("k up", "the previous line", _move(-1), when=_in_list),
        bind(")", "from the opened file, open the next", _step_from_file(1), when=_after_opening),
        bind("(", "from the opened file, open the previous", _step_from_file(-1), when=_after_opening),
    ],
    on_start=_list_the_arguments,
    on_update=_follow_cursor,
)

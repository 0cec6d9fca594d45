"""The second pane, which shows the place that the cursor is on in a list."""

from contextlib import suppress

from hlview.errors import InputError
from hlview.tui.locations.lists import in_list, is_list, locator_of, place_at
from hlview.tui.model.buffer import Buffer
from hlview.tui.model.document import Document
from hlview.tui.pager import Pager

_ROLE = _TINT = "location"


class _Preview:
    # The list and the line that the pane was last turned to.
    shown: tuple[Document, int] | None = None
    tinted: tuple[Buffer, ...] = ()
    was_open = is_declined = is_searching = False


def follow_cursor(pager: Pager) -> None:
    state, pane = pager.state(_Preview), pager.pane_for(_ROLE)
    state.is_declined = state.is_declined or (state.was_open and pane is None)
    if not any(is_list(each.buffer) for each in pager.panes):
        close(pager)
    elif in_list(pager) and pager.pane is not pane and len(pager.document.text):
        listing, index = pager.buffer, pager.view.cursor[0]
        listing.is_kept = True
        listing.place_of = lambda position: place_at(pager, listing, position[0])
        if state.shown != (listing.document, index):
            state.shown = listing.document, index
            _untint(state)
            if not state.is_declined:
                _show(pager, listing, index)
    state.was_open = pager.pane_for(_ROLE) is not None


def go_to(pager: Pager, index: int) -> None:
    """Moves the list's cursor, with room under it for what a message quotes. A closed pane opens again."""
    pager.view.go_to((index, 0), rows_above=min(3, pager.view.height // 4))
    pager.state(_Preview).is_declined = False


def close(pager: Pager) -> None:
    state = pager.state(_Preview)
    state.shown, state.was_open = None, False
    _untint(state)
    if pane := pager.pane_for(_ROLE):
        pane.role = ""  # It stays if it is the last.
        pager.close_pane(pane)


def _untint(state: _Preview) -> None:
    for buffer in state.tinted:
        buffer.tints.pop(_TINT, None)
    state.tinted = ()


def _show(pager: Pager, listing: Buffer, index: int) -> None:
    from hlview.project.locations import NotFound

    try:
        place = place_at(pager, listing, index)
    except NotFound:
        _search_in_background(pager, listing)
        return
    except InputError as error:
        pager.say(str(error))
        return
    if place is None:
        return
    with suppress(InputError):  # There may be no room for another pane.
        pane = pager.beside(pager.buffer_for(place.path), _ROLE)
        pager.unvisited.pop(pane.buffer.path, None)
        pane.aim((max(0, place.line - 1), max(0, place.column - 1)), rows_above=pane.view.height // 2)
        pane.buffer.tints[_TINT], listing.tints[_TINT] = (place.line - 1,), (index,)
        pager.state(_Preview).tinted = pane.buffer, listing
        if pager.view.cursor[0] != index:  # The list has just lost rows to the new pane.
            go_to(pager, index)


def _search_in_background(pager: Pager, listing: Buffer) -> None:
    state, locator = pager.state(_Preview), locator_of(pager, listing)

    def search() -> None:
        locator.list_project(lambda: False)
        state.is_searching, state.shown = False, None

    if not state.is_searching:
        state.is_searching = True
        pager.in_thread(search)

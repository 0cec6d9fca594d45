"""A tool's output as a list of places: opening them, and stepping through them."""

from collections.abc import Iterator
from functools import partial

from hlview.errors import InputError
from hlview.source.places import make_a_list
from hlview.tui.commands.results import jump
from hlview.tui.features import Command, Feature, bind
from hlview.tui.locations import preview
from hlview.tui.locations.lists import found_place, in_list, is_list, list_of_output, list_of_places, stop_after
from hlview.tui.locations.stops import Stops, message_in
from hlview.tui.model.buffer import Buffer
from hlview.tui.model.pane import Spot
from hlview.tui.model.picker import Picker
from hlview.tui.pager import Pager

_LINES_SEARCHED_FOR_AN_ERROR = 10_000


class _Opened:
    """Where in its list the place that was last opened stands."""

    origin: Spot | None = None


def show_locations(pager: Pager, title: str, text: str, folder: str = "") -> None:
    """Shows a tool's output, at its first error. Relative paths in it start from `folder`."""
    from hlview.project.locations import first_stop

    pager.remember()
    pager.show(list_of_output(pager, title, text, folder))
    preview.go_to(pager, first_stop(pager.document.text, _LINES_SEARCHED_FOR_AN_ERROR))


def _list_the_arguments(pager: Pager) -> None:
    places = pager.places
    if make_a_list(places):
        pager.buffer.marked, pager.tree.is_visible = pager.settings.highlighted, False
        pager.show(list_of_places(pager, places))


def _on_update(pager: Pager) -> None:
    if isinstance(pager.mode, Picker) and pager.mode.job:
        pager.state(_Opened).origin = None  # `)` and `(` belong to that list now.
    preview.follow_cursor(pager)
    for listing in filter(is_list, (pane.buffer for pane in pager.panes)):
        stops = listing.state(Stops)
        listing.describe = partial(stops.described, listing)
        if stops.count_more(listing.document):
            pager.notify()


def list_stops(pager: Pager, _: int) -> Iterator[None]:
    document, stops, origin = pager.document, pager.buffer.state(Stops), pager.spot()
    while stops.count_more(document):
        yield from pager.breathe()
    if not (choices := stops.choices(document)):
        raise InputError("no errors, warnings or matches" + " yet" * (not document.is_loaded))

    def accept(index: int) -> None:
        pager.remember(origin)
        preview.go_to(pager, index)

    picker = Picker("Locations" if document.is_loaded else "Locations so far", choices, accept)
    picker.on_move, picker.on_cancel = partial(preview.go_to, pager), pager.undoer()
    picker.hint = "type to filter · enter goes there · esc goes back"
    pager.mode = picker
    picker.move_to(next((place for place, each in enumerate(choices) if each.value == origin.cursor[0]), 0))


def open_place(pager: Pager, _: int) -> Iterator[None]:
    origin = pager.spot()
    place = yield from found_place(pager, origin.buffer, origin.cursor[0])
    preview.close(pager)
    pager.state(_Opened).origin = origin
    yield from jump(pager, place, origin)
    _say_why_here(pager, origin.buffer, origin.cursor[0], ") and ( step on · ctrl+o goes back")


def _say_why_here(pager: Pager, listing: Buffer, index: int, *hints: str) -> None:
    """A match is the very line that shows, so only a tool's message is repeated."""
    from hlview.project.locations import role_of_stop

    lines = listing.document.text
    is_message = role_of_stop(lines, index) != "match"
    pager.say(" · ".join([message_in(lines[index])] * is_message + list(hints)))


def _step(direction: int) -> Command:
    def command(pager: Pager, count: int) -> Iterator[None]:
        buffer, start = pager.buffer, pager.view.cursor[0]
        index = yield from stop_after(pager, buffer, start, direction * (count or 1))
        if index is not None:
            preview.go_to(pager, index)
        elif direction > 0 and not buffer.document.is_loaded:
            pager.say("waiting for the next location")
            pager.follow_up = _wait_for_stop(pager, buffer, start)
        else:
            pager.say(f"no {'more' if direction > 0 else 'earlier'} locations")

    return command


def _wait_for_stop(pager: Pager, buffer: Buffer, after: int) -> Iterator[None]:
    """Goes to the next one when the tool writes it, unless a key comes first."""
    while True:
        count, is_over = len(buffer.document.text), buffer.document.is_loaded
        index = yield from stop_after(pager, buffer, after, 1)
        if index is not None:
            preview.go_to(pager, index)
        if index is not None or is_over:
            pager.say("no more locations" * (index is None))
            return
        after = count - 1
        yield


def _step_from_file(direction: int) -> Command:
    def command(pager: Pager, count: int) -> Iterator[None]:
        state = pager.state(_Opened)
        origin = state.origin
        assert origin is not None
        listing = origin.buffer
        index = yield from stop_after(pager, listing, origin.cursor[0], direction * (count or 1))
        if index is None:
            more = "more" + " yet" * (not listing.document.is_loaded)
            raise InputError(f"{listing.title}: no {more if direction > 0 else 'earlier'}")
        state.origin = origin._replace(top=(max(0, index - 3), 0), cursor=(index, 0))
        place = yield from found_place(pager, listing, index)
        # Going back leads to the list, at this line, however many steps were taken.
        pager.jumps = [spot for spot in pager.jumps if spot != origin]
        yield from jump(pager, place, state.origin)
        _say_why_here(pager, listing, index)

    return command


def _move(direction: int) -> Command:
    return lambda pager, count: pager.view.move_cursor(direction * (count or 1))


def _after_opening(pager: Pager) -> bool:
    return pager.state(_Opened).origin is not None and not in_list(pager)


FEATURE = Feature(
    "In a compiler's or a search's output",
    [
        bind("enter O", "open the place at the cursor", open_place, when=in_list),
        bind("]", "the next error, warning or match", _step(1), when=in_list),
        bind("[", "the previous one", _step(-1), when=in_list),
        bind("o", "list them, the errors first", list_stops, when=in_list),
        bind(")", "", _step(1), when=in_list),
        bind("(", "", _step(-1), when=in_list),
        bind("j down", "", _move(1), when=in_list),
        bind("k up", "", _move(-1), when=in_list),
        bind(")", "", _step_from_file(1), when=_after_opening),
        bind("(", "", _step_from_file(-1), when=_after_opening),
    ],
    on_start=_list_the_arguments,
    on_update=_on_update,
)

"""Scrolling, going to a line, marks and the cursor."""

from collections.abc import Callable, Iterator

from hlview.tui.features import Command, Feature, bind
from hlview.tui.model import words
from hlview.tui.model.brackets import partner_of
from hlview.tui.model.document import EVERYTHING, Document
from hlview.tui.model.modes import NextKey, Task
from hlview.tui.model.viewport import Viewport
from hlview.tui.pager import Pager

_FARTHEST_BRACKET = 50_000


def _scroll(rows: Callable[[int, Viewport], int]) -> Command:
    """`rows` gives the distance from the count and the view."""

    def command(pager: Pager, count: int) -> Iterator[None]:
        view = pager.view
        distance = rows(count, view)
        if pager.document.is_file:
            yield from pager.until_line(view.top[0] + distance + view.height)
        view.scroll(distance)

    return command


def _until_all_shown(pager: Pager) -> Iterator[None]:
    """A pipe may have no end, so for one this means all that it has given so far."""
    yield from pager.until(lambda: pager.document.is_loaded or not pager.document.is_file)
    yield from pager.until(lambda: not pager.pane.filter or pager.pane.filter.is_done)


def go_to_line(pager: Pager, count: int) -> Iterator[None]:
    pager.remember()
    yield from pager.until_line(count + pager.view.height)
    pager.view.go_to((max(0, count - 1), 0), rows_above=0)


def go_to_end(pager: Pager, count: int) -> Iterator[None]:
    if count:
        yield from go_to_line(pager, count)
        return
    pager.remember()
    yield from _until_all_shown(pager)
    pager.view.go_to_end()
    pager.follow_up = stay_at_end(pager)


def stay_at_end(pager: Pager) -> Iterator[None]:
    while True:
        is_last = pager.document.is_loaded
        pager.view.go_to_end()
        if is_last:
            return
        pager.document.want(EVERYTHING)
        yield


def go_to_percent(pager: Pager, count: int) -> Iterator[None]:
    pager.remember()
    yield from _until_all_shown(pager)
    if shown := pager.view.shown:
        pager.view.go_to((shown[max(0, len(shown) * min(count, 100) // 100 - 1)], 0), rows_above=0)


def percent_or_bracket(pager: Pager, count: int) -> Iterator[None]:
    if count:
        yield from go_to_percent(pager, count)
        return
    view, document = pager.view, pager.document
    index, offset = view.cursor
    if index >= len(document.text):
        return
    yield from pager.until(lambda: document.is_scanned or len(document.scan.painted) > index + _FARTHEST_BRACKET)
    text = document.text[index]
    is_on_bracket = text[(words.word_span(text, offset) or (0, 0))[0] :].startswith(tuple(words.BRACKETS))
    if not is_on_bracket and (directive := _next_directive(document, index + 1)):
        view.show((min(directive, len(document.text)) - 1, 0))
        return
    brackets = (start for start, _ in words.stops(text, offset, offset + 1000) if text[start] in words.BRACKETS)
    if partner := partner_of(document, (index, next(brackets, offset)), _FARTHEST_BRACKET):
        view.show(partner)
    else:
        pager.say("no matching bracket")


def _next_directive(document: Document, number: int) -> int:
    """From `#if` to each `#elif` and `#else`, to `#endif` and round again. From any other line, 0."""
    branches = [
        each for line in (number, number - 1) for each in document.facts.regions_at(line) if each.kind == "branch"
    ]
    if opened := next((each for each in branches if each.start <= number <= each.body), None):
        return opened.end and opened.end + 1
    return next((each.group for each in branches if each.end == number - 1), 0)


def _sideways(direction: int) -> Command:
    def command(pager: Pager, count: int) -> None:
        view = pager.view
        widest = max(
            (len(view.line(index).shown) * (2 - view.line(index).shown.isascii()) for index, _ in view.rows()),
            default=0,
        )
        left = view.left + direction * (count or max(1, view.width // 2))
        view.left = max(0, left if left < widest or direction < 0 else view.left)
        view.top = view.top[0], 0

    return command


def _to_word(forward: bool) -> Command:
    def command(pager: Pager, count: int) -> None:
        for _ in range(min(count, 1000) or 1):
            _step_to_word(pager, forward)
        pager.view.reveal()

    return command


def _step_to_word(pager: Pager, forward: bool) -> None:
    view, lines = pager.view, pager.document.text
    first, offset = view.cursor
    place = view.shown.place_of(first)
    for at in (range(place, len(view.shown)) if forward else range(min(place, len(view.shown) - 1), -1, -1))[:1000]:
        index = view.shown[at]
        text = lines[index]
        here = (words.word_span(text, offset) or (0, 0))[0] if index == first else -1 if forward else len(text)
        starts = [
            start
            for start, _ in words.stops(text, here - 2000 * (not forward), here + 2000)
            if (start > here if forward else start < here)
        ]
        if starts:
            view.cursor = index, starts[0] if forward else starts[-1]
            return


def _to_line_edge(at_end: bool) -> Command:
    def command(pager: Pager, _: int) -> None:
        view = pager.view
        if view.shown:
            text = pager.document.text[view.cursor[0]]
            view.cursor = view.cursor[0], (words.word_span(text, len(text) * at_end) or (0, 0))[0]
            view.reveal()

    return command


def set_mark(pager: Pager, _: int) -> None:
    def named(letter: str) -> None:
        pager.marks[letter] = pager.spot()
        pager.say(f"marked {letter}")

    pager.mode = NextKey("set mark: ", named)


def go_to_mark(pager: Pager, _: int) -> None:
    def named(letter: str) -> Task:
        if letter in "^$":
            return (go_to_line if letter == "^" else go_to_end)(pager, 0)
        if (spot := pager.marks.get(letter)) is None:
            pager.say(f"no mark {letter}", is_error=True)
            return None
        pager.remember()
        return pager.return_to(spot)

    pager.mode = NextKey("go to mark: ", named)


FEATURE = Feature(
    "Moving",
    [
        bind("j down enter ctrl+n ctrl+e", "one line down", _scroll(lambda count, _: count or 1)),
        bind("k up ctrl+p ctrl+y ctrl+k", "one line up", _scroll(lambda count, _: -(count or 1))),
        bind(
            "space f pagedown ctrl+f ctrl+v z",
            "one screen down",
            _scroll(lambda count, view: count or view.page(forward=True)),
        ),
        bind("b pageup ctrl+b", "one screen up", _scroll(lambda count, view: -(count or view.page(forward=False)))),
        bind("d ctrl+d", "half a screen down", _scroll(lambda count, view: count or (view.height + 1) // 2)),
        bind("u ctrl+u", "half a screen up", _scroll(lambda count, view: -(count or (view.height + 1) // 2))),
        bind("g < home", "the first line; 123g, line 123", go_to_line),
        bind("G > end", "the last line", go_to_end),
        bind("%", "the matching bracket or #if, #else; 50%, half way", percent_or_bracket),
        bind("p", "50p, half way", go_to_percent),
        bind("right", "scroll right", _sideways(1)),
        bind("left", "scroll left", _sideways(-1)),
        bind("w shift+right", "cursor to the next word", _to_word(forward=True)),
        bind("W shift+left", "cursor to the previous word", _to_word(forward=False)),
        bind("shift+down", "cursor down", lambda pager, count: pager.view.move_cursor(count or 1)),
        bind("shift+up", "cursor up", lambda pager, count: pager.view.move_cursor(-(count or 1))),
        bind("^", "cursor to the line's first word", _to_line_edge(at_end=False)),
        bind("$", "cursor to the line's last word", _to_line_edge(at_end=True)),
        bind("m", "ma sets mark a", set_mark),
        bind("'", "'a goes to mark a; '' to before the last jump", go_to_mark),
    ],
)

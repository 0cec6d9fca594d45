"""Searching and filtering."""

from collections.abc import Iterator

from hlview.tui.features import Command, Feature, bind
from hlview.tui.model import words
from hlview.tui.model.modes import Prompt, Task
from hlview.tui.model.query import Query, typed_query, word_query
from hlview.tui.model.search import Search
from hlview.tui.model.text import Position
from hlview.tui.pager import Pager

TOO_SLOW = "that pattern takes too long to match"


def find(pager: Pager, search: Search, start: Position, forward: bool) -> Iterator[None]:
    """Moves to the nearest match beyond `start`, going round the end of the file if need be."""
    document, view = pager.document, pager.view
    has_wrapped = False
    while not search.is_too_slow:
        is_complete = document.is_scanned if search.query.by_kind else document.is_loaded or document.is_stalled
        try:
            match = _nearest(pager, search, start, forward)
        except LookupError:
            search.catch_up()
            yield
            continue
        if match and view.leaves_out(match[0]):
            start = (match[0] + 1, -1) if forward else (match[0], 0)
            yield from pager.breathe()
        elif match:
            view.show(match)
            if has_wrapped:
                pager.say("went round the end" if forward else "went round the start")
            return
        elif not is_complete and (forward or document.is_file):
            document.want(len(document.text))
            yield
        elif has_wrapped:
            pager.say(f"not found: {search.query.label}", is_error=True)
            return
        else:
            has_wrapped, start = True, (0, -1) if forward else (len(document.text), 0)
    pager.say(TOO_SLOW, is_error=True)


def _nearest(pager: Pager, search: Search, start: Position, forward: bool) -> Position | None:
    """A row also counts if the pane across has a match in it."""
    matches = [search.next_match(start, forward)]
    for pane in pager.panes:
        if pane.document is pager.document.across and pane.search and search is pager.pane.search:
            pane.search.catch_up()
            if match := pane.search.next_match((start[0] + 1, -1) if forward else (start[0], 0), forward):
                matches.append((match[0], 0))
    return min(filter(None, matches), key=lambda match: match[0] if forward else -match[0], default=None)


def search_for(pager: Pager, query: Query, start: Position, forward: bool) -> Iterator[None]:
    pager.searching.query, pager.searching.shows_matches = query, True
    pager.update()
    if pager.pane.search:
        yield from find(pager, pager.pane.search, start, forward)


def _prompt(forward: bool) -> Command:
    def command(pager: Pager, count: int) -> None:
        origin, earlier, undo = pager.spot(), pager.searching.query, pager.undoer()
        start = origin.cursor[0], origin.cursor[1] - 1 if forward else origin.cursor[1]

        def restore() -> None:
            pager.searching.query = earlier
            undo()

        def preview(text: str) -> None:
            restore()
            pager.follow_up = search_for(pager, typed_query(text), start, forward) if text else None

        def accept(text: str) -> Iterator[None]:
            restore()
            pager.remember()
            pager.searching.is_forward = forward
            if text:
                yield from search_for(pager, typed_query(text), start, forward)
            yield from _steps(pager, forward, max(count, 1) - bool(text))

        pager.mode = Prompt("/" if forward else "?", pager.histories["search"], accept, preview, restore)

    return command


def _steps(pager: Pager, forward: bool, count: int) -> Iterator[None]:
    for _ in range(count):
        if pager.searching.query is None:
            pager.say("no search yet")
            return
        if pager.message and pager.message_is_error:
            return
        yield from search_for(pager, pager.searching.query, pager.view.cursor, forward)
        yield from pager.breathe()


def _repeat(same_way: bool) -> Command:
    def command(pager: Pager, count: int) -> Iterator[None]:
        pager.remember()
        yield from _steps(pager, pager.searching.is_forward == same_way, count or 1)

    return command


def search_word(pager: Pager, _: int) -> Task:
    if not (word := words.word_at(pager.document, pager.view.cursor)):
        return None
    index, offset = pager.view.cursor
    start, _ = words.word_span(pager.document.text[index], offset) or (0, 0)
    query = word_query(word)
    pager.histories["search"].append(query.pattern.pattern)
    pager.searching.is_forward = True
    pager.remember()
    return search_for(pager, query, (index, start), forward=True)


def filter_by(pager: Pager, query: Query | None) -> Iterator[None]:
    pane, cursor = pager.pane, pager.view.cursor
    pane.show_all_lines()
    pane.filter_query = query
    pager.update()
    if found := pane.filter:
        document = pager.document

        def fills_the_screen_or_is_done() -> bool:
            if len(found.indexes) > pager.view.height and found.indexes[-1] > cursor[0]:
                return True
            has_all_lines = document.is_scanned if found.query.by_kind else document.is_loaded or not document.is_file
            return found.is_too_slow or (found.is_done and has_all_lines)

        yield from pager.until(fills_the_screen_or_is_done)
        if found.is_too_slow or (not found.indexes and document.is_loaded):
            pane.filter_query = None
            pager.say(TOO_SLOW if found.is_too_slow else f"no line has {found.query.label}", is_error=True)
            pager.update()
    pager.view.go_to(cursor, pager.view.height // 2)


def prompt_filter(pager: Pager, _: int) -> None:
    pager.mode = Prompt(
        "&", pager.histories["search"], lambda text: filter_by(pager, typed_query(text) if text else None)
    )


def clear(pager: Pager, _: int) -> Task:
    """Takes away one thing at a time."""
    pane, buffer = pager.pane, pager.buffer
    if pane.selection:
        pane.selection = None
    elif buffer.notes:
        buffer.notes.clear()
    elif pager.searching.query and pager.searching.shows_matches:
        pager.searching.shows_matches = False
    elif pane.filter_query:
        return filter_by(pager, None)
    else:
        buffer.marked = ()
    return None


FEATURE = Feature(
    "Searching",
    [
        bind("/", "search forward; up and down recall earlier patterns", _prompt(forward=True)),
        bind("?", "search backward", _prompt(forward=False)),
        bind("n", "the next match", _repeat(same_way=True)),
        bind("N", "the previous match", _repeat(same_way=False)),
        bind("*", "search for the word under the cursor", search_word),
        bind("&", "show only matching lines; with no pattern, all", prompt_filter),
        bind("escape", "stop work, or clear a selection, matches or filter", clear),
    ],
)

"""Folding functions, blocks, `#if` branches and comments away, and the context that is pinned at the top."""

from collections.abc import Callable, Iterable, Iterator

from hlview.errors import InputError
from hlview.render.layout import width_of
from hlview.structure.symbols import Region
from hlview.tui.drawing.pieces import total_width
from hlview.tui.features import Feature, bind
from hlview.tui.model.buffer import Buffer
from hlview.tui.model.context import header_line, regions_around
from hlview.tui.model.document import Document
from hlview.tui.model.indentation import indented_functions
from hlview.tui.model.viewport import Viewport
from hlview.tui.pager import Pager


def _fold_of(document: Document, region: Region) -> tuple[int, int]:
    """The indexes of the line that stays, and of the last that is hidden."""
    end = min(region.end or len(document.text), len(document.text))
    # In `} else {` and `} void f() {`, the line belongs to what follows.
    is_shared = "{" in document.text[end - 1] and any(
        other.body == end and other.end != end for other in document.facts.regions_at(end)
    )
    return header_line(document, region), end - 1 - is_shared


def _folds_around(document: Document, index: int) -> list[tuple[int, int]]:
    """The innermost first."""
    folds = (_fold_of(document, region) for region in reversed(regions_around(document, index, len(document.text))))
    return [(first, last) for first, last in folds if first < last >= index]


def _close(view: Viewport, folds: list[tuple[int, int]]) -> None:
    """The cursor moves to the fold that hides it, and keeps its row on the screen as far as may be."""
    rows_above = view.rows_above_cursor()
    view.folds.close(folds)
    hiding = [first for first, last in view.folds.closed.items() if first < view.cursor[0] <= last]
    if hiding and min(hiding) >= view.top[0]:
        view.cursor = min(hiding), 0
    else:
        view.go_to((min(hiding), 0) if hiding else view.cursor, rows_above)


def _until_foldable(pager: Pager, is_enough: Callable[[], bool] = bool) -> Iterator[None]:
    if pager.pane.filter:
        raise InputError("a filter shows every line that matches; esc clears it")
    yield from pager.until(lambda: pager.document.is_scanned or is_enough())


def toggle(pager: Pager, count: int) -> Iterator[None]:
    """A count goes that many regions outwards."""
    view, document, index = pager.view, pager.document, pager.view.cursor[0]

    def has_ended() -> bool:
        around = document.facts.regions_at(index + 1)[-count - 1 :]
        is_past = len(document.scan.painted) > index + view.height and not document.scan.traits.lexer
        return is_past and all(region.end for region in around)

    yield from _until_foldable(pager, has_ended)
    if index in view.folds.closed and not count:
        view.folds.open([index])
        return
    if not (folds := _folds_around(document, index)):
        raise InputError("nothing to fold here")
    _close(view, [folds[min(max(count, 1), len(folds)) - 1]])


def is_handle(pager: Pager, x: int) -> bool:
    """Whether a click so far into the cursor's line folds: on the gutter of a first line, or on a fold's summary."""
    view, document, index = pager.view, pager.document, pager.view.cursor[0]
    if (line := view.line(index)).summary:
        return not 0 <= x < min(width_of(line.shown) - view.left, view.width - total_width(line.summary))
    return x < 0 and view.only is None and any(first == index for first, _ in _folds_around(document, index))


def _folds_of(document: Document, regions: Iterable[Region]) -> list[tuple[int, int]]:
    folds = (_fold_of(document, region) for region in regions)
    return [(first, last) for first, last in folds if first < last]


def _dead_folds(document: Document) -> list[tuple[int, int]]:
    return _folds_of(document, (each for each in document.facts.regions if each.kind == "branch" and each.is_dead))


def fold_functions(pager: Pager, _: int) -> Iterator[None]:
    yield from _until_foldable(pager)
    document = pager.document
    indented = indented_functions(document) if document.scan.traits.lexer else ()
    functions = [*indented, *(region for region in document.facts.regions if region.kind == "function")]
    if not (folds := _folds_of(document, functions)):
        raise InputError("no function to fold here")
    _close(pager.view, folds)


def unfold_all(pager: Pager, _: int) -> None:
    view = pager.view
    rows_above = view.rows_above_cursor()
    view.folds.open(view.folds.closed)
    view.folds.hides_inactive = False
    view.go_to(view.cursor, rows_above)


def toggle_inactive(pager: Pager, _: int) -> Iterator[None]:
    yield from _until_foldable(pager)
    folds = pager.view.folds
    if not (folds.hides_inactive or _dead_folds(pager.document)):
        raise InputError("no branch is known to be dead; A names the architecture and the macros")
    folds.hides_inactive = not folds.hides_inactive
    pager.say("dead branches are folded" if folds.hides_inactive else "dead branches show")


def _keep_inactive_folded(pager: Pager) -> None:
    """Which branches are dead changes with the flags and with the text."""
    for pane in pager.panes:
        view, document, folds = pane.view, pane.document, pane.view.folds
        wanted_for = (document.scan, len(document.facts.regions)) if folds.hides_inactive else None
        if wanted_for == folds.inactive_for or not document.is_scanned:
            continue
        is_first_sight = folds.inactive_for is None and pager.settings.hide_inactive
        rows_above = view.rows_above_cursor()
        folds.open(first for first in folds.inactive if first in folds.closed)
        dead = _dead_folds(document) if folds.hides_inactive else []
        folds.inactive, folds.inactive_for = [first for first, _ in dead], wanted_for
        # A line that was asked for stays in view, though it is dead.
        kept = view.cursor[0] if is_first_sight else -1
        _close(view, [(first, last) for first, last in dead if not first < kept <= last])
        view.go_to(view.cursor, rows_above)


def _unfold_reloaded(pager: Pager, buffer: Buffer) -> None:
    """Its lines may have moved."""
    for view in (buffer.last_view, *(pane.view for pane in pager.panes)):
        if view and view.buffer is buffer:
            view.folds.open(view.folds.closed)


def toggle_context(pager: Pager, _: int) -> None:
    pager.has_context = not pager.has_context
    pager.say("enclosing headers stay at the top" if pager.has_context else "no headers are pinned")


FEATURE = Feature(
    "Folds",
    [
        bind("Z", "fold or unfold here; so does a click on the gutter", toggle),
        bind("{", "fold every function", fold_functions),
        bind("}", "unfold everything", unfold_all),
        bind("I", "fold or unfold the dead branches of #if", toggle_inactive),
        bind("P", "pin the enclosing headers at the top, or do not", toggle_context),
    ],
    on_update=_keep_inactive_folded,
    on_reload=_unfold_reloaded,
)

"""In a diff: the source's own numbers, the function at the cursor, and the way from a line to its file."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from hlview.errors import InputError
from hlview.source.comparison import Comparison
from hlview.source.places import Place
from hlview.syntax.languages.detection import head_size, language_by_name, language_of
from hlview.syntax.notes import ADDED, NO_FILE, REMOVED, File, Hunk
from hlview.tui.commands import assembly
from hlview.tui.commands.results import jump
from hlview.tui.features import Feature, bind
from hlview.tui.model.buffer import Buffer
from hlview.tui.model.review import Review, annotate
from hlview.tui.model.sides import from_diff, in_diff
from hlview.tui.model.text import Position
from hlview.tui.pager import Pager

if TYPE_CHECKING:
    from hlview.project.versions import Quote, Versions

_MOST_OUTLINES_KEPT = 2000


class _Reading:
    """Tells whether the thread that reads a file's functions has finished."""

    is_done: Callable[[], bool] | None = None


def is_diff(pager: Pager) -> bool:
    return pager.document.scan.traits.is_diff and not pager.tree.has_focus


def versions_for(pager: Pager, diff: Buffer) -> Versions:
    from hlview.project.versions import Versions

    return Versions(diff.source.path, pager.settings)


def quote_of(diff: Buffer, hunk: Hunk, side: str) -> Quote:
    from hlview.project import versions

    return versions.quote_of(hunk, diff.document.text.between(hunk.index, hunk.end).split("\n"), side)


def read_functions(versions: Versions, diff: Buffer, hunk: Hunk, side: str) -> None:
    """Slow, so it belongs in a thread."""
    known = diff.state(Review).functions
    if (hunk.file.index, side) not in known:
        if len(known) > _MOST_OUTLINES_KEPT:
            known.clear()
        known[hunk.file.index, side] = None
        known[hunk.file.index, side] = versions.functions(quote_of(diff, hunk, side))


def _follow(pager: Pager) -> None:
    for pane in pager.panes:
        diff = in_diff(pane.buffer, 0)[0]
        if diff.document.scan.notes:
            annotate(diff, diff.document.scan.notes)
            if diff.document.scan.traits.is_diff:
                pane.buffer.place_of = partial(_working_place, pager, pane.buffer)
    diff, index, side = in_diff(pager.buffer, pager.view.cursor[0])
    review, reading = diff.state(Review), pager.state(_Reading)
    hunk = review.hunk_at(index)
    if not hunk and (hunk := review.hunk_at(index + 1)):  # The status names the function of its first change.
        side = review.side_at(hunk.first_change)
    if hunk and (hunk.file.index, side) not in review.functions and (not reading.is_done or reading.is_done()):
        reading.is_done = pager.in_thread(lambda: read_functions(versions_for(pager, diff), diff, hunk, side))


class _Target:
    """The line of a file that a position in a diff stands for."""

    def __init__(self, pager: Pager, buffer: Buffer, position: Position) -> None:
        from hlview.project.versions import Quote, line_now

        diff, index, side = in_diff(buffer, position[0])
        review, versions = diff.state(Review), versions_for(pager, diff)
        file = review.file_at(index)
        if file is None:
            raise InputError("the cursor is not in a file's changes; ] goes to the next")
        self.commit, self.file, hunk = review.commit_at(index), file, review.hunk_near(index, file)
        is_on_line = hunk is not None and hunk.index <= index < hunk.end
        # A removed line leads to where it was taken from, unless its side is a file of its own or the only one.
        has_own_file = side == REMOVED and versions.working_path(file, REMOVED) not in (
            None,
            versions.working_path(file, ADDED),
        )
        side = (
            REMOVED
            if has_own_file or file.new_path == NO_FILE or (side == REMOVED and isinstance(diff.source, Comparison))
            else ADDED
        )
        quote = quote_of(diff, hunk, side) if hunk else Quote(file, side, 1, [])
        if hunk and not is_on_line:
            index = hunk.first_change
        self.number = max(1, hunk.numbers_at(index)[side == ADDED]) if hunk else 1
        self.column = max(0, position[1] - hunk.graph_width - hunk.sign_width) + 1 if hunk and is_on_line else 1
        self.version, working = versions.quoted(quote), versions.working(file, side)
        self.place, self.is_unchanged = None, False
        if working:
            number, self.is_unchanged = line_now(quote, self.number, self.version, working)
            self.place = Place(working.path, min(number, len(working.lines)), self.column)
        elif path := versions.working_path(file, side):
            self.place = Place(path, self.number, self.column)


def _working_place(pager: Pager, buffer: Buffer, position: Position) -> Place | None:
    try:
        return _Target(pager, buffer, position).place
    except InputError:
        return None


def open_file(pager: Pager, _: int) -> Iterator[None]:
    """The working file, unless the line has changed since; then the version that the diff shows."""
    yield from _until_noted(pager)
    target = _Target(pager, pager.buffer, pager.view.cursor)
    if target.place and (target.is_unchanged or not target.version):
        yield from jump(pager, target.place)
        if not target.is_unchanged:
            pager.say("the file has changed since this diff, so the line may be elsewhere")
        elif target.place.line < target.number - 1 or target.place.line > target.number:
            pager.say(f"line {target.number} of the diff is now line {target.place.line}")
    elif target.version:
        _show_version(pager, target, target.file, target.version.text)
    else:
        raise InputError(f"{target.file.path}: no such file here, and git does not have it")


def show_assembly(pager: Pager, count: int) -> Iterator[None]:
    """Of the working file, since only a file can be compiled."""
    yield from _until_noted(pager)
    target = _Target(pager, pager.buffer, pager.view.cursor)
    if not target.place:
        raise InputError(f"{target.file.path}: no such file here, and only a file can be compiled")
    yield from jump(pager, target.place)
    yield from assembly.show_assembly(pager, count) or ()


def _show_version(pager: Pager, target: _Target, file: File, text: str) -> None:
    by_name = language_by_name(file.path, pager.settings.languages)
    when = f"at {target.commit.hash[:7]}" if target.commit else "as in the diff"
    buffer = pager.buffer_of(
        f"{file.path} {when}", text, language=language_of(by_name, text[: head_size(by_name)]).name
    )
    buffer.place_of = lambda _: target.place
    pager.remember()
    pager.show(buffer)
    pager.pane.aim((target.number - 1, target.column - 1), rows_above=pager.view.height // 3)
    pager.say(
        "the line has changed since, so this is the stored version"
        if target.place
        else "the file is gone, so this is the stored version"
    )


def _until_noted(pager: Pager) -> Iterator[None]:
    document, view = pager.document, pager.view
    yield from pager.until(lambda: document.is_scanned or view.cursor[0] + view.height < len(document.scan.painted))
    _follow(pager)


def to_change(pager: Pager, forward: bool, unless_in_view: bool = False) -> Iterator[None]:
    """A comparison is one hunk with all the lines, so it is stepped through by its changes."""
    diff = in_diff(pager.buffer, 0)[0]
    yield from pager.until(lambda: diff.document.is_scanned)
    _follow(pager)
    view = pager.view
    starts = [hunk.index + start for hunk in diff.state(Review).hunks for start, _ in hunk.changes(apart=1)]
    here = in_diff(pager.buffer, view.cursor[0])[1]
    rows = (
        from_diff(pager.buffer, start)
        for start in (starts if forward else reversed(starts))
        if (start > here if forward else start < here)
    )
    row = next((row for row in rows if row != view.cursor[0]), None)
    if row is None:
        pager.say("no more changes" if starts else "no differences")
    elif unless_in_view:
        view.show((row, 0))
    else:
        view.go_to((row, 0), rows_above=min(3, view.height // 4))


def _step(forward: bool, pager: Pager, count: int) -> Iterator[None]:
    for _ in range(min(count, 1000) or 1):
        yield from to_change(pager, forward)


def _is_comparison(pager: Pager) -> bool:
    return is_diff(pager) and isinstance(in_diff(pager.buffer, 0)[0].source, Comparison)


FEATURE = Feature(
    "Diffs",
    [
        bind("O", "open the file at this line", open_file, when=is_diff),
        bind("a", "open it, with the kernel's assembly", show_assembly, when=is_diff),
        bind("]", "in a comparison, the next change", partial(_step, True), when=_is_comparison),
        bind("[", "and the previous one", partial(_step, False), when=_is_comparison),
    ],
    on_update=_follow,
    on_reload=lambda _, buffer: buffer.state(Review).forget(),
)

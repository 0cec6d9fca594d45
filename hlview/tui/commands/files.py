"""Opening, reloading, following and editing files."""

import os
import shlex
import subprocess
from collections.abc import Iterator

from hlview.base import terminal
from hlview.base.settings import NO_END
from hlview.errors import InputError
from hlview.source.reader import Input
from hlview.structure.excerpts import feature_kinds
from hlview.tui.commands import moving, searching
from hlview.tui.document import EVERYTHING, Document
from hlview.tui.keys import Command, bind
from hlview.tui.modes import SCROLL_STEPS, Choice, Picker, Task
from hlview.tui.pager import Pager
from hlview.tui.query import kinds_query, typed_query

# From this width on, the tree stays in view once a file is open.
_WIDE_SCREEN = 110
# How an editor takes a line, where that is not `+LINE FILE`.
_EDITOR_ARGUMENTS = {
    **dict.fromkeys(("code", "codium", "cursor"), ("-g", "{path}:{line}")),
    **dict.fromkeys(("subl", "hx", "zed"), ("{path}:{line}",)),
}


def arrive(pager: Pager) -> Iterator[None]:
    """Waits for a file's first text. The first time that it is shown, goes where the command line said."""
    yield from pager.until(lambda: len(pager.document.text) or pager.document.is_loaded or not pager.document.is_file)
    place = pager.unvisited.pop(pager.path, None)
    if place is None:
        return
    view = pager.view
    if pager.settings.only:
        yield from searching.filter_by(
            pager, kinds_query(",".join(pager.settings.only), feature_kinds(pager.settings.only))
        )
    if place.line == NO_END:
        yield from moving.go_to_end(pager, 0)
    elif number := place.line or next((first for first, last in pager.settings.highlighted if last), 0):
        yield from pager.until_line(number + view.height)
        view.go_to((number - 1, max(0, place.column - 1)), view.height // 2)
        if place.line:
            pager.buffer.marked += ((view.cursor[0] + 1, view.cursor[0] + 1),)
    if place.pattern:
        pager.histories["search"].append(place.pattern)
        yield from searching.search_for(pager, typed_query(place.pattern), (view.cursor[0], -1), forward=True)
        view.go_to(view.cursor, view.height // 2)


def open_file(pager: Pager, path: str) -> Iterator[None]:
    pager.open(path)
    if pager.tree.has_focus:
        pager.tree.has_focus, pager.tree.is_visible = False, pager.width >= _WIDE_SCREEN
    yield from arrive(pager)


def _neighbour(direction: int) -> Command:
    def command(pager: Pager, count: int) -> Iterator[None]:
        yield from pager.until(lambda: pager.tree.is_listed)
        paths = pager.tree.paths
        index = (paths.index(pager.path) if pager.path in paths else -1) + direction * (count or 1)
        if 0 <= index < len(paths):
            yield from open_file(pager, paths[index])
        else:
            pager.say("no next file" if direction > 0 else "no previous file")

    return command


def find_file(pager: Pager, _: int) -> Iterator[None]:
    yield from pager.until(lambda: pager.tree.is_listed)
    root = pager.tree.folders[0] + "/" if len(pager.tree.folders) == 1 else ""
    labels = {path: path.removeprefix(root) for path in sorted(pager.tree.paths, key=len)}
    choices = [Choice(label, path, [("", label)]) for path, label in labels.items()]
    pager.mode = Picker("Open", choices, lambda path: open_file(pager, path))


def switch_focus(pager: Pager, _: int) -> None:
    tree = pager.tree
    tree.has_focus = not tree.has_focus
    tree.is_visible = tree.has_focus or (pager.width >= _WIDE_SCREEN and len(tree.entries) > 1)


def toggle_tree(pager: Pager, _: int) -> None:
    pager.tree.is_visible, pager.tree.has_focus = not pager.tree.is_visible, False


def activate_entry(pager: Pager, _: int) -> Task:
    entry = pager.tree.chosen
    if entry and entry.is_folder:
        pager.tree.toggle(entry)
    return open_file(pager, entry.path) if entry and not entry.is_folder else None


def command_in_tree(pager: Pager, key: str) -> Command | None:
    """What a key does while the tree has the focus, if that is not what it usually does."""
    tree = pager.tree
    if key in SCROLL_STEPS:
        return lambda _, count: tree.move_to(tree.index + SCROLL_STEPS[key] * (count or 1))
    return {
        "enter": activate_entry, "right": activate_entry, "l": activate_entry, "left": lambda *_: tree.go_up(),
        "/": find_file, "escape": switch_focus,
    }.get(key)  # fmt: skip


def reload(pager: Pager, _: int, follows: bool = False) -> Iterator[None]:
    """The old text stays until the new is there, and for good if it cannot be read."""
    buffer = pager.buffer
    if not buffer.document.is_file:
        raise InputError("a pipe cannot be read again")
    source = Input(buffer.source.path, buffer.source.encoding, buffer.source.name)
    document = Document(source, pager.settings, pager.notify, follows)
    document.want(EVERYTHING)
    try:
        yield from pager.until(lambda: document.is_loaded or document.is_stalled)
        if document.error and not len(document.text):
            raise InputError(f"not reloaded: {document.error}")
        buffer.replace_document(document)
    finally:
        if buffer.document is not document:
            document.close()
    pager.say("" if follows else "reloaded")


def _keep_following(pager: Pager) -> Iterator[None]:
    if pager.document.is_file:
        yield from reload(pager, 0, follows=True)
    pager.is_following = True
    yield from moving.stay_at_end(pager)
    while pager.document.was_replaced:
        yield from reload(pager, 0, follows=True)
        yield from moving.stay_at_end(pager)
    pager.is_following = False


def follow(pager: Pager, _: int) -> None:
    pager.follow_up = _keep_following(pager)


def edit(pager: Pager, _: int) -> Iterator[None]:
    if not pager.document.is_file:
        raise InputError("only a file can be edited, not a pipe")
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    place = {"path": os.path.abspath(pager.buffer.source.path), "line": pager.view.cursor[0] + 1}
    failure = None
    # An exception would leave the screen suspended.
    with pager.host.suspend(), terminal.InterruptsIgnored():
        try:
            program = shlex.split(editor)
            arguments = _EDITOR_ARGUMENTS.get(os.path.basename(program[0]), ("+{line}", "{path}"))
            subprocess.run([*program, *(argument.format(**place) for argument in arguments)], check=False)
        except (OSError, ValueError, IndexError) as error:
            failure = InputError(f"cannot run the editor '{editor}': {getattr(error, 'strerror', error)}")
    if failure:
        raise failure
    yield from reload(pager, 0)


def suspend(pager: Pager, _: int) -> None:
    terminal.stop_job()


def describe(pager: Pager, _: int) -> None:
    pager.say(
        f"{pager.buffer.source.title}: {len(pager.document.text):,} lines, {pager.document.text.size:,} characters"
    )


BINDINGS = [
    bind(":n", "the next file", _neighbour(1)),
    bind(":p", "the previous file", _neighbour(-1)),
    bind("ctrl+t :e", "find a file by name; also / in the tree", find_file),
    bind("tab", "move between the tree and the code", switch_focus),
    bind("e", "show or hide the tree", toggle_tree),
    bind("R", "reload", reload),
    bind("F", "follow the file as it grows, until a key", follow),
    bind("v", "edit at this line with $VISUAL or $EDITOR", edit),
    bind("= ctrl+g :f", "the file's name and size", describe),
]

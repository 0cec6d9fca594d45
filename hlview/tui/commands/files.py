"""Opening, reloading, following and editing files."""

import os
import shlex
import subprocess
from collections.abc import Iterable, Iterator
from itertools import islice, takewhile
from typing import Any

from hlview.base import terminal
from hlview.base.settings import NO_END
from hlview.errors import InputError
from hlview.project.roots import project_root, shown_path
from hlview.render.layout import without_start
from hlview.source.places import Place
from hlview.source.reader import Input
from hlview.structure.excerpts import feature_kinds
from hlview.tui.commands import moving, searching
from hlview.tui.commands.panes import leave_tree
from hlview.tui.features import Binding, Command, Feature, bind
from hlview.tui.model.arrival import go_to_place, line_asked_for
from hlview.tui.model.buffer import Buffer
from hlview.tui.model.document import EVERYTHING, Document
from hlview.tui.model.jobs import Job
from hlview.tui.model.modes import SCROLL_STEPS, Task
from hlview.tui.model.picker import Choice, Picker
from hlview.tui.model.query import kinds_query, typed_query
from hlview.tui.pager import Pager

_MOST_FILES = 100_000
# How an editor takes a line, where that is not `+LINE FILE`.
_EDITOR_ARGUMENTS = {
    **dict.fromkeys(("code", "codium", "cursor"), ("-g", "{path}:{line}")),
    **dict.fromkeys(("subl", "hx", "zed"), ("{path}:{line}",)),
}


def start(pager: Pager, features: Iterable[Feature]) -> Iterator[None]:
    """Goes where the command line said."""
    yield from pager.until(lambda: pager.tree.is_listed or pager.path)
    yield from arrive(pager)
    for feature in features:
        yield from (feature.on_start(pager) if feature.on_start else None) or ()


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
    elif number := line_asked_for(place, pager.settings):
        yield from pager.until_line(number + view.height)
        go_to_place(view, place, number)
    if place.pattern:
        pager.histories["search"].append(place.pattern)
        yield from searching.search_for(pager, typed_query(place.pattern), (view.cursor[0], -1), forward=True)
        view.go_to(view.cursor, view.height // 2)


def open_file(pager: Pager, path: str) -> Iterator[None]:
    pager.open(path)
    leave_tree(pager)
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
    """Among the files that were named; and unless a folder was, among the project's too."""
    yield from pager.until(lambda: pager.tree.is_listed)
    folders, named = pager.tree.folders, pager.tree.paths
    choices = _file_choices(named, folders[0] if len(folders) == 1 else "", rank=0)
    picker = pager.mode = Picker("Open", choices, lambda path: open_file(pager, path))
    if folders:
        return
    root, known = shown_path(project_root(pager.path)), set(map(os.path.abspath, named))

    def list_project(job: Job[Any]) -> list[Choice[str]]:
        from hlview.source.folders import files_under

        paths = takewhile(lambda _: picker.is_open, islice(files_under(root, hidden_folders=False), _MOST_FILES))
        return _file_choices([path for path in paths if os.path.abspath(path) not in known], root, rank=1)

    def add(choices: list[Choice[str]]) -> None:
        picker.add(choices)
        picker.is_filling = False

    picker.job, picker.is_filling = pager.start("listing the project", list_project, add), True


def _file_choices(paths: list[str], root: str, rank: int) -> list[Choice[str]]:
    prefix = os.path.join(root, "")
    labels = {path: path.removeprefix(prefix) for path in sorted(paths, key=len)}
    return [Choice(label, path, [("", label)], shrinks=0, rank=rank) for path, label in labels.items()]


def toggle_tree(pager: Pager, _: int) -> None:
    if pager.tree.paths == ["-"]:
        raise InputError("a pipe has no tree of files; ctrl+t finds one")
    pager.focus(pager.pane)
    pager.tree.is_visible = not pager.tree.is_visible


def activate_entry(pager: Pager, _: int) -> Task:
    entry = pager.tree.chosen
    if entry and entry.is_folder:
        pager.tree.toggle(entry)
    return open_file(pager, entry.path) if entry and not entry.is_folder else None


def click_in_tree(pager: Pager, index: int) -> Task:
    if pager.mode:
        return pager.mode.press("escape")
    pager.tree.move_to(index)
    return activate_entry(pager, 0)


def _in_tree(keys: str, command: Command) -> Binding:
    return bind(keys, "", command, when=lambda pager: pager.tree.has_focus)


def _move_in_tree(rows: int) -> Command:
    return lambda pager, count: pager.tree.move(rows * (count or 1))


def reload(pager: Pager, _: int, follows: bool = False, buffer: Buffer | None = None) -> Iterator[None]:
    """The old text stays until the new is there, and for good if it cannot be read."""
    buffer = buffer or pager.buffer
    if not buffer.document.is_file:
        raise InputError("only a file can be read again")
    source = Input(buffer.source.path, buffer.source.encoding, buffer.source.name, buffer.source.named_language)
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
    pager.say("reloaded" if not follows and any(pane.buffer is buffer for pane in pager.panes) else "")
    for hook in () if follows else pager.on_reload:
        hook(buffer)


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
    buffer, cursor = pager.buffer, pager.view.cursor
    target = buffer.place_of(cursor) if buffer.place_of else None
    if target is None and buffer.document.is_file:
        target = Place(buffer.source.path, cursor[0] + 1)
    if target is None or not os.path.isfile(target.path):
        raise InputError(f"{target.path}: no such file" if target else "only a file can be edited, and this is none")
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    place = {"path": os.path.abspath(target.path), "line": max(1, target.line)}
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
    if pager.has_opened(target.path):
        yield from reload(pager, 0, buffer=pager.buffer_for(target.path))


def describe(pager: Pager, _: int) -> None:
    size = f": {len(pager.document.text):,} lines, {pager.document.text.size:,} characters"
    pager.say(without_start(pager.buffer.title, max(12, pager.width - len(size) - 2)) + size)


FEATURE = Feature(
    "Files",
    [
        bind(":n", "the next file", _neighbour(1)),
        bind(":p", "the previous file", _neighbour(-1)),
        bind("ctrl+t :e", "find a file by name; also / in the tree", find_file),
        bind("e", "show or hide the tree", toggle_tree),
        bind("R", "reload", reload),
        bind("F", "follow the file as it grows, until a key", follow),
        bind("v", "edit at this line with $VISUAL or $EDITOR", edit),
        bind("= ctrl+g :f", "the file's name and size", describe),
        *(_in_tree("space" if key == " " else key, _move_in_tree(rows)) for key, rows in SCROLL_STEPS.items()),
        _in_tree("enter right l", activate_entry),
        _in_tree("left", lambda pager, _: pager.tree.go_up()),
        _in_tree("/", find_file),
        _in_tree("escape", leave_tree),
    ],
)

"""Finds the features in this folder, and makes the help from them."""

import os
from collections.abc import Iterable
from functools import cache, partial
from importlib import import_module
from itertools import zip_longest

from hlview.base import terminal
from hlview.tui.drawing.pieces import cropped
from hlview.tui.features import Binding, Feature, bind
from hlview.tui.model.modes import Reading
from hlview.tui.model.text import Styled
from hlview.tui.pager import Pager

_KEY_COLUMN, _COLUMN = 22, 78
_ESSENTIALS = {
    "arrows space b": "move, as in less; / searches and q quits",
    "w": "move the cursor along the line, or click",
    "o": "the outline; ] goes to the next function or hunk",
    "T": "find a kernel, type or macro in the project",
    "K": "what is the word under the cursor?",
    "D": "where is it defined? ctrl+o comes back",
    "U": "where is it used?",
    "L": "where is this kernel launched?",
    "C": "what does this call, and where are its barriers?",
    "X": "only the barriers, atomics or shared memory",
    "A": "choose the architecture, to dim the dead branches",
    "a": "this kernel's assembly, registers and spills",
    "v": "edit here, and come back",
    "Z": "fold or unfold",
    "s": "split the screen; tab moves, c closes",
    "escape": "cancel, or clear what is marked",
}
_BLANK: Styled = []
# Other topics come where the gap is.
_TOPICS = ("Leaving", "Moving", "Searching", "Kernels", "The project", "", "Folds", "Panes", "View", "Files", "Copying")


@cache
def all_features() -> list[Feature]:
    names = sorted(
        name[:-3] for name in os.listdir(os.path.dirname(__file__)) if name.endswith(".py") and name[0] != "_"
    )
    found = filter(None, (getattr(import_module(f"{__package__}.{name}"), "FEATURE", None) for name in names))
    return sorted(found, key=lambda feature: _TOPICS.index(feature.topic if feature.topic in _TOPICS else ""))


def topics() -> dict[str, list[Binding]]:
    by_topic: dict[str, list[Binding]] = {}
    for feature in all_features():
        by_topic.setdefault(feature.topic, []).extend(binding for binding in feature.bindings if binding.help)
    return {topic: bindings for topic, bindings in by_topic.items() if bindings}


def _section(topic: str, entries: Iterable[tuple[str, str]]) -> list[Styled]:
    rows: list[Styled] = [[("function.builtin", f"  {keys:<{_KEY_COLUMN}}"), ("", help)] for keys, help in entries]
    return [[], [("header", topic)], *rows]


def _entry(binding: Binding) -> tuple[str, str]:
    """As many of its keys as fit, and its help."""
    keys = " ".join("space" if key == " " else key for key in binding.keys)
    while len(keys) >= _KEY_COLUMN:
        keys = keys.rpartition(" ")[0]
    return keys, binding.help


def _help_lines(here: list[Binding], width: int) -> list[Styled]:
    """`here` are the keys that have a meaning of their own where the cursor is, such as in a diff."""
    sections = [_section("Here", map(_entry, here))] * bool(here) + [_section("To begin with", _ESSENTIALS.items())]
    sections += [_section(topic, map(_entry, ours)) for topic, ours in topics().items()]
    if width < 2 * _COLUMN:
        return [row for section in sections for row in section]
    left: list[Styled] = []
    right: list[Styled] = []
    for section in sections:
        min(left, right, key=len).extend(section)
    return [[*cropped(one, _COLUMN), *other] for one, other in zip_longest(left, right, fillvalue=_BLANK)]


def show_help(pager: Pager, _: int) -> None:
    here = [each for bindings in topics().values() for each in bindings if each.when and each.when(pager)]
    pager.mode = Reading("Keys (type a number first to repeat one)", partial(_help_lines, here), fills_screen=True)


FEATURE = Feature(
    "Leaving",
    [
        bind("q Q ctrl+c :q", "quit", lambda pager, _: pager.host.exit()),
        bind("ctrl+z", "suspend", lambda *_: terminal.stop_job()),
        bind("h H f1", "show this help", show_help),
    ],
)

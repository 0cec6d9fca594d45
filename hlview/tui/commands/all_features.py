"""Finds the features in this folder, and makes the help from them."""

import os
from functools import cache
from importlib import import_module

from hlview.base import terminal
from hlview.tui.features import Binding, Feature, bind
from hlview.tui.model.modes import Reading
from hlview.tui.model.text import Styled
from hlview.tui.pager import Pager

_KEY_COLUMN = 24
# Other topics come where the gap is.
_TOPICS = ("Leaving", "Moving", "Searching", "Kernels", "", "Folds", "Panes", "View", "Files", "Copying")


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


def _help_lines(width: int) -> list[Styled]:
    lines: list[Styled] = []
    for topic, bindings in topics().items():
        lines += [], [("header", topic)]
        for binding in bindings:
            keys = " ".join("space" if key == " " else key for key in binding.keys)
            while len(keys) >= _KEY_COLUMN:
                keys = keys.rpartition(" ")[0]
            lines.append([("function.builtin", f"  {keys:<{_KEY_COLUMN}}"), ("", binding.help)])
    return lines


def show_help(pager: Pager, _: int) -> None:
    pager.mode = Reading("Keys (type a number first to repeat one); q closes", _help_lines, fills_screen=True)


FEATURE = Feature(
    "Leaving",
    [
        bind("q Q ctrl+c :q", "quit", lambda pager, _: pager.host.exit()),
        bind("ctrl+z", "suspend", lambda *_: terminal.stop_job()),
        bind("h H f1", "show this help", show_help),
    ],
)

"""What a file in `commands/` adds to the pager: keys, and things to do when something happens."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from hlview.tui.model.buffer import Buffer
from hlview.tui.model.modes import Task
from hlview.tui.pager import Pager

# The number is the count typed before the key, or 0.
Command = Callable[[Pager, int], Task]


class Binding(NamedTuple):
    """A key is a character, a name such as `ctrl+f`, or two characters to be typed in turn, such as `:n`.

    A binding with `when` applies only while that holds, and then comes before those without.
    """

    keys: tuple[str, ...]
    help: str
    command: Command
    when: Callable[[Pager], object] | None = None


def bind(keys: str, help: str, command: Command, when: Callable[[Pager], object] | None = None) -> Binding:
    return Binding(tuple(" " if key == "space" else key for key in keys.split()), help, command, when)


class Feature(NamedTuple):
    """`topic` heads the bindings in the help. Features may share one."""

    topic: str
    bindings: Sequence[Binding]
    # Once, when the first file shows at the place that the command line named. Keys wait for it.
    on_start: Callable[[Pager], Task] | None = None
    # After every key and all news from a thread. It must be quick.
    on_update: Callable[[Pager], object] | None = None
    # When a file has been read again, after `R` or `v`.
    on_reload: Callable[[Pager, Buffer], object] | None = None

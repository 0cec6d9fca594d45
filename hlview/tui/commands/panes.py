"""Splitting the screen, and moving and closing panes."""

from hlview.errors import InputError
from hlview.tui.features import Command, Feature, bind
from hlview.tui.pager import Pager

# From this width on, the tree stays in view once a file is open.
WIDE_SCREEN = 110


def split(pager: Pager, _: int) -> None:
    pager.focus(pager.beside(pager.buffer))
    pager.say("tab changes pane · ctrl+t opens a file here · c closes")


def _next_pane(direction: int) -> Command:
    def command(pager: Pager, _: int) -> None:
        """The tree takes a turn too: with one pane always, and otherwise while it shows."""
        panes, tree = pager.panes, pager.tree
        place = (-1 if direction > 0 else len(panes)) if tree.has_focus else panes.place
        if place + direction in range(len(panes)) or (len(panes) > 1 and not tree.is_visible):
            if tree.has_focus:
                tree.is_visible = pager.width >= WIDE_SCREEN and len(tree.entries) > 1
            pager.focus(panes[(place + direction) % len(panes)])
        else:
            tree.has_focus = tree.is_visible = True

    return command


def _check_split(pager: Pager) -> None:
    if len(pager.panes) == 1:
        raise InputError("there is only one pane; s splits it, and q quits")


def close(pager: Pager, _: int) -> None:
    _check_split(pager)
    pager.close_pane(pager.pane)


def move(pager: Pager, _: int) -> None:
    _check_split(pager)
    pager.panes.move_on()


def turn(pager: Pager, _: int) -> None:
    _check_split(pager)
    pager.panes.wants_side_by_side = not pager.panes.side_by_side


FEATURE = Feature(
    "Panes",
    [
        bind("s", "split the screen", split),
        bind("tab", "move to the next pane, or the tree", _next_pane(1)),
        bind("shift+tab", "move to the previous one", _next_pane(-1)),
        bind("c", "close this pane", close),
        bind("M", "swap this pane with the next", move),
        bind("_", "stack the panes, or put them side by side", turn),
    ],
)

"""Splitting the screen, and moving and closing panes."""

from hlview.errors import InputError
from hlview.tui.features import Command, Feature, bind
from hlview.tui.pager import Pager

# From this width on, the tree stays in view once a file is open.
_WIDE_SCREEN = 110


def split(pager: Pager, _: int) -> None:
    pager.focus(pager.beside(pager.buffer))
    pager.say("tab changes pane · ctrl+t opens a file here · c closes")


def _move_focus(forward: bool) -> Command:
    def command(pager: Pager, _: int) -> None:
        was_in_tree = pager.tree.has_focus
        pager.host.move_focus(forward)
        if was_in_tree:
            _let_tree_make_way(pager)

    return command


def leave_tree(pager: Pager, _: int = 0) -> None:
    """If it has the focus."""
    if pager.tree.has_focus:
        _let_tree_make_way(pager)


def _let_tree_make_way(pager: Pager) -> None:
    pager.focus(pager.pane)
    pager.tree.is_visible = pager.width >= _WIDE_SCREEN and len(pager.tree.entries) > 1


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
        bind("tab", "move to the next pane, or the tree", _move_focus(forward=True)),
        bind("shift+tab", "move to the previous one", _move_focus(forward=False)),
        bind("c", "close this pane", close),
        bind("M", "swap this pane with the next", move),
        bind("_", "stack the panes, or put them side by side", turn),
    ],
)

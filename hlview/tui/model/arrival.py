"""Where a file opens, for the first screen and for the pager alike."""

from hlview.base.settings import NO_END, Settings
from hlview.source.places import Place
from hlview.tui.model.viewport import Viewport


def line_asked_for(place: Place, settings: Settings) -> int:
    """The number of the line that the command line names, or 0."""
    return place.line or next((first for first, last in settings.highlighted if last), 0)


def go_to_place(view: Viewport, place: Place, number: int) -> None:
    """Centres that line, and tints it if the place names it. The text must have been read a screen past it."""
    if number == NO_END:
        view.go_to_end()
        return
    view.go_to((number - 1, max(0, place.column - 1)), view.height // 2)
    if place.line:
        view.buffer.marked += ((view.cursor[0] + 1, view.cursor[0] + 1),)

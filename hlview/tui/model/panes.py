"""The panes on the screen, in order, and which of them the keys act on."""

from collections.abc import Iterator

from hlview.errors import InputError
from hlview.tui.model import geometry
from hlview.tui.model.pane import Pane


class Panes:
    def __init__(self, first: Pane) -> None:
        self._panes = [first]
        self.focused = first
        self.side_by_side = False
        # What the user has asked for, if anything. Otherwise the width decides.
        self.wants_side_by_side: bool | None = None
        # Of each pane, with its frame.
        self.sizes = [(80, 23)]

    def __iter__(self) -> Iterator[Pane]:
        return iter(list(self._panes))

    def __len__(self) -> int:
        return len(self._panes)

    def __getitem__(self, place: int) -> Pane:
        return self._panes[place]

    @property
    def place(self) -> int:
        """Of the focused one."""
        return self._panes.index(self.focused)

    def check_room(self) -> None:
        if len(self) >= geometry.MOST_PANES:
            raise InputError(f"there is room for {geometry.MOST_PANES} panes; c closes one")

    def add(self, pane: Pane) -> None:
        """Puts it after the focused one."""
        self.check_room()
        self._panes.insert(self.place + 1, pane)

    def remove(self, pane: Pane) -> None:
        """The last pane stays."""
        if pane in self._panes and len(self) > 1:
            place = self._panes.index(pane)
            self._panes.remove(pane)
            pane.close()
            if pane is self.focused:
                self.focused = self._panes[max(0, place - 1)]
            if len(self) == 1:
                self.wants_side_by_side = None

    def move_on(self) -> None:
        """Swaps the focused pane with the next, or makes the last the first."""
        place = self.place
        self._panes.insert((place + 1) % len(self), self._panes.pop(place))

    def share_out(self, width: int, height: int) -> list[tuple[int, int]]:
        """Returns the room for each one's gutter and code."""
        fits = geometry.fit_side_by_side(len(self), width)
        self.side_by_side = fits if self.wants_side_by_side is None else self.wants_side_by_side
        self.sizes = geometry.pane_sizes(len(self), width, height, self.side_by_side)
        frames = (self.frame(place) for place in range(len(self)))
        return [(size[0] - frame[0], size[1] - frame[1]) for size, frame in zip(self.sizes, frames, strict=True)]

    def frame(self, place: int) -> tuple[int, int]:
        return geometry.frame(place, len(self), self.side_by_side)

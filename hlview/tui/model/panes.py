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
        self._panes.remove(pane)
        pane.close()
        if len(self) == 1:
            self.wants_side_by_side = None

    def neighbour_of(self, pane: Pane) -> Pane:
        place = self._panes.index(pane)
        return self._panes[place - 1 if place else 1]

    def move_on(self) -> None:
        """Swaps the focused pane with the next, or makes the last the first."""
        place = self.place
        self._panes.insert((place + 1) % len(self), self._panes.pop(place))

    def choose_direction(self, width: int) -> None:
        fits = geometry.fit_side_by_side(len(self), width)
        self.side_by_side = fits if self.wants_side_by_side is None else self.wants_side_by_side

    def frame(self, pane: Pane) -> tuple[int, int]:
        return geometry.frame(self._panes.index(pane), len(self), self.side_by_side)

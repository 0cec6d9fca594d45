"""A list to pick from, which typing filters and which may still be filling."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from operator import itemgetter
from typing import Any, Generic, TypeVar

from hlview.tui.model.jobs import Job
from hlview.tui.model.modes import CANCEL, STEPS, Task, Typing
from hlview.tui.model.sieve import Choice, Sieve, extend_by_rank
from hlview.tui.model.text import Styled

__all__ = ["Choice", "Picker"]

T = TypeVar("T")
_TEXT = itemgetter(1)


class Picker(Typing, Generic[T]):
    """It stands below the code, or with `beside` to one side of it. Choices of lower rank come first."""

    def __init__(
        self, title: str, choices: Iterable[Choice[T]], on_enter: Callable[[T], Task], beside: bool = False
    ) -> None:
        self.title = title
        self.beside = beside
        self.choices: list[Choice[T]] = []
        self.matches: list[Choice[T]] = []
        self.index = 0
        self.widest = self.widest_where = 0  # Among the choices, in characters.
        self.hint = ""
        # While this runs, more choices may come.
        self.job: Job[Any] | None = None
        self.is_filling = False
        # Whether what is typed has not been looked for yet, so that enter must wait for a sure answer.
        self.is_stale = False
        # What may be typed in place of the slashes of a label.
        self.separator = "/"
        self.on_enter = on_enter
        self.on_type: Callable[[], object] = lambda: None
        self.on_move: Callable[[T], object] = lambda _: None
        self.on_cancel: Callable[[], object] = lambda: None
        # Keys that act on the chosen entry: those that close the list, and those that leave it open.
        self.other_keys: dict[str, Callable[[T], Task]] = {}
        self.live_keys: dict[str, Callable[[T], Task]] = {}
        # More to say about the chosen entry, a row a piece.
        self.details: Callable[[T], Styled] | None = None
        self._has_moved = False
        self._sieve = Sieve[T]("", [])
        self.add(choices)

    @property
    def chosen(self) -> Choice[T] | None:
        return self.matches[self.index] if self.matches else None

    @property
    def is_sifting(self) -> bool:
        """Whether some choices have yet to be tried against what is typed."""
        return bool(self._sieve.waiting)

    @property
    def is_growing(self) -> bool:
        return self.is_filling or self.is_sifting

    def add(self, choices: Iterable[Choice[T]]) -> None:
        new = list(choices)
        self.widest = max([self.widest, *(len("".join(map(_TEXT, choice.styled))) for choice in new)])
        self.widest_where = max([self.widest_where, *(len(choice.where) for choice in new)])
        extend_by_rank(self.choices, new)
        self._sieve.waiting += new
        self.sift()

    def sift(self) -> None:
        """Takes one step. Once the user has moved, the chosen entry stays chosen."""
        chosen, self.matches = self.chosen, self._sieve.step()
        # More matches can only move it down.
        later = range(self.index, len(self.matches) if self._has_moved else 0)
        self.index = next((index for index in later if self.matches[index] is chosen), 0)
        if self.chosen and self.chosen is not chosen and self.is_open:
            self.on_move(self.chosen.value)

    def sift_the_rest(self) -> None:
        while self.is_sifting:
            self.sift()

    def replace(self, choices: Iterable[Choice[T]], index: int = 0) -> None:
        self.choices, self.matches, self._sieve = [], [], Sieve(self._query, [])
        self.add(choices)
        self.sift_the_rest()
        self.move_to(index)

    def keep_only_matches(self, and_these: Iterable[Choice[T]]) -> None:
        self.sift_the_rest()
        kept = set(map(id, (*self.matches, *and_these)))
        self.choices = [choice for choice in self.choices if id(choice) in kept]

    def handles(self, key: str) -> bool:
        return super().handles(key) or key in self.other_keys or key in self.live_keys

    def press(self, key: str) -> Task:
        if key in CANCEL:
            self.is_open = False
            if self.job:
                self.job.cancel()
            self.on_cancel()
            return None
        self.sift_the_rest()  # The key was meant for the whole answer.
        if key == "enter" or key in self.other_keys:
            return self._choose(self.other_keys.get(key, self.on_enter))
        if key in self.live_keys:
            return self.live_keys[key](self.chosen.value) if self.chosen else None
        if key in STEPS:
            self.move_to(self.index + STEPS[key])
        return None

    def retype(self, text: str) -> None:
        if text != self.text:
            self.text = text
            self._sieve = self._sieve.for_query(self._query, self.choices)
            self.matches = self._sieve.step()
            self.move_to(0)
            self._has_moved = False
            self.on_type()

    @property
    def _query(self) -> str:
        return self.text.lower().replace(" ", "").rstrip(":").replace(self.separator, "/")

    def move_to(self, index: int) -> None:
        self.index, self._has_moved = max(0, min(index, len(self.matches) - 1)), True
        if self.chosen:
            self.on_move(self.chosen.value)

    def _choose(self, action: Callable[[T], Task]) -> Iterator[None]:
        is_blind = self.is_stale and not self._has_moved

        def is_answered() -> bool:
            chosen = self.chosen
            return chosen is not None and (not is_blind or f"/{chosen.label.lower()}".endswith(f"/{self._query}"))

        while self.is_growing and not is_answered():  # The key was typed ahead of the results.
            yield
        if self.chosen and self.is_open:
            self.is_open = False
            yield from action(self.chosen.value) or ()

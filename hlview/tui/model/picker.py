"""A list to pick from, which typing filters and which may still be filling."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter, itemgetter
from typing import Any, Generic, NamedTuple, TypeVar

from hlview.tui.model.jobs import Job
from hlview.tui.model.modes import CANCEL, STEPS, Task, Typing
from hlview.tui.model.text import Styled

T = TypeVar("T")
_RANK, _TEXT = attrgetter("rank"), itemgetter(1)


class Choice(NamedTuple, Generic[T]):
    """`label` is what typing filters on. Where room is short, the piece numbered `shrinks` loses its middle."""

    label: str
    value: T
    styled: Styled
    shrinks: int | None = None
    rank: float = 0
    where: str = ""  # A file and a line, for a column of their own.


class Picker(Typing, Generic[T]):
    """It stands below the code, or with `beside` to one side of it. Choices of lower rank come first."""

    def __init__(
        self, title: str, choices: Iterable[Choice[T]], on_enter: Callable[[T], Task], beside: bool = False
    ) -> None:
        self.title = title
        self.beside = beside
        self.choices: list[Choice[T]] = []
        self.matches: Sequence[Choice[T]] = []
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
        self.add(choices)

    @property
    def chosen(self) -> Choice[T] | None:
        return self.matches[self.index] if self.matches else None

    def add(self, choices: Iterable[Choice[T]]) -> None:
        """Once the user has moved, the chosen entry stays chosen."""
        new, chosen = list(choices), self.chosen
        self.widest = max([self.widest, *(len("".join(map(_TEXT, choice.styled))) for choice in new)])
        self.widest_where = max([self.widest_where, *(len(choice.where) for choice in new)])
        self.choices = sorted(self.choices + new, key=_RANK)
        self.matches = self._matching([*self.matches, *new] if self.text else self.choices)
        kept = (index for index, choice in enumerate(self.matches) if choice is chosen)
        self.index = next(kept, 0) if self._has_moved else 0
        if self.chosen and self.chosen is not chosen and self.is_open:
            self.on_move(self.chosen.value)

    def replace(self, choices: Iterable[Choice[T]], index: int = 0) -> None:
        self.choices, self.matches = [], []
        self.add(choices)
        self.move_to(index)

    def keep_only(self, choices: Iterable[Choice[T]]) -> None:
        """Drops the others, which must be no matches."""
        kept = set(map(id, choices))
        self.choices = [choice for choice in self.choices if id(choice) in kept]

    def handles(self, key: str) -> bool:
        return super().handles(key) or key in self.other_keys or key in self.live_keys

    def press(self, key: str) -> Task:
        if key in CANCEL:
            self.is_open = False
            if self.job:
                self.job.cancel()
            self.on_cancel()
        elif key == "enter" or key in self.other_keys:
            return self._choose(self.other_keys.get(key, self.on_enter))
        elif key in self.live_keys:
            return self.live_keys[key](self.chosen.value) if self.chosen else None
        elif key in STEPS:
            self.move_to(self.index + STEPS[key])
        return None

    def retype(self, text: str) -> None:
        if text != self.text:
            narrows = self.text and text.startswith(self.text)
            self.text = text
            self.matches = self._matching(self.matches if narrows else self.choices)
            self.move_to(0)
            self._has_moved = False
            self.on_type()

    def _matching(self, choices: Sequence[Choice[T]]) -> Sequence[Choice[T]]:
        return _filtered(choices, self._query)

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

        while self.is_filling and not is_answered():  # The key was typed ahead of the results.
            yield
        if self.chosen and self.is_open:
            self.is_open = False
            yield from action(self.chosen.value) or ()


def _filtered(choices: Sequence[Choice[T]], query: str) -> Sequence[Choice[T]]:
    """Those with the query's letters in order. Best is a whole name, then its start, then any unbroken run."""
    if not query:
        return choices
    in_order = re.compile("".join(f"[^{re.escape(letter)}]*+{re.escape(letter)}" for letter in query)).match
    wanted = query.rpartition("/")[2]

    tiers: list[list[Choice[T]]] = [[] for _ in range(6)]
    for choice in choices:
        label = choice.label.lower()
        if query in label or in_order(label):
            name = label[label.rfind("/") + 1 :]
            if wanted in name:
                tiers[(name != query) + (not name.startswith(wanted))].append(choice)
            else:
                tiers[3 if query in label else 4 if in_order(name) else 5].append(choice)
    return [choice for tier in tiers for choice in sorted(tier, key=_RANK)]

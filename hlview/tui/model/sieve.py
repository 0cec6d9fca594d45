"""A list's entries, and which of them match what is typed. A long list is sifted a step at a time, between keys."""

from __future__ import annotations

import re
from itertools import chain
from operator import attrgetter
from typing import Generic, NamedTuple, TypeVar

from hlview.tui.model.text import Styled

T = TypeVar("T")
_RANK = attrgetter("rank")
# A list of the first length is done at once, so that its top does not change before the reader's eyes.
_AT_ONCE, _STEP = 5000, 1000
_TIERS = 6


class Choice(NamedTuple, Generic[T]):
    """`label` is what typing filters on. Where room is short, the piece numbered `shrinks` loses its middle."""

    label: str
    value: T
    styled: Styled
    shrinks: int | None = None
    rank: float = 0
    where: str = ""  # A file and a line, for a column of their own.


def extend_by_rank(ranked: list[Choice[T]], new: list[Choice[T]]) -> None:
    """Those of one rank keep their order. Most lists come in order, and are spared a sort."""
    ranks = list(map(_RANK, ranked[-1:] + new))
    ranked += new
    if ranks != sorted(ranks):
        ranked.sort(key=_RANK)


class Sieve(Generic[T]):
    """Passes choices with the query's letters in order. Best is a whole name, then its start, then any unbroken run."""

    def __init__(self, query: str, choices: list[Choice[T]]) -> None:
        self.query = query
        self.waiting = choices.copy()
        self._passed: list[Choice[T]] = []
        self._tiers: list[list[Choice[T]]] = [[] for _ in range(_TIERS)]
        self._in_order = re.compile("".join(f"[^{re.escape(letter)}]*+{re.escape(letter)}" for letter in query)).match

    def for_query(self, query: str, choices: list[Choice[T]]) -> Sieve[T]:
        """What has failed a query fails any longer one."""
        return Sieve(query, self._passed + self.waiting if self.query and query.startswith(self.query) else choices)

    def step(self) -> list[Choice[T]]:
        """Returns all the matches so far, the best first."""
        count = _STEP if self.query and len(self.waiting) > _AT_ONCE else len(self.waiting)
        taken, self.waiting[:count] = self.waiting[:count], []
        for tier, new in zip(self._tiers, self._in_tiers(taken) if self.query else [taken], strict=False):
            extend_by_rank(tier, new)
        return list(chain.from_iterable(self._tiers))

    def _in_tiers(self, choices: list[Choice[T]]) -> list[list[Choice[T]]]:
        query, in_order, wanted = self.query, self._in_order, self.query.rpartition("/")[2]
        starts = wanted, f"kernel_{wanted}"  # Many projects begin every kernel's name so.
        tiers: list[list[Choice[T]]] = [[] for _ in range(_TIERS)]
        for choice in choices:
            label = choice.label.lower()
            if query in label or in_order(label):
                self._passed.append(choice)
                name = label[label.rfind("/") + 1 :]
                if wanted in name:
                    tiers[(name != query) + (not name.startswith(starts))].append(choice)
                else:
                    tiers[3 if query in label else 4 if in_order(name) else 5].append(choice)
        return tiers

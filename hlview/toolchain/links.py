"""Which source lines and which instructions belong together, looked up from either side."""

import os
import re
from collections.abc import Sequence
from functools import cache

from hlview.structure.records import NamedTuple
from hlview.toolchain.code import Chain, Frame, Listing, frame_in

_TOOLKIT_HEADER = re.compile(
    r"^/usr/(?:include|lib|local/cuda)|^/opt/(?:rocm|cuda|nvidia)|/nvidia/cu\d+/|/targets/.*/include/"
)


class Cost(NamedTuple):
    """Of one source line, with all that is inlined into it. `live` is the most registers in use at once."""

    instructions: int
    live: int
    spills: int


class Links:
    """`live` has the count of live registers at each line, where that is known."""

    def __init__(self, listing: Listing, live: Sequence[int] = ()) -> None:
        self.listing = listing
        self.live = live
        by_chain: dict[Chain, list[int]] = {}
        for index, chain in enumerate(listing.chains):
            by_chain.setdefault(chain, []).append(index)
        self._indexes: dict[Frame, list[int]] = {}
        for chain, indexes in by_chain.items():
            for frame in set(chain):
                self._indexes.setdefault(frame, []).extend(indexes)
        spills = set(listing.spills)
        self.costs: dict[str, dict[int, Cost]] = {}
        for (path, number), indexes in self._indexes.items():
            indexes.sort()
            most_live = max(map(self.live.__getitem__, indexes)) if self.live else 0
            self.costs.setdefault(path, {})[number] = Cost(len(indexes), most_live, len(spills.intersection(indexes)))
        self._can_be_shown = cache(os.path.isfile)

    def indexes_of(self, frame: Frame) -> list[int]:
        """Of the lines of the listing that came from a source line, in order."""
        return self._indexes.get(frame, [])

    def indexes_near(self, frame: Frame) -> list[int]:
        """Those of the nearest line that has any."""
        path, number = frame
        nearest = min(self.costs.get(path, ()), key=lambda other: abs(other - number), default=0)
        return self.indexes_of((path, nearest))

    def chain_at(self, index: int) -> Chain:
        return self.listing.chains[index] if index < len(self.listing.chains) else ()

    def frame_at(self, index: int, preferred: str = "") -> Frame | None:
        """The innermost line that the user may care for: a toolkit's wrapper of one instruction says nothing new."""
        chain = [frame for frame in self.chain_at(index) if self._can_be_shown(frame[0])]
        own = (frame for frame in chain if not _TOOLKIT_HEADER.search(frame[0]))
        return frame_in(chain, preferred) or next(own, chain[-1] if chain else None)

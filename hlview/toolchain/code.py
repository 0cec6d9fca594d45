"""What compiled code is made of, whichever compiler made it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from hlview.structure.records import NamedTuple

# A file's real path and a line number.
Frame = tuple[str, int]
# Where an instruction came from: its own line, then each call that it was inlined into. Empty if it has no line.
Chain = tuple[Frame, ...]
# How many global loads, and how many global stores, there are of each width in bytes.
Accesses = tuple[dict[int, int], dict[int, int]]

# Each form of instructions, and the language that colours it.
FORMS = {"ptx": "ptx", "sass": "sass", "gcn": "amdgcn"}


class Kernel(NamedTuple):
    """One kernel, compiled for one architecture. Sizes are bytes; None is not known."""

    symbol: str
    arch: str
    registers: int | None = None
    spill_stores: int | None = None
    spill_loads: int | None = None
    stack: int | None = None
    shared: int | None = None
    barriers: int = 0
    # Threads a block, by its launch bounds and by a launch with literal sizes. 0 is not given.
    bounds: int = 0
    launched_block: int = 0
    # None if it has `extern __shared__` memory whose size no literal launch gives.
    dynamic_shared: int | None = 0
    place: Frame | None = None
    # Known once it has been disassembled.
    accesses: Accesses | None = None
    # In a binary, which of its code objects holds the kernel.
    part: int = 0
    # AMD only. `waves` is the compiler's count for each SIMD, at `most_threads` threads a block.
    scalar_registers: int = 0
    spilled_registers: int = 0
    spilled_scalar_registers: int = 0
    wave_size: int = 0
    waves: int = 0
    most_threads: int = 0

    @property
    def is_amd(self) -> bool:
        return self.arch.startswith("gfx")


class Listing(NamedTuple):
    """A kernel's instructions and labels, as parallel lists. A label ends in a colon."""

    symbol: str
    lines: list[str]
    chains: list[Chain]
    # Each line's offset in the kernel, or -1 where there is none.
    offsets: list[int]
    # The indexes of the lines that spill a register or fetch it back.
    spills: list[int]
    # How many lines at the end only pad the kernel out.
    padding: int = 0

    @classmethod
    def empty(cls, symbol: str) -> Listing:
        return cls(symbol, [], [], [], [])

    def add(self, line: str, chain: Chain = (), offset: int = -1, is_spill: bool = False) -> None:
        if is_spill:
            self.spills.append(len(self.lines))
        self.lines.append(line)
        self.chains.append(chain)
        self.offsets.append(offset)

    @property
    def size(self) -> int:
        """In lines, less the padding."""
        return len(self.lines) - self.padding

    def instruction_count(self) -> int:
        return sum(not is_label(line) for line in self.lines[: self.size])

    def home(self) -> str:
        """The file that the kernel itself is written in, or nothing without line tables."""
        return next((chain[-1][0] for chain in self.chains if chain), "")


def is_label(line: str) -> bool:
    return line.endswith(":")


def frame_in(chain: Sequence[Frame], path: str) -> Frame | None:
    """The innermost frame that lies in this file."""
    return next((frame for frame in chain if frame[0] == path), None)


def shown_frame(chain: Chain, path: str) -> Frame | None:
    """The line to show an instruction under: in `path` if it can be, or else in the file of its kernel."""
    return frame_in(chain, path) or (frame_in(chain, chain[-1][0]) if chain else None)


def counted_accesses(found: Iterable[tuple[bool, int]]) -> Accesses:
    """From whether each is a load, and its width."""
    loads: dict[int, int] = {}
    stores: dict[int, int] = {}
    for is_load, width in found:
        counts = loads if is_load else stores
        counts[width] = counts.get(width, 0) + 1
    return loads, stores


def reached_from(symbol: str, callees_of: Callable[[str], set[str]]) -> list[str]:
    """A function, and then those that it calls, however indirectly."""
    reached = [symbol]
    for each in reached:
        reached += sorted(callees_of(each).difference(reached))
    return reached

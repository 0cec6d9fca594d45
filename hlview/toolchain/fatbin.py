"""Finds the cubins and the PTX in NVIDIA's fat binaries, wherever those lie in a file, and packs some of them anew.

cuobjdump holds all of a file's code in memory, unpacked: 1.8 GB for cuBLASLt, even to take out one kernel. So it is
only ever given a few entries. Their layout is not published; a test compares what is found with cuobjdump's own list.
"""

import os
import struct
from collections.abc import Iterator, Sequence

from hlview.errors import InputError
from hlview.toolchain.elf import DAMAGED
from hlview.toolchain.watch import Watch

PTX, ELF = 1, 2
# Where an entry starts in the file, and its size with its header.
Entry = tuple[int, int]

# The magic number, version 1 and a header of 16 bytes. The size of the entries follows.
_SIGNATURE = b"\x50\xed\x55\xba\x01\x00\x10\x00"
# An entry starts with its kind, a version, the size of its header and the size of what follows that.
_ENTRY = struct.Struct("<H2xIQ")
_WINDOW = 1 << 16
_BATCH = 1 << 22


def entries_in(path: str, watch: Watch) -> dict[int, list[Entry]]:
    """By their kind."""
    found: dict[int, list[Entry]] = {PTX: [], ELF: []}
    with open(path, "rb", 0) as file:
        offset = 0
        while len(window := os.pread(file.fileno(), _WINDOW, offset)) >= 16:
            watch.check()
            if (start := window.find(_SIGNATURE, 0, len(window) - 8)) < 0:
                offset += len(window) - 15
                continue
            offset += start + 16
            inside = _entries_at(file.fileno(), offset, int.from_bytes(window[start + 8 : start + 16], "little"))
            if not inside and offset == 16:
                raise InputError(DAMAGED)
            for kind, size in inside:
                found.setdefault(kind, []).append((offset, size))
                offset += size
    return found


def _entries_at(descriptor: int, start: int, size: int) -> list[tuple[int, int]]:
    """Each one's kind and size. None unless they fill `size` exactly: a signature may be a mere constant."""
    entries, offset, end = [], start, start + size
    if end > os.fstat(descriptor).st_size:
        return []
    while offset + _ENTRY.size <= end:
        kind, header, content = _ENTRY.unpack(os.pread(descriptor, _ENTRY.size, offset))
        if header < _ENTRY.size:
            return []
        entries.append((kind, header + content))
        offset += header + content
    return entries if offset == end else []


def batches(entries: Sequence[Entry]) -> Iterator[range]:
    """Their indexes, a few megabytes at a time."""
    first = total = 0
    for index, (_, size) in enumerate(entries, 1):
        total += size
        if total >= _BATCH or index == len(entries):
            yield range(first, index)
            first, total = index, 0


def packed(path: str, entries: Sequence[Entry]) -> bytes:
    """A fat binary of just these."""
    with open(path, "rb", 0) as file:
        content = b"".join(os.pread(file.fileno(), size, offset) for offset, size in entries)
    return _SIGNATURE + len(content).to_bytes(8, "little") + content

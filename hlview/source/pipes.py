"""Reads a pipe, and notices when it stalls."""

import os
import time
from collections.abc import Iterator

from hlview.base import terminal

# A pipe counts as slow once it has kept us waiting this long for fewer than this many bytes.
_STALL_SECONDS, _STALL_BYTES = 0.15, 1 << 12


def pipe_reads(descriptor: int, first_size: int, usual_size: int) -> Iterator[bytes | None]:
    """Bytes as they come, and None for a stall."""
    waited, received, size = 0.0, 0, first_size
    while True:
        start = time.monotonic()
        is_ready = terminal.is_readable(descriptor, _STALL_SECONDS - waited)
        waited += time.monotonic() - start
        if not is_ready:
            yield None
            terminal.is_readable(descriptor, 1e9)
        if not (data := os.read(descriptor, size)):
            return
        yield data
        size = usual_size
        received += len(data)
        if received > _STALL_BYTES or not is_ready:
            waited, received = 0.0, 0

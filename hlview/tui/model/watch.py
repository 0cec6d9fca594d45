"""Tells a file that has grown from one that was written anew."""

import os
import zlib

_READ_SIZE = 1 << 20


class Watch:
    def __init__(self, path: str) -> None:
        self._path = path
        self._stamp: tuple[int, int, int] | None = None
        self._size = self._checksum = 0
        self.has_only_grown()

    def has_only_grown(self) -> bool:
        """Whether it is the same file as when last asked, and still starts with all that it held then."""
        try:
            with open(self._path, "rb", opener=lambda path, flags: os.open(path, flags | os.O_NONBLOCK)) as file:
                status = os.fstat(file.fileno())
                before, self._stamp = self._stamp, (status.st_ino, status.st_size, status.st_mtime_ns)
                if before == self._stamp:
                    return True
                is_same = before is None or before[0] == status.st_ino
                size = checksum = 0
                for end in self._size, status.st_size:
                    while size < end and (data := file.read(min(_READ_SIZE, end - size))):
                        size, checksum = size + len(data), zlib.crc32(data, checksum)
                    if end == self._size and (size, checksum) != (self._size, self._checksum):
                        is_same = False
        except OSError:
            return True  # It may be about to come back.
        self._size, self._checksum = size, checksum
        return is_same

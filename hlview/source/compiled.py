"""Tells compiled files from text."""

import os

# ELF, an archive, a fat binary and clang's bundles.
SIGNATURES = (b"\x7fELF", b"!<arch>\n", b"\x50\xed\x55\xba", b"__CLANG_OFFLOAD_BUNDLE__", b"CCOB")


def is_compiled(path: str) -> bool:
    if path == "-" or not os.path.isfile(path) or not os.access(path, os.R_OK):
        return False
    with open(path, "rb", 0) as file:
        start = file.read(32)
    return start.startswith(SIGNATURES) and not (start.startswith(b"CCOB") and b"\0" not in start)

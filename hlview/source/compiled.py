"""Tells compiled files from text."""

import os

# ELF, an archive, a fat binary and clang's bundles.
SIGNATURES = (b"\x7fELF", b"!<arch>\n", b"\x50\xed\x55\xba", b"__CLANG_OFFLOAD_BUNDLE__", b"CCOB")


def is_compiled(path: str) -> bool:
    if path == "-" or not os.path.isfile(path):
        return False
    try:
        with open(path, "rb", 0) as file:
            start = file.read(32)
    except OSError:  # Reading it as text will report that, with its name.
        return False
    return start.startswith(SIGNATURES) and not (start.startswith(b"CCOB") and b"\0" not in start)

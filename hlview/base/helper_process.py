"""Starts a module of this package in a process of its own."""

import subprocess
import sys


def start_helper(module: str) -> "subprocess.Popen[bytes]":
    """Runs its `main`, with pipes for input and output. It leads a session, so the terminal's signals pass it by."""
    program = (
        "import sys; sys.path[:] = sys.argv[1:]; from hlview.base.stored_code import use_stored_code; "
        f"use_stored_code({module!r}).main()"
    )
    return subprocess.Popen(
        # -P keeps the current folder, which may be anyone's source tree, off the import path.
        (sys.executable, "-P", "-c", program, *sys.path),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )

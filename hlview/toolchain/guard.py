"""Ends the tools and removes their folder if hlview itself is killed, and so cannot."""

import os

from hlview.base.light_imports import signal

# Nothing is ever written to its input, which ends when hlview does. It outlives the first signal to remove the folder.
_SCRIPT = 'trap "" HUP TERM; read -r _; kill -s TERM 0; command -p rm -rf -- "$0"; kill -s KILL 0'


class Guard:
    """A shell that waits, as the leader of the process group that the tools join."""

    def __init__(self, folder: str) -> None:
        waited_on, self._lifeline = os.pipe()
        streams = [
            (os.POSIX_SPAWN_DUP2, waited_on, 0),
            (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
            (os.POSIX_SPAWN_DUP2, 1, 2),
        ]
        try:
            # A session of its own would also be a scheduling group of its own, beyond the reach of `nice`.
            self.group = os.posix_spawn("/bin/sh", ["sh", "-c", _SCRIPT, folder], {}, file_actions=streams, setpgroup=0)
        finally:
            os.close(waited_on)

    def kill_group(self) -> None:
        try:
            os.killpg(self.group, signal.SIGKILL)
        except (ProcessLookupError, PermissionError):  # macOS gives the second for a group that has just ended.
            return

    def dismiss(self) -> None:
        """Afterwards, the group's number may be another's."""
        self.kill_group()
        os.close(self._lifeline)
        os.waitpid(self.group, 0)

"""What the pager knows of compiled code: the build, the kernel on show, and what has been marked for it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from hlview.tui.model.document import Document, GivenText

if TYPE_CHECKING:
    from hlview.base.settings import Settings
    from hlview.toolchain.build import Build
    from hlview.toolchain.code import Kernel
    from hlview.toolchain.links import Links
    from hlview.tui.model.buffer import Buffer
    from hlview.tui.model.jobs import Job
    from hlview.tui.model.pane import Pane


class Origin(NamedTuple):
    """The file that was compiled or taken apart, the settings for that, and the result."""

    path: str
    settings: Settings
    build: Build


class Shown(NamedTuple):
    """One kernel's instructions. For a PTX file that is shown as it is, there is no one kernel."""

    origin: Origin
    kernel: Kernel | None
    form: str
    links: Links


class Failure(NamedTuple):
    """A compilation's list of errors, the source that it took the place of, its settings, and how to try again."""

    errors: Buffer
    source: Buffer
    settings: Settings
    try_again: Callable[[], None]


class Assembly:
    """There is one, as `pager.state(Assembly)`."""

    def __init__(self) -> None:
        self.origin: Origin | None = None
        self.shown: Shown | None = None
        # What was shown before the last edit, to compare with.
        self.earlier: Shown | None = None
        # The instructions, and the comparison that may stand in their place.
        self.buffer: Buffer | None = None
        self.comparison: Buffer | None = None
        self.source_pane: Pane | None = None
        # Of an instruction's lines, the one in this file is followed. Without it, the innermost is.
        self.preferred = ""
        # The source has been edited since it was compiled, so the lines no longer match.
        self.is_stale = False
        # The last document that was looked at, to see whether it is a binary's.
        self.seen: Document | None = None
        self.failure: Failure | None = None
        self.settings: Settings | None = None
        self.job: Job[Any] | None = None
        # Each source that has been marked, with its real path; and where the cursor was last followed from.
        self.marked: dict[Buffer, str] = {}
        self.followed: tuple[Pane, Buffer, int] | None = None


class KernelTable(GivenText):
    """What a binary shows as: its kernels' resources. `kernels` has the one that each line is about."""

    builds: dict[Kernel, Build]
    kernels: list[Kernel | None]

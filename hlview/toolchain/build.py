"""Compiled code to ask questions of, whether we compiled it or found it so."""

from __future__ import annotations

import os
import time
from collections.abc import Callable, Iterable, Sequence

from hlview.errors import InputError
from hlview.structure.demangling import demangled, parts_of, plain_name
from hlview.toolchain import store
from hlview.toolchain.code import Kernel, Listing
from hlview.toolchain.watch import Watch

TYPE_CHECKING = False  # The compiler should not wait for typing to load.
if TYPE_CHECKING:
    from typing import Any

# Records as the cache holds them.
Rows = list[tuple["Any", ...]]


class Build:
    """`identity` changes whenever the code does. `source` is the real path of the file that we compiled, if any."""

    # The forms that its instructions can be had in, the machine's own first.
    forms: tuple[str, ...] = ()

    def __init__(self, identity: str, kernels: list[Kernel], source: str = "", notes: Iterable[str] = ()) -> None:
        self.identity = identity
        self.kernels = kernels
        self.source = source
        self.notes = list(notes)
        # Of every file that it was made from, if those are known.
        self.stamps: dict[str, store.Stamp] | None = None

    def measured(self, kernels: Sequence[Kernel], watch: Watch) -> list[Kernel]:
        """The same kernels, with what only their instructions tell."""
        return [Kernel(*row) for row in self._kept("measured", kernels, lambda: self._measured(kernels, watch))]

    def listings(self, kernels: Sequence[Kernel], form: str, watch: Watch) -> list[Listing]:
        return [Listing(*row) for row in self._kept(form, kernels, lambda: self._listings(kernels, form, watch))]

    def live_registers(self, kernel: Kernel, listing: Listing, watch: Watch) -> list[int]:
        """How many are live at each line of a kernel's machine code."""
        key = self.identity, "live", kernel.part, kernel.symbol
        return store.remembered(key, lambda: self._live_registers(kernel, listing, watch))

    def _live_registers(self, kernel: Kernel, listing: Listing, watch: Watch) -> list[int]:
        raise NotImplementedError

    def _measured(self, kernels: Sequence[Kernel], watch: Watch) -> list[Kernel]:
        raise NotImplementedError

    def _listings(self, kernels: Sequence[Kernel], form: str, watch: Watch) -> list[Listing]:
        raise NotImplementedError

    def _kept(self, subject: str, kernels: Sequence[Kernel], compute: Callable[[], Iterable[tuple[Any, ...]]]) -> Rows:
        key = self.identity, subject, [(kernel.part, kernel.symbol) for kernel in kernels]
        return store.remembered(key, lambda: list(map(tuple, compute()))) if kernels else []


class Binary(Build):
    """Code that was found compiled. `survey` gives its kernels, and any plain data that finds them again."""

    def __init__(self, path: str, survey: Callable[[], tuple[Rows, Any]]) -> None:
        self._path = path
        stamps = store.stamps_before(time.time_ns(), [path])
        identity = store.digest(os.path.realpath(path), store.stamp(path), self.forms)
        rows, self._parts = store.remembered(identity, survey)
        super().__init__(identity, list(map(Kernel._make, rows)))
        self.stamps = stamps

    def _real_path(self, path: str) -> str:
        """Of one that its line tables give."""
        return os.path.realpath(os.path.join(os.path.dirname(self._path), path.replace("\0", "")))


def is_newer(source: str, compiled: str) -> bool:
    try:
        return os.path.getmtime(source) > os.path.getmtime(compiled)
    except OSError:
        return False


def is_called(kernel: Kernel, name: str) -> bool:
    """By its symbol, or by its name with any of its scope, template arguments and parameters."""
    name = "".join(name.split()).removeprefix("::")
    scope, plain, arguments = ("".join(part.split()) for part in parts_of(kernel.symbol))
    spellings = [f"::{scope}::{plain}", f"::{scope}::{plain}{arguments}"]
    if "(" in name:
        whole = "".join(demangled(kernel.symbol).split())
        spellings.append(f"::{scope}::{whole[whole.rfind(f'{plain}{arguments}(') :]}")
    return name == kernel.symbol or any(spelling.endswith(f"::{name}") for spelling in spellings)


def chosen_kernels(builds: Sequence[Build], names: Sequence[str]) -> list[list[Kernel]]:
    """For each build, its kernels that have any of these names. With no names, all."""
    chosen = [
        [kernel for kernel in build.kernels if not names or any(is_called(kernel, name) for name in names)]
        for build in builds
    ]
    for name in names:
        if not any(is_called(kernel, name) for kernels in chosen for kernel in kernels):
            from hlview.structure.symbols import no_such_function

            known = [plain_name(kernel.symbol) for build in builds for kernel in build.kernels]
            raise InputError(no_such_function(name, known).replace("function", "compiled kernel", 1))
    return chosen

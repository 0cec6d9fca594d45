"""Compiles a request, unless the cache has it. A cached answer loads none of the modules that run and parse."""

from __future__ import annotations

from collections.abc import Callable

from hlview.base.settings import Settings
from hlview.toolchain import store
from hlview.toolchain.build import Build
from hlview.toolchain.failures import MissingHeader
from hlview.toolchain.request import Request
from hlview.toolchain.tools import device_libraries, host_compiler, llvm_tool, nvidia_tool
from hlview.toolchain.watch import Watch

TYPE_CHECKING = False  # A cached answer does without typing.
if TYPE_CHECKING:
    from typing import Any


def compiled(request: Request, settings: Settings, watch: Watch, only_ptx: bool = False) -> Build:
    """With `only_ptx`, ptxas need not run."""
    if request.arch.startswith("gfx"):
        from hlview.toolchain.amd import AmdBuild

        clang = llvm_tool("clang")
        tools = clang, device_libraries(clang)

        def run_clang(request: Request) -> store.Result:
            from hlview.toolchain.clang import run

            return run(request, *tools, watch)

        return AmdBuild(*_kept_or_run((tools, request), request, settings, run_clang))
    from hlview.toolchain.nvidia import NvidiaBuild

    tools = nvidia_tool("nvcc"), host_compiler()

    def run_nvcc(request: Request) -> store.Result:
        from hlview.toolchain.nvcc import run

        return run(request, *tools, only_ptx, watch)

    whole = only_ptx and store.load((tools, request, False))
    return NvidiaBuild(*(whole or _kept_or_run((tools, request, only_ptx), request, settings, run_nvcc)))


def _kept_or_run(
    key: object, request: Request, settings: Settings, run: Callable[[Request], store.Result]
) -> tuple[Any, ...]:
    if kept := store.load(key):
        return tuple(kept)
    from hlview.toolchain.special_files import refuse_special_files

    refuse_special_files(request, settings)
    try:
        arguments, stamps = run(request)
    except MissingHeader:
        # Searching the project for headers takes longer than many a compilation, so it waits until one is missed.
        from hlview.project.includes import include_folders

        folders = tuple(dict.fromkeys((*request.include, *include_folders(request.path, settings))))
        if folders == request.include:
            raise
        request = request._replace(include=folders)
        refuse_special_files(request, settings)
        arguments, stamps = run(request)
    if stamps:
        store.save(key, arguments, stamps)
    return arguments

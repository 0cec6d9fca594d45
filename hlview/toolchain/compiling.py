"""Compiles a request, unless the cache has it."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from hlview.base.settings import Settings
from hlview.toolchain import store
from hlview.toolchain.build import Build
from hlview.toolchain.failures import MissingHeader
from hlview.toolchain.request import Request
from hlview.toolchain.watch import Watch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from hlview.toolchain.running import Suspicion

    Compiler = Callable[[Request, Watch, Suspicion], store.Result]


def compiled(request: Request, settings: Settings, watch: Watch, only_ptx: bool = False) -> Build:
    """With `only_ptx`, ptxas need not run. Each vendor's modules are loaded only for its own code."""
    build: Build
    if request.is_for_amd:
        from hlview.toolchain import clang
        from hlview.toolchain.amd import AmdBuild

        arguments, stamps = store.entry(request) or _run(request, request, settings, watch, clang.run)
        build = AmdBuild(*arguments)
    else:
        from hlview.toolchain import nvcc
        from hlview.toolchain.nvidia import NvidiaBuild

        key = (request, "ptx") if only_ptx else request
        kept = store.entry(request) or (only_ptx and store.entry(key))
        arguments, stamps = kept or _run(key, request, settings, watch, partial(nvcc.run, only_ptx=only_ptx))
        build = NvidiaBuild(*arguments)
    build.stamps = stamps
    return build


def _run(key: object, request: Request, settings: Settings, watch: Watch, run: Compiler) -> store.Result:
    try:
        arguments, stamps = _run_and_check(request, settings, watch, run)
    except MissingHeader:
        # Searching the project for headers takes longer than many a compilation, so it waits until one is missed.
        from hlview.project.includes import include_folders

        folders = tuple(dict.fromkeys((*request.include, *include_folders(request.path, settings))))
        if folders == request.include:
            raise
        arguments, stamps = _run_and_check(request._replace(include=folders), settings, watch, run)
    if stamps:
        store.save(key, arguments, stamps)
    return arguments, stamps


def _run_and_check(request: Request, settings: Settings, watch: Watch, run: Compiler) -> store.Result:
    """The compiler does not wait for the checks that it could ever finish."""

    def check_includes() -> None:
        from hlview.toolchain.special_files import refuse_special_files

        refuse_special_files(request, settings)

    def check_macros(is_running: Callable[[], bool]) -> str:
        from hlview.toolchain.macro_sizes import runaway_macro

        return runaway_macro(request, settings, is_running)

    watch.meanwhile(check_includes)
    return run(request, watch, check_macros)

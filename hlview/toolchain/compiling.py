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


def _run(
    key: object, request: Request, settings: Settings, watch: Watch, run: Callable[[Request, Watch], store.Result]
) -> store.Result:
    def refuse_special_files(request: Request) -> None:
        from hlview.toolchain.special_files import refuse_special_files

        refuse_special_files(request, settings)

    try:
        watch.meanwhile(partial(refuse_special_files, request))
        arguments, stamps = run(request, watch)
    except MissingHeader:
        # Searching the project for headers takes longer than many a compilation, so it waits until one is missed.
        from hlview.project.includes import include_folders

        folders = tuple(dict.fromkeys((*request.include, *include_folders(request.path, settings))))
        if folders == request.include:
            raise
        request = request._replace(include=folders)
        watch.meanwhile(partial(refuse_special_files, request))
        arguments, stamps = run(request, watch)
    if stamps:
        store.save(key, arguments, stamps)
    return arguments, stamps

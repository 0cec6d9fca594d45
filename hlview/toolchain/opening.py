"""The way in: the builds for a file, which is compiled unless it already is."""

import os
import time

from hlview.base.settings import Settings
from hlview.errors import InputError
from hlview.source.reader import Input
from hlview.toolchain.build import Build
from hlview.toolchain.compiling import compiled
from hlview.toolchain.request import Request
from hlview.toolchain.store import stamps_before
from hlview.toolchain.watch import Watch

_NO_KERNELS = "no kernel was compiled: a template needs an instantiation or a launch, and an #if may need a -D"


class NoKernels(InputError):
    pass


def builds_of(path: str, requests: list[Request], settings: Settings, watch: Watch, form: str = "") -> list[Build]:
    """One for each request. With none, those that the file holds. `form` is the one that is wanted, if any."""
    if not requests:
        from hlview.toolchain.binaries import builds_in

        return builds_in(path, settings.archs, watch, form)
    builds = watch.at_once(lambda request: _compiled(request, settings, watch, form), requests)
    if not any(build.kernels for build in builds):
        raise NoKernels(_NO_KERNELS)
    if dropped := requests[0].dropped:
        flags = " ".join(dropped[:12]) + " …" * (len(dropped) > 12)
        builds[0].notes.append(f"not taken from the database (--compiler-flag passes one): {flags}")
    return builds


def _compiled(request: Request, settings: Settings, watch: Watch, form: str) -> Build:
    if not request.toolkit.is_assembly:
        return compiled(request, settings, watch, only_ptx=form == "ptx")
    from hlview.toolchain.ptxas import assemble, read_ptx

    stamps = stamps_before(time.time_ns(), [request.path, *request.tools])
    build = read_ptx("".join(Input(request.path, settings.encoding).chunks()), os.path.dirname(request.path))
    if form != "ptx":
        build = assemble(build, request.path, request.arch, watch, request.user_flags)
    build.stamps = stamps
    return build

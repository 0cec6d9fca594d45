"""The way in: the builds for a file, which is compiled unless it already is."""

import codecs
import os

from hlview.base.settings import Settings
from hlview.config.files import settings_for
from hlview.errors import InputError
from hlview.source.compiled import is_compiled
from hlview.source.reader import Input
from hlview.syntax.languages.detection import head_size, language_by_name, language_of
from hlview.syntax.languages.registry import language_named
from hlview.toolchain.build import Build
from hlview.toolchain.compiling import compiled
from hlview.toolchain.request import Request, checked_arch, requests_for
from hlview.toolchain.watch import Watch

_FATBIN = b"\x50\xed\x55\xba"
_NO_KERNELS = "no kernel was compiled: a template needs an instantiation or a launch, and an #if may need a -D"


def is_newer(source: str, compiled: str) -> bool:
    try:
        return os.path.getmtime(source) > os.path.getmtime(compiled)
    except OSError:
        return False


def _head(path: str) -> bytes:
    if path == "-" or (os.path.exists(path) and not os.path.isfile(path)):
        raise InputError("only a regular file can be compiled or disassembled")
    try:
        with open(path, "rb") as file:
            return file.read(32)
    except OSError as error:
        raise InputError(str(error.strerror)) from None


def builds_of(path: str, settings: Settings, watch: Watch, form: str = "", most: int | None = None) -> list[Build]:
    """One for each architecture of a source, up to `most`. `form` is the one kind of instructions that is wanted."""
    head = _head(path)
    if is_compiled(path):
        return _found_in(path, settings, watch, form)
    requests = requests_for(path, _language_of(path, settings), settings, form)[:most]
    if requests[0].language != "ptx" and head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise InputError("compilers cannot read UTF-16; save it as UTF-8")
    builds = watch.at_once(lambda request: _compiled(request, settings, watch, form), requests)
    if not any(build.kernels for build in builds):
        raise NoKernels(_NO_KERNELS)
    if dropped := requests[0].dropped:
        flags = " ".join(dropped[:12]) + " …" * (len(dropped) > 12)
        builds[0].notes.append(f"not taken from the database (--compiler-flag passes one): {flags}")
    return builds


class NoKernels(InputError):
    pass


def _language_of(path: str, settings: Settings) -> str:
    if settings.language:
        return language_named(settings.language).name
    name = settings.file_name or path
    by_name = language_by_name(name, settings_for(name, settings).languages)
    head, chunks = "", Input(path, settings.encoding).chunks()
    while len(head) < head_size(by_name) and (chunk := next(chunks, None)) is not None:
        head += chunk
    return language_of(by_name, head).name


def _compiled(request: Request, settings: Settings, watch: Watch, form: str) -> Build:
    if request.language != "ptx":
        return compiled(request, settings, watch, only_ptx=form == "ptx")
    from hlview.toolchain.nvcc import assemble, read_ptx

    build = read_ptx("".join(Input(request.path, settings.encoding).chunks()), os.path.dirname(request.path))
    return build if form == "ptx" else assemble(build, request.path, request.arch, watch, request.user_flags)


def _found_in(path: str, settings: Settings, watch: Watch, form: str) -> list[Build]:
    archs = list(map(checked_arch, settings.archs))
    builds = _device_code(path, archs, watch, form)
    there = list(dict.fromkeys(kernel.arch for build in builds for kernel in build.kernels))
    if not there:
        raise InputError("binary file, with no PTX in it" if form == "ptx" else "binary file, with no kernels in it")
    if form and form not in builds[0].forms:
        raise InputError(f"it holds {builds[0].forms[0]}, not {form}")
    for build in builds:
        # sm_90 also stands for sm_90a.
        build.kernels = [each for each in build.kernels if not archs or {each.arch, each.arch.rstrip("af")} & {*archs}]
    if not any(build.kernels for build in builds):
        raise InputError(f"it has no code for {archs[0]}, only for {', '.join(there)}")
    return builds


def _device_code(path: str, archs: list[str], watch: Watch, form: str) -> list[Build]:
    from mmap import ACCESS_READ, mmap

    from hlview.toolchain import elf
    from hlview.toolchain.amd_binary import AmdBinary, code_objects
    from hlview.toolchain.nvcc import assemble, read_ptx
    from hlview.toolchain.nvidia_binary import NvidiaBinary

    with open(path, "rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as data:
        if is_cubin := elf.machine_of(data) == elf.CUDA:
            elf.Elf(data[:])  # cuobjdump would only say that a damaged one has no device code.
        # Sections' names lie near the end, so a large library is not read through.
        if not (is_cubin or data[:4] == _FATBIN or data.rfind(b".nv_fatbin") >= 0 or data.rfind(b"nv_relfatbin") >= 0):
            if parts := list(code_objects(data)):
                return [AmdBinary(path, parts, watch)]
            if data[:4] == b"CCOB" or (data.rfind(b".hip_fatbin") >= 0 and data.find(b"CCOB") >= 0):
                raise InputError("its device code is compressed; clang-offload-bundler --unbundle takes it out")
            return []
    binary = NvidiaBinary(path, is_cubin, watch)
    if binary.kernels and form != "ptx":
        return [binary]
    modules = [read_ptx(text, os.path.dirname(path)) for text in binary.embedded_ptx(watch)]
    if form == "ptx":
        return list(modules)
    # There is only PTX, so this does what the driver would do on loading it.
    return [assemble(module, path, arch, watch) for module in modules if module.kernels for arch in archs or [""]]

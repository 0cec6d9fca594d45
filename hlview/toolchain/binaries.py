"""Finds the device code in a file that is compiled already."""

import os
from collections.abc import Sequence
from mmap import ACCESS_READ, mmap

from hlview.errors import InputError
from hlview.toolchain import elf
from hlview.toolchain.amd_binary import AmdBinary, code_objects
from hlview.toolchain.build import Build
from hlview.toolchain.nvidia_binary import NvidiaBinary
from hlview.toolchain.ptxas import assemble, read_ptx
from hlview.toolchain.request import checked_arch
from hlview.toolchain.watch import Watch


def builds_in(path: str, asked: Sequence[str], watch: Watch, form: str) -> list[Build]:
    """With only the kernels for the `asked` architectures, if there are any."""
    archs = list(map(checked_arch, asked))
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
    with open(path, "rb") as file:
        if is_cubin := elf.machine_of(file.read(32)) == elf.CUDA:
            file.seek(0)
            elf.Elf(file.read())  # cuobjdump would only say that a damaged one has no device code.
    binary = NvidiaBinary(path, is_cubin, watch)
    if not binary.has_code:
        return _amd_code(path, watch)
    if binary.kernels and form != "ptx":
        return [binary]
    modules = [read_ptx(text, os.path.dirname(path)) for text in binary.embedded_ptx(watch)]
    if form == "ptx":
        return list(modules)
    # There is only PTX, so this does what the driver would do on loading it.
    return [assemble(module, path, arch, watch) for module in modules if module.kernels for arch in archs or [""]]


def _amd_code(path: str, watch: Watch) -> list[Build]:
    with open(path, "rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as data:
        if parts := list(code_objects(data)):
            return [AmdBinary(path, parts, watch)]
        if data[:4] == b"CCOB" or (data.rfind(b".hip_fatbin") >= 0 and data.find(b"CCOB") >= 0):
            raise InputError("its device code is compressed; clang-offload-bundler --unbundle takes it out")
    return []

"""What to compile, and how: a file with its flags, for one architecture."""

import os
import re

from hlview.base.settings import Settings
from hlview.errors import InputError, UsageError
from hlview.project.flags import flags_for
from hlview.structure.records import NamedTuple

DEFAULT_NVIDIA, DEFAULT_AMD = "sm_80", "gfx90a"
_ARCH = re.compile(r"sm_\d{2,3}[af]?|gfx[\da-f]{3,4}", re.ASCII)
_COMPILED = ("cuda", "hip", "opencl", "ptx")


class Request(NamedTuple):
    """Paths are absolute. `options` come from a fixed list. Only the user gives `user_flags`, which are free."""

    path: str
    language: str
    arch: str
    include: tuple[str, ...] = ()
    forced: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()
    undefines: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    user_flags: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()


def checked_arch(arch: str) -> str:
    arch = arch.lower().replace("compute_", "sm_")
    if not _ARCH.fullmatch(arch):
        raise UsageError(f"cannot compile for '{arch}'; name an architecture such as sm_90 or gfx90a")
    return arch


def requests_for(path: str, language: str, settings: Settings, form: str = "") -> list[Request]:
    """One for each architecture. `form` is the kind of instructions that is wanted, if any."""
    flags = flags_for(path, settings)
    if language in ("c", "cpp") and not settings.language:
        language = flags.language or language
    if language not in _COMPILED:
        raise InputError(f"only CUDA, HIP, OpenCL C and PTX can be compiled, and this is {language}; -l says otherwise")
    # Only the folder is resolved: a link's own neighbours are the ones that it includes.
    path = os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))
    include = tuple(filter(os.path.isdir, flags.include))
    return [
        Request(
            path, "hip" if language == "cuda" and arch.startswith("gfx") else language, arch, include,
            tuple(flags.forced), tuple(flags.defines), tuple(flags.undefines), tuple(flags.options),
            settings.compiler_flags, tuple(flags.dropped),
        )
        for arch in _archs(language, form, settings.archs, tuple(flags.archs))
    ]  # fmt: skip


def _archs(language: str, form: str, asked: tuple[str, ...], configured: tuple[str, ...]) -> list[str]:
    """A project's architectures are passed over where they do not fit. One that the user asked for is an error."""
    may_be_nvidia = language in ("cuda", "ptx") and form != "gcn"
    may_be_amd = language != "ptx" and form in ("", "gcn")
    if not (may_be_nvidia or may_be_amd):
        instead = "--asm ptx or --asm sass" if language == "ptx" else "--asm gcn"
        raise InputError(f"{language} does not compile to {form}; use {instead}")

    def fits(arch: str) -> bool:
        return may_be_amd if arch.startswith("gfx") else may_be_nvidia

    default = DEFAULT_NVIDIA if may_be_nvidia else DEFAULT_AMD
    for arch in map(checked_arch, asked):
        if not fits(arch):
            raise InputError(f"{form or language} is not for {arch}; name an architecture such as {default}")
    known = list(map(checked_arch, asked)) or list(filter(_ARCH.fullmatch, configured))
    # PTX names its own target.
    return list(dict.fromkeys(filter(fits, known))) or ["" if language == "ptx" else default]

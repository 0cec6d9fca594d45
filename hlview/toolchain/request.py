"""What to compile, and how: a file with its flags, for one architecture."""

import os

from hlview.base.patterns import pattern
from hlview.base.settings import Settings
from hlview.config.files import settings_for
from hlview.errors import InputError, UsageError
from hlview.project.flags import flags_for
from hlview.source.compiled import is_compiled
from hlview.source.reader import Input
from hlview.structure.records import NamedTuple
from hlview.syntax.languages.detection import head_size, language_by_name, language_of
from hlview.syntax.languages.language import Language, Toolkit
from hlview.syntax.languages.registry import language_named
from hlview.toolchain import tools

DEFAULT_NVIDIA, DEFAULT_AMD = "sm_80", "gfx90a"
_ARCH = r"sm_\d{2,3}[af]? | gfx[\da-f]{3,4}"
# Most builds give nvcc this. Without it nvcc may only warn, and then drop all that leads to a constexpr call.
_USUAL_OPTION = "--expt-relaxed-constexpr"
_UTF_16_MARKS = (b"\xff\xfe", b"\xfe\xff")


class Request(NamedTuple):
    """Paths are absolute. `options` come from a fixed list. Only the user gives `user_flags`, which are free."""

    path: str
    language: str
    arch: str
    # nvcc and its host compiler; or clang, its device libraries and HIP's root; or, for PTX, ptxas.
    tools: tuple[str, ...]
    include: tuple[str, ...] = ()
    forced: tuple[str, ...] = ()
    defines: tuple[str, ...] = ()
    undefines: tuple[str, ...] = ()
    options: tuple[str, ...] = ()
    user_flags: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()

    @property
    def toolkit(self) -> Toolkit:
        return language_named(self.language).toolkit

    @property
    def is_for_amd(self) -> bool:
        return self.arch.startswith("gfx")


def checked_arch(arch: str) -> str:
    arch = arch.lower().replace("compute_", "sm_")
    if not pattern(_ARCH).fullmatch(arch):
        raise UsageError(f"cannot compile for '{arch}'; name an architecture such as sm_90 or gfx90a")
    return arch


def requests_for(path: str, settings: Settings, form: str = "") -> list[Request]:
    """One for each architecture, and none if the file is compiled already. `form` is the one that is wanted, if any."""
    start = _first_bytes(path)
    if is_compiled(path):
        return []
    flags, language = flags_for(path, settings), _language_of(path, settings)
    if language.is_default and language.toolkit.is_hosted and flags.language and not settings.language:
        language = language_named(flags.language)
    if not language.toolkit.forms:
        only = "only a whole file of CUDA, HIP, OpenCL C or PTX can be compiled"
        raise InputError(f"{only}, and this is {language.name}; -l says otherwise")
    if start in _UTF_16_MARKS and not language.toolkit.is_assembly:
        raise InputError("compilers cannot read UTF-16; save it as UTF-8")
    # Only the folder is resolved: a link's own neighbours are the ones that it includes.
    path = os.path.join(os.path.realpath(os.path.dirname(path)), os.path.basename(path))
    include = tuple(filter(os.path.isdir, flags.include))
    options = flags.options if flags.database else (*flags.options, _USUAL_OPTION)
    return [
        Request(
            path, language.name, arch, _tools(language.toolkit, arch, form), include, flags.forced, flags.defines,
            flags.undefines, options, settings.compiler_flags, flags.dropped,
        )
        for arch in _archs(language, form, settings.archs, flags.archs)
    ]  # fmt: skip


def _first_bytes(path: str) -> bytes:
    if path == "-" or (os.path.exists(path) and not os.path.isfile(path)):
        raise InputError("only a regular file can be compiled or disassembled")
    try:
        with open(path, "rb", 0) as file:
            return file.read(2)
    except OSError as error:
        raise InputError(str(error.strerror)) from None


def _language_of(path: str, settings: Settings) -> Language:
    if settings.language:
        return language_named(settings.language)
    name = settings.file_name or path
    by_name = language_by_name(name, settings_for(name, settings).languages)
    head, chunks = "", Input(path, settings.encoding).chunks()
    while len(head) < head_size(by_name) and (chunk := next(chunks, None)) is not None:
        head += chunk
    return language_of(by_name, head)


def _archs(language: Language, form: str, asked: tuple[str, ...], configured: tuple[str, ...]) -> list[str]:
    """A project's architectures are passed over where they do not fit. One that the user asked for is an error."""
    forms = language.toolkit.forms
    may_be_nvidia, may_be_amd = "sass" in forms and form != "gcn", "gcn" in forms and form in ("", "gcn")
    if not (may_be_nvidia or may_be_amd):
        raise InputError(f"{language.name} does not compile to {form}; use --asm {' or --asm '.join(forms)}")

    def fits(arch: str) -> bool:
        return may_be_amd if arch.startswith("gfx") else may_be_nvidia

    default = DEFAULT_NVIDIA if may_be_nvidia else DEFAULT_AMD
    for arch in map(checked_arch, asked):
        if not fits(arch):
            raise InputError(f"{form or language.name} is not for {arch}; name an architecture such as {default}")
    known = list(map(checked_arch, asked)) or [arch for arch in configured if pattern(_ARCH).fullmatch(arch)]
    # PTX names its own target.
    return list(dict.fromkeys(filter(fits, known))) or ["" if language.toolkit.is_assembly else default]


def _tools(toolkit: Toolkit, arch: str, form: str) -> tuple[str, ...]:
    if toolkit.is_assembly:
        return () if form == "ptx" else (tools.nvidia_tool("ptxas"),)
    if not arch.startswith("gfx"):
        return tools.nvidia_tool("nvcc"), tools.host_compiler()
    clang = tools.llvm_tool("clang")
    return clang, tools.device_libraries(clang), *([tools.hip_root()] if toolkit.is_hosted else [])

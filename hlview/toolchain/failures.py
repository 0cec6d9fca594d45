"""Turns a compiler's complaints into one line that says what to do, with the rest kept for a list of locations."""

import os

from hlview.errors import InputError
from hlview.source.short_paths import short_path
from hlview.toolchain.tools import installer_of

_MISSING_HEADER = r"fatal error: (?:'([^'\n]+)' file not found|([^\n]+): No such file or directory)"
_BAD_ARCH = (
    r"Unsupported gpu architecture|not defined for option 'gpu-name'|invalid target ID|unknown target CPU"
    r"|cannot find ROCm device library for|unsupported HIP gpu architecture"
)
_ERROR = r"(?m)^.*\b(?:error|fatal)\b.*"
_MOST_KEPT = 1 << 18


class CompileError(InputError):
    """`messages` is all that the compiler said, if that is more than the one line."""

    def __init__(self, summary: str, messages: str = "") -> None:
        super().__init__(summary)
        self.messages = messages


class MissingHeader(CompileError):
    pass


class MissingPackage(MissingHeader):
    """The header is a toolkit's."""


def failure(tool: str, arch: str, messages: str) -> CompileError:
    import re

    name = os.path.basename(tool)
    messages = "".join(line for line in messages[:_MOST_KEPT].splitlines(True) if not line.startswith("ptxas info"))
    if missing := re.search(_MISSING_HEADER, messages):
        header = missing[1] or missing[2]
        place = messages[messages.rfind("\n", 0, missing.start()) + 1 : missing.start()].rsplit(":", 2)[0]
        is_foreign = arch.startswith("gfx") and header.startswith(("cuda", "cublas", "curand", "cooperative_"))
        problem = f"{header} is not found, for {short_path(os.path.normpath(place))}"
        if is_foreign:
            return MissingHeader(f"{problem}; {arch} takes HIP, which has none of CUDA's headers")
        if command := installer_of(header):
            return MissingPackage(f"{problem}; get it with: {command}")
        return MissingHeader(f"{problem}; name its folder with -I")
    if re.search(_BAD_ARCH, messages):
        advice = "a newer clang and ROCm device libraries may" if arch.startswith("gfx") else "another toolkit may"
        return CompileError(f"this {name} cannot compile for {arch}; {advice}")
    errors = re.findall(_ERROR, messages)
    if len(errors) == 1 and not re.search(r":\d+|\(\d+\)", errors[0]):
        return CompileError(" ".join(errors[0].split())[:500])
    return CompileError(f"{name} could not compile it for {arch}", messages)

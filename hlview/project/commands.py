"""Takes the harmless flags out of a compiler's command line. The command itself is never run."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from hlview.project.compile_flags import Flags
from hlview.project.named_compiler import family_of
from hlview.structure.preprocessor.given import name_of, plain_arch

# Each option that takes a value, by the field that it adds to. A value may be joined on, or follow `=` or a blank.
_FIELDS = {
    "-iquote": "quoted", "-I": "include", "--include-path": "include", "--include-directory": "include",
    "-isystem": "system", "--system-include": "system", "-idirafter": "system",
    "-include": "forced", "--include": "forced", "--pre-include": "forced", "-imacros": "forced",
    "-D": "define", "--define-macro": "define", "-U": "undefine", "--undefine-macro": "undefine",
    "-arch": "arch", "--gpu-architecture": "arch", "-gencode": "arch", "--generate-code": "arch", "-mcpu": "arch",
    "--offload-arch": "arch", "--cuda-gpu-arch": "arch", "--amdgpu-target": "arch", "-march": "arch",
    "-x": "language", "--x": "language", "-std": "-std=", "--std": "-std=", "-cl-std": "-cl-std=",
    "-O": "-O", "--optimize": "-O", "-maxrregcount": "-maxrregcount=", "--maxrregcount": "-maxrregcount=",
    "-rdc": "-rdc=", "--relocatable-device-code": "-rdc=", "--options-file": "file", "-optf": "file",
    "-o": "idle", "-MF": "idle", "-MT": "idle", "-MQ": "idle",
    **dict.fromkeys("-Xcompiler -Xptxas -Xlinker -Xcudafe -Xfatbin -Xclang -mllvm -ccbin".split(), "other"),
    **dict.fromkeys("-include-pch --compiler-options --ptxas-options --compiler-bindir -target".split(), "other"),
}  # fmt: skip
_JOINED = re.compile(r"(-[IDUO]|-isystem|-iquote|-idirafter)(.+)", re.DOTALL)
_VALUES = {
    "-std=": r"(?:c|gnu)(?:\+\+)?\d[\da-z]", "-cl-std=": r"(?i:CL\d\.\d|CLC\+\+\d{0,4})", "-O": "[0-3]",
    "-maxrregcount=": r"\d{1,3}", "-rdc=": "true|false",
}  # fmt: skip
# Each switch that is kept, with nvcc's spelling of it.
_SWITCHES = {
    **dict.fromkeys(("--use_fast_math", "-use_fast_math", "-ffast-math", "-cl-fast-relaxed-math"), "--use_fast_math"),
    **dict.fromkeys(("--expt-relaxed-constexpr", "-expt-relaxed-constexpr"), "--expt-relaxed-constexpr"),
    **dict.fromkeys(
        ("--expt-extended-lambda", "-expt-extended-lambda", "--extended-lambda", "-extended-lambda"),
        "--expt-extended-lambda",
    ),
    **dict.fromkeys(("-dc", "--device-c", "-fgpu-rdc"), "-rdc=true"),
    "-mwavefrontsize64": "-mwavefrontsize64",
}
_IDLE = ("-c", "-MD", "-MMD", "-forward-unknown-to-host-compiler", "--")
_LAUNCHERS = ("ccache", "sccache", "distcc", "icecc")
_LARGEST_OPTIONS_FILE = 1 << 20
# As a POSIX shell splits words, with no expansion of any kind. shlex takes a Python step for each character.
_WORD = re.compile(r"""(?:[^\s"'\\]++|\\.|"(?:[^"\\]++|\\.)*+"|'[^']*+')++""", re.DOTALL)
_QUOTING = re.compile(r"""\\(.)|"((?:[^"\\]++|\\.)*+)"|'([^']*+)'""", re.DOTALL)


def words_of(command: str) -> list[str]:
    return [_QUOTING.sub(_unquoted, word) for word in _WORD.findall(command)]


def _unquoted(match: re.Match[str]) -> str:
    return match[1] or match[3] or re.sub(r'\\([\\"$`])', r"\1", match[2] or "")


def read_command(arguments: list[str], folder: str, source: str) -> Flags:
    """`folder` is where the command would run, and `source` the absolute path that it compiles."""
    while arguments and os.path.basename(arguments[0]) in _LAUNCHERS:
        arguments = arguments[1:]
    program = arguments[0] if arguments else ""
    compiler = family_of(program)
    found: dict[str, list[str]] = {field: [] for field in (*_FIELDS.values(), "options")}
    macros: dict[str, str | None] = {}
    for field, value, written in _options(arguments[1:], folder, may_read_files=True):
        # nvcc takes lists, which is why CMake escapes the commas in a definition.
        parts = re.split(r"(?<!\\),", value) if compiler == "nvcc" and '"' not in value else [value]
        if field in ("quoted", "include", "system"):
            found[field] += [os.path.normpath(os.path.join(folder, part)) for part in parts]
        elif field == "forced":
            path = os.path.normpath(os.path.join(folder, value))
            found[field].append(path if os.path.isfile(path) else value)
        elif field in ("define", "undefine") and all(name_of(part).isidentifier() for part in parts):
            macros |= {name_of(part): part.replace("\\,", ",") if field == "define" else None for part in parts}
        elif field == "arch" and (archs := _archs(value)):
            found[field] += archs
        elif field == "language" and re.fullmatch(r"[\w+-]{1,20}", value):
            found[field].append(value)
        elif field in _VALUES and re.fullmatch(_VALUES[field], value, re.ASCII):
            found["options"] = [each for each in found["options"] if not each.startswith(field)] + [field + value]
        elif written[0] in _SWITCHES:
            found["options"].append(_SWITCHES[written[0]])
        elif field != "idle" and written[0] not in _IDLE and os.path.normpath(os.path.join(folder, value)) != source:
            found["other"] += written
    return Flags(
        include=tuple(dict.fromkeys(found["quoted"] + found["include"] + found["system"])),
        forced=tuple(found["forced"]),
        defines=tuple(define for define in macros.values() if define is not None),
        undefines=tuple(name for name, define in macros.items() if define is None),
        archs=tuple(dict.fromkeys(found["arch"])),
        options=tuple(dict.fromkeys(found["options"])),
        dropped=tuple(found["other"]),
        compiler=compiler,
        program=os.path.join(folder, program) if "/" in program else program,
        language="".join(found["language"][-1:]),
    )


def _options(arguments: list[str], folder: str, may_read_files: bool) -> Iterator[tuple[str, str, list[str]]]:
    """For each option: its field, its value, and the arguments that spelt it."""
    # CMake hands clang a precompiled header as `-Xclang -include -Xclang FILE`.
    forced = {at + step for at, each in enumerate(arguments) if each == "-include" for step in (-1, 1)}
    waiting = [each for at, each in enumerate(arguments) if each != "-Xclang" or at not in forced][::-1]
    while waiting:
        written = [argument := waiting.pop()]
        option, equals, value = argument.partition("=")
        if argument in _FIELDS and argument != "-O" and waiting:
            written.append(value := waiting.pop())
        elif not (equals and option in _FIELDS):
            joined = _JOINED.fullmatch(argument)
            option, value = joined.groups() if joined else ("", argument)
        field = "file" if argument.startswith("@") else _FIELDS.get(option, "other")
        text = _options_file(os.path.join(folder, value.lstrip("@"))) if field == "file" and may_read_files else None
        if text is not None:
            yield from _options(words_of(text), folder, may_read_files=False)
        elif "\0" in value or "\n" in value:
            yield "other", "", written
        else:
            yield field, value, written


def _options_file(path: str) -> str | None:
    """CMake keeps nvcc's include folders in such a file."""
    with suppress(OSError):
        if os.path.isfile(path) and (size := os.path.getsize(path)) <= _LARGEST_OPTIONS_FILE:
            with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
                return file.read(size)
    return None


def _archs(value: str) -> list[str]:
    """Of `arch=compute_80,code=sm_86`, the first decides what the preprocessor sees."""
    virtual = re.search(r"arch=(\w+)", value)
    names = [virtual[1]] if virtual else re.split("[,;]", value)
    return [arch for name in names if not name.isdecimal() and (arch := plain_arch(name))]

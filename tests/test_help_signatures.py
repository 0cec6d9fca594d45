"""Each signature that the help gives for a GPU function is one that the compiler accepts."""

import re
import subprocess

from support import needs, wheel_tool

from hlview.reference import explain
from hlview.reference.manuals import MANUALS


def calls(language, types):
    """For each signature, a function that takes those parameters, makes the call and returns its result."""
    for word, section in MANUALS[language].words.items():
        found = explain(word, language)[0] if section.startswith("gpu") and word[0] not in ".:" else None
        for signature in re.split(r"(?<=\)) or ", found.signature) if found and section.endswith("()") else ():
            if match := re.fullmatch(rf"(\w[\w *]*?) ?\b{word}\((.*)\)", signature):
                # Once with what is optional, and once without.
                for listed in {re.sub(r"[][]| ?= ?[^,]+", "", match[2]), re.sub(r"\[.*|,?[^,]+=.*", "", match[2])}:
                    parameters = [each.strip() for each in listed.split(",") if each.strip() not in ("", "void")]
                    yield word, types(word, match[1]), [types(word, each) for each in parameters]


def source_of(calls, opening, declare):
    lines = [opening]
    for number, (word, result, parameters) in enumerate(calls):
        named = [
            f"{re.sub(r'(?<=[ *])(?!int$|long$)[a-zA-Z_]+$', '', each)} p{at}" for at, each in enumerate(parameters)
        ]
        call = f"{word}({', '.join(f'p{at}' for at in range(len(named)))})"
        lines.append(declare.format(result=result, number=number, parameters=", ".join(named) or "void", call=call))
    return "\n".join(lines) + "\n"


@needs("clang-16")
def test_opencl(write):
    def types(word, text):
        text = re.sub(r"\bA\b", "atomic_int", re.sub(r"volatile T\b", "volatile global T", text))
        return re.sub(
            r"\bT\b",
            "short" if re.match("intel.*(broadcast|reduce|scan)", word) else "int",
            "memory_scope scope" if text == "scope" else text,
        )

    # clang 16's header declares the image of the _ui writes as read_only, by mistake, and lacks _uc and _ul.
    found = [call for call in calls("opencl", types) if not ("write_ui" in call[0] and "image" in call[2][0])]
    found = [call for call in found if not re.search("_u[cl]", call[0])]
    same_type = '_Static_assert(__builtin_types_compatible_p(__typeof__({call}), {result}), "");'
    write("k.cl", source_of(found, "", "void f{number}({parameters}) {{ " + same_type + " }}"))
    command = [
        "clang-16",
        "-cl-std=CL2.0",
        "-target",
        "spir64",
        "-fsyntax-only",
        "-include",
        "opencl-c.h",
        "-cl-no-stdinc",
        "k.cl",
    ]
    assert len(found) > 150
    assert subprocess.run(command, capture_output=True, text=True).stderr == ""


@needs("g++")
def test_cuda(write):
    nvcc = wheel_tool("nvcc")
    # These were removed from sm_70 on, and those take only literal orders and scopes.
    left_out = re.compile(r"__(shfl(_up|_down|_xor)?|all|any|ballot)$|ballot|__nv_atomic")
    found = [
        call for call in calls("cuda", lambda _, text: re.sub(r"\bT\b", "int", text)) if not left_out.match(call[0])
    ]
    opening = "#include <cuda_pipeline.h>\n#include <cuda_awbarrier_primitives.h>\n#include <type_traits>"
    same_type = 'static_assert(std::is_same<decltype({call}), {result}>::value, "");'
    write("k.cu", source_of(found, opening, "__device__ void f{number}({parameters}) {{ " + same_type + " }}"))
    answer = subprocess.run([nvcc, "-arch=sm_90", "-w", "-ptx", "k.cu"], capture_output=True, text=True)
    assert len(found) > 80
    assert answer.stderr == ""

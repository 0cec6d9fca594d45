"""Compilers that never end, and sources that would keep a real one from ending."""

_BY_NAME = "#define M0 x++;\n" + "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(40))
_BY_CALL = "#define M0(a) a a\n" + "".join(f"#define M{n + 1}(a) M{n}(M{n}(a))\n" for n in range(40))
_KERNEL = "KERNEL void k(int x) {\n%s\n}\n"
RUNAWAY_MACROS = {
    "by name": _BY_NAME + _KERNEL % "M40",
    "by call": _BY_CALL + _KERNEL % "M40(x++;)",
    "by nesting": "#define M40(a) a a\n" + _KERNEL % ("M40(" * 40 + "x++;" + ")" * 40),
    "by pasting": _BY_NAME + "#define TIMES(n) M##n\n" + _KERNEL % "TIMES(40)",
}


def hanging_tools(folder):
    """Variables that make hlview take, for nvcc and clang, a program that starts two more and waits for them."""
    for name in ("hanging/bin/nvcc", "hanging/llvm/bin/clang"):
        (folder / name).parent.mkdir(parents=True)
        (folder / name).write_text("#!/bin/sh\nsleep 100 &\nsleep 100 &\nwait\n")
        (folder / name).chmod(0o755)
    return dict.fromkeys(("CUDA_HOME", "ROCM_PATH"), str(folder / "hanging"))

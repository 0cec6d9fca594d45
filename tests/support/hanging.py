"""Compilers that never end."""


def hanging_tools(folder):
    """Variables that make hlview take, for nvcc and clang, a program that starts two more and waits for them."""
    for name in ("hanging/bin/nvcc", "hanging/llvm/bin/clang"):
        (folder / name).parent.mkdir(parents=True)
        (folder / name).write_text("#!/bin/sh\nsleep 100 &\nsleep 100 &\nwait\n")
        (folder / name).chmod(0o755)
    return dict.fromkeys(("CUDA_HOME", "ROCM_PATH"), str(folder / "hanging"))

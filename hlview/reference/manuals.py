"""One record for each language that has help. `manual` says what the fields mean."""

from hlview.reference import c_family, machine_code, other_languages, ptx
from hlview.reference.manual import Manual

_CUDA = Manual(
    "cuda",
    c_family.explain_word,
    more_lists=("libraries", "barriers"),
    origins=(
        (r"nvrtc|NVRTC", "NVRTC, CUDA's run-time compiler"),
        (r"cuda|make_cuda", "the CUDA runtime API"),
        (r"cu[A-Z]|CU_|CU[a-z]", "the CUDA driver API"),
        (r"", "the CUDA toolkit"),
    ),
    wraps_ptx=True,
    is_embedded=True,
)
_OPENCL = Manual("opencl", c_family.explain_word, origins=((r"cl[A-Z_]|CL_", "the OpenCL host API"),), is_embedded=True)
_HIP = Manual(
    "hip",
    c_family.explain_word,
    base=_CUDA,
    lacks=r"__(?:cluster|mbarrier_|pipeline_|nv_atomic_|barrier_sync|threadfence_cluster|uni_sync|maxnreg__)"
    r"|__grid_constant__|atomic\w+_block$|ptx::",
    is_embedded=True,
)

# In the order in which a name's meanings are shown.
MANUALS = {
    manual.name: manual
    for manual in (
        _CUDA,
        _OPENCL,
        _HIP,
        Manual("ptx", lambda _, word: ptx.explain_word(word), is_embedded=True),
        Manual("metal", other_languages.explain_word, model=_OPENCL),
        Manual("glsl", other_languages.explain_word, model=_OPENCL, stands_alone=True),
        Manual("sycl", other_languages.explain_word, model=_OPENCL),
        Manual("triton", other_languages.explain_word, module="tl"),
        Manual("numba", other_languages.explain_word, module="cuda"),
        Manual("sass", lambda _, word: machine_code.explain_sass(word), is_machine_code=True),
        Manual("amdgcn", lambda _, word: machine_code.explain_amd(word), is_machine_code=True),
    )
}

"""One record for each language. `language` and `dialect` say what the fields mean.

Every run reads this file, so a record holds only names and plain data. Word lists, patterns, rules and scanners are
loaded when a text needs them.
"""

from hlview.syntax.c.traits import Traits
from hlview.syntax.languages.dialect import GPU_DIALECTS, Dialect
from hlview.syntax.languages.language import Diff, Language, Plain, Toolkit, ToolOutput
from hlview.syntax.languages.other_scanners import Assembly, DevicePython, Lexed, Ptx, Python

# Languages that Pygments lexes, and that need more said of them than its table does.

LISP = Lexed("common-lisp", "Common Lisp", lexer="common-lisp", evidence="LISP")

GRAPHICS_GLSL = Lexed(
    "glsl-graphics",
    "GLSL, graphics stages",
    "vert frag geom tesc tese mesh task rgen rint rahit rchit rmiss rcall",
    lexer="glsl",
    evidence="GRAPHICS_GLSL",
)
HLSL = Lexed("hlsl", "HLSL", "hlsl hlsli fx fxh", lexer="hlsl", evidence="HLSL")
WGSL = Lexed("wgsl", "WebGPU Shading Language", "wgsl", lexer="wgsl", evidence="WGSL")

# C and its dialects

_CUDA_HOST = "cuda-host-headers cuda-host"
_HIP_HOST = "hip-host-headers hip-host"
_OPENCL_HOST = "opencl-host-headers opencl-host"
_HOSTS = f"{_CUDA_HOST} {_HIP_HOST} {_OPENCL_HOST}"
_CUDA = "c cpp cuda-headers cuda libraries barriers"
_PLAIN_TRAITS = Traits(has_library_words=True)
_HOST_TRAITS = Traits(has_library_words=True, stringifies=True)


def _like_hip(forms: str) -> Toolkit:
    return Toolkit(
        forms=forms,
        clang_flags="-x hip -std=c++17 --cuda-device-only --offload-arch={arch}",
        clang_options=r"-std=c\+\+\d\d|-O[0-3]|-mwavefrontsize64",
        fast_math="-ffast-math",
        most_threads=1024,
        is_hosted=True,
        is_cpp=True,
    )


CUDA = Dialect(
    "cuda",
    "CUDA",
    "cu cuh",
    "cuda-cpp",
    words=f"{_CUDA_HOST} {_CUDA}",
    traits=_PLAIN_TRAITS,
    toolkit=_like_hip("sass ptx gcn"),
    evidence="CUDA",
)
OPENCL = Dialect(
    "opencl",
    "OpenCL C",
    "cl clh opencl",
    "opencl-c",
    words=f"{_OPENCL_HOST} c opencl-headers opencl libraries opencl-libraries",
    traits=Traits(swizzles=True, host_side=False, has_library_words=True),
    toolkit=Toolkit(
        forms="gcn",
        clang_flags="-x cl -cl-std=CL2.0 -target amdgcn-amd-amdhsa -mcpu={arch}",
        clang_options=r"-cl-std=CL\d\.\d|-O[0-3]|-mwavefrontsize64",
        fast_math="-cl-fast-relaxed-math",
        most_threads=256,
        has_cl_macros=True,
        has_extensions=True,
    ),
    evidence="OPENCL",
    may_be=[LISP],
    wraps_itself=True,
    string_marker="//CL//",  # PyOpenCL's.
)
HIP = Dialect(
    "hip",
    "HIP",
    "hip",
    words=f"{_CUDA_HOST} {_HIP_HOST} {_CUDA} hip",
    traits=_PLAIN_TRAITS,
    toolkit=_like_hip("gcn"),
    evidence="HIP",
)
METAL = Dialect(
    "metal",
    "Metal",
    "metal",
    "msl",
    words="c cpp metal",
    traits=Traits(swizzles=True, host_side=False, has_library_words=True),
    toolkit=Toolkit(is_apples=True, has_cl_macros=True, macro_prefixes="METAL_ HALF_ TARGET_OS_"),
    rules="metal",
    evidence="METAL",
)
GLSL = Dialect(
    "glsl",
    "GLSL compute",
    "comp glsl",
    words="glsl",
    traits=Traits(swizzles=True, host_side=False),
    toolkit=Toolkit(macro_prefixes="GL_ VULKAN"),
    rules="glsl",
    evidence="GLSL",
    may_be=[GRAPHICS_GLSL, HLSL],
)
SYCL = Dialect(
    "sycl",
    "SYCL",
    "sycl",
    words=f"{_HOSTS} c cpp libraries sycl",
    traits=Traits(has_library_words=True),
    toolkit=Toolkit(macro_prefixes="SYCL_ CL_SYCL_"),
    rules="sycl",
    evidence="SYCL",
)
C = Dialect(
    "c",
    "C",
    "c",
    words=f"{_HOSTS} c",
    traits=_HOST_TRAITS,
    toolkit=Toolkit(is_hosted=True),
    may_be=GPU_DIALECTS,
    is_default=True,
)
CPP = Dialect(
    "cpp",
    "C++",
    "cpp cc cxx c++ h hpp hh hxx h++ inc inl ipp tpp tcc",
    words=f"{_HOSTS} c cpp libraries",
    traits=_HOST_TRAITS,
    toolkit=Toolkit(is_hosted=True, is_cpp=True),
    may_be=GPU_DIALECTS,
    is_default=True,
)

# Assembly

PTX = Ptx(
    "ptx",
    "PTX",
    "ptx",
    words="ptx",
    toolkit=Toolkit(forms="ptx sass", is_assembly=True),
    evidence="PTX",
    has_outline=True,
)
SASS = Assembly("sass", "SASS", "sass", words="sass", evidence="SASS", has_outline=True)
AMDGCN = Assembly("amdgcn", "AMD GCN", "amdgcn gcn isa", words="amdgcn", evidence="AMDGCN", has_outline=True)
# These two have the extension first, so a listing must show what it is.
SASS_CSS = Lexed("sass-css", "Sass style sheet", "sass", lexer="sass", may_be=[SASS], is_default=True)
GAS = Lexed("gas", "GAS", "s", lexer="gas", may_be=[AMDGCN, SASS, PTX], is_default=True)

# Python

TRITON = DevicePython("triton", "Triton", lexer="python", words="triton", evidence="TRITON", has_outline=True)
NUMBA = DevicePython("numba", "Numba CUDA", lexer="python", words="numba", evidence="NUMBA", has_outline=True)
PYTHON = Python("python", "Python", "py", lexer="python", evidence="PYTHON", may_be=[TRITON, NUMBA], is_default=True)

# The rest

DIFF: Language = Diff("diff", "Diff", "diff patch", evidence="DIFF")
LOCATIONS: Language = ToolOutput("locations", "Locations", evidence="LOCATIONS")
PLAIN: Language = Plain("text", "Plain text", "", "plain txt", is_default=True)

# In the order that `--list-languages` shows them.
OWN_LANGUAGES = (CUDA, OPENCL, HIP, METAL, GLSL, SYCL, TRITON, NUMBA, PTX, SASS, AMDGCN, C, CPP, DIFF, LOCATIONS, PLAIN)
# Each stands in for its lexer's row of Pygments' table.
LEXED_LANGUAGES = (PYTHON, LISP, GRAPHICS_GLSL, HLSL, WGSL, SASS_CSS, GAS)
# A text with no name and no `#!` line is in the first of these that it shows. After them comes C.
TRIED_ON_ANY_TEXT = (DIFF, LOCATIONS, PYTHON, SASS, PTX, AMDGCN, WGSL, HLSL)

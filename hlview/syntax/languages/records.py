"""One record for each language. `language` and `dialect` say what the fields mean.

Every run reads this file, so a record holds only names and plain data. Word lists, patterns, rules and scanners are
loaded when a text needs them.
"""

from hlview.syntax.c.traits import Traits
from hlview.syntax.languages import signs
from hlview.syntax.languages.dialect import GPU_DIALECTS, Dialect
from hlview.syntax.languages.evidence import DECISIVE, is_diff, is_lisp, is_python
from hlview.syntax.languages.language import Language
from hlview.syntax.languages.library_words import with_library_words
from hlview.syntax.languages.other_scanners import Lexed, Ptx, Python

# Languages that Pygments lexes, and that need more said of them than its table does.

LISP = Lexed(
    "common-lisp", "Common Lisp", lexer="common-lisp", evidence=lambda text: DECISIVE * is_lisp(text, signs.OPENCL)
)

# C and its dialects

_CUDA_HOST = "cuda-host-headers cuda-host"
_HIP_HOST = "hip-host-headers hip-host"
_OPENCL_HOST = "opencl-host-headers opencl-host"
_HOSTS = f"{_CUDA_HOST} {_HIP_HOST} {_OPENCL_HOST}"
_CUDA = "c cpp cuda-headers cuda libraries"
_PLAIN_TRAITS = Traits(revise=with_library_words)

CUDA = Dialect(
    "cuda", "CUDA", "cu cuh", "cuda-cpp", words=f"{_CUDA_HOST} {_CUDA}", traits=_PLAIN_TRAITS, evidence=signs.CUDA
)
OPENCL = Dialect(
    "opencl",
    "OpenCL C",
    "cl clh opencl",
    "opencl-c",
    words=f"{_OPENCL_HOST} c opencl-headers opencl libraries opencl-libraries",
    traits=Traits(swizzles=True, host_side=False, revise=with_library_words),
    evidence=signs.OPENCL,
    may_be=[LISP],
    wraps_itself=True,
    string_marker="//CL//",  # PyOpenCL's.
)
HIP = Dialect(
    "hip", "HIP", "hip", words=f"{_CUDA_HOST} {_HIP_HOST} {_CUDA} hip", traits=_PLAIN_TRAITS, evidence=signs.HIP
)
C = Dialect("c", "C", "c", words=f"{_HOSTS} c", traits=_PLAIN_TRAITS, may_be=GPU_DIALECTS, is_default=True)
CPP = Dialect(
    "cpp",
    "C++",
    "cpp cc cxx c++ h hpp hh hxx h++ inc inl ipp tpp tcc",
    words=f"{_HOSTS} c cpp libraries",
    traits=_PLAIN_TRAITS,
    may_be=GPU_DIALECTS,
    is_default=True,
)

# Assembly

PTX = Ptx("ptx", "PTX", "ptx", words="ptx", evidence=signs.PTX, has_outline=True)

# Python

PYTHON = Python("python", "Python", "py", lexer="python", evidence=is_python)

# The pipeline has readers of its own for the first two, since they hold code of other languages.

DIFF = Language("diff", "Diff", "diff patch", evidence=is_diff)
LOCATIONS = Language("locations", "Locations")
PLAIN = Language("text", "Plain text", "", "plain txt", is_default=True)

# In the order that `--list-languages` shows them.
OWN_LANGUAGES = (CUDA, OPENCL, HIP, PTX, C, CPP, DIFF, LOCATIONS, PLAIN)
# Each stands in for its lexer's row of Pygments' table.
LEXED_LANGUAGES = (PYTHON, LISP)
# A text with no name, no `#!` line and no sign of a diff is in the first of these that it shows. After them comes C.
TRIED_ON_ANY_TEXT = (PYTHON, PTX)

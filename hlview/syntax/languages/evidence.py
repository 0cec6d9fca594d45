"""What in a text shows its language. Comments and strings show nothing."""

from hlview.base.patterns import pattern
from hlview.syntax.c import lexer

# Each is a word to look for first, since that is far quicker than a pattern, and what must stand around it.
_GPU_SIGNS = {
    "hip": (
        ("hip",),
        r"hip (?<!\whip) (?: Malloc | Launch | Memcpy | Error_t | Stream_t | (?:Block|Thread)Idx_ | (?<=<hip) / )",
    ),
    "cuda": (
        ("__global__", "__device__", "__shared__", "__sync", "Idx", "<<<", "<< <", "_DEVICE", "_CCCL_"),
        r"""  _ (?<!\w_) (?: _(?:global|device|shared)__ \b | _sync(?:threads|warp) \(
                           | CCCL_ (?: (?:HOST_)? DEVICE | KERNEL_ATTRIBUTES ) )
            | I (?: (?<=\bthreadI) | (?<=\bblockI) ) dx \s*+ \. [xyz]\b
            | C (?<!\wC) (?: UTLASS | UTE | 10 ) _ (?:HOST_)? DEVICE
            | < (?<=[\w>\s]<) <[ ]?< (?!<) [^;<]{1,200}? >>[ ]?> \s*+ \( """,
    ),
    "opencl": (
        ("kernel", "__global", "__local", "__constant", "get_", "OPENCL", "CLK_", "KERNEL", "_AS "),
        r"""  _ (?<!\w_) _ (?: kernel \s++ \w | (?:global|local|constant) [ \t]++ [a-zA-Z] )
            | k (?<!\wk) ernel \s++ (?: void \s++ \w++ \s*+ \( | __attribute )
            | K (?<!\wK) ERNEL (?:_FQ)? \s++ void \s++ \w++ \s*+ \(
            | g (?<![\w.>]g) et_(?:global|local|group)_id \s*+ \( \s*+ \d
            | GLOBAL_AS [ ] | PRIVATE_AS [ ] | CLK_(?:LOCAL|GLOBAL)_MEM_FENCE | \#pragma \s++ OPENCL """,
    ),
}
_C_SIGNS = r"""(?m:
      ^ [ \t]*+ \# [ \t]*+ (?: include [ \t]*+ [<"] | define [ \t]++ \w | ifn?def [ \t]++ \w++ [ \t]*+ $ | pragma [ ] )
    | ^ [ \t]*+ (?: (?:static|const|inline|extern|unsigned) [ ] ){0,4}
      (?: void | int | float[234]? | double | char | long | bool | size_t | u?int\d++_t ) [ *&]++ \w++ [ ]?
      (?: ; | = [^\n]{0,200}; | \[ [^\n]{0,200}; | \( [^\n]{0,200} [;{}),] $ )
    | ^ (?: template [ ]? < | typedef [ ] \w | using [ ] namespace [ ] \w++ ; ) )"""
_STATEMENT = r"(?m: ; [ \t]*+ (?: $ | [}/\\] ) | \) \s*+ \{ | ^ [ \t]*+ \# (?:define|include|pragma) )"
_PTX_SIGNS = r"(?m: ^ [ \t]*+ \. (?: version [ \t]++ \d++\.\d | (?:visible [ \t]++ \.)? entry [ \t] ) )"
_DIFF_SIGNS = r"""(?m: ^ (?: diff[ ]--(?:git|cc)[ ] | ---[ ][^\n]*+ \n \+\+\+[ ][^\n]*+ \n @@[ ] )
                    | \A commit[ ][\da-f]{7,} [^\n]*+ \n (?:Author|Merge): | \A @@[ ]-\d )"""
_LISP_SIGNS = r"""(?m: \A \s*+ (?: ;; | \#\| | \( [a-z*][\w:*-]*+ \s [^;{]*+ (?:\Z|;) (?<!\);) )
                    | ^ \( (?: def[a-z-]++ | (?:cl:)?in-package ) \s )"""
_PYTHON_SIGNS = r"""(?m: ^ (?: import [ ] [\w.]++ (?: [ ] as [ ] \w++ )? $ | from [ ] [\w.]++ [ ] import [ ]
                             | def [ ] \w++ \( .* : $ ) )"""


def _shows(signs: str, text: str) -> bool:
    return pattern(signs).search(text) is not None


def _suspects(text: str) -> list[str]:
    return [
        name
        for name, (words, signs) in _GPU_SIGNS.items()
        if any(word in text for word in words) and _shows(signs, text)
    ]


def mentions_gpu(text: str) -> bool:
    """Whether a GPU dialect's words stand anywhere in `text`, strings and comments included."""
    return bool(_suspects(text))


def gpu_dialect(text: str) -> str | None:
    """The GPU dialect whose own words the code in `text` uses."""
    suspects = _suspects(text)
    if not suspects:
        return None
    code = _code_of(text)
    found = {name: len(pattern(_GPU_SIGNS[name][1]).findall(code)) for name in suspects}
    if found.get("hip"):
        return "hip"
    best = max(found, key=found.__getitem__)
    return best if found[best] else None


def _code_of(text: str) -> str:
    not_code = pattern(
        rf"""{lexer.COMMENT} | {lexer.RAW_STRING_OPENER} (?s: .*? \) (?P=delimiter) " | .*+ ) | {lexer.QUOTED}"""
    )
    return not_code.sub(" ", text)


def embedded_dialect(text: str) -> str | None:
    """The dialect of a string's text, if that is a kernel and not prose that mentions one."""
    if text.startswith("//CL//"):  # PyOpenCL's own marker.
        return "opencl"
    return gpu_dialect(text) if _shows(_STATEMENT, text) else None


def is_c(text: str) -> bool:
    return _shows(_C_SIGNS, text)


def is_ptx(text: str) -> bool:
    return _shows(_PTX_SIGNS, text)


def is_diff(text: str) -> bool:
    return ("@@ " in text or "diff --" in text or text.startswith("commit ")) and _shows(_DIFF_SIGNS, text)


def is_lisp(text: str) -> bool:
    return (
        _shows(_LISP_SIGNS, text)
        and _shows(_LISP_SIGNS, _code_of(text))
        and not gpu_dialect(_without_lisp_comments(text))
    )


def is_python(text: str) -> bool:
    return _shows(_PYTHON_SIGNS, text)


def _without_lisp_comments(text: str) -> str:
    return pattern(r"(?m: ^[ \t]*+ ; .* | ;; .* )").sub("", text)

"""The signs of each language: words that nothing else uses, and what must stand around them.

A branch of a pattern starts with one fixed character and looks behind from there, so that the search can skip ahead.
"""

from hlview.syntax.languages.evidence import DECISIVE, Signs

CUDA = Signs(
    "__global__|__device__|__shared__|__sync|Idx|<<<|<< <|_DEVICE|_CCCL_",
    r"""  _ (?<!\w_) (?: _(?:global|device|shared)__ \b | _sync(?:threads|warp) \(
                       | CCCL_ (?: (?:HOST_)? DEVICE | KERNEL_ATTRIBUTES ) )
        | I (?: (?<=\bthreadI) | (?<=\bblockI) ) dx \s*+ \. [xyz]\b
        | C (?<!\wC) (?: UTLASS | UTE | 10 ) _ (?:HOST_)? DEVICE
        | < (?<=[\w>\s]<) <[ ]?< (?!<) [^;<]{1,200}? >>[ ]?> \s*+ \( """,
)
HIP = Signs(
    "hip",
    r"hip (?<!\whip) (?: Malloc | Launch | Memcpy | Error_t | Stream_t | (?:Block|Thread)Idx_ | (?<=<hip) / )",
    DECISIVE,
)
OPENCL = Signs(
    "kernel|__global|__local|__constant|get_|OPENCL|CLK_|KERNEL|_AS ",
    r"""  _ (?<!\w_) _ (?: kernel \s++ \w | (?:global|local|constant) [ \t]++ [a-zA-Z] )
        | k (?<!\wk) ernel \s++ (?: void \s++ \w++ \s*+ \( | __attribute )
        | K (?<!\wK) ERNEL (?:_FQ)? \s++ void \s++ \w++ \s*+ \(
        | g (?<![\w.>]g) et_(?:global|local|group)_id \s*+ \( \s*+ \d
        | GLOBAL_AS [ ] | PRIVATE_AS [ ] | CLK_(?:LOCAL|GLOBAL)_MEM_FENCE | \#pragma \s++ OPENCL """,
)
PTX = Signs(
    ".version|.entry",
    r"(?m: ^ [ \t]*+ \. (?: version [ \t]++ \d++\.\d | (?:visible [ \t]++ \.)? entry [ \t] ) )",
    anywhere=True,
)

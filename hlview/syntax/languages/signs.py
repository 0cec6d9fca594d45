"""The signs of each language: words that nothing else uses, and what must stand around them.

A branch of a pattern starts with one fixed character and looks behind from there, so that the search can skip ahead.
"""

from hlview.syntax.languages.evidence import DECISIVE, PythonSigns, Signs, is_diff, is_lisp, is_python


class _DeviceSigns(PythonSigns):
    """A file that only imports a library, or passes functions to it, stays Python."""

    def __call__(self, text: str) -> int:
        if not (strength := super().__call__(text)):
            return 0
        from hlview.syntax.foreign.python_devices import shows_device_code

        return strength * shows_device_code(text)


def _is_tool_output(text: str) -> bool:
    from hlview.syntax.locations.evidence import is_tool_output

    return is_tool_output(text)


def _lisp(text: str) -> int:
    return DECISIVE * is_lisp(text, OPENCL)


DIFF, LOCATIONS, PYTHON, LISP = is_diff, _is_tool_output, is_python, _lisp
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
METAL = Signs(
    "metal|threadgroup|_in_grid|simdgroup|device |[[kernel|METAL_FUNC| thread {",
    r"""  < metal_\w++ > | u (?<!\wu) sing \s++ namespace \s++ metal \s*+ ;
        | \[\[ [ ]?+ (?: kernel [],] | thread\w+_in_\w++ [ ]?\]\] | buffer \( [^()\n]{1,40}+ \) [ ]?\]\] )
        | t (?<![\w.]t) hread (?: group_barrier \s*+ \( | (?:group)? _position_in_(?:grid|threadgroup) \.[xyz] )
        | M (?<!\wM) ETAL_FUNC [ ] \w | \) (?:[ ]const)?+ [ ] thread [ ] \{
        | s (?<![\w.]s) imdgroup_(?: barrier | load | multiply_accumulate ) \s*+ \(
        | d (?<=[(,\s]d) evice [ ] (?:const[ ])?+ (?!const\b|and\b|or\b) \w++ [ ]?+ [*&] [ ]?+ \w++ [ ]?+
          (?: [,)=] | \[\[ )
    """,
    shared=r"k (?<!\wk) ernel \s++ void \b",  # With OpenCL.
)
GLSL = Signs(
    "local_size_|Invocation|gl_WorkGroup",
    r"""  l (?<!\wl) ayout \s*+ \( \s*+ local_size_[xyz]
        | g (?<!\wg) l_ (?: (?:Global|Local)Invocation(?:ID|Index) | WorkGroupID ) \b """,
)
# A file that only sets up queues and buffers stays C++.
SYCL = Signs(
    "sycl|SYCL|dpct|nd_item",
    r"""  n (?<!\wn) d_item \s*+ < | g (?<!\wg) roup_barrier \s*+ \( | t (?<=::t) his_work_item
        | [.>] (?:template[ ])? (?: parallel_for (?:_work_group)? | single_task ) \s*+ [<(]
        | s (?<!\ws) ycl:: (?: (?:h_)?item \s*+ < | sub_group\b | atomic_ref\b | local_accessor\b )
        | S (?<!\wS) YCL_EXTERNAL\b | __dpct_inline__ """,
    shared=r"C (?<!\wC) (?: UTLASS | UTE | 10 ) _ (?:HOST_)? DEVICE",  # With CUDA, as these libraries serve both.
)
GRAPHICS_GLSL = Signs(
    "gl_|location|varying|#version",
    r"""(?m: g (?<!\wg) l_ (?: Position | Frag(?:Color|Coord|Data|Depth) | Tess | Launch | Mesh | PointSize )
           | l (?<!\wl) ayout \s*+ \( \s*+ location \s*+ = [^;\n]{1,80}? \b (?:in|out) [ ]
           | ^ [ \t]*+ varying [ ] \w++ [ ] \w )""",
)
HLSL = Signs(
    "numthreads|SV_|Buffer<|cbuffer",
    r"""(?m: \[ numthreads \s*+ \( | : \s*+ SV_[A-Z]\w++ \s*+ [,;){] | ^ cbuffer [ ] \w
           | ^ (?:RW)? StructuredBuffer < [^;\n]{1,80}? : [ ]? register )""",
    DECISIVE,
)
WGSL = Signs(
    "@compute|@group|@vertex|@fragment|var<",
    r"""(?m: ^ [ \t]*+ (?: @(?:compute|vertex|fragment) \s++ (?: @ | fn[ ] )
                         | @group \( | var<(?:workgroup|storage)\b ) )""",
    anywhere=True,
)
SASS = Signs(
    "/*0|.headerflags|.elftype|code for sm_|R0|R1|R2",
    r"""(?m: ^ [ \t]*+ (?: /\*[\da-f]{4,}+\*/ [ \t{]++ (?: @!?U?P\w [ ]++ )? [A-Z][A-Z\d]++ [.A-Z\d_]*+ (?: [ ].* )? ;
                         | (?: @!?U?P\w [ ]++ )? [A-Z][A-Z\d]++ [.\w]*+ [ ] U?R\d++ ,[ ] .* ;
                         | \.headerflags [ \t] | \.elftype [ \t] | code[ ]for[ ]sm_\d ) )""",
    anywhere=True,
)
AMDGCN = Signs(
    "amdgcn|amdgpu|amdhsa|s_waitcnt|s_endpgm|s_load_|v_mov_b32",
    r"""(?m: ^ [ \t]*+ (?: \.(?:amdgcn_target|amdhsa_kernel) [ \t] | s_endpgm \b | s_waitcnt [ ] \w++ \(
                         | (?: s_load_\w++ [ ] s | v_mov_b32\w*+ [ ] v ) [\d\[] )
           | file[ ]format[ ]elf64-amdgpu $ )""",
    anywhere=True,
)
# Other libraries are imported as `tl` too, so only what they lack counts, or what stands in a hunk without imports.
TRITON = _DeviceSigns(
    "triton|tl.|gluon|[grid",
    r"""(?m: @ (?:triton|gluon) \.jit \b | ^ from [ ] triton [ ] import [ ] .{0,200} \b jit \b
           | t (?<![\w.]t) l \. (?: (?: program_id | debug_barrier | atomic_\w++ ) \( | (?<=:[ ]tl\.) constexpr )
           | \A (?! (?s:.*?) [ ] as [ ] tl \b ) (?s:.*?) \b tl \. (?: load | store | arange | dot | where | sum ) \(
           | \A (?> (?s:.*?) ^ (?: import | from ) [ ] triton ) (?s:.*?) \w \[ grid\w*+ \] \(
           | kernel \w{0,40}+ \[ grid\w*+ \] \( )""",
)
NUMBA = _DeviceSigns(
    "cuda.jit|numba|Idx.|cuda.grid(|cuda.syncthreads(",
    r"""(?m: @ (?: (?:numba|nb) \. )? \w*cuda \.jit \b
           | ^ (?: from | import ) [ ] numba \b .{0,100}? \b cuda [ ]
             (?: as [ ] (?!cuda\b) | import [ ] .{0,200} \b jit \b )
           | c (?<!\wc) uda \. (?: (?:thread|block)Idx \. | (?: grid | syncthreads | jit ) \( ) )""",
    DECISIVE,
)

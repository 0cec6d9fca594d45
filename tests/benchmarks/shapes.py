"""Made-up projects, each of which grows in one direction.

A shape takes a size, and gives its files. `SHAPES` adds a usual size, and the arguments to try it with.
"""

KERNEL = "__global__ void k(int* p) {{\n{}}}\n"


def each(size, template):
    return "".join(template.format(i=index, j=index + 1) for index in range(size))


def callees(size):
    functions = each(size, "__device__ void f{i}(int* p) {{ __syncthreads(); p[{i}] = 0; }}\n")
    return {"k.cu": functions + KERNEL.format(each(size, "  f{i}(p);\n"))}


def callees_in_headers(size):
    headers = {f"h{i}.cuh": f"__device__ void f{i}(int* p) {{ __syncthreads(); }}\n" for i in range(size)}
    return headers | {"k.cu": each(size, '#include "h{i}.cuh"\n') + KERNEL.format(each(size, "  f{i}(p);\n"))}


def callees_not_included(size):
    return callees_in_headers(size) | {"k.cu": KERNEL.format(each(size, "  f{i}(p);\n"))}


def callees_in_branches(size):
    functions = each(size, "#ifdef A{i}\n__device__ void f{i}(int* p) {{ __syncthreads(); }}\n#endif\n")
    return {"k.cu": functions + KERNEL.format(each(size, "#ifdef A{i}\n  f{i}(p);\n  __syncthreads();\n#endif\n"))}


def members(size):
    record = "struct S {\n" + each(size, "  int v{i};\n  __device__ void f{i}() {{ v{i} = 0; f0(); }}\n") + "};\n"
    return {"k.cu": record + KERNEL.format("  S s;\n" + each(size, "  s.f{i}();\n"))}


def overloads(size):
    functions = each(size, "struct T{i} {{}};\n__device__ void f0(T{i} t) {{ __syncthreads(); }}\n")
    return {"k.cu": functions + KERNEL.format(each(size, "  f0(T{i}());\n"))}


def namesakes(size):
    records = each(size, "struct T{i} {{ __device__ void f0() {{ __syncthreads(); }} }};\n")
    return {"k.cu": records + KERNEL.format(each(size, "  T{i} t{i};\n  t{i}.f0();\n"))}


def callers(size):
    files = {f"{i}.cu": f'#include "f.cuh"\n__global__ void k{i}() {{ f0(); }}\n' for i in range(size)}
    return files | {"f.cuh": "__device__ void f0() {}\n"}


def callers_in_one_file(size):
    return {"k.cu": "__device__ void f0() {}\n" + each(size, "__global__ void k{i}() {{ f0(); }}\n")}


def long_function(size):
    body = each(size, "  for (int i = 0; i < {i}; ++i) {{ int v = p[i]; f0(v); __syncthreads(); }}\n")
    return {"k.cu": "__device__ void f0(int) {}\n" + KERNEL.format(body)}


def global_objects(size):
    header = "struct S { __device__ void f0() {} };\n#define CHECK(a) a\n" + each(size, "__device__ S s{i};\n")
    return {"s.cuh": header, "k.cu": '#include "s.cuh"\n' + KERNEL.format(each(size, "  s{i}.f0();\n  CHECK(p);\n"))}


def python_function(size):
    head = "import triton\n@triton.jit\ndef f0(p):\n    pass\n@triton.jit\ndef k(p):\n"
    return {"k.py": head + each(size, "    v{i} = f0(p)\n    v{i}.g(p)\n")}


def long_line(size):
    return {"k.cu": "__device__ void f0(int*) {}\n" + KERNEL.format(each(size, " f0(p + {i});") + "\n")}


def long_macro(size):
    macro = "#define ALL \\\n" + each(size, "  f0(p + {i}); \\\n") + "\n"
    return {"k.cu": "__device__ void f0(int*) {}\n" + macro + KERNEL.format("  ALL\n")}


def nested_blocks(size):
    body = each(size, "if (p[{i}]) {{ int v{i} = f0(p);\n") + "}\n" * size
    return {"k.cu": "__device__ int f0(int*) {}\n" + KERNEL.format(body)}


def nested_templates(size):
    call = "  f0<" + "A<" * size + "int" + ">" * size + ">(p);\n"
    head = "template <class T> struct A {};\ntemplate <class T> __device__ void f0(int*) {}\n"
    return {"k.cu": head + KERNEL.format(call * 10)}


def nested_conditions(size):
    opened = each(size, "#if A{i}\n#define B{i} {i}\n__device__ void f{i}() {{ __syncthreads(); }}\n")
    return {"k.cu": opened + "#endif\n" * size + "#if B0\n#endif\n" + KERNEL.format("  f0();\n")}


def alternatives(size):
    branches = each(size, "#elif A == {i}\n#define B {i}\n#define B{i}\n__device__ void f0() {{}}\n")
    return {"k.cu": "#if 0\n" + branches + "#endif\n#if B\n#endif\n" + KERNEL.format("  f0();\n")}


def macros(size):
    defined = each(size, "#ifndef M{i}\n#define M{i}(x) (x + {i})\n#endif\n")
    return {"k.cu": defined + KERNEL.format(each(size, "  p[M{i}(1)] = 0;\n"))}


def redefinitions(size):
    return {"k.cu": KERNEL.format(each(size, "#undef f0\n#define f0(x) (x + {i})\n  p[f0(1)] = 0;\n"))}


def stamped_kernels(size):
    return {"k.cu": each(size, "#define S{i}(n) __global__ void k##n() {{ __syncthreads(); }}\nS{i}({i})\n")}


def deep_includes(size):
    """Ten chains, since a compiler stops at a depth of 200."""
    text = '#pragma once\n#include "{0}-{2}.h"\n#if A\n#define B{0}_{1}\n#endif\n'
    headers = {f"{chain}-{i}.h": text.format(chain, i, i + 1) for chain in range(10) for i in range(size)}
    headers |= {f"{chain}-{size}.h": "__device__ void f0() {}\n" for chain in range(10)}
    return headers | {"k.cu": each(10, '#include "{i}-0.h"\n') + "#if B0_0\n#endif\n" + KERNEL.format("  f0();\n")}


def many_includes(size):
    headers = {f"h{i}.h": f"#ifndef H{i}_H\n#define H{i}_H\n#define V{i} {i}\n#endif\n" for i in range(size)}
    return headers | {"k.cu": each(size, '#include "h{i}.h"\n#if V{i}\n#endif\n') + KERNEL.format("  p[V0] = 0;\n")}


CALLS, CALLERS, USES, DIM = "--calls k", "--callers f0", "--references f0", "--arch sm_90 k.cu"
OUTLINE, DEFINITION = "--outline k.cu", "--definition f0"
SHAPES = {
    callees: (180, [CALLS, "--symbols f1"]),
    callees_in_headers: (180, [CALLS]),
    callees_not_included: (180, [CALLS]),
    callees_in_branches: (180, [CALLS, CALLS + " -DA0"]),
    members: (180, [CALLS, CALLERS]),
    overloads: (200, [CALLS, CALLERS, DEFINITION]),
    namesakes: (180, [CALLS, "--callers T0::f0"]),
    callers: (200, [CALLERS, USES]),
    callers_in_one_file: (500, [CALLERS, USES, "-k k0 k.cu"]),
    long_function: (500, [CALLS, CALLERS, "--references k.cu:2:24", "--references k.cu:3:37", "--only sync k.cu"]),
    global_objects: (180, [CALLS]),
    python_function: (300, [CALLS, "--references k.py:6:7"]),
    long_line: (500, [CALLS, USES, "--references k.cu:2:24", "--expand k.cu:3"]),
    long_macro: (500, [CALLS, USES, CALLERS]),
    nested_blocks: (300, [CALLS, CALLERS, OUTLINE, "--references k.cu:2:24"]),
    nested_templates: (300, [CALLS, "--references A", OUTLINE]),
    nested_conditions: (300, [DIM, CALLS, OUTLINE, "--peek k.cu:1"]),
    alternatives: (300, [DIM, CALLS, DEFINITION, "--peek k.cu:2"]),
    macros: (180, [DIM, CALLS]),
    redefinitions: (200, [DIM, CALLS, USES]),
    stamped_kernels: (200, [OUTLINE]),
    deep_includes: (19, [DIM, CALLS]),
    many_includes: (300, [DIM, CALLS, OUTLINE]),
}

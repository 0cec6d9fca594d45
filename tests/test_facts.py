"""A file's facts: every form of definition, scopes, declarations, regions, and what dead branches hold."""

import pickle
import random

import pytest
from support.fragments import FRAGMENTS

from hlview.base.settings import Settings
from hlview.project.reading import highlighter_for
from hlview.structure.demangling import parts_of
from hlview.structure.facts import FactReader, Facts, facts_of
from hlview.structure.outline import outline_of


def blocks(text, name="a.cu", in_lines=False):
    return highlighter_for(name, Settings()).spans(text.splitlines(keepends=True) if in_lines else [text])


def brief(symbols):
    return [f"{each.kind} {each.qualified} {each.line}-{each.end}" for each in symbols]


FORMS = {
    "template <class T>\n__global__ void k(T* v) requires requires(T t) {\n-t;\n} && (N > 0) {\n}\n": ["kernel k 2-5"],
    "template <class T> requires requires(T t) { t.x; }\n__device__ void f(T t) {\n}\n": ["device f 2-3"],
    "template <class T> void f(T) requires (sizeof(T) > 1) {\n}\n": ["host f 1-2"],
    "int run() try {\n} catch (int) {\n} catch (...) {\n}\nvoid g() {}\n": ["host run 1-4", "host g 5-5"],
    "S::S(int n) try : a{n}, B(n) {\n} catch (...) {\n}\n": ["host S::S 1-3"],
    "__device__ int (min)(int a) {\n}\n": ["device min 1-2"],
    "__device__ float (*choose(int which))(float) {\n}\n": ["device choose 1-2"],
    "__device__ float (&row(int i))[4] {\n}\n": ["device row 1-2"],
    "__global__ void SUFFIXED(axpy)(float* x) {\n}\n": ["kernel axpy 1-2"],
    "__global__ void CONCAT(a, b)(float* x) {\n}\n": ["kernel CONCAT(a, b) 1-2"],
    "__device__ void take(int n) HOLDS(lock) {\n}\n": ["device take 1-2"],
    "S& S::operator=(S&& other) NOEXCEPT {\n}\n": ["host S::operator= 1-2"],
    "template <class T> auto f(T t) -> Int<N{}> {\n}\n": ["host f 1-2"],
    "template <class T> class VISIBLE S<T>::Inner {\n};\n": ["type S::Inner 1-2"],
    "void f(int x = [] {\nreturn 1;\n}()) {\n}\n": ["host f 1-4"],
    "auto f(int x) -> decltype([] { return 1; }()) {\n}\n": ["host f 1-2"],
    "void f(int x) noexcept(requires { x + 1; }) {\n}\n": ["host f 1-2"],
    "[[nodiscard]] int f [[gnu::hot]] (int x) [[gnu::pure]] {\n}\n": ["host f 1-2"],
    "int old(a, b)\nint a;\nchar *b;\n{\n}\nvoid f(T) const;\nstruct S {};\n": ["host old 1-5", "type S 7-7"],
    "G(A, B) -> G<A, B>;\nstruct S {};\n": ["type S 2-2"],
    "TEST_F(Scan, 2_blocks) {\nk<<<2, 64>>>(p);\n}\n": [
        "host TEST_F(Scan, 2_blocks) 1-3",
        "launch TEST_F(Scan, 2_blocks)::k 2-2",
    ],
    "struct GEMM {\nGEMM(int) {}\n};\n": ["type GEMM 1-3", "host GEMM::GEMM 2-2"],
    "typedef int a, *b;\ntypedef float c(float);\n": ["type a 1-1", "type b 1-1", "type c 2-2"],
    "#if A\n__device__ void a(int v,\n#else\n__device__ void b(long v,\n#endif\nint n) {\n}\n": [
        "device a 2-7",
        "device b 4-7",
    ],
    "__device__ void\n#if A\na(int v)\n#else\nb(long v)\n#endif\n{\n}\n": ["device a 3-8", "device b 5-8"],
    "namespace a { void f() {} }\nnamespace b::c { struct S { void f() {} }; }\nvoid b::T<int>::f() {}\n": [
        "host a::f 1-1",
        "type b::c::S 2-2",
        "host b::c::S::f 2-2",
        "host b::T::f 3-3",
    ],
}


@pytest.mark.parametrize("text", FORMS)
def test_every_form_of_definition(text):
    assert brief(outline_of(blocks(text))) == FORMS[text]
    assert brief(facts_of(blocks(text, in_lines=True)).outline()) == FORMS[text]


@pytest.mark.parametrize(
    ("name", "text", "signatures"),
    [
        ("a.cu", "END_DECLS\n__global__ void k() {}\n", ["__global__ void k()"]),
        ("a.cu", "LAUNCH_BOUNDS(8)\n__global__ void k() {}\n", ["LAUNCH_BOUNDS(8) __global__ void k()"]),
        (
            "a.cu",
            "template <int N = T{}>\n__global__ void k(S s = {}) {}\n",
            ["template <int N = T{}> __global__ void k(S s = {})"],
        ),
        (
            "a.cu",
            "__global__ void k(T t) requires requires {\nt.x;\n} {}\n",
            ["__global__ void k(T t) requires requires { t.x; }"],
        ),
        (
            "a.cu",
            "#ifdef W\n__global__ void a(double* v,\n#else\n__global__ void b(float* v,\n#endif\nint n) {}\n",
            ["__global__ void a(double* v, int n)", "__global__ void b(float* v, int n)"],
        ),
        ("a.cl", "#if W\n__kernel\n#else\n__kernel HINT(8)\n#endif\nvoid k() {}\n", ["__kernel HINT(8) void k()"]),
        (
            "a.ptx",
            '.version 9.0\n.target sm_90\n.file 1 "a.cu"\n.visible .entry k()\n{\nret;\n}\n',
            [".visible .entry k()"],
        ),
        ("a.ptx", '.entry k()\n.pragma "nounroll";\n{\nret;\n}\n', ['.entry k() .pragma "nounroll";']),
    ],
)
def test_a_signature_holds_its_own_words_alone(name, text, signatures):
    for in_lines in (False, True):
        assert [each.signature for each in outline_of(blocks(text, name, in_lines))] == signatures


def test_shared_memory_in_ptx_has_no_line_directive():
    (kernel,) = outline_of(blocks(".entry _ZN1a5scaleIfEEvPT_()\n{\n.loc 1 1 0\n.shared .b8 t[8];\n}\n", "a.ptx"))
    assert (kernel.qualified, kernel.mangled, kernel.shared) == (
        "a::scale",
        "_ZN1a5scaleIfEEvPT_",
        (".shared .b8 t[8]",),
    )


def test_mangled_names():
    names = {
        "_ZN1a5scaleIfLi3EEEvPT_": ("a", "scale", "<float, 3>"),
        "_ZN1a1SltES0_": ("a::S", "operator<", ""),
        "_ZN12_GLOBAL__N_11kEv": ("(anonymous namespace)", "k", ""),
        "__nv_static_6_ab_cde__Z5callsPfi": ("", "calls", ""),
        "_Znonsense": ("", "_Znonsense", ""),
        "plain": ("", "plain", ""),
    }
    assert {symbol: parts_of(symbol) for symbol in names} == names


def test_declarations_besides_the_outline():
    facts = facts_of(
        blocks("""\
#include <a.h> // why
#include M2S(PATH/b.h)
#define ADD(a, ...) a + \\
    1 /* one */
extern int elsewhere; struct Later; void f(int);
static const float table[2] = {
    1, 2 }, *other;
enum class E : int { A, B = g(1, 2) };
typedef struct { int a, b : 3;
    union { float u; }; } point;
struct S { static constexpr int kN = N * M; } s;
"""),
        "a.cu",
    )
    assert [(each.header, each.form) for each in facts.includes] == [("a.h", "angled"), ("M2S(PATH/b.h)", "computed")]
    macro, *others = sorted(facts.symbols, key=lambda each: (each.line, each.column))
    assert (macro.parameters, macro.body.split(), macro.file) == (("a", "..."), ["a", "+", "1"], "a.cu")
    assert [f"{each.kind} {each.qualified} {each.line}:{each.column}" for each in others] == [
        "prototype elsewhere 5:12", "prototype Later 5:30", "prototype f 5:42", "variable table 6:20",
        "variable other 7:14", "type E 8:12", "enumerator E::A 8:22", "enumerator E::B 8:25", "field point::a 9:22",
        "field point::b 9:25", "field point::u 10:19", "type point 10:27", "type S 11:8", "field S::kN 11:33",
        "variable s 11:47",
    ]  # fmt: skip


REGIONS = """\
/* one

   two */

// three
// four
template <class T>
void f() {
    for (int i = 0;
         i < 3; ++i) {
        if (i) { g(); }
#if 0
        while (x) {
        }
#else
        h();
#endif
    }
}
#if 0
void dead() { {
#endif
void live() {}
"""


def test_regions_and_dead_facts():
    facts = facts_of(blocks(REGIONS))
    assert [(*each[:4], each.is_dead) for each in facts.regions if each.start < 21] == [
        ("comment", 1, 1, 3, False), ("comment", 5, 5, 6, False), ("function", 7, 8, 19, False),
        ("loop", 9, 10, 18, False), ("branch", 12, 12, 14, True), ("loop", 13, 13, 14, True),
        ("branch", 15, 15, 16, False), ("branch", 20, 20, 21, True),
    ]  # fmt: skip
    assert [each.start for each in facts.regions_at(16)] == [7, 9, 15]
    assert [(each.name, each.end, each.is_dead) for each in facts.symbols] == [
        ("f", 19, False), ("dead", 21, True), ("live", 23, False),
    ]  # fmt: skip
    assert brief(facts.outline()) == ["host f 8-19", "host live 23-23"]


def test_dead_lines_can_be_left_out_of_printing(hlview, write):
    lines = hlview("--hide-inactive", "--format=json", write("a.cu", REGIONS)).objects
    assert sorted(set(range(1, 24)) - {each["line"] for each in lines}) == [13, 14, 21]


def test_kernels_that_macros_stamp_out(hlview, write):
    write("s.h", "#define FROM_HEADER(n) template <class T> __global__ void h_##n(T) { __syncthreads(); }\n")
    write(
        "a.cu",
        """\
#include "s.h"
#define K(T) __global__ void k_##T(T* p) { __shared__ T s[N]; }
#define N 4
#define both(a, b) K(a) K(b)
K(float)
#undef N
#define N 8
both(int,
     char);
FROM_HEADER(x)
__global__ void after() {}
""",
    )
    kernels = [each for each in hlview("--outline", "--format=json", "a.cu").objects if each["kind"] == "kernel"]
    assert [(each["name"], each["line"], each["end"], each["shared"], each["barriers"]) for each in kernels] == [
        ("k_float", 5, 5, ["__shared__ float s[4]"], 0), ("k_int", 8, 9, ["__shared__ int s[8]"], 0),
        ("k_char", 8, 9, ["__shared__ char s[8]"], 0), ("h_x", 10, 10, [], 1), ("after", 11, 11, [], 0),
    ]  # fmt: skip
    assert (kernels[0]["macro"], kernels[-1]["signature"]) == ("K", "__global__ void after()")
    assert hlview("-k", "h_x", "a.cu").plain == "FROM_HEADER(x)\n"
    assert hlview("--definition", "h_x", ".").plain.startswith("a.cu:10:1: kernel h_x")


def test_a_macro_that_explodes_stamps_nothing():
    doubling = "".join(f"#define M{n + 1}(x) M{n}(x) M{n}(x)\n" for n in range(18))
    text = "#define M0(x) __global__ void x() {}\n" + doubling + "M18(k)\n__global__ void after() {}\n"
    assert [each.name for each in outline_of(blocks(text)) if each.kind == "kernel"] == ["after"]


def test_a_long_signature_is_wrapped_between_parameters(hlview, write):
    write("a.cu", "__global__ void k(" + ", ".join(f"const float* in{n}" for n in range(20)) + ") {}\n")
    for options, width in (([], 120), (["--terminal-width=80"], 80)):
        _, *rows = hlview("--outline", *options, "a.cu").plain.splitlines()
        assert len(rows) > 3 and all(len(row) <= width and row.endswith((",", ")")) for row in rows)


def test_facts_are_sound_on_any_text_however_it_arrives():
    generator = random.Random(5)
    for _ in range(400):
        text = " ".join(generator.choices(FRAGMENTS, k=70)) + "\n"
        whole, streamed, reader = facts_of(blocks(text)), Facts(), FactReader()
        for block in blocks(text, in_lines="\f" not in text):
            streamed.take(pickle.loads(pickle.dumps(reader.add(block))))
        streamed.take(reader.finish())
        last = text.count("\n")
        for facts in (whole, streamed):
            assert all(1 <= each.start <= each.line <= each.end <= last for each in facts.symbols), text
            assert all(1 <= each.start <= each.body <= each.end <= last for each in facts.regions), text
        assert brief(whole.outline()) == brief(outline_of(blocks(text))), text

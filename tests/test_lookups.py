"""Definitions, references, calls, text search and the symbol finder, through the command."""

import os
import random
import re

import pytest
from support.fragments import FRAGMENTS

from hlview.base.settings import Settings
from hlview.errors import HlviewError
from hlview.project.apart import apart
from hlview.project.calls import callees
from hlview.project.codebase import Codebase
from hlview.project.definitions import definitions
from hlview.project.launches import launches
from hlview.project.references import references
from hlview.source.places import Place

# In these files `«1»x` is a definition, and `⟦1⟧x` a use that means it. `⟦1,2⟧x` may mean either.
MARK = re.compile(r"«(\w+)»|⟦([\w,]*)⟧")

MEANINGS = {
    "locals": {
        "k.cu": """\
int «g»n;
template <class «t»T, int «w»Width = 4>
__global__ void k(⟦t⟧T* «p»n, const float (&«r»row)[4]) {
    float «a»a = ⟦p⟧n[⟦w⟧Width], *«b»b = &⟦a⟧a, «c»c{⟦r⟧row[0]};
    for (int «i»i = 0; ⟦i⟧i < 3; ++⟦i⟧i) { int «s»a = ⟦i⟧i; ⟦b⟧b[⟦s⟧a] = ⟦c⟧c * a; }
    for (int «j»i = 0; i < 3; ++i) ⟦a⟧a += ⟦j⟧i;
    auto [«x»lo, hi] = pair(⟦a⟧a);
    auto «f»f = [&a](int «l»n) { return ⟦l⟧n + ⟦a⟧a + ⟦x⟧lo; };
    if (int «e»q = ⟦f⟧f(⟦p⟧n[0])) { } else { use(⟦e⟧q); }
    using «u»U = T;
    ⟦u⟧U «m»min = 0; return a * ⟦m⟧min;
    if (a > ⟦b⟧b[0]) { ⟦b⟧b[1] = 0; }
    union { float «v»all[4]; } both; both.⟦v⟧all[0] = 0;
    goto ⟦d⟧done;
«d»done: ;
}
int after() { return ⟦g⟧n; }
#define ADD(«n»n, m) { int «z»t = ⟦n⟧n; m += ⟦z⟧t; }
"""
    },
    "members": {
        "op.h": """\
struct Base { int «bs»size; void «bw»wait(); };
struct Op : Base { int «r»run() { return ⟦bs⟧size + ⟦h⟧helper(); } int «h»helper() const { return 0; } };
struct Other { int «o»run() { return 1; } int size; Op «n»inner[2]; };
typedef struct { int «ps»size; } pw_t;
typedef struct tag { int «ts»size; } tag_t;
using Alias = Op;
""",
        "k.cu": """\
#include "op.h"
int «f»run(Op& op, const Other* other, pw_t* p, tag_t t, Alias a) {
    auto made = Other{};
    return op.⟦r⟧run() + other->⟦o⟧run() + other->⟦n⟧inner[1].⟦r⟧run() + p[0].⟦ps⟧size + t.⟦ts⟧size + a.⟦bs⟧size
        + (*other).⟦o⟧run() + ((Op*)p)->⟦r⟧run() + made.⟦o⟧run() + ⟦f⟧run(op, other, p, t, a);
}
template <class T> int any(T t) { return t.⟦r,o⟧run(); }
struct Own { int «x»x; Own(int «y»x) : ⟦x⟧x(⟦y⟧x) {} int get() { return this->⟦x⟧x + ⟦l⟧later; } int «l»later; };
""",
    },
    "containers": {
        "box.h": """\
template <class T> struct Row { int «rs»size(); T& operator[](int); };
struct Cell { int «cs»size(); void /* unused */ «cw»wait(); };
using Cells = Row<Cell>;
ALIGNED(class)
«wr»Wrapped : public Cell { int «ww»weight; };
typedef struct __attribute__((packed)) {
    int «pw»weight;
    struct { int «in»count; } inner;
} packed_t;
struct Rival { int count, weight; };
""",
        "k.cu": """\
#include "box.h"
void f(Row<Cell> row, Cells cells, Row<Cell*> pointers, ⟦wr⟧Wrapped w, packed_t p) {
    row.⟦rs⟧size(); row[0].⟦cs⟧size(); cells[0].⟦cs⟧size(); pointers[0]->⟦cs⟧size();
    std::map<int, Cell> named;
    named[1].⟦cs⟧size();
    Row<Cell>* rows = other->next;
    rows[0].⟦rs⟧size(); rows->⟦rs⟧size();
    for (auto& each : row)
        each.⟦cs⟧size();
    auto& first = row[0];
    first.⟦cs⟧size(); w.⟦ww⟧weight; w.⟦cw⟧wait(); p.⟦pw⟧weight; p.inner.⟦in⟧count;
}
""",
    },
    "headers of one name": {
        "a/core.h": "int «a»step() { return 0; }\n",
        "b/core.h": "",
        "c/else.h": "int step() { return 1; }\n",
        "k.cu": '#include "core.h"\nint f() { return ⟦a⟧step(); }\n',
    },
    "scopes": {
        "lib/a.h": "namespace a { int «af»f(int); inline int «a2»g(int, int) { return 0; } enum E { «e»One }; }\n",
        "lib/a.cc": '#include "a.h"\nnamespace a {\nint «ad»f(int x) { return x + ⟦e⟧One; } }\n',
        "b.h": "namespace b { struct «s»S { static int «bf»f(int) { return 1; } }; int «b1»g(int) { return 0; } }\n",
        "k.cu": """\
#include "lib/a.h"
#include "b.h"
int «top»f(int) { return a::⟦ad⟧f(1) + b::⟦s⟧S::⟦bf⟧f(2) + a::E::⟦e⟧One + a::⟦e⟧One + std::⟦⟧f(1); }
int use() { return ⟦top⟧f(0) + ⟦b1⟧g(1) + ⟦a2⟧g(1, 2); }
""",
    },
    "macros and branches": {
        "m.h": "#define «h»TILE 8\n#if 0\n#define WIDE 1\n#else\n#define «w»WIDE 2\n#endif\n",
        "k.cl": """\
#include "m.h"
int a = ⟦h⟧TILE + ⟦w⟧WIDE;
#define «1»N 1
int b = ⟦1⟧N;
#undef N
#define «2»N 2
int c = ⟦2⟧N;
#ifdef FAST
int «f»pick() { return 0; }
int d() { return ⟦f⟧pick(); }
#else
int «s»pick() { return 1; }
#endif
int e() { return ⟦s,f⟧pick(); }
#if 0
int «x»gone(int «p»p) { return ⟦p⟧p; }
#endif
int g() { return ⟦x⟧gone(1); }
""",
    },
    "constructors, hidden parts and loops": {
        "s.h": "struct S { struct Impl; std::unique_ptr<Impl> p; S(int); int get();\n};\n",
        "s.cpp": """\
#include "s.h"
struct S::Impl { int «d»data; };
struct Item { int «i»data; };
S::«c»S(int) {}
int S::get() { return p->⟦d⟧data; }
S make(std::vector<Item> items) { for (auto& each : items) each.⟦i⟧data = 0; return ⟦c⟧S(1); }
""",
    },
    "what macros declare": {
        "m.h": """\
typedef struct { int «l»len; } pw_t;
typedef struct { int len; } other_t;
#define PARAMS() __global pw_t* pws, int count
#define LOCALS(x) const int x##0 = 0; { int hidden; }
#ifdef IS_METAL
typedef long «m»u64;
#else
typedef long long «u»u64;
#endif
""",
        "k.cl": """\
#include "m.h"
__kernel void k(«p»PARAMS()) {
    «n»LOCALS(ne)
    ⟦u,m⟧u64 a = ⟦p⟧pws[0].⟦l⟧len + ⟦n⟧ne0 + ⟦⟧hidden;
}
""",
    },
    "labels in PTX": {
        "k.ptx": """\
.visible .entry a()
{
	bra ⟦1⟧$L__BB0_1;
«1»$L__BB0_1:
	ret;
}
.visible .entry b()
{
	.shared .align 4 .b8 «t»tile[128];
«2»$L__BB0_1:
	mov.u32 %r1, ⟦t⟧tile;
	@%p1 bra ⟦2⟧$L__BB0_1;
}
"""
    },
}


def unmarked(files, write):
    defined, uses = {}, []
    for name, text in files.items():
        write(f"p/{name}", MARK.sub("", text))
        for number, line in enumerate(text.split("\n"), 1):
            for mark in MARK.finditer(line):
                place = (f"p/{name}", number, len(MARK.sub("", line[: mark.start()])) + 1)
                if mark[1]:
                    defined[mark[1]] = place
                else:
                    uses.append((place, list(filter(None, mark[2].split(",")))))
    write("p/.hlview.toml", "")
    return [(place, [defined[each] for each in meant]) for place, meant in uses]


@pytest.mark.parametrize("case", MEANINGS)
def test_what_each_use_means(case, write):
    wrong = []
    for place, meant in unmarked(MEANINGS[case], write):
        found = list(definitions(Codebase(Settings(), origin=place[0]), Place(*place)))
        places = [(each.symbol.file, each.symbol.line, each.symbol.column) for each in found]
        if places != meant or (len(found) == 1 and not found[0].is_sure):
            wrong.append((place, meant, places))
    assert not wrong


@pytest.fixture
def project(write):
    write(".hlview.toml", "")
    os.remove("reduce.cu")
    os.remove("blur.cl")
    write(
        "src/tiles.cuh",
        """\
#define MEET() __syncthreads()
namespace tiles {
__device__ void load(float* to);
__device__ inline void wait() { __syncthreads(); }
struct Sum { __device__ void operator()(int* p) { atomicAdd(p, 1); } };
}
""",
    )
    write(
        "src/tiles.cu",
        """\
#include "tiles.cuh"
__device__ void tiles::load(float* to) {
    __shared__ float tile[32];
    wait();
    MEET();
}
__device__ void unused() { __syncthreads(); }
""",
    )
    write(
        "src/k.cu",
        """\
#include "tiles.cuh"
// load in a comment
__global__ void scale(float* v, int* n) {
    tiles::load(v); puts("load");
    tiles::wait();
    tiles::Sum sum;
    sum(n);
}
void run(float* v, int load) { scale<<<1, load>>>(v, 0); }
""",
    )


def rows(result, *keys):
    return [tuple(each[key] for key in keys) for each in result.objects]


def test_a_definition_by_name_and_by_place(hlview, project):
    expected = {
        "file": "src/tiles.cu", "line": 2, "column": 24, "kind": "device", "name": "load", "scope": "tiles",
        "signature": "__device__ void tiles::load(float* to)", "end": 6, "dead": False,
    }  # fmt: skip
    for what in ("load", "tiles::load", "src/k.cu:4:12", "src/k.cu:4:15", "src/tiles.cuh:3:17"):
        assert hlview("--definition", what, "--format=json").objects == [expected]
    assert hlview("--definition", "src/k.cu:1:1").plain.startswith("src/tiles.cuh:1:1: file")
    assert (
        hlview("--definition", "MEET", "src").plain == "src/tiles.cuh:1:9: macro MEET  #define MEET() __syncthreads()\n"
    )


@pytest.mark.parametrize(
    "arguments",
    [
        "--definition absent", "--definition other::load", "--definition src/k.cu:2:5", "--definition src/k.cu:99:1",
        "--definition nowhere.cu:1:1", "--definition load nowhere", "--references absent", "--calls absent",
        "--callers absent", "--search absent", "--symbols zzz", "--calls wait --only atomic",
    ],
)  # fmt: skip
def test_finding_nothing_is_one_line(hlview, project, arguments):
    result = hlview(*arguments.split())
    assert (result.status, result.out, result.err.count("\n")) == (1, "", 1)


def test_a_reference_is_quoted_with_its_comments(hlview, write):
    lines = ["int a = size; // after", "/* before */ int b = size;", "void f() { size; } // last"]
    write("a.cu", "int other;\n".join(line + "\n" for line in lines))
    assert rows(hlview("--references", "size", "a.cu", "--format=json"), "text") == [(line,) for line in lines]


def test_references_have_roles_and_skip_comments_and_strings(hlview, project):
    def found(what):
        return rows(hlview("--references", what, "--format=json"), "file", "line", "role", "function")

    function = [
        ("src/k.cu", 4, "call", "scale"), ("src/tiles.cu", 2, "definition", "load"),
        ("src/tiles.cuh", 3, "declaration", ""),
    ]  # fmt: skip
    parameter = [("src/k.cu", 9, "definition", "run"), ("src/k.cu", 9, "use", "run")]
    assert found("load") == sorted(function + parameter)
    assert found("tiles::load") == found("src/k.cu:4:12") == function
    assert found("src/k.cu:9:43") == parameter
    assert found("scale") == [("src/k.cu", 3, "definition", "scale"), ("src/k.cu", 9, "launch", "run")]


def test_launches_fall_back_to_other_uses(project, write):
    write("src/w.cu", "__global__ void k() {}\nvoid go() { auto f = k; start(f); }\n")
    codebase = Codebase(Settings())
    assert [(each.line, each.role) for each in launches(codebase, "scale")] == [(9, "launch")]
    assert [(each.line, each.role) for each in launches(codebase, "k")] == [(2, "use")]


def test_calls_go_into_a_file_that_the_host_joins_on(hlview, write):
    write("part2.cl", "kernel void k() {\n  body();\n  twice();\n  unknown();\n}\n")
    write("part1.cl", "void body() { barrier(CLK_LOCAL_MEM_FENCE); }\nvoid twice() {}\n")
    write("other.cl", "void twice() { barrier(CLK_LOCAL_MEM_FENCE); }\n")
    write("host.cpp", "void unknown() {}\n")
    tree = hlview("--calls", "k", "--format=json")
    assert rows(tree, "name", "followed") == [("k", True), ("body", True), ("twice", False)]
    assert hlview("--calls", "k").plain.endswith("1 barrier  (1 call not followed)\n")


def test_barriers_that_the_flags_leave_open_are_told_apart(hlview, write):
    write("h.cuh", "#ifndef H_H\n#define H_H\n__device__ void meet() { __syncthreads(); }\n#endif\n")
    body = "#if A\n  meet();\n  __syncthreads();\n#endif\n  __syncthreads();\n"
    write(
        "k.cu", f'#include "h.cuh"\n__global__ void k() {{\n{body}}}\n__global__ void both() {{\n{body}  meet();\n}}\n'
    )
    assert hlview("--calls", "k").plain.endswith("3 barriers  (2 barriers under an undecided #if)\n")
    assert hlview("--calls", "both").plain.endswith("3 barriers  (1 barrier under an undecided #if)\n")
    assert hlview("--calls", "k", "-DA").plain.endswith("calls: 3 barriers\n")
    assert hlview("--calls", "k", "--exact").plain.endswith("calls: 1 barrier\n")


def test_a_program_with_its_own_function_of_that_name_is_no_caller(hlview, write):
    write("a.cu", "void run(int n) {}\nvoid in_a() { run(1); }\n")
    write("b.cu", "void run(int n) {}\nvoid in_b() { run(1); }\n")
    write("c.cu", '#include "own.h"\nvoid in_c() { run(1); }\n')
    write("own.h", "inline void run(int n) {}\n")
    write("d.cu", "void run(int n);\nvoid run(float x) {}\nvoid in_d() { run(1); }\n")
    assert rows(hlview("--callers", "a.cu:1:6", "--format=json"), "name") == [("run",), ("in_a",), ("in_d",)]


def test_functions_of_one_name_each_get_their_own_lines(hlview, write):
    for name in ("a.cu", "b.cu"):
        write(name, "__global__ void k() { __syncthreads(); }\n")
    assert "b.cu (for k at b.cu:1)" in hlview("--calls", "k", "--only", "sync").plain


def test_a_header_whose_lines_end_in_returns(hlview, write):
    write("h.cuh", "#define X 2\r__device__ int hf(int a) { __syncthreads(); return a; }\r")
    write("k.cu", '#include "h.cuh"\n__global__ void k() { hf(X); }\n')
    assert hlview("--calls", "k").plain.endswith("1 barrier\n")


def test_a_kernel_that_only_a_string_names_is_found_there(write):
    write("k.cuh", "__global__ void jit_gemm() {}\n")
    write("host.cpp", 'auto code = R"(\nauto p = &jit_gemm<{}>)";\n')
    assert [(each.file, each.line) for each in launches(Codebase(Settings()), "jit_gemm")] == [("host.cpp", 2)]


def test_callers_of_a_member_go_by_the_objects_type(hlview, write):
    records = "".join(f"template <int N> struct {name} {{ {name}(int n) {{}} void next() {{}} }};\n" for name in "AB")
    uses = "void a() { auto s = A<1>(2); s.next(); }\nvoid b() { auto s = B<1>(2); s.next(); }\n"
    write("k.cu", records + uses + "template <class T> void any(T s) { s.next(); }\n")
    found = rows(hlview("--callers", "A::next", "--format=json"), "name", "note")
    assert found == [("next", ""), ("a", ""), ("any", "perhaps, for its object's type is not known; not followed")]


def test_each_root_has_its_own_headers(hlview, write):
    for name, body in (("a", "__syncthreads(); __syncthreads();"), ("b", "__syncthreads();")):
        write(f"{name}/common.h", f"__device__ void reduce() {{ {body} }}\n")
        write(f"{name}/k.cu", '#include "common.h"\n__global__ void k() { reduce(); }\n')
    roots = [each for each in hlview("--calls", "k", "--format=json").objects if not each["depth"]]
    assert [each["total"]["barriers"] for each in roots] == [2, 1]


@pytest.mark.parametrize("name", ["a::", "::a::", "<>"])
def test_a_name_needs_its_last_part(hlview, name):
    assert "give a name" in hlview("--references", name).err


def test_a_built_in_type_that_the_project_defines_elsewhere(hlview, write):
    write("k.cu", "uint8_t a;\n")
    write("types.h", "typedef unsigned char uint8_t;\n")
    assert rows(hlview("--definition", "k.cu:1:1", "--format=json"), "file") == [("types.h",)]


def test_calls_with_totals(hlview, project):
    tree = hlview("--calls", "scale", "--format=json")
    assert rows(tree, "depth", "name", "barriers", "atomics") == [
        (0, "scale", 0, 0), (1, "load", 0, 0), (2, "wait", 1, 0), (2, "MEET", 1, 0), (1, "wait", 1, 0),
        (1, "operator()", 0, 1),
    ]  # fmt: skip
    assert tree.objects[0]["total"] == {
        "barriers": 2, "atomics": 1, "shared": ["__shared__ float tile[32]"], "warp_operations": 0,
        "undecided_barriers": 0,
    }  # fmt: skip
    last = hlview("--calls", "scale").plain.splitlines()[-1]
    assert last == "scale with all that it calls: 2 barriers, 1 atomic, 1 shared declaration"
    lines = hlview("--calls", "scale", "--only", "sync", "--format=json")
    assert rows(lines, "file", "line") == [("src/tiles.cuh", 1), ("src/tiles.cuh", 4)]


def test_a_call_that_is_not_followed_is_said(hlview, write):
    write("r/r.cu", "template <class T> __global__ void k(T t) { t.run(); __syncthreads(); }\n")
    assert rows(hlview("--calls", "k", "r", "--format=json"), "name", "followed") == [("k", True), ("run", False)]
    assert "1 call not followed" in hlview("--calls", "k", "r", "--only", "sync").err


def test_recursion_ends(hlview, write):
    write("r/r.cu", "void b();\nvoid a() { b(); }\nvoid b() { a(); }\n")
    for mode in ("--calls", "--callers"):
        assert rows(hlview(mode, "a", "r", "--format=json"), "depth", "name") == [(0, "a"), (1, "b"), (2, "a")]


def test_callers(hlview, project):
    assert rows(hlview("--callers", "tiles::wait", "--format=json"), "depth", "name", "call_line") == [
        (0, "wait", 4), (1, "scale", 5), (2, "run", 9), (1, "load", 4), (2, "scale", 4),
    ]  # fmt: skip


def test_text_search_and_the_symbol_finder(hlview, project, write):
    write("notes.txt", "é Load\r\nnone\r\n".encode("utf-16"))
    write("data.bin", b"load\0")
    assert rows(hlview("--search", "load( in|$)", "--format=json"), "file", "line", "column") == [
        ("notes.txt", 1, 3), ("src/k.cu", 2, 4),
    ]  # fmt: skip
    assert rows(hlview("--search", "Load", "--format=json"), "text") == [("é Load",)]
    assert rows(hlview("--symbols", "u", "--format=json"), "name") == [("unused",), ("run",), ("Sum",)]
    assert rows(hlview("--symbols", "scle", "--format=json"), "name") == [("scale",)]


def test_files_as_people_save_them(hlview, write):
    text = "// é\r\n__device__ int\r\nf(int é) { return é; }\r\n"
    write("s/a.CU", text.encode("utf-16"))
    write("s/b.cu", text.encode("utf-8-sig"))
    for mode in ("--definition", "--references"):
        assert rows(hlview(mode, "f", "s", "--format=json"), "line", "column") == [(3, 1), (3, 1)]
    assert rows(hlview("--definition", "s/a.CU:3:19", "--format=json"), "line", "column") == [(3, 7)]


def test_a_hidden_folder_is_searched_only_if_it_is_named(hlview, write):
    write("s/.cache/k.cu", "void f() {}\n")
    for mode in ("--definition", "--search"):
        assert (hlview(mode, "f", "s").status, hlview(mode, "f", "s/.cache").status) == (1, 0)


def test_names_and_text_stay_text(hlview, write):
    write("s/\x1b]0;x\a.cu", 'void f(char* s = "\x1b[2J") { f("\x1b[2J"); }\n')
    for mode in ("--definition", "--references", "--calls", "--callers", "--search", "--symbols"):
        result = hlview(mode, "f", "s")
        assert result.status == 0 and "\x1b" not in result.plain and "\a" not in result.out


@pytest.fixture
def many_files(write):
    for number in range(60):
        write(f"big/k{number:02}.cu", "".join(f"__global__ void k{number}_{n}() {{ common(); }}\n" for n in range(80)))


def test_many_files_come_in_order(hlview, many_files):
    expected = [(f"big/k{number:02}.cu", line) for number in range(60) for line in range(1, 81)]
    assert rows(hlview("--references", "common", "big", "--format=json"), "file", "line") == expected
    assert rows(hlview("--outline", "big", "--format=json"), "file", "line") == expected
    assert hlview("-k", "k41_7", "big", "--style=plain").plain == "__global__ void k41_7() { common(); }\n"


def test_a_bad_project_file_in_a_subfolder_is_reported_once(hlview, write):
    for name in ("a/k.cu", "b/k.cu", "b/deep/k.cu", "c/k.cu"):
        write(f"t/{name}", "__global__ void k() {}\n")
    write("t/b/.hlview.toml", "nonsense = 1\n")
    for mode in (["--outline"], ["-k", "k"], ["--definition", "k"]):
        result = hlview(*mode, "t", "--format=json")
        assert (result.status, rows(result, "file")) == (1, [("t/a/k.cu",), ("t/c/k.cu",)])
        assert result.err.count("\n") == result.err.count("t/b/.hlview.toml") == 1
    assert hlview("--outline", "t/b").status == 2


def test_an_unreadable_folder_is_reported(hlview, write):
    write("t/k.cu", "__global__ void k() {}\n")
    # No one, not even root, can list a folder whose path is too long.
    folder = os.open("t", os.O_RDONLY)
    for _ in range(18):
        os.mkdir("d" * 250, dir_fd=folder)
        inner = os.open("d" * 250, os.O_RDONLY, dir_fd=folder)
        os.close(folder)
        folder = inner
    os.close(folder)
    for mode in (["--outline"], ["--references", "k"], ["--search", "k"]):
        result = hlview(*mode, "t", "--format=json")
        assert (result.status, len(result.objects), result.err.count("too long")) == (1, 1, 1)


def test_a_look_up_apart_streams_reports_and_is_cancelled(many_files, write):
    steps, cancels = [], []
    found = list(apart(references, "common", Settings(), ["big"], progress=steps.append))
    assert (len(found), bool(steps)) == (4800, True)
    with pytest.raises(HlviewError, match="no function"):
        list(apart(callees, "absent", Settings(), ["big"]))
    piped = apart(definitions, Place("", 2, 18), Settings(language="cuda"), text="int a;\nint f() { return a; }\n")
    assert [each.symbol.line for each in piped] == [1]

    stopped = apart(
        references, "common", Settings(), ["big"], on_cancel=cancels.append, progress=lambda _: cancels[0]()
    )
    assert len(list(stopped)) < 4800


def test_no_text_breaks_a_look_up(write):
    generator = random.Random(3)
    pieces = [*FRAGMENTS, *"a a a b S . -> :: ( ) { } ; , = < > int struct typedef auto".split(), "\n"]
    for _ in range(120):
        text = " ".join(generator.choices(pieces, k=60)) + "\n"
        path = write("f/f.cu", text)
        codebase = Codebase(Settings(), ["f"], path)
        for number, line in enumerate(text.split("\n"), 1):
            for word in re.finditer(r"\b[abS]\b", line):
                for lookup in (definitions, references, callees):
                    try:
                        found = list(lookup(codebase, Place(path, number, word.start() + 1)))
                    except HlviewError:
                        continue
                    assert all(getattr(each, "symbol", each).line <= text.count("\n") for each in found)


def test_a_call_in_triton_is_a_call(hlview, write):
    code = "import triton\n\n@triton.jit\ndef twice(x):\n    return x\n\n"
    code += "@triton.jit\ndef k(p):\n    twice(p)\n    f = twice\n"
    found = hlview("--references", "twice", "--format=json", write("k.py", code)).objects
    assert [each["role"] for each in found] == ["definition", "call", "use"]

"""Every form of definition has its role, and is in the outline. Each name that is defined starts with `def`."""

import re
import subprocess

import pytest
from support import needs

from hlview.structure.facts import facts_of
from hlview.syntax.engine import kinds as k
from hlview.syntax.languages.registry import language_named

PRELUDE = """
#define SUFFIXED(name) name
#define HOLDS(lock)
#define __acquires(lock)
#define __section(name)
#define __wur
#define RETURNS(type) CONDITION
#define CONDITION(holds)
#define API
#define CALLCONV
struct Box { int n; int get(); int (*pick(int))(int); Box(int); ~Box(); };
template <class T, int N = 1> struct Vec { struct Inner; };
template <class T> concept Small = sizeof(T) < 8;
int table[4][4];
"""
FUNCTIONS = [
    "struct S { Box def API() const { return 0; } };",
    "template <class T> auto def(T a) RETURNS(Box)(Small<T>) { return a; }",
    "template <class T> auto def(T a) noexcept(true) RETURNS(Box)(::Small<T>) { return a; }",
    "int def() try { return 0; } catch (...) { return 1; }",
    "int def(Box b) noexcept(true) try { return 0; } catch (Box& e) { return 1; }",
    "struct S { int def() const & throw() { return 0; } };",
    "template <class T> T def(T a) requires Small<T> { return a; }",
    "template <class T> void def(T* v) requires requires(T t) { -t; } { }",
    "template <class T> requires Small<T> T def(T a) { return a; }",
    "template <class T> requires Small<T> && (sizeof(T) > 1) || Small<T*> Vec<T> def(T a) { return {}; }",
    "template <class T> requires requires(T t) { t + 1; } T def(T a) { return a; }",
    "template <class T> requires (requires(T t) { t + 1; }) Box def(T a) { return 1; }",
    "template <class T> auto def(T a) -> T requires Small<T> { return a; }",
    "template <Small T> auto def(T a) noexcept -> Vec<T>* { return 0; }",
    "template <class T> auto def(T a) -> Vec<decltype(a)> const& { throw 1; }",
    "template <class T> auto def(T a) -> Vec<int, T{}> { return {}; }",
    "template <class = int> struct E {}; auto def() noexcept -> E<> { return {}; }",
    "auto def(Small auto a) -> int (*)(int) { return 0; }",
    "auto def() -> Box (&)[4] { throw 1; }",
    "struct S { auto def() const & -> Box { return 1; } };",
    "struct B { virtual Box* f(); }; struct S : B { auto f() -> Box* override; Box* def() const && { return 0; } };",
    "int (def)(int a, int b) { return a; }",
    "Box (def)(Box a) { return a; }",
    "static const Box* (def)() { return 0; }",
    "struct S { static constexpr Vec<int> (def)() noexcept { return {}; } };",
    "API float (def)() { return 1; }",
    "void SUFFIXED(def)(float* x, int n) { }",
    "Box* SUFFIXED(def)() { return 0; }",
    "float (*def(int which))(float) { return nullptr; }",
    "Box (*def())(Box) { return nullptr; }",
    "int (&def(int i))[4] { return table[i]; }",
    "int (*const def(void))[4][4] { return &table; }",
    "int (*(*def(int))(char))[4] { return 0; }",
    "void (*def(int sign, void (*handler)(int)))(int) { return handler; }",
    "int (Box::*def())() { return &Box::get; }",
    "struct S { int (*def() const)(int) { return 0; } };",
    "template <class T, int N> char (&def(T (&a)[N]))[N] { throw 1; }",
    "void def(int n) HOLDS(lock) { }",
    "struct S { void def() const HOLDS(a) HOLDS(b) { } };",
    "void def(int n) __acquires(lock) { }",
    "int def(int n) __wur { return n; }",
    'void __section("text") def(int n) { }',
    '__section("text") Box def(int n) { return n; }',
    "HOLDS(a) API Box CALLCONV def(int n) { return n; }",
    '[[nodiscard]] [[deprecated("no")]] int def(int n [[maybe_unused]]) { return 0; }',
    "void def [[noreturn]] (int n) { throw n; }",
    "static inline __attribute__((always_inline)) int __attribute__((cold)) def(void) { return 0; }",
    "__extension__ long def(void) { return 0; }",
    'extern "C" int def(void) { return 0; }',
    "int def(int n = [] { return 1; }()) { return n; }",
    "int def(Box b = {1}, int (*f)(int) = nullptr) { return 0; }",
    "int def(int n) noexcept(noexcept([] { return 1; }())) { return n; }",
    "auto def(int n) -> decltype([] { return 1; }()) { return n; }",
    "template <auto F = [] { return 1; }> Box def() { return F(); }",
    "template <int N, bool B = (N > 2), bool C = N < 3> Box def() { return N; }",
    "template <int N> Vec<int, N < 3 ? 1 : 2> def(int a) { return {}; }",
    "decltype(auto) def(auto&&... rest) { return 0; }",
    "struct S { template <class T> explicit(sizeof(T) > 1) S(T); friend int def(S) { return 0; } };",
    "#ifdef A\nBox def(Box a)\n#else\nBox def(const Box a)\n#endif\n{ return a; }",
    "#ifdef A\nBox def(double a,\n#else\nBox def(float a,\n#endif\nint n) { return n; }",
    "#if A\nvoid def(int a,\n#elif B\nvoid def(char a,\n#else\nvoid def(long a,\n#endif\nint n) { }",
    "void\n#if A\ndef(int a)\n#else\ndef(long a)\n#endif\n{ }",
    "#if A\nstatic\n#endif\nint def(\n#if B\nint a\n#else\nlong a\n#endif\n) { return 0; }",
]
OLD_STYLE = [
    "int def(a, b) int a; char *b; { return a; }",
    "def(argc, argv) int argc; char **argv; { return 0; }",
    "typedef int state; static void def(s, n) state *s; unsigned n; { }",
    "struct node; struct node *def(p) register struct node *p; { return p; }",
    "int def(compare, n) int (*compare)(); int n; { return n; }",
    "long def(a, b) long a[], b; { return b; }",
    "int def(n) register n; { return n; }",
    "def() { return 0; }",
]
# These define a name that is not of our choosing.
SPECIAL_MEMBERS = [
    ("Box::Box(int n) try : n(n) { } catch (...) { }", "Box"),
    ("Box::~Box() throw() { }", "~Box"),
    ("int (Box::get)() { return n; }", "get"),
    ("int (*Box::pick(int))(int) { return 0; }", "pick"),
    ("struct RGB { int r; RGB(int r) : r(r) { } };", "RGB"),
    ("struct S { float RMS() const { return 0; } };", "RMS"),
    ("struct half { half(float f) { } };", "half"),
    ("struct S { template <class T> explicit(sizeof(T) > 1) S(T t) { } };", "S"),
    ("struct S { template <class T> S(T t) requires Small<T> { } };", "S"),
    ("struct S { int (&operator[](int i))[4] { return table[i]; } };", "operator[]"),
    ('int operator "" _hf(long double x) { return x; }', 'operator"" _hf'),
    ('int operator""h(long double x) { return x; }', 'operator""h'),
    ("struct S { bool operator<(S) const throw() { return 0; } };", "operator<"),
]
TYPES = [
    "typedef float def(float);",
    "typedef Box def(Box);",
    "typedef float (*def)(float);",
    "typedef struct Box (def)(int);",
    "typedef Box* (CALLCONV *def)(Box);",
    "typedef void (CALLCONV def)(int);",
    "typedef int (Box::*def)();",
    "typedef int (*def)[4];",
    "using def API = int;",
    "template <class T> using def HOLDS(a) = Vec<T>;",
    "struct API alignas(8) HOLDS(a) def final : Box { };",
    "struct __section(1) def { };",
    "struct SUFFIXED(def) { };",
    "namespace a { struct def; } struct a::def { };",
    "template <class T> struct def; template <class T> struct def < T* > { };",
    "enum class [[nodiscard]] def : char { };",
]
EXPRESSIONS = [
    "x = (real)(a) * (b);",
    "get(a)(b);",
    "CHECK(a)(b, c);",
    "apply(*get(a))(b);",
    "take(&find(a))[0];",
    "if (a) for_each(b, c) { }",
    "x = c ? (int)a * f(b) : g(d);",
    "x = (float)scale(a, b);",
    "if (a > limit(b)) { }",
    "Box b(x, make(y));",
    "run(a, [&](int i) { });",
    "x = get()->n < f(a) ? Box{1} : b;",
    "try { f(a); } catch (Box b) { throw error(b); }",
    "dim3 grid(w, h), block(8);",
]
KERNEL_FORM = re.compile(r"\bvoid(?=\s+\w|\n)")
DECLARED = k.DECLARED_FUNCTION + k.DECLARED_KERNEL + k.DECLARED_OPERATOR


def scanned(code, language="cuda"):
    return language_named(language).scanner({}).scan(code + "\n")


def kinds_of_defined(spans):
    return {kind for word, kind in zip(spans.words, spans.kinds, strict=True) if word == "def"}


def outline(code, language="cuda"):
    """With a function on either side, to show that the form neither swallows nor loses its neighbours."""
    symbols = facts_of([scanned(f"void before() {{}}\n{code}\nvoid after() {{}}", language)]).outline()
    assert [(each.name, each.start, each.end) for each in (symbols[0], symbols[-1])] == [
        ("before", 1, 1),
        ("after", *[code.count("\n") + 3] * 2),
    ]
    return symbols[1:-1]


@pytest.mark.parametrize("code", FUNCTIONS + OLD_STYLE)
def test_a_function(code):
    language = "c" if code in OLD_STYLE else "cuda"
    assert kinds_of_defined(scanned(code, language)) == {k.DECLARED_FUNCTION}
    functions = [each for each in outline(code.replace("{ return", "{\nreturn"), language) if each.is_function]
    assert {(each.name, each.end) for each in functions} == {("def", code.count("\n") + code.count("{ return") + 2)}


@pytest.mark.parametrize("code", [code for code in FUNCTIONS if KERNEL_FORM.search(code) and "struct" not in code])
def test_a_kernel(code):
    code = re.sub(KERNEL_FORM, "__global__ void", code)
    assert kinds_of_defined(scanned(code)) == {k.DECLARED_KERNEL}
    assert {each.kind for each in outline(code)} == {"kernel"}


@pytest.mark.parametrize(("code", "name"), SPECIAL_MEMBERS)
def test_a_member(code, name):
    assert [each.name for each in outline(code) if each.is_function] == [name]


def test_a_macro_after_the_parameters_names_no_function():
    assert scanned("auto f(T a) RETURNS(Box)(Small<T>) { }").kinds.count(k.DECLARED_FUNCTION) == 1


@pytest.mark.parametrize("code", TYPES)
def test_a_type(code):
    assert k.DEFINED_TYPE in kinds_of_defined(scanned(code))
    assert [(each.kind, each.name) for each in outline(code)] == [("type", "def")]


@pytest.mark.parametrize("code", EXPRESSIONS)
def test_an_expression_defines_nothing(code):
    assert not set(scanned(code).kinds) & set(DECLARED)


@pytest.mark.parametrize(
    "kernel",
    ["add", "add<int>", "(add<int, 2>)", "HIP_KERNEL_NAME(ns::add<int, 2>)", "(const void*)(&add)",
     "reinterpret_cast<void*>(add<int>)", "(hipFunction_t)add"],
)  # fmt: skip
def test_a_launch(kernel):
    symbols = outline(f"void f() {{ hipLaunchKernelGGL({kernel}, grid, block, 0, 0); }}", "hip")
    assert [each.name for each in symbols if each.kind == "launch"] == ["add"]


@needs("clang-16")
def test_the_forms_are_ones_that_a_compiler_takes():
    members = [code for code, _ in SPECIAL_MEMBERS]
    cpp = [f"namespace n{n} {{\n{PRELUDE}\n{code}\n}}" for n, code in enumerate(FUNCTIONS + members + TYPES)]
    old = [re.sub(r"\b(def|state)\b", rf"\g<1>{n}", code) for n, code in enumerate(OLD_STYLE)]
    for options, codes in (("-xc++ -std=c++20", cpp), ("-xc -std=c89", old)):
        command = ["clang-16", *options.split(), "-fsyntax-only", "-w", "-"]
        result = subprocess.run(command, input="\n".join(codes), capture_output=True, text=True, check=False)
        assert result.stderr == ""

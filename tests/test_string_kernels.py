"""Kernels in ordinary C strings and in the arguments of stringifying macros."""

import random

import pytest

from hlview.structure.facts import facts_of
from hlview.syntax.engine import kinds as k
from hlview.syntax.engine.spans import Spans
from hlview.syntax.languages.registry import language_named

LINES = [
    "inline float twice(float x) { return 2 * x; }",
    "__kernel void scale(__global float* v,",
    "                    int n) {",
    "  __local float tile[64];",
    "  barrier(CLK_LOCAL_MEM_FENCE);",
    "  v[get_global_id(0)] *= n;",
    "}",
]


def each(form, lines=LINES):
    return "\n".join(form.format(line) for line in lines)


FORMS = {
    "adjacent": "const char* source =\n" + each('"{}\\n"') + ";",
    "without line ends": "const char* source =\n" + each('"{}"') + ";",
    "with comments between": "const char* source =\n" + each('"{}\\n" /* a "line"; */') + ";",
    "with a macro for line ends": "const char* source =\n" + each('"{}" NL') + ";",
    "array": "const char* source[] = {\n" + each('"{}\\n",') + "};",
    "array with a macro for line ends": "const char* source[] = {\n" + each('NL, "{}",') + "};",
    "array without line ends": "const char* source[] = {\n" + each('"{}",') + " NULL };",
    "continued": 'const char* source = "\\\n' + each("{} \\n\\") + '\n";',
    "continued after blanks": 'const char* source = "\\\n' + each("{} \\ ") + '\n";',
    "added up": "std::string source = prefix()\n" + each('+ "{}\\n"') + ";",
    "argument": 'int built = build(context, "name",\n' + each('"{}\\n"') + ', "-O2");',
    "stringified": "const char* source = STRINGIFY(\n" + each("{}") + ");",
    "stringified in pieces": f"const char* source =\nQUOTE({LINES[0]})\nQUOTE(" + each("{}", LINES[1:]) + ");",
    "stringified with a directive": 'const char* source = "" CODE(\\n#define N 1\\n\n' + each("{}") + ");",
}


def scanned(text, language="cpp", chunks=None):
    spans = Spans.join(language_named(language).stream(chunks or [text], {}))
    assert spans.text() == text
    assert "\n" not in "".join(spans.words)
    return spans


def classes(text, word, language="cpp"):
    start = text.index(word)
    return set(map(k.class_of, scanned(text, language).painted()[start : start + len(word)]))


def outline(text):
    return [(each.kind, each.name) for each in facts_of([scanned(text)]).outline()]


@pytest.mark.parametrize("form", FORMS)
def test_each_form_is_coloured_and_outlined(form, hlview, write):
    text = f"#include <CL/cl.h>\n{FORMS[form]}\nclass Host {{ public: int run() {{ return 0; }} }};\n"
    assert classes(text, "get_global_id") == {"gpu.index"}
    path = write("host.cpp", text)
    assert hlview("--format=json", path).class_of("public") == "keyword"
    symbols = {symbol["name"]: symbol for symbol in hlview("--outline", "--format=json", path).objects}
    assert [symbols[name]["kind"] for name in ("twice", "scale", "run")] == ["device", "kernel", "host"]
    kernel = symbols["scale"]
    assert (kernel["line"], kernel["end"], kernel["barriers"]) == (4, 9, 1)
    assert kernel["signature"] == "__kernel void scale(__global float* v, int n)"
    assert kernel["shared"] == ["__local float tile[64]"]


@pytest.mark.parametrize("form", FORMS)
def test_the_cuts_do_not_matter(form):
    text = f"int a;\n{FORMS[form]}\nint b;\n"
    assert scanned(text, chunks=text.splitlines(keepends=True)).painted() == scanned(text).painted()


APPENDED = """\
void write(std::string& source, std::string type, bool twice) {
    source.append("__kernel void scale(__global "); source.append(type); source.append("* v) {\\n");
    source += "  __local float tile[64];\\n";
    if (type == "double") {
        log << "Doubles { are slow";
        source.append("  barrier(CLK_LOCAL_MEM_FENCE);\\n");
    }
    source.append("  v[get_global_id(0)] *= 2;\\n");
    source.append("}\\n");
    puts("the end");
}
void stream(std::ostream& out, std::string name) {
    out << "extern \\"C\\" __global__ void " << name << "(int* p)" << std::endl;
    out << "{ __syncthreads(); }" << std::endl;
}
"""


def test_a_kernel_that_many_statements_append():
    symbols = facts_of([scanned(APPENDED)]).outline()
    assert [(each.kind, each.name, each.line, each.end) for each in symbols] == [
        ("host", "write", 1, 11),
        ("kernel", "scale", 2, 9),
        ("host", "stream", 12, 15),
        ("kernel", "name", 13, 14),
    ]
    assert (symbols[1].signature, symbols[1].barriers) == ("__kernel void scale(__global type * v)", 1)
    words = ("get_global_id", "if", "double", "Doubles", "the end", "puts")
    assert [classes(APPENDED, word) for word in words] == [
        {name} for name in ("gpu.index", "keyword", "string", "string", "string", "function")
    ]
    assert scanned(APPENDED, chunks=APPENDED.splitlines(keepends=True)).painted() == scanned(APPENDED).painted()


def test_a_directive_ends_what_statements_append(hlview, write):
    text = 'void f() {\ns += "kernel void k() {";\ns += "x = 1;";\n#if 0\ns += "}";\n#else\ns += "y; }";\n#endif\n}\n'
    lines = hlview("--format=json", write("a.cpp", text)).objects
    assert [line["line"] for line in lines if line["spans"][0][0] == "inactive"] == [5]


def test_quotes_and_escapes_stay_strings():
    text = 's = "__kernel void k(__global %s* p) {\\n" "\\tprintf(\\"%f\\\\n\\", *p); // note\\n" "float x; }";\n'
    assert classes(text, '"') == {"string"}
    assert [classes(text, escape) for escape in ("\\n", "\\t", '\\"')] == [{"string.escape"}] * 3
    assert classes(text, "%s") == {"string.format"}
    assert classes(text, "// note") == {"comment"}
    assert classes(text, "float") == {"type.builtin"}


def test_cuda_for_nvrtc():
    text = 'auto s = "extern \\"C\\" __global__ void k(int* p) {\\n" " p[threadIdx.x] = 1; }";\n'
    assert classes(text, "threadIdx", "cuda") == {"gpu.index"}


def test_what_the_host_puts_between_the_pieces():
    assert outline('s = "__kernel void test_%d_%s(__global %s%d* p) { *p = i%d; }";\n') == [("kernel", "test_")]
    assert outline('s = "__kernel void " NAME "(__global float" WIDTH "* p) { }";\n') == [("kernel", "NAME")]
    assert outline('char* s[] = {"__kernel void test_", type, "(__global ", type, "* p) {", "}"};\n') == [
        ("kernel", "test_")
    ]


@pytest.mark.parametrize(
    "text",
    [
        'puts("__kernel void f() is not found");',
        'puts("expected { after get_global_id(0);");',
        'source.append("for (int i = get_global_id(0); i < n; i++) {\\n");',
        's = "int main() { return 0; }";',
        'void f() { log << "no __kernel void f(";\n log << "was found";\n }',
        's = "{\\"kernel\\": \\"__global__ void f();\\"}";',
        's = "void main() {\\n" " gl_FragColor = c;\\n" "}";',
        "x = CHECK(int a = 1; f(a); { });",
        "/* s = STRINGIFY(__kernel void f() { }); */",
    ],
)
def test_other_strings_never_change(text):
    assert not set(scanned(text + "\n").kinds) & set(k.KERNEL_START + k.WRAPPING)


def test_names_and_messages_in_a_table_stay_strings():
    text = 'char* t[] = {"first", "__kernel void a() { }", "second", "__kernel void b() { }", "it failed"};\n'
    assert [classes(text, word) for word in ("first", "second", "it failed")] == [{"string"}] * 3
    assert outline(text) == [("kernel", "a"), ("kernel", "b")]


def test_the_hosts_conditionals_stay_the_hosts(hlview, write):
    text = 's =\n#if 0\n"__kernel void a() { }"\n#else\n"__kernel void b() { }"\n#endif\n;\n'
    text += '#define SOURCE "#if 0\\n" "__kernel void c() { }"\nvoid after() { }\n'
    symbols = hlview("--outline", "--format=json", write("a.c", text)).objects
    assert [symbol["name"] for symbol in symbols] == ["b", "SOURCE", "after"]


def test_creating_a_kernel_is_a_launch():
    text = 'void f() { k = clCreateKernel(get(p, "other"), "scale", &error); clCreateKernel(p, name, 0); }\n'
    assert outline(text) == [("host", "f"), ("launch", "scale")]
    assert classes(text, '"other"') == classes(text, '"') == {"string"}


def test_any_mixture_joins_back_wherever_it_is_cut():
    generator = random.Random(5)
    pieces = [
        '"__kernel void k() {"', '"}\\n"', '"#if 0\\n"', '"/*"', '"\\\\"', '"%s"', '"a\\\nb"', '""', '"', ",", "+",
        " NL ", "\n", ";\n", "s = ", "{", "}", "(", ")", "\n#if A\n", "\n#endif\n", "/**/", "= STR(", "\\n", " ",
        "__kernel void k() { x;\n", 'R"(x)"', "\n#define S ", "'\"'", "STR(int x;\n",
        ";\ns += ", '"kernel void j("', ".append(",
    ]  # fmt: skip
    kernels = 0
    for _ in range(600):
        text = "".join(generator.choices(pieces, k=16)) + "\n"
        spans = scanned(text)
        assert spans.kinds.count(k.KERNEL_START) == spans.kinds.count(k.KERNEL_END), text
        assert scanned(text, chunks=text.splitlines(keepends=True)).painted() == spans.painted(), text
        facts_of([spans])
        kernels += k.KERNEL_START in spans.kinds
    assert kernels > 50

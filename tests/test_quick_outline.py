"""An outline that leaves function bodies unscanned is the same as one that does not."""

import random

import pytest
from support.fragments import FRAGMENTS

from hlview.base.settings import Settings
from hlview.project.outlines import outline_of_file
from hlview.project.reading import spans_of
from hlview.source.reader import Input
from hlview.structure.hollowing import hollowed
from hlview.structure.outline import outline_of
from hlview.syntax.languages.registry import language_named

WORK = "  total += weights[i] * values[i]; __syncthreads();\n"
HEADERS = [
    "void f(int a)", "__device__ int S::g() const", "__global__ void k()", "__global__ void k() // c\n",
    "MINE void k()", "TEST(a, b)", "auto f = [](int a)", "struct alignas(8)", "BEGIN_NAMESPACE(a)",
    "S::S() : a({1, 2})",
    "void f(" + "const float& a,\n" * 9 + "int z)", "#if A\n__global__\n#endif\nvoid h()", "concept C = requires(T a)",
]  # fmt: skip
STATEMENTS = [
    WORK, WORK, WORK, "#if 0\n{\n#endif\n",
    "for (;;) {\n" + WORK + "}\n", "  if (a) {\n" + WORK + "  }\n", "k<<<1, 2>>>([](int a) { a; });\n",
    "struct L { int get() { return 1; } };\n", "#define INNER 1\n", "#if B\n{\n#else\n{\n#endif\n}\n",
    "#ifdef C\nif (a) {\n#endif\n", "// }\n", "c = '}' + 1'000'000;\n", 'asm("{\\n" "mov.b32 %0, {a, b};}");\n',
    's = "__device__ int d() { return threadIdx.x; }";\n', 's = R"(\n}\n)";\n', "cg::this_thread_block();\n",
    "cudaLaunchKernel((void*)k, g, b);\n", "using T = Box<int>;\n", "#include <a.h>\n",
    "s = STR(kernel void z() {\n" + WORK + "});\n",
]  # fmt: skip


def program(generator):
    pieces = generator.sample(["#define MINE __global__\n", "/* a\n b */ ", "using T = a::b;\n"], 2)
    for _ in range(generator.randrange(1, 5)):
        body = generator.choices(STATEMENTS, k=generator.randrange(4))
        noise = generator.choices(FRAGMENTS, k=generator.random() < 0.1)
        pieces += [
            generator.choice(HEADERS),
            " {\n",
            *body,
            *noise,
            generator.choice(["}\n", "};\n", "  } using U = V;\n"]),
        ]
    return "".join(pieces)


@pytest.mark.parametrize("name", ["a.cu", "a.cpp", "a.cl"])
def test_the_outline_is_that_of_the_whole_text(name, write):
    generator = random.Random(name)
    for _ in range(150):
        text = program(generator)
        source = Input(write(name, text))
        assert outline_of_file(source, Settings()) == outline_of(spans_of(source, Settings()), name), text


def test_only_bodies_with_nothing_to_show_are_emptied_and_places_stay():
    kept = f"__global__ void k() {{\n{WORK}}}\nvoid run() {{\n{WORK}k<<<1, 1>>>();\n}}\n"
    text, lines = hollowed(f"void f() {{\n{WORK}  }} int after;\n{kept}", language_named("cuda"), {})
    assert (text, lines) == ("void f() {;\n\n  } int after;\n" + kept, [1])

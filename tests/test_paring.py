"""A look-up that leaves other declarations unscanned finds the same as one that does not."""

import random

import pytest
from support.fragments import FRAGMENTS

from hlview.base.settings import Settings
from hlview.project.codebase import Codebase
from hlview.project.references import references
from hlview.structure.paring import pared

DECLARATIONS = [
    "int N(int a) {\n  return M(a);\n}\n", "template <class T>\n__global__ void N(T* p) {\n  __syncthreads();\n}\n",
    "int N(int a);\n", "static int N = M + 1;\n", "using N = Box<M>;\n", "enum N { M = 1, other };\n",
    "typedef struct {\n  int M;\n} N;\n", "typedef struct\n{\n  int M;\n}\nN;\n", "#define N(a) M(a)\n", "// N { ;\n",
    "struct N : M {\nINSIDE};\n", "namespace N {\nINSIDE}\n", 'extern "C" {\nINSIDE}\n',
    "#if A\nINSIDE#else\nINSIDE#endif\n",
    "#if 0\nINSIDE#endif\n", "N::N(int a) : M{a}, b{a}\n{\n  c = '}';\n}\n", "int M[] = {\n  N,\n};\n",
    "#if A\nvoid N(int a) {\n#else\nvoid N(long a) {\n#endif\n  M();\n}\n", "void N() {\n#define M 1\n}\n",
    "#if A\nvoid N(int a)\n#else\nvoid M(long a)\n#endif\n{\n  wait();\n}\n", "TEST(a, N) {\n  M();\n}\n",
    'auto N = R"(\n__kernel void M() { barrier(0); }\n)";\n', "int N; int M;\n", "void N() {} void M() {}\n",
    "#define STAMP_N(T) __global__ void M(T* p) { p[0] = 0; }\nSTAMP_N(float)\n",
]  # fmt: skip
NAMES = ["alpha", "beta", "gamma", "delta", "omega", "sigma"]


def program(generator, depth=0):
    pieces = []
    for text in generator.choices(DECLARATIONS, k=generator.randint(1, 8 >> depth)):
        first, second = generator.sample(NAMES, 2)
        for old, new in {"INSIDE": "\1", "STAMP_N": "\2", "N": first, "M": second, "\2": f"STAMP{len(pieces)}"}.items():
            text = text.replace(old, new)
        while "\1" in text:
            text = text.replace("\1", program(generator, depth + 1) if depth < 2 else "", 1)
        pieces.append(text + "\n" * generator.randint(0, 1))
    return "".join(pieces)


@pytest.mark.parametrize("seed", range(3))
def test_the_symbols_and_uses_of_a_name_are_those_of_the_whole_file(write, seed):
    generator = random.Random(seed)
    for _ in range(25):
        path = write("a.cu", text := program(generator))
        whole = Codebase(Settings(), [path])
        named = whole.scanned(path).named
        for name in NAMES:
            (found,) = Codebase(Settings(), [path]).symbols_named(name, [path])
            assert [each for each in set(found) ^ set(named.get(name, [])) if each.kind != "namespace"] == [], text
            uses = [[use[:7] for use in references(each, name)] for each in (Codebase(Settings(), [path]), whole)]
            assert uses[0] == uses[1], (name, text)


def test_only_what_leads_to_a_wanted_line_is_left():
    text = (
        "namespace n {\nint a() {\n  return 0;\n}\n\nstruct S {\n  int b; // c\n  int d;\n};\nstruct T { int e; };\n}\n"
    )
    assert pared(text, [8]).split() == "namespace n { struct S { // c int d; }; }".split()


def test_any_text_keeps_its_lines_and_columns():
    generator = random.Random(1)
    for _ in range(500):
        text = "".join(generator.choices([*FRAGMENTS, *DECLARATIONS], k=12))
        lines = pared(text, [generator.randint(1, 9)]).split("\n")
        for line, original in zip(lines, text.split("\n"), strict=True):
            assert all(sign in (" ", original[at]) for at, sign in enumerate(line))

"""Pieces of source that random inputs are made from."""

FRAGMENTS = [
    *"\n\n\n\n  ;;(){}<>[],*&=:.\"'\\#\t\f\x1bé+-",
    *'; ;\n /* */ // R"( )" <<< >>> :: -> \\\n 0x 1.5f a b Foo BAR x_t int void const struct enum typedef'.split(" "),
    *'template operator asm( __global__ kernel __shared__ min cg:: using __attribute__(( """ %r1 .entry %d'.split(),
    *(
        "\n#if 0\n",
        "\n#if A\n",
        "\n#else\n",
        "\n#endif\n",
        "\n#define A(x) ",
        "\n#define BAR __global__\n",
        " void k() {",
    ),
    *("\n--- a.cu\n+++ a.cu\n@@ -1,3 +1,3 @@\n", "\n+", "\n-", "\n "),
]

"""What is fuzzed. Each target takes any bytes, and may write in the working folder."""

import json
from contextlib import suppress
from pathlib import Path

from hlview.base.settings import Settings
from hlview.base.stand_ins import has_controls
from hlview.cli.run import run
from hlview.errors import HlviewError, UsageError
from hlview.project.database import Database
from hlview.project.locations import Locator
from hlview.project.reading import highlighter_for
from hlview.render.listing import Listing
from hlview.render.look import Look
from hlview.render.markup import Markup
from hlview.render.themes import load_theme
from hlview.source.reader import Input
from hlview.structure.excerpts import Excerpt
from hlview.structure.outline import outline_of
from hlview.structure.preprocessor.expander import expand
from hlview.structure.preprocessor.macros import parse_macro
from hlview.syntax.engine.spans import Spans
from hlview.toolchain import gcn, ptx, sass
from hlview.toolchain.macro_sizes import MacroSizes
from hlview.tui.model.lines import Lines
from tests.support.fragments import FRAGMENTS
from tests.support.preprocessing import evaluate

CONDITION_WORDS = (
    "( ) ? : ! ~ - + * / % << >> < == && || 0 1 9u 0x 0b 077 'a' A B defined , ' 18446744073709551615".split()
)
THEME_WORDS = [
    *('inherits = "dark"\n', 'inherits = "fuzz.toml"\n', "[palette]\n", "[styles]\n", "[interface]\n", "appearance = "),
    *('keyword = "', 'a = "', "a = [", "gpu.", "canvas", '"\n', '"', ",", "]", "=", " ", "\n", "\\u001b", "1979-05-27"),
    *("bold", "on", "not", "red", "a", "#123456", "color(", "rgb(", "1", "999", ")", "default", "none"),
]
COLOUR_WORDS = [
    *(
        "\x1b[",
        "m",
        "\x1b[0m",
        "\x1b[31m",
        "\x1b[32m",
        "38;5;",
        "48;2;",
        "1;",
        "8",
        "\x1b[K",
        "\x1b]8;;",
        "\x1b\\",
        "\b",
    ),
    *(
        "\n",
        "\r\n",
        "diff --git a/a.cu b/a.cu\n",
        "--- a/a.cu\n+++ b/a.cu\n",
        "@@ -1,2 +1,2 @@\n",
        "[-",
        "-]",
        "{+",
        "+}",
    ),
    *("commit 1234567\nAuthor: a\n", "* ", "| ", "^1234567 (a 2020-01-01 00:00:00 +0000 1) ", "\n+", "\n-", "/*"),
]
LOCATION_WORDS = [
    *(
        "a.cu",
        ":",
        "(",
        ")",
        "12",
        "-",
        " error: ",
        " warning ",
        "note: ",
        "\n",
        "  12 | ",
        "^",
        "In file included from ",
    ),
    *("ptxas ", ", line ", "========= ", " at 0x1 in ", "make: Entering directory '", "--\n", "/*", '"', "\t"),
]
MACRO_WORDS = "A B F G x y ( ) , # ## ... __VA_ARGS__ __VA_OPT__ \" ' \\ 1 . /* */".split() + [" ", "\n"] * 4
COMMAND_WORDS = [
    *"nvcc clang -I -D -U -isystem -include -arch -gencode arch=compute_ code=sm_ --offload-arch= gfx 90".split(),
    *"= , @ -x -std= -O -Xcompiler --options-file -maxrregcount \" ' \\ a.cu".split(),
    *[" "] * 9,
]
LISTING_WORDS = [
    *(
        "\n",
        "\t",
        " ",
        "k",
        ":",
        ";",
        "{",
        "}",
        "1",
        "99999999999999999999",
        ".visible .entry k()\n{\n",
        "\t.loc 1 2 3",
    ),
    *(", inlined_at 1 2 3", '\t.file 1 "a.cu"', ".maxntid ", "ld.global.v4.f32 %f1, [%r1];", "call ", "\n.text.k:\n"),
    *(
        '//## File "a.cu", line ',
        ' inlined at "b.cu", line ',
        "/*0100*/ ",
        "LDG.E.128 R0, [R2] ;",
        "STL.64 ",
        "// | 6 |",
    ),
    *("\t.type\tk,@function\nk:\n", "\ts_swappc_b64", "\tglobal_load_dwordx4 v[0:3], v0", ".amdgpu_metadata\n"),
]
PROJECT_WORDS = [
    *FRAGMENTS,
    *("f", "a", "f(", "a::", "a.", ")", ";", "}", "\n", "\0", "struct a : a {", "namespace a {", "using a = ") * 3,
    *("__global__ void f(a a) {", "\n#define f(a) ", "\n#if f\n", "\n#endif\n", "template <class a> ", "f<<<1, 1>>>("),
]
QUESTIONS = "--definition --references --calls --callers --peek --expand --symbols".split()


def spelt(data, words):
    """Low bytes stand for themselves, and high ones for words that the reader knows."""
    return "".join(words[byte % len(words)] if byte > 127 else chr(byte) for byte in data).replace("\r", "")


def check_spans(text, language):
    settings = Settings(language=language, defines=("A=B",), style=frozenset({"numbers"}), wrap="character")
    blocks = list(highlighter_for("", settings).spans([text]))
    whole = Spans.join(blocks)
    assert whole.text() == text
    assert not has_controls(Listing(Markup(Look(None, "256")), settings, 20, {}).render(Excerpt(1, whole)))
    return blocks


def scanner(data):
    for language in ("cuda", "opencl", "metal", "glsl", "sycl", "ptx"):
        for symbol in outline_of(check_spans(spelt(data, FRAGMENTS), language)):
            symbol.as_json()


def diff(data):
    words = [*FRAGMENTS, *("\n+", "\n-", "\n ") * 9, "\n@@@ -1 -1 +1,9 @@@\n", "\n+++ a.py\n", "\n@@ -0,0 +1 @@"]
    check_spans("--- a.cu\n+++ a.cu\n@@ -1,9 +1,9 @@\n" + spelt(data, words), "diff")


def conditions(data):
    assert evaluate(spelt(data, CONDITION_WORDS), {"A": "B + A", "B": None}) in (True, False, None)


def tool_output(data, words):
    path = Path("fuzz.log")
    path.write_text(spelt(data, words))
    with suppress(HlviewError):
        chunks = list(Input(str(path)).chunks())
        whole = Spans.join(highlighter_for(str(path), Settings()).spans(chunks))
        assert whole.text() == "".join(chunks)
        assert not has_controls(Listing(Markup(Look(None, "256")), Settings(), 20, {}).render(Excerpt(1, whole)))


def colours(data):
    tool_output(data, COLOUR_WORDS)


def locations(data):
    check_spans(spelt(data, LOCATION_WORDS), "locations")
    tool_output(data, LOCATION_WORDS)
    Path("a.cu").write_text("/*\n12\n" * 20)
    lines, locator = Lines(), Locator([""], "utf-8")
    lines.append(spelt(data, LOCATION_WORDS) + "\n")
    for index in range(len(lines)):
        with suppress(HlviewError):
            place = locator.place_at(lines, index)
            assert place is None or Path(place.path).is_file()


def macros(data):
    *definitions, use = spelt(data, MACRO_WORDS).split("\n")
    heads = ("A ", "B ", "F(x) ", "G(x, ...) ", "")
    parsed = (parse_macro(head + body) for head, body in zip(heads, definitions, strict=False))
    known = {macro.name: macro for macro in parsed if macro}
    with suppress(HlviewError):
        expand(use, known.get, most_tokens=2000)
        assert not MacroSizes(known.get).runaway_in(use)


def database(data):
    path, command = Path("compile_commands.json"), spelt(data, COMMAND_WORDS)
    entries = [{"file": "a.cu", "command": command}, {"file": "b.cu", "arguments": command.split(" ")}]
    for contents in (json.dumps(entries).encode(), data):
        path.write_bytes(contents)
        with suppress(HlviewError):
            found = Database(str(path))
            for source in found.sources:
                found.command_for(source)


def listings(data):
    text = spelt(data, LISTING_WORDS)
    for language in ("sass", "amdgcn"):
        outline_of(check_spans(text, language))
    with suppress(HlviewError):
        module = ptx.Module(text, str)
        module.as_written()
        for kernel in module.kernels("sm_80"):
            module.listing(kernel.symbol)
        sass.listing("k", text, str), sass.live_registers(text), sass.accesses(text)
        gcn.Module(text, str).kernels("hip")


def lookups(data):
    """The first byte picks a question, and the next two a place."""
    question, line, column, *_ = *data, 0, 0, 0
    header, _, source = spelt(data[3:], PROJECT_WORDS).partition("\0")
    Path("a.h").write_text(header)
    Path("a.cu").write_text(f'#include "a.h"\n{source or header}')
    subject = f"a.cu:{line % 4 + 2}:{column % 40 + 1}" if question % 3 else "a::f" if line % 2 else "f"
    assert run([QUESTIONS[question % len(QUESTIONS)], subject, *["--exact"] * (question > 127)]) in (0, 1, 2)


def theme(data):
    path = Path("fuzz.toml")
    path.write_text(spelt(data, THEME_WORDS))
    with suppress(UsageError):
        for depth in ("standard", "256", "truecolor"):
            Look(load_theme(str(path)), depth)


TARGETS = (scanner, conditions, diff, colours, locations, macros, database, listings, lookups, theme)

"""Look-ups where files are many, long or deeply nested."""

import json
import sys

import pytest
from benchmarks import shapes

from hlview.base.settings import Settings
from hlview.errors import InputError
from hlview.project import database, sifting
from hlview.project.callers import callers
from hlview.project.calls import callees
from hlview.project.codebase import Codebase
from hlview.project.definitions import definitions
from hlview.project.references import references
from hlview.source.places import Place

GROWING = [
    *((shape, callees, "k") for shape in (
        shapes.callees, shapes.callees_in_branches, shapes.overloads, shapes.namesakes, shapes.long_macro,
        shapes.alternatives, shapes.redefinitions,
    )),
    (shapes.callers_in_one_file, callers, "f0"),
    (shapes.long_function, references, Place("k.cu", 2, 24)),
]  # fmt: skip


@pytest.mark.parametrize(("shape", "lookup", "what"), GROWING)
def test_work_grows_in_line_with_the_job(write, shape, lookup, what):
    """Calls are counted, since a clock would vary with the machine's load."""

    def work(size):
        write("k.cu", shape(size)["k.cu"])
        events = []
        sys.setprofile(lambda *_: events.append(None))
        try:
            assert list(lookup(Codebase(Settings(), ["k.cu"]), what))
        finally:
            sys.setprofile(None)
        return len(events)

    work(2)  # Loads the modules and the patterns.
    assert work(240) < 4.6 * work(60)


def test_includes_as_deep_as_a_compiler_takes(hlview, write):
    for name, text in shapes.deep_includes(195).items():
        write(name, text)
    result = hlview("--exact", "--peek", "k.cu:11")
    assert (result.err, result.plain.split("\n")[0]) == ("", "#if at line 11 is dead")


def test_what_deeply_nested_branches_define_stays_in_doubt(hlview, write):
    opened = "".join(f"#if A{index}\n" for index in range(40))
    write(
        "k.cu", f"#define B 1\n{opened}#undef B\n#define B 0\n" + "#endif\n" * 40 + "#if B\n#endif\n#if B > 1\n#endif\n"
    )
    states = [json.loads(hlview("-DN", "--format=json", "--peek", f"k.cu:{line}").out)["state"] for line in (84, 86)]
    assert states == ["undecided", "dead"]


def test_the_first_results_come_before_the_last_file_is_listed(write, monkeypatch):
    monkeypatch.setattr(sifting, "_ROUND", sifting._BATCH)
    for index in range(2 * sifting._BATCH):
        write(f"tree/a/{index}.cu", "void rare() {}\n" * (index == 0))
    write("tree/b/early.cu", "")
    searches = [lookup(Codebase(Settings(), ["tree"]), "rare") for lookup in (references, definitions)]
    assert all(map(next, searches))
    write("tree/b/late.cu", "void rare() {}\n")
    assert [len(list(each)) for each in searches] == [1, 1]


def test_the_index_of_words_gives_what_a_search_gives(write):
    paths = [write(f"{index}.cu", f"int n{index}, m{index % 7};\n") for index in range(300)]
    paths.append(write("a.ptx", ".entry _Z2m3v() {}\n"))
    codebase = Codebase(Settings(), paths)
    answers = [codebase.holding(b"m3", codebase.project) for _ in range(sifting._WORTH_INDEXING + 2)]
    assert not codebase.project.unindexed
    assert answers[0] == answers[-1] == [*paths[3:300:7], "a.ptx"]


def test_a_pasted_name_is_found_through_the_headers_of_a_large_project(hlview, write):
    for index in range(1001):
        write(f"tree/{index}.cu", "")
    write("tree/lib/stamp.cuh", "#define STAMP(T) __global__ void scale_##T(T* p) {}\n")
    write("tree/lib/all.cuh", '#include "stamp.cuh"\n')
    write("tree/use.cu", '#include "lib/all.cuh"\nSTAMP(float)\n')
    assert hlview("--definition", "scale_float", "tree").plain.startswith("tree/use.cu:2:1: kernel scale_float")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_database_is_read_in_pieces(folder, monkeypatch, encoding):
    monkeypatch.setattr(database, "_CHUNK", 7)
    entries = [{"file": f"é{index}.cu", "command": f"nvcc -DN={index} -DS=ü]"} for index in range(30)]
    text, path = json.dumps([[1], *entries, "]"], ensure_ascii=False, indent=1), folder / "compile_commands.json"
    path.write_text(text, encoding)
    found = database.Database(str(path))
    assert [found.command_for(each).defines for each in found.sources] == [(f"N={n}", "S=ü]") for n in range(30)]
    assert found.sources[3] == f"{folder}/é3.cu"
    path.write_text(text[:-1], encoding)
    with pytest.raises(InputError, match="not valid JSON"):
        database.Database(str(path))

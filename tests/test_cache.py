"""The start-up cache may only ever cost time."""

import hashlib
import os
import random
import re
import shutil
import signal
import subprocess
import sys
from importlib import import_module

import pytest
from support import ROOT

from hlview.base import light_imports
from hlview.base.cache import Shelf
from hlview.base.library_patterns import stored_patterns
from hlview.base.light_functools import lru_cache
from hlview.base.stored_code import CORES
from hlview.syntax.languages.packed_words import PackedWords
from hlview.syntax.languages.records import GPU_DIALECTS
from hlview.syntax.languages.vocabulary import read_words


@pytest.fixture
def cached(hlview, folder):
    return lambda *arguments: hlview(*arguments, XDG_CACHE_HOME=str(folder / "cache"))


def stored(folder):
    return list((folder / "cache" / "hlview").iterdir())


def test_any_damage_means_a_quiet_rebuild(cached, folder):
    expected = cached("-n", "blur.cl").out
    (path,) = stored(folder)
    whole = path.read_bytes()
    flipped = [
        whole[:at] + bytes([whole[at] ^ 4]) + whole[at + 1 :] for at in random.Random(1).sample(range(len(whole)), 4)
    ]
    for damaged in (b"", whole[:999], *flipped):
        path.write_bytes(damaged)
        result = cached("-n", "blur.cl")
        assert (result.out, result.err) == (expected, "")


def test_an_unwritable_cache_only_costs_time(hlview, folder):
    assert hlview("blur.cl", XDG_CACHE_HOME=str(folder / "blur.cl")).out == hlview("blur.cl").out


@pytest.mark.parametrize(
    ("files", "old", "new", "option", "shows"),
    [
        ("opencl*.txt", "barrier", "barrieX", "--format=json", b'"function", "barrier"'),
        ("words.py", '"gpu.sync()": k.SYNC', '"gpu.sync()": k.WARP ', "--format=json", b'"gpu.warp", "barrier"'),
        ("dark.toml", "[styles]", '[styles]\nno_class = "red"', "--theme=dark", b"no_class"),
    ],
)
def test_a_change_of_code_or_data_shows_at_once(env, folder, files, old, new, option, shows):
    for name in ("hlview", "themes"):
        shutil.copytree(ROOT / name, folder / "install" / name, ignore=shutil.ignore_patterns("__pycache__"))
    variables = env | {"PYTHONPATH": str(folder / "install"), "XDG_CACHE_HOME": str(folder / "cache")}

    def output():
        command = [sys.executable, "-m", "hlview", option, "-l", "opencl"]
        done = subprocess.run(command, input=b"barrier();", env=variables, capture_output=True)
        return done.stdout + done.stderr

    assert shows not in output() + output()
    for path in (folder / "install").rglob(files):
        before = path.stat()
        path.write_text(path.read_text().replace(old, new))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert shows in output()


@pytest.mark.parametrize("dialect", GPU_DIALECTS, ids=lambda dialect: dialect.name)
def test_packed_words_are_those_of_the_lists(dialect):
    words, packed = read_words(*dialect.words), PackedWords(tuple(dialect.words))
    assert {word: packed[word] for word in words} == PackedWords(tuple(dialect.words)).unpacked() == words
    assert not any(map(packed.get, ("", "i", "int_", "no such word")))


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        ("a.cu", "/* A licence. */\n", []),
        ("a.cu", "#pragma once\n#include <cuda.h>\n#define N 4\n", ["directives"]),
        ("a.cu", "#ifndef A\n#endif\n", ["directives", "branches"]),
        ("a.cu", "int a;\n", ["roles"]),
        ("a.h", "/* A licence. */\n", ["weighing"]),
    ],
)
def test_a_text_loads_only_the_stages_that_it_needs(shell, write, name, text, expected):
    write(name, text)
    loaded = shell(f"PYTHONPROFILEIMPORTTIME=1 hlview {name}").err
    assert [stage for stage in ("weighing", "directives", "branches", "roles") if f".{stage}\n" in loaded] == expected


def test_a_shelf_gives_back_what_each_run_kept(monkeypatch, folder):
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
    chance, kept = random.Random(1), {}
    for _ in range(4):
        shelf = Shelf("test")
        for key in map(str, chance.sample(range(200), 80)):
            kept[key] = chance.randbytes(chance.randrange(300))
            shelf.keep(key, 7, kept[key])
        shelf.save()
        shelf._unsaved.clear()  # Or it would save again as the tests end.
    shelf = Shelf("test")
    assert [shelf.recall(str(key), 7) for key in range(200)] == [kept.get(str(key)) for key in range(200)]
    assert {shelf.recall(key, 8) for key in kept} == {None}


def test_an_extension_is_the_same_when_loaded_directly(env):
    program = (
        "import sys; from hlview.base.stored_code import _EXTENSIONS, _load_extension; "
        "names = [name for name in (*_EXTENSIONS, 'errno') if name not in sys.modules]; "
        "modules = [{}(name) for name in names]; "
        "print([(sys.modules[each.__spec__.name] is each, [n for n in dir(each) if n[0] != '_']) for each in modules])"
    )
    usual, first, stored = (
        subprocess.check_output([sys.executable, "-c", program.format(load)], env=env, text=True)
        for load in ("__import__", "_load_extension", "_load_extension")
    )
    assert usual == first == stored and "tcgetattr" in usual


def test_nothing_typed_is_stored(cached, write, folder):
    write("cache/hlview/start-up-0.1.0-30b07f0", "OLD=hunter0")
    write(".hlview.toml", 'defines = ["KEY=hunter1"]')
    write(".config/hlview/config.toml", 'pager = "hunter2"')
    assert cached("-D", "TOKEN=hunter3", "-I", "hunter4", "--file-name=hunter5.cl", "blur.cl").status == 0
    assert not any(b"hunter" in path.read_bytes() for path in stored(folder))


def test_relative_folders_are_ignored(hlview, write, folder):
    write("project/hlview/config.toml", 'style = "header"')
    result = hlview("blur.cl", XDG_CONFIG_HOME="project", XDG_CACHE_HOME="project")
    assert result.out == hlview("blur.cl").out
    assert os.listdir("project/hlview") == ["config.toml"]
    assert os.listdir(folder / ".cache" / "hlview")


def test_patterns_compile_the_public_way_too(env, hlview):
    program = "from hlview.base import patterns; patterns.CAN_STORE = False; from hlview.__main__ import main; main()"
    public = subprocess.run([sys.executable, "-c", program, "reduce.cu"], env=env, capture_output=True, text=True)
    assert public.stdout == hlview("reduce.cu").out


def test_an_edit_of_a_library_shows_at_once(env, write, folder):
    program = (
        "from hlview.base.stored_code import use_stored_libraries; use_stored_libraries(); "
        "from library.part import VALUE; import library; print(VALUE, bool(library.__spec__.loader_state))"
    )
    variables = env | {"PYTHONPATH": f"{folder}/ahead:{folder}/site", "XDG_CACHE_HOME": str(folder / "cache")}

    def value():
        return subprocess.check_output([sys.executable, "-Bc", program], env=variables, text=True).split()

    write("site/library/__init__.py", "")
    write("site/library/part.py", "VALUE = 1")
    assert value() == value() == ["1", "True"]
    write("site/library/part.py", "VALUE = 22")
    assert value()[0] == "22"
    os.remove("site/library/part.py")
    write("site/library/part/__init__.py", "VALUE = 3")
    assert value()[0] == "3"
    write("ahead/library/__init__.py", "")
    write("ahead/library/part.py", "VALUE = 4")
    assert value()[0] == "4"


def test_another_users_cache_is_not_run(cached, env, folder):
    cached("blur.cl")
    program = "import os; {}; from hlview.base.cache import Shelf; print(bool(Shelf('')._index))"
    variables = env | {"XDG_CACHE_HOME": str(folder / "cache")}
    for change, is_used in (("pass", b"True"), ("os.geteuid = lambda: os.getuid() + 1", b"False")):
        assert subprocess.check_output([sys.executable, "-c", program.format(change)], env=variables).strip() == is_used


def test_a_full_disk_leaves_no_draft(shell, hlview, folder):
    result = shell("ulimit -f 1; PYTHONDONTWRITEBYTECODE=1 XDG_CACHE_HOME=$PWD/cache hlview blur.cl")
    assert (result.status, result.out, result.err) == (0, hlview("blur.cl").out, "")
    assert not stored(folder)


@pytest.mark.parametrize("public", sorted(CORES.keys() - {"functools", "__future__"}))
def test_a_name_from_a_core_module_is_the_public_one(public):
    core, module = import_module(CORES[public]), import_module(public)
    names = [name for name in dir(core) if not name.startswith("_") and hasattr(module, name)]
    assert names and all(getattr(core, name) is getattr(module, name) for name in names)


def test_the_light_cache_works_as_that_of_functools():
    calls = []
    doubled = lru_cache(2)(lambda x: calls.append(x) or 2 * x)
    assert [doubled(x) for x in (1, 1, 2, 3, 1)] == [2, 2, 4, 6, 2]
    assert calls == [1, 2, 3, 1]


def test_a_librarys_pattern_is_the_same_from_the_cache():
    sources = [(r"(?i)(?P<word>\w+)\s", 0), ("^a.b", re.DOTALL | re.MULTILINE), (b"bytes", 0), (r"\d", re.ASCII)]
    with stored_patterns():
        stored_ones = [re.compile(*source) for source in sources * 2]
    assert stored_ones == [re.compile(*source) for source in sources * 2]
    assert stored_ones[0].groupindex == {"word": 1}


def test_the_light_imports_are_what_the_public_modules_pass_on():
    names = {
        name for path in (ROOT / "hlview").rglob("*.py") for name in re.findall(r"\bsignal\.(SIG\w+)", path.read_text())
    }
    assert {getattr(light_imports.signal, name) == getattr(signal, name) for name in names} == {True}
    assert light_imports.blake2b(b"a", digest_size=20).digest() == hashlib.blake2b(b"a", digest_size=20).digest()

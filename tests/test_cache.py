"""The start-up cache may only ever cost time."""

import os
import random
import shutil
import subprocess
import sys

import pytest
from support import ROOT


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


def test_a_change_of_code_means_a_rebuild(env, folder):
    for name in ("hlview", "themes"):
        shutil.copytree(ROOT / name, folder / "install" / name, ignore=shutil.ignore_patterns("__pycache__"))
    variables = env | {"PYTHONPATH": str(folder / "install"), "XDG_CACHE_HOME": str(folder / "cache")}

    def class_of_barrier():
        command = [sys.executable, "-m", "hlview", "--format=json", "-l", "opencl"]
        return subprocess.run(command, input=b"barrier();", env=variables, capture_output=True).stdout

    assert b"gpu.sync" in class_of_barrier()
    for words in (folder / "install").rglob("opencl*.txt"):
        before = words.stat()
        words.write_text(words.read_text().replace("barrier", "barrieX"))
        os.utime(words, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert b'"function", "barrier"' in class_of_barrier()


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
    program = "from hlview.base import patterns; patterns._CAN_STORE = False; from hlview.__main__ import main; main()"
    public = subprocess.run([sys.executable, "-c", program, "reduce.cu"], env=env, capture_output=True, text=True)
    assert public.stdout == hlview("reduce.cu").out

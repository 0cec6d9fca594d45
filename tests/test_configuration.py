import os
from pathlib import Path

import pytest

from hlview.config.writer import save_theme

CONFIG = ".config/hlview/config.toml"


def test_options_beat_the_environment_which_beats_the_file(hlview, write, folder):
    themed = {name: hlview("-t", name, "blur.cl").out for name in ("dark", "light", "ansi")}
    write(CONFIG, '\ufefftheme = "dark"\r\n')
    assert hlview("--config-file").out == f"{folder / CONFIG}\n"
    assert hlview("blur.cl").out == themed["dark"]
    assert hlview("blur.cl", HLVIEW_THEME="light").out == themed["light"]
    assert hlview("-t", "ansi", "blur.cl", HLVIEW_THEME="light").out == themed["ansi"]


def test_a_project_adds_words_qualifiers_defines_and_patterns(hlview, write):
    write("p/.hlview.toml", """
        defines = ["FAST=0"]
        words = { "gpu.sync" = ["team_sync"], type.builtin = ["real"] }
        qualifiers = { kernel = ["ENTRY"] }
        languages = { "*.kern" = "opencl" }
    """)  # fmt: skip
    name = write("p/deep/a.kern", "ENTRY void go(local real* r) { team_sync(); }\n#if FAST\nquick();\n#endif\n")
    result = hlview("--format=json", name)
    classes = [result.class_of(word) for word in ("go", "local", "real", "team_sync", "quick")]
    assert classes == ["gpu.kernel", "gpu.memory.shared", "type.builtin", "gpu.sync", "inactive"]
    assert hlview("--format=json", "-DFAST", name).class_of("quick") == "function"
    assert hlview("--outline", "--format=json", "p").objects[0]["name"] == "go"


@pytest.mark.parametrize(
    ("path", "text", "key"),
    [
        (CONFIG, 'them = "dark"', "'them'"),
        (CONFIG, 'theme = "drak"', "'theme'"),
        (CONFIG, 'tabs = "4"', "'tabs'"),
        (CONFIG, "paging = []", "'paging'"),
        (".hlview.toml", 'pager = "touch ran"', "'pager'"),
        (".hlview.toml", '[words]\n"gpu.synk" = []', "'words.gpu.synk'"),
        (".hlview.toml", '[words]\ntype = ["a\\u001b"]', "'a␛'"),
        (".hlview.toml", '[languages]\n"*.k" = "nope"', "'languages.*.k'"),
        (".hlview.toml", "defines = 3", "'defines'"),
    ],
)
def test_a_mistake_names_the_file_and_the_key(hlview, write, path, text, key):
    write(path, text)
    result = hlview("blur.cl")
    assert (result.status, path in result.err, key in result.err) == (2, True, True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ('# é\r\ntheme = "dark"  # mine\r\ntabs = 2\r\n', '# é\r\ntheme = "nord"  # mine\r\ntabs = 2\r\n'),
        ("[words]\ntype = [ 'a' ]\n", "theme = \"nord\"\n[words]\ntype = [ 'a' ]\n"),
    ],
)
def test_saving_a_theme_leaves_the_rest_alone(write, folder, encoding, before, after):
    write("dotfiles/hlview.toml", before.encode(encoding))
    os.makedirs(".config/hlview")
    os.symlink(folder / "dotfiles/hlview.toml", CONFIG)
    save_theme("nord")
    assert Path("dotfiles/hlview.toml").read_bytes() == after.encode(encoding)
    assert os.listdir("dotfiles") == ["hlview.toml"]

"""Files written for a released hlview must load unchanged. Those in `released/` are never to be edited."""

import shutil

import pytest
from support import ROOT

FORMAT_1 = ROOT / "tests" / "released" / "format-1"
SOURCE = "MY_KERNEL void go(real x) {\n\tteam_barrier();  // 核\n#if TILE + __CUDA_ARCH__ != 916\nold();\n#endif\n}\n"
CLASSES = {"go": "gpu.kernel", "real": "type.builtin", "team_barrier": "gpu.sync", "old": "inactive"}


def test_a_configuration_file(hlview, write):
    shutil.copytree(FORMAT_1, ".config/hlview")
    name = write("a.kern", SOURCE.encode("gbk"))
    result = hlview("--format=json", name)
    assert {word: result.class_of(word) for word in CLASSES} == CLASSES
    assert hlview(name).plain.splitlines()[1] == "     2      team_barrier();  // 核"


def test_a_projects_file(hlview, write):
    shutil.copytree(FORMAT_1 / "project", "project")
    result = hlview("--format=json", write("project/kernels/a.h", SOURCE))
    assert {word: result.class_of(word) for word in CLASSES} == CLASSES


@pytest.mark.parametrize(("theme", "code"), [("louder", "\x1b[1;7;38;2;255;95;0mbarrier"), ("whole", "mbarrier")])
def test_a_theme(hlview, theme, code):
    shutil.copytree(FORMAT_1 / "themes", ".config/hlview/themes")
    result = hlview("-t", theme, "blur.cl", COLORTERM="truecolor")
    assert (result.status, result.err, code in result.out) == (0, "", True)

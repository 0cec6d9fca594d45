"""What the tests, the benchmarks and the generators share."""

import os
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "docs" / "examples"
BIN = Path(sys.executable).parent
HLVIEW = str(BIN / "hlview")


def clean_environment(home, cache):
    """A 256-colour terminal's environment, with nothing of the developer's own settings."""
    return {
        "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",
        "HOME": str(home),
        "XDG_CACHE_HOME": str(cache),
        "TERM": "xterm-256color",
        "LANG": "C.UTF-8",
        "GIT_CONFIG_NOSYSTEM": "1",
    }


TOOLS_ARE_NEEDED = os.environ.get("HLVIEW_TESTS_NEED_TOOLS") == "1"


def needs(*programs):
    """Marks tests that run other programs. Where one is missing they skip, unless CI has promised them all."""
    missing = [program for program in programs if not shutil.which(program)]
    return pytest.mark.skipif(bool(missing) and not TOOLS_ARE_NEEDED, reason=f"needs {', '.join(missing)}")


def require(is_there, why):
    """As `needs`, from inside a test or a fixture."""
    if not is_there:
        (pytest.fail if TOOLS_ARE_NEEDED else pytest.skip)(why)


def wheel_tool(name):
    """One of NVIDIA's programs, from the `cuda` extra. A toolkit of another release would give other answers."""
    found = sorted(Path(sysconfig.get_path("purelib")).glob(f"nvidia/cu[0-9]*/bin/{name}"))
    require(found, f"needs {name}, from the cuda extra")
    return str(found[-1])

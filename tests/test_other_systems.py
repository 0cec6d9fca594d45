"""macOS and Windows, simulated: Python starts without what those systems lack."""

import pytest
from support import EXAMPLES, compilers, needs, require

WINDOWS = """
import os, signal, sys
for name in "fcntl grp pty pwd resource termios tty".split():
    sys.modules[name] = None
for name in "O_NONBLOCK O_NOCTTY fork killpg nice posix_spawnp pread sched_getaffinity tcgetpgrp".split():
    delattr(os, name)
for name in "SIGALRM SIGHUP SIGKILL SIGQUIT SIGTSTP SIGVTALRM SIGWINCH setitimer".split():
    delattr(signal, name)
"""
# There, kqueue and poll refuse /dev/tty, and only select can wait for it.
MACOS = """
import builtins, errno, os, resource, select, selectors
del resource.prlimit, select.epoll
for name in "O_PATH O_TMPFILE eventfd memfd_create pidfd_open pipe2 posix_fadvise sched_getaffinity splice".split():
    vars(os).pop(name, None)

def register(self, file, *rest):
    if os.fstat(file if isinstance(file, int) else file.fileno()).st_rdev == os.stat("/dev/tty").st_rdev:
        raise OSError(errno.EINVAL, "Invalid argument")
    return register_any(self, file, *rest)

def without_proc(opener):
    return lambda path, *rest, **more: opener("" if str(path).startswith("/proc/") else path, *rest, **more)

register_any, selectors.PollSelector.register = selectors.PollSelector.register, register
selectors.DefaultSelector = selectors.PollSelector
builtins.open, os.open = without_proc(open), without_proc(os.open)
"""


@pytest.fixture
def become(env, write, folder):
    """From then on, for every Python that the test starts."""

    def start_with(prelude):
        write("system/sitecustomize.py", prelude)
        env["PYTHONPATH"] = str(folder / "system")

    return start_with


@pytest.mark.parametrize("arguments", [["reduce.cu"], ["--help"], []])
def test_windows_is_refused_in_one_line(become, hlview, arguments):
    become(WINDOWS + "os.name = 'nt'")
    result = hlview(*arguments)
    assert (result.status, result.out, result.err.count("\n")) == (1, "", 1)
    assert "Windows is not supported" in result.err


def test_being_installed_does_not_break_pygments_on_windows(become, shell):
    become(WINDOWS)
    for name in ("reduce.cu", "blur.cl"):
        result = shell(f"pygmentize -f raw {name}")
        assert (result.status, result.err, "Token.Name.Function.Magic" in result.out) == (0, "", True)


@needs("git")
@pytest.mark.parametrize(
    "command",
    [
        "hlview -n large.cu",
        "hlview --outline .",
        "hlview --references warp_sum",
        "hlview --arch sm_90 --exact reduce.cu",
        "git log -p | hlview",
        "git blame reduce.cu | hlview",
    ],
)
def test_macos_prints_the_same(become, repository, shell, write, command):
    write("large.cu", (EXAMPLES / "reduce.cu").read_text() * 200)
    expected = shell(command)
    become(MACOS)
    result = shell(command)
    assert (result.status, result.err, result.out) == (0, "", expected.out)


def test_the_pager_on_macos(become, terminal):
    become(MACOS)
    pager = terminal("cat reduce.cu | hlview -i").until("Sums an array")
    pager.send("h").until("Keys").send("q").until("Sums an array").send("q")
    assert pager.exit_status() == 0 and pager.is_as_found()


def test_compiling_on_macos(become, hlview):
    require(compilers.has_rocm(), "needs: apt install clang-16 rocm-device-libs")
    become(MACOS)
    assert [row["name"] for row in hlview("--resources", "blur.cl", "--format=json").objects] == ["blur"]

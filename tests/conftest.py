import json
import re
import shutil
import subprocess

import pytest
from support import EXAMPLES, HLVIEW, clean_environment, require
from support.terminal import Terminal


class Result:
    def __init__(self, process):
        self.status = process.returncode
        self.out = (process.stdout or b"").decode()
        self.err = process.stderr.decode()
        self.plain = re.sub(r"\x1b\[[\d;]*m", "", self.out)
        assert "Traceback" not in self.err

    @property
    def objects(self):
        return [json.loads(line) for line in self.out.split("\n")[:-1]]

    def class_of(self, text):
        return next(name for line in self.objects for name, piece in line["spans"] if text in piece)


@pytest.fixture(scope="session")
def cache_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("cache")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, cache_folder):
    """Every test runs in a folder of its own, which is also its home and has the examples."""
    for example in EXAMPLES.iterdir():
        shutil.copy(example, tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / ".config"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(cache_folder))
    return tmp_path


@pytest.fixture
def env(folder, cache_folder):
    return clean_environment(folder, cache_folder)


@pytest.fixture
def write(folder):
    def write_file(name, content):
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return write_file


@pytest.fixture
def hlview(env):
    """Runs the command with a pipe for its output. Keywords in capitals are environment variables."""

    def run(*arguments, stdin=b"", stdout=subprocess.PIPE, **variables):
        data = stdin if isinstance(stdin, bytes) else stdin.encode()
        options = {"input": data, "stdout": stdout, "stderr": subprocess.PIPE, "env": env | variables}
        return Result(subprocess.run([HLVIEW, *arguments], timeout=120, **options))

    return run


@pytest.fixture
def shell(env):
    return lambda script: Result(subprocess.run(["bash", "-c", script], capture_output=True, env=env, timeout=120))


@pytest.fixture
def terminal(env):
    opened = []

    def start(command, size=(80, 24), background=None, is_silent=False, **variables):
        opened.append(Terminal(command, env | variables, size=size, background=background, is_silent=is_silent))
        return opened[-1]

    yield start
    for each in opened:
        each.close()


@pytest.fixture
def repository(shell):
    """The folder as a git repository with the examples committed."""
    require(shutil.which("git"), "needs git")
    identity = "git config user.name hlview && git config user.email hlview@example.invalid"
    assert shell(f"git init -q . && {identity} && git add *.c? && git commit -qm 'Add kernels'").status == 0

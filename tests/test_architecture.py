"""Text flows one way, and heavy libraries stay where they are needed."""

import ast

import pytest
from support import ROOT

STAGES = ["base", "source", "syntax", "structure", "project", "toolchain", "reference", "render", "tui", "cli"]
BELOW_ALL_STAGES = {"errors", "config", "__version__"}
HOMES = {
    "typer": "cli/",
    "textual": "tui/",
    "termios": "base/terminal.py",
    "tty": "base/terminal.py",
    "select": "base/terminal.py",
}


def imports():
    for path in sorted((ROOT / "hlview").rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from (
                    (path.relative_to(ROOT / "hlview").as_posix(), (prefix + alias.name).split("."))
                    for alias in node.names
                )


def test_a_stage_knows_only_those_before_it():
    for path, (package, *inside) in imports():
        stage = path.partition("/")[0]
        if package == "hlview" and stage in STAGES[:-1]:
            assert inside[0] in {*STAGES[: STAGES.index(stage) + 1], *BELOW_ALL_STAGES}, path


def test_libraries_stay_at_home():
    for path, (package, *_) in imports():
        assert path.startswith(HOMES.get(package, "")), path
        assert package != "rich" or not path.startswith(("source/", "syntax/", "structure/")), path


@pytest.mark.parametrize("options", ["", "-n"])
def test_a_usual_run_imports_nothing_heavy(shell, options):
    shell(f"hlview {options} reduce.cu")
    report = shell(f"PYTHONPROFILEIMPORTTIME=1 hlview {options} reduce.cu").err
    modules = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "hlview.cli.print_files" in modules
    assert not modules & {"typer", "rich", "pygments", "textual", "typing", "tomllib"}

"""Text flows one way, and heavy libraries stay where they are needed."""

import ast
from functools import cache
from graphlib import TopologicalSorter
from typing import NamedTuple

import pytest
from support import ROOT

# A folder may import only from those before it.
FLOW = ["base", "source", "syntax", "structure", "config", "project", "toolchain", "reference", "render", "tui", "cli"]
PUBLIC = {"__init__", "__main__", "api", "errors", "pygments_plugin"}
HOMES = {
    "typer": ("hlview.cli.",),
    "textual": ("hlview.tui.",),
    "rich": ("hlview.render.", "hlview.tui.", "hlview.api"),
    "termios": ("hlview.base.terminal",),
}
# The modules that may use a library's private parts. Each has a test that fails when those change.
GOES_ROUND_A_LIBRARY = {
    "hlview.base.cache",
    "hlview.base.light_functools",
    "hlview.base.patterns",
    "hlview.base.library_patterns",
    "hlview.base.light_imports",
    "hlview.base.pattern_starts",
    "hlview.base.stored_code",
    "hlview.structure.records",
    "hlview.tui.key_decoder",
}


class Import(NamedTuple):
    importer: str
    name: str  # In full, with what is taken from the module.
    is_deferred: bool


def module_name(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


MODULES = {module_name(path): path for path in (ROOT / "hlview").rglob("*.py")}


def imports_in(importer, node, is_deferred=False):
    if isinstance(node, ast.Import | ast.ImportFrom):
        prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
        yield from (Import(importer, prefix + alias.name, is_deferred) for alias in node.names)
    else:
        is_for_types = isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"
        for child in node.orelse if is_for_types else ast.iter_child_nodes(node):
            yield from imports_in(importer, child, is_deferred or isinstance(node, ast.FunctionDef))


@cache
def imports():
    return [each for name, path in MODULES.items() for each in imports_in(name, ast.parse(path.read_bytes()))]


def own_imports():
    """Each import of one of our modules, and that module."""
    return [
        (each, each.name if each.name in MODULES else each.name.rpartition(".")[0])
        for each in imports()
        if each.name.startswith("hlview.")
    ]


def graph(with_deferred):
    edges = {name: set() for name in MODULES}
    for each, module in own_imports():
        if with_deferred or not each.is_deferred:
            edges[each.importer].add(module)
    return edges


def test_the_top_holds_only_the_public_names():
    names = {path.stem for path in (ROOT / "hlview").iterdir()} - {"__pycache__"}
    assert names == PUBLIC | set(FLOW)


def test_a_folder_knows_only_those_before_it():
    backwards = []
    for each, module in own_imports():
        here, there = ([*name.split("."), ""][1] for name in (each.importer, module))
        if here in FLOW and there not in (*FLOW[: FLOW.index(here) + 1], "errors", ""):
            backwards.append(each)
    assert not backwards


def test_no_import_goes_round_in_a_circle():
    assert len(list(TopologicalSorter(graph(with_deferred=True)).static_order())) == len(MODULES)


def test_an_import_inside_a_function_spares_start_up_something():
    edges = graph(with_deferred=False)
    loaded = {}
    for name in TopologicalSorter(edges).static_order():
        loaded[name] = {name}.union(*(loaded[other] for other in edges[name]))
    assert not [each for each, module in own_imports() if each.is_deferred and module in loaded[each.importer]]


def test_libraries_stay_at_home():
    assert not [each for each in imports() if not each.importer.startswith(HOMES.get(each.name.split(".")[0], ""))]


def test_private_parts_of_libraries_are_used_in_few_places():
    users = {
        each.importer
        for each in imports()
        if not each.name.startswith(("hlview.", "__future__")) and any(part[0] == "_" for part in each.name.split("."))
    }
    assert users <= GOES_ROUND_A_LIBRARY


@pytest.mark.parametrize("options", ["", "-n -H $RANDOM"])
def test_a_usual_run_imports_nothing_heavy(shell, options):
    # Not through the script, which imports `re` itself if an old pip wrote it.
    command = f"python -c 'from hlview.__main__ import main; main()' {options} reduce.cu"
    for _ in range(2):  # The first fills the cache.
        report = shell(f"XDG_CACHE_HOME=$PWD/cache PYTHONPROFILEIMPORTTIME=1 {command}").err
    modules = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "hlview.cli.print_files" in modules
    assert not modules & {
        "typer",
        "rich",
        "pygments",
        "textual",
        "typing",
        "tomllib",
        "dataclasses",
        "subprocess",
        "re",
        "collections",
        "functools",
        "zlib",
        "importlib",
    }

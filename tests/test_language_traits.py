"""A language is data: code asks a record for a trait, and never asks which language it has."""

import ast
import re

import pytest
from support import ROOT

from hlview.syntax.languages import records
from hlview.syntax.languages.language import Language

RECORDS = {name: value for name, value in vars(records).items() if isinstance(value, Language)}
NAMES = {name for record in RECORDS.values() for name in (record.name, *record.aliases)}
# Names of languages that mean other things too: a form of `--asm`, a class, a letter.
AMBIGUOUS = {"ptx", "sass", "text", "c", "diff"}
HOLDERS = {"syntax/languages/records.py", "reference/manuals.py", "pygments_plugin.py"}


def members(node):
    return node.elts if isinstance(node, ast.Tuple | ast.List | ast.Set) else getattr(node, "keys", [node])


def names_in(node):
    return {each.value for each in members(node) if isinstance(each, ast.Constant)} & NAMES


def is_test_of_a_name(node):
    if isinstance(node, ast.Compare):
        sides = [node.left, *node.comparators]
        spellings = [ast.unparse(each) for side in sides for each in members(side) if each]
        if any(re.fullmatch(rf"(records\.)?({'|'.join(RECORDS)})(\.name)?", each) for each in spellings):
            return True
        return any(map(names_in, sides)) and any(re.search(r"language|lexer", each) for each in spellings)
    if isinstance(node, ast.Tuple | ast.List | ast.Set | ast.Dict):  # A table of them.
        return len(names_in(node)) > 1 and bool(names_in(node) - AMBIGUOUS)
    return False


def found_in(source):
    return [node.lineno for node in ast.walk(ast.parse(source)) if is_test_of_a_name(node)]


@pytest.mark.parametrize(
    "line",
    [
        'self.language == "cuda"',
        "language is not DIFF",
        "by_name in (None, PLAIN)",
        "scan.language != LOCATIONS.name",
        'record.lexer == "python"',
        'COMPILED = ("cuda", "hip")',
        'THREADS = {"opencl": 256, "hip": 1024}',
    ],
)
def test_the_check_notices(line):
    assert found_in(line)


def test_no_language_is_tested_for_by_name():
    package = ROOT / "hlview"
    places = [
        f"{path.relative_to(package)}:{line}"
        for path in sorted(package.rglob("*.py"))
        if str(path.relative_to(package)) not in HOLDERS
        for line in found_in(path.read_bytes())
    ]
    assert places == []

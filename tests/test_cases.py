"""Runs the files in cases/. In a source, «classes|text» marks what `text` must be shown as.

`classes` is a list with commas: `gpu` accepts that class and any below it, and `!text` anything but that class.
"""

import re
import tomllib
from pathlib import Path

import pytest

from hlview.syntax.engine.kinds import CLASSES

MARK = re.compile(r"«([\w.,!]+)\|(.*?)»", re.DOTALL)
FILES = sorted(Path(__file__).with_name("cases").glob("*.toml"))
CASES = [case for path in FILES for case in tomllib.loads(path.read_text(encoding="utf-8"))["case"]]


def accepts(wanted, found):
    names = wanted.split(",")
    if names[0].startswith("!"):
        return "!" + found not in names
    return any(f"{found}.".startswith(f"{name}.") for name in names)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_case(case, hlview, write):
    pieces = MARK.split(case["source"])
    source = "".join(piece for number, piece in enumerate(pieces) if number % 3 != 1)
    result = hlview("--format", "json", *case.get("args", []), write(case["file"], source))
    spans = [span for line in result.objects for span in [*line["spans"], ("text", "\n")]]
    assert "".join(text for _, text in spans) == source
    classes = [name for name, text in spans for _ in text]
    assert set(classes) <= set(CLASSES)

    wrong, offset = [], 0
    for before, wanted, text in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=False):
        offset += len(before)
        found = {classes[offset + index] for index, character in enumerate(text) if not character.isspace()}
        if not all(accepts(wanted, name) for name in found):
            wrong.append(f"{text!r} should be {wanted}, is {sorted(found)}")
        offset += len(text)
    assert not wrong

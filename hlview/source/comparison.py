"""Makes a unified diff of two texts."""

from __future__ import annotations

import os
import re
import subprocess
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain

from hlview.base.stand_ins import one_line
from hlview.source.git import run_git
from hlview.source.reader import TextInput
from hlview.source.tool_output import Annotated

# The indexes at which a run of lines starts and ends in the old text, and the same for what replaces it in the new.
Change = tuple[int, int, int, int]
_HUNK = re.compile(rb"^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@", re.MULTILINE)
_NO_LINE_END = "\n\\ No newline at end of file\n"


class Comparison(TextInput):
    """A diff that hlview made. `originals` has each old file's text by its name, for exact colours."""

    def __init__(self, diff: str, titles: tuple[str, str], originals: Mapping[str, str]) -> None:
        super().__init__(diff, " and ".join(titles))
        self.titles = titles
        self._originals = originals

    def chunks(self) -> Iterator[str]:
        chunks = super().chunks()
        first = Annotated(next(chunks, ""))
        first.is_diff, first.originals = True, self._originals
        return chain([first], chunks)


def lines_of(text: str) -> list[str]:
    """With their ends. `str.splitlines` would also break at a form feed."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def changes_between(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Change]:
    """git takes milliseconds where difflib takes minutes on repetitive code, so difflib only stands in for it."""
    with suppress(OSError, subprocess.SubprocessError):
        return _changes_by_git(old, new)
    from difflib import SequenceMatcher

    return [code[1:] for code in SequenceMatcher(None, old, new).get_opcodes() if code[0] != "equal"]


def _changes_by_git(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Change]:
    # A number stands for each distinct line. Blank lines and indents stay, since git aligns hunks by them.
    stand_ins = {line: _indent(line) + f"{number}\n" for number, line in enumerate({*old, *new})} | {"\n": "\n"}
    import tempfile  # The pager loads this module, and that would add 5 ms to its start.

    with tempfile.TemporaryDirectory() as scratch:
        for side, lines in (("old", old), ("new", new)):
            with open(os.path.join(scratch, side), "w", encoding="utf-8") as file:
                file.writelines(map(stand_ins.__getitem__, lines))
        diff = run_git(scratch, "--git-dir=none", "diff", "--no-index", "--no-ext-diff", "--no-textconv",
                       "--no-color", "--text", "-U0", "--inter-hunk-context=0", "old", "new")  # fmt: skip
    if diff.returncode not in (0, 1):
        diff.check_returncode()
    return [(*_span(*hunk[:2]), *_span(*hunk[2:])) for hunk in _HUNK.findall(diff.stdout)]


def _indent(line: Hashable) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))] if isinstance(line, str) else ""


def _span(number: bytes, count: bytes) -> tuple[int, int]:
    start = int(number) - (count != b"0")
    return start, start + int(count or 1)


def unified_diff(
    old: str,
    new: str,
    old_name: str,
    new_name: str,
    key: Callable[[str], Hashable] | None = None,
    context: int | None = 3,
    first_numbers: tuple[int, int] = (1, 1),
) -> str:
    """Lines with equal keys count as unchanged, and show as in `new`. With no `context`, all lines show.

    `first_numbers` are for texts that come from the middle of files. Equal texts give "", unless all lines show.
    """
    old_lines, new_lines = lines_of(old), lines_of(new)
    old_keys, new_keys = (
        [key(line.removesuffix("\n")) for line in lines] if key else lines for lines in (old_lines, new_lines)
    )
    changes = changes_between(old_keys, new_keys)
    if context is None:
        context, changes = len(old_lines), changes or [(0, 0, 0, 0)] * bool(old_lines)
    pieces = [f"--- {one_line(old_name)}\n+++ {one_line(new_name)}\n"] if changes else []
    for group in _groups(changes, context):
        before, after = min(context, group[0][0]), min(context, len(old_lines) - group[-1][1])
        done, end = group[0][2] - before, group[-1][3] + after
        old_range = _range(group[0][0] - before, group[-1][1] + after, first_numbers[0])
        pieces.append(f"@@ -{old_range} +{_range(done, end, first_numbers[1])} @@\n")
        for old_start, old_end, new_start, new_end in group:
            pieces += _signed(" ", new_lines[done:new_start])
            pieces += _signed("-", old_lines[old_start:old_end]) + _signed("+", new_lines[new_start:new_end])
            done = new_end
        pieces += _signed(" ", new_lines[done:end])
    return "".join(pieces)


def _groups(changes: list[Change], context: int) -> Iterator[list[Change]]:
    start = 0
    for end in range(1, len(changes) + 1):
        if end == len(changes) or changes[end][0] - changes[end - 1][1] > 2 * context:
            yield changes[start:end]
            start = end


def _range(start: int, end: int, first_number: int) -> str:
    return f"{start + first_number - (start == end)},{end - start}".removesuffix(",1")


def _signed(sign: str, lines: list[str]) -> list[str]:
    return [sign + line if line.endswith("\n") else sign + line + _NO_LINE_END for line in lines]

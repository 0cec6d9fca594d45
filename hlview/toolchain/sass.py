"""Reads what ptxas and nvdisasm say of NVIDIA's machine code."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache

from hlview.toolchain.code import Accesses, Chain, Frame, Kernel, Listing, counted_accesses
from hlview.toolchain.line_tables import QUOTED, Resolve, unescaped

_SECTION = re.compile(r"\t\.section\t\.text\.([^,\n]+)")
_LOCATION = re.compile(rf"//## File {QUOTED}, line (\d{{1,9}})")
_INSTRUCTION = re.compile(r"/\*([0-9a-f]{4,12})\*/\s*(.*)")
_LIVE = re.compile(r"/\*([0-9a-f]{4,12})\*/[^\n]*?// \| *(\d{0,9}) *\|")
_SPILL_MARK = '(*"SpillRefill"*)'
# Generic loads and stores count: the compiler uses them for global memory that it cannot prove to be so.
_ACCESS = re.compile(r" (LDG|LDGSTS|LD|STG|ST)((?:\.\w+)*) ")
_LOCAL_ACCESS = re.compile(r"\b(STL|LDL)((?:\.\w+)*) ")
_WIDTHS = {"U8": 1, "S8": 1, "U16": 2, "S16": 2, "64": 8, "128": 16, "256": 32}
_CLOSING_BRANCH = re.compile(r"BRA `\((.+)\) ?;")


def with_resources(kernels: list[Kernel], report: str) -> list[Kernel]:
    """Adds what `ptxas -v` reported. Device functions have blocks of their own there, so it goes by name."""
    frames = dict(re.findall(r"Function properties for (\S+)\n(.*)", report))
    usage = {
        entry.partition("'")[0]: used[0]
        for entry in report.split("Compiling entry function '")[1:]
        if (used := re.search(r"Used \d+ registers.*", entry))
    }

    def filled(kernel: Kernel) -> Kernel:
        text = f"{usage[kernel.symbol]}, {frames.get(kernel.symbol, '')}"
        numbers = {what: int(number) for number, what in re.findall(r"(\d{1,18}) (?:bytes )?([a-z ]+)", text)}
        return kernel._replace(
            registers=numbers.get("registers", 0),
            spill_stores=numbers.get("spill stores", 0),
            spill_loads=numbers.get("spill loads", 0),
            stack=numbers.get("stack frame", 0),
            shared=numbers.get("smem", 0),
            barriers=numbers.get("barriers", 0),
        )

    return [filled(kernel) if kernel.symbol in usage else kernel for kernel in kernels]


def sections(text: str) -> Iterator[tuple[str, str]]:
    """Each function's symbol and text, in nvdisasm's output."""
    pieces = _SECTION.split(text)
    return zip(pieces[1::2], pieces[2::2], strict=True)


def listing(symbol: str, section: str, resolve: Resolve) -> Listing:
    """From `nvdisasm -c -gi`."""
    found = Listing.empty(symbol)
    frames: dict[str, Frame | None] = {}
    chains: dict[Chain, Chain] = {}
    chain: Chain = ()
    group: list[Frame] = []
    for line in section.split("\n"):
        line = line.strip()
        if instruction := _INSTRUCTION.match(line):
            if group:
                chain, group = chains.setdefault(tuple(group), tuple(group)), []
            text = instruction[2]
            if is_spill := _SPILL_MARK in text:
                text = text.replace(_SPILL_MARK, "")
            found.add(" ".join(text.split()), chain, int(instruction[1], 16), is_spill)
        elif line.startswith("//##"):
            if line not in frames:
                location = _LOCATION.match(line)
                frames[line] = location and (resolve(unescaped(location[1])), int(location[2]))
            if frame := frames[line]:
                group.append(frame)
        elif line.endswith(":") and line not in (f"{symbol}:", f".text.{symbol}:"):
            if line.startswith("$"):  # A function that the kernel calls. The compiler's own have no lines.
                chain = ()
            found.add(line)
    return _tidied(found)


def _tidied(whole: Listing) -> Listing:
    """Drops the labels that nothing jumps to, of which each spill brings one, and marks the padding."""
    used = set(re.findall(r"\.L_\w+", "\n".join(line for line in whole.lines if ".L_" in line[1:])))
    spills = set(whole.spills)
    kept = Listing.empty(whole.symbol)
    for index, line in enumerate(whole.lines):
        if not line.startswith(".L_") or line[:-1] in used:
            kept.add(line, whole.chains[index], whole.offsets[index], index in spills)
    size = len(kept.lines)
    while size and kept.lines[size - 1] in ("NOP;", "NOP ;"):
        size -= 1
    branch = _CLOSING_BRANCH.fullmatch(kept.lines[size - 1]) if size > 1 else None
    if branch and kept.lines[size - 2] == f"{branch[1]}:":
        size -= 2
    kept.chains[size:] = [()] * (len(kept.lines) - size)
    return kept._replace(padding=len(kept.lines) - size)


def live_registers(section: str) -> dict[int, int]:
    """By offset, from `nvdisasm -lrm count`."""
    return {int(offset, 16): int(count or 0) for offset, count in _LIVE.findall(section)}


@cache
def _width(modifiers: str) -> int:
    return next((_WIDTHS[each] for each in modifiers.split(".") if each in _WIDTHS), 4)


def accesses(section: str) -> Accesses:
    return counted_accesses((name[0] == "L", _width(modifiers)) for name, modifiers in _ACCESS.findall(section))


def spilled_bytes(lines: Iterable[str]) -> tuple[int, int]:
    """Stored and loaded, by the lines that nvdisasm marks."""
    total: Counter[str] = Counter()
    for line in lines:
        if _SPILL_MARK in line and (access := _LOCAL_ACCESS.search(line)):
            total[access[1]] += _width(access[2])
    return total["STL"], total["LDL"]

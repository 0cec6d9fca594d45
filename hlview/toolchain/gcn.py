"""Reads the AMD assembly that clang writes: kernels, resources, and each instruction's line."""

import re
from collections import Counter
from collections.abc import Container
from functools import cache, cached_property
from itertools import pairwise
from math import prod

from hlview.toolchain.code import Accesses, Chain, Frame, Kernel, Listing, reached_from
from hlview.toolchain.line_tables import Resolve, files_named

_FUNCTION = re.compile(r"\t\.type\t(\S+),@function\n")
_LOC = re.compile(r"\.loc\s+(\d+)\s+(\d{1,9})")
_SYMBOL_USED = re.compile(r" ([\w$.]+)@(?:gotpc)?rel32@lo")
_ACCESS = re.compile(r"\t(?:global|flat)_(load|store)_(?:lds_)?(\w+)")
_LDS_ACCESS = re.compile(r"\tds_(?:read|write|load|store)")
_SPILL = re.compile(r"(\d{1,4})-byte (?:Folded )?(Spill|Reload)")
_INLINED = re.compile(r"DW_TAG_inlined_subroutine\n((?:(?![^\n]*(?:DW_TAG|End Of Children))[^\n]*\n)*+)")
_ATTRIBUTE = re.compile(r"\.\w+\t([^\s;]+) *; DW_AT_(\w+)")
_RANGES = re.compile(r"(\.Ldebug_ranges\d+):\n((?:\t\.quad\t[^\n]*\n)*+)")
_METADATA_KEY = re.compile(r"(?m)^    \.(\w+): *(.*(?:\n      - \d+)*)")
_WIDTHS = {
    1: re.compile("byte|[biu]8"), 2: re.compile("short|[biu]16"), 8: re.compile("x2|b64"), 12: re.compile("x3|b96"),
    16: re.compile("x4|b128"),
}  # fmt: skip
_TARGET = re.compile(r"amdhsa\.target:.*?(gfx\w+)")
_NUMBER = re.compile(r"\d{1,18}")
_WAVES = re.compile(r"; Occupancy: (\d{1,4})")
_LABEL_USED = re.compile(r"\t(\.L\w+)")


def described_kernels(metadata: str, unbounded: Container[int]) -> list[Kernel]:
    """From a code object's metadata, which both clang and llvm-readelf print as YAML.

    `unbounded` holds what clang may have taken for a block's most threads, for want of launch bounds.
    """
    target = _TARGET.search(metadata)
    kernels = []
    for entry in metadata.partition("amdhsa.kernels:")[2].partition("\namdhsa.")[0].split("\n  - ")[1:]:
        values = dict(_METADATA_KEY.findall("    " + entry))

        def number(key: str, values: dict[str, str] = values) -> int:
            return prod(map(int, _NUMBER.findall(values.get(key, ""))[:3] or "0"))

        most = number("max_flat_workgroup_size")
        spilled = number("vgpr_spill_count")
        kernels.append(
            Kernel(
                values.get("symbol", "").strip("'\"").removesuffix(".kd"),
                target[1] if target else "gfx",
                registers=number("vgpr_count"),
                spill_stores=None if spilled else 0,
                spill_loads=None if spilled else 0,
                stack=number("private_segment_fixed_size"),
                shared=number("group_segment_fixed_size"),
                bounds=number("reqd_workgroup_size") or (0 if most in unbounded else most),
                dynamic_shared=None if "dynamic_shared_pointer" in entry or "dynamic_lds_size" in entry else 0,
                scalar_registers=number("sgpr_count"),
                spilled_registers=spilled,
                spilled_scalar_registers=number("sgpr_spill_count"),
                wave_size=number("wavefront_size"),
                most_threads=most,
            )
        )
    return kernels


def accesses(text: str) -> Accesses:
    counts: dict[str, Counter[int]] = {"load": Counter(), "store": Counter()}
    for (direction, size), count in Counter(_ACCESS.findall(text)).items():
        counts[direction][next((width for width, sign in _WIDTHS.items() if sign.search(size)), 4)] += count
    return dict(counts["load"]), dict(counts["store"])


class Module:
    """What `clang -S -gdwarf-4 -gline-tables-only` wrote."""

    def __init__(self, text: str, resolve: Resolve) -> None:
        self._text = text
        self._files = files_named(text, resolve)
        pieces = _FUNCTION.split(text.partition("\t.section\t.debug_")[0])
        self._functions = dict(zip(pieces[1::2], pieces[2::2], strict=True))

    def undefined_callees(self) -> list[str]:
        callers = "".join(body for body in self._functions.values() if "s_swappc" in body or "s_setpc" in body)
        unknown = (name for name in dict.fromkeys(_SYMBOL_USED.findall(callers)) if name not in self._functions)
        return [name for name in unknown if f"\n{name}:" not in self._text and f"\t{name}," not in self._text]

    def kernels(self, unbounded: int, declares_dynamic_shared: bool = False) -> list[Kernel]:
        """The metadata does not tell which HIP kernels have `extern __shared__` memory, so any that uses LDS may."""
        described = described_kernels(self._text.partition(".amdgpu_metadata")[2], [unbounded])
        kernels = [self._filled(kernel) for kernel in described if kernel.symbol in self._functions]
        return [
            kernel._replace(dynamic_shared=None)
            if (declares_dynamic_shared or not kernel.shared) and _LDS_ACCESS.search(self._functions[kernel.symbol])
            else kernel
            for kernel in kernels
        ]

    def _filled(self, kernel: Kernel) -> Kernel:
        body = self._functions[kernel.symbol]
        spilled: Counter[str] = Counter()
        for size, direction in _SPILL.findall(body) if "-byte " in body else ():
            spilled[direction] += int(size)
        waves, first = _WAVES.search(body), _LOC.search(body)
        return kernel._replace(
            spill_stores=spilled["Spill"],
            spill_loads=spilled["Reload"],
            accesses=accesses("".join(self._functions[each] for each in self._reached(kernel.symbol))),
            waves=int(waves[1]) if waves else 0,
            place=next(iter(self._frame(*first.groups())), None) if first else None,
        )

    def _frame(self, file: str, line: str) -> Chain:
        return ((self._files[file], int(line)),) if file in self._files and line.isdecimal() and int(line) else ()

    @cached_property
    def _calls(self) -> dict[str, list[tuple[int, str, Frame]]]:
        """By the label where inlined code starts: a rank that grows inwards, the label where it ends, and its call.

        `.loc` has no chain, but clang comments the debugging entries that do. Reading those saves running three tools.
        """
        ranges = {name: _LABEL_USED.findall(quads) for name, quads in _RANGES.findall(self._text)}
        calls: dict[str, list[tuple[int, str, Frame]]] = {}
        for rank, entry in enumerate(_INLINED.findall(self._text)):
            values = {name: value for value, name in _ATTRIBUTE.findall(entry)}
            own = [values.get("low_pc", ""), values.get("high_pc", "").partition("-")[0]]
            edges = ranges.get(values.get("ranges", ""), own)
            for frame in self._frame(values.get("call_file", ""), values.get("call_line", "")):
                for start, end in list(pairwise(edges))[::2]:
                    calls.setdefault(start, []).append((rank, end, frame))
        return calls

    def listing(self, symbol: str) -> Listing:
        """As in SASS, the functions that a kernel calls follow it."""
        listing = Listing.empty(symbol)
        for each in self._reached(symbol):
            if each != symbol:
                listing.add(f"{each}:")
            self._add_lines(self._functions[each].partition("\n.Lfunc_end")[0], listing)
        return listing

    def _reached(self, symbol: str) -> list[str]:
        return reached_from(symbol, lambda each: self._functions.keys() & _SYMBOL_USED.findall(self._functions[each]))

    def _add_lines(self, body: str, listing: Listing) -> None:
        own: Chain = ()
        outer: Chain = ()
        chains = cache(lambda own, outer: own + outer)  # Equal chains are shared.
        calls: list[tuple[int, str, Frame]] = []
        for line in body.split("\n")[1:]:
            code, _, comment = line.partition(";")
            code = code.strip()
            if code.endswith(":"):
                label = code[:-1]
                if calls or label in self._calls:
                    calls = sorted(call for call in (*calls, *self._calls.get(label, ())) if call[1] != label)
                    outer = tuple(frame for *_, frame in reversed(calls))
                if not code.startswith((".Ltmp", ".Lfunc")):
                    listing.add(code)
            elif loc := _LOC.match(code):
                own = self._frame(*loc.groups())
            elif code.startswith(".section"):  # The kernel's descriptor.
                return
            elif code and not code.startswith("."):
                listing.add(
                    " ".join(code.split()), chains(own, outer), is_spill=bool(comment and _SPILL.search(comment))
                )

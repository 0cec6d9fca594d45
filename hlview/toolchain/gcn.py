"""Reads the AMD assembly that clang writes: kernels, resources, and each instruction's line."""

from collections.abc import Container
from functools import cache
from itertools import pairwise
from math import prod

from hlview.base.patterns import pattern
from hlview.toolchain.code import Accesses, Chain, Frame, Kernel, Listing, counted_accesses, reached_from
from hlview.toolchain.line_tables import Files, Resolve

_FUNCTION = pattern(r"\t\.type \t (\S+) ,@function\n")
_LOC = pattern(r"\.loc \s+ (\d+) \s+ (\d{1,9})")
_SYMBOL_USED = pattern(r"[ ] ([\w$.\x80-\U0010ffff]+) @(?:gotpc)?rel32@lo")
_ACCESS = pattern(r"\t(?:global|flat)_ (load|store) _(?:lds_)? (\w+)")
_LDS_ACCESS = pattern(r"\tds_ (?:read|write|load|store)")
_SPILL = pattern(r"(\d{1,4}) -byte[ ] (?:Folded[ ])? (Spill|Reload)")
_WAVES = pattern(r";[ ]Occupancy:[ ] (\d{1,4})")
_INLINED = pattern(r"DW_TAG_inlined_subroutine\n ( (?: (?! [^\n]* (?:DW_TAG|End[ ]Of[ ]Children) ) [^\n]*\n )*+ )")
_ATTRIBUTE = pattern(r"\.\w+ \t ([^\s;]+) [ ]* ;[ ]DW_AT_ (\w+)")
_RANGES = pattern(r"(\.Ldebug_ranges\d+) :\n ( (?: \t\.quad\t [^\n]*\n )*+ )")
_LABEL_USED = pattern(r"\t (\.L\w+)")
_METADATA_KEY = pattern(r"\n[ ]{4}\. (\w+) :[ ]* ( .* (?: \n[ ]{6}-[ ] \d+ )* )")
_TARGET = pattern(r"amdhsa\.target: .*? (gfx\w+)")
_NUMBER = pattern(r"\d{1,18}")
_WIDTHS = {1: "byte|[biu]8", 2: "short|[biu]16", 8: "x2|b64", 12: "x3|b96", 16: "x4|b128"}


def described_kernels(metadata: str, unbounded: Container[int]) -> list[Kernel]:
    """From a code object's metadata, which both clang and llvm-readelf print as YAML.

    `unbounded` holds what clang may have taken for a block's most threads, for want of launch bounds.
    """
    target = _TARGET.search(metadata)
    kernels = []
    for entry in metadata.partition("amdhsa.kernels:")[2].partition("\namdhsa.")[0].split("\n  - ")[1:]:
        values = dict(_METADATA_KEY.findall("\n    " + entry))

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
    return counted_accesses((direction == "load", _width(size)) for direction, size in _ACCESS.findall(text))


@cache
def _width(size: str) -> int:
    return next((width for width, sign in _WIDTHS.items() if pattern(sign).search(size)), 4)


class Module:
    """What `clang -S -gdwarf-4 -gline-tables-only` wrote."""

    def __init__(self, text: str, resolve: Resolve) -> None:
        self._text = text
        self._files = Files(text, resolve)
        pieces = _FUNCTION.split(text.partition("\t.section\t.debug_")[0])
        self._functions = dict(zip(pieces[1::2], pieces[2::2], strict=True))
        self._calls = cache(self._read_calls)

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
        spilled = {"Spill": 0, "Reload": 0}
        for size, direction in _SPILL.findall(body) if "-byte " in body else ():
            spilled[direction] += int(size)
        waves, first = _WAVES.search(body), _LOC.search(body)
        return kernel._replace(
            spill_stores=spilled["Spill"],
            spill_loads=spilled["Reload"],
            accesses=accesses("".join(self._functions[each] for each in self._reached(kernel.symbol))),
            waves=int(waves[1]) if waves else 0,
            place=next(iter(self._files.frame(*first.groups())), None) if first else None,
        )

    def _read_calls(self) -> dict[str, list[tuple[int, str, Frame]]]:
        """By the label where inlined code starts: a rank that grows inwards, the label where it ends, and its call.

        `.loc` has no chain, but clang comments the debugging entries that do. Reading those saves running three tools.
        """
        ranges = {name: _LABEL_USED.findall(quads) for name, quads in _RANGES.findall(self._text)}
        calls: dict[str, list[tuple[int, str, Frame]]] = {}
        for rank, entry in enumerate(_INLINED.findall(self._text)):
            values = {name: value for value, name in _ATTRIBUTE.findall(entry)}
            own = [values.get("low_pc", ""), values.get("high_pc", "").partition("-")[0]]
            edges = ranges.get(values.get("ranges", ""), own)
            for frame in self._files.frame(values.get("call_file", ""), values.get("call_line", "")):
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
        starts = self._calls()
        for line in body.split("\n")[1:]:
            code, _, comment = line.partition(";")
            code = code.strip()
            if code.endswith(":"):
                label = code[:-1]
                if calls or label in starts:
                    calls = sorted(call for call in (*calls, *starts.get(label, ())) if call[1] != label)
                    outer = tuple(frame for *_, frame in reversed(calls))
                if not code.startswith((".Ltmp", ".Lfunc")):
                    listing.add(code)
            elif loc := _LOC.match(code):
                own = self._files.frame(*loc.groups())
            elif code.startswith(".section"):  # The kernel's descriptor.
                return
            elif code and not code.startswith("."):
                listing.add(
                    " ".join(code.split()), chains(own, outer), is_spill=bool(comment and _SPILL.search(comment))
                )

"""Reads PTX: its functions, what they declare, and each instruction's line."""

import re
from collections.abc import Iterator
from math import prod

from hlview.structure.records import NamedTuple
from hlview.toolchain.code import Chain, Kernel, Listing, reached_from
from hlview.toolchain.line_tables import Files, Resolve

_FUNCTION = re.compile(r"\.(entry|func)\s+(?:\.attribute\([^\n]*?\)\)\s*)?(?:\([^()]*\)\s*)?([\w$%]+)[^{;]*+\{")
_BOUNDS = re.compile(r"\.(reqntid|maxntid)\s+(\d{1,9}(?:\s*,\s*\d{1,9}){0,2})")
_DYNAMIC_SHARED = re.compile(r"\.extern\s+\.shared[^;\n]*?([\w$]+)\s*\[\s*\]")
_LOC = re.compile(r"\.loc\s+(\d+)\s+(\d{1,9})\s+(\d+)(?:.*inlined_at\s+(\d+)\s+(\d{1,9})\s+(\d+))?")
_COMMENT = re.compile(r"//.*|/\*.*?\*/")
_LABEL = re.compile(r"[\w$%]+:(?!:)")
_CALLEE = re.compile(r"\bcall(?:\.uni)?\s+(?:\([^()]*\)\s*,\s*)?([\w$%]+)")
_DEEPEST = 200


class Function(NamedTuple):
    """`start` is the offset of its header, `body` of what follows its brace, and `end` of the next function."""

    is_kernel: bool
    start: int
    body: int
    end: int


class Module:
    def __init__(self, text: str, resolve: Resolve) -> None:
        self.text = text
        self._files = Files(text, resolve)
        headers = [found for found in _FUNCTION.finditer(text) if not self._is_commented_out(found.start())]
        ends = [header.start() for header in headers[1:]] + [len(text)]
        self.functions = {
            header[2]: Function(header[1] == "entry", header.start(), header.end(), end)
            for header, end in zip(headers, ends, strict=False)
        }

    def _is_commented_out(self, offset: int) -> bool:
        return "//" in self.text[self.text.rfind("\n", max(0, offset - 200), offset) + 1 : offset][-200:]

    def target(self) -> str:
        found = re.search(r"\.target\s+(sm_\d{2,3}[af]?)\b", self.text)
        return found[1] if found else ""

    def kernels(self, arch: str) -> list[Kernel]:
        """With all that PTX says of them, which is not their resources."""
        names = "|".join(map(re.escape, _DYNAMIC_SHARED.findall(self.text)))
        dynamic = re.compile(rf"[ \t\[](?:{names})[;+\],]")
        users = {
            symbol
            for symbol, function in self.functions.items()
            if names and dynamic.search(self.text, function.body, function.end)
        }
        kernels = []
        for symbol, function in self.functions.items():
            if function.is_kernel:
                bounds = dict(_BOUNDS.findall(self.text, function.start, function.body))
                threads = prod(map(int, (bounds.get("reqntid") or bounds.get("maxntid", "0")).split(",")))
                first = _LOC.search(self.text, function.body, function.end)
                place = next(iter(self._files.frame(first[1], first[2])), None) if first else None
                is_dynamic = symbol in users or (users and not users.isdisjoint(self._reached(symbol)))
                kernels.append(
                    Kernel(symbol, arch, bounds=threads, dynamic_shared=None if is_dynamic else 0, place=place)
                )
        return kernels

    def _reached(self, symbol: str) -> list[str]:
        def callees(each: str) -> set[str]:
            function = self.functions[each]
            return self.functions.keys() & _CALLEE.findall(self.text, function.body, function.end)

        return reached_from(symbol, callees)

    def listing(self, symbol: str) -> Listing:
        """As in SASS, the functions that a kernel calls follow it."""
        listing = Listing.empty(symbol)
        for each in self._reached(symbol):
            if each != symbol:
                listing.add(f"{each}:")
            for _, line, chain in self.statements(each):
                listing.add(line, chain)
        return listing

    def as_written(self) -> Listing:
        """One entry for each line of the text, to link that with its source. The lines themselves are left out."""
        count = self.text.count("\n") + 1
        chains: list[Chain] = [()] * count
        offset = first = 0
        for symbol, function in sorted(self.functions.items(), key=lambda item: item[1].body):
            offset, first = function.body, first + self.text.count("\n", offset, function.body)
            for index, _, chain in self.statements(symbol):
                chains[first + index] = chain
        return Listing("", [""] * count, chains, [-1] * count, [])

    def statements(self, symbol: str) -> Iterator[tuple[int, str, Chain]]:
        """A function's labels and instructions, each with how many lines below the opening brace it starts."""
        function = self.functions[symbol]
        chain: Chain = ()
        # `inlined_at` names only the nearest call. That call's own `.loc` came earlier, and leads on outwards.
        chains: dict[tuple[str, ...], Chain] = {}
        depth, unfinished, first = 1, "", 0
        for index, line in enumerate(self.text[function.body : function.end].split("\n")):
            line = (_COMMENT.sub("", line) if "/" in line else line).strip()
            if line.startswith(".loc") and (loc := _LOC.match(line)):
                chain = self._files.frame(loc[1], loc[2])
                if loc[4]:
                    chain += (chains.get(loc.group(4, 5, 6)) or self._files.frame(loc[4], loc[5]))[:_DEEPEST]
                chains[loc.group(1, 2, 3)] = chain
                continue
            if "{" in line or "}" in line:
                depth += line.count("{") - line.count("}")
            *statements, rest = line.split(";")
            for number, piece in enumerate((*statements, rest)):
                if not unfinished:
                    piece, first = piece.lstrip("{} \t"), index
                    while ":" in piece and (label := _LABEL.match(piece)):
                        piece = piece[label.end() :].lstrip("{} \t")
                        if not piece.startswith("."):
                            yield index, label[0], ()
                unfinished += " " + piece if piece else ""
                if number < len(statements):
                    statement, unfinished = " ".join(unfinished.split()), ""
                    if statement and not statement.startswith("."):
                        yield first, statement + ";", chain
            if depth <= 0:
                return

"""The little of ELF that is needed to find device code: sections and symbols, of 64-bit little-endian files."""

import struct
from collections.abc import Iterator
from mmap import mmap

from hlview.errors import InputError
from hlview.structure.records import NamedTuple

MAGIC = b"\x7fELF"
CUDA, AMDGPU = 190, 224
DAMAGED = "its device code is damaged or cut short"
_SYMBOL_TABLE, _NO_BITS, _FUNCTION = 2, 8, 2


class Section(NamedTuple):
    kind: int
    offset: int
    size: int
    link: int


class Function(NamedTuple):
    """`number` is its place in the symbol table."""

    number: int
    section: int
    address: int
    size: int


def machine_of(data: bytes | mmap) -> int:
    return int.from_bytes(data[18:20], "little") if data[:4] == MAGIC else 0


def is_relocatable(data: bytes) -> bool:
    """Whether it is yet to be linked."""
    return data[16:18] == b"\1\0"


class Elf:
    def __init__(self, data: bytes) -> None:
        self._data = data
        self.is_relocatable = is_relocatable(data)
        try:
            table, size, count, names = struct.unpack_from("<40xQ10xHHH", data)
            rows = [struct.unpack_from("<II16xQQI", data, table + index * size) for index in range(count)]
            self._sections = [Section(*row[1:]) for row in rows]
            self._names = [self._name(names, row[0]) for row in rows]
            self.sections = dict(zip(self._names, self._sections, strict=True))
            self.functions = dict(self._functions())
        except (struct.error, IndexError, OverflowError):
            raise InputError(DAMAGED) from None

    def section_name(self, function: Function) -> str:
        return "".join(self._names[function.section : function.section + 1])

    def content(self, name: str) -> bytes:
        section = self.sections.get(name)
        return self._bytes(section) if section and section.kind != _NO_BITS else b""

    def _bytes(self, section: Section) -> bytes:
        return self._data[section.offset : section.offset + section.size]

    def _name(self, table: int, offset: int) -> str:
        start = self._sections[table].offset + offset
        return self._data[start : max(start, self._data.find(b"\0", start, start + (1 << 16)))].decode(errors="replace")

    def _functions(self) -> Iterator[tuple[str, Function]]:
        for table in (section for section in self._sections if section.kind == _SYMBOL_TABLE):
            symbols = struct.iter_unpack("<IBxHQQ", self._bytes(table))
            for number, (name, kind, section, address, size) in enumerate(symbols):
                if kind & 15 == _FUNCTION and section:
                    yield self._name(table.link, name), Function(number, section, address, size)

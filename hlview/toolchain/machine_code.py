"""Counts a kernel's global loads and stores from its machine code, since nvdisasm would add a quarter to compiling it.

An instruction is 16 bytes. NVIDIA does not publish their fields, so these are as nvdisasm reads them, and a test
compares the two. Whatever has not been seen to agree is left to nvdisasm.
"""

from hlview.toolchain.code import Accesses, counted_accesses
from hlview.toolchain.occupancy import nvidia_number

_CHECKED = (75, 80, 86, 87, 88, 89, 90, 100, 103, 107, 110, 120, 121)
# The low nine bits name the operation. Each of these has the widths that bits 73 to 75 stand for.
_LD, _LDG, _ST, _STG, _LDGSTS, _WIDE_LDG, _WIDE_STG = 0x180, 0x181, 0x185, 0x186, 0x1AE, 0x17E, 0x17F
_USUAL = {0: 1, 1: 1, 2: 2, 3: 2, 4: 4, 5: 8, 6: 16, 7: 16}
_BEFORE_100 = {_LD: _USUAL, _LDG: _USUAL, _ST: _USUAL, _STG: _USUAL, _LDGSTS: {4: 4, 5: 8, 6: 16}}
_FROM_100 = _BEFORE_100 | {_LDGSTS: {0: 4, 1: 4, 2: 8, 3: 8, 4: 16, 5: 16}, _WIDE_LDG: {4: 32}, _WIDE_STG: {4: 32}}


def accesses(code: bytes, arch: str) -> Accesses | None:
    """None if it takes nvdisasm to tell."""
    if (number := nvidia_number(arch)) not in _CHECKED or not code:
        return None
    widths, found = _FROM_100 if number >= 100 else _BEFORE_100, []
    for first, second, tenth in zip(code[::16], code[1::16], code[9::16], strict=False):
        if (operation := first | (second & 1) << 8) in widths:
            if not (width := widths[operation].get(tenth >> 1 & 7)):
                return None
            found.append((operation not in (_ST, _STG, _WIDE_STG), width))
    return counted_accesses(found)

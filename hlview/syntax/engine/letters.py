"""Which characters stand for kinds. This is the only place that knows their bits.

    0x00 to 0xff         the kinds themselves and the grammar's signs: one byte, which Python handles fastest
    0x100 to 0x3fff      variants: the low byte is the kind, and the high byte says which variant
    0x4000 to 0xd7ff     free for styles that belong to no kind, such as those read from coloured input

While rules run, variant 1 means "hidden". No shape leaves the grammar so.
"""

from codecs import utf_16_le_decode, utf_16_le_encode

# None is a sign, white space, or special in a verbose pattern, inside square brackets or out.
_LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_" + "".join(
    map(chr, (*range(1, 9), *range(14, 28), *range(0xA1, 0x100), *range(0x7F, 0x85), *range(0x86, 0xA0)))
)
MOST_KINDS = len(_LETTERS)
VARIANTS = range(1, 0x40)
FREE = range(0x4000, 0xD800)
HIDDEN = "\u0100-\u01ff"  # To go inside square brackets.


def nth(number: int) -> str:
    if number >= MOST_KINDS:
        raise OverflowError(f"there is room for {MOST_KINDS} kinds: let two that no code tells apart share one")
    return _LETTERS[number]


def variant_table(variant: int) -> list[int]:
    """For `str.translate`: turns each kind into this variant of it."""
    if variant not in VARIANTS:
        raise OverflowError(f"there is room for {len(VARIANTS)} variants")
    table = list(range(variant << 8, (variant + 1) << 8))
    table[0x0A] = 0x0A
    return table


def variant_of(kind: str) -> int:
    """Which variant a kind is, or 0 for a plain or a free one."""
    return ord(kind) >> 8 if ord(kind) < FREE.start else 0


def base_of(kind: str) -> str:
    return chr(ord(kind) & 0xFF)


def hide(shape: str) -> str:
    pairs = bytearray(utf_16_le_encode(shape)[0])
    pairs[1::2] = b"\1" * len(shape)
    return utf_16_le_decode(pairs)[0]


def revealed(shape: str) -> bytes:
    """A shape with nothing hidden, as one byte for each character."""
    return utf_16_le_encode(shape)[0][::2]

"""The characters that a terminal would obey, and what is shown in their place."""

from hlview.base.patterns import Match, pattern

# C0 less tab and line feed; DEL and C1; the marks that reorder text; line and paragraph separators; and the
# surrogates that stand for a file name's stray bytes.
CONTROLS = r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
_HARMLESS_BYTES = bytes((9, 10, *range(32, 127)))


def has_controls(text: str) -> bool:
    if text.isprintable():
        return False
    if text.isascii():
        return bool(text.encode().translate(None, _HARMLESS_BYTES))
    return pattern(CONTROLS).search(text) is not None


def stand_in(control: Match[str]) -> str:
    code = ord(control[0])
    if code < 0x80:
        return "\u2421" if code == 0x7F else chr(0x2400 + code)
    return f"<{code & 0xFF:02X}>" if 0xDC80 <= code <= 0xDCFF else f"<U+{code:04X}>"


def visible(text: str) -> str:
    """`text` with a stand-in for each character that a terminal would obey. Tabs and line ends stay."""
    return pattern(CONTROLS).sub(stand_in, text) if has_controls(text) else text


def one_line(text: str) -> str:
    """A name or a message, safe to show on one line."""
    return text if text.isprintable() else visible(text).replace("\n", "\u240a").replace("\t", "\u2409")

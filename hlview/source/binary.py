"""Says why a file with NUL bytes is not shown, and what to do about it."""

from hlview.source.compiled import SIGNATURES


def why_binary(head: bytes) -> str:
    """Advises an encoding only if that makes text of it."""
    if head.startswith(SIGNATURES):
        return "binary file: it is compiled code; name it alone, as `hlview FILE`, to list its kernels"
    if head.startswith(b"PK\3\4") or head[257:262] == b"ustar":
        return "binary file: it is an archive; unpack it first"
    for encoding in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        text = head[:400].decode(encoding, "replace")
        is_text = all(character.isprintable() or character.isspace() for character in text)
        if is_text and 2 * sum(map(str.isascii, text)) > len(text):
            return f"binary file, unless it is {encoding[:6].upper()} text: try --encoding {encoding}"
    return "binary file: it holds NUL bytes"

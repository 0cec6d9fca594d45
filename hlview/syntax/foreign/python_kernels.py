"""Kernels in the strings of Python source, as CuPy, PyCUDA, PyOpenCL and PyTorch take them."""

from collections.abc import Callable

from hlview.base.patterns import Match, pattern
from hlview.syntax.engine.spans import Spans

STRING_OR_COMMENT = pattern(r"""
    \# [^\n]*+
    | (?P<quote> "{3} | '{3} ) (?P<long> (?> (?: [^"'\\]++ | \\(?s:.) | (?!(?P=quote)) ["'] )* ) ) (?: (?P=quote) | \Z )
    | (?P<mark> ["'] ) (?P<short> (?> (?: [^"'\\\n]++ | \\(?s:.) | (?!(?P=mark)) ["'] )* ) ) (?P=mark)?
""")
# After any other sign, a long string on a new line is a docstring: prose, even if it quotes a kernel.
_CONTINUES_EXPRESSION = tuple("([{,=+%\\")
_ESCAPE = pattern(r"""\\ [\\nt"']""")
# What the compiler will read in place of each escape, padded to the same length.
_UNESCAPED = {"\\n": " \n", "\\t": "  ", '\\"': ' "', "\\'": " '", "\\\\": " \\"}

ScanKernel = Callable[[str], Spans | None]


def with_embedded_kernels(spans: Spans, scan_kernel: ScanKernel) -> Spans:
    text = spans.text()
    kernels: list[Spans] = []
    offsets: list[int] = []
    done, last_sign = 0, ""
    for string in STRING_OR_COMMENT.finditer(text):
        before, done = text[done : string.start()].rstrip("rRuUfFbB"), string.end()
        last_sign = before.rstrip()[-1:] or last_sign
        group = "long" if string["quote"] else "short"
        if string[group] is None:
            continue
        starts_line = not before.rpartition("\n")[2].strip()
        is_docstring = group == "long" and starts_line and last_sign not in _CONTINUES_EXPRESSION
        if len(string[group]) > 20 and not is_docstring and (kernel := _kernel(string, group, scan_kernel)):
            kernels.append(kernel)
            offsets += string.span(group)
        last_sign = '"'
    if not kernels:
        return spans
    pieces = list(spans.cut_at_offsets(offsets))
    pieces[1::2] = kernels
    return Spans.join(pieces)


def _kernel(string: Match[str], group: str, scan_kernel: ScanKernel) -> Spans | None:
    start, code = string.start(), string[group]
    is_raw = "r" in string.string[max(0, start - 2) : start].lower()
    kernel = scan_kernel(code if is_raw else _ESCAPE.sub(lambda escape: _UNESCAPED[escape[0]], code))
    return kernel and kernel.respelt(code)

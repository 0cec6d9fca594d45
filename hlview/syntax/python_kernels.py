"""Kernels in the strings of Python source, as CuPy, PyCUDA, PyOpenCL and PyTorch take them."""

import re
from collections.abc import Mapping

from hlview.patterns import pattern
from hlview.syntax.languages import scan_kernel
from hlview.syntax.spans import Spans

_STRING = pattern(r"""
    \# [^\n]*+
    | (?P<quote> "{3} | '{3} ) (?P<long> (?> (?: [^"'\\]++ | \\(?s:.) | (?!(?P=quote)) ["'] )* ) ) (?: (?P=quote) | \Z )
    | (?P<mark> ["'] ) (?P<short> (?> (?: [^"'\\\n]++ | \\(?s:.) | (?!(?P=mark)) ["'] )* ) ) (?P=mark)?
""")
# What stands before a docstring, which may well quote a kernel and is still prose.
_BEFORE_DOCSTRING = pattern(r"(?: : [ \t]*+ (?:\#[^\n]*+)? \n | \A (?> (?: \s*+ \#[^\n]*+ )* ) ) \s*+ [rRuU]? \Z")
_ESCAPE = pattern(r"""\\ [\\nt"']""")
# What the compiler will read in place of each escape, padded to the same length.
_UNESCAPED = {"\\n": " \n", "\\t": "  ", '\\"': ' "', "\\'": " '", "\\\\": " \\"}


def with_embedded_kernels(spans: Spans, extra_words: Mapping[str, str]) -> Spans:
    text = spans.text()
    kernels: list[Spans] = []
    offsets: list[int] = []
    previous_end = 0
    for string in _STRING.finditer(text):
        group = "long" if string["quote"] else "short"
        if string[group] is None:
            continue
        if len(string[group]) > 20 and (kernel := _kernel(string, group, previous_end, extra_words)):
            kernels.append(kernel)
            offsets += string.span(group)
        previous_end = string.end()
    if not kernels:
        return spans
    pieces = list(spans.cut_at_offsets(offsets))
    pieces[1::2] = kernels
    return Spans.join(pieces)


def _kernel(string: re.Match[str], group: str, previous_end: int, extra_words: Mapping[str, str]) -> Spans | None:
    text, start, code = string.string, string.start(), string[group]
    is_raw = "r" in text[max(0, start - 2) : start].lower()
    kernel = scan_kernel(code if is_raw else _ESCAPE.sub(lambda escape: _UNESCAPED[escape[0]], code), extra_words)
    if kernel is None or (_BEFORE_DOCSTRING.search(text, previous_end, start) and not code.startswith("//CL//")):
        return None
    return kernel.respelt(code)

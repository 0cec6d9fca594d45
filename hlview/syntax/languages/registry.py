"""The languages that hlview scans itself, and the way to any other."""

from __future__ import annotations

import marshal
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from hlview.base.cache import remember
from hlview.errors import UsageError
from hlview.syntax.engine.blocks import BlockScanner
from hlview.syntax.engine.kinds import KERNEL_END, KERNEL_START, TEXT
from hlview.syntax.engine.spans import Spans
from hlview.syntax.languages.vocabulary import read_words, stamp


class Language:
    def __init__(self, name: str, title: str, extensions: str = "", aliases: str = "") -> None:
        self.name = name
        self.title = title
        self.extensions = extensions.split()
        self.aliases = aliases.split()

    def stream(self, chunks: Iterable[str], extra_words: Mapping[str, str]) -> Iterator[Spans]:
        """The spans of `chunks`, which hold whole lines. An empty chunk means that the input is waiting."""
        return (Spans.of_kind(TEXT, chunk) for chunk in chunks if chunk)


class ScannedLanguage(Language):
    def scanner(self, extra_words: Mapping[str, str]) -> BlockScanner:
        raise NotImplementedError

    def stream(self, chunks: Iterable[str], extra_words: Mapping[str, str]) -> Iterator[Spans]:
        return self.scanner(extra_words).stream(chunks)


class Dialect(ScannedLanguage):
    """C, with the words of the named lists."""

    def __init__(self, name: str, title: str, extensions: str, aliases: str, word_lists: str) -> None:
        super().__init__(name, title, extensions, aliases)
        self._word_lists = word_lists.split()

    def scanner(self, extra_words: Mapping[str, str], embedded: bool = False) -> BlockScanner:
        from hlview.syntax.c.scanner import CFamilyScanner

        def scan_embedded(text: str) -> Spans | None:
            # OpenCL C has no raw strings, so one in such a file wraps code for a C++ host to include.
            return None if embedded else scan_kernel(text, extra_words, OPENCL if self is OPENCL else None)

        vocabulary = _vocabulary(*self._word_lists)
        return CFamilyScanner(
            {**vocabulary, **extra_words} if extra_words else vocabulary, self is OPENCL, scan_embedded
        )


class _Ptx(ScannedLanguage):
    def scanner(self, extra_words: Mapping[str, str]) -> BlockScanner:
        from hlview.syntax.asm.ptx import PtxScanner

        return PtxScanner()


@cache
def _vocabulary(*word_lists: str) -> dict[str, str]:
    # Kept as bytes, so that a run unpacks only the dialect that it needs.
    stored = remember((word_lists, stamp(*word_lists)), lambda: marshal.dumps(read_words(*word_lists)))
    words: dict[str, str] = marshal.loads(stored)
    return words


_CUDA_HOST = "cuda-host-headers cuda-host"
_HIP_HOST = "hip-host-headers hip-host"
_OPENCL_HOST = "opencl-host-headers opencl-host"
_HOSTS = f"{_CUDA_HOST} {_HIP_HOST} {_OPENCL_HOST}"
_CUDA = "c cpp cuda-headers cuda libraries"

CUDA = Dialect("cuda", "CUDA", "cu cuh", "cuda-cpp", f"{_CUDA_HOST} {_CUDA}")
OPENCL = Dialect(
    "opencl",
    "OpenCL C",
    "cl clh opencl",
    "opencl-c",
    f"{_OPENCL_HOST} c opencl-headers opencl libraries opencl-libraries",
)
HIP = Dialect("hip", "HIP", "hip", "", f"{_CUDA_HOST} {_HIP_HOST} {_CUDA} hip")
C = Dialect("c", "C", "c", "", f"{_HOSTS} c")
CPP = Dialect("cpp", "C++", "cpp cc cxx c++ h hpp hh hxx h++ inc inl ipp tpp tcc", "", f"{_HOSTS} c cpp libraries")
PTX = _Ptx("ptx", "PTX", "ptx")
DIFF = Language("diff", "Diff", "diff patch")
PLAIN = Language("text", "Plain text", "", "plain txt")

OWN_LANGUAGES = (CUDA, OPENCL, HIP, PTX, C, CPP, DIFF, PLAIN)
BY_EXTENSION = {extension: language for language in OWN_LANGUAGES for extension in language.extensions}
_BY_NAME = BY_EXTENSION | {name: language for language in OWN_LANGUAGES for name in (language.name, *language.aliases)}


def language_named(name: str) -> Language:
    if language := _BY_NAME.get(name.lower()):
        return language
    from hlview.syntax.foreign.lexers import foreign_named

    if language := foreign_named(name.lower()):
        return language
    raise UsageError(f"unknown language '{name}'; --list-languages shows them all")


def scan_kernel(text: str, extra_words: Mapping[str, str], dialect: Language | None = None) -> Spans | None:
    """The spans of a string's text, if it holds a kernel."""
    from hlview.syntax.languages.evidence import embedded_dialect

    dialect = dialect or _BY_NAME.get(embedded_dialect(text) or "")
    if not isinstance(dialect, Dialect):
        return None
    code = dialect.scanner(extra_words, embedded=True).scan(text)
    return Spans.join((Spans.marker(KERNEL_START), code, Spans.marker(KERNEL_END)))

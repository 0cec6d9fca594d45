"""Pygments lexers over hlview's scanner.

Pygments imports every plug-in for every look-up by file name, so the scanner is loaded only when it is used.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, chain
from operator import itemgetter

from pygments.lexer import Lexer
from pygments.token import string_to_tokentype

TYPE_CHECKING = False
if TYPE_CHECKING:
    from pygments.token import _TokenType

# Only standard types, so that every style sheet has a colour for them.
_TOKENS = {
    "text": "Text", "comment": "Comment", "comment.doc": "Comment.Multiline", "comment.tag": "Comment.Special",
    "inactive": "Comment", "string": "String", "string.escape": "String.Escape", "string.format": "String.Interpol",
    "string.header": "Comment.PreprocFile", "number": "Number", "keyword": "Keyword", "type": "Name.Class",
    "type.builtin": "Keyword.Type", "constant": "Name.Constant", "function": "Name.Function",
    "function.builtin": "Name.Builtin", "function.api": "Name.Builtin", "preprocessor": "Comment.Preproc",
    "macro": "Name.Constant", "namespace": "Name.Namespace", "member": "Name.Attribute", "parameter": "Name.Variable",
    "label": "Name.Label", "attribute": "Name.Decorator", "operator": "Operator", "punctuation": "Punctuation",
    "invalid": "Error", "gpu": "Name.Builtin", "gpu.kernel": "Name.Function.Magic", "gpu.launch": "Keyword.Pseudo",
    "gpu.qualifier": "Keyword.Reserved", "gpu.memory": "Keyword.Declaration", "gpu.index": "Name.Builtin.Pseudo",
    "asm": "Keyword", "asm.modifier": "Keyword.Type", "asm.register": "Name.Variable",
}  # fmt: skip
_HEAD = 1 << 16
# A plain C++ guess scores up to 0.4.
_SURE, _POSSIBLE = 0.9, 0.05


@cache
def _token_type(kind: str) -> _TokenType:
    from hlview.syntax.engine.kinds import class_of

    name = "text" if kind == "\n" else class_of(kind)
    while name not in _TOKENS:
        name = name.rpartition(".")[0]
    return string_to_tokentype(_TOKENS[name])


def _dialect(text: str) -> str | None:
    from hlview.syntax.languages.detection import language_of
    from hlview.syntax.languages.evidence import is_python
    from hlview.syntax.languages.records import CPP

    head = text[:_HEAD]
    return None if is_python(head) or _is_lisp(head) else language_of(CPP, head).name


def _is_lisp(text: str) -> bool:
    from hlview.syntax.languages import evidence, signs

    return evidence.is_lisp(text, signs.OPENCL)


class _ScannerLexer(Lexer):
    language = ""

    def get_tokens_unprocessed(self, text: str) -> Iterator[tuple[int, _TokenType, str]]:
        from hlview.base.memo import Memo
        from hlview.base.settings import Settings
        from hlview.project.reading import highlighter_for
        from hlview.syntax.engine.spans import gap_runs

        gap_tokens = Memo(lambda gap: [(_token_type(kind), piece) for kind, piece in gap_runs(gap)])
        offset = 0
        for block in highlighter_for("", Settings(language=self.language)).spans([text]):
            words = zip(zip(map(_token_type, block.kinds), block.words, strict=True))
            following = map(gap_tokens.__getitem__, block.gaps[1:])
            pairs = chain.from_iterable(chain.from_iterable(zip(words, following, strict=True)))
            tokens = [*gap_tokens[block.gaps[0]], *filter(itemgetter(1), pairs)]
            values = list(map(itemgetter(1), tokens))
            offsets = list(accumulate(map(len, values), initial=offset))
            offset = offsets.pop()
            yield from zip(offsets, map(itemgetter(0), tokens), values, strict=True)


class OpenCLLexer(_ScannerLexer):
    """OpenCL C."""

    name, language = "OpenCL C", "opencl"
    aliases = ("opencl", "opencl-c")
    filenames = ("*.cl", "*.clh", "*.opencl")
    mimetypes = ("text/x-opencl-src",)
    priority = 0.1

    @staticmethod
    def analyse_text(text: str) -> float:
        from hlview.syntax.languages import evidence

        if _dialect(text) == "opencl":
            return _SURE
        head = text[:_HEAD]
        return _POSSIBLE if not _is_lisp(head) and (evidence.is_c(head) or re.search(r"\)\s*\{|\};", head)) else 0.0


class LispNamedClLexer(Lexer):
    """Claims the `.cl` files that are Lisp, for Pygments' own lexer. That one does not score them, so it would lose."""

    name = "Common Lisp (.cl)"
    filenames = ("*.cl",)

    def __new__(cls, **options: object) -> Lexer:  # type: ignore[misc]
        from pygments.lexers.lisp import CommonLispLexer

        return CommonLispLexer(**options)

    @staticmethod
    def analyse_text(text: str) -> float:
        return _POSSIBLE * _is_lisp(text)


class HlviewCudaLexer(_ScannerLexer):
    """CUDA. Pygments does not let a plug-in take the alias `cuda` from its own lexer."""

    name, language = "CUDA C++", "cuda"
    aliases = ("cuda-cpp", "hlview-cuda")
    filenames = ("*.cu", "*.cuh")
    priority = 0.2

    @staticmethod
    def analyse_text(text: str) -> float:
        from hlview.syntax.languages import evidence

        has_host_code = re.search(
            r'(?m)^#\s*include [<"](?:cuda|cub/|thrust/|[^>"\n]*\.cuh)|\bcuda[A-Z]\w+\(', text[:_HEAD]
        )
        return _SURE if (has_host_code and not evidence.is_python(text[:_HEAD])) or _dialect(text) == "cuda" else 0.0


class HipLexer(_ScannerLexer):
    name, language = "HIP", "hip"
    aliases = ("hip",)
    filenames = ("*.hip",)


class MetalLexer(_ScannerLexer):
    name, language = "Metal", "metal"
    aliases = ("metal", "msl")
    filenames = ("*.metal",)


class GlslComputeLexer(_ScannerLexer):
    """Pygments' own lexer has the alias `glsl`."""

    name, language = "GLSL compute", "glsl"
    aliases = ("glsl-compute",)
    filenames = ("*.comp",)


class SyclLexer(_ScannerLexer):
    name, language = "SYCL", "sycl"
    aliases = ("sycl",)


class TritonLexer(_ScannerLexer):
    name, language = "Triton", "triton"
    aliases = ("triton",)


class NumbaLexer(_ScannerLexer):
    name, language = "Numba CUDA", "numba"
    aliases = ("numba",)
